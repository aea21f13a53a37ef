//! Mods' events and changes of neighbours, which wait for a tick.
//!
//! These structs are stored as they are, in a section, so no field may be added, moved or removed.

use std::collections::{BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use crate::runtime::identity::IdentityId;
use crate::value::{Data, Face, Id, Position};

/// What an event counts for besides its arguments.
const EVENT_BYTES: usize = 256;

/// An event that a mod has sent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Event {
    pub id: Id,
    pub arguments: Data,
    /// These three are of the call that sent it. Together they tell whether the same block still stands there.
    pub block: Option<Id>,
    pub position: Option<Position>,
    pub builder: Option<IdentityId>,
}

impl Event {
    pub fn cost(&self) -> i64 {
        (EVENT_BYTES + self.arguments.size()) as i64
    }
}

/// One mod's.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mail {
    /// What it has sent since the last tick began.
    sent: Vec<Event>,
    #[serde(skip)]
    sent_cost: i64,
    /// What it is still to hear.
    pub events: VecDeque<Event>,
    /// Where blocks have changed since the last tick began.
    pub changes: BTreeSet<Position>,
    /// The blocks that are still to hear of a change, and at which face it was.
    pub neighbours: BTreeSet<(Position, Face)>,
}

impl Mail {
    /// For what has just been read back.
    pub(super) fn recounted(self) -> Self {
        Self { sent_cost: self.sent.iter().map(Event::cost).sum(), ..self }
    }

    /// What counts towards the mod's storage.
    pub fn sent_cost(&self) -> i64 {
        self.sent_cost
    }

    pub(super) fn send(&mut self, events: Vec<Event>) {
        self.sent_cost += events.iter().map(Event::cost).sum::<i64>();
        self.sent.extend(events);
    }

    /// Those that it has sent, and those that it is to hear.
    pub(super) fn events_mut(&mut self) -> impl Iterator<Item = &mut Event> {
        self.sent.iter_mut().chain(&mut self.events)
    }

    pub fn take_sent(&mut self) -> Vec<Event> {
        self.sent_cost = 0;
        std::mem::take(&mut self.sent)
    }
}
