//! Carrying out a plan.

use super::error::RuntimeError;
use super::key::MachineKey;
use super::plan::{Plan, Writes};
use super::rigging::Rigged;
use super::sandbox::Question;
use super::state::{Activity, Context, Equipment, Job, JobDetails, News, Products, State, Work};
use super::stop::Stop;
use super::{Runtime, Subject, machine_of};
use crate::catalog::{Catalog, Machine, Output, ProcessorExample};
use crate::value::{Few, Hook, NamedStack, Stack};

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
fn has_room_for_some_roll(catalog: &Catalog, kind: &Machine, writes: &Writes, outputs: &[Option<Stack>]) -> bool {
    let declared: Vec<&Output> = match writes.recipe.as_ref().and_then(|id| catalog.recipe(id.as_str())) {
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
    /// It fails with [`Stale`](RuntimeError::Stale) if anything that the plan read has changed, or
    /// if its actor would now be refused; and with [`OutputFull`](RuntimeError::OutputFull) if its outputs would not fit now; a random
    /// craft, only if none of the things that it might have drawn would.
    pub fn commit(
        &mut self,
        state: &mut State,
        plan: Plan,
        inputs: &mut [Option<Stack>],
        outputs: &mut [Option<Stack>],
    ) -> Result<Crafted, RuntimeError> {
        let machine = state.known_machine(&plan.key)?;
        let is_current =
            machine.job.is_none() && plan.reads.are_current(&self.catalog, &self.guests, state, machine, inputs);
        match is_current.then(|| self.check_again(state, &plan, inputs)) {
            Some(Ok(())) => {}
            Some(Err(error @ RuntimeError::OverBudget { .. })) => return Err(error),
            _ => return Err(RuntimeError::Stale),
        }
        self.carry_out(state, &plan.key, &plan.context, plan.writes, (inputs, outputs), 0)
    }

    /// Like [`commit`](Self::commit), for a game that keeps plans while blocks may change hands. `context` is the
    /// machine's as it is now, and the plan is stale if it was made with another.
    pub fn commit_with(
        &mut self,
        state: &mut State,
        plan: Plan,
        inputs: &mut [Option<Stack>],
        outputs: &mut [Option<Stack>],
        context: &Context,
    ) -> Result<Crafted, RuntimeError> {
        if plan.context != *context {
            return Err(RuntimeError::Stale);
        }
        self.commit(state, plan, inputs, outputs)
    }

    /// Veto hooks are asked again, as their answers may rest on the clock or on the game's functions.
    fn check_again(&mut self, state: &State, plan: &Plan, inputs: &[Option<Stack>]) -> Result<(), RuntimeError> {
        self.check_use(state, &plan.key, &plan.context)?;
        let recipe = plan.recipe().and_then(|id| self.catalog.recipe(id.as_str()));
        if let Some(recipe) = recipe.filter(|recipe| !state.may_make(plan.context.actor, recipe)) {
            return Err(Stop::Closed(recipe.id().clone()).into());
        }
        let machine = state.known_machine(&plan.key)?;
        recipe.map_or(Ok(()), |recipe| self.guests.ask_game(recipe, machine, &plan.context)).map_err(Stop::Refused)?;
        let Some(craft) = &plan.shown else { return Ok(()) };
        let subject = Subject::machine(machine, &plan.context);
        self.guests.ask(&self.catalog, state, subject, Question::Craft(plan.recipe(), inputs, craft))
    }

    /// Whether the craft may start, as far as the output slots go.
    pub(super) fn has_room(&self, kind: &Machine, writes: &Writes, outputs: &[Option<Stack>]) -> bool {
        match writes.is_random {
            true => has_room_for_some_roll(&self.catalog, kind, writes, outputs),
            false => self.catalog.add_all_to_slots(&mut outputs.to_vec(), &writes.slots.outputs),
        }
    }

    /// For writes that are known to be current. `spare` is work that the job before left over in this tick.
    pub(super) fn carry_out(
        &mut self,
        state: &mut State,
        key: &MachineKey,
        context: &Context,
        writes: Writes,
        (inputs, outputs): (&mut [Option<Stack>], &mut [Option<Stack>]),
        spare: u64,
    ) -> Result<Crafted, RuntimeError> {
        let (catalog, machine) = (&self.catalog, state.known_machine(key)?);
        let made = &writes.slots.outputs;
        let is_delivered = writes.ticks == 0 && !writes.is_random;
        let has_room = match is_delivered {
            true => catalog.add_all_to_slots(outputs, made),
            false if !writes.is_random => catalog.add_all_to_slots(&mut Few::from(&*outputs), made),
            false => self.has_room(machine_of(catalog, machine)?, &writes, outputs),
        };
        if !has_room {
            return Err(RuntimeError::OutputFull);
        }

        // Nothing can fail from here on.
        let named = |stacks: &[Stack]| stacks.iter().map(|stack| catalog.name_stack(stack)).collect::<Vec<_>>();
        let Writes { recipe, is_random, slots: settlement, ticks, storage, rigged, job } = writes;
        self.guests.surprises += u64::from(is_random);
        let (started_at, done_at) = (state.current_tick(), state.current_tick() + u64::from(ticks));
        let held: Vec<_> = match ticks {
            0 if is_random => {
                settlement.outputs.iter().filter_map(|stack| catalog.add_to_slots(outputs, stack)).collect()
            }
            _ => Vec::new(),
        };
        for (slot, stack) in settlement.inputs {
            inputs[slot] = stack;
        }
        for (guest, effects) in storage {
            let info = self.guests.running[guest].info();
            state.apply(&info.id, info.version(), Some(key), *effects);
        }
        if ticks > 0 || self.guests.is_ticking() {
            state.note_standing(key, || Activity::Working);
        }
        let (mut work, mut yields) = (None, Vec::new());
        if let Some(rigged) = rigged {
            let Rigged { equipment, .. } = *rigged;
            (work, yields) = (rigged.work, rigged.yields);
            if work.is_some() || state.known_machine(key)?.equipment().is_some() || equipment != Equipment::default() {
                *state.equipped_mut(key)?.equipment_mut() = equipment;
            }
        }
        let machine = state.machine_mut(key)?;
        machine.crafts += 1;
        if ticks > 0 || !held.is_empty() {
            let details = job.unwrap_or_else(|| {
                let (taken, made) =
                    if ticks > 0 { (&*settlement.taken, &*settlement.outputs) } else { (&[][..], &*held) };
                let (recipe, actor, inputs, outputs) = (recipe.clone(), context.actor, named(taken), named(made));
                JobDetails {
                    recipe,
                    actor,
                    ticks: ticks.into(),
                    is_done: ticks == 0,
                    inputs,
                    outputs,
                    ..Default::default()
                }
                .into()
            });
            machine.job = Some(Job::new(started_at, details));
        }
        if let Some(work) = work {
            return self.start_work(state, key, work, named(&settlement.outputs[settlement.products..]), spare);
        }
        if ticks > 0 {
            state.schedule(key, Some(done_at));
            return Ok(Crafted::Started { done_at });
        }
        state.note_made(key, |_| {
            let amounts = yields.into_iter().map(|(_, thing)| thing).collect();
            Some(Products { recipe: recipe.clone(), items: named(&settlement.outputs), amounts })
        });
        if !self.guests.subscribers(Hook::AfterCraft).is_empty() {
            let (kind, news) =
                (state.known_machine(key)?.machine_id().clone(), News::Crafted(recipe, named(&settlement.outputs)));
            self.announce(state, Hook::AfterCraft, news, &kind, &context.clone().machine(key.clone()));
        }
        Ok(if held.is_empty() { Crafted::Delivered } else { Crafted::Held })
    }

    /// Gives a new job its work. `leftovers` are what its inputs leave behind.
    fn start_work(
        &self,
        state: &mut State,
        key: &MachineKey,
        work: Work,
        leftovers: Vec<NamedStack>,
        spare: u64,
    ) -> Result<Crafted, RuntimeError> {
        let now = state.current_tick();
        let machine = state.machine_mut(key)?;
        let kind = machine_of(&self.catalog, machine)?;
        if let Some(job) = machine.job.as_mut().map(Job::details_mut) {
            if !work.gives.is_empty() {
                job.inputs = leftovers;
            }
            job.work = Some(Box::new(work));
        }
        if spare > 0 {
            machine.start_ahead(kind, spare);
        }
        machine.look_ahead(&self.catalog, kind, now);
        let (done_at, next) = machine.job().map_or((now, now), |job| (job.done_at(), job.next_change()));
        state.schedule(key, Some(next));
        Ok(Crafted::Started { done_at })
    }
}
