//! Machines over time.

use craftbox::{Context, Crafted, RuntimeError, State, TickEvent, WorldError};
use craftbox_tests::guests::{base, example, probe};
use craftbox_tests::packages::data_mod;

use crate::bench::{Bench, KEY};
use crate::examples::{GRAVEL, assert_odds};
use crate::site::{ADA, HERE, Site};

const CHURN: &str = r#"
machines.churn = { grid = [2, 1], output_slots = 2, automatic = true, categories = ["c"] }
machines.press = { categories = ["c"] }
[recipes]
cake = { category = "c", structure = "shapeless", inputs = ["base:milk_bucket", "2 base:sugar"], outputs = ["base:cake"], ticks = 5 }
salt = { category = "c", structure = "shapeless", inputs = ["base:stone"], outputs = ["base:salt"], ticks = 3 }
flint = { category = "c", structure = "shapeless", inputs = ["base:stone"], outputs = ["base:flint"], ticks = 3 }
stick = { category = "c", structure = "shapeless", inputs = ["base:bowl"], outputs = ["base:stick"] }
"#;

fn loader() -> craftbox::Loader {
    base().mods(data_mod("m", "", CHURN))
}

fn site(block: &str) -> Site {
    let mut site = Site::new(&loader());
    site.build(ADA, block, HERE);
    site
}

#[test]
fn an_automatic_machine_starts_takes_its_ticks_and_goes_on() {
    let mut site = site("m:churn");
    site.fill(ADA, "2 stone", HERE);
    let seen = [(); 8].map(|()| (site.tick(1).len(), site.inputs(HERE), site.outputs(HERE)));
    let expected = [
        (1, "stone", ""),
        (0, "stone", ""),
        (0, "stone", ""),
        (2, "", "salt"),
        (0, "", "salt"),
        (0, "", "salt"),
        (1, "", "2 salt"),
        (0, "", "2 salt"),
    ];
    assert_eq!(seen, expected.map(|(events, inputs, outputs)| (events, inputs.to_owned(), outputs.to_owned())));
}

#[test]
fn a_machine_is_due_when_woken_and_when_its_job_ends() {
    let mut site = site("m:churn");
    site.fill(ADA, "stone", HERE);
    let due = [(); 5].map(|()| (site.world.state().due_machines().count(), site.tick(1)).0);
    assert_eq!(due, [1, 0, 0, 1, 0]);
}

#[test]
fn an_instant_recipe_runs_once_a_tick() {
    let mut site = site("m:churn");
    site.fill(ADA, "9 bowl", HERE).tick(4);
    assert_eq!(site.outputs(HERE), "4 stick");
}

#[test]
fn a_manual_machine_waits_to_be_used_and_is_then_busy() {
    let mut site = site("m:press");
    assert!(site.fill(ADA, "2 stone", HERE).tick(10).is_empty());
    assert_eq!(site.world.craft(ADA, HERE, 5), Ok(1));
    assert_eq!(site.refuses(|site| site.world.craft(ADA, HERE, 1)), RuntimeError::Busy.into());
    site.tick(10);
    assert_eq!((site.inputs(HERE), site.outputs(HERE)), ("stone".into(), "salt".into()));
}

#[test]
fn a_machine_waits_while_its_output_is_full_and_wakes_when_it_is_emptied() {
    let mut site = site("furnace");
    site.fill(ADA, "oak_log", HERE).tick(201);
    let stalled = site.fill(ADA, "iron_ore", HERE).tick(500);
    assert!(matches!(stalled[..], [TickEvent::Stalled(_, RuntimeError::OutputFull)]), "{stalled:?}");
    assert_eq!((site.inputs(HERE), site.outputs(HERE)), ("iron_ore".into(), "charcoal".into()));
    site.take(ADA, HERE).unwrap();
    site.tick(201);
    assert_eq!(site.outputs(HERE), "iron_ingot");
}

#[test]
fn a_finished_job_holds_its_outputs_until_there_is_room() {
    let mut bench = Bench::new(&loader(), "m:churn", 0);
    bench.fill("milk_bucket, 2 sugar").tick(1);
    bench.fill_outputs("flint").tick(50);
    bench.assert_slots("_", "flint, cake");
    assert_eq!(bench.state.machine(&KEY).unwrap().job().unwrap().held()[0].item.name(), "bucket");
    assert_eq!(bench.fill_outputs("_").tick(1), [TickEvent::Delivered(KEY)]);
    bench.assert_slots("_", "bucket");
}

#[test]
fn an_idle_machine_is_not_looked_at() {
    let mut site = Site::new(&base().mods(probe("p", "")));
    site.build(ADA, "p:automatic", HERE).fill(ADA, "coal", HERE).tick(1000);
    assert_eq!(site.stats("p").calls, 1);
    site.fill(ADA, "coal", HERE).tick(1000);
    assert_eq!(site.stats("p").calls, 2);
}

#[test]
fn a_chosen_recipe_persists_and_yields_when_it_does_not_match() {
    let mut bench = Bench::new(&loader(), "m:churn", 0);
    bench.state.choose(&KEY, bench.catalog.recipe("m:flint")).unwrap();
    bench.fill("bowl").tick(1);
    bench.state = serde_json::from_str::<State>(&serde_json::to_string(&bench.state).unwrap()).unwrap();
    bench.fill("2 stone").tick(7);
    bench.assert_slots("_", "stick, 2 flint");

    let mut site = site("m:churn");
    let catalog = site.catalog.clone();
    assert!(matches!(
        site.refuses(|site| site.world.choose(ADA, HERE, catalog.recipe("base:stick"))),
        WorldError::ForeignRecipe(_)
    ));
}

#[test]
fn breaking_yields_the_inputs_until_the_job_is_done_and_then_the_outputs() {
    for ticks in 0..10 {
        let mut site = site("m:churn");
        site.fill(ADA, "milk_bucket", HERE).fill(ADA, "2 sugar", HERE).tick(ticks);
        site.world.break_block(ADA, HERE).unwrap();
        // It starts in the first tick, and takes five more.
        assert_eq!(
            site.inventory(ADA),
            if ticks < 6 { "churn, milk_bucket, 2 sugar" } else { "churn, cake, bucket" },
            "after {ticks}"
        );
        assert!(site.tick(10).is_empty() && site.world.state().machines().is_empty());
    }
}

#[test]
fn planning_again_or_reloading_gives_the_same_roll() {
    let mut bench = Bench::new(&base().mods(example("gold_pan")), "gold_pan:gold_pan", 3);
    for _ in 0..30 {
        let preview = bench.fill("gravel").fill_outputs("_").plan().unwrap().unwrap();
        assert!(preview.is_random());
        bench.state = postcard::from_bytes(&postcard::to_stdvec(&bench.state).unwrap()).unwrap();
        bench.craft().unwrap();
        assert_eq!(bench.outputs[0].as_ref(), preview.products().first());
    }
}

#[test]
fn blocking_the_output_and_replacing_the_pan_changes_no_odds() {
    let mut bench = Bench::new(&base().mods(example("gold_pan")), "gold_pan:gold_pan", 3);
    let (catalog, mut drops) = (bench.catalog.clone(), Vec::new());
    for _ in 0..4000 {
        // Only the jackpot fits, and the cheat starts over after every roll.
        let mut outputs = [Some(bench.fill("gravel").catalog.parse_stack("iron_nugget").unwrap())];
        let crafted =
            bench.runtime.craft(&mut bench.state, &KEY, &mut bench.inputs, &mut outputs, &Context::new()).unwrap();
        assert_eq!(bench.inputs, [None], "every roll costs its gravel");
        let held = bench.state.remove_machine(&KEY).unwrap();
        assert_eq!(crafted, Some(if held.is_empty() { Crafted::Delivered } else { Crafted::Held }));
        drops.push(
            held.first()
                .map_or_else(|| catalog.name_stack(outputs[0].as_ref().unwrap()).item, |stack| stack.item.clone()),
        );
        bench.state.add_machine(KEY, catalog.machine("gold_pan:gold_pan").unwrap()).unwrap();
    }
    assert_odds(&drops, &GRAVEL);

    let before =
        bench.fill("gravel").fill_outputs("stone, 64 flint, coal, coal, coal, coal, coal, coal, coal").snapshot();
    assert_eq!(bench.craft(), Err(RuntimeError::OutputFull), "no roll could fit");
    assert_eq!(bench.snapshot(), before);
}

#[test]
fn replacing_a_pan_in_the_world_does_not_replay_its_first_roll() {
    let mut site = Site::new(&base().mods(example("gold_pan")));
    let first_roll = |_| {
        site.build(ADA, "gold_pan:gold_pan", HERE).fill(ADA, "gravel", HERE);
        site.world.craft(ADA, HERE, 1).unwrap();
        let yielded = site.world.break_block(ADA, HERE).unwrap();
        yielded.iter().for_each(|stack| drop(site.world.withdraw(ADA, stack.item(), 1).unwrap()));
        site.catalog.name_stack(&yielded[1]).item
    };
    assert_odds(&(0..2000).map(first_roll).collect::<Vec<_>>(), &GRAVEL);
}
