//! Why a machine is not working.

use std::fmt;
use std::sync::Arc;

use crate::catalog::Demand;
use crate::value::{Id, Phrase};

/// A tank has less than a craft takes from it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shortage {
    /// The ids or `#tags` that would do, divided by ` | `.
    pub wanted: String,
    /// Their registry, such as `fluid`.
    pub kind: Arc<str>,
    /// How much it takes; for a draw, in the next tick.
    pub needed: u64,
    /// How much there is.
    pub held: u64,
}

impl Shortage {
    pub(crate) fn of(demand: &Demand, needed: u64, held: u64) -> Self {
        Self { wanted: demand.names().collect::<Vec<_>>().join(" | "), kind: demand.kind.clone(), needed, held }
    }
}

/// Such as `needs 100 water, has 40`.
impl Shortage {
    /// A single id goes without its prefix.
    fn name(&self) -> String {
        self.wanted.parse::<Id>().map_or_else(|_| self.wanted.clone(), |id| id.name().into())
    }
}

impl fmt::Display for Shortage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "needs {} {}, has {}", self.needed, self.name(), self.held)
    }
}

/// Why a machine is not working, as a player's screen would say it. The texts are safe to print.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// It holds something, and makes nothing of it.
    #[error("no recipe matches what it holds")]
    NoRecipe,
    /// It is empty, lacks an item for the recipe that it is locked to, or lacks this much in a tank.
    #[error("{}", .0.as_ref().map_or("it has no input".into(), ToString::to_string))]
    NoInput(Option<Shortage>),
    /// It lacks what it or its recipe draws, and has no fuel to make that up.
    #[error("no {}: it {}", .0.name(), .0)]
    NoPower(Shortage),
    /// An output slot or a tank has no room for what it makes.
    #[error("there is no room for the outputs")]
    NoRoom,
    /// The tool group of this name is empty.
    #[error("it has no tool in `{0}`")]
    NoTool(String),
    /// It has been paused.
    #[error("it is paused")]
    Paused,
    /// The recipe is not unlocked for whoever is acting.
    #[error("the recipe `{0}` is not unlocked")]
    Closed(Id),
    /// A processor or a handler waits for something that it has read to change.
    #[error("{mod_id} is waiting: {reason}")]
    #[non_exhaustive]
    Waiting {
        /// Its mod.
        mod_id: String,
        /// What for, in the mod's words.
        reason: String,
        /// The same reason, in a form that can be translated.
        phrase: Phrase,
    },
    /// The owner or a mod does not allow it, or a mod that has to be asked has failed.
    #[error("{0}")]
    Refused(Phrase),
}

impl Stop {
    /// A word for the case, such as `no-power`, which keeps its meaning across releases.
    pub fn code(&self) -> &'static str {
        match self {
            Self::NoRecipe => "no-recipe",
            Self::NoInput(_) => "no-input",
            Self::NoPower(_) => "no-power",
            Self::NoRoom => "no-room",
            Self::NoTool(_) => "no-tool",
            Self::Paused => "paused",
            Self::Closed(_) => "closed",
            Self::Waiting { .. } => "waiting",
            Self::Refused(_) => "refused",
        }
    }
}
