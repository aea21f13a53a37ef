//! A queue of crafts that somebody has asked for, whose ingredients may lie anywhere.

use std::num::NonZeroU32;

use super::access::check_share;
use super::commit::Crafted;
use super::error::RuntimeError;
use super::identity::Action;
use super::key::MachineKey;
use super::planner::NoPlan;
use super::state::{Context, Order, State};
use super::stop::Stop;
use super::{Runtime, machine_of};
use crate::catalog::{Machine, Recipe};
use crate::value::Stack;

const MAX_ORDERS: usize = 1000;

/// The slot of the machine's grid in which an ingredient is to lie.
fn cell(kind: &Machine, recipe: &Recipe, ingredient: usize) -> usize {
    let (x, y) = recipe.ingredients()[ingredient].position();
    if recipe.structure().is_positional() { y * kind.width() + x } else { ingredient }
}

impl State {
    /// Takes one of a machine's [orders](crate::MachineState::orders) out of its queue, by its place there. An order
    /// holds no items, and a craft that has started is the machine's [job](Self::cancel_job).
    pub fn cancel_order(&mut self, key: &MachineKey, index: usize) -> Result<Option<Order>, RuntimeError> {
        if index >= self.known_machine(key)?.orders().len() {
            return Ok(None);
        }
        let order = self.machine_mut(key)?.orders_mut().remove(index);
        self.wake(key);
        Ok(Some(order))
    }
}

impl Runtime {
    /// Queues crafts of a recipe on a machine, such as one that stands for a player's hands. Ticks then make them one after
    /// another, with the rights of the context's actor.
    ///
    /// Each craft takes its ingredients when it starts, from anywhere in the slots that the game lends: inputs and outputs
    /// alike. So for a player's hands, lend the inventory as the outputs. The first order waits while anything is lacking,
    /// until the machine is woken or the order is [cancelled](State::cancel_order). To offer only what a player can pay
    /// for, ask [`Catalog::affordable`](crate::Catalog::affordable).
    pub fn order(
        &mut self,
        state: &mut State,
        key: &MachineKey,
        recipe: &Recipe,
        times: u32,
        context: &Context,
    ) -> Result<(), RuntimeError> {
        self.check_use(state, key, context)?;
        let machine = state.known_machine(key)?;
        if recipe.is_guide_only() || !machine_of(&self.catalog, machine)?.can_make(recipe) {
            return Err(RuntimeError::ForeignRecipe(recipe.id().clone()));
        }
        if !state.may_make(context.actor, recipe) {
            return Err(Stop::Closed(recipe.id().clone()).into());
        }
        self.guests.ask_game(recipe, machine, context).map_err(Stop::Refused)?;
        if machine.orders().len() >= MAX_ORDERS {
            return Err(RuntimeError::QueueFull);
        }
        if let Some(times) = NonZeroU32::new(times) {
            state.equipped_mut(key)?.orders_mut().push(Order {
                recipe: recipe.id().clone(),
                times,
                actor: context.actor,
            });
            state.wake(key);
        }
        Ok(())
    }

    /// Starts a craft of the first order. It lays the ingredients out in a grid, and plans as a locked machine would, so that
    /// handlers and hooks have their say as ever.
    pub(super) fn start_order(
        &mut self,
        state: &mut State,
        key: &MachineKey,
        context: Context,
        (inputs, outputs): (&mut [Option<Stack>], &mut [Option<Stack>]),
        spare: u64,
    ) -> Result<Option<Crafted>, NoPlan> {
        let (catalog, mut machine) = (self.catalog.clone(), state.known_machine(key)?.clone());
        let Some(order) = machine.orders().first().cloned() else { return Ok(None) };
        let (kind, context) = (machine_of(&catalog, &machine)?, context.by(order.actor));
        let recipe = catalog.recipe(order.recipe.as_str()).filter(|recipe| kind.can_make(recipe));
        let recipe = recipe.ok_or(RuntimeError::ForeignRecipe(order.recipe))?;
        check_share(state, Action::Use, kind.id(), &context)?;

        let mut slots = [&*inputs, &*outputs].concat();
        let gathered = catalog.gather(recipe, &mut slots).ok_or(Stop::NoInput(None))?;
        let (mut grid, mut sources) = (vec![None; kind.input_slots()], vec![0; kind.input_slots()]);
        for (ingredient, (source, stack)) in gathered.into_iter().enumerate() {
            let cell = cell(kind, recipe, ingredient);
            (grid[cell], sources[cell]) = (Some(stack), source);
        }
        let setup = machine.setup_mut();
        (setup.choice, setup.is_locked) = (Some(recipe.id().clone()), true);
        let writes = self.guests.decide(&catalog, state, &machine, &grid, &context)?.ok_or(Stop::NoRecipe)?;
        drop(machine);

        // What stays in the grid, such as a tool, goes back to where it came from if it can.
        let mut left = grid.clone();
        writes.slots.inputs.iter().for_each(|(cell, stack)| left[*cell].clone_from(stack));
        for (stack, source) in left.into_iter().zip(sources) {
            let rest = stack.and_then(|stack| catalog.add_to_slot(&mut slots, source, &stack));
            if rest.and_then(|rest| catalog.add_to_slots(&mut slots[inputs.len()..], &rest)).is_some() {
                return Err(RuntimeError::OutputFull.into());
            }
        }
        let (new_inputs, new_outputs) = slots.split_at_mut(inputs.len());
        let crafted = self.carry_out(state, key, &context, writes, (&mut grid, new_outputs), spare)?;
        inputs.swap_with_slice(new_inputs);
        outputs.swap_with_slice(new_outputs);
        let orders = state.machine_mut(key)?.orders_mut();
        match NonZeroU32::new(order.times.get() - 1) {
            Some(times) => orders[0].times = times,
            None => drop(orders.remove(0)),
        }
        Ok(Some(crafted))
    }
}
