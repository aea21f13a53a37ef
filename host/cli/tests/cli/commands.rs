//! `demo`, `check`, `match` and `list`.

use craftbox_tests::corpus;
use serde_json::{Value as Json, json};

use crate::{craftbox, mod_folder};

const WIRES: &str = r##"
[items.copper_wire]
name = "Copper\u001b[31m\u009b Wire"

[machines.wire_bench]
grid = [3, 1]
categories = ["wiring"]

[recipes.copper_wire]
category = "wiring"
structure = "shaped"
inputs = [["#base:copper", "", "2 base:stick"]]
outputs = ["8 copper_wire"]
"##;

#[test]
fn the_demo_pans_repairs_and_crafts_each_structure() {
    let run = craftbox(&["demo"], "");
    assert_eq!((run.status, &*run.stderr), (0, ""));
    let made = [
        "gold_pan:sifted_ore",
        "\"craftbox:damage\":844",
        "\"craftbox:damage\":610",
        "gives gadgets:walking_stick",
        "gives 8 gadgets:copper_wire",
    ];
    for words in made.into_iter().chain([
        "gives gadgets:monster_jerky",
        "gives smeltery:steel_ingot",
        "gives 4 ancient_altar:fire_rune",
    ]) {
        assert!(run.stdout.contains(words), "{words}");
    }
    let last_picture = run.stdout.rsplit("ticks:\n").next().unwrap();
    assert!(last_picture.contains(" iron_ingot") && last_picture.contains('█'), "the factory runs:\n{last_picture}");
    assert_ne!(run.stdout, craftbox(&["demo", "--seed", "2"], "").stdout);
}

#[test]
fn check_passes_with_warnings_and_fails_with_errors() {
    let (_folder, path) = mod_folder("wires", "tags.t = ['#nothing']");
    let run = craftbox(&["check", &path, "--json"], "");
    assert_eq!((run.status, &run.json()[0]["load_order"]), (0, &json!(["base", "wires"])));
    assert_eq!(run.json()[0]["diagnostics"][0]["severity"], "warning");

    let (_folder, path) = mod_folder("wires", &WIRES.replace("base:stick", "base:stik"));
    let run = craftbox(&["check", &path, "--json"], "");
    let diagnostic = &run.json()[0]["diagnostics"][0];
    assert_eq!(
        (run.status, &diagnostic["code"], &diagnostic["mod"], &diagnostic["line"]),
        (1, &json!("unknown-item"), &json!("wires"), &json!(12))
    );
    let drawn = craftbox(&["check", &path], "").stdout;
    assert!(
        ["content.toml:12:32", "12 │ inputs = ", "did you mean `base:stick`?"]
            .iter()
            .all(|words| drawn.contains(words)),
        "{drawn}"
    );
}

#[test]
fn help_has_examples_and_shells_get_completions() {
    assert!(craftbox(&["plan", "--help"], "").stdout.ends_with("Examples:\n  craftbox plan iron_pickaxe 2\n"));
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(craftbox(&["completions", shell], "").stdout.contains("fresh-instances"), "{shell}");
    }
}

#[test]
fn wrong_usage_is_status_two() {
    for args in [&["match"][..], &["list", "things"], &["check", "--limit", "speed=3"], &[]] {
        assert_eq!(craftbox(args, "").status, 2, "{args:?}");
    }
}

#[test]
fn match_answers_each_line_and_goes_on_after_a_bad_one() {
    let (_folder, path) = mod_folder("wires", WIRES);
    let good = r#"{"grid": ["base:copper_ingot", null, {"item": "base:stick", "count": 2}]}"#;
    let lines = [
        good,
        "",
        &good.replace('2', "1"),
        &good.replace("null", "\"no:such\""),
        r#"{"grid": [null]}"#,
        "{",
        &good.replace("base:c", "Base:C"),
        good,
    ];
    let run = craftbox(
        &["match", &path, "--machine", "wires:wire_bench", "--json"],
        &format!("\u{feff}{}", lines.join("\r\n")),
    );
    let (answers, wire) = (run.json(), json!({ "item": "wires:copper_wire", "count": 8 }));
    assert_eq!(
        answers.iter().map(|answer| answer["result"] == wire).collect::<Vec<_>>(),
        [true, false, false, false, false, false, true]
    );
    assert_eq!(
        (run.status, &answers[0]["recipe"], &answers[2]["error"]),
        (1, &json!("wires:copper_wire"), &Json::Null)
    );
    assert_eq!(answers[3]["error"], "line 5: 1 slots do not make a grid of 3 by 1");
    assert!(answers[5]["error"].as_str().unwrap().contains("write `base:copper_ingot`"));
}

#[test]
fn match_asks_processors_and_suggests_machines() {
    let run = craftbox(
        &["match", "--examples", "--machine", "gold_pan:gold_pan", "--json"],
        &"{\"grid\": [\"gravel\"]}\n".repeat(100),
    );
    assert!(
        ["base:flint", "base:clay_ball"]
            .iter()
            .all(|item| run.json().iter().any(|answer| answer["result"]["item"] == *item))
    );
    let run = craftbox(&["match", "--machine", "crafting_tabel", "--json"], "");
    assert!(
        run.status == 1 && run.json()[0]["error"].as_str().unwrap().contains("did you mean `base:crafting_table`?")
    );
}

#[test]
fn list_shows_mods_ids_and_recipes_and_keeps_text_as_text() {
    let (_folder, path) = mod_folder("wires", WIRES);
    let list = |what| craftbox(&["list", what, &path, "--json"], "").json()[0][what].as_array().unwrap().clone();
    assert_eq!(list("mods")[1]["version"], "1.0.0");
    assert!(list("ids").iter().any(|id| id["id"] == "base:stone" && id["kind"] == "block" && id["integer"] == 1));
    assert_eq!(list("recipes").last().unwrap()["inputs"][1]["position"], json!([2, 0]));
    assert!(craftbox(&["list", "recipes", &path], "").stdout.contains("#base:copper, _, 2 base:stick"));
    for args in [&["list", "ids", &path][..], &["list", "ids", &path, "--json"]] {
        let text = craftbox(args, "").stdout;
        assert!(text.contains("[31m") && !text.contains(['\u{1b}', '\u{9b}']));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn match_agrees_with_the_vanilla_answer_key() {
    let (game, key) = (corpus::path("vanilla-26.1.zip"), corpus::text("vanilla-26.1-grids.jsonl"));
    let run =
        craftbox(&["match", "--game", game.to_str().unwrap(), "--machine", "minecraft:crafting_table", "--json"], &key);
    assert_eq!((run.status, run.json().len()), (0, 4000));
    for (answer, line) in run.json().iter().zip(key.lines()) {
        assert_eq!(answer["result"], serde_json::from_str::<Json>(line).unwrap()["result"], "{line}");
    }
}

#[test]
fn processes_can_fill_one_compile_cache_at_the_same_time() {
    let cache = tempfile::tempdir().unwrap();
    let start = || crate::command(&["check", "--examples", "--cache", cache.path().to_str().unwrap()]).spawn().unwrap();
    for child in [start(), start(), start()] {
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
    let mods = craftbox(&["list", "mods", "--examples", "--json"], "").json()[0]["mods"].take();
    let with_code = mods.as_array().unwrap().iter().filter(|info| info["code"] == true).count();
    assert_eq!(std::fs::read_dir(cache.path()).unwrap().count(), with_code, "one entry for each mod that has code");
}
