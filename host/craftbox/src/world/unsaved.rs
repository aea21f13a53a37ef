//! Which parts of a world its file does not have yet.

use std::collections::BTreeMap;

use crate::{GridId, IdentityId, Position};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    Block(Position),
    Facing(Position),
    /// All of its blocks.
    Grid(GridId),
    Inventory(IdentityId),
    Tables,
}

#[derive(Debug, Default)]
pub(super) struct Unsaved {
    /// Each with the number of the first save that holds its latest change. `None` while there is no file.
    parts: Option<BTreeMap<Part, u64>>,
    saves_begun: u64,
}

impl Unsaved {
    pub fn mark(&mut self, part: Part) {
        if let Some(parts) = &mut self.parts {
            parts.insert(part, self.saves_begun + 1);
        }
    }

    /// The file has everything.
    pub fn clear(&mut self) {
        self.parts = Some(BTreeMap::new());
    }

    pub fn parts(&self) -> Vec<Part> {
        self.parts.iter().flatten().map(|(&part, _)| part).collect()
    }

    /// Gives the save's number.
    pub fn begin_save(&mut self) -> u64 {
        self.saves_begun += 1;
        self.saves_begun
    }

    pub fn confirm(&mut self, save: u64) {
        if let Some(parts) = &mut self.parts {
            parts.retain(|_, first| *first > save);
        }
    }
}
