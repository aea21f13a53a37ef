//! A block's slots, as movers and networks reach them.

use std::ops::Range;

use super::intake::{Intake, Purpose};
use super::stock::{Opening, Stock};
use crate::catalog::logistics::{Filter, INPUTS, OUTPUTS, SLOTS};
use crate::catalog::{Catalog, SlotGroup};
use crate::runtime::Runtime;
use crate::runtime::key::MachineKey;
use crate::runtime::state::State;
use crate::value::{ItemId, SlotRole, Stack, TankRole};

type Slots = Vec<Option<Stack>>;

#[derive(Clone)]
pub(super) struct Items {
    slots: Slots,
    /// The parts that can be reached. Each is empty if it cannot.
    inputs: Range<usize>,
    outputs: Range<usize>,
    store: Range<usize>,
    /// Each with whether it has changed.
    groups: Vec<(SlotGroup, Slots, bool)>,
    machine: Option<(MachineKey, Purpose)>,
}

impl Items {
    fn part(&self, role: TankRole) -> Range<usize> {
        match role {
            TankRole::Input => self.inputs.clone(),
            TankRole::Output => self.outputs.clone(),
            TankRole::Store => self.store.clone(),
        }
    }

    fn feed(&mut self, intake: &mut Intake, stack: Stack) -> Option<Stack> {
        let mut rest = match &self.machine {
            Some((_, purpose)) => intake.feed(purpose, &mut self.slots[self.inputs.clone()], stack)?,
            None => stack,
        };
        let catalog = &intake.catalog;
        for (group, slots, is_changed) in &mut self.groups {
            let left = catalog.add_to_group(group, &mut slots[..group.slots], &rest);
            *is_changed |= left.as_ref() != Some(&rest);
            rest = left?;
        }
        Some(rest)
    }
}

impl Stock for Items {
    /// Of one.
    type Thing = Stack;

    fn open(runtime: &Runtime, state: &State, opening: &Opening<'_>, _: &str) -> Self {
        let placed = opening.placed;
        let slots: Slots = placed.inputs.iter().chain(placed.outputs).cloned().collect();
        let reached = |part, range| if opening.reaches(part, true) { range } else { 0..0 };
        let (first, rest) = (0..placed.inputs.len(), placed.inputs.len()..slots.len());
        let machine = placed.key.as_ref().and_then(|key| state.machine(key));
        let Some((machine, kind)) = machine.zip(runtime.catalog.machine(placed.id.as_str())) else {
            let (outputs, store) = (reached(SLOTS, rest), reached(SLOTS, first));
            return Self { slots, inputs: 0..0, outputs, store, groups: Vec::new(), machine: None };
        };
        let copies = runtime.slot_groups(state, &machine.key).unwrap_or_default();
        let groups = kind.slot_groups().iter().zip(copies);
        let groups = groups.filter(|(group, _)| opening.reaches(&group.name, group.role == SlotRole::Fuel));
        Self {
            slots,
            inputs: reached(INPUTS, first),
            outputs: reached(OUTPUTS, rest),
            store: 0..0,
            groups: groups.map(|(group, (_, slots))| (group.clone(), slots, false)).collect(),
            machine: Some((machine.key.clone(), Purpose::of(machine))),
        }
    }

    fn is_in(thing: &Stack, filter: &Filter) -> bool {
        filter.has_item(thing.item)
    }

    fn offers(&self, role: TankRole) -> impl Iterator<Item = Stack> {
        // A missing mod's items stay where they are.
        let known = self.slots[self.part(role)].iter().flatten().filter(|held| held.item != ItemId::UNKNOWN);
        known.filter_map(|held| held.with_count(1))
    }

    fn may_offer(&self) -> bool {
        self.offers(TankRole::Output).chain(self.offers(TankRole::Store)).next().is_some()
    }

    fn has_room(&self, catalog: &Catalog) -> bool {
        let own = self.slots[self.inputs.clone()].iter().chain(&self.slots[self.store.clone()]);
        let mut slots = own.chain(self.groups.iter().flat_map(|(_, slots, _)| slots));
        slots.any(|slot| slot.as_ref().is_none_or(|held| held.count() < catalog.slot_limit(held)))
    }

    fn is_drifting(&self) -> bool {
        false
    }

    fn held(&self, role: TankRole, thing: &Stack) -> u64 {
        let like = self.slots[self.part(role)].iter().flatten().filter(|held| held.stacks_with(thing));
        like.map(|held| u64::from(held.count())).sum()
    }

    fn room(&self, intake: &mut Intake, role: TankRole, thing: &Stack, most: u64) -> u64 {
        if role == TankRole::Store && self.store.is_empty() || role == TankRole::Input && self.machine.is_none() {
            return 0;
        }
        self.clone().put(intake, role, thing, most)
    }

    fn take(&mut self, role: TankRole, thing: &Stack, mut amount: u64) {
        let part = self.part(role);
        for slot in &mut self.slots[part] {
            let Some(held) = slot.as_ref().filter(|held| held.stacks_with(thing)) else { continue };
            let taken = amount.min(held.count().into());
            amount -= taken;
            *slot = held.with_count(held.count() - taken as u32);
        }
    }

    fn put(&mut self, intake: &mut Intake, role: TankRole, thing: &Stack, amount: u64) -> u64 {
        let count = amount.try_into().unwrap_or(u32::MAX);
        let Some(stack) = thing.with_count(count) else { return 0 };
        let rest = match role {
            TankRole::Input => self.feed(intake, stack),
            _ => intake.catalog.add_to_slots(&mut self.slots[self.store.clone()], &stack),
        };
        (count - rest.map_or(0, |rest| rest.count())).into()
    }

    fn slots(&self) -> Option<&[Option<Stack>]> {
        Some(&self.slots)
    }

    fn store(self, runtime: &Runtime, state: &mut State) {
        let Some((key, _)) = self.machine else { return };
        for (group, slots, _) in self.groups.iter().filter(|(_, _, is_changed)| *is_changed) {
            // The machine and the group were there when this was opened.
            runtime.set_slot_group(state, &key, &group.name, slots).ok();
        }
        state.wake_if_active(&runtime.catalog, &key);
    }
}
