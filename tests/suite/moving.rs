//! Moving items, by hand and by automation.

use craftbox::{Data, Holder, RuntimeError, Share, WorldError};
use craftbox_tests::guests::base;

use crate::site::{ADA, BOB, EVE, HERE, Site, THERE};

const PUMP: [i32; 3] = [50, 0, 0];

#[test]
fn items_go_from_a_machines_outputs_and_into_its_inputs_as_far_as_they_fit() {
    let mut site = Site::new(&base());
    site.build(ADA, "chest", HERE).build(ADA, "furnace", THERE).fill(ADA, "70 iron_ore", HERE).fill(ADA, "coal", HERE);
    let (chest, furnace) = (Holder::Block(HERE), Holder::Block(THERE));
    assert_eq!(site.world.move_items(ADA, chest, furnace, None, u32::MAX), Ok(64));
    assert_eq!(site.refuses(|site| site.world.move_items(ADA, chest, furnace, None, 1)), WorldError::NoRoom);
    assert_eq!(site.refuses(|site| site.world.move_items(ADA, furnace, chest, None, 1)), WorldError::NothingToMove);
    assert_eq!(
        site.refuses(|site| site.world.move_items(ADA, chest, Holder::Slot(THERE, 1), None, 1)),
        WorldError::NoSlot(THERE, 1)
    );
    site.tick(201);
    assert_eq!(site.world.move_items(ADA, furnace, chest, None, u32::MAX), Ok(1));
    assert_eq!(site.world.move_items(ADA, Holder::Slot(HERE, 1), Holder::Slot(HERE, 9), None, 2), Ok(2));
    assert_eq!(site.inputs(HERE), "iron_ingot, 4 iron_ore, coal, 2 iron_ore");
}

#[test]
fn automation_has_exactly_its_owners_rights() {
    let mut site = Site::new(&base());
    site.build(ADA, "chest", HERE).fill(ADA, "9 diamond", HERE).build(BOB, "chest", THERE).build(BOB, "chest", PUMP);
    let pump = |site: &mut Site| site.world.automate(PUMP, Holder::Block(HERE), Holder::Block(THERE), None, 1);
    assert_eq!(site.refuses(pump).to_string(), "`bob` may not take from `base:chest`: it is ada's");

    [ADA, BOB].into_iter().for_each(|who| site.world.set_faction(who, Some("red")).unwrap());
    site.world.share(ADA, HERE, Share::Faction).unwrap();
    site.world.share(BOB, THERE, Share::Everybody).unwrap();
    assert_eq!(pump(&mut site), Ok(1));
    // Its builder's rights do not stay with it.
    for owner in [Some(EVE), None] {
        site.world.set_grid_owner(site.world.block(PUMP).unwrap().grid(), owner).unwrap();
        assert!(matches!(site.refuses(pump), WorldError::Runtime(RuntimeError::Denied { .. })));
    }
    assert_eq!(
        site.refuses(|site| site.world.automate(PUMP, Holder::Block(THERE), Holder::Inventory, None, 1)),
        WorldError::NoInventory
    );
}

#[test]
fn a_full_inventory_takes_what_fits_and_breaks_nothing() {
    let mut site = Site::new(&base());
    site.build(ADA, "chest", HERE).fill(ADA, "40 coal", HERE);
    site.world.give(ADA, &site.stack("35 cake")).unwrap();
    site.world.give(ADA, &site.stack("60 coal")).unwrap();
    assert_eq!(site.take(ADA, HERE), Ok(4));
    assert_eq!(site.refuses(|site| site.take(ADA, HERE)), RuntimeError::InventoryFull.into());
    assert_eq!(site.refuses(|site| site.world.break_block(ADA, HERE)), RuntimeError::InventoryFull.into());
    assert_eq!(
        site.refuses(|site| site.world.give(BOB, &site.stack("4294967295 cake"))),
        RuntimeError::InventoryFull.into()
    );
}

#[test]
fn a_placed_item_leaves_the_inventory_and_comes_back_with_its_data() {
    let mut site = Site::new(&base());
    let (catalog, named) =
        (site.catalog.clone(), site.stack("chest").with_data(Data::new().with("base:name", "Mine").unwrap()));
    let place = |site: &mut Site, at| site.world.place(ADA, catalog.parse_block("chest").unwrap(), at, None);
    site.world.give(ADA, &named).unwrap();
    place(&mut site, HERE).unwrap();
    assert!(matches!(site.refuses(|site| place(site, THERE)), WorldError::NotHeld(_)));
    site.world.give(ADA, &named).unwrap();
    assert_eq!(site.refuses(|site| place(site, HERE)), WorldError::Occupied(HERE));
    assert_eq!(site.world.break_block(ADA, HERE), Ok(vec![named]));
}

#[test]
fn a_container_takes_no_more_data_slot_by_slot_than_all_at_once() {
    let content = "blocks.vault = { slots = 200 }";
    let mut site = Site::new(&base().mods(craftbox_tests::packages::data_mod("big", "", content)));
    site.build(ADA, "big:vault", HERE).build(ADA, "big:vault", THERE);
    let mut fill = |to: fn(usize) -> Holder| {
        let fits = |slot: &usize| {
            let heavy = site.order(2, &format!("{slot:>60000}"));
            site.world.give(ADA, &heavy).unwrap();
            let moved = site.world.move_items(ADA, Holder::Inventory, to(*slot), None, 2).is_ok();
            _ = site.world.withdraw(ADA, heavy.item(), 2);
            moved
        };
        (0..200).take_while(fits).count()
    };
    assert_eq!([fill(|_| Holder::Block(HERE)), fill(|slot| Holder::Slot(THERE, slot))], [(4 << 20) / 60_000; 2]);

    // Splitting a stack copies its data, and moving it whole does not.
    let shift =
        |site: &mut Site, most| site.world.move_items(ADA, Holder::Slot(HERE, 0), Holder::Slot(HERE, 199), None, most);
    assert_eq!(site.refuses(|site| shift(site, 1)), WorldError::NoRoom);
    assert_eq!(shift(&mut site, 2), Ok(2));
}
