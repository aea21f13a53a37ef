//! A machine and its slots at one moment, in a form that shows whether it has come full circle.

use std::num::NonZeroU32;

use super::MachineState;
use crate::value::{Data, Stack};

/// Far from both ends of time.
const SOME_TICK: u64 = 1 << 50;

fn change_stack(count: &mut NonZeroU32, data: &mut Data, change: &mut impl FnMut(u64) -> Option<u64>) -> Option<()> {
    let mut change = |number: u32| NonZeroU32::new(change(number.into())?.try_into().ok()?);
    *count = change(count.get())?;
    if data.damage() > 0 {
        *data = data.with_damage(change(data.damage())?.get());
    }
    Some(())
}

/// Replaces each number that a repeated craft moves by the same step, and fails if `change` or a count does.
fn change_amounts(
    machine: &mut MachineState,
    slots: &mut [Option<Stack>],
    mut change: impl FnMut(u64) -> Option<u64>,
) -> Option<()> {
    machine.crafts = change(machine.crafts)?;
    slots.iter_mut().flatten().try_for_each(|stack| change_stack(&mut stack.count, &mut stack.data, &mut change))?;
    if !machine.orders().is_empty() {
        change_stack(&mut machine.orders_mut()[0].times, &mut Data::new(), &mut change)?;
    }
    if machine.equipment().is_some() {
        let equipment = machine.equipment_mut();
        let mut in_groups = equipment.groups.values_mut().flatten().flatten();
        in_groups.try_for_each(|stack| change_stack(&mut stack.count, &mut stack.data, &mut change))?;
        for held in equipment.tanks.amounts_mut() {
            *held = change(*held).filter(|&amount| amount > 0)?;
        }
    }
    Some(())
}

pub(crate) struct Reading {
    pub tick: u64,
    pub machine: MachineState,
    pub slots: Vec<Option<Stack>>,
    amounts: Vec<u64>,
    /// All else, with times counted from `tick`.
    shape: (Vec<u8>, Vec<Option<Stack>>),
}

impl Reading {
    pub fn new(tick: u64, mut machine: MachineState, slots: Vec<Option<Stack>>) -> Self {
        machine.catch_up(tick);
        let (mut bare, mut bare_slots, mut amounts) = (machine.clone(), slots.clone(), Vec::new());
        change_amounts(&mut bare, &mut bare_slots, |amount| {
            amounts.push(amount);
            Some(1)
        });
        // Only a guest changes storage, and no cycle has a call.
        bare.buckets_mut().clear();
        bare.shift_work(tick, SOME_TICK);
        bare.set_wake_at(bare.wake_at().map(|(tick, _)| (tick, 0)));
        Self { tick, machine, slots, amounts, shape: (bare.to_bytes(), bare_slots) }
    }

    /// Whether only time and amounts tell them apart.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        self.shape == other.shape
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.tick == other.tick && self.amounts == other.amounts && self.has_shape_of(other)
    }

    pub fn has_worn_a_tool_since(&self, earlier: &Self) -> bool {
        self.slots.iter().flatten().zip(earlier.slots.iter().flatten()).any(|(now, before)| now.data != before.data)
    }

    /// How often what has happened since `earlier` could happen again, before some amount would run out.
    pub fn cycles_left(&self, earlier: &Self) -> u64 {
        let falling = self.amounts.iter().zip(&earlier.amounts).filter(|(now, before)| now < before);
        falling.map(|(now, before)| now.saturating_sub(1) / (before - now)).min().unwrap_or(u64::MAX)
    }

    /// As it would be after so many more cycles.
    pub fn after(&self, earlier: &Self, cycles: u64) -> Option<Self> {
        let (mut machine, mut slots, mut before) = (self.machine.clone(), self.slots.clone(), earlier.amounts.iter());
        change_amounts(&mut machine, &mut slots, |now| {
            let step = i128::from(now) - i128::from(*before.next()?);
            (i128::from(now) + step.checked_mul(cycles.into())?).try_into().ok()
        })?;
        let tick = (self.tick - earlier.tick).checked_mul(cycles)?.checked_add(self.tick)?;
        machine.shift_work(self.tick, tick);
        Some(Self::new(tick, machine, slots))
    }
}
