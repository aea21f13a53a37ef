//! What stored and sent values have in common: their encoding, and a version at their start.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A version from 1 to `NEWEST`. Any other is refused before the rest is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Format<const NEWEST: u32>(pub u32);

impl<const NEWEST: u32> Format<NEWEST> {
    pub fn check(found: u32) -> Result<Self, String> {
        match NEWEST {
            _ if (1..=NEWEST).contains(&found) => Ok(Self(found)),
            1 => Err(format!("it has format {found}, and this craftbox reads format 1")),
            _ => Err(format!("it has format {found}, and this craftbox reads formats 1 to {NEWEST}")),
        }
    }
}

impl<const NEWEST: u32> Serialize for Format<NEWEST> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(self.0)
    }
}

impl<'de, const NEWEST: u32> Deserialize<'de> for Format<NEWEST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::check(u32::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

/// The postcard encoding, which all our binary formats use.
pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    // Encoding plain values into a `Vec` has no way to fail.
    postcard::to_stdvec(value).unwrap_or_default()
}
