//! Generates what a machine's tanks and slot groups hold, in ids that both catalogs can read.

use std::num::NonZeroU32;

use craftbox::{Block, Catalog, Data, Demand, Id, NamedStack, Quantity, Recipe, Tank};
use fastrand::Rng;

use super::inputs::{Grid, Source};
use crate::supplies::{Supply, present_name};

/// The things of the kind of `tank` that both catalogs have.
fn things([old, new]: &[Catalog; 2], tank: &Tank) -> Vec<Quantity> {
    let entries = old.registry(tank.kind()).into_iter().flat_map(|registry| registry.entries());
    let is_shared = |id: &&Id| new.registry(tank.kind()).is_some_and(|registry| registry.get(id.as_str()).is_some());
    let ids = entries.map(|entry| entry.id()).filter(is_shared);
    ids.map(|id| Quantity::new(tank.kind(), id.clone(), 1)).collect()
}

/// What a recipe that suits `grid` would take, if there is one, each with the amount for a whole craft.
fn demands<'a>(catalog: &'a Catalog, id: &Id, grid: &Grid, rng: &mut Rng) -> Vec<(&'a Demand, u64)> {
    let Some(machine) = catalog.machine(id.as_str()) else { return Vec::new() };
    let slots: Vec<_> = grid.iter().map(|slot| slot.as_ref().map(|stack| catalog.resolve_stack(stack))).collect();
    let found = catalog.find_all(machine, &slots).into_iter().flatten();
    let mut recipes: Vec<&Recipe> = found.filter_map(|found| catalog.recipe(found.recipe().id().as_str())).collect();
    recipes.extend(catalog.itemless_recipes(machine));
    let recipe = rng.choice(recipes);
    let ticks = u64::from(recipe.map_or(1, Recipe::ticks).max(1));
    let needs = recipe.into_iter().flat_map(Recipe::needs).map(|need| (need, need.amount()));
    let draws = recipe.into_iter().flat_map(Recipe::draws).chain(machine.draws());
    needs.chain(draws.map(|draw| (draw, draw.amount().saturating_mul(ticks)))).collect()
}

fn for_tanks(source: &Source<'_>, id: &Id, grid: &Grid, rng: &mut Rng) -> Vec<Supply> {
    // Only the new version may have given the block a tank.
    let sides = source.catalogs.each_ref().map(|catalog| catalog.block(id.as_str()).map_or(&[][..], Block::tanks));
    if sides.iter().all(|tanks| tanks.is_empty()) {
        return Vec::new();
    }
    let side = rng.usize(..2);
    let catalog = &source.catalogs[side];
    let (mut demands, mut supplies) = (demands(catalog, id, grid, rng), Vec::new());
    let mut tanks: Vec<_> = sides[side].iter().filter(|tank| tank.role().supplies()).collect();
    tanks.sort_by_key(|tank| tank.filter().is_none());
    for tank in tanks {
        let (mut things, full) = (things(source.catalogs, tank), tank.capacity());
        things.retain(|thing| tank.accepts(&present_name(catalog, thing)));
        let demand = demands.iter().position(|(demand, _)| tank.can_supply(demand)).map(|place| demands.remove(place));
        let wanted = match demand.filter(|_| rng.u8(..10) > 0) {
            Some((demand, amount)) => {
                things.retain(|thing| demand.accepts(&present_name(catalog, thing)));
                amount
            }
            None => 0,
        };
        let amounts = [full, full, full, wanted, wanted, wanted.saturating_sub(1), rng.u64(..=full)];
        let amount = amounts[rng.usize(..amounts.len())].min(full);
        let thing = rng.choice(things).filter(|_| amount > 0);
        supplies.extend(thing.map(|thing| Supply::Tank(None, thing.with_amount(amount))));
    }
    supplies
}

fn for_groups(source: &Source<'_>, id: &Id, rng: &mut Rng) -> Vec<Supply> {
    let sides = source.catalogs.each_ref().map(|it| it.machine(id.as_str()).map_or(&[][..], |it| it.slot_groups()));
    if sides.iter().all(|groups| groups.is_empty()) {
        return Vec::new();
    }
    let side = rng.usize(..2);
    let mut supplies = Vec::new();
    for group in sides[side] {
        let items: Vec<_> = source.catalogs[side].items().iter().filter(|item| group.accepts(item)).collect();
        for _ in 0..rng.usize(..=group.slots()).max(usize::from(rng.bool())) {
            let Some(item) = rng.choice(&items) else { break };
            let count = if item.upgrade().is_none() && rng.bool() { item.max_stack() } else { 1 };
            let (item, count) = (source.renames.former_item(item.entry().id()), NonZeroU32::new(count));
            let count = count.filter(|_| source.catalogs.iter().all(|it| it.item_id(item.as_str()).is_some()));
            let stack = count.map(|count| NamedStack { item: item.clone(), count, data: Data::new() });
            supplies.extend(stack.map(|stack| Supply::Group(group.name().into(), stack)));
        }
    }
    supplies
}

/// For the block `id`, with `grid` in its slots.
pub fn generate(source: &Source<'_>, id: &Id, grid: &Grid, rng: &mut Rng) -> Vec<Supply> {
    [for_tanks(source, id, grid, rng), for_groups(source, id, rng)].concat()
}

/// What to try in place of a supply, the least first.
pub fn smaller(supply: &Supply) -> Vec<Supply> {
    match supply {
        Supply::Tank(name, thing) => {
            let amounts = (1..u64::BITS).map(|halvings| thing.amount - (thing.amount >> halvings));
            let lower = amounts.filter(|&amount| amount < thing.amount);
            lower.map(|amount| Supply::Tank(name.clone(), thing.with_amount(amount))).collect()
        }
        Supply::Group(_, stack) if stack.count == NonZeroU32::MIN => Vec::new(),
        Supply::Group(name, stack) => {
            vec![Supply::Group(name.clone(), NamedStack { count: NonZeroU32::MIN, ..stack.clone() })]
        }
    }
}
