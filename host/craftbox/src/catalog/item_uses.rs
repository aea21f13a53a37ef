//! What an item does as fuel, or as an upgrade.

use serde::Serialize;

use super::recipe::Recipe;
use crate::value::{Id, Quantity};

/// What an item gives when a machine burns it.
#[derive(Debug, Clone, Serialize)]
pub struct Fuel {
    pub(crate) category: String,
    pub(crate) gives: Quantity,
    pub(crate) leaves: Option<Id>,
}

impl Fuel {
    /// The word by which slot groups ask for it.
    pub fn category(&self) -> &str {
        &self.category
    }

    /// What each one puts in a tank.
    pub fn gives(&self) -> &Quantity {
        &self.gives
    }

    /// The item that each one leaves behind. It comes out with the job's outputs.
    pub fn leaves(&self) -> Option<&Id> {
        self.leaves.as_ref()
    }
}

/// What an item does in an upgrade slot. Each figure is a share of the machine's own: 0.5 is half as much again.
#[derive(Debug, Clone, Serialize)]
pub struct Upgrade {
    pub(crate) category: Option<String>,
    pub(crate) speed: f64,
    pub(crate) draw: f64,
    pub(crate) extra_yield: f64,
    pub(crate) only_with: Option<String>,
}

impl Upgrade {
    /// The word by which slot groups ask for it.
    pub fn category(&self) -> Option<&str> {
        self.category.as_deref()
    }

    /// Its change to the speed.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Its change to all that is drawn.
    pub fn draw(&self) -> f64 {
        self.draw
    }

    /// What it adds to a recipe's products.
    pub fn extra_yield(&self) -> f64 {
        self.extra_yield
    }

    /// The property that a recipe must have for it to count.
    pub fn only_with(&self) -> Option<&str> {
        self.only_with.as_deref()
    }
}

/// Upgrades count in millionths.
pub(crate) const WHOLE_SHARE: u64 = 1_000_000;
/// Upgrades can bring a speed or a draw down to a fifth, and no further.
const LEAST_SHARE: u64 = WHOLE_SHARE / 5;
const MOST_SHARE: u64 = 1000 * WHOLE_SHARE;

/// What all of a machine's upgrades do to one recipe, or with `None` to a processor's craft.
pub(crate) struct Shares {
    pub speed: u64,
    pub draw: u64,
    /// The share of a free craft that each craft earns.
    pub bonus: u64,
}

impl Upgrade {
    pub(crate) fn applies_to(&self, recipe: Option<&Recipe>) -> bool {
        self.only_with().is_none_or(|name| recipe.is_some_and(|recipe| recipe.property(name).is_some()))
    }
}

impl Shares {
    pub fn of<'a>(upgrades: impl Iterator<Item = &'a Upgrade>, recipe: Option<&Recipe>) -> Self {
        let mut sums = [WHOLE_SHARE as i64, WHOLE_SHARE as i64, 0];
        for upgrade in upgrades.filter(|upgrade| upgrade.applies_to(recipe)) {
            let shares = [upgrade.speed, upgrade.draw, upgrade.extra_yield];
            sums.iter_mut().zip(shares).for_each(|(sum, share)| *sum += (share * WHOLE_SHARE as f64).round() as i64);
        }
        let [speed, draw, bonus] = sums.map(|sum| u64::try_from(sum).unwrap_or(0).min(MOST_SHARE));
        let bonus = if recipe.is_some_and(|recipe| !recipe.has_fixed_yield()) { bonus } else { 0 };
        Self { speed: speed.max(LEAST_SHARE), draw: draw.max(LEAST_SHARE), bonus }
    }
}
