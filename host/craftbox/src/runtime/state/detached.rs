//! A machine outside of any state.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{MachineState, State};
use crate::catalog::{Catalog, Fingerprint};
use crate::runtime::error::RuntimeError;
use crate::runtime::key::MachineKey;
use crate::value::Id;

/// A machine with its job, tanks, slot groups, queue, storage and timers, for a game to store with a chunk. It is a serde
/// value that names everything by text. From [`Runtime::detach`](crate::Runtime::detach).
#[derive(Debug, Clone)]
pub struct DetachedMachine {
    pub(super) seed: u64,
    pub(super) tick: u64,
    /// Of the mods that it last worked with.
    pub(super) fingerprints: [Fingerprint; 2],
    /// Of each mod that has a part in its stacks.
    pub(crate) item_versions: BTreeMap<String, String>,
    /// Each of its buckets says which version it is in.
    pub(crate) machine: MachineState,
}

impl DetachedMachine {
    /// The machine as it was.
    pub fn machine(&self) -> &MachineState {
        &self.machine
    }

    /// Gives it the versions that its items are in, for mods that were missing when it was detached.
    pub(crate) fn add_versions(&mut self, saved_with: &BTreeMap<String, String>) {
        let stacks = self.machine.stacks();
        let prefixes =
            stacks.flat_map(|stack| stack.data.iter().map(|(key, _)| key).chain([&stack.item])).map(Id::prefix);
        for (mod_id, version) in prefixes.filter_map(|prefix| saved_with.get_key_value(prefix)) {
            self.item_versions.entry(mod_id.clone()).or_insert_with(|| version.clone());
        }
    }

    /// The tick of its state at which it was detached.
    pub fn detached_at(&self) -> u64 {
        self.tick
    }
}

impl State {
    pub(crate) fn detach(
        &mut self,
        key: &MachineKey,
        item_versions: BTreeMap<String, String>,
    ) -> Result<DetachedMachine, RuntimeError> {
        let turn = self.known_machine(key)?.wake_at();
        let mut machine = self.take_out(key)?;
        machine.set_wake_at(turn.map(|(tick, _)| (tick, 0)));
        if !machine.buckets().is_empty() {
            for (mod_id, bucket) in machine.buckets_mut().iter_mut().filter(|(_, bucket)| bucket.version.is_none()) {
                Arc::make_mut(bucket).version = self.mods.get(mod_id).and_then(|own| own.version.clone());
            }
        }
        Ok(DetachedMachine {
            seed: self.seed,
            tick: self.tick,
            fingerprints: self.fingerprints,
            item_versions,
            machine,
        })
    }

    pub(crate) fn has_mods_of(&self, detached: &DetachedMachine) -> bool {
        self.fingerprints == detached.fingerprints
    }

    /// Follows renames. Storage that is in another version than the state's is left to be migrated.
    pub(crate) fn attach(
        &mut self,
        catalog: &Catalog,
        key: MachineKey,
        detached: DetachedMachine,
    ) -> Result<(), RuntimeError> {
        if self.machine(&key).is_some() {
            return Err(RuntimeError::DuplicateKey(key));
        }
        let DetachedMachine { seed, tick, mut machine, .. } = detached;
        // Back in its own world, it goes on with its own random numbers.
        if seed != self.seed || machine.serial >= self.next_serial || self.machines.has_serial(machine.serial) {
            machine.serial = self.next_serial;
            self.next_serial += 1;
        }
        machine.key = key;
        machine.shift(tick, self.tick);
        machine.follow_renames(catalog);
        if !machine.buckets().is_empty() {
            self.adopt_storage(catalog, &mut machine);
        }
        if let Some(kind) = machine.kind(catalog) {
            self.abilities.entry(kind.id().clone()).or_insert_with(|| kind.ability());
        }
        self.is_extended |= machine.equipment().is_some()
            || machine.is_locked()
            || !machine.orders().is_empty()
            || machine.buckets().values().any(|bucket| bucket.version.is_some());

        let at = machine.wake_at().map(|(tick, _)| tick);
        machine.set_wake_at(None);
        let place = self.insert(machine);
        self.schedule_at(place, at);
        Ok(())
    }

    fn adopt_storage(&mut self, catalog: &Catalog, machine: &mut MachineState) {
        let buckets = machine.buckets_mut();
        for info in catalog.mods() {
            let former = info.renamed_from.iter().find(|former| buckets.contains_key(*former));
            if let Some(former) = former.filter(|_| !buckets.contains_key(&info.id)) {
                let bucket = buckets.remove(former);
                buckets.extend(bucket.map(|bucket| (info.id.clone(), bucket)));
            }
        }
        for (mod_id, bucket) in buckets {
            let own = self.mod_state_mut(mod_id);
            if own.version.is_none() {
                let loaded = catalog.mods().iter().find(|info| info.id == *mod_id);
                own.version = loaded.map(|info| info.version().into()).or_else(|| bucket.version.clone());
            }
            if own.version == bucket.version {
                Arc::make_mut(bucket).version = None;
            }
        }
    }
}
