//! Moving one machine through time, so that it goes on at another tick from where it was.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::stored::MAX_COUNTER;
use super::{Effects, MachineState, Scope, State};
use crate::runtime::key::MachineKey;

/// The tick that is as far from `to` as `tick` is from `from`, as far as there is one.
fn shifted(tick: u64, from: u64, to: u64) -> u64 {
    tick.saturating_add(to).saturating_sub(from).min(MAX_COUNTER)
}

impl MachineState {
    /// Its job and its turn, which are as of `from`, become as of `to`.
    pub(crate) fn shift_work(&mut self, from: u64, to: u64) {
        self.catch_up(from);
        self.set_wake_at(self.wake_at().map(|(tick, number)| (shifted(tick, from, to), number)));
        let Some(job) = &mut self.job else { return };
        let done_at = shifted(job.done_at(), from, to);
        job.started_at = shifted(job.started_at, from, to);
        // Its start may have been before the first tick.
        if job.done_at() != done_at {
            job.set_done_at(done_at);
        }
        if let Some(work) = job.work_mut() {
            (work.since, work.until) = (shifted(work.since, from, to), shifted(work.until, from, to));
        }
    }

    /// The same, with its timers.
    pub(crate) fn shift(&mut self, from: u64, to: u64) {
        self.shift_work(from, to);
        if self.buckets().values().any(|bucket| !bucket.timers.is_empty()) {
            let timers = self.buckets_mut().values_mut().flat_map(|bucket| Arc::make_mut(bucket).timers.values_mut());
            timers.for_each(|due| *due = shifted(*due, from, to));
        }
    }
}

impl State {
    /// Puts a changed copy of a machine in its place, with its timers and the tick of its turn.
    pub(crate) fn overwrite(&mut self, mut new: MachineState) {
        let Some(place) = self.machines.place_of(&new.key) else { return };
        let Some(old) = self.machines.slab.get_mut(place) else { return };
        let at = new.wake_at().map(|(tick, _)| tick);
        new.set_wake_at(old.wake_at());
        for (mod_id, bucket) in old.buckets() {
            self.mods.entry(mod_id.clone()).or_default().forget(bucket, Some(old));
        }
        for (mod_id, bucket) in new.buckets() {
            self.mods.entry(mod_id.clone()).or_default().remember(bucket, Some(&new));
        }
        *old = new;
        self.schedule_at(place, at);
    }

    /// When each mod's own timers are due, by mod and name.
    pub(crate) fn mod_timers(&self) -> BTreeMap<(Arc<str>, String), u64> {
        let of_mods = self.mods.iter().flat_map(|(id, own)| own.bucket.timers.iter().map(move |timer| (id, timer)));
        of_mods.map(|(id, (name, &due))| ((id.clone(), name.clone()), due)).collect()
    }

    /// Moves those that have been started since they were as `before`.
    pub(crate) fn shift_new_mod_timers(&mut self, before: &BTreeMap<(Arc<str>, String), u64>, from: u64, to: u64) {
        for ((mod_id, name), due) in self.mod_timers().into_iter().filter(|(timer, due)| before.get(timer) != Some(due))
        {
            let mut effects = Effects::default();
            effects[Scope::Mod as usize].timers.insert(name, Some(shifted(due, from, to)));
            // A mod that has started a timer has its version already.
            self.apply(&mod_id, "", None, effects);
        }
    }

    pub(crate) fn shift_machine(&mut self, key: &MachineKey, from: u64, to: u64) {
        if let Some(mut machine) = self.machine(key).cloned() {
            machine.shift(from, to);
            self.overwrite(machine);
        }
    }
}
