//! The numbers that an economy has given to measured things.
//!
//! Amounts are in portions of a usual size for their kind, so that a megajoule does not drown an ingot in rounding.

use crate::analysis::amounts::{self, Thing};
use crate::catalog::{Item, Recipe};
use crate::value::{HashMap, Id, ItemId};

#[derive(Default)]
pub(super) struct Stocks<'a> {
    portions: HashMap<&'a str, f64>,
    pub goods: HashMap<Thing<'a>, usize>,
    /// By what is accepted, and by the fuels that can stand in for it.
    pub piles: HashMap<(&'a str, &'a [Id], Vec<ItemId>), usize>,
    pub fuels: HashMap<&'a Id, Vec<&'a Item>>,
}

impl<'a> Stocks<'a> {
    pub fn new(recipes: &[&'a Recipe]) -> Self {
        Self { portions: amounts::portions(recipes.iter().copied()), ..Self::default() }
    }

    pub fn portion(&self, kind: &str) -> f64 {
        self.portions.get(kind).copied().unwrap_or(1.0)
    }
}
