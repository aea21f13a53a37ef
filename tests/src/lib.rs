//! What the tests and benchmarks share.
#![allow(missing_docs, reason = "not a library for users")]

pub mod copies;
pub mod corpus;
pub mod guests;
pub mod kit;
pub mod large_packs;
pub mod linear;
pub mod packages;
pub mod timing;
pub mod wat;

use std::path::{Path, PathBuf};

/// The top of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A folder of ours inside cargo's target folder, wherever that is.
pub fn scratch(name: &str) -> PathBuf {
    let program = std::env::current_exe().unwrap();
    let target = program.ancestors().find(|folder| folder.join("CACHEDIR.TAG").exists());
    target.map_or_else(|| root().join("target"), Into::into).join(name)
}
