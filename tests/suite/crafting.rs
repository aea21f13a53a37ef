//! Plan, then commit.

use craftbox::{Context, Crafted, Data, RuntimeError};
use craftbox_tests::packages::padded;

use crate::bench::{Bench, KEY, chi_square, chi_square_limit, game};

const CONTENT: &str = r#"
[items]
a = {}
b = {}
c = { max_stack = 1000000 }
d = { max_stack = 1000000 }
e = { max_stack = 1000000 }
mould = {}
cake = { max_stack = 1 }
bucket = { max_stack = 16 }
milk = { max_stack = 16, remainder = "bucket" }
saw = { max_damage = 5, max_stack = 4 }

[machines]
one = { grid = [3, 1], output_slots = 1, categories = ["main"] }
roomy = { grid = [3, 1], output_slots = 4, categories = ["main"] }

[recipes]
cake = { category = "main", structure = "shapeless", inputs = ["milk", "2 a"], outputs = ["cake"] }
cast = { category = "main", structure = "shapeless", inputs = ["a", { item = "mould", keep = true }], outputs = ["40 b"] }
cut = { category = "main", structure = "shapeless", inputs = ["a", { item = "saw", wear = 2 }], outputs = ["b"] }
dye = { category = "main", structure = "shapeless", inputs = ["b", "cake"], data_from = 1, outputs = [{ item = "cake", data = { colour = "red" } }] }
sift = { category = "main", structure = "shapeless", inputs = ["b"], outputs = [
    { item = "c", chance = 0.25 },
    { pool = [{ item = "d", weight = 3 }, { item = "e", weight = 1 }, { item = "a", weight = 0 }] },
] }
"#;

fn bench(machine: &str) -> Bench {
    Bench::new(&game(CONTENT), machine, 5)
}

#[test]
fn planning_changes_nothing_and_committing_applies_it() {
    let mut bench = bench("one");
    let before = bench.fill("3 a, mould").snapshot();
    let plan = bench.plan().unwrap().unwrap();
    assert_eq!(bench.snapshot(), before);
    assert_eq!((plan.recipe().unwrap().as_str(), plan.consumed().len(), plan.products()[0].count()), ("g:cast", 1, 40));
    assert_eq!(bench.commit(plan), Ok(Crafted::Delivered));
    bench.assert_slots("2 a, mould", "40 b");
}

#[test]
fn outputs_fill_like_stacks_first_and_spill_over() {
    let mut bench = bench("roomy");
    bench.fill("a, mould").fill_outputs("_, 60 b").craft().unwrap();
    bench.assert_slots("_, mould", "36 b, 64 b");
}

#[test]
fn a_remainder_stays_in_the_slot_that_it_emptied() {
    let mut bench = bench("one");
    bench.fill("milk, 2 a").craft().unwrap();
    bench.assert_slots("bucket", "cake");
}

#[test]
fn a_returned_bucket_does_not_take_the_products_slot() {
    let mut cramped = bench("one");
    let before = cramped.fill("2 milk, 2 a").snapshot();
    assert_eq!(cramped.craft(), Err(RuntimeError::OutputFull));
    assert_eq!(cramped.snapshot(), before);

    let mut roomy = bench("roomy");
    roomy.fill("2 milk, 2 a").craft().unwrap();
    roomy.assert_slots("milk", "cake, bucket");
}

#[test]
fn outputs_that_only_partly_fit_change_nothing() {
    let mut bench = bench("one");
    let before = bench.fill("a, mould").fill_outputs("25 b").snapshot();
    assert_eq!(bench.craft(), Err(RuntimeError::OutputFull));
    assert_eq!(bench.snapshot(), before);
}

#[test]
fn a_tool_wears_and_breaks_at_its_maximum() {
    let mut bench = bench("one");
    bench.fill("9 a, saw");
    let damage =
        [(); 3].map(|()| bench.craft().map(|_| bench.inputs[1].as_ref().map(|saw| saw.data().damage())).unwrap());
    assert_eq!(damage, [Some(2), Some(4), None]);
    bench.assert_slots("6 a", "3 b");
}

#[test]
fn only_one_tool_of_a_stack_wears() {
    let mut bench = bench("roomy");
    bench.fill("a, 3 saw").craft().unwrap();
    assert_eq!(bench.inputs, padded(&bench.catalog, "_, 2 saw", 3));
    assert_eq!(bench.outputs[1].as_ref().map(|saw| (saw.count(), saw.data().damage())), Some((1, 2)));
}

#[test]
fn the_first_output_can_take_over_an_ingredients_data() {
    let mut bench = bench("one");
    let data = Data::new().with("g:colour", "blue").unwrap().with("g:name", "Mine").unwrap();
    bench.fill("cake, b").inputs[0] = Some(bench.catalog.parse_stack("cake").unwrap().with_data(data.clone()));
    bench.craft().unwrap();
    assert_eq!(bench.outputs[0].as_ref().unwrap().data(), &data.with("g:colour", "red").unwrap());
}

#[test]
fn a_stale_plan_changes_nothing() {
    let spoilers: [fn(&mut Bench); 4] = [
        |bench| _ = bench.fill("2 a, mould"),
        |bench| _ = bench.craft().map(|_| bench.fill("3 a, mould")),
        |bench| bench.state.choose(&KEY, bench.catalog.recipe("g:cut")).unwrap(),
        |bench| {
            bench.state.remove_machine(&KEY).unwrap();
            bench.state.add_machine(KEY, bench.catalog.machine("g:roomy").unwrap()).unwrap();
        },
    ];
    for spoil in spoilers {
        let mut bench = bench("roomy");
        let plan = bench.fill("3 a, mould").plan().unwrap().unwrap();
        spoil(&mut bench);
        let before = bench.snapshot();
        assert_eq!(bench.commit(plan), Err(RuntimeError::Stale));
        assert_eq!(bench.snapshot(), before);
    }
    let plan = bench("roomy").fill("a, mould").plan().unwrap().unwrap();
    assert_eq!(bench("roomy").fill("a, mould").commit(plan), Err(RuntimeError::Stale), "a plan of another runtime");
}

#[test]
fn chances_and_pools_follow_their_odds() {
    let mut bench = bench("roomy");
    let Bench { runtime, state, inputs, outputs, catalog } = bench.fill("20000 b");
    assert_eq!(runtime.craft_many(state, &KEY, inputs, outputs, &Context::new(), u32::MAX), Ok(20_000));
    let count =
        |id| outputs.iter().flatten().filter(|s| Some(s.item()) == catalog.item_id(id)).map(|s| s.count()).sum::<u32>();
    assert_eq!((count("g:d") + count("g:e"), count("g:a")), (20_000, 0));
    assert!(chi_square(&[(count("g:c"), 1), (20_000 - count("g:c"), 3)]) < chi_square_limit(2));
    assert!(chi_square(&[(count("g:d"), 3), (count("g:e"), 1)]) < chi_square_limit(2));
}

#[test]
fn crafting_many_equals_as_many_single_crafts() {
    for (inputs, machine) in
        [("50 b", "roomy"), ("50 b", "one"), ("9 a, saw", "one"), ("9 a, mould", "roomy"), ("3 milk, 9 a", "roomy")]
    {
        let (mut many, mut single) = (bench(machine), bench(machine));
        let Bench { runtime, state, inputs: slots, outputs, .. } = many.fill(inputs);
        let made = runtime.craft_many(state, &KEY, slots, outputs, &Context::new(), 20).unwrap();
        single.fill(inputs);
        assert_eq!(made as usize, (0..20).filter(|_| matches!(single.craft(), Ok(Some(_)))).count(), "{inputs}");
        assert_eq!(many.snapshot(), single.snapshot(), "{inputs}");
    }
}

#[test]
fn crafting_at_once_equals_planning_and_committing() {
    for machine in ["one", "roomy"] {
        for inputs in ["50 b", "9 a, 2 saw", "9 a, mould", "3 milk, 9 a", "b, cake", "mould"] {
            let (mut at_once, mut in_steps) = (bench(machine), bench(machine));
            at_once.fill(inputs);
            in_steps.fill(inputs);
            for _ in 0..20 {
                let planned = in_steps.plan().and_then(|plan| plan.map(|plan| in_steps.commit(plan)).transpose());
                assert_eq!(at_once.craft(), planned, "{inputs}");
                assert_eq!(at_once.snapshot(), in_steps.snapshot(), "{inputs}");
                // Only `craft` delivers what a random craft holds back.
                if planned == Ok(Some(Crafted::Held)) {
                    break;
                }
            }
        }
    }
}

#[test]
fn mistakes_of_the_game_are_errors() {
    let mut bench = bench("one");
    let machine = bench.catalog.machine("g:one").unwrap();
    assert_eq!(bench.state.add_machine(KEY, machine), Err(RuntimeError::DuplicateKey(KEY)));
    let unknown = bench.runtime.plan(&bench.state, &"pan".into(), &[], &Context::new());
    assert_eq!(unknown.unwrap_err(), RuntimeError::UnknownKey("pan".into()));
    assert!(matches!(bench.runtime.plan(&bench.state, &KEY, &[], &Context::new()), Err(RuntimeError::Grid(_))));
}

#[test]
fn the_levels_can_cross_threads() {
    let Bench { mut runtime, catalog, state, .. } = bench("one");
    let inputs = padded(&catalog, "a, mould", 3);
    std::thread::scope(|scope| {
        scope.spawn(|| assert!(catalog.find(catalog.machine("g:one").unwrap(), &inputs).unwrap().is_some()));
        scope.spawn(|| assert!(runtime.plan(&state, &KEY, &inputs, &Context::new()).unwrap().is_some()));
    });
}
