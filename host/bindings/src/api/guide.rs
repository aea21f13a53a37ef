//! The data of a recipe book.

use std::sync::Arc;

use craftbox::{Id, ItemId, Recipe, Tally};

use super::records::{CraftingStep, CraftingTree, Ingredient, Quantity};
use crate::content::Content;
use crate::error::Result;

type Index<'a> = craftbox::Guide<'a>;

self_cell::self_cell!(
    struct Indexed {
        owner: Arc<Content>,
        #[not_covariant]
        dependent: Index,
    }
);

/// The recipes, indexed by what they make and use.
pub struct Guide {
    indexed: Indexed,
}

fn ids<'a>(recipes: impl IntoIterator<Item = &'a Recipe>) -> Vec<Id> {
    recipes.into_iter().map(|recipe| recipe.id().clone()).collect()
}

fn item_id(content: &Content, item: ItemId) -> Option<Id> {
    content.catalog.item(item).map(|item| item.entry().id().clone())
}

fn amounts(content: &Content, items: &[Tally], things: &[craftbox::Quantity]) -> Vec<Quantity> {
    let amount = |tally: &Tally| {
        Some(Quantity { kind: "item".into(), id: item_id(content, tally.item())?, amount: tally.count() })
    };
    items.iter().filter_map(amount).chain(things.iter().map(Quantity::from)).collect()
}

impl Guide {
    pub(super) fn new(content: Arc<Content>) -> Self {
        Self { indexed: Indexed::new(content, |content| Index::new(&content.catalog)) }
    }

    /// The items whose id or name has this text.
    pub fn search(&self, text: String) -> Vec<Id> {
        self.indexed
            .with_dependent(|_, index| index.search(&text).iter().map(|item| item.entry().id().clone()).collect())
    }

    /// The recipes that make an item.
    pub fn recipes_for(&self, item: String) -> Result<Vec<Id>> {
        self.indexed
            .with_dependent(|content, index| Ok(ids(index.recipes_for(content.parse_item(&item)?).iter().copied())))
    }

    /// The recipes that take an item.
    pub fn uses_of(&self, item: String) -> Result<Vec<Id>> {
        self.indexed.with_dependent(|content, index| Ok(ids(index.uses_of(content.parse_item(&item)?))))
    }

    /// The recipes that a machine makes.
    pub fn recipes_of(&self, machine: String) -> Result<Vec<Id>> {
        self.indexed
            .with_dependent(|content, index| Ok(ids(index.recipes_of(content.catalog.parse_machine(&machine)?))))
    }

    /// The machines that make a recipe.
    pub fn machines_for(&self, recipe: String) -> Result<Vec<Id>> {
        self.indexed.with_dependent(|content, index| {
            let machines = index.machines_for(content.catalog.parse_recipe(&recipe)?);
            Ok(machines.iter().map(|machine| machine.id().clone()).collect())
        })
    }

    /// What goes in each input slot of a machine to make a recipe. The list is empty if the recipe does not fit.
    pub fn layout(&self, recipe: String, machine: String) -> Result<Vec<Option<Ingredient>>> {
        self.indexed.with_dependent(|content, index| {
            let plain = |each: &craftbox::Ingredient| {
                let mut items: Vec<_> = each.items().iter().filter_map(|&item| item_id(content, item)).collect();
                items.sort();
                Ingredient { items, count: each.count() }
            };
            let slots = index.layout(content.catalog.parse_recipe(&recipe)?, content.catalog.parse_machine(&machine)?);
            Ok(slots.into_iter().flatten().map(|slot| slot.map(plain)).collect())
        })
    }

    /// How to make `count` of an item from raw materials.
    pub fn crafting_tree(&self, item: String, count: u64) -> Result<CraftingTree> {
        self.indexed.with_dependent(|content, index| {
            let tree = index.tree(content.parse_item(&item)?, count)?;
            let step = |step: &craftbox::CraftingStep<'_>| CraftingStep {
                recipe: step.route().recipe().id().clone(),
                machine: step.route().machine().id().clone(),
                times: step.times(),
                inputs: amounts(content, step.inputs(), step.needs()),
            };
            Ok(CraftingTree {
                steps: tree.steps().iter().map(step).collect(),
                materials: amounts(content, tree.materials(), tree.measured_materials()),
                leftovers: amounts(content, tree.leftovers(), tree.measured_leftovers()),
                draws: amounts(content, &[], tree.draws()),
            })
        })
    }
}
