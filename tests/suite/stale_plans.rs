//! A plan that is kept for later does nothing that planning afresh would refuse.

use craftbox::{
    Context, Data, IdentityId, IdentityKind, MachineKey, MachineSlots, Ownership, Plan, RuntimeError, Share,
    SlotSource, State,
};
use craftbox_tests::guests::{base, example, hooked, probe};
use fastrand::Rng;

use crate::bench::{Bench, KEY, game};
use crate::site::{ADA, BOB, HERE};

fn shared_bench(mut bench: Bench) -> (Bench, Ownership) {
    for (name, id) in [("ada", ADA), ("bob", BOB)] {
        bench.state.add_identity(IdentityKind::Player, name, Some(id)).unwrap();
        bench.state.set_faction(id, Some("red")).unwrap();
    }
    let mut ownership = Ownership::new(bench.catalog.parse_block("crafting_table").unwrap(), ADA);
    ownership.set_share(Share::Faction);
    (bench, ownership)
}

fn plan(bench: &mut Bench, context: &Context) -> Result<Option<Plan>, RuntimeError> {
    bench.runtime.plan(&bench.state, &KEY, &bench.inputs, context)
}

#[test]
fn a_kept_plan_commits_exactly_when_a_new_one_could_be_made() {
    let (mut bench, ownership) = shared_bench(Bench::new(&base().mods(example("land_claim")), "crafting_table", 0));
    let (mut rng, stone, mut outcomes) = (Rng::with_seed(3), "land_claim:claim_stone".parse().unwrap(), [0; 2]);
    let by = |who: IdentityId, ownership| Context::new().by(who).at(HERE).owned(ownership);
    for _ in 0..600 {
        let kept = plan(bench.fill("oak_log").fill_outputs("_"), &by(BOB, ownership)).ok().flatten();
        match rng.u8(..6) {
            0 => bench.state.set_faction(rng.choice([ADA, BOB]).unwrap(), Some("blue")).unwrap(),
            1 => bench.runtime.notify_placed(&mut bench.state, &stone, &by(ADA, ownership)),
            2 => bench.runtime.notify_broken(&mut bench.state, &stone, &by(ADA, ownership)),
            3 => bench.runtime.disable("land_claim").unwrap(),
            4 => bench.runtime.enable("land_claim").unwrap(),
            _ => [ADA, BOB].into_iter().for_each(|who| bench.state.set_faction(who, Some("red")).unwrap()),
        }
        let Some(kept) = kept else { continue };
        let (is_allowed, before) = (plan(&mut bench, &by(BOB, ownership)).is_ok(), bench.snapshot());
        match bench.commit(kept) {
            Ok(_) => assert!(is_allowed),
            Err(error) => assert_eq!((is_allowed, error, bench.snapshot()), (false, RuntimeError::Stale, before)),
        }
        outcomes[usize::from(is_allowed)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 30), "{outcomes:?}");
}

#[test]
fn a_before_craft_hook_that_is_enabled_since_has_its_say() {
    let mut bench = Bench::new(&base().mods(hooked("w", &["before-craft"], "refuse")), "crafting_table", 0);
    bench.runtime.disable("w").unwrap();
    let kept = bench.fill("oak_log").plan().unwrap().unwrap();
    bench.runtime.enable("w").unwrap();
    assert_eq!(bench.commit(kept), Err(RuntimeError::Stale));
}

#[test]
fn a_guests_plan_is_stale_once_it_is_disabled_or_its_actor_has_changed() {
    let (mut bench, _) = shared_bench(Bench::new(&base().mods(probe("p", "")), "p:manual", 0));
    let order = Data::new().with("base:do", "nothing").unwrap();
    bench.inputs[0] = Some(bench.catalog.parse_stack("stone").unwrap().with_data(order));
    let [first, second, third] = [(); 3].map(|()| plan(&mut bench, &Context::new().by(BOB)).unwrap().unwrap());
    bench.runtime.disable("p").unwrap();
    assert_eq!(bench.commit(first), Err(RuntimeError::Stale));
    bench.runtime.enable("p").unwrap();
    bench.state.set_faction(BOB, None).unwrap();
    assert_eq!(bench.commit(second), Err(RuntimeError::Stale));
    bench.state.set_faction(BOB, Some("red")).unwrap();
    assert!(bench.commit(third).is_ok());
}

#[test]
fn a_plan_is_stale_once_the_game_says_that_the_block_has_changed_hands() {
    let (mut bench, mut ownership) = shared_bench(Bench::new(&base(), "crafting_table", 0));
    let then = Context::new().by(ADA).owned(ownership);
    ownership.give(ADA, Some(BOB));
    for (now, is_fine) in [(then.clone().owned(ownership), false), (then.clone(), true)] {
        let kept = plan(bench.fill("oak_log"), &then).unwrap().unwrap();
        let result = bench.runtime.commit_with(&mut bench.state, kept, &mut bench.inputs, &mut bench.outputs, &now);
        assert_eq!(result.err(), (!is_fine).then_some(RuntimeError::Stale));
    }
}

#[test]
fn a_machine_cannot_be_set_to_a_recipe_that_it_never_makes() {
    let content = "items.x = {}
        machines = { a.categories = ['a'], b = { categories = ['a', 'b'], grid = [2, 1] } }
        [recipes]
        own = { category = 'a', structure = 'shapeless', inputs = ['x'], outputs = ['x'] }
        wide = { category = 'a', structure = 'shapeless', inputs = ['x', 'x'], outputs = ['x'] }
        shown = { category = 'a', structure = 'shapeless', inputs = ['2 x'], outputs = ['x'], guide_only = true }
        other = { category = 'b', structure = 'shapeless', inputs = ['x'], outputs = ['x'] }";
    let mut bench = Bench::new(&game(content), "a", 0);
    let mut reopened = State::from_records(bench.state.records()).unwrap();
    bench.runtime.reconcile(&mut reopened).unwrap();
    for state in [&mut bench.state, &mut reopened] {
        for recipe in bench.catalog.recipes() {
            let expected = (recipe.id().name() != "own").then(|| RuntimeError::ForeignRecipe(recipe.id().clone()));
            assert_eq!(state.choose(&KEY, Some(recipe)).err(), expected);
        }
    }
}

struct Unloaded;

impl SlotSource for Unloaded {
    fn slots(&mut self, _: &MachineKey) -> Option<MachineSlots<'_>> {
        None
    }
}

#[test]
fn a_job_ends_on_time_while_its_machine_is_unloaded() {
    let mut bench = Bench::new(&base().mods(hooked("w", &["after-craft"], "")), "furnace", 0);
    bench.fill("iron_ore").tick(1);
    let held_after = |bench: &mut Bench, ticks| {
        (0..ticks).for_each(|_| _ = bench.runtime.tick(&mut bench.state, &mut Unloaded));
        bench.state.clone().remove_machine(&KEY).unwrap()[0].item.to_string()
    };
    assert_eq!([held_after(&mut bench, 5), held_after(&mut bench, 1000)], ["base:iron_ore", "base:iron_ingot"]);

    // The mods hear of it once, when the machine is back.
    bench.state = State::from_records(bench.state.records()).unwrap();
    assert_eq!(bench.state.storage("w").count(), 0);
    bench.fill("_").tick(5);
    bench.assert_slots("_", "iron_ingot");
    assert_eq!(bench.state.storage("w").filter(|(key, _)| key.starts_with("note ")).count(), 1);
}

#[test]
fn a_machine_that_a_remainder_had_stalled_wakes_when_that_changes() {
    let content = |remainder: &str| {
        format!(
            "items = {{ milk = {{ {remainder} }}, bucket = {{}}, cheese = {{}} }}
            machines.vat = {{ categories = ['c'], output_slots = 1, automatic = true }}
            recipes.r = {{ category = 'c', structure = 'shapeless', inputs = ['milk'], outputs = ['cheese'], ticks = 2 }}"
        )
    };
    let mut bench = Bench::new(&game(&content("remainder = 'bucket'")), "vat", 0);
    bench.runtime.reconcile(&mut bench.state).unwrap();
    bench.fill("milk").tick(5);
    bench.assert_slots("milk", "_");

    bench.state = State::from_records(bench.state.records()).unwrap();
    bench.runtime.reconcile(&mut bench.state).unwrap();
    assert_eq!(bench.state.due_machines().count(), 0);
    bench.runtime = game(&content("")).load().unwrap();
    bench.runtime.reconcile(&mut bench.state).unwrap();
    bench.tick(5);
    bench.assert_slots("_", "cheese");
}
