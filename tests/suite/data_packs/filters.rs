//! The `filter` of a `pack.mcmeta`.

use craftbox::Package;

use super::{members, pack, recipes, shapeless, vanilla};
use crate::bench::assert_reports;

fn filtering(block: &str, files: &[(&str, &str)]) -> Package {
    let meta = format!("{{'pack': {{'pack_format': 48}}, 'filter': {{'block': [{block}]}}}}");
    pack("filtering", &[&[("pack.mcmeta", &*meta)], files].concat())
}

#[test]
fn a_filter_hides_the_recipes_of_earlier_packs_only() {
    let recipe = shapeless("'a'", "c", "");
    for (block, left) in [
        ("{'namespace': 'x', 'path': 'recipe/r.json'}", "y:old>c x:own>c x:later>c"),
        ("{'path': '^recipes/.*'}", "x:r>b x:own>c x:later>c"),
        ("{'namespace': 'x|y'}", "x:own>c x:later>c"),
        ("{'namespace': 'y', 'path': 'r.json'}", "x:r>b y:old>c x:own>c x:later>c"),
    ] {
        let loader = vanilla().mods(pack("old", &[("y/recipes/old", &recipe)]));
        let loader = loader.mods(filtering(block, &[("x/recipe/own", &recipe)]));
        let loader = loader.mods(pack("later", &[("x/recipe/later", &recipe)]));
        assert_eq!(recipes(&loader), left, "{block}");
        assert!(loader.load_catalog().unwrap().item_id("minecraft:b").is_some());
    }
}

#[test]
fn a_filter_hides_tags_and_keeps_their_items() {
    let loader = vanilla().mods(pack("old", &[("x/tags/item/t", "{'values': ['gone']}")]));
    let loader = loader.mods(filtering("{'path': 'tags/item/t'}", &[("x/tags/item/t", "{'values': ['a']}")]));
    let catalog = loader.load_catalog().unwrap();
    assert_eq!(members(&catalog, "x:t"), "a");
    assert!(catalog.item_id("minecraft:gone").is_some());
}

#[test]
fn a_pattern_that_cannot_be_used_hides_nothing() {
    for block in ["{'path': '(?!a)'}", "{'path': '('}", "{'namespace': 5}", "'x'"] {
        let loader = vanilla().mods(filtering(block, &[]));
        assert_reports(&loader, "unsupported-pack-feature", "an entry of the `filter` is not applied");
        assert_eq!(recipes(&loader), "x:r>b");
    }
}
