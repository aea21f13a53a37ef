//! Faults in scenarios: each fails its test, unless a line expects it.

use serde_json::Value as Json;

use crate::{Folder, craftbox, order};

/// The result of one scenario, whose lines are divided by `; `.
pub fn scenario(folder: &Folder, mods: &str, lines: &str) -> Json {
    let file = folder.write("s.scenario", lines.replace("; ", "\n"));
    let run = craftbox(&["test", mods, "--json", "--scenario", &file], "");
    let result = run.json()[0]["scenarios"][0].clone();
    assert_eq!(run.status, i32::from(result["passed"] != true), "{}", run.stderr);
    result
}

fn loaded(machine: &str, what: &str) -> String {
    format!("place {machine} 0 0 0; give 1 {}; insert 1 stone 0 0 0", order(what))
}

#[test]
fn each_kind_of_fault_fails_until_the_line_that_the_message_gives_is_added() {
    let folder = Folder::new();
    let odds = |what| format!("expect paper 100% of 12 runs of p:manual on {}", order(what));
    for (hooks, lines, call) in [
        (&[][..], format!("{}; tick", loaded("p:automatic", "panic")), "process"),
        (&[], format!("{}; use 0 0 0", loaded("p:manual", "panic")), "process"),
        (&[], format!("{}; use 0 0 0; tick 3", loaded("p:manual", "timer 2")), "timer"),
        (&[], format!("expect paper 0% of 12 runs of p:manual on {}", order("panic")), "process"),
        (&["every"], "tick 25".into(), "timer"),
        (&["after-place"], "place stone 0 0 0".into(), "after-place"),
        (&["after-place"], odds("nothing"), "after-place"),
        (&["after-craft"], odds("nothing"), "after-craft"),
        (&["after-craft"], odds("slowly 3"), "after-craft"),
        (&["base:player_joined"], "emit player_joined".into(), "event"),
        (&["before-place"], "place stone 0 0 0; expect error refused by p".into(), "before-place"),
        (&["before-place"], "place stone 0 0 0; expect error".into(), "before-place"),
    ] {
        let mods = folder.hooked("p", hooks, "panic");
        let failed = scenario(&folder, &mods, &lines);
        let actual = failed["actual"].as_str().unwrap_or_default();
        assert!(actual.contains(call) && actual.contains("on purpose"), "{lines}: {failed}");
        let remedy = failed["help"].as_str().unwrap().split('`').nth(1).unwrap();
        assert!(remedy.starts_with("expect fault p failed in "), "{remedy}");
        let mended = scenario(&folder, &mods, &format!("{lines}; {remedy}"));
        assert_eq!(mended["passed"], true, "{lines}: {mended}");
    }
}

#[test]
fn an_expected_fault_must_happen_and_excuses_no_other() {
    let folder = Folder::new();
    let mods = folder.hooked("p", &["every"], "panic");
    let failure = |lines: &str| {
        let result = scenario(&folder, &mods, lines);
        (result["line"].as_u64().unwrap_or(0), result["actual"].as_str().unwrap_or_default().to_owned())
    };
    assert_eq!(failure("tick 9; expect fault"), (2, "no mod faulted".into()));
    assert_eq!(failure("tick 10; expect fault; tick 10").0, 3);
    assert_eq!(failure("tick 10; expect fault base").0, 1, "a mod's id is not just a word");
    assert_eq!(failure("tick 10; expect inventory nothing; expect fault on purpose").0, 0);

    // The timer faults first, and the processor in the same tick.
    let both = format!("tick 9; {}; tick; expect fault p failed in process", loaded("p:automatic", "panic"));
    assert!(matches!(failure(&both), (5, actual) if actual.contains("ten")));
    assert_eq!(failure(&format!("{both}; expect fault p ten")).0, 0);
}

#[test]
fn a_fault_may_be_expected_as_an_error_or_as_the_cause_of_a_stall() {
    let folder = Folder::new();
    let mods = folder.hooked("p", &["before-break"], "panic");
    let automatic = loaded("p:automatic", "panic");
    let tick = crate::play::play(&[&mods], &format!("{automatic}; tick")).pop().unwrap();
    let stall = serde_json::json!({ "stalled": [{ "cause": tick["stalled"][0]["cause"] }] });
    let file = folder.write("stall.scenario", format!("{}\ntick\nexpect json {stall}", automatic.replace("; ", "\n")));
    assert_eq!(craftbox(&["test", &mods, "--scenario", &file], "").status, 0);
    for lines in [
        format!("{}; use 0 0 0; expect error on purpose", loaded("p:manual", "panic")),
        "place stone 0 0 0; break 0 0 0; expect error failed in before-break".into(),
    ] {
        assert_eq!(scenario(&folder, &mods, &lines)["passed"], true, "{lines}");
    }
}

#[test]
fn a_recording_expects_its_faults_in_words_that_outlast_a_build() {
    let folder = Folder::new();
    let (mods, file) = (folder.hooked("p", &["after-place"], "panic"), folder.path("run.scenario"));
    let script = format!("{}; tick; inspect 0 0 0; use 0 0 0", loaded("p:automatic", "panic"));
    craftbox(&["play", &mods, "--record", &file], &script.replace("; ", "\n"));
    let recorded = std::fs::read_to_string(&file).unwrap();
    assert!(
        recorded.matches("\nexpect fault p failed in ").count() == 3 && !recorded.contains("on purpose"),
        "{recorded}"
    );
    let status = |mods: &str| craftbox(&["test", mods, "--scenario", &file], "").status;
    assert_eq!([status(&mods), status(&folder.hooked("mended", &["after-place"], ""))], [0, 1]);
}
