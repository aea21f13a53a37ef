//! Totals what it takes to make so many of an item.

use std::collections::BTreeMap;

use super::Guide;
use super::account::{self, Account, Use};
use super::draws;
use super::flows::{self, Flow};
use super::goods::{Good, Kind, products};
use super::routes::Route;
use crate::catalog::Catalog;
use crate::value::{Data, HashMap, ItemId, Quantity};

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
    needs: Vec<Quantity>,
    draws: Vec<Quantity>,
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

    /// The measured things that those crafts need, sorted by kind and id.
    pub fn needs(&self) -> &[Quantity] {
        &self.needs
    }

    /// What the recipe and the machine draw during those crafts, with no upgrades. Sorted by kind and id.
    pub fn draws(&self) -> &[Quantity] {
        &self.draws
    }
}

/// How to make so many of an item. From [`Guide::tree`].
#[derive(Debug, Clone, Default)]
pub struct CraftingTree<'a> {
    steps: Vec<CraftingStep<'a>>,
    materials: Vec<Tally>,
    leftovers: Vec<Tally>,
    measured_materials: Vec<Quantity>,
    measured_leftovers: Vec<Quantity>,
    draws: Vec<Quantity>,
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

    /// The measured things to start with, sorted by kind and id.
    pub fn measured_materials(&self) -> &[Quantity] {
        &self.measured_materials
    }

    /// The measured things that are left at the end, sorted by kind and id.
    pub fn measured_leftovers(&self) -> &[Quantity] {
        &self.measured_leftovers
    }

    /// What all the steps draw, sorted by kind and id. The tree has no steps for making it.
    pub fn draws(&self) -> &[Quantity] {
        &self.draws
    }
}

#[derive(Default)]
struct Pile<'a>(HashMap<Kind<'a>, u64>);

impl<'a> Pile<'a> {
    fn add(&mut self, good: Good<'a>, data: &Data, count: u64) -> Option<()> {
        let total = self.0.entry((good, data.clone())).or_default();
        *total = total.checked_add(count)?;
        Some(())
    }

    fn sorted(self, catalog: &Catalog) -> Option<(Vec<Tally>, Vec<Quantity>)> {
        let (mut tallies, mut things) = (Vec::new(), Vec::new());
        for ((good, data), count) in self.0.into_iter().filter(|&(_, count)| count > 0) {
            tallies.extend(good.item().map(|item| Tally { item, data, count }));
            things.extend(good.quantity(count));
        }
        tallies.sort_by_cached_key(|tally| (catalog.item_name(tally.item), tally.data.to_bytes()));
        Some((tallies, draws::summed(things)?))
    }
}

impl<'a> Guide<'a> {
    /// The steps, raw materials and leftovers for `count` of `item`.
    ///
    /// It counts only on outputs that are certain, so what comes only by chance or from a processor
    /// is a raw material; so is an ingredient that asks for data. Tools, catalysts, remainders and
    /// by-products are used again by later crafts.
    pub fn tree(&self, item: ItemId, count: u64) -> Result<CraftingTree<'a>, TreeError> {
        self.total(Good::Item(item), count).ok_or(TreeError)
    }

    /// The same, for an amount of a measured thing.
    pub fn tree_of_amount(&self, thing: &Quantity) -> Result<CraftingTree<'a>, TreeError> {
        match Good::measured(self.catalog, thing) {
            Some(good) => self.total(good, thing.amount).ok_or(TreeError),
            None => Ok(CraftingTree { measured_materials: vec![thing.clone()], ..CraftingTree::default() }),
        }
    }

    fn route(&self, item: &Good<'a>) -> Option<(usize, &Route<'a>)> {
        self.routes.places.get(item).map(|&place| (place, &self.routes.in_order[place]))
    }

    fn total(&self, item: Good<'a>, count: u64) -> Option<CraftingTree<'a>> {
        let (uses, loans, leftovers) = Default::default();
        let (mut ledger, mut steps) = (Ledger { guide: self, uses, loans, leftovers }, Vec::new());
        let wanted = Use { flow: Flow { consumed: 1, ..Flow::default() }, times: count, ..Use::default() };
        ledger.uses.insert((item, Data::new()), vec![wanted]);
        // The last route first, so that all demand for an item is known before it is made.
        let mut open = BTreeMap::from_iter(self.route(&item));
        while let Some((_, next)) = open.pop_last() {
            let times = ledger.make(next)?;
            if times > 0 {
                open.extend(next.inputs().filter_map(|pick| self.route(&pick)));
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
        let (materials, measured_materials) = materials.sorted(self.catalog)?;
        let (leftovers, measured_leftovers) = ledger.leftovers.sorted(self.catalog)?;
        let draws = draws::summed(steps.iter().flat_map(|step| step.draws.clone()).collect())?;
        Some(CraftingTree { steps, materials, leftovers, measured_materials, measured_leftovers, draws })
    }
}

struct Ledger<'g, 'a> {
    guide: &'g Guide<'a>,
    /// The last step first.
    uses: HashMap<Kind<'a>, Vec<Use>>,
    /// For a filled container, how many empty ones of each kind later steps borrow to have it made.
    loans: HashMap<Good<'a>, HashMap<Kind<'a>, u64>>,
    leftovers: Pile<'a>,
}

impl<'a> Ledger<'_, 'a> {
    fn max_damage(&self, good: Good<'a>) -> u32 {
        good.item().and_then(|item| self.guide.catalog.item(item)).map_or(0, |item| item.max_damage())
    }

    /// Settles the uses so far, and puts the worn tools among the leftovers.
    fn close(&mut self, kind: &Kind<'a>) -> Option<Account> {
        let uses = self.uses.remove(kind).unwrap_or_default().into_iter().rev().collect();
        let account = account::settle(uses, self.max_damage(kind.0))?;
        for tool in &account.worn {
            self.leftovers.add(kind.0, &kind.1.with_damage(tool.damage), tool.count)?;
        }
        Some(account)
    }

    /// How often the route has to be crafted.
    fn make(&mut self, route: &Route<'a>) -> Option<u64> {
        let Account { needed, left, .. } = self.close(&(route.good(), Data::new()))?;
        let times = needed.div_ceil(route.output);
        let made = route.output.checked_mul(times)?;
        let left = left.checked_add(made - needed)?;
        self.leftovers.add(route.good(), &route.product.1, left.min(made))?;
        self.leftovers.add(route.good(), &Data::new(), left.saturating_sub(made))?;
        Some(times)
    }

    fn craft(&mut self, route: &Route<'a>, times: u64) -> Option<CraftingStep<'a>> {
        let catalog = self.guide.catalog;
        let (flows, mut inputs) = (flows::of(catalog, route)?, Pile::default());
        let loans = self.loans.remove(&route.good()).unwrap_or_default();
        for (kind, flow) in &flows {
            inputs.add(kind.0, &kind.1, flow.needed_for(times, self.max_damage(kind.0))?)?;
            let lent = loans.get(kind).copied().unwrap_or(0);
            let mut step = Use { flow: flow.clone(), times, lent, waits: !loans.is_empty(), ..Use::default() };
            if flow.returned > 0 {
                // An output does not say which ingredient it came in, as a remainder does.
                let is_output = products(route.recipe).any(|(made, _)| made.0 == kind.0);
                let left_by = |good: Good<'a>| catalog.item(good.item()?)?.remainder().map(Good::Item);
                let leaves_it = |good| left_by(good) == Some(kind.0);
                for (filled, taken) in flows.iter().filter(|(filled, _)| is_output || leaves_it(filled.0)) {
                    self.borrow(&mut step, kind, filled, taken)?;
                }
            }
            self.uses.entry(kind.clone()).or_default().push(step);
        }
        let (inputs, needs) = inputs.sorted(catalog)?;
        Some(CraftingStep { route: route.clone(), times, inputs, needs, draws: draws::of(route, times)? })
    }

    /// Lets a step that hands back `empty` borrow those that go into its ingredient `filled`, if any do.
    fn borrow(&mut self, step: &mut Use, empty: &Kind<'a>, filled: &Kind<'a>, taken: &Flow) -> Option<()> {
        let is_used_up = |flow: &Flow| flow.consumed > 0 && flow.returned == 0;
        let filling = self.guide.route(&filled.0).filter(|_| filled.1.is_empty() && is_used_up(taken));
        let Some((_, filling)) = filling else { return Some(()) };
        let (batch, flow) = (filling.output, flows::of(self.guide.catalog, filling)?.remove(empty).unwrap_or_default());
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
