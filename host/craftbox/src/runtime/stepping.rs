//! One look at one machine: it finishes its job, delivers, and starts the next.

use super::Runtime;
use super::commit::Crafted;
use super::error::RuntimeError;
use super::key::MachineKey;
use super::plan::Writes;
use super::planner::{NoPlan, Sleep};
use super::slot_source::{MachineSlots, SlotSource};
use super::state::{Activity, Context, Due, News, Place, State, Wait};
use super::stop::Stop;
use crate::value::{Few, Hook, Stack};

/// A refusal can lift without any slot changing, so the machine asks again after this long.
const RETRY_TICKS: u64 = 20;

/// Something that a machine did in a tick.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum TickEvent {
    /// It took inputs for a timed job.
    Started(MachineKey),
    /// It delivered all of a craft's outputs.
    Delivered(MachineKey),
    /// It cannot go on. After a refusal, or once its mod is enabled, it tries again by itself;
    /// otherwise, when it is woken.
    Stalled(MachineKey, RuntimeError),
}

/// What a machine is going to decide, worked out on another thread.
pub(super) struct Forecast {
    pub inputs: Few<Option<Stack>>,
    pub decision: Result<Option<Writes>, NoPlan>,
}

/// How a look has gone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    /// It went by its routine, which takes next to no time.
    Repeated,
    Planned,
    /// It waits for a mod's budget.
    Deferred,
}

/// When to look at a machine again.
enum Next {
    At(u64),
    /// Once it is woken, as it has nothing to make.
    Idle,
    /// Likewise, as its slots or its mod are not there.
    Absent,
}

impl Runtime {
    /// For a machine whose turn has come. Afterwards it is no longer next, unless it has more to do in this tick.
    #[inline]
    pub(super) fn visit(
        &mut self,
        state: &mut State,
        source: &mut impl SlotSource,
        place: Place,
        events: &mut Vec<TickEvent>,
    ) -> Look {
        let Some(machine) = state.machine_at(place) else { return Look::Planned };
        let (job, mut slots) = (self.due_routine(machine, state.current_tick()), source.slots(&machine.key));
        let slots_at = slots.as_ref().map_or(0, MachineSlots::address);
        if job.zip(slots.as_mut()).is_some_and(|(job, slots)| self.turn_over(state, (machine, job), slots)) {
            report_repeats(events, std::slice::from_ref(&machine.key));
            state.slots_at = slots_at;
            state.repeat_job(Due { place, slots_at: slots_at as u32 });
            return Look::Repeated;
        }
        let key = machine.key.clone();
        state.slots_at = slots_at;
        self.look_at(state, key, slots, None, events)
    }

    /// The same with no routine.
    pub(super) fn look_at(
        &mut self,
        state: &mut State,
        key: MachineKey,
        slots: Option<MachineSlots<'_>>,
        forecast: Option<Forecast>,
        events: &mut Vec<TickEvent>,
    ) -> Look {
        let retry = Some(state.current_tick() + RETRY_TICKS);
        match self.step(state, &key, slots, forecast, events) {
            Ok(Next::At(tick)) => state.schedule(&key, Some(tick)),
            Ok(Next::Idle) => {
                state.schedule(&key, None);
                state.note_standing(&key, || Activity::RanDry);
            }
            Ok(Next::Absent) => state.schedule(&key, None),
            Err(NoPlan::Deferred(mod_id)) => {
                state.set_aside(&key, Wait::Budget(mod_id));
                return Look::Deferred;
            }
            Err(NoPlan::Asleep(sleep)) => {
                let Sleep { stop, watched, is_blind } = *sleep;
                if is_blind {
                    state.schedule(&key, retry)
                } else {
                    state.sleep(&key, watched)
                }
                stall(state, key, stop.into(), events);
            }
            Err(NoPlan::Failed(error)) => {
                match &error {
                    RuntimeError::Unavailable { mod_id, .. } => {
                        state.set_aside(&key, Wait::Enabling(mod_id.as_str().into()))
                    }
                    RuntimeError::Vetoed { .. } => state.schedule(&key, retry),
                    _ => state.schedule(&key, None),
                }
                stall(state, key, error, events);
            }
        }
        Look::Planned
    }

    fn step(
        &mut self,
        state: &mut State,
        key: &MachineKey,
        slots: Option<MachineSlots<'_>>,
        forecast: Option<Forecast>,
        events: &mut Vec<TickEvent>,
    ) -> Result<Next, NoPlan> {
        let (now, machine) = (state.current_tick(), state.known_machine(key)?);
        // A missing mod's machine is inert.
        let Some(kind) = machine.kind(&self.catalog) else { return Ok(Next::Absent) };
        if let Some(job) = machine.job().filter(|job| !job.is_done() && !job.is_due(now)) {
            if job.next_change() > now {
                return Ok(Next::At(job.next_change()));
            }
            let machine = state.equipped_mut(key)?;
            machine.look_ahead(&self.catalog, kind, now);
            let next = machine.job().map_or(Next::Idle, |job| Next::At(job.next_change()));
            return machine.obstacle(kind).map_or(Ok(next), |stop| Err(stop.into()));
        }
        let Some(MachineSlots { inputs, outputs, context }) = slots else {
            state.end_job_if_due(key);
            return Ok(Next::Absent);
        };
        let (is_automatic, has_orders, context) =
            (kind.is_automatic(), !machine.orders().is_empty(), context.by_itself());
        let mut spare = 0;
        if let Some(job) = machine.job() {
            if !job.is_done() || job.details().is_unannounced {
                spare = self.finish(state, key, &context)?;
            }
            if !self.deliver(state, key, outputs)? {
                return Err(RuntimeError::OutputFull.into());
            }
            events.push(TickEvent::Delivered(key.clone()));
        }
        let crafted = match (has_orders, is_automatic) {
            (true, _) => self.start_order(state, key, context, (inputs, outputs), spare)?,
            (false, true) => self.start_next(state, key, &context, (inputs, outputs), forecast, spare)?,
            (false, false) => None,
        };
        let (event, next) = match crafted {
            None => return Ok(Next::Idle),
            Some(Crafted::Delivered) => (TickEvent::Delivered(key.clone()), Next::At(now + 1)),
            Some(Crafted::Started { done_at }) => {
                let at = state.known_machine(key)?.job().map_or(done_at, |job| job.next_change());
                (TickEvent::Started(key.clone()), Next::At(at))
            }
            Some(Crafted::Held) => return Err(RuntimeError::OutputFull.into()),
        };
        events.push(event);
        Ok(next)
    }

    /// For an automatic machine that is free.
    fn start_next(
        &mut self,
        state: &mut State,
        key: &MachineKey,
        context: &Context,
        (inputs, outputs): (&mut [Option<Stack>], &mut [Option<Stack>]),
        forecast: Option<Forecast>,
        spare: u64,
    ) -> Result<Option<Crafted>, NoPlan> {
        let machine = state.known_machine(key)?;
        let decision = match forecast.filter(|forecast| *forecast.inputs == *inputs) {
            Some(forecast) => forecast.decision,
            None => self.guests.decide(&self.catalog, state, machine, inputs, context),
        };
        let Some(mut writes) = decision? else { return Ok(None) };
        writes.job = self.routine_job(machine, inputs, context.actor, &writes);
        Ok(Some(self.carry_out(state, key, context, writes, (inputs, outputs), spare)?))
    }

    /// Ends the job and tells the mods. Gives the work that is left over in this tick.
    fn finish(&mut self, state: &mut State, key: &MachineKey, context: &Context) -> Result<u64, RuntimeError> {
        let now = state.current_tick();
        let machine = state.machine_mut(key)?;
        machine.end_job(now);
        let Some(job) = &mut machine.job else { return Ok(0) };
        job.details_mut().is_unannounced = false;
        let spare = job.work().filter(|_| job.done_at() == now).map_or(0, |work| work.spare);
        if !self.guests.subscribers(Hook::AfterCraft).is_empty() {
            let news = News::Crafted(job.recipe().cloned(), job.details().outputs.clone());
            let context = context.clone().by(job.details().actor).machine(key.clone());
            let kind = machine.machine_id().clone();
            self.announce(state, Hook::AfterCraft, news, &kind, &context);
        }
        state.note_made(key, |state| Some(state.machine(key)?.job()?.products()));
        Ok(spare)
    }
}

/// In this form the events are written in place. They are large, and pushing one would copy all of it.
#[inline]
pub(super) fn report_repeats(events: &mut Vec<TickEvent>, keys: &[MachineKey]) {
    events.extend((0..2 * keys.len()).map(|index| match keys[index / 2].clone() {
        key if index % 2 == 0 => TickEvent::Delivered(key),
        key => TickEvent::Started(key),
    }));
}

fn stall(state: &mut State, key: MachineKey, error: RuntimeError, events: &mut Vec<TickEvent>) {
    state.note_standing(&key, || match &error {
        RuntimeError::Stopped(stop) => Activity::of(stop.clone()),
        RuntimeError::OutputFull => Activity::Stopped(Stop::NoRoom),
        other => Activity::Stopped(Stop::Refused(other.phrase())),
    });
    events.push(TickEvent::Stalled(key, error));
}
