//! A made-up game at work.

use craftbox::{Loader, Stop};
use craftbox_tests::guests;
use craftbox_tests::packages::data_mod;
use serde_json::{Value as Json, json};

use super::plant::{Plant, TEN_MINUTES, assert_near, data_file};

fn bakery() -> Json {
    let machine = |id, machine| json!({"id": id, "stack": 10, "machine": machine});
    json!({
        "items": [
            {"id": "Fine Flour", "name": "Flour", "stack": 50},
            {"id": "bread", "stack": 50},
            {"id": "crumb", "stack": 50},
            {"id": "yeast", "stack": 50},
            {"id": "ash", "stack": 50},
            {"id": "log", "stack": 50, "fuel": {"category": "wood", "value": "3/2", "result": "ash"}},
            {"id": "cell", "stack": 50, "fuel": {"category": "atomic", "value": 60, "result": "ash"}},
            {"id": "milk"},
            {"id": "whey"},
            {"id": "recipe-book", "technology": {}},
            {"id": "whisk", "stack": 5, "module": {"speed": 0.5, "consumption": 1}},
            {"id": "sieve", "stack": 5, "module": {"productivity": 0.25}},
            {"id": "spice", "stack": 5, "module": {"speed": 1, "limitation": "sweet"}},
            machine("mixer", json!({"speed": "1 1/2", "type": "electric", "usage": 100, "modules": 2})),
            machine("churn", json!({"speed": 1, "modules": 70, "disallowedEffects": ["productivity"]})),
            machine("oven", json!({"speed": 2, "type": "burner", "usage": 50, "fuelCategories": ["wood"]})),
            machine("pile", json!({"speed": 1, "type": "burner", "usage": 1000, "fuelCategories": ["atomic"]})),
            machine("dynamo", json!({"speed": 2, "type": "electric", "usage": 40})),
        ],
        "recipes": [
            {"id": "bread", "time": 4, "producers": ["oven"], "in": {"Fine Flour": 2}},
            {"id": "loaves", "time": 60, "producers": ["oven"], "in": {"Fine Flour": 520}, "out": {"bread": 300}},
            {"id": "starter", "time": 3, "producers": ["mixer"], "in": {"yeast": 4, "milk": 10},
             "out": {"yeast": 8, "whey": 20}, "catalyst": {"yeast": 4}},
            {"id": "cake", "time": 3, "producers": ["mixer"], "in": {"milk": 1}, "out": {"bread": 1},
             "disallowedEffects": ["productivity"], "flags": ["locked"]},
            {"id": "curdle", "time": "1/3", "producers": ["churn"], "in": {"milk": 1}, "out": {"whey": 1}},
            {"id": "skim", "time": 1, "producers": ["churn"], "in": {"milk": 1.5}, "out": {"whey": "1/4"}},
            {"id": "crumble", "time": 0.25, "producers": ["churn"], "in": {}, "out": {"crumb": 1.25}},
            {"id": "charge", "time": 2, "producers": ["dynamo"], "in": {}, "out": {"recipe-book": 1}},
            {"id": "discharge", "time": 2, "producers": ["dynamo"], "in": {"bread": 1}, "out": {}, "usage": -30},
            {"id": "burn-log", "time": 1, "producers": ["oven"], "in": {"log": 0}, "out": {"ash": 0}, "flags": ["burn"]},
            {"id": "burn-cell", "time": 1, "producers": ["pile"], "in": {"cell": 0}, "out": {"ash": 0}, "isBurn": true},
        ],
        "limitations": {"sweet": ["cake"]},
    })
}

fn plant(machine: &str, recipe: &str) -> Plant {
    let mut plant = Plant::new(&Loader::new(data_file("bakery", bakery())));
    plant.set_up(machine, recipe);
    plant
}

#[test]
fn only_stackless_things_that_are_nothing_else_are_fluids() {
    let catalog = Loader::new(data_file("My Bakery", bakery())).load_catalog().unwrap();
    let fluids = catalog.registry("fluid").unwrap().entries().iter().map(|entry| entry.id().as_str());
    assert_eq!(Vec::from_iter(fluids), ["my_bakery:milk", "my_bakery:whey"]);
    assert_eq!(catalog.item(catalog.item_id("my_bakery:fine_flour").unwrap()).unwrap().max_stack(), 50);
    let cake = catalog.parse_recipe("cake").unwrap();
    assert!(cake.property("locked").is_some() && !cake.is_closed());
}

#[test]
fn a_burner_burns_its_own_fuel_and_leaves_ash() {
    let mut plant = plant("oven", "bread");
    assert_eq!(plant.equip("fuel", "cell"), 0);
    plant.run(100);
    assert!(matches!(plant.world.status(plant.at).unwrap().stop, Some(Stop::NoPower(_))));
    plant.equip("fuel", "20 log");
    plant.run(TEN_MINUTES);
    assert_eq!(["bread", "ash"].map(|name| plant.made(name)), [300.0, 20.0]);
}

#[test]
fn only_a_machine_with_no_other_work_runs_a_burn_recipe() {
    let mut plant = plant("pile", "burn-cell");
    assert_eq!(plant.run(TEN_MINUTES).made("ash"), 10.0);
    let catalog = plant.world.catalog();
    assert!(catalog.parse_recipe("burn-log").unwrap().is_guide_only());
    let (oven, log) = (catalog.parse_machine("oven").unwrap(), catalog.parse_stack("log").unwrap());
    let mut inputs = vec![None; oven.input_slots()];
    let mut groups: Vec<_> = oven.slot_groups().iter().map(|group| vec![None; group.slots()]).collect();
    assert_eq!(catalog.add_to_machine(oven, None, &mut inputs, groups.iter_mut().map(Vec::as_mut_slice), &log), None);
    assert!(inputs.iter().all(Option::is_none), "a log is only fuel");
}

#[test]
fn an_input_above_its_stack_takes_several_slots() {
    let mut plant = plant("oven", "loaves");
    plant.equip("fuel", "50 log");
    plant.run(TEN_MINUTES);
    assert_eq!((plant.made("bread"), plant.used("fine_flour")), (20.0 * 300.0, 21.0 * 520.0));
}

#[test]
fn modules_change_speed_power_and_yield_but_not_catalysts() {
    let mut plant = plant("mixer", "starter");
    assert_eq!(["whisk", "sieve", "whisk"].map(|module| plant.equip("modules", module)), [1, 1, 0]);
    plant.run(TEN_MINUTES);
    assert_near("whey", plant.made("whey"), 450.0 * 25.0, 25.0);
    assert_near("yeast", plant.made("yeast"), 450.0 * 9.0, 9.0);
    assert_near("milk", plant.used("milk"), 450.0 * 10.0, 10.0);
    assert_near("power", plant.used("power"), 600.0 * 200e3, 10e3);
}

#[test]
fn modules_count_only_where_they_are_allowed() {
    let mut plant = plant("mixer", "cake");
    assert_eq!(["spice", "sieve"].map(|module| plant.equip("modules", module)), [1, 1]);
    assert_eq!(plant.run(1200).made("bread"), 60.0);
    plant.set_up("mixer", "starter").equip("modules", "spice");
    assert_eq!(plant.run(1200).made("whey"), 30.0 * 20.0);

    plant.set_up("churn", "curdle");
    assert_eq!((plant.equip("modules", "sieve"), plant.equip("modules-2", "10 whisk")), (0, 6));
}

#[test]
fn fractions_of_ticks_fluids_and_items_keep_their_rates() {
    let mut plant = plant("churn", "curdle");
    assert_eq!(plant.run(TEN_MINUTES).made("whey"), 1800.0);
    plant.set_up("churn", "skim").run(TEN_MINUTES);
    assert_eq!((plant.made("whey"), plant.used("milk")), (150.0, 900.0 + 6.0));
    assert_near("crumbs", plant.set_up("churn", "crumble").run(TEN_MINUTES).made("crumb"), 3000.0, 85.0);
}

#[test]
fn a_recipes_usage_replaces_its_machines_and_may_generate() {
    let mut plant = plant("dynamo", "charge");
    assert_eq!(plant.run(1200).used("power"), 60.0 * 40e3);
    plant.set_up("dynamo", "discharge").run(1200);
    assert_eq!((plant.used("power"), plant.made("power")), (0.0, 60.0 * 30e3));
}

#[test]
fn the_newer_keys_for_energy_and_fuel_are_read() {
    let game = json!({
        "items": [
            {"id": "peat", "stack": 50, "fuel": {"types": ["wet", "cheap"], "value": 1}},
            {"id": "coke", "stack": 50, "fuel": {"types": ["dry"], "value": 1}},
            {"id": "kiln", "machine": {"speed": 1, "burner": 100, "fuelTypes": ["cheap"]}},
            {"id": "press", "machine": {"speed": 1, "usage": 100, "baseEffect": {"speed": 1}}},
        ],
        "recipes": [{"id": "coke", "time": 1, "producers": ["kiln", "press"], "in": {}, "out": {"coke": 1}}],
    });
    let mut plant = Plant::new(&Loader::new(data_file("moor", game)));
    plant.set_up("kiln", "coke");
    assert_eq!(["coke", "2 peat"].map(|fuel| plant.equip("fuel", fuel)), [0, 2]);
    assert_eq!(plant.run(1200).made("coke"), 20.0);
    plant.set_up("press", "coke").run(1200);
    assert_eq!((plant.made("coke"), plant.used("power")), (120.0, 60.0 * 100e3));
}

#[test]
fn it_runs_as_a_mod_and_other_mods_add_to_it() {
    let content = "[recipes.toast]\ncategory = 'bakery:oven'\nstructure = 'subset'\n\
                   inputs = ['bakery:bread']\noutputs = ['base:coal']\nticks = 40";
    let toaster = data_mod("toaster", "[dependencies]\nbakery = '*'", content);
    let mut plant = Plant::new(&guests::base().mods(toaster).mods(data_file("bakery", bakery())));
    assert_eq!(plant.set_up("bakery:mixer", "bakery:cake").run(1200).made("bread"), 30.0);
    let catalog = plant.world.catalog();
    assert!(catalog.parse_machine("bakery:oven").unwrap().can_make(catalog.recipe("toaster:toast").unwrap()));
}

#[test]
fn a_file_on_disk_loads_the_same_with_a_byte_order_mark_and_crlf() {
    let (folder, text) = (tempfile::tempdir().unwrap(), format!("{:#}", bakery()));
    let path = folder.path().join("Bakery.JSON");
    std::fs::write(&path, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    let content = |loader: Loader| {
        let catalog = loader.load_catalog().unwrap();
        format!("{:?} {:?}", catalog.recipes(), catalog.machines())
    };
    assert_eq!(content(Loader::new(path)), content(Loader::new(data_file("bakery", text))));
}
