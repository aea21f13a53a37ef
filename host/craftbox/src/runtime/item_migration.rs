//! Bringing saved item data up to date.

use std::collections::BTreeMap;

use super::error::RuntimeError;
use super::state::{Context, State};
use super::{Runtime, Subject};
use crate::value::{Data, HashMap, Id};

/// One pass over a save's stacks.
struct Pass<'a> {
    runtime: &'a mut Runtime,
    /// The guests to ask, each with the version that it was saved in.
    due: Vec<(usize, &'a str)>,
    /// So that stacks which were alike stay alike, and cost one call.
    answers: HashMap<(Id, Data), Data>,
}

impl<'a> Pass<'a> {
    /// `None` if no stack can need anything.
    fn new(runtime: &'a mut Runtime, saved_with: &'a BTreeMap<String, String>) -> Option<Self> {
        let mut due = Vec::new();
        for (place, guest) in runtime.guests.running.iter().enumerate().filter(|(_, guest)| guest.migrates_items) {
            let info = guest.info();
            let saved = info.ids().find_map(|id| saved_with.get(id));
            due.extend(saved.filter(|saved| *saved != info.version()).map(|saved| (place, saved.as_str())));
        }
        let is_needed = !due.is_empty() || runtime.catalog.0.renames.has_data_keys();
        is_needed.then(|| Self { runtime, due, answers: HashMap::default() })
    }

    /// The stack's new data, if it changes.
    fn migrate(&mut self, state: &State, item: &Id, saved: &Data) -> Result<Option<Data>, RuntimeError> {
        let Runtime { catalog, guests, .. } = &mut *self.runtime;
        let item = catalog.registries()[0].get(item.as_str()).map_or(item, |entry| entry.id());
        let mut data = catalog.0.renames.in_data(saved);
        if self.due.iter().any(|&(guest, _)| guests.running[guest].has_part_in(catalog, item, &data)) {
            let key = (item.clone(), data.clone());
            if let Some(known) = self.answers.get(&key) {
                return Ok((known != saved).then(|| known.clone()));
            }
            for &(guest, version) in &self.due {
                if guests.running[guest].has_part_in(catalog, item, &data) {
                    let call = guests.call(guest, state, Subject::block(state, None, &Context::new()));
                    data = guests.running[guest].migrate_item(catalog, call, version, (item, &data))?;
                }
            }
            self.answers.insert(key, data.clone());
        }
        Ok((data != *saved).then_some(data))
    }
}

impl Runtime {
    /// Brings item data up to date with the loaded mods, all or nothing, and says how many stacks that changed. Call it
    /// after [`reconcile`](Self::reconcile) when a save is opened, and store the mods' versions with every save.
    ///
    /// `saved_with` has each mod's id and version at the time of the save, and `stacks` has the item and the data of
    /// each stack that the game keeps. Those in the state's jobs and slot groups are migrated with them. Keys are
    /// renamed first, and then each mod whose version has changed is asked about its own items and keys.
    pub fn migrate_items<'s>(
        &mut self,
        state: &mut State,
        saved_with: &BTreeMap<String, String>,
        stacks: impl IntoIterator<Item = (&'s Id, &'s mut Data)>,
    ) -> Result<usize, RuntimeError> {
        let Some(mut pass) = Pass::new(self, saved_with) else { return Ok(0) };
        let mut changes = Vec::new();
        for (item, data) in stacks {
            if let Some(new) = pass.migrate(state, item, data)? {
                changes.push((data, new));
            }
        }
        let mut updated = state.clone();
        let count = changes.len() + updated.change_item_data(|stack| pass.migrate(state, &stack.item, &stack.data))?;

        // Nothing can fail from here on.
        *state = updated;
        changes.into_iter().for_each(|(data, new)| *data = new);
        Ok(count)
    }

    /// The same for the stacks of a chunk that is loaded later than its state. It leaves the state as it is.
    pub fn migrate_stacks<'s>(
        &mut self,
        state: &State,
        saved_with: &BTreeMap<String, String>,
        stacks: impl IntoIterator<Item = (&'s Id, &'s mut Data)>,
    ) -> Result<usize, RuntimeError> {
        let stacks: Vec<_> = stacks.into_iter().collect();
        let new = self.migrated_data(state, saved_with, stacks.iter().map(|(item, data)| (*item, &**data)))?;
        Ok(stacks.into_iter().zip(new).filter_map(|((_, data), new)| new.map(|new| *data = new)).count())
    }

    /// The new data of each stack whose data changes. It may leave out those at the end that stay as they are.
    pub(super) fn migrated_data<'s>(
        &mut self,
        state: &State,
        saved_with: &BTreeMap<String, String>,
        stacks: impl Iterator<Item = (&'s Id, &'s Data)>,
    ) -> Result<Vec<Option<Data>>, RuntimeError> {
        let Some(mut pass) = Pass::new(self, saved_with) else { return Ok(Vec::new()) };
        stacks.map(|(item, data)| pass.migrate(state, item, data)).collect()
    }
}
