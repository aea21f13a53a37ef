//! The parts of recipes and machines that many do without.
//!
//! They name everything by text, and so are their own views. A field is left out of those, and out of fingerprints,
//! while it has its default.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::callback::Callback;
use super::slot_group::SlotGroup;
use super::tank::{Demand, Tank};
use crate::value::{Id, Quantity, Value};

pub(super) fn is_false(flag: &bool) -> bool {
    !flag
}

fn is_one(speed: &f64) -> bool {
    *speed == 1.0
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub(crate) struct RecipeExtras {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<Demand>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub draws: Vec<Demand>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub yields: Vec<Quantity>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gives: Vec<Quantity>,
    /// Items and measured things.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub catalysts: BTreeMap<Id, u64>,
    #[serde(skip_serializing_if = "is_false")]
    pub fixed_yield: bool,
    #[serde(skip_serializing_if = "is_false")]
    pub closed: bool,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub properties: BTreeMap<String, Value>,
}

impl RecipeExtras {
    pub fn none() -> &'static Self {
        static NONE: std::sync::LazyLock<RecipeExtras> = std::sync::LazyLock::new(RecipeExtras::default);
        &NONE
    }

    /// Whether a machine with these tanks could ever run the recipe.
    pub fn suit(&self, tanks: &[Tank]) -> bool {
        let has_source = |demand| tanks.iter().any(|tank| tank.can_supply(demand));
        let has_sink = |thing| tanks.iter().any(|tank| tank.can_receive(thing));
        self.needs.iter().chain(&self.draws).all(has_source) && self.yields.iter().chain(&self.gives).all(has_sink)
    }
}

/// What a machine has besides its grid and its outputs.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Outfit {
    #[serde(skip_serializing_if = "is_one")]
    pub speed: f64,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub tanks: Arc<[Tank]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub slot_groups: Vec<SlotGroup>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub draws: Vec<Demand>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handler: Option<Arc<Callback>>,
}

impl Default for Outfit {
    fn default() -> Self {
        Self { speed: 1.0, tanks: Arc::default(), slot_groups: Vec::new(), draws: Vec::new(), handler: None }
    }
}

impl Outfit {
    pub fn is_empty(&self) -> bool {
        let Self { speed, tanks, slot_groups, draws, handler } = self;
        is_one(speed) && tanks.is_empty() && slot_groups.is_empty() && draws.is_empty() && handler.is_none()
    }
}
