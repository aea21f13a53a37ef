//! The `tanks` interface. It works on the call's draft, so nothing lasts unless the craft is committed.

use wasmtime::Result;

use super::host::{ELEMENT_BYTES, Host, misuse};
use super::spelling::Spelling;
use super::wit::tanks::{self, Level};
use crate::catalog::Tank;
use crate::runtime::state::Draft;
use crate::value::{Id, Quantity, closest, quoted};

impl Host {
    fn tanks(&self) -> &[Tank] {
        self.call.draft.as_ref().map_or(&[], |draft| &draft.defs)
    }

    /// Each function may copy all the tanks.
    fn tanks_size(&self) -> usize {
        ELEMENT_BYTES * self.tanks().len()
    }

    fn tank_to_change(&mut self, function: &str, name: &str) -> Result<Tank> {
        self.in_craft(function, name.len() + self.tanks_size())?;
        self.call.draft.as_ref().and_then(|draft| draft.tank(name)).cloned().ok_or_else(|| {
            let names: Vec<_> = self.tanks().iter().map(|tank| quoted(tank.name())).collect();
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            misuse(format!("it called `{function}` for the tank {}, and the machine has {known}", quoted(name)))
        })
    }

    fn thing_for(&self, tank: &Tank, id: &str, amount: u64) -> Result<Quantity> {
        let id = Id::qualify(id, self.prefix()).map_err(|error| misuse(error.to_string()))?;
        let registry = self.frozen("fill")?.registry(tank.kind());
        let Some(entry) = registry.and_then(|registry| registry.get(id.as_str())) else {
            let likely = registry.and_then(|registry| closest(id.as_str(), registry.ids()));
            let hint = likely.map(|likely| format!("; did you mean `{likely}`?")).unwrap_or_default();
            let (name, kind) = (tank.name(), tank.kind());
            return Err(misuse(format!("it filled the tank `{name}` with `{id}`, which is no {kind}{hint}")));
        };
        Ok(Quantity { kind: tank.kind.clone(), id: entry.id().clone(), amount })
    }
}

fn level(draft: &Draft, tank: &Tank, spelling: &Spelling) -> Level {
    let at_end = draft.with_yields();
    let held = at_end.get(tank.name());
    Level {
        kind: tank.kind().into(),
        capacity: tank.capacity(),
        id: held.map(|held| spelling.entry(tank.kind(), &held.id).into()),
        amount: draft.equipment.tanks.get(tank.name()).map_or(0, |held| held.amount),
        room: held.map_or(tank.capacity(), |held| at_end.room(tank, held)),
    }
}

impl tanks::Host for Host {
    fn names(&mut self) -> Result<Vec<String>> {
        self.after_init("names", 2 * self.tanks_size())?;
        Ok(self.tanks().iter().map(|tank| tank.name().into()).collect())
    }

    fn get(&mut self, name: String) -> Result<Option<Level>> {
        self.after_init("get", name.len() + 2 * ELEMENT_BYTES + self.tanks_size())?;
        Ok(self.call.draft.as_ref().and_then(|draft| Some(level(draft, draft.tank(&name)?, &self.spelling))))
    }

    fn drain(&mut self, name: String, most: u64) -> Result<u64> {
        let tank = self.tank_to_change("drain", &name)?;
        if !tank.role().supplies() {
            return Err(misuse(format!("it drained the tank `{name}`, which is an output")));
        }
        Ok(self.call.draft.as_mut().map_or(0, |draft| draft.drain(&tank, most)))
    }

    fn fill(&mut self, name: String, id: String, most: u64) -> Result<u64> {
        let tank = self.tank_to_change("fill", &name)?;
        if !tank.role().receives() {
            return Err(misuse(format!("it filled the tank `{name}`, which is an input")));
        }
        self.charge(id.len())?;
        let thing = self.thing_for(&tank, &id, most)?;
        Ok(self.call.draft.as_mut().map_or(0, |draft| draft.fill(&tank, &thing)))
    }
}
