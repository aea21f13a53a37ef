//! Data in serde formats: plain values where people read them, canonical bytes elsewhere.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{BYTES_KEY, Data, Value};
use crate::value::id::Id;

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return self.to_bytes().serialize(serializer);
        }
        match self {
            Self::Flag(flag) => flag.serialize(serializer),
            Self::Integer(integer) => integer.serialize(serializer),
            Self::Float(float) => float.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::Bytes(bytes) => serializer.collect_map([(BYTES_KEY, bytes)]),
            Self::List(list) => list.serialize(serializer),
            Self::Map(map) => map.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return Self::from_bytes(&Vec::deserialize(deserializer)?).map_err(de::Error::custom);
        }
        let Unchecked(mut value) = Unchecked::deserialize(deserializer)?;
        value.settle().map_err(de::Error::custom)?;
        Ok(value)
    }
}

/// A value whose limits are checked once, by whoever reads the outermost.
struct Unchecked(Value);

impl<'de> Deserialize<'de> for Unchecked {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor).map(Self)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a flag, number, text, list or map")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, integer: i64) -> Result<Value, E> {
        Ok(integer.into())
    }

    fn visit_u64<E: de::Error>(self, integer: u64) -> Result<Value, E> {
        i64::try_from(integer).map(Value::Integer).map_err(|_| E::custom(format!("{integer} is too large")))
    }

    fn visit_f64<E>(self, float: f64) -> Result<Value, E> {
        Ok(float.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<Value, A::Error> {
        let mut list = Vec::new();
        while let Some(Unchecked(element)) = elements.next_element()? {
            list.push(element);
        }
        Ok(Value::List(list))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut map = BTreeMap::new();
        while let Some(key) = entries.next_key::<String>()? {
            if key == BYTES_KEY && map.is_empty() {
                let bytes = entries.next_value()?;
                return match entries.next_key::<String>()? {
                    None => Ok(Value::Bytes(bytes)),
                    Some(_) => Err(de::Error::custom(format!("`{BYTES_KEY}` must stand alone"))),
                };
            }
            map.insert(key, entries.next_value::<Unchecked>()?.0);
        }
        Ok(Value::Map(map))
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_map(self.iter())
        } else {
            self.to_bytes().serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            let entries = BTreeMap::<Id, Unchecked>::deserialize(deserializer)?;
            Self::from_entries(entries.into_iter().map(|(key, value)| (key, value.0)))
        } else {
            Self::from_bytes(&Vec::deserialize(deserializer)?)
        }
        .map_err(de::Error::custom)
    }
}
