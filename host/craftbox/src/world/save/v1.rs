//! The records of the first release. They are positional, so no field here may ever be added, moved or removed.
//! New data goes in a record of a new kind, which an older reader refuses by name.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Data, Ownership, PackedStack, SaveId};

pub(super) type Slots = Vec<Option<PackedStack<SaveId>>>;

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub next_number: u64,
    /// Each mod that the world has been saved with and not purged of, and its latest version.
    pub mods: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredBlock {
    pub position: [i32; 3],
    pub block: SaveId,
    pub grid: u64,
    pub ownership: Ownership,
    pub data: Data,
    pub machine: Option<u64>,
    pub width: u32,
    pub inputs: u32,
    pub outputs: u32,
    pub slots: Slots,
}
