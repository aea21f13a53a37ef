//! What hoppers and networks cost a tick, and what it costs to cut a long cable and mend it.

use std::hint::black_box;

use craftbox::{Holder, IdentityId, IdentityKind, Position, World};
use craftbox_tests::guests::base;
use craftbox_tests::packages::data_mod;
use craftbox_tests::timing::{race, timed};

use crate::Target::Within;
use crate::row;

const MANY: i32 = 100_000;
const TICKS: u32 = 1000;
const OWNER: IdentityId = IdentityId(0);
const PARTS: &str = "[blocks]
box.slots = 1
cell.tanks.t = { kind = 'energy', capacity = 1_000_000_000_000, role = 'output' }
lamp.tanks.t = { kind = 'energy', capacity = 10, role = 'input' }";

fn build(world: &mut World, id: &str, at: Position) {
    let catalog = world.catalog().clone();
    world.build(OWNER, catalog.block(id).unwrap(), at, None).unwrap();
}

fn settled(count: i32, add: impl Fn(&mut World, i32)) -> World {
    let mut world = World::new(base().mods(data_mod("m", "", PARTS)).load().unwrap(), 0);
    world.add_identity(IdentityKind::Player, "owner", Some(OWNER)).unwrap();
    (0..count).for_each(|x| add(&mut world, x));
    (0..200).for_each(|_| drop(world.tick()));
    world
}

/// Every second one is blocked, and the others have nothing to take.
fn hoppers(count: i32) -> World {
    settled(count, |world, x| {
        (0..).zip(["m:box", "base:hopper", "m:box"]).for_each(|(y, id)| build(world, id, [x, y, 0]));
        for y in [0, 2].into_iter().filter(|_| x % 2 == 0) {
            world.give(OWNER, &world.catalog().parse_stack("64 coal").unwrap()).unwrap();
            world.move_items(OWNER, Holder::Inventory, Holder::Block([x, y, 0]), None, 64).unwrap();
        }
    })
}

/// A line of cables with a cell at its start, and a full lamp on every tenth.
fn cables(count: i32) -> World {
    let world = settled(count, |world, x| {
        build(world, "base:cable", [x, 0, 0]);
        if x == 0 {
            build(world, "m:cell", [-1, 0, 0]);
            world
                .fill(OWNER, [-1, 0, 0], Some("t"), &world.catalog().parse_quantity("1000000000 power").unwrap())
                .unwrap();
        }
        if x % 10 == 0 {
            build(world, "m:lamp", [x, 1, 0]);
        }
    });
    assert_eq!(world.tanks([(count - 1) / 10 * 10, 1, 0]).unwrap()[0].amount, 10);
    world
}

fn pass_time(world: &mut World) {
    (0..TICKS).for_each(|_| assert!(black_box(world.tick()).is_empty()));
}

/// The median times to break the middle cable and to place it again, each with the tick that follows. The middle is the
/// worst place, since half of the network and half of the grid change.
fn cut_and_mend(count: i32) -> [f64; 2] {
    let (mut world, middle) = (cables(count), [count / 2 + 1, 0, 0]);
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..51 {
        times[0].push(timed(|| (world.break_block(OWNER, middle).unwrap(), world.tick())).0);
        assert_eq!(world.network([0; 3]).unwrap().conduits, middle[0] as usize);
        times[1].push(timed(|| (build(&mut world, "base:cable", middle), world.tick())).0);
        assert_eq!(world.network([0; 3]).unwrap().conduits, count as usize);
    }
    times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    })
}

pub fn run() {
    let [mut many, mut one] = [MANY, 1].map(hoppers);
    let [many, one] =
        race([&mut || pass_time(&mut many), &mut || pass_time(&mut one)]).map(|time| time / f64::from(TICKS));
    row("A tick while 100,000 hoppers are blocked or empty", many, "one such hopper", one, Within(2.0));
    let [mut many, mut one] = [MANY, 1].map(cables);
    let [many, one] =
        race([&mut || pass_time(&mut many), &mut || pass_time(&mut one)]).map(|time| time / f64::from(TICKS));
    row("A tick while a network of 100,000 cables is settled", many, "one cable", one, Within(2.0));

    let [long, short] = [MANY, MANY / 10].map(cut_and_mend);
    for (step, verb) in ["Breaking", "Placing"].into_iter().enumerate() {
        let work = format!("{verb} the middle cable of 100,000, with the next tick");
        row(&work, long[step], "the target", 5e-3, Within(1.0));
        row(&work, long[step], "the same among 10,000", short[step], Within(10.0));
    }
}
