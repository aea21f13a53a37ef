//! [`State`] as stored: whole through serde, or as separate records of which only the changed ones
//! need writing.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::storage::Bucket;
use super::{MachineState, Notice, State};
use crate::catalog::Fingerprint;
use crate::runtime::identity::{Identity, IdentityId};
use crate::runtime::key::MachineKey;
use crate::value::{Format, HashSet, Value, encode, quoted};

/// No real world counts this far, and arithmetic on counters below it cannot overflow.
const MAX_COUNTER: u64 = 1 << 62;
const HEADER: &str = "header";

/// Stored state that cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the saved state is unusable: {0}")]
pub struct StateError(String);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Record {
    Identity(IdentityId),
    Machine(u64, MachineKey),
    Mod(Arc<str>),
    Value(Arc<str>, String),
}

impl Record {
    fn name(&self) -> String {
        match self {
            Self::Identity(id) => format!("identity/{id}"),
            Self::Machine(serial, _) => format!("machine/{serial}"),
            Self::Mod(id) => format!("mod/{id}"),
            Self::Value(id, key) => format!("value/{id}/{key}"),
        }
    }
}

/// The records changed since the last save. Before the first there is no need to list them.
#[derive(Debug, Clone, Default)]
pub(super) struct Changed(Option<BTreeSet<Record>>);

impl Changed {
    pub fn mark(&mut self, record: impl FnOnce() -> Record) {
        if let Some(records) = &mut self.0 {
            records.insert(record());
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: Format<1>,
    seed: u64,
    tick: u64,
    next_serial: u64,
    next_turn: u64,
    fingerprint: Fingerprint,
}

#[derive(Serialize, Deserialize)]
struct StoredMod {
    id: Arc<str>,
    version: Option<String>,
    draws: u64,
    backlog: VecDeque<Notice>,
    timers: BTreeMap<String, u64>,
}

#[derive(Serialize, Deserialize)]
struct Stored<M, V> {
    header: Header,
    identities: Vec<Identity>,
    machines: Vec<M>,
    mods: Vec<StoredMod>,
    /// A mod's id, a key and its value.
    values: Vec<(Arc<str>, String, V)>,
}

fn decode<T: DeserializeOwned>(name: &str, bytes: &[u8]) -> Result<T, StateError> {
    postcard::from_bytes(bytes).map_err(|error| StateError(format!("the record {} is damaged: {error}", quoted(name))))
}

/// Under any name but its own a record would never be overwritten, and the next save would hold it twice.
fn decode_named<T: DeserializeOwned>(name: &str, bytes: &[u8], record: fn(&T) -> Record) -> Result<T, StateError> {
    Some(decode(name, bytes)?)
        .filter(|value| record(value).name() == name)
        .ok_or_else(|| StateError(format!("the record {} holds what belongs to another", quoted(name))))
}

impl State {
    fn header(&self) -> Header {
        Header {
            format: Format,
            seed: self.seed,
            tick: self.tick,
            next_serial: self.next_serial,
            next_turn: self.next_turn,
            fingerprint: self.fingerprint,
        }
    }

    fn stored_mod(&self, id: &Arc<str>) -> Option<StoredMod> {
        let state = self.mods.get(id)?;
        let (version, backlog, timers) = (state.version.clone(), state.backlog.clone(), state.bucket.timers.clone());
        Some(StoredMod { id: id.clone(), version, draws: state.draws, backlog, timers })
    }

    fn values(&self) -> impl Iterator<Item = (Arc<str>, String, &Value)> {
        self.mods
            .iter()
            .flat_map(|(id, state)| state.bucket.values.iter().map(|(key, value)| (id.clone(), key.clone(), value)))
    }

    fn all_records(&self) -> BTreeSet<Record> {
        let identities = self.identities.keys().copied().map(Record::Identity);
        let machines = self.machines.values().map(|machine| Record::Machine(machine.serial, machine.key.clone()));
        let values = self.values().map(|(id, key, _)| Record::Value(id, key));
        identities.chain(machines).chain(self.mods.keys().cloned().map(Record::Mod)).chain(values).collect()
    }

    fn bytes(&self, record: &Record) -> Option<Vec<u8>> {
        match record {
            Record::Identity(id) => self.identities.get(id).map(encode),
            Record::Machine(serial, key) => {
                self.machines.get(key).filter(|machine| machine.serial == *serial).map(encode)
            }
            Record::Mod(id) => self.stored_mod(id).as_ref().map(encode),
            Record::Value(id, key) => self.mods.get(id).and_then(|state| state.bucket.values.get(key)).map(encode),
        }
    }

    /// The records to write since [`mark_saved`](Self::mark_saved), or all if that was never
    /// called: names with their bytes, or with `None` for a record to delete.
    ///
    /// This is for a game that saves into a database. Write them in one transaction.
    pub fn changes(&self) -> Vec<(String, Option<Vec<u8>>)> {
        self.changed.0.as_ref().map_or_else(|| self.encoded(&self.all_records()), |changed| self.encoded(changed))
    }

    /// All records, for a new file.
    ///
    /// ```
    /// use craftbox::State;
    ///
    /// assert_eq!(State::from_records(State::new(7).records())?.seed(), 7);
    /// # Ok::<(), craftbox::StateError>(())
    /// ```
    pub fn records(&self) -> Vec<(String, Vec<u8>)> {
        self.encoded(&self.all_records()).into_iter().filter_map(|(name, bytes)| Some((name, bytes?))).collect()
    }

    fn encoded(&self, records: &BTreeSet<Record>) -> Vec<(String, Option<Vec<u8>>)> {
        std::iter::once((HEADER.into(), Some(encode(&self.header()))))
            .chain(records.iter().map(|record| (record.name(), self.bytes(record))))
            .collect()
    }

    /// Says that the [`changes`](Self::changes) are safely stored.
    pub fn mark_saved(&mut self) {
        self.changed.0 = Some(BTreeSet::new());
    }

    /// Reads back what [`records`](Self::records) and [`changes`](Self::changes) gave, in any order.
    pub fn from_records(records: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<Self, StateError> {
        let records: Vec<_> = records.into_iter().collect();
        let (_, header) =
            records.iter().find(|(name, _)| name == HEADER).ok_or(StateError("it has no header".into()))?;
        Format::<1>::check(decode(HEADER, header)?).map_err(StateError)?;
        let mut stored = Stored {
            header: decode(HEADER, header)?,
            identities: vec![],
            machines: vec![],
            mods: vec![],
            values: vec![],
        };
        for (name, bytes) in &records {
            match name.splitn(3, '/').collect::<Vec<_>>()[..] {
                [HEADER] => {}
                ["identity", _] => {
                    stored.identities.push(decode_named(name, bytes, |who: &Identity| Record::Identity(who.id))?)
                }
                ["machine", _] => stored
                    .machines
                    .push(decode_named(name, bytes, |m: &MachineState| Record::Machine(m.serial, m.key.clone()))?),
                ["mod", _] => stored.mods.push(decode_named(name, bytes, |m: &StoredMod| Record::Mod(m.id.clone()))?),
                ["value", id, key] => stored.values.push((id.into(), key.into(), decode(name, bytes)?)),
                _ => return Err(StateError(format!("it has the unknown record {}", quoted(name)))),
            }
        }
        let mut state = Self::restore(stored)?;
        state.mark_saved();
        Ok(state)
    }

    fn restore(stored: Stored<MachineState, Value>) -> Result<Self, StateError> {
        let Header { seed, tick, next_serial, next_turn, fingerprint, .. } = stored.header;
        let counters = stored.machines.iter().map(|machine| machine.crafts).chain(stored.mods.iter().map(|m| m.draws));
        if counters.chain([tick, next_serial, next_turn]).any(|counter| counter > MAX_COUNTER) {
            return Err(StateError("a counter is impossibly large".into()));
        }
        let mut state = Self { tick, next_serial, next_turn, fingerprint, ..Self::new(seed) };
        for identity in stored.identities {
            if let Some(twice) = state.identities.insert(identity.id, identity.into()) {
                return Err(StateError(format!("the identity {} is there twice", twice.id)));
            }
        }

        let mut buckets = BTreeMap::<_, Bucket>::new();
        for StoredMod { id, version, draws, backlog, timers } in stored.mods {
            let restored = state.mods.entry(id.clone()).or_default();
            (restored.version, restored.draws, restored.backlog) = (version, draws, backlog);
            buckets.entry(id).or_default().timers = timers;
        }
        for (id, key, value) in stored.values {
            buckets.entry(id).or_default().values.insert(key, value);
        }
        for (id, bucket) in buckets {
            let restored = state.mods.entry(id).or_default();
            restored.remember(&bucket, None);
            restored.bucket = Arc::new(bucket);
        }

        let mut serials = HashSet::default();
        for machine in stored.machines {
            if machine.serial >= next_serial
                || !serials.insert(machine.serial)
                || state.machines.contains_key(&machine.key)
            {
                return Err(StateError(format!("the machine {} has another's key or serial", machine.key)));
            }
            for (id, bucket) in &machine.storage {
                state.mods.entry(id.clone()).or_default().remember(bucket, Some(&machine));
            }
            if machine.wake_at.is_some_and(|at| at.1 >= next_turn || !state.schedule.insert(at, machine.key.clone())) {
                return Err(StateError(format!("the machine {} has another's turn", machine.key)));
            }
            state.machines.insert(machine.key.clone(), machine);
        }
        Ok(state)
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = Stored {
            header: self.header(),
            identities: self.identities().cloned().collect(),
            machines: self.machines(),
            mods: self.mods.keys().filter_map(|id| self.stored_mod(id)).collect(),
            values: self.values().collect(),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for State {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::restore(Stored::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
