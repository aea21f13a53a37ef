//! Words a loop as whole numbers of crafts.

use std::collections::BTreeMap;

use super::economy::{Economy, Good, Step};
use crate::analysis::budget::Budget;
use crate::analysis::finding::{Finding, listed};
use crate::catalog::Catalog;
use crate::value::HashMap;

/// The rarest recipe is crafted at most this often.
const MAX_CRAFTS: u32 = 10_000;

/// Gives nothing if the round gains nothing.
pub(super) fn tell<'a>(
    catalog: &Catalog,
    economy: &Economy<'a>,
    round: &[(&Step<'a>, f64)],
    budget: &mut Budget,
) -> Option<Finding<'a>> {
    let least = round.iter().filter(|(step, _)| step.recipe.is_some()).map(|&(_, times)| times).reduce(f64::min)?;
    // Any part of a portion can be put on a pile.
    let is_pouring = |step: &Step<'_>| {
        step.recipe.is_none() && step.net.takes().all(|good| matches!(economy.goods[good], Good::Measured(..)))
    };
    let is_whole = |scale: &f64| {
        let is_off = |(step, times): &(&Step<'_>, f64)| {
            !is_pouring(step) && (times * scale - (times * scale).round()).abs() >= 1e-4
        };
        let first_off = round.iter().position(is_off);
        budget.charge(first_off.unwrap_or(0) + 1);
        first_off.is_none()
    };
    let scale = (1..=MAX_CRAFTS).map(|times| f64::from(times) / least).find(is_whole);
    let scale = scale.unwrap_or(f64::from(MAX_CRAFTS) / least);

    let mut gains = BTreeMap::<_, f64>::new();
    let mut code = "item-loop";
    for (good, amount) in balance(economy, round, scale) {
        match economy.goods[good] {
            Good::Stack(item) if amount > 1e-3 => *gains.entry(catalog.item_name(item)).or_default() += amount,
            Good::Measured(id, portion) if amount > 1e-7 && amount * portion > 1e-3 => {
                *gains.entry(id.as_str()).or_default() += amount * portion;
                code = "measured-loop";
            }
            _ => {}
        }
    }
    let gains = listed(gains.iter().map(|(item, amount)| format!("{} {item}", (amount * 1000.0).round() / 1000.0)));
    let crafts = in_order(round).into_iter().map(|place| round[place]);
    let steps: Vec<_> =
        crafts.filter_map(|(step, times)| Some((step.recipe?, (times * scale).round() as u64))).collect();
    let story: Vec<_> = steps.iter().map(|(recipe, times)| format!("{times} of `{}`", recipe.id())).collect();
    let message = format!("crafting {} yields {gains} from nothing", story.join(", then "));
    let newest = steps.iter().map(|step| step.0).max_by_key(|recipe| catalog.0.recipes.place(recipe.id().as_str()));
    let finding = Finding::new(code, newest, message, "change a count in one of them, or allow the finding");
    let mut finding = finding.about(steps.iter().map(|(recipe, _)| recipe.id()));
    finding.steps = steps;
    (!gains.is_empty()).then_some(finding)
}

/// What the round gains of each good. What would be left on a pile is not put there.
fn balance(economy: &Economy<'_>, round: &[(&Step<'_>, f64)], scale: f64) -> BTreeMap<usize, f64> {
    let (mut balance, mut moves) = (BTreeMap::<_, f64>::new(), BTreeMap::<_, Vec<_>>::new());
    for &(step, times) in round {
        step.net.times(times * scale).for_each(|(good, amount)| *balance.entry(good).or_default() += amount);
        for pile in step.net.gives().filter(|&good| economy.goods[good] == Good::Pile) {
            moves.entry(pile).or_default().push((step, times * scale));
        }
    }
    // A pile is filled only from earlier ones.
    for (pile, moves) in moves.into_iter().rev() {
        let filled: f64 = moves.iter().map(|(step, times)| step.net.amount(pile) * times).sum();
        let unused = balance[&pile] / filled;
        for (good, amount) in moves.iter().flat_map(|(step, times)| step.net.times(times * unused)) {
            *balance.entry(good).or_default() -= amount;
        }
    }
    balance
}

/// The places of the steps: each, as far as can be, after one that feeds it.
fn in_order(round: &[(&Step<'_>, f64)]) -> Vec<usize> {
    let mut takers = HashMap::<usize, Vec<usize>>::default();
    for (place, (step, _)) in round.iter().enumerate().rev() {
        step.net.takes().for_each(|good| takers.entry(good).or_default().push(place));
    }
    let (mut order, mut is_told) = (Vec::new(), vec![false; round.len()]);
    let mut open: Vec<_> = (0..round.len()).rev().collect();
    while let Some(place) = open.pop() {
        if !std::mem::replace(&mut is_told[place], true) {
            order.push(place);
            open.extend(round[place].0.net.gives().filter_map(|good| takers.remove(&good)).flatten());
        }
    }
    order
}
