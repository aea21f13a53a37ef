//! What is known about each loaded mod.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::data::Value;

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

/// Something that a mod's manifest must ask for, and that the game may refuse.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Permission {
    /// To refuse crafts, placing, breaking, access and carrying.
    Veto,
    /// To change other mods' content: to edit their recipes, items and machines, and to take over
    /// their ids or an absent mod's storage.
    Edit,
}

impl Permission {
    pub(crate) const NAMES: [(&str, Self); 2] = [("veto", Self::Veto), ("edit", Self::Edit)];
}

impl fmt::Display for Permission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].0)
    }
}

/// A moment at which a guest may ask to be called.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(not(feature = "runtime"), allow(dead_code))]
pub(crate) enum Hook {
    CheckInventory,
    BeforeCraft,
    BeforePlace,
    BeforeBreak,
    Access,
    AfterCraft,
    AfterPlace,
    AfterBreak,
}

impl Hook {
    pub const COUNT: usize = Self::AfterBreak as usize + 1;

    /// Whether its answer can change what happens.
    pub fn decides(self) -> bool {
        self < Self::AfterCraft
    }

    /// Whether refusing is all that it is for.
    pub fn vetoes(self) -> bool {
        self.decides() && self != Self::CheckInventory
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::CheckInventory => "check-inventory",
            Self::BeforeCraft => "before-craft",
            Self::BeforePlace => "before-place",
            Self::BeforeBreak => "before-break",
            Self::Access => "access",
            Self::AfterCraft => "after-craft",
            Self::AfterPlace => "after-place",
            Self::AfterBreak => "after-break",
        }
    }
}

/// A loaded mod, game or data pack.
#[derive(Debug, Clone)]
pub struct ModInfo {
    pub(crate) id: Arc<str>,
    pub(crate) version: String,
    pub(crate) name: Option<String>,
    pub(crate) description: Option<String>,
    pub(crate) renamed_from: Vec<Arc<str>>,
    pub(crate) side: Side,
    pub(crate) has_code: bool,
    pub(crate) is_data_pack: bool,
    pub(crate) permissions: BTreeSet<Permission>,
    pub(crate) settings: BTreeMap<String, Value>,
}

impl ModInfo {
    /// Its id, which is also its prefix.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its semantic version. A data pack has none, and gives `0.0.0`.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// What players call it, if it says.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// What it is for, if it says.
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }

    /// The ids that it used to have.
    pub fn renamed_from(&self) -> impl Iterator<Item = &str> {
        self.renamed_from.iter().map(AsRef::as_ref)
    }

    /// Where it runs.
    pub fn side(&self) -> Side {
        self.side
    }

    /// Whether it has a WebAssembly component.
    pub fn has_code(&self) -> bool {
        self.has_code
    }

    /// Whether it is a Minecraft data pack.
    pub fn is_data_pack(&self) -> bool {
        self.is_data_pack
    }

    /// Whether it asked for `permission` and the game did not refuse.
    pub fn may(&self, permission: Permission) -> bool {
        self.permissions.contains(&permission)
    }

    /// Its settings, with the game's overrides, sorted by name.
    pub fn settings(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.settings.iter().map(|(name, value)| (name.as_str(), value))
    }
}
