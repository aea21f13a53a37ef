//! Tanks and jobs through saves, updates, renames and missing mods.

use craftbox::{Handshake, Loader, SaveTables, State};
use craftbox_tests::guests::base;
use craftbox_tests::packages::data_mod;

use super::{busy_washer, loader, manual, site_with};
use crate::site::{ADA, HERE, Site, THERE};

impl Site {
    pub fn swap_to(&mut self, loader: &Loader) {
        self.world.swap(loader.load().unwrap()).unwrap();
        self.catalog = self.world.catalog().clone();
    }
}

fn updated(old: &str, new: &str) -> Loader {
    assert!(manual().contains(old));
    base().mods(data_mod("m", "", &manual().replace(old, new)))
}

#[test]
fn a_world_saved_at_any_tick_goes_on_as_if_it_had_not_been() {
    let start = || {
        let mut site = busy_washer();
        site.fill(ADA, "m:sieve", HERE).world.set_speed(HERE, 1.7).unwrap();
        site.world.lock(ADA, HERE, &site.recipe("m:wash")).unwrap();
        site.world.set_unlocked(ADA, &site.recipe("m:plank"), true).unwrap();
        site
    };
    let (folder, mut unbroken, mut site) = (tempfile::tempdir().unwrap(), start(), start());
    site.world.save_as(folder.path().join("w")).unwrap();
    for tick in 0..30 {
        unbroken.tick(1);
        site.tick(1);
        site.world.save().unwrap();
        drop(site);
        site = Site::open(&loader(""), &folder.path().join("w"));
        assert_eq!((site.levels(HERE), site.progress()), (unbroken.levels(HERE), unbroken.progress()), "tick {tick}");
    }
    assert_eq!(site.outputs(HERE), "2 flint");
    assert_eq!(site.snapshot(), unbroken.snapshot());
}

#[test]
fn a_state_with_equipment_survives_json_and_postcard() {
    let mut site = busy_washer();
    site.fill(ADA, "m:turbo", HERE).tick(7);
    let (state, key) = (site.world.state(), site.world.block(HERE).unwrap().machine_key().unwrap());
    let json = serde_json::to_string(state).unwrap();
    let binary = postcard::to_stdvec(state).unwrap();
    for copy in [serde_json::from_str::<State>(&json).unwrap(), postcard::from_bytes(&binary).unwrap()] {
        assert_eq!(serde_json::to_string(&copy).unwrap(), json);
        assert_eq!(site.world.runtime().tanks(&copy, &key).unwrap(), site.world.tanks(HERE).unwrap());
    }
}

#[test]
fn a_battery_keeps_its_charge_in_its_item() {
    let mut site = site_with("m:battery", "");
    site.pour("1234 power").world.break_block(ADA, HERE).unwrap();
    site.world.place(ADA, site.catalog.clone().parse_block("m:battery").unwrap(), THERE, None).unwrap();
    assert_eq!(site.levels(THERE), "1234 power");
    site.world.drain(ADA, THERE, None, &site.quantity("1234 power")).unwrap();
    assert_eq!(site.world.break_block(ADA, THERE), Ok(vec![site.stack("m:battery")]));
}

#[test]
fn a_renamed_fluid_is_renamed_in_tanks_and_in_jobs() {
    let mut site = busy_washer();
    site.tick(30);
    let renamed = manual().replace("brine", "slurry").replace("name = \"Brine\"", "renamed_from = ['brine']");
    site.swap_to(&base().mods(data_mod("m", "", &renamed)));
    site.tick(100);
    assert_eq!(site.levels(HERE), "840 power, 400 slurry");
}

#[test]
fn what_a_removed_or_smaller_tank_held_can_still_be_drained() {
    let mut site = site_with("m:battery", "");
    site.pour("900 power").swap_to(&updated("capacity = 50000", "capacity = 100"));
    site.refuses(|site| site.try_pour("1 power"));
    site.swap_to(&updated("tanks.charge", "tanks.other"));
    assert_eq!(site.world.drain(ADA, HERE, None, &site.quantity("9000 power")), Ok(900));
    assert_eq!(site.world.tanks(HERE).unwrap().len(), 1);
}

#[test]
fn a_machine_whose_mod_was_missing_for_a_while_has_lost_nothing() {
    let (folder, mut site) = (tempfile::tempdir().unwrap(), busy_washer());
    let path = folder.path().join("w");
    site.fill(ADA, "m:turbo", HERE).tick(25);
    site.world.save_as(&path).unwrap();
    drop(site);
    let mut site = Site::open(&base(), &path);
    site.tick(500);
    site.world.save().unwrap();
    drop(site);

    let mut site = Site::open(&loader(""), &path);
    site.tick(100);
    assert_eq!((site.outputs(HERE), site.groups()), ("4 flint".into(), "turbo".into()));
    assert!(site.levels(HERE).ends_with(" power, 400 brine"), "{}", site.levels(HERE));
}

#[test]
fn the_handshake_compares_amounts_and_carries_the_ids_of_fluids() {
    let peer = |loader: Loader| {
        let catalog = loader.load_catalog().unwrap();
        Handshake::new(&catalog, &SaveTables::new(&catalog)).unwrap()
    };
    let ours = peer(loader(""));
    let session = ours.accept(peer(loader("")).hello()).unwrap();
    assert!(session.differing_recipes().is_empty() && session.incoming("fluid").is_ok());
    for (old, new) in [("[\"100 base:water", "[\"101 base:water"), ("yields = [", "gives = ["), ("closed = true", "")] {
        assert_eq!(ours.accept(peer(updated(old, new)).hello()).unwrap().differing_recipes(), ["m"], "{new}");
    }
}
