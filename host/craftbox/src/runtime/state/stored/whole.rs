//! A state as one serde value.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::sections::Sections;
use super::{HEADER, Stored, v1};
use crate::runtime::state::State;
use crate::runtime::state::changes::Record;
use crate::value::Format;

impl State {
    fn stored(&self) -> Stored<'_> {
        let mut own = Sections::default();
        let mut stored = Stored {
            header: self.stored_header(&mut own),
            identities: Vec::new(),
            machines: Vec::new(),
            mods: Vec::new(),
            values: Vec::new(),
            sections: BTreeMap::from_iter((!own.is_empty()).then(|| (HEADER.into(), own))),
        };
        for &id in self.identities.keys() {
            let mut own = Sections::default();
            stored.identities.extend(self.stored_identity(id, &mut own));
            if !own.is_empty() {
                stored.sections.insert(Record::Identity(id).name(), own);
            }
        }
        for machine in self.machines() {
            let mut own = Sections::default();
            stored.machines.push(machine.stored_with(&mut own));
            if !own.is_empty() {
                stored.sections.insert(Record::Machine(machine.serial).name(), own);
            }
        }
        for (id, state) in &self.mods {
            let mut own = Sections::default();
            stored.mods.extend(self.stored_mod(id, &mut own));
            if !own.is_empty() {
                stored.sections.insert(Record::Mod(id.clone()).name(), own);
            }
            let values = state.bucket.values.iter();
            stored.values.extend(values.map(|(key, value)| (id.clone(), key.clone(), Cow::Borrowed(value))));
        }
        stored
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut stored = self.stored();
        // Where fields have no names, only the format can say that there is one more.
        if !stored.sections.is_empty() && !serializer.is_human_readable() {
            stored.header.format = Format(2);
        }
        stored.serialize(serializer)
    }
}

struct StoredVisitor;

impl<'de> Visitor<'de> for StoredVisitor {
    type Value = Stored<'static>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a craftbox state")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        Stored::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        fn next<'de, A: SeqAccess<'de>, T: Deserialize<'de>>(fields: &mut A) -> Result<T, A::Error> {
            fields.next_element()?.ok_or_else(|| Error::custom("the state ends too early"))
        }
        let header: v1::Header = next(&mut fields)?;
        let (identities, machines) = (next(&mut fields)?, next(&mut fields)?);
        let (mods, values) = (next(&mut fields)?, next(&mut fields)?);
        let sections = match header.format {
            Format(1) => BTreeMap::new(),
            _ => next(&mut fields)?,
        };
        Ok(Stored { header, identities, machines, mods, values, sections })
    }
}

impl<'de> Deserialize<'de> for State {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const FIELDS: &[&str] = &["header", "identities", "machines", "mods", "values", "sections"];
        Self::restore(deserializer.deserialize_struct("Stored", FIELDS, StoredVisitor)?).map_err(Error::custom)
    }
}
