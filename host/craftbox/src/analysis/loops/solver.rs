//! The linear program.

use std::collections::BTreeMap;

use microlp::{ComparisonOp, OptimizationDirection, Problem};

use super::economy::Economy;
use super::mixes::{Mixes, Round};
use crate::analysis::budget::Budget;

/// Less than this is the solver's rounding.
const NOTHING: f64 = 1e-6;
/// The solver cannot be stopped by a count, so it is paid in advance, by the size of the problem.
const COST_OF_START: usize = 500;
const MAX_COST: usize = 2_000_000;

/// The loop that gains the most for its crafts; empty if there is none, and `None` if the part is too large.
pub(super) fn solve(mixes: &Mixes, part: &[usize], economy: &Economy<'_>, budget: &mut Budget) -> Option<Round> {
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let (mut balances, mut all) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for changes in part.iter().map(|&mix| mixes.net(mix).changes()) {
        let gain = changes.iter().map(|&(good, amount)| amount * economy.weight(good)).sum();
        let times = problem.add_var(gain, (0.0, f64::INFINITY));
        changes.iter().for_each(|&(good, amount)| balances.entry(good).or_default().push((times, amount)));
        all.push((times, 1.0));
    }
    let amounts: usize = balances.values().map(Vec::len).sum();
    let cost = Some(amounts.saturating_mul(2 * balances.len())).filter(|&cost| cost <= MAX_COST)?;
    budget.spend(COST_OF_START + cost)?;

    for (good, balance) in balances {
        problem.add_constraint(balance, if economy.is_strict(good) { ComparisonOp::Eq } else { ComparisonOp::Ge }, 0.0);
    }
    // Large, so that a long loop's gain stands clear of the rounding.
    problem.add_constraint(&all, ComparisonOp::Le, 1000.0);
    let solution = problem.solve().ok()?.into_solution().ok()?;
    let shares = part.iter().zip(&all).map(|(&mix, &(times, _))| (mix, solution.var_value(times)));
    Some(shares.filter(|&(_, share)| share > NOTHING && solution.objective() > 100.0 * NOTHING).collect())
}
