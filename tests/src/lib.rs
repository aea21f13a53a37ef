//! What the tests and benchmarks share.
#![allow(missing_docs, reason = "not a library for users")]

pub mod copies;
pub mod corpus;
pub mod factory;
pub mod guests;
pub mod kit;
pub mod large_packs;
pub mod linear;
pub mod manual;
pub mod packages;
pub mod timing;
pub mod wat;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// The top of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A folder of ours inside cargo's target folder, wherever that is.
pub fn scratch(name: &str) -> PathBuf {
    static TARGET: LazyLock<PathBuf> = LazyLock::new(|| {
        if let Some(prepared) = prepared_target() {
            return prepared;
        }
        let mut cargo = Command::new(env!("CARGO"));
        let output = cargo.current_dir(root()).args(["metadata", "--no-deps", "--format-version=1"]).output().unwrap();
        let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        metadata["target_directory"].as_str().unwrap().into()
    });
    TARGET.join(name)
}

/// Where tests run under an emulator, they cannot run cargo. `CRAFTBOX_TEST_TARGET` then names a target folder in which a
/// native run has built the guests.
pub fn prepared_target() -> Option<PathBuf> {
    std::env::var_os("CRAFTBOX_TEST_TARGET").map(Into::into)
}

/// Runs a program that was built with the tests, through the emulator that `CRAFTBOX_TEST_RUNNER` names, if any.
pub fn built_program(path: impl AsRef<Path>) -> Command {
    let Some(runner) = std::env::var_os("CRAFTBOX_TEST_RUNNER") else { return Command::new(path.as_ref()) };
    let mut command = Command::new(runner);
    command.arg(path.as_ref());
    command
}
