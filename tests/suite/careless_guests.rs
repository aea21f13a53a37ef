//! An author's ordinary slips: unknown names, impossible damage, and registering something twice.

use craftbox::{Data, FaultCause, Loader, Package, RuntimeError, Stack, Value};
use craftbox_tests::guests::{base, component};
use craftbox_tests::packages::{data_mod, manifest};

use crate::bench::{Bench, assert_reports, game};
use crate::log::lines_of;
use crate::site::text_of;

const DAMAGE: &str = "craftbox:damage";

fn careless(id: &str, settings: &str) -> Loader {
    let manifest = manifest(id, &format!("component = 'm.wasm'\n[settings]\n{settings}"));
    base().mods(Package::from_files(id, [("mod.toml", manifest.into()), ("m.wasm", component("careless"))]))
}

fn bench(id: &str) -> Bench {
    Bench::new(&careless(id, ""), &format!("{id}:bench"), 0)
}

fn made(bench: &mut Bench, order: &str, given: Option<Stack>) -> Result<Stack, RuntimeError> {
    let order = bench.catalog.parse_stack("stone").unwrap().with_data(Data::new().with("base:do", order).unwrap());
    bench.inputs = vec![Some(order), given];
    Ok(bench.plan()?.unwrap().products()[0].clone())
}

fn answer(bench: &mut Bench, order: &str) -> String {
    text_of(made(bench, order, None).unwrap().data().get("base:text").unwrap())
}

fn damaged(bench: &Bench, item: &str, damage: impl Into<Value>) -> Option<Stack> {
    Some(bench.catalog.parse_stack(item).unwrap().with_data(Data::new().with(DAMAGE, damage).unwrap()))
}

#[track_caller]
fn bad_answer(result: Result<Stack, RuntimeError>) -> String {
    let Err(RuntimeError::Fault(fault)) = result else { panic!("no fault: {result:?}") };
    assert!(matches!(fault.cause(), FaultCause::BadAnswer(_)), "{fault}");
    fault.to_string()
}

#[test]
fn an_unknown_name_keeps_its_answer_and_is_logged_once_across_instances() {
    let slips = [
        ("has-tag base:oak_log #base:lgos", "false", "unknown tag `base:lgos`; did you mean `base:logs`?"),
        ("has-tag base:oak_lgo #base:logs", "false", "unknown item `base:oak_lgo`; did you mean `base:oak_log`?"),
        ("tag-items logs", "", "unknown tag `fresh:logs`; did you mean `base:logs`?"),
        ("max-stack base:cole", "None", "`max-stack` was asked about the unknown item `base:cole`"),
        ("max-damage knive", "None", "did you mean `fresh:knife`?"),
        ("property itme knife sharpness", "None", "unknown kind `itme`; did you mean `item`?"),
        ("property item knif sharpness", "None", "unknown entry `fresh:knif`; did you mean `fresh:knife`?"),
        ("property item knife sharpnes", "None", "unknown property `sharpnes`; did you mean `sharpness`?"),
        ("max-stack a\u{1b}[2J", "None", "`a\\u{1b}[2J`"),
    ];
    let lines = lines_of("fresh", || {
        let mut bench = Bench::new(&careless("fresh", "").fresh_instances(), "fresh:bench", 0);
        for (order, expected, _) in slips.repeat(2) {
            assert_eq!(answer(&mut bench, order), expected, "{order}");
        }
    });
    assert_eq!(lines.len(), slips.len(), "{lines:#?}");
    for (line, (.., words)) in lines.iter().zip(slips) {
        assert!(line.starts_with("WARN") && line.contains(words), "{line}");
    }
}

#[test]
fn a_fair_question_whose_answer_is_no_logs_nothing() {
    let lines = lines_of("fair", || {
        let mut bench = bench("fair");
        assert_eq!(answer(&mut bench, "has-tag base:coal base:logs"), "false");
        assert_eq!(answer(&mut bench, "has-tag craftbox:unknown base:logs"), "false");
        assert_eq!(answer(&mut bench, "property item base:coal sharpness"), "None");
        assert_eq!(answer(&mut bench, "property item knife sharpness"), "Some(Integer(3))");
    });
    assert_eq!(lines, [""; 0]);
}

#[test]
fn endless_unknown_names_do_not_fill_the_log() {
    let lines = lines_of("endless", || {
        let mut bench = bench("endless");
        (0..200).for_each(|number| assert_eq!(answer(&mut bench, &format!("max-stack x{number}")), "None"));
    });
    assert_eq!(lines.len(), 64);
}

#[test]
fn a_damage_that_the_guest_made_up_must_be_one_that_the_item_can_have() {
    let mut bench = bench("m");
    assert_eq!(made(&mut bench, "integer 10", None).unwrap().data().damage(), 10);
    for (order, words) in [
        ("integer 11", "`m:knife` with a damage of 11, which is above its maximum of 10"),
        ("integer 4294967297", "above its maximum of 10"),
        ("integer -1", "a damage of -1, which is negative"),
        ("float 2.0", "a damage that is not an integer"),
        ("damaged base:coal", "above its maximum of 0"),
    ] {
        let cause = bad_answer(made(&mut bench, order, None));
        assert!(cause.contains(words), "{cause}");
    }
    let knife = damaged(&bench, "m:knife", 8);
    assert!(bad_answer(made(&mut bench, "wear", knife)).contains("a damage of 13"));
}

#[test]
fn a_guest_is_not_blamed_for_a_players_odd_stack() {
    let mut bench = bench("m");
    for damage in [Value::from(99), Value::from(-3), Value::from("much")] {
        let knife = damaged(&bench, "m:knife", damage);
        assert_eq!(made(&mut bench, "pass-on", knife.clone()).ok(), knife);
    }
    for (order, item, before, after) in [("wear", "m:knife", 99, 10), ("copy-data", "iron_pickaxe", 200, 10)] {
        let given = damaged(&bench, item, before);
        assert_eq!(made(&mut bench, order, given).ok(), damaged(&bench, "m:knife", after), "{order}");
    }
    let given = damaged(&bench, "coal", -3);
    assert_eq!(made(&mut bench, "copy-data", given).ok(), bench.catalog.parse_stack("m:knife").ok());

    bench.inputs = vec![damaged(&bench, "hammer", 11), None];
    assert_eq!(bench.plan().unwrap().unwrap().products().len(), 1, "a handler that repeats the recipe's plan");
}

#[test]
fn a_recipe_with_an_impossible_damage_warns_and_yields_the_nearest() {
    let with_damage = |damage: &str| {
        game(&format!(
            "items = {{ ore = {{}}, saw = {{ max_damage = 9 }} }}\nmachines.bench.categories = ['c']\n\
             [recipes.saw]\ncategory = 'c'\nstructure = 'subset'\ninputs = ['ore']\n\
             outputs = [{{ pool = ['ore', {{ item = 'saw', data = {{ '{DAMAGE}' = {damage} }} }}] }}]"
        ))
    };
    let yielded = |loader: &Loader| {
        let catalog = loader.load_catalog().unwrap();
        catalog.recipe("g:saw").unwrap().outputs()[0].choices()[1].1.data().get(DAMAGE).cloned()
    };
    assert!(with_damage("9").load_catalog().unwrap().diagnostics().is_empty());
    for (damage, words, nearest) in
        [("10", "maximum of 9", Some(9.into())), ("-1", "negative", None), ("1.5", "not an integer", None)]
    {
        assert_reports(&with_damage(damage), "bad-damage", words);
        assert_eq!(yielded(&with_damage(damage)), nearest);
    }
    let weakened =
        with_damage("9").mods(data_mod("m", "permissions = ['edit']", "[[edits]]\nitem = 'g:saw'\nmax_damage = 4"));
    assert_eq!(yielded(&weakened), Some(4.into()));
}

#[test]
fn a_guests_miswritten_count_gets_the_right_form() {
    let cause = bad_answer(made(&mut bench("m"), "make 2x base:salt", None));
    assert!(cause.contains("write `2 base:salt`"), "{cause}");
}

#[test]
fn a_second_processor_or_handler_of_one_name_is_an_error() {
    for what in ["processor", "handler"] {
        assert_reports(&careless("m", &format!("twice = '{what}'")), "duplicate-id", &format!("the {what} `m:"));
    }
}

#[test]
fn a_timers_function_that_is_set_again_after_init_runs_once() {
    let mut bench = bench("m");
    (0..3).for_each(|_| _ = answer(&mut bench, "timer"));
    bench.craft().unwrap();
    bench.tick(2);
    assert_eq!(bench.state.storage("m").collect::<Vec<_>>(), [("rings", &Value::from(1))]);
}
