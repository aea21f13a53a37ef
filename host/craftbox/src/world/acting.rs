//! Using items and running commands, and what lets mods change this world.

use super::block::{GridCell, Layout};
use super::unsaved::Part;
use super::{Blocks, GridId, INVENTORY_SLOTS, PlacedBlock, World, WorldError};
use crate::{
    Block, Data, Face, IdentityId, MachineKey, ModCommand, NewBlock, Position, RuntimeError, Stack, Target, Used,
    WorldEditor,
};

impl WorldEditor for Blocks {
    fn inventory(&self, id: IdentityId) -> (&[Option<Stack>], usize) {
        (self.inventories.get(&id).map_or(&[], Vec::as_slice), INVENTORY_SLOTS)
    }

    fn set_inventory(&mut self, id: IdentityId, slots: Vec<Option<Stack>>) {
        self.unsaved.mark(Part::Inventory(id));
        self.inventories.insert(id, slots);
    }

    fn may_place(&self, _: &Block, position: Position) -> bool {
        !self.unloaded.covers(position)
    }

    fn may_break(&self, _: Position) -> bool {
        true
    }

    fn block_data(&self, position: Position) -> Data {
        self.find(position).map(|block| block.data.clone()).unwrap_or_default()
    }

    fn add_block(&mut self, new: NewBlock<'_>) -> Option<MachineKey> {
        let NewBlock { catalog, block, position, facing, ownership, data, .. } = new;
        let grid = self.grids.to_join(ownership.builder(), position);
        let grid = GridCell::new(grid.unwrap_or_else(|| GridId(self.take_number())));
        let (id, layout) = (block.entry().id().clone(), Layout::of(catalog, block));
        let (machine, slots) =
            (block.has_state().then(|| self.take_number()), vec![None; layout.inputs + layout.outputs]);
        self.insert(PlacedBlock { id, position, facing, grid, ownership, data, machine, slots, layout });
        self.merge_at(position);
        machine.map(Into::into)
    }

    fn remove_block(&mut self, position: Position, actor: Option<IdentityId>) {
        match actor {
            Some(actor) => self.remove_by(actor, position),
            None => drop(self.remove(position)),
        }
    }

    fn set_facing(&mut self, position: Position, facing: Face) {
        if let Ok(block) = self.get_mut(position) {
            block.facing = facing;
            self.unsaved.mark(Part::Facing(position));
        }
    }
}

fn about_block(error: RuntimeError) -> WorldError {
    match error {
        RuntimeError::NoBlock(position) => WorldError::NoBlock(position),
        other => other.into(),
    }
}

impl World {
    /// Has the actor use the stack in one slot of their [inventory](Self::inventory): see
    /// [`Runtime::use_item`](crate::Runtime::use_item). `None` means that no mod has a use for it.
    pub fn use_item(&mut self, actor: IdentityId, slot: usize, target: Target) -> Result<Option<Used>, WorldError> {
        self.runtime.use_item(&mut self.state, &mut self.blocks, actor, slot, target).map_err(about_block)
    }

    /// Runs one of the mods' commands: see [`Runtime::run_command`](crate::Runtime::run_command).
    pub fn run_command(
        &mut self,
        actor: IdentityId,
        command: &ModCommand,
        arguments: &[&str],
        target: Target,
    ) -> Result<String, WorldError> {
        self.runtime
            .run_command(&mut self.state, &mut self.blocks, actor, command, arguments, target)
            .map_err(about_block)
    }
}
