//! Frozen slot groups, and the fuels and upgrades that go in them.

use std::sync::Arc;

use serde::Serialize;

use super::registry::Item;
use super::{Catalog, Choice};
use crate::value::{SlotRole, Stack};

/// Slots of a machine for fuel, upgrades or a tool.
#[derive(Debug, Clone, Serialize)]
pub struct SlotGroup {
    pub(crate) name: Arc<str>,
    pub(crate) role: SlotRole,
    pub(crate) slots: usize,
    pub(crate) categories: Vec<String>,
    pub(crate) filter: Option<Arc<Choice>>,
    pub(crate) wear: u32,
}

impl SlotGroup {
    /// Its name on its machine.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it is for.
    pub fn role(&self) -> SlotRole {
        self.role
    }

    /// How many slots it has.
    pub fn slots(&self) -> usize {
        self.slots
    }

    /// The categories of fuels or upgrades that it holds. With none, it holds all.
    pub fn categories(&self) -> &[String] {
        &self.categories
    }

    /// For a tool: the damage that each craft does to it.
    pub fn wear(&self) -> u32 {
        self.wear
    }

    /// Whether it may hold this item.
    pub fn accepts(&self, item: &Item) -> bool {
        let is_listed = |category: Option<&str>| {
            self.categories.is_empty() || self.categories.iter().any(|listed| Some(listed.as_str()) == category)
        };
        let suits_role = match self.role {
            SlotRole::Fuel => item.fuel().is_some_and(|fuel| is_listed(Some(fuel.category()))),
            SlotRole::Upgrade => item.upgrade().is_some_and(|upgrade| is_listed(upgrade.category())),
            SlotRole::Tool => true,
        };
        suits_role && self.filter.as_ref().is_none_or(|choice| choice.holds(item.item_id()))
    }
}

impl Catalog {
    /// Like [`add_to_slots`](Self::add_to_slots), for the slots of a group. It takes only what the group accepts, and
    /// one upgrade to a slot.
    pub fn add_to_group(&self, group: &SlotGroup, slots: &mut [Option<Stack>], stack: &Stack) -> Option<Stack> {
        if !self.item(stack.item).is_some_and(|item| group.accepts(item)) {
            return Some(stack.clone());
        }
        if group.role != SlotRole::Upgrade {
            return self.add_to_slots(slots, stack);
        }
        let (one, mut rest) = (stack.with_count(1)?, stack.count());
        for slot in 0..slots.len() {
            if rest > 0 && slots[slot].is_none() && self.add_to_slot(slots, slot, &one).is_none() {
                rest -= 1;
            }
        }
        stack.with_count(rest)
    }
}
