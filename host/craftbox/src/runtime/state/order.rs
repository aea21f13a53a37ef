//! Crafts that somebody has queued.

use std::num::NonZeroU32;

use crate::runtime::identity::IdentityId;
use crate::value::Id;

/// Crafts of one recipe that wait in a machine's [queue](crate::Runtime::order).
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Order {
    /// What to make.
    pub recipe: Id,
    /// How many crafts have yet to start.
    pub times: NonZeroU32,
    /// Who has asked for them, and whose rights they have.
    pub actor: Option<IdentityId>,
}
