//! What lasts of one mod in one world, and how calls change it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::changes::Record;
use super::schedule::Watch;
use super::storage::{Bucket, Changes, timer_cost, value_cost};
use super::{Effects, MachineState, Mail, Notice, Scope, State, Transaction};
use crate::runtime::key::MachineKey;

/// When, on which machine (by serial), and what it is called: the order in which timers fire.
type Due = (u64, Option<u64>, String);

#[derive(Debug, Clone, Default)]
pub(crate) struct ModState {
    /// The version that last ran here.
    pub version: Option<String>,
    /// How many of its notified calls drew random numbers, so that the next draws others.
    pub draws: u64,
    pub backlog: VecDeque<Notice>,
    /// How much of the backlog it has to hear before it knows all that happened while it was not running.
    pub missed: usize,
    pub mail: Mail,
    pub(super) bucket: Arc<Bucket>,
    /// These two sum up its own bucket and those on machines.
    used: i64,
    due: BTreeMap<Due, Option<MachineKey>>,
}

impl ModState {
    /// It rises with each write to the mod's own storage.
    pub fn revision(&self) -> u64 {
        self.bucket.revision
    }

    pub(super) fn remember(&mut self, bucket: &Bucket, machine: Option<&MachineState>) {
        self.used += bucket.cost();
        for (name, &due) in &bucket.timers {
            self.due.insert((due, machine.map(|m| m.serial), name.clone()), machine.map(|m| m.key.clone()));
        }
    }

    pub(super) fn forget(&mut self, bucket: &Bucket, machine: Option<&MachineState>) {
        self.used -= bucket.cost();
        for (name, &due) in &bucket.timers {
            self.due.remove(&(due, machine.map(|m| m.serial), name.clone()));
        }
    }

    fn write(&mut self, bucket: &mut Bucket, machine: Option<(u64, &MachineKey)>, changes: Changes) {
        bucket.revision += 1;
        for (key, value) in changes.values {
            self.used += value_cost(&key, value.as_ref()) - value_cost(&key, bucket.values.remove(&key).as_ref());
            bucket.values.extend(value.map(|value| (key, value)));
        }
        let serial = machine.map(|(serial, _)| serial);
        for (name, due) in changes.timers {
            let before = bucket.timers.remove(&name);
            self.used += timer_cost(&name, due) - timer_cost(&name, before);
            if let Some(before) = before {
                self.due.remove(&(before, serial, name.clone()));
            }
            if let Some(due) = due {
                self.due.insert((due, serial, name.clone()), machine.map(|(_, key)| key.clone()));
                bucket.timers.insert(name, due);
            }
        }
    }
}

impl State {
    pub(crate) fn mod_state(&self, mod_id: &str) -> Option<&ModState> {
        self.mods.get(mod_id)
    }

    pub(crate) fn mod_state_mut(&mut self, mod_id: &Arc<str>) -> &mut ModState {
        self.changed.mark(|| Record::Mod(mod_id.clone()));
        self.mods.entry(mod_id.clone()).or_default()
    }

    fn buckets<'a>(&'a self, mod_id: &str, machine: Option<&'a MachineState>) -> [Option<&'a Arc<Bucket>>; 2] {
        [self.mods.get(mod_id).map(|state| &state.bucket), machine.and_then(|machine| machine.buckets().get(mod_id))]
    }

    pub(crate) fn begin(&self, mod_id: &str, machine: Option<&MachineState>) -> Transaction {
        let used = self.mods.get(mod_id).map_or(0, |state| state.used + state.mail.sent_cost());
        Transaction { buckets: self.buckets(mod_id, machine).map(Option::<&_>::cloned), used, effects: None }
    }

    pub(crate) fn storage_revision(&self, mod_id: &str, machine: &MachineState, scope: Scope) -> u64 {
        self.buckets(mod_id, Some(machine))[scope as usize].map_or(0, |bucket| bucket.revision)
    }

    /// `version` is the writer's, which a later release of the mod will migrate from.
    pub(crate) fn apply(
        &mut self,
        mod_id: &Arc<str>,
        version: &str,
        key: Option<&MachineKey>,
        [mut own, on_machine]: Effects,
    ) {
        if !own.events.is_empty() {
            self.mod_state_mut(mod_id).mail.send(std::mem::take(&mut own.events));
        }
        if own.is_empty() && on_machine.is_empty() {
            return;
        }
        if !own.timers.is_empty() || self.mods.get(mod_id).is_none_or(|state| state.version.is_none()) {
            self.mod_state_mut(mod_id).version.get_or_insert_with(|| version.into());
        }
        if self.schedule.has_watchers() && !own.values.is_empty() {
            for key in own.values.keys().cloned().map(Some).chain([None]) {
                self.schedule.notice(&Watch::Storage(mod_id.clone(), key));
            }
        }
        let state = self.mods.entry(mod_id.clone()).or_default();
        if !own.is_empty() {
            own.values.keys().for_each(|name| self.changed.mark(|| Record::Value(mod_id.clone(), name.clone())));
            let mut bucket = std::mem::take(&mut state.bucket);
            state.write(Arc::make_mut(&mut bucket), None, own);
            state.bucket = bucket;
        }
        let Some(place) = key.filter(|_| !on_machine.is_empty()).and_then(|key| self.machines.place_of(key)) else {
            return;
        };
        let Some(machine) = self.machines.slab.get_mut(place) else { return };
        let (serial, key) = (machine.serial, machine.key.clone());
        self.changed.mark_machine(place);
        self.touched.iter_mut().for_each(|touched| _ = touched.insert(key.clone()));
        machine.wake_at().into_iter().for_each(|turn| self.schedule.wake(turn));
        let bucket = Arc::make_mut(machine.buckets_mut().entry(mod_id.clone()).or_default());
        state.write(bucket, Some((serial, &key)), on_machine);
    }

    /// The name and the machine of the mod's earliest timer, if that was due in `tick` or before.
    pub(crate) fn due_timer(&self, mod_id: &str, tick: u64) -> Option<(String, Option<MachineKey>)> {
        let ((due, _, name), key) = self.mods.get(mod_id)?.due.first_key_value()?;
        (*due <= tick).then(|| (name.clone(), key.clone()))
    }

    pub(crate) fn clear_timer(&mut self, mod_id: &Arc<str>, version: &str, name: String, key: Option<&MachineKey>) {
        let mut effects = Effects::default();
        effects[if key.is_some() { Scope::Machine } else { Scope::Mod } as usize].timers.insert(name, None);
        self.apply(mod_id, version, key, effects);
    }

    /// Notes that what a mod keeps on a machine is now in the same version as the rest of its storage.
    pub(crate) fn settle_bucket(&mut self, key: &MachineKey, mod_id: &str) {
        let is_behind = |machine: &MachineState| machine.buckets().get(mod_id).is_some_and(|own| own.version.is_some());
        if self.machine(key).is_some_and(is_behind)
            && let Some(bucket) = self.machine_mut(key).ok().and_then(|machine| machine.buckets_mut().get_mut(mod_id))
        {
            Arc::make_mut(bucket).version = None;
        }
    }
}
