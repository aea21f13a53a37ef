//! Trying a machine's recipes and its processor in turn, until one proposes a craft.

use std::sync::Arc;

use super::candidates::Candidate;
use super::error::RuntimeError;
use super::identity::Action;
use super::reads::Reads;
use super::recipe_craft::resolve;
use super::rigging::{Obstacle, Rig};
use super::sandbox::{Amendment, Call, Craft, Deferral, Question, Reply};
use super::state::{Context, Draft, Effects, MachineState, Scope, State, Stream, Watch};
use super::stop::Stop;
use super::{Guests, Subject};
use crate::catalog::{Callback, Catalog, Machine, Recipe};
use crate::value::{Hook, Stack};

/// After this many, the remaining recipes are not tried. Each pass is a call, and a tick's budget covers only a few.
const MAX_PASSES: usize = 32;

/// Why there is no plan.
pub(super) enum NoPlan {
    /// This mod has to be asked, and has used up its budget for now.
    Deferred(Arc<str>),
    Failed(RuntimeError),
    /// There may be one once something outside the machine has changed.
    Asleep(Box<Sleep>),
}

impl NoPlan {
    /// What it comes to for somebody who uses the machine.
    pub fn by_hand<T>(self) -> Result<Option<T>, RuntimeError> {
        match self {
            Self::Failed(error) => Err(error),
            Self::Asleep(sleep) => Err(sleep.stop.into()),
            Self::Deferred(mod_id) => Err(RuntimeError::OverBudget { mod_id: mod_id.to_string() }),
        }
    }
}

pub(super) struct Sleep {
    pub stop: Stop,
    pub watched: Vec<Watch>,
    /// What it waits for changes with no notice to us, so it has to ask again.
    pub is_blind: bool,
}

impl<E: Into<RuntimeError>> From<E> for NoPlan {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

pub(super) struct Proposal<'a> {
    pub recipe: Option<&'a Recipe>,
    /// Where the recipe's ingredients are.
    pub slots: Vec<usize>,
    pub craft: Craft,
    pub rig: Option<(Rig<'a>, Box<Draft>)>,
}

pub(super) struct Planner<'a, 'g> {
    catalog: &'a Catalog,
    guests: &'g mut Guests,
    state: &'a State,
    kind: &'a Machine,
    machine: &'a MachineState,
    inputs: &'a [Option<Stack>],
    context: &'a Context,
    reads: Reads,
    /// These three are of the recipe that is being tried, and start afresh with the next.
    random: Stream,
    draft: Option<Box<Draft>>,
    storage: Vec<(usize, Box<Effects>)>,
    has_access: bool,
    watched: Vec<Watch>,
    is_blind: bool,
    /// What kept the likeliest recipe from starting.
    obstacle: Option<Stop>,
}

impl<'a, 'g> Planner<'a, 'g> {
    pub fn new(
        catalog: &'a Catalog,
        guests: &'g mut Guests,
        state: &'a State,
        kind: &'a Machine,
        machine: &'a MachineState,
        inputs: &'a [Option<Stack>],
        context: &'a Context,
    ) -> Self {
        Self {
            // By hand, it has been checked before.
            has_access: !guests.is_ticking(),
            reads: Reads::new(catalog, state, machine, inputs),
            random: state.craft_stream(machine),
            catalog,
            guests,
            state,
            kind,
            machine,
            inputs,
            context,
            draft: None,
            storage: Vec::new(),
            watched: Vec::new(),
            is_blind: false,
            obstacle: None,
        }
    }

    /// Whether random numbers were drawn, what was read, and what the guests wrote to storage.
    pub fn into_record(self) -> (bool, Reads, Vec<(usize, Box<Effects>)>) {
        (self.random.was_drawn, self.reads, self.storage)
    }

    pub fn propose(&mut self, candidates: &[Candidate<'a>]) -> Result<Option<Proposal<'a>>, NoPlan> {
        let processor = self.kind.processor().filter(|_| !self.machine.is_locked()).map(|each| &each.callback);
        self.check_budgets(candidates, processor)?;
        let mut passes = 0;
        for candidate in candidates {
            let Some(rig) = self.prepare(Some(candidate.recipe))? else { continue };
            let (recipe, slots) = (candidate.recipe, candidate.slots());
            if let Some(craft) = self.by_recipe(recipe, &slots)? {
                return Ok(Some(Proposal { recipe: Some(recipe), slots, craft, rig: rig.zip(self.draft.take()) }));
            }
            (self.random, passes) = (self.state.craft_stream(self.machine), passes + 1);
            self.storage.clear();
            if passes == MAX_PASSES {
                break;
            }
        }
        if let Some(processor) = processor
            && let Some(rig) = self.prepare(None)?
            && let Some(craft) = self.by_processor(processor)?
        {
            return Ok(Some(Proposal { recipe: None, slots: Vec::new(), craft, rig: rig.zip(self.draft.take()) }));
        }
        match self.obstacle.take() {
            Some(stop) if self.watched.is_empty() && !self.is_blind => Err(stop.into()),
            Some(stop) => Err(self.sleep(stop)),
            // A handler that passed may answer otherwise once what it read has changed.
            None if passes > 0 && self.guests.is_ticking() => Err(self.sleep(Stop::NoRecipe)),
            None => Ok(None),
        }
    }

    /// All at the start, so that no fuel goes on a plan that cannot be finished in this tick.
    fn check_budgets(&self, candidates: &[Candidate<'_>], processor: Option<&Callback>) -> Result<(), NoPlan> {
        if !self.guests.is_ticking() && !self.guests.has_budgets_between_ticks || self.guests.running.is_empty() {
            return Ok(());
        }
        let is_certain = self.kind.is_plain && candidates.first().is_some_and(|first| first.recipe.handler.is_none());
        let handlers = candidates.iter().map(|each| &each.recipe.handler).chain([&self.kind.outfit.handler]);
        let callbacks = handlers.filter_map(Option::as_deref).chain(processor).filter(|_| !is_certain);
        let hooks = [Hook::BeforeCraft, Hook::Access].into_iter().flat_map(|hook| {
            let is_concerned =
                move |guest: &&usize| self.guests.is_concerned(**guest, hook, Some(self.machine.machine_id()));
            self.guests.subscribers(hook).iter().filter(is_concerned)
        });
        let mut involved =
            callbacks.filter_map(|callback| self.guests.places[callback.mod_index]).chain(hooks.copied());
        let spent = involved.find(|&guest| !self.guests.may_call(guest));
        spent.map_or(Ok(()), |guest| Err(NoPlan::Deferred(self.guests.running[guest].info().id.clone())))
    }

    fn sleep(&mut self, stop: Stop) -> NoPlan {
        NoPlan::Asleep(Box::new(Sleep { stop, watched: std::mem::take(&mut self.watched), is_blind: self.is_blind }))
    }

    /// Sets up for a recipe or the processor. `None` means that the next is to be tried. A machine that has nothing but
    /// its slots needs no rig.
    fn prepare(&mut self, recipe: Option<&'a Recipe>) -> Result<Option<Option<Rig<'a>>>, NoPlan> {
        let mut rig = None;
        if !self.kind.is_plain || self.machine.equipment().is_some() {
            match Rig::begin(self.catalog, self.kind, self.machine, recipe, self.state.current_tick()) {
                Ok((begun, draft)) => (rig, self.draft) = (Some(begun), Some(draft)),
                // Whether a processor would make anything is not known yet, so this hides no recipe's reason.
                Err(Obstacle::Stops(stop)) => return Err(self.obstacle.take().unwrap_or(stop).into()),
                Err(Obstacle::Lacks(shortage)) => {
                    let is_guess = |stop: &mut Stop| matches!(stop, Stop::NoInput(Some(other)) if other.held == 0);
                    self.obstacle.take_if(|stop| is_guess(stop) && shortage.held > 0);
                    self.obstacle.get_or_insert(Stop::NoInput(Some(shortage)));
                    return Ok(None);
                }
            }
        }
        if let Some(recipe) = recipe.filter(|recipe| !self.state.may_make(self.context.actor, recipe)) {
            self.watched.extend(self.context.actor.map(Watch::Unlocks));
            self.obstacle.take_if(|stop| matches!(stop, Stop::NoInput(_)));
            self.obstacle.get_or_insert(Stop::Closed(recipe.id().clone()));
            return Ok(None);
        }
        if let Some(Err(reason)) = recipe.map(|recipe| self.guests.ask_game(recipe, self.machine, self.context)) {
            self.is_blind = true;
            self.obstacle.take_if(|stop| matches!(stop, Stop::NoInput(_)));
            self.obstacle.get_or_insert(Stop::Refused(reason));
            return Ok(None);
        }
        // Only now, so that a machine with nothing to make costs no call, and sleeps where a refusal would have it ask
        // again and again.
        if !std::mem::replace(&mut self.has_access, true) {
            let subject = Subject::machine(self.machine, self.context);
            self.guests.ask(self.catalog, self.state, subject, Question::Access(Action::Use))?;
        }
        if let Some((rig, draft)) = rig.as_mut().zip(self.draft.as_mut()) {
            rig.make_room(draft)?;
        }
        Ok(Some(rig))
    }

    fn call(&mut self, guest: usize) -> Call {
        let mut call = self.guests.call_without_stream(guest, self.state, Subject::machine(self.machine, self.context));
        self.reads.add_identities([&call.actor, &call.owner, &call.builder].into_iter().flatten());
        // One mod may have both the recipe's handler and the machine's.
        if let Some(place) = self.storage.iter().position(|(earlier, _)| *earlier == guest) {
            call.storage.effects = Some(self.storage.remove(place).1);
        }
        Call { may_write: true, is_craft: true, random: self.random.clone(), draft: self.draft.take(), ..call }
    }

    /// The guest's answer, or `None` if it passes.
    fn keep<T>(&mut self, guest: usize, reply: Reply<T>) -> Result<Option<T>, NoPlan> {
        let Reply { answer, random, effects, draft, deferral, has_looked_outside } = reply;
        (self.random, self.draft) = (random, draft);
        self.reads.add_call(guest, effects.as_deref());
        for (callee, effects) in self.guests.take_consulted(guest) {
            self.reads.add_call(callee, effects.as_deref());
        }
        let Some(deferral) = deferral else {
            self.storage.extend(effects.map(|effects| (guest, effects)));
            return Ok(Some(answer));
        };
        let mod_id = &self.guests.running[guest].info().id;
        let keys = effects.iter().flat_map(|effects| &effects[Scope::Mod as usize].read);
        self.watched.extend(keys.map(|key| Watch::Storage(mod_id.clone(), key.clone())));
        self.is_blind |= has_looked_outside;
        match deferral {
            Deferral::Pass => Ok(None),
            Deferral::Wait(phrase) => {
                Err(self.sleep(Stop::Waiting { mod_id: mod_id.to_string(), reason: phrase.to_string(), phrase }))
            }
        }
    }

    fn by_processor(&mut self, processor: &Callback) -> Result<Option<Craft>, NoPlan> {
        let Some(guest) = self.guests.places[processor.mod_index] else { return Ok(None) };
        let call = self.call(guest);
        let reply = self.guests.enter(guest, self.state, Some(self.machine), |guest| {
            guest.process(self.catalog, call, processor, self.inputs)
        })?;
        Ok(self.keep(guest, reply)?.flatten())
    }

    /// `None` if a handler passes.
    fn by_recipe(&mut self, recipe: &Recipe, slots: &[usize]) -> Result<Option<Craft>, NoPlan> {
        let mut craft = resolve(recipe, slots, self.inputs, &mut self.random)?;
        for handler in [&recipe.handler, &self.kind.outfit.handler].into_iter().flatten() {
            let Some(guest) = self.guests.places[handler.mod_index] else { continue };
            let call = self.call(guest);
            let reply = self.guests.enter(guest, self.state, Some(self.machine), |guest| {
                guest.handle(self.catalog, call, handler, recipe.id(), self.inputs, &craft)
            })?;
            match self.keep(guest, reply)? {
                None => return Ok(None),
                Some(Amendment::Keep) => {}
                Some(Amendment::Replace(other)) => craft = other,
                Some(Amendment::Refuse(reason)) => {
                    let mod_id = self.guests.running[guest].info().id();
                    return Err(RuntimeError::vetoed(mod_id, reason, None).into());
                }
            }
        }
        Ok(Some(craft))
    }
}
