//! Transmutation, and ingredients that are made of others.

use craftbox_tests::packages::data_mod;

use super::{made, pack, shapeless, vanilla};
use crate::bench::Bench;

const TAGS: [(&str, &str); 2] = [
    ("x/tags/item/wool", "{'values': ['red_wool', 'blue_wool']}"),
    ("x/tags/item/red", "{'values': ['red_wool', 'rose']}"),
];

#[test]
fn differences_and_intersections_follow_their_tags() {
    for (ingredient, accepted) in [
        (
            "{'type': 'neoforge:difference', 'base': {'tag': 'x:wool'}, 'subtracted': {'item': 'red_wool'}}",
            "blue_wool m:felt",
        ),
        ("{'fabric:type': 'fabric:difference', 'base': '#x:red', 'subtracted': '#x:wool'}", "rose"),
        ("{'type': 'forge:intersection', 'children': [{'tag': 'x:wool'}, {'tag': 'x:red'}]}", "red_wool"),
        (
            "{'fabric:type': 'fabric:all', 'ingredients': ['#x:wool', ['#x:red', 'm:felt'], '#x:wool']}",
            "red_wool m:felt",
        ),
        ("['rose', {'type': 'forge:difference', 'base': '#x:wool', 'subtracted': '#x:red'}]", "blue_wool rose m:felt"),
    ] {
        let recipe = shapeless(ingredient, "b", "");
        let loader = vanilla().mods(pack("x", &[TAGS[0], TAGS[1], ("x/recipe/r", &recipe)]));
        let catalog =
            loader.mods(data_mod("m", "", "items.felt = {}\ntags.'x:wool' = ['felt']")).load_catalog().unwrap();
        let items = ["red_wool", "blue_wool", "rose", "m:felt"].into_iter();
        let matching: Vec<_> = items.filter(|item| made(&catalog, "crafting_table", item).is_some()).collect();
        assert!(catalog.tags().all(|(_, items)| !items.is_empty()), "`check` would warn of an empty tag");
        assert_eq!(matching.join(" "), accepted, "{ingredient}");
    }
}

#[test]
fn a_transmutation_keeps_the_data_and_must_change_something() {
    let dye = "{'type': 'crafting_transmute', 'input': '#x:wool', 'material': 'rose', 'result': 'red_wool'}";
    let mut bench = Bench::new(&vanilla().mods(pack("x", &[TAGS[0], ("x/recipe/dye", dye)])), "crafting_table", 0);
    assert_eq!(made(&bench.catalog, "crafting_table", "red_wool, rose"), None);
    let data = craftbox::Data::from_entries([("x:owner".parse().unwrap(), craftbox::Value::from("Ada"))]).unwrap();
    bench.fill("rose, blue_wool");
    bench.inputs[1] = bench.inputs[1].take().map(|stack| stack.with_data(data.clone()));
    bench.craft().unwrap().unwrap();
    let red_wool = craftbox::Stack::new(bench.catalog.item_id("minecraft:red_wool").unwrap(), 1).unwrap();
    assert_eq!(bench.outputs[0], Some(red_wool.with_data(data)));
}

#[test]
fn a_transmutation_can_count_its_materials() {
    let copy = "{'type': 'crafting_transmute', 'input': 'map', 'material': 'paper', 'result': {'id': 'map'},
        'material_count': {'min': 1, 'max': 3}, 'add_material_count_to_result': true}";
    let catalog = vanilla().mods(pack("x", &[("x/recipe/copy", copy)])).load_catalog().unwrap();
    let copies = |papers| made(&catalog, "crafting_table", &format!("map{}", ", paper".repeat(papers)));
    assert_eq!([0, 1, 3, 4].map(|papers| copies(papers).map(|(_, count)| count)), [None, Some(2), Some(4), None]);
}
