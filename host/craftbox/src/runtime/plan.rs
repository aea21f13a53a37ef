//! Planning a craft, which changes nothing.

use super::error::RuntimeError;
use super::identity::Action;
use super::key::MachineKey;
use super::reads::Reads;
use super::recipe_craft::{Settlement, resolve, settle};
use super::sandbox::{Amendment, Call, Craft, Question, Reply};
use super::state::{Context, Effects, MachineState, State, Stream};
use super::{Guests, Runtime, Subject, machine_of};
use crate::catalog::matcher::Match;
use crate::catalog::{Callback, Catalog, Machine, Recipe};
use crate::value::{Hook, Id, ItemId, Stack};

/// What a craft would do. Made by [`Runtime::plan`], and carried out by [`Runtime::commit`].
#[derive(Debug)]
pub struct Plan {
    pub(super) key: MachineKey,
    pub(super) context: Context,
    pub(super) recipe: Option<Id>,
    pub(super) is_random: bool,
    /// What the `before-craft` hooks were shown, if there are any.
    pub(super) shown: Option<Box<Craft>>,
    pub(super) reads: Reads,
    pub(super) writes: Writes,
}

/// What a plan changes.
#[derive(Debug)]
pub(super) struct Writes {
    pub slots: Settlement,
    pub ticks: u32,
    /// Guests, each with what it does to its storage.
    pub storage: Vec<(usize, Box<Effects>)>,
}

impl Plan {
    /// The recipe that matched; `None` if a processor made the plan.
    pub fn recipe(&self) -> Option<&Id> {
        self.recipe.as_ref()
    }

    /// What it takes out of the input slots.
    pub fn consumed(&self) -> &[Stack] {
        &self.writes.slots.taken
    }

    /// What it makes, with chances drawn, and without remainders.
    pub fn products(&self) -> &[Stack] {
        &self.writes.slots.outputs[..self.writes.slots.products]
    }

    /// How long it takes; 0 is at once.
    pub fn ticks(&self) -> u32 {
        self.writes.ticks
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
        self.check_use(state, key, context)?;
        self.plan_by_hand(state, key, inputs, context)
    }

    pub(super) fn check_use(&mut self, state: &State, key: &MachineKey, context: &Context) -> Result<(), RuntimeError> {
        let machine = state.known_machine(key)?;
        self.check_access_to(state, Action::Use, &machine.kind, Subject::machine(machine, context))
    }

    /// For an actor who may use the machine.
    pub(super) fn plan_by_hand(
        &mut self,
        state: &State,
        key: &MachineKey,
        inputs: &[Option<Stack>],
        context: &Context,
    ) -> Result<Option<Plan>, RuntimeError> {
        match self.make_plan(state, state.known_machine(key)?, inputs, context) {
            Ok(plan) => Ok(plan),
            Err(NoPlan::Failed(error)) => Err(error),
            // Only a tick has budgets.
            Err(NoPlan::Deferred(_)) => Ok(None),
        }
    }

    /// In a tick, this asks the `access` hooks too. They come after the lookup, so that a machine with nothing to make
    /// costs no call, and sleeps where a refusal would have it ask again and again.
    pub(super) fn make_plan(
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
        let hooks = [Hook::BeforeCraft, Hook::Access].into_iter().flat_map(|hook| guests.subscribers(hook));
        let mut involved = callback.iter().map(|(guest, _)| guest).chain(hooks);
        if let Some(&guest) = involved.find(|&&guest| !guests.may_call(guest)) {
            return Err(NoPlan::Deferred(guest));
        }

        let subject = Subject { block: Some(kind.id()), machine: Some(machine), context };
        if guests.is_ticking {
            guests.ask(catalog, state, subject, Question::Access(Action::Use))?;
        }
        let (random, reads) = (state.craft_stream(machine), Reads::new(catalog, state, machine, inputs));
        let mut planner = Planner { catalog, guests, state, subject, inputs, random, reads, storage: Vec::new() };
        let craft = match (recipe, callback) {
            (Some(recipe), handler) => Some(planner.by_recipe(recipe, &slots, handler)?),
            (None, Some(processor)) => planner.by_processor(processor)?,
            (None, None) => None,
        };
        let Planner { random, reads, storage, .. } = planner;
        // What a missing mod left behind is not for others to use up.
        let takes_stand_in =
            |&(slot, _): &(usize, u32)| inputs[slot].as_ref().is_some_and(|stack| stack.item == ItemId::UNKNOWN);
        let Some(craft) = craft.filter(|craft| !craft.consume.iter().any(takes_stand_in)) else { return Ok(None) };
        guests.ask(catalog, state, subject, Question::Craft(recipe.map(Recipe::id), inputs, &craft))?;

        let shown = (!guests.subscribers(Hook::BeforeCraft).is_empty()).then(|| Box::new(craft.clone()));
        let ticks = craft.ticks;
        let slots = settle(catalog, craft, recipe.map(|recipe| (recipe, &slots[..])), inputs);
        Ok(Some(Plan {
            key: machine.key.clone(),
            context: context.clone(),
            recipe: recipe.map(|recipe| recipe.id().clone()),
            is_random: random.was_drawn,
            shown,
            reads,
            writes: Writes { slots, ticks, storage },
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
    reads: Reads,
    storage: Vec<(usize, Box<Effects>)>,
}

impl Planner<'_> {
    fn call(&mut self, guest: usize) -> Call {
        let call = self.guests.call_without_stream(guest, self.state, self.subject);
        self.reads.add_identities([&call.actor, &call.owner, &call.builder].into_iter().flatten());
        Call { may_write: true, random: self.random.clone(), ..call }
    }

    fn keep<T>(&mut self, guest: usize, reply: Reply<T>) -> T {
        self.random = reply.random;
        self.reads.add_call(guest, reply.effects.as_deref());
        self.storage.extend(reply.effects.map(|effects| (guest, effects)));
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
