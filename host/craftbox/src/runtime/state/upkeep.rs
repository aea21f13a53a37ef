//! Keeping a state in step with a change of mods.

use std::sync::Arc;

use super::changes::Record;
use super::{Activity, Job, MachineState, State};
use crate::catalog::{Catalog, Entry, Fingerprint};
use crate::runtime::key::MachineKey;
use crate::source::definitions::{BLOCK, ITEM};
use crate::value::Id;

/// The entry's present id, if the catalog has it under this or a former one.
fn present<'a>(catalog: &'a Catalog, kind: &str, id: &Id) -> Option<&'a Id> {
    catalog.registry(kind)?.get(id.as_str()).map(Entry::id)
}

impl MachineState {
    /// Calls `visit` with the kind and the id of everything that it holds, and deletes what that refuses.
    fn retain_ids(&mut self, mut visit: impl FnMut(&str, &mut Id) -> bool) {
        if let Some(equipment) = self.existing_equipment() {
            equipment.tanks.retain(|held| visit(&held.kind, &mut held.id));
            for slot in equipment.groups.values_mut().flatten() {
                slot.take_if(|stack| !visit(ITEM, &mut stack.item));
            }
        }
        let Some(job) = self.job.as_mut().map(Job::details_mut) else { return };
        job.inputs.retain_mut(|stack| visit(ITEM, &mut stack.item));
        job.outputs.retain_mut(|stack| visit(ITEM, &mut stack.item));
        let Some(work) = &mut job.work else { return };
        work.bonus_outputs.retain_mut(|stack| visit(ITEM, &mut stack.item));
        for list in [&mut work.gives, &mut work.needs, &mut work.yields, &mut work.bonus_yields] {
            list.retain_mut(|(_, thing)| visit(&thing.kind, &mut thing.id));
        }
        for draw in &mut work.draws {
            let mut ids = draw.ids.to_vec();
            ids.retain_mut(|id| visit(&draw.kind, id));
            ids.sort_unstable();
            draw.ids = ids.into();
        }
    }

    fn has_id(&self, is_wanted: impl Fn(&str, &Id) -> bool) -> bool {
        if self.equipment().is_none() {
            let mut stacks = self.job.iter().flat_map(|job| job.details().inputs.iter().chain(&job.details().outputs));
            return stacks.any(|stack| is_wanted(ITEM, &stack.item));
        }
        let mut is_found = false;
        self.clone().retain_ids(|kind, id| {
            is_found |= is_wanted(kind, id);
            true
        });
        is_found
    }

    fn has_former_id(&self, catalog: &Catalog) -> bool {
        let is_former = |kind: &str, id: &Id| present(catalog, kind, id).is_some_and(|present| present != id);
        is_former(BLOCK, self.machine_id()) || self.has_id(is_former) || self.has_former_recipe(catalog)
    }

    /// Writes the present names of things over their former ones.
    pub(super) fn follow_renames(&mut self, catalog: &Catalog) {
        if !self.has_former_id(catalog) {
            return;
        }
        let rename = |kind: &str, id: &mut Id| {
            *id = present(catalog, kind, id).unwrap_or(id).clone();
            true
        };
        rename(BLOCK, &mut self.setup_mut().kind);
        self.retain_ids(rename);
        self.follow_recipe_renames(catalog);
    }
}

impl State {
    /// Oldest first.
    pub(crate) fn keys_where(&self, is_wanted: impl Fn(&MachineState) -> bool) -> Vec<MachineKey> {
        let mut wanted: Vec<_> = self.machines.all().filter(|machine| is_wanted(machine)).collect();
        wanted.sort_unstable_by_key(|machine| machine.serial);
        wanted.into_iter().map(|machine| machine.key.clone()).collect()
    }

    /// The mods that have ever written to storage here, loaded or not, with the version that their
    /// storage is in.
    pub fn mods_with_storage(&self) -> impl Iterator<Item = (&str, &str)> {
        self.mods.iter().filter_map(|(id, state)| Some((&**id, state.version.as_deref()?)))
    }

    /// Deletes what belongs to mods that `catalog` lacks: their machines, their items and fluids in jobs, tanks and slot groups, and
    /// their storage and timers. Make a backup first.
    pub fn purge(&mut self, catalog: &Catalog) {
        let is_gone = |machine: &MachineState| {
            catalog
                .block(machine.machine_id().as_str())
                .is_none_or(|block| !block.has_state() && machine.equipment().is_none())
        };
        for key in self.keys_where(is_gone) {
            self.remove_machine(&key).ok();
        }
        let now = self.tick;
        for key in self.keys_where(|machine| machine.has_id(|kind, id| present(catalog, kind, id).is_none())) {
            let Ok(machine) = self.machine_mut(&key) else { continue };
            machine.catch_up(now);
            machine.retain_ids(|kind, id| present(catalog, kind, id).is_some());
            if machine.equipment().is_some() {
                self.reconsider(catalog, &key);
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
        for key in self.keys_where(|machine| machine.buckets().contains_key(from)) {
            if let Ok(storage) = self.machine_mut(&key).map(MachineState::buckets_mut) {
                let bucket = storage.remove(from);
                storage.extend(to.cloned().zip(bucket));
            }
        }
    }

    /// Writes the present names over former ones, so that a later release may forget those.
    pub(crate) fn follow_renames(&mut self, catalog: &Catalog) {
        self.follow_recipe_renames(catalog);
        self.follow_event_renames(catalog);
        for info in catalog.mods() {
            let former = info.renamed_from.iter().find(|former| self.mods.contains_key(*former));
            // With storage under both names there is no telling which is meant, and both stay.
            if let Some(former) = former.filter(|_| !self.mods.contains_key(&info.id)) {
                self.move_mod(former, Some(&info.id));
            }
        }
        for key in self.keys_where(|machine| machine.has_former_id(catalog)) {
            self.machine_mut(&key).into_iter().for_each(|machine| machine.follow_renames(catalog));
            self.share_setup(&key);
        }
    }

    /// For after a change to a machine's equipment, or to its definition. A running job learns how far it can go now,
    /// and any other machine is woken.
    pub(crate) fn reconsider(&mut self, catalog: &Catalog, key: &MachineKey) {
        let now = self.tick;
        let Ok(machine) = self.equipped_mut(key) else { return };
        let Some(kind) = machine.kind(catalog) else { return };
        machine.look_ahead(catalog, kind, now);
        match machine.job() {
            Some(job) if !job.is_done() => {
                let (at, is_working) = (job.next_change().max(now + 1), job.next_change() > now);
                // One that a tick has put off keeps its place in the line.
                if machine.wake_at().is_none_or(|(planned, _)| planned != at && (planned > now || is_working)) {
                    self.schedule(key, Some(at));
                }
                if is_working {
                    self.note_standing(key, || Activity::Working);
                }
            }
            None if !machine.might_act(kind) => {}
            _ => self.wake(key),
        }
    }

    /// Learns what the machines can make, and wakes those that might now act, unless the mods are as they were.
    pub(crate) fn adapt_machines(&mut self, catalog: &Catalog, fingerprints: [Fingerprint; 2]) {
        self.traffic.doubt_everything();
        self.unfinished = Default::default();
        self.abilities = catalog.machines().iter().map(|kind| (kind.id().clone(), kind.ability())).collect();
        let is_overdue = |machine: &MachineState| {
            machine.job().is_some_and(|job| job.is_due(self.tick)) && self.abilities.contains_key(machine.machine_id())
        };
        for key in self.keys_where(is_overdue) {
            self.end_job_if_due(&key);
        }
        if std::mem::replace(&mut self.fingerprints, fingerprints) != fingerprints {
            let might_act = |machine: &MachineState| machine.kind(catalog).is_some_and(|kind| machine.might_act(kind));
            self.keys_where(might_act).iter().for_each(|key| self.adapt_machine(catalog, key));
        }
    }

    /// For a machine whose definition may have changed.
    pub(crate) fn adapt_machine(&mut self, catalog: &Catalog, key: &MachineKey) {
        let Some(machine) = self.machine(key) else { return };
        let has_speed = machine.kind(catalog).is_some_and(|kind| kind.speed() != 1.0);
        if machine.equipment().is_some() || has_speed {
            self.reconsider(catalog, key);
        } else {
            self.wake_if_active(catalog, key);
        }
    }

    /// Has the next tick look at a machine that could do anything by itself.
    pub(crate) fn wake_if_active(&mut self, catalog: &Catalog, key: &MachineKey) {
        let Some(machine) = self.machine(key) else { return };
        if machine.job.is_some() || machine.kind(catalog).is_some_and(|kind| machine.might_act(kind)) {
            self.wake(key);
        }
    }
}
