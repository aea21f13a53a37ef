//! Planning a craft, which changes nothing.

use std::sync::Arc;

use super::error::RuntimeError;
use super::identity::Action;
use super::key::MachineKey;
use super::planner::{NoPlan, Planner, Proposal};
use super::reads::Reads;
use super::recipe_craft::{Settlement, resolve, settle};
use super::rigging::Rigged;
use super::sandbox::{Craft, Question};
use super::state::{Context, Effects, JobDetails, MachineState, State};
use super::stop::Stop;
use super::{Guests, Runtime, Subject, candidates, kept, machine_of};
use crate::catalog::{Catalog, Recipe};
use crate::value::{Hook, Id, ItemId, Quantity, Stack};

/// What a craft would do. Made by [`Runtime::plan`], and carried out by [`Runtime::commit`].
#[derive(Debug)]
pub struct Plan {
    pub(super) key: MachineKey,
    pub(super) context: Context,
    /// What the `before-craft` hooks were shown, if there are any.
    pub(super) shown: Option<Box<Craft>>,
    pub(super) reads: Reads,
    pub(super) writes: Writes,
}

/// What a craft changes.
#[derive(Debug)]
pub(super) struct Writes {
    pub recipe: Option<Id>,
    pub is_random: bool,
    pub slots: Settlement,
    pub ticks: u32,
    /// Guests, each with what it does to its storage.
    pub storage: Vec<(usize, Box<Effects>)>,
    pub rigged: Option<Box<Rigged>>,
    /// The job that it starts, if that has been worked out for many machines.
    pub job: Option<Arc<JobDetails>>,
}

impl Plan {
    /// The recipe that matched; `None` if a processor made the plan.
    pub fn recipe(&self) -> Option<&Id> {
        self.writes.recipe.as_ref()
    }

    /// What it takes out of the input slots.
    pub fn consumed(&self) -> &[Stack] {
        &self.writes.slots.taken
    }

    /// What it makes, with chances drawn, and without remainders.
    pub fn products(&self) -> &[Stack] {
        &self.writes.slots.outputs[..self.writes.slots.products]
    }

    /// What it takes from tanks at its start, each amount with its tank's name.
    pub fn needs(&self) -> impl Iterator<Item = (&str, &Quantity)> {
        self.writes.rigged.iter().flat_map(|rigged| &rigged.needs).map(|(tank, thing)| (&**tank, thing))
    }

    /// What it puts in tanks at its end, each amount with its tank's name.
    pub fn yields(&self) -> impl Iterator<Item = (&str, &Quantity)> {
        self.writes.rigged.iter().flat_map(|rigged| &rigged.yields).map(|(tank, thing)| (&**tank, thing))
    }

    /// How long it takes at speed 1; 0 is at once.
    pub fn ticks(&self) -> u32 {
        self.writes.ticks
    }

    /// Whether random numbers were drawn for it. If so, do not show a player its products before
    /// they are made: a player who knows the roll can walk away from a bad one.
    pub fn is_random(&self) -> bool {
        self.writes.is_random
    }
}

impl Runtime {
    /// Works out what the machine `key` would make of `inputs`, or `None` if they give nothing.
    ///
    /// It checks that the context's actor may use the machine; takes the machine's chosen recipe
    /// if that matches, or else the winner, or else asks its processor; and lets the recipe's
    /// handler and the `before-craft` hooks have their say. Planning again gives the same plan.
    ///
    /// If the slots suit a recipe and something else is lacking, such as water or power, the error is
    /// [`Stopped`](RuntimeError::Stopped).
    pub fn plan(
        &mut self,
        state: &State,
        key: &MachineKey,
        inputs: &[Option<Stack>],
        context: &Context,
    ) -> Result<Option<Plan>, RuntimeError> {
        self.check_use(state, key, context)?;
        self.plan_by_hand(state, key, inputs, context)
    }

    pub(super) fn check_use(&mut self, state: &State, key: &MachineKey, context: &Context) -> Result<(), RuntimeError> {
        let machine = state.known_machine(key)?;
        self.check_access_to(state, Action::Use, machine.machine_id(), Subject::machine(machine, context))
    }

    /// For an actor who may use the machine.
    pub(super) fn plan_by_hand(
        &mut self,
        state: &State,
        key: &MachineKey,
        inputs: &[Option<Stack>],
        context: &Context,
    ) -> Result<Option<Plan>, RuntimeError> {
        self.guests.make_plan(&self.catalog, state, state.known_machine(key)?, inputs, context).or_else(NoPlan::by_hand)
    }
}

impl Guests {
    /// For a craft that is carried out at once.
    ///
    /// Most machines have only slots and recipes, and no mod has a say. Their crafts need no planner and no record of what
    /// was read, which saves a third of their time.
    #[inline]
    pub(super) fn decide(
        &mut self,
        catalog: &Catalog,
        state: &State,
        machine: &MachineState,
        inputs: &[Option<Stack>],
        context: &Context,
    ) -> Result<Option<Writes>, NoPlan> {
        let kind = machine_of(catalog, machine)?;
        let has_only_recipes = kind.is_plain && kind.processor().is_none();
        let is_untouched = machine.job.is_none() && machine.equipment().is_none() && machine.choice().is_none();
        let is_unwatched = [Hook::BeforeCraft, Hook::Access].iter().all(|&hook| self.subscribers(hook).is_empty());
        if has_only_recipes && is_untouched && is_unwatched {
            let Some(found) = catalog.find(kind, inputs)? else { return Ok(None) };
            let recipe = found.recipe();
            if recipe.handler.is_none()
                && state.may_make(context.actor, recipe)
                && self.ask_game(recipe, machine, context).is_ok()
            {
                let (places, mut random) = (found.slots(), state.craft_stream(machine));
                let mut craft = resolve(recipe, &places, inputs, &mut random)?;
                kept::strip_forged(&mut craft.produce, inputs);
                return Ok(Some(Writes {
                    recipe: Some(recipe.id().clone()),
                    is_random: random.was_drawn,
                    ticks: craft.ticks,
                    slots: settle(catalog, craft, Some((recipe, &places)), inputs),
                    storage: Vec::new(),
                    rigged: None,
                    job: None,
                }));
            }
        }
        Ok(self.make_plan(catalog, state, machine, inputs, context)?.map(|plan| plan.writes))
    }

    fn make_plan(
        &mut self,
        catalog: &Catalog,
        state: &State,
        machine: &MachineState,
        inputs: &[Option<Stack>],
        context: &Context,
    ) -> Result<Option<Plan>, NoPlan> {
        let kind = machine_of(catalog, machine)?;
        if machine.job.is_some() {
            return Err(RuntimeError::Busy.into());
        }
        if machine.is_paused() {
            return Err(Stop::Paused.into());
        }
        let candidates = candidates::find(catalog, kind, machine, inputs, self.veto.is_some())?;
        if candidates.is_empty() && kind.processor().is_none() {
            return Ok(None);
        }
        let mut planner = Planner::new(catalog, self, state, kind, machine, inputs, context);
        let Some(Proposal { recipe, slots, mut craft, rig }) = planner.propose(&candidates)? else { return Ok(None) };
        // What a missing mod left behind is not for others to use up.
        let takes_stand_in =
            |&(slot, _): &(usize, u32)| inputs[slot].as_ref().is_some_and(|stack| stack.item == ItemId::UNKNOWN);
        if craft.consume.iter().any(takes_stand_in) {
            return Ok(None);
        }
        kept::strip_forged(&mut craft.produce, inputs);
        let rigged = rig.map(|(rig, draft)| rig.finish(*draft, &mut craft.ticks, &craft.produce)).transpose()?;
        let (is_random, reads, storage) = planner.into_record();
        let subject = Subject::machine(machine, context);
        self.ask(catalog, state, subject, Question::Craft(recipe.map(Recipe::id), inputs, &craft))?;

        let shown = (!self.subscribers(Hook::BeforeCraft).is_empty()).then(|| Box::new(craft.clone()));
        let ticks = craft.ticks;
        let slots = settle(catalog, craft, recipe.map(|recipe| (recipe, &slots[..])), inputs);
        let (recipe, rigged) = (recipe.map(|recipe| recipe.id().clone()), rigged.map(Box::new));
        let writes = Writes { recipe, is_random, slots, ticks, storage, rigged, job: None };
        Ok(Some(Plan { key: machine.key.clone(), context: context.clone(), shown, reads, writes }))
    }
}
