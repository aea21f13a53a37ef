//! Finds the good that keeps a goal from being met.

use super::error::RatesError;
use super::model::{Balance, Row};
use super::problem::{Act, Problem};
use super::solving::{Outcome, Programme, demands_of};
use crate::value::HashSet;

pub(super) fn why_not(problem: &Problem<'_, '_>) -> Option<RatesError> {
    let is_obtainable = obtainable(problem).ok()?;
    match problem.wants.iter().find(|want| !is_obtainable[want.0]) {
        Some(&(want, _)) => unobtainable(problem, &is_obtainable, want),
        None => over_limit(problem).ok()?,
    }
}

/// Which rows could have some to spare, if no input were limited. Whatever can be had at all can then be had at a rate of 1.
fn obtainable(problem: &Problem<'_, '_>) -> Result<Vec<bool>, RatesError> {
    let mut programme = Programme::default();
    let spare: Vec<_> = (0..problem.rows).map(|row| programme.add(-1.0, 1.0, &[(row, -1.0)])).collect();
    problem.columns.iter().for_each(|column| _ = programme.add(0.0, f64::INFINITY, &column.changes));
    match programme.solve(&vec![0.0; problem.rows])? {
        Outcome::Solved(amounts) => Ok(spare.into_iter().map(|place| amounts[place] > 0.5).collect()),
        _ => Err(RatesError::Unsolved("it finds no plan, and cannot tell why".into())),
    }
}

/// Goes down from a want, through what its makers lack, to a good that has no maker or that lacks only what is above it.
fn unobtainable(problem: &Problem<'_, '_>, is_obtainable: &[bool], want: Row) -> Option<RatesError> {
    let mut lacks = vec![Vec::new(); problem.rows];
    for column in &problem.columns {
        let lacking =
            column.changes.iter().filter(|&&(row, amount)| amount < 0.0 && !is_obtainable[row]).map(|change| change.0);
        column
            .changes
            .iter()
            .filter(|change| change.1 > 0.0)
            .for_each(|change| lacks[change.0].extend(lacking.clone()));
    }
    // Breadth first, so that the chain is short. A good with no maker at all is the likelier cause.
    let (mut found, mut seen) = (vec![(want, usize::MAX)], HashSet::from_iter([want]));
    let mut next = 0;
    while let Some(&(row, _)) = found.get(next) {
        found.extend(lacks[row].iter().filter(|&&lacking| seen.insert(lacking)).map(|&lacking| (lacking, next)));
        next += 1;
    }
    let goods = || found.iter().enumerate().filter(|(_, (row, _))| problem.model.good(*row).is_some());
    let is_restricted = |row: Row| {
        problem.forced.contains_key(&row)
            || problem.model.makers[row].iter().any(|craft| problem.forbidden.contains(craft))
    };
    let without_maker = goods().find(|(_, (row, _))| lacks[*row].is_empty());
    let (mut place, &(row, _)) =
        without_maker.or_else(|| goods().find(|(_, (row, _))| is_restricted(*row))).or_else(|| goods().next_back())?;
    let mut chain = Vec::new();
    while let Some(&(above, _)) = found.get(found[place].1) {
        chain.extend(problem.model.good(above).cloned());
        place = found[place].1;
    }
    Some(RatesError::Unobtainable {
        good: problem.model.good(row)?.clone(),
        cause: cause(problem, row, lacks[row].is_empty()),
        chain,
    })
}

fn cause(problem: &Problem<'_, '_>, row: Row, has_no_maker: bool) -> String {
    let model = problem.model;
    let makers = || model.makers[row].iter().copied().filter(|&craft| model.crafts[craft].gain_of(row) > 0.0);
    let listed = |crafts: Vec<usize>| {
        let ids: Vec<_> =
            crafts.iter().take(3).map(|&craft| format!("`{}`", model.crafts[craft].recipe.id())).collect();
        ids.join(", ") + if crafts.len() > 3 { " and more" } else { "" }
    };
    let forbidden: Vec<_> = makers().filter(|craft| problem.forbidden.contains(craft)).collect();
    let in_a_loop = "a loop that takes at least as much as it gives";
    match problem.forced.get(&row) {
        Some(forced) if has_no_maker => {
            format!("the forced recipe {} is forbidden, or no machine can run it", listed(forced.clone()))
        }
        Some(forced) => format!("the forced recipe {} is part of {in_a_loop}", listed(forced.clone())),
        None if has_no_maker && !forbidden.is_empty() => {
            format!("every recipe that makes it is forbidden: {}", listed(forbidden))
        }
        None if has_no_maker => "no recipe that a machine can run gains any".into(),
        None if !forbidden.is_empty() => {
            format!("without the forbidden {} it comes only from {in_a_loop}", listed(forbidden))
        }
        None => format!("it comes only from {in_a_loop}"),
    }
}

/// Lets each limit be passed at a cost, and names the one that then is by the largest share.
fn over_limit(problem: &Problem<'_, '_>) -> Result<Option<RatesError>, RatesError> {
    let (mut programme, mut excesses) = (Programme::default(), Vec::new());
    for column in &problem.columns {
        programme.add(0.0, column.most, &column.changes);
        if let Act::Buy(row) = column.act
            && let (Balance::Good(good), true) = (&problem.model.balances[row], column.most.is_finite())
        {
            let weight = 1.0 / column.most.max(1.0);
            excesses.push((programme.add(weight, f64::INFINITY, &column.changes), weight, good, column.most));
        }
    }
    let Outcome::Solved(amounts) = programme.solve(&demands_of(problem))? else { return Ok(None) };
    let worst = excesses
        .into_iter()
        .filter(|excess| amounts[excess.0] > 0.0)
        .max_by(|a, b| (amounts[a.0] * a.1).total_cmp(&(amounts[b.0] * b.1)));
    Ok(worst.map(|(place, _, good, limit)| RatesError::OverLimit {
        good: good.clone(),
        limit,
        needed: limit + amounts[place],
    }))
}
