//! Bounds the work of one analysis, by counting and never by a clock, so that results can be repeated.

use crate::catalog::Catalog;

const STEPS: usize = 5_000_000;
const STEPS_PER_RECIPE: usize = 1000;
const STEPS_PER_TAG_MEMBER: usize = 4;

/// The steps that are left. A step is about as much work as one lookup in a table.
pub(super) struct Budget(usize);

impl Budget {
    pub fn for_pack(catalog: &Catalog) -> Self {
        let members: usize = catalog.tags().map(|(_, items)| items.len()).sum();
        let for_recipes = STEPS_PER_RECIPE.saturating_mul(catalog.recipes().len());
        Self(STEPS.saturating_add(for_recipes).saturating_add(STEPS_PER_TAG_MEMBER * members))
    }

    pub fn left(&self) -> usize {
        self.0
    }

    /// Gives `None`, and spends nothing, if there are too few.
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.0 = self.0.checked_sub(steps)?;
        Some(())
    }

    /// For work that has been done already.
    pub fn charge(&mut self, steps: usize) {
        self.0 = self.0.saturating_sub(steps);
    }
}
