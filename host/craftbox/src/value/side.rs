//! The two ends of a connection.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Where a mod runs, or which end of a connection a program is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// Both ends, or a game that is played alone.
    #[default]
    Both,
    /// The player's end.
    Client,
    /// The end that has authority.
    Server,
}

impl Side {
    pub(crate) const NAMES: [(&str, Self); 3] =
        [("both", Self::Both), ("client", Self::Client), ("server", Self::Server)];

    /// Whether a mod of the `other` side may know of a mod of this one. If any could, peers would
    /// define different things.
    pub(crate) fn is_seen_from(self, other: Self) -> bool {
        self == Self::Both || self == other
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].0)
    }
}
