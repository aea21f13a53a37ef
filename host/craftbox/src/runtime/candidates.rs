//! The recipes that a machine might make of its slots, in the order in which it tries them.

use super::state::MachineState;
use crate::catalog::matcher::{GridError, Match};
use crate::catalog::{Catalog, Machine, Recipe};
use crate::value::{Few, Stack};

#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub recipe: &'a Recipe,
    /// `None` for a recipe that takes no item.
    found: Option<Match<'a>>,
}

impl<'a> Candidate<'a> {
    fn of(found: Match<'a>) -> Self {
        Self { recipe: found.recipe(), found: Some(found) }
    }

    /// Where its ingredients are.
    pub fn slots(&self) -> Vec<usize> {
        self.found.map(|found| found.slots()).unwrap_or_default()
    }
}

/// `has_veto` says that the game may pass any of them over.
pub(super) fn find<'a>(
    catalog: &'a Catalog,
    kind: &Machine,
    machine: &MachineState,
    inputs: &'a [Option<Stack>],
    has_veto: bool,
) -> Result<Few<Candidate<'a>>, GridError> {
    if kind.is_plain && machine.choice().is_none() && !has_veto {
        let winner = catalog.find(kind, inputs)?.map(Candidate::of);
        // Only a handler could pass it over.
        if winner.is_none_or(|winner| winner.recipe.handler.is_none()) {
            return Ok(winner.into_iter().collect());
        }
    }
    let mut all: Few<_> = catalog.find_all(kind, inputs)?.into_iter().map(Candidate::of).collect();
    let is_chosen = |recipe: &Recipe| machine.choice() == Some(recipe.id());
    let itemless = match machine.choice().filter(|_| machine.is_locked()) {
        Some(choice) => {
            all.retain(|each| is_chosen(each.recipe));
            let recipe = catalog.recipe(choice.as_str()).filter(|recipe| !recipe.guide_only && kind.can_make(recipe));
            Vec::from_iter(recipe.filter(|recipe| recipe.ingredients.is_empty()))
        }
        None => catalog.itemless_recipes(kind),
    };
    all.retain(|each| each.recipe.extras().suit(kind.tanks()));
    all.extend(itemless.into_iter().map(|recipe| Candidate { recipe, found: None }));
    all.sort_by_key(|each| (!is_chosen(each.recipe), std::cmp::Reverse(each.recipe.priority)));
    Ok(all)
}
