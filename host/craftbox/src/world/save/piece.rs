//! The record of blocks that have been unloaded. It is positional, like those of the first release.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::super::unloaded::cell_of;
use super::error::SaveProblem;
use super::v1::StoredBlock;
use crate::{DetachedMachine, Face, Position, Region};

const FORMAT: u32 = 1;

/// As much of a piece as is read when its save is opened.
#[derive(Serialize, Deserialize)]
struct Label {
    format: u32,
    corners: [Position; 2],
}

#[derive(Serialize, Deserialize)]
pub(super) struct Piece {
    /// When it was unloaded.
    pub tick: u64,
    /// The versions that its item data is in, as in the save's header.
    pub mods: BTreeMap<String, String>,
    pub blocks: Vec<(StoredBlock, Face, Option<DetachedMachine>)>,
}

pub(super) fn name(number: u64) -> String {
    format!("unloaded/{number}")
}

/// Gives a piece's extent, and the rest of its bytes.
pub(super) fn read_label(number: u64, bytes: &[u8]) -> Result<(Region, &[u8]), SaveProblem> {
    let damaged = |cause: &dyn std::fmt::Display| SaveProblem::damaged_record(&name(number), cause);
    let (Label { format, corners: [lowest, highest] }, rest) =
        postcard::take_from_bytes(bytes).map_err(|error| damaged(&error))?;
    if format != FORMAT {
        return Err(SaveProblem::Format { found: format.into(), supported: FORMAT });
    }
    if cell_of(lowest) != cell_of(highest) || number > 1 << 62 {
        return Err(damaged(&"it is impossibly large"));
    }
    Ok((Region::new(lowest, highest), rest))
}

impl Piece {
    pub fn to_bytes(&self, extent: Region) -> Result<Vec<u8>, SaveProblem> {
        let label = Label { format: FORMAT, corners: extent.corners() };
        postcard::to_stdvec(&(label, self)).map_err(|error| SaveProblem::Io(error.to_string()))
    }

    pub fn from_bytes(number: u64, bytes: &[u8]) -> Result<Self, SaveProblem> {
        let (_, rest) = read_label(number, bytes)?;
        postcard::from_bytes(rest).map_err(|error| SaveProblem::damaged_record(&name(number), error))
    }
}
