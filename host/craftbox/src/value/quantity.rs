//! Amounts of measured things, such as fluids and energy.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::id::Id;

/// The most that a definition or a guest may name. Sums of many stay far from overflowing, and JSON carries it exactly.
pub(crate) const MAX_AMOUNT: u64 = 1_000_000_000_000_000;

/// Some of one measured thing. It is named by text, so it means the same in every catalog, save and peer.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Quantity {
    /// The thing's registry, such as `fluid`.
    pub kind: Arc<str>,
    /// Which thing.
    pub id: Id,
    /// How much, in the game's unit.
    pub amount: u64,
}

impl Quantity {
    /// So much of the thing `id`, from the registry `kind`. [`Catalog::parse_quantity`](crate::Catalog::parse_quantity)
    /// makes one from text, and checks that the thing exists.
    pub fn new(kind: impl Into<Arc<str>>, id: Id, amount: u64) -> Self {
        Self { kind: kind.into(), id, amount }
    }

    /// Another amount of the same thing.
    #[must_use]
    pub fn with_amount(&self, amount: u64) -> Self {
        Self { amount, ..self.clone() }
    }

    /// Whether both are the same thing, whatever their amounts.
    pub fn mixes_with(&self, other: &Self) -> bool {
        self.id == other.id && self.kind == other.kind
    }
}

/// Such as `100 base:water`.
impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.amount, self.id)
    }
}
