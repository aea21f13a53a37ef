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
    let probe = |name, answer| folder.hooked(name, &["before-break"], answer);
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
    assert_eq!(changes, ["renamed m:after", "removed m:gone", "changed m:kept", "changed m:r"]);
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

#[test]
fn two_faults_are_no_agreement() {
    let folder = Folder::new();
    for (hook, subject) in [("access", "p:manual"), ("base:player_joined", "the world")] {
        let [first, second] = ["panic 1", "panic 2"].map(|answer| folder.hooked(answer, &[hook], answer));
        let has = |list: &Json, [old, new]: [&str; 2]| {
            let says = |each: &Json, side: &str, words| each[side].as_str().unwrap().contains(words);
            let mut all = list.as_array().unwrap().iter();
            all.any(|each| each["subject"] == subject && says(each, "old", old) && says(each, "new", new))
        };
        // With a custom section added, it is other code for all that `diff` knows.
        let rebuilt = folder.write("rebuilt.wasm", [component("probe"), vec![0, 2, 1, b'x']].concat());
        for (new, is_same) in [(&first, true), (&rebuilt, false)] {
            let alike = diff(&[&first, new, "--inputs", "5", "--seed", "1"]);
            assert!(alike["same"] == is_same && has(&alike["faults"], ["on purpose 1"; 2]), "{hook}: {alike}");
            assert_eq!(alike["behaviour"], json!([]));
        }
        let unlike = diff(&[&first, &second, "--inputs", "5", "--seed", "1"]);
        assert!(has(&unlike["behaviour"], ["on purpose 1", "on purpose 2"]), "{hook}: {unlike}");
    }
}

#[test]
fn it_finds_a_fault_that_no_answer_shows() {
    let folder = Folder::new();
    // The note that the hook writes before it panics is undone, as if there were no hook.
    let (quiet, faulty) = (folder.hooked("quiet", &[], ""), folder.hooked("faulty", &["after-place"], "panic"));
    let found = diff(&[&quiet, &faulty, "--inputs", "5"]);
    let world = found["behaviour"].as_array().unwrap().last().unwrap();
    assert_eq!(world["input"]["commands"].as_array().unwrap().len(), 1, "{found}");
    assert!(world["new"].as_str().unwrap().contains("a fault: the mod p failed in after-place"), "{found}");
}

#[test]
fn it_sees_that_a_category_has_become_a_menu() {
    let [(_old, old), (_new, new)] = [false, true].map(|menu| mod_folder("m", &format!("categories.c.menu = {menu}")));
    let run = craftbox(&["diff", &old, &new, "--inputs", "1"], "");
    assert_eq!((run.status, &*run.stdout), (1, "changed category m:c\n    menu: false -> true\n"));
}

#[test]
fn a_kind_may_be_named_like_a_definition() {
    let folder = Folder::new();
    folder.write("game/mod.toml", craftbox_tests::packages::manifest("g", ""));
    folder.write("game/content.toml", "kinds = { recipe = {}, machine = {} }\nitems.a = {}");
    let version = |name: &str| {
        let entries = format!("entries.recipe.x.name = '{name}'\nentries.machine.x.name = '{name}'");
        let recipe = "recipes.x = { category = 'c', structure = 'shapeless', inputs = ['g:a'], outputs = ['2 g:a'] }";
        mod_folder("m", &format!("{entries}\n{recipe}\nmachines.x.categories = ['c']"))
    };
    let ((_old, old), (_new, new)) = (version("A"), version("B"));
    let text = craftbox(&["diff", &old, &new, "--game", &folder.path("game"), "--inputs", "1"], "").stdout;
    let change = |kind| format!("changed {kind} entry m:x\n    name: \"A\" -> \"B\"\n");
    assert_eq!(text, change("machine") + &change("recipe"));
}
