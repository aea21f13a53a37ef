//! What a mod has to ask the game for.

use std::fmt;

/// Something that a mod's manifest must ask for, and that the game may refuse.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Permission {
    /// To refuse crafts, placing, breaking, access and carrying.
    Veto,
    /// To change other mods' content: to edit their recipes, items and machines, and to take over
    /// their ids or an absent mod's storage.
    Edit,
    /// To change the world from its code: to move, make and use up items, and to place, break and turn blocks, with
    /// the rights of a player or of a block's owner. A mod has it only if the game [grants](crate::Loader::grant) it.
    Act,
}

impl Permission {
    pub(crate) const NAMES: [(&str, Self); 3] = [("veto", Self::Veto), ("edit", Self::Edit), ("act", Self::Act)];
}

impl fmt::Display for Permission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].0)
    }
}
