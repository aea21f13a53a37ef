//! Sums over blocks, which can be added and taken away.

use smallvec::SmallVec;

/// How often each of a few values occurs.
#[derive(Debug, Clone)]
pub(crate) struct Counts<T>(SmallVec<[(T, i32); 2]>);

impl<T> Default for Counts<T> {
    fn default() -> Self {
        Self(SmallVec::new())
    }
}

impl<T: Copy + PartialEq> Counts<T> {
    pub fn values(&self) -> impl Iterator<Item = T> {
        self.0.iter().map(|&(value, _)| value)
    }

    pub fn add(&mut self, value: T, change: i32) {
        let Some(place) = self.0.iter().position(|(each, _)| *each == value) else {
            return self.0.push((value, change));
        };
        self.0[place].1 += change;
        if self.0[place].1 == 0 {
            self.0.swap_remove(place);
        }
    }
}

/// What some blocks come to. It is the same in whatever order they were added.
#[derive(Debug, Clone)]
pub(crate) struct Tally<T> {
    pub counts: Counts<T>,
    /// A sum over the positions.
    pub checksum: u64,
}

impl<T> Default for Tally<T> {
    fn default() -> Self {
        Self { counts: Counts::default(), checksum: 0 }
    }
}

impl<T: Copy + PartialEq> Tally<T> {
    pub fn blocks(&self) -> usize {
        self.counts.0.iter().map(|&(_, count)| count as usize).sum()
    }

    /// `sign` is 1 or -1.
    pub(super) fn add_block(&mut self, position: [i32; 3], value: T, sign: i32) {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let stir = |sum: u64, each: i32| (sum ^ u64::from(each.cast_unsigned())).wrapping_mul(ODD).rotate_left(29);
        let mark = position.into_iter().fold(ODD, stir).wrapping_mul(ODD);
        self.counts.add(value, sign);
        self.checksum = self.checksum.wrapping_add(mark.wrapping_mul(sign as u64));
    }

    pub(super) fn add(&mut self, other: &Self, sign: i32) {
        other.counts.0.iter().for_each(|&(value, count)| self.counts.add(value, count * sign));
        self.checksum = self.checksum.wrapping_add(other.checksum.wrapping_mul(sign as u64));
    }
}
