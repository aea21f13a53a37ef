//! The pack maker's commands: `check`, `why`, `plan` and `guide`.

use serde_json::json;

use crate::{Folder, craftbox, mod_folder};

const CLASH: &str = r#"
    items.lantern = {}
    [recipes.lantern]
    category = "base:crafting"
    structure = "shapeless"
    inputs = ["base:coal", "base:stick"]
    outputs = ["lantern"]
"#;

#[test]
fn match_confirms_a_conflicts_example_grid() {
    let (_folder, path) = mod_folder("lights", CLASH);
    let checked = craftbox(&["check", &path, "--json"], "");
    let finding = &checked.json()[0]["diagnostics"][0];
    assert_eq!((checked.status, &finding["code"]), (0, &json!("recipe-conflict")));
    let machine = finding["machine"].as_str().unwrap();
    let matched =
        craftbox(&["match", &path, "--machine", machine, "--json"], &json!({ "grid": finding["grid"] }).to_string());
    assert_eq!(matched.json()[0]["matches"], json!(["base:torch", "lights:lantern"]));
}

#[test]
fn warnings_can_be_denied_and_known_ones_allowed() {
    let ((_folder, path), files) = (mod_folder("lights", CLASH), Folder::new());
    let status = |allowed: &str| {
        craftbox(&["check", &path, "--deny", "warnings", "--allow", &files.write("allow", allowed)], "").status
    };
    let said = craftbox(&["check", &path], "").stdout;
    let line = said.lines().find_map(|line| line.strip_prefix("  to allow it: ")).unwrap();
    assert_eq!(
        [line, &format!("\u{feff}# known\r\n {line} \r\n"), "recipe-conflict base:* lights:*"].map(status),
        [0; 3]
    );
    assert_eq!(["", "recipe-conflict base:torch", "item-loop", "recipe-conflict Base:Torch"].map(status), [1; 4]);
    assert_eq!(craftbox(&["check", "--examples", "--deny", "warnings"], "").status, 0);
}

#[test]
fn why_names_the_slot_and_what_it_needs() {
    let args = ["why", "--machine", "crafting_table", "--grid", "iron_ingot, wheat, iron_ingot / _, stick / _, stick"];
    let said = craftbox(&args, "").stdout;
    assert!(said.contains("slot 1 (row 1, column 2) holds base:wheat, and needs base:iron_ingot"), "{said}");
    let nearest = &craftbox(&[&args[..], &["--json"]].concat(), "").json()[0]["nearest"][0];
    assert_eq!(
        (&nearest["recipe"], &nearest["problems"][0]["problem"]),
        (&json!("base:iron_pickaxe"), &json!("wrong-item"))
    );
}

#[test]
fn plan_lists_materials_and_leftovers() {
    let plan = &craftbox(&["plan", "iron_pickaxe", "3", "--json", "--have", "oak_planks"], "").json()[0];
    assert_eq!(
        plan["materials"],
        json!([{ "item": "base:iron_ore", "count": 9 }, { "item": "base:oak_planks", "count": 4 }])
    );
    assert_eq!(plan["leftovers"], json!([{ "item": "base:stick", "count": 2 }]));
    let typo = craftbox(&["plan", "iron_pikaxe", "1"], "");
    assert!(typo.status == 1 && typo.stderr.contains("base:iron_pickaxe"), "{}", typo.stderr);
}

#[test]
fn guide_replaces_only_a_guide() {
    let folder = Folder::new();
    for _ in 0..2 {
        assert_eq!(craftbox(&["guide", "--examples", "--out", &folder.path("new")], "").status, 0);
    }
    assert!(
        ["index.html", "data.js", "icons/0.png"].iter().all(|name| folder.0.path().join("new").join(name).exists())
    );
    let page = folder.write("own/index.html", "mine");
    assert_eq!(craftbox(&["guide", "--out", &folder.path("own")], "").status, 1);
    assert_eq!(std::fs::read_to_string(page).unwrap(), "mine");
}

#[test]
fn an_unreadable_file_fails_only_check_and_a_blank_override_fails_nothing() {
    let folder = Folder::new();
    let recipe = r#"{"type": "crafting_shapeless", "ingredients": ["log"], "result": {"id": "plank"}}"#;
    folder.write("game/data/minecraft/recipe/plank.json", recipe);
    folder.write("blank/data/minecraft/recipe/plank.json", "");
    folder.write("broken/data/broken/recipe/slip.json", "");
    let run =
        |args: &[&str], pack| craftbox(&[args, &["--game", &folder.path("game"), &folder.path(pack)]].concat(), "");

    let checked = run(&["check"], "broken");
    assert!(checked.status == 1 && checked.stdout.contains("slip.json"), "{}", checked.stdout);
    let listed = run(&["list", "recipes", "--json"], "broken");
    assert_eq!((listed.status, &listed.json()[0]["recipes"][0]["id"]), (0, &json!("minecraft:plank")));

    assert_eq!(run(&["check", "--deny", "warnings"], "blank").status, 0);
    assert_eq!(run(&["list", "recipes", "--json"], "blank").json()[0]["recipes"], json!([]));
}
