//! All placed blocks, and what finds them quickly.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::block::PlacedBlock;
use super::error::WorldError;
use super::shards::{LentShard, Shards};
use super::unloaded::Unloaded;
use super::unsaved::{Part, Unsaved};
use crate::{Face, GridId, Grids, IdentityId, Position, Region, Stack};

/// When more blocks than this change their grid at once, they are not gone through.
const MANY: usize = 1000;

#[derive(Debug, Default)]
pub(super) struct Blocks {
    at: Shards,
    pub machines: HashMap<u64, Position>,
    pub grids: Grids,
    pub unloaded: Unloaded,
    /// Whether a block's own copy of its grid may be out of date.
    has_stale_grids: bool,
    /// The last number given to a grid or to a machine's key.
    pub next_number: u64,
    /// These two are of the whole world. They lie here because the runtime borrows nothing else.
    pub inventories: BTreeMap<IdentityId, Vec<Option<Stack>>>,
    pub unsaved: Unsaved,
    /// The functional blocks whose change the state has yet to hear of.
    pub changed: HashSet<Position>,
    /// The blocks whose change the clients have yet to hear of. `None` until a client has connected.
    pub unsent: Option<HashSet<Position>>,
}

fn absence(unloaded: &Unloaded, position: Position) -> WorldError {
    if unloaded.covers(position) { WorldError::Unloaded(position) } else { WorldError::NoBlock(position) }
}

impl Blocks {
    fn refreshed<'a>(&self, block: &'a PlacedBlock) -> &'a PlacedBlock {
        if self.has_stale_grids {
            self.grids.at(block.position).into_iter().for_each(|grid| block.grid.set(grid));
        }
        block
    }

    pub fn find(&self, position: Position) -> Option<&PlacedBlock> {
        self.at.get(position).map(|block| self.refreshed(block))
    }

    pub fn get(&self, position: Position) -> Result<&PlacedBlock, WorldError> {
        self.find(position).ok_or_else(|| absence(&self.unloaded, position))
    }

    /// In no particular order.
    pub fn all(&self) -> impl Iterator<Item = &PlacedBlock> {
        self.at.all().map(|block| self.refreshed(block))
    }

    /// To change a block's owner or grid, insert it again.
    pub fn get_mut(&mut self, position: Position) -> Result<&mut PlacedBlock, WorldError> {
        self.changed.insert(position);
        self.lend(position)
    }

    /// For a change that the runtime makes itself, and so knows of.
    pub fn lend(&mut self, position: Position) -> Result<&mut PlacedBlock, WorldError> {
        self.note_change(position);
        self.at.get_mut(position).ok_or_else(|| absence(&self.unloaded, position))
    }

    /// The same for threads. Call [`take_back_shards`](Self::take_back_shards) afterwards.
    pub fn lend_shards(&mut self) -> Vec<LentShard<'_>> {
        self.at.lend(&self.machines)
    }

    pub fn take_back_shards(&mut self) {
        self.at.take_lent().into_iter().for_each(|position| self.note_change(position));
    }

    pub fn take_number(&mut self) -> u64 {
        self.next_number += 1;
        self.next_number
    }

    fn note_change(&mut self, position: Position) {
        self.unsaved.mark(Part::Block(position));
        if let Some(unsent) = &mut self.unsent {
            unsent.insert(position);
        }
    }

    /// The positions of the blocks in a region. It goes through whichever of the two is smaller.
    pub fn within(&self, region: Region) -> Vec<Position> {
        if region.volume() < self.at.len() as u64 {
            region.positions().filter(|&position| self.at.get(position).is_some()).collect()
        } else {
            self.at.all().map(|block| block.position).filter(|&position| region.contains(position)).collect()
        }
    }

    /// Notes that a block has come or gone.
    fn mark(&mut self, block: &PlacedBlock) {
        self.note_change(block.position);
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
        self.grids.set(block.position, block.grid(), block.ownership);
        self.at.insert(block);
    }

    /// Its grid stays one.
    pub fn remove(&mut self, position: Position) -> Option<PlacedBlock> {
        let block = self.at.remove(position)?;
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
        pieces.into_iter().for_each(|grid| self.regroup(grid, grid));
    }

    /// Merges the grids that a new block joins, where it may.
    pub fn merge_at(&mut self, position: Position) {
        while let Some((gone, kept)) = self.grids.to_merge(position) {
            self.regroup(gone, kept);
            self.grids.merge(gone, kept);
        }
    }

    /// Notes that the blocks which are in `grid` belong to `to` from now on.
    fn regroup(&mut self, grid: GridId, to: GridId) {
        if self.grids.size(grid) > MANY {
            self.has_stale_grids = true;
            return self.unsaved.mark(Part::Grid(to));
        }
        for position in self.grids.positions(grid) {
            self.at.get(position).into_iter().for_each(|block| block.grid.set(to));
            self.unsaved.mark(Part::Block(position));
        }
    }

    /// By position.
    pub fn in_grid(&self, grid: GridId) -> impl Iterator<Item = &PlacedBlock> {
        let mut positions: Vec<_> = self.grids.positions(grid).collect();
        positions.sort_unstable();
        positions.into_iter().filter_map(|position| self.find(position))
    }
}
