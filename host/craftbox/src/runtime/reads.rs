//! What a plan depends on.

use std::sync::Arc;

use super::Guests;
use super::error::ModStatus;
use super::identity::Identity;
use super::state::{Effects, Equipment, MachineState, Scope, Setup, State};
use crate::catalog::Catalog;
use crate::value::{Few, Stack};

/// What tells one craft of one machine of one world from all others.
#[derive(Debug, PartialEq, Eq)]
struct Moment([u64; 3], Arc<Setup>);

impl Moment {
    fn of(state: &State, machine: &MachineState) -> Self {
        Self([state.seed(), machine.serial, machine.crafts], machine.setup().clone())
    }
}

/// Something that a guest's answer rests on. The numbers are places among the guests.
#[derive(Debug)]
enum Read {
    Running(usize),
    Storage { guest: usize, scope: Scope, revision: u64 },
    Identity(Arc<Identity>),
}

#[derive(Debug)]
pub(super) struct Reads {
    catalog: Catalog,
    moment: Moment,
    inputs: Few<Option<Stack>>,
    equipment: Option<Box<Equipment>>,
    by_guests: Vec<Read>,
}

impl Reads {
    pub fn new(catalog: &Catalog, state: &State, machine: &MachineState, inputs: &[Option<Stack>]) -> Self {
        let moment = Moment::of(state, machine);
        Self {
            catalog: catalog.clone(),
            moment,
            inputs: inputs.into(),
            equipment: machine.equipment().cloned().map(Box::new),
            by_guests: Vec::new(),
        }
    }

    /// Adds the identities that a guest is shown.
    pub fn add_identities<'a>(&mut self, shown: impl IntoIterator<Item = &'a Arc<Identity>>) {
        self.by_guests.extend(shown.into_iter().cloned().map(Read::Identity));
    }

    /// Adds a call that has returned.
    pub fn add_call(&mut self, guest: usize, effects: Option<&Effects>) {
        self.by_guests.push(Read::Running(guest));
        for scope in [Scope::Mod, Scope::Machine] {
            let seen = effects.and_then(|effects| effects[scope as usize].seen);
            self.by_guests.extend(seen.map(|revision| Read::Storage { guest, scope, revision }));
        }
    }

    pub fn are_current(
        &self,
        catalog: &Catalog,
        guests: &Guests,
        state: &State,
        machine: &MachineState,
        inputs: &[Option<Stack>],
    ) -> bool {
        // With another catalog, the places among the guests would mean nothing.
        if !self.catalog.is(catalog) || self.moment != Moment::of(state, machine) || *self.inputs != *inputs {
            return false;
        }
        self.equipment.as_deref() == machine.equipment()
            && self.by_guests.iter().all(|read| match read {
                Read::Running(guest) => guests.running[*guest].status() == ModStatus::Running,
                Read::Storage { guest, scope, revision } => {
                    state.storage_revision(guests.running[*guest].info().id(), machine, *scope) == *revision
                }
                Read::Identity(seen) => state.identity(seen.id()) == Ok(seen),
            })
    }
}
