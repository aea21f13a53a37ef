//! A state as named records. Each is a stored form, followed by its sections if it has any.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;

use super::sections::Sections;
use super::{HEADER, StateError, Stored, v1};
use crate::runtime::state::State;
use crate::runtime::state::changes::Record;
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

impl State {
    fn all_records(&self) -> BTreeSet<Record> {
        let mut records: BTreeSet<_> = self.identities.keys().copied().map(Record::Identity).collect();
        records.extend(self.machines.values().map(|machine| Record::Machine(machine.serial, machine.key.clone())));
        for (id, state) in &self.mods {
            records.insert(Record::Mod(id.clone()));
            records.extend(state.bucket.values.keys().map(|key| Record::Value(id.clone(), key.clone())));
        }
        records
    }

    fn bytes(&self, record: &Record) -> Option<Vec<u8>> {
        let mut sections = Sections::default();
        let bytes = match record {
            Record::Identity(id) => encode(&self.stored_identity(*id, &mut sections)?),
            Record::Machine(serial, key) => {
                let machine = self.machines.get(key).filter(|machine| machine.serial == *serial)?;
                encode(&machine.stored_with(&mut sections))
            }
            Record::Mod(id) => encode(&self.stored_mod(id, &mut sections)?),
            Record::Value(id, key) => encode(self.mods.get(id)?.bucket.values.get(key)?),
        };
        Some(with_sections(bytes, &sections))
    }

    fn encoded<'a>(&self, records: impl IntoIterator<Item = &'a Record>) -> Vec<(String, Option<Vec<u8>>)> {
        // From here on, `mark_saved` has to leave later changes alone.
        self.revision();
        let mut sections = Sections::default();
        let header = encode(&self.stored_header(&mut sections));
        let mut all = vec![(HEADER.into(), Some(with_sections(header, &sections)))];
        all.extend(records.into_iter().map(|record| (record.name(), self.bytes(record))));
        all
    }

    /// The records that are not known to be stored: names with their bytes, or with `None` for a record to delete.
    /// Until a save has succeeded, that is all of them.
    ///
    /// This is for a game that saves into a database. Write them in one transaction, on any thread, and then call
    /// [`mark_saved_up_to`](Self::mark_saved_up_to). If the write fails, do nothing: the next call gives them again.
    pub fn changes(&self) -> Vec<(String, Option<Vec<u8>>)> {
        if self.changed.has_been_saved() {
            return self.encoded(self.changed.records());
        }
        let mut records = self.all_records();
        // A first write may be under way, and hold records that have been deleted since.
        records.extend(self.changed.records().cloned());
        self.encoded(&records)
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
                ["machine", _] => machines.push(decoder.read_named(name, bytes, |machine: &v1::MachineState| {
                    Record::Machine(machine.serial, machine.key.clone())
                })?),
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
