//! `craftbox play` on a pipe.

use serde_json::{Value as Json, json};

use crate::{Folder, craftbox, mod_folder, order};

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

#[test]
fn data_picks_between_stacks_of_one_item() {
    let setup =
        r#"place chest 0 0 0; place chest 1 0 0; give 2 chest {"a:n": 1}; give 4 chest {"a:n": 2}; give 2 chest"#;
    let look = "inventory; inspect 0 0 0; inspect 1 0 0";
    // For the inventory and each chest, how many there are with n = 1, with n = 2, and with no data.
    let counts = |script: &str| {
        let answers = play(&[], &[setup, script, look].join("; "));
        assert!(answers.iter().all(|answer| answer["error"].is_null()), "{answers:?}");
        let [.., inventory, first, second] = &answers[..] else { panic!() };
        [&inventory["inventory"], &first["inputs"], &second["inputs"]].map(|stacks| {
            [json!(1), json!(2), Json::Null].map(|n| {
                let with_n = stacks.as_array().unwrap().iter().filter(|stack| stack["data"]["a:n"] == n);
                with_n.filter_map(|stack| stack["count"].as_u64()).sum::<u64>()
            })
        })
    };
    assert_eq!(counts(r#"drop 1 chest {"a:n": 2}; drop 2 chest --data {}"#), [[2, 3, 0], [0; 3], [0; 3]]);
    assert_eq!(counts(r#"insert 3 chest {"a:n": 2} 0 0 0 5"#), [[2, 1, 2], [0, 3, 0], [0; 3]]);
    let fill = "insert 8 chest 0 0 0";
    assert_eq!(counts(&format!(r#"{fill}; take 0 0 0 --data={{"a:n": 2}} --count 3"#)), [[0, 3, 0], [2, 1, 2], [0; 3]]);
    assert_eq!(counts(&format!("{fill}; move 0 0 0 1 0 0 {{}}")), [[0; 3], [2, 4, 0], [0, 0, 2]]);
    assert_eq!(counts(&format!(r#"{fill}; move 0 0 0 1 0 0 {{"a:n": 2}} --by 1 0 0"#)), [[0; 3], [2, 0, 2], [0, 4, 0]]);

    let script = r#"place chest {"a:n": 2} 2 0 0; inspect 2 0 0; place chest {"a:n": 2} 2 0 0; inventory; place chest 3 0 0 {"a:n": 3}; insert 3 chest {} 0 0 0"#;
    let answers = &play(&[], &[setup, script].join("; "))[5..];
    assert_eq!(answers[1]["data"], json!({ "a:n": 2 }));
    let left: Vec<_> = answers[3]["inventory"].as_array().unwrap().iter().map(|stack| &stack["count"]).collect();
    assert_eq!(left, [2, 3, 2], "the stacks keep their places, after a failure too");
    assert_eq!(
        answers[4]["error"],
        r#"there is not enough `base:chest` in the inventory with exactly the data {"a:n":3}"#
    );
    assert!(answers[5]["error"].as_str().unwrap().ends_with("exactly the data {}"));
}

#[test]
fn what_is_stored_reaches_the_mod_and_the_save() {
    let folder = Folder::new();
    let args = [&*folder.probe("p", ""), "--world", &folder.path("w.db")];
    let stores = r#"store p count 40; store p count -3 --at 0 0 0; store p "a b" [1, {"c": 2.5}]; store p word é; store p gone true; store p gone null"#;
    play(&args, &format!("place p:manual 0 0 0; {stores}"));
    let script = format!("give 1 {}; insert 1 stone 0 0 0; use 0 0 0; inspect 0 0 0; storage p", order("count"));
    let answers = play(&args, &script);
    assert_eq!(answers[3]["outputs"][0]["data"]["base:text"], "41 -2");
    assert_eq!(answers[4]["storage"], json!({ "count": 41, "a b": [1, { "c": 2.5 }], "word": "é" }));
}

#[test]
fn storing_keeps_to_the_limits_of_a_mods_own_writes() {
    let folder = Folder::new();
    let mistakes = [
        ("store base k 1".to_owned(), "no mod `base` with code"),
        ("store p k 1 --at 9 9 9".into(), "no block at 9 9 9"),
        ("store p k 1 --at 0 0 0".into(), "not a machine"),
        ("store p k [1,".into(), "not JSON"),
        ("store p k [null]".into(), "not JSON that a mod can store"),
        (format!("store p {} 1", "k".repeat(1025)), "longer than 1024 bytes"),
        (format!("store p k {}", "x".repeat(300_000)), "larger than"),
        (format!("store p k {}", "x".repeat(3000)), "`storage_bytes`"),
    ];
    let lines: Vec<_> = mistakes.iter().map(|(line, _)| line.as_str()).collect();
    let script = format!("place chest 0 0 0; {}; storage p", lines.join("; "));
    let answers = play(&[&folder.probe("p", ""), "--limit", "storage_bytes=2000"], &script);
    for ((_, cause), answer) in mistakes.iter().zip(&answers[1..]) {
        assert!(answer["error"].as_str().is_some_and(|error| error.contains(cause)), "{cause}: {answer}");
    }
    assert_eq!(answers.last().unwrap()["storage"], json!({}));
}

#[test]
fn a_use_that_only_delivers_succeeds() {
    let recipe = "category = 'c'\nstructure = 'shapeless'\ninputs = ['base:paper']\nticks = 2";
    // Only a random craft starts without room for all that it makes.
    let outputs = "outputs = [{ item = 'base:flint', chance = 0.999999 }, 'base:stick']";
    let content = format!("machines.x = {{ categories = ['c'], output_slots = 1 }}\n[recipes.r]\n{recipe}\n{outputs}");
    let (_folder, path) = mod_folder("m", &content);
    let script = "place m:x 0 0 0; give 1 paper; insert 1 paper 0 0 0; use 0 0 0; tick 2; take 0 0 0; use 0 0 0; inspect 0 0 0; use 0 0 0";
    let answers = play(&[&path], script);
    assert_eq!((&answers[6], &answers[7]["outputs"][0]["item"]), (&json!({ "crafts": 0 }), &json!("base:stick")));
    assert_eq!(answers[8]["error"], "the machine makes nothing of what is in its slots");
}

#[test]
fn a_block_that_is_gone_says_whether_its_mod_is() {
    let (folder, (_old, old), (_new, new)) = (Folder::new(), mod_folder("m", "blocks.b = {}"), mod_folder("m", ""));
    let inspect = |mods: &str| craftbox(&["play", mods, "--world", &folder.path("w.db")], "inspect 0 0 0").stdout;
    play(&[&old, "--world", &folder.path("w.db")], "place m:b 0 0 0");
    assert!(inspect(&new).ends_with("the mod m is loaded, but does not define this block\n"));
    assert!(inspect("--examples").ends_with("its mod is not loaded\n"));
}
