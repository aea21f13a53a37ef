//! Everything of level 2 that lasts, one set a world. Knows nothing of guests.

mod changes;
mod context;
mod draft;
mod equipment;
mod fuel;
mod machine;
mod mail;
mod mod_state;
mod networks;
mod notice;
mod random;
mod renames;
mod running;
mod schedule;
mod storage;
mod stored;
mod tanks;
mod traffic;
mod unlocks;
mod upkeep;
mod work;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use changes::Revision;
use changes::{Changed, Record};
pub use context::Context;
pub(crate) use draft::Draft;
pub(crate) use equipment::Equipment;
pub use machine::{Job, MachineState};
pub(crate) use mail::{Event, Mail};
pub(crate) use mod_state::ModState;
pub(crate) use notice::{News, Notice};
pub(crate) use random::{Stream, lot, scatter};
use schedule::Schedule;
pub(crate) use schedule::{Wait, Watch};
pub(crate) use storage::{Effects, Scope, Transaction};
pub use stored::StateError;
pub(crate) use tanks::{InTank, Tanks};
pub(crate) use traffic::Carrier;
use traffic::Traffic;
pub(crate) use work::{ONE, Pace, Work};

use super::identity::{Identity, IdentityId, IdentityKind};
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
    machines: HashMap<MachineKey, MachineState>,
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
    /// How often a faction has been set. Not stored.
    faction_changes: u64,
    /// Likewise, but it is the game that brings it back, by naming its blocks.
    pub(super) traffic: Traffic,
}

impl State {
    /// A new world. The same seed, mods and actions give the same results.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            tick: 0,
            next_serial: 0,
            machines: HashMap::default(),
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

    /// Adds a block that [has state](Block::has_state), such as a battery. It has a key as a machine does, and is
    /// removed in the same way. For a machine's block, use [`add_machine`](Self::add_machine).
    pub fn add_block(&mut self, key: impl Into<MachineKey>, block: &Block) -> Result<(), RuntimeError> {
        self.add(key.into(), block.entry().id())
    }

    fn add(&mut self, key: MachineKey, kind: &Id) -> Result<(), RuntimeError> {
        if self.machines.contains_key(&key) {
            return Err(RuntimeError::DuplicateKey(key));
        }
        let serial = self.next_serial;
        self.next_serial += 1;
        self.changed.mark(|| Record::Machine(serial, key.clone()));
        let (kind, storage) = (kind.clone(), BTreeMap::new());
        let state = MachineState {
            key: key.clone(),
            kind,
            serial,
            crafts: 0,
            choice: None,
            job: None,
            wake_at: None,
            storage,
            equipment: None,
        };
        self.machines.insert(key, state);
        Ok(())
    }

    /// Removes a machine with its tanks, storage and timers, and returns the items that it [held](MachineState::held).
    pub fn remove_machine(&mut self, key: &MachineKey) -> Result<Vec<NamedStack>, RuntimeError> {
        let held = self.empty_machine(key)?;
        let machine = self.machines.remove(key).ok_or_else(|| RuntimeError::UnknownKey(key.clone()))?;
        self.changed.mark(|| Record::Machine(machine.serial, key.clone()));
        self.traffic.forget(key);
        for (mod_id, bucket) in &machine.storage {
            self.mods.entry(mod_id.clone()).or_default().forget(bucket, Some(&machine));
        }
        Ok(held)
    }

    /// Cancels a machine's job, empties its slot groups, and returns the items that they [held](MachineState::held).
    /// What the job took from tanks at its start goes back.
    pub fn empty_machine(&mut self, key: &MachineKey) -> Result<Vec<NamedStack>, RuntimeError> {
        self.schedule(key, None);
        let now = self.tick;
        let machine = self.machine_mut(key)?;
        let mut held = machine.cancel_job(now);
        if let Some(equipment) = &mut machine.equipment {
            held.extend(std::mem::take(&mut equipment.groups).into_values().flatten().flatten());
        }
        Ok(held)
    }

    /// The machine with this key.
    pub fn machine(&self, key: &MachineKey) -> Option<&MachineState> {
        self.machines.get(key)
    }

    /// Every machine, oldest first.
    pub fn machines(&self) -> Vec<&MachineState> {
        let mut machines: Vec<_> = self.machines.values().collect();
        machines.sort_unstable_by_key(|machine| machine.serial);
        machines
    }

    /// Says that a machine's slots have changed, so that the next tick looks at it. An idle
    /// machine costs nothing until then.
    pub fn wake(&mut self, key: &MachineKey) {
        let Some(machine) = self.machines.get(key) else { return };
        self.traffic.stir_machine(key);
        let at = machine.job.as_ref().map_or(0, |job| job.next_change()).max(self.tick + 1);
        match machine.wake_at {
            // With other slots it may not need the mod that it was waiting for.
            Some(turn) if turn.0 <= at => self.schedule.set_aside(turn, None),
            _ => self.schedule(key, Some(at)),
        }
    }

    /// Says that the block at a position has been placed, loaded, broken, unloaded or turned, or that its slots, its owner
    /// or its share have changed. The next tick [looks at it](crate::SlotSource::block), for the sake of movers and networks.
    ///
    /// They are not saved. After opening a state, call this for every block that is [functional](Block::is_functional).
    pub fn block_changed(&mut self, position: Position) {
        self.traffic.unsurveyed.insert(position);
    }

    /// The machines that the next tick is going to look at, so that a game can get their slots ready. Timers, and
    /// work that is waiting for a mod, may add others.
    pub fn due_machines(&self) -> impl Iterator<Item = &MachineKey> {
        self.schedule.upcoming(self.tick + 1)
    }

    /// Sets the recipe that a machine prefers whenever it is among those that match.
    /// A recipe that the machine can never make is refused.
    pub fn choose(&mut self, key: &MachineKey, recipe: Option<&Recipe>) -> Result<(), RuntimeError> {
        let ability = self.abilities.get(&self.known_machine(key)?.kind);
        if let Some(recipe) = recipe
            && (recipe.is_guide_only() || ability.is_some_and(|ability| !ability.covers(recipe)))
        {
            return Err(RuntimeError::ForeignRecipe(recipe.id().clone()));
        }
        let machine = self.machine_mut(key)?;
        machine.choice = recipe.map(|recipe| recipe.id().clone());
        machine.equipment.iter_mut().for_each(|equipment| equipment.is_locked = false);
        self.wake(key);
        Ok(())
    }

    /// Has a machine make this recipe and nothing else, once any present job is done. [Choosing](Self::choose) any
    /// recipe, or none, unlocks it.
    pub fn lock(&mut self, key: &MachineKey, recipe: &Recipe) -> Result<(), RuntimeError> {
        self.choose(key, Some(recipe))?;
        self.equipped_mut(key)?.equipment.get_or_insert_default().is_locked = true;
        Ok(())
    }

    /// Adds a player or an agent, with the given id or else a generated one.
    pub fn add_identity(
        &mut self,
        kind: IdentityKind,
        name: &str,
        id: Option<IdentityId>,
    ) -> Result<IdentityId, RuntimeError> {
        let mut stream = Stream::new(self.seed, [Purpose::Identity as u64, self.identities.len() as u64]);
        let id = id.unwrap_or_else(|| {
            loop {
                // Up to 53 bits pass through JSON unharmed.
                let id = IdentityId(stream.next() >> 11);
                if !self.identities.contains_key(&id) {
                    break id;
                }
            }
        });
        if self.identities.contains_key(&id) {
            return Err(RuntimeError::DuplicateIdentity(id));
        }
        self.identities.insert(id, Arc::new(Identity { id, kind, name: name.into(), faction: None }));
        self.changed.mark(|| Record::Identity(id));
        Ok(id)
    }

    /// The identity with this id.
    pub fn identity(&self, id: IdentityId) -> Result<&Identity, RuntimeError> {
        self.identities.get(&id).map(Arc::as_ref).ok_or(RuntimeError::UnknownIdentity(id))
    }

    /// Who is acting, if anybody is.
    pub(crate) fn actor(&self, context: &Context) -> Result<Option<&Identity>, RuntimeError> {
        context.actor.map(|actor| self.identity(actor)).transpose()
    }

    pub(crate) fn shared_identity(&self, id: Option<IdentityId>) -> Option<Arc<Identity>> {
        self.identities.get(&id?).cloned()
    }

    /// Every identity, by rising id.
    pub fn identities(&self) -> impl Iterator<Item = &Identity> {
        self.identities.values().map(Arc::as_ref)
    }

    /// Puts an identity in a faction, or in none. Who may join which is the game's to decide.
    pub fn set_faction(&mut self, id: IdentityId, faction: Option<&str>) -> Result<(), RuntimeError> {
        let identity = self.identities.get_mut(&id).ok_or(RuntimeError::UnknownIdentity(id))?;
        Arc::make_mut(identity).faction = faction.map(Into::into);
        self.traffic.doubt_everything();
        self.faction_changes += 1;
        self.changed.mark(|| Record::Identity(id));
        Ok(())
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

    pub(crate) fn machine_mut(&mut self, key: &MachineKey) -> Result<&mut MachineState, RuntimeError> {
        let machine = self.machines.get_mut(key).ok_or_else(|| RuntimeError::UnknownKey(key.clone()))?;
        self.changed.mark(|| Record::Machine(machine.serial, key.clone()));
        self.traffic.stir_machine(key);
        if let Some(touched) = &mut self.touched {
            touched.insert(key.clone());
        }
        Ok(machine)
    }

    /// For a change to a machine's equipment or work, which this brings up to date first.
    pub(crate) fn equipped_mut(&mut self, key: &MachineKey) -> Result<&mut MachineState, RuntimeError> {
        self.is_extended = true;
        let now = self.tick;
        let machine = self.machine_mut(key)?;
        machine.catch_up(now);
        Ok(machine)
    }

    pub(crate) fn schedule(&mut self, key: &MachineKey, at: Option<u64>) {
        let at = at.map(|tick| (tick, self.next_turn));
        let Ok(machine) = self.machine_mut(key) else { return };
        if let Some(planned) = std::mem::replace(&mut machine.wake_at, at) {
            self.schedule.remove(planned);
        }
        if let Some(turn) = at {
            self.schedule.insert(turn, key.clone());
            self.next_turn += 1;
        }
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

    pub(crate) fn advance(&mut self) {
        self.tick += 1;
    }

    /// It stays next until it is scheduled anew or set aside.
    pub(crate) fn next_due(&self, is_over: impl Fn(&Wait) -> bool) -> Option<MachineKey> {
        self.schedule.next(self.tick, is_over).cloned()
    }

    pub(crate) fn set_aside(&mut self, key: &MachineKey, wait: Wait) {
        if let Some(turn) = self.machines.get(key).and_then(|machine| machine.wake_at) {
            self.schedule.set_aside(turn, Some(wait));
        }
    }

    /// Sets a machine aside until it is woken, or one of these changes.
    pub(crate) fn sleep(&mut self, key: &MachineKey, watched: Vec<Watch>) {
        if let Some(turn) = self.machines.get(key).and_then(|machine| machine.wake_at) {
            self.schedule.sleep(turn, watched);
        }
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
