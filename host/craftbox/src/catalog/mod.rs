//! Level 1: everything that the mods defined, frozen.

mod callback;
mod choice;
mod extras;
pub(crate) mod faces;
mod fingerprint;
pub(crate) mod freeze;
mod gathering;
mod item_uses;
mod loading;
pub(crate) mod logistics;
mod lookup;
mod machine;
pub(crate) mod matcher;
mod measures;
#[cfg(feature = "analysis")]
mod portable;
mod reactions;
mod recipe;
mod registry;
mod renames;
#[cfg(any(feature = "analysis", feature = "runtime"))]
mod shares;
mod slot_group;
pub(crate) mod slots;
mod tank;
mod view;
#[cfg(feature = "analysis")]
pub(crate) mod written;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

pub(crate) use callback::Callback;
pub(crate) use choice::Choice;
#[cfg(feature = "runtime")]
pub(crate) use fingerprint::Digest;
pub(crate) use fingerprint::Fingerprint;
pub use item_uses::{Fuel, Upgrade};
pub use logistics::Conduit;
pub use lookup::LookupError;
#[cfg(feature = "runtime")]
pub(crate) use machine::Ability;
pub use machine::{Category, Machine, Processor, ProcessorExample};
pub use reactions::ModCommand;
pub(crate) use reactions::{ItemFilter, Reactions};
pub(crate) use recipe::Superseded;
pub use recipe::{Ingredient, Output, Recipe};
pub use registry::{Block, CatalogId, Entry, Item, Registry};
pub(crate) use renames::Renames;
#[cfg(any(feature = "runtime", feature = "analysis"))]
pub(crate) use shares::Shares;
#[cfg(feature = "analysis")]
pub(crate) use shares::WHOLE_SHARE;
pub use slot_group::SlotGroup;
pub use tank::{Demand, Tank};

use crate::source::definitions::Renamed;
use crate::source::minecraft::SkippedRecipe;
use crate::value::{Diagnostic, HashMap, HashSet, Id, ItemId, ModInfo, NamedStack, Stack};
use matcher::Index;

/// Values in the order of their definition, that can be found by id.
#[derive(Debug)]
pub(crate) struct Table<T> {
    pub values: Vec<T>,
    places: HashMap<Id, u32>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { values: Vec::new(), places: HashMap::default() }
    }
}

impl<T> Table<T> {
    pub fn with_capacity(count: usize) -> Self {
        Self { values: Vec::with_capacity(count), places: HashMap::with_capacity_and_hasher(count, Default::default()) }
    }

    pub fn push(&mut self, id: Id, value: T) {
        self.places.insert(id, self.values.len() as u32);
        self.values.push(value);
    }

    pub fn get(&self, id: &str) -> Option<&T> {
        self.values.get(self.place(id)?)
    }

    pub fn place(&self, id: &str) -> Option<usize> {
        self.places.get(id).map(|&place| place as usize)
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.places.keys().map(Id::as_str)
    }
}

#[derive(Default)]
pub(crate) struct Frozen {
    pub mods: Vec<ModInfo>,
    /// Items, blocks, then the game's kinds.
    pub registries: Vec<Registry>,
    /// These two are in the order of their registries' entries.
    pub items: Vec<Item>,
    pub blocks: Vec<Block>,
    pub tags: BTreeMap<Id, Arc<[ItemId]>>,
    pub categories: Table<Category>,
    pub machines: Table<Machine>,
    pub recipes: Table<Recipe>,
    pub odds: Table<Recipe>,
    pub renames: Arc<Renames>,
    #[cfg_attr(not(feature = "analysis"), allow(dead_code))]
    pub superseded: Vec<Superseded>,
    pub skipped_recipes: Vec<SkippedRecipe>,
    pub events: Vec<Id>,
    /// In the order of the mods.
    pub reactions: Vec<Reactions>,
    #[cfg(feature = "analysis")]
    pub written: Vec<written::Written>,
    pub index: Index,
    /// For each category, the places of the recipes that take no item, the winners first.
    pub itemless: Vec<Vec<u32>>,
    /// The fuel items that the recipes of each category take as ingredients.
    pub fuel_ingredients: HashSet<(u32, ItemId)>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Frozen registries, tags, machines and recipes, with an index to match them by.
///
/// It is immutable, `Send + Sync`, and cheap to clone. Make one with a [`Loader`](crate::Loader).
#[derive(Clone)]
pub struct Catalog(pub(crate) Arc<Frozen>);

impl Catalog {
    /// The game, then the mods in load order.
    pub fn mods(&self) -> &[ModInfo] {
        &self.0.mods
    }

    /// The game's id, which is its reserved prefix.
    pub fn game(&self) -> &str {
        self.0.mods.first().map_or("", ModInfo::id)
    }

    /// What the load found: notes, warnings, and the errors of any mods or data packs' files that it left out.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    /// The registries: `item`, `block`, then the game's kinds.
    pub fn registries(&self) -> &[Registry] {
        &self.0.registries
    }

    /// The registry of one kind.
    pub fn registry(&self, kind: &str) -> Option<&Registry> {
        self.0.registries.iter().find(|registry| registry.kind() == kind)
    }

    /// Every item, by rising integer.
    pub fn items(&self) -> &[Item] {
        &self.0.items
    }

    /// The item that has this id, or was renamed from it.
    pub fn item_id(&self, id: &str) -> Option<ItemId> {
        self.0.registries[0].get(id).map(|entry| ItemId(entry.integer.0))
    }

    /// An item's definition; `None` for [`ItemId::UNKNOWN`].
    pub fn item(&self, item: ItemId) -> Option<&Item> {
        self.0.items.get(self.0.registries[0].place_at(item.into()))
    }

    /// The block that has this id, or was renamed from it.
    pub fn block(&self, id: &str) -> Option<&Block> {
        self.0.blocks.get(self.0.registries[1].place(id)?)
    }

    /// A tag's items, nested tags' included, by rising integer. The id has no `#`, and may be a former one.
    pub fn tag(&self, id: &str) -> Option<&[ItemId]> {
        self.0.renames.look_up(Renamed::Tag, id, |id| self.0.tags.get(id)).map(AsRef::as_ref)
    }

    /// Every tag and its items, sorted by id.
    pub fn tags(&self) -> impl Iterator<Item = (&Id, &[ItemId])> {
        self.0.tags.iter().map(|(id, items)| (id, items.as_ref()))
    }

    /// Every category.
    pub fn categories(&self) -> &[Category] {
        &self.0.categories.values
    }

    /// The category that has this id, or was renamed from it.
    pub fn category(&self, id: &str) -> Option<&Category> {
        self.0.renames.look_up(Renamed::Category, id, |id| self.0.categories.get(id))
    }

    /// Every machine.
    pub fn machines(&self) -> &[Machine] {
        &self.0.machines.values
    }

    /// The machine that has this id, or was renamed from it.
    pub fn machine(&self, id: &str) -> Option<&Machine> {
        self.0.machines.get(id).or_else(|| self.0.machines.get(self.block(id)?.entry.id.as_str()))
    }

    /// Every recipe, in load order and then in the order of definition.
    pub fn recipes(&self) -> &[Recipe] {
        &self.0.recipes.values
    }

    /// The recipe that has this id, or was renamed from it.
    pub fn recipe(&self, id: &str) -> Option<&Recipe> {
        self.0.renames.look_up(Renamed::Recipe, id, |id| self.0.recipes.get(id))
    }

    /// The odds that processors declared, with every mod's edits. Each is also among its processor's examples.
    ///
    /// They have the form of recipes that never match: the category is the processor's id, and the one output is the
    /// pool from which the processor draws.
    pub fn odds(&self) -> &[Recipe] {
        &self.0.odds.values
    }

    /// The id that a tag has now, if it or its mod has been renamed. Neither id has a `#`.
    pub fn renamed_tag(&self, id: &str) -> Option<Id> {
        self.0.renames.present(Renamed::Tag, id)
    }

    /// The id that a key of item data has now, if a mod has renamed it.
    pub fn renamed_data_key(&self, key: &str) -> Option<Id> {
        self.0.renames.present(Renamed::DataKey, key)
    }

    /// The data packs' recipe files that gave no recipe, in load order. Those that a pack switches
    /// off or overrides are not among them.
    pub fn skipped_recipes(&self) -> &[SkippedRecipe] {
        &self.0.skipped_recipes
    }

    /// The events that the game declared.
    pub fn events(&self) -> &[Id] {
        &self.0.events
    }

    /// The stack with its item named by text.
    ///
    /// A stand-in from [`resolve_stack`](Self::resolve_stack) gives back what it stands for. Any
    /// other item that this catalog lacks is named `craftbox:unknown`.
    pub fn name_stack(&self, stack: &Stack) -> NamedStack {
        let (item, data) = match self.item(stack.item) {
            Some(item) => (item.entry.id.clone(), stack.data.clone()),
            None => stack.data.unwrap_missing(),
        };
        NamedStack { item, count: stack.count, data }
    }

    /// The stack in this catalog's terms, which follows renames of its item and of its data's keys.
    ///
    /// An item that the catalog lacks gives a stand-in of [`ItemId::UNKNOWN`], which can be stored
    /// and moved, meets no ingredient, and remembers what it stands for.
    pub fn resolve_stack(&self, stack: &NamedStack) -> Stack {
        match self.item_id(stack.item.as_str()) {
            Some(item) => Stack { item, count: stack.count, data: self.0.renames.in_data(&stack.data) },
            None => Stack { item: ItemId::UNKNOWN, count: stack.count, data: stack.data.wrap_missing(&stack.item) },
        }
    }

    /// Whether both are clones of one catalog.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Catalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Catalog")
            .field("mods", &self.0.mods.len())
            .field("items", &self.0.items.len())
            .field("recipes", &self.recipes().len())
            .finish_non_exhaustive()
    }
}
