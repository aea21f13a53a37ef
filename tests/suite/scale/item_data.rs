//! Item data through renames and new versions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use craftbox::{Data, Holder, Id, Loader, OnMissing, State, World};
use craftbox_tests::guests::base;
use craftbox_tests::packages::data_mod;
use serde_json::{Value as Json, json};

use super::{EDIT, keeper};
use crate::site::{ADA, HERE, Site, THERE};

const SLOW: &str = "machines.slow = { automatic = true, categories = ['c'] }
    [recipes.r]
    category = 'c'
    structure = 'shapeless'
    inputs = ['base:coal']
    outputs = ['base:flint']
    data_from = 0
    ticks = 10";
const THIRD: [i32; 3] = [9, 9, 9];

fn data(json: Json) -> Data {
    serde_json::from_value(json).unwrap()
}

fn version(id: &str, version: &str, rest: &str, content: &str) -> Loader {
    base().mods(data_mod("s", "", SLOW)).mods(keeper(id, version, rest, content))
}

/// With data of the mod `k` in an inventory, a chest, a job and a placed block.
fn saved(folder: &Path, charge: i64) -> PathBuf {
    let mut site = Site::new(&version("k", "1.0.0", "", ""));
    let charged = |site: &Site, item| site.stack(item).with_data(data(json!({ "k:charge": charge, "base:name": "x" })));
    site.build(ADA, "chest", HERE).build(ADA, "s:slow", THERE);
    site.put(ADA, &charged(&site, "k:cell"), Holder::Block(HERE));
    site.put(ADA, &charged(&site, "coal"), Holder::Block(THERE)).tick(2);
    site.world.give(ADA, &charged(&site, "stone")).unwrap();
    site.world.place(ADA, site.catalog.parse_block("stone").unwrap(), THIRD, None).unwrap();
    for item in ["k:cell", "stick"] {
        site.world.give(ADA, &site.stack(item)).unwrap();
    }
    site.world.save_as(folder.join("w")).unwrap();
    folder.join("w")
}

/// The data in the inventory, the chest, the job's product and the placed block.
fn found(mut site: Site) -> Json {
    site.tick(10);
    let block = |at| site.world.block(at).unwrap();
    let carried = site.world.inventory(ADA).unwrap().iter().flatten();
    let stacks = carried.chain(block(HERE).inputs().iter().flatten()).chain(block(THERE).outputs().iter().flatten());
    json!(stacks.map(|stack| stack.data()).chain([block(THIRD).data()]).collect::<Vec<_>>())
}

#[test]
fn a_new_version_migrates_its_items_and_keys_everywhere_and_once() {
    let folder = tempfile::tempdir().unwrap();
    let (path, newer) = (saved(folder.path(), 4), version("k", "2.0.0", "", ""));
    assert_eq!(
        World::check_save(&mut version("k", "1.0.0", "", "").load().unwrap(), &path).unwrap().migrated_stacks,
        0
    );
    // A save without the mod keeps the version that its items are in.
    Site::open(&base().mods(data_mod("s", "", SLOW)), &path).world.save().unwrap();

    let mut opened = World::open(newer.load().unwrap(), &path, OnMissing::Keep).unwrap();
    // The job holds both its input and its output.
    assert_eq!(opened.report.migrated_stacks, 5);
    opened.world.save().unwrap();
    drop(opened);
    let was = |item: &str| json!({ "k:charge": 40, "k:was": format!("{item} 1.0.0"), "base:name": "x" });
    let plain = json!({ "k:charge": 10, "k:was": "k:cell 1.0.0" });
    assert_eq!(
        found(Site::open(&newer, &path)),
        json!([plain, {}, was("k:cell"), was("base:flint"), was("base:stone")])
    );
}

#[test]
fn a_renamed_mod_takes_its_keys_along_only_if_it_asks() {
    let rest = format!("{EDIT}\nrenamed_from = 'k'");
    let cases = [
        ("", "k:charge"),
        ("data_keys.'*'.renamed_from = 'k:*'", "n:charge"),
        ("data_keys = { '*'.renamed_from = 'k:*', power.renamed_from = 'charge' }", "n:power"),
        ("data_keys.power.renamed_from = 'k:charge'", "n:power"),
    ];
    for (content, key) in cases {
        let folder = tempfile::tempdir().unwrap();
        let path = saved(folder.path(), 4);
        Site::open(&version("n", "1.0.0", &rest, content), &path).world.save().unwrap();
        let kept = json!({ key: 4, "base:name": "x" });
        assert_eq!(found(Site::open(&version("n", "1.0.0", &rest, ""), &path)), json!([{}, {}, kept, kept, kept]));
    }
}

#[test]
fn a_key_whose_new_name_is_taken_stays() {
    let catalog = super::load(&crate::bench::game("items.x = {}\ndata_keys.b.renamed_from = 'a'"));
    let resolved = |json| {
        let stack = catalog.name_stack(&catalog.parse_stack("x").unwrap().with_data(data(json)));
        json!(catalog.resolve_stack(&stack).data())
    };
    assert_eq!(resolved(json!({ "g:a": 1 })), json!({ "g:b": 1 }));
    assert_eq!(resolved(json!({ "g:a": 1, "g:b": 2 })), json!({ "g:a": 1, "g:b": 2 }));
}

#[test]
fn a_misbehaving_migration_changes_nothing() {
    let cases = [
        ("panic", "migrate-item(k:cell)"),
        ("spin", "fuel_per_call"),
        ("write", "may only read"),
        ("add", "the key `base:name` of `k:cell`, which is not its own"),
        ("remove", "the key `base:name`"),
        ("wear", "it gives `k:cell`"),
    ];
    let cell: Id = "k:cell".parse().unwrap();
    for (misdeed, words) in cases {
        let mut runtime = version("k", "2.0.0", &format!("[settings]\nmisdeed = '{misdeed}'"), "").load().unwrap();
        let before = [1, 13].map(|charge| data(json!({ "k:charge": charge, "base:name": "x" })));
        let (mut after, saved_with) = (before.clone(), BTreeMap::from([("k".into(), "1.0.0".into())]));
        let stacks = after.iter_mut().map(|data| (&cell, data));
        let error = runtime.migrate_items(&mut State::new(0), &saved_with, stacks).unwrap_err().to_string();
        assert!(error.contains(words) && after == before, "{misdeed}: {error}");
    }
}

#[test]
fn a_failed_migration_leaves_the_save_and_a_running_world_as_they_were() {
    let folder = tempfile::tempdir().unwrap();
    let (path, broken) = (saved(folder.path(), 13), version("k", "2.0.0", "[settings]\nmisdeed = 'panic'", ""));
    let bytes = std::fs::read(&path).unwrap();
    assert!(World::open(broken.load().unwrap(), &path, OnMissing::Keep).is_err());
    assert!(std::fs::read(&path).unwrap() == bytes);

    let mut site = Site::open(&version("k", "1.0.0", "", ""), &path);
    let before = site.snapshot();
    assert!(site.world.swap(broken.load().unwrap()).is_err());
    assert_eq!(site.snapshot(), before);

    let newer = version("k", "2.0.0", "", "");
    assert_eq!(site.world.swap(newer.load().unwrap()).unwrap().migrated_stacks, 5);
    site.world.save().unwrap();
    drop(site);
    assert_eq!(found(Site::open(&newer, &path))[2]["k:charge"], 130);
}

#[test]
fn stacks_that_are_alike_cost_one_call() {
    let (mut runtime, cell) = (version("k", "2.0.0", "", "").load().unwrap(), "k:cell".parse::<Id>().unwrap());
    let (mut all, saved_with) = (vec![Data::new(); 1000], BTreeMap::from([("k".into(), "1.0.0".into())]));
    let count = runtime.migrate_items(&mut State::new(0), &saved_with, all.iter_mut().map(|data| (&cell, data)));
    assert_eq!((count, runtime.stats().next().unwrap().1.calls), (Ok(1000), 1));
}
