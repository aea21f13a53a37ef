//! What idle machines cost a tick.

use craftbox::{Holder, IdentityKind, TickEvent, World};
use craftbox_tests::guests::base;
use craftbox_tests::timing::timed;

use crate::Target::Within;
use crate::row;

const BUSY: usize = 1000;

/// Furnaces, with the busy ones spread evenly among the idle.
fn world(idle_for_each: usize) -> World {
    let mut world = World::new(base().load().unwrap(), 0);
    let (catalog, owner) = (world.catalog().clone(), world.add_identity(IdentityKind::Player, "owner", None).unwrap());
    let (furnace, ore) = (catalog.parse_block("furnace").unwrap(), catalog.parse_stack("64 iron_ore").unwrap());
    for x in 0..BUSY as i32 {
        (0..=idle_for_each as i32).for_each(|y| _ = world.build(owner, furnace, [x, y, 0], None).unwrap());
        world.give(owner, &ore).unwrap();
        world.move_items(owner, Holder::Inventory, Holder::Block([x, 0, 0]), None, 64).unwrap();
    }
    world
}

/// The time of the next tick in which the jobs finish, and the next ones start.
fn busy_tick(world: &mut World) -> f64 {
    loop {
        let (seconds, events) = timed(|| world.tick());
        match events.iter().filter(|event| matches!(event, TickEvent::Delivered(_))).count() {
            0 => {}
            delivered => {
                assert_eq!((delivered, events.len()), (BUSY, 2 * BUSY));
                return seconds;
            }
        }
    }
}

pub fn run() {
    let (mut worlds, mut best) = ([world(100), world(0)], [f64::MAX; 2]);
    for _ in 0..60 {
        worlds.iter_mut().zip(&mut best).for_each(|(world, best)| *best = best.min(busy_tick(world)));
    }
    row("A tick in which 1,000 jobs finish, 100,000 machines idle", best[0], "none idle", best[1], Within(1.1));
}
