//! Opening a state with mods that may have changed.

use super::error::RuntimeError;
use super::key::MachineKey;
use super::sandbox::{Call, Guest};
use super::state::{Context, State};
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

impl Runtime {
    /// Brings a state up to date with the loaded mods, all or nothing. Call it once for each state,
    /// new or reopened, before using it.
    ///
    /// It follows renames, has each mod whose version changed migrate its storage, and wakes the
    /// machines if anything about the mods differs. What belongs to absent mods is kept, inert.
    pub fn reconcile(&mut self, state: &mut State) -> Result<Vec<Migration>, RuntimeError> {
        let mut updated = state.clone();
        updated.follow_renames(&self.catalog);
        let migrations =
            (0..self.guests.running.len()).filter_map(|guest| self.migrate(guest, &mut updated).transpose());
        let migrations = migrations.collect::<Result<_, _>>()?;
        updated.adapt_machines(&self.catalog, self.fingerprints());
        *state = updated;
        Ok(migrations)
    }

    /// For a new runtime that replaces `old` in a running game: each mod whose code is the same
    /// keeps its figures, and stays disabled or quarantined if it was.
    pub fn inherit(&mut self, old: &Self) {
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
        let Self { catalog, guests, .. } = self;
        let (id, to) = (guests.running[guest].info().id.clone(), guests.running[guest].info().version().to_owned());
        let Some(from) = state.mod_state(&id).and_then(|state| state.version.clone()).filter(|from| *from != to) else {
            return Ok(None);
        };
        if guests.running[guest].has_migration() {
            let machines = state.machines().into_iter().filter(|machine| machine.storage.contains_key(&id));
            let keys: Vec<Option<MachineKey>> =
                std::iter::once(None).chain(machines.map(|machine| Some(machine.key.clone()))).collect();
            for key in keys {
                let (machine, context) = (key.as_ref().and_then(|key| state.machine(key)), &Context::new());
                let subject = Subject { block: machine.map(|machine| &machine.kind), machine, context };
                let call = Call { may_write: true, is_long: key.is_none(), ..guests.call(guest, state, subject) };
                let reply = guests.enter(guest, state, machine, |guest| guest.migrate(catalog, call, &from))?;
                guests.conclude(guest, state, key.as_ref(), reply);
            }
        }
        state.mod_state_mut(&id).version = Some(to.clone());
        Ok(Some(Migration { mod_id: id.to_string(), from, to }))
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
