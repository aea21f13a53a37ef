//! All of a block's slots in one row: its inputs, its outputs, and then its groups.

use std::ops::Range;
use std::sync::Arc;

use crate::catalog::{Catalog, SlotGroup};
use crate::runtime::Runtime;
use crate::runtime::slot_source::BlockView;
use crate::runtime::state::State;
use crate::value::{Id, Stack};

#[derive(Clone)]
pub(super) struct Row {
    pub slots: Vec<Option<Stack>>,
    pub inputs: usize,
    /// How many are the block's own, and not a group's.
    own: usize,
    /// Each with its length.
    groups: Vec<(Arc<str>, usize)>,
    machine: Option<Id>,
    locked_to: Option<Id>,
}

impl Row {
    pub fn of(runtime: &Runtime, state: &State, view: &BlockView<'_>) -> Self {
        let machine = view.key.as_ref().and_then(|key| state.machine(key));
        let groups = machine.and_then(|machine| runtime.slot_groups(state, &machine.key).ok()).unwrap_or_default();
        let in_groups = groups.iter().flat_map(|(_, slots)| slots);
        Self {
            slots: view.inputs.iter().chain(view.outputs).chain(in_groups).cloned().collect(),
            inputs: view.inputs.len(),
            own: view.inputs.len() + view.outputs.len(),
            groups: groups.iter().map(|(name, slots)| (name.clone(), slots.len())).collect(),
            machine: runtime
                .catalog
                .machine(view.id.as_str())
                .filter(|_| machine.is_some())
                .map(|kind| kind.id().clone()),
            locked_to: machine.filter(|machine| machine.is_locked()).and_then(|machine| machine.choice().cloned()),
        }
    }

    pub fn own_slots(&self) -> &[Option<Stack>] {
        &self.slots[..self.own]
    }

    fn ranges(&self) -> impl Iterator<Item = (&Arc<str>, Range<usize>)> {
        self.groups.iter().scan(self.own, |start, (name, length)| {
            *start += length;
            Some((name, *start - length..*start))
        })
    }

    pub fn groups(&self) -> impl Iterator<Item = (&Arc<str>, &[Option<Stack>])> {
        self.ranges().map(|(name, range)| (name, &self.slots[range]))
    }

    pub fn is_output(&self, slot: usize) -> bool {
        (self.inputs..self.own).contains(&slot)
    }

    /// The slots that the block as a whole gives from.
    pub fn giving(&self) -> Range<usize> {
        if self.machine.is_some() { self.inputs..self.own } else { 0..self.own }
    }

    /// Puts in as much as fits, in one slot or wherever it belongs, and returns the rest.
    pub fn add(&mut self, catalog: &Catalog, slot: Option<usize>, stack: &Stack) -> Option<Stack> {
        let machine = self.machine.as_ref().and_then(|id| catalog.machine(id.as_str()));
        match (slot, machine) {
            (None, None) => catalog.add_to_slots(&mut self.slots[..self.inputs], stack),
            (None, Some(machine)) => {
                let (own, mut rest) = self.slots.split_at_mut(self.own);
                let groups = self.groups.iter().filter_map(|(_, length)| rest.split_off_mut(..*length));
                let locked_to = self.locked_to.as_ref().and_then(|id| catalog.recipe(id.as_str()));
                catalog.add_to_machine(machine, locked_to, &mut own[..self.inputs], groups, stack)
            }
            (Some(slot), Some(machine)) if slot >= self.own => {
                let starts = self.ranges().map(|(_, range)| range.start);
                let has_slot = |&(group, start): &(&SlotGroup, usize)| (start..start + group.slots()).contains(&slot);
                let found = machine.slot_groups().iter().zip(starts).find(has_slot);
                match found {
                    Some((group, _)) => catalog.add_to_group(group, &mut self.slots[slot..=slot], stack),
                    None => Some(stack.clone()),
                }
            }
            (Some(slot), _) => catalog.add_to_slot(&mut self.slots[..self.inputs], slot, stack),
        }
    }
}
