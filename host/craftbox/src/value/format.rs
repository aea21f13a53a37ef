//! What stored and sent values have in common: their encoding, and a version at their start.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Serializes as `VERSION`, and refuses any other before the rest is read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Format<const VERSION: u32>;

impl<const VERSION: u32> Format<VERSION> {
    pub fn check(found: u32) -> Result<Self, String> {
        if found == VERSION {
            Ok(Self)
        } else {
            Err(format!("it has format {found}, and this craftbox reads format {VERSION}"))
        }
    }
}

impl<const VERSION: u32> Serialize for Format<VERSION> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(VERSION)
    }
}

impl<'de, const VERSION: u32> Deserialize<'de> for Format<VERSION> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::check(u32::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

/// The postcard encoding, which all our binary formats use.
pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    // Encoding plain values into a `Vec` has no way to fail.
    postcard::to_stdvec(value).unwrap_or_default()
}
