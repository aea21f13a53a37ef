//! Measured things in `match`, `list` and `diff`.

use serde_json::{Value as Json, json};

use crate::diff::diff;
use crate::tanks::WORKS;
use crate::{Run, craftbox, mod_folder};

fn on_works(args: &[&str], input: &str) -> Run {
    craftbox(&[args, &[&mod_folder("w", WORKS).1]].concat(), input)
}

fn boiler(flags: &[&str], input: &str) -> Run {
    on_works(&[&["match", "--machine", "w:boiler"], flags].concat(), input)
}

#[test]
fn match_shows_what_a_craft_does_to_tanks() {
    let flags = ["--tank", "100 water", "--group", "fuel=2 w:peat"];
    assert_eq!(
        boiler(&flags, "").stdout,
        "no item (recipe w:steam); needs 100 base:water; draws 5 base:power a tick; yields 200 w:steam; 20 ticks of work\n"
    );
    let answer = boiler(&[&flags[..], &["--json"]].concat(), "").json().remove(0);
    assert_eq!(answer["yields"], json!([{ "tank": "steam", "kind": "fluid", "id": "w:steam", "amount": 200 }]));
    assert_eq!(json!([answer["matches"], answer["draws"][0]["amount"]]), json!([["w:steam"], 5]));
    let closed = on_works(&["match", "--machine", "w:press", "--grid", "coal", "--json"], "").json().remove(0);
    assert_eq!(json!([closed["recipe"], closed["closed"]]), json!(["w:gem", true]));
}

#[test]
fn match_says_what_is_lacking_and_each_line_starts_afresh() {
    let lines = "{\"grid\": [null]}\n{\"tanks\": [\"60 water\"]}\n{\"tanks\": [\"water=60 water\", \"10 power\"]}\n{\"tanks\": 5}";
    let run = boiler(&["--json", "--tank", "40 water"], lines);
    let answers = run.json();
    assert_eq!(answers[0]["stalled"], json!({ "reason": "no-input", "cause": "needs 100 water, has 40" }));
    assert_eq!(
        json!([answers[1]["stalled"]["reason"], answers[2]["recipe"], run.status]),
        json!(["no-power", "w:steam", 1])
    );
    assert!(answers[3]["error"].as_str().unwrap().contains("line 4: expected \"tanks\""));
}

#[test]
fn match_refuses_supplies_that_do_not_fit() {
    for (flag, value, words) in [
        ("--tank", "hot=5 water", "no tank `hot`"),
        ("--tank", "power=5 water", "is for energy"),
        ("--tank", "4001 water", "its capacity is 4000"),
        ("--tank", "99999999999999999999999 water", "must be from 1 to"),
        ("--tank", "water 40", "write `40 water`"),
        ("--group", "w:peat", "names no slot group"),
        ("--group", "fuel=stick", "do not take `base:stick`"),
        ("--group", "chips=3 w:turbo", "no room for 3 w:turbo"),
    ] {
        let run = boiler(&[flag, value], "");
        assert!(run.status == 1 && run.stderr.contains(words), "{value}: {}", run.stderr);
    }
}

#[test]
fn list_shows_kinds_tags_and_equipment() {
    for (what, start, words) in [
        ("kinds", "fluid", "fluid yes 3"),
        ("tags", "w:wet", "fluid base:water, w:steam"),
        ("machines", "w:boiler", "speed 2; input tank water: 4000 fluid; output tank steam: 400 fluid"),
        ("machines", "w:sieve", "tool group mesh: 1 slot (base:hammer), worn by 7"),
        ("recipes", "w:steam", "100 base:water, 5 base:power a tick 200 w:steam 20 ticks"),
        ("recipes", "w:gem", "closed"),
        ("ids", "item", "w:peat fuel (solid): gives 60 base:power"),
        ("ids", "item", "w:turbo upgrade: speed +50%"),
        ("ids", "block", "w:vat store tank main: 500 fluid (base:water, w:steam)"),
    ] {
        let text = on_works(&["list", what], "").stdout;
        let mut rows = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
        assert!(rows.any(|row| row.starts_with(start) && row.contains(words)), "{words}\n{text}");
    }
    let tags = on_works(&["list", "tags", "--json"], "").json().remove(0);
    assert_eq!(
        tags["measured_tags"],
        json!([{ "id": "w:wet", "kind": "fluid", "members": ["base:water", "w:steam"] }])
    );
}

fn changed(content: &str) -> Json {
    diff(&[&mod_folder("w", WORKS).1, &mod_folder("w", content).1, "--inputs", "300"])
}

#[test]
fn diff_sees_each_change_in_definitions_and_in_behaviour() {
    for (old, new, definition, machine, before, after) in [
        ("\"100 base:water", "\"90 base:water", "w:steam", "w:boiler", "", ""),
        ("\"5 base:power", "\"4 base:power", "w:steam", "w:boiler", "", ""),
        ("200 steam", "201 steam", "w:steam", "w:boiler", "fills 200 w:steam", "fills 201 w:steam"),
        ("speed = 2", "speed = 1.9", "w:boiler", "w:boiler", "in 10 ticks", "in 11 ticks"),
        ("speed = 0.5", "speed = 1.5", "w:turbo", "w:boiler", "in 7 ticks", "in 4 ticks"),
        ("60 base:power", "70 base:power", "w:peat", "w:boiler", "", ""),
        ("capacity = 400,", "capacity = 150,", "w:boiler", "w:boiler", "", "no room"),
        ("wear = 7", "wear = 8", "w:sieve", "w:sieve", "damage\":7", "damage\":8"),
    ] {
        let found = changed(&WORKS.replace(old, new));
        assert_eq!(found["definitions"][0]["id"], definition, "{new}");
        let first = &found["behaviour"][0];
        let says = |side: &str, words| first[side].as_str().is_some_and(|text| text.contains(words));
        assert!(first["subject"] == machine && says("old", before) && says("new", after), "{new}: {first}");
        assert_eq!(first["input"]["tanks"][0].as_str().map(|tank| tank.ends_with("base:water")), Some(true), "{first}");
    }
}

#[test]
fn diff_sees_a_tag_of_fluids_and_takes_a_rename_for_no_more() {
    let found = changed(&WORKS.replace("\"steam\"] }", "\"steam\", \"oil\"] }"));
    assert!(found["definitions"].as_array().unwrap().iter().any(|change| change["kind"] == "fluid tag"), "{found}");

    let renamed = WORKS.replace("steam = {}", "vapour = { renamed_from = ['steam'] }");
    let found = changed(&renamed.replace("200 steam", "200 vapour").replace("\"steam\"] }", "\"vapour\"] }"));
    assert_eq!(
        json!([found["definitions"][0]["change"], found["definitions"][1], found["behaviour"]]),
        json!(["renamed", null, []])
    );
    assert_eq!(changed(WORKS)["same"], true);
}
