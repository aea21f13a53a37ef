//! Random histories, each run plainly and in some other way.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use craftbox::{Activity, Context, Limits, Loader, Phrase, State, TickEvent, TickLimit};
use fastrand::Rng;

use super::{Game, STARTS_TIMER, loader, number, pan, script};

const WITHOUT_CODE: [&str; 9] =
    ["m:mill", "m:mill", "m:mill", "m:kiln", "m:saw", "m:washer", "m:generator", "m:well", "m:hands"];
const RECIPES: [&str; 7] = ["m:plate", "m:dust", "m:bulk", "m:filed", "m:cast", "m:oiled", "m:instant"];
const INPUTS: [[&str; 2]; 10] = [
    ["ore", "sand"],
    ["sand", "ore"],
    ["ore", ""],
    ["ore", ""],
    ["sand", "file"],
    ["rasp", "sand"],
    ["sand", "mould"],
    ["oil", "sand"],
    ["plate", ""],
    ["dust", ""],
];

/// `CRAFTBOX_HISTORIES` asks for a longer search.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("CRAFTBOX_HISTORIES").map_or(usual, |count| count.parse().unwrap())
}

fn some(game: &Game, rng: &mut Rng, item: &str) -> String {
    let most = game.catalog.slot_limit(&game.stack(&format!("m:{item}")));
    format!("{} m:{item}", rng.u32(1..=most).min(if rng.bool() { most } else { 100 }))
}

/// Supplies a machine, or changes something about it. What the machine has no part for is refused.
fn meddle(game: &mut Game, key: u64, action: u32, rng: &mut Rng) {
    let (inputs, slots) = (game.slots.0[&key].1, game.slots.0[&key].0.len());
    let (catalog, machine) = (game.catalog.clone(), key.into());
    let recipe = catalog.parse_recipe(rng.choice(RECIPES).unwrap()).unwrap();
    match action {
        0 | 1 => {
            let items = if inputs == 1 { ["ore", ""] } else { rng.choice(INPUTS).unwrap() };
            for (slot, item) in items.into_iter().enumerate().take(inputs) {
                game.set(key, slot, &if item.is_empty() { "_".into() } else { some(game, rng, item) });
            }
        }
        2 => {
            _ = game
                .pour(key, &format!("{} power", rng.u32(1..20_000)))
                .pour(key, &format!("{} water", rng.u32(1..9000)))
        }
        3 => {
            for (group, item) in [
                ("fuel", "peat"),
                ("blade", rng.choice(["file", "rasp"]).unwrap()),
                ("upgrades", rng.choice(["turbo", "sieve"]).unwrap()),
            ] {
                let slots = [Some(game.stack(&some(game, rng, item)))];
                game.runtime.set_slot_group(&mut game.state, &machine, group, &slots).ok();
            }
        }
        4 => _ = game.runtime.order(&mut game.state, &machine, recipe, rng.u32(1..200), &Context::new()),
        5 | 6 => (inputs..slots).for_each(|slot| game.set(key, slot, "_")),
        7 => _ = game.state.choose(&machine, Some(recipe).filter(|_| rng.bool())),
        8 => _ = game.state.lock(&machine, recipe),
        9 => game.runtime.set_speed(&mut game.state, &machine, rng.choice([1.0, 0.75, 8.0]).unwrap()).unwrap(),
        10 => game.runtime.set_paused(&mut game.state, &machine, rng.u8(..4) == 0).unwrap(),
        _ => _ = (game.state.cancel_job(&machine).unwrap(), game.state.cancel_order(&machine, 0).unwrap()),
    }
}

/// Games that start alike, and to which the same is done.
struct Twins {
    games: Vec<Game>,
    machines: u64,
    rng: Rng,
}

impl Twins {
    fn new(loader: &Loader, count: usize, kinds: &[&str], seed: u64) -> Self {
        let mut twins = Self {
            games: (0..count).map(|_| Game::new(loader)).collect(),
            machines: kinds.len() as u64,
            rng: Rng::with_seed(seed),
        };
        for (key, kind) in (0..).zip(kinds) {
            twins.games.iter_mut().for_each(|game| _ = game.add(key, kind, "_"));
            let has_orders = *kind == "m:hands";
            (1..4 + u32::from(has_orders)).for_each(|action| twins.meddle(key, action));
        }
        for game in twins.games.iter_mut().filter(|_| seed.is_multiple_of(3)) {
            game.runtime.set_veto(|attempt| match attempt.recipe.id().name() == "bulk" || number(attempt.key) == 2 {
                true => Err(Phrase::new("base", "no", "no")),
                false => Ok(()),
            });
        }
        twins.games.iter_mut().for_each(|game| _ = game.state.take_activity());
        twins
    }

    fn meddle(&mut self, key: u64, action: u32) {
        let seed = self.rng.u64(..);
        self.games.iter_mut().for_each(|game| meddle(game, key, action, &mut Rng::with_seed(seed)));
    }

    fn meddle_with_any(&mut self) {
        let (key, action) = (self.rng.u64(..self.machines), self.rng.u32(..12));
        self.meddle(key, action);
    }

    /// Bit for bit.
    #[track_caller]
    fn assert_alike(&mut self, seed: u64) {
        let mut all = self.games.iter_mut().map(|game| {
            let calls: Vec<_> =
                game.runtime.stats().map(|(_, stats)| (stats.calls, stats.fuel, stats.faults)).collect();
            (game.state.records(), game.slots.0.clone(), calls)
        });
        let first = all.next().unwrap();
        all.for_each(|other| assert!(other == first, "seed {seed}"));
    }
}

#[test]
fn a_machine_that_repeats_its_craft_does_what_it_would_if_it_planned_each() {
    for seed in seeds(12) {
        let mut twins = Twins::new(&loader(), 2, &["m:mill"; 8], seed);
        for tick in 0..250 {
            if tick % 4 == 0 {
                twins.meddle_with_any();
            }
            let [repeating, planning] = &mut twins.games[..] else { unreachable!() };
            // How to repeat a job is not stored.
            planning.state = State::from_records(planning.state.records()).unwrap();
            planning.runtime.reconcile(&mut planning.state).unwrap();
            assert_eq!(repeating.tick(1), planning.tick(1), "seed {seed}");
            twins.assert_alike(seed);
        }
    }
}

/// How many of each thing each machine has made since the last call.
fn made(game: &mut Game) -> BTreeMap<(u64, String), u64> {
    let mut totals = BTreeMap::new();
    for (key, activity) in game.state.take_activity() {
        let Activity::Made { products, times, .. } = activity else { continue };
        let items = products.items.iter().map(|stack| (&stack.item, stack.count.get().into()));
        for (id, amount) in items.chain(products.amounts.iter().map(|thing| (&thing.id, thing.amount))) {
            *totals.entry((number(&key), id.to_string())).or_default() += amount * times;
        }
    }
    totals
}

#[test]
fn machines_that_are_detached_and_caught_up_end_as_those_that_stayed() {
    let loader = loader().mods(script("p", "1.0.0", &pan(STARTS_TIMER)));
    let mut crafts = 0;
    for seed in seeds(10) {
        let mut twins = Twins::new(&loader, 2, &[&WITHOUT_CODE[..], &["p:pan"]].concat(), seed);
        for _ in 0..5 {
            (0..6).for_each(|_| twins.meddle_with_any());
            let (before, away) = (twins.rng.u64(..4), twins.rng.choice([1, 7, 60, 900]).unwrap());
            let [staying, leaving] = &mut twins.games[..] else { unreachable!() };
            drop((staying.tick(before), leaving.tick(before)));
            let keys = (0..twins.machines).filter(|_| twins.rng.u8(..5) > 0);
            let detached: Vec<_> = keys.map(|key| (key, leaving.detach(key))).collect();
            drop((staying.tick(away), leaving.tick(away)));
            for (key, machine) in detached {
                leaving.runtime.attach(&mut leaving.state, key, &machine).unwrap();
                assert_eq!(leaving.fast_forward(key, leaving.state.current_tick() - machine.detached_at()), 0);
            }
            (0..twins.machines).for_each(|key| assert_eq!(leaving.view(key), staying.view(key), "seed {seed}"));
            assert_eq!(made(leaving), made(staying), "seed {seed}");
        }
        assert!(twins.games[1].runtime.stats().all(|(_, stats)| stats.faults == 0 && stats.calls > 0));
        crafts += (0..twins.machines).map(|key| twins.games[0].crafts(key)).sum::<u64>();
    }
    assert!(crafts > 5000, "only {crafts} crafts");
}

/// Mods that can plan at once, one of which often runs out of fuel and one of which fails; and two that write to storage.
fn busy_mods() -> Loader {
    let counts = "if context.random(4) == 0 then storage.set('mod', 'n', (storage.get('mod', 'n') or 0) + 1) end
        if (storage.get('mod', 'n') or 0) % 2 == 0 and context.random(3) == 0 then return context.wait('for an odd one') end";
    let beats =
        "craftbox.hooks.every(3, 'beat', function() craftbox.storage.set('mod', 'n', craftbox.context.tick()) end)";
    let mut tight = Limits::default();
    (tight.fuel_per_call, tight.fuel_per_tick) = (300_000, 340_000);
    let mods = [
        ("p", pan("")),
        ("tight", pan("")),
        ("faulty", pan("if context.random(12) == 0 then error('no') end")),
        ("timed", pan(STARTS_TIMER)),
        ("counting", format!("{}\n{beats}", pan(counts))),
    ];
    mods.into_iter()
        .fold(loader().limits_for("tight", tight), |loader, (id, main)| loader.mods(script(id, "1.0.0", &main)))
}

fn crowd() -> Vec<&'static str> {
    [&WITHOUT_CODE[..], &["p:pan", "tight:pan", "tight:pan", "faulty:pan", "timed:pan", "counting:pan"]]
        .concat()
        .repeat(4)
}

#[test]
fn any_number_of_threads_gives_the_same_bit_for_bit() {
    let pools = [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for seed in seeds(3) {
        let mut twins = Twins::new(&busy_mods(), 3, &crowd(), seed);
        for _ in 0..80 {
            (0..3).for_each(|_| twins.meddle_with_any());
            let (plain, others) = twins.games.split_first_mut().unwrap();
            let (events, activity) = (format!("{:?}", plain.tick(1)), plain.state.take_activity());
            for (Game { runtime, state, slots, .. }, pool) in others.iter_mut().zip(&pools) {
                let ticked = pool.install(|| runtime.tick_in_parallel(state, slots, TickLimit::Unlimited));
                assert_eq!((format!("{:?}", ticked.events), ticked.cut), (events.clone(), None), "seed {seed}");
                assert_eq!(state.take_activity(), activity, "seed {seed}");
            }
            twins.assert_alike(seed);
        }
    }
}

#[test]
fn thousands_that_repeat_at_once_are_the_same_on_threads() {
    let mut games = [(); 2].map(|()| Game::new(&loader()));
    for game in &mut games {
        // Some run dry early, which breaks the others into runs.
        (0..5000).for_each(|key| {
            _ = game.add(key, "m:mill", if key % 2100 == 7 { "5 m:ore, 9 m:sand" } else { "50 m:ore, 9 m:sand" })
        });
    }
    games.iter_mut().for_each(|game| game.state.mark_saved());
    let [plain, Game { runtime, state, slots, .. }] = &mut games;
    let mut held = Vec::new();
    for tick in 0..13 {
        assert!(runtime.tick_in_parallel(state, slots, TickLimit::Unlimited).events == plain.tick(1));
        if tick % 3 == 0 {
            let sorted = |state: &mut State| BTreeSet::from_iter(state.take_changed_machines());
            assert!(sorted(state) == sorted(&mut plain.state) && state.due_machines().eq(plain.state.due_machines()));
            let (changes, records) = (state.take_changes(), plain.state.changes());
            state.mark_saved_up_to(changes.revision());
            plain.state.mark_saved();
            held.push((changes, records));
        }
    }
    assert!(held.into_iter().all(|(changes, records)| changes.into_records() == records));
    assert!(state.records() == plain.state.records() && slots.0 == plain.slots.0);
    assert_eq!((plain.text(0), plain.text(7)), ("40 ore, 4 sand, 4 plate".into(), "1 ore, 7 sand, 2 plate".into()));
}

#[test]
fn ticks_that_a_deadline_has_cut_can_be_replayed() {
    let mut cuts = 0;
    for seed in seeds(3) {
        let mut twins = Twins::new(&busy_mods(), 2, &crowd().repeat(2), seed);
        for tick in 0..80 {
            (0..3).for_each(|_| twins.meddle_with_any());
            let [Game { runtime, state, slots, .. }, replay] = &mut twins.games[..] else { unreachable!() };
            let limit = match twins.rng.u8(..3) {
                0 => TickLimit::Unlimited,
                1 => TickLimit::Deadline(Instant::now()),
                _ => TickLimit::Steps(twins.rng.u64(..60)),
            };
            let ticked = if tick % 2 == 0 {
                runtime.tick_within(state, slots, limit)
            } else {
                runtime.tick_in_parallel(state, slots, limit)
            };
            let limit = ticked.cut.map_or(TickLimit::Unlimited, TickLimit::Steps);
            let again = replay.runtime.tick_within(&mut replay.state, &mut replay.slots, limit);
            let show = |events: &[TickEvent]| format!("{events:?}");
            assert_eq!((show(&again.events), again.cut), (show(&ticked.events), ticked.cut), "seed {seed}");
            twins.assert_alike(seed);
            cuts += u32::from(ticked.cut.is_some());
        }
    }
    assert!(cuts > 50, "only {cuts} cuts");
}
