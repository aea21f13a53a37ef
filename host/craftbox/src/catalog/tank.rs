//! Frozen tanks, and what recipes and machines ask of them.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use crate::value::{Id, Quantity, TankRole};

/// An amount of any one of some measured things, which a recipe needs or draws.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Demand {
    pub(crate) kind: Arc<str>,
    /// Full ids, tags with their `#`.
    pub(crate) any_of: Box<[Box<str>]>,
    /// Sorted.
    pub(crate) ids: Arc<[Id]>,
    pub(crate) amount: u64,
}

impl Demand {
    /// The registry of what it accepts. It is empty if it names only tags that hold no measured thing.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The ids and `#tags` that it names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.any_of.iter().map(AsRef::as_ref)
    }

    /// Everything that it accepts, sorted.
    pub fn ids(&self) -> &[Id] {
        &self.ids
    }

    /// How much one tank must give.
    pub fn amount(&self) -> u64 {
        self.amount
    }

    /// Whether it accepts this thing, whatever the amount.
    pub fn accepts(&self, thing: &Quantity) -> bool {
        self.kind == thing.kind && self.ids.binary_search(&thing.id).is_ok()
    }
}

/// Such as `100 base:water | #c:coolants`.
impl fmt::Display for Demand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.amount, self.any_of.join(" | "))
    }
}

/// A part of a machine or a block that holds one measured thing at a time.
#[derive(Debug, Clone, Serialize)]
pub struct Tank {
    pub(crate) name: Arc<str>,
    pub(crate) kind: Arc<str>,
    pub(crate) capacity: u64,
    pub(crate) role: TankRole,
    /// Sorted.
    pub(crate) filter: Option<Arc<[Id]>>,
}

impl Tank {
    /// Its name on its block.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The registry of what it holds.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// How much can be put in. Fuel that is burnt may take it above this.
    pub fn capacity(&self) -> u64 {
        self.capacity
    }

    /// What it is for.
    pub fn role(&self) -> TankRole {
        self.role
    }

    /// The only things that it holds, sorted, if it has a filter.
    pub fn filter(&self) -> Option<&[Id]> {
        self.filter.as_deref()
    }

    fn passes(&self, id: &Id) -> bool {
        self.filter.as_ref().is_none_or(|ids| ids.binary_search(id).is_ok())
    }

    /// Whether it may hold this thing, whatever the amount.
    pub fn accepts(&self, thing: &Quantity) -> bool {
        self.kind == thing.kind && self.passes(&thing.id)
    }

    /// Whether a recipe could take this from it, whatever the amount.
    pub fn can_supply(&self, demand: &Demand) -> bool {
        self.role.supplies() && self.kind == demand.kind && demand.ids.iter().any(|id| self.passes(id))
    }

    /// Whether a recipe could put this in it, whatever the amount.
    pub fn can_receive(&self, thing: &Quantity) -> bool {
        self.role.receives() && self.accepts(thing)
    }
}
