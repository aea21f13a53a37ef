//! `craftbox diff`.

use craftbox_tests::guests::component;
use serde_json::{Value as Json, json};

use crate::{Folder, craftbox, mod_folder};

pub fn diff(args: &[&str]) -> Json {
    let run = craftbox(&[&["diff", "--json"], args].concat(), "");
    let result = run.json().remove(0);
    assert_eq!(run.status, i32::from(result["same"] != true), "{result}");
    result
}

/// An example mod, with one change to its `mod.toml`.
fn example(folder: &Folder, name: &str, copy: &str, [old, new]: [&str; 2]) -> String {
    let path = folder.copy(&format!("guest-examples/mods/{name}"), copy);
    folder.write(&format!("{copy}/{name}.wasm"), component(name));
    folder.edit(&format!("{copy}/mod.toml"), old, new);
    path
}

#[test]
fn it_finds_a_weight_changed_by_one_and_nothing_in_a_new_version_number() {
    let folder = Folder::new();
    let old = example(&folder, "gold_pan", "old", ["1.0.0", "1.0.0"]);
    let same = diff(&[&old, &example(&folder, "gold_pan", "same", ["1.0.0", "1.0.1"]), "--inputs", "500"]);
    assert_eq!((&same["same"], &same["inputs_tried"]), (&json!(true), &json!(1000)));

    let found = diff(&[&old, &example(&folder, "gold_pan", "new", ["= 40", "= 41"])]);
    let behaviour = &found["behaviour"][0];
    assert_eq!(
        (&behaviour["subject"], &behaviour["input"]["grid"]),
        (&json!("gold_pan:gold_pan"), &json!([{ "item": "base:gravel", "count": 1, "data": {} }]))
    );
    assert_ne!(behaviour["old"], behaviour["new"]);
}

#[test]
fn it_finds_a_hook_that_answers_otherwise_with_a_short_script() {
    let folder = Folder::new();
    let probe = |name: &str, answer: &str| {
        let files = craftbox_tests::guests::probe_files(
            "p",
            &format!("permissions = ['veto']\n[settings]\nhooks = ['before-break']\nanswer = '{answer}'"),
        );
        files.iter().for_each(|(path, bytes)| _ = folder.write(&format!("{name}/{path}"), bytes));
        folder.path(name)
    };
    let found = diff(&[&probe("lenient", ""), &probe("strict", "refuse"), "--inputs", "1000"]);
    let commands = found["behaviour"][0]["input"]["commands"].as_array().unwrap();
    assert_eq!(commands.iter().map(|line| &line.as_str().unwrap()[..5]).collect::<Vec<_>>(), ["place", "break"]);
}

#[test]
fn it_lists_definitions_and_what_a_save_would_lose() {
    let recipe = |count| {
        format!(
            "recipes.r = {{ category = 'base:crafting', structure = 'shapeless', inputs = ['base:salt'], outputs = ['{count} kept'] }}"
        )
    };
    let (folder, old) =
        mod_folder("m", &format!("items = {{ kept = {{}}, gone = {{}}, before = {{}} }}\n{}", recipe(1)));
    let (_new, new) =
        mod_folder("m", &format!("items = {{ after.renamed_from = 'before', kept.max_stack = 8 }}\n{}", recipe(2)));
    let world = folder.path().join("w.db").to_str().unwrap().to_owned();
    craftbox(&["play", &old, "--world", &world], "give 70 m:gone\ngive 1 m:before");

    let found = diff(&[&old, &new, "--world", &world]);
    let changes: Vec<_> = found["definitions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|each| format!("{} {}", each["change"], each["id"]).replace('"', ""))
        .collect();
    assert_eq!(changes, ["added m:after", "removed m:before", "removed m:gone", "changed m:kept", "changed m:r"]);
    assert_eq!(found["lost"], json!([{ "kind": "item", "id": "m:gone", "stacks": 2, "blocks": 0 }]));
    let text = craftbox(&["diff", &old, &new], "").stdout;
    for words in [
        "    max_stack: 64 -> 8",
        "a save would lose the item m:gone",
        "base:crafting_table behaves differently on [",
        "new: makes 2 m:kept",
    ] {
        assert!(text.contains(words), "{words} in {text}");
    }
}
