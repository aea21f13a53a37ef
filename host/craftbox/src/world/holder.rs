//! Where items come from or go, and a copy of those slots to work on.

use std::ops::Range;
use std::sync::Arc;

use super::{Position, World, WorldError};
use crate::{Action, Catalog, Id, Machine, NamedSlots, Stack};

/// Where items come from, or go.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Holder {
    /// The actor's inventory.
    Inventory,
    /// A container; or a machine, which gives from its outputs and takes into its inputs.
    ///
    /// A machine takes fuel, upgrades and tools into their slot groups first. But an item of the recipe that it is locked
    /// to goes to the inputs first, and so does fuel that any of its recipes takes, if it is not locked.
    Block(Position),
    /// One slot of a block, numbered as in [`PlacedBlock::inputs`](super::PlacedBlock::inputs) and
    /// [`outputs`](super::PlacedBlock::outputs).
    /// The slots of a machine's groups are numbered on from there.
    Slot(Position, usize),
    /// One of a machine's slot groups, numbered as in [`World::slot_groups`].
    Group(Position, usize),
}

impl Holder {
    pub(super) fn position(self) -> Option<Position> {
        match self {
            Self::Inventory => None,
            Self::Block(position) | Self::Slot(position, _) | Self::Group(position, _) => Some(position),
        }
    }
}

/// All of a block's slots in one row: its inputs, its outputs, and then its groups.
#[derive(Default)]
pub(super) struct Row {
    pub slots: Vec<Option<Stack>>,
    inputs: usize,
    /// How many are the block's own, and not a group's.
    pub own: usize,
    groups: Vec<(Arc<str>, Range<usize>)>,
    machine: Option<Id>,
    locked_to: Option<Id>,
}

impl Row {
    pub fn of_inventory(slots: &[Option<Stack>]) -> Self {
        Self { slots: slots.to_vec(), inputs: slots.len(), own: slots.len(), ..Self::default() }
    }

    /// The slots that a holder means.
    pub fn range(&self, holder: Holder, action: Action) -> Result<Range<usize>, WorldError> {
        let is_output = |slot| (self.inputs..self.own).contains(&slot);
        match holder {
            Holder::Slot(position, slot) if slot >= self.slots.len() || action == Action::Insert && is_output(slot) => {
                Err(WorldError::NoSlot(position, slot))
            }
            Holder::Slot(_, slot) => Ok(slot..slot + 1),
            Holder::Group(position, number) => {
                self.groups.get(number).map(|(_, range)| range.clone()).ok_or(WorldError::NoSlotGroup(position, number))
            }
            _ if action == Action::Insert => Ok(0..self.inputs),
            _ if self.machine.is_some() => Ok(self.inputs..self.own),
            _ => Ok(0..self.own),
        }
    }

    /// Puts in as much as fits where the holder means, and returns the rest.
    pub fn add(&mut self, catalog: &Catalog, holder: Holder, range: &Range<usize>, stack: &Stack) -> Option<Stack> {
        let machine = self.machine.as_ref().and_then(|id| catalog.machine(id.as_str()));
        match (holder, machine) {
            (Holder::Slot(_, slot), _) if slot < self.inputs => {
                catalog.add_to_slot(&mut self.slots[..self.inputs], slot, stack)
            }
            (Holder::Slot(..) | Holder::Group(..), _) => self.add_to_groups(catalog, machine, range, stack),
            (_, Some(machine)) if !self.groups.is_empty() => {
                let (own, mut rest) = self.slots.split_at_mut(self.own);
                let groups = self.groups.iter().filter_map(|(_, range)| rest.split_off_mut(..range.len()));
                let locked_to = self.locked_to.as_ref().and_then(|id| catalog.recipe(id.as_str()));
                catalog.add_to_machine(machine, locked_to, &mut own[..self.inputs], groups, stack)
            }
            _ => catalog.add_to_slots(&mut self.slots[..self.inputs], stack),
        }
    }

    fn add_to_groups(
        &mut self,
        catalog: &Catalog,
        machine: Option<&Machine>,
        open: &Range<usize>,
        stack: &Stack,
    ) -> Option<Stack> {
        let mut rest = stack.clone();
        for (group, (_, range)) in machine.into_iter().flat_map(Machine::slot_groups).zip(&self.groups) {
            let range = range.start.max(open.start)..(range.start + group.slots()).min(open.end);
            if let Some(slots) = self.slots.get_mut(range) {
                rest = catalog.add_to_group(group, slots, &rest)?;
            }
        }
        Some(rest)
    }
}

impl World {
    /// A copy of each slot group of the block at a position: see [`Runtime::slot_groups`](crate::Runtime::slot_groups).
    pub fn slot_groups(&self, position: Position) -> Result<Vec<NamedSlots>, WorldError> {
        let Some(key) = self.blocks.get(position)?.machine_key() else { return Ok(Vec::new()) };
        Ok(self.runtime.slot_groups(&self.state, &key)?)
    }

    pub(super) fn row(&self, position: Position) -> Result<Row, WorldError> {
        let block = self.blocks.get(position)?;
        let machine = block.machine_key().and_then(|key| self.state.machine(&key));
        let mut row = Row {
            slots: block.slots.clone(),
            inputs: block.layout.inputs,
            own: block.slots.len(),
            groups: Vec::new(),
            machine: self.is_machine(block).then(|| block.id.clone()),
            locked_to: machine.filter(|machine| machine.is_locked()).and_then(|machine| machine.choice().cloned()),
        };
        for (name, slots) in self.slot_groups(position)? {
            row.groups.push((name, row.slots.len()..row.slots.len() + slots.len()));
            row.slots.extend(slots);
        }
        Ok(row)
    }

    pub(super) fn set_row(&mut self, position: Position, mut row: Row) -> Result<(), WorldError> {
        if let Some(key) = self.blocks.get(position)?.machine_key().filter(|_| !row.groups.is_empty()) {
            for ((name, range), (_, before)) in row.groups.iter().zip(self.slot_groups(position)?) {
                if row.slots[range.clone()] != before {
                    self.runtime.set_slot_group(&mut self.state, &key, name, &row.slots[range.clone()])?;
                }
            }
        }
        row.slots.truncate(row.own);
        self.blocks.get_mut(position)?.slots = row.slots;
        self.wake_if_machine(position);
        Ok(())
    }
}
