//! Putting stacks into slots.

use crate::catalog::{Catalog, Item};
use crate::stack::Stack;

/// Each slot's data is saved, and shown to guests, by itself, however many slots share it.
const MAX_DATA_BYTES: usize = 4 << 20;

pub(crate) fn data_size(slots: &[Option<Stack>]) -> usize {
    slots.iter().flatten().map(|stack| stack.data.size()).sum()
}

impl Catalog {
    /// How many of `stack` one slot may hold. Stand-ins for missing items do not grow by merging.
    pub fn slot_limit(&self, stack: &Stack) -> u32 {
        self.item(stack.item).map_or(stack.count(), Item::max_stack)
    }

    /// Puts as much of `stack` into `slots` as fits, first onto like stacks and then into empty
    /// slots, each from the lowest. Returns the rest.
    ///
    /// It fills no slot that would bring the data in `slots` above 4 MiB.
    pub fn insert(&self, slots: &mut [Option<Stack>], stack: &Stack) -> Option<Stack> {
        let (limit, mut rest) = (self.slot_limit(stack), stack.count());
        for held in slots.iter_mut().flatten().filter(|held| held.stacks_with(stack)) {
            let moved = limit.saturating_sub(held.count()).min(rest);
            held.count = held.count.saturating_add(moved);
            rest -= moved;
        }
        let most = match stack.data.size() {
            0 => usize::MAX,
            size => MAX_DATA_BYTES.saturating_sub(data_size(slots)) / size,
        };
        for slot in slots.iter_mut().filter(|slot| slot.is_none()).take(most) {
            if rest == 0 {
                break;
            }
            *slot = stack.with_count(rest.min(limit));
            rest -= rest.min(limit);
        }
        stack.with_count(rest)
    }

    /// Puts all of `stacks` into `slots` and returns true, or else changes nothing.
    pub fn insert_all(&self, slots: &mut [Option<Stack>], stacks: &[Stack]) -> bool {
        let mut trial = smallvec::SmallVec::<[_; 9]>::from(&*slots);
        let all_fit = stacks.iter().all(|stack| self.insert(&mut trial, stack).is_none());
        if all_fit {
            slots.swap_with_slice(&mut trial);
        }
        all_fit
    }
}
