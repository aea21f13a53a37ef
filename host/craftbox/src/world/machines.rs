//! Using machines, and time.

use std::hint::black_box;

use super::{Blocks, Position, World, WorldError};
use crate::{
    Action, BlockView, IdentityId, MachineKey, MachineSlots, Network, Recipe, RuntimeError, SlotSource, Stack, Status,
    TickEvent, WorldEditor,
};

impl SlotSource for Blocks {
    fn slots(&mut self, key: &MachineKey) -> Option<MachineSlots<'_>> {
        let block = self.lend(self.position_of(key)?).ok()?;
        let context = block.context(None);
        let (inputs, outputs) = block.lend();
        Some(MachineSlots::new(inputs, outputs, context))
    }

    fn block(&self, position: Position) -> Option<BlockView<'_>> {
        let block = self.find(position)?;
        let view = BlockView::new(&block.id, block.ownership).facing(block.facing).key(block.machine_key());
        Some(view.slots(block.inputs(), block.outputs()))
    }

    fn set_slots(&mut self, position: Position, slots: &[Option<Stack>]) -> bool {
        let block = self.lend(position).ok().filter(|block| block.slots.len() == slots.len());
        block.map(|block| block.slots.clone_from_slice(slots)).is_some()
    }

    fn editor(&mut self) -> Option<&mut dyn WorldEditor> {
        Some(self)
    }
}

impl Blocks {
    fn position_of(&self, key: &MachineKey) -> Option<Position> {
        let MachineKey::Number(number) = key else { return None };
        self.machines.get(number).copied()
    }
}

fn about_recipe(error: RuntimeError) -> WorldError {
    match error {
        RuntimeError::ForeignRecipe(id) => WorldError::ForeignRecipe(id),
        other => other.into(),
    }
}

impl World {
    /// Advances by one tick: see [`Runtime::tick`](crate::Runtime::tick).
    pub fn tick(&mut self) -> Vec<TickEvent> {
        self.report_changes();
        self.read_ahead();
        self.runtime.tick(&mut self.state, &mut self.blocks)
    }

    fn report_changes(&mut self) {
        std::mem::take(&mut self.blocks.changed).into_iter().for_each(|position| self.state.block_changed(position));
    }

    /// The network of the pipe or cable at a position.
    pub fn network(&mut self, position: Position) -> Option<Network> {
        self.report_changes();
        self.runtime.network(&mut self.state, &self.blocks, position)
    }

    /// In a large world each step to a machine misses the processor's cache. In short loops those waits overlap.
    fn read_ahead(&self) {
        let keys: Vec<_> = self.state.due_machines().collect();
        let positions: Vec<_> = keys.iter().filter_map(|key| self.blocks.position_of(key)).collect();
        let blocks: Vec<_> = positions.into_iter().filter_map(|position| self.block(position)).collect();
        let machines: Vec<_> = keys.iter().filter_map(|key| self.state.machine(key)).collect();
        blocks.iter().for_each(|block| _ = black_box((block.inputs().first().map(Option::is_some), block.ownership)));
        machines.iter().for_each(|machine| _ = black_box((machine.crafts(), machine.job().map(|job| job.done_at()))));
    }

    /// Where the machine of a [`TickEvent`] is.
    pub fn position_of(&self, key: &MachineKey) -> Option<Position> {
        self.blocks.position_of(key)
    }

    fn machine_at(&self, position: Position) -> Result<MachineKey, WorldError> {
        let block = self.blocks.get(position)?;
        block.machine_key().filter(|_| block.layout.outputs > 0).ok_or(WorldError::NotMachine(position))
    }

    fn machine_for(&mut self, actor: IdentityId, position: Position) -> Result<MachineKey, WorldError> {
        self.checked(actor, Action::Use, position)?;
        self.machine_at(position)
    }

    /// How far a machine has got, and why it is stopped if it is: see [`Runtime::status`](crate::Runtime::status).
    /// A manual machine is asked about as its owner would use it.
    pub fn status(&mut self, position: Position) -> Result<Status, WorldError> {
        let (key, block) = (self.machine_at(position)?, self.blocks.get(position)?);
        let (outputs, context) = (&block.outputs()[..block.layout.outputs], block.context(block.ownership.owner()));
        Ok(self.runtime.status(&self.state, &key, block.inputs(), outputs, &context)?)
    }

    /// Multiplies a machine's speed by the game's own order: see [`Runtime::set_speed`](crate::Runtime::set_speed).
    pub fn set_speed(&mut self, position: Position, factor: f64) -> Result<(), WorldError> {
        let key = self.machine_at(position)?;
        Ok(self.runtime.set_speed(&mut self.state, &key, factor)?)
    }

    /// Pauses a machine that the actor may use, or lets it go on.
    pub fn set_paused(&mut self, actor: IdentityId, position: Position, is_paused: bool) -> Result<(), WorldError> {
        let key = self.machine_for(actor, position)?;
        Ok(self.runtime.set_paused(&mut self.state, &key, is_paused)?)
    }

    /// Uses a machine up to `times` times, and says how many crafts that made or started: see
    /// [`Runtime::craft_many`](crate::Runtime::craft_many).
    pub fn craft(&mut self, actor: IdentityId, position: Position, times: u32) -> Result<u32, WorldError> {
        let key = self.machine_at(position)?;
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
        let key = self.machine_for(actor, position)?;
        self.state.choose(&key, recipe).map_err(about_recipe)
    }

    /// Has a machine make this recipe and nothing else. [Choosing](Self::choose) any recipe, or none, unlocks it.
    pub fn lock(&mut self, actor: IdentityId, position: Position, recipe: &Recipe) -> Result<(), WorldError> {
        let key = self.machine_for(actor, position)?;
        self.state.lock(&key, recipe).map_err(about_recipe)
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
