//! Where a guest is called for a machine or a recipe.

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
