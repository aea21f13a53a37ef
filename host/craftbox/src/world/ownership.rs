//! Access, and changes of owner.

use super::{GridId, PlacedBlock, Position, World, WorldError};
use crate::{Action, Context, IdentityId, Ownership, Share};

impl World {
    /// The block, if a loaded mod has it.
    pub(super) fn present(&self, position: Position) -> Result<&PlacedBlock, WorldError> {
        let block = self.blocks.get(position)?;
        match self.catalog().block(block.id.as_str()) {
            Some(_) => Ok(block),
            None => Err(WorldError::Missing(block.id.clone())),
        }
    }

    /// The block, if it is present and `actor` may do `action` with it.
    pub(super) fn checked(
        &mut self,
        actor: IdentityId,
        action: Action,
        position: Position,
    ) -> Result<&PlacedBlock, WorldError> {
        self.checked_as(&Context::new().by(actor), action, position)
    }

    pub(super) fn checked_as(
        &mut self,
        who: &Context,
        action: Action,
        position: Position,
    ) -> Result<&PlacedBlock, WorldError> {
        let block = self.present(position)?;
        if block.slots.is_empty()
            && block.machine.is_none()
            && !block.ownership.is_functional()
            && action != Action::Break
        {
            return Err(WorldError::NotFunctional(position));
        }
        let block = self.blocks.get(position)?;
        self.runtime.check_access(&self.state, action, &block.id, &block.context_of(who.clone()))?;
        Ok(block)
    }

    /// Sets whom the owner shares a block with.
    pub fn share(&mut self, actor: IdentityId, position: Position, share: Share) -> Result<(), WorldError> {
        self.checked(actor, Action::Transfer, position)?.ownership.owner().ok_or(WorldError::Unowned(position))?;
        self.blocks.get_mut(position)?.ownership.set_share(share);
        Ok(())
    }

    /// Makes the actor the owner of a functional block that has none, or accepts a block that was given to the actor.
    pub fn claim(&mut self, actor: IdentityId, position: Position) -> Result<(), WorldError> {
        let ownership = self.blocks.get(position)?.ownership;
        let is_gift_for_actor = ownership.giver().is_some() && ownership.owner() == Some(actor);
        if ownership.owner().is_some() && !is_gift_for_actor {
            return Err(WorldError::Owned(position));
        }
        self.transfer(actor, position, Some(actor))
    }

    /// Gives one functional block to another owner, or to none. It is then shared with nobody, and acts as a stranger
    /// until it is [claimed](Self::claim).
    ///
    /// A block without an owner that a stranger takes over leaves its grid, if others own blocks there.
    pub fn transfer(
        &mut self,
        actor: IdentityId,
        position: Position,
        owner: Option<IdentityId>,
    ) -> Result<(), WorldError> {
        let grid = self.checked(actor, Action::Transfer, position)?.grid();
        let leaves_grid = owner.is_some() && self.blocks.grids.is_closed_to(grid, actor);
        self.change_owners(&[position], owner, |ownership| ownership.give(actor, owner))?;
        if leaves_grid && let Some(block) = self.blocks.remove(position) {
            block.grid.set(GridId(self.blocks.take_number()));
            self.blocks.insert(block);
        }
        Ok(())
    }

    /// Transfers every functional block of a grid, or none if the actor may not transfer one of
    /// them. Plain blocks stay without an owner, and builders stay as they are. Says how many.
    ///
    /// The new owner claims all of a gift at once by transferring the grid to themselves.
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
        self.change_owners(&positions, owner, |ownership| ownership.give(actor, owner))
    }

    /// The same by the game's own authority, with nobody asked: a capture, or an operator's order.
    pub fn set_grid_owner(&mut self, grid: GridId, owner: Option<IdentityId>) -> Result<usize, WorldError> {
        let positions = self.functional_blocks(grid)?;
        self.change_owners(&positions, owner, |ownership| ownership.set_owner(owner))
    }

    fn functional_blocks(&self, grid: GridId) -> Result<Vec<Position>, WorldError> {
        self.grid(grid).next().ok_or(WorldError::NoGrid(grid))?;
        Ok(self.grid(grid).filter(|block| block.ownership.is_functional()).map(PlacedBlock::position).collect())
    }

    fn change_owners(
        &mut self,
        positions: &[Position],
        owner: Option<IdentityId>,
        change: impl Fn(&mut Ownership),
    ) -> Result<usize, WorldError> {
        owner.map(|owner| self.state.identity(owner)).transpose()?;
        for &position in positions {
            let mut block = self.blocks.get(position)?.clone();
            change(&mut block.ownership);
            self.blocks.insert(block);
            // It acts as its owner, and mods may answer the new one differently.
            self.wake_if_machine(position);
        }
        Ok(positions.len())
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
