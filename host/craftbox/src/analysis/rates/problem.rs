//! The part of the model that one goal can need, as columns of a linear programme.

use std::collections::BTreeMap;

use super::activity::summed;
use super::error::RatesError;
use super::goal::{Good, RateGoal};
use super::model::{Balance, Model, Row};
use super::outfit::Outfitter;
use crate::value::{HashMap, HashSet};

/// Rates and prices outside this range would only end in the solver's rounding.
const SENSIBLE: std::ops::RangeInclusive<f64> = 1e-9..=1e15;

#[derive(Clone, Copy)]
pub(super) enum Act {
    Craft(usize),
    /// Brings a good in from outside.
    Buy(Row),
    /// Meets a need with a good.
    Pick {
        need: Row,
        good: Row,
    },
}

/// Something that the factory can do at any rate from 0 up to `most`.
pub(super) struct Column {
    pub act: Act,
    pub cost: f64,
    pub most: f64,
    /// What it adds to each row, or takes from it. No row is there twice.
    pub changes: Vec<(Row, f64)>,
}

pub(super) struct Problem<'m, 'a> {
    pub model: &'m Model<'a>,
    pub goal: &'m RateGoal,
    pub outfitter: Outfitter<'m, 'a>,
    pub columns: Vec<Column>,
    /// Each has a row of its own, after the model's, which any kind of the good can meet.
    pub wants: Vec<(Row, f64)>,
    /// How many rows there are, the wants' included.
    pub rows: usize,
    pub forbidden: HashSet<usize>,
    /// For the main product of a forced recipe, the crafts that may make it.
    pub forced: HashMap<Row, Vec<usize>>,
    /// The goal's inputs, each with its price and its limit.
    inputs: HashMap<Row, (f64, f64)>,
}

fn sensible(what: &str, good: &Good, number: f64, may_be_zero: bool) -> Result<f64, RatesError> {
    match SENSIBLE.contains(&number) || may_be_zero && number == 0.0 {
        true => Ok(number),
        false => Err(RatesError::BadGoal(format!(
            "the {what} of `{good}` is {number}, and must be from 0.000000001 to 10^15"
        ))),
    }
}

impl<'m, 'a> Problem<'m, 'a> {
    pub fn new(model: &'m Model<'a>, goal: &'m RateGoal) -> Result<Self, RatesError> {
        if goal.wants.is_empty() || !SENSIBLE.contains(&goal.ticks_per_minute) {
            return Err(RatesError::BadGoal("it wants nothing, or has no ticks in a second".into()));
        }
        let row_of =
            |good: &Good| model.row_of(good).ok_or_else(|| RatesError::BadGoal(format!("the catalog has no `{good}`")));
        let (mut forced, mut inputs) = (HashMap::<_, Vec<_>>::default(), HashMap::default());
        for (id, product) in &goal.forced {
            let mut named = model.crafts.iter().enumerate().filter(|(_, craft)| craft.recipe.id() == id).peekable();
            let cannot = |why: &str| RatesError::BadGoal(format!("`{id}` cannot be forced, as {why}"));
            named.peek().ok_or_else(|| cannot("plans never use it"))?;
            for (place, craft) in named {
                let row = match product {
                    None => craft.main_product.ok_or_else(|| cannot("it gains nothing"))?,
                    Some(good) => {
                        let gained = model.rows_meant_by(good).into_iter().find(|&row| craft.gain_of(row) > 0.0);
                        gained.ok_or_else(|| cannot(&format!("it gains no `{good}`")))?
                    }
                };
                forced.entry(row).or_default().push(place);
            }
        }
        for input in &goal.inputs {
            let row = row_of(&input.good)?;
            let price = input.price.map(|price| sensible("price", &input.good, price, true)).transpose()?;
            let limit = input.limit.map(|limit| sensible("limit", &input.good, limit, true)).transpose()?;
            inputs.insert(row, (price.or(model.prices[row]).unwrap_or(0.0), limit.unwrap_or(f64::INFINITY)));
        }
        let forbidden =
            (0..model.crafts.len()).filter(|&place| goal.forbidden.contains(model.crafts[place].recipe.id())).collect();
        let outfitter = Outfitter::new(model, goal);
        let (columns, wants, rows) = (Vec::new(), Vec::new(), model.balances.len() + goal.wants.len());
        let mut problem = Self { model, goal, outfitter, columns, wants, rows, forbidden, forced, inputs };
        for (need, (good, per_minute)) in (model.balances.len()..).zip(&goal.wants) {
            row_of(good)?;
            problem.wants.push((need, sensible("rate", good, *per_minute, false)?));
            for good in model.rows_meant_by(good) {
                problem.columns.push(Column {
                    act: Act::Pick { need, good },
                    cost: 0.0,
                    most: f64::INFINITY,
                    changes: vec![(good, -1.0), (need, 1.0)],
                });
            }
        }
        problem.add_what_is_needed();
        Ok(problem)
    }

    pub fn scale_wants(&mut self, factor: f64) {
        self.wants.iter_mut().for_each(|(_, per_minute)| *per_minute *= factor);
    }

    /// Whether what a craft gains of a good may be counted on. If not, it is surplus.
    pub fn counts(&self, craft: usize, row: Row) -> bool {
        let is_replaced = self.inputs.contains_key(&row)
            && (self.model.crafts[craft].main_product == Some(row) || self.model.crafts[craft].is_source);
        !is_replaced && self.forced.get(&row).is_none_or(|only| only.contains(&craft))
    }

    /// All that one craft does to each row.
    pub fn changes_of(&self, craft: usize) -> Vec<(Row, f64)> {
        let craft = &self.model.crafts[craft];
        let is_outfit_needed = self.goal.makes_own_power || !self.goal.upgrades.is_empty();
        let outfit = if is_outfit_needed { self.outfitter.outfit(craft.recipe) } else { Default::default() };
        let mut changes: Vec<_> = craft.takes.iter().map(|&(row, amount)| (row, -amount)).collect();
        changes.extend(craft.makes.iter().map(|&(row, amount, base)| (row, amount + base * outfit.bonus)));
        if self.goal.makes_own_power {
            let taken = outfit.draws.iter().chain(&outfit.fuel).map(|(good, amount)| (good, -amount));
            let all = taken.chain(outfit.ashes.iter().map(|(good, amount)| (good, *amount)));
            changes.extend(all.filter_map(|(good, amount)| Some((self.model.row_of(good)?, amount))));
        }
        summed(changes)
    }

    /// Goes back from the wants, through whatever gains something that is needed.
    fn add_what_is_needed(&mut self) {
        let (mut is_needed, mut visited) = (vec![false; self.rows], 0);
        // The crafts that have been looked at, each with its changes until it becomes a column.
        let mut crafts = BTreeMap::<usize, Option<Vec<(Row, f64)>>>::new();
        while let Some(column) = self.columns.get(visited) {
            visited += 1;
            let taken = column.changes.iter().filter(|change| change.1 < 0.0).map(|change| change.0);
            for row in taken.filter(|&row| !std::mem::replace(&mut is_needed[row], true)).collect::<Vec<_>>() {
                self.add_suppliers(row, &mut crafts);
            }
        }
        self.columns
            .iter_mut()
            .for_each(|column| column.changes.retain(|&(row, _)| is_needed[row] || row >= self.model.balances.len()));
    }

    fn add_suppliers(&mut self, row: Row, crafts: &mut BTreeMap<usize, Option<Vec<(Row, f64)>>>) {
        let (model, most) = (self.model, f64::INFINITY);
        if let Balance::Need(picks) = &model.balances[row] {
            for pick in picks {
                let changes = summed(
                    [(row, 1.0), (pick.good, -pick.used)].into_iter().chain(pick.remainder.map(|left| (left, 1.0))),
                );
                self.columns.push(Column { act: Act::Pick { need: row, good: pick.good }, cost: 0.0, most, changes });
            }
        }
        let usual = model.prices[row].filter(|_| !self.forced.contains_key(&row)).map(|price| (price, most));
        if let Some((cost, most)) = self.inputs.get(&row).copied().or(usual) {
            self.columns.push(Column { act: Act::Buy(row), cost, most, changes: vec![(row, 1.0)] });
        }
        for &craft in
            model.makers[row].iter().filter(|craft| model.crafts[**craft].can_run && !self.forbidden.contains(craft))
        {
            let pending = crafts.entry(craft).or_insert_with(|| {
                Some(
                    self.changes_of(craft)
                        .into_iter()
                        .filter(|&(row, amount)| amount < 0.0 || self.counts(craft, row))
                        .collect(),
                )
            });
            if let Some(changes) =
                pending.take_if(|changes| changes.iter().any(|change| change.0 == row && change.1 > 0.0))
            {
                self.columns.push(Column { act: Act::Craft(craft), cost: model.crafts[craft].cost, most, changes });
            }
        }
    }
}
