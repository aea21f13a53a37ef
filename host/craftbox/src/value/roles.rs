//! What tanks and slot groups are for.

use std::fmt;

use serde::Serialize;

/// What a tank is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TankRole {
    /// It is filled from outside, and recipes take from it.
    Input,
    /// Recipes fill it, and it is drained from outside.
    Output,
    /// Both, as in a battery.
    Store,
}

impl TankRole {
    pub(crate) const NAMES: [(&str, Self); 3] =
        [("input", Self::Input), ("output", Self::Output), ("store", Self::Store)];

    /// Whether recipes take from it.
    pub fn supplies(self) -> bool {
        self != Self::Output
    }

    /// Whether recipes fill it.
    pub fn receives(self) -> bool {
        self != Self::Input
    }
}

impl fmt::Display for TankRole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].0)
    }
}

/// What a group of slots is for. Its items never meet a recipe's ingredients.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SlotRole {
    /// Items that are burnt when a job would otherwise have to wait for its draw.
    Fuel,
    /// Items that change the machine's speed, draw and yield. Each slot holds one.
    Upgrade,
    /// An item without which the machine makes nothing, and which each craft may wear.
    Tool,
}

impl SlotRole {
    pub(crate) const NAMES: [(&str, Self); 3] =
        [("fuel", Self::Fuel), ("upgrade", Self::Upgrade), ("tool", Self::Tool)];
}

impl fmt::Display for SlotRole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].0)
    }
}
