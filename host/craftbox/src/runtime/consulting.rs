//! Calls during which other mods run, and who pays for those.
//!
//! The outermost such call opens a tab. All fuel that is used until it closes comes out of that mod's budget, so that no
//! mod can use up another's by having it asked again and again.

use super::Guests;
use super::error::RuntimeError;
use super::sandbox::outside::{Outside, lend};
use super::sandbox::{Call, Guest, Tab};
use super::state::{Effects, MachineState, State};
use crate::catalog::{Callback, Catalog};
use crate::value::Data;

/// What the other mods may still do for one call.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// What the tab may reach.
    fuel: u64,
    depth: u64,
}

/// Lends a call the functions of its mod's dependencies.
pub(super) struct Consulting<'a> {
    pub guests: &'a mut Guests,
    pub state: &'a State,
    pub machine: Option<&'a MachineState>,
    pub caller: usize,
    pub allowance: Allowance,
}

impl Guests {
    /// The dependencies of a guest that offer functions. Each comes before it, so calls cannot go in a circle.
    pub(super) fn find_consultable(&self, guest: usize) -> Vec<usize> {
        let dependencies = self.reactions(guest).dependencies.iter().filter_map(|&mod_index| self.places[mod_index]);
        dependencies.filter(|&other| other < guest && !self.reactions(other).functions.is_empty()).collect()
    }

    /// Says whether this is the outermost call, which has to close it.
    pub(super) fn open_tab(&mut self) -> bool {
        let is_outermost = self.tab.is_none();
        if is_outermost {
            self.tab = Some(Tab::default());
            self.consulted.clear();
        }
        is_outermost
    }

    pub(super) fn close_tab(&mut self, payer: usize) {
        let tab = self.tab.take().unwrap_or_default();
        self.running[payer].pay(tab.calls.saturating_add(tab.starts));
    }

    /// Whether an instance happens to be running already must not decide what a call may do, so starts are left out.
    fn fuel_of_calls(&self) -> u64 {
        self.tab.unwrap_or_default().calls
    }

    pub(super) fn take_back(&mut self, guest: usize, double: Guest) {
        let used = self.running[guest].take_back(double);
        if let Some(tab) = &mut self.tab {
            tab.add(used);
        }
    }

    /// For a call that starts now.
    pub(super) fn allowance(&self, guest: usize) -> Allowance {
        let limits = self.running[guest].limits();
        Allowance { fuel: self.fuel_of_calls().saturating_add(limits.fuel_per_call), depth: limits.function_depth }
    }

    pub(super) fn check_allowance(&self, allowance: Allowance) -> Result<(), &'static str> {
        match self.fuel_of_calls() < allowance.fuel {
            true => Ok(()),
            false => Err("other mods have already used more fuel for this call than the limit `fuel_per_call`"),
        }
    }

    /// Makes one call that does not see the world. `machine` is the one that it is about.
    #[inline]
    pub(super) fn enter<T>(
        &mut self,
        guest: usize,
        state: &State,
        machine: Option<&MachineState>,
        work: impl FnOnce(&mut Guest) -> T,
    ) -> T {
        self.surprises += 1;
        if self.tab.is_none() && self.consultable[guest].is_empty() {
            return work(&mut self.running[guest]);
        }
        let is_outermost = self.open_tab();
        let allowance = self.allowance(guest);
        let answer = Consulting { guests: self, state, machine, caller: guest, allowance }.run(work);
        if is_outermost {
            self.close_tab(guest);
        }
        answer
    }

    /// The functions that a guest's latest call used, and what each read of its mod's storage.
    pub(super) fn take_consulted(&mut self, guest: usize) -> Vec<(usize, Option<Box<Effects>>)> {
        if self.consultable[guest].is_empty() { Vec::new() } else { std::mem::take(&mut self.consulted) }
    }
}

impl Consulting<'_> {
    fn run<T>(mut self, work: impl FnOnce(&mut Guest) -> T) -> T {
        let mut double = self.guests.running[self.caller].send_out();
        let answer = lend(&mut self, || work(&mut double));
        self.guests.take_back(self.caller, double);
        answer
    }

    fn find<'c>(&self, catalog: &'c Catalog, function: &str) -> Option<(usize, &'c Callback)> {
        let (prefix, name) = function.split_once(':')?;
        let has_prefix = |&other: &usize| {
            let info = self.guests.running[other].info();
            info.ids().any(|known| known == prefix)
        };
        let callee = self.guests.consultable[self.caller].iter().copied().find(has_prefix)?;
        Some((callee, catalog.0.reactions[self.guests.mod_indices[callee]].functions.get(name)?))
    }

    fn ask(&mut self, callee: usize, function: &Callback, arguments: &Data, call: &mut Call) -> Result<Data, String> {
        let Self { guests, state, machine, caller, allowance } = self;
        guests.check_allowance(*allowance)?;
        let depth =
            allowance.depth.checked_sub(1).ok_or("the calls are nested deeper than the limit `function_depth`")?;
        let (catalog, caller_id) = (guests.catalog.clone(), guests.running[*caller].info().id.clone());
        let inner = Call {
            tick: call.tick,
            block: call.block.clone(),
            position: call.position,
            actor: call.actor.clone(),
            owner: call.owner.clone(),
            builder: call.builder.clone(),
            is_about_machine: call.is_about_machine,
            random: call.random.clone(),
            storage: state.begin(guests.running[callee].info().id(), *machine),
            draft: call.draft.clone(),
            may_consult: !guests.consultable[callee].is_empty(),
            ..Call::default()
        };
        let allowance = Allowance { depth, ..*allowance };
        let reply = Consulting { guests, state, machine: *machine, caller: callee, allowance }.run(|double| {
            let reply = double.answer(&catalog, inner, function, &caller_id, arguments);
            if matches!(reply, Err(RuntimeError::Fault(_))) {
                // The caller pays for the new instance, and for a whole call, so that it cannot have many fail.
                double.restart();
                double.pay(double.limits().fuel_per_function);
            }
            reply
        });
        let reply = reply.map_err(|error| error.to_string())?;
        call.random = reply.random;
        guests.consulted.push((callee, reply.effects));
        reply.answer
    }
}

impl Outside for Consulting<'_> {
    fn consult(&mut self, function: &str, arguments: &Data, call: &mut Call) -> Option<Result<Data, String>> {
        let catalog = self.guests.catalog.clone();
        let (callee, function) = self.find(&catalog, function)?;
        Some(self.ask(callee, function, arguments, call))
    }
}
