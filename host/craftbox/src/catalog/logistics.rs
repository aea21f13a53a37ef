//! Frozen movers and conduits, and where they may reach.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::choice::Choice;
use super::faces::Faces;
use crate::value::{Id, ItemId};

/// The parts that are not named by their block: a machine's grid and its outputs, and a container's slots.
pub(crate) const INPUTS: &str = "inputs";
pub(crate) const OUTPUTS: &str = "outputs";
pub(crate) const SLOTS: &str = "slots";

#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub(crate) enum Filter {
    Items(Arc<Choice>),
    /// Sorted.
    Measured(Arc<[Id]>),
}

impl Filter {
    pub fn has_item(&self, item: ItemId) -> bool {
        matches!(self, Self::Items(choice) if choice.holds(item))
    }

    pub fn has_measured(&self, id: &Id) -> bool {
        matches!(self, Self::Measured(ids) if ids.binary_search(id).is_ok())
    }
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Mover {
    pub name: Arc<str>,
    pub kind: Arc<str>,
    pub from: Faces,
    pub to: Faces,
    pub amount: u64,
    pub every: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter: Option<Filter>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub except: Option<Filter>,
}

/// What a pipe or a cable carries. Those that touch form a network.
#[derive(Debug, Clone, Serialize)]
pub struct Conduit {
    pub(crate) kind: Arc<str>,
    pub(crate) rate: u64,
}

impl Conduit {
    /// `item`, or a measured kind.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The most that its network carries in a tick.
    pub fn rate(&self) -> u64 {
        self.rate
    }
}

/// A block's part in moving things.
#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Logistics {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub movers: Vec<Mover>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conduit: Option<Conduit>,
    /// Of the parts that do not keep to the default.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub faces: BTreeMap<String, Faces>,
}
