//! A file that cannot be read costs that file, and as an override it removes the recipe.

use craftbox::{Definitions, Limits, Loader, Package, Value};
use craftbox_tests::packages::data_mod;

use super::{members, pack, recipes, said, shapeless, vanilla};
use crate::bench::{assert_reports, diagnostics, game};

const BLANK: [&str; 8] = [
    "",
    " // nothing\n",
    "{}",
    "[]",
    "{'type': 'crafting_shaped', 'pattern': [], 'key': {}, 'result': {'id': 'b'}}",
    "{'type': 'crafting_shapeless', 'ingredients': [], 'result': {'id': 'b'}}",
    "{'type': 'smelting', 'ingredient': {'item': 'air'}, 'result': 'b'}",
    "{'type': 'smelting', 'ingredient': 'a', 'result': {'id': 'b', 'count': 0}}",
];
const BROKEN: [&str; 9] = [
    "{'type': 'smelting', 'ingredient': 'a', 'result': 'b',}",
    "{'type': 'smelting' 'ingredient': 'a', 'result': 'b'}",
    "{'ingredient': 'a', 'result': 'b'}",
    "{'type': 'smelting', 'ingredient': 'Big Log', 'result': 'b'}",
    "{'type': 'smelting', 'ingredient': {'tag': '#logs'}, 'result': 'b'}",
    "{'type': 'smelting', 'ingredient': 'a', 'result': '#planks'}",
    "{'type': 'smelting', 'ingredient': 'a', 'result': {'id': 'b', 'count': 2000000}}",
    "{'type': 'crafting_shaped', 'pattern': ['XX', 'X'], 'key': {'X': 'a'}, 'result': {'id': 'b'}}",
    "{'type': 'forge:conditional', 'recipes': 3}",
];

/// A pack with this file, and the sound recipe `y:good`.
fn with(path: &str, text: &str) -> Package {
    pack("p", &[("y/recipe/good", &shapeless("'b'", "c", "")), (path, text)])
}

#[test]
fn a_flawed_recipe_is_an_error_that_names_it_and_the_rest_loads() {
    for text in BLANK.into_iter().chain(BROKEN) {
        let loader = vanilla().mods(with("y/recipe/bad", text));
        assert_eq!(recipes(&loader), "x:r>b y:good>c", "{text}");
        let found = diagnostics(&loader);
        let is_named = found[0].to_string().starts_with("error") && found[0].to_string().contains("y/recipe/bad.json");
        assert!(found.len() == 1 && is_named, "{text}: {found:?}");
        assert_eq!(loader.load_catalog().unwrap().skipped_recipes()[0].id(), "y:bad");
    }
}

#[test]
fn a_flawed_override_removes_the_recipe_and_is_no_error() {
    for (texts, expected) in [(&BLANK[..], "note recipe-removed"), (&BROKEN, "warning recipe-removed")] {
        for text in texts {
            let loader = vanilla().mods(with("x/recipe/r", text));
            assert_eq!((recipes(&loader), said(&loader)), ("y:good>c".into(), vec![expected.into()]), "{text}");
            assert!(loader.load_catalog().unwrap().item_id("minecraft:a").is_some());
        }
    }
}

#[test]
fn the_last_of_several_overrides_decides() {
    let (good, broken) = (&*shapeless("'a'", "new", ""), BROKEN[0]);
    for (texts, left, has_error) in [
        (&[good, "{}", good][..], "x:r>new", false),
        (&[good, "{}", ""], "", false),
        (&[good, "{}", broken], "", false),
        (&[broken, good], "x:r>new", false),
        (&[broken, "{}"], "", false),
        (&["{'type': 'x:mill'}", "{}"], "", false),
        (&[broken, broken], "", true),
        (&["{}", "{}"], "", true),
    ] {
        let packs = texts.iter().map(|text| pack("p", &[("x/recipe/r", text)]));
        let loader = packs.fold(Loader::new(pack("vanilla", &[])), Loader::mods);
        let errors = said(&loader).iter().filter(|found| found.starts_with("error")).count();
        assert_eq!((&*recipes(&loader), errors), (left, usize::from(has_error)), "{texts:?}");
    }
}

#[test]
fn every_other_kind_of_file_costs_only_itself() {
    let deep = "[".repeat(100_000);
    for path in [
        "data/y/tags/item/t.json",
        "assets/y/lang/en_us.json",
        "pack.mcmeta",
        "fabric.mod.json",
        "quilt.mod.json",
        "META-INF/jarjar/metadata.json",
        "META-INF/mods.toml",
        "META-INF/neoforge.mods.toml",
    ] {
        for text in ["{'a': 1,}", "[1]x", "\0", &deep] {
            let loader = vanilla().mods(with(path, text));
            assert_eq!(recipes(&loader), "x:r>b y:good>c");
            assert_reports(&loader, "syntax", &format!("error[syntax] in p at p/{path}"));
        }
    }
}

#[test]
fn a_flawed_tag_file_adds_nothing_and_replaces_nothing() {
    for text in ["", "{'replace': true, 'values': ['c', 'Bad Id']}", "{'values': 'c'}", "{'values': ['c', 7]}"] {
        let loader = Loader::new(pack("vanilla", &[("c/tags/item/t", "{'values': ['a']}")]));
        let catalog = loader.mods(with("c/tags/item/t", text)).load_catalog().unwrap();
        assert_eq!((&*members(&catalog, "c:t"), catalog.diagnostics().len()), ("a", 1), "{text}");
    }
}

#[test]
fn a_file_over_its_limit_is_skipped_and_a_pack_over_its_limit_fails() {
    let mut limits = Limits::default();
    let large = with("y/recipe/large", &(shapeless("'a'", "c", "") + &" ".repeat(2000)));
    limits.text_file_bytes = 1000;
    let loader = vanilla().mods(large.clone()).limits(limits);
    assert_eq!((&*recipes(&loader), said(&loader)), ("x:r>b y:good>c", vec!["error limit-exceeded".into()]));
    limits = Limits::default();
    limits.package_bytes = 1000;
    assert!(vanilla().mods(large).limits(limits).load_catalog().is_err());
}

#[test]
fn what_only_the_validator_can_refuse_also_costs_one_file() {
    let unknown = shapeless("'g:absent'", "c", "");
    let crowded = shapeless(&["'a'"; 500].join(","), "c", "");
    for (path, text) in
        [("y/recipe/r", &*unknown), ("y/recipe/r", &crowded), ("g/recipe/r", &shapeless("'a'", "c", ""))]
    {
        let loader = game("").mods(with(path, text));
        assert_eq!((&*recipes(&loader), said(&loader).len()), ("y:good>c", 1), "{text}");
    }
    let catalog = game("").mods(with("c/tags/item/t", "{'values': ['g:absent', 'b']}")).load_catalog().unwrap();
    assert_eq!((&*members(&catalog, "c:t"), catalog.diagnostics()[0].code()), ("b", "unknown-item"));
}

#[test]
fn our_own_definitions_stay_strict_beside_packs() {
    let mut definitions = Definitions::new();
    definitions.tag("t", ["absent"]);
    assert!(vanilla().define(definitions).load_catalog().is_err());

    let loader = vanilla().mods(with("y/recipe/bad", "")).mods(data_mod("m", "", "tags.t = ['absent']"));
    let message = loader.load_catalog().unwrap_err().to_string();
    assert!(message.contains("m:absent") && !message.contains("y:bad"), "{message}");
    let skipping = loader.skip_failed_mods();
    assert_eq!(recipes(&skipping), "x:r>b y:good>c");
    assert_eq!(said(&skipping), ["error unknown-item", "error syntax"]);
}

#[test]
fn json_is_read_as_leniently_as_in_the_game() {
    let files: [(&str, &[u8]); 4] = [
        ("pack.mcmeta", b"{\"pack\": {\"description\": \"\xa76Gold\nand\tmore\"}}"),
        ("data/y/recipe/r.json", b"\xef\xbb\xbf/* a */ {type: 'smelting', ingredient: '#y:t', result: 'y:b'} // b"),
        ("data/y/tags/item/t.json", b"{\"values\": [ // ours\r\n\":a\"]}"),
        ("assets/y/lang/en_us.json", b"{ // names\n\"item.y.b\": \"Caf\xe9 // two\nlines\\'\"}"),
    ];
    let catalog = vanilla().mods(Package::from_files("p", files)).load_catalog().unwrap();
    assert!(catalog.diagnostics().is_empty(), "{:?}", catalog.diagnostics());
    assert_eq!(members(&catalog, "y:t"), "a");
    assert_eq!(catalog.registry("item").unwrap().get("y:b").unwrap().name(), Some("Caf\u{fffd} // two\nlines'"));
}

#[test]
fn fractions_are_cut_off_and_null_is_a_missing_key() {
    let components = "{'lore': null, 'food': {'hearts': 2, 'effect': null}}";
    let text = format!(
        "{{'type': 'smoking', 'ingredient': 'a', 'cookingtime': 37.5, 'result': {{'id': 'c', 'count': 2.9, 'components': {components}}}}}"
    );
    let catalog = vanilla().mods(with("y/recipe/r", &text)).load_catalog().unwrap();
    let recipe = catalog.recipe("y:r").unwrap();
    let stack = &recipe.outputs()[0].choices()[0].1;
    assert_eq!((recipe.ticks(), stack.count(), stack.data().get("minecraft:lore")), (37, 2, None));
    assert_eq!(stack.data().get("minecraft:food"), Some(&Value::Map([("hearts".into(), Value::Integer(2))].into())));
}

#[test]
fn skipped_recipes_say_what_they_seem_to_make() {
    let files = [
        (
            "y/recipe/a",
            "{'type': 'y:mill', 'results': [{'item': 'y:flour'}, {'item': {'id': 'seed'}}, {'fluid': 'y:oil'}]}",
        ),
        ("y/recipe/b", "{'type': 'y:saw', 'main_output': {'id': 'y:plank'}, 'input': {'item': 'log'}}"),
        ("y/recipe/c", "{'type': 'y:saw', 'result': 'y:off', 'conditions': [{'type': 'forge:false'}]}"),
        ("y/recipe/d", &shapeless("{'type': 'y:fluid'}", "y:dough", "")),
        ("x/recipe/r", "{}"),
    ];
    let catalog = vanilla().mods(pack("p", &files)).load_catalog().unwrap();
    let line =
        |skipped: &craftbox::SkippedRecipe| format!("{} {} {:?}", skipped.id(), skipped.reason(), skipped.outputs());
    assert_eq!(
        catalog.skipped_recipes().iter().map(line).collect::<Vec<_>>(),
        [
            r#"y:a type `y:mill` ["minecraft:seed", "y:flour"]"#,
            r#"y:b type `y:saw` ["y:plank"]"#,
            r#"y:d ingredient type `y:fluid` ["y:dough"]"#,
        ]
    );
}
