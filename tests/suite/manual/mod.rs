//! The manual's examples for a game in Rust are the code that runs here.

mod hosting;

use craftbox_tests::manual::{blocks, each_block};
use craftbox_tests::packages::read_folder;
use craftbox_tests::root;

include!("embedding.rs");

fn unindented(code: &str) -> String {
    code.lines().map(|line| format!("{}\n", line.trim_start())).collect()
}

#[test]
fn the_readmes_game_is_the_one_here_and_runs() {
    assert_eq!(each_block("README.md", "rust"), [include_str!("embedding.rs")]);
    saw_a_log(tempfile::tempdir().unwrap().path()).unwrap();
}

#[test]
fn the_other_examples_in_rust_are_those_that_are_tested() {
    let tested = unindented(include_str!("hosting.rs"));
    for page in ["docs/multiplayer.md", "docs/sharing.md", "docs/translations.md"] {
        blocks(page, "rust").iter().for_each(|code| assert!(tested.contains(&unindented(code)), "{page}:\n{code}"));
    }
}

#[test]
fn the_showcase_page_quotes_the_mod() {
    let files = read_folder(&root().join("guest-examples/mods/voltworks"));
    let source: String = files.values().map(|bytes| String::from_utf8_lossy(bytes)).collect();
    for code in ["toml", "lua"].into_iter().flat_map(|language| blocks("docs/showcase.md", language)) {
        assert!(source.contains(&code), "{code}");
    }
}

#[test]
fn a_world_has_the_tables_that_the_page_on_formats_gives() {
    let folder = tempfile::tempdir().unwrap();
    let runtime = craftbox_tests::guests::base().load().unwrap();
    craftbox::World::new(runtime, 0).save_as(folder.path().join("world.db")).unwrap();
    let file = String::from_utf8_lossy(&std::fs::read(folder.path().join("world.db")).unwrap()).into_owned();
    let [schema] = each_block("docs/formats.md", "sql");
    schema.lines().for_each(|statement| assert!(file.contains(statement), "{statement}"));
}

#[test]
fn the_dependency_for_a_game_names_features_that_exist() {
    let [example] = each_block("docs/embedding.md", "toml");
    let (_, features) = example.split_once(", features = [").unwrap();
    let manifest = std::fs::read_to_string(root().join("host/craftbox/Cargo.toml")).unwrap();
    for feature in features.split(']').next().unwrap().split(", ") {
        assert!(manifest.contains(&format!("\n{} = [", feature.trim_matches('"'))), "{feature}");
    }
}
