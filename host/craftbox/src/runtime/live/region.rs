//! A part of the world, such as a client is shown.

use crate::value::Position;

/// A box of positions, both corners included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Region {
    min: Position,
    max: Position,
}

impl Region {
    /// Every position.
    pub const ALL: Self = Self { min: [i32::MIN; 3], max: [i32::MAX; 3] };

    /// The box between any two opposite corners.
    pub fn new(corner: Position, opposite: Position) -> Self {
        Self {
            min: [0, 1, 2].map(|axis| corner[axis].min(opposite[axis])),
            max: [0, 1, 2].map(|axis| corner[axis].max(opposite[axis])),
        }
    }

    /// What is at most `radius` blocks from `centre` along each axis.
    pub fn around(centre: Position, radius: u32) -> Self {
        Self {
            min: centre.map(|along| along.saturating_sub_unsigned(radius)),
            max: centre.map(|along| along.saturating_add_unsigned(radius)),
        }
    }

    /// Whether a position is inside.
    pub fn contains(&self, position: Position) -> bool {
        (0..3).all(|axis| (self.min[axis]..=self.max[axis]).contains(&position[axis]))
    }

    /// Its lowest corner and its highest.
    pub fn corners(&self) -> [Position; 2] {
        [self.min, self.max]
    }

    /// The positions that are in both, if any are.
    pub fn overlap(&self, other: Self) -> Option<Self> {
        let min = [0, 1, 2].map(|axis| self.min[axis].max(other.min[axis]));
        let max = [0, 1, 2].map(|axis| self.max[axis].min(other.max[axis]));
        (0..3).all(|axis| min[axis] <= max[axis]).then_some(Self { min, max })
    }

    /// How many positions it has, or `u64::MAX` if that is more.
    pub fn volume(&self) -> u64 {
        (0..3).fold(1, |volume, axis| volume.saturating_mul(u64::from(self.max[axis].abs_diff(self.min[axis])) + 1))
    }

    /// Each of them.
    pub fn positions(&self) -> impl Iterator<Item = Position> + use<> {
        let Self { min, max } = *self;
        let columns = (min[0]..=max[0]).flat_map(move |x| (min[1]..=max[1]).map(move |y| (x, y)));
        columns.flat_map(move |(x, y)| (min[2]..=max[2]).map(move |z| [x, y, z]))
    }
}
