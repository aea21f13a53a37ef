//! Access, and changes of owner.

use super::{GridId, PlacedBlock, Position, World, WorldError};
use crate::{Action, IdentityId, Share};

impl World {
    /// The block, if its mod is loaded and `actor` may do `action` with it.
    pub(super) fn checked(
        &mut self,
        actor: Option<IdentityId>,
        action: Action,
        position: Position,
    ) -> Result<&PlacedBlock, WorldError> {
        let block = self.blocks.get(position)?;
        if self.runtime.catalog().block(block.id.as_str()).is_none() {
            return Err(WorldError::Missing(block.id.clone()));
        }
        if action != Action::Break && block.slots.is_empty() {
            return Err(WorldError::NotFunctional(position));
        }
        self.runtime.check_access(&self.state, action, &block.id, &block.context(actor))?;
        Ok(block)
    }

    /// Sets whom the owner shares a block with.
    pub fn share(&mut self, actor: IdentityId, position: Position, share: Share) -> Result<(), WorldError> {
        self.checked(Some(actor), Action::Transfer, position)?
            .ownership
            .owner()
            .ok_or(WorldError::Unowned(position))?;
        self.blocks.get_mut(position)?.ownership.set_share(share);
        Ok(())
    }

    /// Makes the actor the owner of a functional block that has none.
    pub fn claim(&mut self, actor: IdentityId, position: Position) -> Result<(), WorldError> {
        if self.blocks.get(position)?.ownership.owner().is_some() {
            return Err(WorldError::Owned(position));
        }
        self.transfer(actor, position, Some(actor))
    }

    /// Gives one functional block to another owner, or to none. It is then shared with nobody.
    pub fn transfer(
        &mut self,
        actor: IdentityId,
        position: Position,
        owner: Option<IdentityId>,
    ) -> Result<(), WorldError> {
        self.checked(Some(actor), Action::Transfer, position)?;
        self.set_owners(&[position], owner)
    }

    /// Transfers every functional block of a grid, or none if the actor may not transfer one of
    /// them. Plain blocks stay without an owner, and builders stay as they are. Says how many.
    pub fn transfer_grid(
        &mut self,
        actor: IdentityId,
        grid: GridId,
        owner: Option<IdentityId>,
    ) -> Result<usize, WorldError> {
        self.state.identity(actor)?;
        let positions = self.functional_blocks(grid)?;
        for &position in &positions {
            // A missing mod's blocks go with their grid.
            let block = self.blocks.get(position)?;
            self.runtime.check_access(&self.state, Action::Transfer, &block.id, &block.context(Some(actor)))?;
        }
        self.set_owners(&positions, owner).map(|()| positions.len())
    }

    /// The same by the game's own authority, with nobody asked: a capture, or an operator's order.
    pub fn set_grid_owner(&mut self, grid: GridId, owner: Option<IdentityId>) -> Result<usize, WorldError> {
        let positions = self.functional_blocks(grid)?;
        self.set_owners(&positions, owner).map(|()| positions.len())
    }

    fn functional_blocks(&self, grid: GridId) -> Result<Vec<Position>, WorldError> {
        self.grid(grid).next().ok_or(WorldError::NoGrid(grid))?;
        Ok(self.grid(grid).filter(|block| block.ownership.is_functional()).map(PlacedBlock::position).collect())
    }

    fn set_owners(&mut self, positions: &[Position], owner: Option<IdentityId>) -> Result<(), WorldError> {
        owner.map(|owner| self.state.identity(owner)).transpose()?;
        for &position in positions {
            self.blocks.get_mut(position)?.ownership.set_owner(owner);
            // It acts as its owner, and mods may answer the new one differently.
            self.wake(position);
        }
        Ok(())
    }

    /// The blocks of one grid, by position.
    pub fn grid(&self, grid: GridId) -> impl Iterator<Item = &PlacedBlock> {
        self.blocks.in_grid(grid)
    }

    /// The functional blocks that have this owner; with `None`, those that have no owner.
    pub fn owned_by(&self, owner: Option<IdentityId>) -> Result<impl Iterator<Item = &PlacedBlock>, WorldError> {
        owner.map(|owner| self.state.identity(owner)).transpose()?;
        Ok(self.blocks().filter(move |block| block.ownership.is_functional() && block.ownership.owner() == owner))
    }

    /// The blocks that an identity placed.
    pub fn built_by(&self, builder: IdentityId) -> Result<impl Iterator<Item = &PlacedBlock>, WorldError> {
        self.state.identity(builder)?;
        Ok(self.blocks().filter(move |block| block.ownership.builder() == builder))
    }
}
