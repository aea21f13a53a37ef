//! Registering what the mod adds. All of this is for `init`.

use std::rc::Rc;

use crate::craft::{Amendment, Craft, Slots, Stack};
use crate::data::{Value, lower_value};
use crate::dispatch::register;
use crate::equipment::{Fuel, SlotGroup, Tank, Upgrade};
use crate::ingredient::{Ingredient, Output};
use crate::mover::Mover;
use crate::wit::registry::{self as wit, Structure};

/// Methods that pass their arguments on to the host, and can be chained.
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $type:ty),*);)*) => {$(
        $(#[$doc])*
        pub fn $name(&self, $($argument: $type),*) -> &Self {
            self.0.$name($($argument),*);
            self
        }
    )*};
}

/// Registers an item.
pub fn item(id: &str) -> Entry {
    Entry(wit::add_item(id))
}

/// Registers a block, and the item of the same id that places it.
pub fn block(id: &str) -> Entry {
    Entry(wit::add_block(id))
}

/// Registers an entry of one of the game's kinds, such as `creature`.
pub fn entry(kind: &str, id: &str) -> Entry {
    Entry(wit::add_entry(kind, id))
}

/// An item, a block, or an entry of one of the game's kinds.
#[derive(Debug)]
pub struct Entry(wit::Entry);

impl Entry {
    setters! {
        /// What players call it.
        name(name: &str);
        /// Adds an id that it used to have, so that saves and other mods follow the rename.
        renamed_from(id: &str);
        /// For an item: how many fit in a slot. The default is 64, or 1 with a maximum damage.
        max_stack(count: u32);
        /// For an item: the damage at which it breaks.
        max_damage(damage: u32);
        /// For an item: what each one leaves when a recipe uses it up.
        remainder(item: &str);
        /// For a block: makes it a container with this many slots.
        slots(count: u32);
        /// For a block: makes it a pipe or a cable, whose network carries up to `rate` of a kind in a tick.
        conduit(kind: &str, rate: u64);
        /// For a block: keeps its tanks, and what the mod stores on it, in the item that breaking it gives.
        keeps_contents();
    }

    /// For an item: lets machines burn it.
    pub fn fuel(&self, fuel: Fuel) -> &Self {
        self.0.fuel(&fuel.0);
        self
    }

    /// For an item: lets it change the machine in whose upgrade slot it lies.
    pub fn upgrade(&self, upgrade: Upgrade) -> &Self {
        self.0.upgrade(&upgrade.0);
        self
    }

    /// For a block: has it move things by itself, as a hopper does. The name is a plain word.
    pub fn mover(&self, name: &str, mover: Mover) -> &Self {
        self.0.mover(name, &mover.0);
        self
    }

    /// For a block: lets movers and conduits reach its `slots`, or a tank, only through these [faces](Mover).
    pub fn faces(&self, part: &str, faces: &[&str]) -> &Self {
        self.0.faces(part, &faces.iter().map(|&face| face.into()).collect::<Vec<_>>());
        self
    }

    /// For a block: adds a tank, whose name is a plain word.
    pub fn tank(&self, name: &str, tank: Tank) -> &Self {
        self.0.tank(name, &tank.0);
        self
    }

    /// Sets a property whose meaning is the game's.
    pub fn property(&self, name: &str, value: impl Into<Value>) -> &Self {
        self.0.property(name, &lower_value(value));
        self
    }
}

/// Adds items, and tags written `#like:this`, to any mod's tag.
pub fn tag(id: &str, members: impl IntoIterator<Item = impl Into<String>>) {
    wit::add_to_tag(id, &members.into_iter().map(Into::into).collect::<Vec<_>>());
}

/// Like [`tag`], for things of one measured kind, whose ids an item or another kind may have too.
pub fn tag_of_kind(kind: &str, id: &str, members: impl IntoIterator<Item = impl Into<String>>) {
    wit::add_to_tag_of_kind(kind, id, &members.into_iter().map(Into::into).collect::<Vec<_>>());
}

/// Registers a category of recipes, with a name for players.
pub fn category(id: &str, name: &str) {
    wit::add_category(id, name);
}

/// Registers a machine, with its block and item.
pub fn machine(id: &str) -> Machine {
    Machine(wit::add_machine(id))
}

/// A machine.
#[derive(Debug)]
pub struct Machine(wit::Machine);

impl Machine {
    setters! {
        /// What players call it.
        name(name: &str);
        /// The input grid. The default is 1 by 1.
        grid(width: u32, height: u32);
        /// How many output slots it has. The default is 9.
        output_slots(count: u32);
        /// Adds a category of recipes that it makes. Naming one of the mod's own registers it.
        category(id: &str);
        /// The [`processor`] to ask when no recipe matches.
        processor(id: &str);
        /// Makes it start by itself when its slots allow.
        automatic();
        /// Adds an id that it, its block and its item used to have.
        renamed_from(id: &str);
        /// How many ticks of a craft's work it does in one tick. The default is 1.
        speed(speed: f64);
        /// Adds an amount, such as `"5 base:power"`, that it takes from its tanks in each tick in which it works.
        draws(amount: &str);
        /// The [`handler`] that may amend or refuse each craft of a recipe, after the recipe's own.
        handler(id: &str);
        /// Keeps its tanks, and what the mod stores on it, in the item that breaking it gives.
        keeps_contents();
    }

    /// Has it push its outputs or pull its inputs by itself. The name is a plain word.
    pub fn mover(&self, name: &str, mover: Mover) -> &Self {
        self.0.mover(name, &mover.0);
        self
    }

    /// Lets movers and conduits reach its `inputs`, its `outputs`, a slot group or a tank only through these [faces](Mover).
    pub fn faces(&self, part: &str, faces: &[&str]) -> &Self {
        self.0.faces(part, &faces.iter().map(|&face| face.into()).collect::<Vec<_>>());
        self
    }

    /// Adds a tank, whose name is a plain word.
    pub fn tank(&self, name: &str, tank: Tank) -> &Self {
        self.0.tank(name, &tank.0);
        self
    }

    /// Adds slots for fuel, upgrades or a tool, whose name is a plain word.
    pub fn slot_group(&self, name: &str, group: SlotGroup) -> &Self {
        self.0.slot_group(name, &group.0);
        self
    }

    /// Sets a parameter, to be read with [`context::parameter`](crate::context::parameter).
    pub fn parameter(&self, name: &str, value: impl Into<Value>) -> &Self {
        self.0.parameter(name, &lower_value(value));
        self
    }
}

/// Registers a recipe. Every machine that lists `category` makes it.
pub fn recipe(id: &str, category: &str, structure: Structure) -> Recipe {
    Recipe(wit::add_recipe(id, category, structure))
}

/// A recipe.
#[derive(Debug)]
pub struct Recipe(wit::Recipe);

impl Recipe {
    /// Adds a row of inputs. To shapeless and subset recipes, rows make no difference.
    pub fn row(&self, cells: impl IntoIterator<Item = impl Into<Ingredient>>) -> &Self {
        self.0.row(&Ingredient::lower_all(cells));
        self
    }

    /// Adds an output.
    pub fn output(&self, output: impl Into<Output>) -> &Self {
        self.0.output(&Output::lower(output));
        self
    }

    setters! {
        /// How long it takes. The default, 0, is at once.
        ticks(ticks: u32);
        /// Of several recipes that match, the highest priority wins. The default is 0.
        priority(priority: i32);
        /// Lets a shaped recipe match with left and right swapped, too.
        mirrored();
        /// Lists it for players, but never matches it.
        guide_only();
        /// Gives the first output the data of the stack that met this ingredient, counted from 0.
        data_from(ingredient: u32);
        /// The [`handler`] that may amend or refuse each craft.
        handler(id: &str);
        /// Adds an amount, such as `"100 base:water"`, that it takes from a tank at its start. A recipe
        /// that has any amount may do without rows and outputs.
        needs(amount: &str);
        /// Adds an amount that it takes from a tank for each of its ticks.
        draws(amount: &str);
        /// Adds an amount that it puts in a tank at its end.
        yields(amount: &str);
        /// Adds an amount that it puts in a tank for each of its ticks.
        gives(amount: &str);
        /// Says that this much of an output or a yield only comes back, so that upgrades do not add to it.
        catalyst(amount: &str);
        /// Keeps upgrades from adding to anything that it makes.
        fixed_yield();
        /// Lets only those make it for whom the game has unlocked it.
        closed();
        /// Says that it is meant to make its outputs from nothing, as a drill does.
        without_inputs();
        /// Says that it is meant to make nothing, as an incinerator does.
        without_outputs();
        /// Makes it stand for one recipe for each tag that fits a pattern such as `c:ores/*`. What
        /// the `*` matches replaces each `*` in the recipe, and is added to its id after a slash.
        for_each(pattern: &str);
        /// Adds an id that it used to have, so that saves and edits follow the rename.
        renamed_from(id: &str);
    }

    /// Sets a property whose meaning is the game's.
    pub fn property(&self, name: &str, value: impl Into<Value>) -> &Self {
        self.0.property(name, &lower_value(value));
        self
    }
}

/// Edits recipes, once every mod has registered its own. Other mods' need the `edit` permission.
pub fn edit_recipes() -> RecipeEdit {
    RecipeEdit(wit::edit_recipes())
}

/// A change to recipes. It starts with all of them, and each `with_` method narrows them; calling
/// the same one again adds an alternative.
#[derive(Debug)]
pub struct RecipeEdit(wit::RecipeEdit);

impl RecipeEdit {
    setters! {
        /// Selects the recipe with this id.
        with_id(id: &str);
        /// Selects the recipes that this mod defined.
        with_mod(id: &str);
        /// Selects the recipes of this category.
        with_category(id: &str);
        /// Selects the recipes that accept this item, or an item of this `#tag`.
        with_input(item: &str);
        /// Selects the recipes that may yield this item, or an item of this `#tag`.
        with_output(item: &str);
        /// Removes them.
        remove();
        /// Puts `new` wherever an ingredient names `old`. Counts stay, and so do tags that hold it.
        replace_input(old: &str, new: &str);
        /// Yields `new` in place of `old`. The count stays, unless `new` has one: `"8 stick"`.
        replace_output(old: &str, new: &str);
        /// Sets an item's weight in the pools that have it. 0 takes it out.
        set_weight(item: &str, weight: u32);
        /// Sets the chance, from 0 to 1, of the outputs that may yield an item.
        set_chance(item: &str, chance: f64);
        /// Sets how many ticks they take. With 0 they finish at once.
        set_ticks(ticks: u32);
        /// Adds an amount that they take at their start.
        add_need(amount: &str);
        /// Adds an amount that they take for each of their ticks.
        add_draw(amount: &str);
        /// Adds an amount that they put in a tank at their end.
        add_yield(amount: &str);
        /// Adds an amount that they put in a tank for each of their ticks.
        add_give(amount: &str);
        /// Removes whatever they need, draw, yield or give of this measured thing or `#tag`.
        remove_amount(id: &str);
        /// Puts `new` wherever an amount names `old`. The amount stays, unless `new` has one: `"200 steam"`.
        replace_amount(old: &str, new: &str);
        /// Sets whether the game has to unlock them.
        set_closed(is_closed: bool);
    }
}

/// Changes an item's name, properties, stack limit, maximum damage, remainder, fuel or upgrade.
pub fn edit_item(id: &str) -> Entry {
    Entry(wit::edit_item(id))
}

/// Takes items out of a tag, once every mod has added its own. A member written `#like:this` takes
/// out every item of that tag. A tag with another prefix than the mod's needs the `edit` permission.
pub fn remove_from_tag(id: &str, members: impl IntoIterator<Item = impl Into<String>>) {
    wit::remove_from_tag(id, &members.into_iter().map(Into::into).collect::<Vec<_>>());
}

/// Lets a machine make the recipes of one more category.
pub fn add_to_machine(machine: &str, category: &str) {
    wit::add_to_machine(machine, category);
}

/// Gives a machine one more tank.
pub fn add_machine_tank(machine: &str, name: &str, tank: Tank) {
    wit::add_machine_tank(machine, name, &tank.0);
}

/// Adds an amount that a machine takes from its tanks in each tick in which it works.
pub fn add_machine_draw(machine: &str, amount: &str) {
    wit::add_machine_draw(machine, amount);
}

/// Sets a machine's speed.
pub fn set_machine_speed(machine: &str, speed: f64) {
    wit::set_machine_speed(machine, speed);
}

/// Sets the [`handler`] that has a say in every recipe that a machine makes.
pub fn set_machine_handler(machine: &str, handler: &str) {
    wit::set_machine_handler(machine, handler);
}

/// Registers a function that plans a craft from a machine's slots, or gives `None`.
///
/// The plan may never be carried out, so change nothing but storage, timers and tanks in it.
pub fn processor(name: &str, plan: impl Fn(&Slots) -> Option<Craft> + 'static) -> Processor {
    register(|callbacks| callbacks.processors.push((name.into(), Rc::new(plan))));
    Processor(wit::add_processor(name))
}

/// A processor.
#[derive(Debug)]
pub struct Processor(wit::Processor);

impl Processor {
    /// Describes a typical craft, for players. List all that a random processor can draw.
    pub fn example(
        &self,
        inputs: impl IntoIterator<Item = impl Into<Ingredient>>,
        outputs: impl IntoIterator<Item = impl Into<Output>>,
    ) -> &Self {
        self.0.example(&Ingredient::lower_all(inputs), &outputs.into_iter().map(Output::lower).collect::<Vec<_>>());
        self
    }

    /// Declares the weighted stacks of which it draws one for `inputs`. Other mods can edit them
    /// by `id`, so draw from [`catalog::odds`](crate::catalog::odds). They count as an example too.
    pub fn odds(
        &self,
        id: &str,
        inputs: impl IntoIterator<Item = impl Into<Ingredient>>,
        choices: impl IntoIterator<Item = (u32, impl Into<Stack>)>,
    ) -> &Self {
        self.0.odds(id, &Ingredient::lower_all(inputs), &Output::lower(Output::pool(choices)).choices);
        self
    }
}

/// Sets an item's weight in a processor's [odds](Processor::odds), adding the item if it is not
/// there. 0 takes it out. With a count, as in `"2 base:flint"`, it means only that choice.
pub fn set_odds(odds: &str, item: &str, weight: u32) {
    wit::set_odds(odds, item, weight);
}

/// Registers a function that may amend or refuse the crafts of the recipes and machines that name
/// it. It gets the recipe's id, the slots, and what the recipe would do.
pub fn handler(name: &str, amend: impl Fn(&str, &Slots, Craft) -> Amendment + 'static) {
    register(|callbacks| callbacks.handlers.push((name.into(), Rc::new(amend))));
    wit::add_handler(name);
}
