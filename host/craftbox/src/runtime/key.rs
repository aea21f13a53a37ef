//! How a game names its machines.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::value::quoted;

/// The game's own name for one machine: an entity's number, packed coordinates, a UUID as text.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MachineKey {
    /// A number.
    Number(u64),
    /// Text.
    Text(Arc<str>),
}

impl From<u64> for MachineKey {
    fn from(number: u64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for MachineKey {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl fmt::Display for MachineKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => f.write_str(&quoted(text)),
        }
    }
}
