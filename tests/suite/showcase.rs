//! The mod Voltworks, whose scenarios the command's tests run, and what it needs of the library.

use craftbox::{Holder, Loader, Value, WorldError};
use craftbox_tests::guests::base;
use craftbox_tests::packages::{data_mod, read_folder};
use craftbox_tests::root;

use crate::site::{ADA, HERE, Site};

const SHIPPED: &str = "guest-examples/mods/voltworks";
const FIRST_VERSION: &str = "tests/frozen/0.1.1/showcase/voltworks";

fn with_add_on(voltworks: &str) -> Loader {
    base().mods(root().join(voltworks)).mods(root().join("guest-examples/mods/voltworks_metals"))
}

#[test]
fn it_is_short_and_has_no_timer() {
    let mut files = read_folder(&root().join(SHIPPED));
    files.retain(|path, _| !path.starts_with("tests/") && !path.ends_with(".png"));
    let source: String = files.into_values().map(|bytes| String::from_utf8(bytes).unwrap()).collect();
    assert!((250..400).contains(&source.lines().count()));
    assert!(!source.contains("timer") && !source.contains("hooks.every"));
}

#[test]
fn the_add_on_works_with_both_versions() {
    for (voltworks, category) in [(FIRST_VERSION, "grinding"), (SHIPPED, "crushing")] {
        let catalog = with_add_on(voltworks).load_catalog().unwrap();
        assert_eq!(catalog.parse_recipe("voltworks_metals:gravel").unwrap().category().name(), category);
        assert_eq!(catalog.recipes().iter().filter(|recipe| recipe.category().name() == category).count(), 4);
    }
}

#[test]
fn the_second_version_goes_on_with_the_first_ones_factory() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("world.db");
    std::fs::write(&file, std::fs::read(root().join("tests/frozen/0.1.1/showcase/world.db")).unwrap()).unwrap();
    let mut site = Site::open(&with_add_on(SHIPPED), &file);
    assert_eq!(site.world.block([2, 0, 0]).unwrap().id().name(), "advanced_crusher");

    // The console's own agent has built it all.
    let player = site.world.block(HERE).unwrap().ownership().builder();
    assert_eq!(site.inventory(player), "wrench, tank, battery");
    let battery = site.world.inventory(player).unwrap()[2].clone().unwrap();
    assert_eq!(battery.data().get("voltworks:charge"), Some(&Value::from(2000)), "it was at 40 percent");
    site.world.place(player, site.catalog.parse_block("voltworks:tank").unwrap(), [9, 0, 0], None).unwrap();
    let tank = site.world.tanks([9, 0, 0]).unwrap().remove(0);
    assert_eq!((tank.id.unwrap().name(), tank.amount), ("steam", 700));

    site.tick(900);
    assert_eq!(site.inputs([4, 0, 0]), "32 iron_ingot");
    let charged = site.world.block([5, 1, 0]).unwrap().outputs()[0].clone().unwrap();
    assert_eq!(charged.data().get("voltworks:charge"), Some(&Value::from(5000)), "it was in the charger's job");
}

#[test]
fn a_machine_without_slots_is_a_machine_in_every_way() {
    let (loader, folder) = (base().mods(root().join(SHIPPED)), tempfile::tempdir().unwrap());
    let mut site = Site::new(&loader);
    site.build(ADA, "voltworks:pump", HERE).tick(6);
    let (pump, coal) = (site.world.block(HERE).unwrap(), site.stack("coal"));
    assert!(pump.inputs().is_empty() && pump.outputs().is_empty());
    assert_eq!(site.world.insert_items(Holder::Block(HERE), &coal), Ok(Some(coal.clone())));
    site.world.set_paused(ADA, HERE, true).unwrap();
    site.world.save_as(folder.path().join("world.db")).unwrap();
    drop(site);

    let mut site = Site::open(&loader, &folder.path().join("world.db"));
    assert_eq!(site.world.status(HERE).unwrap().progress, Some(0.25));
    site.world.set_paused(ADA, HERE, false).unwrap();
    site.tick(200);
    assert_eq!(site.world.tanks(HERE).unwrap()[0].amount, 1000);
}

#[test]
fn a_machine_without_outputs_does_not_give_its_inputs_away() {
    let mut site = Site::new(&base().mods(root().join(SHIPPED)));
    site.build(ADA, "voltworks:generator", HERE).fill(ADA, "2 coal", HERE);
    assert!(!matches!(site.take(ADA, HERE), Ok(1..) | Err(WorldError::NotMachine(_))));
    assert_eq!(site.inputs(HERE), "2 coal");
}

#[test]
fn a_grid_cannot_be_empty_in_one_direction_only() {
    let error = base().mods(data_mod("m", "", "machines.x.grid = [3, 0]")).load_catalog().unwrap_err();
    assert!(error.to_string().contains("height cannot be 0"), "{error}");
}

#[test]
fn a_machine_that_lacks_a_fluid_names_that() {
    let mut site = Site::new(&base().mods(root().join(SHIPPED)));
    site.build(ADA, "voltworks:boiler", HERE).fill(ADA, "coal", HERE).tick(2);
    let stop = site.world.status(HERE).unwrap().stop.unwrap();
    assert_eq!((stop.code(), &*stop.to_string()), ("no-power", "no water: it needs 5 water, has 0"));
}
