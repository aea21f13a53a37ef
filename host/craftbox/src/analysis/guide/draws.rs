//! What the crafts of one step draw while they run.

use super::routes::Route;
use crate::analysis::amounts::ticks_of_work;
use crate::value::Quantity;

/// A running machine counts its speed in millionths.
const ONE: u128 = 1_000_000;

/// For crafts that follow each other in one machine with no upgrades. `None` if a total does not fit.
pub(super) fn of(route: &Route<'_>, times: u64) -> Option<Vec<Quantity>> {
    let work = u128::from(ticks_of_work(route.recipe)) * u128::from(times);
    let rate = ((route.machine.speed() * ONE as f64).round() as u128).max(1);
    // No craft takes less than a tick.
    let running = (work * ONE).div_ceil(rate).max(times.into());
    let mut draws = Vec::new();
    for (place, thing) in route.draws().into_iter().enumerate() {
        let ticks = if place < route.recipe.draws().len() { work } else { running };
        draws.push(thing.with_amount(ticks.checked_mul(thing.amount.into())?.try_into().ok()?));
    }
    summed(draws)
}

/// One amount of each thing, sorted by kind and id.
pub(super) fn summed(mut things: Vec<Quantity>) -> Option<Vec<Quantity>> {
    things.sort_by(|a, b| (&a.kind, &a.id).cmp(&(&b.kind, &b.id)));
    let sum = |alike: &[Quantity]| {
        Some(alike[0].with_amount(alike.iter().try_fold(0u64, |sum, each| sum.checked_add(each.amount))?))
    };
    things.chunk_by(Quantity::mixes_with).map(sum).collect()
}
