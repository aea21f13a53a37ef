//! What a game does to machines and mods by its own authority, with nobody asked.

use super::{Position, World, WorldError};
use crate::{MachineKey, Value};

impl World {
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
        machine.into_iter().for_each(|position| self.wake(position));
        Ok(())
    }

    /// Has the next tick look at a machine, as if its slots had changed. If it still cannot go on, that tick
    /// [says why](crate::TickEvent::Stalled).
    pub fn wake_machine(&mut self, position: Position) -> Result<(), WorldError> {
        self.key_at(position)?;
        self.wake(position);
        Ok(())
    }

    fn key_at(&self, position: Position) -> Result<MachineKey, WorldError> {
        self.blocks.get(position)?.machine_key().ok_or(WorldError::NotMachine(position))
    }
}
