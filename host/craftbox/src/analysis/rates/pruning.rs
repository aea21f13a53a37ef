//! Rules out the activities that cannot pay, whatever the prices in the best plan turn out to be.
//!
//! A good is worth no more than it costs to make if all by-products are thrown away. If it is used, it is worth no less than it
//! costs if they are all sold at their highest. An activity that loses money between those bounds is in no cheapest plan.

use super::activity::Activity;

/// The bounds hold after any number of sweeps, and only get tighter.
const SWEEPS: usize = 10;

fn worth(activity: &Activity, sign: f64, prices: &[f64]) -> f64 {
    let on_that_side = activity.changes.iter().filter(|change| sign * change.1 > 0.0);
    on_that_side.map(|&(row, amount)| sign * amount * prices[row]).sum()
}

fn highest_prices(activities: &[&Activity], demands: &[f64]) -> Vec<f64> {
    // What nothing takes is worth nothing.
    let mut prices: Vec<_> = demands.iter().map(|&demand| if demand > 0.0 { f64::INFINITY } else { 0.0 }).collect();
    for &(row, _) in activities.iter().flat_map(|activity| &activity.changes).filter(|change| change.1 < 0.0) {
        prices[row] = f64::INFINITY;
    }
    for _ in 0..2 * SWEEPS {
        for activity in activities.iter().rev().filter(|activity| activity.most.is_infinite()) {
            let outlay = (activity.cost + worth(activity, -1.0, &prices)).max(0.0);
            for &(row, amount) in activity.changes.iter().filter(|change| change.1 > 0.0) {
                prices[row] = prices[row].min(outlay / amount);
            }
        }
    }
    prices
}

fn lowest_prices(activities: &[&Activity], demands: &[f64], highest: &[f64]) -> Vec<f64> {
    let mut prices = vec![0.0; demands.len()];
    for _ in 0..SWEEPS {
        let mut next: Vec<_> = demands
            .iter()
            .zip(highest)
            .map(|(&demand, &most)| if demand < 0.0 || most.is_infinite() { 0.0 } else { most })
            .collect();
        for activity in activities {
            let loss = activity.cost + worth(activity, -1.0, &prices) - worth(activity, 1.0, highest);
            for &(row, amount) in activity.changes.iter().filter(|change| change.1 > 0.0) {
                let own = if loss.is_finite() { highest[row] * (1.0 - 1e-9) + loss / amount } else { 0.0 };
                next[row] = next[row].min(own.max(0.0));
            }
        }
        prices = next;
    }
    prices
}

pub(super) fn drop_what_cannot_pay(activities: &mut [Option<Activity>], demands: &[f64]) {
    let alive: Vec<_> = activities.iter().flatten().collect();
    let highest = highest_prices(&alive, demands);
    let lowest = lowest_prices(&alive, demands, &highest);
    let loses = |activity: &mut Activity| {
        worth(activity, 1.0, &highest) * (1.0 + 1e-9) < activity.cost + worth(activity, -1.0, &lowest)
    };
    activities.iter_mut().for_each(|activity| _ = activity.take_if(loses));
}
