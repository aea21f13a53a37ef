//! What was built, written and saved with each release still works.

use serde_json::Value as Json;

use crate::{Folder, command, run};

/// Objects may have gained keys.
fn covers(actual: &Json, frozen: &Json) -> bool {
    match (actual, frozen) {
        (Json::Object(actual), Json::Object(frozen)) => {
            frozen.iter().all(|(key, frozen)| actual.get(key).is_some_and(|actual| covers(actual, frozen)))
        }
        (Json::Array(actual), Json::Array(frozen)) => {
            actual.len() == frozen.len() && actual.iter().zip(frozen).all(|(actual, frozen)| covers(actual, frozen))
        }
        _ => actual == frozen,
    }
}

/// In `commands.txt`, `$ ` starts a command line, `< ` a line of its input, and `{` one of its output.
fn replay(release: &str) {
    let folder = Folder::new();
    let fixtures = folder.copy(&format!("tests/frozen/{release}"), "frozen");
    let transcript = std::fs::read_to_string(folder.path("frozen/commands.txt")).unwrap();
    let entries: Vec<_> = transcript.split("\n$ ").skip(1).collect();
    assert!(!entries.is_empty());
    for entry in entries {
        let line = entry.lines().next().unwrap();
        let input: Vec<_> = entry.lines().filter_map(|line| line.strip_prefix("< ")).collect();
        let frozen = entry.lines().filter(|line| line.starts_with('{')).map(|line| line.parse::<Json>().unwrap());
        let mut command = command(&shlex::split(line).unwrap().iter().map(String::as_str).collect::<Vec<_>>());
        command.current_dir(&fixtures);
        let run = run(command, &input.join("\n"));
        assert!(covers(&run.json().into(), &frozen.collect()), "{line}\n{}{}", run.stdout, run.stderr);
    }
}

#[test]
fn each_command_line_of_the_first_release_gives_what_it_gave() {
    replay("0.1");
}

#[test]
fn each_command_line_of_the_second_release_gives_what_it_gave() {
    replay("0.1.1");
}
