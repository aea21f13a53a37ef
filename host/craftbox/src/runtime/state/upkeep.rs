//! Keeping a state in step with a change of mods.

use std::sync::Arc;

use super::changes::Record;
use super::{MachineState, State};
use crate::catalog::{Catalog, Fingerprint};
use crate::runtime::key::MachineKey;
use crate::value::{Id, NamedStack};

fn job_stacks(machine: &MachineState) -> impl Iterator<Item = &NamedStack> {
    machine.job.iter().flat_map(|job| job.inputs.iter().chain(&job.outputs))
}

fn new_item_id(catalog: &Catalog, id: &Id) -> Option<Id> {
    catalog.registries()[0].get(id.as_str()).map(|entry| entry.id().clone()).filter(|present| present != id)
}

impl State {
    fn keys_where(&self, is_wanted: impl Fn(&MachineState) -> bool) -> Vec<MachineKey> {
        self.machines().into_iter().filter(|machine| is_wanted(machine)).map(|machine| machine.key.clone()).collect()
    }

    /// The mods that have ever written to storage here, loaded or not, with the version that their
    /// storage is in.
    pub fn mods_with_storage(&self) -> impl Iterator<Item = (&str, &str)> {
        self.mods.iter().filter_map(|(id, state)| Some((&**id, state.version.as_deref()?)))
    }

    /// Deletes what belongs to mods that `catalog` lacks: their machines, their items in jobs, and
    /// their storage and timers. Make a backup first.
    pub fn purge(&mut self, catalog: &Catalog) {
        for key in self.keys_where(|machine| catalog.machine(machine.kind.as_str()).is_none()) {
            self.remove_machine(&key).ok();
        }
        let is_known = |stack: &NamedStack| catalog.item_id(stack.item.as_str()).is_some();
        for key in self.keys_where(|machine| !job_stacks(machine).all(is_known)) {
            if let Some(job) = self.machine_mut(&key).ok().and_then(|machine| machine.job.as_mut()) {
                job.inputs.retain(is_known);
                job.outputs.retain(is_known);
            }
        }
        let absent = self.mods.keys().filter(|id| catalog.mods().iter().all(|info| info.id != **id));
        absent.cloned().collect::<Vec<_>>().iter().for_each(|id| self.move_mod(id, None));
    }

    /// Gives all that a mod keeps to another id, or deletes it.
    fn move_mod(&mut self, from: &Arc<str>, to: Option<&Arc<str>>) {
        let Some(state) = self.mods.remove(from) else { return };
        for id in [Some(from), to].into_iter().flatten() {
            self.changed.mark(|| Record::Mod(id.clone()));
            state.bucket.values.keys().for_each(|key| self.changed.mark(|| Record::Value(id.clone(), key.clone())));
        }
        self.mods.extend(to.map(|to| (to.clone(), state)));
        for key in self.keys_where(|machine| machine.storage.contains_key(from)) {
            if let Ok(MachineState { storage, .. }) = self.machine_mut(&key) {
                let bucket = storage.remove(from);
                storage.extend(to.cloned().zip(bucket));
            }
        }
    }

    /// Writes the present names over former ones, so that a later release may forget those.
    pub(crate) fn follow_renames(&mut self, catalog: &Catalog) {
        for info in catalog.mods() {
            let former = info.renamed_from.iter().find(|former| self.mods.contains_key(*former));
            // With storage under both names there is no telling which is meant, and both stay.
            if let Some(former) = former.filter(|_| !self.mods.contains_key(&info.id)) {
                self.move_mod(former, Some(&info.id));
            }
        }
        let new_kind = |machine: &MachineState| {
            catalog.machine(machine.kind.as_str()).map(|kind| kind.id().clone()).filter(|id| *id != machine.kind)
        };
        let is_outdated = |machine: &MachineState| {
            new_kind(machine).is_some() || job_stacks(machine).any(|stack| new_item_id(catalog, &stack.item).is_some())
        };
        for key in self.keys_where(is_outdated) {
            let Ok(machine) = self.machine_mut(&key) else { continue };
            if let Some(kind) = new_kind(machine) {
                machine.kind = kind;
            }
            for stack in machine.job.iter_mut().flat_map(|job| job.inputs.iter_mut().chain(&mut job.outputs)) {
                if let Some(item) = new_item_id(catalog, &stack.item) {
                    stack.item = item;
                }
            }
        }
    }

    /// Learns what the machines can make, and wakes those that might now act, unless the mods are as they were.
    pub(crate) fn adapt_machines(&mut self, catalog: &Catalog, fingerprints: [Fingerprint; 2]) {
        self.abilities = catalog.machines().iter().map(|kind| (kind.id().clone(), kind.ability())).collect();
        let is_overdue = |machine: &MachineState| {
            self.abilities.contains_key(&machine.kind) && machine.job().is_some_and(|job| job.is_due(self.tick))
        };
        for key in self.keys_where(is_overdue) {
            self.end_job_if_due(&key);
        }
        if std::mem::replace(&mut self.fingerprints, fingerprints) != fingerprints {
            let might_act = |machine: &MachineState| {
                catalog.machine(machine.kind.as_str()).is_some_and(|kind| kind.is_automatic() || machine.job.is_some())
            };
            self.keys_where(might_act).iter().for_each(|key| self.wake(key));
        }
    }
}
