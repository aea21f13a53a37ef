//! Time: jobs, automatic machines and timers.

use super::error::{ModStatus, RuntimeError};
use super::key::MachineKey;
use super::planner::{NoPlan, Sleep};
use super::slot_source::{MachineSlots, SlotSource};
use super::state::{Context, News, Notice, State, Wait};
use super::{Crafted, Guests, Runtime, machine_of};
use crate::value::Hook;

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

impl Guests {
    fn is_over(&self, wait: &Wait) -> bool {
        let (Wait::Budget(id) | Wait::Enabling(id)) = wait;
        self.running.iter().find(|guest| guest.info().id == *id).is_none_or(|guest| match wait {
            Wait::Budget(_) => guest.can_afford_call(),
            Wait::Enabling(_) => guest.status() == ModStatus::Running,
        })
    }
}

impl Runtime {
    /// Advances `state` by one tick: fires timers, finishes jobs, and starts the automatic machines
    /// that were [woken](State::wake). Other machines are not looked at. Then movers and networks carry what they can.
    ///
    /// Each mod's calls stay within its [`fuel_per_tick`](crate::Limits::fuel_per_tick). Work that
    /// does not fit waits, and goes first in the next tick.
    pub fn tick(&mut self, state: &mut State, machines: &mut impl SlotSource) -> Vec<TickEvent> {
        self.guests.running.iter_mut().for_each(|guest| guest.begin_tick());
        self.guests.is_ticking = true;
        state.advance();
        self.post_mail(state, machines);
        for guest in 0..self.guests.running.len() {
            self.work_off_backlog(guest, state);
            self.fire_timers(guest, state, machines);
            self.read_mail(guest, state, machines);
        }
        for place in 0..self.guests.intervals.len() {
            let (guest, name, period) = &self.guests.intervals[place];
            if state.current_tick().is_multiple_of((*period).into()) {
                self.notify(
                    *guest,
                    state,
                    Notice { news: News::Timer(name.clone()), block: None, context: Context::new(), serial: None },
                );
            }
        }

        let mut events = Vec::new();
        while let Some(key) = state.next_due(|wait| self.guests.is_over(wait)) {
            match self.step(state, &key, machines.slots(&key), &mut events) {
                Ok(next) => state.schedule(&key, next),
                Err(NoPlan::Deferred(guest)) => {
                    state.set_aside(&key, Wait::Budget(self.guests.running[guest].info().id.clone()))
                }
                Err(NoPlan::Asleep(sleep)) => {
                    let Sleep { stop, watched, is_blind } = *sleep;
                    match is_blind {
                        true => state.schedule(&key, Some(state.current_tick() + RETRY_TICKS)),
                        false => state.sleep(&key, watched),
                    }
                    events.push(TickEvent::Stalled(key, stop.into()));
                }
                Err(NoPlan::Failed(error)) => {
                    match &error {
                        RuntimeError::Unavailable { mod_id, .. } => {
                            state.set_aside(&key, Wait::Enabling(mod_id.as_str().into()))
                        }
                        RuntimeError::Vetoed { .. } => state.schedule(&key, Some(state.current_tick() + RETRY_TICKS)),
                        _ => state.schedule(&key, None),
                    }
                    events.push(TickEvent::Stalled(key, error));
                }
            }
        }
        self.carry(state, machines);
        self.guests.is_ticking = false;
        self.guests.running.iter_mut().for_each(|guest| guest.end_tick());
        events
    }

    fn fire_timers(&mut self, guest: usize, state: &mut State, machines: &mut impl SlotSource) {
        while self.guests.is_ready(guest) && state.has_due_timer(self.guests.running[guest].info().id()) {
            let info = self.guests.running[guest].info();
            let Some((name, key)) = state.pop_timer(&info.id, info.version()) else { return };
            let mut notice = Notice { news: News::Timer(name), block: None, context: Context::new(), serial: None };
            if let Some(machine) = key.as_ref().and_then(|key| state.machine(key)) {
                let context = machines.slots(&machine.key).map_or_else(Context::new, |slots| slots.context.by_itself());
                notice.block = Some(machine.kind.clone());
                notice.context = context.machine(machine.key.clone());
                self.ring(guest, state, machines, &notice);
            } else {
                self.tell(guest, state, &notice);
            }
            key.iter().for_each(|key| state.wake(key));
        }
    }

    /// Does what the machine has to do now, and says when to look at it again.
    fn step(
        &mut self,
        state: &mut State,
        key: &MachineKey,
        slots: Option<MachineSlots<'_>>,
        events: &mut Vec<TickEvent>,
    ) -> Result<Option<u64>, NoPlan> {
        let (now, machine) = (state.current_tick(), state.known_machine(key)?);
        // A missing mod's machine is inert.
        let Ok(kind) = machine_of(&self.catalog, machine) else { return Ok(None) };
        if let Some(job) = machine.job().filter(|job| !job.is_done && !job.is_due(now)) {
            if job.next_change() > now {
                return Ok(Some(job.next_change()));
            }
            let machine = state.equipped_mut(key)?;
            machine.look_ahead(&self.catalog, kind, now);
            return machine
                .obstacle(kind)
                .map_or(Ok(machine.job().map(|job| job.next_change())), |stop| Err(stop.into()));
        }
        let Some(slots) = slots else {
            state.end_job_if_due(key);
            return Ok(None);
        };
        let (is_automatic, context) = (kind.is_automatic(), slots.context.by_itself());
        let mut spare = 0;
        if let Some(job) = &machine.job {
            if !job.is_done || job.is_unannounced {
                spare = self.finish(state, key, &context)?;
            }
            if !self.deliver(state, key, slots.outputs)? {
                return Err(RuntimeError::OutputFull.into());
            }
            events.push(TickEvent::Delivered(key.clone()));
        }
        if !is_automatic {
            return Ok(None);
        }
        let Some(writes) = self.decide(state, state.known_machine(key)?, slots.inputs, &context)? else {
            return Ok(None);
        };
        let has_work = writes.rigged.is_some();
        let (event, next) = match self.carry_out(state, key, &context, writes, (slots.inputs, slots.outputs), spare)? {
            Crafted::Delivered => (TickEvent::Delivered(key.clone()), now + 1),
            Crafted::Started { done_at } if !has_work => (TickEvent::Started(key.clone()), done_at),
            Crafted::Started { .. } => {
                (TickEvent::Started(key.clone()), state.known_machine(key)?.job().map_or(now, |job| job.next_change()))
            }
            Crafted::Held => return Err(RuntimeError::OutputFull.into()),
        };
        events.push(event);
        Ok(Some(next))
    }

    /// Ends the job and tells the mods. Gives the work that is left over in this tick.
    fn finish(&mut self, state: &mut State, key: &MachineKey, context: &Context) -> Result<u64, RuntimeError> {
        let now = state.current_tick();
        let machine = state.machine_mut(key)?;
        machine.end_job(now);
        let Some(job) = &mut machine.job else { return Ok(0) };
        job.is_unannounced = false;
        let spare = job.work.as_ref().filter(|_| job.done_at == now).map_or(0, |work| work.spare);
        if !self.guests.subscribers(Hook::AfterCraft).is_empty() {
            let (news, context) =
                (News::Crafted(job.recipe.clone(), job.outputs.clone()), context.clone().by(job.actor));
            let kind = machine.kind.clone();
            self.announce(state, Hook::AfterCraft, news, &kind, &context.machine(key.clone()));
        }
        Ok(spare)
    }
}
