//! Conditions on items and tags, and recipes that are chosen by conditions.

use craftbox::Loader;
use craftbox_tests::packages::data_mod;

use super::{pack, recipes, said, shapeless, vanilla};

/// `None` if it cannot be decided.
fn holds(condition: &str) -> Option<bool> {
    let files = [
        ("fabric.mod.json", "{'id': 'gems'}"),
        ("assets/gems/lang/en_us.json", "{'item.gems.opal': 'Opal', 'item.absent.jade': 'Jade'}"),
        ("c/tags/item/full", "{'values': ['a']}"),
        ("c/tags/item/nested", "{'values': ['#c:full']}"),
        (
            "c/tags/item/hoping",
            "{'values': [{'id': 'absent:tin', 'required': false}, {'id': '#c:hoping', 'required': false}]}",
        ),
        ("c/tags/item/lucky", "{'values': [{'id': 'wires:wire', 'required': false}]}"),
        ("c/tags/item/emptied", "{'values': ['#c:full'], 'remove': ['a']}"),
        ("c/tags/item/replaced", "{'values': ['a']}"),
    ];
    let recipe = shapeless("'a'", "absent:own", &format!(", 'conditions': [{condition}]"));
    let loader = vanilla()
        .mods(data_mod("wires", "", "items.wire = {}\ntags.thin = ['wire']"))
        .mods(pack("gems-1.0", &files))
        .mods(pack("p", &[("y/recipe/r", &recipe), ("c/tags/item/replaced", "{'replace': true, 'values': []}")]));
    let is_decided = !said(&loader).contains(&"warning unknown-condition".into());
    is_decided.then(|| recipes(&loader).contains("y:r"))
}

#[test]
fn whether_a_tag_is_empty_is_decided_in_each_loaders_spelling() {
    let populated = ["c:full", "c:nested", "c:lucky", "wires:thin"].map(|tag| (tag, true));
    let empty = ["c:undefined", "c:hoping", "c:emptied", "c:replaced"].map(|tag| (tag, false));
    for (tag, is_populated) in populated.into_iter().chain(empty) {
        for condition in [
            format!("{{'type': 'forge:not', 'value': {{'type': 'forge:tag_empty', 'tag': '{tag}'}}}}"),
            format!("{{'type': 'neoforge:not', 'value': {{'type': 'neoforge:tag_empty', 'tag': '{tag}'}}}}"),
            format!("{{'condition': 'fabric:tags_populated', 'registry': 'item', 'values': ['c:full', '{tag}']}}"),
            format!("{{'condition': 'fabric:item_tags_populated', 'values': ['{tag}']}}"),
        ] {
            assert_eq!(holds(&condition), Some(is_populated), "{condition}");
        }
    }
    assert_eq!(holds("{'condition': 'fabric:tags_populated', 'registry': 'fluid', 'values': ['c:full']}"), None);
}

#[test]
fn whether_an_item_exists_is_decided_where_anything_tells() {
    for (item, exists) in [
        ("b", Some(true)),
        ("wires:wire", Some(true)),
        ("gems:opal", Some(true)),
        ("wires:cable", Some(false)),
        ("gems:ruby", Some(false)),
        ("absent:jade", Some(false)),
        ("absent:own", Some(false)),
        ("minecraft:bedrock", None),
    ] {
        for condition in [
            format!("{{'type': 'forge:item_exists', 'item': '{item}'}}"),
            format!("{{'type': 'neoforge:registered', 'value': '{item}'}}"),
            format!("{{'condition': 'fabric:registry_contains', 'values': ['a', '{item}']}}"),
        ] {
            assert_eq!(holds(&condition), exists, "{condition}");
        }
    }
}

#[test]
fn conditions_may_nest_as_deep_as_json_may() {
    let nested = |depth: usize| {
        format!("{}{{'type': 'forge:true'}}{}", "{'type': 'forge:not', 'value': ".repeat(depth), "}".repeat(depth))
    };
    assert_eq!([holds(&nested(500)), holds(&nested(501))], [Some(true), Some(false)]);
}

#[test]
fn a_conditional_recipe_is_the_first_whose_conditions_hold() {
    let choice =
        |holds: bool, recipe: &str| format!("{{'conditions': [{{'type': 'forge:{holds}'}}], 'recipe': {recipe}}}");
    let wrap = |choices: &[String]| format!("{{'type': 'forge:conditional', 'recipes': [{}]}}", choices.join(","));
    let loaded = |text: String| -> Loader { vanilla().mods(pack("p", &[("x/recipe/r", &text)])) };
    let [one, two] = ["one", "two"].map(|result| shapeless("'a'", result, ""));

    assert_eq!(recipes(&loaded(wrap(&[choice(true, &one), choice(true, &two)]))), "x:r>one");
    assert_eq!(recipes(&loaded(wrap(&[choice(false, "{}"), choice(true, &wrap(&[choice(true, &two)]))]))), "x:r>two");
    let none = loaded(wrap(&[choice(false, &one)]));
    assert_eq!((&*recipes(&none), said(&none)), ("", vec!["note recipe-left-out".into()]));
    let unmodelled = loaded(wrap(&[choice(true, "{'type': 'x:mill'}")])).load_catalog().unwrap();
    assert_eq!(unmodelled.skipped_recipes()[0].reason(), "type `x:mill`");
}
