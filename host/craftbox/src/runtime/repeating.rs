//! Machines that make the same thing again and again, with no mod involved.
//!
//! Their jobs carry a [`Routine`], which says what the slots must hold for the next craft to be the same as the last.
//! While they do, a tick neither matches nor plans. The result is exactly that of planning.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;

use super::game_veto::Attempt;
use super::identity::IdentityId;
use super::plan::Writes;
use super::recipe_craft::{resolve, settle};
use super::slot_source::MachineSlots;
use super::state::{Equipment, JobDetails, MachineState, Portion, Products, Routine, Setup, State, Stream};
use super::{Runtime, candidates, kept};
use crate::catalog::Machine;
use crate::value::{HashMap, ItemId, Stack, Usage};

/// Past this many, all are forgotten and worked out again as they are needed.
const MAX_KNOWN: usize = 100_000;

/// All that decides what a machine makes, when its counts are high enough.
#[derive(PartialEq, Eq, Hash)]
struct Situation {
    setup: Arc<Setup>,
    actor: Option<IdentityId>,
    items: SmallVec<[Option<ItemId>; 9]>,
}

pub(super) struct Routines {
    /// Tells these from the routines of any other runtime.
    runtime: u64,
    known: HashMap<Situation, Option<Arc<JobDetails>>>,
}

impl Routines {
    pub fn new() -> Self {
        static LAST: AtomicU64 = AtomicU64::new(0);
        Self { runtime: LAST.fetch_add(1, Relaxed), known: HashMap::default() }
    }
}

impl Runtime {
    /// The details of a job that has ended, if it has a routine of this runtime's.
    #[inline]
    pub(super) fn due_routine<'m>(&self, machine: &'m MachineState, now: u64) -> Option<&'m JobDetails> {
        let job = machine.job().filter(|job| job.done_at() <= now)?;
        job.details().routine.as_ref().filter(|routine| routine.runtime == self.routines.runtime).map(|_| job.details())
    }

    /// Delivers such a job and takes the inputs for the same again, if nothing speaks against that. If so,
    /// [`State::repeat_job`] must follow.
    #[inline]
    pub(super) fn turn_over(
        &self,
        state: &State,
        (machine, job): (&MachineState, &JobDetails),
        slots: &mut MachineSlots<'_>,
    ) -> bool {
        let Some(routine) = job.routine.as_deref().filter(|_| job.actor == slots.context.own_actor()) else {
            return false;
        };
        let is_allowed = || {
            let (recipe, position) = (&self.catalog.recipes()[routine.recipe], slots.context.position);
            let attempt =
                Attempt { recipe, key: machine.key(), machine: machine.machine_id(), actor: job.actor, position };
            state.may_make(job.actor, recipe) && self.guests.veto.as_ref().is_none_or(|veto| veto(attempt).is_ok())
        };
        let needs_leave = routine.is_closed || self.guests.veto.is_some();
        (!needs_leave || is_allowed()) && routine.turn_over(&self.catalog, slots.inputs, slots.outputs)
    }

    /// The job that `writes` would start in an automatic machine, with a routine, if it can have one.
    pub(super) fn routine_job(
        &mut self,
        machine: &MachineState,
        inputs: &[Option<Stack>],
        actor: Option<IdentityId>,
        writes: &Writes,
    ) -> Option<Arc<JobDetails>> {
        let place = machine.setup().kind_in(&self.catalog)?;
        let kind = &self.catalog.machines()[place];
        let is_bare = kind.outfit.is_empty() && machine.equipment().is_none_or(|own| *own == Equipment::default());
        if writes.ticks == 0
            || writes.is_random
            || !is_bare
            || kind.processor().is_some()
            || self.reaches[place].is_hooked
        {
            return None;
        }
        let items = inputs.iter().map(|slot| slot.as_ref().map(Stack::item)).collect();
        let situation = Situation { setup: machine.setup().clone(), actor, items };
        let job = self.routines.known.get(&situation).cloned().unwrap_or_else(|| {
            let job = self.work_out(self.catalog.machines().get(place)?, machine, &situation).map(Arc::new);
            if self.routines.known.len() >= MAX_KNOWN {
                self.routines.known.clear();
            }
            self.routines.known.insert(situation, job.clone());
            job
        });
        job.filter(|job| job.recipe == writes.recipe && job.routine.as_ref().is_some_and(|own| own.suits(inputs)))
    }

    /// It plans with endless stacks. Smaller ones meet fewer recipes in fewer ways, so as long as they meet this one in this
    /// way, it still wins.
    fn work_out(&self, kind: &Machine, machine: &MachineState, situation: &Situation) -> Option<JobDetails> {
        let catalog = &self.catalog;
        let inputs: Vec<_> = situation.items.iter().map(|item| Stack::new((*item)?, u32::MAX)).collect();
        let candidates = candidates::find(catalog, kind, machine, &inputs, false).ok()?;
        let (recipe, places) = candidates.first().map(|first| (first.recipe, first.slots()))?;
        let has_amounts = !recipe.needs().is_empty()
            || !recipe.draws().is_empty()
            || !recipe.yields().is_empty()
            || !recipe.gives().is_empty();
        let wears = recipe.ingredients().iter().any(|each| matches!(each.usage(), Usage::Wear(_)));
        let mut random = Stream::default();
        let mut craft = resolve(recipe, &places, &inputs, &mut random).ok()?;
        if has_amounts || wears || random.was_drawn || candidates.iter().any(|each| each.recipe.handler.is_some()) {
            return None;
        }

        let mut portions: Box<[_]> =
            situation.items.iter().map(|item| item.map(|item| Portion { item, least: 1, taken: 0 })).collect();
        for (ingredient, &slot) in recipe.ingredients().iter().zip(&places) {
            let portion = portions[slot].as_mut()?;
            portion.least = ingredient.count();
            portion.taken = if ingredient.usage() == Usage::Consume { ingredient.count() } else { 0 };
        }
        kept::strip_forged(&mut craft.produce, &inputs);
        let settlement = settle(catalog, craft, Some((recipe, &places)), &inputs);
        let named = |stacks: &[Stack]| Vec::from_iter(stacks.iter().map(|stack| catalog.name_stack(stack)));
        let (id, outputs) = (Some(recipe.id().clone()), named(&settlement.outputs));
        let routine = Routine {
            runtime: self.routines.runtime,
            recipe: catalog.recipes().element_offset(recipe)?,
            is_closed: recipe.is_closed(),
            portions,
            outputs: outputs.iter().map(|stack| catalog.resolve_stack(stack)).collect(),
            slot_limit: settlement.outputs.first().map_or(0, |first| catalog.slot_limit(first)),
            products: Arc::new(Products { recipe: id.clone(), items: outputs.clone(), amounts: Vec::new() }),
        };
        Some(JobDetails {
            recipe: id,
            actor: situation.actor,
            ticks: recipe.ticks().into(),
            inputs: named(&settlement.taken),
            outputs,
            routine: Some(Arc::new(routine)),
            ..JobDetails::default()
        })
    }
}
