//! What a player's screen shows of a machine.

use super::error::RuntimeError;
use super::identity::Action;
use super::key::MachineKey;
use super::sandbox::Question;
use super::state::{Context, MachineState, ONE, State};
use super::stop::Stop;
use super::{Runtime, Subject, machine_of};
use crate::catalog::Machine;
use crate::value::Stack;

/// How a machine is getting on. From [`Runtime::status`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Status {
    /// How much of its job is done, from 0 to 1. `None` if it has no job.
    pub progress: Option<f64>,
    /// The ticks of work that its job has left, at its present speed.
    pub ticks_left: Option<u64>,
    /// Its speed, with upgrades and the game's factor.
    pub speed: f64,
    /// Why it is not working. `None` if it is, or is ready to start.
    pub stop: Option<Stop>,
}

impl Runtime {
    /// How far a machine has got, and why it is stopped if it is. It changes nothing.
    ///
    /// For a machine with a job this is plain arithmetic. For one without, it [plans](Self::plan) a craft, which may
    /// call guests. An automatic machine is asked about as it [acts by itself](Context::by_block), and a manual one as
    /// the context's actor would use it.
    pub fn status(
        &mut self,
        state: &State,
        key: &MachineKey,
        inputs: &[Option<Stack>],
        outputs: &[Option<Stack>],
        context: &Context,
    ) -> Result<Status, RuntimeError> {
        let (catalog, now) = (self.catalog.clone(), state.current_tick());
        let machine = state.known_machine(key)?.as_of(now);
        let kind = machine_of(&catalog, &machine)?;
        let recipe =
            machine.job().map_or(machine.choice(), |job| job.recipe()).and_then(|id| catalog.recipe(id.as_str()));
        let equipment = machine.equipment().cloned().unwrap_or_default();
        let speed = equipment.pace(&catalog, kind, recipe).rate as f64 / ONE as f64;
        let Some(job) = machine.job() else {
            let stop = self.why_idle(state, kind, &machine, inputs, outputs, context)?;
            return Ok(Status { progress: None, ticks_left: None, speed, stop });
        };
        let (done, total, ticks_left) = match machine.work() {
            _ if job.is_done() => (1, 1, 0),
            Some(work) => (work.done, work.total, work.ticks_left()),
            None => {
                let (total, left) = (job.done_at().saturating_sub(job.started_at), job.done_at().saturating_sub(now));
                (total.saturating_sub(left), total, left)
            }
        };
        let stop = if job.is_done() { Some(Stop::NoRoom) } else { machine.obstacle(kind) };
        Ok(Status { progress: Some(done as f64 / total.max(1) as f64), ticks_left: Some(ticks_left), speed, stop })
    }

    fn why_idle(
        &mut self,
        state: &State,
        kind: &Machine,
        machine: &MachineState,
        inputs: &[Option<Stack>],
        outputs: &[Option<Stack>],
        context: &Context,
    ) -> Result<Option<Stop>, RuntimeError> {
        let context = if kind.is_automatic() { context.clone().by_itself() } else { context.clone() };
        // An automatic machine needs nobody's leave to use itself.
        let allowed = match kind.is_automatic() {
            true => self.ask_about_use(state, machine, &context),
            false => self.check_use(state, &machine.key, &context),
        };
        match allowed.and_then(|()| self.plan_by_hand(state, &machine.key, inputs, &context)) {
            Ok(Some(plan)) => Ok((!self.has_room(kind, &plan.writes, outputs)).then_some(Stop::NoRoom)),
            Ok(None) if machine.is_locked() || inputs.iter().all(Option::is_none) => Ok(Some(Stop::NoInput(None))),
            Ok(None) => Ok(Some(Stop::NoRecipe)),
            Err(RuntimeError::Stopped(stop)) => Ok(Some(stop)),
            Err(error @ (RuntimeError::Grid(_) | RuntimeError::UnknownIdentity(_))) => Err(error),
            Err(error) => Ok(Some(Stop::Refused(error.phrase()))),
        }
    }

    fn ask_about_use(&mut self, state: &State, machine: &MachineState, context: &Context) -> Result<(), RuntimeError> {
        self.guests.ask(&self.catalog, state, Subject::machine(machine, context), Question::Access(Action::Use))
    }
}
