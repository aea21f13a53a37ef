//! [`Limits`] through serde.
//!
//! In a binary format the first release wrote twenty numbers, with no length or version, and perhaps amid a game's own
//! data. So limits are still written that way, unless a later one has been changed. Then a mark stands in place of the
//! twentieth, and a list of names and numbers follows.

use std::fmt;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::limits::Limits;

const RELEASED: usize = 20;
/// No game has allowed just this many faults.
const MARK: u64 = u64::from_be_bytes(*b"CBOXmore");
const MORE: &str = "more";

macro_rules! fields {
    ($($name:ident),*) => {
        const NAMES: &[&str] = &[$(stringify!($name)),*];

        /// In the order of the names. A limit that is not listed does not compile.
        fn fields(Limits { $($name),* }: &mut Limits) -> Vec<&mut u64> {
            vec![$($name),*]
        }
    };
}
fields!(
    fuel_to_instantiate,
    fuel_per_init,
    fuel_per_call,
    fuel_per_tick,
    backlog,
    memory_bytes,
    total_memory_bytes,
    stack_bytes,
    handles,
    bytes_per_call,
    definitions,
    definition_bytes,
    storage_bytes,
    log_bytes_per_tick,
    component_bytes,
    text_file_bytes,
    package_bytes,
    package_files,
    package_depth,
    faults,
    reach,
    reads_per_call,
    requests_per_call,
    events_per_call,
    fuel_per_function,
    function_depth,
    compile_work,
    fuel_between_ticks,
    fuel_to_catch_up
);

fn named(limits: &Limits) -> Vec<(&'static str, u64)> {
    NAMES.iter().copied().zip(fields(&mut limits.clone()).into_iter().map(|value| *value)).collect()
}

fn set<E: Error>(limits: &mut Limits, name: &str, value: u64) -> Result<(), E> {
    let place = NAMES.iter().position(|known| *known == name).ok_or_else(|| E::unknown_field(name, NAMES))?;
    *fields(limits)[place] = value;
    Ok(())
}

fn set_all<E: Error>(limits: &mut Limits, more: Vec<(String, u64)>) -> Result<(), E> {
    more.into_iter().try_for_each(|(name, value)| set(limits, &name, value))
}

impl Serialize for Limits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut plain, mut more) = (named(self), None);
        if !serializer.is_human_readable() {
            if plain[RELEASED..] != named(&Self::default())[RELEASED..] || self.faults == MARK {
                more = Some(plain[RELEASED - 1..].to_vec());
                plain[RELEASED - 1].1 = MARK;
            }
            plain.truncate(RELEASED);
        }
        let mut fields = serializer.serialize_struct("Limits", plain.len() + usize::from(more.is_some()))?;
        plain.iter().try_for_each(|(name, value)| fields.serialize_field(name, value))?;
        more.iter().try_for_each(|more| fields.serialize_field(MORE, more))?;
        fields.end()
    }
}

#[derive(Deserialize)]
#[serde(field_identifier)]
enum Key {
    #[serde(rename = "more")]
    More,
    Limit(String),
}

struct LimitsVisitor;

impl<'de> Visitor<'de> for LimitsVisitor {
    type Value = Limits;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("craftbox's limits")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Limits, A::Error> {
        let mut limits = Limits::default();
        while let Some(key) = entries.next_key()? {
            match key {
                Key::More => set_all(&mut limits, entries.next_value()?)?,
                Key::Limit(name) => set(&mut limits, &name, entries.next_value()?)?,
            }
        }
        Ok(limits)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<Limits, A::Error> {
        let mut limits = Limits::default();
        for field in fields(&mut limits).into_iter().take(RELEASED) {
            *field = values.next_element()?.unwrap_or(*field);
        }
        if limits.faults == MARK {
            set_all(&mut limits, values.next_element()?.ok_or_else(|| Error::missing_field(MORE))?)?;
        }
        Ok(limits)
    }
}

impl<'de> Deserialize<'de> for Limits {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Limits", NAMES, LimitsVisitor)
    }
}
