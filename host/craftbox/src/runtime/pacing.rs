//! How much work a tick may do.

use std::time::Instant;

/// Reading the clock takes about as long as one machine's repeat, so it is read only once for so many of those.
const QUICK_STEPS: u64 = 64;

/// Where a tick is to stop, even if work is left. A *step* is one look at a machine, one turn of a mover or a network, or
/// one call for a mod's timer or news.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TickLimit {
    /// It does all that is due.
    #[default]
    Unlimited,
    /// It starts no step after this moment, but for its first. A step that has started is finished.
    Deadline(Instant),
    /// It takes up to so many steps. With the [`cut`](crate::Ticked::cut) of a tick, this repeats that tick exactly.
    Steps(u64),
}

/// Counts a tick's steps. Once it has refused one, it refuses all.
pub(super) struct Pacer {
    limit: TickLimit,
    steps: u64,
    /// The limit need not be looked at before so many steps.
    next_check: u64,
    is_cut: bool,
}

impl Pacer {
    pub fn new(limit: TickLimit) -> Self {
        Self { limit, steps: 0, next_check: 0, is_cut: false }
    }

    pub fn limit(&self) -> TickLimit {
        self.limit
    }

    pub fn cut(&self) -> Option<u64> {
        self.is_cut.then_some(self.steps)
    }

    /// For when there is a step to take.
    pub fn has_time(&mut self) -> bool {
        let (is_over, next_check) = match self.limit {
            TickLimit::Unlimited => (false, u64::MAX),
            TickLimit::Deadline(at) => (self.steps > 0 && Instant::now() >= at, self.steps + QUICK_STEPS),
            TickLimit::Steps(most) => (self.steps >= most, most),
        };
        self.is_cut |= is_over;
        self.next_check = if self.is_cut { 0 } else { next_check };
        !self.is_cut
    }

    /// Counts a step if it may be taken. If it turns out to be slow, call [`took_long`](Self::took_long).
    #[inline]
    pub fn may_step_quickly(&mut self) -> bool {
        let may_step = self.steps < self.next_check || self.has_time();
        self.steps += u64::from(may_step);
        may_step
    }

    pub fn took_long(&mut self) {
        self.next_check = 0;
    }

    pub fn may_step(&mut self) -> bool {
        let may_step = self.may_step_quickly();
        self.took_long();
        may_step
    }

    /// For steps that can no longer be refused.
    pub fn count(&mut self, steps: usize) {
        self.steps += steps as u64;
        self.took_long();
    }
}
