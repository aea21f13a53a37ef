//! `craftbox diff` across renames.

use craftbox_tests::packages::manifest;
use serde_json::json;

use crate::diff::diff;
use crate::{Folder, craftbox};

/// `DUST`, `MILL`, `CRATE` and `MOTH` stand for ids, and `FORMERLY(ID)` for what a definition says of its past.
const CONTENT: &str = "
    items.DUST = { FORMERLY(dust) }
    items.sack = { remainder = 'DUST', properties.holds = 'MOD:DUST' }
    blocks.CRATE = { slots = 2, FORMERLY(crate) }
    entries.creature.MOTH = { FORMERLY(moth) }
    machines.MILL = { categories = ['milling'], FORMERLY(mill) }
    tags.fine = ['DUST', 'sack']
    recipes.grind = { category = 'milling', structure = 'shapeless', inputs = ['base:stone'], outputs = ['DUST'] }
    recipes.bag = { category = 'milling', structure = 'shapeless', inputs = ['DUST'], outputs = ['SACKS sack'] }
";
const IDS: [(&str, &str); 4] = [("dust", "zest"), ("crate", "bin"), ("moth", "fly"), ("mill", "quern")];

fn version(folder: &Folder, name: &str, mod_id: &str, renames_entries: bool, sacks: u32) -> String {
    let mut content = CONTENT.replace("MOD", mod_id).replace("SACKS", &sacks.to_string());
    for (former, present) in IDS {
        let past = if renames_entries { format!("'{former}'") } else { String::new() };
        content = content.replace(&format!("FORMERLY({former})"), &format!("renamed_from = [{past}]"));
        content = content.replace(&former.to_uppercase(), if renames_entries { present } else { former });
    }
    let rest = if mod_id == "m" { "" } else { "renamed_from = ['m']" };
    folder.write(&format!("{name}/mod.toml"), manifest(mod_id, &format!("permissions = ['edit']\n{rest}")));
    folder.write(&format!("{name}/content.toml"), content);
    folder.path(name)
}

fn game(folder: &Folder) -> String {
    folder.write("game/mod.toml", manifest("base", ""));
    folder.write("game/content.toml", "kinds.creature = {}\nitems.stone = {}");
    folder.path("game")
}

fn text(folder: &Folder, old: &str, new: &str) -> String {
    let run = craftbox(&["diff", old, new, "--game", &game(folder), "--inputs", "500"], "");
    assert!(run.status == 1 && !run.stdout.is_empty(), "{}", run.stderr);
    run.stdout
}

#[test]
fn renamed_entries_are_all_that_is_reported() {
    let folder = Folder::new();
    let (old, new) = (version(&folder, "old", "m", false, 1), version(&folder, "new", "m", true, 1));
    let expected = [
        "renamed block m:crate to m:bin",
        "renamed block m:mill to m:quern",
        "renamed creature m:moth to m:fly",
        "renamed item m:crate to m:bin",
        "renamed item m:mill to m:quern",
        "renamed item m:dust to m:zest",
        "renamed machine m:mill to m:quern",
    ];
    assert_eq!(text(&folder, &old, &new).lines().collect::<Vec<_>>(), expected);
    assert!(text(&folder, &new, &old).contains("removed item m:zest"), "the old mod does not know the new id");
}

#[test]
fn a_renamed_mod_takes_all_that_it_defines_along() {
    let folder = Folder::new();
    let old = version(&folder, "old", "m", false, 1);
    for (renames_entries, dust) in [(false, "m:dust to n:dust"), (true, "m:dust to n:zest")] {
        let text = text(&folder, &old, &version(&folder, "new", "n", renames_entries, 1));
        assert!(text.lines().all(|line| line.starts_with("renamed ")), "{text}");
        assert!(["mod m to n", "recipe m:bag to n:bag", dust].iter().all(|words| text.contains(words)), "{text}");
    }
}

#[test]
fn the_search_goes_on_through_a_renamed_machine_and_item() {
    let folder = Folder::new();
    let old = version(&folder, "old", "m", false, 1);
    for mod_id in ["m", "n"] {
        let new = version(&folder, "new", mod_id, true, 2);
        let found = diff(&[&old, &new, "--game", &game(&folder), "--inputs", "500"]);
        let behaviour = &found["behaviour"][0];
        assert_eq!(
            (&behaviour["subject"], &behaviour["input"]["grid"][0]["item"]),
            (&json!("m:mill"), &json!("m:dust"))
        );
        assert!(behaviour["new"].as_str().unwrap().starts_with(&format!("makes 2 {mod_id}:sack")), "{found}");
        let dust =
            found["definitions"].as_array().unwrap().iter().find(|each| each["renamed_from"] == "m:dust").unwrap();
        assert_eq!((&dust["change"], &dust["id"]), (&json!("renamed"), &json!(format!("{mod_id}:zest"))));
        assert!(text(&folder, &old, &new).contains("bag\n    outputs[0].pool[0].count: 1 -> 2\n"));
    }
}

#[test]
fn a_renamed_mods_code_and_storage_compare_as_its_own() {
    let folder = Folder::new();
    let rest = "permissions = ['edit']\n[settings]\nhooks = ['after-place', 'base:player_joined']";
    let (old, new) = (folder.probe("old", rest), folder.probe("new", &format!("renamed_from = ['p']\n{rest}")));
    folder.edit("new/mod.toml", "id = \"p\"", "id = \"q\"");
    let found = diff(&[&old, &new, "--inputs", "300"]);
    assert_eq!((&found["behaviour"], &found["inputs_tried"]), (&json!([]), &json!(600)));
}
