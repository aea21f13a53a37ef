//! Each definition as plain data, with everything named by text.
//!
//! Fingerprints, reconciling and the command's `list`, `diff` and `guide` all read these views. Each is made by naming
//! every field of its definition, so a new field does not compile until it has a place here.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::callback::Callback;
use super::choice::Choice;
use super::extras::{Outfit, RecipeExtras, is_false};
use super::logistics::Logistics;
use super::{
    Block, Catalog, Category, Entry, Fuel, Ingredient, Item, Machine, Output, Processor, ProcessorExample, Recipe,
    Tank, Upgrade,
};
use crate::value::{Data, Id, NamedStack, Structure, Usage, Value};

type Properties = BTreeMap<String, Value>;

fn as_text<S: Serializer>(value: &impl std::fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

#[derive(Serialize)]
pub(super) struct RecipeView<'a> {
    pub id: &'a Id,
    #[serde(rename = "mod")]
    pub mod_id: &'a str,
    pub edited_by: Vec<&'a str>,
    pub category: &'a Id,
    #[serde(serialize_with = "as_text")]
    pub structure: Structure,
    pub inputs: Vec<IngredientView<'a>>,
    pub outputs: Vec<OutputView>,
    pub ticks: u32,
    pub priority: i32,
    pub mirrored: bool,
    pub guide_only: bool,
    pub data_from: Option<u16>,
    pub handler: Option<&'a Id>,
    #[serde(flatten)]
    pub extras: Option<&'a RecipeExtras>,
}

#[derive(Serialize)]
pub(super) struct IngredientView<'a> {
    pub any_of: &'a Choice,
    pub count: u32,
    pub data: &'a Data,
    pub keep: bool,
    pub wear: u32,
    pub position: Option<(u8, u8)>,
}

#[derive(Serialize)]
pub(super) struct OutputView {
    pub chance: f64,
    pub pool: Vec<DrawView>,
}

#[derive(Serialize)]
pub(super) struct DrawView {
    pub weight: u32,
    pub item: Id,
    pub count: u32,
    #[serde(skip_serializing_if = "Data::is_empty")]
    pub data: Data,
}

impl<'a> RecipeView<'a> {
    pub fn of(recipe: &'a Recipe, catalog: &Catalog) -> Self {
        let Recipe {
            id,
            mod_id,
            edited_by,
            category,
            structure,
            // Blank edges decide nothing, and the rest follows from the positions.
            size: _,
            ingredients,
            outputs,
            ticks,
            priority,
            mirrored,
            guide_only,
            data_from,
            handler,
            extras,
        } = recipe;
        Self {
            id,
            mod_id,
            edited_by: edited_by.iter().map(AsRef::as_ref).collect(),
            category,
            structure: *structure,
            inputs: ingredients.iter().map(|each| IngredientView::of(each, structure.is_positional())).collect(),
            outputs: outputs.iter().map(|output| OutputView::of(output, catalog)).collect(),
            ticks: *ticks,
            priority: *priority,
            mirrored: *mirrored,
            guide_only: *guide_only,
            data_from: *data_from,
            handler: handler.as_ref().map(|handler| &handler.id),
            extras: extras.as_deref(),
        }
    }
}

impl<'a> IngredientView<'a> {
    fn of(ingredient: &'a Ingredient, is_positional: bool) -> Self {
        let Ingredient { choice, count, data, usage, x, y } = ingredient;
        let (keep, wear) = match usage {
            Usage::Consume => (false, 0),
            Usage::Keep => (true, 0),
            Usage::Wear(damage) => (false, *damage),
        };
        Self { any_of: choice, count: *count, data, keep, wear, position: is_positional.then_some((*x, *y)) }
    }
}

impl OutputView {
    fn of(output: &Output, catalog: &Catalog) -> Self {
        let Output { choices, chance } = output;
        let pool = choices.iter().map(|(weight, stack)| {
            let NamedStack { item, count, data } = catalog.name_stack(stack);
            DrawView { weight: *weight, item, count: count.get(), data }
        });
        Self { chance: *chance, pool: pool.collect() }
    }
}

#[derive(Serialize)]
pub(super) struct MachineView<'a> {
    pub id: &'a Id,
    pub name: Option<&'a str>,
    pub width: usize,
    pub height: usize,
    pub output_slots: usize,
    pub automatic: bool,
    pub categories: &'a [Id],
    pub processor: Option<&'a Id>,
    pub parameters: &'a Properties,
    #[serde(flatten)]
    pub outfit: &'a Outfit,
}

impl<'a> MachineView<'a> {
    pub fn of(machine: &'a Machine) -> Self {
        let Machine {
            id,
            name,
            width,
            height,
            output_slots,
            categories,
            category_numbers: _,
            processor,
            automatic,
            parameters,
            outfit,
            is_plain: _,
        } = machine;
        Self {
            id,
            name: name.as_deref(),
            width: *width,
            height: *height,
            output_slots: *output_slots,
            automatic: *automatic,
            categories,
            processor: processor.as_deref().map(Processor::id),
            parameters,
            outfit,
        }
    }
}

#[derive(Serialize)]
pub(super) struct EntryView<'a> {
    pub id: &'a Id,
    pub name: Option<&'a str>,
    #[serde(rename = "mod")]
    pub mod_id: &'a str,
    pub properties: &'a Properties,
}

impl<'a> EntryView<'a> {
    fn of(entry: &'a Entry) -> Self {
        static NONE: Properties = Properties::new();
        let Entry { id, integer: _, name, mod_id, properties } = entry;
        Self { id, name: name.as_deref(), mod_id, properties: properties.as_deref().unwrap_or(&NONE) }
    }
}

#[derive(Serialize)]
pub(super) struct ItemView<'a> {
    #[serde(flatten)]
    pub entry: EntryView<'a>,
    pub max_stack: u32,
    pub max_damage: u32,
    pub remainder: Option<&'a Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fuel: Option<&'a Fuel>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upgrade: Option<&'a Upgrade>,
}

impl<'a> ItemView<'a> {
    pub fn of(item: &'a Item, catalog: &'a Catalog) -> Self {
        let Item { entry, max_stack, max_damage, remainder, fuel, upgrade } = item;
        let remainder = remainder.and_then(|item| catalog.item(item)).map(|item| item.entry.id());
        Self {
            entry: EntryView::of(entry),
            max_stack: *max_stack,
            max_damage: *max_damage,
            remainder,
            fuel: fuel.as_deref(),
            upgrade: upgrade.as_deref(),
        }
    }
}

#[derive(Serialize)]
struct BlockView<'a> {
    #[serde(flatten)]
    entry: EntryView<'a>,
    slots: usize,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    tanks: &'a [Tank],
    #[serde(skip_serializing_if = "is_false")]
    keeps_contents: bool,
    #[serde(flatten)]
    logistics: Option<&'a Logistics>,
}

#[derive(Serialize)]
struct CategoryView<'a> {
    id: &'a Id,
    name: Option<&'a str>,
    menu: bool,
}

#[derive(Serialize)]
struct ProcessorView<'a> {
    id: &'a Id,
    examples: Vec<ExampleView<'a>>,
}

#[derive(Serialize)]
struct ExampleView<'a> {
    inputs: Vec<IngredientView<'a>>,
    outputs: Vec<OutputView>,
}

impl Recipe {
    /// All that defines it, for JSON or another format that names its fields.
    ///
    /// Everything is named by text, so the views of two catalogs can be compared. A later release may add keys.
    /// Machines, entries, items, blocks, categories and processors have such a view too.
    pub fn view<'a>(&'a self, catalog: &'a Catalog) -> impl Serialize + 'a {
        RecipeView::of(self, catalog)
    }
}

impl Machine {
    /// All that defines it: see [`Recipe::view`].
    pub fn view<'a>(&'a self, _: &'a Catalog) -> impl Serialize + 'a {
        MachineView::of(self)
    }
}

impl Entry {
    /// All that defines it, without its integer: see [`Recipe::view`].
    pub fn view<'a>(&'a self, _: &'a Catalog) -> impl Serialize + 'a {
        EntryView::of(self)
    }
}

impl Item {
    /// All that defines it: see [`Recipe::view`].
    pub fn view<'a>(&'a self, catalog: &'a Catalog) -> impl Serialize + 'a {
        ItemView::of(self, catalog)
    }
}

impl Block {
    /// All that defines it: see [`Recipe::view`]. A machine has a view of its own.
    pub fn view<'a>(&'a self, _: &'a Catalog) -> impl Serialize + 'a {
        let Self { entry, slots, is_machine, tanks, keeps_contents, logistics } = self;
        let tanks = if *is_machine { &[] } else { &tanks[..] };
        let (keeps_contents, logistics) = (*keeps_contents, logistics.as_deref());
        BlockView { entry: EntryView::of(entry), slots: *slots, tanks, keeps_contents, logistics }
    }
}

impl Category {
    /// All that defines it: see [`Recipe::view`].
    pub fn view<'a>(&'a self, _: &'a Catalog) -> impl Serialize + 'a {
        let Self { id, name, number: _, is_menu } = self;
        CategoryView { id, name: name.as_deref(), menu: *is_menu }
    }
}

impl Processor {
    /// Its id and its examples: see [`Recipe::view`].
    pub fn view<'a>(&'a self, catalog: &'a Catalog) -> impl Serialize + 'a {
        let Self { callback: Callback { id, registered_as: _, mod_index: _ }, examples } = self;
        let examples = examples.iter().map(|ProcessorExample { inputs, outputs }| ExampleView {
            inputs: inputs.iter().map(|each| IngredientView::of(each, false)).collect(),
            outputs: outputs.iter().map(|output| OutputView::of(output, catalog)).collect(),
        });
        ProcessorView { id, examples: examples.collect() }
    }
}
