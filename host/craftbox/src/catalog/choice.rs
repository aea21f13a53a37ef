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

impl Choice {
    pub fn holds(&self, item: ItemId) -> bool {
        self.items.binary_search_by_key(&item.0, |each| each.0).is_ok()
    }
}

impl Serialize for Choice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.written.serialize(serializer)
    }
}
