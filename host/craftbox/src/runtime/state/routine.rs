//! A craft that a machine can repeat by looking at its slots alone.

use std::num::NonZeroU32;
use std::sync::Arc;

use smallvec::SmallVec;

use super::products::Products;
use crate::catalog::Catalog;
use crate::value::{ItemId, Stack};

/// What one filled input slot must hold, with no data, and what a craft takes from it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Portion {
    pub item: ItemId,
    pub least: u32,
    pub taken: u32,
}

#[derive(Debug)]
pub(crate) struct Routine {
    /// The runtime that has worked it out. It means nothing to another.
    pub runtime: u64,
    /// Its place among the catalog's recipes.
    pub recipe: usize,
    pub is_closed: bool,
    /// For each input slot. With `None` the slot must be empty.
    pub portions: Box<[Option<Portion>]>,
    pub outputs: Box<[Stack]>,
    /// How many of the first output one slot holds.
    pub slot_limit: u32,
    pub products: Arc<Products>,
}

impl Routine {
    #[inline]
    pub fn suits(&self, inputs: &[Option<Stack>]) -> bool {
        let suits = |pair: (&Option<Portion>, &Option<Stack>)| match pair {
            (Some(portion), Some(held)) => {
                held.item == portion.item && held.count() >= portion.least && held.data.is_empty()
            }
            (portion, held) => portion.is_none() && held.is_none(),
        };
        inputs.len() == self.portions.len() && self.portions.iter().zip(inputs).all(suits)
    }

    /// Delivers one craft's outputs and takes the next one's inputs. If either craft lacks anything, room included, it
    /// changes nothing and says so.
    #[inline]
    pub fn turn_over(&self, catalog: &Catalog, inputs: &mut [Option<Stack>], outputs: &mut [Option<Stack>]) -> bool {
        if !self.suits(inputs) || !(self.deliver_to_one_slot(outputs) || self.deliver(catalog, outputs)) {
            return false;
        }
        for (portion, slot) in self.portions.iter().zip(inputs) {
            let (Some(portion), Some(held)) = (portion, &mut *slot) else { continue };
            match NonZeroU32::new(held.count() - portion.taken) {
                Some(left) => held.count = left,
                None => *slot = None,
            }
        }
        true
    }

    /// The usual case of [`deliver`](Self::deliver): one output, and a slot with room for two crafts.
    #[inline]
    fn deliver_to_one_slot(&self, outputs: &mut [Option<Stack>]) -> bool {
        let [made] = &*self.outputs else { return false };
        let has_room = |held: u32| u64::from(held) + 2 * u64::from(made.count()) <= self.slot_limit.into();
        if let Some(held) = outputs.iter_mut().flatten().find(|held| held.stacks_with(made)) {
            let fits = has_room(held.count());
            held.count = held.count.saturating_add(if fits { made.count() } else { 0 });
            return fits;
        }
        let empty = outputs.iter_mut().find(|slot| slot.is_none()).filter(|_| has_room(0) && made.data.is_empty());
        empty.map(|slot| *slot = Some(made.clone())).is_some()
    }

    fn deliver(&self, catalog: &Catalog, outputs: &mut [Option<Stack>]) -> bool {
        let mut after = SmallVec::<[_; 9]>::from(&*outputs);
        let fits = catalog.add_all_to_slots(&mut after, &self.outputs)
            && catalog.add_all_to_slots(&mut after.clone(), &self.outputs);
        if fits {
            outputs.swap_with_slice(&mut after);
        }
        fits
    }
}
