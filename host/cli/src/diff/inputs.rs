//! Generates inputs that a mod is likely to care about. They name things by their old ids,
//! which both catalogs can read.

use std::num::NonZeroU32;

use craftbox::{Catalog, Data, Id, Ingredient, Item, Machine, NamedStack, Recipe, Value};
use fastrand::Rng;
use serde_json::json;

use super::renames::Renames;

pub type Grid = Vec<Option<NamedStack>>;

pub struct Source<'a> {
    pub catalogs: &'a [Catalog; 2],
    pub renames: &'a Renames,
    /// The items that both have: all, those of mods, and those that take damage.
    pools: [Vec<&'a Item>; 3],
}

impl<'a> Source<'a> {
    pub fn new(catalogs: &'a [Catalog; 2], renames: &'a Renames) -> Self {
        let shared =
            || catalogs[0].items().iter().filter(|item| catalogs[1].item_id(item.entry().id().as_str()).is_some());
        let of_mods = shared().filter(|item| item.entry().mod_id() != catalogs[0].game()).collect();
        Self {
            catalogs,
            renames,
            pools: [shared().collect(), of_mods, shared().filter(|item| item.max_damage() > 0).collect()],
        }
    }

    /// The machines that both have with one grid, and in which code has a say or the equipment or a recipe
    /// differs, if only in its order.
    pub fn machines(&self) -> Vec<&'a Machine> {
        let [old, new] = self.catalogs;
        let described = |catalog, machine| {
            Self::recipes(catalog, machine)
                .map(|recipe| self.renames.in_json(&json!(recipe.view(catalog))))
                .chain([self.renames.in_json(&equipment(catalog, machine))])
                .collect::<Vec<_>>()
        };
        let is_worth_trying = |before: &&'a Machine| {
            new.machine(before.id().as_str()).is_some_and(|after| {
                let has_code = |catalog, machine: &'a Machine| {
                    machine.processor().is_some()
                        || machine.handler().is_some()
                        || Self::recipes(catalog, machine).any(|recipe| recipe.handler().is_some())
                };
                (before.width(), before.height()) == (after.width(), after.height())
                    && (has_code(old, before)
                        || has_code(new, after)
                        || described(old, before) != described(new, after))
            })
        };
        old.machines().iter().filter(is_worth_trying).collect()
    }

    fn recipes(catalog: &'a Catalog, machine: &'a Machine) -> impl Iterator<Item = &'a Recipe> {
        catalog.recipes().iter().filter(|recipe| machine.categories().contains(recipe.category()))
    }

    /// Grids that the machine's recipes and its processor's examples describe, on either side.
    pub fn examples(&self, id: &Id, rng: &mut Rng) -> Vec<Grid> {
        let mut grids = Vec::new();
        for (catalog, machine) in
            self.catalogs.iter().filter_map(|catalog| Some((catalog, catalog.machine(id.as_str())?)))
        {
            let examples = machine.processor().into_iter().flat_map(|processor| processor.examples());
            let recipes = Self::recipes(catalog, machine)
                .map(|recipe| (recipe.ingredients(), recipe.structure().is_positional()));
            for (ingredients, is_positional) in recipes.chain(examples.map(|example| (example.inputs(), false))) {
                // A choice has more than one way to be met.
                let ways = ingredients
                    .iter()
                    .map(|each| each.items().len())
                    .max()
                    .unwrap_or(usize::from(!machine.tanks().is_empty()))
                    .min(4);
                grids.extend((0..ways).map(|_| lay_out(catalog, machine, ingredients, is_positional, rng)));
            }
        }
        for stack in grids.iter_mut().flatten().flatten() {
            stack.item = self.renames.former_item(&stack.item).clone();
            stack.data = self.renames.former_data(&stack.data);
        }
        grids
    }

    pub fn stack(&self, rng: &mut Rng) -> Option<NamedStack> {
        let pool = &self.pools[rng.usize(..self.pools.len())];
        let item = rng.choice(if pool.is_empty() { &self.pools[0] } else { pool })?;
        let damage = [0, 1, item.max_damage() / 2, item.max_damage().saturating_sub(1), rng.u32(..=item.max_damage())]
            [rng.usize(..5)];
        let data = Data::new().with_damage(damage.min(item.max_damage()));
        let data = if rng.u8(..6) == 0 {
            data.with("diff:mark", Value::List(vec![rng.i64(..).into(), "é".into(), 2.0.into()])).ok()?
        } else {
            data
        };
        Some(NamedStack { item: item.entry().id().clone(), count: count(item.max_stack(), rng), data })
    }

    /// One of `known` with a few changes, or a grid at random.
    pub fn grid(&self, known: &[Grid], slots: usize, rng: &mut Rng) -> Grid {
        if slots == 0 {
            return Grid::new();
        }
        let (mut grid, changes) = match rng.choice(known).filter(|_| rng.u8(..5) > 0) {
            Some(grid) => (grid.clone(), rng.usize(..3)),
            None => (vec![None; slots], rng.usize(1..=2 * slots.min(4))),
        };
        for _ in 0..changes {
            let slot = rng.usize(..slots);
            match (rng.u8(..8), &mut grid[slot]) {
                (0, Some(_)) => grid[slot] = None,
                (1, Some(_)) => grid.swap(slot, rng.usize(..slots)),
                (2 | 3, Some(stack)) => stack.count = count(64, rng),
                (4, Some(stack)) => {
                    stack.data = stack.data.with_damage([rng.u32(..10), rng.u32(..2000)][rng.usize(..2)])
                }
                _ => grid[slot] = self.stack(rng),
            }
        }
        grid
    }

    /// Whether both catalogs have all that the grid holds.
    pub fn is_shared(&self, grid: &Grid) -> bool {
        grid.iter()
            .flatten()
            .all(|stack| self.catalogs.iter().all(|catalog| catalog.item_id(stack.item.as_str()).is_some()))
    }

    /// The blocks that both have.
    pub fn blocks(&self) -> Vec<&'a Id> {
        let [old, new] = self.catalogs;
        let ids = old.registries()[1].entries().iter().map(|entry| entry.id());
        let mut shared: Vec<_> = ids.filter(|id| new.block(id.as_str()).is_some()).collect();
        shared.sort();
        shared
    }
}

/// All that bears on a machine's crafts besides its recipes and its code.
fn equipment(catalog: &Catalog, machine: &Machine) -> serde_json::Value {
    let groups = machine.slot_groups();
    let items = catalog.items().iter().filter(|item| groups.iter().any(|group| group.accepts(item)));
    let items: Vec<_> =
        items.map(|item| json!([item.entry().id(), item.fuel(), item.upgrade(), item.max_damage()])).collect();
    json!([machine.speed(), machine.tanks(), machine.draws(), groups, items])
}

fn count(most: u32, rng: &mut Rng) -> NonZeroU32 {
    NonZeroU32::new([1, 1, 2, most, rng.u32(1..=most)][rng.usize(..5)].min(most)).unwrap_or(NonZeroU32::MIN)
}

fn lay_out(
    catalog: &Catalog,
    machine: &Machine,
    ingredients: &[Ingredient],
    is_positional: bool,
    rng: &mut Rng,
) -> Grid {
    let mut grid = vec![None; machine.input_slots()];
    for (number, each) in ingredients.iter().enumerate() {
        let slot = if is_positional { each.position().1 * machine.width() + each.position().0 } else { number };
        let stack = rng.choice(each.items()).and_then(|&item| craftbox::Stack::new(item, each.count()));
        if let Some((slot, stack)) = grid.get_mut(slot).zip(stack) {
            *slot = Some(catalog.name_stack(&stack.with_data(each.data().clone())));
        }
    }
    grid
}

/// The console's command for it.
pub fn give(stack: &NamedStack) -> String {
    let data = if stack.data.is_empty() { String::new() } else { format!(" {}", json!(stack.data)) };
    format!("give {} {}{data}", stack.count, stack.item)
}
