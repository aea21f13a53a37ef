//! The `craftbox` command, run as a user would.

mod commands;
mod play;
mod saves;

use std::io::Write;
use std::process::{Command, Stdio};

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
    let mut command = Command::new(env!("CARGO_BIN_EXE_craftbox"));
    command.args(args).env("CRAFTBOX_CACHE", craftbox_tests::scratch("guests/compiled"));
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
    use craftbox_tests::packages::{files, manifest, write_folder};
    let folder = tempfile::tempdir().unwrap();
    write_folder(folder.path(), &files([("mod.toml", &*manifest(id, "")), ("content.toml", content)]));
    let path = folder.path().to_str().unwrap().to_owned();
    (folder, path)
}
