//! What lasts of one machine.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::equipment::Equipment;
use super::storage::Bucket;
use super::work::Work;
use crate::runtime::identity::IdentityId;
use crate::runtime::key::MachineKey;
use crate::value::{Id, NamedStack};

/// A craft that has been committed, and has not yet delivered everything.
#[derive(Debug, Clone)]
pub struct Job {
    pub(crate) recipe: Option<Id>,
    pub(crate) actor: Option<IdentityId>,
    pub(crate) started_at: u64,
    pub(crate) done_at: u64,
    /// Whether it has been seen to be done. From then on `inputs` is empty.
    pub(crate) is_done: bool,
    /// It ended while its machine was out of reach, and the `after-craft` hooks have yet to hear of it.
    pub(crate) is_unannounced: bool,
    pub(crate) inputs: Vec<NamedStack>,
    pub(crate) outputs: Vec<NamedStack>,
    /// Without this, it runs at speed 1 and nothing can hold it up.
    pub(crate) work: Option<Box<Work>>,
}

impl Job {
    pub(crate) fn is_due(&self, now: u64) -> bool {
        let ends = self.work.as_ref().is_none_or(|work| work.until - work.since >= work.ticks_left());
        !self.is_done && self.done_at <= now && ends
    }

    /// The tick at which it ends, or runs out of something.
    pub(crate) fn next_change(&self) -> u64 {
        self.work.as_ref().filter(|_| !self.is_done).map_or(self.done_at, |work| work.until)
    }

    /// Its recipe; `None` if a processor planned it.
    pub fn recipe(&self) -> Option<&Id> {
        self.recipe.as_ref()
    }

    /// The tick at which it started.
    pub fn started_at(&self) -> u64 {
        self.started_at
    }

    /// The tick at which its time is up, unless it has to wait or its speed changes. See
    /// [`Runtime::status`](crate::Runtime::status) for how far it has got.
    pub fn done_at(&self) -> u64 {
        self.done_at
    }

    /// Whether its time is up, so that it only waits for room.
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// What breaking the machine would yield: the inputs until the job is done, and from then on
    /// the outputs that it has not delivered. So a roll stays hidden while it can be undone.
    ///
    /// A job that gives something as it goes has burnt its inputs from the start, and holds only what they leave.
    pub fn held(&self) -> &[NamedStack] {
        if self.is_done { &self.outputs } else { &self.inputs }
    }
}

/// What lasts of one machine, apart from its input and output slots, which are the game's. A block with tanks has
/// one too.
#[derive(Debug, Clone)]
pub struct MachineState {
    pub(crate) key: MachineKey,
    pub(crate) kind: Id,
    /// Never given to another machine, so that no two share a random stream.
    pub(crate) serial: u64,
    pub(crate) crafts: u64,
    pub(crate) choice: Option<Id>,
    pub(crate) job: Option<Box<Job>>,
    /// When the scheduler is to look at it.
    pub(crate) wake_at: Option<super::schedule::Turn>,
    pub(crate) storage: BTreeMap<Arc<str>, Arc<Bucket>>,
    pub(crate) equipment: Option<Box<Equipment>>,
}

impl MachineState {
    pub(crate) fn work(&self) -> Option<&Work> {
        self.job.as_ref()?.work.as_deref()
    }

    /// The game's name for it.
    pub fn key(&self) -> &MachineKey {
        &self.key
    }

    /// The id of its [`Machine`](crate::Machine).
    pub fn machine_id(&self) -> &Id {
        &self.kind
    }

    /// How many crafts it has committed.
    pub fn crafts(&self) -> u64 {
        self.crafts
    }

    /// The recipe that it prefers when several match.
    pub fn choice(&self) -> Option<&Id> {
        self.choice.as_ref()
    }

    /// Whether it makes nothing but its [choice](Self::choice).
    pub fn is_locked(&self) -> bool {
        self.equipment.as_ref().is_some_and(|equipment| equipment.is_locked)
    }

    /// What the game has [multiplied](crate::Runtime::set_speed) its speed by; at first, 1.
    pub fn speed_factor(&self) -> f64 {
        self.equipment.as_ref().and_then(|equipment| equipment.speed).unwrap_or(1.0)
    }

    /// Whether it has been paused.
    pub fn is_paused(&self) -> bool {
        self.equipment.as_ref().is_some_and(|equipment| equipment.is_paused)
    }

    /// The items that breaking it would yield: what its job [holds](Job::held), and what lies in its slot groups.
    pub fn held(&self) -> impl Iterator<Item = &NamedStack> {
        let in_groups = self.equipment.iter().flat_map(|equipment| equipment.groups.values()).flatten().flatten();
        self.job.iter().flat_map(|job| job.held()).chain(in_groups)
    }

    /// The craft that it is busy with.
    pub fn job(&self) -> Option<&Job> {
        self.job.as_deref()
    }

    /// What one mod keeps on it, sorted by key.
    pub fn storage(&self, mod_id: &str) -> impl Iterator<Item = (&str, &crate::value::Value)> {
        self.storage.get(mod_id).into_iter().flat_map(|bucket| &bucket.values).map(|(key, value)| (key.as_str(), value))
    }
}
