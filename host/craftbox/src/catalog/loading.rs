//! Where in a machine an item belongs.

use super::{Catalog, Machine, Recipe};
use crate::value::{SlotRole, Stack};

impl Catalog {
    /// Puts as much of `stack` as fits where somebody who hands it to a machine would want it, and returns the rest.
    /// `groups` are the slots of the machine's [groups](Machine::slot_groups), in their order.
    ///
    /// Fuel, upgrades and tools go into their groups first. But an item of the recipe that the machine is locked to goes
    /// to the inputs first, and so does fuel that any of its recipes takes, if it is not locked.
    pub fn add_to_machine<'a>(
        &self,
        machine: &Machine,
        locked_to: Option<&Recipe>,
        inputs: &mut [Option<Stack>],
        groups: impl IntoIterator<Item = &'a mut [Option<Stack>]>,
        stack: &Stack,
    ) -> Option<Stack> {
        let mut for_fuel = machine.slot_groups().iter().filter(|group| group.role() == SlotRole::Fuel);
        let is_fuel = self.item(stack.item).is_some_and(|item| for_fuel.any(|group| group.accepts(item)));
        let is_ingredient = match locked_to {
            Some(recipe) => recipe.ingredients().iter().any(|each| each.choice.holds(stack.item)),
            None => is_fuel && self.is_fuel_also_ingredient(machine, stack.item),
        };
        let mut rest = if is_ingredient { self.add_to_slots(inputs, stack)? } else { stack.clone() };
        for (group, slots) in machine.slot_groups().iter().zip(groups) {
            let usable = group.slots().min(slots.len());
            rest = self.add_to_group(group, &mut slots[..usable], &rest)?;
        }
        // More fuel than fits would only jam the inputs.
        if is_ingredient || is_fuel { Some(rest) } else { self.add_to_slots(inputs, &rest) }
    }
}
