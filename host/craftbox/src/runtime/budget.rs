//! Whether a mod may be called now.

use super::Guests;
use super::error::{ModStatus, RuntimeError};
use super::state::Wait;

/// What the runtime is in the middle of. Each has a budget of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    BetweenTicks,
    Tick,
    CatchUp,
    /// Steps that are going to be undone, so that no guest may hear of them.
    Trial,
}

impl Guests {
    /// Whether machines are acting by themselves, and not for somebody who waits for an answer.
    pub(super) fn is_ticking(&self) -> bool {
        self.phase != Phase::BetweenTicks
    }

    /// A mod that is not running costs nothing to ask.
    pub(super) fn may_call(&self, guest: usize) -> bool {
        let guest = &self.running[guest];
        let (spent, limits) = (guest.fuel_since_last_tick(), guest.limits());
        let has_fuel = match self.phase {
            Phase::BetweenTicks => limits.fuel_between_ticks == 0 || spent < limits.fuel_between_ticks,
            Phase::Tick => guest.can_afford_call(),
            Phase::CatchUp => spent < limits.fuel_to_catch_up,
            Phase::Trial => false,
        };
        has_fuel || guest.status() != ModStatus::Running
    }

    /// For a call that somebody waits for. In a tick, work that needs a mod has waited for its budget beforehand.
    pub(super) fn check_budget(&self, guest: usize) -> Result<(), RuntimeError> {
        if self.is_ticking() || self.may_call(guest) {
            return Ok(());
        }
        Err(RuntimeError::OverBudget { mod_id: self.running[guest].info().id().into() })
    }

    pub(super) fn is_over(&self, wait: &Wait) -> bool {
        self.running.iter().find(|guest| guest.info().id == *wait.mod_id()).is_none_or(|guest| match wait {
            Wait::Budget(_) => guest.can_afford_call(),
            Wait::Enabling(_) => guest.status() == ModStatus::Running,
        })
    }
}
