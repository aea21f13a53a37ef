//! Shows cheaply that a part has no loop: if every good can have a price at which no step makes a
//! profit, then no round of steps can gain anything.

use super::mixes::Mixes;
use crate::analysis::budget::Budget;
use crate::value::HashMap;

const MAX_SWEEPS: usize = 40;
/// A smaller profit is rounding.
const TOLERANCE: f64 = 1e-12;
/// The gain of something cheaper could pass for rounding.
const LEAST_PRICE: f64 = 1e-7;

pub(super) enum Pricing {
    Settled,
    /// The steps that were still driving prices down, sorted. A loop is likeliest among them.
    Suspects(Vec<usize>),
}

/// Lowers the prices of what each profitable step gives, again and again.
pub(super) fn settle(mixes: &Mixes, part: &[usize], budget: &mut Budget) -> Option<Pricing> {
    let size: usize = part.iter().map(|&mix| mixes.net(mix).changes().len()).sum();
    budget.spend(4 * size)?;
    let mut places = HashMap::default();
    let mut with_place = |&(good, amount): &(usize, f64)| {
        let next = places.len();
        (*places.entry(good).or_insert(next), amount)
    };
    let steps: Vec<Vec<_>> =
        part.iter().map(|&mix| mixes.net(mix).changes().iter().map(&mut with_place).collect()).collect();

    let (mut prices, mut lowered_by) = (vec![1.0; places.len()], vec![None; places.len()]);
    for sweep in 0..MAX_SWEEPS {
        budget.spend(size / 2)?;
        if sweep == MAX_SWEEPS / 2 {
            lowered_by.fill(None);
        }
        let mut is_settled = true;
        for (changes, &mix) in steps.iter().zip(part) {
            let (mut paid, mut earned) = (0.0, 0.0);
            for &(good, amount) in changes {
                *(if amount < 0.0 { &mut paid } else { &mut earned }) += amount.abs() * prices[good];
            }
            if earned > paid * (1.0 + TOLERANCE) {
                is_settled = false;
                for &(good, _) in changes.iter().filter(|change| change.1 > 0.0) {
                    prices[good] *= paid / earned;
                    lowered_by[good] = Some(mix);
                }
            }
        }
        if is_settled && prices.iter().all(|&price| price >= LEAST_PRICE) {
            return Some(Pricing::Settled);
        } else if is_settled {
            break;
        }
    }
    let mut suspects: Vec<_> = lowered_by.into_iter().flatten().collect();
    suspects.sort_unstable();
    suspects.dedup();
    Some(Pricing::Suspects(suspects))
}
