//! What a call may ask of the runtime while it runs: other mods' functions, and the world.
//!
//! A store cannot hold a borrow, so the runtime is lent through the thread for as long as the call lasts.

use std::fmt;
use std::sync::Arc;

use scoped_tls_hkt::scoped_thread_local;

use super::Call;
use crate::catalog::Tank;
use crate::runtime::error::RuntimeError;
use crate::value::{BUILTIN_PREFIX, Data, Face, Id, ItemId, Phrase, Position, Quantity, Stack};

pub(crate) type Slots = Vec<Option<Stack>>;

pub(crate) struct SeenBlock {
    pub id: Id,
    pub facing: Face,
    pub is_own: bool,
}

pub(crate) struct SeenContents {
    pub inputs: Slots,
    pub outputs: Slots,
    pub groups: Vec<(Arc<str>, Slots)>,
    pub tanks: Vec<(Tank, Option<Quantity>)>,
}

/// An inventory or a block, or one slot of it.
#[derive(Clone, Copy)]
pub(crate) struct Store {
    /// `None` is the inventory.
    pub block: Option<Position>,
    pub slot: Option<usize>,
}

/// Which items are meant.
pub(crate) enum Only {
    Any,
    /// By rising integer.
    Among(Arc<[ItemId]>),
}

impl Only {
    pub fn covers(&self, stack: &Stack) -> bool {
        match self {
            Self::Any => true,
            Self::Among(items) => items.binary_search_by_key(&stack.item.0, |item| item.0).is_ok(),
        }
    }
}

/// Why a request is refused.
pub(crate) struct Refusal(pub Phrase);

/// `lang/en.ftl` has a message for the key.
pub(crate) fn refusal(key: &str, text: impl fmt::Display) -> Refusal {
    Refusal(Phrase::new(BUILTIN_PREFIX, key, text))
}

impl Refusal {
    pub fn with(self, name: &str, value: impl fmt::Display) -> Self {
        Self(self.0.with(name, value))
    }
}

impl<E: Into<RuntimeError>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(error.into().phrase())
    }
}

/// The world as one call sees it, under the requests that it has been granted. The WIT describes each method.
pub(crate) trait Scene {
    fn block_at(&mut self, at: Position) -> Option<SeenBlock>;
    fn contents_at(&mut self, at: Position) -> Option<SeenContents>;
    fn inventory(&mut self) -> Option<Slots>;
    fn move_items(&mut self, source: Store, target: Store, only: &Only, most: u32) -> Result<u32, Refusal>;
    fn move_amount(&mut self, source: Position, target: Position, id: &Id, most: u64) -> Result<u64, Refusal>;
    fn give(&mut self, target: Store, stack: Stack) -> Result<(), Refusal>;
    fn take(&mut self, source: Store, only: &Only, count: u32) -> Result<Vec<Stack>, Refusal>;
    fn place_block(&mut self, source: Store, block: &Id, at: Position, facing: Face) -> Result<(), Refusal>;
    fn break_block(&mut self, at: Position, target: Store) -> Result<(), Refusal>;
    fn turn_block(&mut self, at: Position, facing: Face) -> Result<(), Refusal>;
    fn undo(&mut self);
    /// What the host's work since this was last asked is to be charged as, in bytes.
    fn take_effort(&mut self) -> usize;
}

pub(crate) trait Outside {
    /// Calls a dependency's function. `None` if the caller has no such one to call.
    fn consult(&mut self, function: &str, arguments: &Data, call: &mut Call) -> Option<Result<Data, String>>;

    fn scene(&mut self) -> Option<&mut dyn Scene> {
        None
    }
}

scoped_thread_local!(static mut OUTSIDE: for<'a> &'a mut (dyn Outside + 'a));

/// Lets the guest that `call` enters reach `outside`.
pub(crate) fn lend<T>(outside: &mut dyn Outside, call: impl FnOnce() -> T) -> T {
    OUTSIDE.set(outside, call)
}

/// Only for a call whose [`Call`] says that something was lent to it. A game's function might run another runtime,
/// whose guests must not find what was lent to this one.
pub(super) fn with_outside<T>(work: impl FnOnce(&mut dyn Outside) -> Option<T>) -> Option<T> {
    OUTSIDE.is_set().then(|| OUTSIDE.with(|outside| work(outside)))?
}
