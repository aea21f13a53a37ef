//! Runs the solver, and does not take its word.

use microlp::{ComparisonOp, OptimizationDirection};

use super::activity::{Activity, summed};
use super::error::RatesError;
use super::merging::Merged;
use super::model::Row;
use super::problem::{Column, Problem};

/// A row may fall short by this share of what flows through it.
const TOLERANCE: f64 = 1e-9;
const MOST_REPAIRS: usize = 12;
/// The solver is given each problem with its largest demand scaled to this.
const SOLVED_AT: f64 = 1000.0;
/// A rate below this in its answer is taken as rounding. If it was needed after all, a repair brings it back.
const NOISE: f64 = 1e-9;

/// A linear programme in which no row may end below its demand.
#[derive(Default)]
pub(super) struct Programme(Vec<Activity>);

pub(super) enum Outcome {
    Solved(Vec<f64>),
    Infeasible,
    Unbounded,
}

impl Programme {
    /// Gives its place in the answer.
    pub fn add(&mut self, cost: f64, most: f64, changes: &[(Row, f64)]) -> usize {
        self.0.push(Activity { cost, most, changes: summed(changes.iter().copied()) });
        self.0.len() - 1
    }

    pub fn solve(self, demands: &[f64]) -> Result<Outcome, RatesError> {
        let merged = Merged::new(self.0, demands);
        let (mut solver, mut rows) =
            (microlp::Problem::new(OptimizationDirection::Minimize), vec![Vec::new(); demands.len()]);
        let mut variables = Vec::new();
        for (place, activity) in merged.activities.iter().enumerate() {
            let Some(Activity { cost, most, changes }) = activity else { continue };
            let variable = solver.add_var(*cost, (0.0, *most));
            changes.iter().for_each(|&(row, amount)| rows[row].push((variable, amount)));
            variables.push((place, variable));
        }
        for (row, &demand) in rows.iter().zip(demands) {
            if !row.is_empty() {
                solver.add_constraint(row, ComparisonOp::Ge, demand);
            } else if demand > 0.0 {
                return Ok(Outcome::Infeasible);
            }
        }
        let solution = match solver.solve() {
            Ok(outcome) => outcome.into_solution().map_err(|_| RatesError::Unsolved("it was interrupted".into()))?,
            Err(microlp::Error::Infeasible) => return Ok(Outcome::Infeasible),
            Err(microlp::Error::Unbounded) => return Ok(Outcome::Unbounded),
            Err(error) => return Err(RatesError::Unsolved(error.to_string())),
        };
        let mut rates = vec![0.0; merged.activities.len()];
        for (place, variable) in variables {
            rates[place] = Some(solution.var_value(variable)).filter(|&rate| rate > NOISE).unwrap_or(0.0);
        }
        Ok(Outcome::Solved(merged.unmerge(rates)))
    }
}

pub(super) fn demands_of(problem: &Problem<'_, '_>) -> Vec<f64> {
    let mut demands = vec![0.0; problem.rows];
    problem.wants.iter().for_each(|&(row, per_minute)| demands[row] = per_minute);
    demands
}

/// How much each row lacks, which is negative for a surplus. A lack that is only rounding counts as none.
fn shortfalls(columns: &[Column], amounts: &[f64], demands: &[f64]) -> Vec<f64> {
    let (mut lacking, mut taken) = (demands.to_vec(), demands.to_vec());
    for (column, amount) in columns.iter().zip(amounts) {
        for &(row, change) in &column.changes {
            lacking[row] -= change * amount;
            taken[row] -= change.min(0.0) * amount;
        }
    }
    let beyond_rounding = |(lacking, taken): (f64, f64)| if lacking.abs() > TOLERANCE * taken { lacking } else { 0.0 };
    lacking.into_iter().zip(taken).map(beyond_rounding).collect()
}

/// The cheapest additions to `amounts` that make up for what is `lacking`, from the columns that `may_use` allows.
fn additions(
    columns: &[Column],
    amounts: &[f64],
    lacking: &[f64],
    may_use: impl Fn(usize) -> bool,
) -> Result<Option<Vec<(usize, f64)>>, RatesError> {
    let scale = lacking.iter().copied().fold(0.0, f64::max) / SOLVED_AT;
    // A repair may take a limited input a hair over its limit.
    let leeway = if amounts.iter().any(|&amount| amount > 0.0) { 1.0 + 1e-7 } else { 1.0 };
    let places: Vec<_> = (0..columns.len()).filter(|&place| may_use(place)).collect();
    let mut programme = Programme::default();
    for &place in &places {
        let column = &columns[place];
        programme.add(column.cost, (column.most * leeway - amounts[place]).max(0.0) / scale, &column.changes);
    }
    let demands: Vec<_> = lacking.iter().map(|lacking| (lacking / scale).max(-1000.0 * SOLVED_AT)).collect();
    let Outcome::Solved(more) = programme.solve(&demands)? else { return Ok(None) };
    let real = places.into_iter().zip(more).filter(|(_, more)| *more > 0.0);
    Ok(Some(real.map(|(place, more)| (place, more * scale)).collect()))
}

/// The rate of each column, or `None` if there is no way.
///
/// The solver's tolerances are absolute, so it can leave a tiny flow unsupplied. What is lacking is then scaled up and planned
/// as a goal of its own, until nothing is.
pub(super) fn cheapest(problem: &Problem<'_, '_>) -> Result<Option<Vec<f64>>, RatesError> {
    let (columns, demands) = (&problem.columns, demands_of(problem));
    let mut amounts = vec![0.0; columns.len()];
    for round in 0..MOST_REPAIRS {
        let lacking = shortfalls(columns, &amounts, &demands);
        if lacking.iter().all(|&lacking| lacking <= 0.0) {
            return Ok(Some(amounts));
        }
        // Rounding is no reason to bring in another recipe.
        let more = match additions(columns, &amounts, &lacking, |place| amounts[place] > 0.0)? {
            None => additions(columns, &amounts, &lacking, |_| true)?,
            some => some,
        };
        match more {
            Some(more) => more.into_iter().for_each(|(place, more)| amounts[place] += more),
            None if round == 0 => return Ok(None),
            None => break,
        }
    }
    Err(RatesError::Unsolved("its answer runs short of something, and could not be mended".into()))
}

/// How many times the wants can be had, within the limits of the inputs. `None` if not at all.
pub(super) fn greatest_multiple(problem: &Problem<'_, '_>) -> Result<Option<f64>, RatesError> {
    let mut programme = Programme::default();
    problem.columns.iter().for_each(|column| _ = programme.add(0.0, column.most, &column.changes));
    let largest = problem.wants.iter().map(|want| want.1).fold(0.0, f64::max);
    let taken: Vec<_> = problem.wants.iter().map(|&(row, per_minute)| (row, -per_minute / largest)).collect();
    let multiple = programme.add(-1.0, f64::INFINITY, &taken);
    match programme.solve(&vec![0.0; problem.rows])? {
        // Just inside, so that the cheapest way to make that much is sure to exist.
        Outcome::Solved(amounts) if amounts[multiple] > TOLERANCE => {
            Ok(Some(amounts[multiple] / largest * (1.0 - TOLERANCE)))
        }
        Outcome::Unbounded => Err(RatesError::Unlimited),
        _ => Ok(None),
    }
}
