//! Finds parts of recipes that never have any effect.

use std::collections::BTreeMap;

use super::NEVER_APPLIES;
use crate::analysis::finding::{Finding, recipe_names};
use crate::catalog::{Catalog, Ingredient, Recipe};
use crate::value::{HashMap, Usage};

pub(super) fn find<'a>(catalog: &'a Catalog) -> Vec<Finding<'a>> {
    let mut known = HashMap::default();
    let mut most_damage = |each: &Ingredient| {
        *known.entry(std::ptr::from_ref(&*each.choice)).or_insert_with(|| {
            each.items().iter().filter_map(|&item| catalog.item(item)).map(|item| item.max_damage()).max()
        })
    };
    // One finding for each cause, as one tool can be in a hundred recipes.
    let mut causes = BTreeMap::<_, Vec<_>>::new();
    for recipe in catalog.recipes().iter().filter(|recipe| !recipe.is_guide_only()) {
        let mut note = |cause: String, remedy: &'static str| {
            let recipes: &mut Vec<&Recipe> = causes.entry((recipe.mod_id(), cause, remedy)).or_default();
            recipes.extend(recipes.last().is_none_or(|last| last.id() != recipe.id()).then_some(recipe));
        };
        for each in recipe.ingredients() {
            let damage = each.data().damage();
            if matches!(each.usage(), Usage::Wear(_)) && most_damage(each) == Some(0) {
                let remedy = "give the item a `max_damage`, or write `keep = true`";
                note(format!("`{each}` never wears, as it has no `max_damage`"), remedy);
            }
            if damage > 0 && most_damage(each).is_some_and(|most| (1..=damage).contains(&most)) {
                note(format!("`{each}` must have damage {damage}, and is gone by then"), "ask for less damage");
            }
        }
        // An edit may well switch an output off.
        if recipe.edited_by().next().is_none() && recipe.outputs().iter().any(|output| output.chance() == 0.0) {
            note("an output has a chance of 0".into(), "write a chance above 0, or remove the output");
        }
    }
    let finding = |((_, cause, remedy), recipes): ((_, String, _), Vec<&'a Recipe>)| {
        let message = format!("in {}, {cause}", recipe_names(&recipes));
        Finding::new(NEVER_APPLIES, Some(recipes[0]), message, remedy).about(recipes.iter().map(|recipe| recipe.id()))
    };
    causes.into_iter().map(finding).collect()
}
