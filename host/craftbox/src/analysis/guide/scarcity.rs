//! Which items only look like raw materials, because the recipes that make them cannot be counted on.

use crate::analysis::Workshops;
use crate::catalog::{Catalog, Ingredient, Output, Recipe};
use crate::value::{HashMap, HashSet, Id, ItemId};

#[derive(Default)]
pub(super) struct Scarcity {
    /// Their own mod has a recipe for them that was skipped, or that no machine can make.
    manufactured: HashSet<ItemId>,
    /// For an item, what every way to get it takes, as a slice of cake takes a cake.
    sources: HashMap<ItemId, Vec<ItemId>>,
}

fn yields(outputs: &[Output]) -> impl Iterator<Item = (ItemId, bool)> {
    outputs.iter().flat_map(|output| {
        let is_certain = output.chance() == 1.0 && output.choices().len() == 1;
        output.choices().iter().map(move |(_, stack)| (stack.item(), is_certain))
    })
}

fn plain_inputs(recipe: &Recipe) -> Vec<ItemId> {
    let only = |each: &Ingredient| if let [item] = each.items() { Some(*item) } else { None };
    recipe.ingredients().iter().filter_map(only).collect()
}

impl Scarcity {
    pub fn new(catalog: &Catalog, workshops: &Workshops<'_>, have: &[ItemId]) -> Self {
        let (mut scarcity, mut made_at_home) = (Self::default(), HashSet::default());
        let mut note = |item: ItemId, recipe: &Id, inputs: &[ItemId], is_craftable: bool| {
            // An add-on's recipe for cobblestone does not mean that there is none to be found.
            if catalog.item(item).is_some_and(|item| item.entry().id().prefix() == recipe.prefix()) {
                made_at_home.insert(item);
                scarcity.manufactured.extend((!is_craftable).then_some(item));
            }
            scarcity.sources.entry(item).or_insert_with(|| inputs.to_vec()).retain(|source| inputs.contains(source));
        };
        for recipe in catalog.recipes().iter().filter(|recipe| !recipe.is_guide_only()) {
            let (is_craftable, inputs) = (workshops.can_craft(catalog, recipe), plain_inputs(recipe));
            for (item, is_certain) in yields(recipe.outputs()) {
                // Choosing among certain recipes that feed each other is the routes' own job.
                note(item, recipe.id(), if is_certain && is_craftable { &[] } else { &inputs }, is_craftable);
            }
        }
        for skipped in catalog.skipped_recipes() {
            let items = |ids: &[Id]| ids.iter().filter_map(|id| catalog.item_id(id.as_str())).collect::<Vec<_>>();
            let inputs = items(&skipped.inputs);
            items(skipped.outputs()).into_iter().for_each(|item| note(item, skipped.id(), &inputs, false));
        }
        scarcity.sources.retain(|item, _| made_at_home.contains(item));

        let processors = catalog.machines().iter().filter_map(|machine| machine.processor());
        let examples = processors.flat_map(|processor| processor.examples());
        for item in examples.flat_map(|example| yields(example.outputs())).map(|made| made.0).chain(have.to_vec()) {
            scarcity.manufactured.remove(&item);
            scarcity.sources.remove(&item);
        }
        scarcity
    }

    /// Whether the item cannot be had, if no route makes it.
    pub fn is_out_of_reach(&self, item: ItemId) -> bool {
        self.manufactured.contains(&item)
    }

    /// Whether the recipe needs something that comes only from `product` itself.
    pub fn is_circular(&self, recipe: &Recipe, product: ItemId) -> bool {
        let comes_from_it = |item| self.sources.get(item).is_some_and(|sources| sources.contains(&product));
        recipe.ingredients().iter().any(|each| each.items().iter().all(comes_from_it))
    }
}
