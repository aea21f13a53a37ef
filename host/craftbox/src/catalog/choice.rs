//! A set of items, as an ingredient or a filter names it.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::value::ItemId;

/// What ingredients that were written alike have in common.
#[derive(Debug)]
pub(crate) struct Choice {
    /// Full ids, tags with their `#`.
    pub written: Box<[Box<str>]>,
    /// Sorted by integer.
    pub items: Arc<[ItemId]>,
}

impl Serialize for Choice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.written.serialize(serializer)
    }
}
