//! The measured things of an economy, and the machines and fuels that have a part in them.

use super::economy::{Builder, Good, Step};
use super::net::Net;
use crate::analysis::Workshops;
use crate::analysis::amounts::{self, Thing, accepted, ticks_of_work};
use crate::catalog::{Demand, Item, Machine, Recipe};
use crate::value::{Data, SlotRole};

const COST_OF_MOVE: usize = 30;

type Changes = Vec<(usize, f64)>;

impl<'a> Builder<'a, '_> {
    /// What a craft does with measured things, once for each of its machines that differs in that.
    pub(super) fn amounts(&mut self, recipe: &'a Recipe, workshops: &Workshops<'a>) -> Option<Vec<Changes>> {
        let mut common = Changes::new();
        for (made, amount) in amounts::made(recipe) {
            common.push((self.measured(made), amount as f64 / self.stocks.portion(made.0)));
        }
        for given in recipe.gives() {
            let good = self.measured(amounts::thing(given));
            self.economy.generated.insert(good);
        }
        for need in recipe.needs() {
            common.push(self.take(need, need.amount() as f64, Vec::new())?);
        }
        let mut ways = Vec::<Changes>::new();
        for machine in workshops.running_or_drawing(recipe) {
            self.budget.spend(1 + ways.len())?;
            let work = ticks_of_work(recipe) as f64;
            let own = machine.draws().iter().map(|demand| (demand, work / machine.speed()));
            let mut drawn = Changes::new();
            for (demand, ticks) in recipe.draws().iter().map(|demand| (demand, work)).chain(own) {
                let fuels = self.fuels(machine, demand)?;
                drawn.push(self.take(demand, demand.amount() as f64 * ticks, fuels)?);
            }
            // A machine that takes more of the same adds no loop.
            let is_as_good =
                |a: &Changes, b: &Changes| a.len() <= b.len() && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && a.1 >= b.1);
            if !ways.iter().any(|way| is_as_good(way, &drawn)) {
                ways.retain(|way| !is_as_good(&drawn, way));
                ways.push(drawn);
            }
            if ways.iter().any(Vec::is_empty) {
                break;
            }
        }
        ways.iter_mut().for_each(|way| way.extend(&common));
        Some(ways)
    }

    fn measured(&mut self, thing: Thing<'a>) -> usize {
        let (portion, goods) = (self.stocks.portion(thing.0), &mut self.economy.goods);
        *self.stocks.goods.entry(thing).or_insert_with(|| {
            goods.push(Good::Measured(thing.1, portion));
            goods.len() - 1
        })
    }

    /// The fuels that the machine would burn for a draw.
    fn fuels(&mut self, machine: &'a Machine, demand: &Demand) -> Option<Vec<&'a Item>> {
        if !self.stocks.fuels.contains_key(machine.id()) {
            let groups: Vec<_> = machine.slot_groups().iter().filter(|group| group.role() == SlotRole::Fuel).collect();
            self.budget.spend(groups.len() * self.fuel_items.len())?;
            let fitting = self.fuel_items.iter().filter(|item| groups.iter().any(|group| group.accepts(item)));
            self.stocks.fuels.insert(machine.id(), fitting.copied().collect());
        }
        let all = &self.stocks.fuels[machine.id()];
        self.budget.spend(all.len())?;
        Some(all.iter().copied().filter(|item| item.fuel().is_some_and(|fuel| demand.accepts(fuel.gives()))).collect())
    }

    fn take(&mut self, demand: &'a Demand, amount: f64, fuels: Vec<&'a Item>) -> Option<(usize, f64)> {
        let portion = self.stocks.portion(demand.kind());
        let change = -amount / portion;
        if let ([only], []) = (demand.ids(), &fuels[..]) {
            return Some((self.measured((demand.kind(), only)), change));
        }
        self.budget.spend(demand.ids().len())?;
        let key = (demand.kind(), demand.ids(), fuels.iter().map(|item| item.item_id()).collect());
        if let Some(&pile) = self.stocks.piles.get(&key) {
            return Some((pile, change));
        }
        let pile = self.economy.goods.len();
        self.economy.goods.push(Good::Pile);
        self.stocks.piles.insert(key, pile);
        let mut moves: Vec<_> = accepted(demand).map(|each| vec![(self.measured(each), -1.0), (pile, 1.0)]).collect();
        for (item, fuel) in fuels.into_iter().filter_map(|item| Some((item, item.fuel()?))) {
            let worth = fuel.gives().amount as f64 / portion;
            let left = fuel.leaves().and_then(|id| self.catalog.item_id(id.as_str()));
            let left = left.map(|left| (self.stack(left, &Data::new()), 1.0));
            if left.is_some() {
                self.economy.goods[pile] = Good::StrictPile;
            }
            for (good, _) in &self.made[self.place(item.item_id())] {
                moves.push([(*good, -1.0), (pile, worth)].into_iter().chain(left).collect());
            }
        }
        self.budget.spend(COST_OF_MOVE * moves.len())?;
        self.economy.steps.extend(moves.into_iter().map(|changes| Step { recipe: None, net: Net::sum(changes) }));
        Some((pile, change))
    }
}
