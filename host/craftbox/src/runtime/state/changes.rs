//! Which records have changed since they were last stored.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::State;
use super::places::{Place, Places};
use crate::runtime::identity::IdentityId;
use crate::runtime::key::MachineKey;
use crate::value::HashSet;

/// Past this many unconfirmed revisions, the oldest count as one. That only has some machines written twice.
const MAX_BATCHES: usize = 16;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Record {
    Identity(IdentityId),
    /// By its serial. One is listed only once it has been taken out.
    Machine(u64),
    Mod(Arc<str>),
    Value(Arc<str>, String),
}

impl Record {
    pub fn name(&self) -> String {
        match self {
            Self::Identity(id) => format!("identity/{id}"),
            Self::Machine(serial) => format!("machine/{serial}"),
            Self::Mod(id) => format!("mod/{id}"),
            Self::Value(id, key) => format!("value/{id}/{key}"),
        }
    }
}

/// A moment in the life of one [`State`], at which its records were taken to be saved. Later ones are greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Revision(u64);

#[derive(Debug, Default)]
pub(super) struct Changed {
    /// Each with the first revision that holds its latest change.
    records: BTreeMap<Record, u64>,
    /// The machines, in one batch for each such revision, the oldest first.
    machines: Vec<(u64, Places)>,
    /// The next revision to give out. It is atomic because taking the changes only borrows the state.
    next: AtomicU64,
    /// The first revision that was given out after the latest save had succeeded, if one has.
    first_unconfirmed: Option<u64>,
}

impl Clone for Changed {
    fn clone(&self) -> Self {
        let (records, machines) = (self.records.clone(), self.machines.clone());
        Self { records, machines, next: self.next.load(Relaxed).into(), ..*self }
    }
}

impl Changed {
    pub fn mark(&mut self, record: impl FnOnce() -> Record) {
        let next = *self.next.get_mut();
        // Before anything has been taken to be saved, there is no need for a list.
        if next > 0 || self.has_been_saved() {
            self.records.insert(record(), next);
        }
    }

    #[inline]
    pub fn mark_machine(&mut self, place: Place) {
        let next = *self.next.get_mut();
        match self.machines.last_mut() {
            Some((revision, batch)) if *revision == next => batch.insert(place),
            _ if next > 0 || self.first_unconfirmed.is_some() => self.start_batch(next).insert(place),
            _ => {}
        }
    }

    fn start_batch(&mut self, revision: u64) -> &mut Places {
        if self.machines.len() == MAX_BATCHES {
            let (_, oldest) = self.machines.remove(0);
            self.machines[0].1.add_all(&oldest);
        }
        &mut self.machines.push_mut((revision, Places::default())).1
    }

    pub fn machines(&self) -> Places {
        let mut all = Places::default();
        self.machines.iter().for_each(|(_, batch)| all.add_all(batch));
        all
    }

    #[inline]
    pub fn has_been_saved(&self) -> bool {
        self.first_unconfirmed.is_some()
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.records.keys()
    }
}

impl State {
    /// The machines whose job, tanks, slot groups or controls may have changed since the last call, in no order. Their
    /// [feeds](crate::Feed::look_at) need to be told. The first call gives none, and starts the noting.
    pub fn take_changed_machines(&mut self) -> Vec<MachineKey> {
        self.touched.replace(HashSet::default()).into_iter().flatten().collect()
    }

    pub(crate) fn faction_changes(&self) -> u64 {
        self.faction_changes
    }

    /// Names this moment. Take it together with the [`changes`](Self::changes) or the [`records`](Self::records).
    pub fn revision(&self) -> Revision {
        Revision(self.changed.next.fetch_add(1, Relaxed))
    }

    /// Says that the changes taken at `revision` are safely stored. Whatever has changed since stays to be saved.
    ///
    /// Several writes may be under way, as long as they reach the database in the order in which they were taken.
    pub fn mark_saved_up_to(&mut self, revision: Revision) {
        self.changed.records.retain(|_, changed_in| *changed_in > revision.0);
        self.changed.machines.retain(|(changed_in, _)| *changed_in > revision.0);
        self.changed.first_unconfirmed = Some(*self.changed.next.get_mut());
    }

    /// The same, for a game that writes one set of changes at a time and keeps no revision.
    ///
    /// If changes were taken more than once since the last call, it cannot tell which were stored, and assumes the
    /// earliest. Some records are then written twice, and none is lost.
    pub fn mark_saved(&mut self) {
        let (earliest, next) = (self.changed.first_unconfirmed.unwrap_or(0), *self.changed.next.get_mut());
        // With no changes ever taken, the game has stored the whole state in some other way.
        if earliest < next || next == 0 {
            self.mark_saved_up_to(Revision(earliest));
        }
    }
}
