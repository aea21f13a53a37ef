//! `craftbox test`, `play --record`, `play --watch`, and `new` and `pack` for a mod without code.

use std::io::{BufRead, BufReader, Write};

use craftbox_tests::guests::component;
use craftbox_tests::root;
use serde_json::{Value as Json, json};

use crate::{Folder, command, craftbox, mod_folder};

/// The result of one scenario on the example mods.
fn run(scenario: &str) -> Json {
    let folder = Folder::new();
    let run = craftbox(&["test", "--json", "--scenario", &folder.write("s.scenario", scenario)], "");
    let result = run.json()[0]["scenarios"][0].clone();
    assert_eq!(run.status, i32::from(result["passed"] != true));
    result
}

#[test]
fn the_examples_and_the_tour_pass_their_scenarios() {
    let scenarios = root().join("guest-examples/mods");
    assert!(
        craftbox(&["test", "--scenario", scenarios.to_str().unwrap()], "").stdout.ends_with("17 passed, 0 failed\n")
    );
    let folder = Folder::new();
    let tour = folder.copy("tests/guests/tour", "tour");
    folder.write("tour/tour.wasm", component("tour"));
    for extra in [&[][..], &["--fresh-instances"]] {
        assert_eq!(craftbox(&[&["test", &tour], extra].concat(), "").status, 0);
    }
}

#[test]
fn a_failure_shows_the_line_and_what_was_expected_and_found() {
    const SETUP: &str =
        "\u{feff}seed 3\r\n\r\n  give 70 coal \r\ngive 1 hammer {\"craftbox:damage\": 2, \"a:b\": \"x,y\"}\r\n";
    assert_eq!(
        run(&format!("{SETUP}expect inventory hammer {{\"a:b\": \"x,y\", \"craftbox:damage\": 2}}, 70 coal"))["passed"],
        true
    );
    for (line, expected, actual) in [
        ("expect inventory 69 coal, hammer", "69 coal, hammer", "64 base:coal, 6 base:coal"),
        ("expect inventory 71 coal, hammer", "71 coal", "base:hammer"),
        ("expect inventory 70 coal, hammer {}", "hammer {}", "craftbox:damage"),
        ("expect inventory nothing", "nothing", "base:coal"),
        ("expect json {\"got\": [{\"count\": 2}]}", "2 at .got[0].count", "1"),
        ("expect error full", "an error with \"full\"", "it worked"),
        ("break 0 0 0", "the command to work", "no block at 0 0 0"),
        ("expect outputs 0 0 0 nothing", "can be checked", "no block"),
        ("expect inventory cool", "can be checked", "did you mean `base:coal`?"),
        ("expect miracles", "can be checked", "is followed by"),
        (
            "expect flint 44% of 10,000 runs of gold_pan:gold_pan on gravel",
            "flint in 44.0% of runs, give or take 2.0",
            "of 10000",
        ),
        ("expect flint 0% of 100 runs of gold_pan:gold_pan on gravel", "give or take 0.0", "of 100"),
        ("expect flint 40% of many", "can be checked", "write `expect ITEM 40%"),
        ("expect flint 50% of 16 runs of gold_pan:gold_pan on coal", "can be checked", "that takes 17"),
        ("expect flint 50% of 17 runs of gold_pan:gold_pan on coal", "flint in 50.0%", "0 of 17"),
        ("expect 4 torch 0% of 1 run of crafting_table on coal / stick", "give or take 0.0", "1 of 1"),
        ("expect inventory", "can be checked", "write `nothing`"),
        ("seed 4", "before all else", "later"),
    ] {
        let result = run(&format!("{SETUP}{line}"));
        let has = |key: &str, words| result[key].as_str().is_some_and(|text| text.contains(words));
        assert!(
            result["line"] == 5 && result["text"] == line && has("expected", expected) && has("actual", actual),
            "{result}"
        );
    }
    assert_eq!(run("break 0 0 0\nexpect error is full")["line"], 2);
    assert_eq!(run("# nothing")["passed"], false);
    assert!(craftbox(&["play"], "# old line ends\rtick\r").stdout.contains("carriage return"));
}

#[test]
fn a_recorded_run_passes_until_the_mods_behave_otherwise() {
    let (folder, script) = (
        Folder::new(),
        "place gold_pan:gold_pan 0 0 0\ngive 30 gravel\ninsert 30 gravel 0 0 0\nstats\nuse 0 0 0 30\nbreak 9 9 9",
    );
    let file = folder.path("tests/run.scenario");
    craftbox(&["play", "--seed", "5", "--record", &file], script);
    assert_eq!(craftbox(&["test", "--scenario", &file], "").status, 0);
    let changed =
        craftbox(&["test", "--scenario", &file, "--setting", r#"gold_pan:gravel_drops={"base:flint": 1}"#], "");
    assert!(changed.status == 1 && changed.stdout.contains("  expected: "), "{}", changed.stdout);
    let swapped = craftbox(
        &[
            "test",
            "--scenario",
            &file,
            "--swap",
            &format!("gold_pan={}", folder.write("other.wasm", component("gadgets"))),
        ],
        "",
    );
    assert!(swapped.stdout.contains("unknown block `gold_pan:gold_pan`"), "{}", swapped.stdout);
    assert_eq!(craftbox(&["play", "--record", &file], "").status, 1, "it overwrites nothing");
}

#[test]
fn watching_swaps_in_a_change_and_survives_a_broken_one() {
    let (folder, path) = mod_folder("m", "items.old = {}");
    let mut child = command(&["play", &path, "--watch", "--json"]).spawn().unwrap();
    let (mut stdin, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut after = |content: Option<&str>, line: &str| {
        content.iter().for_each(|content| std::fs::write(folder.path().join("content.toml"), content).unwrap());
        writeln!(stdin, "{line}").unwrap();
        serde_json::from_str::<Json>(&answers.next().unwrap().unwrap()).unwrap()
    };
    after(None, "give 2 m:old");
    let renamed = json!({ "inventory": [{ "item": "m:newer", "count": 2 }] });
    assert_eq!(after(Some("items.newer.renamed_from = 'old'"), "inventory"), renamed);
    assert_eq!(after(Some("items.newer = "), "inventory"), renamed);
    drop(stdin);
    let said = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(said.contains("not valid TOML") && said.contains("go on as they were"), "{said}");
}

#[test]
fn a_new_mod_without_code_passes_its_test_and_packs_reproducibly() {
    let folder = Folder::new();
    let [first, second] = ["a", "b"].map(|place| {
        let (dir, zip) = (folder.path(&format!("{place}/My Mill")), folder.path(&format!("{place}.zip")));
        for args in [&["new", &dir, "--lang", "data"][..], &["build", &dir], &["test", &dir]] {
            assert_eq!(craftbox(args, "").status, 0, "{args:?}");
        }
        folder.write(&format!("{place}/My Mill/assets/icons/dust.png"), "picture");
        let packed = craftbox(&["pack", &dir, "--out", &zip, "--json"], "").json();
        assert_eq!(packed[0]["files"], json!(["README.md", "assets/icons/dust.png", "content.toml", "mod.toml"]));
        assert_eq!(craftbox(&["check", &zip, "--json"], "").json()[0]["load_order"], json!(["base", "my_mill"]));
        assert!(craftbox(&["new", &dir, "--lang", "data"], "").stderr.contains("is not empty"));
        std::fs::read(zip).unwrap()
    });
    // The time in its first entry is the earliest that a zip can have.
    assert!(first == second && first[10..14] == [0, 0, 0x21, 0]);
    assert!(craftbox(&["new", &folder.path("мельница"), "--lang", "data"], "").stderr.contains("--id"));
}

#[test]
fn checking_never_builds_and_building_names_what_is_missing() {
    let folder = Folder::new();
    for (language, tool) in [("rust", "rustc"), ("python", "python"), ("js", "npm"), ("c", "python")] {
        let dir = folder.path(language);
        craftbox(&["new", &dir, "--lang", language], "");
        assert!(craftbox(&["check", &dir], "").stdout.contains("has to be built first"));
        let mut build = command(&["build", &dir]);
        build.env("PATH", folder.path("nothing")).env("CRAFTBOX_TOOLS", folder.path("tools"));
        let run = crate::run(build, "");
        // Under qemu, a program that does not exist seems to start and then to fail.
        let is_emulated = std::env::var_os("CRAFTBOX_TEST_RUNNER").is_some();
        let cause = if is_emulated { "failed" } else { "is not installed: get " };
        assert!(run.status == 1 && run.stderr.contains(&format!("`{tool}")), "{}", run.stderr);
        assert!(run.stderr.contains(cause), "{}", run.stderr);
    }
    craftbox(&["wit", &folder.path("wit")], "");
    assert!(
        craftbox_tests::packages::read_folder(folder.path("wit").as_ref())
            == craftbox_tests::packages::read_folder(&root().join("wit"))
    );
}

#[test]
fn a_recording_expects_what_machines_made_as_time_passed() {
    let smelter = |output| {
        let recipe = "category = 'base:smelting'\nstructure = 'shapeless'\ninputs = ['base:paper']\nticks = 2";
        mod_folder(
            "m",
            &format!("[recipes.r]\n{recipe}\noutputs = [{{ item = 'base:coal', data = {{ n = {output} }} }}]"),
        )
    };
    let (folder, (_old, old), (_new, new)) = (Folder::new(), smelter(1), smelter(2));
    let file = folder.path("run.scenario");
    craftbox(&["play", &old, "--record", &file], "place furnace 0 0 0\ngive 1 paper\ninsert 1 paper 0 0 0\ntick 5");
    assert_eq!([old, new].map(|path| craftbox(&["test", &path, "--scenario", &file], "").status), [0, 1]);
}
