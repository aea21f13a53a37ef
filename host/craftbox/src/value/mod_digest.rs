//! What tells one mod's files from another's.

use std::fmt;
use std::str::FromStr;

use super::parse_error::ParseError;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::text::quoted;

/// A hash of the paths and contents of a mod's files. It is the same for a folder and for any zip of it.
///
/// As text it is 64 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModDigest(pub(crate) [u8; 32]);

impl fmt::Display for ModDigest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&blake3::Hash::from(self.0).to_hex())
    }
}

impl fmt::Debug for ModDigest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for ModDigest {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match blake3::Hash::from_hex(text.trim()) {
            Ok(hash) => Ok(Self(hash.into())),
            Err(_) => Err(ParseError(format!("{} is not a digest, which is 64 hexadecimal digits", quoted(text)))),
        }
    }
}

impl Serialize for ModDigest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() { serializer.collect_str(self) } else { self.0.serialize(serializer) }
    }
}

impl<'de> Deserialize<'de> for ModDigest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
        } else {
            Deserialize::deserialize(deserializer).map(Self)
        }
    }
}
