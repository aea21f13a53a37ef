//! Using machines, and time.

use std::hint::black_box;

use super::shards::shard_of;
use super::{Blocks, PlacedBlock, Position, World, WorldError};
use crate::{
    Action, Activity, BlockView, IdentityId, MachineKey, MachineSlots, Network, Order, Recipe, RuntimeError,
    SlotSource, SplitSlots, Stack, Status, TickEvent, TickLimit, Ticked, Want, WorldEditor,
};

/// More than this many machines would push each other out of the processor's cache.
const READ_AHEAD: usize = 2048;

impl SlotSource for Blocks {
    fn slots(&mut self, key: &MachineKey) -> Option<MachineSlots<'_>> {
        Some(self.lend(self.position_of(key)?).ok()?.machine_slots())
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

impl SplitSlots for Blocks {
    fn parts(&mut self) -> Vec<impl SlotSource + Send> {
        self.lend_shards()
    }

    fn part_of(&self, key: &MachineKey) -> Option<usize> {
        self.position_of(key).map(shard_of)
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
        self.tick_within(TickLimit::Unlimited).events
    }

    /// The same up to a limit, such as a deadline: see [`Runtime::tick_within`](crate::Runtime::tick_within).
    pub fn tick_within(&mut self, limit: TickLimit) -> Ticked {
        self.report_changes();
        self.read_ahead();
        self.runtime.tick_within(&mut self.state, &mut self.blocks, limit)
    }

    /// The same on many threads: see [`Runtime::tick_in_parallel`](crate::Runtime::tick_in_parallel).
    pub fn tick_in_parallel(&mut self, limit: TickLimit) -> Ticked {
        self.report_changes();
        let ticked = self.runtime.tick_in_parallel(&mut self.state, &mut self.blocks, limit);
        self.blocks.take_back_shards();
        ticked
    }

    /// What machines have made, and which have started or stopped: see
    /// [`State::take_activity`](crate::State::take_activity).
    pub fn take_activity(&mut self) -> Vec<(MachineKey, Activity)> {
        self.state.take_activity()
    }

    /// Lets ticks pass for one machine alone, and returns those that it did not get to: see
    /// [`Runtime::fast_forward`](crate::Runtime::fast_forward).
    pub fn fast_forward(&mut self, position: Position, ticks: u64) -> Result<u64, WorldError> {
        let key = self.key_at(position)?;
        Ok(self.runtime.fast_forward(&mut self.state, &key, &mut self.blocks, ticks)?)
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
        let keys: Vec<_> = self.state.due_machines().take(READ_AHEAD).collect();
        let positions: Vec<_> = keys.iter().filter_map(|key| self.blocks.position_of(key)).collect();
        let blocks: Vec<_> = positions.into_iter().filter_map(|position| self.block(position)).collect();
        blocks.iter().for_each(|block| _ = black_box((block.inputs().first().map(Option::is_some), block.ownership)));
    }

    /// Where the machine of a [`TickEvent`] is.
    pub fn position_of(&self, key: &MachineKey) -> Option<Position> {
        self.blocks.position_of(key)
    }

    /// A missing mod's machine is known by its output slots.
    pub(super) fn is_machine(&self, block: &PlacedBlock) -> bool {
        block.layout.outputs > 0 || self.catalog().machine(block.id.as_str()).is_some()
    }

    fn machine_at(&self, position: Position) -> Result<MachineKey, WorldError> {
        let block = self.blocks.get(position)?;
        block.machine_key().filter(|_| self.is_machine(block)).ok_or(WorldError::NotMachine(position))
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
            self.wake_if_machine(position);
        }
        Ok(made)
    }

    /// Whether a machine wants any of `stack`, and where: see [`Runtime::wants`](crate::Runtime::wants).
    pub fn wants(&mut self, position: Position, stack: &Stack) -> Result<Option<Want>, WorldError> {
        let key = self.machine_at(position)?;
        Ok(self.runtime.wants(&self.state, &key, self.blocks.get(position)?.inputs(), stack)?)
    }

    /// Queues crafts on a machine, which takes their ingredients from any of its own slots: see
    /// [`Runtime::order`](crate::Runtime::order).
    pub fn order(
        &mut self,
        actor: IdentityId,
        position: Position,
        recipe: &Recipe,
        times: u32,
    ) -> Result<(), WorldError> {
        let (key, context) = (self.machine_at(position)?, self.blocks.get(position)?.context(Some(actor)));
        self.runtime.order(&mut self.state, &key, recipe, times, &context).map_err(about_recipe)
    }

    /// Takes an order out of the queue of a machine that the actor may use, by its place there.
    pub fn cancel_order(
        &mut self,
        actor: IdentityId,
        position: Position,
        index: usize,
    ) -> Result<Option<Order>, WorldError> {
        let key = self.machine_for(actor, position)?;
        Ok(self.state.cancel_order(&key, index)?)
    }

    /// [Cancels](crate::State::cancel_job) a machine's job, and puts what that held in the actor's inventory, which must
    /// have room. The actor must be allowed to use the machine and to take from it.
    pub fn cancel_job(&mut self, actor: IdentityId, position: Position) -> Result<Vec<Stack>, WorldError> {
        let key = self.machine_for(actor, position)?;
        self.checked(actor, Action::Take, position)?;
        let mut held = self.state.would_yield(&key)?;
        // What lies in slot groups comes last, and stays there.
        let in_groups = self.slot_groups(position)?.iter().flat_map(|(_, slots)| slots).flatten().count();
        held.truncate(held.len() - in_groups);
        let held: Vec<_> = held.iter().map(|stack| self.catalog().resolve_stack(stack)).collect();
        let mut inventory = self.inventory(actor)?.to_vec();
        held.iter().try_for_each(|stack| self.pick_up(actor, &mut inventory, stack))?;
        self.state.cancel_job(&key)?;
        self.set_inventory(actor, inventory);
        Ok(held)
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
    pub(super) fn wake_if_machine(&mut self, position: Position) {
        let Some(machine) = self.block(position).and_then(|block| self.state.machine(&block.machine_key()?)) else {
            return;
        };
        if machine.job().is_some()
            || !machine.orders().is_empty()
            || self.catalog().machine(machine.machine_id().as_str()).is_some_and(crate::Machine::is_automatic)
        {
            self.state.wake(&machine.key().clone());
        }
    }
}
