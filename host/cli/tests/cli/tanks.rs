//! Tanks, slot groups and a machine's controls, in the console and in scenarios.

use craftbox_tests::root;
use serde_json::{Value as Json, json};

use crate::play::play;
use crate::{Folder, craftbox, mod_folder, order};

/// The mod `w`.
pub const WORKS: &str = r##"
entries.fluid = { steam = {}, oil = {} }
tags.wet = { kind = "fluid", members = ["base:water", "steam"] }
items.peat.fuel = { category = "solid", gives = "60 base:power" }
items.turbo.upgrade = { speed = 0.5 }
blocks.vat.tanks.main = { kind = "fluid", capacity = 500, role = "store", filter = ["#wet"] }

[machines.boiler]
automatic = true
categories = ["boiling"]
speed = 2
tanks.water = { kind = "fluid", capacity = 4000, role = "input" }
tanks.steam = { kind = "fluid", capacity = 400, role = "output" }
tanks.power = { kind = "energy", capacity = 1000, role = "input" }
slot_groups.fuel = { role = "fuel" }
slot_groups.chips = { role = "upgrade", slots = 2 }

[recipes.steam]
category = "boiling"
needs = ["100 base:water"]
draws = ["5 base:power"]
yields = ["200 steam"]
ticks = 20

[machines.press]
automatic = true
categories = ["pressing"]

[recipes.nuggets]
category = "pressing"
structure = "shapeless"
inputs = ["base:iron_ingot"]
outputs = ["9 base:iron_nugget"]
ticks = 40

[recipes.bucket]
category = "pressing"
structure = "shapeless"
inputs = ["3 base:iron_ingot"]
outputs = ["base:bucket"]
ticks = 10
priority = -1

[recipes.gem]
category = "pressing"
structure = "shapeless"
inputs = ["base:coal"]
outputs = ["base:diamond"]
closed = true

[machines.sieve]
categories = ["sieving"]
tanks.water = { kind = "fluid", capacity = 100, role = "input" }
slot_groups.mesh = { role = "tool", filter = ["base:hammer"], wear = 7 }

[recipes.flint]
category = "sieving"
structure = "shapeless"
inputs = ["base:gravel"]
needs = ["30 base:water"]
outputs = [{ item = "base:flint", chance = 0.4 }]
ticks = 5
"##;

fn works(script: &str) -> Vec<Json> {
    play(&[&mod_folder("w", WORKS).1], script)
}

fn last(script: &str) -> Json {
    works(script).pop().unwrap()
}

/// The result of one scenario, whose lines are divided by `; `.
fn scenario(lines: &str, flags: &[&str]) -> Json {
    let (folder, (_kept, path)) = (Folder::new(), mod_folder("w", WORKS));
    let file = folder.write("s.scenario", lines.replace("; ", "\n"));
    craftbox(&[&["test", "--json", &path, "--scenario", &file], flags].concat(), "").json()[0]["scenarios"][0].take()
}

#[track_caller]
fn assert_passes(lines: &str) {
    let result = scenario(lines, &[]);
    assert_eq!(result["passed"], true, "{result}");
}

const BOILER: &str = "place w:boiler 0 0 0; fill 150 water 0 0 0";
const PRESS: &str = "place w:press 0 0 0; give 1 iron_ingot; insert 1 iron_ingot 0 0 0";

#[test]
fn fill_and_drain_move_what_they_can() {
    let answers = works(
        "place w:vat 0 0 0; fill 600 water 0 0 0; drain 120 water 0 0 0; inspect 0 0 0; drain 999 water 0 0 0 main; inspect 0 0 0",
    );
    assert_eq!([1, 2, 4].map(|line| answers[line]["moved"].as_u64().unwrap()), [500, 120, 380]);
    let tank = |id: Json, amount| json!({ "main": { "id": id, "amount": amount, "capacity": 500, "kind": "fluid", "role": "store" } });
    assert_eq!((&answers[3]["tanks"], &answers[5]["tanks"]), (&tank(json!("base:water"), 380), &tank(Json::Null, 0)));
}

#[test]
fn bad_lines_name_their_cause_and_change_nothing() {
    let bad = [
        ("fill 5 water 0 0 0 wter", "no tank `wter`; the block has `water`, `steam`, `power`"),
        ("drain 5 water 0 0 0 wter", "no tank `wter`"),
        ("fill 5 water 0 0 0 power", "the tank `power` is for energy, and `base:water` is fluid"),
        ("fill 5 w:oil 0 0 0", "holds `base:water`, which does not mix with `w:oil`"),
        ("fill 5 w:oil 1 0 0", "no tank for the fluid `w:oil`"),
        ("fill 5 w:oil 1 0 0 main", "a filter that leaves out `w:oil`"),
        ("fill 5 water 1 0 0", "it holds 500 of 500"),
        ("fill 5 water 2 0 0", "has no tank"),
        ("fill 5 water 9 9 9", "no block"),
        ("fill 5 watr 0 0 0", "did you mean `base:water`?"),
        ("fill 5 water 0 0 0 --kind item", "`item` is not a measured kind"),
        ("fill 0 water 0 0 0", "must be from 1"),
        ("fill -5 water 0 0 0", "invalid value '-5'"),
        ("fill 18446744073709551615 water 0 0 0", "must be from 1 to 1000000000000000"),
        ("drain 99999999999999999999 water 0 0 0", "too large"),
        ("drain 5 power 0 0 0", "holds no `base:power`"),
        ("drain 5 water 0 0 0 steam", "the tank `steam` holds no `base:water`"),
        ("speed 0 0 0 0", "a speed cannot be 0"),
        ("speed 0 0 0 -1", "a speed cannot be -1"),
        ("speed 0 0 0 NaN", "a speed cannot be NaN"),
        ("speed 0 0 0 1e30", "to 1000000"),
        ("speed 1 0 0 2", "not a machine"),
        ("pause 2 0 0", "not a machine"),
        ("lock 0 0 0 w:gem", "does not make the recipe `w:gem`"),
        ("unlock 0 0 0", "is not locked"),
        ("open w:steam", "open to all"),
        ("open w:gem nobody", "no agent `nobody`"),
        ("insert 1 coal 0 0 0 --group fule", "no slot group `fule`; the block has `fuel`, `chips`"),
        ("insert 1 coal 0 0 0 --group fuel", "the fuel slots `fuel` do not take `base:coal`"),
        ("insert 1 coal 0 0 0 0 --group fuel", "cannot be used with"),
        ("take 2 0 0 --group fuel", "the block has none"),
    ];
    let (look, lines) = ("inspect 0 0 0; inspect 1 0 0; inventory", bad.map(|(line, _)| line).join("; "));
    let setup = format!("{BOILER}; place w:vat 1 0 0; fill 500 water 1 0 0; place chest 2 0 0; give 1 coal");
    let answers = works(&format!("{setup}; {look}; {lines}; {look}"));
    for ((line, words), answer) in bad.iter().zip(&answers[9..]) {
        assert!(answer["error"].as_str().is_some_and(|error| error.contains(words)), "{line}: {answer}");
    }
    assert_eq!(answers[6..9], answers[9 + bad.len()..]);
}

#[test]
fn a_stranger_may_not_touch_tanks_or_controls() {
    let lines = "fill 1 water 0 0 0; drain 1 water 0 0 0; lock 0 0 0 w:steam; pause 0 0 0; take 0 0 0 --group fuel";
    for answer in &works(&format!("{BOILER}; agent bob; as bob; {lines}"))[4..] {
        assert!(answer["error"].as_str().unwrap().contains("it is player's"), "{answer}");
    }
}

#[test]
fn an_id_of_two_kinds_needs_its_kind() {
    let content = "entries.fluid.mana = {}\nentries.energy.mana = {}\nblocks.jar.tanks.t = { kind = 'energy', capacity = 9, role = 'store' }";
    let answers = play(
        &[&mod_folder("m", content).1],
        "place m:jar 0 0 0; fill 5 m:mana 0 0 0; fill 5 m:mana 0 0 0 --kind energy",
    );
    assert!(answers[1]["error"].as_str().unwrap().contains("`--kind energy`"), "{}", answers[1]);
    assert_eq!(answers[2]["moved"], 5);
}

#[test]
fn tick_and_inspect_say_why_a_job_waits() {
    let script = format!("{BOILER}; fill 40 power 0 0 0; tick 50; inspect 0 0 0");
    let answers = works(&script);
    let stall = json!({ "reason": "no-power", "mod": null, "cause": "no power: it needs 10 power, has 0" });
    assert_eq!((&answers[3]["stalled"][0]["reason"], &answers[4]["stalled"]), (&stall["reason"], &stall));
    let seen = ["status", "speed", "progress"].map(|key| &answers[4][key]);
    assert_eq!(json!([seen, answers[4]["job"]["ticks_left"]]), json!([["no-power", 2, 0.4], 6]));

    let text = craftbox(&["play", &mod_folder("w", WORKS).1], &script.replace("; ", "\n")).stdout;
    for line in [
        "tank water: 50 base:water (fluid input, capacity 4000)",
        "group fuel: empty",
        "speed: 2",
        "job: 6 ticks left, working on the recipe w:steam",
        "progress: 40%",
        "stalled: no power: it needs 10 power, has 0",
    ] {
        assert!(text.lines().any(|printed| printed == line), "{line}\n{text}");
    }
}

#[test]
fn fuel_and_upgrades_go_in_and_out_of_their_groups() {
    assert_passes(&format!(
        r#"{BOILER}; give 5 w:peat; insert 5 w:peat 0 0 0 --group fuel; tick 11; expect tank 0 0 0 steam 200 w:steam; expect tank 0 0 0 power 20; expect group 0 0 0 fuel 3 w:peat; expect status 0 0 0 no-input needs 100 water, has 50; give 3 w:turbo; insert 3 w:turbo 0 0 0 --group chips; expect json {{"moved": 2}}; inspect 0 0 0; expect json {{"speed": 4, "slot_groups": {{"fuel": [{{"item": "w:peat", "count": 3}}]}}}}; take 0 0 0 --group chips; expect inventory 3 w:turbo; expect group 0 0 0 chips nothing"#
    ));
}

#[test]
fn speed_and_pause_move_the_end_of_a_job() {
    assert_passes(&format!(
        r#"{PRESS}; expect status 0 0 0 ready; tick 11; expect status 0 0 0 working; pause 0 0 0; tick 500; expect status 0 0 0 paused; inspect 0 0 0; expect json {{"paused": true, "progress": 0.25, "job": {{"ticks_left": 30}}}}; resume 0 0 0; speed 0 0 0 3; tick 9; expect outputs 0 0 0 nothing; tick; expect outputs 0 0 0 9 iron_nugget; inspect 0 0 0; expect json {{"speed": 3, "status": "no-input", "stalled": null}}"#
    ));
}

#[test]
fn a_locked_machine_makes_nothing_else() {
    let locked = format!("{PRESS}; lock 0 0 0 w:bucket; tick 100");
    let seen = last(&format!("{locked}; inspect 0 0 0"));
    assert_eq!(json!([seen["locked"], seen["choice"], seen["status"]]), json!([true, "w:bucket", "no-input"]));
    assert_passes(&format!(
        "{locked}; give 2 iron_ingot; insert 2 iron_ingot 0 0 0; tick 11; expect outputs 0 0 0 bucket"
    ));
    for line in ["unlock 0 0 0", "lock 0 0 0 none"] {
        assert_passes(&format!("{locked}; {line}; tick 41; expect outputs 0 0 0 9 iron_nugget"));
    }
}

#[test]
fn a_closed_recipe_opens_for_one_agent() {
    assert_passes(
        r#"agent bob; place w:press 0 0 0; give 3 coal; insert 3 coal 0 0 0; open w:gem bob; tick; expect json {"stalled": [{"reason": "closed"}]}; expect status 0 0 0 closed w:gem; open w:gem; expect status 0 0 0 ready; tick; close w:gem; tick 5; expect outputs 0 0 0 diamond; expect status 0 0 0 closed"#,
    );
}

#[test]
fn inspecting_a_plain_machine_calls_no_mod() {
    let (folder, stack) = (Folder::new(), order("panic"));
    let script = format!("place p:automatic 0 0 0; give 1 {stack}; insert 1 {stack} 0 0 0; inspect 0 0 0; stats");
    assert_eq!(play(&[&folder.probe("p", "")], &script)[4]["mods"][0]["faults"], 0);
}

#[test]
fn wrong_expectations_fail_and_say_what_is_there() {
    for (line, actual) in [
        ("expect tank 0 0 0 water 149", "150 base:water"),
        ("expect tank 0 0 0 water 150 w:oil", "150 base:water"),
        ("expect tank 0 0 0 water nothing", "150 base:water"),
        ("expect tank 0 0 0 steam 1 w:steam", "nothing"),
        ("expect tank 0 0 0 milk 0", "no tank `milk`"),
        ("expect tank 0 0 0 water", "write `expect tank X Y Z NAME AMOUNT [ID]`"),
        ("expect group 0 0 0 fuel w:peat", "nothing"),
        ("expect status 0 0 0 working", "no-power: no power"),
        ("expect status 0 0 0 no-power has 7", "has 0"),
        ("expect status 0 0 0 nopower", "a status is one of"),
        ("expect w:steam 100% of 5 runs of w:boiler with 40 water", "needs 100 water, has 40"),
        ("expect w:steam 100% of 5 runs of w:boiler with 5000 water", "its capacity is 4000"),
        ("expect 100 w:steam 100% of 5 runs of w:boiler with 100 water, 100 power", "0 of 5"),
        ("expect flint 40% of 500 runs of w:sieve on gravel with 30 water", "no tool in `mesh`"),
        ("expect flint 60% of 500 runs of w:sieve on gravel with 30 water, mesh=hammer", "of 500"),
    ] {
        let result = scenario(&format!("{BOILER}; {line}"), &[]);
        assert!(result["line"] == 3 && result["actual"].as_str().unwrap().contains(actual), "{line}: {result}");
    }
}

#[test]
fn odds_start_each_run_with_the_same_supplies() {
    let sieve = "place w:sieve 0 0 0; fill 40 water 0 0 0; give 1 hammer; insert 1 hammer 0 0 0 --group mesh";
    let lines = format!(
        "expect flint 40% of 500 runs of w:sieve on gravel with 30 water, mesh=hammer; expect 200 w:steam 100% of 20 runs of w:boiler with 100 water, 10 power; {sieve}; expect flint 40% of 500 runs of w:sieve at 0 0 0 on gravel; expect flint 40% of 500 runs of w:sieve at 0 0 0 on gravel with 100 water; expect tank 0 0 0 water 40"
    );
    // Jobs are run only if some mod has code.
    for flags in [&[][..], &["--examples"]] {
        let result = scenario(&lines, flags);
        assert_eq!(result["passed"], true, "{result}");
    }
}

#[test]
fn wrong_odds_point_to_the_placed_machine_only_if_they_hold_there() {
    let help_with = |product| {
        let odds = format!("expect {product} 100% of 5 runs of w:press on 3 iron_ingot");
        let mut result = scenario(&format!("place w:press 1 2 3; lock 1 2 3 w:bucket; {odds}"), &[]);
        assert_eq!(result["passed"], false, "{result}");
        result["help"].take()
    };
    assert!(help_with("bucket").as_str().unwrap().ends_with("write `w:press at 1 2 3`"));
    assert_eq!(help_with("diamond"), Json::Null);
}

#[test]
fn a_recording_expects_tanks_and_groups() {
    let (folder, (_kept, path)) = (Folder::new(), mod_folder("w", WORKS));
    let file = folder.path("r.scenario");
    play(
        &[&path, "--record", &file],
        &format!("{BOILER}; give 2 w:peat; insert 2 w:peat 0 0 0; speed 0 0 0 0.7; tick 4; inspect 0 0 0; tick 20"),
    );
    let recorded = std::fs::read_to_string(&file).unwrap();
    for line in ["expect tank 0 0 0 steam 200 w:steam", "expect group 0 0 0 fuel nothing"] {
        assert!(recorded.contains(line), "{recorded}");
    }
    assert_eq!(craftbox(&["test", &path, "--scenario", &file], "").status, 0);
}

#[test]
fn a_count_in_another_form_gets_a_hint() {
    let answers =
        works("give 2x salt; give salt 2; insert salt x2 0 0 0; fill water 40 0 0 0; give salt; insert salt 5 0 0");
    let hints =
        ["write `2 salt`", "write `2 salt`", "write `2 salt`", "write `40 water`", "write `give ", "write `insert "];
    for (answer, hint) in answers.iter().zip(hints) {
        assert!(answer["error"].as_str().unwrap().contains(hint), "{answer}");
    }
}

#[test]
fn ore_works_is_short_clean_and_passes_its_scenarios() {
    let folder = root().join("guest-examples/mods/ore_works");
    assert!(std::fs::read_to_string(folder.join("content.toml")).unwrap().lines().count() < 100);
    let path = folder.to_str().unwrap();
    assert_eq!(craftbox(&["check", "--json", path], "").json()[0]["diagnostics"], json!([]));
    let tested = craftbox(&["test", path], "").stdout;
    assert!(tested.ends_with("4 passed, 0 failed\n"), "{tested}");
}
