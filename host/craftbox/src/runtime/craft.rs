//! Using a machine by hand, and delivering what a job holds.

use super::commit::Crafted;
use super::error::RuntimeError;
use super::key::MachineKey;
use super::state::{Context, State};
use super::{Runtime, machine_of};
use crate::value::Stack;

impl Runtime {
    /// [Delivers](Self::deliver) any finished job, then plans and commits. `None` if the inputs
    /// give nothing, or if delivering has left no room for more. After an error nothing has been delivered.
    pub fn craft(
        &mut self,
        state: &mut State,
        key: &MachineKey,
        inputs: &mut [Option<Stack>],
        outputs: &mut [Option<Stack>],
        context: &Context,
    ) -> Result<Option<Crafted>, RuntimeError> {
        self.check_use(state, key, context)?;
        let machine = state.known_machine(key)?;
        let finished = machine.job.as_ref().filter(|job| job.is_done());
        let before = finished.map(|job| (job.clone(), machine.equipment().cloned(), outputs.to_vec()));
        let result = self.deliver(state, key, outputs).and_then(|_| {
            match self.guests.decide(&self.catalog, state, state.known_machine(key)?, inputs, context) {
                Ok(Some(writes)) => self.carry_out(state, key, context, writes, (inputs, outputs), 0).map(Some),
                Ok(None) => Ok(None),
                Err(no_plan) => no_plan.by_hand(),
            }
        });
        let (Err(error), Some((job, equipment, slots))) = (&result, before) else { return result };
        let machine = state.machine_mut(key)?;
        let has_delivered = *slots != *outputs || equipment.as_ref() != machine.equipment();
        // Undoing it for these would keep the job's outputs in the machine for ever.
        if has_delivered && matches!(error, RuntimeError::Busy | RuntimeError::OutputFull | RuntimeError::Stopped(_)) {
            return Ok(None);
        }
        outputs.clone_from_slice(&slots);
        equipment.into_iter().for_each(|equipment| *machine.equipment_mut() = equipment);
        machine.job = Some(job);
        result
    }

    /// Crafts up to `most` times, exactly as that many calls of [`craft`](Self::craft) would, and
    /// says how many. It stops when the inputs give nothing or the machine has a job; an error
    /// stops it too, and is returned only if nothing was crafted.
    pub fn craft_many(
        &mut self,
        state: &mut State,
        key: &MachineKey,
        inputs: &mut [Option<Stack>],
        outputs: &mut [Option<Stack>],
        context: &Context,
        most: u32,
    ) -> Result<u32, RuntimeError> {
        for done in 0..most {
            match self.craft(state, key, inputs, outputs, context) {
                Ok(Some(Crafted::Delivered)) => {}
                Ok(Some(_)) => return Ok(done + 1),
                Err(error) if done == 0 => return Err(error),
                Ok(None) | Err(_) => return Ok(done),
            }
        }
        Ok(most)
    }

    /// Moves what fits of a finished job into `outputs` and its tanks, and says whether the machine is then
    /// free. [`tick`](Self::tick) does this for the machines that it wakes.
    pub fn deliver(
        &mut self,
        state: &mut State,
        key: &MachineKey,
        outputs: &mut [Option<Stack>],
    ) -> Result<bool, RuntimeError> {
        let machine = state.known_machine(key)?;
        // A job that ended out of reach waits for a tick, which tells the mods first.
        if machine.job.as_ref().is_none_or(|job| !job.is_done() || job.details().is_unannounced) {
            return Ok(machine.job.is_none());
        }
        let kind = machine_of(&self.catalog, machine)?;
        Ok(state.machine_mut(key)?.deliver(&self.catalog, kind, outputs))
    }
}
