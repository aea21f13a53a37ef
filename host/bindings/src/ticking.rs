//! The limit of a runtime's or a world's ticks.

use std::time::{Duration, Instant};

use craftbox::TickLimit;

use crate::error::{Error, Result};
use crate::plain::Code;

#[derive(Default)]
pub(crate) struct Ticking {
    time: Option<Duration>,
    steps: Option<u64>,
    pub last_cut: Option<u64>,
}

impl Ticking {
    pub fn set(&mut self, microseconds: Option<u64>, steps: Option<u64>) -> Result<()> {
        if microseconds.is_some() && steps.is_some() {
            return Err(Error::new(Code::BadArgument, "give `microseconds` or `steps`, and not both"));
        }
        (self.time, self.steps) = (microseconds.map(Duration::from_micros), steps);
        Ok(())
    }

    /// For a tick that starts now.
    pub fn limit(&self) -> TickLimit {
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        deadline.map(TickLimit::Deadline).or(self.steps.map(TickLimit::Steps)).unwrap_or_default()
    }
}
