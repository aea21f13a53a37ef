//! Definitions of registries and of what goes in them.

use super::equipment::{Float, FuelDef, SlotGroupDef, TankDef, UpgradeDef};
use super::logistics::{ConduitDef, LogisticsDef, MoverDef};
use super::{Name, Properties};
use crate::value::Value;

/// A registry that the game declares. Made by [`Definitions::kind`](crate::Definitions::kind).
#[derive(Debug, Clone, Default, Hash)]
pub struct KindDef {
    pub(crate) name: Name,
    pub(crate) max: Option<u32>,
    pub(crate) padding: Option<u32>,
    pub(crate) is_measured: bool,
}

impl KindDef {
    /// Says that its entries come in amounts and lie in tanks, as fluids and energy do.
    pub fn measured(&mut self) -> &mut Self {
        self.is_measured = true;
        self
    }

    /// The highest integer that an entry may have: 65,535 for a `u16` chunk format. The default,
    /// and the most, is 16,777,215.
    pub fn max(&mut self, integer: u32) -> &mut Self {
        self.max = Some(integer);
        self
    }

    /// How many integers to leave free after the game's highest, for its later versions.
    pub fn padding(&mut self, integers: u32) -> &mut Self {
        self.padding = Some(integers);
        self
    }
}

/// An item, a block, or an entry of one of the game's kinds.
#[derive(Debug, Clone, Hash)]
pub struct EntryDef {
    pub(crate) kind: Name,
    pub(crate) id: Name,
    /// Only mentioned, or brought along by a block or machine: an explicit definition wins.
    pub(crate) implied: bool,
    pub(crate) name: Option<String>,
    pub(crate) pin: Option<u32>,
    pub(crate) renamed_from: Vec<Name>,
    pub(crate) properties: Properties,
    pub(crate) max_stack: Option<u32>,
    pub(crate) max_damage: Option<u32>,
    pub(crate) remainder: Option<Name>,
    pub(crate) slots: Option<u32>,
    pub(crate) fuel: Option<Box<FuelDef>>,
    pub(crate) upgrade: Option<Box<UpgradeDef>>,
    pub(crate) tanks: Vec<(Name, TankDef)>,
    pub(crate) keeps_contents: bool,
    pub(crate) logistics: Option<Box<LogisticsDef>>,
}

impl EntryDef {
    pub(crate) fn new(kind: Name, id: Name) -> Self {
        Self {
            kind,
            id,
            implied: false,
            name: None,
            pin: None,
            renamed_from: Vec::new(),
            properties: Properties::new(),
            max_stack: None,
            max_damage: None,
            remainder: None,
            slots: None,
            fuel: None,
            upgrade: None,
            tanks: Vec::new(),
            keeps_contents: false,
            logistics: None,
        }
    }

    /// What players call it.
    pub fn name(&mut self, name: &str) -> &mut Self {
        self.name = Some(name.into());
        self
    }

    /// Fixes its integer in the default registry. Only the game may.
    pub fn pin(&mut self, integer: u32) -> &mut Self {
        self.pin = Some(integer);
        self
    }

    /// Adds an id that it used to have. Saves and other mods that use the old id get this entry.
    pub fn renamed_from(&mut self, id: &str) -> &mut Self {
        self.renamed_from.push(id.into());
        self
    }

    /// Sets a property whose meaning is the game's, such as `hardness`.
    pub fn property(&mut self, name: &str, value: impl Into<Value>) -> &mut Self {
        self.properties.insert(name.into(), value.into());
        self
    }

    /// For an item: how many fit in a slot. The default is 64, or 1 with a maximum damage.
    pub fn max_stack(&mut self, count: u32) -> &mut Self {
        self.max_stack = Some(count);
        self
    }

    /// For an item: the damage at which it breaks. The default, 0, means that it takes none.
    pub fn max_damage(&mut self, damage: u32) -> &mut Self {
        self.max_damage = Some(damage);
        self
    }

    /// For an item: what each one leaves behind when a recipe uses it up.
    pub fn remainder(&mut self, item: &str) -> &mut Self {
        self.remainder = Some(item.into());
        self
    }

    /// For a block: makes it a container with this many slots.
    pub fn slots(&mut self, slots: u32) -> &mut Self {
        self.slots = Some(slots);
        self
    }

    /// For an item: lets machines burn it.
    pub fn fuel(&mut self, fuel: FuelDef) -> &mut Self {
        self.fuel = Some(Box::new(fuel));
        self
    }

    /// For an item: lets it change the machine in whose upgrade slot it lies.
    pub fn upgrade(&mut self, upgrade: UpgradeDef) -> &mut Self {
        self.upgrade = Some(Box::new(upgrade));
        self
    }

    /// For a block: adds a tank, whose name is a plain word.
    pub fn tank(&mut self, name: &str, tank: TankDef) -> &mut Self {
        self.tanks.push((name.into(), tank));
        self
    }

    /// For a block: has it move things by itself, as a hopper does. The name is a plain word.
    pub fn mover(&mut self, name: &str, mover: MoverDef) -> &mut Self {
        self.logistics.get_or_insert_default().movers.push((name.into(), mover));
        self
    }

    /// For a block: makes it a pipe or a cable, whose network carries up to `rate` in a tick. `kind` is `item` or a
    /// measured kind.
    pub fn conduit(&mut self, kind: &str, rate: u64) -> &mut Self {
        self.logistics.get_or_insert_default().conduit = Some(ConduitDef { kind: kind.into(), rate });
        self
    }

    /// For a block: lets movers and conduits reach its `slots`, or the tank of this name, only through these
    /// [faces](MoverDef).
    pub fn faces(&mut self, part: &str, faces: impl IntoIterator<Item = impl Into<String>>) -> &mut Self {
        self.logistics.get_or_insert_default().add_faces(part, faces);
        self
    }

    /// For a block: keeps its tanks, and what its mod stores on it, in the item that breaking it gives.
    pub fn keeps_contents(&mut self) -> &mut Self {
        self.keeps_contents = true;
        self
    }
}

/// A category of recipes. Made by [`Definitions::category`](crate::Definitions::category).
#[derive(Debug, Clone, Hash)]
pub struct CategoryDef {
    pub(crate) id: Name,
    pub(crate) name: Option<String>,
    pub(crate) is_menu: bool,
}

impl CategoryDef {
    /// What players call it.
    pub fn name(&mut self, name: &str) -> &mut Self {
        self.name = Some(name.into());
        self
    }

    /// Says that its recipes share their inputs by design, as a stonecutter's do, and so do not conflict.
    pub fn menu(&mut self) -> &mut Self {
        self.is_menu = true;
        self
    }
}

/// A machine. Made by [`Definitions::machine`](crate::Definitions::machine).
#[derive(Debug, Clone, Hash)]
pub struct MachineDef {
    pub(crate) id: Name,
    pub(crate) name: Option<String>,
    pub(crate) grid: (u32, u32),
    pub(crate) output_slots: u32,
    pub(crate) categories: Vec<Name>,
    pub(crate) processor: Option<Name>,
    pub(crate) automatic: bool,
    pub(crate) parameters: Properties,
    pub(crate) speed: Float,
    pub(crate) tanks: Vec<(Name, TankDef)>,
    pub(crate) slot_groups: Vec<(Name, SlotGroupDef)>,
    pub(crate) draws: Vec<Name>,
    pub(crate) handler: Option<Name>,
    pub(crate) keeps_contents: bool,
    pub(crate) logistics: Option<Box<LogisticsDef>>,
    pub(crate) renamed_from: Vec<Name>,
}

impl MachineDef {
    pub(crate) fn new(id: Name) -> Self {
        Self {
            id,
            name: None,
            grid: (1, 1),
            output_slots: 9,
            categories: Vec::new(),
            processor: None,
            automatic: false,
            parameters: Properties::new(),
            speed: Float(1.0),
            tanks: Vec::new(),
            slot_groups: Vec::new(),
            draws: Vec::new(),
            handler: None,
            keeps_contents: false,
            logistics: None,
            renamed_from: Vec::new(),
        }
    }

    /// What players call it.
    pub fn name(&mut self, name: &str) -> &mut Self {
        self.name = Some(name.into());
        self
    }

    /// The input grid, up to 64 by 64. The default is 1 by 1, and 0 by 0 is no slots at all.
    pub fn grid(&mut self, width: u32, height: u32) -> &mut Self {
        self.grid = (width, height);
        self
    }

    /// How many output slots it has. The default is 9.
    pub fn output_slots(&mut self, slots: u32) -> &mut Self {
        self.output_slots = slots;
        self
    }

    /// Adds a category of recipes that it makes, defining the category if the id is the game's.
    pub fn category(&mut self, id: &str) -> &mut Self {
        self.categories.push(id.into());
        self
    }

    /// The guest function to ask when no recipe matches.
    pub fn processor(&mut self, id: &str) -> &mut Self {
        self.processor = Some(id.into());
        self
    }

    /// Makes it start by itself when its slots allow, and not only when used.
    pub fn automatic(&mut self) -> &mut Self {
        self.automatic = true;
        self
    }

    /// Sets a parameter, which processors and handlers can read.
    pub fn parameter(&mut self, name: &str, value: impl Into<Value>) -> &mut Self {
        self.parameters.insert(name.into(), value.into());
        self
    }

    /// How many ticks of a recipe's work it does in one tick. The default is 1.
    pub fn speed(&mut self, speed: f64) -> &mut Self {
        self.speed = Float(speed);
        self
    }

    /// Adds a tank, whose name is a plain word.
    pub fn tank(&mut self, name: &str, tank: TankDef) -> &mut Self {
        self.tanks.push((name.into(), tank));
        self
    }

    /// Adds slots for fuel, upgrades or a tool, whose name is a plain word.
    pub fn slot_group(&mut self, name: &str, group: SlotGroupDef) -> &mut Self {
        self.slot_groups.push((name.into(), group));
        self
    }

    /// Adds an amount, such as `"5 power"`, that it takes from its tanks in each tick in which it works.
    pub fn draws(&mut self, amount: &str) -> &mut Self {
        self.draws.push(amount.into());
        self
    }

    /// The guest function that may amend or refuse each craft of a recipe, after the recipe's own handler.
    pub fn handler(&mut self, id: &str) -> &mut Self {
        self.handler = Some(id.into());
        self
    }

    /// Has it push its outputs or pull its inputs by itself. The name is a plain word.
    pub fn mover(&mut self, name: &str, mover: MoverDef) -> &mut Self {
        self.logistics.get_or_insert_default().movers.push((name.into(), mover));
        self
    }

    /// Lets movers and conduits reach a part only through these [faces](MoverDef). A part is `inputs`, `outputs`, or the
    /// name of a slot group or a tank. By default upgrades and tools cannot be reached, and all else from any face.
    pub fn faces(&mut self, part: &str, faces: impl IntoIterator<Item = impl Into<String>>) -> &mut Self {
        self.logistics.get_or_insert_default().add_faces(part, faces);
        self
    }

    /// Keeps its tanks, and what its mod stores on it, in the item that breaking it gives.
    pub fn keeps_contents(&mut self) -> &mut Self {
        self.keeps_contents = true;
        self
    }

    /// Adds an id that it, its block and its item used to have.
    pub fn renamed_from(&mut self, id: &str) -> &mut Self {
        self.renamed_from.push(id.into());
        self
    }
}
