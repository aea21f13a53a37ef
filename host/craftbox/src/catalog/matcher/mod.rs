//! Which recipes a grid meets. Knows nothing of guests or files.

mod build;
mod cache;
mod index;
pub(crate) mod itemless;
mod pairing;
#[cfg(feature = "analysis")]
mod rivals;

use std::fmt;

#[cfg(any(feature = "analysis", feature = "runtime"))]
pub(crate) use build::RING;
pub use cache::MatchCache;
pub(crate) use index::Index;
pub(crate) use pairing::MAX_INGREDIENTS;
#[cfg(feature = "analysis")]
pub(crate) use {
    pairing::{Mask, Pairing},
    rivals::{Rivals, Way},
};

use crate::catalog::{Catalog, Category, Frozen, Machine, Recipe};
use crate::value::{MAX_SIDE, Stack};
use index::Grid;

/// Slots that do not make up the grid that they were given as.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{slots} slots do not make a grid of {width} by {height}")]
pub struct GridError {
    slots: usize,
    width: usize,
    height: usize,
}

/// A recipe that a grid meets.
#[derive(Clone, Copy)]
pub struct Match<'a> {
    frozen: &'a Frozen,
    slots: &'a [Option<Stack>],
    width: usize,
    variant: u32,
    recipe: u32,
}

impl<'a> Match<'a> {
    /// The recipe.
    pub fn recipe(&self) -> &'a Recipe {
        &self.frozen.recipes.values[self.recipe as usize]
    }

    /// Whether it matched only with left and right swapped.
    pub fn is_mirrored(&self) -> bool {
        self.frozen.index.is_mirrored(self.variant)
    }

    /// The slot that meets each of the recipe's [ingredients](Recipe::ingredients).
    ///
    /// Where they could pair in several ways, the lowest slots are used, and among those the first
    /// ingredient has the lowest that it can.
    pub fn slots(&self) -> Vec<usize> {
        Grid::with(self.slots, self.width, |grid| self.frozen.index.slots_of(self.variant, grid))
    }
}

impl fmt::Debug for Match<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Match").field("recipe", self.recipe().id()).field("slots", &self.slots()).finish()
    }
}

fn check(slots: &[Option<Stack>], width: usize, height: usize) -> Result<(), GridError> {
    if (1..=MAX_SIDE).contains(&width) && height <= MAX_SIDE && slots.len() == width * height {
        Ok(())
    } else {
        Err(GridError { slots: slots.len(), width, height })
    }
}

#[cfg(feature = "runtime")]
impl Machine {
    pub(crate) fn check_grid(&self, slots: &[Option<Stack>]) -> Result<(), GridError> {
        check(slots, self.width, self.height)
    }
}

impl Catalog {
    /// The recipe that `machine` makes of `slots`, which are its input grid row by row.
    ///
    /// Of several, the winner has the higher priority; then the stricter structure; more
    /// ingredients; more needs; fewer accepted items; an unmirrored match; the alphabetically first mod; the
    /// earlier definition.
    ///
    /// It looks at items alone. A running machine also passes over recipes whose needs its tanks lack.
    pub fn find<'a>(&'a self, machine: &Machine, slots: &'a [Option<Stack>]) -> Result<Option<Match<'a>>, GridError> {
        check(slots, machine.width, machine.height)?;
        Ok(self.best(&machine.category_numbers, slots, machine.width))
    }

    /// Every recipe that `machine` could make of `slots`, the winner first.
    pub fn find_all<'a>(&'a self, machine: &Machine, slots: &'a [Option<Stack>]) -> Result<Vec<Match<'a>>, GridError> {
        check(slots, machine.width, machine.height)?;
        Ok(self.all(&machine.category_numbers, slots, machine.width))
    }

    /// Every recipe of one category that meets a grid `width` slots wide, the winner first.
    pub fn find_in<'a>(
        &'a self,
        category: &Category,
        width: usize,
        slots: &'a [Option<Stack>],
    ) -> Result<Vec<Match<'a>>, GridError> {
        check(slots, width, slots.len().div_ceil(width.max(1)))?;
        Ok(self.all(&[category.number], slots, width))
    }

    fn best<'a>(&'a self, categories: &[u32], slots: &'a [Option<Stack>], width: usize) -> Option<Match<'a>> {
        if categories.is_empty() {
            return None;
        }
        let (variant, recipe) = Grid::with(slots, width, |grid| self.0.index.best(categories, grid))?;
        Some(Match { frozen: &self.0, slots, width, variant, recipe })
    }

    fn all<'a>(&'a self, categories: &[u32], slots: &'a [Option<Stack>], width: usize) -> Vec<Match<'a>> {
        let variants = Grid::with(slots, width, |grid| self.0.index.all(categories, grid));
        let found =
            |variant| Match { frozen: &self.0, slots, width, variant, recipe: self.0.index.recipe_of(variant) as u32 };
        variants.into_iter().map(found).collect()
    }
}
