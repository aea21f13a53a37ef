//! `craftbox play` on a pipe.

use serde_json::{Value as Json, json};

use crate::craftbox;

/// Commands are divided by `; `.
pub fn play(args: &[&str], script: &str) -> Vec<Json> {
    let run = craftbox(&[&["play", "--json"], args].concat(), &script.replace("; ", "\n"));
    let answers = run.json();
    assert_eq!(run.status, i32::from(answers.iter().any(|answer| answer.get("error").is_some())), "{}", run.stderr);
    answers
}

#[test]
fn an_agent_builds_and_owns_what_it_places() {
    let script = "agent bot; as bot; give 2 chest; place chest -1 0 0; place base:stone 0 0 0; inspect -1 0 0; inspect 0 0 0; inventory; as player; break -1 0 0";
    let answers = play(&[], script);
    let seen = |answer: &Json| json!([answer["block"], answer["owner"], answer["built_by"]]);
    assert_eq!(
        [seen(&answers[5]), seen(&answers[6])],
        [json!(["base:chest", "bot", "bot"]), json!(["base:stone", null, "bot"])]
    );
    assert_eq!(answers[7], json!({ "inventory": [{ "item": "base:chest", "count": 1 }] }));
    assert_eq!(answers[9], json!({ "error": "`player` may not break `base:chest`: it is bot's" }));
}

#[test]
fn with_no_arguments_it_plays_on_the_example_mods() {
    let script = r#"place auto_anvil:auto_anvil 0 0 0; give 1 iron_pickaxe {"craftbox:damage": 100}; give 1 auto_anvil:duct_tape; # a comment; ; insert 1 iron_pickaxe 0 0 0; insert 1 auto_anvil:duct_tape 0 0 0 1; tick 11; inspect 0 0 0; tick 50; take 0 0 0; inventory; quit; inventory"#;
    let answers = play(&[], script);
    assert_eq!((answers.len(), &answers[6]["job"]["ticks_left"]), (11, &json!(50)));
    assert_eq!(
        answers[9]["inventory"],
        json!([{ "item": "base:iron_pickaxe", "count": 1, "data": { "craftbox:damage": 75 } }])
    );
}

#[test]
fn a_seed_fixes_the_drops() {
    let drops = |seed| {
        play(
            &["--seed", seed],
            "place gold_pan:gold_pan 0 0 0; give 64 gravel; insert 64 gravel 0 0 0; use 0 0 0 64; inspect 0 0 0",
        )
    };
    assert_eq!((drops("1"), &drops("1")[3]), (drops("1"), &json!({ "crafts": 64 })));
    assert_ne!(drops("1"), drops("2"));
}

#[test]
fn a_refused_or_mistyped_command_names_the_cause_and_changes_nothing() {
    let setup = "agent bob; as bob; place chest 9 9 9; as player; give 3 coal; place furnace 0 0 0; place stone 1 0 0";
    let look = "inventory; built; built bob; agents; inspect 0 0 0; inspect 9 9 9; tick 0";
    let mistakes = [
        ("plaec stone 2 0 0", "did you mean `place`?"),
        ("/bin/tick", "unknown command"),
        ("place ston 2 0 0", "did you mean `base:stone`?"),
        ("place stone 2 0", "<Z>"),
        ("place stone 2 0 up", "invalid value 'up'"),
        ("place stone 0 0 0", "already a block at 0 0 0"),
        ("give 0 coal", "invalid value '0'"),
        ("give coal", "write `give <COUNT> <ITEM> [DATA]`"),
        ("give 1 Base:Coal", "write `base:coal`"),
        ("give 1 coal {\"x\"", "not a JSON object"),
        ("give 99 cake", "inventory is full"),
        ("drop 4 coal", "not enough `base:coal`"),
        ("insert 4 coal 0 0 0", "not enough `base:coal`"),
        ("insert 1 coal 9 9 9", "it is bob's"),
        ("insert 1 coal 1 0 0", "no owner or slots"),
        ("insert 1 coal 0 0 0 7", "no slot 7"),
        ("take 0 0 0", "nothing to move"),
        ("move 9 9 9 0 0 0 --by 0 0 0", "it is bob's"),
        ("use 0 0 0", "makes nothing"),
        ("use 1 0 0", "not a machine"),
        ("choose 0 0 0 stick", "does not make"),
        ("break 5 5 5", "no block at 5 5 5"),
        ("share 0 0 0 all", "possible values"),
        ("transfer 0 0 0 eve", "no agent `eve`"),
        ("claim 9 9 9", "already has an owner"),
        ("agent bob", "taken"),
        ("as eve", "no agent `eve`"),
        ("tick -1", "invalid value '-1'"),
        ("emit left", "no event `left`"),
        ("disable nobody", "no mod `nobody`"),
    ];
    let lines: Vec<_> = mistakes.iter().map(|(line, _)| *line).collect();
    let answers = play(&[], &[setup, look, &lines.join("; "), look].join("; "));
    let (before, errors, after) = (&answers[7..14], &answers[14..14 + lines.len()], &answers[14 + lines.len()..]);
    for ((line, cause), answer) in mistakes.iter().zip(errors) {
        assert!(answer["error"].as_str().is_some_and(|error| error.contains(cause)), "{line}: {answer}");
    }
    assert_eq!(before, after);
}

#[test]
fn for_people_it_draws_tables_and_explains_itself() {
    let script = "help\nhelp take\nagent \u{1b}[2J\nagents\nplace crafting_table 0 0 0\ngive 1 oak_log\ninventory\ninsert 1 oak_log 0 0 0 4\ninspect 0 0 0\nstats";
    let run = craftbox(&["play"], script);
    for words in [
        "give COUNT ITEM [DATA]",
        "--count <COUNT>",
        "│ [0] base:oak_log │",
        "┆ [4] base:oak_log ┆",
        "matches: base:oak_planks",
        "land_claim",
    ] {
        assert!(run.stdout.contains(words), "{words} in {}", run.stdout);
    }
    assert!(run.status == 0 && !run.stdout.contains('\u{1b}'));
}
