//! A state as named records. Each is a stored form, followed by its sections if it has any.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::de::DeserializeOwned;

use super::sections::Sections;
use super::{HEADER, StateError, Stored, v1};
use crate::runtime::state::changes::Record;
use crate::runtime::state::places::Places;
use crate::runtime::state::slab::LentPage;
use crate::runtime::state::{MachineState, Revision, State};
use crate::value::{encode, quoted};

fn damaged(name: &str, error: postcard::Error) -> StateError {
    StateError(format!("the record {} is damaged: {error}", quoted(name)))
}

fn with_sections(mut bytes: Vec<u8>, sections: &Sections) -> Vec<u8> {
    if !sections.is_empty() {
        bytes.extend(encode(sections));
    }
    bytes
}

/// Gathers the sections of the records that it reads.
#[derive(Default)]
struct Decoder(BTreeMap<String, Sections>);

impl Decoder {
    fn read<T: DeserializeOwned>(&mut self, name: &str, bytes: &[u8]) -> Result<T, StateError> {
        let (value, rest) = postcard::take_from_bytes(bytes).map_err(|error| damaged(name, error))?;
        if !rest.is_empty() {
            self.0.insert(name.into(), postcard::from_bytes(rest).map_err(|error| damaged(name, error))?);
        }
        Ok(value)
    }

    /// Under any name but its own a record would never be overwritten, and the next save would hold it twice.
    fn read_named<T: DeserializeOwned>(
        &mut self,
        name: &str,
        bytes: &[u8],
        record: fn(&T) -> Record,
    ) -> Result<T, StateError> {
        let value = self.read(name, bytes)?;
        if record(&value).name() != name {
            return Err(StateError(format!("the record {} holds what belongs to another", quoted(name))));
        }
        Ok(value)
    }
}

/// Records with their bytes, or with `None` for one to delete.
type Encoded = Vec<(Record, Option<Vec<u8>>)>;

impl MachineState {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut sections = Sections::default();
        let bytes = encode(&self.stored_with(&mut sections));
        with_sections(bytes, &sections)
    }
}

fn encode_machine(machine: &MachineState) -> (Record, Option<Vec<u8>>) {
    (Record::Machine(machine.serial), Some(machine.to_bytes()))
}

/// The records of a [`State`] that were not known to be stored at one moment. From [`State::take_changes`].
///
/// Its machines are not yet turned into bytes. That takes far longer than taking them did, and can be done on any thread.
#[must_use]
pub struct Changes {
    revision: Revision,
    header: Vec<u8>,
    others: Encoded,
    machines: Vec<LentPage<MachineState>>,
}

impl Changes {
    /// The moment. Pass it to [`State::mark_saved_up_to`] once the records are stored.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// What [`State::changes`] would have given at that moment.
    pub fn into_records(self) -> Vec<(String, Option<Vec<u8>>)> {
        let Self { header, others: mut records, machines, .. } = self;
        // Each page goes back to the state as soon as it is done.
        machines.into_iter().for_each(|page| records.extend(page.values().map(encode_machine)));
        records.sort_by(|(first, _), (second, _)| first.cmp(second));
        let named = records.into_iter().map(|(record, bytes)| (record.name(), bytes));
        std::iter::once((HEADER.into(), Some(header))).chain(named).collect()
    }
}

impl fmt::Debug for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Changes").field("revision", &self.revision).finish_non_exhaustive()
    }
}

impl State {
    /// But for the machines.
    fn all_records(&self) -> BTreeSet<Record> {
        let mut records: BTreeSet<_> = self.identities.keys().copied().map(Record::Identity).collect();
        for (id, state) in &self.mods {
            records.insert(Record::Mod(id.clone()));
            records.extend(state.bucket.values.keys().map(|key| Record::Value(id.clone(), key.clone())));
        }
        records
    }

    /// The records that are not known to be stored, and the places of such machines.
    fn unsaved(&self) -> (BTreeSet<Record>, Places) {
        // A machine may have been detached, and attached again.
        let is_back = |record: &&Record| matches!(record, Record::Machine(serial) if self.machines.has_serial(*serial));
        let mut records: BTreeSet<_> = self.changed.records().filter(|record| !is_back(record)).cloned().collect();
        if self.changed.has_been_saved() {
            return (records, self.changed.machines());
        }
        // A first write may be under way, and hold records that have been deleted since.
        records.extend(self.all_records());
        (records, self.machines.slab.filled().clone())
    }

    fn bytes(&self, record: &Record) -> Option<Vec<u8>> {
        let mut sections = Sections::default();
        let bytes = match record {
            Record::Identity(id) => encode(&self.stored_identity(*id, &mut sections)?),
            Record::Machine(_) => return None,
            Record::Mod(id) => encode(&self.stored_mod(id, &mut sections)?),
            Record::Value(id, key) => encode(self.mods.get(id)?.bucket.values.get(key)?),
        };
        Some(with_sections(bytes, &sections))
    }

    /// It takes a revision, so that from here on `mark_saved` leaves later changes alone.
    fn without_machines(&self, records: BTreeSet<Record>) -> Changes {
        let mut sections = Sections::default();
        let header = with_sections(encode(&self.stored_header(&mut sections)), &sections);
        let others = records.into_iter().map(|record| (record.clone(), self.bytes(&record))).collect();
        Changes { revision: self.revision(), header, others, machines: Vec::new() }
    }

    fn encoded(&self, records: BTreeSet<Record>, machines: &Places) -> Vec<(String, Option<Vec<u8>>)> {
        let mut changes = self.without_machines(records);
        changes.others.extend(machines.iter().filter_map(|place| self.machine_at(place)).map(encode_machine));
        changes.into_records()
    }

    /// Takes the [`changes`](Self::changes) without turning the machines into bytes, so that the game is hardly held up.
    ///
    /// ```
    /// # let mut state = craftbox::State::new(7);
    /// # fn write_to_database(_: Vec<(String, Option<Vec<u8>>)>) -> std::io::Result<()> { Ok(()) }
    /// let changes = state.take_changes();
    /// let revision = changes.revision();
    /// let writer = std::thread::spawn(move || write_to_database(changes.into_records()));
    /// // The game goes on changing the state here.
    /// if writer.join().is_ok_and(|written| written.is_ok()) {
    ///     state.mark_saved_up_to(revision);
    /// }
    /// ```
    pub fn take_changes(&mut self) -> Changes {
        let (records, machines) = self.unsaved();
        Changes { machines: self.machines.slab.lend(&machines), ..self.without_machines(records) }
    }

    /// The records that are not known to be stored: names with their bytes, or with `None` for a record to delete.
    /// Until a save has succeeded, that is all of them.
    ///
    /// This is for a game that saves into a database. Write them in one transaction, on any thread, and then call
    /// [`mark_saved_up_to`](Self::mark_saved_up_to). If the write fails, do nothing: the next call gives them again.
    pub fn changes(&self) -> Vec<(String, Option<Vec<u8>>)> {
        let (records, machines) = self.unsaved();
        self.encoded(records, &machines)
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
        let all = self.encoded(self.all_records(), self.machines.slab.filled());
        all.into_iter().filter_map(|(name, bytes)| Some((name, bytes?))).collect()
    }

    /// Reads back what [`records`](Self::records) and [`changes`](Self::changes) gave, in any order.
    pub fn from_records(records: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<Self, StateError> {
        let records: Vec<_> = records.into_iter().collect();
        let (_, header) =
            records.iter().find(|(name, _)| name == HEADER).ok_or(StateError("it has no header".into()))?;
        let format = postcard::from_bytes(header).map_err(|error| damaged(HEADER, error))?;
        v1::StateFormat::check(format).map_err(StateError)?;

        // The records of formats 1 and 2 differ only in their sections.
        let mut decoder = Decoder::default();
        let header = decoder.read(HEADER, header)?;
        let (mut identities, mut machines, mut mods, mut values) = (vec![], vec![], vec![], vec![]);
        for (name, bytes) in &records {
            match name.splitn(3, '/').collect::<Vec<_>>()[..] {
                [HEADER] => {}
                ["identity", _] => {
                    identities.push(decoder.read_named(name, bytes, |who: &v1::Identity| Record::Identity(who.id))?);
                }
                ["machine", _] => machines.push(
                    decoder.read_named(name, bytes, |machine: &v1::MachineState| Record::Machine(machine.serial))?,
                ),
                ["mod", _] => {
                    mods.push(decoder.read_named(name, bytes, |each: &v1::StoredMod| Record::Mod(each.id.clone()))?);
                }
                ["value", id, key] => values.push((id.into(), key.into(), decoder.read(name, bytes)?)),
                _ => return Err(StateError(format!("it has the unknown record {}", quoted(name)))),
            }
        }
        let mut state = Self::restore(Stored { header, identities, machines, mods, values, sections: decoder.0 })?;
        state.mark_saved();
        Ok(state)
    }
}
