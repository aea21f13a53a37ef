//! Identities, owners, builders and grids.

use craftbox::{GridId, Holder, IdentityId, IdentityKind, Position, RuntimeError, Share, State, WorldError};
use craftbox_tests::guests::base;

use crate::site::{ADA, BOB, EVE, HERE, Site, THERE};

type Act = fn(&mut Site, IdentityId) -> Result<(), WorldError>;

const ACTIONS: [(&str, Act); 7] = [
    ("use", |site, who| site.world.craft(who, HERE, 1).map(drop)),
    ("choose", |site, who| site.world.choose(who, HERE, None)),
    ("insert", |site, who| site.world.move_items(who, Holder::Inventory, Holder::Block(HERE), None, 1).map(drop)),
    ("take", |site, who| site.world.move_items(who, Holder::Slot(HERE, 0), Holder::Inventory, None, 1).map(drop)),
    ("break", |site, who| site.world.break_block(who, HERE).map(drop)),
    ("transfer", |site, who| site.world.transfer(who, HERE, Some(who))),
    ("grid", |site, who| site.world.transfer_grid(who, site.world.block(HERE).unwrap().grid(), Some(who)).map(drop)),
];

#[test]
fn each_action_for_each_share_mode_and_relation() {
    const ALL: &str = "use choose insert take break transfer grid";
    const SHARED: &str = "use choose insert take";
    // What the owner, a fellow of the faction, one of another and one of none may do.
    let table = [
        (Some(Share::Nobody), Some("red"), [ALL, "", "", ""]),
        (Some(Share::Faction), Some("red"), [ALL, SHARED, "", ""]),
        (Some(Share::Faction), None, [ALL, "", "", ""]),
        (Some(Share::Everybody), Some("red"), [ALL, SHARED, SHARED, SHARED]),
        (None, Some("red"), [ALL; 4]),
    ];
    let loader = base();
    for (share, faction, rights) in table {
        for (who, allowed) in [ADA, BOB, EVE, IdentityId(3)].into_iter().zip(rights) {
            for (action, act) in ACTIONS {
                let mut site = Site::new(&loader);
                site.world.add_identity(IdentityKind::Player, "loner", Some(IdentityId(3))).unwrap();
                [(ADA, faction), (BOB, Some("red")), (EVE, Some("blue"))]
                    .into_iter()
                    .for_each(|(id, f)| site.world.set_faction(id, f).unwrap());
                site.build(ADA, "crafting_table", HERE).fill(ADA, "oak_log", HERE);
                site.world.give(who, &site.stack("coal")).unwrap();
                match share {
                    Some(share) => site.world.share(ADA, HERE, share).unwrap(),
                    None => site.world.transfer(ADA, HERE, None).unwrap(),
                }
                if allowed.contains(action) {
                    assert_eq!(act(&mut site, who), Ok(()), "{action} by {who} under {share:?}");
                } else {
                    let error = site.refuses(|site| act(site, who));
                    assert!(
                        matches!(error, WorldError::Runtime(RuntimeError::Denied { .. })),
                        "{action} by {who} under {share:?}: {error}"
                    );
                }
            }
        }
    }
}

fn owners_and_builders(site: &Site, positions: &[Position]) -> Vec<(Option<IdentityId>, IdentityId)> {
    positions.iter().map(|&at| site.world.block(at).unwrap().ownership()).map(|o| (o.owner(), o.builder())).collect()
}

#[test]
fn changing_a_grids_owner_changes_its_functional_blocks_and_nothing_else() {
    let mut site = Site::new(&base());
    let ship = [[0, 0, 0], [1, 0, 0], [2, 0, 0], [2, 1, 0], THERE];
    for (block, at) in ["chest", "armor_block", "furnace"].into_iter().zip(ship) {
        site.build(ADA, block, at);
    }
    let grid = site.world.block(HERE).unwrap().grid();
    site.world.build(ADA, site.catalog.parse_block("armor_block").unwrap(), ship[3], Some(grid)).unwrap();
    site.build(ADA, "chest", THERE).world.share(ADA, HERE, Share::Everybody).unwrap();

    assert_eq!(site.world.transfer_grid(ADA, grid, Some(BOB)), Ok(2));
    assert_eq!(
        owners_and_builders(&site, &ship),
        [(Some(BOB), ADA), (None, ADA), (Some(BOB), ADA), (None, ADA), (Some(ADA), ADA)]
    );
    assert_eq!(site.world.block(HERE).unwrap().ownership().share(), Share::Nobody);
    assert_eq!([Some(ADA), Some(BOB), None].map(|owner| site.world.owned_by(owner).unwrap().count()), [1, 2, 0]);
    assert_eq!([ADA, BOB, EVE].map(|builder| site.world.built_by(builder).unwrap().count()), [5, 0, 0]);

    site.world.transfer(BOB, HERE, Some(EVE)).unwrap();
    site.refuses(|site| site.world.transfer_grid(BOB, grid, Some(ADA)));
    assert_eq!(site.world.set_grid_owner(grid, None), Ok(2));
    assert_eq!(owners_and_builders(&site, &ship[..3]), [(None, ADA); 3]);
}

#[test]
fn a_block_joins_only_its_builders_grid() {
    let mut site = Site::new(&base());
    site.build(ADA, "stone", HERE).build(ADA, "stone", [0, 1, 0]).build(BOB, "stone", [1, 0, 0]).build(
        ADA,
        "stone",
        [i32::MAX; 3],
    );
    let grids = [HERE, [0, 1, 0], [1, 0, 0]].map(|at| site.world.block(at).unwrap().grid());
    assert!(grids[0] == grids[1] && grids[0] != grids[2]);
    let catalog = site.catalog.clone();
    let far = site.refuses(|site| site.world.build(BOB, catalog.parse_block("stone").unwrap(), THERE, Some(grids[0])));
    assert_eq!(far, WorldError::NotTouching(grids[0], THERE));
    assert_eq!(site.refuses(|site| site.world.set_grid_owner(GridId(99), None)), WorldError::NoGrid(GridId(99)));
}

#[test]
fn only_an_unowned_functional_block_can_be_claimed() {
    let mut site = Site::new(&base());
    site.build(ADA, "chest", HERE).build(ADA, "stone", THERE);
    assert_eq!(site.refuses(|site| site.world.claim(BOB, HERE)), WorldError::Owned(HERE));
    assert_eq!(site.refuses(|site| site.world.claim(BOB, THERE)), WorldError::NotFunctional(THERE));
    site.world.transfer(ADA, HERE, None).unwrap();
    site.world.claim(BOB, HERE).unwrap();
    assert_eq!(owners_and_builders(&site, &[HERE, THERE]), [(Some(BOB), ADA), (None, ADA)]);
}

#[test]
fn an_unknown_or_duplicate_identity_is_an_error() {
    let (mut site, ghost) = (Site::new(&base()), IdentityId(77));
    site.build(ADA, "crafting_table", HERE).world.share(ADA, HERE, Share::Everybody).unwrap();
    let unknown = WorldError::Runtime(RuntimeError::UnknownIdentity(ghost));
    ACTIONS.iter().for_each(|(action, act)| assert_eq!(site.refuses(|site| act(site, ghost)), unknown, "{action}"));
    assert_eq!(site.refuses(|site| site.try_build(ghost, "stone", THERE)), unknown);
    assert_eq!(site.refuses(|site| site.world.transfer(ADA, HERE, Some(ghost))), unknown);
    assert_eq!(
        site.refuses(|site| site.world.add_identity(IdentityKind::Player, "x", Some(ADA))),
        RuntimeError::DuplicateIdentity(ADA).into()
    );

    let mut state = State::new(0);
    (0..1000).for_each(|_| _ = state.add_identity(IdentityKind::Agent, "same name", None).unwrap());
    assert_eq!(state.identities().count(), 1000);
}
