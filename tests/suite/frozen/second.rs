//! Release 0.1.1.

use std::collections::BTreeMap;
use std::path::PathBuf;

use craftbox_tests::{root, scratch};

#[path = "../../frozen/0.1.1/program.rs"]
#[rustfmt::skip]
#[allow(warnings, clippy::all, reason = "it may never be edited")]
mod program;

fn folders() -> (PathBuf, PathBuf) {
    (root().join("tests/frozen/0.1.1"), scratch("guests/compiled"))
}

fn read(name: &str) -> Vec<u8> {
    std::fs::read(folders().0.join(name)).unwrap()
}

#[test]
fn a_program_compiles_and_runs() {
    let (fixtures, cache) = folders();
    program::look_up(&fixtures, &cache).unwrap();
    program::resume(&fixtures, &cache, program::start(&fixtures, &cache).unwrap()).unwrap();
    program::meet(&fixtures, &cache, program::messages(&fixtures, &cache).unwrap()).unwrap();
}

#[test]
fn a_games_own_save_opens_from_text_and_from_bytes() {
    let (fixtures, cache) = folders();
    program::resume(&fixtures, &cache, serde_json::from_slice(&read("kept.json")).unwrap()).unwrap();
    program::resume(&fixtures, &cache, postcard::from_bytes(&read("kept.postcard")).unwrap()).unwrap();
}

#[test]
fn a_world_with_an_unloaded_region_opens() {
    let ((fixtures, cache), folder) = (folders(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("world.db"), read("regions.db")).unwrap();
    program::reopen(&fixtures, &cache, &folder.path().join("world.db")).unwrap();
}

#[test]
fn a_peers_messages_are_understood() {
    let (fixtures, cache) = folders();
    program::meet(&fixtures, &cache, ["hello.bin", "piece.bin", "update.bin", "request.bin"].map(read)).unwrap();
}

/// The rows of the bindings' reference, by their object or record and their name, without the last column's words.
fn signatures(page: &str) -> BTreeMap<(&str, &str), Vec<&str>> {
    let (mut heading, mut rows) = ("", BTreeMap::new());
    for line in page.lines() {
        if line.starts_with('#') {
            heading = line;
        } else if line.starts_with("| `") {
            let cells: Vec<_> = line.trim_matches('|').split(" | ").map(str::trim).collect();
            rows.insert((heading, cells[0]), cells[1..cells.len() - 1].to_vec());
        }
    }
    rows
}

#[test]
fn the_bindings_keep_their_operations_and_fields() {
    let frozen = String::from_utf8(read("operations.md")).unwrap();
    let present = std::fs::read_to_string(root().join("docs/operations.md")).unwrap();
    let (frozen, present) = (signatures(&frozen), signatures(&present));
    assert!(frozen.len() > 200);
    for (name, cells) in frozen {
        let now = present.get(&name).unwrap_or_else(|| panic!("{name:?} is gone"));
        // An operation may gain optional arguments at its end.
        let is_kept = |(then, now): (&&str, &&str)| {
            let added = now.strip_prefix(then).map(|added| added.split(", ").filter(|each| !each.is_empty()));
            added.is_some_and(|mut added| added.all(|argument| argument.contains("`?: ")))
        };
        assert!(cells.iter().zip(now).all(is_kept), "{name:?} was {cells:?}, and is {now:?}");
    }
}
