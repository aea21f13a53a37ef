//! Production rates.

mod corpus;
mod goals;
mod random;
mod recipes;

use craftbox::{Catalog, Definitions, Loader, Package, Rate, RateGoal, RatePlan, RatePlanner};
use craftbox_tests::packages::data_mod;

/// A game with one machine, which runs any recipe. Each line has a recipe's name, and then its keys.
fn catalog(content: &str, recipes: &[(&str, &str)]) -> Catalog {
    let mut game = Definitions::new();
    game.kind("energy").measured();
    let row =
        |(name, keys): &(&str, &str)| format!("{name} = {{ category = 'work', structure = 'shapeless', {keys} }}\n");
    let rows: String = recipes.iter().map(row).collect();
    let content = format!("{content}\n[machines.works]\ncategories = ['work']\ngrid = [3, 3]\n[recipes]\n{rows}");
    let loader = Loader::new(Package::empty("base", "1.0.0")).define(game).mods(data_mod("m", "", &content));
    loader.load_catalog().unwrap_or_else(|error| panic!("{error}"))
}

fn want(catalog: &Catalog, per_minute: f64, id: &str) -> RateGoal {
    RateGoal::new().want(catalog.parse_good(id).unwrap(), per_minute)
}

fn plan<'a>(catalog: &'a Catalog, goal: &RateGoal) -> RatePlan<'a> {
    RatePlanner::new(catalog).plan(goal).unwrap_or_else(|error| panic!("{error}"))
}

fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}

/// Such as `2 plank, 0.5 log`, sorted by name.
fn crafts(plan: &RatePlan<'_>) -> String {
    let mut steps: Vec<_> = plan.steps.iter().map(|step| (step.recipe.id().name(), rounded(step.per_minute))).collect();
    steps.sort_by_key(|step| step.0);
    steps.iter().map(|(name, rate)| format!("{rate} {name}")).collect::<Vec<_>>().join(", ")
}

fn listed(rates: &[Rate]) -> String {
    rates
        .iter()
        .map(|rate| format!("{} {}", rounded(rate.per_minute), rate.good.id.name()))
        .collect::<Vec<_>>()
        .join(", ")
}
