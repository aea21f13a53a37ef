//! Frozen machines, and the categories and processors that they use.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::extras::Outfit;
use super::{Callback, Demand, Ingredient, Output, Recipe, SlotGroup, Tank};
use crate::value::{Id, Value};

/// A group of recipes that machines list.
#[derive(Debug)]
pub struct Category {
    pub(crate) id: Id,
    pub(crate) name: Option<String>,
    pub(crate) number: u32,
    pub(crate) is_menu: bool,
}

impl Category {
    /// Its id.
    pub fn id(&self) -> &Id {
        &self.id
    }

    /// What players call it, if its mod says.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Whether its recipes share their inputs by design, for the player to choose from.
    pub fn is_menu(&self) -> bool {
        self.is_menu
    }
}

/// A guest function that plans crafts which no recipe describes.
#[derive(Debug)]
pub struct Processor {
    pub(crate) callback: Callback,
    pub(crate) examples: Vec<ProcessorExample>,
}

impl Processor {
    /// Its id.
    pub fn id(&self) -> &Id {
        &self.callback.id
    }

    /// What its mod says that it does, for players.
    pub fn examples(&self) -> &[ProcessorExample] {
        &self.examples
    }
}

/// A typical craft of a [`Processor`].
#[derive(Debug)]
pub struct ProcessorExample {
    pub(crate) inputs: Box<[Ingredient]>,
    pub(crate) outputs: Box<[Output]>,
}

impl ProcessorExample {
    /// What goes in.
    pub fn inputs(&self) -> &[Ingredient] {
        &self.inputs
    }

    /// What comes out, with the odds.
    pub fn outputs(&self) -> &[Output] {
        &self.outputs
    }
}

/// A kind of machine. Its block and item have the same id.
#[derive(Debug)]
pub struct Machine {
    pub(crate) id: Id,
    pub(crate) name: Option<Arc<str>>,
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) output_slots: usize,
    pub(crate) categories: Vec<Id>,
    pub(crate) category_numbers: Vec<u32>,
    pub(crate) processor: Option<Arc<Processor>>,
    pub(crate) automatic: bool,
    pub(crate) parameters: BTreeMap<String, Value>,
    pub(crate) outfit: Outfit,
    /// Whether its slots alone decide what it makes, which allows the quickest lookup.
    pub(crate) is_plain: bool,
}

/// What decides [`Machine::can_make`], for keeping apart from the catalog.
#[cfg(feature = "runtime")]
#[derive(Debug, Clone)]
pub(crate) struct Ability {
    categories: Vec<Id>,
    width: usize,
    height: usize,
    tanks: Arc<[Tank]>,
}

#[cfg(feature = "runtime")]
impl Ability {
    pub fn covers(&self, recipe: &Recipe) -> bool {
        self.categories.contains(&recipe.category)
            && recipe.fits(self.width, self.height)
            && recipe.extras().suit(&self.tanks)
    }
}

impl Machine {
    /// Its id.
    pub fn id(&self) -> &Id {
        &self.id
    }

    /// What players call it, if its mod says.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The input grid's width. It is never 0, not even for a machine without input slots.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The input grid's height, which is 0 for a machine without input slots.
    pub fn height(&self) -> usize {
        self.height
    }

    /// How many input slots it has. They are numbered row by row, from 0.
    pub fn input_slots(&self) -> usize {
        self.width * self.height
    }

    /// How many output slots it has.
    pub fn output_slots(&self) -> usize {
        self.output_slots
    }

    /// The categories of recipes that it makes.
    pub fn categories(&self) -> &[Id] {
        &self.categories
    }

    /// Whether it lists the recipe's category, its grid has room for the inputs, and it has tanks for the amounts.
    pub fn can_make(&self, recipe: &Recipe) -> bool {
        self.categories.binary_search(&recipe.category).is_ok() && self.has_room_for(recipe)
    }

    pub(crate) fn has_room_for(&self, recipe: &Recipe) -> bool {
        recipe.fits(self.width, self.height) && recipe.extras().suit(self.tanks())
    }

    #[cfg(feature = "runtime")]
    pub(crate) fn ability(&self) -> Ability {
        Ability {
            categories: self.categories.clone(),
            width: self.width,
            height: self.height,
            tanks: self.outfit.tanks.clone(),
        }
    }

    /// What it asks when no recipe matches.
    pub fn processor(&self) -> Option<&Processor> {
        self.processor.as_deref()
    }

    /// Whether it starts by itself when its slots allow, and not only when used.
    pub fn is_automatic(&self) -> bool {
        self.automatic
    }

    /// How many ticks of a recipe's work it does in one tick, before upgrades.
    pub fn speed(&self) -> f64 {
        self.outfit.speed
    }

    /// Its tanks, in the order of their definition.
    pub fn tanks(&self) -> &[Tank] {
        &self.outfit.tanks
    }

    /// Its slots for fuel, upgrades and tools, in the order of their definition.
    pub fn slot_groups(&self) -> &[SlotGroup] {
        &self.outfit.slot_groups
    }

    /// What it takes from its tanks in each tick in which it works, besides what the recipe draws.
    pub fn draws(&self) -> &[Demand] {
        &self.outfit.draws
    }

    /// The guest function that may amend or refuse each craft of a recipe, after the recipe's own handler.
    pub fn handler(&self) -> Option<&Id> {
        self.outfit.handler.as_ref().map(|handler| &handler.id)
    }

    /// Its parameters, sorted by name.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.parameters.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// One of its parameters.
    pub fn parameter(&self, name: &str) -> Option<&Value> {
        self.parameters.get(name)
    }
}
