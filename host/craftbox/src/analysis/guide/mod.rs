//! What a player looks up, as data for any user interface.

mod account;
mod draws;
mod flows;
mod goods;
mod routes;
mod scarcity;
mod tree;

use std::collections::BTreeSet;
use std::fmt;

pub use routes::Route;
pub use tree::{CraftingStep, CraftingTree, Tally, TreeError};

use crate::analysis::Workshops;
use crate::catalog::{Catalog, Choice, Ingredient, Item, Machine, Output, ProcessorExample, Recipe};
use crate::value::{HashMap, ItemId, Quantity, Structure};
use goods::Good;

/// A catalog's recipes, by what they make and take. Make one for as long as its catalog lasts.
///
/// ```
/// use craftbox::{Definitions, Guide, Loader, Package, Structure};
///
/// let mut game = Definitions::new();
/// game.item("log");
/// game.item("plank").name("Oak Plank");
/// game.machine("saw").category("sawing");
/// game.recipe("plank", "sawing", Structure::Shapeless).row(["log"]).output("4 plank");
/// let catalog = Loader::new(Package::empty("base", "1.0.0")).define(game).load_catalog()?;
///
/// let guide = Guide::new(&catalog);
/// let plank = guide.search("oak")[0].item_id();
/// assert_eq!(guide.recipes_for(plank).len(), 1);
/// let tree = guide.tree(plank, 10)?;
/// assert_eq!((tree.materials()[0].count(), tree.leftovers()[0].count()), (3, 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Guide<'a> {
    catalog: &'a Catalog,
    workshops: Workshops<'a>,
    made_by: HashMap<ItemId, Vec<&'a Recipe>>,
    of_category: HashMap<&'a str, Vec<&'a Recipe>>,
    /// By the choice, so that a large tag is not spelled out for each recipe.
    users: HashMap<usize, Vec<usize>>,
    choices_of: HashMap<ItemId, Vec<usize>>,
    routes: routes::Routes<'a>,
}

fn yields(outputs: &[Output]) -> impl Iterator<Item = ItemId> {
    outputs.iter().flat_map(Output::choices).map(|(_, stack)| stack.item())
}

impl<'a> Guide<'a> {
    /// A guide whose trees go down to items that no recipe makes.
    pub fn new(catalog: &'a Catalog) -> Self {
        Self::with_preferences(catalog, &[], &[])
    }

    /// A guide whose trees favour and stop at the items in `have`, and make an item by one of `recipes` wherever
    /// one of those makes it.
    pub fn with_preferences(catalog: &'a Catalog, have: &[ItemId], recipes: &[&Recipe]) -> Self {
        Self::with_supplies(catalog, have, &[], recipes)
    }

    /// The same, and its trees also favour and stop at the measured things in `supplied`, whatever their amounts.
    pub fn with_supplies(catalog: &'a Catalog, have: &[ItemId], supplied: &[Quantity], recipes: &[&Recipe]) -> Self {
        let workshops = Workshops::new(catalog);
        let supplied = supplied.iter().filter_map(|thing| Good::measured(catalog, thing));
        let have: Vec<_> = have.iter().copied().map(Good::Item).chain(supplied).collect();
        let routes = routes::Routes::new(catalog, &workshops, &have, recipes);
        let (made_by, of_category, users, choices_of) = Default::default();
        let mut guide = Self { catalog, workshops, made_by, of_category, users, choices_of, routes };
        for (place, recipe) in catalog.recipes().iter().enumerate() {
            guide.of_category.entry(recipe.category().as_str()).or_default().push(recipe);
            for item in yields(recipe.outputs()) {
                let recipes = guide.made_by.entry(item).or_default();
                recipes.extend(recipes.last().is_none_or(|last| last.id() != recipe.id()).then_some(recipe));
            }
            for choice in recipe.ingredients().iter().map(|each| &*each.choice) {
                let users = guide.users.entry(Self::key(choice)).or_insert_with(|| {
                    choice
                        .items
                        .iter()
                        .for_each(|&item| guide.choices_of.entry(item).or_default().push(Self::key(choice)));
                    Vec::new()
                });
                users.push(place);
            }
        }
        guide
    }

    /// Ingredients that were written alike share their choice.
    fn key(choice: &Choice) -> usize {
        std::ptr::from_ref(choice).addr()
    }

    /// The recipes that may yield `item`.
    pub fn recipes_for(&self, item: ItemId) -> &[&'a Recipe] {
        self.made_by.get(&item).map_or(&[], Vec::as_slice)
    }

    /// The recipes that accept `item`, by itself or through a tag.
    pub fn uses_of(&self, item: ItemId) -> Vec<&'a Recipe> {
        let places = self.choices_of.get(&item).into_iter().flatten().flat_map(|choice| &self.users[choice]);
        places.collect::<BTreeSet<_>>().into_iter().map(|&place| &self.catalog.recipes()[place]).collect()
    }

    /// The processors' examples that may yield `item`, each with its machine.
    pub fn examples_for(&self, item: ItemId) -> Vec<(&'a Machine, &'a ProcessorExample)> {
        self.examples().filter(|(_, example)| yields(example.outputs()).any(|made| made == item)).collect()
    }

    /// The processors' examples that accept `item`, each with its machine.
    pub fn examples_using(&self, item: ItemId) -> Vec<(&'a Machine, &'a ProcessorExample)> {
        self.examples()
            .filter(|(_, example)| example.inputs().iter().any(|each| each.items().contains(&item)))
            .collect()
    }

    fn examples(&self) -> impl Iterator<Item = (&'a Machine, &'a ProcessorExample)> + use<'a> {
        let examples =
            |machine: &'a Machine| machine.processor().into_iter().flat_map(|processor| processor.examples());
        self.catalog.machines().iter().flat_map(move |machine| examples(machine).map(move |example| (machine, example)))
    }

    /// The machines that can make `recipe`, sorted by id.
    pub fn machines_for(&self, recipe: &Recipe) -> Vec<&'a Machine> {
        self.workshops.making(recipe).collect()
    }

    /// The recipes that `machine` can make.
    pub fn recipes_of(&self, machine: &Machine) -> Vec<&'a Recipe> {
        let listed = machine.categories().iter().filter_map(|category| self.of_category.get(category.as_str()));
        listed.flatten().copied().filter(|recipe| machine.has_room_for(recipe)).collect()
    }

    /// Those of them that have one ingredient, and so can be shown as a row of inputs over a row of
    /// outputs.
    pub fn one_input_recipes(&self, machine: &Machine) -> Vec<&'a Recipe> {
        self.recipes_of(machine).into_iter().filter(|recipe| recipe.ingredients().len() == 1).collect()
    }

    /// One way to fill `machine`'s input slots for `recipe`; `None` if they do not fit. A
    /// [rotating](Structure::Rotating) recipe's outer slots are a ring.
    pub fn layout<'r>(&self, recipe: &'r Recipe, machine: &Machine) -> Option<Vec<Option<&'r Ingredient>>> {
        let mut slots = machine.has_room_for(recipe).then(|| vec![None; machine.input_slots()])?;
        for (number, each) in recipe.ingredients().iter().enumerate() {
            let (x, y) = each.position();
            let is_unordered = matches!(recipe.structure(), Structure::Shapeless | Structure::Subset);
            slots[if is_unordered { number } else { y * machine.width() + x }] = Some(each);
        }
        Some(slots)
    }

    /// The items that meet every word of `query`, in any case, best first. A word is part of a name
    /// or id, `@` and part of a mod's id, or `#` and part of a tag's.
    pub fn search(&self, query: &str) -> Vec<&'a Item> {
        let query = query.trim().to_lowercase();
        let name = |item: &Item| item.entry().name().unwrap_or(item.entry().id().name()).to_lowercase();
        let mut found: Vec<_> = self.catalog.items().iter().map(|item| (name(item), item)).collect();
        for word in query.split_whitespace() {
            if let Some(part) = word.strip_prefix('#') {
                let tags = self.catalog.tags().filter(|(tag, _)| tag.as_str().contains(part));
                let tagged: crate::value::HashSet<_> = tags.flat_map(|(_, items)| items).collect();
                found.retain(|(_, item)| tagged.contains(&item.item_id()));
            } else if let Some(part) = word.strip_prefix('@') {
                found.retain(|(_, item)| item.entry().mod_id().contains(part));
            } else {
                found.retain(|(name, item)| name.contains(word) || item.entry().id().as_str().contains(word));
            }
        }
        found.sort_by_key(|(name, item)| (!name.starts_with(&query), name.len(), item.entry().id()));
        found.into_iter().map(|(_, item)| item).collect()
    }

    /// How trees make each item and measured thing that is not a raw material. Each comes after those
    /// that it is made from.
    pub fn routes(&self) -> &[Route<'a>] {
        &self.routes.in_order
    }
}

impl fmt::Debug for Guide<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Guide").field("catalog", self.catalog).finish_non_exhaustive()
    }
}
