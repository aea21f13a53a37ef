//! The `craftbox` command, run as a user would.

mod acting;
mod amounts;
mod as_saved;
mod commands;
mod diff;
mod embedded;
mod factory_questions;
mod faults;
mod frozen;
mod languages;
mod manual;
mod packs;
mod play;
mod rates;
mod renames;
mod rust_builds;
mod saves;
mod scale;
mod scenarios;
mod scripts;
mod sharing;
mod skipped;
mod slips;
mod stalls;
mod tanks;
#[cfg(unix)]
mod terminal;
mod translations;
mod trials;

use std::io::Write;
use std::process::{Command, Stdio};

use craftbox_tests::packages::{files, manifest, read_folder, write_folder};
use serde_json::Value as Json;

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Run {
    fn json(&self) -> Vec<Json> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {line}")))
            .collect()
    }
}

fn command(args: &[&str]) -> Command {
    let mut command = craftbox_tests::built_program(env!("CARGO_BIN_EXE_craftbox"));
    command.args(args).env("CRAFTBOX_CACHE", craftbox_tests::scratch("guests/compiled"));
    // So that the Rust mods that tests build share the SDK's dependencies.
    command.env("CARGO_TARGET_DIR", craftbox_tests::scratch("guests"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn craftbox(args: &[&str], input: &str) -> Run {
    run(command(args), input)
}

fn run(mut command: Command, input: &str) -> Run {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // It may end without reading.
        scope.spawn(move || stdin.write_all(input.as_bytes()).ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// A mod without code, in a folder that lasts as long as the result.
fn mod_folder(id: &str, content: &str) -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    write_folder(folder.path(), &files([("mod.toml", &*manifest(id, "")), ("content.toml", content)]));
    let path = folder.path().to_str().unwrap().to_owned();
    (folder, path)
}

/// A stack that tells a probe's machine what to do.
fn order(what: &str) -> String {
    format!(r#"stone {{"base:do": "{what}"}}"#)
}

/// A temporary folder, whose paths are text for the command line.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        write_folder(self.0.path(), &[(name.into(), contents.as_ref().into())].into());
        self.path(name)
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        let text = std::fs::read_to_string(self.path(name)).unwrap();
        assert!(text.contains(old), "{name} lacks {old}");
        self.write(name, text.replace(old, new));
    }

    /// The guest that does what a test tells it, as the mod `p`. `rest` ends its `mod.toml`.
    fn probe(&self, name: &str, rest: &str) -> String {
        write_folder(self.path(name).as_ref(), &craftbox_tests::guests::probe_files("p", rest));
        self.path(name)
    }

    /// A probe that gives `answer` at each of `hooks`, and may veto.
    fn hooked(&self, name: &str, hooks: &[&str], answer: &str) -> String {
        self.probe(name, &format!("permissions = ['veto']\n[settings]\nhooks = {hooks:?}\nanswer = '{answer}'"))
    }

    /// Copies a folder of the checkout.
    fn copy(&self, source: &str, name: &str) -> String {
        write_folder(self.path(name).as_ref(), &read_folder(&craftbox_tests::root().join(source)));
        self.path(name)
    }
}
