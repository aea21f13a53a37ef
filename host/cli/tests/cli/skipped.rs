//! What `plan` and `why` make of recipe files that were skipped.

use serde_json::json;

use crate::{Folder, craftbox};

fn shapeless(inputs: &[&str], output: &str) -> String {
    json!({ "type": "minecraft:crafting_shapeless", "ingredients": inputs, "result": { "id": output } }).to_string()
}

fn cutting(input: &str, output: &str) -> String {
    json!({ "type": "chef:cutting", "ingredients": [{ "item": input }], "result": [{ "item": output }] }).to_string()
}

fn kitchen() -> Folder {
    let folder = Folder::new();
    folder.write("pack.mcmeta", r#"{ "pack": { "pack_format": 61, "description": "" } }"#);
    for (namespace, name, text) in [
        ("minecraft", "pie", shapeless(&["wheat", "wheat", "sugar", "egg"], "pie")),
        ("chef", "pie_from_slices", shapeless(&["chef:slice"; 2], "pie")),
        ("chef", "slice", cutting("pie", "chef:slice")),
        ("minecraft", "ingot", shapeless(&["ore", "coal"], "ingot")),
        ("chef", "ingot_from_grit", shapeless(&["chef:grit"], "ingot")),
        ("chef", "grit", cutting("ore", "chef:grit")),
        ("chef", "ore", cutting("boulder", "ore")),
        ("chef", "leek_from_rings", shapeless(&["chef:ring"; 2], "chef:leek")),
        ("chef", "ring", cutting("chef:leek", "chef:ring")),
    ] {
        folder.write(&format!("data/{namespace}/recipe/{name}.json"), &text);
    }
    folder
}

#[test]
fn plan_prefers_inputs_that_can_be_had() {
    let folder = kitchen();
    let recipes = |args: &[&str]| {
        let plan = &craftbox(&[&["plan", "--json", "--game", &folder.path("")], args].concat(), "").json()[0];
        plan["steps"].as_array().unwrap().iter().map(|step| step["recipe"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(recipes(&["pie", "1"]), ["minecraft:pie"]);
    assert_eq!(recipes(&["ingot", "1"]), ["minecraft:ingot"]);
    assert_eq!(recipes(&["chef:leek", "1"]), [""; 0]);
    assert_eq!(recipes(&["pie", "1", "--have", "chef:slice"]), ["chef:pie_from_slices"]);
    assert_eq!(recipes(&["ingot", "1", "--recipe", "chef:ingot_from_grit"]), ["chef:ingot_from_grit"]);
}

#[test]
fn plan_and_why_name_the_skipped_recipe_for_an_item() {
    let folder = kitchen();
    let game = folder.path("");
    let plan = ["plan", "chef:slice", "1", "--game", &game];
    let why = ["why", "--game", &game, "--machine", "crafting_table", "--grid", "pie", "--want", "chef:slice"];
    for args in [&plan[..], &why] {
        let said = craftbox(args, "").stdout;
        assert!(said.contains("made by the skipped recipe chef:slice") && !said.contains("no recipe"), "{said}");
    }
    let json = |args: &[&str]| craftbox(&[args, &["--json"]].concat(), "").json()[0].clone();
    assert_eq!(json(&plan)["materials"][0]["skipped"][0]["recipe"], "chef:slice");
    assert_eq!(json(&why)["skipped"][0]["recipe"], "chef:slice");
}

#[test]
fn modded_recipes_loads_a_type_that_is_otherwise_skipped() {
    let folder = kitchen();
    let crushing = json!({ "type": "mekanism:crushing", "input": { "item": "ore" }, "output": { "id": "chef:dust" } });
    folder.write("data/chef/recipe/dust.json", crushing.to_string());
    let steps = |flags: &[&str]| {
        let run = craftbox(&[&["plan", "chef:dust", "1", "--json", "--game", &folder.path("")], flags].concat(), "");
        run.stdout.contains("mekanism:crusher")
    };
    assert!(steps(&["--modded-recipes"]) && !steps(&[]));
}
