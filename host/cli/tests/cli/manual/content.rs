//! The examples of TOML, JSON and Fluent load, and define what their pages say.

use craftbox_tests::guests::component;
use craftbox_tests::manual::each_block;
use craftbox_tests::packages::manifest;
use serde_json::{Value as Json, json};

use crate::Folder;
use crate::languages::succeed;
use crate::play::play;

const MAY_EDIT: &str = "permissions = ['edit']\n[dependencies]\nbase = '1'";

fn write_mod(folder: &Folder, id: &str, manifest_rest: &str, content: &str) -> String {
    folder.write(&format!("{id}/mod.toml"), manifest(id, manifest_rest));
    folder.write(&format!("{id}/content.toml"), content);
    folder.path(id)
}

/// What `craftbox list` gives, as text.
#[track_caller]
fn list(what: &str, args: &[&str]) -> String {
    succeed(&[&["list", what, "--json"], args].concat()).stdout
}

#[track_caller]
fn recipe(id: &str, args: &[&str]) -> Option<Json> {
    let all: Json = list("recipes", args).parse().unwrap();
    all["recipes"].as_array().unwrap().iter().find(|recipe| recipe["id"] == id).cloned()
}

#[test]
fn writing_a_mod() {
    let (folder, [whole_manifest, content, more_files, game]) = (Folder::new(), each_block("docs/mods.md", "toml"));
    let wires = write_mod(&folder, "wires", &more_files, &content);
    folder.write("wires/machines.toml", "machines.winder = {}");
    folder.write("wires/recipes/more.toml", "items.spool = {}");
    assert!(list("ids", &[&wires]).contains("wires:winder"));

    std::fs::remove_file(folder.path("wires/machines.toml")).unwrap();
    folder.write("wires/mod.toml", whole_manifest);
    folder.write("wires/wires.wasm", component("probe"));
    folder.write("wires/icon.png", "");
    assert!(list("mods", &[&wires]).contains("Copper wire."));

    assert!(list("kinds", &["--game", &write_mod(&folder, "game", "", &game)]).contains("creature"));
    let [kinds] = each_block("docs/machines.md", "text");
    assert!(list("kinds", &["--game", &write_mod(&folder, "game", "", &kinds)]).contains("energy"));
}

#[test]
fn recipes() {
    let (folder, [gravel, preferred, pattern]) = (Folder::new(), each_block("docs/recipes.md", "toml"));
    let tins = "items = { tin_ore = {}, tin_dust = {}, other_dust = {} }\nmachines.mill.categories = ['crushing']\n\
        tags = { 'c:ores/tin' = ['tin_ore'], 'c:dusts/tin' = ['other_dust', 'tin_dust'] }";
    let metals = write_mod(&folder, "metals", "", &format!("{tins}\n{pattern}"));
    let pack = write_mod(&folder, "pack", "", &format!("{gravel}\n{preferred}"));
    assert_eq!(recipe("pack:gravel", &[&metals, &pack]).unwrap()["outputs"][1]["chance"], 0.1);
    assert_eq!(
        recipe("metals:crush/tin", &[&metals, &pack]).unwrap()["outputs"][0]["pool"][0]["item"],
        "metals:tin_dust"
    );
}

#[test]
fn edits() {
    let (folder, [five, selection, odds, conditions]) = (Folder::new(), each_block("docs/edits.md", "toml"));
    let edits =
        write_mod(&folder, "e", MAY_EDIT, &format!("categories.baking = {{}}\n{five}{selection}{odds}{conditions}"));
    let args = [&edits, "--examples"];
    assert_eq!(recipe("base:bowl", &args), None);
    assert_eq!(recipe("base:hammer", &args).unwrap()["inputs"][0]["any_of"], json!(["#c:ingots"]));
    assert!(list("odds", &args).contains("base:diamond") && list("ids", &args).contains("e:tin"));
}

#[test]
fn renames() {
    let (folder, [content, renamed, keys, former_ids]) = (Folder::new(), each_block("docs/renames.md", "toml"));
    let wires = write_mod(&folder, "wires", "", &format!("{content}\n{keys}"));
    folder.write("wires/mod.toml", renamed);
    let add_on = write_mod(&folder, "add_on", &former_ids, "");
    let answers = play(&[&wires, &add_on], r#"give 1 cables:dust {"cables:grade": 1, "wires:colour": 2}; inventory"#);
    let stack = json!({ "item": "wires:powder", "count": 1, "data": { "wires:grade": 1, "wires:tint": 2 } });
    assert_eq!(answers[1]["inventory"][0], stack);
}

fn write_pack(folder: &Folder, name: &str, metadata: &str, recipes: &[(&str, &str)]) -> String {
    folder.write(&format!("{name}/pack.mcmeta"), format!(r#"{{"pack": {{"pack_format": 48}}{metadata}}}"#));
    for (id, file) in recipes {
        folder.write(&format!("{name}/data/{}.json", id.replace(':', "/recipe/")), file);
    }
    folder.path(name)
}

#[test]
fn data_packs() {
    let (folder, [condition, filter]) = (Folder::new(), each_block("docs/data-packs.md", "json"));
    let plain = r#"{"type": "crafting_shapeless", "ingredients": [{"item": "sand"}], "result": {"id": "tnt"}}"#;
    let with_tin = plain.replacen('{', &format!("{{{condition},"), 1);
    let recipes = [("minecraft:tnt", plain), ("minecraft:red_bed", plain), ("minecraft:can", &with_tin)];
    let game = write_pack(&folder, "game", "", &recipes);
    let has = |id: &str, more: &[&str]| recipe(id, &[&["--game", &game], more].concat()).is_some();
    assert!(has("minecraft:tnt", &[]) && has("minecraft:red_bed", &[]) && !has("minecraft:can", &[]));

    let pack = write_pack(&folder, "my-pack", &format!(", {filter}"), &[]);
    let [_, blanking] = each_block("docs/data-packs.md", "sh");
    let [_, text, _, path] = &shlex::split(&blanking).unwrap()[..] else { panic!("{blanking}") };
    folder.write(path, text);
    folder.write("my-pack/data/c/tags/item/ingots/tin.json", r#"{"values": ["minecraft:sand"]}"#);
    assert!(!has("minecraft:tnt", &[&pack]) && !has("minecraft:red_bed", &[&pack]) && has("minecraft:can", &[&pack]));
}

#[test]
fn mappings() {
    let [casting, items, amounts, aliases, rotary] = each_block("docs/mappings.md", "toml");
    let (folder, [gear]) = (Folder::new(), each_block("docs/mappings.md", "json"));
    let sawing = r#"{"type": "foundry:sawing", "input": {"basePredicate": {"item": "stick"}}, "main_output": "foundry:gear",
        "chemical_input": {"id": "foundry:acid", "amount": 1}, "per_tick_usage": false, "energy": 5}"#;
    let paxel =
        r##"{"type": "mekanismtools:paxel", "pattern": ["#"], "key": {"#": "stick"}, "result": {"id": "tnt"}}"##;
    let (acid, brine) = (r#"{"id": "foundry:acid", "amount": 1}"#, r#"{"id": "foundry:brine", "amount": 1}"#);
    let turning = format!(
        r#"{{"type": "mekanism:rotary", "chemical_input": {acid}, "fluid_output": {brine},
            "fluid_input": {brine}, "chemical_output": {acid}}}"#
    );
    let recipes =
        [("foundry:gear", &*gear), ("foundry:saw", sawing), ("foundry:paxel", paxel), ("foundry:turn", &turning)];
    let pack = write_pack(&folder, "pack", "", &recipes);
    let machines = "[machines.works]\ncategories = ['sawing', 'rotary']\n";
    let sawing = format!("[recipe_types.'foundry:sawing']\ncategory = 'sawing'\nticks = 20\n{items}{amounts}");
    let mapper = write_mod(&folder, "mapper", "", &format!("{aliases}{casting}{machines}{sawing}{rotary}"));
    let listed = list("recipes", &["--game", &write_pack(&folder, "game", "", &[]), &pack, &mapper]);
    for id in ["gear", "saw", "paxel", "turn", "turn/to_chemical"] {
        assert!(listed.contains(&format!(r#""id":"foundry:{id}""#)), "{id} is not in {listed}");
    }
}

#[test]
fn translations() {
    let (folder, [claims, ruby, plural]) = (Folder::new(), each_block("docs/translations.md", "ftl"));
    let gems = write_mod(&folder, "gems", "", "items.ruby = {}\nblocks.claim_stone = {}");
    folder.write("gems/assets/lang/de.ftl", claims + &plural);
    folder.write("gems/assets/lang/en.ftl", ruby);
    let checked = &succeed(&["check", &gems, "--json"]).json()[0];
    assert!(!checked["diagnostics"].to_string().contains(".ftl"), "{checked}");
    let listed = list("ids", &[&gems, "--language", "de"]);
    assert!(listed.contains("Grenzstein") && listed.contains("A red gem."), "{listed}");
}
