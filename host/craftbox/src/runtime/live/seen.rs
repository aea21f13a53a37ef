//! A block as a client sees it.

use crate::runtime::identity::Ownership;
use crate::runtime::{NamedSlots, TankLevel};
use crate::value::{Face, Id, Stack};

/// One block of a [`View`](crate::View), as of the view's tick.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SeenBlock {
    /// The id of its kind of block.
    pub id: Id,
    /// Which way it looks.
    pub facing: Face,
    /// Who built it and who owns it.
    pub ownership: Ownership,
    /// Its owner's name, which is safe to print.
    pub owner_name: Option<String>,
    /// `None` for a block that holds nothing, and for one that the client may not use.
    pub contents: Option<SeenContents>,
}

/// What is inside a [`SeenBlock`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SeenContents {
    /// A container's slots, or a machine's input grid row by row.
    pub inputs: Vec<Option<Stack>>,
    /// A machine's output slots.
    pub outputs: Vec<Option<Stack>>,
    /// Its slots for fuel, upgrades and tools.
    pub slot_groups: Vec<NamedSlots>,
    /// Its tanks, in the order of their definition.
    pub tanks: Vec<TankLevel>,
    /// What it is busy with.
    pub job: Option<SeenJob>,
    /// The recipe that it prefers when several match.
    pub choice: Option<Id>,
    /// Whether it makes nothing but its choice.
    pub is_locked: bool,
    /// Whether it has been paused.
    pub is_paused: bool,
}

/// A machine's job. What it is going to make is not shown, so a roll stays hidden.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SeenJob {
    /// Its recipe; `None` if a processor planned it.
    pub recipe: Option<Id>,
    /// How much of it is done, from 0 to 1.
    pub progress: f64,
    /// What the next tick is expected to add to that, for drawing between ticks. It is 0 while the job waits.
    pub progress_per_tick: f64,
}
