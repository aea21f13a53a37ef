//! The empty slot in which an item brings a machine's inputs closer to a recipe.

use crate::catalog::matcher::RING;
use crate::catalog::{Ingredient, Machine, Recipe};
use crate::value::{Stack, Structure};

/// An empty slot for `stack`, and the ingredient that it would be. What the slots already hold must suit the recipe too,
/// though there may be too little of it.
pub(super) fn opening<'r>(
    kind: &Machine,
    recipe: &'r Recipe,
    inputs: &[Option<Stack>],
    stack: &Stack,
) -> Option<(usize, &'r Ingredient)> {
    if !recipe.structure().is_positional() {
        return in_any_order(recipe, inputs, stack);
    }
    let filled = inputs.iter().flatten().count();
    layouts(kind, recipe).find_map(|slots| {
        let laid = || slots.iter().copied().zip(recipe.ingredients());
        let in_place =
            laid().filter(|(slot, each)| inputs[*slot].as_ref().is_some_and(|held| each.suits(held))).count();
        laid().find(|(slot, each)| in_place == filled && inputs[*slot].is_none() && each.suits(stack))
    })
}

/// Each way in which a recipe can lie in a machine, as the slot of each ingredient.
fn layouts(kind: &Machine, recipe: &Recipe) -> impl Iterator<Item = Vec<usize>> {
    let (width, height) = recipe.size();
    let (columns, rows, turns) = match recipe.structure() {
        Structure::Shaped => ((kind.width() + 1).saturating_sub(width), (kind.height() + 1).saturating_sub(height), 1),
        Structure::Rotating => (1, 1, RING.len()),
        _ => (1, 1, 1),
    };
    let lay_out = move |shift: usize, turn: usize, is_mirrored: bool| -> Option<Vec<usize>> {
        let slots = recipe.ingredients().iter().map(|each| {
            let (x, y) = match RING.iter().position(|&cell| cell == each.position()) {
                Some(step) if turn > 0 => RING[(step + turn) % RING.len()],
                _ if is_mirrored => (width - 1 - each.position().0, each.position().1),
                _ => each.position(),
            };
            let (x, y) = (x + shift % columns, y + shift / columns);
            (x < kind.width() && y < kind.height()).then(|| y * kind.width() + x)
        });
        slots.collect()
    };
    let ways = (0..turns).map(|turn| (turn, false)).chain(recipe.is_mirrored().then_some((0, true)));
    ways.flat_map(move |(turn, is_mirrored)| {
        (0..columns * rows).filter_map(move |shift| lay_out(shift, turn, is_mirrored))
    })
}

fn in_any_order<'r>(recipe: &'r Recipe, inputs: &[Option<Stack>], stack: &Stack) -> Option<(usize, &'r Ingredient)> {
    let (ingredients, empty) = (recipe.ingredients(), inputs.iter().position(Option::is_none)?);
    let stacks: Vec<_> = inputs.iter().flatten().chain([stack]).collect();
    let mut pairs = vec![None; ingredients.len()];
    let is_paired: Vec<_> = (0..stacks.len())
        .map(|each| pair(ingredients, &stacks, each, &mut pairs, &mut vec![false; ingredients.len()]))
        .collect();
    let unpaired = pairs.iter().filter(|pair| pair.is_none()).count();
    let fits = match recipe.structure() {
        Structure::Subset => stacks.len() + unpaired <= inputs.len(),
        _ => !is_paired.contains(&false),
    };
    let ingredient = pairs.iter().position(|&pair| pair == Some(stacks.len() - 1))?;
    fits.then(|| (empty, &ingredients[ingredient]))
}

/// Gives one more stack an ingredient, moving others to other ingredients if it must.
fn pair(
    ingredients: &[Ingredient],
    stacks: &[&Stack],
    stack: usize,
    pairs: &mut [Option<usize>],
    tried: &mut [bool],
) -> bool {
    for (place, ingredient) in ingredients.iter().enumerate() {
        if ingredient.suits(stacks[stack])
            && !std::mem::replace(&mut tried[place], true)
            && pairs[place].is_none_or(|other| pair(ingredients, stacks, other, pairs, tried))
        {
            pairs[place] = Some(stack);
            return true;
        }
    }
    false
}
