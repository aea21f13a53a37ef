//! `match` and a scenario's odds run a machine as `play` does.

use serde_json::json;

use crate::faults::scenario;
use crate::{Folder, craftbox, order};

/// Odds that `runs` runs of the probe's machine all report `text`.
fn always(text: &str, runs: u32, machine: &str, what: &str) -> String {
    format!("expect paper {} 100% of {runs} runs of {machine} on {}", json!({ "base:text": text }), order(what))
}

#[test]
fn each_grid_of_match_gets_a_newly_placed_machine() {
    let folder = Folder::new();
    let line = |what| json!({ "grid": [{ "item": "stone", "data": { "base:do": what } }, null] }).to_string();
    let mods = folder.hooked("p", &["after-place"], "");
    let input = ["context", "read notes", "read notes"].map(line).join("\n");
    let answers = craftbox(&["match", &mods, "--machine", "p:manual", "--json"], &input).json();
    let texts: Vec<_> = answers.iter().map(|answer| &answer["outputs"][0]["data"]["base:text"]).collect();
    let context = "tick 0 p:manual at 0,0,0 tier 3 by player of player from player";
    assert_eq!(texts, [context, "Some(Integer(1))", "Some(Integer(1))"]);
}

#[test]
fn odds_see_the_scenarios_world_and_leave_it_alone() {
    let folder = Folder::new();
    let mods = folder.hooked("p", &["after-place"], "");
    let lines = [
        "agent ada; as ada; tick 7; place p:manual 5 6 7; store p count 10; store p count 20 --at 5 6 7".into(),
        always("11 1", 1, "p:manual", "count"),
        always("11 21", 1, "p:manual at 5 6 7", "count"),
        always("Some(Integer(2))", 3, "p:manual", "read notes"),
        always("tick 7 p:manual at 1005,0,0 tier 3 by ada of ada from ada", 1, "p:manual", "context"),
        always("tick 7 p:manual at 1,-2,3 tier 3 by ada of ada from ada", 1, "p:manual at 1 -2 3", "context"),
        r#"storage p; expect json {"storage": {"count": 10, "notes": 1}}"#.into(),
    ];
    let result = scenario(&folder, &mods, &lines.join("; "));
    assert_eq!(result["passed"], true, "{result}");

    let missed = scenario(&folder, &mods, &format!("{}; {}", lines[0], always("11 21", 1, "p:manual", "count")));
    assert!(missed["help"].as_str().unwrap().ends_with("write `p:manual at 5 6 7`"), "{missed}");
    let wrong = scenario(&folder, &mods, &format!("{}; {}", lines[0], always("", 1, "p:automatic at 5 6 7", "count")));
    assert_eq!(wrong["actual"], "error: the block at 5 6 7 is `p:manual`, not `p:automatic`");
}

#[test]
fn odds_leave_a_disabled_mod_out() {
    let folder = Folder::new();
    let (mods, odds) =
        (folder.hooked("p", &["access"], "refuse"), "expect torch 100% of 1 run of crafting_table on coal / stick");
    assert!(scenario(&folder, &mods, odds)["actual"].as_str().unwrap().contains("refused by p"));
    assert_eq!(scenario(&folder, &mods, &format!("disable p; {odds}"))["passed"], true);
}

#[test]
fn a_machine_keeps_its_storage_from_job_to_job() {
    let folder = Folder::new();
    let mods = folder.probe("p", "");
    // Each craft is followed by a job that is waited for, or by one that is too long for that.
    for ticks in [3, u32::MAX] {
        let job = format!("give 1 {}; insert 1 stone 0 0 0; use 0 0 0", order(&format!("slowly {ticks}")));
        let odds = always("1 6", 1, "p:automatic at 0 0 0", "count");
        let result =
            scenario(&folder, &mods, &format!("place p:automatic 0 0 0; store p count 5 --at 0 0 0; {job}; {odds}"));
        assert_eq!(result["passed"], true, "{result}");
    }
}
