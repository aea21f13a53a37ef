//! What a call into a guest is about.

use serde::{Deserialize, Serialize};

use super::{IdentityId, MachineKey, Ownership};
use crate::id::Id;
use crate::stack::NamedStack;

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

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum News {
    Crafted(Option<Id>, Vec<NamedStack>),
    Placed,
    Broken,
    Timer(String),
}

impl News {
    pub fn data_size(&self) -> usize {
        if let Self::Crafted(_, made) = self { made.iter().map(|stack| 64 + stack.data.size()).sum() } else { 0 }
    }
}

/// Something that a mod is to be told. It may have to wait for a later tick, and so is saved.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Notice {
    pub news: News,
    pub block: Option<Id>,
    pub context: Context,
    /// The machine's, in case its key has gone to another by the time the mod is told.
    pub serial: Option<u64>,
}
