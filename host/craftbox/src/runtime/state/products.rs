//! What one craft has made.

use crate::value::{Id, NamedStack, Quantity};

/// What one craft has made.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Products {
    /// Its recipe; `None` if a processor planned it.
    pub recipe: Option<Id>,
    /// All that goes to the output slots, with remainders and with what upgrades have added.
    pub items: Vec<NamedStack>,
    /// All that goes to tanks, as it works and at its end.
    pub amounts: Vec<Quantity>,
}
