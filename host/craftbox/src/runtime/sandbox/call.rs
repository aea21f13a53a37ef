//! What goes into a call and what comes out of it, in the host's own types.

use std::sync::Arc;

use crate::runtime::identity::{Identity, IdentityId};
use crate::runtime::state::{Draft, Effects, Stream, Transaction};
use crate::value::{Data, Few, Id, Phrase, Stack};

/// All that a guest can learn or change during one call. It is moved often, so it is kept small.
#[derive(Default)]
pub(crate) struct Call {
    pub tick: u64,
    pub block: Option<Id>,
    pub position: Option<[i32; 3]>,
    pub actor: Option<Arc<Identity>>,
    pub owner: Option<Arc<Identity>>,
    pub builder: Option<Arc<Identity>>,
    pub is_about_machine: bool,
    pub may_write: bool,
    /// Whether it gets as much fuel as `init`.
    pub is_long: bool,
    /// The size of the item data that it is shown.
    pub data_bytes: usize,
    pub random: Stream,
    pub storage: Transaction,
    /// The tanks and slot groups of the block that the call is about, if it has any.
    pub draft: Option<Box<Draft>>,
    /// Whether a processor or a handler is being asked. Only those may change tanks, wait or pass.
    pub is_craft: bool,
    pub deferral: Option<Deferral>,
    /// Of the latest request that was refused. The guest gets only its text, and often passes that on.
    pub last_refusal: Option<Phrase>,
    /// Whether it has read the time or an identity, or called the game. Those answers change with no notice to us.
    pub has_looked_outside: bool,
    /// Whether it has been lent its dependencies' functions, and whether the world.
    pub may_consult: bool,
    pub sees_world: bool,
    /// Whether it answers another mod.
    pub is_function: bool,
    /// How often it has read the world, and asked to change it.
    pub reads: u32,
    pub requests: u32,
}

/// What a processor or a handler says in place of its answer.
pub(crate) enum Deferral {
    /// Nothing is to be made until something that it read has changed.
    Wait(Phrase),
    /// The next recipe that matches is to be tried.
    Pass,
}

pub(crate) struct Reply<T> {
    pub answer: T,
    pub random: Stream,
    pub effects: Option<Box<Effects>>,
    pub draft: Option<Box<Draft>>,
    pub deferral: Option<Deferral>,
    pub has_looked_outside: bool,
}

/// What a craft takes and gives, before remainders and wear.
#[derive(Debug, Clone)]
pub(crate) struct Craft {
    /// Slots and counts, each slot once and holding that much.
    pub consume: Few<(usize, u32)>,
    pub produce: Few<Stack>,
    pub ticks: u32,
}

pub(crate) type Function = Arc<dyn Fn(&FunctionCall<'_>) -> Result<Data, String> + Send + Sync>;

/// A guest's call of a function that the game [declared](crate::Loader::function).
#[derive(Debug)]
pub struct FunctionCall<'a> {
    pub(super) mod_id: &'a str,
    pub(super) actor: Option<IdentityId>,
    pub(super) arguments: &'a Data,
}

impl FunctionCall<'_> {
    /// The mod that calls. The host says so, not the guest.
    pub fn mod_id(&self) -> &str {
        self.mod_id
    }

    /// Who is acting. The host says so, not the guest.
    pub fn actor(&self) -> Option<IdentityId> {
        self.actor
    }

    /// What the guest passed.
    pub fn arguments(&self) -> &Data {
        self.arguments
    }
}
