//! What machines that draw power cost a tick, while they wait for it and while they work.

use std::hint::black_box;

use craftbox::{IdentityKind, Stop, World};
use craftbox_tests::guests::base;
use craftbox_tests::packages::data_mod;
use craftbox_tests::timing::race;

use crate::Target::Within;
use crate::row;

const MACHINES: i32 = 100_000;
const TICKS: u32 = 1000;
const DRILL: &str = "
[machines.drill]
automatic = true
categories = ['drilling']
draws = ['2 base:power']
tanks.power = { kind = 'energy', capacity = 1_000_000_000_000, role = 'input' }
[recipes.drill]
category = 'drilling'
structure = 'subset'
inputs = []
outputs = ['base:stone']
ticks = 4_000_000_000";

/// Drills that have each started a job with this much power.
fn world(machines: i32, power: &str) -> World {
    let mut world = World::new(base().mods(data_mod("m", "", DRILL)).load().unwrap(), 0);
    let (catalog, owner) = (world.catalog().clone(), world.add_identity(IdentityKind::Player, "owner", None).unwrap());
    let (drill, power) = (catalog.parse_block("m:drill").unwrap(), catalog.parse_quantity(power).unwrap());
    for x in 0..machines {
        world.build(owner, drill, [x, 0, 0], None).unwrap();
        world.fill(owner, [x, 0, 0], None, &power).unwrap();
    }
    (0..20).for_each(|_| drop(world.tick()));
    world
}

fn pass_time(world: &mut World) {
    (0..TICKS).for_each(|_| assert!(black_box(world.tick()).is_empty()));
}

pub fn run() {
    let (mut waiting, mut working) = (world(MACHINES, "10 power"), world(MACHINES, "1000000000000 power"));
    let mut one = world(1, "1000000000000 power");
    let times = race([&mut || pass_time(&mut waiting), &mut || pass_time(&mut working), &mut || pass_time(&mut one)]);
    assert!(matches!(waiting.status([0; 3]).unwrap().stop, Some(Stop::NoPower(_))));
    assert_eq!(working.status([0; 3]).unwrap().stop, None);

    let [waiting, working, one] = times.map(|time| time / f64::from(TICKS));
    row("A tick while 100,000 jobs wait for power", waiting, "one running job", one, Within(2.0));
    row("A tick while 100,000 jobs draw power", working, "one running job", one, Within(2.0));
}
