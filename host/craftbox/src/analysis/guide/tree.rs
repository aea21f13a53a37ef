//! Totals what it takes to make so many of an item.

use std::collections::BTreeMap;

use super::Guide;
use super::routes::{Route, certain};
use crate::catalog::Catalog;
use crate::value::{Data, HashMap, ItemId, Usage};

/// A tree whose totals do not fit in 64 bits.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("that takes more than {} of some item", u64::MAX)]
#[non_exhaustive]
pub struct TreeError;

/// Any number of one item, however many slots they take.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tally {
    item: ItemId,
    data: Data,
    count: u64,
}

impl Tally {
    /// Which item.
    pub fn item(&self) -> ItemId {
        self.item
    }

    /// The data that each of them carries.
    pub fn data(&self) -> &Data {
        &self.data
    }

    /// How many.
    pub fn count(&self) -> u64 {
        self.count
    }
}

/// All the crafts of one item in a [`CraftingTree`].
#[derive(Debug, Clone)]
pub struct CraftingStep<'a> {
    route: Route<'a>,
    times: u64,
    inputs: Vec<Tally>,
}

impl<'a> CraftingStep<'a> {
    /// What is made, and how.
    pub fn route(&self) -> &Route<'a> {
        &self.route
    }

    /// How often it is crafted.
    pub fn times(&self) -> u64 {
        self.times
    }

    /// What those crafts take, sorted by id. Tools and catalysts count once for as long as they last.
    pub fn inputs(&self) -> &[Tally] {
        &self.inputs
    }
}

/// How to make so many of an item. From [`Guide::tree`].
#[derive(Debug, Clone)]
pub struct CraftingTree<'a> {
    steps: Vec<CraftingStep<'a>>,
    materials: Vec<Tally>,
    leftovers: Vec<Tally>,
}

impl<'a> CraftingTree<'a> {
    /// The crafts, in an order in which they can be done, one step for each item. There are none for
    /// a raw material.
    pub fn steps(&self) -> &[CraftingStep<'a>] {
        &self.steps
    }

    /// What to start with, sorted by id.
    pub fn materials(&self) -> &[Tally] {
        &self.materials
    }

    /// What is sure to be left at the end besides, sorted by id.
    pub fn leftovers(&self) -> &[Tally] {
        &self.leftovers
    }
}

#[derive(Default)]
struct Pile(HashMap<(ItemId, Data), u64>);

impl Pile {
    fn add(&mut self, item: ItemId, data: &Data, count: u64, times: u64) -> Option<()> {
        let total = self.0.entry((item, data.clone())).or_default();
        *total = total.checked_add(count.checked_mul(times)?)?;
        Some(())
    }

    fn take(&mut self, item: ItemId) -> u64 {
        self.0.remove(&(item, Data::new())).unwrap_or(0)
    }

    fn sorted(self, catalog: &Catalog) -> Vec<Tally> {
        let tallies =
            self.0.into_iter().filter(|&(_, count)| count > 0).map(|((item, data), count)| Tally { item, data, count });
        let mut tallies: Vec<_> = tallies.collect();
        tallies.sort_by_cached_key(|tally| (catalog.item_name(tally.item), tally.data.to_bytes()));
        tallies
    }
}

#[derive(Default)]
struct Totals {
    consumed: Pile,
    /// Catalysts, which one step hands on to the next.
    lent: Pile,
    leftovers: Pile,
}

impl<'a> Guide<'a> {
    /// The steps, raw materials and leftovers for `count` of `item`.
    ///
    /// It counts only on outputs that are certain, so what comes only by chance or from a processor
    /// is a raw material; so is an ingredient that asks for data.
    pub fn tree(&self, item: ItemId, count: u64) -> Result<CraftingTree<'a>, TreeError> {
        self.total(item, count).ok_or(TreeError)
    }

    fn total(&self, item: ItemId, count: u64) -> Option<CraftingTree<'a>> {
        let (mut totals, mut steps) = (Totals::default(), Vec::new());
        totals.consumed.add(item, &Data::new(), count, 1)?;
        let route = |item: &ItemId| self.routes.places.get(item).map(|&place| (place, &self.routes.in_order[place]));
        // The last route first, so that all demand for an item is known before it is made.
        let mut open = BTreeMap::from_iter(route(&item));
        while let Some((_, next)) = open.pop_last() {
            let step = totals.craft(self.catalog, next)?;
            if step.times > 0 {
                open.extend(next.picks.iter().filter_map(route));
                steps.push(step);
            }
        }
        steps.reverse();
        let Totals { consumed: mut materials, lent, mut leftovers } = totals;
        for ((item, data), count) in lent.0 {
            materials.add(item, &data, count, 1)?;
            leftovers.add(item, &data, count, 1)?;
        }
        Some(CraftingTree {
            steps,
            materials: materials.sorted(self.catalog),
            leftovers: leftovers.sorted(self.catalog),
        })
    }
}

impl Totals {
    fn craft<'a>(&mut self, catalog: &Catalog, route: &Route<'a>) -> Option<CraftingStep<'a>> {
        let (product, consumed) = (route.product, self.consumed.take(route.item()));
        let times = consumed.checked_add(self.lent.take(route.item()))?.div_ceil(route.output());
        self.leftovers.add(product.item(), product.data(), route.output().checked_mul(times)? - consumed, 1)?;
        for other in certain(route.recipe).filter(|stack| !stack.stacks_with(product)) {
            self.leftovers.add(other.item(), other.data(), other.count().into(), times)?;
        }

        let (mut inputs, mut kept) = (Pile::default(), Pile::default());
        for (each, &pick) in route.recipe.ingredients().iter().zip(&route.picks).filter(|_| times > 0) {
            let (item, data, count) = (catalog.item(pick)?, each.data(), u64::from(each.count()));
            let rounds = match each.usage() {
                Usage::Consume => {
                    item.remainder().map_or(Some(()), |left| self.leftovers.add(left, &Data::new(), count, times))?;
                    times
                }
                Usage::Wear(wear) if item.max_damage() > 0 => {
                    let uses = u64::from(item.max_damage().saturating_sub(data.damage()).div_ceil(wear).max(1));
                    let worn = data.with_damage(data.damage() + (times % uses) as u32 * wear);
                    self.leftovers.add(pick, &worn, count, u64::from(times % uses > 0))?;
                    times.div_ceil(uses)
                }
                _ => {
                    kept.add(pick, data, count, 1)?;
                    inputs.add(pick, data, count, 1)?;
                    continue;
                }
            };
            self.consumed.add(pick, data, count, rounds)?;
            inputs.add(pick, data, count, rounds)?;
        }
        for (catalyst, count) in kept.0 {
            let lent = self.lent.0.entry(catalyst).or_default();
            *lent = count.max(*lent);
        }
        Some(CraftingStep { route: route.clone(), times, inputs: inputs.sorted(catalog) })
    }
}
