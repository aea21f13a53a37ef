//! What compiled code is shown of things that have been renamed since it was built.

use craftbox::{Data, Loader, Value};
use craftbox_tests::guests::base;
use craftbox_tests::packages::data_mod;

use super::{EDIT, keeper};
use crate::bench::Bench;

/// What the mirror tells of a stack. It must come back as it went in.
fn shown(loader: &Loader, item: &str, key: Option<&str>) -> String {
    let mut bench = Bench::new(loader, "k:mirror", 0);
    let data = key.map_or(Data::new(), |key| Data::new().with(key, 1).unwrap());
    let stack = bench.catalog.parse_stack(item).unwrap().with_data(data);
    bench.inputs[0] = Some(stack.clone());
    bench.craft().unwrap();
    assert_eq!(bench.outputs[1], Some(stack));
    bench.outputs[0].as_ref().unwrap().data().get("base:text").and_then(Value::as_text).unwrap().into()
}

#[test]
fn an_add_on_that_depends_on_a_former_id_is_shown_that_prefix() {
    let with = |keys: &str, rest| {
        let content = format!("items.dust = {{}}\ntags.fine = ['dust']\n{keys}");
        let renamed = data_mod("new", &format!("{EDIT}\nrenamed_from = 'old'"), &content);
        base().mods(renamed).mods(keeper("k", "1.0.0", rest, ""))
    };
    let (old, all_keys) = (
        "[dependencies]\nold = '1'\n[settings]\ntag = 'old:fine'\nmod = 'old'",
        "data_keys.'*'.renamed_from = 'old:*'",
    );
    assert_eq!(shown(&with(all_keys, old), "new:dust", Some("new:hue")), "old:dust old:hue old:dust 1.0.0");
    // This key would not be renamed back.
    assert_eq!(shown(&with("", old), "new:dust", Some("new:hue")), "old:dust new:hue old:dust 1.0.0");

    for knows_better in ["[dependencies]\nnew = '1'", "[dependencies]\nold = '1'\n[settings]\nnames = 'new:dust'"] {
        assert_eq!(shown(&with(all_keys, knows_better), "new:dust", Some("new:hue")), "new:dust new:hue");
    }
}

#[test]
fn a_former_id_is_shown_if_init_names_only_that_or_the_manifest_lists_it() {
    let cases = [
        ("", "m:powder m:hue"),
        ("[settings]\nnames = 'm:dust'", "m:dust m:hue"),
        ("[settings]\nnames = 'm:dust | m:powder'", "m:powder m:hue"),
        ("uses_former_ids = ['m:dust', 'm:colour', 'm:never_was', 'absent']", "m:dust m:colour"),
    ];
    for (rest, expected) in cases {
        let renamed = data_mod("m", "", "items.powder.renamed_from = 'dust'\ndata_keys.hue.renamed_from = 'colour'");
        assert_eq!(
            shown(&base().mods(renamed).mods(keeper("k", "1.0.0", rest, "")), "m:powder", Some("m:hue")),
            expected
        );
    }
}

#[test]
fn a_renamed_mods_own_code_may_still_spell_out_its_former_prefix() {
    let with = |id| {
        base().mods(keeper("k", "1.0.0", &format!("{EDIT}\nrenamed_from = 'j'\n[settings]\ndefines = '{id}'"), ""))
    };
    assert_eq!(shown(&with("j:cell"), "k:cell", None), "j:cell");
    assert_eq!(shown(&with("cell"), "k:cell", None), "k:cell");
}
