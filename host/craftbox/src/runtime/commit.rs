//! Carrying out a plan, and delivering a job.

use super::error::RuntimeError;
use super::key::MachineKey;
use super::plan::{Moment, Plan};
use super::state::{Context, Job, News, State};
use super::{Runtime, machine_of};
use crate::catalog::{Catalog, Machine, Output, ProcessorExample};
use crate::value::{Hook, Stack};

/// How a committed craft stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Crafted {
    /// Everything is in the output slots.
    Delivered,
    /// The inputs are taken, and the machine has a job that will be done at this tick.
    Started {
        /// When.
        done_at: u64,
    },
    /// It was random, and what was drawn does not all fit. The machine's job holds the rest until
    /// there is room, since refusing would let a player fish for a better roll.
    Held,
}

/// Whether something that the craft might have drawn has room. The roll must play no part in this.
fn has_room_for_some_roll(catalog: &Catalog, kind: &Machine, plan: &Plan, outputs: &[Option<Stack>]) -> bool {
    let declared: Vec<&Output> = match plan.recipe().and_then(|id| catalog.recipe(id.as_str())) {
        Some(recipe) => recipe.outputs().iter().collect(),
        None => kind
            .processor()
            .into_iter()
            .flat_map(|processor| processor.examples())
            .flat_map(ProcessorExample::outputs)
            .collect(),
    };
    let might_be_drawn = |held: &Stack| {
        declared.is_empty()
            || declared.iter().flat_map(|output| output.choices()).any(|(_, stack)| stack.item == held.item)
    };
    outputs
        .iter()
        .any(|slot| slot.as_ref().is_none_or(|held| held.count() < catalog.slot_limit(held) && might_be_drawn(held)))
}

impl Runtime {
    /// Carries out a plan, whole or not at all: inputs, outputs, remainders, wear, storage writes
    /// and the machine's random stream.
    ///
    /// It fails with [`Stale`](RuntimeError::Stale) if anything that the plan read has changed, and
    /// with [`OutputFull`](RuntimeError::OutputFull) if its outputs would not fit now; a random
    /// craft, only if none of the things that it might have drawn would.
    pub fn commit(
        &mut self,
        state: &mut State,
        plan: Plan,
        inputs: &mut [Option<Stack>],
        outputs: &mut [Option<Stack>],
    ) -> Result<Crafted, RuntimeError> {
        let catalog = &self.catalog;
        let machine = state.known_machine(&plan.key)?;
        let read_is_current = |(guest, effects): &(usize, Box<_>)| {
            self.guests.running.get(*guest).is_some_and(|guest| state.is_current(guest.info().id(), machine, effects))
        };
        let is_current = plan.catalog.is(catalog) && plan.moment == Moment::of(state, machine) && machine.job.is_none();
        if !(is_current && *plan.inputs_before == *inputs && plan.effects.iter().all(read_is_current)) {
            return Err(RuntimeError::Stale);
        }
        let made = &plan.settlement.outputs;
        let is_delivered = plan.ticks == 0 && !plan.is_random;
        let has_room = match plan.is_random {
            true => has_room_for_some_roll(catalog, machine_of(catalog, machine)?, &plan, outputs),
            false if is_delivered => catalog.add_all_to_slots(outputs, made),
            false => catalog.add_all_to_slots(&mut outputs.to_vec(), made),
        };
        if !has_room {
            return Err(RuntimeError::OutputFull);
        }

        // Nothing can fail from here on.
        let named = |stacks: &[Stack]| stacks.iter().map(|stack| catalog.name_stack(stack)).collect::<Vec<_>>();
        let Plan { key, context, recipe, ticks, settlement, effects, is_random, .. } = plan;
        let (started_at, done_at) = (state.current_tick(), state.current_tick() + u64::from(ticks));
        let held: Vec<_> = match ticks {
            0 if is_random => {
                settlement.outputs.iter().filter_map(|stack| catalog.add_to_slots(outputs, stack)).collect()
            }
            0 => Vec::new(),
            _ => settlement.outputs.to_vec(),
        };
        for (slot, stack) in settlement.inputs {
            inputs[slot] = stack;
        }
        if let Some((guest, effects)) = effects {
            let info = self.guests.running[guest].info();
            state.apply(&info.id, info.version(), Some(&key), *effects);
        }
        let machine = state.machine_mut(&key)?;
        machine.crafts += 1;
        if ticks > 0 || !held.is_empty() {
            let (inputs, is_done) = (if ticks > 0 { named(&settlement.taken) } else { Vec::new() }, ticks == 0);
            let (recipe, actor) = (recipe.clone(), context.actor);
            machine.job =
                Some(Box::new(Job { recipe, actor, started_at, done_at, is_done, inputs, outputs: named(&held) }));
        }
        if ticks > 0 {
            state.schedule(&key, Some(done_at));
            return Ok(Crafted::Started { done_at });
        }
        if !self.guests.subscribers(Hook::AfterCraft).is_empty() {
            let (kind, news) = (machine.kind.clone(), News::Crafted(recipe, named(&settlement.outputs)));
            self.announce(state, Hook::AfterCraft, news, &kind, &context.machine(key));
        }
        Ok(if held.is_empty() { Crafted::Delivered } else { Crafted::Held })
    }

    /// [Delivers](Self::deliver) any finished job, then plans and commits. `None` if the inputs
    /// give nothing.
    pub fn craft(
        &mut self,
        state: &mut State,
        key: &MachineKey,
        inputs: &mut [Option<Stack>],
        outputs: &mut [Option<Stack>],
        context: &Context,
    ) -> Result<Option<Crafted>, RuntimeError> {
        self.deliver(state, key, outputs)?;
        self.plan(state, key, inputs, context)?.map(|plan| self.commit(state, plan, inputs, outputs)).transpose()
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

    /// Moves what fits of a finished job into `outputs`, and says whether the machine is then
    /// free. [`tick`](Self::tick) does this for the machines that it wakes.
    pub fn deliver(
        &mut self,
        state: &mut State,
        key: &MachineKey,
        outputs: &mut [Option<Stack>],
    ) -> Result<bool, RuntimeError> {
        let machine = state.known_machine(key)?;
        if machine.job.as_ref().is_none_or(|job| !job.is_done) {
            return Ok(machine.job.is_none());
        }
        machine_of(&self.catalog, machine)?;
        let slot = &mut state.machine_mut(key)?.job;
        if let Some(job) = slot {
            job.outputs.retain_mut(|named| {
                self.catalog
                    .add_to_slots(outputs, &self.catalog.resolve_stack(named))
                    .map(|rest| named.count = rest.count)
                    .is_some()
            });
        }
        slot.take_if(|job| job.outputs.is_empty());
        Ok(slot.is_none())
    }
}
