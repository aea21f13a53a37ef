//! How a machine is getting on.

use anyhow::Result;
use craftbox::{Machine, MachineState, Position, Recipe, RuntimeError, Stop, WorldError};

use super::Console;
use super::stalls::Stall;
use crate::faults::FaultCounts;
use crate::matching;

/// Every [`Condition::status`].
pub const STATUSES: [&str; 15] = [
    "working",
    "ready",
    "no-input",
    "no-recipe",
    "no-power",
    "no-room",
    "no-tool",
    "paused",
    "closed",
    "waiting",
    "refused",
    "fault",
    "disabled",
    "quarantined",
    "other",
];

pub struct Condition {
    pub status: &'static str,
    /// `None` for a machine that is at work, is ready, or is merely empty.
    pub stall: Option<Stall>,
    pub progress: Option<f64>,
    pub ticks_left: Option<u64>,
    pub speed: f64,
}

/// Whether the machine is no more than slots and recipes.
fn is_plain(machine: &Machine, state: &MachineState, matches: &[&Recipe]) -> bool {
    let is_bare = machine.tanks().is_empty() && machine.slot_groups().is_empty() && machine.handler().is_none();
    let is_untouched = !state.is_paused() && !state.is_locked() && state.speed_factor() == 1.0;
    is_bare && is_untouched && machine.speed() == 1.0 && !matches.iter().any(|recipe| recipe.is_closed())
}

impl Console {
    /// Asking the library about an idle machine may call mods, and a look at a plain machine has never done that.
    /// Its reasons come from its last try.
    pub fn condition(&mut self, position: Position) -> Result<Condition> {
        let (catalog, block) = (self.world.catalog(), self.world.require_block(position)?);
        let state = block.machine_key().and_then(|key| self.world.state().machine(&key));
        let (machine, state) =
            catalog.machine(block.id().as_str()).zip(state).ok_or(WorldError::NotMachine(position))?;
        let matches = matching::matches(catalog, machine, block.inputs(), &[]).unwrap_or_default();
        let (is_plain, noted) = (is_plain(machine, state, &matches), self.stalls.explain(&self.world, block));
        let is_empty = block.inputs().iter().all(Option::is_none);
        if is_plain && state.job().is_none() {
            let idle = if is_empty && matches.is_empty() { "no-input" } else { "ready" };
            let status = noted.as_ref().map_or(idle, |stall| stall.reason);
            return Ok(Condition { status, stall: noted, progress: None, ticks_left: None, speed: 1.0 });
        }

        let lock = state.choice().filter(|_| state.is_locked()).cloned();
        let before = FaultCounts::of(self.world.runtime());
        let status = self.world.status(position)?;
        let fault = before.since(self.world.runtime()).pop().map(|fault| Stall::of(&RuntimeError::Fault(fault)));
        let stall = match &status.stop {
            _ if is_plain => noted,
            Some(Stop::NoInput(None)) if is_empty => None,
            Some(stop @ Stop::NoInput(None)) => {
                let stall = Stall::stopped(stop);
                let cause = lock.map(|recipe| format!("it is locked to `{recipe}`, which its inputs do not match"));
                Some(Stall { cause: cause.unwrap_or(stall.cause), ..stall })
            }
            // The last try tells a refusal from a mod that failed or is switched off, and names the mod.
            Some(stop @ Stop::Refused(cause)) => {
                fault.or(noted.filter(|noted| noted.cause == cause.to_string())).or_else(|| Some(Stall::stopped(stop)))
            }
            stop => stop.as_ref().map(Stall::stopped),
        };
        let word = match (&stall, &status.stop, status.ticks_left) {
            (Some(stall), ..) => stall.reason,
            (_, Some(Stop::NoInput(_)), _) => "no-input",
            (_, _, Some(1..)) => "working",
            _ => "ready",
        };
        Ok(Condition {
            status: word,
            stall,
            progress: status.progress,
            ticks_left: status.ticks_left,
            speed: status.speed,
        })
    }
}
