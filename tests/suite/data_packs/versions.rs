//! The folders and overlays that a game of some version reads.

use craftbox::Loader;

use super::{members, pack, recipes, said, shapeless};

fn game_of(format: &str) -> Loader {
    Loader::new(pack("vanilla", &[("pack.mcmeta", &format!("{{'pack': {{{format}}}}}"))]))
}

#[test]
fn of_both_spellings_of_a_folder_a_game_reads_its_own() {
    let [old, new] = ["old", "new"].map(|result| shapeless("'a'", result, ""));
    let files = [
        ("x/recipes/r", &*old),
        ("x/recipes/only", &old),
        ("x/recipe/r", &new),
        ("c/tags/items/t", "{'values': ['old']}"),
        ("c/tags/item/t", "{'values': ['new']}"),
    ];
    for (format, expected, member) in [
        ("'pack_format': 15", "x:only>old x:r>old", "old"),
        ("'pack_format': 48", "x:r>new", "new"),
        ("", "x:only>old x:r>new", "new"),
    ] {
        let loader = game_of(format).mods(pack("p", &files));
        assert_eq!((&*recipes(&loader), &*members(&loader.load_catalog().unwrap(), "c:t")), (expected, member));
    }
    assert_eq!(recipes(&game_of("'pack_format': 48").mods(pack("p", &files[..1]))), "x:r>old");
}

fn overlaid(format: &str, section: &str, entries: &str, text: &str) -> Loader {
    let meta = format!("{{'{section}': {{'entries': [{entries}]}}}}");
    let files =
        [("pack.mcmeta", &*meta), ("x/recipe/r", &shapeless("'a'", "base", "")), ("Over.1/data/x/recipe/r.json", text)];
    game_of(format).mods(pack("p", &files))
}

#[test]
fn an_overlay_applies_by_its_range_and_its_conditions() {
    let (old, new) = ("'pack_format': 48", "'min_format': [101, 1]");
    let needing =
        |id| format!("'formats': 48, 'neoforge:conditions': [{{'type': 'neoforge:mod_loaded', 'modid': '{id}'}}]");
    let on_fabric = |id| format!("'condition': {{'condition': 'fabric:all_mods_loaded', 'values': ['{id}']}}");
    for (format, section, entry, applies) in [
        (old, "overlays", "'formats': {'min_inclusive': 41, 'max_inclusive': 48}", true),
        (old, "overlays", "'formats': [15, 47]", false),
        (old, "overlays", "'formats': [48, 81], 'min_format': 82, 'max_format': 90", true),
        (new, "overlays", "'min_format': 100, 'max_format': 101", true),
        (new, "overlays", "'min_format': [101, 1], 'max_format': [101]", true),
        (new, "overlays", "'min_format': 100, 'max_format': [101, 0]", false),
        (new, "overlays", "'min_format': [101, 2], 'max_format': 102", false),
        (old, "overlays", &needing("absent"), false),
        (old, "neoforge:overlays", &needing("p"), true),
        (new, "neoforge:overlays", &needing("p"), false),
        ("", "fabric:overlays", &on_fabric("p"), true),
        (old, "fabric:overlays", &on_fabric("absent"), false),
    ] {
        let loader =
            overlaid(format, section, &format!("{{'directory': 'Over.1', {entry}}}"), &shapeless("'a'", "over", ""));
        assert_eq!(recipes(&loader), if applies { "x:r>over" } else { "x:r>base" }, "{format}: {entry}");
    }
}

#[test]
fn an_overlay_can_blank_a_recipe_and_cannot_leave_its_pack() {
    let with = |entry, text| overlaid("'pack_format': 48", "overlays", entry, text);
    let blanked = with("{'directory': 'Over.1', 'formats': 48}", "{}");
    assert_eq!((&*recipes(&blanked), said(&blanked)), ("", vec!["note recipe-removed".into()]));
    let unused = with("{'directory': 'Over.1', 'formats': 48, 'conditions': [{'type': 'forge:false'}]}", "{,");
    assert_eq!((&*recipes(&unused), said(&unused)), ("x:r>base", vec![]));
    let climbing = with("{'directory': '..', 'formats': 48}", "{}");
    assert_eq!((&*recipes(&climbing), said(&climbing)), ("x:r>base", vec!["error bad-value".into()]));
}
