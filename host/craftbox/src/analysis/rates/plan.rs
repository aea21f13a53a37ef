//! A solved goal: its recipes, its machines, and all that goes in and comes out.

use std::collections::BTreeMap;

use serde::Serialize;

use super::goal::Good;
use super::model::{Balance, Row};
use super::problem::{Act, Problem};
use crate::catalog::{Item, Machine, Recipe};
use crate::value::{HashMap, HashSet};

/// So much of a good in each minute.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rate {
    /// Of what.
    #[serde(flatten)]
    pub good: Good,
    /// How much, on average.
    pub per_minute: f64,
}

/// One recipe of a [`RatePlan`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RateStep<'a> {
    /// The recipe, or a processor's [odds](crate::Catalog::odds).
    pub recipe: &'a Recipe,
    /// Its crafts in a minute. For FactorioLab data these are the file's crafts, of which the recipe may do a `batch` at a time.
    pub per_minute: f64,
    /// The kind of machine that runs it. A FactorioLab recipe may have none.
    pub machine: Option<&'a Machine>,
    /// How many of those it keeps busy. A craft that takes no time counts as one tick.
    pub machines: f64,
    /// The upgrades in each machine, and how many of each.
    pub upgrades: Vec<(&'a Item, u32)>,
    /// What it is run for: the good that has its name, or else the first that it gains.
    pub main_product: Option<Good>,
    /// What it uses up. A tool counts as it wears out, and what is only kept does not count.
    pub takes: Vec<Rate>,
    /// What it makes, remainders included.
    pub makes: Vec<Rate>,
    /// What its machines draw, such as power.
    pub draws: Vec<Rate>,
    /// What its machines burn.
    pub fuel: Vec<Rate>,
}

/// The cheapest factory for a [`RateGoal`](crate::RateGoal). Its lists of rates are sorted by kind and id.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RatePlan<'a> {
    /// What a minute of it costs.
    pub cost: f64,
    /// What it delivers. That is what was wanted, or the most that can be had.
    pub outputs: Vec<Rate>,
    /// Its recipes. Loops aside, each comes before those that supply it.
    pub steps: Vec<RateStep<'a>>,
    /// What it must be given from outside.
    pub inputs: Vec<Rate>,
    /// What its own mines and pumps bring up: the recipes that take nothing, or that FactorioLab gives a `cost`.
    pub extracted: Vec<Rate>,
    /// What it makes and has no use for.
    pub surplus: Vec<Rate>,
    /// What all its machines draw.
    pub draws: Vec<Rate>,
    /// What all its machines burn.
    pub fuel: Vec<Rate>,
}

fn totalled<'g>(amounts: impl IntoIterator<Item = (&'g Good, f64)>) -> Vec<Rate> {
    let mut totals = BTreeMap::<_, Rate>::new();
    for (good, amount) in amounts {
        let key = (&good.kind, &good.id, good.data.to_bytes());
        totals.entry(key).or_insert_with(|| Rate { good: good.clone(), per_minute: 0.0 }).per_minute += amount;
    }
    totals.into_values().filter(|rate| rate.per_minute > 0.0).collect()
}

fn pairs(rates: &[Rate]) -> impl Iterator<Item = (&Good, f64)> {
    rates.iter().map(|rate| (&rate.good, rate.per_minute))
}

impl<'a> RatePlan<'a> {
    /// `amounts` has the rate of each of the problem's columns.
    pub(super) fn new(problem: &Problem<'_, 'a>, amounts: &[f64]) -> Self {
        let model = problem.model;
        let used = || problem.columns.iter().zip(amounts.iter().copied()).filter(|(_, amount)| *amount > 0.0);
        let (mut picks, mut bought) = (HashMap::<Row, Vec<(Row, f64)>>::default(), Vec::new());
        for (column, amount) in used() {
            match column.act {
                Act::Pick { need, good } => picks.entry(need).or_default().push((good, amount)),
                Act::Buy(row) => bought.extend(model.good(row).map(|good| (good, amount))),
                Act::Craft(_) => {}
            }
        }
        let crafts = used().filter_map(
            |(column, amount)| if let Act::Craft(craft) = column.act { Some((craft, amount)) } else { None },
        );
        let (steps, are_sources): (Vec<_>, Vec<_>) =
            crafts.map(|(craft, runs)| (step(problem, craft, runs, &picks), model.crafts[craft].is_source)).unzip();

        let delivered = problem.wants.iter().flat_map(|&(need, wanted)| shared_out(&picks, need, wanted));
        let outputs = totalled(delivered.filter_map(|(row, amount)| Some((model.good(row)?, amount))));
        let sources = steps.iter().zip(are_sources).filter(|(_, is_source)| *is_source);
        let extracted =
            totalled(sources.flat_map(|(step, _)| {
                pairs(&step.makes).chain(pairs(&step.takes).map(|(good, amount)| (good, -amount)))
            }));
        let (inputs, draws, fuel) = (
            totalled(bought),
            totalled(steps.iter().flat_map(|step| pairs(&step.draws))),
            totalled(steps.iter().flat_map(|step| pairs(&step.fuel))),
        );

        let supplied = totalled(steps.iter().flat_map(|step| pairs(&step.makes)).chain(pairs(&inputs)));
        let own_power = pairs(&draws).chain(pairs(&fuel)).filter(|_| problem.goal.makes_own_power);
        let taken = totalled(steps.iter().flat_map(|step| pairs(&step.takes)).chain(pairs(&outputs)).chain(own_power));
        let taken: HashMap<_, _> = pairs(&taken).collect();
        let spare = |(good, made): (_, f64)| {
            Some((good, made - taken.get(good).unwrap_or(&0.0))).filter(|(_, spare)| *spare > made * 1e-7)
        };
        let surplus = totalled(pairs(&supplied).filter_map(spare));

        let cost = used().map(|(column, amount)| column.cost * amount).sum();
        Self { cost, steps: in_order(steps, &outputs), outputs, inputs, extracted, surplus, draws, fuel }
    }
}

/// Divides an amount of a need among the goods that meet it, as the whole plan does.
fn shared_out(picks: &HashMap<Row, Vec<(Row, f64)>>, need: Row, amount: f64) -> impl Iterator<Item = (Row, f64)> {
    let picks = picks.get(&need).map_or(&[][..], Vec::as_slice);
    let total: f64 = picks.iter().map(|pick| pick.1).sum();
    picks.iter().map(move |&(good, part)| (good, amount * (part / total)))
}

fn step<'a>(problem: &Problem<'_, 'a>, craft: usize, runs: f64, picks: &HashMap<Row, Vec<(Row, f64)>>) -> RateStep<'a> {
    let (model, craft) = (problem.model, &problem.model.crafts[craft]);
    let outfit = problem.outfitter.outfit(craft.recipe);
    let mut makes: Vec<_> =
        craft.makes.iter().map(|&(row, amount, base)| (row, amount + base * outfit.bonus)).collect();
    let mut takes = Vec::new();
    for &(row, amount) in &craft.takes {
        let Balance::Need(ways) = &model.balances[row] else {
            takes.push((row, amount));
            continue;
        };
        for (way, part) in shared_out(picks, row, amount)
            .filter_map(|(good, part)| Some((ways.iter().find(|way| way.good == good)?, part)))
        {
            takes.push((way.good, part * way.used));
            makes.extend(way.remainder.map(|left| (left, part)));
        }
    }
    let of_rows =
        |rows: Vec<(Row, f64)>| rows.into_iter().filter_map(|(row, amount)| Some((model.good(row)?, amount * runs)));
    let of_goods = |goods: &[(Good, f64)]| totalled(goods.iter().map(|(good, amount)| (good, amount * runs)));
    RateStep {
        recipe: craft.recipe,
        per_minute: runs * craft.batch,
        machine: outfit.machine,
        machines: runs * outfit.ticks / problem.goal.ticks_per_minute,
        main_product: craft.main_product.and_then(|row| model.good(row)).cloned(),
        takes: totalled(of_rows(takes)),
        makes: totalled(of_rows(makes).chain(outfit.ashes.iter().map(|(good, amount)| (good, amount * runs)))),
        draws: of_goods(&outfit.draws),
        fuel: of_goods(&outfit.fuel),
        upgrades: outfit.upgrades,
    }
}

/// Depth first from the outputs, and then reversed, so that each step stands before its suppliers.
fn in_order<'a>(steps: Vec<RateStep<'a>>, outputs: &[Rate]) -> Vec<RateStep<'a>> {
    let mut makers = HashMap::<&Good, Vec<usize>>::default();
    steps
        .iter()
        .enumerate()
        .for_each(|(place, step)| step.makes.iter().for_each(|rate| makers.entry(&rate.good).or_default().push(place)));
    let suppliers = |rates: &[Rate]| {
        rates.iter().flat_map(|rate| makers.get(&rate.good)).flatten().map(|&place| (place, false)).collect::<Vec<_>>()
    };
    let (mut seen, mut finished) = (HashSet::default(), Vec::new());
    // Those that only make power are reached last, and so put at the end.
    for mut open in [suppliers(outputs), (0..steps.len()).map(|place| (place, false)).collect()] {
        let start = finished.len();
        while let Some((place, is_finished)) = open.pop() {
            if is_finished {
                finished.push(place);
            } else if seen.insert(place) {
                open.push((place, true));
                open.extend(suppliers(&steps[place].takes));
            }
        }
        finished[start..].reverse();
    }
    finished.into_iter().map(|place| steps[place].clone()).collect()
}
