//! A machine's job as time passes, and as its supply and its speed change.

use std::borrow::Cow;
use std::num::NonZeroU32;

use super::equipment::Equipment;
use super::machine::MachineState;
use super::work::{ONE, Pace, Stretch, Work};
use crate::catalog::{Catalog, Machine};
use crate::runtime::stop::Stop;
use crate::value::{Id, NamedStack};

/// However fast a machine is.
const MAX_CRAFTS_A_TICK: u64 = 100;

fn add_stack(stacks: &mut Vec<NamedStack>, stack: &NamedStack) {
    let like = stacks.iter_mut().find(|held| held.item == stack.item && held.data == stack.data);
    match like.and_then(|held| Some((held.count.checked_add(stack.count.get())?, held))) {
        Some((count, held)) => held.count = count,
        None => stacks.push(stack.clone()),
    }
}

fn earn(equipment: &mut Equipment, recipe: Option<&Id>, earned: u64) {
    if let Some(recipe) = recipe.filter(|_| earned > 0) {
        // What was earned on a cheap recipe is not paid out on a costly one.
        let before = equipment.bonus.take().filter(|(id, _)| id == recipe).map_or(0, |(_, bonus)| bonus);
        equipment.bonus = Some((recipe.clone(), before.saturating_add(earned)));
    }
}

impl MachineState {
    /// Brings the job and the tanks up to `now`. Nothing about either may change without this.
    pub(crate) fn catch_up(&mut self, now: u64) {
        if let Some(job) = &mut self.job
            && let Some(work) = &mut job.work
        {
            let equipment = self.equipment.get_or_insert_default();
            let earned = work.catch_up(&mut equipment.tanks, now);
            earn(equipment, job.recipe.as_ref(), earned);
        }
    }

    /// As it is at `now`, for reading.
    pub(crate) fn as_of(&self, now: u64) -> Cow<'_, Self> {
        let mut machine = Cow::Borrowed(self);
        if self.work().is_some_and(|work| work.since < work.until.min(now)) {
            machine.to_mut().catch_up(now);
        }
        machine
    }

    /// Works out how long the job can go on from `now`, burning fuel if it must. For after [`catch_up`](Self::catch_up).
    pub(crate) fn look_ahead(&mut self, catalog: &Catalog, kind: &Machine, now: u64) {
        let Some(job) = self.job.as_mut().filter(|job| !job.is_done && !job.is_due(now)) else { return };
        let equipment = self.equipment.get_or_insert_default();
        let pace = equipment.pace(catalog, kind, job.recipe.as_ref().and_then(|id| catalog.recipe(id.as_str())));
        if job.work.is_none() && pace == Pace::PLAIN && !equipment.is_paused {
            return;
        }
        let work = job.work.get_or_insert_with(|| {
            let work = Work::new(job.done_at.saturating_sub(job.started_at), pace, now);
            Box::new(Work { done: now.saturating_sub(job.started_at).saturating_mul(ONE).min(work.total), ..work })
        });
        (work.pace, work.until) = (pace, now);
        if !equipment.is_paused && work.left() > 0 {
            for stack in equipment.burn_for(work, catalog, kind) {
                // It comes out whether the job is finished or cancelled.
                add_stack(&mut job.outputs, &stack);
                add_stack(&mut job.inputs, &stack);
            }
            work.until = now.saturating_add(work.affordable_ticks(&equipment.tanks, kind.tanks()));
        }
        job.done_at = now.saturating_add(work.ticks_left());
    }

    /// What keeps its job from going on. For after [`catch_up`](Self::catch_up).
    pub(crate) fn obstacle(&self, kind: &Machine) -> Option<Stop> {
        let work = self.work().filter(|work| work.left() > 0 && work.until == work.since)?;
        let equipment = self.equipment.as_ref()?;
        // Only an update that has not been reconciled could leave it with no reason.
        Some(if equipment.is_paused {
            Stop::Paused
        } else {
            work.obstacle(&equipment.tanks, kind.tanks()).unwrap_or(Stop::NoRoom)
        })
    }

    /// Does work that the job before had no use for, so that a speed which does not divide a job's time loses nothing.
    pub(crate) fn start_ahead(&mut self, kind: &Machine, spare: u64) {
        let (Some(job), Some(equipment)) = (&mut self.job, &mut self.equipment) else { return };
        let Some(work) = &mut job.work else { return };
        let spare = spare.min(work.total.saturating_mul(MAX_CRAFTS_A_TICK - 1));
        let stretch = Stretch { work: spare.min(work.total), ticks: 0 };
        if work.can_do(&equipment.tanks, kind.tanks(), stretch) {
            let earned = work.advance(&mut equipment.tanks, stretch);
            earn(equipment, job.recipe.as_ref(), earned);
            work.spare = spare - stretch.work;
        }
    }

    /// From here on the job is its outputs and yields, with the free crafts that upgrades have earned.
    pub(crate) fn end_job(&mut self, now: u64) {
        self.catch_up(now);
        let Some(job) = self.job.as_mut().filter(|job| !job.is_done) else { return };
        (job.is_done, job.is_unannounced, job.inputs) = (true, true, Vec::new());
        let Some(work) = &mut job.work else { return };
        work.needs.clear();
        let bonus = self.equipment.as_mut().and_then(|equipment| equipment.bonus.as_mut());
        let Some((_, bonus)) = bonus.filter(|(recipe, _)| Some(recipe) == job.recipe.as_ref()) else { return };
        let Some(free) = NonZeroU32::new((*bonus / ONE) as u32) else { return };
        *bonus %= ONE;
        for stack in std::mem::take(&mut work.bonus_outputs) {
            add_stack(&mut job.outputs, &NamedStack { count: stack.count.saturating_mul(free), ..stack });
        }
        for (tank, thing) in std::mem::take(&mut work.bonus_yields) {
            work.yields.push((tank, thing.with_amount(thing.amount.saturating_mul(free.get().into()))));
        }
    }

    /// Ends the job at once, and gives the items that it [held](super::Job::held). What it took from tanks, or has
    /// made for them, goes there even above their capacity, unless they have come to hold something else.
    pub(crate) fn cancel_job(&mut self, now: u64) -> Vec<NamedStack> {
        if self.job().is_some_and(|job| job.is_due(now)) {
            self.end_job(now);
        }
        self.catch_up(now);
        let Some(job) = self.job.take() else { return Vec::new() };
        if let Some((work, equipment)) = job.work.as_ref().zip(self.equipment.as_mut()) {
            let held = if job.is_done { &work.yields } else { &work.needs };
            held.iter().for_each(|(tank, thing)| _ = equipment.tanks.add(tank, thing));
        }
        if job.is_done { job.outputs } else { job.inputs }
    }
}
