//! Plays as the README does. `craftbox build mods/bees` has to come first.

use std::path::Path;
use std::process::Command;

fn day(mods: &str, save: &Path) -> Vec<String> {
    let output = Command::new(env!("CARGO_BIN_EXE_bevy-game")).arg(mods).arg(save).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().map(Into::into).collect()
}

#[test]
fn a_mod_that_was_away_goes_on_where_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let save = folder.path().join("farm.json");
    let (mill, oven) = ("plot 0: block 1, farm:mill, idle", "plot 1: block 2, bakery:oven, idle");
    let (hive, bee) = ("plot 2: block 3, bees:hive, on a job that is due at tick 141", "creature: bees:bee");
    assert_eq!(
        day("mods", &save),
        ["day 1", mill, oven, hive, bee, "bag: 2 farm:flour", "bag: 1 bakery:bread", "bag: 1 bees:honey"]
    );

    let away = day("mods/bakery", &save);
    let missing = ["item bees:honey", "item bees:hive", "block bees:hive", "creature bees:bee"];
    assert_eq!(away[..4], missing.map(|what| format!("kept, though its mod is missing: the {what}")));
    assert_eq!(
        away[4..],
        ["day 2", mill, oven, hive, bee, "bag: 4 farm:flour", "bag: 2 bakery:bread", "bag: 1 bees:honey"]
    );

    // The waiting job gives 1 honey, and the next, with the second bee, 2.
    let hive = "plot 2: block 3, bees:hive, on a job that is due at tick 341";
    assert_eq!(
        day("mods", &save),
        ["day 3", mill, oven, hive, bee, bee, "bag: 6 farm:flour", "bag: 3 bakery:bread", "bag: 4 bees:honey"]
    );
}

#[test]
fn a_block_keeps_its_integer_when_a_mod_comes_before_it() {
    let folder = tempfile::tempdir().unwrap();
    let save = folder.path().join("farm.json");
    day("mods/bees", &save);
    let report = day("mods", &save);
    assert!(report[2].starts_with("plot 1: block 2, bees:hive"), "{report:?}");
    assert!(report[3].starts_with("plot 2: block 3, bakery:oven"), "{report:?}");
}
