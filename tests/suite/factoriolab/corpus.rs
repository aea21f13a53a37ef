//! Four real games. Run with `CRAFTBOX_CORPUS` set and `--ignored`. What is expected is worked out from their files.

use craftbox::{Loader, Severity};
use craftbox_tests::{corpus, guests};
use serde_json::Value as Json;

use super::plant::{Plant, TEN_MINUTES, TICKS_PER_SECOND, assert_near};

const GAMES: [&str; 4] = ["factorio", "satisfactory", "dyson", "pyanodon"];

struct Game {
    loader: Loader,
    json: Json,
}

fn number(json: &Json) -> f64 {
    match json.as_str().map(|text| text.split_once('/').unwrap_or((text, "1"))) {
        Some((dividend, divisor)) => dividend.parse::<f64>().unwrap() / divisor.parse::<f64>().unwrap(),
        None => json.as_f64().unwrap_or(0.0),
    }
}

pub fn amounts(json: &Json) -> impl Iterator<Item = (String, f64)> {
    json.as_object().unwrap().iter().map(|(id, amount)| (spelled(id), number(amount)))
}

pub fn spelled(id: &str) -> String {
    id.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && !"-./".contains(c), "_")
}

fn is_burn(recipe: &Json) -> bool {
    recipe["flags"].as_array().is_some_and(|flags| flags.contains(&"burn".into()))
}

impl Game {
    fn new(name: &str) -> Self {
        let file = format!("factories/{name}.json");
        Self { loader: Loader::new(corpus::path(&file)), json: serde_json::from_str(&corpus::text(&file)).unwrap() }
    }

    fn all(&self, list: &str) -> &[Json] {
        self.json[list].as_array().unwrap()
    }

    fn find(&self, list: &str, id: &str) -> &Json {
        self.all(list).iter().find(|each| each["id"] == id).unwrap()
    }

    /// Checks what ten minutes made and took, and gives the joules that they should have cost.
    fn check_ten_minutes(&self, plant: &mut Plant, machine: &str, recipe: &str, modules: &[&str]) -> f64 {
        let (machine, recipe) = (&self.find("items", machine)["machine"], self.find("recipes", recipe));
        let factor =
            |effect| 1.0 + modules.iter().map(|id| number(&self.find("items", id)["module"][effect])).sum::<f64>();
        modules.iter().for_each(|module| assert_eq!(plant.equip("modules", module), 1));
        plant.run(TEN_MINUTES);

        let crafts = 600.0 * number(&machine["speed"]) * factor("speed") / number(&recipe["time"]);
        for (id, amount) in amounts(&recipe["out"]) {
            let catalyst = number(&recipe["catalyst"][&id]);
            let each = catalyst + (amount - catalyst) * factor("productivity");
            assert_near(&id, plant.made(&id), crafts * each, each);
        }
        for (id, amount) in amounts(&recipe["in"]).filter(|(id, _)| recipe["out"].get(id).is_none()) {
            assert_near(&id, plant.used(&id), crafts * amount, amount);
        }
        600.0 * 1000.0 * number(&machine["usage"]) * factor("consumption")
    }
}

#[test]
#[ignore = "needs CRAFTBOX_CORPUS"]
fn every_recipe_loads_with_its_rates_and_its_machines() {
    for name in GAMES {
        let game = Game::new(name);
        let catalog = game.loader.load_catalog().unwrap_or_else(|error| panic!("{error}"));
        let is_expected = |each: &&craftbox::Diagnostic| each.code() == "not-modelled";
        assert_eq!(catalog.diagnostics().iter().find(|each| !is_expected(each)).map(ToString::to_string), None);
        assert!(name != "factorio" || catalog.diagnostics().iter().all(|each| each.severity() == Severity::Note));
        assert_eq!(catalog.recipes().len(), game.all("recipes").len());

        for json in game.all("recipes").iter().filter(|json| !is_burn(json)) {
            let recipe = catalog.parse_recipe(&spelled(json["id"].as_str().unwrap())).unwrap();
            let batch = recipe.property("batch").map_or(1, |batch| batch.as_integer().unwrap()) as f64;
            let what = recipe.id().as_str();
            assert_near(what, recipe.ticks().into(), number(&json["time"]) * batch * f64::from(TICKS_PER_SECOND), 1e-6);
            for (id, amount) in amounts(&json["in"]) {
                let id = format!("{name}:{id}");
                let items = recipe.ingredients().iter().filter(|each| each.names().eq([&*id]));
                let fluids = recipe.needs().iter().filter(|need| need.names().eq([&*id]));
                let taken = items.map(|each| each.count().into()).chain(fluids.map(|need| need.amount())).sum::<u64>();
                assert_near(what, taken as f64, amount * batch, 1e-6);
            }
            for (id, amount) in amounts(&json["out"]) {
                let item = catalog.item_id(&format!("{name}:{id}"));
                let items = recipe.outputs().iter().map(|output| (&output.choices()[0].1, output.chance()));
                let items = items.filter(|(stack, _)| Some(stack.item()) == item);
                let items = items.map(|(stack, chance)| f64::from(stack.count()) * chance);
                let fluids = recipe.yields().iter().filter(|fluid| fluid.id.name() == id);
                assert_near(what, items.chain(fluids.map(|fluid| fluid.amount as f64)).sum(), amount * batch, 1e-6);
            }
            for producer in json["producers"].as_array().unwrap() {
                let machine = catalog.parse_machine(&spelled(producer.as_str().unwrap())).unwrap();
                assert!(machine.can_make(recipe), "{} cannot make {what}", machine.id());
            }
        }
    }
}

#[test]
#[ignore = "needs CRAFTBOX_CORPUS"]
fn games_load_side_by_side_as_mods() {
    let paths = GAMES[..3].iter().map(|name| corpus::path(&format!("factories/{name}.json")));
    let catalog = paths.fold(guests::base(), Loader::mods).load_catalog().unwrap_or_else(|error| panic!("{error}"));
    for name in &GAMES[..3] {
        let loaded = catalog.recipes().iter().filter(|recipe| recipe.mod_id() == *name);
        assert_eq!(loaded.count(), Game::new(name).all("recipes").len());
    }
}

#[test]
#[ignore = "needs CRAFTBOX_CORPUS"]
fn electric_machines_make_and_draw_what_the_data_says_in_ten_minutes() {
    let (game, speed, productivity) = (Game::new("factorio"), "speed-module-3", "productivity-module-3");
    let mut plant = Plant::new(&game.loader);
    for (machine, recipe, modules) in [
        ("oil-refinery", "advanced-oil-processing", &[][..]),
        ("oil-refinery", "coal-liquefaction", &[productivity; 3]),
        ("chemical-plant", "plastic-bar", &[]),
        ("chemical-plant", "sulfuric-acid", &[speed, "efficiency-module"]),
        ("assembling-machine-3", "electronic-circuit", &[speed, speed, productivity, productivity]),
        ("assembling-machine-3", "copper-cable", &[speed, productivity, productivity, productivity]),
        ("assembling-machine-2", "iron-gear-wheel", &["speed-module", "productivity-module"]),
        ("centrifuge", "kovarex-enrichment-process", &[speed, productivity]),
        ("electric-mining-drill", "uranium-ore", &[]),
    ] {
        let joules = game.check_ten_minutes(plant.set_up(machine, recipe), machine, recipe, modules);
        assert_near(recipe, plant.used("power"), joules, joules / f64::from(TEN_MINUTES));
    }
}

#[test]
#[ignore = "needs CRAFTBOX_CORPUS"]
fn burners_make_and_burn_what_the_data_says_in_ten_minutes() {
    let game = Game::new("factorio");
    let mut plant = Plant::new(&game.loader);
    for (machine, recipe, fuel) in [("stone-furnace", "iron-plate", "coal"), ("steel-furnace", "steel-plate", "wood")] {
        assert_eq!(plant.set_up(machine, recipe).equip("fuel", &format!("50 {fuel}")), 50);
        let joules = game.check_ten_minutes(&mut plant, machine, recipe, &[]);
        let burnt = joules / (number(&game.find("items", fuel)["fuel"]["value"]) * 1e6);
        assert_near(fuel, plant.used(fuel), burnt + 0.5, 0.5);
    }

    plant.set_up("nuclear-reactor", "depleted-uranium-fuel-cell").run(TEN_MINUTES);
    let megawatts = number(&game.find("items", "nuclear-reactor")["machine"]["usage"]) / 1000.0;
    let cells = 600.0 * megawatts / number(&game.find("items", "uranium-fuel-cell")["fuel"]["value"]);
    assert_eq!(plant.made("depleted-uranium-fuel-cell"), cells);
}

#[test]
#[ignore = "needs CRAFTBOX_CORPUS"]
fn uranium_processing_meets_its_odds() {
    let (game, crafts) = (Game::new("factorio"), 10_000.0);
    let (mut plant, recipe) = (Plant::new(&game.loader), game.find("recipes", "uranium-processing"));
    plant.set_up("centrifuge", "uranium-processing");
    // One craft in each tick.
    plant.world.set_speed(plant.at, number(&recipe["time"]) * f64::from(TICKS_PER_SECOND)).unwrap();
    plant.run(crafts as u32);
    for (id, chance) in amounts(&recipe["out"]) {
        assert_near(&id, plant.made(&id), crafts * chance, 4.0 * (crafts * chance * (1.0 - chance)).sqrt());
    }
}

#[test]
#[ignore = "needs CRAFTBOX_CORPUS"]
fn every_recipe_runs_in_one_of_its_machines() {
    for name in GAMES {
        let game = Game::new(name);
        let mut plant = Plant::new(&game.loader);
        let catalog = plant.world.catalog().clone();
        for json in game.all("recipes").iter().filter(|json| !is_burn(json)) {
            let recipe = catalog.parse_recipe(&spelled(json["id"].as_str().unwrap())).unwrap();
            let machine = catalog.parse_machine(&spelled(json["producers"][0].as_str().unwrap())).unwrap();
            plant.set_up(machine.id().as_str(), recipe.id().as_str()).fill("1000000000000000 energy heat");
            let (ticks, most_factor) = (f64::from(recipe.ticks()) / machine.speed(), 1e6);
            plant.world.set_speed(plant.at, ticks.clamp(1e-4, most_factor)).unwrap();
            plant.run(2);
            let batch = recipe.property("batch").map_or(1, |batch| batch.as_integer().unwrap()) as f64;
            for (id, amount) in amounts(&json["out"]) {
                let status = plant.world.status(plant.at).unwrap();
                assert!(plant.made(&id) >= (amount * batch).floor(), "{} made no {id}: {status:?}", recipe.id());
            }
        }
    }
}
