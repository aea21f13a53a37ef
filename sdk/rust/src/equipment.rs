//! Tanks and slot groups, and the items that go in the latter.

use crate::wit::registry::{self as wit, SlotRole, TankRole};

/// A tank, for [`Machine::tank`](crate::Machine::tank) or [`Entry::tank`](crate::Entry::tank). It
/// holds one thing of a measured kind, such as `fluid` or `energy`, at a time.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Tank(pub(crate) wit::Tank);

impl Tank {
    fn new(kind: &str, capacity: u64, role: TankRole) -> Self {
        Self(wit::Tank { kind: kind.into(), capacity, role, filter: Vec::new() })
    }

    /// One that is filled from outside, and that crafts take from.
    pub fn input(kind: &str, capacity: u64) -> Self {
        Self::new(kind, capacity, TankRole::Input)
    }

    /// One that crafts fill, and that is drained from outside.
    pub fn output(kind: &str, capacity: u64) -> Self {
        Self::new(kind, capacity, TankRole::Output)
    }

    /// One that is both, as in a battery.
    pub fn store(kind: &str, capacity: u64) -> Self {
        Self::new(kind, capacity, TankRole::Store)
    }

    /// Lets it hold this thing, or those of this `#tag`. Without any filter it holds anything of its kind.
    pub fn filter(mut self, id: &str) -> Self {
        self.0.filter.push(id.into());
        self
    }
}

/// From 1 to 64 slots beside the inputs, for [`Machine::slot_group`](crate::Machine::slot_group).
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct SlotGroup(pub(crate) wit::SlotGroup);

impl SlotGroup {
    fn new(role: SlotRole, slots: u32) -> Self {
        Self(wit::SlotGroup { role, slots, categories: Vec::new(), filter: Vec::new(), wear: 0 })
    }

    /// For [`Fuel`], which is burnt when a job would otherwise have to wait for its draw.
    pub fn fuel(slots: u32) -> Self {
        Self::new(SlotRole::Fuel, slots)
    }

    /// For [`Upgrade`]s, one to a slot.
    pub fn upgrade(slots: u32) -> Self {
        Self::new(SlotRole::Upgrade, slots)
    }

    /// For an item without which the machine makes nothing.
    pub fn tool(slots: u32) -> Self {
        Self::new(SlotRole::Tool, slots)
    }

    /// Lets it hold the fuels or upgrades of this category. Without any, it holds all.
    pub fn category(mut self, category: &str) -> Self {
        self.0.categories.push(category.into());
        self
    }

    /// Lets it hold this item, or those of this `#tag`. Without any filter it holds whatever suits its role.
    pub fn filter(mut self, item: &str) -> Self {
        self.0.filter.push(item.into());
        self
    }

    /// For a tool: the damage that each craft does to it.
    pub fn wear(self, wear: u32) -> Self {
        Self(wit::SlotGroup { wear, ..self.0 })
    }
}

/// What an item gives when it is burnt, for [`Entry::fuel`](crate::Entry::fuel).
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Fuel(pub(crate) wit::Fuel);

impl Fuel {
    /// `category` is a plain word such as `chemical`, and `gives` an amount such as `"4000 base:power"`.
    pub fn new(category: &str, gives: &str) -> Self {
        Self(wit::Fuel { category: category.into(), gives: gives.into(), leaves: None })
    }

    /// The item that each one leaves behind, such as ash.
    pub fn leaves(self, item: &str) -> Self {
        Self(wit::Fuel { leaves: Some(item.into()), ..self.0 })
    }
}

/// What an item does in an upgrade slot, for [`Entry::upgrade`](crate::Entry::upgrade).
///
/// Each figure is a share of the machine's own, and those of several upgrades add up: 0.5 is half as much again.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Upgrade(pub(crate) wit::Upgrade);

impl Default for Upgrade {
    fn default() -> Self {
        Self(wit::Upgrade { category: None, speed: 0.0, draw: 0.0, extra_yield: 0.0, only_with: None })
    }
}

impl Upgrade {
    /// One that changes nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A plain word, by which slot groups can ask for it.
    pub fn category(self, category: &str) -> Self {
        Self(wit::Upgrade { category: Some(category.into()), ..self.0 })
    }

    /// Changes the speed.
    pub fn speed(self, share: f64) -> Self {
        Self(wit::Upgrade { speed: share, ..self.0 })
    }

    /// Changes all that the machine and its recipes draw.
    pub fn draw(self, share: f64) -> Self {
        Self(wit::Upgrade { draw: share, ..self.0 })
    }

    /// Adds to what recipes make: with 0.1, every tenth craft makes its products twice.
    pub fn extra_yield(self, share: f64) -> Self {
        Self(wit::Upgrade { extra_yield: share, ..self.0 })
    }

    /// Makes it count only for the recipes that have a property of this name.
    pub fn only_with(self, property: &str) -> Self {
        Self(wit::Upgrade { only_with: Some(property.into()), ..self.0 })
    }
}
