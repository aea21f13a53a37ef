//! Finds recipes that no machine can make, and tags with nothing in them.

use std::collections::BTreeMap;

use super::Workshops;
use super::budget::Budget;
use super::finding::{Finding, recipe_names};
use super::tank_fit::misfit;
use crate::catalog::{Catalog, Recipe};
use crate::value::Id;

/// Why it cannot be made, and the remedy.
fn obstacle(
    catalog: &Catalog,
    workshops: &Workshops<'_>,
    recipe: &Recipe,
    budget: &mut Budget,
) -> Option<(String, &'static str)> {
    let unmet = recipe.ingredients().iter().find(|each| {
        let mut items = each.items().iter().filter_map(|&item| catalog.item(item)).inspect(|_| budget.charge(1));
        !items.any(|item| item.max_stack() >= each.count())
    });
    let category = recipe.category();
    let demands = || recipe.needs().iter().chain(recipe.draws());
    let amounts = demands().count() + recipe.yields().len() + recipe.gives().len();
    let (mut has_room, mut nearest) = (false, None);
    for machine in workshops.listing(category) {
        budget.charge(recipe.ingredients().len() + amounts * machine.tanks().len());
        if recipe.fits(machine.width(), machine.height()) {
            has_room = true;
            nearest = misfit(machine, recipe).map(|own| nearest.take().into_iter().fold(own, Ord::max));
            if nearest.is_none() {
                break;
            }
        }
    }
    Some(match unmet {
        _ if workshops.listing(category).is_empty() => {
            (format!("no machine lists the category `{category}`"), "add the category to a machine")
        }
        _ if !has_room => {
            (format!("no machine of the category `{category}` has a grid that fits"), "add a larger machine")
        }
        Some(each) if each.items().is_empty() => {
            let names = each.names().collect::<Vec<_>>().join(" | ");
            (format!("no item is in `{names}`"), "add an item to the tag, or load the mod or pack that does")
        }
        Some(each) => (format!("no slot holds `{each}`"), "ask for fewer, or raise the item's `max_stack`"),
        None => match demands().find(|demand| demand.ids().is_empty()) {
            Some(demand) => {
                let names = demand.names().collect::<Vec<_>>().join(" | ");
                (format!("no measured thing is in `{names}`"), "add one to the tag, or load the mod or pack that does")
            }
            None => {
                let misfit = nearest?;
                (format!("no machine of the category `{category}` has {}", misfit.lack()), misfit.remedy())
            }
        },
    })
}

/// Also gives the recipes that can be made.
pub(super) fn find<'a>(catalog: &'a Catalog, workshops: &Workshops<'a>) -> (Vec<Finding<'a>>, Vec<&'a Recipe>) {
    let (mut budget, mut craftable, mut cut_short) = (Budget::for_pack(catalog), Vec::new(), None);
    // One finding for each cause, as one missing tag can stop a hundred recipes.
    let mut stopped = BTreeMap::<_, Vec<_>>::new();
    for recipe in catalog.recipes().iter().filter(|recipe| !recipe.is_guide_only()) {
        if budget.left() == 0 {
            let cause = format!("it stopped at `{}`, and the rest were not searched for loops either", recipe.id());
            cut_short = Some(Finding::incomplete("recipes that cannot be made", &cause));
            break;
        }
        match obstacle(catalog, workshops, recipe, &mut budget) {
            Some(obstacle) => stopped.entry((recipe.mod_id(), obstacle)).or_default().push(recipe),
            None => craftable.push(recipe),
        }
    }
    let unmakeable = stopped.into_iter().map(|((_, (cause, remedy)), recipes)| {
        let message = format!("{} cannot be made: {cause}", recipe_names(&recipes));
        Finding::new("cannot-be-made", Some(recipes[0]), message, remedy)
            .about(recipes.iter().map(|recipe| recipe.id()))
    });
    let holds_amounts = |tag: &Id| {
        catalog.registries().iter().any(|registry| registry.tag(tag.as_str()).is_some_and(|ids| !ids.is_empty()))
    };
    let empty = catalog.tags().filter(|(tag, items)| items.is_empty() && !holds_amounts(tag)).map(|(tag, _)| {
        Finding::new("empty-tag", None, format!("the tag `#{tag}` is empty"), "add an item to it").about([tag])
    });
    (unmakeable.chain(empty).chain(cut_short).collect(), craftable)
}
