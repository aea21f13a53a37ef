//! How far chance alone can take a measured rate from the planned one.

use craftbox::{Catalog, Good, Output, Recipe, Value};

/// How many of FactorioLab's crafts a recipe does at a time.
pub fn batch(recipe: &Recipe) -> f64 {
    recipe.property("batch").and_then(Value::as_integer).map_or(1.0, |batch| batch as f64)
}

/// The variance of how many of a good one craft gives.
pub fn variance(catalog: &Catalog, recipe: &Recipe, good: &Good) -> f64 {
    let item = catalog.item_id(good.id.as_str()).filter(|_| &*good.kind == "item");
    let of_output = |output: &Output| {
        let weights: f64 = output.choices().iter().map(|(weight, _)| f64::from(*weight)).sum();
        let (mut mean, mut mean_square) = (0.0, 0.0);
        for (weight, stack) in output.choices().iter().filter(|(_, stack)| Some(stack.item()) == item) {
            let (odds, count) = (output.chance() * f64::from(*weight) / weights, f64::from(stack.count()));
            mean += odds * count;
            mean_square += odds * count * count;
        }
        mean_square - mean * mean
    };
    recipe.outputs().iter().map(of_output).sum()
}
