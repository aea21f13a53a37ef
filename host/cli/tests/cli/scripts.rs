//! Mods that are scripts. They need nothing but the command.

use std::io::{BufRead, BufReader, Write};
use std::sync::Once;

use craftbox_tests::guests::component;
use serde_json::{Value as Json, json};

use crate::diff::diff;
use crate::languages::{
    assert_tours_agree, check_among_other_mods, check_log_and_migration, commands_of, follow,
    report_with_a_game_function, succeed,
};
use crate::{Folder, command};

const LANGUAGES: [&str; 2] = ["lua", "js"];

/// A folder with the mod `mill`, as `new` makes it.
fn with_mill(language: &str) -> Folder {
    let folder = Folder::new();
    succeed(&["new", &folder.path("mill"), "--lang", language, "--script"]);
    // Or each test would compile the interpreter.
    static COMPILED: [Once; 2] = [const { Once::new() }; 2];
    COMPILED[usize::from(language == "js")].call_once(|| drop(succeed(&["check", &folder.path("mill")])));
    folder
}

/// The Rust mod with its scenarios, and its port as a script, which passes them. The JavaScript is that of a built mod.
fn rust_and_script(folder: &Folder, name: &str, rust: &str, language: &str, port: &str) -> [String; 2] {
    let [rust, script] = [folder.copy(rust, "rust"), folder.copy(port, language)];
    folder.write(&format!("rust/{name}.wasm"), component(name));
    if language == "js" {
        folder.edit("js/mod.toml", &format!("component = \"{name}.wasm\""), "script = \"main.js\"");
    }
    succeed(&["test", &rust, "--swap", &format!("{name}={script}")]);
    [rust, script]
}

#[test]
fn the_examples_do_as_the_rust_ones_do() {
    for language in LANGUAGES {
        for name in ["gold_pan", "auto_anvil"] {
            let [rust, port] = ["mods", language].map(|place| format!("guest-examples/{place}/{name}"));
            let folder = with_mill(language);
            let [rust, script] = rust_and_script(&folder, name, &rust, language, &port);
            let found = diff(&[&rust, &script, "--inputs", "300"]);
            assert_eq!(found["same"], true, "{found}");
        }
    }
}

#[test]
fn the_tour_covers_the_whole_wit() {
    for language in LANGUAGES {
        let (folder, port) = (with_mill(language), format!("tests/ports/{language}"));
        let [rust, script] = rust_and_script(&folder, "tour", "tests/guests/tour", language, &port);
        assert_tours_agree(&rust, &script, "100");
        assert_eq!(report_with_a_game_function(&script), report_with_a_game_function(&rust));
        check_among_other_mods(&folder, &script);
        check_log_and_migration(&folder, language);
    }
}

fn literal(value: &toml::Value, language: &str) -> String {
    let is_lua = language == "lua";
    match value {
        toml::Value::Integer(integer) if !is_lua && integer.unsigned_abs() >= 1 << 53 => format!("{integer}n"),
        toml::Value::Float(float) if !is_lua => format!("new Float({float})"),
        toml::Value::Array(list) => {
            let elements = list.iter().map(|element| literal(element, language)).collect::<Vec<_>>().join(", ");
            if is_lua { format!("{{ {elements} }}") } else { format!("[{elements}]") }
        }
        toml::Value::Table(table) if is_lua && table.is_empty() => "craftbox.map()".into(),
        toml::Value::Table(table) => {
            let sign = if is_lua { " =" } else { ":" };
            let member = |(key, member)| format!("[{key:?}]{sign} {}", literal(member, language));
            format!("{{ {} }}", table.iter().map(member).collect::<Vec<_>>().join(",\n"))
        }
        other => serde_json::to_string(other).unwrap(),
    }
}

/// The mod in `source` as it is, and with a script in place of its `content.toml`.
fn as_file_and_script(folder: &Folder, source: &str, language: &str) -> [String; 2] {
    let copies = ["file", "script"].map(|form| format!("{form}/{source}"));
    let paths = copies.each_ref().map(|copy| folder.copy(source, copy));
    let file = format!("{}/content.toml", paths[1]);
    let mut table: toml::Table = std::fs::read_to_string(&file).unwrap().parse().unwrap();
    table.retain(|key, _| key != "format");
    let content = literal(&table.into(), language);
    std::fs::remove_file(file).unwrap();
    let start = if language == "lua" { "craftbox.define" } else { "import { define, Float } from 'craftbox';\ndefine" };
    folder.write(&format!("{}/main.{language}", copies[1]), format!("{start}({content});"));
    folder.edit(&format!("{}/mod.toml", copies[1]), "[mod]", &format!("[mod]\nscript = 'main.{language}'"));
    paths
}

/// What `list` says of a game. A Lua table has no order, so there the integers of ids may differ.
fn listed(what: &str, game: &str, language: &str) -> Vec<Json> {
    let mut rows = succeed(&["list", what, "--json", "--game", game]).json()[0][what].as_array().unwrap().clone();
    if language == "lua" {
        rows.iter_mut().for_each(|row| row["integer"] = Json::Null);
        rows.sort_by_key(Json::to_string);
    }
    rows
}

#[test]
fn define_says_all_that_content_files_do() {
    for language in LANGUAGES {
        let folder = with_mill(language);
        let tour = folder.copy("tests/frozen/0.1/mods/tour", "tour");
        for (game, source, dependencies) in [
            ("tests/frozen/0.1/game", "tests/frozen/0.1/mods/wires", &[&*tour][..]),
            ("guest-examples/base", "guest-examples/mods/ore_works", &[]),
        ] {
            let [game, source] = [game, source].map(|source| as_file_and_script(&folder, source, language));
            for what in ["ids", "recipes"] {
                let [file, script] = game.each_ref().map(|game| listed(what, game, language));
                assert!(file == script && file.len() > 10, "{what} of {} in {language}", game[0]);
            }
            let args = [&source[0], &source[1], "--game", &game[1], "--inputs", "20"];
            let found = diff(&[&args, dependencies].concat());
            assert_eq!([&found["definitions"], &found["behaviour"]], [&json!([]); 2], "{found}");
        }
    }
}

/// Has the mill take the count of its dust from a second file, which holds `count`.
fn count_from_a_library(folder: &Folder, language: &str) -> impl Fn(&str) {
    let start = if language == "lua" {
        folder.edit("mill/main.lua", "math.random(3)", "saved_count");
        folder.edit("mill/main.lua", "-- The game runs", "local saved_count = require 'lib.count' --");
        "return"
    } else {
        folder.edit("mill/main.js", "const count = 1 + context.random(3);", "");
        folder.edit("mill/main.js", "from \"craftbox\";", "from \"craftbox\"; import count from './lib/count.js';");
        "export default"
    };
    move |count| drop(folder.write(&format!("mill/lib/count.{language}"), format!("{start} {count};")))
}

#[test]
fn a_new_script_passes_its_test_and_packs_with_no_tool_on_the_path() {
    for (language, types) in [("lua", "content.lua"), ("js", "index.d.ts")] {
        let folder = with_mill(language);
        let (dir, zip) = (folder.path("mill"), folder.path("mill.zip"));
        let run_bare = |args: &[&str]| {
            let mut bare = command(args);
            bare.env("PATH", "");
            let run = crate::run(bare, "");
            assert_eq!(run.status, 0, "{args:?}: {}{}", run.stdout, run.stderr);
        };
        std::fs::remove_dir_all(folder.path("mill/.craftbox")).unwrap();
        run_bare(&["test", &dir]);
        run_bare(&["build", &dir]);
        assert!(std::fs::read_to_string(folder.path(&format!("mill/.craftbox/{types}"))).unwrap().contains("define("));
        count_from_a_library(&folder, language)("2");
        run_bare(&["pack", &dir, "--out", &zip]);
        run_bare(&["diff", &dir, &zip, "--inputs", "20"]);
    }
}

#[test]
fn watching_swaps_in_a_saved_file_and_survives_a_broken_one() {
    for language in LANGUAGES {
        let folder = with_mill(language);
        let save = count_from_a_library(&folder, language);
        save("10");
        let mut child = command(&["play", &folder.path("mill"), "--watch", "--json"]).spawn().unwrap();
        let (mut stdin, mut answers) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
        let mut run = |lines: &[&str]| {
            let answers = lines.iter().map(|line| {
                writeln!(stdin, "{line}").unwrap();
                serde_json::from_str::<Json>(&answers.next().unwrap().unwrap()).unwrap()
            });
            answers.collect::<Vec<_>>().pop().unwrap()
        };
        run(&["place mill:mill 0 0 0", "give 3 stone", "insert 3 stone 0 0 0"]);
        for (saved, total) in [("10", 10), ("2", 12), ("= 5", 14)] {
            save(saved);
            let held = run(&["use 0 0 0", "take 0 0 0", "inventory"]);
            assert_eq!(held["inventory"], json!([{ "item": "mill:dust", "count": total }]));
        }
        drop(stdin);
        let said = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
        assert!(said.contains(&format!("lib/count.{language}:1")) && said.contains("go on as they were"), "{said}");
    }
}

#[test]
fn the_tutorial_goes_as_it_says() {
    with_mill("lua");
    let (folder, commands) = (Folder::new(), commands_of("tutorial.md"));
    let (before, after) = commands.split_at(commands.iter().rposition(|line| line.starts_with("test")).unwrap());
    assert_eq!(follow(before, &folder), [0; 4]);
    let transcript = crate::manual::Transcript::of("docs/tutorial.md");
    let mut console = crate::command(&transcript.args.iter().map(String::as_str).collect::<Vec<_>>());
    console.current_dir(folder.path(""));
    let run = crate::run(console, &transcript.typed);
    assert!(run.status == 0 && run.stdout.rsplit("took").next().unwrap().contains("dust"), "{}", run.stdout);

    folder.edit("mill/main.lua", "random(3)", "random(4)");
    assert_eq!(follow(after, &folder), [1, 1, 0, 0], "the scenario fails, and there is a difference");
}
