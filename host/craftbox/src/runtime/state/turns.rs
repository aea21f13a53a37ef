//! When each machine is looked at.

use std::collections::BTreeSet;

use super::places::Place;
use super::prefetch::{READ_AHEAD, prefetch};
use super::schedule::{Wait, Watch};
use super::timetable::Due;
use super::{MachineState, State};
use crate::runtime::key::MachineKey;

/// How much of a machine's slots is fetched ahead, which is four of them.
const SLOT_BYTES: usize = 64;
/// Fewer machines are not worth handing to other threads.
pub(crate) const MANY: usize = 1024;

/// A part of a tick's work. They come in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    /// News, timers and events, from this guest on; and if it has begun, how much of its backlog belongs to this round.
    Mods(usize, Option<usize>),
    /// Repeating timers, from this one on.
    Intervals(usize),
    Machines,
    Carriers,
}

/// What ticks that were cut short have left to do. It is not stored: the work itself is still due.
#[derive(Debug, Clone, Default)]
pub(crate) struct Unfinished {
    /// Where a round was cut, and which tick's work it has.
    pub round: Option<(Stage, u64)>,
    /// The repeating timers that have come due since they last rang, by their places in the runtime.
    pub intervals: BTreeSet<usize>,
}

impl Due {
    /// `near` is the address of some other machine's slots, which most likely has the same high bits.
    #[inline]
    pub fn read_slots_ahead(self, near: usize) {
        prefetch(near & !(u32::MAX as usize) | self.slots_at as usize, SLOT_BYTES);
    }
}

impl State {
    /// Says that a machine's slots have changed, so that the next tick looks at it. An idle
    /// machine costs nothing until then.
    pub fn wake(&mut self, key: &MachineKey) {
        let Some((place, machine)) = self.find(key) else { return };
        let at = machine.job.as_ref().map_or(0, |job| job.next_change()).max(self.tick + 1);
        match machine.wake_at() {
            // With other slots it may not need the mod that it was waiting for.
            Some(turn) if turn.0 <= at => self.schedule.bring_back(turn),
            _ => self.schedule_at(place, Some(at)),
        }
        self.traffic.stir_machine(key);
    }

    /// The machines that the next tick is going to look at, so that a game can get their slots ready. Timers, and
    /// work that is waiting for a mod, may add others.
    pub fn due_machines(&self) -> impl Iterator<Item = &MachineKey> {
        self.schedule.upcoming.up_to(self.tick + 1).filter_map(|place| self.machine_at(place)).map(MachineState::key)
    }

    pub(crate) fn schedule(&mut self, key: &MachineKey, at: Option<u64>) {
        if let Some(place) = self.machines.place_of(key) {
            self.schedule_at(place, at);
        }
    }

    pub(super) fn schedule_at(&mut self, place: Place, at: Option<u64>) {
        self.schedule_due(Due { place, slots_at: self.slots_at as u32 }, at);
    }

    #[inline]
    fn schedule_due(&mut self, due @ Due { place, .. }: Due, at: Option<u64>) {
        let at = at.map(|tick| (tick, self.next_turn));
        let Some(machine) = self.machine_at_mut(place) else { return };
        let planned = machine.wake_at();
        machine.set_wake_at(at);
        if let Some(planned) = planned {
            self.schedule.remove(planned);
        }
        if let Some(turn) = at {
            self.schedule.upcoming.insert_due(turn, due);
            self.next_turn += 1;
        }
    }

    /// For a machine whose routine has turned its slots over: its job starts anew.
    #[inline]
    pub(crate) fn repeat_job(&mut self, due @ Due { place, .. }: Due) {
        let Some(MachineState { key, job: Some(job), crafts, .. }) = self.machines.slab.get_mut(place) else { return };
        (job.started_at, *crafts) = (self.tick, *crafts + 1);
        if let Some((log, routine)) = self.activity.as_mut().zip(job.details().routine.as_ref()) {
            log.repeated(place, key, &routine.products);
        }
        let done_at = job.done_at();
        // A job that is planned takes one turn when it is committed, and another from the tick. Saves show the count.
        self.next_turn += 1;
        self.schedule_due(due, Some(done_at));
    }

    /// The same for the next few that are due, on many threads. Each has its key, and the ticks that its job takes.
    pub(crate) fn repeat_jobs(&mut self, dues: &[Due], keys: &[MachineKey], ticks: &[u32]) {
        if self.activity.is_some() || dues.len() < MANY {
            for (index, &due) in dues.iter().enumerate() {
                dues.get(index + READ_AHEAD).into_iter().for_each(|later| self.read_ahead(later.place));
                self.repeat_job(due);
            }
            return;
        }
        let Self { machines, schedule, changed, traffic, touched, tick: now, next_turn, .. } = self;
        let turn = |index: usize| (*now + u64::from(ticks[index]), *next_turn + 2 * index as u64 + 1);
        let restart = |index, machine: &mut MachineState| {
            machine.crafts += 1;
            machine.job.iter_mut().for_each(|job| job.started_at = *now);
            machine.set_wake_at(Some(turn(index)));
        };
        let take_note = || {
            schedule.upcoming.remove_first(dues.len());
            for (index, (&due, key)) in dues.iter().zip(keys).enumerate() {
                schedule.upcoming.insert_due(turn(index), due);
                changed.mark_machine(due.place);
                traffic.stir_machine(key);
                touched.iter_mut().for_each(|touched| _ = touched.insert(key.clone()));
            }
        };
        rayon::join(take_note, || machines.slab.change_in_parallel(dues.iter().map(|due| due.place), restart));
        *next_turn += 2 * dues.len() as u64;
    }

    /// The next that was due in `tick` or before. It stays next until it is scheduled anew or set aside.
    #[inline]
    pub(crate) fn next_due(&self, tick: u64, is_over: impl Fn(&Wait) -> bool) -> Option<Place> {
        if let Some(due) = self.schedule.upcoming.peek(READ_AHEAD) {
            self.read_ahead(due.place);
            due.read_slots_ahead(self.slots_at);
        }
        self.schedule.next(tick, is_over)
    }

    pub(crate) fn next_few_due(&self, most: usize, tick: u64, is_over: impl Fn(&Wait) -> bool) -> Vec<Due> {
        self.schedule.next_few(most, tick, is_over)
    }

    #[inline]
    pub(crate) fn read_ahead(&self, place: Place) {
        self.machines.slab.read_ahead(place);
    }

    /// When it is to be looked at, unless it waits for something else than time.
    pub(crate) fn next_look(&self, machine: &MachineState) -> Option<u64> {
        machine.wake_at().filter(|&turn| !self.schedule.is_aside(turn)).map(|(tick, _)| tick)
    }

    pub(crate) fn set_aside(&mut self, key: &MachineKey, wait: Wait) {
        if let Some(turn) = self.machines.get(key).and_then(MachineState::wake_at) {
            self.schedule.set_aside(turn, wait);
        }
    }

    /// Sets a machine aside until it is woken, or one of these changes.
    pub(crate) fn sleep(&mut self, key: &MachineKey, watched: Vec<Watch>) {
        if let Some(turn) = self.machines.get(key).and_then(MachineState::wake_at) {
            self.schedule.sleep(turn, watched);
        }
    }
}
