//! Renames of mods, categories, tags and recipes, as add-ons and saves meet them.

use craftbox::{Loader, Package, Side};
use craftbox_tests::guests::base;
use craftbox_tests::packages::data_mod;

use super::{EDIT, load, made};
use crate::bench::{assert_reports, codes, game};
use crate::site::{ADA, HERE, Site};

const WORKS: &str = "
    items = { dust = {}, grit = {} }
    machines.mill.categories = ['milling']
    tags.fine = ['dust']
    [recipes.grind]
    category = 'milling'
    structure = 'shapeless'
    inputs = ['base:stone']
    outputs = ['dust']
    [recipes.crack]
    for_each = 'f*'
    category = 'milling'
    structure = 'shapeless'
    inputs = ['base:gravel']
    outputs = ['grit']
    closed = true
";

/// It knows the works only as they first were.
const ADD_ON: &str = "
    items.salt = { if_mod = 'old' }
    items.pepper = {}
    tags.'old:fine' = ['salt', 'pepper']
    machines.quern.categories = ['old:milling']
    recipes.cake = { category = 'old:milling', structure = 'shapeless', inputs = ['2 #old:fine'], outputs = ['old:grit'] }
    [[edits]]
    recipes = { id = 'old:grind', mod = 'old', category = 'old:milling', output = '#old:fine' }
    replace_output = { 'old:dust' = '3 old:dust' }
    [[edits]]
    recipes.id = 'old:crack'
    set_ticks = 7
    [[edits]]
    tag = 'old:fine'
    remove_members = ['pepper']
";

fn works(id: &str, renames_parts: bool) -> Package {
    let rest = if id == "old" { String::new() } else { format!("{EDIT}\nrenamed_from = 'old'") };
    let renamed = WORKS
        .replace("milling", "grinding")
        .replace("tags.fine = ['dust']", "tags.soft = { members = ['dust'], renamed_from = 'fine' }")
        .replace("[recipes.grind]", "[recipes.crush]\nrenamed_from = 'grind'")
        .replace("[recipes.crack]", "[recipes.split]\nrenamed_from = 'crack'");
    let renamed = format!("categories.grinding.renamed_from = 'milling'\n{renamed}");
    data_mod(id, &rest, if renames_parts { &renamed } else { WORKS })
}

#[test]
fn an_add_on_follows_the_rename_of_a_mod_of_its_parts_or_of_both() {
    for (id, renames_parts) in [("old", false), ("new", false), ("old", true), ("new", true)] {
        let add_on = data_mod("a", &format!("{EDIT}\n[dependencies]\nold = '1'"), ADD_ON);
        let catalog = load(&base().mods(works(id, renames_parts)).mods(add_on));
        assert_eq!(format!("{:?} {:?}", catalog.diagnostics(), catalog.analyze()), "[] []", "{id} {renames_parts}");

        let (category, tag) = if renames_parts { ("grinding", "soft") } else { ("milling", "fine") };
        let cake = catalog.recipe("a:cake").unwrap();
        assert_eq!(cake.ingredients()[0].to_string(), format!("2 #{id}:{tag}"));
        assert_eq!((cake.ingredients()[0].items().len(), catalog.tag("old:fine").unwrap().len()), (2, 2));
        assert_eq!(catalog.category("old:milling").unwrap().id().to_string(), format!("{id}:{category}"));
        assert!(["old:mill", "a:quern"].iter().all(|machine| catalog.machine(machine).unwrap().can_make(cake)));
        assert_eq!(made(&catalog, "old:grind"), format!("3 {id}:dust"));
        assert_eq!(catalog.recipe("old:crack/ine").unwrap().ticks(), 7);
    }
}

#[test]
fn an_incompatibility_follows_a_rename_but_not_back_to_its_own_mod() {
    let foe =
        |range| base().mods(works("new", false)).mods(data_mod("a", &format!("[incompatible]\nold = '{range}'"), ""));
    assert_reports(&foe("*"), "incompatible-mod", "`new` 1.0.0");
    assert_eq!(codes(&foe("<1")), [""; 0]);
    let heir = data_mod("new", &format!("{EDIT}\nrenamed_from = 'old'\n[incompatible]\nold = '*'"), "");
    assert_eq!(codes(&base().mods(heir)), [""; 0]);
}

#[test]
fn check_sees_that_a_condition_and_a_dependency_name_one_mod() {
    let add_on = data_mod("a", "[dependencies]\nold = '1'", "items.x.unless_mod = 'old'");
    let catalog = load(&base().mods(works("new", false)).mods(add_on));
    assert!(catalog.item_id("a:x").is_none());
    assert_eq!(catalog.analyze()[0].diagnostic().code(), "never-applies");
}

#[test]
fn an_optional_dependency_by_a_former_id_may_be_left_out() {
    let renamed = data_mod("new", &format!("{EDIT}\nrenamed_from = 'old'\nside = 'server'"), "categories.c = {}");
    let add_on = data_mod("a", "[dependencies]\nold = { optional = true }", "machines.m.categories = ['old:c']");
    assert_eq!(codes(&base().mods(renamed).mods(add_on).side(Side::Client)), [""; 0]);
}

#[test]
fn saved_choices_and_unlocks_follow_even_once_the_old_ids_are_forgotten() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut site) = (folder.path().join("w"), Site::new(&base().mods(works("old", false))));
    let recipe = site.catalog.recipe("old:crack/ine").unwrap().clone();
    site.build(ADA, "old:mill", HERE).world.set_unlocked(ADA, &recipe, true).unwrap();
    site.world.lock(ADA, HERE, &recipe).unwrap();
    site.world.save_as(&path).unwrap();
    drop(site);
    Site::open(&base().mods(works("new", true)), &path).world.save().unwrap();

    let forgetful = data_mod("new", "", &WORKS.replace("crack", "split"));
    let mut site = Site::open(&base().mods(forgetful), &path);
    assert_eq!(site.world.state().machines()[0].choice().unwrap().as_str(), "new:split/ine");
    site.fill(ADA, "gravel", HERE).world.craft(ADA, HERE, 1).unwrap();
    assert_eq!(site.outputs(HERE), "grit");
}

#[test]
fn tags_merge_through_a_chain_of_renames_even_if_one_nested_the_other() {
    let loader = game("items = { x = {}, y = {} }\ntags = { a = ['x'], b = { renamed_from = 'a' } }").mods(data_mod(
        "m",
        EDIT,
        "tags.'c:all' = { members = ['#g:a', 'g:y'], renamed_from = '#g:b' }",
    ));
    let catalog = load(&loader);
    let tags: Vec<_> = catalog.tags().map(|(id, items)| (id.as_str(), items.len())).collect();
    assert_eq!((tags, catalog.renamed_tag("g:a").unwrap().as_str()), (vec![("c:all", 2)], "c:all"));
}

#[test]
fn a_client_only_mod_renames_nothing_for_the_others() {
    let with = |rest: &str, content| -> Loader {
        game("items.x = {}\ntags.'c:t' = ['x']").mods(data_mod(
            "m",
            &format!("{EDIT}\nside = 'client'\n{rest}"),
            content,
        ))
    };
    assert_eq!(load(&with("renamed_from = 'c'", "")).tags().next().unwrap().0.as_str(), "c:t");
    assert_reports(&with("", "data_keys.b.renamed_from = 'a'"), "wrong-side", "renames");
}

#[test]
fn a_bad_rename_is_refused_and_blamed_on_its_mod() {
    let recipe = "category = 'g:c', structure = 'shapeless', inputs = ['g:x'], outputs = ['g:x']";
    let cases = [
        ("", "tags.t.renamed_from = 'g:t'".to_owned(), "`edit` permission"),
        ("", "data_keys.k.renamed_from = 'g:k'".into(), "`edit` permission"),
        (EDIT, "data_keys.k.renamed_from = 'craftbox:damage'".into(), "reserved"),
        (EDIT, "data_keys.'craftbox:storage'.renamed_from = 'k'".into(), "reserved"),
        (EDIT, "data_keys.'*'.renamed_from = 'g:*'".into(), "only a renamed mod"),
        ("", "tags.t.renamed_from = 't'".into(), "loop"),
        ("", "tags = { a.renamed_from = 't', b.renamed_from = 't' }".into(), "`m:a` is, too"),
        (EDIT, "categories.d.renamed_from = 'g:c'".into(), "still defined"),
        ("", format!("recipes = {{ a = {{ {recipe} }}, b = {{ {recipe}, renamed_from = 'a' }} }}"), "still defined"),
    ];
    for (rest, content, words) in cases {
        let loader = game("items.x = {}\nmachines.m.categories = ['c']").mods(data_mod("m", rest, &content));
        assert_reports(&loader, "bad-rename", words);
        assert_eq!(load(&loader.skip_failed_mods()).mods().len(), 1);
    }
}
