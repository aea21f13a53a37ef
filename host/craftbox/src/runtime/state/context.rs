//! What a call into a guest is about.

use serde::{Deserialize, Serialize};

use crate::runtime::identity::{IdentityId, Ownership};
use crate::runtime::key::MachineKey;

/// Who is acting, and where. Access rules and guests read it; every part may be left out.
///
/// ```
/// # use craftbox::{Context, IdentityId};
/// let context = Context::new().by(IdentityId(7)).at([1, 64, -3]);
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[must_use]
pub struct Context {
    pub(crate) actor: Option<IdentityId>,
    pub(crate) position: Option<[i32; 3]>,
    pub(crate) ownership: Option<Ownership>,
    pub(crate) machine: Option<MachineKey>,
}

impl Context {
    /// Nobody, nowhere.
    pub fn new() -> Self {
        Self::default()
    }

    /// Who is acting. `None` has a stranger's rights.
    pub fn by(self, actor: impl Into<Option<IdentityId>>) -> Self {
        Self { actor: actor.into(), ..self }
    }

    /// Where the block is.
    pub fn at(self, position: [i32; 3]) -> Self {
        Self { position: Some(position), ..self }
    }

    /// Whose the block is. Without this, it is open to anybody.
    pub fn owned(self, ownership: Ownership) -> Self {
        Self { ownership: Some(ownership), ..self }
    }

    /// Which machine the block is, so that hooks can reach their storage on it. Calls that take a
    /// key have no need of this.
    pub fn machine(self, key: MachineKey) -> Self {
        Self { machine: Some(key), ..self }
    }
}
