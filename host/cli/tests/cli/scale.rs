//! Several files, renames and odds, through the commands.

use std::io::{BufRead, BufReader, Write};

use craftbox_tests::guests::component;
use craftbox_tests::packages::manifest;
use serde_json::{Value as Json, json};

use crate::{Folder, command, craftbox};

fn split_mod(folder: &Folder) -> String {
    folder.write("m/mod.toml", manifest("m", "content = ['./parts', 'top.toml']"));
    folder.write("m/top.toml", "items.top = {}");
    folder.write("m/parts/deep/a.toml", "items.a = {}");
    folder.write("m/parts/notes.txt", "");
    folder.path("m")
}

#[test]
fn pack_ships_the_listed_content() {
    let folder = Folder::new();
    let (dir, zip) = (split_mod(&folder), folder.path("m.zip"));
    let packed = craftbox(&["pack", &dir, "--out", &zip, "--json"], "").json();
    assert_eq!(packed[0]["files"], json!(["mod.toml", "parts/deep/a.toml", "top.toml"]));
    assert!(craftbox(&["list", "ids", &zip], "").stdout.contains("m:a"));

    folder.edit("m/mod.toml", "top.toml", "absent.toml");
    assert!(craftbox(&["pack", &dir, "--out", &zip], "").stderr.contains("absent.toml"));
}

#[test]
fn watching_picks_up_a_new_file_in_a_listed_folder() {
    let folder = Folder::new();
    let mut child = command(&["play", &split_mod(&folder), "--watch", "--json"]).spawn().unwrap();
    let (mut stdin, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut give = || {
        writeln!(stdin, "give 1 m:b").unwrap();
        serde_json::from_str::<Json>(&answers.next().unwrap().unwrap()).unwrap()
    };
    assert!(give()["error"].is_string());
    folder.write("m/parts/b.toml", "items.b = {}");
    assert_eq!(give()["got"][0]["item"], "m:b");
    drop(stdin);
    child.wait().unwrap();
}

#[test]
fn diff_reports_renamed_categories_tags_recipes_and_keys_as_only_that() {
    let folder = Folder::new();
    let content = "machines.mill.categories = ['milling']
        tags.fine = { members = ['base:stone'] }
        [recipes.grind]
        category = 'milling'
        structure = 'shapeless'
        inputs = [{ tag = 'fine', data.hue = 1 }]
        outputs = [{ item = 'base:gravel', data.hue = 2 }]";
    let renamed = content
        .replace("milling", "grinding")
        .replace("fine", "soft")
        .replace("hue", "tint")
        .replace("{ members", "{ renamed_from = 'fine', members")
        .replace("[recipes.grind]", "[recipes.crush]\nrenamed_from = 'grind'");
    let renamed =
        format!("categories.grinding.renamed_from = 'milling'\ndata_keys.tint.renamed_from = 'hue'\n{renamed}");
    let [old, new] = [("old", content), ("new", &renamed)].map(|(name, content)| {
        folder.write(&format!("{name}/mod.toml"), manifest("m", ""));
        folder.write(&format!("{name}/content.toml"), content);
        folder.path(name)
    });
    let expected =
        "renamed category m:milling to m:grinding\nrenamed recipe m:grind to m:crush\nrenamed tag m:fine to m:soft\n";
    assert_eq!(craftbox(&["diff", &old, &new, "--inputs", "200"], "").stdout, expected);
}

#[test]
fn list_and_plan_show_an_add_ons_drop() {
    let folder = Folder::new();
    let pan = folder.copy("guest-examples/mods/gold_pan", "pan");
    folder.write("pan/gold_pan.wasm", component("gold_pan"));
    folder.write("a/mod.toml", manifest("a", "permissions = ['edit']\n[dependencies]\ngold_pan = '1'"));
    folder
        .write("a/content.toml", "items.pearl = {}\n[[edits]]\nodds = 'gold_pan:gravel_drops'\nset_weight.pearl = 25");
    let run = |args: &[&str]| craftbox(&[args, &[&pan, &folder.path("a")]].concat(), "");

    let listed = &run(&["list", "odds", "--json"]).json()[0]["odds"][0];
    assert_eq!((&listed["processor"], &listed["edited_by"]), (&json!("gold_pan:gold_pan"), &json!(["a"])));
    assert!(run(&["list", "odds"]).stdout.contains("a:pearl (20%)"));

    let plan = run(&["plan", "a:pearl", "3"]).stdout;
    assert!(plan.contains("3 a:pearl: about 15 × gold_pan:gravel_drops in gold_pan:gold_pan"), "{plan}");
    assert_eq!(run(&["plan", "a:pearl", "3", "--json"]).json()[0]["materials"][0]["odds"][0]["per_craft"], 0.2);
}
