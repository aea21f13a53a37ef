//! What a game does to machines and mods by its own authority, with nobody asked.

use super::{Holder, Position, World, WorldError};
use crate::{Action, Attempt, MachineKey, Phrase, Stack, Value};

impl World {
    /// Puts as much of `stack` in a block as fits, and returns the rest. A machine as a whole takes only what it
    /// [wants](crate::Runtime::wants), so that a game's own belts never jam it.
    pub fn insert_items(&mut self, to: Holder, stack: &Stack) -> Result<Option<Stack>, WorldError> {
        let position = to.position().ok_or(WorldError::NoInventory)?;
        let block = self.present(position)?;
        if let Some(key) = block.machine_key().filter(|_| self.is_machine(block) && to == Holder::Block(position)) {
            let (inputs, _) = self.blocks.get_mut(position)?.lend();
            return Ok(self.runtime.feed(&mut self.state, &key, inputs, stack)?);
        }
        let mut row = self.row(position)?;
        let rest = row.add(self.catalog(), to, &row.range(to, Action::Insert)?, stack);
        if rest.as_ref() != Some(stack) {
            self.set_row(position, row)?;
        }
        Ok(rest)
    }

    /// Takes up to `most` items out of a block and out of the world, from the stacks that `only` accepts, and returns them.
    pub fn extract_items(
        &mut self,
        from: Holder,
        only: impl Fn(&Stack) -> bool,
        most: u32,
    ) -> Result<Vec<Stack>, WorldError> {
        let position = self.present(from.position().ok_or(WorldError::NoInventory)?)?.position;
        let (mut row, mut taken, mut wanted) = (self.row(position)?, Vec::new(), most);
        for slot in row.range(from, Action::Take)? {
            let Some(held) = row.slots[slot].take_if(|held| wanted > 0 && only(held)) else { continue };
            let count = wanted.min(held.count());
            (row.slots[slot], wanted) = (held.with_count(held.count() - count), wanted - count);
            taken.extend(held.with_count(count));
        }
        if !taken.is_empty() {
            self.set_row(position, row)?;
        }
        Ok(taken)
    }

    /// Lets the game refuse recipes by rules of its own: see [`Runtime::set_veto`](crate::Runtime::set_veto).
    pub fn set_veto(&mut self, veto: impl Fn(Attempt<'_>) -> Result<(), Phrase> + Send + Sync + 'static) {
        self.runtime.set_veto(veto);
    }

    /// Writes one value of a mod's storage, or removes it: see [`Runtime::set_storage`](crate::Runtime::set_storage).
    /// With a position, it is the mod's storage on the machine there.
    pub fn set_storage(
        &mut self,
        mod_id: &str,
        machine: Option<Position>,
        key: &str,
        value: Option<Value>,
    ) -> Result<(), WorldError> {
        let machine_key = machine.map(|position| self.key_at(position)).transpose()?;
        self.runtime.set_storage(&mut self.state, mod_id, machine_key.as_ref(), key, value)?;
        machine.into_iter().for_each(|position| self.wake_if_machine(position));
        Ok(())
    }

    /// Has the next tick look at a machine, as if its slots had changed. If it still cannot go on, that tick
    /// [says why](crate::TickEvent::Stalled).
    pub fn wake(&mut self, position: Position) -> Result<(), WorldError> {
        self.key_at(position)?;
        self.wake_if_machine(position);
        Ok(())
    }

    pub(super) fn key_at(&self, position: Position) -> Result<MachineKey, WorldError> {
        self.blocks.get(position)?.machine_key().ok_or(WorldError::NotMachine(position))
    }
}
