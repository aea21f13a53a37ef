//! All placed blocks, and what finds them quickly.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::block::PlacedBlock;
use super::error::WorldError;
use super::unsaved::{Part, Unsaved};
use crate::{Face, GridId, Grids, IdentityId, Position, Stack};

/// When more blocks than this change their grid at once, it is the grid that is noted as unsaved.
const MANY: usize = 1000;

#[derive(Debug, Default)]
pub(super) struct Blocks {
    pub at: HashMap<Position, PlacedBlock>,
    pub machines: HashMap<u64, Position>,
    pub grids: Grids,
    /// The last number given to a grid or to a machine's key.
    pub next_number: u64,
    /// These two are of the whole world. They lie here because the runtime borrows nothing else.
    pub inventories: BTreeMap<IdentityId, Vec<Option<Stack>>>,
    pub unsaved: Unsaved,
    /// The functional blocks whose change the state has yet to hear of.
    pub changed: HashSet<Position>,
}

impl Blocks {
    pub fn get(&self, position: Position) -> Result<&PlacedBlock, WorldError> {
        self.at.get(&position).ok_or(WorldError::NoBlock(position))
    }

    /// To change a block's owner or grid, remove it and insert it again.
    pub fn get_mut(&mut self, position: Position) -> Result<&mut PlacedBlock, WorldError> {
        self.changed.insert(position);
        self.lend(position)
    }

    /// For a change that the runtime makes itself, and so knows of.
    pub fn lend(&mut self, position: Position) -> Result<&mut PlacedBlock, WorldError> {
        self.unsaved.mark(Part::Block(position));
        self.at.get_mut(&position).ok_or(WorldError::NoBlock(position))
    }

    pub fn take_number(&mut self) -> u64 {
        self.next_number += 1;
        self.next_number
    }

    /// Notes that a block has come or gone.
    fn mark(&mut self, block: &PlacedBlock) {
        self.unsaved.mark(Part::Block(block.position));
        // Most blocks face north, and have no record of it.
        if block.facing != Face::default() {
            self.unsaved.mark(Part::Facing(block.position));
        }
        if block.ownership.is_functional() {
            self.changed.insert(block.position);
        }
    }

    pub fn insert(&mut self, block: PlacedBlock) {
        self.mark(&block);
        self.machines.extend(block.machine.map(|number| (number, block.position)));
        self.grids.set(block.position, block.grid, block.ownership);
        self.at.insert(block.position, block);
    }

    /// Its grid stays one.
    pub fn remove(&mut self, position: Position) -> Option<PlacedBlock> {
        let block = self.at.remove(&position)?;
        self.mark(&block);
        block.machine.map(|number| self.machines.remove(&number));
        self.grids.remove(position);
        Some(block)
    }

    /// Splits its grid, if `actor` may.
    pub fn remove_by(&mut self, actor: IdentityId, position: Position) {
        let pieces = self.grids.remove_by(actor, position, || {
            self.next_number += 1;
            GridId(self.next_number)
        });
        self.remove(position);
        for grid in pieces {
            self.regroup(&self.grids.positions(grid).collect::<Vec<_>>(), grid);
        }
    }

    /// Merges the grids that a new block joins, where it may.
    pub fn merge_at(&mut self, position: Position) {
        let moved = self.grids.merge_at(position);
        self.grids.at(position).into_iter().for_each(|grid| self.regroup(&moved, grid));
    }

    fn regroup(&mut self, positions: &[Position], grid: GridId) {
        for position in positions {
            self.at.get_mut(position).into_iter().for_each(|block| block.grid = grid);
        }
        match positions.len() {
            ..=MANY => positions.iter().for_each(|&position| self.unsaved.mark(Part::Block(position))),
            _ => self.unsaved.mark(Part::Grid(grid)),
        }
    }

    /// By position.
    pub fn in_grid(&self, grid: GridId) -> impl Iterator<Item = &PlacedBlock> {
        let mut positions: Vec<_> = self.grids.positions(grid).collect();
        positions.sort_unstable();
        positions.into_iter().filter_map(|position| self.at.get(&position))
    }
}
