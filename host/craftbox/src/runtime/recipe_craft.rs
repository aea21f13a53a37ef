//! What a matched recipe takes, gives, leaves and wears. Knows nothing of guests.

use super::sandbox::Craft;
use super::state::Stream;
use crate::catalog::{Catalog, Output, Recipe};
use crate::value::{DataError, Few, Stack, Usage};

fn draw<'a>(output: &'a Output, random: &mut Stream) -> Option<&'a Stack> {
    if output.chance() < 1.0 && !random.happens(output.chance()) {
        return None;
    }
    let choices = output.choices();
    let total = choices.iter().map(|&(weight, _)| u64::from(weight)).sum();
    let mut roll = if choices.len() > 1 { random.below(total) } else { 0 };
    choices
        .iter()
        .find(|&&(weight, _)| roll.checked_sub(weight.into()).map(|rest| roll = rest).is_none())
        .map(|(_, stack)| stack)
}

/// `slots` are where the recipe's ingredients are in `inputs`.
pub(super) fn resolve(
    recipe: &Recipe,
    slots: &[usize],
    inputs: &[Option<Stack>],
    random: &mut Stream,
) -> Result<Craft, DataError> {
    let consumed =
        recipe.ingredients().iter().zip(slots).filter(|(ingredient, _)| ingredient.usage() == Usage::Consume);
    let mut consume: Few<_> = consumed.map(|(ingredient, &slot)| (slot, ingredient.count())).collect();
    consume.sort_unstable();

    let mut source = recipe.data_from().and_then(|ingredient| inputs[slots[ingredient]].as_ref());
    let mut produce = Few::with_capacity(recipe.outputs().len());
    for output in recipe.outputs() {
        match (draw(output, random), source.take()) {
            (Some(stack), Some(source)) => produce.push(stack.clone().with_data(source.data.merged(&stack.data)?)),
            (stack, _) => produce.extend(stack.cloned()),
        }
    }
    Ok(Craft { consume, produce, ticks: recipe.ticks() })
}

/// The whole effect of a craft on the slots.
#[derive(Debug)]
pub(super) struct Settlement {
    /// The input slots that change, and what they then hold.
    pub inputs: Few<(usize, Option<Stack>)>,
    /// What left the inputs, and comes back if the machine is broken early.
    pub taken: Few<Stack>,
    /// The products, then what is left over and cannot stay where it was.
    pub outputs: Few<Stack>,
    pub products: usize,
}

/// Adds remainders and wear, which only a recipe has, to a craft that fits `inputs`.
pub(super) fn settle(
    catalog: &Catalog,
    craft: Craft,
    recipe: Option<(&Recipe, &[usize])>,
    inputs: &[Option<Stack>],
) -> Settlement {
    let Craft { consume, produce, ticks } = craft;
    let mut settlement =
        Settlement { inputs: Few::new(), taken: Few::new(), products: produce.len(), outputs: produce };
    for (slot, count, stack) in consume.iter().filter_map(|&(slot, count)| Some((slot, count, inputs[slot].as_ref()?)))
    {
        let mut left = stack.with_count(stack.count() - count);
        let remainder = recipe.and_then(|_| Stack::new(catalog.item(stack.item)?.remainder()?, count));
        // In a timed job it travels with the outputs, or a refund would give both milk and bucket.
        match remainder {
            Some(remainder) if ticks == 0 && left.is_none() && count <= catalog.slot_limit(&remainder) => {
                left = Some(remainder)
            }
            _ => settlement.outputs.extend(remainder),
        }
        settlement.taken.extend(stack.with_count(count));
        settlement.inputs.push((slot, left));
    }

    for (ingredient, &slot) in recipe.into_iter().flat_map(|(recipe, slots)| recipe.ingredients().iter().zip(slots)) {
        let (Usage::Wear(wear), Some(tool)) = (ingredient.usage(), &inputs[slot]) else { continue };
        let max_damage = catalog.item(tool.item).map_or(0, |item| item.max_damage());
        if max_damage == 0 || consume.iter().any(|&(consumed, _)| consumed == slot) {
            continue;
        }
        let (used, damage) = (tool.with_count(ingredient.count()), tool.data.damage().saturating_add(wear));
        let worn =
            used.clone().filter(|_| damage < max_damage).map(|used| used.with_data(tool.data.with_damage(damage)));
        match tool.with_count(tool.count() - ingredient.count()) {
            None => settlement.inputs.push((slot, worn)),
            // The worn one no longer stacks with its fellows.
            fellows => {
                settlement.inputs.push((slot, fellows));
                settlement.taken.extend(used);
                settlement.outputs.extend(worn);
            }
        }
    }
    settlement
}
