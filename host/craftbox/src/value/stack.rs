//! Stacks of items.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::data::Data;
use super::id::Id;

/// The most items that a definition or a guest may put in one stack.
pub(crate) const MAX_COUNT: u32 = 1_000_000;

/// An item's integer in one [`Catalog`](crate::Catalog).
///
/// It means nothing to another catalog, which is why it has no serde form.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ItemId(pub(crate) u32);

impl ItemId {
    /// An item that no catalog has. It fills a slot and meets no ingredient.
    pub const UNKNOWN: Self = Self(u32::MAX >> 1);
}

/// Some of one item, with their data. A slot is an `Option<Stack>`, so a stack is never empty.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Stack {
    pub(crate) item: ItemId,
    pub(crate) count: NonZeroU32,
    pub(crate) data: Data,
}

impl Stack {
    /// A slot that holds `count` of `item`: empty if `count` is 0.
    pub fn new(item: ItemId, count: u32) -> Option<Self> {
        Some(Self { item, count: NonZeroU32::new(count)?, data: Data::new() })
    }

    /// The same items with other data.
    #[must_use]
    pub fn with_data(self, data: Data) -> Self {
        Self { data, ..self }
    }

    /// A slot that holds `count` of the same item and data: empty if `count` is 0.
    pub fn with_count(&self, count: u32) -> Option<Self> {
        Some(Self { count: NonZeroU32::new(count)?, ..self.clone() })
    }

    /// Which item.
    pub fn item(&self) -> ItemId {
        self.item
    }

    /// How many; at least 1.
    pub fn count(&self) -> u32 {
        self.count.get()
    }

    /// The data that each of them carries.
    pub fn data(&self) -> &Data {
        &self.data
    }

    /// Whether the two could share a slot: the same item with equal data.
    pub fn stacks_with(&self, other: &Self) -> bool {
        self.item == other.item && self.data == other.data
    }
}

/// A stack that names its item by text, and so means the same in every catalog, save and peer.
///
/// Convert with [`Catalog::name_stack`](crate::Catalog::name_stack) and
/// [`Catalog::resolve_stack`](crate::Catalog::resolve_stack).
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NamedStack {
    /// Which item.
    pub item: Id,
    /// How many.
    pub count: NonZeroU32,
    /// The data that each of them carries.
    #[serde(default)]
    pub data: Data,
}
