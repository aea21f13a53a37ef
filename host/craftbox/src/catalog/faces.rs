//! Sets of faces, as definitions name them.

use serde::{Serialize, Serializer};

use crate::value::Face;

/// Some of a block's faces, a bit for each in the order of [`Face::ALL`]. In a definition it may also hold faces that
/// turn with the block, and the block itself.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Faces(u16);

impl Faces {
    const FRONT: Self = Self(1 << 6);
    const BACK: Self = Self(1 << 7);
    const LEFT: Self = Self(1 << 8);
    const RIGHT: Self = Self(1 << 9);
    pub const OWN: Self = Self(1 << 10);
    pub const ALL: Self = Self(0b11_1111);
    /// Those that stand for several come first.
    pub const NAMES: [(&str, Self); 13] = [
        ("all", Self::ALL),
        ("sides", Self(0b11_1100)),
        ("down", Self::of(Face::Down)),
        ("up", Self::of(Face::Up)),
        ("north", Self::of(Face::North)),
        ("south", Self::of(Face::South)),
        ("west", Self::of(Face::West)),
        ("east", Self::of(Face::East)),
        ("front", Self::FRONT),
        ("back", Self::BACK),
        ("left", Self::LEFT),
        ("right", Self::RIGHT),
        ("self", Self::OWN),
    ];

    pub const fn of(face: Face) -> Self {
        Self(1 << face as u16)
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether it names at most one neighbour, so that whoever places the block chooses which.
    pub fn is_aimed(self) -> bool {
        (self.0 & !Self::OWN.0).count_ones() <= 1
    }

    /// The faces that it means on a block which looks this way. Left and right are the block's own, and are west and
    /// east if it looks up or down.
    pub fn turned(self, facing: Face) -> Self {
        let left = match facing {
            Face::South => Face::East,
            Face::West => Face::South,
            Face::East => Face::North,
            Face::North | Face::Up | Face::Down => Face::West,
        };
        let turning = [
            (Self::FRONT, facing),
            (Self::BACK, facing.opposite()),
            (Self::LEFT, left),
            (Self::RIGHT, left.opposite()),
        ];
        let fixed = Self(self.0 & (Self::ALL.0 | Self::OWN.0));
        turning.into_iter().filter(|(each, _)| self.meets(*each)).fold(fixed, |all, (_, face)| all.and(Self::of(face)))
    }
}

impl Serialize for Faces {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut names, mut left) = (Vec::new(), self.0);
        for (name, Self(bits)) in Self::NAMES {
            if left & bits == bits {
                names.push(name);
                left &= !bits;
            }
        }
        names.serialize(serializer)
    }
}
