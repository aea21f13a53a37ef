//! How the runtime reaches what the game owns: its slots and its blocks.

use super::editor::WorldEditor;
use super::identity::Ownership;
use super::key::MachineKey;
use super::state::Context;
use crate::value::{Face, Id, Position, Stack};

/// One machine's slots, lent by the game.
#[derive(Debug)]
pub struct MachineSlots<'a> {
    pub(super) inputs: &'a mut [Option<Stack>],
    pub(super) outputs: &'a mut [Option<Stack>],
    pub(super) context: Context,
}

impl<'a> MachineSlots<'a> {
    /// `context` gives the machine's position and ownership. Its actor is ignored: an automatic
    /// machine [acts by itself](Context::by_block).
    #[inline]
    pub fn new(inputs: &'a mut [Option<Stack>], outputs: &'a mut [Option<Stack>], context: Context) -> Self {
        Self { inputs, outputs, context }
    }

    #[inline]
    pub(super) fn address(&self) -> usize {
        self.inputs.as_ptr().addr()
    }
}

/// One of the game's blocks, lent for reading.
#[derive(Debug, Clone)]
#[must_use]
pub struct BlockView<'a> {
    pub(super) id: &'a Id,
    pub(super) ownership: Ownership,
    pub(super) facing: Face,
    pub(super) key: Option<MachineKey>,
    pub(super) inputs: &'a [Option<Stack>],
    pub(super) outputs: &'a [Option<Stack>],
}

impl<'a> BlockView<'a> {
    /// A block that faces north, and has no slots and no state.
    pub fn new(id: &'a Id, ownership: Ownership) -> Self {
        Self { id, ownership, facing: Face::default(), key: None, inputs: &[], outputs: &[] }
    }

    /// Which way it looks.
    pub fn facing(self, facing: Face) -> Self {
        Self { facing, ..self }
    }

    /// Its key in the state, if it is a machine or has tanks.
    pub fn key(self, key: impl Into<Option<MachineKey>>) -> Self {
        Self { key: key.into(), ..self }
    }

    /// Its slots. A container has only inputs.
    pub fn slots(self, inputs: &'a [Option<Stack>], outputs: &'a [Option<Stack>]) -> Self {
        Self { inputs, outputs, ..self }
    }

    pub(super) fn holds_anything(&self) -> bool {
        self.key.is_some() || !self.inputs.is_empty() || !self.outputs.is_empty()
    }

    /// Adds this block to a context that says who is acting.
    pub(super) fn context(&self, who: Context, position: Position) -> Context {
        Context { machine: self.key.clone(), ..who.at(position).owned(self.ownership) }
    }
}

/// How [`Runtime::tick`](crate::Runtime::tick) reaches the slots of the machines that have something to do, and the
/// blocks beside movers and conduits.
pub trait SlotSource {
    /// The slots of the machine `key`. With `None`, as for a chunk that is not loaded, the machine
    /// sleeps until it is [woken](crate::State::wake). Its job still ends on time, and is delivered then.
    fn slots(&mut self, key: &MachineKey) -> Option<MachineSlots<'_>>;

    /// The block at a position, or `None` if it is empty or not loaded. A game whose blocks have no neighbours can
    /// leave this out, together with [`set_slots`](Self::set_slots).
    fn block(&self, _position: Position) -> Option<BlockView<'_>> {
        None
    }

    /// Replaces all slots of the block at a position: its inputs and then its outputs, as many as
    /// [`block`](Self::block) gave. Says whether it did. If not, all of that move is undone.
    fn set_slots(&mut self, _position: Position, _slots: &[Option<Stack>]) -> bool {
        false
    }

    /// The rest of what mods need to change the world. Without it they can only read blocks.
    fn editor(&mut self) -> Option<&mut dyn WorldEditor> {
        None
    }
}

/// Slots that several threads can work on at once, for [`Runtime::tick_in_parallel`](crate::Runtime::tick_in_parallel).
///
/// The game divides its machines into parts, such as stretches of an array or groups of chunks. A few parts for each thread
/// are best, and at most 1,024 are used. How it divides them has no effect on any result.
pub trait SplitSlots: SlotSource + Sync {
    /// Lends all parts at once. Of each, only [`slots`](SlotSource::slots) is called.
    fn parts(&mut self) -> Vec<impl SlotSource + Send>;

    /// Which of them has a machine's slots, counted from 0. With `None` they are asked for on the calling thread.
    fn part_of(&self, key: &MachineKey) -> Option<usize>;
}
