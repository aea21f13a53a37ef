//! Frozen recipes.

use std::fmt;
use std::sync::Arc;

use super::choice::Choice;
use super::extras::RecipeExtras;
use super::tank::Demand;
use crate::value::{Data, Id, ItemId, Quantity, Stack, Structure, Usage, Value};

/// What a recipe needs in one slot.
#[derive(Debug, Clone)]
pub struct Ingredient {
    pub(crate) choice: Arc<Choice>,
    pub(crate) count: u32,
    pub(crate) data: Data,
    pub(crate) usage: Usage,
    pub(crate) x: u8,
    pub(crate) y: u8,
}

impl Ingredient {
    /// The items and `#tags` that it names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.choice.written.iter().map(AsRef::as_ref)
    }

    /// Every item that it accepts, by rising integer.
    pub fn items(&self) -> &[ItemId] {
        &self.choice.items
    }

    /// How many the one slot must hold.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// What the stack's data must [contain](Data::contains).
    pub fn data(&self) -> &Data {
        &self.data
    }

    /// What a craft does to it.
    pub fn usage(&self) -> Usage {
        self.usage
    }

    /// Its column and row in the recipe's pattern; `(0, 0)` if the recipe is not positional.
    pub fn position(&self) -> (usize, usize) {
        (self.x.into(), self.y.into())
    }

    /// Whether `stack` meets it.
    #[inline]
    pub fn accepts(&self, stack: &Stack) -> bool {
        stack.count() >= self.count
            && self.items().binary_search_by_key(&stack.item.0, |item| item.0).is_ok()
            && stack.data.contains(&self.data)
    }
}

/// Such as `2 base:coal | #base:logs`.
impl fmt::Display for Ingredient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.count > 1 {
            write!(f, "{} ", self.count)?;
        }
        f.write_str(&self.choice.written.join(" | "))
    }
}

/// One thing that a recipe yields: with its chance, one of its choices.
#[derive(Debug, Clone, PartialEq)]
pub struct Output {
    pub(crate) choices: Box<[(u32, Stack)]>,
    pub(crate) chance: f64,
}

impl Output {
    /// Weights, all above 0, and stacks. A plain output has one.
    pub fn choices(&self) -> &[(u32, Stack)] {
        &self.choices
    }

    /// The probability that it is yielded at all.
    pub fn chance(&self) -> f64 {
        self.chance
    }
}

/// A recipe.
#[derive(Debug, Clone)]
pub struct Recipe {
    pub(crate) id: Id,
    pub(crate) mod_id: Arc<str>,
    pub(crate) edited_by: Box<[Arc<str>]>,
    pub(crate) category: Id,
    pub(crate) structure: Structure,
    pub(crate) size: (u8, u8),
    pub(crate) ingredients: Box<[Ingredient]>,
    pub(crate) outputs: Box<[Output]>,
    pub(crate) ticks: u32,
    pub(crate) priority: i32,
    pub(crate) mirrored: bool,
    pub(crate) guide_only: bool,
    pub(crate) data_from: Option<u16>,
    pub(crate) handler: Option<Arc<super::Callback>>,
    pub(crate) extras: Option<Box<RecipeExtras>>,
}

impl Recipe {
    /// Whether a grid of this size has room for its inputs.
    pub(crate) fn fits(&self, width: usize, height: usize) -> bool {
        match self.structure {
            Structure::Rotating => (width, height) == (3, 3),
            Structure::Shapeless | Structure::Subset => self.ingredients.len() <= width * height,
            _ => self.ingredients.iter().all(|each| each.position().0 < width && each.position().1 < height),
        }
    }

    /// Its id.
    pub fn id(&self) -> &Id {
        &self.id
    }

    /// The mod that defined it.
    pub fn mod_id(&self) -> &str {
        &self.mod_id
    }

    /// The mods that changed it, in order.
    pub fn edited_by(&self) -> impl Iterator<Item = &str> {
        self.edited_by.iter().map(AsRef::as_ref)
    }

    /// Its category. Machines that list the category make it.
    pub fn category(&self) -> &Id {
        &self.category
    }

    /// How its inputs must lie.
    pub fn structure(&self) -> Structure {
        self.structure
    }

    /// The pattern's width and height, a shaped one's without blank edges; `(0, 0)` if the recipe
    /// is not positional.
    pub fn size(&self) -> (usize, usize) {
        (self.size.0.into(), self.size.1.into())
    }

    /// Its ingredients in reading order, without the empty cells.
    pub fn ingredients(&self) -> &[Ingredient] {
        &self.ingredients
    }

    /// What it yields.
    pub fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    /// How long it takes; 0 is at once.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// Of several recipes that match, the highest priority wins.
    pub fn priority(&self) -> i32 {
        self.priority
    }

    /// Whether it also matches with left and right swapped.
    pub fn is_mirrored(&self) -> bool {
        self.mirrored
    }

    /// Whether it is only listed, and never matches.
    pub fn is_guide_only(&self) -> bool {
        self.guide_only
    }

    /// The ingredient whose stack's data the first output takes over.
    pub fn data_from(&self) -> Option<usize> {
        self.data_from.map(usize::from)
    }

    /// The guest function that may amend or refuse each craft.
    pub fn handler(&self) -> Option<&Id> {
        self.handler.as_ref().map(|handler| &handler.id)
    }

    pub(crate) fn extras(&self) -> &RecipeExtras {
        self.extras.as_deref().unwrap_or_else(|| RecipeExtras::none())
    }

    /// What it takes from tanks at its start.
    pub fn needs(&self) -> &[Demand] {
        &self.extras().needs
    }

    /// What it takes from tanks for each of its [ticks](Self::ticks), however fast the machine is.
    pub fn draws(&self) -> &[Demand] {
        &self.extras().draws
    }

    /// What it puts in tanks at its end.
    pub fn yields(&self) -> &[Quantity] {
        &self.extras().yields
    }

    /// What it puts in tanks for each of its [ticks](Self::ticks), however fast the machine is.
    pub fn gives(&self) -> &[Quantity] {
        &self.extras().gives
    }

    /// How much of an item or a measured thing that it makes only comes back, so that upgrades do not add to it.
    pub fn catalyst(&self, id: &str) -> u64 {
        self.extras().catalysts.get(id).copied().unwrap_or(0)
    }

    /// Whether upgrades add nothing to what it makes. That is so too if an output takes over an input's data.
    pub fn has_fixed_yield(&self) -> bool {
        self.extras().fixed_yield || self.data_from.is_some()
    }

    /// Whether only those may make it for whom the game has unlocked it.
    pub fn is_closed(&self) -> bool {
        self.extras().closed
    }

    /// A property whose meaning is the game's.
    pub fn property(&self, name: &str) -> Option<&Value> {
        self.extras().properties.get(name)
    }

    /// All such properties, sorted by name.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.extras().properties.iter().map(|(name, value)| (name.as_str(), value))
    }
}

/// A recipe as it was before a mod removed it, or first replaced one of its ingredients.
#[derive(Debug)]
#[cfg_attr(not(feature = "analysis"), allow(dead_code))]
pub(crate) struct Superseded {
    pub recipe: Recipe,
    pub by: Arc<str>,
    pub is_removed: bool,
}
