//! Putting stacks into slots.

use std::ops::Range;

use super::{Catalog, Item};
use crate::value::Stack;

/// Each slot's data is saved, and shown to guests, by itself, however many slots share it.
const MAX_DATA_BYTES: usize = 4 << 20;

pub(crate) fn data_size(slots: &[Option<Stack>]) -> usize {
    slots.iter().flatten().map(|stack| stack.data.size()).sum()
}

/// Makes slots that lie in rows of `old_width` into a grid of `width` by `height`, for a saved machine or container
/// whose mod has resized it. Stacks keep their row and column. Those that no longer have one are returned.
///
/// ```
/// use craftbox::{ItemId, Stack};
///
/// let stack = |count| Stack::new(ItemId::UNKNOWN, count);
/// let mut slots = vec![stack(1), stack(2), stack(3), None];
/// let displaced = craftbox::refit_slots(&mut slots, 2, 1, 3);
/// assert_eq!((slots, displaced.first()), (vec![stack(1), stack(3), None], stack(2).as_ref()));
/// ```
pub fn refit_slots(slots: &mut Vec<Option<Stack>>, old_width: usize, width: usize, height: usize) -> Vec<Stack> {
    let (old, mut displaced) = (std::mem::replace(slots, vec![None; width * height]), Vec::new());
    for (slot, stack) in old.into_iter().enumerate() {
        match (slot % old_width.max(1), slot / old_width.max(1)) {
            (x, y) if x < width && y < height => slots[y * width + x] = stack,
            _ => displaced.extend(stack),
        }
    }
    displaced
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
    pub fn add_to_slots(&self, slots: &mut [Option<Stack>], stack: &Stack) -> Option<Stack> {
        self.add_within(slots, 0..slots.len(), stack)
    }

    /// Puts as much of `stack` as fits into one of `slots`, under the same limits. Returns the rest, which is all of it
    /// if there is no such slot.
    pub fn add_to_slot(&self, slots: &mut [Option<Stack>], slot: usize, stack: &Stack) -> Option<Stack> {
        self.add_within(slots, if slot < slots.len() { slot..slot + 1 } else { 0..0 }, stack)
    }

    fn add_within(&self, slots: &mut [Option<Stack>], open: Range<usize>, stack: &Stack) -> Option<Stack> {
        let (limit, mut rest) = (self.slot_limit(stack), stack.count());
        for held in slots[open.clone()].iter_mut().flatten().filter(|held| held.stacks_with(stack)) {
            let moved = limit.saturating_sub(held.count()).min(rest);
            held.count = held.count.saturating_add(moved);
            rest -= moved;
        }
        let most = match stack.data.size() {
            0 => usize::MAX,
            size => MAX_DATA_BYTES.saturating_sub(data_size(slots)) / size,
        };
        for slot in slots[open].iter_mut().filter(|slot| slot.is_none()).take(most) {
            if rest == 0 {
                break;
            }
            *slot = stack.with_count(rest.min(limit));
            rest -= rest.min(limit);
        }
        stack.with_count(rest)
    }

    /// Puts all of `stacks` into `slots` and returns true, or else changes nothing.
    pub fn add_all_to_slots(&self, slots: &mut [Option<Stack>], stacks: &[Stack]) -> bool {
        let mut trial = smallvec::SmallVec::<[_; 9]>::from(&*slots);
        let all_fit = stacks.iter().all(|stack| self.add_to_slots(&mut trial, stack).is_none());
        if all_fit {
            slots.swap_with_slice(&mut trial);
        }
        all_fit
    }
}
