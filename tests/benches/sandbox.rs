//! What a misbehaving guest costs the game, with the default limits; and what restarts and swaps leave behind.

use std::time::{Duration, Instant};

use craftbox::{Data, Holder, IdentityId, IdentityKind, Limits, TickLimit, World};
use craftbox_tests::guests::{base, probe};
use craftbox_tests::timing;

const OWNER: IdentityId = IdentityId(0);

/// A world with so many machines that are all told to do `order`.
fn world(limits: &Limits, machine: &str, machines: i32, order: &str) -> World {
    let mut world = World::new(base().limits(limits.clone()).mods(probe("p", "")).load().unwrap(), 0);
    let catalog = world.catalog().clone();
    let stone = catalog.parse_stack("stone").unwrap().with_data(Data::new().with("base:do", order).unwrap());
    world.add_identity(IdentityKind::Player, "owner", Some(OWNER)).unwrap();
    for x in 0..machines {
        world.build(OWNER, catalog.parse_block(machine).unwrap(), [x, 0, 0], None).unwrap();
        world.give(OWNER, &stone).unwrap();
        world.move_items(OWNER, Holder::Inventory, Holder::Block([x, 0, 0]), None, 1).unwrap();
    }
    world
}

fn main() {
    let mut patient = Limits::default();
    patient.faults = u64::MAX;

    println!("one endless call is stopped after");
    let mut looping = 0.0;
    for order in ["flood-calls", "flood-log", "flood-storage", "flood-timers", "loop"] {
        let mut world = world(&patient, "p:manual", 1, order);
        [looping] = timing::race([&mut || _ = world.craft(OWNER, [0; 3], 1).unwrap_err()]);
        println!("  {order:14} {:5.1} ms", looping * 1e3);
    }

    let budget = looping * patient.fuel_per_tick as f64 / patient.fuel_per_call as f64;
    println!(
        "10,000 machines whose processor loops; the budget of a tick is worth {:.1} ms of that loop (1.00)",
        budget * 1e3
    );
    for (name, limits, order, has_deadline) in [
        ("default limits", &Limits::default(), "loop", false),
        ("no quarantine", &patient, "loop", false),
        ("well behaved", &patient, "nothing", false),
        ("with deadline", &patient, "nothing", true),
    ] {
        let mut world = world(limits, "p:automatic", 10_000, order);
        let limit = || match has_deadline {
            true => TickLimit::Deadline(Instant::now() + Duration::from_secs_f64(budget)),
            false => TickLimit::Unlimited,
        };
        // The first has to look at every machine, as all have just been filled.
        let mut ticks: Vec<_> = (0..41).map(|_| timing::timed(|| world.tick_within(limit())).0).collect();
        ticks[1..].sort_by(f64::total_cmp);
        let [first, median, longest] =
            [ticks[0], ticks[20], ticks[40]].map(|tick| format!("{:.1} ms ({:.2})", tick * 1e3, tick / budget));
        println!("  {name:14} first tick {first}; of the next 40, median {median}, longest {longest}");
    }

    let mut world = world(&patient, "p:manual", 1, "panic");
    let mut cycle = |times| (0..times).for_each(|_| _ = world.craft(OWNER, [0; 3], 1).unwrap_err());
    cycle(100);
    let before = timing::resident_bytes();
    let (seconds, ()) = timing::timed(|| cycle(10_000));
    println!("10,000 traps and restarts, {:.0} µs each", seconds * 100.0);
    report_growth(before);

    let loader = base().mods(probe("p", ""));
    let mut swap = |times| (0..times).for_each(|_| _ = world.swap(loader.load().unwrap()).unwrap());
    swap(10);
    let before = timing::resident_bytes();
    let (seconds, ()) = timing::timed(|| swap(100));
    println!("100 hot swaps, {:.1} ms each", seconds * 10.0);
    report_growth(before);
}

fn report_growth(before: Option<u64>) {
    if let (Some(before), Some(after)) = (before, timing::resident_bytes()) {
        println!(
            "  resident memory {} kB before, {} kB after: {:.3} times",
            before / 1000,
            after / 1000,
            after as f64 / before as f64
        );
    }
}
