//! What the command does only on a terminal.

use rexpect::session::{PtySession, spawn_command};

use crate::Folder;

/// With its home and its compile cache in `folder`.
fn on_a_terminal(folder: &Folder, args: &[&str]) -> PtySession {
    let mut command = craftbox_tests::built_program(env!("CARGO_BIN_EXE_craftbox"));
    command.args(args).env_clear().env("TERM", "xterm").env("HOME", folder.path(""));
    command.env("CRAFTBOX_CACHE", folder.path("compiled"));
    spawn_command(command, Some(120_000)).unwrap()
}

fn type_at_prompt(console: &mut PtySession, keys: &str, answer: &str) {
    console.exp_string("player> ").unwrap();
    console.send(keys).unwrap();
    console.flush().unwrap();
    console.exp_string(answer).unwrap();
}

#[test]
fn compiling_shows_progress_and_the_console_completes_and_remembers() {
    let folder = Folder::new();
    let mut console = on_a_terminal(&folder, &["play"]);
    console.exp_string("compiling mods").unwrap();
    type_at_prompt(&mut console, "give 3 base:diam\t\r", "got 3 base:diamond");
    type_at_prompt(&mut console, "\x04", "");
    console.exp_eof().unwrap();

    let up_and_enter = "\x1b[A\r";
    type_at_prompt(&mut on_a_terminal(&folder, &["play"]), up_and_enter, "got 3 base:diamond");
}
