//! Files that are wrong, or say more than craftbox models.

use craftbox::{Limits, Loader, Package, Severity};
use serde_json::{Value as Json, json};

use super::plant::data_file;
use crate::bench::{codes, diagnostics, game};

/// A game with this recipe, on line 3, and a sound one.
fn with_recipe(recipe: &str) -> Loader {
    let items = r#"[{"id": "ore", "stack": 5}, {"id": "oil"}, {"id": "mill", "machine": {"speed": 1}}]"#;
    let sound = r#"{"id": "ore", "time": 1, "producers": ["mill"]}"#;
    Loader::new(data_file(
        "g",
        format!("{{\"items\": {items},\n\"recipes\": [{sound},\n{{\"id\": \"r\", {recipe}}}]}}"),
    ))
}

#[track_caller]
fn assert_only(loader: &Loader, code: &str, line: usize, words: &str) {
    let found = diagnostics(loader);
    let [only] = &found[..] else { panic!("{found:#?}") };
    let place = only.location().unwrap();
    assert_eq!((only.code(), place.file(), place.line()), (code, "g.json", line), "{only}");
    assert!(only.message().contains(words) && only.help().is_some(), "{only}");
}

#[test]
fn a_file_that_is_not_of_the_format_fails_with_its_place() {
    for (text, code, line, words) in [
        ("", "syntax", 1, "EOF"),
        ("{\"items\": [],\n\"recipes\": [,]}", "syntax", 2, "not valid JSON"),
        ("{\"name\": \"é\"}", "bad-value", 1, "not FactorioLab data: missing field `items`"),
        ("3", "bad-value", 1, "an object with `items` and `recipes`"),
    ] {
        let loader = Loader::new(data_file("g", text));
        assert!(loader.load_catalog().is_err());
        assert_only(&loader, code, line, words);
    }
    for time in [r#""1/0""#, r#""soon""#, r#""NaN""#, "true"] {
        assert_only(&with_recipe(&format!(r#""time": {time}"#)), "bad-value", 3, "a fraction such as");
    }
}

#[test]
fn a_wrong_recipe_costs_only_itself() {
    for (recipe, code, words) in [
        (r#""time": 1, "out": {"orr": 1}"#, "unknown-item", "did you mean `ore`?"),
        (r#""time": 1, "out": {}, "producers": ["kiln"]"#, "unknown-item", "unknown item `kiln`"),
        (r#""time": -1, "out": {}"#, "bad-value", "its time cannot be -1"),
        (r#""time": 1, "out": {"ore": -2}"#, "bad-value", "`ore` cannot be -2"),
        (r#""time": 1, "out": {}, "in": {"ore": 1e300}"#, "bad-value", "more than 1000000 of `ore`"),
        (r#""time": 1, "out": {"oil": 1e300}"#, "bad-value", "of `oil`"),
    ] {
        assert_only(&with_recipe(recipe), code, 3, words);
        assert_eq!(with_recipe(recipe).load_catalog().unwrap().recipes().len(), 1);
    }
}

#[test]
fn a_recipe_that_cannot_be_exact_loads_with_a_warning() {
    for (recipe, words) in [
        (r#""time": 0, "out": {"ore": 1}, "producers": ["mill"]"#, "rounded to whole ticks: `r`"),
        (r#""time": 1e30, "out": {"ore": 1}, "producers": ["mill"]"#, "rounded to whole ticks: `r`"),
        (r#""time": 1, "out": {"oil": 100.123}, "producers": ["mill"]"#, "which are rounded: `r`"),
        (r#""time": 1, "out": {"ore": 1}, "producers": ["ore"]"#, "no machine among their `producers`: `r`"),
    ] {
        assert_only(&with_recipe(recipe), "not-modelled", 3, words);
        let catalog = with_recipe(recipe).load_catalog().unwrap();
        assert_eq!((catalog.recipes().len(), catalog.diagnostics()[0].severity()), (2, Severity::Warning));
    }
}

fn with_items(items: impl IntoIterator<Item = Json>) -> Loader {
    Loader::new(data_file("g", json!({"items": Vec::from_iter(items), "recipes": []})))
}

#[test]
fn each_kind_of_gap_is_reported_once() {
    let machine = |number| json!({"id": format!("m{number}"), "machine": {"speed": 1, "drain": 2}});
    assert_only(&with_items((0..50).map(machine)), "not-modelled", 1, "idle: `m0`, `m1`, `m2` and 47 more");
}

#[test]
fn a_speed_of_zero_and_a_repeated_item_are_errors() {
    assert_only(&with_items([json!({"id": "m", "machine": {"speed": 0}})]), "bad-value", 1, "a speed cannot be 0");
    assert_only(&with_items([json!({"id": "m"}), json!({"id": "m"})]), "duplicate-id", 1, "`m`");
}

#[test]
fn ids_that_are_spelled_alike_stay_apart() {
    let loader = with_items([("A b", 2), ("a_b", 3), ("a:b", 4)].map(|(id, stack)| json!({"id": id, "stack": stack})));
    assert_only(&loader, "not-modelled", 1, "`a_b-2`, `a_b-3`");
    let catalog = loader.load_catalog().unwrap();
    let stack = |id| catalog.item(catalog.item_id(id).unwrap()).unwrap().max_stack();
    assert_eq!(["g:a_b-2", "g:a_b", "g:a_b-3"].map(stack), [2, 3, 4]);
}

#[test]
fn a_game_without_fluids_and_energy_refuses_it_in_one_error() {
    let data = json!({"items": [{"id": "ore", "stack": 5}], "recipes": []});
    assert_eq!(codes(&Loader::new(Package::empty("bare", "1.0.0")).mods(data_file("g", &data))), ["unknown-kind"]);
    assert_eq!(codes(&game("[kinds").mods(data_file("m", &data))), ["syntax"]);
}

#[test]
fn the_limit_on_text_files_holds() {
    let mut limits = Limits::default();
    limits.text_file_bytes = 10;
    assert_eq!(codes(&with_items([]).limits(limits)), ["limit-exceeded"]);
}

#[test]
fn no_number_anywhere_makes_it_panic() {
    let template = r#"{"items": [
        {"id": "a", "stack": N, "fuel": {"category": "c", "value": N}, "module": {"speed": N}}, {"id": "f"},
        {"id": "m", "machine": {"speed": N, "type": "burner", "usage": N, "modules": N, "baseEffect": {"speed": N}}},
        {"id": "p", "machine": {"speed": N, "type": "burner", "usage": N}}],
      "recipes": [
        {"id": "r", "time": N, "producers": ["m"], "in": {"a": N, "f": N}, "out": {"a": N, "f": N},
         "catalyst": {"a": N, "f": N}, "usage": N, "cost": N},
        {"id": "b", "time": 1, "producers": ["p"], "in": {"a": 0}, "out": {"f": 0}, "flags": ["burn"]}]}"#;
    let numbers = ["1", "1", "1", "2.5", "0", "-1", "1e-300", "1e-4", "999999", "1e19", "1e308", "-1e308"];
    let (mut random, mut loaded) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..1000 {
        let parts: Vec<_> = template.split('N').flat_map(|part| [random.choice(numbers).unwrap(), part]).collect();
        match Loader::new(data_file("g", parts[1..].concat())).load_catalog() {
            Ok(_) => loaded += 1,
            Err(error) => assert!(error.diagnostics().iter().all(|each| each.location().is_some()), "{error}"),
        }
    }
    assert!(loaded > 100, "{loaded}");
}
