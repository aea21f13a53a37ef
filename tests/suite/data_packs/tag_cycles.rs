//! Cycles of tags, which packs may have and mods may not.

use craftbox::Package;
use craftbox_tests::packages::data_mod;

use super::{members, pack, said, vanilla};

/// Puts the item of the tag's own name in the tag, and links it to `other`.
fn linking(tag: &str, other: &str, is_required: bool) -> Package {
    let text = format!("{{'values': ['{tag}', {{'id': '#c:{other}', 'required': {is_required}}}]}}");
    pack("p", &[(&format!("c/tags/item/{tag}"), &text)])
}

#[test]
fn one_link_of_a_cycle_is_dropped_and_an_optional_one_first() {
    for (required, expected, severity) in [
        ([false, false, false], ["a b c", "b c", "c"], "note"),
        ([true, true, true], ["a b c", "b c", "c"], "warning"),
        ([false, true, true], ["a", "a b c", "a c"], "note"),
        ([true, false, true], ["a b", "b", "a b c"], "note"),
    ] {
        let links = [("a", "b"), ("b", "c"), ("c", "a")].into_iter().zip(required);
        let loader = links.fold(vanilla(), |loader, ((tag, other), is)| loader.mods(linking(tag, other, is)));
        let catalog = loader.load_catalog().unwrap();
        assert_eq!(["c:a", "c:b", "c:c"].map(|tag| members(&catalog, tag)), expected, "{required:?}");
        assert_eq!(said(&loader), [format!("{severity} tag-cycle")]);
    }
    assert_eq!(members(&vanilla().mods(linking("a", "a", true)).load_catalog().unwrap(), "c:a"), "a");
}

#[test]
fn a_packs_link_gives_way_to_a_mods_and_a_cycle_of_mods_fails() {
    let with_mod = |tags: &str| vanilla().mods(data_mod("m", "", tags)).mods(linking("a", "b", true));
    let catalog = with_mod("tags.'c:b' = ['minecraft:b', '#c:a']").load_catalog().unwrap();
    assert_eq!([members(&catalog, "c:a"), members(&catalog, "c:b")], ["a", "a b"]);

    let error = with_mod("tags.'c:b' = ['#c:a']\ntags.'c:a' = ['#c:b']").load_catalog().unwrap_err().to_string();
    assert!(error.contains("error[tag-cycle] in m"), "{error}");
}
