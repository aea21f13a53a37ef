//! `inspect` says why a machine has stalled.

use serde_json::{Value as Json, json};

use crate::play::play;
use crate::{Folder, craftbox, order};

fn stall(args: &[&str], script: &str) -> Json {
    play(args, &format!("{script}; inspect 0 0 0")).pop().unwrap()["stalled"].take()
}

fn loaded(machine: &str, count: u32, stack: &str) -> String {
    format!("place {machine} 0 0 0; give {count} {stack}; insert {count} {stack} 0 0 0")
}

#[test]
fn it_gives_each_reason_and_again_after_reopening() {
    let folder = Folder::new();
    let mods = folder.hooked("p", &["before-craft"], "refuse");
    folder.write("p/content.toml", "machines.small = { automatic = true, output_slots = 1, categories = ['c'] }\nrecipes.r = { category = 'c', structure = 'shapeless', inputs = ['base:salt'], outputs = ['base:cake'] }");
    for (number, (always, setup, reason, cause)) in [
        ("", loaded("furnace", 1, "stick"), "no-recipe", "no recipe matches its inputs"),
        ("", loaded("p:automatic", 1, "stick"), "no-recipe", "its processor makes nothing"),
        ("disable p", loaded("p:small", 2, "salt"), "no-room", "no room for the outputs"),
        ("", loaded("furnace", 1, "iron_ore"), "refused", "refused by p: Some(\"base:iron_ingot_from_ore\")"),
        ("", loaded("p:automatic", 1, &order("panic")), "fault", "on purpose"),
        ("disable p", loaded("p:automatic", 1, &order("nothing")), "disabled", "the mod p is disabled"),
    ]
    .into_iter()
    .enumerate()
    {
        let args = [&*mods, "--world", &folder.path(&format!("{number}.db"))];
        for script in [format!("{always}; {setup}; tick 5; tick"), format!("{always}; tick")] {
            let found = stall(&args, &script);
            assert!(found["reason"] == reason && found["cause"].as_str().unwrap().contains(cause), "{script}: {found}");
        }
        let text = craftbox(&[&["play"], &args[..]].concat(), &format!("{always}\ntick\ninspect 0 0 0")).stdout;
        assert!(text.lines().any(|line| line.starts_with("stalled: ") && line.contains(cause)), "{text}");
    }
}

#[test]
fn a_reason_goes_when_its_cause_does() {
    let folder = Folder::new();
    let mods = folder.probe("p", "");
    let faulty = format!("{}; tick", loaded("p:automatic", 1, &order("panic")));
    let disabled = format!("disable p; {}; tick", loaded("p:automatic", 1, &order("slowly 9")));
    let by_hand = format!("{}; use 0 0 0", loaded("p:manual", 1, &order("panic")));
    for (script, reason) in [
        ("place furnace 0 0 0; tick".into(), Json::Null),
        (format!("{}; tick", loaded("furnace", 1, "iron_ore")), Json::Null),
        (loaded("p:automatic", 1, &order("nothing")), Json::Null),
        (format!("{faulty}; share 0 0 0 everybody; tick"), json!("fault")),
        (format!("{faulty}; take 0 0 0 0"), Json::Null),
        (format!("{faulty}; break 0 0 0; {}", loaded("p:automatic", 1, &order("panic"))), Json::Null),
        (format!("{disabled}; enable p"), Json::Null),
        (format!("{disabled}; enable p; tick"), Json::Null),
        (by_hand.clone(), json!("fault")),
        (format!("{by_hand}; take 0 0 0 0; give 1 stick; insert 1 stick 0 0 0; use 0 0 0"), json!("no-recipe")),
    ] {
        assert_eq!(stall(&[&mods], &script)["reason"], reason, "{script}");
    }
    assert_eq!(stall(&[&mods, "--limit", "faults=1"], &format!("{by_hand}; use 0 0 0"))["reason"], "quarantined");
}
