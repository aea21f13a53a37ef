//! Level 3: regions, the game's own verbs, queues and news, vetoes, and the limit of a tick.

use craftbox::{Data, IdentityId, MachineKey, Position, Region, TimeAway, WorldError};

use super::World;
use super::factory_records::{Activity, Behind, LoadedRegion, Order, Want};
use super::records::ItemStack;
use super::world_blocks::holder;
use crate::error::Result;

impl World {
    /// Takes the blocks between two opposite corners out of the world until they are loaded again, and says how many. They
    /// stay part of its save, and leave memory once they are in its file.
    pub fn unload_region(&mut self, corner: Position, opposite: Position) -> Result<usize> {
        Ok(self.world.unload_region(Region::new(corner, opposite))?)
    }

    /// Brings back what has been unloaded between two opposite corners. With `catch_up`, each machine makes up the time for
    /// which it was away.
    pub fn load_region(
        &mut self,
        corner: Position,
        opposite: Position,
        catch_up: Option<bool>,
    ) -> Result<LoadedRegion> {
        let time_away = if catch_up == Some(true) { TimeAway::CatchUp } else { TimeAway::Skip };
        let loaded = self.world.load_region(Region::new(corner, opposite), time_away)?;
        let behind = loaded.behind.into_iter().filter_map(|(position, ticks)| {
            match self.world.block(position)?.machine_key()? {
                MachineKey::Number(key) => Some(Behind { key, position: Some(position), ticks }),
                _ => None,
            }
        });
        Ok(LoadedRegion { blocks: loaded.blocks, behind: behind.collect() })
    }

    /// Whether a position is clear of all that has been unloaded.
    pub fn is_loaded(&self, position: Position) -> bool {
        self.world.is_loaded(position)
    }

    /// Lets so many ticks pass for one machine alone, and gives those that it did not get to because a mod ran out of time.
    pub fn fast_forward(&mut self, position: Position, ticks: u64) -> Result<u64> {
        Ok(self.world.fast_forward(position, ticks)?)
    }

    /// Whether a machine wants an item, and where. One that gets only what it wants never jams.
    pub fn wants(
        &mut self,
        position: Position,
        item: String,
        count: Option<u32>,
        data: Option<Data>,
    ) -> Result<Option<Want>> {
        Ok(self.world.wants(position, &self.content.parse_stack(&item, count, data)?)?.map(Into::into))
    }

    /// Puts items from outside the world in a block by the game's own authority, and says how many went in. Unless a `slot`
    /// is named, a machine takes only what it wants.
    pub fn insert_items(
        &mut self,
        position: Position,
        item: String,
        count: Option<u32>,
        data: Option<Data>,
        slot: Option<usize>,
    ) -> Result<u32> {
        let stack = self.content.parse_stack(&item, count, data)?;
        Ok(stack.count() - self.world.insert_items(holder(position, slot), &stack)?.map_or(0, |rest| rest.count()))
    }

    /// Takes items out of a container, a machine's outputs or one slot by the game's own authority, and gives them.
    pub fn extract_items(
        &mut self,
        position: Position,
        item: Option<String>,
        count: Option<u32>,
        slot: Option<usize>,
    ) -> Result<Vec<ItemStack>> {
        let item = item.map(|id| self.content.parse_item(&id)).transpose()?;
        let only = |stack: &craftbox::Stack| item.is_none_or(|item| stack.item() == item);
        let taken = self.world.extract_items(holder(position, slot), only, count.unwrap_or(u32::MAX))?;
        Ok(taken.iter().map(|stack| self.content.named(stack)).collect())
    }

    /// Breaks a block by the game's own authority, as an explosion does, and gives its item and all that it held.
    pub fn destroy_block(&mut self, position: Position) -> Result<Vec<ItemStack>> {
        Ok(self.world.destroy_block(position)?.iter().map(|stack| self.content.named(stack)).collect())
    }

    /// Queues one craft of a recipe, or `times` crafts. Each takes its ingredients when it starts, from any of the machine's slots.
    pub fn order(&mut self, actor: IdentityId, position: Position, recipe: String, times: Option<u32>) -> Result<()> {
        Ok(self.world.order(actor, position, self.content.catalog.parse_recipe(&recipe)?, times.unwrap_or(1))?)
    }

    /// A machine's queue, the next first.
    pub fn orders(&self, position: Position) -> Result<Vec<Order>> {
        let key = self.world.require_block(position)?.machine_key();
        let machine = key.and_then(|key| self.world.state().machine(&key)).ok_or(WorldError::NotMachine(position))?;
        Ok(machine.orders().iter().map(Into::into).collect())
    }

    /// Takes an order out of a machine's queue, by its place there, and gives it if there was one.
    pub fn cancel_order(&mut self, actor: IdentityId, position: Position, index: usize) -> Result<Option<Order>> {
        Ok(self.world.cancel_order(actor, position, index)?.as_ref().map(Into::into))
    }

    /// Cancels a machine's job, puts what that held in the actor's inventory, and says what that was.
    pub fn cancel_job(&mut self, actor: IdentityId, position: Position) -> Result<Vec<ItemStack>> {
        Ok(self.world.cancel_job(actor, position)?.iter().map(|stack| self.content.named(stack)).collect())
    }

    /// What machines have made since the last call, and which have started, stopped or run dry, once for each change. The
    /// first call gives nothing, and starts the noting.
    pub fn take_activity(&mut self) -> Vec<Activity> {
        Activity::all(self.world.take_activity(), &self.content, |key| self.world.position_of(&key.into()))
    }

    /// Forbids a recipe, for all or only for one actor or one machine's key. Players are shown `reason`, and without that the
    /// veto is lifted. Vetoes are not saved.
    pub fn set_veto(
        &mut self,
        recipe: String,
        reason: Option<String>,
        actor: Option<IdentityId>,
        key: Option<u64>,
    ) -> Result<()> {
        self.world.set_veto(self.vetoes.set(&self.content.catalog, &recipe, reason, actor, key)?);
        Ok(())
    }

    /// Has each tick from now on stop after so much time, or after so many steps, or with neither not at all. Work that is
    /// put off goes first in the next tick.
    pub fn set_tick_limit(&mut self, microseconds: Option<u64>, steps: Option<u64>) -> Result<()> {
        self.ticking.set(microseconds, steps)
    }

    /// After how many steps the latest tick stopped, if it had to put work off. A replay sets that as its limit.
    pub fn last_cut(&self) -> Option<u64> {
        self.ticking.last_cut
    }
}
