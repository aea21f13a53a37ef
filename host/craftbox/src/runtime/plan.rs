//! Planning a craft, which changes nothing.

use super::error::RuntimeError;
use super::identity::Action;
use super::key::MachineKey;
use super::recipe_craft::{Settlement, resolve, settle};
use super::sandbox::{Amendment, Call, Craft, Question, Reply};
use super::state::{Context, Effects, MachineState, State, Stream};
use super::{Guests, Runtime, Subject, machine_of};
use crate::catalog::matcher::Match;
use crate::catalog::{Callback, Catalog, Machine, Recipe};
use crate::value::{Few, Hook, Id, ItemId, Stack};

/// What a craft would do. Made by [`Runtime::plan`], and carried out by [`Runtime::commit`].
#[derive(Debug)]
pub struct Plan {
    pub(super) catalog: Catalog,
    pub(super) key: MachineKey,
    pub(super) moment: Moment,
    pub(super) context: Context,
    pub(super) inputs_before: Few<Option<Stack>>,
    pub(super) recipe: Option<Id>,
    pub(super) ticks: u32,
    pub(super) settlement: Settlement,
    pub(super) is_random: bool,
    /// The guest whose storage it read or wrote.
    pub(super) effects: Option<(usize, Box<Effects>)>,
}

/// What tells one craft of one machine of one world from all others.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Moment([u64; 3], Option<Id>);

impl Moment {
    pub fn of(state: &State, machine: &MachineState) -> Self {
        Self([state.seed(), machine.serial, machine.crafts], machine.choice.clone())
    }
}

impl Plan {
    /// The recipe that matched; `None` if a processor made the plan.
    pub fn recipe(&self) -> Option<&Id> {
        self.recipe.as_ref()
    }

    /// What it takes out of the input slots.
    pub fn consumed(&self) -> &[Stack] {
        &self.settlement.taken
    }

    /// What it makes, with chances drawn, and without remainders.
    pub fn products(&self) -> &[Stack] {
        &self.settlement.outputs[..self.settlement.products]
    }

    /// How long it takes; 0 is at once.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// Whether random numbers were drawn for it. If so, do not show a player its products before
    /// they are made: a player who knows the roll can walk away from a bad one.
    pub fn is_random(&self) -> bool {
        self.is_random
    }
}

/// Why there is no plan.
pub(super) enum NoPlan {
    /// A mod that has to be asked has used up its budget for this tick.
    Deferred(usize),
    Failed(RuntimeError),
}

impl<E: Into<RuntimeError>> From<E> for NoPlan {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

impl Runtime {
    /// Works out what the machine `key` would make of `inputs`, or `None` if they give nothing.
    ///
    /// It checks that the context's actor may use the machine; takes the machine's chosen recipe
    /// if that matches, or else the winner, or else asks its processor; and lets the recipe's
    /// handler and the `before-craft` hooks have their say. Planning again gives the same plan.
    pub fn plan(
        &mut self,
        state: &State,
        key: &MachineKey,
        inputs: &[Option<Stack>],
        context: &Context,
    ) -> Result<Option<Plan>, RuntimeError> {
        let machine = state.known_machine(key)?;
        let subject = Subject { block: Some(&machine.kind), machine: Some(machine), context };
        self.check_access_to(state, Action::Use, &machine.kind, subject)?;
        self.plan_unchecked(state, machine, inputs, context).or_else(|reason| match reason {
            NoPlan::Failed(error) => Err(error),
            // Only a tick has budgets.
            NoPlan::Deferred(_) => Ok(None),
        })
    }

    pub(super) fn plan_unchecked(
        &mut self,
        state: &State,
        machine: &MachineState,
        inputs: &[Option<Stack>],
        context: &Context,
    ) -> Result<Option<Plan>, NoPlan> {
        let Self { catalog, guests } = self;
        let kind = machine_of(catalog, machine)?;
        if machine.job.is_some() {
            return Err(RuntimeError::Busy.into());
        }
        let found = choose(catalog, kind, machine.choice.as_ref(), inputs)?;
        let (recipe, slots) = (found.map(|found| found.recipe()), found.map(|found| found.slots()).unwrap_or_default());
        let callback = match (recipe, kind.processor()) {
            (Some(recipe), _) => recipe.handler.as_deref(),
            (None, Some(processor)) => Some(&processor.callback),
            (None, None) => return Ok(None),
        };
        let callback = callback.and_then(|callback| Some((guests.places[callback.mod_index]?, callback)));
        // All at the start, so that no fuel goes on a plan that cannot be finished in this tick.
        let mut involved = callback.iter().map(|(guest, _)| guest).chain(guests.subscribers(Hook::BeforeCraft));
        if let Some(&guest) = involved.find(|&&guest| !guests.may_call(guest)) {
            return Err(NoPlan::Deferred(guest));
        }

        let subject = Subject { block: Some(kind.id()), machine: Some(machine), context };
        let mut planner =
            Planner { catalog, guests, state, subject, inputs, random: state.craft_stream(machine), effects: None };
        let craft = match (recipe, callback) {
            (Some(recipe), handler) => Some(planner.by_recipe(recipe, &slots, handler)?),
            (None, Some(processor)) => planner.by_processor(processor)?,
            (None, None) => None,
        };
        let Planner { random, effects, .. } = planner;
        // What a missing mod left behind is not for others to use up.
        let takes_stand_in =
            |&(slot, _): &(usize, u32)| inputs[slot].as_ref().is_some_and(|stack| stack.item == ItemId::UNKNOWN);
        let Some(craft) = craft.filter(|craft| !craft.consume.iter().any(takes_stand_in)) else { return Ok(None) };
        guests.ask(catalog, state, subject, Question::Craft(recipe.map(Recipe::id), inputs, &craft))?;

        Ok(Some(Plan {
            catalog: catalog.clone(),
            key: machine.key.clone(),
            moment: Moment::of(state, machine),
            context: context.clone(),
            inputs_before: inputs.into(),
            recipe: recipe.map(|recipe| recipe.id().clone()),
            ticks: craft.ticks,
            settlement: settle(catalog, craft, recipe.map(|recipe| (recipe, &slots[..])), inputs),
            is_random: random.was_drawn,
            effects,
        }))
    }
}

fn choose<'a>(
    catalog: &'a Catalog,
    kind: &Machine,
    choice: Option<&Id>,
    inputs: &'a [Option<Stack>],
) -> Result<Option<Match<'a>>, RuntimeError> {
    let Some(choice) = choice else { return Ok(catalog.find(kind, inputs)?) };
    let all = catalog.find_all(kind, inputs)?;
    Ok(all.iter().find(|found| found.recipe().id() == choice).or(all.first()).copied())
}

struct Planner<'a> {
    catalog: &'a Catalog,
    guests: &'a mut Guests,
    state: &'a State,
    subject: Subject<'a>,
    inputs: &'a [Option<Stack>],
    random: Stream,
    effects: Option<(usize, Box<Effects>)>,
}

impl Planner<'_> {
    fn call(&self, guest: usize) -> Call {
        Call {
            may_write: true,
            random: self.random.clone(),
            ..self.guests.call_without_stream(guest, self.state, self.subject)
        }
    }

    fn keep<T>(&mut self, guest: usize, reply: Reply<T>) -> T {
        (self.random, self.effects) = (reply.random, reply.effects.map(|effects| (guest, effects)));
        reply.answer
    }

    fn by_processor(&mut self, (guest, processor): (usize, &Callback)) -> Result<Option<Craft>, RuntimeError> {
        let call = self.call(guest);
        let reply = self.guests.running[guest].process(self.catalog, call, processor, self.inputs)?;
        Ok(self.keep(guest, reply))
    }

    fn by_recipe(
        &mut self,
        recipe: &Recipe,
        slots: &[usize],
        handler: Option<(usize, &Callback)>,
    ) -> Result<Craft, RuntimeError> {
        let craft = resolve(recipe, slots, self.inputs, &mut self.random)?;
        let Some((guest, handler)) = handler else { return Ok(craft) };
        let call = self.call(guest);
        let reply = self.guests.running[guest].handle(self.catalog, call, handler, recipe.id(), self.inputs, &craft)?;
        match self.keep(guest, reply) {
            Amendment::Keep => Ok(craft),
            Amendment::Replace(craft) => Ok(craft),
            Amendment::Refuse(reason) => {
                Err(RuntimeError::Vetoed { mod_id: self.guests.running[guest].info().id().into(), reason, fault: None })
            }
        }
    }
}
