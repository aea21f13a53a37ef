//! An amount that changes by the same in every tick.

use serde::{Deserialize, Serialize};

/// A line counts in the parts of a unit that a job's draw does, so the two agree in every tick.
pub(super) const PARTS: i128 = 1_000_000_000_000;

/// Its amount at a tick is `start + slope × (tick - since)` parts, rounded down to whole units.
#[derive(Debug, Clone, Copy)]
pub(super) struct Line {
    pub since: u64,
    pub start: i128,
    pub slope: i128,
}

/// A line from the packet's tick on. Whole units and parts are apart, since the parts are mostly 0.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct SentLine([(i128, u64); 2]);

impl Line {
    pub fn flat(amount: u64, now: u64) -> Self {
        Self { since: now, start: i128::from(amount) * PARTS, slope: 0 }
    }

    fn parts_at(self, tick: u64) -> i128 {
        self.start.saturating_add(self.slope.saturating_mul(tick.saturating_sub(self.since).into()))
    }

    pub fn at(self, tick: u64) -> u64 {
        (self.parts_at(tick).max(0) / PARTS).try_into().unwrap_or(u64::MAX)
    }

    pub fn sent(self, now: u64) -> SentLine {
        SentLine(
            [self.parts_at(now), self.slope].map(|parts| (parts.div_euclid(PARTS), parts.rem_euclid(PARTS) as u64)),
        )
    }
}

impl SentLine {
    pub fn received(self, now: u64) -> Line {
        let [start, slope] = self.0.map(|(whole, parts)| whole.saturating_mul(PARTS).saturating_add(parts.into()));
        Line { since: now, start, slope }
    }
}

/// Whether they have the same amounts from now on.
impl PartialEq for Line {
    fn eq(&self, other: &Self) -> bool {
        let now = self.since.max(other.since);
        self.slope == other.slope && self.parts_at(now) == other.parts_at(now)
    }
}
