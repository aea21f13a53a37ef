//! `plan` and `why`, for machines with tanks.

use craftbox_tests::root;
use serde_json::{Value as Json, json};

use crate::{Run, craftbox};

fn ask(args: &[&str], input: &str) -> Run {
    let refinery = root().join("tests/guide/refinery");
    let run = craftbox(&[args, &[refinery.to_str().unwrap()]].concat(), input);
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    run
}

fn fluid(id: &str, amount: u64) -> Json {
    json!({ "kind": "fluid", "id": id, "amount": amount })
}

#[test]
fn plan_suggests_the_spelling_of_a_fluid() {
    assert!(craftbox(&["plan", "watr", "1"], "").stderr.contains("did you mean `base:water`?"));
}

#[test]
fn plan_makes_fluids_and_totals_energy() {
    assert_eq!(
        ask(&["plan", "refinery:plastic", "8"], "").stdout,
        "8 refinery:plastic  (4 × refinery:plastic in refinery:press, drawing 400 base:power)
├─ 4 base:coal
└─ 160 refinery:gas  (3 × refinery:gas in refinery:cracker, drawing 114 base:power)
   ├─ 150 refinery:brine
   └─ 300 refinery:oil

raw materials:
  4 base:coal
  150 refinery:brine
  300 refinery:oil

drawn while the machines run:
  514 base:power

leftovers:
  20 refinery:gas
  90 refinery:tar
"
    );
}

#[test]
fn plan_takes_a_fluid_as_its_goal_or_as_given() {
    let plan = &ask(&["plan", "water", "500", "--json"], "").json()[0];
    assert_eq!((&plan["item"], &plan["kind"]), (&json!("base:water"), &json!("fluid")));
    assert_eq!((&plan["steps"][0]["recipe"], &plan["steps"][0]["times"]), (&json!("refinery:water"), &json!(3)));
    assert_eq!(plan["measured_leftovers"], json!([fluid("base:water", 100)]));

    assert!(
        ask(&["plan", "paper", "3", "--recipe", "refinery:paper"], "").stdout.contains("pumps:\n  400 base:water\n")
    );

    let plan = &ask(&["plan", "refinery:gas", "60", "--have", "water", "--json"], "").json()[0];
    assert_eq!(plan["measured_materials"], json!([fluid("base:water", 50), fluid("refinery:oil", 100)]));
    assert_eq!(plan["steps"][0]["needs"], plan["measured_materials"]);
    assert_eq!(plan["draws"], json!([{ "kind": "energy", "id": "base:power", "amount": 39 }]));
}

#[test]
fn why_names_what_a_machine_lacks() {
    let press = ["--machine", "refinery:press", "--grid"];
    let cracker = ["--machine", "refinery:cracker", "--tank", "100 refinery:oil", "--tank", "50 water"];
    for (machine, rest, words) in [
        (
            &press[..],
            &["wheat", "--tank", "40 water"][..],
            "would give base:paper, but\n  it needs 100 water, has 40\n",
        ),
        (&press, &["wheat", "--tank", "40 water"], "stalled: needs 100 water, has 40\n"),
        (&press, &["coal", "--tank", "40 refinery:gas"], "stalled: no power: it needs 5 power, has 0"),
        (&press, &["coal", "--want", "refinery:coke"], "it needs 20 tar, has 0\n  it is a closed recipe"),
        (&press, &["coal", "--want", "refinery:gas"], "it is made in refinery:cracker"),
        (
            &press,
            &["wheat", "--tank", "100 water", "--locked-to", "refinery:plastic"],
            "no match\nthe machine is locked",
        ),
        (&press, &["wheat", "--tank", "100 water", "--locked-to", "refinery:paper"], "gives: base:paper (recipe"),
        (&cracker, &["--tank", "gas=50 refinery:gas"], "stalled: there is no room"),
        (
            &cracker[..4],
            &[],
            "would give 60 refinery:gas, 30 refinery:tar, but\n  it needs 50 #refinery:coolants, has 0",
        ),
    ] {
        let said = ask(&[&["why"], machine, rest].concat(), "").stdout;
        assert!(said.contains(words), "{rest:?}: {said}");
    }
}

#[test]
fn why_explains_a_placed_machine() {
    let typed = "place refinery:press 0 0 0\ngive 1 wheat\ninsert 1 wheat 0 0 0\nfill 40 water 0 0 0\nwhy 0 0 0
        lock 0 0 0 refinery:plastic\nwhy 0 0 0\nlock 0 0 0 refinery:paper\nfill 60 water 0 0 0\ntick 2\nwhy 0 0 0
        place refinery:press 5 0 0\ngive 1 coal\ninsert 1 coal 5 0 0\nfill 20 refinery:tar 5 0 0\nwhy 5 0 0\n";
    let answers: Vec<_> = ask(&["play", "--json"], typed).json();
    let [short, locked, working, closed] =
        &Vec::from_iter(answers.iter().filter(|each| each["nearest"].is_array()))[..]
    else {
        panic!("{answers:#?}")
    };
    assert_eq!(short["stalled"], json!({ "reason": "no-input", "cause": "needs 100 water, has 40" }));
    assert_eq!(short["nearest"][0]["problems"][0]["problem"], "too-little");
    assert_eq!(
        (&locked["locked_to"], &locked["nearest"][0]["recipe"]),
        (&json!("refinery:plastic"), &locked["locked_to"])
    );
    assert_eq!(locked["nearest"][0]["problems"][0]["problem"], "wrong-item");
    assert_eq!((&working["stalled"], &working["nearest"]), (&Json::Null, &json!([])));
    assert_eq!(closed["stalled"]["reason"], "closed");
}
