//! Ticks that are cut short, and the budget between ticks.

use std::time::{Duration, Instant};

use craftbox::{Context, Limits, RuntimeError, TickEvent, TickLimit, Value, WorldError};

use super::{Game, loader, number, pan, script};
use crate::site::{ADA, HERE, Site};

fn started(game: &mut Game, limit: TickLimit) -> (Vec<u64>, Option<u64>) {
    let ticked = game.runtime.tick_within(&mut game.state, &mut game.slots, limit);
    let keys = ticked
        .events
        .iter()
        .filter_map(|event| if let TickEvent::Started(key) = event { Some(number(key)) } else { None });
    (keys.collect(), ticked.cut)
}

#[test]
fn what_is_put_off_goes_first_in_the_next_tick() {
    let mut game = Game::new(&loader());
    (0..7).for_each(|key| _ = game.add(key, "m:mill", "9 m:ore"));
    assert_eq!(started(&mut game, TickLimit::Steps(2)), (vec![0, 1], Some(2)));
    assert_eq!(started(&mut game, TickLimit::Deadline(Instant::now())), (vec![2], Some(1)));
    assert_eq!(started(&mut game, TickLimit::Steps(5)), (vec![3, 4, 5, 6, 0], Some(5)));
    assert_eq!(started(&mut game, TickLimit::Deadline(Instant::now() + Duration::from_secs(3600))), (vec![1, 2], None));
    assert_eq!(started(&mut game, TickLimit::Steps(5)), (vec![3, 4, 5, 6, 0], None));
}

#[test]
fn too_many_machines_starve_neither_hoppers_nor_mods() {
    let beats = "craftbox.hooks.every(2, 'beat', function() craftbox.storage.set('mod', 'n', (craftbox.storage.get('mod', 'n') or 0) + 1) end)";
    let mut site = Site::new(&loader().mods(script("p", "1.0.0", beats)));
    for x in 10..30 {
        site.build(ADA, "m:mill", [x, 0, 0]).fill(ADA, "80 m:ore", [x, 0, 0]);
    }
    site.build(ADA, "chest", [0, 1, 0]).build(ADA, "hopper", HERE).build(ADA, "chest", [0, -1, 0]).fill(
        ADA,
        "20 coal",
        [0, 1, 0],
    );
    assert!((0..60).all(|_| site.world.tick_within(TickLimit::Steps(4)).cut == Some(4)));
    assert_eq!(site.inputs([0, -1, 0]), "20 coal");
    assert!((10..30).all(|x| !site.outputs([x, 0, 0]).is_empty()));
    assert!(matches!(site.world.state().storage("p").next(), Some(("n", Value::Integer(5..30)))));
}

#[test]
fn a_mod_with_something_to_hear_in_every_tick_does_not_starve_machines() {
    let hooks = "for _, name in ipairs { 'a', 'b' } do craftbox.hooks.every(1, name, function() end) end
        craftbox.hooks.after_place(function() end)";
    let mut site = Site::new(&loader().limits(with_budget(1)).mods(script("p", "1.0.0", hooks)));
    site.build(ADA, "m:mill", HERE).fill(ADA, "2 m:ore", HERE);
    for x in 1..150 {
        site.build(ADA, "stone", [x, 0, 0]).world.tick_within(TickLimit::Steps(2));
    }
    assert_eq!((site.outputs(HERE), site.stats("p").faults), ("2 dust".into(), 0));
}

#[test]
fn a_machine_that_was_put_off_keeps_its_turn_when_it_is_filled() {
    let mut game = Game::new(&loader());
    (0..3).for_each(|key| _ = game.add(key, "m:washer", "9 m:ore").pour(key, "900 power").pour(key, "900 water"));
    game.tick(3);
    assert_eq!(started(&mut game, TickLimit::Steps(1)).0, [0]);
    assert_eq!(started(game.pour(1, "5 power"), TickLimit::Steps(1)).0, [1]);
}

#[test]
fn a_job_that_is_done_yields_its_outputs_even_if_no_tick_has_got_to_it() {
    let mut site = Site::new(&loader());
    site.build(ADA, "m:mill", HERE).fill(ADA, "m:ore", HERE).tick(1);
    (0..2).for_each(|_| _ = site.world.tick_within(TickLimit::Steps(0)));
    site.world.break_block(ADA, HERE).unwrap();
    assert_eq!(site.inventory(ADA), "mill, dust");
}

fn with_budget(fuel: u64) -> Limits {
    let mut limits = Limits::default();
    limits.fuel_between_ticks = fuel;
    limits
}

#[test]
fn calls_between_ticks_share_a_budget_if_the_game_sets_one() {
    let plans = |limits| {
        let mut game = Game::new(&loader().limits(limits).mods(script("p", "1.0.0", &pan(""))));
        game.add(1, "p:pan", "_");
        let mut rounds = Vec::new();
        for _ in 0..2 {
            let inputs = [Some(game.stack("m:ore"))];
            let errors =
                (0..100).filter_map(|_| game.runtime.plan(&game.state, &1.into(), &inputs, &Context::new()).err());
            rounds
                .push(100 - errors.inspect(|error| assert!(matches!(error, RuntimeError::OverBudget { .. }))).count());
            game.tick(1);
        }
        assert_eq!(game.runtime.stats().map(|(_, stats)| stats.faults).sum::<u64>(), 0);
        rounds
    };
    assert_eq!(plans(Limits::default()), [100, 100]);
    assert!(plans(with_budget(200_000)).iter().all(|plans| (2..50).contains(plans)));
}

#[test]
fn over_that_budget_vetoes_refuse_and_news_waits_for_the_tick() {
    let hooks = "craftbox.hooks.before_break(function() end)
        craftbox.hooks.after_place(function() craftbox.storage.set('mod', 'n', (craftbox.storage.get('mod', 'n') or 0) + 1) end)";
    let mut site = Site::new(&loader().limits(with_budget(1)).mods(script("p", "1.0.0", hooks)));
    let heard = |site: &Site| site.world.state().storage("p").next().unwrap().1.clone();
    site.build(ADA, "chest", HERE).build(ADA, "chest", [1, 0, 0]);
    let error = site.refuses(|site| site.world.break_block(ADA, HERE));
    assert!(matches!(error, WorldError::Runtime(RuntimeError::OverBudget { .. })), "{error}");
    assert_eq!(heard(&site), Value::Integer(1));
    site.tick(1);
    site.world.break_block(ADA, HERE).unwrap();
    assert_eq!(heard(&site), Value::Integer(2));
}
