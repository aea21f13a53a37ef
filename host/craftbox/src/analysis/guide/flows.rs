//! What one craft of a route takes and hands back, item by item.

use super::goods::{Good, Kind, products};
use super::routes::Route;
use crate::catalog::Catalog;
use crate::value::{Data, HashMap, Usage};

/// A slot of tools that a craft wears.
#[derive(Clone, Copy)]
pub(super) struct ToolSlot {
    pub count: u64,
    pub wear: u32,
}

impl ToolSlot {
    /// How many crafts a tool lasts that can take this much more damage.
    pub fn crafts_from(self, durability: u32) -> u64 {
        durability.div_ceil(self.wear).max(1).into()
    }
}

#[derive(Clone, Default)]
pub(super) struct Flow {
    pub consumed: u64,
    pub kept: u64,
    /// As remainders, or as certain outputs beside the product.
    pub returned: u64,
    pub tools: Vec<ToolSlot>,
}

impl Flow {
    /// How many it takes to craft so many times in a row.
    pub fn needed_for(&self, times: u64, max_damage: u32) -> Option<u64> {
        let lost = self.consumed.saturating_sub(self.returned).checked_mul(times)?;
        let start = lost.checked_add(self.kept + self.consumed.min(self.returned))?;
        let tools = |slot: &ToolSlot| times.div_ceil(slot.crafts_from(max_damage)).checked_mul(slot.count);
        self.tools.iter().try_fold(start, |total, slot| total.checked_add(tools(slot)?))
    }
}

/// `None` if a sum does not fit.
pub(super) fn of<'a>(catalog: &Catalog, route: &Route<'a>) -> Option<HashMap<Kind<'a>, Flow>> {
    let mut flows = HashMap::<Kind<'a>, Flow>::default();
    let mut returned: Vec<_> = products(route.recipe).filter(|(kind, _)| *kind != route.product).collect();
    for (need, &pick) in route.recipe.needs().iter().zip(&route.needs) {
        let flow = flows.entry((pick, Data::new())).or_default();
        flow.consumed = flow.consumed.checked_add(need.amount())?;
    }
    for (each, &pick) in route.recipe.ingredients().iter().zip(&route.picks) {
        let Some(item) = catalog.item(pick) else { continue };
        let (pick, data, count) = (Good::Item(pick), each.data(), u64::from(each.count()));
        let flow = flows.entry((pick, data.clone())).or_default();
        match each.usage() {
            Usage::Consume => {
                flow.consumed += count;
                returned.extend(item.remainder().map(|left| ((Good::Item(left), Data::new()), count)));
            }
            // A tool that must have just this damage is good for one craft.
            Usage::Wear(wear) if item.max_damage() > 0 && data.damage() > 0 => {
                flow.consumed += count;
                let damage = Some(data.damage().saturating_add(wear)).filter(|&damage| damage < item.max_damage());
                returned.extend(damage.map(|damage| ((pick, data.with_damage(damage)), count)));
            }
            Usage::Wear(wear) if item.max_damage() > 0 => flow.tools.push(ToolSlot { count, wear }),
            _ => flow.kept += count,
        }
    }
    for (kind, count) in returned {
        let flow = flows.entry(kind).or_default();
        flow.returned = flow.returned.checked_add(count)?;
    }
    Some(flows)
}
