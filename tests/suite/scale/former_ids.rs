//! What compiled code is shown of things that have been renamed since it was built.

use craftbox::{Data, Loader, Target, Value};
use craftbox_tests::guests::base;
use craftbox_tests::packages::data_mod;

use super::{EDIT, keeper};
use crate::bench::Bench;
use crate::site::{ADA, Site};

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

#[test]
fn commands_events_and_the_blocks_around_follow_a_rename_even_through_a_save() {
    let with = |sender: &str, rest: &str| {
        let listener = keeper("a", "1.0.0", "[dependencies]\nk = '1'\n[settings]\nhears = 'k:ping'", "");
        base().mods(keeper(sender, "1.0.0", &format!("{rest}\n[settings]\nsends = 'k:ping'"), "")).mods(listener)
    };
    let send = |site: &mut Site| {
        let command = site.catalog.parse_command("k:send").unwrap();
        site.world.run_command(ADA, command, &[], Target::Block([0; 3])).unwrap();
    };
    let (folder, mut site) = (tempfile::tempdir().unwrap(), Site::new(&with("k", "")));
    send(site.build(ADA, "k:mirror", [0; 3]));
    site.world.save_as(folder.path().join("w")).unwrap();
    drop(site);

    let mut site = Site::open(&with("n", &format!("{EDIT}\nrenamed_from = 'k'")), &folder.path().join("w"));
    send(&mut site);
    site.tick(2);
    let heard: Vec<_> = site.world.state().storage("a").filter_map(|(_, block)| block.as_text()).collect();
    assert_eq!(heard, ["k:mirror", "k:mirror"]);
    assert_eq!(site.world.block([0; 3]).unwrap().id().as_str(), "n:mirror");
}
