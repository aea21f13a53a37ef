//! Time: the stages of a tick, and where it is cut short.
//!
//! A tick's work is a *round* through the stages. A round that is cut short is finished first in the next tick, with only
//! the work that was due in its own. So however much one stage has to do, each of the others gets its turn.

use super::Runtime;
use super::budget::Phase;
use super::key::MachineKey;
use super::pacing::{Pacer, TickLimit};
use super::slot_source::SlotSource;
use super::state::{Context, News, Notice, Stage, State};
use super::stepping::{Look, TickEvent};

/// What one tick has done.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ticked {
    /// What machines did, in order.
    pub events: Vec<TickEvent>,
    /// If it had to put work off, after how many steps. A replay passes this as [`TickLimit::Steps`].
    pub cut: Option<u64>,
}

/// One tick under way.
pub(super) struct Ticking<'a, S> {
    pub state: &'a mut State,
    pub source: &'a mut S,
    pub pacer: Pacer,
    pub events: Vec<TickEvent>,
}

/// Looks at the machines that were due in a tick or before, and says whether it had time for all.
pub(super) type MachineStage<S> = fn(&mut Runtime, &mut Ticking<'_, S>, u64) -> bool;

impl Runtime {
    /// Advances `state` by one tick: fires timers, finishes jobs, and starts the automatic machines
    /// that were [woken](State::wake). Other machines are not looked at. Then movers and networks carry what they can.
    ///
    /// Each mod's calls stay within its [`fuel_per_tick`](crate::Limits::fuel_per_tick). Work that
    /// does not fit waits, and goes first in the next tick.
    pub fn tick(&mut self, state: &mut State, machines: &mut impl SlotSource) -> Vec<TickEvent> {
        self.tick_within(state, machines, TickLimit::Unlimited).events
    }

    /// A [`tick`](Self::tick) that stops at a limit, such as a deadline. The clock advances all the same. Work that is put
    /// off goes first in the next tick, so under too much load the factory slows down, and the game does not.
    ///
    /// ```
    /// # use std::time::{Duration, Instant};
    /// # use craftbox::{Runtime, SlotSource, State, TickLimit};
    /// # fn frame(runtime: &mut Runtime, [state, replay]: [&mut State; 2], slots: &mut impl SlotSource) {
    /// let deadline = Instant::now() + Duration::from_millis(5);
    /// let cut = runtime.tick_within(state, slots, TickLimit::Deadline(deadline)).cut;
    /// // On any machine, however fast, this does exactly the same.
    /// runtime.tick_within(replay, slots, cut.map_or(TickLimit::Unlimited, TickLimit::Steps));
    /// # }
    /// ```
    pub fn tick_within(&mut self, state: &mut State, machines: &mut impl SlotSource, limit: TickLimit) -> Ticked {
        self.run_tick(state, machines, limit, Self::run_machines)
    }

    pub(super) fn run_tick<S: SlotSource>(
        &mut self,
        state: &mut State,
        source: &mut S,
        limit: TickLimit,
        machines: MachineStage<S>,
    ) -> Ticked {
        self.guests.running.iter_mut().for_each(|guest| guest.begin_tick());
        self.guests.phase = Phase::Tick;
        let now = state.current_tick() + 1;
        state.set_clock(now);
        let intervals = self.guests.intervals.iter().enumerate();
        let due = intervals.filter(|(_, (.., period))| now.is_multiple_of((*period).into()));
        state.unfinished.intervals.extend(due.map(|(place, _)| place));
        let (pacer, events) = (Pacer::new(limit), Vec::with_capacity(self.recent_events));
        let mut ticking = Ticking { state, source, pacer, events };

        let mut unfinished = ticking.state.unfinished.round.take();
        if let Some((stage, tick)) = unfinished {
            unfinished = self.run_round(&mut ticking, stage, tick, machines).map(|stage| (stage, tick));
        }
        if unfinished.is_none() {
            self.post_mail(ticking.state, ticking.source);
            unfinished = self.run_round(&mut ticking, Stage::Mods(0, None), now, machines).map(|stage| (stage, now));
        }
        ticking.state.unfinished.round = unfinished;

        self.guests.phase = Phase::BetweenTicks;
        self.guests.running.iter_mut().for_each(|guest| guest.end_tick());
        // With some to spare, as growing would copy them all.
        self.recent_events = ticking.events.len() + ticking.events.len() / 8;
        Ticked { events: ticking.events, cut: ticking.pacer.cut() }
    }

    /// Does the work of `tick` from one stage on. Gives the stage in which it was cut, if it was.
    fn run_round<S: SlotSource>(
        &mut self,
        ticking: &mut Ticking<'_, S>,
        from: Stage,
        tick: u64,
        machines: MachineStage<S>,
    ) -> Option<Stage> {
        if let Stage::Mods(first, mut backlog) = from {
            for guest in first..self.guests.running.len() {
                if let Some(left) = self.run_mod(ticking, guest, backlog.take(), tick) {
                    return Some(Stage::Mods(guest, Some(left)));
                }
            }
        }
        let first_interval = match from {
            Stage::Mods(..) => 0,
            Stage::Intervals(first) => first,
            Stage::Machines | Stage::Carriers => usize::MAX,
        };
        if let Some(next) = self.ring_intervals(ticking, first_interval) {
            return Some(Stage::Intervals(next));
        }
        if from != Stage::Carriers {
            if !machines(self, ticking, tick) {
                return Some(Stage::Machines);
            }
            ticking.state.traffic.begin(tick);
        }
        self.carry(ticking.state, ticking.source, &mut ticking.pacer);
        ticking.pacer.cut().map(|_| Stage::Carriers)
    }

    /// As far as the mod's budget goes. If it is cut, it gives how much of the backlog it had still meant to tell.
    fn run_mod<S: SlotSource>(
        &mut self,
        ticking: &mut Ticking<'_, S>,
        guest: usize,
        backlog: Option<usize>,
        tick: u64,
    ) -> Option<usize> {
        let Ticking { state, source, pacer, .. } = ticking;
        let mut backlog = self.backlog(guest, state).min(backlog.unwrap_or(usize::MAX));
        while backlog > 0 && self.guests.is_ready(guest) && pacer.may_step() {
            self.tell_next(guest, state);
            backlog -= 1;
        }
        while let Some((name, key)) = state.due_timer(self.guests.running[guest].info().id(), tick)
            && self.guests.is_ready(guest)
            && pacer.may_step()
        {
            self.fire_timer(guest, state, *source, name, key);
        }
        while self.has_mail(guest, state) && self.guests.is_ready(guest) && pacer.may_step() {
            self.read_mail(guest, state, *source);
        }
        pacer.cut().map(|_| backlog)
    }

    pub(super) fn fire_timer(
        &mut self,
        guest: usize,
        state: &mut State,
        source: &mut dyn SlotSource,
        name: String,
        key: Option<MachineKey>,
    ) {
        let info = self.guests.running[guest].info();
        state.clear_timer(&info.id, info.version(), name.clone(), key.as_ref());
        let mut notice = Notice { news: News::Timer(name), block: None, context: Context::new(), serial: None };
        if let Some(machine) = key.as_ref().and_then(|key| state.machine(key)) {
            let context = source.slots(&machine.key).map_or_else(Context::new, |slots| slots.context.by_itself());
            notice.block = Some(machine.machine_id().clone());
            notice.context = context.machine(machine.key.clone());
            self.ring(guest, state, source, &notice);
        } else {
            self.tell(guest, state, &notice);
        }
        key.iter().for_each(|key| state.wake(key));
    }

    /// Those that are due, from the `first` on. If it is cut, it gives the next.
    fn ring_intervals<S>(&mut self, ticking: &mut Ticking<'_, S>, first: usize) -> Option<usize> {
        while let Some(&place) = ticking.state.unfinished.intervals.range(first..).next() {
            if !ticking.pacer.may_step() {
                return Some(place);
            }
            ticking.state.unfinished.intervals.remove(&place);
            if let Some((guest, name, _)) = self.guests.intervals.get(place) {
                let notice =
                    Notice { news: News::Timer(name.clone()), block: None, context: Context::new(), serial: None };
                self.notify(*guest, ticking.state, notice);
            }
        }
        None
    }

    pub(super) fn run_machines<S: SlotSource>(&mut self, ticking: &mut Ticking<'_, S>, tick: u64) -> bool {
        let Ticking { state, source, pacer, events, .. } = ticking;
        while let Some(place) = state.next_due(tick, |wait| self.guests.is_over(wait)) {
            if !pacer.may_step_quickly() {
                return false;
            }
            if self.visit(state, *source, place, events) != Look::Repeated {
                pacer.took_long();
            }
        }
        true
    }
}
