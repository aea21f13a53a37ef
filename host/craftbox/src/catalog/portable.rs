//! What crafting trees and rates need of a catalog, as bytes. The guide's page hands them to this library compiled to
//! WebAssembly, so that both give the same answers.
//!
//! It is no stored format: a guide holds the bytes together with the code that reads them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::extras::{Outfit, RecipeExtras};
use super::{
    Callback, Catalog, CatalogId, Choice, Demand, Entry, Frozen, Fuel, Ingredient, Item, Machine, Output, Processor,
    ProcessorExample, Recipe, Registry, SlotGroup, Table, Tank, Upgrade,
};
use crate::source::minecraft::SkippedRecipe;
use crate::source::package::manifest::Manifest;
use crate::value::{Data, HashMap, Id, ItemId, Quantity, SlotRole, Stack, Structure, TankRole, Usage, Value, encode};

type Text = Arc<str>;
/// The choice's place, the count, the data, `None` if consumed or else the wear, which is 0 if kept, and the position.
type PortableIngredient = (usize, u32, Data, Option<u32>, (u8, u8));
/// The chance; and each choice's weight, item, count and data.
type PortableOutput = (f64, Vec<(u32, u32, u32, Data)>);
type PortableDemand = (Text, Arc<[Id]>, u64);
/// The kind, whether it is measured, and each entry's id, integer and mod.
type PortableRegistry = (String, bool, Vec<(Id, u32, Text)>);
/// The name, the kind, the capacity, the role and the filter.
type PortableTank = (Text, Text, u64, usize, Option<Arc<[Id]>>);
/// The name, the role, the slots, the categories, the filter's place among the choices, and the wear.
type PortableGroup = (Text, usize, usize, Vec<String>, Option<usize>, u32);
type Craft = (Vec<PortableIngredient>, Vec<PortableOutput>);

#[derive(Serialize, Deserialize)]
struct Portable {
    /// Each with whether it is FactorioLab data.
    mods: Vec<(Text, bool)>,
    registries: Vec<PortableRegistry>,
    items: Vec<PortableItem>,
    choices: Vec<Vec<u32>>,
    recipes: Vec<PortableRecipe>,
    odds: Vec<PortableRecipe>,
    machines: Vec<PortableMachine>,
    /// The id, the inputs and the outputs.
    skipped: Vec<(Id, Vec<Id>, Vec<Id>)>,
}

#[derive(Serialize, Deserialize)]
struct PortableItem {
    max_stack: u32,
    max_damage: u32,
    remainder: Option<u32>,
    fuel: Option<(String, Quantity, Option<Id>)>,
    upgrade: Option<(Option<String>, [f64; 3], Option<String>)>,
}

#[derive(Serialize, Deserialize)]
struct PortableRecipe {
    id: Id,
    mod_id: Text,
    category: Id,
    structure: usize,
    craft: Craft,
    ticks: u32,
    guide_only: bool,
    data_from: Option<u16>,
    taken: [Vec<PortableDemand>; 2],
    made: [Vec<Quantity>; 2],
    catalysts: BTreeMap<Id, u64>,
    fixed_yield: bool,
    closed: bool,
    properties: BTreeMap<String, Value>,
}

#[derive(Serialize, Deserialize)]
struct PortableMachine {
    id: Id,
    size: [usize; 3],
    categories: Vec<Id>,
    processor: Option<(Id, Vec<Craft>)>,
    automatic: bool,
    speed: f64,
    tanks: Vec<PortableTank>,
    groups: Vec<PortableGroup>,
    draws: Vec<PortableDemand>,
}

const STRUCTURES: [Structure; 5] =
    [Structure::Identical, Structure::Rotating, Structure::Shaped, Structure::Shapeless, Structure::Subset];

fn place_of<T: PartialEq>(cases: impl IntoIterator<Item = T>, case: T) -> usize {
    cases.into_iter().position(|each| each == case).unwrap_or(0)
}

fn pack_demands(demands: &[Demand]) -> Vec<PortableDemand> {
    demands.iter().map(|demand| (demand.kind.clone(), demand.ids.clone(), demand.amount)).collect()
}

fn unpack_demands(demands: Vec<PortableDemand>) -> Vec<Demand> {
    demands.into_iter().map(|(kind, ids, amount)| Demand { kind, any_of: Box::default(), ids, amount }).collect()
}

/// Numbers the choices, so that a large tag is written once.
#[derive(Default)]
struct Packer {
    places: HashMap<*const Choice, usize>,
    choices: Vec<Vec<u32>>,
}

impl Packer {
    fn choice(&mut self, choice: &Arc<Choice>) -> usize {
        *self.places.entry(Arc::as_ptr(choice)).or_insert_with(|| {
            self.choices.push(choice.items.iter().map(|item| item.0).collect());
            self.choices.len() - 1
        })
    }

    fn craft(&mut self, inputs: &[Ingredient], outputs: &[Output]) -> Craft {
        let input = |each: &Ingredient| {
            let wear = match each.usage {
                Usage::Consume => None,
                Usage::Keep => Some(0),
                Usage::Wear(wear) => Some(wear),
            };
            (self.choice(&each.choice), each.count, each.data.clone(), wear, (each.x, each.y))
        };
        let stack = |(weight, stack): &(u32, Stack)| (*weight, stack.item.0, stack.count(), stack.data.clone());
        let output = |output: &Output| (output.chance, output.choices.iter().map(stack).collect());
        (inputs.iter().map(input).collect(), outputs.iter().map(output).collect())
    }

    fn recipe(&mut self, recipe: &Recipe) -> PortableRecipe {
        let RecipeExtras { needs, draws, yields, gives, catalysts, fixed_yield, closed, properties } =
            recipe.extras().clone();
        PortableRecipe {
            id: recipe.id.clone(),
            mod_id: recipe.mod_id.clone(),
            category: recipe.category.clone(),
            structure: place_of(STRUCTURES, recipe.structure),
            craft: self.craft(&recipe.ingredients, &recipe.outputs),
            ticks: recipe.ticks,
            guide_only: recipe.guide_only,
            data_from: recipe.data_from,
            taken: [pack_demands(&needs), pack_demands(&draws)],
            made: [yields, gives],
            catalysts,
            fixed_yield,
            closed,
            properties,
        }
    }

    fn machine(&mut self, machine: &Machine) -> PortableMachine {
        let processor = machine.processor().map(|processor| {
            (
                processor.id().clone(),
                processor.examples.iter().map(|each| self.craft(&each.inputs, &each.outputs)).collect(),
            )
        });
        let tank = |Tank { name, kind, capacity, role, filter }| {
            (name, kind, capacity, place_of(TankRole::NAMES.map(|(_, role)| role), role), filter)
        };
        let group = |SlotGroup { name, role, slots, categories, filter, wear }| {
            let role = place_of(SlotRole::NAMES.map(|(_, role)| role), role);
            (name, role, slots, categories, filter.map(|choice| self.choice(&choice)), wear)
        };
        PortableMachine {
            id: machine.id.clone(),
            size: [machine.width, machine.height, machine.output_slots],
            categories: machine.categories.clone(),
            processor,
            automatic: machine.automatic,
            speed: machine.speed(),
            tanks: machine.tanks().iter().cloned().map(tank).collect(),
            groups: machine.slot_groups().iter().cloned().map(group).collect(),
            draws: pack_demands(machine.draws()),
        }
    }
}

struct Unpacker(Vec<Arc<Choice>>);

impl Unpacker {
    fn craft(&self, (inputs, outputs): Craft) -> Option<ProcessorExample> {
        let input = |(choice, count, data, wear, (x, y)): PortableIngredient| {
            let usage = wear.map_or(Usage::Consume, |wear| if wear == 0 { Usage::Keep } else { Usage::Wear(wear) });
            Some(Ingredient { choice: self.0.get(choice)?.clone(), count, data, usage, x, y })
        };
        let stack = |(weight, item, count, data)| Some((weight, Stack::new(ItemId(item), count)?.with_data(data)));
        let output = |(chance, choices): PortableOutput| {
            Some(Output { chance, choices: choices.into_iter().map(stack).collect::<Option<_>>()? })
        };
        Some(ProcessorExample {
            inputs: inputs.into_iter().map(input).collect::<Option<_>>()?,
            outputs: outputs.into_iter().map(output).collect::<Option<_>>()?,
        })
    }

    fn recipes(&self, recipes: Vec<PortableRecipe>) -> Option<Table<Recipe>> {
        let mut table = Table::default();
        for each in recipes {
            let PortableRecipe {
                id,
                mod_id,
                category,
                ticks,
                guide_only,
                data_from,
                catalysts,
                fixed_yield,
                closed,
                properties,
                ..
            } = each;
            let ([needs, draws], [yields, gives]) = (each.taken.map(unpack_demands), each.made);
            let extras = RecipeExtras { needs, draws, yields, gives, catalysts, fixed_yield, closed, properties };
            let ProcessorExample { inputs: ingredients, outputs } = self.craft(each.craft)?;
            let recipe = Recipe {
                id: id.clone(),
                mod_id,
                edited_by: Box::default(),
                category,
                structure: *STRUCTURES.get(each.structure)?,
                size: (0, 0),
                ingredients,
                outputs,
                ticks,
                priority: 0,
                mirrored: false,
                guide_only,
                data_from,
                handler: None,
                extras: Some(Box::new(extras)),
            };
            table.push(id, recipe);
        }
        Some(table)
    }

    fn machine(&self, machine: PortableMachine) -> Option<Machine> {
        let PortableMachine {
            id,
            size: [width, height, output_slots],
            categories,
            processor,
            automatic,
            speed,
            tanks,
            groups,
            draws,
        } = machine;
        let processor = processor.map(|(id, examples)| {
            let examples = examples.into_iter().filter_map(|craft| self.craft(craft)).collect();
            Arc::new(Processor { callback: Callback { id, registered_as: String::new(), mod_index: 0 }, examples })
        });
        let tank = |(name, kind, capacity, role, filter): (_, _, _, usize, _)| {
            Some(Tank { name, kind, capacity, role: TankRole::NAMES.get(role)?.1, filter })
        };
        let group = |(name, role, slots, categories, filter, wear): (_, usize, _, _, Option<usize>, _)| {
            let filter = filter.and_then(|place| self.0.get(place).cloned());
            Some(SlotGroup { name, role: SlotRole::NAMES.get(role)?.1, slots, categories, filter, wear })
        };
        let outfit = Outfit {
            speed,
            tanks: tanks.into_iter().map(tank).collect::<Option<_>>()?,
            slot_groups: groups.into_iter().map(group).collect::<Option<_>>()?,
            draws: unpack_demands(draws),
            handler: None,
        };
        let (name, category_numbers, parameters, is_plain) = Default::default();
        Some(Machine {
            id,
            name,
            width,
            height,
            output_slots,
            categories,
            category_numbers,
            processor,
            automatic,
            parameters,
            outfit,
            is_plain,
        })
    }
}

impl Catalog {
    /// This is for the guide alone, and may change in any release.
    #[doc(hidden)]
    pub fn to_planning_bytes(&self) -> Vec<u8> {
        let mut packer = Packer::default();
        let entry = |entry: &Entry| (entry.id.clone(), entry.integer.0, entry.mod_id.clone());
        let registry = |all: &Registry| (all.kind().into(), all.is_measured, all.entries().iter().map(entry).collect());
        let item = |item: &Item| PortableItem {
            max_stack: item.max_stack,
            max_damage: item.max_damage,
            remainder: item.remainder.map(|left| left.0),
            fuel: item.fuel().cloned().map(|Fuel { category, gives, leaves }| (category, gives, leaves)),
            upgrade: item.upgrade().cloned().map(|it| (it.category, [it.speed, it.draw, it.extra_yield], it.only_with)),
        };
        encode(&Portable {
            mods: self.mods().iter().map(|info| (info.id.clone(), info.is_factory_data)).collect(),
            registries: self.registries().iter().map(registry).collect(),
            items: self.items().iter().map(item).collect(),
            recipes: self.recipes().iter().map(|recipe| packer.recipe(recipe)).collect(),
            odds: self.odds().iter().map(|recipe| packer.recipe(recipe)).collect(),
            machines: self.machines().iter().map(|machine| packer.machine(machine)).collect(),
            skipped: self
                .skipped_recipes()
                .iter()
                .map(|it| (it.id.clone(), it.inputs.clone(), it.outputs.clone()))
                .collect(),
            choices: packer.choices,
        })
    }

    /// A catalog that is good for a `Guide`'s trees and for a `RatePlanner`, and for nothing else: it matches no recipe.
    /// This is for the guide alone, and may change in any release.
    #[doc(hidden)]
    pub fn from_planning_bytes(bytes: &[u8]) -> Option<Self> {
        let Portable { mods, registries, items, choices, recipes, odds, machines, skipped } =
            postcard::from_bytes(bytes).ok()?;
        let choice = |items: Vec<u32>| {
            Arc::new(Choice { written: Box::default(), items: items.into_iter().map(ItemId).collect() })
        };
        let unpacker = Unpacker(choices.into_iter().map(choice).collect());
        let entry =
            |(id, integer, mod_id)| Entry { id, integer: CatalogId(integer), name: None, mod_id, properties: None };
        let registry = |(kind, is_measured, entries): (_, _, Vec<_>)| {
            let mut registry = Registry::new(kind, u32::MAX, entries.into_iter().map(entry).collect());
            registry.is_measured = is_measured;
            registry
        };
        let registries: Vec<_> = registries.into_iter().map(registry).collect();
        let item = |(entry, item): (&Entry, PortableItem)| Item {
            entry: entry.clone(),
            max_stack: item.max_stack,
            max_damage: item.max_damage,
            remainder: item.remainder.map(ItemId),
            fuel: item.fuel.map(|(category, gives, leaves)| Box::new(Fuel { category, gives, leaves })),
            upgrade: item.upgrade.map(|(category, [speed, draw, extra_yield], only_with)| {
                Box::new(Upgrade { category, speed, draw, extra_yield, only_with })
            }),
        };
        let mut machine_table = Table::default();
        for machine in machines {
            machine_table.push(machine.id.clone(), unpacker.machine(machine)?);
        }
        let info =
            |(id, is_factory_data): (Text, _)| crate::value::ModInfo { is_factory_data, ..Manifest::new(&id).info };
        let skipped_recipe = |(id, inputs, outputs)| SkippedRecipe { id, reason: String::new(), inputs, outputs };
        Some(Self(Arc::new(Frozen {
            mods: mods.into_iter().map(info).collect(),
            items: registries.first()?.entries().iter().zip(items).map(item).collect(),
            registries,
            machines: machine_table,
            recipes: unpacker.recipes(recipes)?,
            odds: unpacker.recipes(odds)?,
            skipped_recipes: skipped.into_iter().map(skipped_recipe).collect(),
            ..Frozen::default()
        })))
    }
}
