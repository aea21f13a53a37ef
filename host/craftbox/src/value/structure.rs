//! How a recipe's inputs lie, and what becomes of them.

use std::fmt;

/// How a recipe's inputs must lie in the grid. Stricter ones sort first, and win ties.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Structure {
    /// Every slot is as defined, counting from the top left. Slots beyond the rows are empty.
    Identical,
    /// On a 3 by 3 grid, the centre matches, and the ring matches at any of its 8 turns.
    Rotating,
    /// The pattern stands anywhere in the grid, and the rest is empty.
    Shaped,
    /// Ingredients and filled slots pair off one to one.
    Shapeless,
    /// Each ingredient has a slot of its own. Other slots are ignored.
    Subset,
}

impl Structure {
    pub(crate) const NAMES: [(&str, Self); 5] = [
        ("identical", Self::Identical),
        ("rotating", Self::Rotating),
        ("shaped", Self::Shaped),
        ("shapeless", Self::Shapeless),
        ("subset", Self::Subset),
    ];

    /// Whether it matters which slot holds what.
    pub fn is_positional(self) -> bool {
        self < Self::Shapeless
    }
}

impl fmt::Display for Structure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].0)
    }
}

/// What a craft does to an ingredient.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Usage {
    /// Uses it up.
    Consume,
    /// Leaves it as it is: a catalyst.
    Keep,
    /// Adds this much damage to it, and destroys it at its maximum: a tool.
    Wear(u32),
}
