//! A game's own writes to a mod's storage.

use super::Runtime;
use super::error::RuntimeError;
use super::key::MachineKey;
use super::sandbox::MAX_KEY_BYTES;
use super::state::{Scope, State};
use crate::value::{Value, quoted};

impl Runtime {
    /// Writes one value of a mod's storage, or with `None` removes it, for a test or an operator's repair. With
    /// `machine`, it is the mod's storage on that machine. The mod is not told.
    ///
    /// It fails if the mod has no code, or if the key or the value is over a limit that holds for the mod's own writes.
    pub fn set_storage(
        &self,
        state: &mut State,
        mod_id: &str,
        machine: Option<&MachineKey>,
        key: &str,
        mut value: Option<Value>,
    ) -> Result<(), RuntimeError> {
        let guest = self.guests.running.iter().find(|guest| guest.info().id() == mod_id);
        let guest = guest.ok_or_else(|| RuntimeError::UnknownMod(quoted(mod_id)))?;
        if key.len() > MAX_KEY_BYTES {
            return Err(RuntimeError::Storage(format!("its key is longer than {MAX_KEY_BYTES} bytes")));
        }
        if let Some(value) = &mut value {
            value.settle().map_err(|error| RuntimeError::Storage(error.to_string()))?;
        }

        let mut transaction = state.begin(mod_id, machine.map(|key| state.known_machine(key)).transpose()?);
        let used_before = transaction.used;
        transaction.set(if machine.is_some() { Scope::Machine } else { Scope::Mod }, key.into(), value);
        // A mod that is over a lowered limit can still be brought back under it.
        if transaction.used > used_before && transaction.used as u64 > guest.limits().storage_bytes {
            return Err(RuntimeError::Storage("the mod would go over the limit `storage_bytes`".into()));
        }
        // While the transaction shares the buckets, a write would copy them.
        let effects = transaction.effects.take().unwrap_or_default();
        drop(transaction);
        state.apply(&guest.info().id, guest.info().version(), machine, *effects);
        Ok(())
    }
}
