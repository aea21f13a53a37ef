//! Random histories with movers, networks, strangers, a mod that guards land and one that faults.
//!
//! Two worlds get the same steps. One is often reopened, which makes every mover and network look again, so the two
//! differ if the other ever sleeps through a change.

use std::collections::{BTreeMap, BTreeSet};

use craftbox::{Face, Holder, IdentityId, PlacedBlock, Position, Share};
use craftbox_tests::guests::{example, hooked};
use fastrand::Rng;

use super::loader;
use crate::site::{ADA, BOB, EVE, Site};

const BLOCKS: &str = "chest m:box hopper m:arm m:arm m:sprayer m:duct m:duct m:mill pipe pipe pipe m:straw m:pump m:source m:vat m:cup m:still";
const STONE: Position = [15, 0, 15];

/// The positions that are connected to `start` through those that `is_member` accepts.
pub fn flood(start: Position, is_member: impl Fn(Position) -> bool) -> BTreeSet<Position> {
    let (mut reached, mut open) = (BTreeSet::from([start]), vec![start]);
    while let Some(at) = open.pop() {
        open.extend(Face::around(at).map(|(_, next)| next).filter(|&next| is_member(next) && reached.insert(next)));
    }
    reached
}

fn items(block: &PlacedBlock) -> u64 {
    block.inputs().iter().chain(block.outputs()).flatten().map(|stack| u64::from(stack.count())).sum()
}

/// All items and all fluid in blocks. Each recipe makes as much as it takes.
fn totals(site: &Site) -> [u64; 2] {
    let in_jobs = site.world.state().machines().into_iter().flat_map(|machine| machine.held());
    let in_jobs: u64 = in_jobs.map(|stack| u64::from(stack.count.get())).sum();
    [
        site.world.blocks().map(items).sum::<u64>() + in_jobs,
        site.world.blocks().map(|it| site.amount(it.position())).sum(),
    ]
}

/// A ring of four arms and four chests at y = 0, and above it a ring of pipes and vats round a source.
fn rings(site: &mut Site) {
    let sides = [([1, 0], Face::East), ([2, 1], Face::South), ([1, 2], Face::West), ([0, 1], Face::North)];
    for ([a, b], facing) in sides {
        let corner = facing.step([a, 0, b]).unwrap();
        site.build(ADA, "m:arm", [a, 0, b]).face(ADA, [a, 0, b], facing).build(ADA, "chest", corner);
        site.fill(ADA, ["9 stone", "9 coal"][a as usize % 2], corner).build(ADA, "pipe", [a, 1, b]).build(
            ADA,
            "pipe",
            [corner[0], 1, corner[2]],
        );
    }
    site.build(ADA, "m:source", [1, 1, 1]).supply(ADA, "9000 water", [1, 1, 1]).build(ADA, "m:still", [1, 2, 0]);
}

/// Fills the gaps with blocks of all three owners, most of them open to all and holding something.
fn crowd(site: &mut Site, rng: &mut Rng) {
    for at in (0..48).map(|n| [n % 4, n / 4 % 3, n / 12]) {
        let (who, block) =
            ([ADA, BOB, EVE][rng.usize(..3)], rng.choice(BLOCKS.split(' ').collect::<Vec<_>>()).unwrap());
        if site.try_build(who, block, at).is_err() {
            continue;
        }
        site.face(who, at, Face::ALL[rng.usize(..6)]);
        site.world
            .share(who, at, [Share::Everybody, Share::Everybody, Share::Faction, Share::Nobody][rng.usize(..4)])
            .unwrap();
        match block {
            "m:source" | "m:vat" => site.supply(who, "900 water", at),
            "chest" | "m:sprayer" | "hopper" => site.fill(who, "70 stone", at),
            _ => site,
        };
    }
}

fn act(site: &mut Site, rng: &mut Rng) {
    let anybody = |rng: &mut Rng| [ADA, BOB, EVE][rng.usize(..3)];
    let at = [rng.i32(0..4), rng.i32(0..3), rng.i32(0..4)];
    let who = site.world.block(at).and_then(|it| it.ownership().owner()).filter(|_| rng.u8(..5) > 0);
    let who = who.unwrap_or_else(|| if rng.bool() { ADA } else { anybody(rng) });
    let (block, slots) = (Holder::Block(at), Holder::Inventory);
    let thing = site.quantity(["400 water", "9 water", "30 m:brine"][rng.usize(..3)]);
    // A refusal is as good a step as any.
    let _refusal = match rng.u8(..24) {
        0..7 => site.try_build(who, rng.choice(BLOCKS.split(' ').collect::<Vec<_>>()).unwrap(), at).err(),
        7 => site.world.break_block(who, at).err(),
        8 | 9 => site.world.turn(who, at, Face::ALL[rng.usize(..6)]).err(),
        10..13 => site.world.share(who, at, [Share::Everybody, Share::Faction, Share::Nobody][rng.usize(..3)]).err(),
        13 => site.world.transfer(who, at, Some(anybody(rng)).filter(|_| rng.bool())).err(),
        14 => site.world.claim(who, at).err(),
        15 => site.world.set_faction(who, rng.bool().then_some("red")).err(),
        16 | 17 => {
            let stack = site.stack(["40 stone", "3 coal"][rng.usize(..2)]);
            site.world
                .give(who, &stack)
                .and_then(|()| site.world.move_items(who, slots, block, Some(stack.item()), 40))
                .err()
        }
        18 => site.world.move_items(who, block, slots, None, 20).err(),
        19 | 20 => site.world.fill(who, at, rng.bool().then_some("t"), &thing).err(),
        21 => site.world.drain(who, at, None, &thing).err(),
        22 => site.world.set_mod_enabled("faulty", rng.u8(..12) == 0).err(),
        _ => match site.world.block(STONE).map(|stone| stone.ownership().builder()) {
            Some(builder) => site.world.break_block(builder, STONE).err(),
            None => (rng.u8(..6) == 0).then(|| site.try_build(who, "land_claim:claim_stone", STONE).err()).flatten(),
        },
    };
}

/// Whether each of those on whose behalf `acting` acts could reach `block` by hand.
fn may_reach(site: &Site, acting: &PlacedBlock, block: &PlacedBlock) -> bool {
    let faction = |who: Option<IdentityId>| site.world.state().identity(who?).unwrap().faction();
    let (own, other) = (acting.ownership(), block.ownership());
    let claimant = site.world.block(STONE).map(|stone| stone.ownership().builder());
    let behind = if own.giver().is_some() { vec![own.owner(), own.giver()] } else { vec![own.owner()] };
    behind.into_iter().all(|who| {
        let is_mate =
            other.share() == Share::Faction && faction(who).is_some() && faction(who) == faction(other.owner());
        let is_shared = other.owner().is_none() || other.owner() == who || other.share() == Share::Everybody || is_mate;
        is_shared && claimant.is_none_or(|claimant| who == Some(claimant))
    })
}

/// Whether some mover or conduit had the right to change what a block holds.
fn is_within_reach(site: &Site, block: &PlacedBlock) -> bool {
    let near = Face::around(block.position()).filter_map(|(_, at)| site.world.block(at));
    near.chain([block]).any(|carrier| match carrier.id().name() {
        "hopper" | "arm" | "pump" | "sprayer" => may_reach(site, carrier, block),
        "pipe" | "straw" | "duct" => may_reach(site, carrier, block) && may_reach(site, block, carrier),
        _ => false,
    })
}

/// Runs a tick, and gives how many blocks other than machines have changed.
fn checked_tick(site: &mut Site, moment: &str) -> usize {
    let holdings = |site: &Site| -> BTreeMap<_, _> {
        let passive = site.world.blocks().filter(|block| site.catalog.machine(block.id().as_str()).is_none());
        passive.map(|block| (block.position(), (block.inputs().to_vec(), site.amount(block.position())))).collect()
    };
    let (before, held) = (totals(site), holdings(site));
    site.tick(1);
    assert_eq!(totals(site), before, "something is lost or doubled at {moment}");
    let changed: Vec<_> = holdings(site).into_iter().filter(|(at, now)| held[at] != *now).map(|(at, _)| at).collect();
    for &at in &changed {
        assert!(is_within_reach(site, site.world.block(at).unwrap()), "{at:?} is robbed or fouled at {moment}");
    }
    changed.len()
}

fn check_networks(site: &mut Site, moment: &str) {
    let likeness = |site: &Site, at| {
        let block = site.world.block(at)?;
        let kind = site.catalog.block(block.id().as_str())?.conduit()?.kind().to_owned();
        Some((kind, block.ownership().owner(), block.ownership().giver()))
    };
    for at in site.world.blocks().map(PlacedBlock::position).collect::<Vec<_>>() {
        let own = likeness(site, at);
        let expected = if own.is_some() { flood(at, |next| likeness(site, next) == own).len() } else { 0 };
        assert_eq!(site.conduits(at), expected, "{at:?} at {moment}");
    }
}

#[test]
fn nothing_is_lost_doubled_or_stolen_and_reopening_changes_nothing() {
    let loader = loader("").mods(example("land_claim")).mods(hooked("faulty", &["access"], "panic"));
    let (mut changes, mut faults) = (0, 0);
    for seed in 0..std::env::var("CRAFTBOX_HISTORIES").map_or(12, |count| count.parse().unwrap()) {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut rng) = (folder.path().join("world"), Rng::with_seed(seed));
        let [mut steady, mut interrupted] = [(); 2].map(|()| {
            let mut site = Site::new(&loader);
            site.world.set_mod_enabled("faulty", false).unwrap();
            rings(&mut site);
            crowd(&mut site, &mut Rng::with_seed(!seed));
            site
        });
        interrupted.world.save_as(&path).unwrap();
        for step in 0..120 {
            let (moment, own_seed) = (format!("seed {seed}, step {step}"), rng.u64(..));
            [&mut steady, &mut interrupted].into_iter().for_each(|site| act(site, &mut Rng::with_seed(own_seed)));
            if rng.u8(..6) == 0 {
                interrupted = interrupted.reopened(&path);
                check_networks(&mut steady, &moment);
            }
            for _ in 0..rng.u8(..4) {
                changes += checked_tick(&mut steady, &moment);
                interrupted.tick(1);
            }
            let [ours, theirs] = [&steady, &interrupted].map(|site| {
                let tanks: Vec<_> = site.world.blocks().map(|block| site.world.tanks(block.position())).collect();
                format!("{tanks:?}{:?}", site.world.blocks().collect::<Vec<_>>())
            });
            assert!(ours == theirs, "reopening has changed the result at {moment}");
        }
        faults += steady.stats("faulty").faults;
    }
    assert!(changes > 600 && faults > 0, "{changes} changes, {faults} faults");
}
