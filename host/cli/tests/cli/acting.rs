//! Using items and running mods' commands, in the console and in `diff`.

use craftbox_tests::guests::component;
use craftbox_tests::packages::manifest;

use crate::{Folder, craftbox};

fn meddler(folder: &Folder, name: &str, settings: &str) -> String {
    folder.write(&format!("{name}/meddler.wasm"), component("meddler"));
    let rest = format!("component = 'meddler.wasm'\npermissions = ['act']\n[settings]\n{settings}");
    folder.write(&format!("{name}/mod.toml"), manifest("m", &rest)).trim_end_matches("/mod.toml").into()
}

#[test]
fn the_console_lists_and_runs_commands_unless_acting_is_refused() {
    let folder = Folder::new();
    let path = meddler(&folder, "m", "");
    let typed = "run\nrun do give inv 2 base:coal\nrun do look -1,0,0\nrun do -- look -1,0,0\nrun du\nuse-item coal\nuse-item m:wand\n";
    let run = craftbox(&["play", &path], typed);
    let printed = run.stdout + &run.stderr;
    for words in [
        "m:do  Runs a script\nok\n",
        "nothing\n",
        "did you mean `m:do`?",
        "no mod has a use for `base:coal`",
        "not enough `m:wand`",
    ] {
        assert!(printed.contains(words), "{words:?} is not in {printed}");
    }
    let refused = craftbox(&["play", &path, "--refuse", "act"], "run do give inv 2 base:coal\n");
    assert!(refused.stdout.contains("the game does not let this mod change the world"), "{}", refused.stdout);
}

#[test]
fn diff_compares_what_mods_react_to_and_what_they_then_do() {
    let folder = Folder::new();
    for hook in ["use", "neighbour"] {
        let settings = |script| format!("hooks = ['{hook}']\nblocks = ['base:chest']\non_hook = '{script}'");
        let [old, new] = [
            ("old", "turn 10,0,-1 up; give 10,0,-1 1 base:coal"),
            ("new", "turn 10,0,-1 up; give 10,0,-1 2 base:coal"),
        ]
        .map(|(name, script)| meddler(&folder, name, &settings(script)));
        let found = &craftbox(&["diff", &old, &new, "--json", "--inputs", "2000"], "").json()[0];
        let commands = found["behaviour"][0]["input"]["commands"].to_string();
        assert!(commands.contains(if hook == "use" { "use-item" } else { "tick" }), "{found}");
    }
    let [old, new] = [("old", "init = 'declare pong'"), ("new", "init = 'command more'")]
        .map(|(name, init)| meddler(&folder, name, init));
    let text = craftbox(&["diff", &old, &new, "--inputs", "100"], "").stdout;
    assert!(
        text.contains("commands.more: null -> \"\"") && text.contains("events: [\"ping\",\"pong\"] -> [\"ping\"]"),
        "{text}"
    );
}
