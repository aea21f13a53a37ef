//! Machines that leave a state, and come back.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use craftbox::{Data, DetachedMachine, Limits, Loader, RuntimeError, State, Value};
use craftbox_tests::guests::base;
use craftbox_tests::packages::data_mod;
use fastrand::Rng;

use super::{CONTENT, Game, STARTS_TIMER, loader, pan, script, text};
use crate::mutations::mutate;

impl Game {
    /// Takes a machine over from another game, with its slots.
    fn adopt(&mut self, key: u64, machine: &DetachedMachine, from: &Self) -> Result<(), RuntimeError> {
        let (slots, inputs) = &from.slots.0[&super::number(machine.machine().key())];
        let translated = |stack| self.catalog.resolve_stack(&from.catalog.name_stack(stack));
        self.slots.0.insert(key, (slots.iter().map(|slot| slot.as_ref().map(translated)).collect(), *inputs));
        self.runtime.attach(&mut self.state, key, machine)
    }

    fn stored(&self, key: u64, name: &str) -> Option<Value> {
        self.state.machine(&key.into())?.storage("p").find(|(each, _)| *each == name).map(|(_, value)| value.clone())
    }
}

#[test]
fn a_detached_machine_is_gone_and_goes_on_from_where_it_stopped() {
    let mut game = Game::new(&loader());
    game.add(1, "m:washer", "9 m:ore").pour(1, "100 power").pour(1, "100 water").tick(2);
    let status = |game: &mut Game| game.view(1).split_once('\n').unwrap().1.to_owned();
    let (before, detached) = (status(&mut game), game.detach(1));
    assert_eq!((game.state.machines().len(), game.tick(500), detached.detached_at()), (0, vec![], 2));

    game.runtime.attach(&mut game.state, 1, &detached).unwrap();
    assert_eq!((status(&mut game), game.text(1)), (before, "8 ore".into()));
    game.tick(2);
    assert_eq!(game.text(1), "7 ore, 1 gem");
    assert_eq!(game.runtime.attach(&mut game.state, 1, &detached), Err(RuntimeError::DuplicateKey(1.into())));
}

#[test]
fn it_can_be_attached_to_a_younger_state_and_under_two_keys() {
    let (mut old, mut young) = (Game::new(&loader()), Game::new(&loader()));
    old.tick(1000);
    old.add(1, "m:mill", "100 m:ore, 100 m:sand").tick(3);
    let detached: DetachedMachine = serde_json::from_str(&serde_json::to_string(&old.detach(1)).unwrap()).unwrap();
    young.add(0, "m:mill", "_");
    [7, 8].into_iter().for_each(|key| young.adopt(key, &detached, &old).unwrap());
    assert_eq!(young.fast_forward(8, 30), 0);
    young.tick(1);
    assert_eq!([young.text(7), young.text(8)], ["96 ore, 98 sand, 1 plate", "76 ore, 88 sand, 11 plate"]);
    assert_eq!(State::from_records(young.state.records()).unwrap().machines().len(), 3);
}

#[test]
fn attaching_follows_renames() {
    let mut old = Game::new(&loader());
    old.add(1, "m:mill", "9 m:ore, 9 m:sand");
    old.state.lock(&1.into(), old.catalog.parse_recipe("m:plate").unwrap()).unwrap();
    old.tick(1);
    let renamed = "[items]\nrock = { renamed_from = 'ore' }\nsand = {}\nsheet = { renamed_from = 'plate' }
        [machines.press]\nrenamed_from = 'mill'\nautomatic = true\ngrid = [2, 1]\noutput_slots = 2\ncategories = ['milling']
        [recipes.sheet]\nrenamed_from = 'plate'\ncategory = 'milling'\nstructure = 'shapeless'
        inputs = ['2 rock', 'sand']\noutputs = ['sheet']\nticks = 3";
    let mut new = Game::new(&base().mods(data_mod("m", "", renamed)));
    new.adopt(1, &old.detach(1), &old).unwrap();
    let machine = new.state.machine(&1.into()).unwrap();
    let names = (machine.machine_id().name(), machine.choice().unwrap().name(), text(machine.held().cloned()));
    assert_eq!(names, ("press", "sheet", "2 rock, 1 sand".into()));
    new.tick(6);
    assert_eq!(new.text(1), "3 rock, 6 sand, 2 sheet");
}

/// The pan's mod in a version that notes each migration, and fails from version 3 on.
fn version(version: &str) -> Loader {
    let migrations = "craftbox.hooks.on_migrate(function(from)
          if craftbox.environment.mod_version('p') == '3.0.0' then error('no') end
          if craftbox.context.block() then craftbox.storage.set('machine', 'from', (craftbox.storage.get('machine', 'from') or '') .. from) end
        end)
        craftbox.hooks.on_migrate_item(function(from, item, data) data['p:from'] = from end)";
    loader().mods(script("p", version, &format!("{}\n{migrations}", pan(STARTS_TIMER))))
}

fn detached_pan() -> (Game, DetachedMachine) {
    let mut old = Game::new(&version("1.0.0"));
    old.add(1, "p:pan", "m:ore").tick(1);
    let detached = old.detach(1);
    (old, detached)
}

#[test]
fn attaching_migrates_storage_once_and_a_failed_migration_attaches_nothing() {
    let (old, detached) = detached_pan();
    let mut new = Game::new(&version("2.0.0"));
    new.adopt(1, &detached, &old).unwrap();
    new.runtime.reconcile(&mut new.state).unwrap();
    assert_eq!(new.stored(1, "from"), Some("1.0.0".into()));

    let mut failing = Game::new(&version("3.0.0"));
    assert!(matches!(failing.adopt(1, &detached, &old), Err(RuntimeError::Fault(_))));
    assert_eq!((failing.state.machines().len(), failing.tick(10)), (0, vec![]));
}

#[test]
fn storage_that_is_attached_while_its_mod_is_missing_is_migrated_when_that_returns() {
    let (mut old, detached) = detached_pan();
    let mut game = Game::new(&version("2.0.0"));
    game.runtime.reconcile(&mut old.state).unwrap();
    let mut without = loader().load().unwrap();
    without.reconcile(&mut old.state).unwrap();
    without.attach(&mut old.state, 1, &detached).unwrap();

    game.state = State::from_records(old.state.records()).unwrap();
    assert_eq!(game.stored(1, "from"), None);
    game.runtime.reconcile(&mut game.state).unwrap();
    assert_eq!(game.stored(1, "from"), Some("1.0.0".into()));
}

#[test]
fn attaching_migrates_the_items_in_a_job() {
    let mut old = Game::new(&version("1.0.0"));
    old.add(1, "m:mill", "_").slots.0.get_mut(&1).unwrap().0[0] =
        Some(old.stack("m:ore").with_data(Data::new().with("p:mark", 1).unwrap()));
    old.tick(1);
    let mut new = Game::new(&version("2.0.0"));
    new.adopt(1, &old.detach(1), &old).unwrap();
    let held = new.state.remove_machine(&1.into()).unwrap();
    assert_eq!(held[0].data.get("p:from"), Some(&"1.0.0".into()));
}

#[test]
fn catching_up_without_guests_takes_few_steps_however_many_crafts_it_makes() {
    let (mut game, asked) = (Game::new(&loader()), Arc::new(AtomicU32::new(0)));
    let counter = asked.clone();
    // It is asked at each craft that is really made.
    game.runtime.set_veto(move |_| Ok(_ = counter.fetch_add(1, Relaxed)));
    game.add(1, "m:well", "_").add(2, "m:mill", "5000 m:ore, 5000 m:sand").add(3, "m:washer", "5000 m:ore");
    game.add(4, "m:mill", "5000 m:sand, m:rasp").pour(3, "1000000 power").pour(3, "100000 water");
    for (key, ticks, crafts) in
        [(1, 3_000_000_000, 1_000_000_000), (2, 1 << 50, 2500), (3, 1 << 30, 2000), (4, 1 << 30, 3000)]
    {
        assert_eq!(game.fast_forward(key, ticks), ticks.saturating_sub(1 << 40));
        let steps = asked.swap(0, Relaxed);
        assert!(game.crafts(key) == crafts && steps < 150, "{key}: {} crafts in {steps} steps", game.crafts(key));
    }
    assert_eq!([game.text(2), game.text(3)], ["2500 sand, 2500 plate", "3000 ore, 2000 gem"]);
}

#[test]
fn catching_up_stops_at_a_mods_budget_and_can_go_on_after_a_tick() {
    let mut limits = Limits::default();
    limits.fuel_to_catch_up = 100_000;
    let loader = loader().limits(limits).mods(script("p", "1.0.0", &pan("")));
    let (mut game, mut plain) = (Game::new(&loader), Game::new(&loader));
    game.add(1, "p:pan", "500 m:ore");
    let (mut left, mut ticks) = (game.fast_forward(1, 300), 0);
    while left > 0 {
        assert_eq!(game.fast_forward(1, left), left);
        // In another state, so that no time passes for this machine.
        game.runtime.tick(&mut State::new(0), &mut game.slots);
        (left, ticks) = (game.fast_forward(1, left), ticks + 1);
    }
    // If the fuel has run out in the very last tick, its step is still due.
    game.runtime.tick(&mut State::new(0), &mut game.slots);
    game.fast_forward(1, 0);
    plain.add(1, "p:pan", "500 m:ore").tick(300);
    assert!(ticks > 2);
    assert_eq!(game.text(1), plain.text(1));
}

#[test]
fn a_timer_that_a_mod_starts_while_a_young_world_is_caught_up_is_not_left_in_the_future() {
    let hooks = "craftbox.hooks.after_craft(function() craftbox.timers.start('mod', 'late', 20) end)
        craftbox.hooks.on_timer('late', function() craftbox.storage.set('mod', 'at', craftbox.context.tick()) end)";
    let mut game = Game::new(&loader().mods(script("p", "1.0.0", hooks)));
    game.add(1, "m:mill", "50 m:ore").fast_forward(1, 105);
    game.tick(30);
    assert_eq!(game.state.storage("p").next(), Some(("at", &Value::Integer(16))));
}

#[test]
fn a_detached_machine_that_was_tampered_with_is_refused_or_works() {
    let mut old = Game::new(&base().mods(data_mod("m", "", CONTENT)));
    old.add(1, "m:washer", "90 m:ore").pour(1, "900 power").pour(1, "900 water").tick(6);
    let (bytes, mut works) = (postcard::to_stdvec(&old.detach(1)).unwrap(), 0);
    let mut game = Game::new(&loader());
    for seed in crate::mutations::seeds() {
        let mut bytes = bytes.clone();
        mutate(&mut bytes, &mut Rng::with_seed(seed));
        let Ok(machine) = postcard::from_bytes::<DetachedMachine>(&bytes) else { continue };
        game.slots.0.insert(1, old.slots.0[&1].clone());
        game.runtime.attach(&mut game.state, 1, &machine).unwrap();
        game.fast_forward(1, 100);
        game.tick(3);
        State::from_records(game.state.records()).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        game.state.remove_machine(&1.into()).unwrap();
        works += 1;
    }
    assert!(works > 20);
}
