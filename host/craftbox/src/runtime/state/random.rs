//! The random generator. Saves depend on it, so it never changes.

const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64 (Steele, Lea and Flood, 2014).
#[derive(Debug, Clone, Default)]
pub(crate) struct Stream {
    state: u64,
    pub was_drawn: bool,
}

impl Stream {
    /// Each of `parts` in turn is XORed into the next output, which becomes the state.
    pub fn new(seed: u64, parts: impl IntoIterator<Item = u64>) -> Self {
        let state = parts.into_iter().fold(seed, |state, part| Self { state, was_drawn: false }.next() ^ part);
        Self { state: Self { state, was_drawn: false }.next(), was_drawn: false }
    }

    /// A stream that has nothing to do with this one, and leaves it as it is.
    pub fn branch(&self) -> Self {
        Self::new(self.state, [u64::MAX])
    }

    pub fn next(&mut self) -> u64 {
        self.was_drawn = true;
        self.state = self.state.wrapping_add(GOLDEN_GAMMA);
        let z = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// Uniform below `bound`, by Lemire's multiply and reject.
    pub fn below(&mut self, bound: u64) -> u64 {
        loop {
            let product = u128::from(self.next()) * u128::from(bound);
            if product as u64 >= bound || product as u64 >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }

    pub fn happens(&mut self, chance: f64) -> bool {
        ((self.next() >> 11) as f64) < chance * (1u64 << 53) as f64
    }
}

/// A number for a position that says nothing of where it is.
pub(crate) fn scatter(position: [i32; 3]) -> u64 {
    let [x, y, z] = position.map(|each| u64::from(each.cast_unsigned()));
    lot(x << 32 | y, z)
}

/// What `who` draws in one tick. It needs no stream, so there is none to save.
pub(crate) fn lot(who: u64, tick: u64) -> u64 {
    Stream::new(who, [tick]).state
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_the_published_splitmix64_outputs() {
        let mut stream = Stream { state: 1_234_567, was_drawn: false };
        assert_eq!([stream.next(), stream.next()], [6_457_827_717_110_365_317, 3_203_168_211_198_807_973]);
    }
}
