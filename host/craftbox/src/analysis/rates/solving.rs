//! Runs the solver, and does not take its word.

use microlp::{ComparisonOp, OptimizationDirection, Variable};

use super::error::RatesError;
use super::model::Row;
use super::problem::{Column, Problem};

/// A row may fall short by this share of what flows through it.
const TOLERANCE: f64 = 1e-9;
const MOST_REPAIRS: usize = 12;

/// A linear programme in which no row may end below its demand.
pub(super) struct Programme {
    inner: microlp::Problem,
    variables: Vec<Variable>,
    rows: Vec<Vec<(Variable, f64)>>,
}

pub(super) enum Outcome {
    Solved(Vec<f64>),
    Infeasible,
    Unbounded,
}

impl Programme {
    pub fn new(rows: usize) -> Self {
        Self { inner: microlp::Problem::new(OptimizationDirection::Minimize), variables: Vec::new(), rows: vec![Vec::new(); rows] }
    }

    /// Gives its place in the answer.
    pub fn add(&mut self, cost: f64, most: f64, changes: &[(Row, f64)]) -> usize {
        let variable = self.inner.add_var(cost, (0.0, most));
        changes.iter().for_each(|&(row, amount)| self.rows[row].push((variable, amount)));
        self.variables.push(variable);
        self.variables.len() - 1
    }

    pub fn solve(mut self, demands: &[f64]) -> Result<Outcome, RatesError> {
        for (row, &demand) in self.rows.iter().zip(demands) {
            if !row.is_empty() {
                self.inner.add_constraint(row, ComparisonOp::Ge, demand);
            } else if demand > 0.0 {
                return Ok(Outcome::Infeasible);
            }
        }
        match self.inner.solve() {
            Ok(outcome) => {
                let solution = outcome.into_solution().map_err(|_| RatesError::Unsolved("it was interrupted".into()))?;
                Ok(Outcome::Solved(self.variables.iter().map(|&variable| solution.var_value(variable).max(0.0)).collect()))
            }
            Err(microlp::Error::Infeasible) => Ok(Outcome::Infeasible),
            Err(microlp::Error::Unbounded) => Ok(Outcome::Unbounded),
            Err(error) => Err(RatesError::Unsolved(error.to_string())),
        }
    }
}

pub(super) fn demands_of(problem: &Problem<'_, '_>) -> Vec<f64> {
    let mut demands = vec![0.0; problem.rows];
    problem.wants.iter().for_each(|&(row, per_minute)| demands[row] = per_minute);
    demands
}

/// How much each row lacks, where that is more than rounding.
fn shortfalls(columns: &[Column], amounts: &[f64], demands: &[f64]) -> Vec<f64> {
    let (mut lacking, mut taken) = (demands.to_vec(), demands.to_vec());
    for (column, amount) in columns.iter().zip(amounts) {
        for &(row, change) in &column.changes {
            lacking[row] -= change * amount;
            taken[row] -= change.min(0.0) * amount;
        }
    }
    lacking.into_iter().zip(taken).map(|(lacking, taken)| if lacking > TOLERANCE * taken { lacking } else { 0.0 }).collect()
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
        let scale = lacking.iter().copied().fold(0.0, f64::max) / 1000.0;
        if scale == 0.0 {
            return Ok(Some(amounts));
        }
        // A repair may take a limited input a hair over its limit.
        let leeway = if round == 0 { 1.0 } else { 1.0 + 1e-7 };
        let mut programme = Programme::new(problem.rows);
        for (column, amount) in columns.iter().zip(&amounts) {
            programme.add(column.cost, (column.most * leeway - amount).max(0.0) / scale, &column.changes);
        }
        match programme.solve(&lacking.iter().map(|lacking| lacking / scale).collect::<Vec<_>>())? {
            Outcome::Solved(more) => amounts.iter_mut().zip(more).for_each(|(amount, more)| *amount += more * scale),
            Outcome::Infeasible if round == 0 => return Ok(None),
            _ => break,
        }
    }
    Err(RatesError::Unsolved("its answer runs short of something, and could not be mended".into()))
}

/// How many times the wants can be had, within the limits of the inputs. `None` if not at all.
pub(super) fn greatest_multiple(problem: &Problem<'_, '_>) -> Result<Option<f64>, RatesError> {
    let mut programme = Programme::new(problem.rows);
    problem.columns.iter().for_each(|column| _ = programme.add(0.0, column.most, &column.changes));
    let largest = problem.wants.iter().map(|want| want.1).fold(0.0, f64::max);
    let taken: Vec<_> = problem.wants.iter().map(|&(row, per_minute)| (row, -per_minute / largest)).collect();
    let multiple = programme.add(-1.0, f64::INFINITY, &taken);
    match programme.solve(&vec![0.0; problem.rows])? {
        // Just inside, so that the cheapest way to make that much is sure to exist.
        Outcome::Solved(amounts) if amounts[multiple] > TOLERANCE => Ok(Some(amounts[multiple] / largest * (1.0 - TOLERANCE))),
        Outcome::Unbounded => Err(RatesError::Unlimited),
        _ => Ok(None),
    }
}
