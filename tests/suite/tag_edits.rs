//! Edits that take members out of tags.

use craftbox::{Catalog, Definitions, Loader, Package, Permission};
use craftbox_tests::packages::{data_mod, slots};

use crate::bench::{assert_reports, codes, game};

const GAME: &str = r##"
    items = { coal = { renamed_from = ["coke"] }, oak = {}, birch = {}, stick = {}, torch = {} }
    tags = { logs = ["oak", "birch"], fuel = ["coal", "#logs"], burns = ["#fuel", "stick"] }
    machines.bench.categories = ["crafting"]
    recipes.torch = { category = "crafting", structure = "shapeless", inputs = ["#burns"], outputs = ["torch"] }
"##;
const MAY_EDIT: &str = "permissions = ['edit']";

fn removal(tag: &str, members: &str) -> String {
    format!("[[edits]]\ntag = '{tag}'\nremove_members = [{members}]\n")
}

fn with_edits(edits: &str) -> Loader {
    game(GAME).mods(data_mod("m", MAY_EDIT, edits))
}

#[track_caller]
fn loaded(loader: &Loader) -> Catalog {
    let catalog = loader.load_catalog().unwrap();
    assert!(catalog.diagnostics().is_empty(), "{:?}", catalog.diagnostics());
    catalog
}

fn held(catalog: &Catalog, tag: &str) -> String {
    let items = catalog.tag(tag).unwrap().iter();
    let mut names: Vec<_> = items.map(|&item| catalog.item(item).unwrap().entry().id().name()).collect();
    names.sort_unstable();
    names.join(" ")
}

fn all_held(catalog: &Catalog) -> [String; 3] {
    ["g:logs", "g:fuel", "g:burns"].map(|tag| held(catalog, tag))
}

#[test]
fn a_removal_reaches_the_tags_around_the_edited_one_and_not_those_inside() {
    for (tag, members, expected) in [
        ("g:logs", "'g:oak'", ["birch", "birch coal", "birch coal stick"]),
        ("#g:fuel", "'g:oak'", ["birch oak", "birch coal", "birch coal stick"]),
        ("g:fuel", "'#g:logs'", ["birch oak", "coal", "coal stick"]),
        ("g:burns", "'#g:logs', 'g:oak'", ["birch oak", "birch coal oak", "coal stick"]),
        ("g:logs", "'#g:burns'", ["", "coal", "coal stick"]),
        ("g:fuel", "'g:coke'", ["birch oak", "birch oak", "birch oak stick"]),
    ] {
        assert_eq!(all_held(&loaded(&with_edits(&removal(tag, members)))), expected, "{members} from {tag}");
    }
}

#[test]
fn recipes_and_their_edits_see_the_edited_tag() {
    let catalog = loaded(&with_edits(&removal("g:logs", "'g:oak'")));
    let matches = |item| catalog.find(catalog.machine("g:bench").unwrap(), &slots(&catalog, item)).unwrap().is_some();
    assert_eq!(["oak", "birch"].map(matches), [false, true]);

    let both = "[[edits]]\nrecipes = { input = 'g:oak' }\nremove = true\n".to_owned() + &removal("g:logs", "'g:oak'");
    assert_reports(&with_edits(&both), "edit-matches-nothing", "matches no recipe");
}

#[test]
fn it_comes_after_every_addition_whatever_the_load_order() {
    let pack = Package::from_files("pack", [("data/g/tags/item/logs.json", r#"{"values": ["g:torch"]}"#)]);
    for adder in ["a", "z"] {
        let loader = with_edits(&removal("g:logs", "'g:stick', 'g:torch'"));
        let catalog = loaded(&loader.mods(data_mod(adder, "", "tags.'g:logs' = ['g:stick']")).mods(pack.clone()));
        assert_eq!(held(&catalog, "g:logs"), "birch oak");
    }
}

#[test]
fn only_a_tag_with_the_mods_own_prefix_needs_no_permission() {
    let unasked = |content: &str| game(GAME).mods(data_mod("m", "", content));
    let own = unasked(&format!("tags.mine = ['#g:fuel']\n{}", removal("mine", "'g:oak'")));
    assert_eq!([held(&loaded(&own), "m:mine"), held(&loaded(&own), "g:logs")], ["birch coal", "birch oak"]);

    let shared = format!("tags.'c:wood' = ['g:oak']\n{}", removal("c:wood", "'g:oak'"));
    for content in [removal("g:logs", "'g:oak'"), shared] {
        assert_reports(&unasked(&content), "missing-permission", "the tag `#");
        assert!(unasked(&content).load_catalog().is_err());
    }
    let refused = with_edits(&removal("g:logs", "'g:oak'")).refuse(Permission::Edit);
    assert_eq!(codes(&refused), ["permission-refused"]);
    assert_eq!(held(&refused.load_catalog().unwrap(), "g:logs"), "birch oak");
}

#[test]
fn a_server_only_mod_may_and_a_client_only_one_may_not() {
    let sided =
        |side| game(GAME).mods(data_mod("m", &format!("side = '{side}'\n{MAY_EDIT}"), &removal("g:logs", "'g:oak'")));
    assert_eq!(held(&loaded(&sided("server")), "g:logs"), "birch");
    assert_reports(&sided("client"), "wrong-side", "edits of tags");
}

#[test]
fn one_that_does_nothing_warns_unless_it_names_an_absent_optional_dependency() {
    for (edits, words) in [
        (removal("g:lgos", "'g:oak'"), "`g:logs`"),
        (removal("g:logs", "'g:birch', 'g:aok'"), "`g:oak`"),
        (removal("g:fuel", "'#g:lgos'"), "`g:logs`"),
        (removal("g:logs", "'g:coal'"), "`#g:logs` does not hold `g:coal`"),
        (removal("g:logs", "'g:oak'").repeat(2), "an earlier edit"),
        (format!("tags.t = ['g:torch']\n{}", removal("g:logs", "'#t'")), "any item of `#t`"),
    ] {
        assert_reports(&with_edits(&edits), "edit-matches-nothing", words);
    }
    let manifest = format!("{MAY_EDIT}\n[dependencies]\nh = {{ version = '*', optional = true }}");
    let edits = removal("h:ores", "'g:oak'") + &removal("g:logs", "'h:tin', '#h:ores', 'g:oak'");
    assert_eq!(held(&loaded(&game(GAME).mods(data_mod("m", &manifest, &edits))), "g:logs"), "birch");
}

#[test]
fn a_mistake_is_reported_once_and_says_why() {
    assert_reports(&with_edits("[[edits]]\ntag = 'g:logs'"), "bad-value", "remove_members");
    assert_reports(&with_edits(&removal("g:logs", "'Oak'")), "bad-id", "write `oak`");
    let unrelated = format!("tags.t = ['#g:nothing']\n{}", removal("g:logs", "'g:oak'"));
    assert_reports(&with_edits(&unrelated), "missing-tag", "#g:nothing");
}

#[test]
fn the_game_can_do_it_from_rust() {
    let mut own = Definitions::new();
    own.remove_from_tag("fuel", ["#logs"]);
    assert_eq!(held(&loaded(&game(GAME).define(own)), "g:burns"), "coal stick");
}
