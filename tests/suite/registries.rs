//! Ids, integers, kinds and tags.

use craftbox::{Catalog, CatalogId, Value};
use craftbox_tests::packages::data_mod;

use crate::bench::{assert_reports, game};

fn integers(catalog: &Catalog, kind: &str) -> Vec<(u32, String)> {
    catalog.registry(kind).unwrap().entries().iter().map(|entry| (entry.integer().0, entry.id().to_string())).collect()
}

#[test]
fn the_game_comes_first_then_its_padding_then_mods_in_load_order() {
    let loader = game("kinds.item.padding = 10\nitems = { x = {}, y = { pin = 1 }, z = {}, w = { pin = 7 } }")
        .mods(data_mod("a", "[dependencies]\nb = '*'", "items = { late = {} }"))
        .mods(data_mod("b", "", "items = { two = {}, one = {} }"));
    let catalog = loader.load_catalog().unwrap();
    let expected = [(0, "g:x"), (1, "g:y"), (2, "g:z"), (7, "g:w"), (18, "b:two"), (19, "b:one"), (20, "a:late")];
    assert_eq!(integers(&catalog, "item"), expected.map(|(integer, id)| (integer, id.to_owned())));
    let items = catalog.registry("item").unwrap();
    assert_eq!(
        [5, 7, u32::MAX].map(|n| items.at(CatalogId(n)).map(|entry| entry.id().name())),
        [None, Some("w"), None]
    );
}

#[test]
fn mods_fill_the_kinds_that_the_game_declares_up_to_their_maximum() {
    let with = |content| game("kinds.creature.max = 1\nentries.creature.pig = {}").mods(data_mod("a", "", content));
    let catalog = with("entries.creature.elk.properties.legs = 4").load_catalog().unwrap();
    assert_eq!(integers(&catalog, "creature"), [(0, "g:pig".into()), (1, "a:elk".into())]);
    assert_eq!(catalog.registry("creature").unwrap().get("a:elk").unwrap().property("legs"), Some(&Value::Integer(4)));
    assert_reports(&with("entries.creature = { elk = {}, ox = {}, yak = {} }"), "registry-full", "no room for `a:ox`");
    assert_reports(&with("entries.creatures.elk = {}"), "unknown-kind", "did you mean `creature`?");
}

#[test]
fn some_things_are_only_for_the_game() {
    for content in ["kinds.biome = {}", "items.x.pin = 3", "events.e = {}"] {
        assert_reports(&game("").mods(data_mod("a", "", content)), "game-only", "only the game may");
    }
    assert_reports(&game("items = { x.pin = 3, y.pin = 3 }"), "duplicate-pin", "`g:x` and `g:y`");
    assert_reports(&game("kinds.item.max = 9\nitems.x.pin = 10"), "bad-value", "from 0 to 9");
}

#[test]
fn a_mod_registers_only_under_its_own_prefix() {
    let defining = |content| game("").mods(data_mod("b", "", "")).mods(data_mod("a", "", content));
    assert_reports(&defining("items.'g:x' = {}"), "reserved-prefix", "call it `a:x`");
    assert_reports(&defining("machines.'b:x' = {}"), "foreign-prefix", "`b:x`");
    assert_reports(&defining("blocks.'nobody:x' = {}"), "foreign-prefix", "`nobody:x`");
    assert_reports(&defining("items = { x = {}, 'a:x' = {} }"), "duplicate-id", "`a:x` is defined twice");
}

#[test]
fn a_machine_brings_its_block_item_and_categories() {
    let catalog = game(
        "machines.m = { name = 'M', categories = ['c'] }\nitems.m.max_stack = 3\nblocks = { s = {}, box.slots = 2 }",
    )
    .load_catalog()
    .unwrap();
    let item = catalog.item(catalog.item_id("g:m").unwrap()).unwrap();
    assert_eq!((item.max_stack(), item.entry().name()), (3, Some("M")));
    assert!(catalog.category("g:c").is_some() && catalog.item_id("g:s").is_some());
    assert_eq!(["g:m", "g:box", "g:s"].map(|id| catalog.block(id).unwrap().is_functional()), [true, true, false]);
}

#[test]
fn tags_nest_and_any_mod_adds_to_any_tag() {
    let loader = game("items.x = {}\ntags = { all = ['#c:ingots'], 'c:ingots' = ['x'] }").mods(data_mod(
        "a",
        "",
        "items.y = {}\ntags.'c:ingots' = ['y', 'g:x']",
    ));
    let catalog = loader.load_catalog().unwrap();
    assert_eq!(catalog.tag("g:all").unwrap(), ["g:x", "a:y"].map(|id| catalog.item_id(id).unwrap()));
}

#[test]
fn a_tag_cycle_is_blamed_on_the_mod_that_closed_it() {
    let loader = game("tags = { one = ['#two'], two = [] }").mods(data_mod("a", "", "tags.'g:two' = ['#g:one']"));
    assert_reports(&loader, "tag-cycle", "in a at a/content.toml:1:17: a tag holds itself: #g:one -> #g:two -> #g:one");
}

#[test]
fn tags_may_nest_deeper_than_any_stack() {
    let chain: String = (0..30_000).map(|n| format!("t{n} = ['#t{}']\n", n + 1)).collect();
    let catalog = game(&format!("items.x = {{}}\n[tags]\n{chain}t30000 = ['x']")).load_catalog().unwrap();
    assert_eq!(catalog.tag("g:t0").unwrap().len(), 1);
}
