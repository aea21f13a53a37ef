//! A tick on many threads.
//!
//! The machines that are due are taken in batches. Threads turn over the slots of those that follow a routine, and guests
//! plan in their [lanes](super::lanes). Then one thread goes through the batch in order, as a plain tick does, and uses
//! what has been prepared. So nothing depends on the threads.

use std::ops::Range;
use std::time::Instant;

use rayon::prelude::*;

use super::Runtime;
use super::key::MachineKey;
use super::pacing::TickLimit;
use super::slot_source::{SlotSource, SplitSlots};
use super::state::{Due, JobDetails, MANY, MachineState, READ_AHEAD, State};
use super::stepping::{TickEvent, report_repeats};
use super::tick::{Ticked, Ticking};

const MAX_PARTS: usize = 1024;
/// Under a deadline, batches start at this size and double while they are quick.
const FIRST_BATCH: usize = 64;

/// A machine that may follow its routine, with its number in the batch.
type Candidate<'a> = (usize, (&'a MachineState, &'a JobDetails));

/// What one chunk of a batch has.
struct Sorted<'a> {
    by_part: Vec<Vec<Candidate<'a>>>,
    others: Vec<usize>,
}

struct Batch {
    dues: Vec<Due>,
    /// These two are only of those that follow a routine: the key, and the ticks that the job takes.
    keys: Vec<MachineKey>,
    ticks: Vec<u32>,
    /// The numbers of the machines whose slots have not been turned over, rising.
    others: Vec<usize>,
}

impl Batch {
    /// The stretches of machines whose slots have been.
    fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = [0].into_iter().chain(self.others.iter().map(|other| other + 1));
        let ends = self.others.iter().copied().chain([self.dues.len()]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|run| !run.is_empty())
    }

    fn record(&self, run: Range<usize>, state: &mut State, events: &mut Vec<TickEvent>) {
        let (dues, keys, ticks) = (&self.dues[run.clone()], &self.keys[run.clone()], &self.ticks[run]);
        let (mut restart, mut report) = (|| state.repeat_jobs(dues, keys, ticks), || report_repeats(events, keys));
        // The events stay on this thread, which is going to read them.
        if dues.len() < MANY {
            (report(), restart())
        } else {
            rayon::join(report, restart)
        };
    }
}

impl Runtime {
    /// A [`tick_within`](Self::tick_within) that uses the threads of rayon's current pool. Its results and events are
    /// exactly those of one thread, as long as no two machines share a slot.
    ///
    /// Machines that repeat a plain recipe work at the same time, and so do the guests of different mods. The game's
    /// functions and its veto may be called on any of the threads, and a machine's slots may be asked for twice. It
    /// works in batches, and finishes the one that it is in when a deadline passes. With [`TickLimit::Steps`] it uses one thread.
    pub fn tick_in_parallel<S: SplitSlots>(&mut self, state: &mut State, machines: &mut S, limit: TickLimit) -> Ticked {
        // What a batch has prepared cannot be put off, so a batch could not stop after exactly so many steps.
        if matches!(limit, TickLimit::Steps(_)) {
            return self.tick_within(state, machines, limit);
        }
        self.run_tick(state, machines, limit, Self::run_batches)
    }

    fn run_batches<S: SplitSlots>(&mut self, ticking: &mut Ticking<'_, S>, tick: u64) -> bool {
        let deadline = if let TickLimit::Deadline(at) = ticking.pacer.limit() { Some(at) } else { None };
        let mut size = deadline.map_or(usize::MAX, |_| FIRST_BATCH);
        loop {
            let (began, dues) =
                (Instant::now(), ticking.state.next_few_due(size, tick, |wait| self.guests.is_over(wait)));
            if dues.is_empty() {
                return true;
            }
            if !ticking.pacer.has_time() {
                return false;
            }
            let batch = self.turn_batch_over(ticking.state, ticking.source, dues);
            if !self.run_batch(ticking, tick, &batch) {
                return false;
            }
            let left = deadline.map(|at| at.saturating_duration_since(Instant::now()));
            size = match left {
                Some(left) if began.elapsed() * 2 > left => FIRST_BATCH.max(size / 2),
                Some(left) if began.elapsed() * 8 < left => size.saturating_mul(2),
                _ => size,
            };
        }
    }

    fn turn_batch_over(&self, state: &State, source: &mut impl SplitSlots, dues: Vec<Due>) -> Batch {
        let (mut keys, mut ticks) = (vec![MachineKey::Number(0); dues.len()], vec![0; dues.len()]);
        let chunks = dues.par_chunks(MANY).zip(keys.par_chunks_mut(MANY).zip(ticks.par_chunks_mut(MANY))).enumerate();
        let sorted: Vec<_> =
            chunks.map(|(chunk, (dues, notes))| self.sort_chunk(state, source, chunk * MANY, dues, notes)).collect();

        let candidates_of = |part: usize| sorted.iter().filter_map(move |chunk| chunk.by_part.get(part)).flatten();
        let mut others: Vec<usize> = sorted.iter().flat_map(|chunk| &chunk.others).copied().collect();
        let (parts, named) = (source.parts(), sorted.iter().map(|chunk| chunk.by_part.len()).max().unwrap_or(0));
        others.extend((parts.len()..named).flat_map(candidates_of).map(|(number, _)| number));
        others.par_extend(parts.into_par_iter().enumerate().flat_map_iter(|(part, mut slots)| {
            let (mut failed, mut ahead) = (Vec::new(), candidates_of(part).skip(READ_AHEAD));
            for &(number, job) in candidates_of(part) {
                let mut slots = slots.slots(&keys[number]);
                if let Some((slots, &(later, _))) = slots.as_ref().zip(ahead.next()) {
                    dues[later].read_slots_ahead(slots.address());
                }
                if !slots.as_mut().is_some_and(|slots| self.turn_over(state, job, slots)) {
                    failed.push(number);
                }
            }
            failed
        }));
        others.sort();
        Batch { dues, keys, ticks, others }
    }

    fn sort_chunk<'a>(
        &self,
        state: &'a State,
        source: &impl SplitSlots,
        first: usize,
        dues: &[Due],
        (keys, ticks): (&mut [MachineKey], &mut [u32]),
    ) -> Sorted<'a> {
        let mut sorted = Sorted { by_part: Vec::new(), others: Vec::new() };
        for (index, (&Due { place, .. }, key)) in dues.iter().zip(keys).enumerate() {
            dues.get(index + READ_AHEAD).into_iter().for_each(|later| state.read_ahead(later.place));
            let due = state.machine_at(place).and_then(|machine| {
                let job = self.due_routine(machine, state.current_tick())?;
                Some((source.part_of(&machine.key).filter(|&part| part < MAX_PARTS)?, (machine, job)))
            });
            let Some((part, job)) = due else {
                sorted.others.push(first + index);
                continue;
            };
            (*key, ticks[index]) = (job.0.key.clone(), job.1.ticks as u32);
            if part >= sorted.by_part.len() {
                sorted.by_part.resize_with(part + 1, Vec::new);
            }
            sorted.by_part[part].push((first + index, job));
        }
        sorted
    }

    /// Takes about as many steps as the batch has machines, and all that have been prepared. Says whether it had the time.
    fn run_batch<S: SlotSource>(&mut self, ticking: &mut Ticking<'_, S>, tick: u64, batch: &Batch) -> bool {
        let Ticking { state, source, pacer, events, .. } = ticking;
        let mut forecasts = self.forecast(state, *source, batch.others.iter().map(|&number| batch.dues[number].place));
        let (mut runs, mut others_left) = (batch.runs().peekable(), batch.others.len());
        while let Some(place) =
            state.next_due(tick, |wait| forecasts.were_made_despite(wait) || self.guests.is_over(wait))
        {
            if let Some(run) = runs.next_if(|run| batch.dues[run.start].place == place) {
                pacer.count(run.len());
                batch.record(run, state, events);
                continue;
            }
            if runs.peek().is_some() || !forecasts.is_empty() {
                pacer.count(1);
            } else if others_left == 0 {
                break;
            } else if !pacer.may_step() {
                return false;
            }
            others_left = others_left.saturating_sub(1);
            match forecasts.take(place).zip(state.machine_at(place).map(|machine| machine.key.clone())) {
                Some((forecast, key)) => self.look_at(state, key.clone(), source.slots(&key), Some(forecast), events),
                None => self.visit(state, *source, place, events),
            };
        }
        true
    }
}
