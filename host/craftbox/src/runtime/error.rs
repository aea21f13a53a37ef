//! What can go wrong at level 2. Every text in here is safe to print.

use std::fmt;
use std::sync::Arc;

use super::identity::{Action, IdentityId};
use super::key::MachineKey;
use super::stop::Stop;
use crate::catalog::matcher::GridError;
use crate::value::{Id, Location, Origin, Phrase, Position, SPEEDS, excerpt};

/// Why the runtime did not do something. Nothing has changed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuntimeError {
    /// The state has no machine with this key.
    #[error("there is no machine with the key {0}")]
    UnknownKey(MachineKey),
    /// The state already has a machine with this key.
    #[error("there is already a machine with the key {0}")]
    DuplicateKey(MachineKey),
    /// The state has no such identity.
    #[error("there is no identity {0}")]
    UnknownIdentity(IdentityId),
    /// The state already has an identity with this id.
    #[error("there is already an identity {0}")]
    DuplicateIdentity(IdentityId),
    /// The game declared no such event.
    #[error("the game declared no event {0}")]
    UnknownEvent(String),
    /// No such mod with code is loaded.
    #[error("no mod {0} with code is loaded")]
    UnknownMod(String),
    /// The machine's mod is not loaded, or no longer has it.
    #[error("no loaded mod has the machine `{0}`")]
    MissingMachine(Id),
    /// The input slots are not the machine's grid.
    #[error(transparent)]
    Grid(#[from] GridError),
    /// The machine has a job.
    #[error("the machine is busy")]
    Busy,
    /// The outputs and remainders would not all fit.
    #[error("there is no room for the outputs")]
    OutputFull,
    /// The inventory cannot take the stack.
    #[error("the inventory is full")]
    InventoryFull,
    /// Something that the plan read has changed since it was made, or the craft is no longer allowed.
    #[error("the plan is out of date")]
    Stale,
    /// The outputs' data would be over the limit.
    #[error("the result cannot be made: {0}")]
    Data(#[from] crate::value::DataError),
    /// The block's owner does not allow it.
    #[error("{actor} may not {action} `{block}`: it is {owner}'s")]
    #[non_exhaustive]
    Denied {
        /// The name of who tried.
        actor: String,
        /// What they tried.
        action: Action,
        /// The block's id.
        block: Id,
        /// The owner's name.
        owner: String,
    },
    /// A mod refused.
    #[error("refused by {mod_id}: {reason}")]
    #[non_exhaustive]
    Vetoed {
        /// Which.
        mod_id: String,
        /// Its reason; or, if its hook failed, why that counts as a refusal.
        reason: String,
        /// The same reason, in a form that can be translated.
        phrase: Phrase,
        /// The fault, if its hook had one just now.
        fault: Option<Fault>,
    },
    /// A guest failed.
    #[error(transparent)]
    Fault(#[from] Fault),
    /// The mod that would have to answer is quarantined or disabled.
    #[error("the mod {mod_id} is {status}")]
    #[non_exhaustive]
    Unavailable {
        /// Which.
        mod_id: String,
        /// Why.
        status: ModStatus,
    },
    /// The machine can never make this recipe.
    #[error("the machine does not make the recipe `{0}`")]
    ForeignRecipe(Id),
    /// What the game wrote to a mod's storage is over a limit.
    #[error("the value cannot be stored: {0}")]
    Storage(String),
    /// The machine would craft, but for this.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// The block has no tank of this name.
    #[error("the block has no tank {0}")]
    UnknownTank(String),
    /// The machine has no slot group of this name.
    #[error("the machine has no slot group {0}")]
    UnknownSlotGroup(String),
    /// A speed must be from 0.0001 to 1,000,000. To stop a machine, pause it.
    #[error("a speed cannot be {0}; it is from {min} to {max}", min = SPEEDS.start(), max = SPEEDS.end())]
    BadSpeed(String),
    /// The game has no block there, or has not loaded it.
    #[error("there is no block at {} {} {}", .0[0], .0[1], .0[2])]
    NoBlock(Position),
    /// That slot of the actor's inventory holds nothing to use.
    #[error("slot {0} of the inventory is empty")]
    EmptySlot(usize),
    /// No loaded mod has this command.
    #[error("no loaded mod has the command `{0}`")]
    UnknownCommand(Id),
    /// The mod has used up its [`fuel_between_ticks`](crate::Limits::fuel_between_ticks). Try again after the next tick.
    #[error("the mod {mod_id} has used up its time until the next tick")]
    #[non_exhaustive]
    OverBudget {
        /// Which.
        mod_id: String,
    },
    /// The machine has 1,000 orders already.
    #[error("the machine's queue is full")]
    QueueFull,
}

/// Whether a mod's code is being called.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModStatus {
    /// It is.
    #[default]
    Running,
    /// It faulted too often. Its veto hooks count as refusals, so that protection does not lapse.
    Quarantined,
    /// The operator switched it off, veto hooks and all. Its items and plain recipes remain, and it
    /// hears of what it has missed when it is enabled.
    Disabled,
}

impl fmt::Display for ModStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Running => "running",
            Self::Quarantined => "quarantined",
            Self::Disabled => "disabled",
        })
    }
}

/// What a guest did wrong.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FaultCause {
    /// It went over the limit that has this name in [`Limits`](crate::Limits).
    #[error("it went over the limit `{0}`")]
    Limit(&'static str),
    /// It trapped: a panic, an exception, an exit, a stray memory access.
    #[error("it trapped: {0}")]
    Trap(String),
    /// It called the host in a way that the WIT forbids.
    #[error("{0}")]
    Misuse(String),
    /// Its answer broke the rules.
    #[error("its answer is invalid: {0}")]
    BadAnswer(String),
    /// On a new instance, `init` did not register what it had before.
    #[error("`init` registered something else than it did at first")]
    ChangedDefinitions,
    /// Its script raised an error, and did not catch it.
    #[error("{0}")]
    Exception(String),
    /// One of its scripts has a syntax error.
    #[error("{0}")]
    Syntax(String),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct FaultDetails {
    pub mod_id: Arc<str>,
    pub call: String,
    pub cause: FaultCause,
    pub message: Vec<String>,
    pub backtrace: Vec<String>,
    pub origin: Origin,
}

/// A guest's failure. The call changed nothing, and the next gets a new instance.
///
/// `{}` prints one line; `{:#}` adds a script's source line, and the guest's backtrace.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault(pub(crate) Arc<FaultDetails>);

impl Fault {
    /// The mod that failed.
    pub fn mod_id(&self) -> &str {
        &self.0.mod_id
    }

    /// What it was asked, such as `init` or `process(gold_pan:pan)`.
    pub fn call(&self) -> &str {
        &self.0.call
    }

    /// What went wrong.
    pub fn cause(&self) -> &FaultCause {
        &self.0.cause
    }

    /// The last lines that it wrote to standard error in that call: its panic message or exception.
    pub fn message(&self) -> &[String] {
        &self.0.message
    }

    /// Its functions at the time, innermost first.
    pub fn backtrace(&self) -> &[String] {
        &self.0.backtrace
    }

    /// The line that it was running, if the mod is a script.
    pub fn location(&self) -> Option<&Location> {
        self.0.origin.0.as_ref()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the mod {} failed in {}", self.mod_id(), self.call())?;
        if let Some(location) = self.location() {
            write!(f, " at {}:{}", location.file(), location.line())?;
        }
        write!(f, ": {}", self.cause())?;
        if !self.message().is_empty() {
            write!(f, "; it said: {}", self.message().join(" | "))?;
        }
        if let Some(location) = self.location().filter(|_| f.alternate()) {
            write!(
                f,
                "\n    {} | {}",
                location.line(),
                excerpt(&location.source()[location.span()].replace('\t', " "), 200)
            )?;
        }
        let frames = if f.alternate() { self.backtrace() } else { &[] };
        frames.iter().try_for_each(|frame| write!(f, "\n    in {frame}"))
    }
}

impl std::error::Error for Fault {}
