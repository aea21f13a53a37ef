//! The machine that a plan uses for a recipe, with its upgrades and its fuel.

use super::goal::{Good, RateGoal};
use super::model::Model;
use crate::analysis::amounts::ticks_of_work;
use crate::catalog::{Demand, Item, Machine, Recipe, Shares, WHOLE_SHARE};
use crate::value::{Quantity, SlotRole};

/// However fast a machine is.
const MOST_CRAFTS_A_TICK: f64 = 100.0;

/// All amounts are for one craft.
#[derive(Default)]
pub(super) struct Outfit<'a> {
    pub machine: Option<&'a Machine>,
    pub upgrades: Vec<(&'a Item, u32)>,
    /// The share of a free craft that upgrades earn.
    pub bonus: f64,
    pub ticks: f64,
    /// What is drawn from outside the machine.
    pub draws: Vec<(Good, f64)>,
    pub fuel: Vec<(Good, f64)>,
    /// What that fuel leaves.
    pub ashes: Vec<(Good, f64)>,
}

/// Looks up what a goal names once, and not for each recipe.
pub(super) struct Outfitter<'m, 'a> {
    model: &'m Model<'a>,
    goal: &'m RateGoal,
    /// The best first.
    fuels: Vec<&'a Item>,
}

fn burns(machine: &Machine) -> bool {
    machine.slot_groups().iter().any(|group| group.role() == SlotRole::Fuel)
}

impl<'m, 'a> Outfitter<'m, 'a> {
    pub fn new(model: &'m Model<'a>, goal: &'m RateGoal) -> Self {
        let mut fuels: Vec<_> = model.catalog.items().iter().filter(|item| item.fuel().is_some()).collect();
        fuels.sort_by_cached_key(|item| {
            let (id, uses) = (item.entry().id(), model.uses_of_fuel.get(&item.item_id()).copied().unwrap_or(0));
            (goal.fuels.iter().position(|named| named == id).unwrap_or(usize::MAX), std::cmp::Reverse(uses), id)
        });
        Self { model, goal, fuels }
    }

    fn machine_for(&self, recipe: &Recipe) -> Option<&'a Machine> {
        let rank =
            |machine: &Machine| self.goal.machines.iter().position(|id| id == machine.id()).unwrap_or(usize::MAX);
        // Of equals, the first by id is kept.
        self.model.workshops.running_or_drawing(recipe).min_by(|a, b| {
            let by_speed = b.speed().total_cmp(&a.speed());
            rank(a)
                .cmp(&rank(b))
                .then(by_speed)
                .then(b.is_automatic().cmp(&a.is_automatic()))
                .then(burns(a).cmp(&burns(b)))
        })
    }

    fn upgrades_for(&self, machine: &Machine, recipe: Option<&Recipe>) -> Vec<(&'a Item, u32)> {
        let groups = machine.slot_groups().iter().filter(|group| group.role() == SlotRole::Upgrade);
        let (mut free, mut upgrades): (Vec<_>, _) =
            (groups.map(|group| (group, group.slots() as u32)).collect(), Vec::new());
        for (id, wanted, _) in
            self.goal.upgrades.iter().filter(|(.., only)| only.as_ref().is_none_or(|id| id == machine.id()))
        {
            let item = self.model.catalog.item_id(id.as_str()).and_then(|item| self.model.catalog.item(item));
            let Some((item, upgrade)) = item.and_then(|item| Some((item, item.upgrade()?))) else { continue };
            let is_in_vain = upgrade.extra_yield > 0.0 && recipe.is_none_or(Recipe::has_fixed_yield);
            if is_in_vain || !upgrade.applies_to(recipe) {
                continue;
            }
            let mut count = 0;
            for (_, slots) in free.iter_mut().filter(|(group, _)| group.accepts(item)) {
                let fitting = (*slots).min(wanted - count);
                (*slots, count) = (*slots - fitting, count + fitting);
            }
            upgrades.extend((count > 0).then_some((item, count)));
        }
        upgrades
    }

    pub fn outfit(&self, recipe: &Recipe) -> Outfit<'a> {
        let Some(machine) = self.machine_for(recipe) else { return Outfit::default() };
        // Odds stand for a processor's craft, which has no recipe.
        let as_recipe = Some(recipe).filter(|recipe| !recipe.is_guide_only());
        let upgrades = self.upgrades_for(machine, as_recipe);
        let each =
            upgrades.iter().flat_map(|&(item, count)| std::iter::repeat_n(item.upgrade(), count as usize)).flatten();
        let Shares { speed, draw, bonus } = Shares::of(each, as_recipe);
        let [speed, draw, bonus] = [speed, draw, bonus].map(|share| share as f64 / WHOLE_SHARE as f64);
        let work = ticks_of_work(recipe) as f64;
        let ticks =
            if recipe.ticks() == 0 { 1.0 } else { (work / (machine.speed() * speed)).max(1.0 / MOST_CRAFTS_A_TICK) };

        let mut outfit = Outfit { machine: Some(machine), upgrades, bonus, ticks, ..Outfit::default() };
        let drawn =
            recipe.draws().iter().map(|each| (each, work)).chain(machine.draws().iter().map(|each| (each, ticks)));
        for (demand, ticks) in drawn {
            self.supply(&mut outfit, machine, demand, demand.amount() as f64 * ticks * draw);
        }
        outfit
    }

    fn supply(&self, outfit: &mut Outfit<'a>, machine: &Machine, demand: &Demand, amount: f64) {
        let is_burnt = |item: &&&Item| {
            let mut groups = machine.slot_groups().iter().filter(|group| group.role() == SlotRole::Fuel);
            item.fuel().is_some_and(|fuel| demand.accepts(fuel.gives())) && groups.any(|group| group.accepts(item))
        };
        if let Some((item, fuel)) =
            self.fuels.iter().filter(|_| burns(machine)).find(is_burnt).and_then(|item| Some((*item, item.fuel()?)))
        {
            let count = amount / fuel.gives().amount as f64;
            outfit.fuel.push((item.into(), count));
            return outfit.ashes.extend(fuel.leaves().map(|id| (Good { id: id.clone(), ..item.into() }, count)));
        }
        let mut things =
            demand.ids().iter().map(|id| Quantity { kind: demand.kind.clone(), id: id.clone(), amount: 1 });
        let thing =
            things.find(|thing| machine.tanks().iter().any(|tank| tank.role().supplies() && tank.accepts(thing)));
        outfit.draws.extend(thing.map(|thing| (Good::from(&thing), amount)));
    }
}
