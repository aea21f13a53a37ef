//! What movers and networks need of a block's slots or tanks, so that one set of rules serves both.

use std::hash::Hash;

use super::intake::Intake;
use crate::catalog::faces::Faces;
use crate::catalog::logistics::Filter;
use crate::catalog::{Block, Catalog};
use crate::runtime::Runtime;
use crate::runtime::slot_source::BlockView;
use crate::runtime::state::State;
use crate::value::{Stack, TankRole};

/// A block as a carrier meets it.
pub(super) struct Opening<'a> {
    pub block: &'a Block,
    pub placed: &'a BlockView<'a>,
    /// The block's faces that the carrier touches; or the block itself, for its own movers.
    pub through: Faces,
}

impl Opening<'_> {
    pub fn reaches(&self, part: &str, by_default: bool) -> bool {
        match self.block.logistics.as_ref().and_then(|logistics| logistics.faces.get(part)) {
            None => by_default,
            Some(faces) if self.through == Faces::OWN => *faces != Faces::default(),
            Some(faces) => faces.turned(self.placed.facing).meets(self.through),
        }
    }
}

/// A copy of what a carrier can reach of one block. Slots have roles as tanks do: a machine has inputs and outputs, and a
/// container is a store.
pub(super) trait Stock: Sized {
    type Thing: Clone + Eq + Hash;

    fn open(runtime: &Runtime, state: &State, opening: &Opening<'_>, kind: &str) -> Self;

    fn is_in(thing: &Self::Thing, filter: &Filter) -> bool;

    /// What it has to give from the parts of one role. A thing may come twice.
    fn offers(&self, role: TankRole) -> impl Iterator<Item = Self::Thing>;

    /// Whether it has anything to give, or is about to.
    fn may_offer(&self) -> bool;

    /// Whether anything at all fits, or is about to.
    fn has_room(&self, catalog: &Catalog) -> bool;

    /// Whether a running job changes it with nobody being told.
    fn is_drifting(&self) -> bool;

    fn held(&self, role: TankRole, thing: &Self::Thing) -> u64;

    /// How much of `most` would fit.
    fn room(&self, intake: &mut Intake, role: TankRole, thing: &Self::Thing, most: u64) -> u64;

    /// Takes no more than is [held](Self::held).
    fn take(&mut self, role: TankRole, thing: &Self::Thing, amount: u64);

    /// Gives how much has fitted.
    fn put(&mut self, intake: &mut Intake, role: TankRole, thing: &Self::Thing, amount: u64) -> u64;

    /// The game's part of it, if it has one.
    fn slots(&self) -> Option<&[Option<Stack>]>;

    /// Writes back the part that lives in the state.
    fn store(self, runtime: &Runtime, state: &mut State);
}
