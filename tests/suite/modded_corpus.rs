//! The shipped mappings on the mods' real recipes. Run with `CRAFTBOX_CORPUS` set and `--ignored`.

use std::collections::BTreeMap;

use craftbox::{Catalog, Loader, Quantity, Recipe, Severity, Stack, State, Usage};
use craftbox_tests::corpus;
use serde_json::Value as Json;

use crate::bench::{Bench, KEY};
use crate::data_packs::mappings::summary;

const MODS: [&str; 3] = ["create", "farmers-delight", "mekanism"];

fn loader(mod_id: &str) -> Loader {
    let loader = match mod_id {
        "create" => Loader::new(corpus::path("vanilla-1.20.1.zip")),
        _ => Loader::new(corpus::path("vanilla-1.21.1.zip")).mods(corpus::path("fabric-convention-tags.zip")),
    };
    loader.mods(corpus::path(&format!("{mod_id}.zip"))).modded_recipes()
}

fn mapped(catalog: &Catalog) -> impl Iterator<Item = &Recipe> {
    catalog.recipes().iter().filter(|recipe| recipe.category().prefix() != "minecraft")
}

#[test]
#[ignore = "needs the corpus"]
fn under_a_twentieth_of_each_mods_recipes_are_skipped() {
    for mod_id in MODS {
        let catalog = loader(mod_id).load_catalog().unwrap();
        assert!(
            catalog.diagnostics().iter().all(|each| each.severity() != Severity::Error),
            "{:#?}",
            catalog.diagnostics()
        );
        // The game's own special recipes are skipped too.
        let skipped = catalog.skipped_recipes().iter().filter(|each| each.id().prefix() != "minecraft").count();
        let loaded = catalog.recipes().iter().filter(|recipe| recipe.mod_id() == mod_id).count();
        println!("{mod_id}: {loaded} loaded, {skipped} skipped");
        assert!(skipped * 20 < loaded, "{mod_id}: {loaded} loaded, {skipped} skipped");
    }
}

/// Adds up the counts and amounts of everything that a file names, wherever it stands.
fn total(json: &Json) -> u64 {
    match json {
        Json::Array(list) => list.iter().map(total).sum(),
        Json::Object(fields) => match json["count"].as_u64().or(json["amount"].as_u64()) {
            Some(count) => count,
            None if ["item", "tag", "id", "action", "type"].iter().any(|key| json[*key].is_string()) => 1,
            None => fields.values().map(total).sum(),
        },
        _ => 0,
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_mapped_recipe_takes_and_makes_as_much_as_its_file_names() {
    for mod_id in MODS {
        let catalog = loader(mod_id).load_catalog().unwrap();
        let mut zip =
            zip::ZipArchive::new(std::fs::File::open(corpus::path(&format!("{mod_id}.zip"))).unwrap()).unwrap();
        let folder = if mod_id == "create" { "recipes" } else { "recipe" };
        let unlike_the_rest = ["mechanical_crafting", "sequenced_assembly", "rotary", "energy_conversion"];
        let mut checked = 0;
        for recipe in mapped(&catalog).filter(|recipe| !unlike_the_rest.contains(&recipe.category().name())) {
            let path = format!("data/{}/{folder}/{}.json", recipe.id().prefix(), recipe.id().name());
            let file: BTreeMap<String, Json> = serde_json::from_reader(zip.by_name(&path).unwrap()).unwrap();
            let (mut taken, mut made) = (file.get("energy_required").and_then(Json::as_u64).unwrap_or(0), 0);
            for (key, json) in file.iter().filter(|(key, _)| !key.ends_with("conditions")) {
                match json.as_array() {
                    _ if key.contains("result") || key.contains("output") => made += total(json),
                    // A list in a list is one choice.
                    Some(list) => {
                        taken += list.iter().map(|each| if each.is_array() { 1 } else { total(each) }).sum::<u64>()
                    }
                    None => taken += total(json),
                }
            }
            let inputs = recipe.ingredients().iter().map(|each| u64::from(each.count()));
            let inputs = inputs.chain(recipe.needs().iter().chain(recipe.draws()).map(|each| each.amount()));
            let outputs = recipe.outputs().iter().map(|each| u64::from(each.choices()[0].1.count()));
            let outputs = outputs.chain(recipe.yields().iter().map(|each| each.amount));
            assert_eq!((inputs.sum(), outputs.sum()), (taken, made), "{path}");
            checked += 1;
        }
        assert!(checked > 140, "{mod_id}: {checked}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn recipes_of_each_shape_read_as_their_files_say() {
    let catalogs = MODS.map(|mod_id| loader(mod_id).load_catalog().unwrap());
    let [create, delight, mekanism] = &catalogs;
    for (catalog, id, wanted) in [
        (
            create,
            "create:mixing/tea",
            "1 #leaves, 250 fluid water, 250 fluid #forge:milk > 500 fluid create:tea in 100",
        ),
        (create, "create:deploying/cogwheel", "1 create:shaft, 1 #planks > 1 create:cogwheel in 20"),
        (
            create,
            "create:sequenced_assembly/precision_mechanism",
            "1 #forge:plates/gold, 5 create:cogwheel, 5 create:large_cogwheel, 5 #forge:nuggets/iron > \
             1 create:precision_mechanism by 120 or 1 create:golden_sheet by 8 or",
        ),
        (create, "create:sequenced_assembly/sturdy_sheet", "1 #forge:dusts/obsidian, 500 fluid lava > 1 create:sturdy"),
        (delight, "farmersdelight:cutting/acacia_door", "1 acacia_door, kept #axes > 1 acacia_planks in 0"),
        (delight, "farmersdelight:cooking/mushroom_stew", "1 brown_mushroom, 1 red_mushroom, 1 bowl > 1 mushroom_stew"),
        (
            mekanism,
            "mekanism:processing/iron/slurry/dirty/from_raw_ore",
            "3 #c:raw_materials/iron, 1 chemical mekanism:sulfuric_acid each tick > 2000 chemical mekanism:dirty_iron in 100",
        ),
        (
            mekanism,
            "mekanism:reaction/substrate/water_ethene",
            "1 mekanism:substrate, 200 fluid #water, 100 chemical mekanism:ethene, 200 energy mekanism:joules each tick > \
             8 mekanism:substrate, 10 chemical mekanism:oxygen in 400",
        ),
        (mekanism, "mekanism:energy_conversion/redstone", "1 #c:dusts/redstone > 10000 energy mekanism:joules in 1"),
        (mekanism, "mekanism:rotary/water_vapor/to_chemical", "1 fluid #water > 1 chemical mekanism:water_vapor in 1"),
    ] {
        let found = summary(catalog, id);
        assert!(found.starts_with(wanted), "{id}: {found}");
    }
    assert!(!create.recipe("create:mechanical_crafting/crushing_wheel").unwrap().is_mirrored());
    let candles = mekanism.recipe("mekanism:pigment_extracting/candle/black").unwrap().ingredients()[0].items();
    assert_eq!(candles, [mekanism.item_id("minecraft:black_candle").unwrap()]);
}

/// Gives a new machine just what the recipe takes. `None` if a tag is empty for want of the mod loader.
fn supply(bench: &mut Bench, recipe: &Recipe) -> Option<()> {
    let mut machines = bench.catalog.machines().iter();
    let machine = machines.find(|machine| machine.categories().contains(recipe.category())).unwrap();
    bench.state = State::new(0);
    bench.state.add_machine(KEY, machine).unwrap();
    (bench.inputs, bench.outputs) = (vec![None; machine.input_slots()], vec![None; machine.output_slots()]);
    for (place, each) in recipe.ingredients().iter().enumerate() {
        let (x, y) = each.position();
        let slot = if recipe.structure().is_positional() { y * machine.width() + x } else { place };
        bench.inputs[slot] = Stack::new(*each.items().first()?, each.count());
    }
    for (demands, times) in [(recipe.needs(), 1), (recipe.draws(), recipe.ticks().into())] {
        for each in demands {
            let thing = Quantity::new(each.kind(), each.ids()[0].clone(), each.amount() * times);
            let filled = bench.runtime.fill(&mut bench.state, &KEY, None, &thing).unwrap();
            assert_eq!(filled, thing.amount, "{}", recipe.id());
        }
    }
    bench.state.lock(&KEY, recipe).unwrap();
    Some(())
}

#[test]
#[ignore = "needs the corpus"]
fn every_mapped_recipe_crafts_on_its_machine() {
    for mod_id in MODS {
        let mut bench = Bench::new(&loader(mod_id), "crafting_table", 0);
        let (catalog, mut crafted) = (bench.catalog.clone(), 0);
        for recipe in mapped(&catalog) {
            let Some(()) = supply(&mut bench, recipe) else { continue };
            assert!(bench.craft().unwrap().is_some(), "{}", recipe.id());
            bench.tick(recipe.ticks() + 1);

            let kept = recipe.ingredients().iter().filter(|each| each.usage() == Usage::Keep).count();
            assert_eq!(bench.inputs.iter().flatten().count(), kept, "{}", recipe.id());
            let tanks = bench.runtime.tanks(&bench.state, &KEY).unwrap();
            let yielded: u64 = recipe.yields().iter().map(|each| each.amount).sum();
            assert_eq!(tanks.iter().map(|tank| tank.amount).sum::<u64>(), yielded, "{}", recipe.id());
            let certain = recipe.outputs().iter().filter(|each| each.chance() == 1.0 && each.choices().len() == 1);
            let least: u32 = certain.map(|each| each.choices()[0].1.count()).sum();
            assert!(bench.outputs.iter().flatten().map(Stack::count).sum::<u32>() >= least, "{}", recipe.id());
            crafted += 1;
        }
        println!("{mod_id}: {crafted} of {} crafted", mapped(&catalog).count());
        assert!(crafted * 3 > mapped(&catalog).count() * 2, "{mod_id}: {crafted}");
    }
}
