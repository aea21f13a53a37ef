//! Replacing a mod in a running world.

use craftbox::{Holder, Loader, ModStatus, Package};
use craftbox_tests::guests::{base, component, example, probe, probe_files};
use craftbox_tests::packages::data_mod;

use crate::bench::assert_reports;
use crate::site::{ADA, HERE, Site, THERE};

const KILN: &str = "items.brick = {}\nmachines.kiln = { automatic = true, categories = ['c'] }\n\
    recipes.r = { category = 'c', structure = 'subset', inputs = ['base:clay_ball'], outputs = ['brick'], ticks = 10 }";

fn loader() -> Loader {
    base().mods(data_mod("m", "", KILN)).mods(probe("p", ""))
}

fn busy_site() -> Site {
    let mut site = Site::new(&loader());
    site.build(ADA, "m:kiln", HERE).fill(ADA, "2 clay_ball", HERE).build(ADA, "p:manual", THERE).ask(THERE, "count");
    site.world.give(ADA, &site.stack("3 m:brick")).unwrap();
    site.tick(5);
    site
}

fn swap(site: &mut Site, loader: &Loader) {
    site.world.swap(loader.load().unwrap()).unwrap();
    site.catalog = site.world.catalog().clone();
}

#[test]
fn inventories_jobs_and_storage_carry_over_to_other_definitions_and_are_saved() {
    let (folder, mut site) = (tempfile::tempdir().unwrap(), busy_site());
    site.world.save_as(folder.path().join("w")).unwrap();
    site.put(ADA, &site.stack("coal"), Holder::Slot(THERE, 1));
    let changed = loader()
        .swap("m", data_mod("m", "", &format!("items.first = {{}}\n{}", KILN.replace("['brick']", "['5 brick']"))));
    swap(&mut site, &changed);
    site.world.save().unwrap();
    let snapshot = site.snapshot();
    drop(site);

    let mut site = Site::open(&changed, &folder.path().join("w"));
    assert_eq!(site.snapshot(), snapshot);
    site.tick(20);
    // The job that was under way gives the one brick that it was started for.
    assert_eq!(
        (site.outputs(HERE), site.inventory(ADA), site.ask(THERE, "count")),
        ("6 brick".into(), "3 brick".into(), "2 2".into())
    );
}

#[test]
fn a_failed_swap_leaves_the_old_mod_running() {
    let mut site = busy_site();
    let mut files = probe_files("p", "[settings]\nhooks = ['migrate']\nanswer = 'panic'");
    files
        .entry("mod.toml".into())
        .and_modify(|text| *text = String::from_utf8_lossy(text).replace("1.0.0", "2.0.0").into_bytes());
    let before = site.snapshot();
    assert!(site.world.swap(loader().swap("p", Package::from_files("p", files)).load().unwrap()).is_err());
    assert_eq!((site.snapshot(), site.ask(THERE, "count")), (before, "2 2".into()));
}

#[test]
fn a_hundred_swaps_leave_registrations_and_memory_flat() {
    let mut site = busy_site();
    let measure = |site: &Site| {
        (
            site.snapshot(),
            site.world.tables().clone(),
            site.catalog.items().len(),
            site.catalog.recipes().len(),
            site.stats("p").memory_bytes,
        )
    };
    swap(&mut site, &loader());
    let (first, loader) = (measure(&site), loader());
    (0..100).for_each(|_| swap(&mut site, &loader));
    assert!(measure(&site) == first);
}

#[test]
fn a_mod_stays_disabled_until_its_code_changes() {
    let pans = base().mods(example("gold_pan"));
    let mut site = Site::new(&pans);
    site.world.set_mod_enabled("gold_pan", false).unwrap();
    swap(&mut site, &pans);
    assert_eq!(site.stats("gold_pan").status, ModStatus::Disabled);
    swap(&mut site, &pans.swap_component("gold_pan", component("gadgets")));
    assert!(
        site.stats("gold_pan").status == ModStatus::Running && site.catalog.item_id("gold_pan:copper_wire").is_some()
    );
}

#[test]
fn a_swap_must_name_a_mod_that_is_there_and_keep_its_id() {
    assert_reports(&loader().swap("q", probe("q", "")), "bad-swap", "no mod `q` to swap");
    assert_reports(&loader().swap("p", probe("q", "")), "bad-swap", "with the id `p`");
    assert_reports(&loader().swap_component("m", component("probe")), "bad-swap", "no component");
}

#[test]
fn fresh_instances_show_up_state_in_a_guests_memory() {
    for (loader, second) in [(loader(), "2"), (loader().fresh_instances(), "1")] {
        let mut site = Site::new(&loader);
        site.build(ADA, "p:manual", HERE);
        assert_eq!(
            ["remember", "remember", "count", "count"].map(|order| site.ask(HERE, order)),
            ["1", second, "1 1", "2 2"]
        );
    }
}
