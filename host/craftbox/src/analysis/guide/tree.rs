//! Totals what it takes to make so many of an item.

use std::collections::BTreeMap;

use super::Guide;
use super::account::{self, Account, Use};
use super::flows::{self, Flow, Kind};
use super::routes::{Route, certain};
use crate::catalog::Catalog;
use crate::value::{Data, HashMap, ItemId};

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
    ///
    /// Where one step fills a container that a later one hands back, such as a bucket, the two take
    /// turns: each is filled only when the later step needs it.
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
struct Pile(HashMap<Kind, u64>);

impl Pile {
    fn add(&mut self, item: ItemId, data: &Data, count: u64) -> Option<()> {
        let total = self.0.entry((item, data.clone())).or_default();
        *total = total.checked_add(count)?;
        Some(())
    }

    fn sorted(self, catalog: &Catalog) -> Vec<Tally> {
        let tallies =
            self.0.into_iter().filter(|&(_, count)| count > 0).map(|((item, data), count)| Tally { item, data, count });
        let mut tallies: Vec<_> = tallies.collect();
        tallies.sort_by_cached_key(|tally| (catalog.item_name(tally.item), tally.data.to_bytes()));
        tallies
    }
}

impl<'a> Guide<'a> {
    /// The steps, raw materials and leftovers for `count` of `item`.
    ///
    /// It counts only on outputs that are certain, so what comes only by chance or from a processor
    /// is a raw material; so is an ingredient that asks for data. Tools, catalysts, remainders and
    /// by-products are used again by later crafts.
    pub fn tree(&self, item: ItemId, count: u64) -> Result<CraftingTree<'a>, TreeError> {
        self.total(item, count).ok_or(TreeError)
    }

    fn route(&self, item: &ItemId) -> Option<(usize, &Route<'a>)> {
        self.routes.places.get(item).map(|&place| (place, &self.routes.in_order[place]))
    }

    fn total(&self, item: ItemId, count: u64) -> Option<CraftingTree<'a>> {
        let (uses, loans, leftovers) = Default::default();
        let (mut ledger, mut steps) = (Ledger { guide: self, uses, loans, leftovers }, Vec::new());
        let wanted = Use { flow: Flow { consumed: 1, ..Flow::default() }, times: count, ..Use::default() };
        ledger.uses.insert((item, Data::new()), vec![wanted]);
        // The last route first, so that all demand for an item is known before it is made.
        let mut open = BTreeMap::from_iter(self.route(&item));
        while let Some((_, next)) = open.pop_last() {
            let times = ledger.make(next)?;
            if times > 0 {
                open.extend(next.picks.iter().filter_map(|pick| self.route(pick)));
                steps.push(ledger.craft(next, times)?);
            }
        }
        steps.reverse();
        let mut materials = Pile::default();
        for kind in ledger.uses.keys().cloned().collect::<Vec<_>>() {
            let Account { needed, left, .. } = ledger.close(&kind)?;
            materials.add(kind.0, &kind.1, needed)?;
            ledger.leftovers.add(kind.0, &kind.1, left)?;
        }
        let (materials, leftovers) = (materials.sorted(self.catalog), ledger.leftovers.sorted(self.catalog));
        Some(CraftingTree { steps, materials, leftovers })
    }
}

struct Ledger<'g, 'a> {
    guide: &'g Guide<'a>,
    /// The last step first.
    uses: HashMap<Kind, Vec<Use>>,
    /// For a filled container, how many empty ones of each kind later steps borrow to have it made.
    loans: HashMap<ItemId, HashMap<Kind, u64>>,
    leftovers: Pile,
}

impl<'a> Ledger<'_, 'a> {
    fn max_damage(&self, item: ItemId) -> u32 {
        self.guide.catalog.item(item).map_or(0, |item| item.max_damage())
    }

    /// Settles the uses so far, and puts the worn tools among the leftovers.
    fn close(&mut self, kind: &Kind) -> Option<Account> {
        let uses = self.uses.remove(kind).unwrap_or_default().into_iter().rev().collect();
        let account = account::settle(uses, self.max_damage(kind.0))?;
        for tool in &account.worn {
            self.leftovers.add(kind.0, &kind.1.with_damage(tool.damage), tool.count)?;
        }
        Some(account)
    }

    /// How often the route has to be crafted.
    fn make(&mut self, route: &Route<'a>) -> Option<u64> {
        let Account { needed, left, .. } = self.close(&(route.item(), Data::new()))?;
        let times = needed.div_ceil(route.output());
        let made = route.output().checked_mul(times)?;
        let left = left.checked_add(made - needed)?;
        self.leftovers.add(route.item(), route.product.data(), left.min(made))?;
        self.leftovers.add(route.item(), &Data::new(), left.saturating_sub(made))?;
        Some(times)
    }

    fn craft(&mut self, route: &Route<'a>, times: u64) -> Option<CraftingStep<'a>> {
        let catalog = self.guide.catalog;
        let (flows, mut inputs) = (flows::of(catalog, route), Pile::default());
        let loans = self.loans.remove(&route.item()).unwrap_or_default();
        for (kind, flow) in &flows {
            inputs.add(kind.0, &kind.1, flow.needed_for(times, self.max_damage(kind.0))?)?;
            let lent = loans.get(kind).copied().unwrap_or(0);
            let mut step = Use { flow: flow.clone(), times, lent, waits: !loans.is_empty(), ..Use::default() };
            if flow.returned > 0 {
                // An output does not say which ingredient it came in, as a remainder does.
                let is_output = certain(route.recipe).any(|stack| stack.item() == kind.0);
                let leaves_it = |item| catalog.item(item).is_some_and(|item| item.remainder() == Some(kind.0));
                for (filled, taken) in flows.iter().filter(|(filled, _)| is_output || leaves_it(filled.0)) {
                    self.borrow(&mut step, kind, filled, taken)?;
                }
            }
            self.uses.entry(kind.clone()).or_default().push(step);
        }
        Some(CraftingStep { route: route.clone(), times, inputs: inputs.sorted(catalog) })
    }

    /// Lets a step that hands back `empty` borrow those that go into its ingredient `filled`, if any do.
    fn borrow(&mut self, step: &mut Use, empty: &Kind, filled: &Kind, taken: &Flow) -> Option<()> {
        let is_used_up = |flow: &Flow| flow.consumed > 0 && flow.returned == 0;
        let filling = self.guide.route(&filled.0).filter(|_| filled.1.is_empty() && is_used_up(taken));
        let Some((_, filling)) = filling else { return Some(()) };
        let (batch, flow) =
            (filling.output(), flows::of(self.guide.catalog, filling).remove(empty).unwrap_or_default());
        if is_used_up(&flow) && flow.consumed.is_multiple_of(batch) {
            let in_each = flow.consumed / batch;
            let borrowed = taken.consumed.checked_mul(in_each)?;
            step.borrowed = step.borrowed.checked_add(borrowed)?;
            if !taken.consumed.is_multiple_of(batch) {
                step.spare = step.spare.checked_add(flow.consumed - in_each)?;
            }
            let lent = self.loans.entry(filled.0).or_default().entry(empty.clone()).or_default();
            *lent = lent.checked_add(borrowed.checked_mul(step.times)?)?;
        }
        Some(())
    }
}
