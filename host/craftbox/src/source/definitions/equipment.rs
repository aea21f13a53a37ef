//! Definitions of tanks and slot groups, and of the items that go in the latter.

use std::hash::{Hash, Hasher};

use super::Name;
use crate::value::{SlotRole, TankRole};

/// A number that can be hashed with the rest of a definition.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Float(pub f64);

impl Hash for Float {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_bits().hash(state);
    }
}

/// A tank, for [`MachineDef::tank`](crate::MachineDef::tank) or [`EntryDef::tank`](crate::EntryDef::tank).
#[derive(Debug, Clone, Hash)]
#[must_use]
pub struct TankDef {
    pub(crate) kind: Name,
    pub(crate) capacity: u64,
    pub(crate) role: TankRole,
    pub(crate) filter: Vec<Name>,
}

impl TankDef {
    /// It holds up to `capacity` of one thing of a [measured](crate::KindDef::measured) kind.
    pub fn new(kind: &str, capacity: u64, role: TankRole) -> Self {
        Self { kind: kind.into(), capacity, role, filter: Vec::new() }
    }

    /// Lets it hold this thing, or those of this `#tag`. Without any filter it holds anything of its kind.
    pub fn filter(mut self, id: &str) -> Self {
        self.filter.push(id.into());
        self
    }
}

/// Slots for fuel, upgrades or a tool, for [`MachineDef::slot_group`](crate::MachineDef::slot_group).
#[derive(Debug, Clone, Hash)]
#[must_use]
pub struct SlotGroupDef {
    pub(crate) role: SlotRole,
    pub(crate) slots: u32,
    pub(crate) categories: Vec<Name>,
    pub(crate) filter: Vec<Name>,
    pub(crate) wear: u32,
}

impl SlotGroupDef {
    /// From 1 to 64 slots.
    pub fn new(role: SlotRole, slots: u32) -> Self {
        Self { role, slots, categories: Vec::new(), filter: Vec::new(), wear: 0 }
    }

    /// Lets it hold the fuels or upgrades of this category, which is a plain word. Without any, it holds all.
    pub fn category(mut self, category: &str) -> Self {
        self.categories.push(category.into());
        self
    }

    /// Lets it hold this item, or those of this `#tag`. Without any filter it holds whatever suits its role.
    pub fn filter(mut self, item: &str) -> Self {
        self.filter.push(item.into());
        self
    }

    /// For a tool: the damage that each craft does to it.
    pub fn wear(self, wear: u32) -> Self {
        Self { wear, ..self }
    }
}

/// What an item gives when it is burnt, for [`EntryDef::fuel`](crate::EntryDef::fuel).
#[derive(Debug, Clone, Hash)]
#[must_use]
pub struct FuelDef {
    pub(crate) category: Name,
    pub(crate) gives: Name,
    pub(crate) leaves: Option<Name>,
}

impl FuelDef {
    /// `category` is a plain word such as `chemical`, and `gives` an amount such as `"4000 base:power"`.
    pub fn new(category: &str, gives: &str) -> Self {
        Self { category: category.into(), gives: gives.into(), leaves: None }
    }

    /// The item that each one leaves behind, such as ash.
    pub fn leaves(self, item: &str) -> Self {
        Self { leaves: Some(item.into()), ..self }
    }
}

/// What an item does in an upgrade slot, for [`EntryDef::upgrade`](crate::EntryDef::upgrade).
///
/// Each figure is a share of the machine's own, and those of several upgrades add up: 0.5 is half as much again.
#[derive(Debug, Clone, Default, Hash)]
#[must_use]
pub struct UpgradeDef {
    pub(crate) category: Option<Name>,
    pub(crate) speed: Float,
    pub(crate) draw: Float,
    pub(crate) extra_yield: Float,
    pub(crate) only_with: Option<String>,
}

impl UpgradeDef {
    /// One that changes nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A plain word, by which slot groups can ask for it.
    pub fn category(self, category: &str) -> Self {
        Self { category: Some(category.into()), ..self }
    }

    /// Changes the speed.
    pub fn speed(self, share: f64) -> Self {
        Self { speed: Float(share), ..self }
    }

    /// Changes all that the machine and its recipes draw.
    pub fn draw(self, share: f64) -> Self {
        Self { draw: Float(share), ..self }
    }

    /// Adds to what recipes make: with 0.1, every tenth craft makes its products twice.
    pub fn extra_yield(self, share: f64) -> Self {
        Self { extra_yield: Float(share), ..self }
    }

    /// Makes it count only for the recipes that have a property of this name.
    pub fn only_with(self, property: &str) -> Self {
        Self { only_with: Some(property.into()), ..self }
    }
}
