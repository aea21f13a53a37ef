//! A factory in which every machine is busy all the time: its tick, its save, and catching its machines up.

use std::cell::RefCell;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use craftbox::{Holder, IdentityKind, MachineKey, Package, TickEvent, TickLimit, World};
use craftbox_tests::factory::{Factory, KINDS, Slots, TIME, phase, runtime};
use craftbox_tests::guests::base;
use craftbox_tests::packages::manifest;
use craftbox_tests::timing::{race, timed};

use crate::Target::{Faster, Unset, Within};
use crate::{row, wheels};

/// In each turn, every machine makes this many crafts.
const CRAFTS: u64 = 3;
const TICKS: u64 = CRAFTS * TIME;

fn delivered(events: &[TickEvent]) -> usize {
    events.iter().filter(|event| matches!(event, TickEvent::Delivered(_))).count()
}

fn tick(factory: &mut Factory) -> usize {
    delivered(&factory.runtime.tick(&mut factory.state, &mut factory.slots))
}

fn tick_in_parallel(factory: &mut Factory) -> usize {
    delivered(&factory.runtime.tick_in_parallel(&mut factory.state, &mut factory.slots, TickLimit::Unlimited).events)
}

/// One turn of a contender.
fn turn(crafts: usize, mut tick: impl FnMut() -> usize) -> impl FnMut() {
    move || assert_eq!((0..TICKS).map(|_| tick()).sum::<usize>(), crafts * CRAFTS as usize)
}

fn for_one_tick<const N: usize>(times: [f64; N]) -> [f64; N] {
    times.map(|time| time / TICKS as f64)
}

fn saved(machines: usize) -> Factory {
    let mut factory = Factory::busy(machines);
    factory.state.mark_saved();
    factory
}

pub fn ticks() {
    let catalog = runtime().catalog().clone();
    for (machines, name) in [(100_000, "100,000"), (1_000_000, "1,000,000")] {
        let (mut plain, mut saved) = (Factory::busy(machines), saved(machines));
        let [plain, saved, matching, bare] = for_one_tick(race([
            &mut turn(machines, || tick(&mut plain)),
            &mut turn(machines, || tick(&mut saved)),
            &mut turn(machines, wheels::matching(&catalog, machines)),
            &mut turn(machines, wheels::bare(machines)),
        ]));
        row(&format!("A tick of {name} busy machines"), plain, "the wheel with our matcher", matching, Within(1.5));
        row("The same, once saved", saved, "the wheel with our matcher", matching, Within(1.5));
        row("The same, once saved", saved, "the bare wheel", bare, Within(3.0));
    }
}

pub fn variants() {
    const MACHINES: usize = 100_000;
    let mut chosen = Factory::idle("assembler", MACHINES).started(|runtime, state, machine| {
        state.choose(&(machine as u64).into(), Some(&runtime.catalog().recipes()[machine % KINDS])).unwrap();
    });
    let mut powered = Factory::idle("powered", MACHINES).started(|runtime, state, machine| {
        let power = runtime.catalog().parse_quantity("1000000000 power").unwrap();
        runtime.fill(state, &(machine as u64).into(), None, &power).unwrap();
    });
    let (mut plain, mut belts, mut watched) =
        (Factory::busy(MACHINES), Factory::busy(MACHINES), Factory::busy(MACHINES));
    let [plain, chosen, belts, watched, powered] = for_one_tick(race([
        &mut turn(MACHINES, || tick(&mut plain)),
        &mut turn(MACHINES, || tick(&mut chosen)),
        &mut turn(MACHINES, || {
            let fed = (belts.state.current_tick() % 10..MACHINES as u64).step_by(10);
            fed.for_each(|machine| belts.state.wake(&machine.into()));
            tick(&mut belts)
        }),
        &mut turn(MACHINES, || (watched.state.take_activity(), tick(&mut watched)).1),
        &mut turn(2 * MACHINES, || tick(&mut powered)),
    ]));
    row("A tick of 100,000 that have each chosen a recipe", chosen, "with no choice", plain, Unset);
    row("A tick of 100,000, a tenth of which are woken", belts, "with none woken", plain, Unset);
    row("A tick of 100,000, with `take_activity`", watched, "without", plain, Unset);
    let for_one = |tick: f64, crafts: usize| tick * TIME as f64 / crafts as f64;
    row(
        "A craft of one of 100,000 powered machines",
        for_one(powered, 2 * MACHINES),
        "a plain one's",
        for_one(plain, MACHINES),
        Unset,
    );
}

pub fn threads() {
    const MACHINES: usize = 1_000_000;
    let pools = [1, 2].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let [mut plain, mut one, mut two] = [(); 3].map(|()| Factory::busy(MACHINES));
    let [plain, one, two] = for_one_tick(race([
        &mut turn(MACHINES, || tick(&mut plain)),
        &mut || pools[0].install(turn(MACHINES, || tick_in_parallel(&mut one))),
        &mut || pools[1].install(turn(MACHINES, || tick_in_parallel(&mut two))),
    ]));
    row("A tick of 1,000,000 on two threads", two, "a plain tick", plain, Faster(1.5));
    row("The same", two, "the same call with one thread", one, Faster(1.5));
}

pub fn saving() {
    const MACHINES: usize = 100_000;
    let mut factory = saved(MACHINES);
    let mut best = [f64::MAX; 5];
    for _ in 0..20 {
        let cycle = |factory: &mut Factory| timed(|| (0..TIME).for_each(|_| _ = tick(factory))).0 / TIME as f64;
        let usual = cycle(&mut factory);
        let (at_once, records) = timed(|| factory.state.changes());
        let (taking, changes) = timed(|| factory.state.take_changes());
        let revision = changes.revision();
        // The writer is held back, so that every machine is copied.
        let (go, wait) = mpsc::channel::<()>();
        let writer = std::thread::spawn(move || (wait.recv(), changes.into_records()).1);
        let meanwhile = cycle(&mut factory);
        drop(go);
        assert!(writer.join().unwrap() == records && records.len() == MACHINES + 1);
        factory.state.mark_saved_up_to(revision);
        let afterwards = cycle(&mut factory);
        best.iter_mut()
            .zip([usual, at_once, taking, meanwhile, afterwards])
            .for_each(|(best, time)| *best = best.min(time));
    }
    let [usual, at_once, taking, meanwhile, afterwards] = best;
    row("`take_changes` of 100,000 machines", taking, "their tick", usual, Within(2.0));
    row("Each of the next 30 ticks, while the changes are held", meanwhile, "their tick", usual, Unset);
    row("Each of the 30 after that", afterwards, "their tick", usual, Unset);
    row("`changes`, which turns them into bytes at once", at_once, "their tick", usual, Unset);
}

pub fn catching_up() {
    const MACHINES: usize = 1000;
    let catch_up = |ticks: u64| {
        let runs = (0..5).map(|_| {
            let Factory { mut runtime, mut state, mut slots } = Factory::busy(MACHINES);
            let keys = (0..MACHINES as u64).map(MachineKey::from);
            let (seconds, left) = timed(|| {
                keys.map(|key| runtime.fast_forward(&mut state, &key, &mut slots, ticks).unwrap()).sum::<u64>()
            });
            assert_eq!((left, state.machine(&0.into()).unwrap().crafts()), (0, 2 + ticks / TIME));
            seconds / MACHINES as f64
        });
        runs.fold(f64::MAX, f64::min)
    };
    row("Catching a machine up with 4,000 crafts", catch_up(4000 * TIME), "with 40", catch_up(40 * TIME), Within(2.0));
}

pub fn deadline() {
    const MACHINES: u64 = 1_000_000;
    const ALLOWED: Duration = Duration::from_millis(5);
    let Factory { mut runtime, mut state, mut slots } = Factory::idle("assembler", MACHINES as usize);
    (0..MACHINES).for_each(|machine| state.wake(&machine.into()));
    let mut times = Vec::new();
    while state.machine(&(MACHINES - 1).into()).unwrap().crafts() == 0 {
        times.push(
            timed(|| runtime.tick_within(&mut state, &mut slots, TickLimit::Deadline(Instant::now() + ALLOWED))).0,
        );
    }
    times.sort_by(f64::total_cmp);
    row(
        "The median tick after 1,000,000 machines wake at once",
        times[times.len() / 2],
        "its deadline",
        ALLOWED.as_secs_f64(),
        Within(1.1),
    );
    row("The longest of those", times[times.len() - 1], "its deadline", ALLOWED.as_secs_f64(), Within(1.5));
}

/// The same factory at level 3, where each machine is a block that is found by its position.
pub fn in_a_world() {
    const MACHINES: usize = 100_000;
    let (folder, mut world) = (tempfile::tempdir().unwrap(), World::new(runtime(), 1));
    let (catalog, owner) = (world.catalog().clone(), world.add_identity(IdentityKind::Player, "owner", None).unwrap());
    let rows = Slots::filled(&catalog, MACHINES).rows;
    let position = |machine: usize| [machine as i32 % 1000, 0, machine as i32 / 1000];
    (0..MACHINES)
        .for_each(|machine| _ = world.build(owner, catalog.parse_block("assembler").unwrap(), position(machine), None));
    for tick in 0..TIME {
        for (machine, row) in rows.iter().enumerate().filter(|&(machine, _)| phase(machine) == tick) {
            row.iter()
                .flatten()
                .for_each(|stack| _ = world.insert_items(Holder::Block(position(machine)), stack).unwrap());
        }
        world.tick();
    }
    world.save_as(folder.path().join("save")).unwrap();
    let (mut plain, world) = (Factory::busy(MACHINES), RefCell::new(world));
    let [plain, one, two] = for_one_tick(race([
        &mut turn(MACHINES, || tick(&mut plain)),
        &mut turn(MACHINES, || delivered(&world.borrow_mut().tick())),
        &mut turn(MACHINES, || delivered(&world.borrow_mut().tick_in_parallel(TickLimit::Unlimited).events)),
    ]));
    let collecting = (0..5).map(|_| timed(|| world.borrow_mut().begin_save().unwrap()).0).fold(f64::MAX, f64::min);
    row("A tick of 100,000 busy machines in a saved `World`", one, "at level 2", plain, Unset);
    row("The same on all threads", two, "on one", one, Unset);
    row("`World::begin_save` with all of them changed", collecting, "their tick", one, Within(2.0));
}

/// Two mods, each with 500 machines that ask its Lua processor in every tick.
pub fn guests() {
    let main = "craftbox.item('ore', { max_stack = 1000000 })
        craftbox.machine('pan', { automatic = true, processor = 'sift' })
        craftbox.processor('sift', function() return { consume = { { slot = 1 } } } end)";
    let new_world = || {
        let script = |id| {
            Package::from_files(id, [("mod.toml", manifest(id, "script = 'main.lua'")), ("main.lua", main.into())])
        };
        let mut world = World::new(base().mods(script("a")).mods(script("b")).load().unwrap(), 1);
        let (catalog, owner) =
            (world.catalog().clone(), world.add_identity(IdentityKind::Player, "owner", None).unwrap());
        for (x, id) in (0..1000).zip(["a", "b"].into_iter().cycle()) {
            world.build(owner, catalog.parse_block(&format!("{id}:pan")).unwrap(), [x, 0, 0], None).unwrap();
            world
                .insert_items(Holder::Block([x, 0, 0]), &catalog.parse_stack(&format!("1000000 {id}:ore")).unwrap())
                .unwrap();
        }
        world
    };
    let (mut one, mut two) = (new_world(), new_world());
    let [one, two] = race([&mut || assert_eq!(delivered(&one.tick()), 1000), &mut || {
        assert_eq!(delivered(&two.tick_in_parallel(TickLimit::Unlimited).events), 1000)
    }]);
    row("A tick in which two Lua mods plan 1,000 crafts, on all threads", two, "on one", one, Unset);
}
