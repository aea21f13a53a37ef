//! Guests of different mods that plan at the same time.
//!
//! Each plans for its own machines, in their order, on copies of their slots. It stops after the first plan that writes
//! to storage, which the next might read. So it gets exactly the calls that it would get on one thread.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::error::ModStatus;
use super::slot_source::{MachineSlots, SlotSource};
use super::state::{Context, MachineState, Place, State, Wait};
use super::stepping::Forecast;
use super::{Guests, Runtime};
use crate::catalog::Catalog;
use crate::value::{Few, HashMap, Stack};

/// A machine that is due, with a copy of its slots.
struct Task {
    place: Place,
    inputs: Few<Option<Stack>>,
    outputs: Few<Option<Stack>>,
    context: Context,
}

/// The forecasts that a tick has yet to use.
#[derive(Default)]
pub(super) struct Forecasts {
    by_place: HashMap<Place, (Arc<str>, Forecast)>,
    /// How many are each mod's.
    counts: HashMap<Arc<str>, usize>,
}

impl Forecasts {
    pub fn is_empty(&self) -> bool {
        self.by_place.is_empty()
    }

    /// Whether the wait was over when the mod came to its next forecast, though it may no longer be now.
    pub fn were_made_despite(&self, wait: &Wait) -> bool {
        self.counts.get(wait.mod_id()).is_some_and(|&count| count > 0)
    }

    pub fn take(&mut self, place: Place) -> Option<Forecast> {
        let (mod_id, forecast) = self.by_place.remove(&place)?;
        self.counts.entry(mod_id).and_modify(|count| *count -= 1);
        Some(forecast)
    }
}

/// The machine as it will be when it decides on its next craft, if it gets that far.
fn when_free(
    catalog: &Catalog,
    machine: &MachineState,
    outputs: &mut [Option<Stack>],
    now: u64,
) -> Option<MachineState> {
    let kind = machine.kind(catalog).filter(|kind| kind.is_automatic())?;
    if machine.job().is_some_and(|job| !job.is_done() && !job.is_due(now)) {
        return None;
    }
    let mut machine = machine.clone();
    machine.end_job(now);
    machine.deliver(catalog, kind, outputs).then_some(machine)
}

impl Guests {
    /// Takes one guest out, as the only one of its own set. A double keeps its place meanwhile.
    fn take_lane(&mut self, guest: usize) -> Self {
        let mut lane = Self::new(self.catalog.clone());
        let double = self.running[guest].double();
        lane.add(self.mod_indices[guest], std::mem::replace(&mut self.running[guest], double));
        Self { phase: self.phase, veto: self.veto.clone(), ..lane }
    }

    /// For such a set. `guest` is its guest's place among all.
    fn run_lane(&mut self, state: &State, guest: usize, tasks: Vec<Task>) -> Vec<(Place, Forecast)> {
        let (catalog, mut forecasts) = (self.catalog.clone(), Vec::new());
        for Task { place, inputs, mut outputs, context } in tasks {
            let Some(machine) = state.machine_at(place).filter(|machine| machine.orders().is_empty()) else { break };
            if !self.may_call(0) || self.running[0].status() != ModStatus::Running {
                break;
            }
            let Some(machine) = when_free(&catalog, machine, &mut outputs, state.current_tick()) else { continue };
            let mut decision = self.decide(&catalog, state, &machine, &inputs, &context);
            let mut has_written = false;
            for (writer, effects) in decision.iter_mut().flatten().flat_map(|writes| &mut writes.storage) {
                *writer = guest;
                has_written |= effects.iter().any(|changes| !changes.is_empty() || !changes.events.is_empty());
            }
            forecasts.push((place, Forecast { inputs, decision }));
            if has_written {
                break;
            }
        }
        forecasts
    }
}

impl Runtime {
    /// `places` are machines that are due, in their order.
    pub(super) fn forecast(
        &mut self,
        state: &State,
        source: &mut impl SlotSource,
        places: impl Iterator<Item = Place>,
    ) -> Forecasts {
        let mut by_guest = BTreeMap::<usize, Vec<_>>::new();
        for (place, machine) in places.filter_map(|place| Some((place, state.machine_at(place)?))) {
            let guest = machine.setup().kind_in(&self.catalog).and_then(|kind| self.reaches[kind].lane);
            guest.into_iter().for_each(|guest| by_guest.entry(guest).or_default().push((place, &machine.key)));
        }
        let mut forecasts = Forecasts::default();
        if by_guest.len() < 2 {
            return forecasts;
        }

        let mut lanes = Vec::new();
        for (guest, machines) in by_guest {
            let copy = |(place, key)| {
                let MachineSlots { inputs, outputs, context } = source.slots(key)?;
                Some(Task {
                    place,
                    inputs: (&*inputs).into(),
                    outputs: (&*outputs).into(),
                    context: context.by_itself(),
                })
            };
            lanes.push((guest, machines.into_iter().filter_map(copy).collect(), self.guests.take_lane(guest)));
        }
        let run = |(guest, tasks, mut lane): (usize, _, Guests)| (guest, lane.run_lane(state, guest, tasks), lane);
        for (guest, made, mut lane) in lanes.into_par_iter().with_max_len(1).map(run).collect::<Vec<_>>() {
            std::mem::swap(&mut self.guests.running[guest], &mut lane.running[0]);
            let mod_id = &self.guests.running[guest].info().id;
            forecasts.counts.insert(mod_id.clone(), made.len());
            forecasts.by_place.extend(made.into_iter().map(|(place, forecast)| (place, (mod_id.clone(), forecast))));
        }
        forecasts
    }
}
