//! What upgrades add up to.

use super::item_uses::Upgrade;
use super::recipe::Recipe;

/// Upgrades count in millionths.
pub(crate) const WHOLE_SHARE: u64 = 1_000_000;
/// Upgrades can bring a speed or a draw down to a fifth, and no further.
const LEAST_SHARE: u64 = WHOLE_SHARE / 5;
const MOST_SHARE: u64 = 1000 * WHOLE_SHARE;

/// What all of a machine's upgrades do to one recipe, or with `None` to a processor's craft.
pub(crate) struct Shares {
    pub speed: u64,
    pub draw: u64,
    /// The share of a free craft that each craft earns.
    pub bonus: u64,
}

impl Upgrade {
    pub(crate) fn applies_to(&self, recipe: Option<&Recipe>) -> bool {
        self.only_with().is_none_or(|name| recipe.is_some_and(|recipe| recipe.property(name).is_some()))
    }
}

impl Shares {
    pub fn of<'a>(upgrades: impl Iterator<Item = &'a Upgrade>, recipe: Option<&Recipe>) -> Self {
        let mut sums = [WHOLE_SHARE as i64, WHOLE_SHARE as i64, 0];
        for upgrade in upgrades.filter(|upgrade| upgrade.applies_to(recipe)) {
            let shares = [upgrade.speed, upgrade.draw, upgrade.extra_yield];
            sums.iter_mut().zip(shares).for_each(|(sum, share)| *sum += (share * WHOLE_SHARE as f64).round() as i64);
        }
        let [speed, draw, bonus] = sums.map(|sum| u64::try_from(sum).unwrap_or(0).min(MOST_SHARE));
        let bonus = if recipe.is_some_and(|recipe| !recipe.has_fixed_yield()) { bonus } else { 0 };
        Self { speed: speed.max(LEAST_SHARE), draw: draw.max(LEAST_SHARE), bonus }
    }
}
