//! Opening a state with mods that may have changed.

use super::error::RuntimeError;
use super::key::MachineKey;
use super::sandbox::{Call, Guest};
use super::state::{Context, MachineState, State};
use super::{Runtime, Subject};
use crate::catalog::{Digest, Fingerprint};

/// A mod's storage, brought from one version to another.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Migration {
    /// The mod.
    pub mod_id: String,
    /// The version that the storage was in.
    pub from: String,
    /// The version that is loaded.
    pub to: String,
}

/// Whether it was attached with storage in a version of its own.
fn has_storage_behind(machine: &MachineState) -> bool {
    machine.buckets().values().any(|bucket| bucket.version.is_some())
}

impl Runtime {
    /// Brings a state up to date with the loaded mods, all or nothing. Call it once for each state,
    /// new or reopened, before using it.
    ///
    /// It follows renames, has each mod whose version changed migrate its storage, and wakes the
    /// machines if anything about the mods differs. What belongs to absent mods is kept, inert.
    pub fn reconcile(&mut self, state: &mut State) -> Result<Vec<Migration>, RuntimeError> {
        // Only a mod's migration can fail, and a large state takes long to copy.
        let mut updated = self.may_migrate(state).then(|| state.clone());
        let target = updated.as_mut().unwrap_or(state);
        target.follow_renames(&self.catalog);
        let migrations = (0..self.guests.running.len()).filter_map(|guest| self.migrate(guest, target).transpose());
        let migrations = migrations.collect::<Result<_, _>>()?;
        for key in target.keys_where(has_storage_behind) {
            self.migrate_machine(target, &key)?;
        }
        target.adapt_machines(&self.catalog, self.fingerprints());
        updated.into_iter().for_each(|updated| *state = updated);
        Ok(migrations)
    }

    fn may_migrate(&self, state: &State) -> bool {
        let is_behind = |guest: &Guest| {
            let ids = guest.info().renamed_from().chain([guest.info().id()]);
            let mut versions = ids.filter_map(|id| state.mod_state(id)?.version.as_deref());
            versions.any(|version| version != guest.info().version())
        };
        self.guests.running.iter().any(is_behind) || !state.keys_where(has_storage_behind).is_empty()
    }

    /// For a new runtime that replaces `old` in a running game: each mod whose code is the same
    /// keeps its figures, and stays disabled or quarantined if it was. The game's [veto](Self::set_veto) is kept too.
    pub fn inherit(&mut self, old: &Self) {
        self.guests.veto = self.guests.veto.take().or_else(|| old.guests.veto.clone());
        for guest in &mut self.guests.running {
            let is_same = |other: &&Guest| {
                other.info().id() == guest.info().id() && other.code_fingerprint() == guest.code_fingerprint()
            };
            if let Some(other) = old.guests.running.iter().find(is_same) {
                guest.inherit(other);
            }
        }
    }

    fn migrate(&mut self, guest: usize, state: &mut State) -> Result<Option<Migration>, RuntimeError> {
        let info = self.guests.running[guest].info();
        let (id, to) = (info.id.clone(), info.version().to_owned());
        let Some(from) = state.mod_state(&id).and_then(|state| state.version.clone()).filter(|from| *from != to) else {
            return Ok(None);
        };
        self.migrate_storage(guest, state, None, &from)?;
        for key in state.keys_where(|machine| machine.buckets().get(&id).is_some_and(|own| own.version.is_none())) {
            self.migrate_storage(guest, state, Some(&key), &from)?;
        }
        state.mod_state_mut(&id).version = Some(to.clone());
        Ok(Some(Migration { mod_id: id.to_string(), from, to }))
    }

    /// Migrates the storage that a machine was attached with, for each mod that is loaded.
    pub(super) fn migrate_machine(&mut self, state: &mut State, key: &MachineKey) -> Result<(), RuntimeError> {
        for guest in 0..self.guests.running.len() {
            let info = self.guests.running[guest].info();
            let (id, is_current) = (info.id.clone(), |from: &str| from == info.version());
            let Some(from) = state.known_machine(key)?.buckets().get(&id).and_then(|own| own.version.clone()) else {
                continue;
            };
            if !is_current(&from) {
                self.migrate_storage(guest, state, Some(key), &from)?;
            }
            state.settle_bucket(key, &id);
        }
        Ok(())
    }

    /// A mod's own storage, or what it keeps on one machine.
    fn migrate_storage(
        &mut self,
        guest: usize,
        state: &mut State,
        key: Option<&MachineKey>,
        from: &str,
    ) -> Result<(), RuntimeError> {
        let Self { catalog, guests, .. } = self;
        if guests.running[guest].has_migration() {
            let (machine, context) = (key.and_then(|key| state.machine(key)), &Context::new());
            let subject = Subject { block: machine.map(MachineState::machine_id), machine, context };
            let call = Call { may_write: true, is_long: key.is_none(), ..guests.call(guest, state, subject) };
            let reply = guests.enter(guest, state, machine, |guest| guest.migrate(catalog, call, from))?;
            guests.conclude(guest, state, key, reply);
        }
        Ok(())
    }

    /// Of all that could make an idle machine start.
    fn fingerprints(&self) -> [Fingerprint; 2] {
        let mut digest = Digest::default();
        digest.add(&self.catalog.recipe_fingerprints());
        for guest in &self.guests.running {
            digest.add(&(guest.info().id(), &guest.info().settings, guest.code_fingerprint()));
        }
        let later = self.catalog.digest_machines_and_items(&mut digest);
        [digest.finish(), later]
    }
}
