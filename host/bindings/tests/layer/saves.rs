use craftbox_bindings::{Code, Handle, Slot, call};
use serde_json::{Value as Json, json};

use crate::{ask, attempt, code_of, load, loader, slot};

const WIDE: &str = "[items.ruby]\n[machines.press]\ngrid = [2, 1]\noutput_slots = 1";

fn with_gems(content: &str) -> (Handle, Handle) {
    let loader = loader();
    let files = json!({ "mod.toml": "[mod]\nid = 'gems'\nversion = '1.0.0'", "content.toml": content });
    ask(loader, "add_files", json!({ "name": "gems", "files": files }));
    load(loader)
}

fn save(runtime: Handle, machines: &Json) -> Vec<u8> {
    call(runtime, "save", &json!({ "machines": machines }).to_string(), &[]).unwrap().bytes
}

/// A press that holds 3 rubies and 5 coal.
fn saved_press() -> Vec<u8> {
    let (runtime, catalog) = with_gems(WIDE);
    ask(runtime, "add_machine", json!({ "key": 9, "machine": "gems:press" }));
    let [rubies, coal] =
        [("gems:ruby", 3), ("coal", 5)].map(|(item, count)| slot(catalog, json!({ "item": item, "count": count })));
    save(runtime, &json!({ "9": [rubies, coal, Slot::default()] }))
}

fn items(catalog: Handle, slots: &Json) -> Vec<String> {
    let stacks = ask(catalog, "read_slots", json!({ "slots": slots }));
    let stacks = stacks.as_array().unwrap().iter().filter(|stack| !stack.is_null());
    stacks.map(|stack| format!("{} {}", stack["count"], stack["item"].as_str().unwrap())).collect()
}

#[test]
fn what_a_missing_mod_had_is_there_when_it_returns() {
    let (without, _) = load(loader());
    let restored = attempt(without, "restore", json!({}), &saved_press()).unwrap();
    assert_eq!(restored["report"]["missing_mods"], json!({ "gems": "1.0.0" }));

    let (again, catalog) = with_gems(&format!("[items.agate]\n{WIDE}"));
    let restored = attempt(again, "restore", json!({}), &save(without, &restored["machines"])).unwrap();
    assert_eq!(items(catalog, &restored["machines"]["9"]), ["3 gems:ruby", "5 base:coal"]);
    assert_eq!(restored["report"]["missing_mods"], json!({}));
}

#[test]
fn a_machine_that_has_shrunk_spills_what_does_not_fit() {
    let (runtime, catalog) = with_gems(&WIDE.replace("[2, 1]", "[1, 1]"));
    let restored = attempt(runtime, "restore", json!({}), &saved_press()).unwrap();
    assert_eq!(restored["machines"]["9"].as_array().unwrap().len(), 2);
    assert_eq!(items(catalog, &restored["machines"]["9"]), ["3 gems:ruby"]);
    assert_eq!(items(catalog, &restored["spilled"]["9"]), ["5 base:coal"]);
}

#[test]
fn a_damaged_save_is_refused_and_changes_nothing() {
    let (whole, (runtime, _)) = (saved_press(), with_gems(WIDE));
    ask(runtime, "add_machine", json!({ "key": 1, "machine": "furnace" }));
    for place in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[place] ^= 1;
        for damaged in [&flipped, &whole[..place]] {
            assert_eq!(code_of(attempt(runtime, "restore", json!({}), damaged)), Code::SaveFailed);
        }
    }
    assert_eq!(ask(runtime, "machines", json!({})), json!({ "1": "base:furnace" }));
}

#[test]
fn a_client_only_mod_is_not_missed() {
    let with_map = loader();
    let files = json!({ "mod.toml": "[mod]\nid = 'map'\nversion = '1.0.0'\nside = 'client'" });
    ask(with_map, "add_files", json!({ "name": "map", "files": files }));
    let saved = save(load(with_map).0, &json!({}));
    let restored = attempt(load(loader()).0, "restore", json!({}), &saved).unwrap();
    assert_eq!(restored["report"]["missing_mods"], json!({}));
}
