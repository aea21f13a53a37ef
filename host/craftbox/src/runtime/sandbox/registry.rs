//! The `registry` interface. A handle's number is its definition's place in its list.

use wasmtime::Result;
use wasmtime::component::Resource;

use super::equipment::names;
use super::host::{Host, misuse, names_size};
use super::wit::registry::{self, Entry, Machine, Processor, Recipe, RecipeEdit};
use super::wit::{self, Node};
use super::{equipment, logistics};
use crate::runtime::error::FaultCause;
use crate::source::definitions::{
    Amend, BLOCK, Definitions, EntryDef, ITEM, IngredientDef, MachineDef, OddsDef, OutputDef, ProcessorDef, RecipeDef,
    StackDef, UseDef,
};
use crate::value::{Hook, Structure, Usage, quoted};

/// What a call or a name takes on the host besides its text.
const OVERHEAD_BYTES: usize = 64;
/// Marks an entry's handle as a place among the edits of items.
const ITEM_EDIT: u32 = 1 << 31;

fn newest<T: 'static, D>(list: &[D]) -> Resource<T> {
    Resource::new_own(list.len() as u32 - 1)
}

fn at<'a, T: 'static, D>(list: &'a mut [D], handle: &Resource<T>) -> Result<&'a mut D> {
    list.get_mut(handle.rep() as usize).ok_or_else(|| misuse("it used a handle that it was not given"))
}

impl Host {
    pub(super) fn registering(&mut self, bytes: usize) -> Result<&mut Definitions> {
        self.charge(bytes)?;
        self.definition_bytes += (OVERHEAD_BYTES + bytes) as u64;
        let limits = &self.environment.limits;
        match &mut self.definitions {
            None => Err(misuse("it used the registry outside `init`")),
            Some(_) if self.definition_bytes > limits.definition_bytes => {
                Err(FaultCause::Limit("definition_bytes").into())
            }
            Some(definitions) if definitions.len() as u64 > limits.definitions => {
                Err(FaultCause::Limit("definitions").into())
            }
            Some(definitions) => Ok(definitions),
        }
    }

    fn entry(&mut self, handle: Resource<Entry>, bytes: usize) -> Result<&mut EntryDef> {
        let Definitions { entries, item_edits, .. } = self.registering(bytes)?;
        let list = if handle.rep() & ITEM_EDIT == 0 { entries } else { item_edits };
        at(list, &Resource::<Entry>::new_borrow(handle.rep() & !ITEM_EDIT))
    }

    fn edit(
        &mut self,
        handle: Resource<RecipeEdit>,
        bytes: usize,
    ) -> Result<&mut crate::source::definitions::RecipeEdit> {
        at(&mut self.registering(size_of::<Amend>() + bytes)?.recipe_edits, &handle)
    }

    fn machine(&mut self, handle: Resource<Machine>, bytes: usize) -> Result<&mut MachineDef> {
        at(&mut self.registering(bytes)?.machines, &handle)
    }

    fn recipe(&mut self, handle: Resource<Recipe>, bytes: usize) -> Result<&mut RecipeDef> {
        at(&mut self.registering(bytes)?.recipes, &handle)
    }

    fn ingredient(&mut self, ingredient: registry::Ingredient) -> Result<IngredientDef> {
        let registry::Ingredient { any_of, count, data, usage } = ingredient;
        self.registering(names_size(&any_of) + wit::nodes_size(&data))?;
        let usage = match usage {
            registry::Usage::Consume => Usage::Consume,
            registry::Usage::Keep => Usage::Keep,
            registry::Usage::Wear(damage) => Usage::Wear(damage),
        };
        let data = wit::lift_data(data, self.prefix()).map_err(misuse)?;
        Ok(IngredientDef { any_of: any_of.into_iter().map(Into::into).collect(), count: count.into(), data, usage })
    }

    fn output_def(&mut self, output: registry::Output) -> Result<OutputDef> {
        self.registering(0)?;
        let choices = output.choices.into_iter().map(|registry::Weighted { weight, stack }| {
            self.registering(stack.item.len() + wit::nodes_size(&stack.data))?;
            let data = wit::lift_data(stack.data, self.prefix()).map_err(misuse)?;
            Ok((weight, StackDef { item: stack.item.into(), count: stack.count.into(), data }))
        });
        Ok(OutputDef::of(choices.collect::<Result<_>>()?).chance(output.chance))
    }
}

/// Methods that pass their arguments on to the method of the same name.
macro_rules! setters {
    ($find:ident: $resource:ty; text: $($text:ident),*; plain: $($plain:ident($($argument:ident: $type:ty),*)),*) => {
        $(fn $text(&mut self, handle: Resource<$resource>, text: String) -> Result<()> {
            self.$find(handle, text.len())?.$text(&text);
            Ok(())
        })*

        $(fn $plain(&mut self, handle: Resource<$resource>, $($argument: $type),*) -> Result<()> {
            self.$find(handle, 0)?.$plain($($argument),*);
            Ok(())
        })*

        fn drop(&mut self, _: Resource<$resource>) -> Result<()> {
            self.charge(0)
        }
    };
}

impl registry::HostEntry for Host {
    setters!(entry: Entry; text: name, renamed_from, remainder; plain: max_stack(count: u32), max_damage(damage: u32), slots(count: u32), keeps_contents());

    fn fuel(&mut self, handle: Resource<Entry>, fuel: registry::Fuel) -> Result<()> {
        let (fuel, bytes) = equipment::fuel(fuel);
        self.entry(handle, bytes)?.fuel(fuel);
        Ok(())
    }

    fn upgrade(&mut self, handle: Resource<Entry>, upgrade: registry::Upgrade) -> Result<()> {
        let (upgrade, bytes) = equipment::upgrade(upgrade);
        self.entry(handle, bytes)?.upgrade(upgrade);
        Ok(())
    }

    fn mover(&mut self, handle: Resource<Entry>, name: String, mover: registry::Mover) -> Result<()> {
        let (mover, bytes) = logistics::mover(mover);
        self.entry(handle, name.len() + bytes)?.mover(&name, mover);
        Ok(())
    }

    fn faces(&mut self, handle: Resource<Entry>, part: String, faces: Vec<String>) -> Result<()> {
        self.entry(handle, part.len() + names_size(&faces))?.faces(&part, faces);
        Ok(())
    }

    fn conduit(&mut self, handle: Resource<Entry>, kind: String, rate: u64) -> Result<()> {
        self.entry(handle, kind.len())?.conduit(&kind, rate);
        Ok(())
    }

    fn tank(&mut self, handle: Resource<Entry>, name: String, tank: registry::Tank) -> Result<()> {
        let (tank, bytes) = equipment::tank(tank);
        self.entry(handle, name.len() + bytes)?.tank(&name, tank);
        Ok(())
    }

    fn property(&mut self, handle: Resource<Entry>, name: String, value: Vec<Node>) -> Result<()> {
        self.entry(handle, name.len() + wit::nodes_size(&value))?
            .property(&name, wit::lift_value(value).map_err(misuse)?);
        Ok(())
    }
}

impl registry::HostMachine for Host {
    setters!(machine: Machine;
        text: name, category, processor, renamed_from, draws, handler;
        plain: grid(width: u32, height: u32), output_slots(count: u32), automatic(), speed(speed: f64), keeps_contents());

    fn mover(&mut self, handle: Resource<Machine>, name: String, mover: registry::Mover) -> Result<()> {
        let (mover, bytes) = logistics::mover(mover);
        self.machine(handle, name.len() + bytes)?.mover(&name, mover);
        Ok(())
    }

    fn faces(&mut self, handle: Resource<Machine>, part: String, faces: Vec<String>) -> Result<()> {
        self.machine(handle, part.len() + names_size(&faces))?.faces(&part, faces);
        Ok(())
    }

    fn tank(&mut self, handle: Resource<Machine>, name: String, tank: registry::Tank) -> Result<()> {
        let (tank, bytes) = equipment::tank(tank);
        self.machine(handle, name.len() + bytes)?.tank(&name, tank);
        Ok(())
    }

    fn slot_group(&mut self, handle: Resource<Machine>, name: String, slot_group: registry::SlotGroup) -> Result<()> {
        let (slot_group, bytes) = equipment::slot_group(slot_group);
        self.machine(handle, name.len() + bytes)?.slot_group(&name, slot_group);
        Ok(())
    }

    fn parameter(&mut self, handle: Resource<Machine>, name: String, value: Vec<Node>) -> Result<()> {
        self.machine(handle, name.len() + wit::nodes_size(&value))?
            .parameter(&name, wit::lift_value(value).map_err(misuse)?);
        Ok(())
    }
}

impl registry::HostRecipe for Host {
    setters!(recipe: Recipe;
        text: handler, needs, draws, yields, gives, catalyst, for_each, renamed_from;
        plain: ticks(ticks: u32), priority(priority: i32), mirrored(), guide_only(), data_from(ingredient: u32),
            fixed_yield(), closed(), without_inputs(), without_outputs());

    fn property(&mut self, handle: Resource<Recipe>, name: String, value: Vec<Node>) -> Result<()> {
        self.recipe(handle, name.len() + wit::nodes_size(&value))?
            .property(&name, wit::lift_value(value).map_err(misuse)?);
        Ok(())
    }

    fn row(&mut self, handle: Resource<Recipe>, cells: Vec<registry::Ingredient>) -> Result<()> {
        let cells = cells.into_iter().map(|cell| self.ingredient(cell)).collect::<Result<Vec<_>>>()?;
        self.recipe(handle, 0)?.row(cells);
        Ok(())
    }

    fn output(&mut self, handle: Resource<Recipe>, output: registry::Output) -> Result<()> {
        let output = self.output_def(output)?;
        self.recipe(handle, 0)?.output(output);
        Ok(())
    }
}

impl registry::HostRecipeEdit for Host {
    setters!(edit: RecipeEdit;
        text: with_id, with_mod, with_category, with_input, with_output, add_need, add_draw, add_yield, add_give, remove_amount;
        plain: remove(), set_ticks(ticks: u32), set_closed(is_closed: bool));

    fn replace_amount(&mut self, handle: Resource<RecipeEdit>, old: String, new: String) -> Result<()> {
        self.edit(handle, old.len() + new.len())?.replace_amount(&old, &new);
        Ok(())
    }

    fn replace_input(&mut self, handle: Resource<RecipeEdit>, old: String, new: String) -> Result<()> {
        self.edit(handle, old.len() + new.len() + OVERHEAD_BYTES * new.matches('|').count())?.replace_input(&old, &new);
        Ok(())
    }

    fn replace_output(&mut self, handle: Resource<RecipeEdit>, old: String, new: String) -> Result<()> {
        self.edit(handle, old.len() + new.len())?.replace_output(&old, &new);
        Ok(())
    }

    fn set_weight(&mut self, handle: Resource<RecipeEdit>, item: String, weight: u32) -> Result<()> {
        self.edit(handle, item.len())?.set_weight(&item, weight);
        Ok(())
    }

    fn set_chance(&mut self, handle: Resource<RecipeEdit>, item: String, chance: f64) -> Result<()> {
        self.edit(handle, item.len())?.set_chance(&item, chance);
        Ok(())
    }
}

impl registry::HostProcessor for Host {
    fn example(
        &mut self,
        handle: Resource<Processor>,
        inputs: Vec<registry::Ingredient>,
        outputs: Vec<registry::Output>,
    ) -> Result<()> {
        let inputs = inputs.into_iter().map(|input| self.ingredient(input)).collect::<Result<_>>()?;
        let outputs = outputs.into_iter().map(|output| self.output_def(output)).collect::<Result<_>>()?;
        at(&mut self.registering(0)?.callbacks.processors, &handle)?.examples.push((inputs, outputs));
        Ok(())
    }

    fn odds(
        &mut self,
        handle: Resource<Processor>,
        id: String,
        inputs: Vec<registry::Ingredient>,
        choices: Vec<registry::Weighted>,
    ) -> Result<()> {
        let inputs = inputs.into_iter().map(|input| self.ingredient(input)).collect::<Result<_>>()?;
        let pool = self.output_def(registry::Output { choices, chance: 1.0 })?;
        let processors = &mut self.registering(size_of::<RecipeDef>() + id.len())?.callbacks.processors;
        at(processors, &handle)?.odds.push(OddsDef { id: id.into(), inputs, pool });
        Ok(())
    }

    fn drop(&mut self, _: Resource<Processor>) -> Result<()> {
        self.charge(0)
    }
}

impl registry::Host for Host {
    fn add_item(&mut self, id: String) -> Result<Resource<Entry>> {
        self.add_entry(ITEM.into(), id)
    }

    fn add_block(&mut self, id: String) -> Result<Resource<Entry>> {
        self.add_entry(BLOCK.into(), id)
    }

    fn add_entry(&mut self, kind: String, id: String) -> Result<Resource<Entry>> {
        let definitions = self.registering(size_of::<EntryDef>() + kind.len() + id.len())?;
        definitions.entry(&kind, &id);
        Ok(newest(&definitions.entries))
    }

    fn add_to_tag(&mut self, tag: String, members: Vec<String>) -> Result<()> {
        self.registering(tag.len() + names_size(&members))?.tag(&tag, members);
        Ok(())
    }

    fn add_to_tag_of_kind(&mut self, kind: String, tag: String, members: Vec<String>) -> Result<()> {
        self.registering(kind.len() + tag.len() + names_size(&members))?.tag_of_kind(&kind, &tag, members);
        Ok(())
    }

    fn add_category(&mut self, id: String, name: String) -> Result<()> {
        self.registering(id.len() + name.len())?.category(&id).name(&name);
        Ok(())
    }

    fn rename_category(&mut self, former: String, present: String) -> Result<()> {
        self.registering(OVERHEAD_BYTES + former.len() + present.len())?.rename_category(&former, &present);
        Ok(())
    }

    fn rename_tag(&mut self, former: String, present: String) -> Result<()> {
        self.registering(OVERHEAD_BYTES + former.len() + present.len())?.rename_tag(&former, &present);
        Ok(())
    }

    fn rename_data_key(&mut self, former: String, present: String) -> Result<()> {
        self.registering(OVERHEAD_BYTES + former.len() + present.len())?.rename_data_key(&former, &present);
        Ok(())
    }

    fn migrate_items(&mut self) -> Result<()> {
        self.registering(0)?.callbacks.migrates_items = true;
        Ok(())
    }

    fn set_odds(&mut self, odds: String, item: String, weight: u32) -> Result<()> {
        self.registering(OVERHEAD_BYTES + odds.len() + item.len())?.set_odds(&odds, &item, weight);
        Ok(())
    }

    fn add_machine(&mut self, id: String) -> Result<Resource<Machine>> {
        let definitions = self.registering(size_of::<MachineDef>() + id.len())?;
        definitions.machine(&id);
        Ok(newest(&definitions.machines))
    }

    fn add_recipe(&mut self, id: String, category: String, structure: registry::Structure) -> Result<Resource<Recipe>> {
        let structure = match structure {
            registry::Structure::Identical => Structure::Identical,
            registry::Structure::Rotating => Structure::Rotating,
            registry::Structure::Shaped => Structure::Shaped,
            registry::Structure::Shapeless => Structure::Shapeless,
            registry::Structure::Subset => Structure::Subset,
        };
        let definitions = self.registering(size_of::<RecipeDef>() + id.len() + category.len())?;
        definitions.recipe(&id, &category, structure);
        Ok(newest(&definitions.recipes))
    }

    fn edit_recipes(&mut self) -> Result<Resource<RecipeEdit>> {
        let definitions = self.registering(size_of::<crate::source::definitions::RecipeEdit>())?;
        definitions.edit_recipes();
        Ok(newest(&definitions.recipe_edits))
    }

    fn edit_item(&mut self, id: String) -> Result<Resource<Entry>> {
        let definitions = self.registering(size_of::<EntryDef>() + id.len())?;
        definitions.edit_item(&id);
        Ok(Resource::new_own(newest::<Entry, _>(&definitions.item_edits).rep() | ITEM_EDIT))
    }

    fn remove_from_tag(&mut self, tag: String, members: Vec<String>) -> Result<()> {
        self.registering(tag.len() + names_size(&members))?.remove_from_tag(&tag, members);
        Ok(())
    }

    fn add_to_machine(&mut self, machine: String, category: String) -> Result<()> {
        self.registering(OVERHEAD_BYTES + machine.len() + category.len())?.add_to_machine(&machine, &category);
        Ok(())
    }

    fn add_machine_tank(&mut self, machine: String, name: String, tank: registry::Tank) -> Result<()> {
        let (tank, bytes) = equipment::tank(tank);
        self.registering(machine.len() + name.len() + bytes)?.add_machine_tank(&machine, &name, tank);
        Ok(())
    }

    fn add_machine_draw(&mut self, machine: String, amount: String) -> Result<()> {
        self.registering(OVERHEAD_BYTES + machine.len() + amount.len())?.add_machine_draw(&machine, &amount);
        Ok(())
    }

    fn set_machine_speed(&mut self, machine: String, speed: f64) -> Result<()> {
        self.registering(OVERHEAD_BYTES + machine.len())?.set_machine_speed(&machine, speed);
        Ok(())
    }

    fn set_machine_handler(&mut self, machine: String, handler: String) -> Result<()> {
        self.registering(OVERHEAD_BYTES + machine.len() + handler.len())?.set_machine_handler(&machine, &handler);
        Ok(())
    }

    fn add_processor(&mut self, name: String) -> Result<Resource<Processor>> {
        let processors = &mut self.registering(name.len())?.callbacks.processors;
        processors.push(ProcessorDef { id: name.into(), examples: Vec::new(), odds: Vec::new() });
        Ok(newest(processors))
    }

    fn add_handler(&mut self, name: String) -> Result<()> {
        self.registering(name.len())?.callbacks.handlers.push(name.into());
        Ok(())
    }

    fn subscribe(&mut self, hook: registry::Hook) -> Result<()> {
        let callbacks = &mut self.registering(0)?.callbacks;
        callbacks.hooks.insert(hook.into());
        callbacks.reactions.hook_blocks.remove(&hook.into());
        Ok(())
    }

    fn subscribe_for(&mut self, hook: registry::Hook, blocks: Vec<String>) -> Result<()> {
        let (hook, callbacks) = (hook.into(), &mut self.registering(names_size(&blocks))?.callbacks);
        if hook == Hook::CheckInventory {
            return Err(misuse("it subscribed to `check-inventory` for certain blocks, and that is about none"));
        }
        let filters = &mut callbacks.reactions.hook_blocks;
        if callbacks.hooks.insert(hook) || filters.contains_key(&hook) {
            filters.entry(hook).or_default().extend(names(blocks));
        }
        Ok(())
    }

    fn subscribe_use(&mut self, items: Option<Vec<String>>, blocks: Option<Vec<String>>) -> Result<()> {
        let bytes = items.iter().chain(&blocks).map(|list| names_size(list)).sum();
        let def = UseDef { items: items.map(names), blocks: blocks.map(names) };
        self.registering(bytes)?.callbacks.reactions.uses.push(def);
        Ok(())
    }

    fn subscribe_neighbours(&mut self, blocks: Vec<String>) -> Result<()> {
        self.registering(names_size(&blocks))?.callbacks.reactions.neighbours.extend(names(blocks));
        Ok(())
    }

    fn add_command(&mut self, name: String, help: String) -> Result<()> {
        self.registering(name.len() + help.len())?.callbacks.reactions.commands.push((name.into(), help));
        Ok(())
    }

    fn add_function(&mut self, name: String) -> Result<()> {
        self.registering(name.len())?.callbacks.reactions.functions.push(name.into());
        Ok(())
    }

    fn add_event(&mut self, id: String) -> Result<()> {
        self.registering(id.len())?.callbacks.reactions.events.push(id.into());
        Ok(())
    }

    fn subscribe_event(&mut self, id: String) -> Result<()> {
        self.registering(id.len())?.callbacks.events.push(id.into());
        Ok(())
    }

    fn every(&mut self, ticks: u32, name: String) -> Result<()> {
        /// Each is looked at in every tick.
        const MAX_INTERVALS: usize = 1000;
        super::imports::check_timer(&name, ticks)?;
        let intervals = &mut self.registering(name.len())?.callbacks.intervals;
        let earlier = intervals.insert(name.clone(), ticks);
        if intervals.len() > MAX_INTERVALS {
            return Err(misuse(format!("it asked for more than {MAX_INTERVALS} repeating timers")));
        }
        if let Some(earlier) = earlier.filter(|earlier| *earlier != ticks) {
            let message = format!(
                "the timer {} repeats every {ticks} ticks, and no longer every {earlier}; give each period its own name",
                quoted(&name)
            );
            self.advice.once(self.prefix(), "timer", &name, || Some(message));
        }
        Ok(())
    }
}
