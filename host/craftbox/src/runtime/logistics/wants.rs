//! What a machine wants, for a game's own inserters and belts.

use std::sync::Arc;

use super::intake::Purpose;
use crate::runtime::error::RuntimeError;
use crate::runtime::key::MachineKey;
use crate::runtime::state::State;
use crate::runtime::{Runtime, machine_of};
use crate::value::{SlotRole, Stack};

/// Where a machine wants some of a stack. From [`Runtime::wants`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Want {
    /// The name of a slot group; `None` for the inputs.
    pub group: Option<Arc<str>>,
    /// Which slot of those, counted from 0.
    pub slot: usize,
    /// How many; at least 1. It may want more after that, in this slot or another.
    pub count: u32,
}

impl Runtime {
    /// Whether a machine wants any of `stack`, and where. It changes nothing.
    ///
    /// It wants an item in an empty slot if the slots then hold part of one of its recipes, or of the one that it is
    /// [locked](State::lock) to. It wants more of what it holds already. So a machine that gets only what it wants never
    /// jams. Fuel goes to the fuel slots, if the inputs do not want it. Upgrades and tools are never wanted.
    pub fn wants(
        &mut self,
        state: &State,
        key: &MachineKey,
        inputs: &[Option<Stack>],
        stack: &Stack,
    ) -> Result<Option<Want>, RuntimeError> {
        let machine = state.known_machine(key)?;
        let kind = machine_of(&self.catalog, machine)?;
        kind.check_grid(inputs)?;
        if let Some((slot, count)) = self.intake.slot_for(&Purpose::of(machine), inputs, stack) {
            return Ok(Some(Want { group: None, slot, count }));
        }
        let groups = kind.slot_groups().iter().zip(self.slot_groups(state, key)?);
        for (group, (name, before)) in groups.filter(|(group, _)| group.role == SlotRole::Fuel) {
            let mut after = before.clone();
            self.catalog.add_to_group(group, &mut after[..group.slots], stack);
            let count = |slot: &Option<Stack>| slot.as_ref().map_or(0, Stack::count);
            let mut gains = after.iter().zip(&before).map(|(new, old)| count(new) - count(old)).enumerate();
            if let Some((slot, count)) = gains.find(|&(_, gain)| gain > 0) {
                return Ok(Some(Want { group: Some(name), slot, count }));
            }
        }
        Ok(None)
    }

    /// Puts in all of `stack` that a machine [wants](Self::wants), wakes it, and returns the rest. Check
    /// [access](Self::check_access) first, with `Action::Insert`.
    pub fn feed(
        &mut self,
        state: &mut State,
        key: &MachineKey,
        inputs: &mut [Option<Stack>],
        stack: &Stack,
    ) -> Result<Option<Stack>, RuntimeError> {
        let machine = state.known_machine(key)?;
        let kind = machine_of(&self.catalog, machine)?;
        kind.check_grid(inputs)?;
        let mut rest = self.intake.feed(&Purpose::of(machine), inputs, stack.clone());
        let groups = kind.slot_groups().iter().zip(self.slot_groups(state, key)?);
        for (group, (name, mut slots)) in groups.filter(|(group, _)| group.role == SlotRole::Fuel) {
            let Some(offered) = rest else { break };
            rest = self.catalog.add_to_group(group, &mut slots[..group.slots], &offered);
            if rest.as_ref() != Some(&offered) {
                self.set_slot_group(state, key, &name, &slots)?;
            }
        }
        if rest.as_ref() != Some(stack) {
            state.wake_if_active(&self.catalog, key);
        }
        Ok(rest)
    }
}
