//! What an item does as fuel, or as an upgrade.

use serde::Serialize;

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
