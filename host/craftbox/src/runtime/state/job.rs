//! A craft that takes time.

use std::sync::Arc;

use super::products::Products;
use super::routine::Routine;
use super::work::Work;
use crate::runtime::identity::IdentityId;
use crate::value::{Id, NamedStack};

/// A craft that has been committed, and has not yet delivered everything.
#[derive(Debug, Clone)]
pub struct Job {
    pub(crate) started_at: u64,
    details: Arc<JobDetails>,
}

/// All of a job but its start. Machines that repeat the same craft share one copy.
#[derive(Debug, Clone, Default)]
pub(crate) struct JobDetails {
    pub recipe: Option<Id>,
    pub actor: Option<IdentityId>,
    /// From its start to its end.
    pub ticks: u64,
    /// Whether it has been seen to be done. From then on `inputs` is empty.
    pub is_done: bool,
    /// It ended while its machine was out of reach, and the `after-craft` hooks have yet to hear of it.
    pub is_unannounced: bool,
    pub inputs: Vec<NamedStack>,
    pub outputs: Vec<NamedStack>,
    /// Without this, it runs at speed 1 and nothing can hold it up.
    pub work: Option<Box<Work>>,
    /// How to follow it with the same again. Any change to the job or its machine takes this away. Not stored.
    pub routine: Option<Arc<Routine>>,
}

impl Job {
    pub(crate) fn new(started_at: u64, details: impl Into<Arc<JobDetails>>) -> Self {
        Self { started_at, details: details.into() }
    }

    #[inline]
    pub(crate) fn details(&self) -> &JobDetails {
        &self.details
    }

    pub(crate) fn details_mut(&mut self) -> &mut JobDetails {
        let details = Arc::make_mut(&mut self.details);
        details.routine = None;
        details
    }

    pub(crate) fn work(&self) -> Option<&Work> {
        self.details.work.as_deref()
    }

    pub(crate) fn work_mut(&mut self) -> Option<&mut Work> {
        self.work()?;
        self.details_mut().work.as_deref_mut()
    }

    pub(crate) fn set_done_at(&mut self, done_at: u64) {
        self.details_mut().ticks = done_at.wrapping_sub(self.started_at);
    }

    pub(crate) fn is_due(&self, now: u64) -> bool {
        let ends = self.work().is_none_or(|work| work.until - work.since >= work.ticks_left());
        !self.is_done() && self.done_at() <= now && ends
    }

    /// The tick at which it ends, or runs out of something.
    pub(crate) fn next_change(&self) -> u64 {
        self.work().filter(|_| !self.is_done()).map_or(self.done_at(), |work| work.until)
    }

    /// For a job that has just ended.
    pub(crate) fn products(&self) -> Products {
        let amounts = self.work().map(Work::amounts_made).unwrap_or_default();
        Products { recipe: self.details.recipe.clone(), items: self.details.outputs.clone(), amounts }
    }

    /// Its recipe; `None` if a processor planned it.
    pub fn recipe(&self) -> Option<&Id> {
        self.details.recipe.as_ref()
    }

    /// The tick at which it started.
    pub fn started_at(&self) -> u64 {
        self.started_at
    }

    /// The tick at which its time is up, unless it has to wait or its speed changes. See
    /// [`Runtime::status`](crate::Runtime::status) for how far it has got.
    #[inline]
    pub fn done_at(&self) -> u64 {
        self.started_at.wrapping_add(self.details.ticks)
    }

    /// Whether its time is up, so that it only waits for room.
    pub fn is_done(&self) -> bool {
        self.details.is_done
    }

    /// What breaking the machine would yield: the inputs until the job is done, and from then on
    /// the outputs that it has not delivered. So a roll stays hidden while it can be undone.
    ///
    /// A job that gives something as it goes has burnt its inputs from the start, and holds only what they leave.
    pub fn held(&self) -> &[NamedStack] {
        if self.is_done() { &self.details.outputs } else { &self.details.inputs }
    }
}
