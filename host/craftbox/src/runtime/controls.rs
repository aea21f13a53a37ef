//! Adding a machine, and setting its speed, its pause and its slot groups.

use std::sync::Arc;

use super::error::RuntimeError;
use super::key::MachineKey;
use super::state::{Equipment, State};
use super::{Runtime, machine_of};
use crate::catalog::Block;
use crate::value::{SPEEDS, Stack, quoted};

/// The name of a slot group, and a copy of its slots.
pub type NamedSlots = (Arc<str>, Vec<Option<Stack>>);

impl Runtime {
    /// Adds a block that [has state](Block::has_state), which is a machine or a block with tanks, such as a battery. The
    /// latter has a key as a machine does, and is removed in the same way.
    pub fn add_block(&self, state: &mut State, key: impl Into<MachineKey>, block: &Block) -> Result<(), RuntimeError> {
        match self.catalog.machine(block.entry().id().as_str()) {
            Some(machine) => state.add_machine(key, machine),
            None => state.add_block(key, block),
        }
    }

    fn adjust(
        &self,
        state: &mut State,
        key: &MachineKey,
        change: impl FnOnce(&mut Equipment),
    ) -> Result<(), RuntimeError> {
        machine_of(&self.catalog, state.known_machine(key)?)?;
        change(state.equipped_mut(key)?.equipment_mut());
        state.reconsider(&self.catalog, key);
        Ok(())
    }

    /// Multiplies one machine's speed by `factor`, in place of any earlier factor. A running job keeps the work that it
    /// has done, and only its end moves.
    pub fn set_speed(&self, state: &mut State, key: &MachineKey, factor: f64) -> Result<(), RuntimeError> {
        if !SPEEDS.contains(&factor) {
            return Err(RuntimeError::BadSpeed(factor.to_string()));
        }
        self.adjust(state, key, |equipment| equipment.speed = Some(factor).filter(|&factor| factor != 1.0))
    }

    /// Pauses a machine, or lets it go on. While it is paused its job stands still and draws nothing, and no other starts.
    pub fn set_paused(&self, state: &mut State, key: &MachineKey, is_paused: bool) -> Result<(), RuntimeError> {
        self.adjust(state, key, |equipment| equipment.is_paused = is_paused)
    }

    /// A copy of each of a machine's [slot groups](crate::Machine::slot_groups), with its name, in their order.
    ///
    /// After them come any that an update has taken away, until they are empty. A group that has shrunk likewise keeps
    /// its further slots, whose items do nothing.
    pub fn slot_groups(&self, state: &State, key: &MachineKey) -> Result<Vec<NamedSlots>, RuntimeError> {
        let machine = state.known_machine(key)?;
        let defs = self.catalog.machine(machine.machine_id().as_str()).map_or(&[][..], |kind| kind.slot_groups());
        let stored = machine.equipment().map(|equipment| &equipment.groups);
        let copy = |name: &Arc<str>, length: usize| {
            let slots = stored.and_then(|groups| groups.get(name)).into_iter().flatten();
            let mut slots: Vec<_> =
                slots.map(|slot| slot.as_ref().map(|held| self.catalog.resolve_stack(held))).collect();
            slots.resize(length.max(slots.len()), None);
            (name.clone(), slots)
        };
        let former = stored.into_iter().flat_map(|groups| groups.keys());
        let former = former.filter(|name| defs.iter().all(|group| group.name != **name));
        Ok(defs.iter().map(|group| copy(&group.name, group.slots)).chain(former.map(|name| copy(name, 0))).collect())
    }

    /// Replaces what a slot group holds, which takes effect at once, even in the middle of a job.
    ///
    /// Change a copy from [`slot_groups`](Self::slot_groups), with [`Catalog::add_to_group`](crate::Catalog::add_to_group)
    /// for putting items in. An item that the group does not accept lies there and does nothing.
    pub fn set_slot_group(
        &self,
        state: &mut State,
        key: &MachineKey,
        name: &str,
        slots: &[Option<Stack>],
    ) -> Result<(), RuntimeError> {
        let groups = self.slot_groups(state, key)?;
        let known = groups.into_iter().map(|(known, _)| known).find(|known| **known == *name);
        let name = known.ok_or_else(|| RuntimeError::UnknownSlotGroup(quoted(name)))?;
        self.adjust(state, key, |equipment| equipment.set_group(&self.catalog, name, slots))
    }
}
