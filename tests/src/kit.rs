//! What the CLI carries for `new`, `build`, `wit` and `guide`.

use crate::packages::{Files, read_folder};
use crate::root;

/// The Rust SDK's manifest, with what it inherits from the workspace written out.
fn rust_manifest() -> Vec<u8> {
    let workspace = std::fs::read_to_string(root().join("Cargo.toml")).unwrap();
    let manifest = std::fs::read_to_string(root().join("sdk/rust/Cargo.toml")).unwrap();
    let spelled_out = |line| match str::strip_suffix(line, ".workspace = true") {
        Some(key) => workspace.lines().find(|line| line.starts_with(&format!("{key} ="))).unwrap(),
        None => line,
    };
    manifest.lines().take_while(|line| *line != "[lints]").map(spelled_out).collect::<Vec<_>>().join("\n").into()
}

pub fn files() -> Files {
    let folders = [
        ("wit", "wit"),
        ("templates", "host/cli/templates"),
        ("schemas", "schemas"),
        ("site", "host/cli/site"),
        ("sdk/rust/src", "sdk/rust/src"),
        ("sdk/lua", "sdk/lua/src"),
        ("sdk/python", "sdk/python/src"),
        ("sdk/js", "sdk/js/src"),
        ("sdk/c", "sdk/c/src"),
    ];
    let below = |(name, folder): (&'static str, &str)| {
        read_folder(&root().join(folder)).into_iter().map(move |(path, bytes)| (format!("{name}/{path}"), bytes))
    };
    folders.into_iter().flat_map(below).chain([("sdk/rust/Cargo.toml".into(), rust_manifest())]).collect()
}
