//! Gifts, grids and automatic machines give nobody a reach that their hands lack.

use craftbox::{Holder, Loader, Position, RuntimeError, Share, TickEvent, WorldError};
use craftbox_tests::guests::{base, example, hooked};

use crate::site::{ADA, BOB, EVE, HERE, Site, THERE, veto};

const MOVER: Position = [50, 0, 0];
const NEXT_DOOR: Position = [1, 0, 0];

/// Ada has diamonds here, and Eve has a mover and an open chest there.
fn trap(loader: &Loader) -> Site {
    let mut site = Site::new(loader);
    site.build(ADA, "chest", HERE).fill(ADA, "9 diamond", HERE).build(EVE, "chest", MOVER).build(EVE, "chest", THERE);
    site.world.share(EVE, THERE, Share::Everybody).unwrap();
    site
}

fn pump(site: &mut Site) -> Result<u32, WorldError> {
    site.world.automate(MOVER, Holder::Block(HERE), Holder::Block(THERE), None, 1)
}

#[test]
fn a_gift_has_its_owners_rights_only_once_it_is_claimed() {
    let (folder, loader) = (tempfile::tempdir().unwrap(), base());
    let mut site = trap(&loader);
    site.world.transfer(EVE, MOVER, Some(ADA)).unwrap();
    // Neither using it nor saving it is a claim.
    site.fill(ADA, "coal", MOVER).world.save_as(folder.path().join("world")).unwrap();
    drop(site);
    let mut site = Site::open(&loader, &folder.path().join("world"));
    assert!(site.refuses(pump).to_string().starts_with("a block that waits to be claimed may not take from"));
    assert_eq!(site.refuses(|site| site.world.claim(EVE, MOVER)), WorldError::Owned(MOVER));

    site.world.claim(ADA, MOVER).unwrap();
    assert_eq!(pump(&mut site), Ok(1));
}

#[test]
fn no_chain_of_gifts_counts_as_a_claim() {
    let chains: [&[_]; 3] = [
        &[(EVE, None), (EVE, Some(ADA))],
        &[(EVE, Some(BOB)), (BOB, Some(ADA))],
        &[(EVE, Some(ADA)), (ADA, Some(EVE)), (EVE, Some(ADA))],
    ];
    for chain in chains {
        let mut site = trap(&base());
        chain.iter().for_each(|&(giver, owner)| site.world.transfer(giver, MOVER, owner).unwrap());
        site.refuses(pump);
    }
}

#[test]
fn a_grid_is_claimed_whole_and_the_games_own_order_needs_no_claim() {
    let mut site = trap(&base());
    let grid = site.world.block(MOVER).unwrap().grid();
    site.world.transfer_grid(EVE, grid, Some(ADA)).unwrap();
    site.refuses(pump);
    site.world.transfer_grid(ADA, grid, Some(ADA)).unwrap();
    assert_eq!(pump(&mut site), Ok(1));

    site.world.transfer_grid(ADA, grid, Some(EVE)).unwrap();
    site.world.set_grid_owner(grid, Some(ADA)).unwrap();
    assert_eq!(pump(&mut site), Ok(1));
}

#[test]
fn hooks_are_asked_about_a_gifts_owner_and_giver_too() {
    let mut site = trap(&base().mods(hooked("w", &["access"], "")));
    site.world.share(ADA, HERE, Share::Everybody).unwrap();
    site.world.transfer(EVE, MOVER, Some(BOB)).unwrap();
    let before = site.stats("w").calls;
    assert_eq!(pump(&mut site), Ok(1));
    assert_eq!(site.stats("w").calls - before, 2 * 3);
}

#[test]
fn a_stranger_does_not_get_into_a_grid() {
    let mut site = Site::new(&base());
    let (catalog, grid) = (site.catalog.clone(), site.build(ADA, "stone", HERE).world.block(HERE).unwrap().grid());
    let join =
        |site: &mut Site, who, block| site.world.build(who, catalog.parse_block(block).unwrap(), NEXT_DOOR, Some(grid));
    assert_eq!(site.refuses(|site| join(site, EVE, "chest")), WorldError::ForeignGrid(grid));

    site.build(ADA, "chest", [0, 1, 0]).world.share(ADA, [0, 1, 0], Share::Everybody).unwrap();
    assert_eq!(site.refuses(|site| join(site, EVE, "stone")), WorldError::ForeignGrid(grid));

    // Nor does the builder, after giving it away.
    site.world.transfer_grid(ADA, grid, Some(BOB)).unwrap();
    assert_eq!(site.refuses(|site| join(site, ADA, "chest")), WorldError::ForeignGrid(grid));
    assert_ne!(site.build(ADA, "chest", [-1, 0, 0]).world.block([-1, 0, 0]).unwrap().grid(), grid);
    assert_eq!(join(&mut site, BOB, "chest"), Ok(grid));

    site.world.transfer(BOB, NEXT_DOOR, None).unwrap();
    site.world.claim(EVE, NEXT_DOOR).unwrap();
    assert_eq!(site.world.transfer_grid(BOB, grid, Some(ADA)), Ok(1));
}

#[test]
fn a_gift_does_not_draw_blocks_into_the_givers_grid() {
    let mut site = Site::new(&base());
    site.build(EVE, "chest", HERE).build(EVE, "chest", NEXT_DOOR).world.transfer(EVE, NEXT_DOOR, Some(ADA)).unwrap();
    site.build(ADA, "chest", [2, 0, 0]);
    assert_ne!(site.world.block([2, 0, 0]).unwrap().grid(), site.world.block(HERE).unwrap().grid());
}

#[test]
fn an_automatic_machine_stops_in_anothers_claim_and_goes_on_after_it() {
    let mut site = Site::new(&base().mods(example("land_claim")));
    site.build(BOB, "furnace", NEXT_DOOR).fill(BOB, "2 iron_ore", NEXT_DOOR).build(ADA, "land_claim:claim_stone", HERE);
    let [TickEvent::Stalled(_, error)] = &site.tick(1)[..] else { panic!("it did not stall") };
    assert_eq!(veto(error.clone().into()).0, "land_claim");
    site.tick(500);
    assert_eq!(site.inputs(NEXT_DOOR), "2 iron_ore");

    site.world.break_block(ADA, HERE).unwrap();
    site.tick(500);
    assert_eq!(site.outputs(NEXT_DOOR), "2 iron_ingot");
}

#[test]
fn an_empty_machine_in_anothers_claim_asks_nobody() {
    let mut site = Site::new(&base().mods(example("land_claim")));
    site.build(BOB, "furnace", NEXT_DOOR).fill(BOB, "stick", NEXT_DOOR).build(ADA, "land_claim:claim_stone", HERE);
    let before = site.stats("land_claim").calls;
    assert_eq!((site.tick(100), site.stats("land_claim").calls), (vec![], before));
}

#[test]
fn a_refused_use_delivers_nothing() {
    let content = "machines.quern = { output_slots = 1, categories = ['c'] }
        recipes.r = { category = 'c', structure = 'subset', inputs = ['base:gravel'], outputs = [{ pool = ['70 base:flint', '70 base:coal'] }] }";
    let mut site = Site::new(&base().mods(craftbox_tests::packages::data_mod("m", "", content)));
    site.build(ADA, "m:quern", HERE).fill(ADA, "gravel", HERE).world.craft(ADA, HERE, 1).unwrap();
    assert_eq!(site.take(ADA, HERE), Ok(64));
    let refusal = site.refuses(|site| site.world.craft(EVE, HERE, 1));
    assert!(matches!(refusal, WorldError::Runtime(RuntimeError::Denied { .. })));
    assert_eq!((site.world.craft(ADA, HERE, 1), site.take(ADA, HERE)), (Ok(0), Ok(6)));
}
