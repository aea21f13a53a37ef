//! Release 0.1.0.

use std::path::PathBuf;

use craftbox_tests::{root, scratch};

#[path = "../../frozen/0.1/program.rs"]
#[rustfmt::skip]
#[allow(warnings, clippy::all, reason = "it may never be edited")]
pub mod program;

fn folders() -> (PathBuf, PathBuf) {
    (root().join("tests/frozen/0.1"), scratch("guests/compiled"))
}

#[test]
fn a_program_compiles_and_runs() {
    let ((fixtures, cache), folder) = (folders(), tempfile::tempdir().unwrap());
    program::look_up(&fixtures, &cache).unwrap();
    program::craft(&fixtures, &cache).unwrap();
    program::build(&fixtures, &cache, &folder.path().join("world.db")).unwrap();
    program::resume(&fixtures, &cache, program::start(&fixtures, &cache).unwrap()).unwrap();
}

#[test]
fn a_games_own_save_opens_from_text_and_from_bytes() {
    let (fixtures, cache) = folders();
    let read = |name| std::fs::read(fixtures.join(name)).unwrap();
    program::resume(&fixtures, &cache, serde_json::from_slice(&read("kept.json")).unwrap()).unwrap();
    program::resume(&fixtures, &cache, postcard::from_bytes(&read("kept.postcard")).unwrap()).unwrap();
}

#[test]
fn a_handshake_is_accepted() {
    let (fixtures, cache) = folders();
    program::meet(&fixtures, &cache, &std::fs::read(fixtures.join("hello.bin")).unwrap()).unwrap();
}
