//! What lasts of one machine.

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::sync::Arc;

use super::equipment::Equipment;
use super::job::Job;
use super::order::Order;
use super::schedule::Turn;
use super::setup::Setup;
use super::storage::Bucket;
use super::work::Work;
use crate::catalog::{Catalog, Machine};
use crate::runtime::key::MachineKey;
use crate::value::{Id, NamedStack};

/// What each mod keeps on a machine.
pub(crate) type Buckets = BTreeMap<Arc<str>, Arc<Bucket>>;

/// What lasts of one machine, apart from its input and output slots, which are the game's. A block with tanks has
/// one too.
#[derive(Debug, Clone)]
pub struct MachineState {
    pub(crate) key: MachineKey,
    pub(super) setup: Arc<Setup>,
    /// No two machines of a state have the same, so that no two share a random stream.
    pub(crate) serial: u64,
    pub(crate) crafts: u64,
    pub(crate) job: Option<Job>,
    /// A turn whose number is one higher, so that `None` takes no more room.
    wake_at: Option<(u64, NonZeroU64)>,
    extras: Option<Box<Extras>>,
}

// A million of them are gone through every few ticks. Whatever is new belongs in `Extras`.
const _: () = assert!(size_of::<Option<MachineState>>() <= 80);

/// What most machines do without.
#[derive(Debug, Clone, Default)]
struct Extras {
    buckets: Buckets,
    equipment: Option<Equipment>,
    orders: Vec<Order>,
}

impl MachineState {
    pub(super) fn new(key: MachineKey, setup: Setup, serial: u64) -> Self {
        Self { key, setup: Arc::new(setup), serial, crafts: 0, job: None, wake_at: None, extras: None }
    }

    pub(crate) fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    pub(crate) fn kind<'a>(&self, catalog: &'a Catalog) -> Option<&'a Machine> {
        catalog.machines().get(self.setup.kind_in(catalog)?)
    }

    /// Whether a tick could have anything to do with it.
    pub(crate) fn might_act(&self, kind: &Machine) -> bool {
        kind.is_automatic() || self.job.is_some() || !self.orders().is_empty()
    }

    pub(crate) fn setup_mut(&mut self) -> &mut Setup {
        self.break_routine();
        Arc::make_mut(&mut self.setup)
    }

    /// Its next craft may be another than its last.
    fn break_routine(&mut self) {
        if let Some(job) = self.job.as_mut().filter(|job| job.details().routine.is_some()) {
            job.details_mut();
        }
    }

    /// When the scheduler is to look at it.
    #[inline]
    pub(crate) fn wake_at(&self) -> Option<Turn> {
        self.wake_at.map(|(tick, number)| (tick, number.get() - 1))
    }

    #[inline]
    pub(super) fn set_wake_at(&mut self, turn: Option<Turn>) {
        self.wake_at = turn.map(|(tick, number)| (tick, NonZeroU64::MIN.saturating_add(number)));
    }

    pub(crate) fn buckets(&self) -> &Buckets {
        static NONE: Buckets = Buckets::new();
        self.extras.as_ref().map_or(&NONE, |extras| &extras.buckets)
    }

    pub(super) fn buckets_mut(&mut self) -> &mut Buckets {
        &mut self.extras.get_or_insert_default().buckets
    }

    pub(crate) fn equipment(&self) -> Option<&Equipment> {
        self.extras.as_ref()?.equipment.as_ref()
    }

    /// Gives it equipment if it has none.
    pub(crate) fn equipment_mut(&mut self) -> &mut Equipment {
        self.job_and_equipment().1
    }

    /// Likewise.
    pub(crate) fn job_and_equipment(&mut self) -> (Option<&mut Job>, &mut Equipment) {
        self.break_routine();
        (self.job.as_mut(), self.extras.get_or_insert_default().equipment.get_or_insert_default())
    }

    /// For a change that cannot give it any.
    pub(crate) fn existing_equipment(&mut self) -> Option<&mut Equipment> {
        self.break_routine();
        self.extras.as_mut()?.equipment.as_mut()
    }

    pub(crate) fn orders_mut(&mut self) -> &mut Vec<Order> {
        self.break_routine();
        &mut self.extras.get_or_insert_default().orders
    }

    pub(crate) fn work(&self) -> Option<&Work> {
        self.job.as_ref()?.work()
    }

    /// The game's name for it.
    pub fn key(&self) -> &MachineKey {
        &self.key
    }

    /// The id of its [`Machine`](crate::Machine).
    pub fn machine_id(&self) -> &Id {
        &self.setup.kind
    }

    /// How many crafts it has committed.
    pub fn crafts(&self) -> u64 {
        self.crafts
    }

    /// The recipe that it prefers when several match.
    pub fn choice(&self) -> Option<&Id> {
        self.setup.choice.as_ref()
    }

    /// Whether it makes nothing but its [choice](Self::choice).
    pub fn is_locked(&self) -> bool {
        self.setup.is_locked
    }

    /// What the game has [multiplied](crate::Runtime::set_speed) its speed by; at first, 1.
    pub fn speed_factor(&self) -> f64 {
        self.equipment().and_then(|equipment| equipment.speed).unwrap_or(1.0)
    }

    /// Whether it has been paused.
    pub fn is_paused(&self) -> bool {
        self.equipment().is_some_and(|equipment| equipment.is_paused)
    }

    /// The items that it holds: what its job [holds](Job::held), and what lies in its slot groups.
    pub fn held(&self) -> impl Iterator<Item = &NamedStack> {
        let in_groups = self.equipment().into_iter().flat_map(|each| each.groups.values()).flatten().flatten();
        self.job.iter().flat_map(|job| job.held()).chain(in_groups)
    }

    /// The craft that it is busy with.
    pub fn job(&self) -> Option<&Job> {
        self.job.as_ref()
    }

    /// The crafts that are [queued](crate::Runtime::order) on it, the next first.
    pub fn orders(&self) -> &[Order] {
        self.extras.as_ref().map_or(&[], |extras| &extras.orders)
    }

    /// What one mod keeps on it, sorted by key.
    pub fn storage(&self, mod_id: &str) -> impl Iterator<Item = (&str, &crate::value::Value)> {
        let values = self.buckets().get(mod_id).into_iter().flat_map(|bucket| &bucket.values);
        values.map(|(key, value)| (key.as_str(), value))
    }
}
