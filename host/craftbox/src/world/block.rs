//! One block in the world.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::{Context, Data, Face, GridId, Id, IdentityId, MachineKey, MachineSlots, Ownership, Position, Stack};

/// A block's copy of its grid. After a large merge or split it is brought up to date only when the block is handed out.
#[derive(Debug)]
pub(super) struct GridCell(AtomicU64);

impl GridCell {
    pub fn new(grid: GridId) -> Self {
        Self(grid.0.into())
    }

    pub fn get(&self) -> GridId {
        GridId(self.0.load(Relaxed))
    }

    pub fn set(&self, grid: GridId) {
        self.0.store(grid.0, Relaxed);
    }
}

impl Clone for GridCell {
    fn clone(&self) -> Self {
        Self::new(self.get())
    }
}

impl PartialEq for GridCell {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl Eq for GridCell {}

/// A block in a [`World`](crate::World).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PlacedBlock {
    pub(super) id: Id,
    pub(super) position: Position,
    pub(super) facing: Face,
    pub(super) grid: GridCell,
    pub(super) ownership: Ownership,
    /// That of the item that placed it, which breaking gives back.
    pub(super) data: Data,
    /// Its key in the state.
    pub(super) machine: Option<u64>,
    /// Inputs, then outputs, then any that a change of its mod left without a place.
    pub(super) slots: Vec<Option<Stack>>,
    pub(super) layout: Layout,
}

/// How the slots are divided. A container has only inputs, in one row.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Layout {
    pub width: usize,
    pub inputs: usize,
    pub outputs: usize,
}

impl Layout {
    pub fn of(catalog: &crate::Catalog, block: &crate::Block) -> Self {
        match catalog.machine(block.entry().id().as_str()) {
            Some(machine) => {
                Self { width: machine.width(), inputs: machine.input_slots(), outputs: machine.output_slots() }
            }
            None => Self { width: block.slots(), inputs: block.slots(), outputs: 0 },
        }
    }
}

impl PlacedBlock {
    /// The id of its kind of block.
    pub fn id(&self) -> &Id {
        &self.id
    }

    /// Where it is.
    pub fn position(&self) -> Position {
        self.position
    }

    /// Which way it looks: north, until it is [turned](crate::World::turn).
    pub fn facing(&self) -> Face {
        self.facing
    }

    /// The grid that it belongs to.
    pub fn grid(&self) -> GridId {
        self.grid.get()
    }

    /// Who built it and who owns it.
    pub fn ownership(&self) -> Ownership {
        self.ownership
    }

    /// The data of the item that placed it.
    pub fn data(&self) -> &Data {
        &self.data
    }

    /// If it is a machine or has tanks, its key in the world's [`State`](crate::State).
    pub fn machine_key(&self) -> Option<MachineKey> {
        self.machine.map(Into::into)
    }

    /// A container's slots, or a machine's input grid row by row. They are numbered from 0.
    pub fn inputs(&self) -> &[Option<Stack>] {
        &self.slots[..self.layout.inputs]
    }

    /// The slots that can only be emptied, numbered on from the inputs: a machine's outputs, and
    /// then whatever a newer version of the block has no place for.
    pub fn outputs(&self) -> &[Option<Stack>] {
        &self.slots[self.layout.inputs..]
    }

    pub(super) fn context(&self, actor: Option<IdentityId>) -> Context {
        self.context_of(Context::new().by(actor))
    }

    /// Adds this block to a context that says who is acting.
    pub(super) fn context_of(&self, who: Context) -> Context {
        let context = who.at(self.position).owned(self.ownership);
        self.machine_key().into_iter().fold(context, Context::machine)
    }

    pub(super) fn machine_slots(&mut self) -> MachineSlots<'_> {
        let context = self.context(None);
        let (inputs, outputs) = self.lend();
        MachineSlots::new(inputs, outputs, context)
    }

    /// The inputs, and the outputs that the machine may fill.
    pub(super) fn lend(&mut self) -> (&mut [Option<Stack>], &mut [Option<Stack>]) {
        self.slots[..self.layout.inputs + self.layout.outputs].split_at_mut(self.layout.inputs)
    }
}
