//! What a machine has a use for. Automation gives it nothing else, which would only jam it.

use std::sync::Arc;

use super::openings::opening;
use crate::catalog::{Catalog, Machine, Recipe};
use crate::runtime::state::MachineState;
use crate::value::{HashMap, Id, ItemId, Quantity, Stack};

/// What a machine may be making.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::runtime) struct Purpose {
    machine: Id,
    choice: Option<Id>,
    is_locked: bool,
}

impl Purpose {
    pub fn of(machine: &MachineState) -> Self {
        Self {
            machine: machine.machine_id().clone(),
            choice: machine.choice().cloned(),
            is_locked: machine.is_locked(),
        }
    }

    fn has_chosen(&self, recipe: &Recipe) -> bool {
        self.choice.as_ref() == Some(recipe.id())
    }

    /// Unless it has code, which may have a use for anything.
    fn recipes<'a>(&self, catalog: &'a Catalog) -> Option<(&'a Machine, Vec<&'a Recipe>)> {
        let machine = catalog.machine(self.machine.as_str())?;
        let recipes = match self.choice.as_ref().filter(|_| self.is_locked).and_then(|id| catalog.recipe(id.as_str())) {
            Some(recipe) => vec![recipe],
            None if machine.processor().is_some() => return None,
            None => catalog.recipes().iter().filter(|each| !each.is_guide_only() && machine.can_make(each)).collect(),
        };
        Some((machine, recipes))
    }
}

/// Remembers each answer, since working one out goes through all recipes.
pub(in crate::runtime) struct Intake {
    pub(super) catalog: Catalog,
    /// The places of the recipes that take an item. `None` if a processor may take anything.
    items: HashMap<(Purpose, ItemId), Option<Arc<[usize]>>>,
    measured: HashMap<(Purpose, Quantity), bool>,
}

impl Intake {
    pub fn new(catalog: Catalog) -> Self {
        Self { catalog, items: HashMap::default(), measured: HashMap::default() }
    }

    fn recipes_taking(&mut self, purpose: &Purpose, item: ItemId) -> Option<Arc<[usize]>> {
        let find = || {
            let takes = |recipe: &&Recipe| recipe.ingredients().iter().any(|each| each.choice.holds(item));
            let (_, mut recipes) = purpose.recipes(&self.catalog)?;
            recipes.retain(takes);
            recipes.sort_by_key(|recipe| {
                (!purpose.has_chosen(recipe), std::cmp::Reverse(recipe.priority()), recipe.mod_id())
            });
            recipes.into_iter().map(|recipe| self.catalog.recipes().element_offset(recipe)).collect()
        };
        self.items.entry((purpose.clone(), item)).or_insert_with(find).clone()
    }

    /// The input slot that is to get some of `stack` next, and how many.
    pub(super) fn slot_for(
        &mut self,
        purpose: &Purpose,
        inputs: &[Option<Stack>],
        stack: &Stack,
    ) -> Option<(usize, u32)> {
        let (recipes, catalog) = (self.recipes_taking(purpose, stack.item), &self.catalog);
        let kind = catalog.machine(purpose.machine.as_str()).filter(|kind| kind.input_slots() == inputs.len())?;
        let limit = catalog.item(stack.item)?.max_stack();
        let Some(recipes) = recipes else {
            let empty = inputs.iter().position(Option::is_none).map(|slot| (slot, limit.min(stack.count())));
            let is_held = inputs.iter().flatten().any(|held| held.stacks_with(stack));
            return top_up(inputs, stack, limit).or(empty.filter(|_| !is_held || limit == 1));
        };
        let recipes = recipes.iter().map(|&place| &catalog.recipes()[place]);
        let mut recipes = recipes.filter(|recipe| recipe.ingredients().iter().any(|each| each.suits(stack))).peekable();
        recipes.peek()?;
        // Filling another slot would turn what it is sure to make already into something else.
        let is_sure = |recipe: &Recipe| !recipe.is_closed() && recipe.needs().is_empty() && recipe.handler().is_none();
        let is_complete = catalog.find(kind, inputs).ok()?.is_some_and(|found| is_sure(found.recipe()));
        let mut open = recipes.take_while(|recipe| !is_complete || purpose.has_chosen(recipe));
        let new = open.find_map(|recipe| opening(kind, recipe, inputs, stack));
        let new = new.map(|(slot, ingredient)| (slot, ingredient.count().min(stack.count()).min(limit)));
        new.or_else(|| top_up(inputs, stack, limit))
    }

    /// Puts in as much as the machine wants, and returns the rest.
    pub(super) fn feed(&mut self, purpose: &Purpose, inputs: &mut [Option<Stack>], mut stack: Stack) -> Option<Stack> {
        while let Some((slot, count)) = self.slot_for(purpose, inputs, &stack) {
            let refused =
                self.catalog.add_to_slot(inputs, slot, &stack.with_count(count)?).map_or(0, |rest| rest.count());
            stack = stack.with_count(stack.count() - count + refused)?;
            // The slots hold as much data as they may.
            if refused > 0 {
                break;
            }
        }
        Some(stack)
    }

    pub fn uses(&mut self, purpose: &Purpose, thing: &Quantity) -> bool {
        *self.measured.entry((purpose.clone(), thing.clone())).or_insert_with(|| {
            let Some((machine, recipes)) = purpose.recipes(&self.catalog) else { return true };
            let has_handler = machine.handler().is_some() || recipes.iter().any(|recipe| recipe.handler().is_some());
            let of_recipes = recipes.iter().flat_map(|recipe| recipe.needs().iter().chain(recipe.draws()));
            has_handler || machine.draws().iter().chain(of_recipes).any(|demand| demand.accepts(thing))
        })
    }
}

/// The emptiest slot that holds the same already, with an even share of `stack`.
fn top_up(inputs: &[Option<Stack>], stack: &Stack, limit: u32) -> Option<(usize, u32)> {
    let like = inputs.iter().enumerate().filter_map(|(slot, held)| Some((held.as_ref()?, slot)));
    let like = like
        .filter(|(held, _)| held.stacks_with(stack) && held.count() < limit)
        .map(|(held, slot)| (held.count(), slot));
    let (least, slot) = like.clone().min()?;
    let (total, slots) =
        like.fold((u64::from(stack.count()), 0), |(total, slots), (count, _)| (total + u64::from(count), slots + 1));
    let level = (total / slots).min(limit.into()) as u32;
    Some((slot, level.saturating_sub(least).clamp(1, stack.count())))
}
