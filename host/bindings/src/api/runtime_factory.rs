//! Level 2: feeding machines, their queues and their news, vetoes, and the limit of a tick.

use craftbox::{IdentityId, RuntimeError};

use super::Runtime;
use super::factory_records::{Activity, Order, Want};
use super::records::Added;
use crate::error::Result;
use crate::plain::Slot;

impl Runtime {
    /// Whether a machine with these slots wants any of `stack`, and where. One that gets only what it wants never jams.
    pub fn wants(&mut self, key: u64, slots: Vec<Slot>, stack: Slot) -> Result<Option<Want>> {
        let inputs: Vec<_> = self.content.stacks(&slots[..self.site_for(key, &slots)?.inputs])?;
        let Some(stack) = self.content.stack(stack)? else { return Ok(None) };
        Ok(self.runtime.wants(&self.state, &key.into(), &inputs, &stack)?.map(Into::into))
    }

    /// Adds all of `stack` that a machine wants to its slots or its fuel, and wakes it.
    pub fn feed(&mut self, key: u64, slots: Vec<Slot>, stack: Slot) -> Result<Added> {
        let (mut stacks, inputs) = (self.content.stacks::<Vec<_>>(&slots)?, self.site_for(key, &slots)?.inputs);
        let rest = match self.content.stack(stack)? {
            Some(stack) => self.runtime.feed(&mut self.state, &key.into(), &mut stacks[..inputs], &stack)?,
            None => None,
        };
        Ok(Added { slots: self.content.slots(&stacks), rest: self.content.slot(rest.as_ref()) })
    }

    /// Queues one craft of a recipe, or `times` crafts. Each takes its ingredients when it starts, from any of the machine's
    /// slots. For a player's hands, use a machine with as many outputs as an inventory has slots, and lend that as them.
    pub fn order(&mut self, key: u64, recipe: String, times: Option<u32>, actor: Option<IdentityId>) -> Result<()> {
        let (recipe, context) = (self.content.catalog.parse_recipe(&recipe)?, self.site(key)?.context(key, actor));
        Ok(self.runtime.order(&mut self.state, &key.into(), recipe, times.unwrap_or(1), &context)?)
    }

    /// A machine's queue, the next first.
    pub fn orders(&self, key: u64) -> Result<Vec<Order>> {
        let machine = self.state.machine(&key.into()).ok_or(RuntimeError::UnknownKey(key.into()))?;
        Ok(machine.orders().iter().map(Into::into).collect())
    }

    /// Takes an order out of a machine's queue, by its place there, and gives it if there was one.
    pub fn cancel_order(&mut self, key: u64, index: usize) -> Result<Option<Order>> {
        Ok(self.state.cancel_order(&key.into(), index)?.as_ref().map(Into::into))
    }

    /// Cancels a machine's job, if it has one, and gives the items that the job held.
    pub fn cancel_job(&mut self, key: u64) -> Result<Vec<Slot>> {
        let held = self.state.cancel_job(&key.into())?;
        Ok(self.content.loose(held.iter().map(|stack| self.content.catalog.resolve_stack(stack))))
    }

    /// What machines have made since the last call, and which have started, stopped or run dry, once for each change. The
    /// first call gives nothing, and starts the noting.
    pub fn take_activity(&mut self) -> Vec<Activity> {
        Activity::all(self.state.take_activity(), &self.content, |key| self.sites.get(&key)?.position)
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
        self.runtime.set_veto(self.vetoes.set(&self.content.catalog, &recipe, reason, actor, key)?);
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
