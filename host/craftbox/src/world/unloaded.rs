//! Which parts of the world are not in memory.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use crate::{Position, Region};

/// A *piece* is what was unloaded at once from one *cell*, which is a cube with this many blocks along each edge.
const CELL: i32 = 16;

pub(super) fn cell_of(position: Position) -> Position {
    position.map(|along| along.div_euclid(CELL))
}

pub(super) fn cell_region(cell: Position) -> Region {
    Region::new(cell.map(|along| along * CELL), cell.map(|along| along * CELL + (CELL - 1)))
}

#[derive(Debug, Clone, Default)]
pub(super) struct Unloaded {
    /// Each piece's number and extent.
    by_cell: HashMap<Position, Vec<(u64, Region)>>,
    /// The bytes of those that the world's file may not have yet.
    pub held: BTreeMap<u64, Arc<[u8]>>,
    last_number: u64,
}

impl Unloaded {
    pub fn next_number(&self) -> u64 {
        self.last_number + 1
    }

    pub fn insert(&mut self, number: u64, extent: Region) {
        self.by_cell.entry(cell_of(extent.corners()[0])).or_default().push((number, extent));
        self.last_number = self.last_number.max(number);
    }

    pub fn remove(&mut self, number: u64, extent: Region) {
        let cell = cell_of(extent.corners()[0]);
        let mut pieces = self.by_cell.remove(&cell).unwrap_or_default();
        pieces.retain(|&(each, _)| each != number);
        self.by_cell.extend((!pieces.is_empty()).then_some((cell, pieces)));
        self.held.remove(&number);
    }

    pub fn covers(&self, position: Position) -> bool {
        self.by_cell
            .get(&cell_of(position))
            .is_some_and(|pieces| pieces.iter().any(|(_, extent)| extent.contains(position)))
    }

    /// The pieces that reach into a region, by their lowest corners. It goes through its cells or all, whichever are fewer.
    pub fn touching(&self, region: Region) -> Vec<(u64, Region)> {
        let [lowest, highest] = region.corners().map(cell_of);
        let cells = Region::new(lowest, highest);
        let mut pieces: Vec<_> = match cells.volume() < self.by_cell.len() as u64 {
            true => cells.positions().filter_map(|cell| self.by_cell.get(&cell)).flatten().copied().collect(),
            false => self.by_cell.values().flatten().copied().collect(),
        };
        pieces.retain(|(_, extent)| extent.overlap(region).is_some());
        pieces.sort_unstable_by_key(|&(number, extent)| (extent.corners()[0], number));
        pieces
    }
}
