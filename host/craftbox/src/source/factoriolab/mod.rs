//! Data files of the calculator FactorioLab, each a whole factory game, read as definitions.

mod categories;
mod crafts;
mod format;
mod fuels;
mod gaps;
mod machines;
mod modules;
mod number;
mod power;
mod reader;
mod recipes;
mod things;
mod timing;
mod workers;

use std::sync::Arc;

use crate::source::definitions::Definitions;
use crate::value::{HashMap, Report, SourceFile, Value};
use machines::Machines;
use modules::Modules;
use power::Power;
use reader::Reader;
use things::{FLUID, Things};
use timing::Timing;
use workers::{ENERGY, Energy};

const KINDS: [&str; 2] = [FLUID, ENERGY];

/// `None` if the file cannot be read at all. A mistake in one item or recipe costs only that.
pub(crate) fn define(file: &Arc<SourceFile>, is_game: bool, report: &mut Report) -> Option<Definitions> {
    let data = format::parse(file, report)?;
    let mut reader = Reader { file, report, gaps: Default::default() };
    let mut things = Things::read(&data, &mut reader);
    let workers = workers::read(&things, &mut reader);
    let crafts = crafts::read(&data, &mut things, &workers, &mut reader);
    let (timing, power) = (Timing::new(things.all.len(), &workers, &crafts), Power::new(&workers, &crafts));
    let (categories, category_places) = categories::group(&crafts, &things);
    let mut modules = Modules::new(&data, &things);

    let mut definitions = Definitions::new();
    KINDS.iter().filter(|_| is_game).for_each(|kind| _ = definitions.kind(kind).measured());
    definitions.entry(ENERGY, Energy::Power.id()).name("Power");
    definitions.entry(ENERGY, Energy::Heat.id()).name("Heat");
    for thing in &things.all {
        let entry = thing.define(&mut definitions, &mut reader);
        entry.fuel = fuels::define(thing, &things, &mut reader);
        entry.upgrade = modules::define(thing, &mut reader);
    }
    let mut unlockers = HashMap::<&str, Vec<Value>>::default();
    for thing in &things.all {
        for recipe in thing.json.technology.iter().flat_map(|technology| technology.unlocked_recipes.all()) {
            unlockers.entry(recipe).or_default().push(thing.json.name.as_deref().unwrap_or(&thing.json.id).into());
        }
    }
    for (craft, place) in crafts.iter().zip(category_places) {
        let recipe =
            definitions.recipes.push_mut(recipes::define(craft, &categories[place].def.id, &things, &mut reader));
        recipe.ticks = timing.ticks(craft, &mut reader);
        if let Some(technologies) = unlockers.remove(&*craft.json.id) {
            recipe.property("unlocked_by", Value::List(technologies));
        }
        power.add_to(recipe, craft, &workers, &timing, &mut reader);
        modules.take_properties(craft.json).for_each(|name| _ = recipe.property(&name, true));
    }
    let machines = Machines { things: &things, workers: &workers, timing: &timing, power: &power, modules: &modules };
    definitions.machines = machines.define(&categories, &mut reader);
    definitions.categories = categories.into_iter().map(|category| category.def).collect();
    reader.gaps.report(reader.report);
    Some(definitions)
}

/// Whether a game of these parts can take a data file as a mod. One error here spares one for every fluid.
pub(crate) fn suits_game(game: &[&Definitions], report: &mut Report) -> bool {
    let has = |kind: &str| game.iter().flat_map(|part| &part.kinds).any(|def| def.is_measured && def.name.text == kind);
    let Some(lacking) = KINDS.into_iter().find(|kind| !has(kind)) else { return true };
    report
        .error("unknown-kind", format!("the game has no measured kind `{lacking}`, which FactorioLab data needs"))
        .remedy("load the file as the game, or have the game declare `fluid` and `energy` with `measured = true`");
    false
}
