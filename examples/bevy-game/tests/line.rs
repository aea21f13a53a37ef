//! Runs the powered line as the README does.

use std::process::Command;

#[test]
fn it_makes_ingots_and_shows_its_progress() {
    let arguments = ["../../guest-examples/base", "../../guest-examples/mods/ore_works", "600"];
    let output = Command::new(env!("CARGO_BIN_EXE_line")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let picture = String::from_utf8(output.stdout).unwrap();
    assert!(picture.contains("│ 2 iron_ingot"), "{picture}");
    assert_eq!(picture.matches('%').count(), 3, "three machines are at work in\n{picture}");
}
