//! Letting time pass for one machine alone.
//!
//! The machine is moved back by that time, and takes the steps that ticks would have had it take, with the state's clock set
//! to each. Wherever it goes round in a cycle, the steps are [skipped](cycles).

mod cycles;
mod island;

use super::Runtime;
use super::budget::Phase;
use super::error::{ModStatus, RuntimeError};
use super::key::MachineKey;
use super::slot_source::SlotSource;
use super::state::State;
use super::stepping::Look;
use cycles::CycleFinder;
use island::Island;

/// About 1,700 years at 20 ticks a second.
const MAX_TICKS: u64 = 1 << 40;
/// One call takes no more steps, so that it holds the game for a fraction of a second at most.
const MAX_STEPS: usize = 100_000;

/// When a timer is due, whose it is, and its name: the order in which a tick fires them.
type Timer = (u64, usize, String);

impl Runtime {
    /// Lets so many ticks pass for one machine alone, such as the time for which it was [detached](Self::detach). It then
    /// stands as if it had been ticked all along, with nothing going in or out. Its timers fire too, and see no other block.
    ///
    /// Crafts that repeat are worked out all at once, so a day costs little more than a minute. But each craft that calls a
    /// guest or draws random numbers is made by itself.
    ///
    /// It returns the ticks that it did not get to, which the game can pass again after the next tick, or drop. That is 0
    /// unless a mod has used up its [`fuel_to_catch_up`](crate::Limits::fuel_to_catch_up), or it took 100,000 steps.
    /// If that happens in the very last tick, it is 0 too, and the next tick takes the step that is left.
    pub fn fast_forward(
        &mut self,
        state: &mut State,
        key: &MachineKey,
        machines: &mut impl SlotSource,
        ticks: u64,
    ) -> Result<u64, RuntimeError> {
        state.known_machine(key)?;
        let (now, span) = (state.current_tick(), ticks.min(MAX_TICKS));
        // In a young state the time cannot lie wholly in the past.
        let start = now.saturating_sub(span);
        state.shift_machine(key, now, start);
        state.set_clock(start);
        let timers = (start + span > now).then(|| state.mod_timers());
        self.guests.phase = Phase::CatchUp;
        self.run_alone(state, key, machines, start + span);
        self.guests.phase = Phase::BetweenTicks;
        let reached = state.current_tick();
        state.set_clock(now);
        state.shift_machine(key, reached, now);
        timers.into_iter().for_each(|before| state.shift_new_mod_timers(&before, reached, now));
        Ok(ticks - (reached - start))
    }

    /// Leaves the clock at `end`, or where it had to stop.
    fn run_alone(&mut self, state: &mut State, key: &MachineKey, source: &mut impl SlotSource, end: u64) {
        let mut finder = CycleFinder::default();
        for _ in 0..MAX_STEPS {
            let timer = self.next_timer(state, key).filter(|(due, ..)| *due <= end);
            let look = state.machine(key).and_then(|machine| state.next_look(machine)).filter(|&due| due <= end);
            match (timer, look) {
                (Some((due, guest, name)), _) if look.is_none_or(|look| due <= look.max(state.current_tick())) => {
                    state.set_clock(due.max(state.current_tick()));
                    if !self.guests.may_call(guest) {
                        return;
                    }
                    self.fire_timer(guest, state, &mut Island::around(key, source), name, Some(key.clone()));
                }
                (timer, Some(_)) => {
                    if !self.can_hear_of(state, key) || self.step_alone(state, key, source) == Some(Look::Deferred) {
                        return;
                    }
                    let horizon = timer.map_or(end, |(due, ..)| due.saturating_sub(1));
                    finder.observe(self, state, key, source, horizon);
                }
                (_, None) => return state.set_clock(end),
            }
        }
    }

    fn next_timer(&self, state: &State, key: &MachineKey) -> Option<Timer> {
        let mut timers = Vec::new();
        for (mod_id, bucket) in state.machine(key)?.buckets().iter().filter(|(_, bucket)| !bucket.timers.is_empty()) {
            let is_its = |guest: &super::Guest| guest.info().id == *mod_id && guest.status() == ModStatus::Running;
            let Some(guest) = self.guests.running.iter().position(is_its) else { continue };
            timers.extend(
                bucket.timers.iter().map(|(name, &due)| (due.max(state.current_tick()), guest, due, name)).min(),
            );
        }
        timers.into_iter().min().map(|(due, guest, _, name)| (due, guest, name.clone()))
    }

    /// Whether the mods that hear of its crafts can be told at once. Otherwise the news would overflow their backlogs.
    fn can_hear_of(&self, state: &State, key: &MachineKey) -> bool {
        self.listeners(state, key).iter().all(|&guest| {
            let is_running = self.guests.running[guest].status() == ModStatus::Running;
            !is_running || self.guests.may_call(guest) && self.backlog(guest, state) == 0
        })
    }
}
