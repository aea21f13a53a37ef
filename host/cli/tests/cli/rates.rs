//! `rates`, and `diff --costs`.

use craftbox_tests::{corpus, root};
use serde_json::{Value as Json, json};

use crate::{Folder, Run, craftbox, mod_folder};

fn rates(args: &[&str]) -> Run {
    let refinery = root().join("tests/guide/refinery");
    craftbox(&[&["rates", refinery.to_str().unwrap()], args].concat(), "")
}

#[track_caller]
fn plan(args: &[&str]) -> Json {
    let run = rates(&[args, &["--json"]].concat());
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    run.json().remove(0)
}

fn near(json: &Json) -> f64 {
    (json.as_f64().unwrap() * 1000.0).round() / 1000.0
}

#[test]
fn a_rate_may_be_typed_in_several_ways() {
    let expected = plan(&["--want", "1.5 refinery:plastic"]);
    assert_eq!(
        (&expected["recipes"][0]["id"], near(&expected["recipes"][0]["per_minute"])),
        (&json!("refinery:plastic"), 0.75)
    );
    for typed in ["3/2 plastic", "  1.50\tplastic ", "1.5\u{a0}plastic"] {
        assert_eq!(plan(&["--want", typed]), expected, "{typed}");
    }
    for (typed, cause) in [
        ("1,5 plastic", "comma"),
        ("1 500 plastic", "two numbers"),
        ("plastic", "a number and then"),
        ("NaN plastic", "from 0 up"),
    ] {
        let run = rates(&["--want", typed]);
        assert!(run.status != 0 && run.stderr.contains(cause), "{typed}: {}", run.stderr);
    }
}

#[test]
fn the_flags_reach_the_plan() {
    let most = plan(&["--want", "1 plastic", "--most", "--input", "600 oil"]);
    assert_eq!(near(&most["outputs"][0]["per_minute"]), 18.0);
    let crackers = |flags: &[&str]| near(&plan(&[&["--want", "5760 gas"], flags].concat())["recipes"][0]["machines"]);
    assert_eq!([crackers(&[]), crackers(&["--upgrade", "2 turbo in cracker"])], [1.0, 0.5]);
    assert_eq!(plan(&["--want", "60 plastic", "--price", "2 gas"])["recipes"].as_array().unwrap().len(), 1);
}

#[test]
fn a_bare_name_means_a_factory_games_own() {
    let folder = Folder::new();
    let recipe = json!({ "id": "dig", "time": 1, "producers": [], "in": {}, "out": { "coal": 1 } });
    let game = folder.write("pit.json", json!({ "items": [{ "id": "coal" }], "recipes": [recipe] }).to_string());
    let output = |name| plan(&[&game, "--want", name])["outputs"][0]["id"].take();
    assert_eq!(["1 coal", "1 base:coal", "1 stick"].map(output), ["pit:coal", "base:coal", "base:stick"]);
}

#[test]
fn no_plan_is_an_error_that_names_the_good() {
    let run = rates(&["--want", "60 plastic", "--forbid", "gas", "--json"]);
    assert_ne!(run.status, 0);
    assert!(run.json()[0]["error"].as_str().unwrap().contains("`refinery:gas` cannot be had"), "{}", run.stdout);
}

#[test]
fn verify_runs_machines_and_finds_a_tank_that_holds_them_up() {
    let folder = Folder::new();
    for name in ["mod.toml", "content.toml"] {
        folder.write(name, std::fs::read(root().join("tests/guide/refinery").join(name)).unwrap());
    }
    let verdict = || {
        let wants = ["--want", "90 plastic", "--want", "10 refinery:coke", "--upgrade", "1 turbo"];
        craftbox(&[&["rates", &folder.path(""), "--verify", "--json"], &wants[..]].concat(), "").json()[0]["verify"]
            .take()
    };
    let slowed = verdict();
    assert!(slowed["agrees"] == false && slowed["stalled"][0]["recipe"] == "refinery:gas", "{slowed:#}");
    folder.edit(
        "content.toml",
        "capacity = 100, role = \"output\", filter = [\"gas\"]",
        "capacity = 500, role = 'output', filter = ['gas']",
    );
    let sound = verdict();
    assert_eq!((&sound["agrees"], &sound["stalled"]), (&json!(true), &json!([])), "{sound:#}");
}

#[test]
#[ignore = "makes 90,000 crafts"]
fn verify_runs_a_processor() {
    let run = craftbox(&["rates", "--examples", "--want", "30 gold_pan:sifted_ore", "--verify"], "");
    assert!(run.status == 0 && run.stdout.contains("they agree with the plan"), "{}{}", run.stdout, run.stderr);
}

#[test]
fn verify_fails_where_a_mods_code_does_not_do_what_the_recipe_says() {
    let folder = Folder::new();
    folder.write(
        "mod.toml",
        "[mod]\nid = 'm'\nversion = '1.0.0'\nscript = 'main.lua'\npermissions = ['veto']\n[dependencies]\nbase = '*'",
    );
    let script = "
        craftbox.item('dust')
        craftbox.machine('mill', { categories = { 'milling' }, automatic = true })
        craftbox.recipe('dust', { category = 'milling', structure = 'shapeless', inputs = { 'base:stone' }, outputs = { '2 dust' }, ticks = 20 })
        craftbox.hooks.before_craft(function() return 'on strike' end)";
    folder.write("main.lua", script);
    let run = craftbox(&["rates", &folder.path(""), "--want", "60 m:dust", "--verify"], "");
    assert!(run.status == 1 && run.stdout.contains("they DO NOT agree"), "{}{}", run.stdout, run.stderr);
}

#[test]
fn diff_says_what_a_change_does_to_costs() {
    let pack = |stones: u32| {
        let recipe = |name, input| {
            format!(
                "{name} = {{ category = 'base:crafting', structure = 'shapeless', inputs = ['{input}'], outputs = ['{name}'] }}"
            )
        };
        let content = format!(
            "[items]\ndust = {{}}\nbrick = {{}}\nraw = {{}}\n[recipes]\n{}\n{}",
            recipe("dust", format!("{stones} raw")),
            recipe("brick", "2 dust".into())
        );
        mod_folder("m", &content)
    };
    let [(_old, old), (_new, new)] = [2, 3].map(pack);
    let run = craftbox(&["diff", &old, &new, "--costs", "--json"], "");
    let costs = &run.json()[0]["costs"];
    let mut changes: Vec<_> = costs
        .as_array()
        .unwrap()
        .iter()
        .map(|it| (it["id"].as_str().unwrap(), near(&it["ratio"]), near(&it["new"]["raw"][0]["per_minute"])))
        .collect();
    changes.sort_by_key(|change| change.0);
    assert_eq!((run.status, changes), (1, vec![("m:brick", 1.5, 6.0), ("m:dust", 1.5, 3.0)]));
    assert_eq!(craftbox(&["diff", &old, &old, "--costs"], "").status, 0);
}

#[test]
#[ignore = "needs CRAFTBOX_CORPUS"]
fn ten_factorio_plans_run_as_planned() {
    let game = corpus::path("factories/factorio.json");
    for key in &corpus::plans("factorio")[..10] {
        let wants: Vec<_> = key.want.iter().map(|(id, rate)| format!("--want={rate} {id}")).collect();
        let mut args = vec!["rates", "--game", game.to_str().unwrap(), "--verify", "--json"];
        args.extend(wants.iter().map(String::as_str));
        let verdict = &craftbox(&args, "").json()[0]["verify"];
        println!("{wants:?}: {}", verdict["largest_difference"]);
        assert!(verdict["largest_difference"].as_f64().unwrap() <= 0.02, "{wants:?}: {verdict:#}");
    }
}
