//! A machine's job as time passes, and as its supply and its speed change.

use std::borrow::Cow;
use std::num::NonZeroU32;
use std::sync::Arc;

use super::equipment::Equipment;
use super::job::{Job, JobDetails};
use super::machine::MachineState;
use super::tanks::Tanks;
use super::work::{ONE, Pace, Stretch, Work};
use crate::catalog::{Catalog, Machine};
use crate::runtime::stop::Stop;
use crate::value::{Id, NamedStack, Quantity, Stack};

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
        if self.work().is_some()
            && let (Some(job), equipment) = self.job_and_equipment()
            && let JobDetails { recipe, work: Some(work), .. } = job.details_mut()
        {
            let earned = work.catch_up(&mut equipment.tanks, now);
            earn(equipment, recipe.as_ref(), earned);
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
        if self.job().is_none_or(|job| job.is_done() || job.is_due(now)) {
            return;
        }
        let (Some(job), equipment) = self.job_and_equipment() else { return };
        let pace = equipment.pace(catalog, kind, job.recipe().and_then(|id| catalog.recipe(id.as_str())));
        if job.work().is_none() && pace == Pace::PLAIN && !equipment.is_paused {
            return;
        }
        let (ticks, elapsed) = (job.done_at().saturating_sub(job.started_at), now.saturating_sub(job.started_at));
        let JobDetails { work, inputs, outputs, .. } = job.details_mut();
        let work = work.get_or_insert_with(|| {
            let work = Work::new(ticks, pace, now);
            Box::new(Work { done: elapsed.saturating_mul(ONE).min(work.total), ..work })
        });
        (work.pace, work.until) = (pace, now);
        if !equipment.is_paused && work.left() > 0 {
            for stack in equipment.burn_for(work, catalog, kind) {
                // It comes out whether the job is finished or cancelled.
                add_stack(outputs, &stack);
                add_stack(inputs, &stack);
            }
            work.until = now.saturating_add(work.affordable_ticks(&equipment.tanks, kind.tanks()));
        }
        let done_at = now.saturating_add(work.ticks_left());
        job.set_done_at(done_at);
    }

    /// What keeps its job from going on. For after [`catch_up`](Self::catch_up).
    pub(crate) fn obstacle(&self, kind: &Machine) -> Option<Stop> {
        let work = self.work().filter(|work| work.left() > 0 && work.until == work.since)?;
        let equipment = self.equipment()?;
        // Only an update that has not been reconciled could leave it with no reason.
        Some(if equipment.is_paused {
            Stop::Paused
        } else {
            work.obstacle(&equipment.tanks, kind.tanks()).unwrap_or(Stop::NoRoom)
        })
    }

    /// Does work that the job before had no use for, so that a speed which does not divide a job's time loses nothing.
    pub(crate) fn start_ahead(&mut self, kind: &Machine, spare: u64) {
        let (Some(job), equipment) = self.job_and_equipment() else { return };
        let JobDetails { recipe, work: Some(work), .. } = job.details_mut() else { return };
        let spare = spare.min(work.total.saturating_mul(MAX_CRAFTS_A_TICK - 1));
        let stretch = Stretch { work: spare.min(work.total), ticks: 0 };
        if work.can_do(&equipment.tanks, kind.tanks(), stretch) {
            let earned = work.advance(&mut equipment.tanks, stretch);
            earn(equipment, recipe.as_ref(), earned);
            work.spare = spare - stretch.work;
        }
    }

    /// From here on the job is its outputs and yields, with the free crafts that upgrades have earned.
    pub(crate) fn end_job(&mut self, now: u64) {
        self.catch_up(now);
        let Some(job) = self.job.as_mut().filter(|job| !job.is_done()).map(Job::details_mut) else { return };
        (job.is_done, job.is_unannounced, job.inputs) = (true, true, Vec::new());
        if job.work.is_some() {
            self.pay_bonus();
        }
    }

    fn pay_bonus(&mut self) {
        let (Some(job), equipment) = self.job_and_equipment() else { return };
        let JobDetails { recipe, outputs, work: Some(work), .. } = job.details_mut() else { return };
        work.needs.clear();
        let bonus = equipment.bonus.as_mut().filter(|(earned_on, _)| Some(earned_on) == recipe.as_ref());
        let Some((_, bonus)) = bonus else { return };
        let Some(free) = NonZeroU32::new((*bonus / ONE) as u32) else { return };
        *bonus %= ONE;
        for stack in std::mem::take(&mut work.bonus_outputs) {
            add_stack(outputs, &NamedStack { count: stack.count.saturating_mul(free), ..stack });
        }
        for (tank, thing) in std::mem::take(&mut work.bonus_yields) {
            work.yields.push((tank, thing.with_amount(thing.amount.saturating_mul(free.get().into()))));
        }
    }

    /// Moves what fits of a finished job into `outputs` and its tanks, and says whether the machine is then free.
    pub(crate) fn deliver(&mut self, catalog: &Catalog, kind: &Machine, outputs: &mut [Option<Stack>]) -> bool {
        let Some(mut job) = self.job.take() else { return true };
        let details = job.details_mut();
        details.outputs.retain_mut(|named| {
            let rest = catalog.add_to_slots(outputs, &catalog.resolve_stack(named));
            rest.map(|rest| named.count = rest.count).is_some()
        });
        if let Some((work, equipment)) = details.work.as_mut().zip(self.existing_equipment()) {
            work.yields.retain_mut(|(name, thing)| {
                pour(&mut equipment.tanks, kind, name, thing);
                thing.amount > 0
            });
        }
        let is_free = details.outputs.is_empty() && details.work.as_ref().is_none_or(|work| work.yields.is_empty());
        self.job = (!is_free).then_some(job);
        is_free
    }

    /// Ends the job at once, and gives the items that it [held](Job::held). What it took from tanks, or has
    /// made for them, goes there even above their capacity, unless they have come to hold something else.
    pub(crate) fn cancel_job(&mut self, now: u64) -> Vec<NamedStack> {
        if self.job().is_some_and(|job| job.is_due(now)) {
            self.end_job(now);
        }
        self.catch_up(now);
        let Some(job) = self.job.take() else { return Vec::new() };
        if let Some((work, equipment)) = job.work().zip(self.existing_equipment()) {
            let held = if job.is_done() { &work.yields } else { &work.needs };
            held.iter().for_each(|(tank, thing)| _ = equipment.tanks.add(tank, thing));
            // Or starting and cancelling would earn free crafts for no inputs.
            equipment.bonus.take_if(|_| !job.is_done());
        }
        job.held().to_vec()
    }

    /// The same, with all that lies in its slot groups.
    pub(super) fn empty(&mut self, now: u64) -> Vec<NamedStack> {
        let mut held = self.cancel_job(now);
        if let Some(equipment) = self.existing_equipment() {
            held.extend(std::mem::take(&mut equipment.groups).into_values().flatten().flatten());
        }
        held
    }
}

/// Moves what fits of a yield into its tank.
fn pour(tanks: &mut Tanks, kind: &Machine, name: &Arc<str>, thing: &mut Quantity) {
    // If an update has taken the tank away, what is in it can still be drained, and the machine is not stuck.
    let tank = kind.tanks().iter().find(|tank| tank.name == *name && tank.accepts(thing));
    let amount = tank.map_or(thing.amount, |tank| tanks.room(tank, thing).min(thing.amount));
    if tanks.add(name, &thing.with_amount(amount)) {
        thing.amount -= amount;
    }
}
