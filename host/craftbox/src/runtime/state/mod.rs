//! Everything of level 2 that lasts, one set a world. Knows nothing of guests.

mod activity;
mod changes;
mod context;
mod detached;
mod draft;
mod equipment;
mod fuel;
mod identities;
mod job;
mod machine;
mod machines;
mod mail;
mod mod_state;
mod networks;
mod notice;
mod order;
mod places;
mod prefetch;
mod products;
mod random;
mod reading;
mod renames;
mod routine;
mod running;
mod schedule;
mod setup;
mod shifting;
mod slab;
mod storage;
mod stored;
mod tanks;
mod timetable;
mod traffic;
mod turns;
mod unlocks;
mod upkeep;
mod work;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use activity::Activity;
use activity::ActivityLog;
pub use changes::Revision;
use changes::{Changed, Record};
pub use context::Context;
pub use detached::DetachedMachine;
pub(crate) use draft::Draft;
pub(crate) use equipment::Equipment;
pub use job::Job;
pub(crate) use job::JobDetails;
pub use machine::MachineState;
use machines::Machines;
pub(crate) use mail::{Event, Mail};
pub(crate) use mod_state::ModState;
pub(crate) use notice::{News, Notice};
pub use order::Order;
pub(crate) use places::Place;
pub(crate) use prefetch::READ_AHEAD;
pub use products::Products;
pub(crate) use random::{Stream, lot, scatter};
pub(crate) use reading::Reading;
pub(crate) use routine::{Portion, Routine};
use schedule::Schedule;
pub(crate) use schedule::{Wait, Watch};
pub(crate) use setup::Setup;
pub(crate) use storage::{Effects, Scope, Transaction};
pub use stored::{Changes, StateError};
pub(crate) use tanks::{InTank, Tanks};
pub(crate) use timetable::Due;
pub(crate) use traffic::Carrier;
use traffic::Traffic;
use turns::Unfinished;
pub(crate) use turns::{MANY, Stage};
pub(crate) use work::{ONE, Pace, Work};

use super::identity::{Identity, IdentityId};
use super::key::MachineKey;
use crate::catalog::{Ability, Block, Fingerprint, Machine, Recipe};
use crate::runtime::error::RuntimeError;
use crate::value::{HashMap, HashSet, Id, NamedStack, Position, Value};

/// Streams for different purposes start from different first parts.
#[derive(Clone, Copy)]
enum Purpose {
    Craft = 0,
    Hook = 1,
    Identity = 2,
}

/// What lasts of one world: its seed and clock, machines' jobs, mods' storage, and identities.
///
/// It is a serde value for the game's own save. It names everything by text, so it stays right
/// when mods change, and keeps what belongs to absent mods. To write only what has changed, see
/// [`changes`](Self::changes).
#[derive(Debug, Clone)]
pub struct State {
    seed: u64,
    tick: u64,
    next_serial: u64,
    machines: Machines,
    mods: BTreeMap<Arc<str>, ModState>,
    identities: BTreeMap<IdentityId, Arc<Identity>>,
    /// The closed recipes that each identity may make.
    unlocks: BTreeMap<IdentityId, BTreeSet<Id>>,
    /// Whether it has ever held what the first release cannot, which decides its format.
    is_extended: bool,
    next_turn: u64,
    schedule: Schedule,
    /// Of the mods that it was last reconciled with: of what the first release compared, and of the rest.
    fingerprints: [Fingerprint; 2],
    /// What each kind of machine can make. It is not stored: reconciling brings it back.
    abilities: HashMap<Id, Ability>,
    changed: Changed,
    /// The machines that have changed since the game last asked, once it has. Not stored.
    touched: Option<HashSet<MachineKey>>,
    /// Likewise.
    pub(super) activity: Option<ActivityLog>,
    pub(super) unfinished: Unfinished,
    /// Where the slots were that the game has lent last, as a hint for reading ahead. Not stored.
    pub(super) slots_at: usize,
    /// How often a faction has been set. Not stored.
    faction_changes: u64,
    /// Not stored either. It is the game that brings it back, by naming its blocks.
    pub(super) traffic: Traffic,
}

impl State {
    /// A new world. The same seed, mods and actions give the same results.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            tick: 0,
            next_serial: 0,
            machines: Machines::default(),
            mods: BTreeMap::new(),
            identities: BTreeMap::new(),
            unlocks: BTreeMap::new(),
            is_extended: false,
            next_turn: 0,
            schedule: Schedule::default(),
            fingerprints: Default::default(),
            abilities: HashMap::default(),
            changed: Changed::default(),
            touched: None,
            activity: None,
            unfinished: Unfinished::default(),
            slots_at: 0,
            faction_changes: 0,
            traffic: Traffic::default(),
        }
    }

    /// The world's seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// How many ticks have passed.
    pub fn current_tick(&self) -> u64 {
        self.tick
    }

    /// Adds a machine under a key of the game's choice. It gets a random stream of its own.
    pub fn add_machine(&mut self, key: impl Into<MachineKey>, machine: &Machine) -> Result<(), RuntimeError> {
        self.abilities.entry(machine.id().clone()).or_insert_with(|| machine.ability());
        self.add(key.into(), machine.id())
    }

    pub(crate) fn add_block(&mut self, key: impl Into<MachineKey>, block: &Block) -> Result<(), RuntimeError> {
        self.add(key.into(), block.entry().id())
    }

    fn add(&mut self, key: MachineKey, kind: &Id) -> Result<(), RuntimeError> {
        if self.machines.place_of(&key).is_some() {
            return Err(RuntimeError::DuplicateKey(key));
        }
        self.insert(MachineState::new(key, Setup::new(kind.clone(), None, false), self.next_serial));
        self.next_serial += 1;
        Ok(())
    }

    /// For a machine whose key and serial are free. It is not scheduled.
    fn insert(&mut self, machine: MachineState) -> Place {
        for (mod_id, bucket) in machine.buckets() {
            self.mods.entry(mod_id.clone()).or_default().remember(bucket, Some(&machine));
        }
        let place = self.machines.insert(machine);
        self.changed.mark_machine(place);
        place
    }

    /// Takes a machine out as it is, but for its turn.
    fn take_out(&mut self, key: &MachineKey) -> Result<MachineState, RuntimeError> {
        let unknown = || RuntimeError::UnknownKey(key.clone());
        let place = self.machines.place_of(key).ok_or_else(unknown)?;
        self.schedule_at(place, None);
        let machine = self.machines.remove(place).ok_or_else(unknown)?;
        self.changed.mark(|| Record::Machine(machine.serial));
        self.traffic.forget(key);
        self.activity.iter_mut().for_each(|log| log.forget(place));
        for (mod_id, bucket) in machine.buckets() {
            self.mods.entry(mod_id.clone()).or_default().forget(bucket, Some(&machine));
        }
        Ok(machine)
    }

    /// Removes a machine with its tanks, storage and timers, and returns the items that it [held](MachineState::held).
    pub fn remove_machine(&mut self, key: &MachineKey) -> Result<Vec<NamedStack>, RuntimeError> {
        Ok(self.take_out(key)?.empty(self.tick))
    }

    /// What [`remove_machine`](Self::remove_machine) would return. That is what the machine [holds](MachineState::held),
    /// unless a tick that was cut short has yet to notice that its job is done.
    pub fn would_yield(&self, key: &MachineKey) -> Result<Vec<NamedStack>, RuntimeError> {
        Ok(self.known_machine(key)?.clone().empty(self.tick))
    }

    /// Cancels a machine's job, empties its slot groups, and returns the items that they [held](MachineState::held).
    /// What the job took from tanks at its start goes back.
    pub fn empty_machine(&mut self, key: &MachineKey) -> Result<Vec<NamedStack>, RuntimeError> {
        self.schedule(key, None);
        let now = self.tick;
        Ok(self.machine_mut(key)?.empty(now))
    }

    /// Cancels a machine's job, if it has one, and returns the items that the job [held](Job::held). What it took from
    /// tanks at its start goes back. The next tick looks at the machine, which may then start another.
    pub fn cancel_job(&mut self, key: &MachineKey) -> Result<Vec<NamedStack>, RuntimeError> {
        if self.known_machine(key)?.job.is_none() {
            return Ok(Vec::new());
        }
        let now = self.tick;
        let held = self.machine_mut(key)?.cancel_job(now);
        self.wake(key);
        Ok(held)
    }

    /// The machine with this key.
    pub fn machine(&self, key: &MachineKey) -> Option<&MachineState> {
        self.machines.get(key)
    }

    /// Every machine, oldest first.
    pub fn machines(&self) -> Vec<&MachineState> {
        let mut machines: Vec<_> = self.machines.all().collect();
        machines.sort_unstable_by_key(|machine| machine.serial);
        machines
    }

    /// Says that the block at a position has been placed, loaded, broken, unloaded or turned, or that its slots, its owner
    /// or its share have changed. The next tick [looks at it](crate::SlotSource::block), for the sake of movers and networks.
    ///
    /// They are not saved. After opening a state, call this for every block that is [functional](Block::is_functional).
    pub fn block_changed(&mut self, position: Position) {
        self.traffic.unsurveyed.insert(position);
    }

    /// Sets the recipe that a machine prefers whenever it is among those that match.
    /// A recipe that the machine can never make is refused.
    pub fn choose(&mut self, key: &MachineKey, recipe: Option<&Recipe>) -> Result<(), RuntimeError> {
        self.set_choice(key, recipe, false)
    }

    /// Has a machine make this recipe and nothing else, once any present job is done. [Choosing](Self::choose) any
    /// recipe, or none, unlocks it.
    pub fn lock(&mut self, key: &MachineKey, recipe: &Recipe) -> Result<(), RuntimeError> {
        self.set_choice(key, Some(recipe), true)
    }

    fn set_choice(&mut self, key: &MachineKey, recipe: Option<&Recipe>, is_locked: bool) -> Result<(), RuntimeError> {
        let ability = self.abilities.get(self.known_machine(key)?.machine_id());
        if let Some(recipe) = recipe
            && (recipe.is_guide_only() || ability.is_some_and(|ability| !ability.covers(recipe)))
        {
            return Err(RuntimeError::ForeignRecipe(recipe.id().clone()));
        }
        let setup = self.machine_mut(key)?.setup_mut();
        (setup.choice, setup.is_locked) = (recipe.map(|recipe| recipe.id().clone()), is_locked);
        self.share_setup(key);
        self.is_extended |= is_locked;
        self.wake(key);
        Ok(())
    }

    fn share_setup(&mut self, key: &MachineKey) {
        self.machines.place_of(key).into_iter().for_each(|place| self.machines.share_setup(place));
    }

    /// What one mod keeps in this world, apart from what it keeps on machines, sorted by key.
    pub fn storage(&self, mod_id: &str) -> impl Iterator<Item = (&str, &Value)> {
        self.mods
            .get(mod_id)
            .into_iter()
            .flat_map(|state| &state.bucket.values)
            .map(|(key, value)| (key.as_str(), value))
    }

    pub(crate) fn known_machine(&self, key: &MachineKey) -> Result<&MachineState, RuntimeError> {
        self.machines.get(key).ok_or_else(|| RuntimeError::UnknownKey(key.clone()))
    }

    #[inline]
    pub(crate) fn find(&self, key: &MachineKey) -> Option<(Place, &MachineState)> {
        let place = self.machines.place_of(key)?;
        Some((place, self.machine_at(place)?))
    }

    #[inline]
    pub(crate) fn machine_at(&self, place: Place) -> Option<&MachineState> {
        self.machines.slab.get(place)
    }

    #[inline]
    fn machine_at_mut(&mut self, place: Place) -> Option<&mut MachineState> {
        let machine = self.machines.slab.get_mut(place)?;
        self.changed.mark_machine(place);
        self.traffic.stir_machine(&machine.key);
        if let Some(touched) = &mut self.touched {
            touched.insert(machine.key.clone());
        }
        Some(machine)
    }

    pub(crate) fn machine_mut(&mut self, key: &MachineKey) -> Result<&mut MachineState, RuntimeError> {
        let place = self.machines.place_of(key);
        place.and_then(|place| self.machine_at_mut(place)).ok_or_else(|| RuntimeError::UnknownKey(key.clone()))
    }

    /// For a change to a machine's equipment, work or orders, which this brings up to date first.
    pub(crate) fn equipped_mut(&mut self, key: &MachineKey) -> Result<&mut MachineState, RuntimeError> {
        self.is_extended = true;
        let now = self.tick;
        let machine = self.machine_mut(key)?;
        machine.catch_up(now);
        Ok(machine)
    }

    /// Once its time is up a job is its outputs, even while the machine's slots are out of reach.
    pub(crate) fn end_job_if_due(&mut self, key: &MachineKey) {
        let (job, now) = (self.machines.get(key).and_then(MachineState::job), self.tick);
        if job.is_some_and(|job| job.is_due(now))
            && let Ok(machine) = self.machine_mut(key)
        {
            machine.end_job(now);
        }
    }

    /// Only a machine that is being caught up may see the clock go anywhere but one tick on.
    pub(crate) fn set_clock(&mut self, tick: u64) {
        self.tick = tick;
    }

    pub(crate) fn craft_stream(&self, machine: &MachineState) -> Stream {
        Stream::new(self.seed, [Purpose::Craft as u64, machine.serial, machine.crafts])
    }

    pub(crate) fn hook_stream(&self, mod_id: &str) -> Stream {
        let draws = self.mods.get(mod_id).map_or(0, |state| state.draws);
        Stream::new(
            self.seed,
            [Purpose::Hook as u64, self.tick, draws].into_iter().chain(mod_id.bytes().map(u64::from)),
        )
    }
}
