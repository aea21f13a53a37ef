//! Skipping the steps of a machine that goes round in a cycle.
//!
//! A cycle has ended when all is as at its start, but for time and amounts. Each condition for going round once more sets
//! a bound on amounts that move in one direction. So if some later cycle goes as this one did, all between do too. That is
//! found out by trying later cycles on the machine itself, and not by knowing the conditions.

use crate::runtime::Runtime;
use crate::runtime::budget::Phase;
use crate::runtime::key::MachineKey;
use crate::runtime::logistics::Purpose;
use crate::runtime::slot_source::SlotSource;
use crate::runtime::state::{Reading, State};
use crate::runtime::stepping::Look;

/// Fewer cycles are quicker to run than to skip.
const FEWEST_CYCLES: u64 = 4;

/// A moment that later ones are compared with.
struct Mark {
    reading: Reading,
    /// How many reports of crafts the state held then.
    reports: usize,
    steps_since: u64,
    is_tried: bool,
}

/// Brent's method: the mark moves on after 1, 2, 4 and so on steps, and so comes to lie in any cycle for a whole round.
#[derive(Default)]
pub(super) struct CycleFinder {
    mark: Option<Mark>,
    patience: u64,
    surprises: u64,
}

fn read(state: &State, key: &MachineKey, source: &mut impl SlotSource) -> Option<Reading> {
    let slots = source.slots(key)?;
    let machine = state.machine(key).filter(|machine| state.next_look(machine).is_some())?;
    Some(Reading::new(state.current_tick(), machine.clone(), [&*slots.inputs, &*slots.outputs].concat()))
}

fn install(reading: &Reading, state: &mut State, source: &mut impl SlotSource) {
    if let Some(slots) = source.slots(reading.machine.key()) {
        slots.inputs.iter_mut().chain(slots.outputs).zip(&reading.slots).for_each(|(slot, new)| slot.clone_from(new));
        state.overwrite(reading.machine.clone());
        state.set_clock(reading.tick);
    }
}

impl CycleFinder {
    /// For after each step. It may move the machine on, as far as the tick `horizon`.
    pub fn observe(
        &mut self,
        runtime: &mut Runtime,
        state: &mut State,
        key: &MachineKey,
        source: &mut impl SlotSource,
        horizon: u64,
    ) {
        let is_foreseeable =
            std::mem::replace(&mut self.surprises, runtime.guests.surprises) == runtime.guests.surprises;
        let may_skip = is_foreseeable && runtime.listeners(state, key).is_empty();
        let Some(reading) = may_skip.then(|| read(state, key, source)).flatten() else {
            (self.mark, self.patience) = (None, 0);
            return;
        };
        if let Some(mark) = &mut self.mark {
            mark.steps_since += 1;
            if !mark.is_tried && reading.tick > mark.reading.tick && reading.has_shape_of(&mark.reading) {
                mark.is_tried = true;
                if runtime.skip(state, source, mark, &reading, horizon) {
                    (self.mark, self.patience) = (None, 0);
                    return;
                }
            }
            if mark.steps_since < self.patience {
                return;
            }
        }
        let reports = state.activity.as_ref().map_or(0, |log| log.crafts());
        (self.mark, self.patience) =
            (Some(Mark { reading, reports, steps_since: 0, is_tried: false }), (2 * self.patience).max(1));
    }
}

impl Runtime {
    /// Looks at a machine at its next turn, if it has one.
    pub(super) fn step_alone(
        &mut self,
        state: &mut State,
        key: &MachineKey,
        source: &mut impl SlotSource,
    ) -> Option<Look> {
        let (place, machine) = state.find(key)?;
        state.set_clock(state.next_look(machine)?.max(state.current_tick()));
        Some(self.visit(state, source, place, &mut Vec::new()))
    }

    pub(super) fn listeners(&self, state: &State, key: &MachineKey) -> &[usize] {
        let kind = state.machine(key).and_then(|machine| machine.setup().kind_in(&self.catalog));
        kind.map_or(&[], |kind| &self.reaches[kind].listeners)
    }

    /// Goes on from `now` by as many cycles as are sure to go as the one since the mark. Says whether there were any.
    fn skip(
        &mut self,
        state: &mut State,
        source: &mut impl SlotSource,
        mark: &Mark,
        now: &Reading,
        horizon: u64,
    ) -> bool {
        let before = &mark.reading;
        let most = (horizon.saturating_sub(now.tick) / (now.tick - before.tick)).min(now.cycles_left(before));
        if most < FEWEST_CYCLES || self.may_meet_another_recipe(before, now) {
            return false;
        }
        let mut log = state.activity.take();
        self.guests.phase = Phase::Trial;
        let mut goes_alike = |cycle: u64| {
            let Some((start, expected)) = now.after(before, cycle - 1).zip(now.after(before, cycle)) else {
                return false;
            };
            let (key, surprises) = (now.machine.key(), self.guests.surprises);
            install(&start, state, source);
            (0..mark.steps_since).all(|_| self.step_alone(state, key, source).is_some())
                && self.guests.surprises == surprises
                && read(state, key, source).is_some_and(|end| end.is_same_as(&expected))
        };
        let (mut sure, mut failed) = if goes_alike(most) { (most, most + 1) } else { (0, most) };
        while sure + 1 < failed {
            let middle = sure.midpoint(failed);
            *if goes_alike(middle) { &mut sure } else { &mut failed } = middle;
        }
        install(now.after(before, sure).as_ref().unwrap_or(now), state, source);
        self.guests.phase = Phase::CatchUp;
        log.iter_mut().for_each(|log| log.multiply(mark.reports, sure));
        state.activity = log;
        sure > 0
    }

    /// Whether something is rising that a recipe may ask for: a tool's damage, or what is in a tank. Another recipe might then
    /// become possible for a while, and trying a later cycle would not show it.
    fn may_meet_another_recipe(&mut self, before: &Reading, now: &Reading) -> bool {
        if now.has_worn_a_tool_since(before) && self.catalog.0.index.asks_for_damage() {
            return true;
        }
        let Some((old, new)) = before.machine.equipment().zip(now.machine.equipment()) else { return false };
        let (tanks, purpose) =
            (now.machine.kind(&self.catalog).map_or(&[][..], |kind| kind.tanks()), Purpose::of(&now.machine));
        tanks.iter().filter(|tank| tank.role.supplies()).any(|tank| {
            let levels = old.tanks.get(&tank.name).zip(new.tanks.get(&tank.name));
            levels.is_some_and(|(old, new)| new.amount > old.amount && self.intake.uses(&purpose, &new.with_amount(1)))
        })
    }
}
