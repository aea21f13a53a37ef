//! Mods that are JavaScript scripts. They need nothing but the command.

use std::io::{BufRead, BufReader, Write};
use std::sync::Once;

use craftbox_tests::guests::component;
use serde_json::{Value as Json, json};

use crate::diff::diff;
use crate::languages::{assert_tours_agree, report_with_a_game_function, succeed};
use crate::{Folder, command};

/// A folder with the mod `mill`, as `new` makes it.
fn folder() -> Folder {
    let folder = Folder::new();
    succeed(&["new", &folder.path("mill"), "--lang", "js", "--script"]);
    // Or each test would compile the interpreter.
    static COMPILED: Once = Once::new();
    COMPILED.call_once(|| drop(succeed(&["check", &folder.path("mill")])));
    folder
}

/// The Rust mod with its scenarios, and the source of its built JavaScript port as a script, which passes them.
fn rust_and_script(folder: &Folder, name: &str, rust: &str, port: &str) -> [String; 2] {
    let [rust, script] = [folder.copy(rust, "rust"), folder.copy(port, "js")];
    folder.write(&format!("rust/{name}.wasm"), component(name));
    folder.edit("js/mod.toml", &format!("component = \"{name}.wasm\""), "script = \"main.js\"");
    succeed(&["test", &rust, "--swap", &format!("{name}={script}")]);
    [rust, script]
}

#[test]
fn the_examples_do_as_the_rust_ones_do() {
    for name in ["gold_pan", "auto_anvil"] {
        let (folder, sources) = (folder(), ["mods", "js"].map(|place| format!("guest-examples/{place}/{name}")));
        let [rust, script] = rust_and_script(&folder, name, &sources[0], &sources[1]);
        let found = diff(&[&rust, &script, "--inputs", "300"]);
        assert_eq!(found["same"], true, "{found}");
    }
}

#[test]
fn the_tour_covers_the_whole_wit() {
    let folder = folder();
    let [rust, script] = rust_and_script(&folder, "tour", "tests/guests/tour", "tests/ports/js");
    assert_tours_agree(&rust, &script, "100");
    assert_eq!(report_with_a_game_function(&script), report_with_a_game_function(&rust));
}

fn literal(value: &toml::Value) -> String {
    match value {
        toml::Value::Integer(integer) if integer.unsigned_abs() >= 1 << 53 => format!("{integer}n"),
        toml::Value::Float(float) => format!("new Float({float})"),
        toml::Value::Array(list) => format!("[{}]", list.iter().map(literal).collect::<Vec<_>>().join(", ")),
        toml::Value::Table(table) => {
            let members: Vec<_> = table.iter().map(|(key, member)| format!("{key:?}: {}", literal(member))).collect();
            format!("{{ {} }}", members.join(",\n"))
        }
        other => serde_json::to_string(other).unwrap(),
    }
}

#[test]
fn define_says_all_that_content_files_do() {
    let folder = folder();
    for (game, source) in [
        ("tests/frozen/0.1/game", "tests/frozen/0.1/mods/wires"),
        ("guest-examples/base", "guest-examples/mods/ore_works"),
    ] {
        let [game, source] = [game, source].map(|source| {
            let copies = ["file", "script"].map(|form| format!("{form}/{source}"));
            let paths = copies.each_ref().map(|copy| folder.copy(source, copy));
            let file = format!("{}/content.toml", paths[1]);
            let content = literal(&std::fs::read_to_string(&file).unwrap().parse::<toml::Table>().unwrap().into());
            std::fs::remove_file(file).unwrap();
            let script = format!("import {{ define, Float }} from 'craftbox';\ndefine({content});");
            folder.write(&format!("{}/main.js", copies[1]), script);
            folder.edit(&format!("{}/mod.toml", copies[1]), "[mod]", "[mod]\nscript = 'main.js'");
            paths
        });
        for what in ["ids", "recipes"] {
            let [file, script] = [0, 1].map(|form| succeed(&["list", what, "--json", "--game", &game[form]]).stdout);
            assert!(file == script && file.len() > 1000, "{what} of {}", game[0]);
        }
        let found = diff(&[&source[0], &source[1], "--game", &game[1], "--inputs", "20"]);
        assert_eq!(found["same"], true, "{found}");
    }
}

#[test]
fn a_new_script_passes_its_test_and_packs_with_no_tool_on_the_path() {
    let folder = folder();
    let (dir, zip) = (folder.path("mill"), folder.path("mill.zip"));
    folder.write("mill/lib/name.js", "export const name = 'Stone Dust';");
    folder.edit("mill/main.js", "{ name: \"Stone Dust\" }", "{ name }");
    folder.edit("mill/main.js", "\n\n", "\nimport { name } from './lib/name.js';\n");
    std::fs::remove_dir_all(folder.path("mill/.craftbox")).unwrap();
    for args in
        [&["build", &dir][..], &["test", &dir], &["pack", &dir, "--out", &zip], &["diff", &dir, &zip, "--inputs", "20"]]
    {
        let mut bare = command(args);
        bare.env("PATH", "");
        let run = crate::run(bare, "");
        assert_eq!(run.status, 0, "{args:?}: {}{}", run.stdout, run.stderr);
    }
    assert!(std::fs::read_to_string(folder.path("mill/.craftbox/index.d.ts")).unwrap().contains("function define"));
}

#[test]
fn watching_swaps_in_a_saved_file_and_survives_a_broken_one() {
    let folder = folder();
    let count = |text: &str| folder.write("mill/lib/count.js", format!("export const count = {text};"));
    count("10");
    folder.edit("mill/main.js", "const count = 1 + context.random(3);", "");
    folder.edit("mill/main.js", "\n\n", "\nimport { count } from './lib/count.js';\n");
    let mut child = command(&["play", &folder.path("mill"), "--watch", "--json"]).spawn().unwrap();
    let (mut stdin, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut run = |lines: &[&str]| {
        let answers = lines.iter().map(|line| {
            writeln!(stdin, "{line}").unwrap();
            serde_json::from_str::<Json>(&answers.next().unwrap().unwrap()).unwrap()
        });
        answers.collect::<Vec<_>>().pop().unwrap()
    };
    run(&["place mill:mill 0 0 0", "give 3 stone", "insert 3 stone 0 0 0"]);
    for (saved, total) in [("10", 10), ("2", 12), ("= 5", 14)] {
        count(saved);
        let held = run(&["use 0 0 0", "take 0 0 0", "inventory"]);
        assert_eq!(held["inventory"], json!([{ "item": "mill:dust", "count": total }]));
    }
    drop(stdin);
    let said = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(said.contains("lib/count.js:1") && said.contains("go on as they were"), "{said}");
}
