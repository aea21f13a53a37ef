//! Machines that leave a state with their chunk, and come back.

use std::collections::BTreeMap;

use super::Runtime;
use super::error::RuntimeError;
use super::key::MachineKey;
use super::state::{DetachedMachine, MachineState, State};
use crate::catalog::Catalog;

/// The version of each mod that may want to migrate one of the machine's stacks.
fn item_versions(catalog: &Catalog, machine: &MachineState) -> BTreeMap<String, String> {
    let mut versions = BTreeMap::new();
    for stack in machine.stacks() {
        let owner = catalog.registries()[0].get(stack.item.as_str()).map(|entry| entry.mod_id());
        for prefix in stack.data.iter().map(|(key, _)| key.prefix()).chain(owner) {
            let info = catalog.mods().iter().find(|info| info.ids().any(|known| known == prefix));
            versions.extend(info.map(|info| (info.id().into(), info.version().into())));
        }
    }
    versions
}

impl Runtime {
    /// Takes a machine out of the state, with all that it has, as a value that the game stores with its chunk. No mod is
    /// told, and its timers wait with it.
    ///
    /// ```
    /// # use craftbox::{MachineKey, Runtime, RuntimeError, SlotSource, State};
    /// # fn chunk(runtime: &mut Runtime, state: &mut State, slots: &mut impl SlotSource) -> Result<(), RuntimeError> {
    /// let key = MachineKey::from(7);
    /// let detached = runtime.detach(state, &key)?;
    /// // Ticks pass, the game is closed and opened, and mods are updated.
    /// runtime.attach(state, key.clone(), &detached)?;
    /// runtime.fast_forward(state, &key, slots, state.current_tick().saturating_sub(detached.detached_at()))?;
    /// # Ok(()) }
    /// ```
    ///
    /// Store the value and the state's [changes](State::changes) in one transaction, or a crash leaves the machine in both
    /// or in neither.
    pub fn detach(&self, state: &mut State, key: &MachineKey) -> Result<DetachedMachine, RuntimeError> {
        state.detach(key, item_versions(&self.catalog, state.known_machine(key)?))
    }

    /// Puts a [detached](Self::detach) machine in this state or another, under any free key. It goes on from where it
    /// stopped, as if no time had passed. To make that time up, [`fast_forward`](Self::fast_forward) it.
    ///
    /// It follows renames, and has mods that were updated meanwhile migrate its storage and its items. If one of them
    /// fails, the machine is not attached. A missing mod's machine is attached, and is inert.
    pub fn attach(
        &mut self,
        state: &mut State,
        key: impl Into<MachineKey>,
        detached: &DetachedMachine,
    ) -> Result<(), RuntimeError> {
        self.attach_owned(state, key.into(), detached.clone())
    }

    /// [Attaches](Self::attach) all the machines of a chunk, or none of them.
    ///
    /// `saved_with` is what [`migrate_stacks`](Self::migrate_stacks) is given for the chunk. It has the versions of the mods
    /// that were missing when the machines were detached, which only the game's save knows.
    pub fn attach_all<K: Into<MachineKey>>(
        &mut self,
        state: &mut State,
        saved_with: &BTreeMap<String, String>,
        machines: impl IntoIterator<Item = (K, DetachedMachine)>,
    ) -> Result<(), RuntimeError> {
        let mut attached = Vec::new();
        for (key, mut machine) in machines {
            let key = key.into();
            machine.add_versions(saved_with);
            if let Err(error) = self.attach_owned(state, key.clone(), machine) {
                attached.iter().for_each(|key| _ = state.remove_machine(key));
                return Err(error);
            }
            attached.push(key);
        }
        Ok(())
    }

    fn attach_owned(
        &mut self,
        state: &mut State,
        key: MachineKey,
        mut detached: DetachedMachine,
    ) -> Result<(), RuntimeError> {
        let stacks = detached.machine.stacks().map(|stack| (&stack.item, &stack.data));
        let new_data = self.migrated_data(state, &detached.item_versions, stacks)?;
        detached.machine.set_item_data(new_data);
        let has_same_mods = state.has_mods_of(&detached);
        state.attach(&self.catalog, key.clone(), detached)?;
        self.migrate_machine(state, &key).inspect_err(|_| _ = state.remove_machine(&key))?;
        let machine = state.known_machine(&key)?;
        if !has_same_mods {
            state.adapt_machine(&self.catalog, &key);
        } else if machine.wake_at().is_none() && machine.job().is_none_or(|job| job.is_done()) {
            // It may have gone to sleep because its slots were not loaded.
            state.wake_if_active(&self.catalog, &key);
        }
        Ok(())
    }
}
