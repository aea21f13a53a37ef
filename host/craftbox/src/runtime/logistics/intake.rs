//! What a machine has a use for. Automation gives it nothing else, which would only jam it.

use crate::catalog::{Catalog, Machine, Recipe};
use crate::runtime::state::MachineState;
use crate::value::{HashMap, Id, ItemId, Quantity};

/// What a machine may be making.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Purpose {
    machine: Id,
    locked_to: Option<Id>,
}

impl Purpose {
    pub fn of(machine: &MachineState) -> Self {
        Self { machine: machine.kind.clone(), locked_to: machine.choice().filter(|_| machine.is_locked()).cloned() }
    }

    /// Unless it has code, which may have a use for anything.
    fn recipes<'a>(&self, catalog: &'a Catalog) -> Option<(&'a Machine, Vec<&'a Recipe>)> {
        let machine = catalog.machine(self.machine.as_str())?;
        let recipes = match self.locked_to.as_ref().and_then(|id| catalog.recipe(id.as_str())) {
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
    items: HashMap<(Purpose, ItemId), usize>,
    measured: HashMap<(Purpose, Quantity), bool>,
}

impl Intake {
    pub fn new(catalog: Catalog) -> Self {
        Self { catalog, items: HashMap::default(), measured: HashMap::default() }
    }

    /// The most input slots that any one recipe fills with this item.
    pub(super) fn slots_for(&mut self, purpose: &Purpose, item: ItemId) -> usize {
        *self.items.entry((purpose.clone(), item)).or_insert_with(|| {
            let Some((_, recipes)) = purpose.recipes(&self.catalog) else { return usize::MAX };
            let max_stack = self.catalog.item(item).map_or(1, |item| item.max_stack());
            let slots = |recipe: &Recipe| {
                let taking = recipe.ingredients().iter().filter(|each| each.choice.holds(item));
                taking.map(|each| each.count().div_ceil(max_stack) as usize).sum()
            };
            recipes.into_iter().map(slots).max().unwrap_or(0)
        })
    }

    pub(super) fn uses(&mut self, purpose: &Purpose, thing: &Quantity) -> bool {
        *self.measured.entry((purpose.clone(), thing.clone())).or_insert_with(|| {
            let Some((machine, recipes)) = purpose.recipes(&self.catalog) else { return true };
            let has_handler = machine.handler().is_some() || recipes.iter().any(|recipe| recipe.handler().is_some());
            let of_recipes = recipes.iter().flat_map(|recipe| recipe.needs().iter().chain(recipe.draws()));
            has_handler || machine.draws().iter().chain(of_recipes).any(|demand| demand.accepts(thing))
        })
    }
}
