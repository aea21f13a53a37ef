//! Using machines, and time.

use super::{Blocks, Position, World, WorldError};
use crate::{Action, IdentityId, MachineKey, MachineSlots, Recipe, SlotSource, TickEvent};

impl SlotSource for Blocks {
    fn slots(&mut self, key: &MachineKey) -> Option<MachineSlots<'_>> {
        let block = self.get_mut(self.position_of(key)?).ok()?;
        let context = block.context(None);
        let (inputs, outputs) = block.lend();
        Some(MachineSlots::new(inputs, outputs, context))
    }
}

impl Blocks {
    fn position_of(&self, key: &MachineKey) -> Option<Position> {
        let MachineKey::Number(number) = key else { return None };
        self.machines.get(number).copied()
    }
}

impl World {
    /// Advances by one tick: see [`Runtime::tick`](crate::Runtime::tick).
    pub fn tick(&mut self) -> Vec<TickEvent> {
        self.runtime.tick(&mut self.state, &mut self.blocks)
    }

    /// Where the machine of a [`TickEvent`] is.
    pub fn position_of(&self, key: &MachineKey) -> Option<Position> {
        self.blocks.position_of(key)
    }

    /// Uses a machine up to `times` times, and says how many crafts that made or started: see
    /// [`Runtime::craft_many`](crate::Runtime::craft_many).
    pub fn craft(&mut self, actor: IdentityId, position: Position, times: u32) -> Result<u32, WorldError> {
        let key = self.blocks.get(position)?.machine_key().ok_or(WorldError::NotMachine(position))?;
        let block = self.blocks.get_mut(position)?;
        let context = block.context(Some(actor));
        let (inputs, outputs) = block.lend();
        let made = self.runtime.craft_many(&mut self.state, &key, inputs, outputs, &context, times)?;
        if made > 0 {
            self.wake(position);
        }
        Ok(made)
    }

    /// Sets the recipe that a machine prefers when several match, or clears it.
    pub fn choose(&mut self, actor: IdentityId, position: Position, recipe: Option<&Recipe>) -> Result<(), WorldError> {
        let catalog = self.catalog().clone();
        let block = self.checked(Some(actor), Action::Use, position)?;
        let (key, machine) =
            block.machine_key().zip(catalog.machine(block.id.as_str())).ok_or(WorldError::NotMachine(position))?;
        if let Some(recipe) =
            recipe.filter(|recipe| !machine.categories().contains(recipe.category()) || recipe.is_guide_only())
        {
            return Err(WorldError::ForeignRecipe(recipe.id().clone()));
        }
        Ok(self.state.choose(&key, recipe)?)
    }

    /// Has the next tick look at the block, if it is a machine that could do anything by itself.
    pub(super) fn wake(&mut self, position: Position) {
        let Some(machine) = self.block(position).and_then(|block| self.state.machine(&block.machine_key()?)) else {
            return;
        };
        if machine.job().is_some()
            || self.catalog().machine(machine.machine_id().as_str()).is_some_and(crate::Machine::is_automatic)
        {
            self.state.wake(&machine.key().clone());
        }
    }
}
