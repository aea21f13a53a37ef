//! Whether a machine's tanks could ever serve a recipe.

use std::collections::BTreeSet;

use super::amounts::{accepted, thing, ticks_of_work};
use crate::catalog::{Demand, Machine, Recipe, Tank};
use crate::value::{Quantity, SlotRole, TankRole};

/// The first thing that is wrong. Of two, the later is nearer to fitting.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Misfit {
    NoSource(String),
    NoSink(String),
    /// It takes, or makes, this many different things of a kind, and each needs a tank of its own.
    TooFewTanks(String, usize),
    /// With the largest capacity.
    TooSmall(u64, String),
}

impl Misfit {
    /// What follows "no machine of the category has".
    pub fn lack(&self) -> String {
        match self {
            Self::NoSource(amount) => format!("a tank that can supply `{amount}`"),
            Self::NoSink(amount) => format!("a tank that can take `{amount}`"),
            Self::TooFewTanks(kind, count) => format!("tanks for {count} things of the kind `{kind}` at once"),
            Self::TooSmall(most, amount) => format!("a tank that holds `{amount}`; the largest holds {most}"),
        }
    }

    pub fn remedy(&self) -> &'static str {
        match self {
            Self::NoSource(_) => "give a machine a tank of that kind with `role = \"input\"`, or widen its `filter`",
            Self::NoSink(_) => "give a machine a tank of that kind with `role = \"output\"`, or widen its `filter`",
            Self::TooFewTanks(..) => "give a machine more tanks, since each holds one thing at a time",
            Self::TooSmall(..) => "write a smaller amount, or raise the tank's `capacity`",
        }
    }
}

pub(super) fn misfit(machine: &Machine, recipe: &Recipe) -> Option<Misfit> {
    let largest = |suits: &dyn Fn(&Tank) -> bool| machine.tanks().iter().filter(|t| suits(t)).map(Tank::capacity).max();
    let source = |demand: &Demand| largest(&|tank| tank.can_supply(demand));
    let sink = |made: &Quantity| largest(&|tank| tank.can_receive(made));
    let (demands, products) =
        (recipe.needs().iter().chain(recipe.draws()), recipe.yields().iter().chain(recipe.gives()));
    if let Some(demand) = demands.clone().find(|demand| source(demand).is_none()) {
        return Some(Misfit::NoSource(demand.to_string()));
    }
    if let Some(made) = products.clone().find(|made| sink(made).is_none()) {
        return Some(Misfit::NoSink(made.to_string()));
    }

    let taken: BTreeSet<_> = demands.filter(|demand| demand.ids().len() == 1).flat_map(accepted).collect();
    for (things, useless) in [(taken, TankRole::Output), (products.map(thing).collect(), TankRole::Input)] {
        for alike in Vec::from_iter(things).chunk_by(|a, b| a.0 == b.0) {
            let kind = alike[0].0;
            if machine.tanks().iter().filter(|tank| tank.kind() == kind && tank.role() != useless).count() < alike.len()
            {
                return Some(Misfit::TooFewTanks(kind.into(), alike.len()));
            }
        }
    }

    let in_a_tick = |amount: u64| (amount as f64 * machine.speed().min(ticks_of_work(recipe) as f64)) as u64;
    // Burnt fuel may fill a tank above its capacity.
    let burns = machine.slot_groups().iter().any(|group| group.role() == SlotRole::Fuel);
    let too_small = |most: Option<u64>, amount: u64, text: &dyn Fn() -> String| {
        most.filter(|&most| most < amount).map(|most| Misfit::TooSmall(most, text()))
    };
    let needs = recipe.needs().iter().map(|each| too_small(source(each), each.amount(), &|| each.to_string()));
    let yields = recipe.yields().iter().map(|each| too_small(sink(each), each.amount, &|| each.to_string()));
    let draws = recipe.draws().iter().filter(|_| !burns).map(|each| {
        let amount = in_a_tick(each.amount());
        too_small(source(each), amount, &|| Demand { amount, ..each.clone() }.to_string())
    });
    let gives = recipe.gives().iter().map(|each| {
        let amount = in_a_tick(each.amount);
        too_small(sink(each), amount, &|| each.with_amount(amount).to_string())
    });
    needs.chain(yields).chain(draws).chain(gives).flatten().next()
}
