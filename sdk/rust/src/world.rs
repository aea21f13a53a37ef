//! Reading and changing the blocks around the call.
//!
//! This is for a [use of an item](crate::hooks::on_use) or a [command](crate::command), which act for a person; and for
//! a [change of a neighbour](crate::hooks::ForBlocks::on_neighbour), a machine's timer or a mod's event, which act for
//! the block and have its owner's rights. In any other call it faults.
//!
//! The functions that change something need `permissions = ["act"]` in `mod.toml`. Each is checked at once, and an error
//! says why it is refused. Those that were granted take effect together when the call returns, unless it fails.

use std::cell::Cell;

use crate::craft::{Slots, Stack};
use crate::tanks::Level;
pub use crate::wit::surroundings::PlacedBlock;
use crate::wit::{requests, surroundings};
use crate::{Face, Position};

thread_local! {
    static HAS_REQUESTED: Cell<bool> = const { Cell::new(false) };
}

impl Face {
    /// All six.
    pub const ALL: [Self; 6] = [Self::Down, Self::Up, Self::North, Self::South, Self::West, Self::East];

    /// The one on the other side.
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// Such as `north`.
    pub fn name(self) -> &'static str {
        ["down", "up", "north", "south", "west", "east"][self as usize]
    }
}

impl Position {
    /// The position that touches this one at that face. Past the end of the world it wraps, and is out of reach.
    #[must_use]
    pub fn step(self, face: Face) -> Self {
        let [x, y, z] = [[0, -1, 0], [0, 1, 0], [0, 0, -1], [0, 0, 1], [-1, 0, 0], [1, 0, 0]][face as usize];
        Self { x: self.x.wrapping_add(x), y: self.y.wrapping_add(y), z: self.z.wrapping_add(z) }
    }
}

/// What is in a block. Its slots are numbered from 0: first the inputs, then the outputs, and then each group.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Contents {
    /// A container's slots, or a machine's grid.
    pub inputs: Slots,
    /// A machine's outputs.
    pub outputs: Slots,
    /// A machine's slot groups, each with its name.
    pub slot_groups: Vec<(String, Slots)>,
    /// Its tanks, each with its name.
    pub tanks: Vec<(String, Level)>,
}

/// Where items come from or go to.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Holder {
    /// The inventory of the person for whom the call acts.
    Inventory,
    /// One slot of that inventory.
    InventorySlot(usize),
    /// A container; or a machine, which gives from its outputs, and takes into its inputs and slot groups.
    Block(Position),
    /// One slot of a block, numbered as in [`Contents`].
    Slot(Position, usize),
}

impl Holder {
    fn lower(self) -> requests::Holder {
        match self {
            Self::Inventory => requests::Holder::Inventory,
            Self::InventorySlot(slot) => requests::Holder::InventorySlot(slot as u32),
            Self::Block(at) => requests::Holder::Block(at),
            Self::Slot(at, slot) => requests::Holder::Slot((at, slot as u32)),
        }
    }
}

/// The block at a position, unless that is empty, not loaded or out of reach.
pub fn block_at(at: Position) -> Option<PlacedBlock> {
    surroundings::block_at(at)
}

/// What the block at a position holds, if the call would be allowed to take from it.
pub fn contents_at(at: Position) -> Option<Contents> {
    let surroundings::Contents { inputs, outputs, slot_groups, tanks } = surroundings::contents_at(at)?;
    let slot_groups = slot_groups.into_iter().map(|(name, slots)| (name, Slots::lift(slots))).collect();
    Some(Contents { inputs: Slots::lift(inputs), outputs: Slots::lift(outputs), slot_groups, tanks })
}

/// The inventory of the person for whom the call acts. A block has none.
pub fn inventory() -> Option<Slots> {
    surroundings::inventory().map(Slots::lift)
}

fn noted<T>(answer: T) -> T {
    HAS_REQUESTED.set(true);
    answer
}

/// Moves up to `most` items as far as there is room, and says how many. `only` is an item or a `#tag`.
pub fn move_items(source: Holder, target: Holder, most: u32, only: Option<&str>) -> Result<u32, String> {
    noted(requests::move_items(source.lower(), target.lower(), most, only))
}

/// Moves up to `most` of a measured thing from one block's tanks to another's, and says how much.
pub fn move_amount(source: Position, target: Position, id: &str, most: u64) -> Result<u64, String> {
    noted(requests::move_amount(source, target, id, most))
}

/// Makes a stack out of nothing, if all of it fits.
pub fn give(target: Holder, stack: impl Into<Stack>) -> Result<(), String> {
    noted(requests::give(target.lower(), &stack.into().lower()))
}

/// Uses up exactly `count` items, and says what they were. `only` is an item or a `#tag`.
pub fn take_items(source: Holder, count: u32, only: Option<&str>) -> Result<Vec<Stack>, String> {
    noted(requests::take_items(source.lower(), count, only)).map(|taken| taken.into_iter().map(Stack::lift).collect())
}

/// Places a block, whose item it takes from `source`.
pub fn place_block(source: Holder, block: &str, at: Position, facing: Face) -> Result<(), String> {
    noted(requests::place_block(source.lower(), block, at, facing))
}

/// Breaks a block. Its item and all that it holds go to `target`, which must have room.
pub fn break_block(at: Position, target: Holder) -> Result<(), String> {
    noted(requests::break_block(at, target.lower()))
}

/// Turns a block, which needs the right to break it.
pub fn turn_block(at: Position, facing: Face) -> Result<(), String> {
    noted(requests::turn_block(at, facing))
}

/// Takes back every request that the call has made so far. Its writes to storage stay.
pub fn undo() {
    // Without the permission the host would fault, and there is nothing to take back.
    if HAS_REQUESTED.replace(false) {
        requests::undo();
    }
}
