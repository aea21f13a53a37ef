//! `play --world` and `craftbox save`, and saves that are cut short.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use craftbox::{OnMissing, World};
use serde_json::json;

use crate::play::play;
use crate::{command, craftbox, mod_folder};

#[test]
fn a_world_survives_the_removal_and_return_of_a_mod() {
    let ((folder, gems), (_other, empty)) =
        (mod_folder("gems", "items.ruby = {}\nblocks.safe.slots = 1"), mod_folder("empty", ""));
    let file = folder.path().join("w.db").to_str().unwrap().to_owned();
    play(
        &[&gems, "--world", &file],
        "give 3 gems:ruby; agent bot; as bot; place gems:safe 1 2 3; save; as player; give 1 coal; quit --discard",
    );
    let saved = |args: &[&str]| craftbox(&[&["save"], args, &["--json"]].concat(), "").json().remove(0);
    let ruby = saved(&["inspect", &file])["registries"]["item"]["gems:ruby"].clone();
    assert!(ruby.is_u64());

    assert_eq!(
        saved(&["check", &file, &empty])["entries"]["gems"][0],
        json!({ "change": "missing", "kind": "item", "id": "gems:ruby", "integer": ruby, "stacks": 1, "blocks": 0 })
    );
    assert_eq!(craftbox(&["play", &empty, "--world", &file, "--missing", "refuse"], "").status, 1);
    assert_eq!(
        play(&[&empty, "--world", &file], "inventory; give 1 stick")[0]["inventory"],
        json!([{ "item": "gems:ruby", "count": 3, "missing": true }])
    );
    let back = play(&[&gems, "--world", &file], "inventory; inspect 1 2 3");
    assert_eq!(
        (&back[0]["inventory"], &back[1]["owner"]),
        (&json!([{ "item": "gems:ruby", "count": 3 }, { "item": "base:stick", "count": 1 }]), &json!("bot"))
    );

    assert!(saved(&["purge", &file])["error"].as_str().unwrap().starts_with("name the mods to keep"));
    let backup = saved(&["purge", &file, &empty])["backup"].as_str().unwrap().to_owned();
    assert_eq!([&file, &backup].map(|file| saved(&["inspect", file])["blocks"].clone()), [0, 1]);
    assert!(craftbox(&["save", "check", &file, &empty], "").stdout.contains("nothing is missing"));
    assert!(
        saved(&["inspect", &format!("{gems}/mod.toml")])["error"].as_str().unwrap().ends_with("not a craftbox save")
    );
}

const CHESTS: u32 = 30;

/// Puts one coal in every chest and lets one tick pass, without saving.
fn one_generation() -> String {
    format!("give {CHESTS} coal\n{}tick\n", (0..CHESTS).map(|x| format!("insert 1 coal {x} 0 0\n")).collect::<String>())
}

/// A folder, a mod's path to play with, and a world of empty chests.
fn world_of_chests() -> (tempfile::TempDir, String, String) {
    let (folder, empty) = mod_folder("empty", "");
    let file = folder.path().join("w.db").to_str().unwrap().to_owned();
    play(&[&empty, "--world", &file], &(0..CHESTS).map(|x| format!("place chest {x} 0 0\n")).collect::<String>());
    (folder, empty, file)
}

/// The world's generation, having checked that all of it is of that one.
fn generation(file: &str) -> u64 {
    let runtime = craftbox_tests::guests::base().load().unwrap();
    let world = World::open(runtime, Path::new(file), OnMissing::Keep).unwrap().world;
    let coal: Vec<u64> = world
        .blocks()
        .map(|chest| chest.inputs().iter().flatten().map(|stack| u64::from(stack.count())).sum())
        .collect();
    assert_eq!(coal, [world.state().current_tick(); CHESTS as usize]);
    world.state().current_tick()
}

#[test]
fn a_process_killed_while_saving_leaves_the_old_world_or_the_new() {
    let (_folder, empty, file) = world_of_chests();
    let (mut rng, mut before, mut outcomes) = (fastrand::Rng::with_seed(1), 0, [0; 2]);
    // Follows how long a save takes here, so that the kills fall on both sides of its commit.
    let mut window = Duration::from_millis(2);
    for _ in 0..200 {
        let mut child = command(&["play", &empty, "--world", &file, "--json"]).spawn().unwrap();
        let (mut stdin, stdout) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        stdin.write_all(one_generation().as_bytes()).unwrap();
        let mut answers = stdout.lines().map(Result::unwrap);
        assert!(answers.any(|line| line.contains("\"tick\"")));
        stdin.write_all(b"save\n").unwrap();
        let moment = Instant::now() + window.mul_f64(rng.f64());
        while Instant::now() < moment {
            std::thread::yield_now();
        }
        child.kill().and_then(|()| child.wait()).unwrap();

        let (after, said_saved) = (generation(&file), answers.next().is_some());
        assert!(after == before + 1 || after == before && !said_saved, "from {before} to {after}");
        outcomes[(after - before) as usize] += 1;
        (window, before) = (window.mul_f64(if after == before { 1.2 } else { 1.0 / 1.2 }), after);
    }
    assert!(outcomes.iter().all(|&count| count > 0), "{outcomes:?}");
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_world() {
    let (_folder, empty, file) = world_of_chests();
    let large = format!("give 1 stick {{\"base:text\": \"{}\"}}\n", "x".repeat(200_000));
    // In blocks of 512 bytes: no room for the journal, for some of it, and then none for the file to grow.
    for limit in [0, 9, 200] {
        let script = format!("trap '' XFSZ; ulimit -f {limit}; exec \"$@\"");
        let craftbox = crate::command(&["play", &empty, "--world", &file, "--json"]);
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, "sh"]).arg(craftbox.get_program()).args(craftbox.get_args());
        let run = crate::run(shell, &format!("{}{large}save\nquit --discard", one_generation()));
        assert!(
            run.status == 1
                && run.json().iter().rev().nth(1).unwrap()["error"].as_str().unwrap().starts_with("the save"),
            "{}",
            run.stderr
        );
        assert_eq!(generation(&file), 0);
    }
    play(&[&empty, "--world", &file], &format!("{}{large}", one_generation()));
    assert_eq!(generation(&file), 1);
}
