//! Chooses the line that a client is sent for one amount.
//!
//! Left alone, an amount follows the line of its block's own job. But a cable refills a tank in every tick, so that the
//! job's line is wrong each time. An amount that keeps leaving its own line is therefore sent with the course that it has
//! really taken, and is looked at again in each tick.

use super::line::{Line, PARTS};

/// Two surprises within this many ticks count as steady.
const STEADY_TICKS: u64 = 10;

#[derive(Debug, Clone, Copy)]
pub(super) struct Follower {
    /// As of the latest look.
    own: Line,
    /// It rises with each surprise, and falls by one in each tick.
    unrest: u64,
}

impl Follower {
    pub fn new(own: Line) -> Self {
        Self { own, unrest: 0 }
    }

    /// The line that the client should have, given the one that it has. `own` starts now.
    pub fn follow(&mut self, sent: Line, own: Line) -> Line {
        let (now, before) = (own.since, std::mem::replace(&mut self.own, own));
        let (amount, ticks) = (own.at(now), now.saturating_sub(before.since));
        let is_surprise = ticks > 0 && before.at(now) != amount;
        self.unrest = self.unrest.saturating_sub(ticks);
        if is_surprise {
            self.unrest = (self.unrest + STEADY_TICKS).min(2 * STEADY_TICKS);
        }
        if self.unrest <= STEADY_TICKS {
            own
        } else if sent.at(now) == amount {
            sent
        } else if is_surprise {
            let change = i128::from(amount) - i128::from(before.at(before.since));
            Line { slope: change * PARTS / i128::from(ticks), ..Line::flat(amount, now) }
        } else {
            own
        }
    }
}
