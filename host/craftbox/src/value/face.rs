//! The six faces of a block.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A place in the world: x, y and z, in blocks.
pub type Position = [i32; 3];

/// One of a block's six faces, or the direction in which it looks. Up is towards greater y, south towards greater z, and
/// east towards greater x.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Face {
    Down,
    Up,
    /// The way in which a block faces until it is turned.
    #[default]
    North,
    South,
    West,
    East,
}

impl Face {
    /// All six.
    pub const ALL: [Self; 6] = [Self::Down, Self::Up, Self::North, Self::South, Self::West, Self::East];

    /// Such as `north`.
    pub fn name(self) -> &'static str {
        ["down", "up", "north", "south", "west", "east"][self as usize]
    }

    /// The face that has this [name](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|face| face.name() == name)
    }

    /// The one on the other side.
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// The position that touches this face of the block at `position`, unless the world ends there.
    pub fn step(self, mut position: Position) -> Option<Position> {
        let (axis, step) = [(1, -1), (1, 1), (2, -1), (2, 1), (0, -1), (0, 1)][self as usize];
        position[axis] = position[axis].checked_add(step)?;
        Some(position)
    }

    /// The positions that touch a block, each with the face that it touches.
    pub fn around(position: Position) -> impl Iterator<Item = (Self, Position)> {
        Self::ALL.into_iter().filter_map(move |face| Some((face, face.step(position)?)))
    }
}

impl fmt::Display for Face {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
