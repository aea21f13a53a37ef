//! Where a guest is called for a machine or a recipe.

use serde::{Serialize, Serializer};

use crate::value::Id;

/// A function that a guest registered.
#[derive(Debug)]
#[cfg_attr(not(feature = "runtime"), allow(dead_code))]
pub(crate) struct Callback {
    pub id: Id,
    /// As the guest spelled it, which is how it will look it up.
    pub registered_as: String,
    /// The mod's place in the load order.
    pub mod_index: usize,
}

impl Serialize for Callback {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.id.serialize(serializer)
    }
}
