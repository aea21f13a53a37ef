//! Defines a recipe's inputs, outputs and properties.

use super::crafts::Craft;
use super::gaps::Gap;
use super::number::{NOISE, count, is_whole};
use super::reader::Reader;
use super::things::Things;
use crate::source::definitions::{IngredientDef, Name, OutputDef, RecipeDef, StackDef};
use crate::value::{Data, Structure};

fn add_inputs(recipe: &mut RecipeDef, craft: &Craft<'_>, things: &Things<'_>) {
    let mut ingredients = Vec::new();
    for (thing, amount) in craft.inputs.iter().map(|&(place, amount)| (&things[place], amount)) {
        let Some(stack) = thing.stack else {
            recipe.extras().needs.push(thing.amount(amount, &craft.name));
            continue;
        };
        // An ingredient lies in one slot.
        let counts = (0..amount.div_ceil(stack)).map(|full| stack.min(amount - full * stack));
        let ingredient = |count| IngredientDef { count, ..IngredientDef::any_of(vec![thing.name.clone()]) };
        ingredients.extend(counts.map(ingredient));
    }
    recipe.extras().has_no_inputs = ingredients.is_empty();
    recipe.rows = vec![ingredients];
}

fn add_outputs(recipe: &mut RecipeDef, craft: &Craft<'_>, things: &Things<'_>) {
    for (thing, amount) in craft.outputs.iter().map(|&(place, amount)| (&things[place], amount)) {
        if thing.is_fluid() {
            recipe.extras().yields.push(thing.amount(count(amount), &craft.name));
            continue;
        }
        let output = |count| OutputDef::of(vec![(1, StackDef { item: thing.name.clone(), count, data: Data::new() })]);
        let amount = if is_whole(amount, NOISE) { amount.round() } else { amount };
        recipe.outputs.extend((amount >= 1.0).then(|| output(amount as u64)));
        // Rounded, so that 7.68 leaves 0.68 and not 0.6799999999999997.
        let chance = if amount < 1.0 { amount } else { (amount.fract() * 1e12).round() / 1e12 };
        recipe.outputs.extend((chance > 0.0).then(|| output(1).chance(chance)));
    }
    recipe.extras().has_no_outputs = recipe.outputs.is_empty();
}

fn add_catalysts(recipe: &mut RecipeDef, craft: &Craft<'_>, things: &Things<'_>, reader: &mut Reader<'_>) {
    for (id, amount) in craft.json.catalyst.iter().flat_map(|amounts| &amounts.0) {
        let output = craft.outputs.iter().find(|&&(place, _)| things[place].json.id == *id);
        let Some(&(place, made)) = output else { continue };
        let amount = amount.0 * f64::from(craft.batch);
        let amount = if amount >= made { made.ceil() } else { amount };
        reader.gaps.add_if(!is_whole(amount, NOISE), Gap::RoundedAmount, &craft.name);
        recipe.extras().catalysts.extend((amount >= 0.5).then(|| things[place].amount(count(amount), &craft.name)));
    }
}

/// All but its ticks, its energy and the modules that it allows.
pub(super) fn define(craft: &Craft<'_>, category: &Name, things: &Things<'_>, reader: &mut Reader<'_>) -> RecipeDef {
    let (json, mut recipe) = (craft.json, RecipeDef::new(craft.name.clone(), category.clone(), Structure::Subset));
    recipe.guide_only = craft.is_guide_only;
    add_inputs(&mut recipe, craft, things);
    add_outputs(&mut recipe, craft, things);
    add_catalysts(&mut recipe, craft, things, reader);

    let disallows = |effect| json.disallowed_effects.has(effect);
    recipe.extras().has_fixed_yield = disallows("productivity") || json.part.is_some() || json.has_flag("burn");
    reader.gaps.add_if(disallows("speed") || disallows("consumption"), Gap::RecipeEffects, &craft.name);
    reader.gaps.add_if(!json.locations.all().is_empty(), Gap::Surroundings, &craft.name);

    json.flags().for_each(|flag| _ = recipe.property(flag, true));
    recipe.property("time", json.time.0);
    json.name.iter().for_each(|name| _ = recipe.property("name", &**name));
    json.cost.iter().for_each(|cost| _ = recipe.property("cost", cost.0));
    if craft.batch > 1 {
        recipe.property("batch", craft.batch);
    }
    recipe
}
