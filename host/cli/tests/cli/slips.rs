//! Slips that could pass for success, or that need their cause named.

use std::time::{Duration, SystemTime};

use craftbox_tests::guests::component;
use craftbox_tests::packages::{files, write_folder};

use crate::{Folder, craftbox, mod_folder};

#[track_caller]
fn assert_says(args: &[&str], status: i32, words: &str) {
    let run = craftbox(args, "");
    let said = run.stdout + &run.stderr;
    assert!(run.status == status && said.contains(words), "{args:?} gave {}: {said}", run.status);
}

fn built_pan(folder: &Folder) -> String {
    let path = folder.copy("guest-examples/mods/gold_pan", "pan");
    folder.write("pan/gold_pan.wasm", component("gold_pan"));
    path
}

#[test]
fn a_forgotten_build() {
    let folder = Folder::new();
    let pan = &built_pan(&folder);
    assert_eq!(craftbox(&["check", pan], "").stderr, "");
    let source = std::fs::File::options().write(true).open(folder.path("pan/src/lib.rs")).unwrap();
    source.set_modified(SystemTime::now() + Duration::from_secs(60)).unwrap();
    for args in [&["check", pan][..], &["play", pan], &["diff", pan, pan, "--inputs", "1"]] {
        assert_says(args, 0, "`craftbox build` first?");
    }
}

#[test]
fn a_diff_that_would_compare_nothing() {
    let folder = Folder::new();
    let (pan, other) = (&built_pan(&folder), &folder.write("other.wasm", component("gadgets")));
    assert_says(&["diff", pan, &folder.path("pan/src")], 1, "there is no mod or data pack in");
    assert_says(&["diff", &folder.path("pan/src"), pan], 1, "there is no mod or data pack in");
    assert_says(&["diff", pan, pan, "--swap", &format!("gold_pan={other}")], 1, "on both sides");
    assert_says(&["diff", other, pan], 1, "is one file of a mod");
    assert_says(&["diff", pan, other, "--inputs", "1"], 1, "a save would lose the block gold_pan:gold_pan");
    assert_says(&["diff", pan, &folder.path("pan/gold_pan.wasm"), "--inputs", "1"], 0, "no difference");
}

#[test]
fn a_purge_with_the_wrong_folder_or_a_broken_mod() {
    let (folder, (_good, good), (_bad, bad)) = (Folder::new(), mod_folder("m", "items.a = {}"), mod_folder("m", "x"));
    let world = &folder.path("world.db");
    assert_eq!(craftbox(&["play", &good, "--world", world], "give 1 m:a").status, 0);
    let before = std::fs::read(world).unwrap();
    folder.write("notes/todo.txt", "");
    assert_says(&["save", "purge", world, &folder.path("notes")], 1, "nothing was purged");
    assert_says(&["save", "purge", world, &bad, "--skip-failed"], 1, "nothing was purged");
    assert!(std::fs::read(world).unwrap() == before);
    std::fs::remove_file(folder.path("notes/todo.txt")).unwrap();
    assert_says(&["save", "purge", world, &folder.path("notes")], 0, "purged what was missing");
}

#[test]
fn a_test_of_the_wrong_path() {
    let (folder, (_other, other)) = (Folder::new(), mod_folder("m", ""));
    let pan = &built_pan(&folder);
    assert_says(&["test", &folder.path("pna")], 1, "cannot read");
    assert_says(&["test", &folder.path("pan/tests/pan.scenario")], 1, "--scenario");
    assert_says(&["test", pan, "--swap", &format!("gold_pan={other}")], 1, "it holds the mod `m`");
}

#[test]
fn a_typed_grid() {
    let matched =
        |grid, status, words| assert_says(&["match", "--machine", "crafting_table", "--grid", grid], status, words);
    matched("coal, _, _, stick", 0, "4 base:torch");
    matched(r#"coal {"a:b": "x, y / z"} / stick"#, 0, "4 base:torch");
    matched("coal/stick", 1, "rows are divided by ` / `");
    matched("_, _, _, coal / stick", 1, "outside the grid");
}

#[test]
fn an_option_or_an_icon_that_has_no_effect() {
    assert_says(&["plan", "torch", "1", "--recipe", "bowl"], 0, "no use for the recipe base:bowl");
    let why = ["why", "--machine", "crafting_table", "--grid", "coal / stick", "--want", "oak_log"];
    assert_says(&why, 0, "no recipe yields that item");
    let (folder, path) = mod_folder("m", "items.a = {}");
    write_folder(folder.path(), &files([("assets/icons/a.png", "GIF89a")]));
    assert_says(&["guide", &path, "--out", &format!("{path}/guide")], 0, "the icon of m:a is left out");
}

#[test]
fn a_failed_load_shows_its_error_and_counts_its_warnings() {
    let edits: String =
        (0..5).map(|n| format!("[[edits]]\nrecipes = {{ id = 'base:nothing_{n}' }}\nremove = true\n")).collect();
    let folder = Folder::new();
    folder.write("m/mod.toml", craftbox_tests::packages::manifest("m", "permissions = ['edit']"));
    folder.write("m/content.toml", format!("items.a.remainder = 'base:bukket'\n{edits}"));
    let run = craftbox(&["play", &folder.path("m"), "--json"], "");
    assert!(run.stderr.starts_with("5 warnings; `craftbox check` lists them\n"), "{}", run.stderr);
    assert!(run.stderr.contains("base:bukket") && !run.stderr.contains("warning["), "{}", run.stderr);
    assert_eq!(run.json()[0]["diagnostics"].as_array().unwrap().len(), 6);
}
