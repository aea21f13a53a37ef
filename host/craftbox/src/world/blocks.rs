//! All placed blocks, and what finds them quickly.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::block::{GridId, PlacedBlock};
use super::error::WorldError;
use super::unsaved::{Part, Unsaved};
use crate::{Face, IdentityId, Position, Stack};

#[derive(Debug, Default)]
pub(super) struct Blocks {
    pub at: HashMap<Position, PlacedBlock>,
    pub machines: HashMap<u64, Position>,
    pub grids: BTreeSet<(GridId, Position)>,
    /// How many blocks each identity owns in each grid.
    owners: BTreeMap<(GridId, IdentityId), usize>,
    /// The last number given to a grid or to a machine's key.
    pub next_number: u64,
    /// These two are of the whole world. They lie here because the runtime borrows nothing else.
    pub inventories: BTreeMap<IdentityId, Vec<Option<Stack>>>,
    pub unsaved: Unsaved,
}

impl Blocks {
    pub fn get(&self, position: Position) -> Result<&PlacedBlock, WorldError> {
        self.at.get(&position).ok_or(WorldError::NoBlock(position))
    }

    /// To change a block's owner or grid, remove it and insert it again.
    pub fn get_mut(&mut self, position: Position) -> Result<&mut PlacedBlock, WorldError> {
        self.unsaved.mark(Part::Block(position));
        self.at.get_mut(&position).ok_or(WorldError::NoBlock(position))
    }

    pub fn take_number(&mut self) -> u64 {
        self.next_number += 1;
        self.next_number
    }

    /// Most blocks face north, and have no record of it.
    fn mark_facing(&mut self, block: &PlacedBlock) {
        if block.facing != Face::default() {
            self.unsaved.mark(Part::Facing(block.position));
        }
    }

    pub fn insert(&mut self, block: PlacedBlock) {
        self.unsaved.mark(Part::Block(block.position));
        self.mark_facing(&block);
        self.machines.extend(block.machine.map(|number| (number, block.position)));
        self.grids.insert((block.grid, block.position));
        if let Some(owner) = block.ownership.owner() {
            *self.owners.entry((block.grid, owner)).or_default() += 1;
        }
        self.at.insert(block.position, block);
    }

    pub fn remove(&mut self, position: Position) -> Option<PlacedBlock> {
        let block = self.at.remove(&position)?;
        self.unsaved.mark(Part::Block(position));
        self.mark_facing(&block);
        block.machine.map(|number| self.machines.remove(&number));
        self.grids.remove(&(block.grid, position));
        if let Some(key) = block.ownership.owner().map(|owner| (block.grid, owner)) {
            let count = self.owners.remove(&key).unwrap_or(0);
            self.owners.extend((count > 1).then(|| (key, count - 1)));
        }
        Some(block)
    }

    pub fn in_grid(&self, grid: GridId) -> impl Iterator<Item = &PlacedBlock> {
        let positions = self.grids.range((grid, [i32::MIN; 3])..=(grid, [i32::MAX; 3]));
        positions.filter_map(|(_, position)| self.at.get(position))
    }

    /// Those who own a block of the grid.
    pub fn owners(&self, grid: GridId) -> impl Iterator<Item = IdentityId> {
        self.owners.range((grid, IdentityId(0))..=(grid, IdentityId(u64::MAX))).map(|(&(_, owner), _)| owner)
    }

    /// Whether the grid has owners, and `actor` is not one of them.
    pub fn is_closed_to(&self, grid: GridId, actor: IdentityId) -> bool {
        self.owners(grid).next().is_some() && !self.owners.contains_key(&(grid, actor))
    }

    /// A stranger's block in a grid would keep its owner from transferring it.
    pub fn grid_to_join(
        &self,
        actor: IdentityId,
        position: Position,
        named: Option<GridId>,
    ) -> Result<Option<GridId>, WorldError> {
        let touching = Face::around(position).filter_map(|(_, next)| self.at.get(&next));
        let may_join = |other: &&PlacedBlock| match self.owners(other.grid).next() {
            Some(_) => !self.is_closed_to(other.grid, actor),
            None => other.ownership.builder() == actor,
        };
        if let Some(grid) = named {
            let touching: Vec<_> = touching.filter(|other| other.grid == grid).collect();
            if touching.is_empty() {
                return Err(WorldError::NotTouching(grid, position));
            }
            return if touching.iter().any(may_join) { Ok(Some(grid)) } else { Err(WorldError::ForeignGrid(grid)) };
        }
        let is_actors = |other: &&PlacedBlock| {
            // An unwanted gift must not draw the actor's blocks into the giver's grid.
            let is_lure = other.ownership.giver().is_some() && self.owners(other.grid).nth(1).is_some();
            other.ownership.builder() == actor || other.ownership.owner() == Some(actor) && !is_lure
        };
        Ok(touching.filter(is_actors).filter(may_join).map(PlacedBlock::grid).min())
    }
}
