//! Which processors draw an item from their odds. A plan cannot count on a draw, so it only says so.

use craftbox::{Catalog, Id, ItemId};
use serde_json::{Value as Json, json};

pub struct Source<'a> {
    odds: &'a Id,
    machine: &'a Id,
    /// How many of the item one craft gives, on average.
    per_craft: f64,
}

impl Source<'_> {
    pub fn json(&self) -> Json {
        json!({ "odds": self.odds, "machine": self.machine, "per_craft": self.per_craft })
    }

    /// For getting `count` of the item.
    pub fn text(&self, count: u64) -> String {
        let crafts = (count as f64 / self.per_craft).round().max(1.0);
        format!("about {crafts} × {} in {}", self.odds, self.machine)
    }
}

/// The likeliest first.
pub fn of(catalog: &Catalog, item: ItemId) -> Vec<Source<'_>> {
    let mut drops = Vec::new();
    for odds in catalog.odds() {
        let (mut weights, mut made) = (0.0, 0.0);
        for (weight, stack) in odds.outputs().iter().flat_map(|output| output.choices()) {
            weights += f64::from(*weight);
            made += if stack.item() == item { f64::from(*weight) * f64::from(stack.count()) } else { 0.0 };
        }
        if made > 0.0 {
            let machines = catalog.machines().iter();
            let machines =
                machines.filter(|machine| machine.processor().is_some_and(|each| each.id() == odds.category()));
            let first = machines.map(|machine| machine.id()).min();
            drops.extend(first.map(|machine| Source { odds: odds.id(), machine, per_craft: made / weights }));
        }
    }
    drops.sort_by(|a, b| b.per_craft.total_cmp(&a.per_craft).then(a.odds.cmp(b.odds)));
    drops
}
