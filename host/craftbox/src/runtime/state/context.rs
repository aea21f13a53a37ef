//! What a call into a guest is about.

use crate::runtime::identity::{IdentityId, Ownership};
use crate::runtime::key::MachineKey;

/// Who is acting, and where. Access rules and guests read it; every part may be left out.
///
/// ```
/// # use craftbox::{Context, IdentityId};
/// let context = Context::new().by(IdentityId(7)).at([1, 64, -3]);
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[must_use]
pub struct Context {
    pub(crate) actor: Option<IdentityId>,
    /// Others who must be allowed too: the owner and the giver of a block that waits to be claimed.
    pub(crate) limited_by: Vec<IdentityId>,
    pub(crate) position: Option<[i32; 3]>,
    pub(crate) ownership: Option<Ownership>,
    pub(crate) machine: Option<MachineKey>,
}

impl Context {
    /// Nobody, nowhere.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Who is acting. `None` has a stranger's rights.
    pub fn by(self, actor: impl Into<Option<IdentityId>>) -> Self {
        Self { actor: actor.into(), limited_by: Vec::new(), ..self }
    }

    /// A block is acting by itself, as a hopper does, and this is its ownership.
    ///
    /// It acts as its owner. If it was [given](Ownership::give) and has not been claimed since, it acts as a stranger,
    /// and may do only what its owner and its giver may both do too.
    pub fn by_block(self, block: Ownership) -> Self {
        match block.giver() {
            None => self.by(block.owner()),
            Some(giver) => Self { actor: None, limited_by: block.owner().into_iter().chain([giver]).collect(), ..self },
        }
    }

    /// The block that the context is about is acting by itself.
    pub(crate) fn by_itself(self) -> Self {
        match self.ownership {
            Some(ownership) => self.by_block(ownership),
            None => self.by(None),
        }
    }

    /// Who would be acting after [`by_itself`](Self::by_itself).
    #[inline]
    pub(crate) fn own_actor(&self) -> Option<IdentityId> {
        self.ownership.filter(|ownership| ownership.giver().is_none()).and_then(|ownership| ownership.owner())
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
