//! The clock and the random numbers that a guest sees through WASI.

use crate::runtime::state::Stream;

const NANOS_PER_TICK: u64 = 50_000_000;

#[derive(Default)]
pub(super) struct Wasi {
    pub nanos: u64,
    /// Apart from the call's own stream, as runtimes draw from it when an instance happens to be new.
    pub random: Stream,
}

impl Wasi {
    /// Each call starts at its tick's time, so the clock can go back between two calls of one tick. Carrying it over
    /// would make results depend on when an instance was restarted or a world was saved.
    pub fn for_call(tick: u64, random: &Stream) -> Self {
        Self { nanos: tick.saturating_mul(NANOS_PER_TICK), random: random.branch() }
    }

    pub fn pass(&mut self, nanos: u64) -> u64 {
        self.nanos = self.nanos.saturating_add(nanos);
        self.nanos
    }
}
