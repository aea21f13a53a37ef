//! Burning fuel.

use std::num::NonZeroU32;

use super::equipment::{Equipment, take_from};
use super::work::{Draw, Work};
use crate::catalog::{Catalog, Machine};
use crate::value::{Data, NamedStack, SlotRole};

impl Equipment {
    /// Burns the least that lets `work` do its next tick, and gives what that leaves. If no amount of the fuel at hand
    /// would, it burns nothing.
    pub fn burn_for(&mut self, work: &Work, catalog: &Catalog, kind: &Machine) -> Vec<NamedStack> {
        let lacking: Vec<_> =
            work.lacking(&self.tanks, work.next(1)).map(|(draw, missing)| (draw.clone(), missing)).collect();
        if lacking.is_empty() || self.groups.is_empty() {
            return Vec::new();
        }
        let (mut trial, mut left) = (self.clone(), Vec::new());
        for (draw, missing) in lacking {
            trial.burn_up_to(missing, &draw, catalog, kind, &mut left);
        }
        if !work.can_do(&trial.tanks, kind.tanks(), work.next(1)) {
            return Vec::new();
        }
        *self = trial;
        left
    }

    fn burn_up_to(
        &mut self,
        mut missing: u64,
        draw: &Draw,
        catalog: &Catalog,
        kind: &Machine,
        left: &mut Vec<NamedStack>,
    ) {
        for group in kind.slot_groups().iter().filter(|group| group.role == SlotRole::Fuel) {
            for (slot, item) in self.usable(catalog, group) {
                let Some(fuel) = item.fuel().filter(|fuel| draw.accepts(&fuel.gives)) else { continue };
                let held = self.groups[&group.name][slot].as_ref().map_or(0, |stack| stack.count.get());
                let count = missing.div_ceil(fuel.gives.amount).min(held.into());
                let Some(burnt) = NonZeroU32::new(count as u32) else { continue };
                // All of an item's worth goes in, even above the tank's capacity.
                if self.tanks.add(&draw.tank, &fuel.gives.with_amount(count * fuel.gives.amount)) {
                    missing = missing.saturating_sub(count * fuel.gives.amount);
                    self.slot_mut(&group.name, slot).into_iter().for_each(|slot| take_from(slot, burnt.get()));
                    left.extend(fuel.leaves.clone().map(|item| NamedStack { item, count: burnt, data: Data::new() }));
                }
            }
        }
    }
}
