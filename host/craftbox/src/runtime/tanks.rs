//! Reading, filling and draining tanks.

use std::sync::Arc;

use super::Runtime;
use super::error::RuntimeError;
use super::key::MachineKey;
use super::state::{MachineState, State, Tanks};
use crate::catalog::Tank;
use crate::value::{Id, Quantity, TankRole, quoted};

/// One tank of one block, as it is now.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct TankLevel {
    /// Its name on its block.
    pub name: Arc<str>,
    /// The registry of what it holds.
    pub kind: Arc<str>,
    /// What it is for.
    pub role: TankRole,
    /// How much can be put in. A tank that an update has taken away is an output with a capacity of 0, until it is empty.
    pub capacity: u64,
    /// What it holds, unless it is empty.
    pub id: Option<Id>,
    /// How much. Burnt fuel, or an update, can leave it above the capacity.
    pub amount: u64,
}

pub(super) fn contents(machine: &MachineState, now: u64) -> Tanks {
    machine.as_of(now).equipment().map(|equipment| equipment.tanks.clone()).unwrap_or_default()
}

impl Runtime {
    fn tanks_of(&self, machine: &MachineState) -> Result<&[Tank], RuntimeError> {
        let block = self.catalog.block(machine.machine_id().as_str());
        block.map(|block| block.tanks()).ok_or_else(|| RuntimeError::MissingMachine(machine.machine_id().clone()))
    }

    /// The tanks of a machine or a block, in the order of their definition.
    pub fn tanks(&self, state: &State, key: &MachineKey) -> Result<Vec<TankLevel>, RuntimeError> {
        let machine = state.known_machine(key)?;
        let (defs, contents) = (self.tanks_of(machine).unwrap_or_default(), contents(machine, state.current_tick()));
        let level = |name: &Arc<str>, kind: &Arc<str>, role, capacity| {
            let held = contents.get(name);
            let (id, amount) = (held.map(|held| held.id.clone()), held.map_or(0, |held| held.amount));
            TankLevel {
                name: name.clone(),
                kind: held.map_or(kind, |held| &held.kind).clone(),
                role,
                capacity,
                id,
                amount,
            }
        };
        let defined = defs.iter().map(|tank| level(&tank.name, &tank.kind, tank.role, tank.capacity));
        let former = contents.iter().filter(|(name, _)| defs.iter().all(|tank| tank.name != *name));
        Ok(defined.chain(former.map(|(name, held)| level(name, &held.kind, TankRole::Output, 0))).collect())
    }

    /// Puts in as much of `thing` as fits, and says how much. A job that was waiting for it goes on.
    ///
    /// With no `tank` named, it goes in the input or store that holds the same thing, or else in an empty one.
    /// Check [access](Self::check_access) first, with `Action::Insert`.
    pub fn fill(
        &self,
        state: &mut State,
        key: &MachineKey,
        tank: Option<&str>,
        thing: &Quantity,
    ) -> Result<u64, RuntimeError> {
        let machine = state.known_machine(key)?;
        let (defs, contents) = (self.tanks_of(machine)?, contents(machine, state.current_tick()));
        let tank = match tank {
            Some(name) => Some(defs.iter().find(|tank| tank.name() == name).ok_or_else(|| unknown(name))?),
            None => contents.home_for(defs.iter().filter(|tank| tank.role.supplies()), thing),
        };
        let amount = tank.map_or(0, |tank| contents.room(tank, thing).min(thing.amount));
        if let Some(tank) = tank.filter(|_| amount > 0) {
            state.equipped_mut(key)?.equipment_mut().tanks.add(&tank.name, &thing.with_amount(amount));
            state.reconsider(&self.catalog, key);
        }
        Ok(amount)
    }

    /// Takes out as much of `thing` as there is, up to its amount, and says how much.
    ///
    /// With no `tank` named, it comes from the outputs, then the stores, then the inputs. Check
    /// [access](Self::check_access) first, with `Action::Take`.
    pub fn drain(
        &self,
        state: &mut State,
        key: &MachineKey,
        tank: Option<&str>,
        thing: &Quantity,
    ) -> Result<u64, RuntimeError> {
        self.tanks_of(state.known_machine(key)?)?;
        let mut levels = self.tanks(state, key)?;
        if let Some(name) = tank {
            levels.retain(|level| *level.name == *name);
            levels.first().ok_or_else(|| unknown(name))?;
        }
        levels.retain(|level| level.kind == thing.kind && level.id.as_ref() == Some(&thing.id));
        if levels.is_empty() || thing.amount == 0 {
            return Ok(0);
        }
        levels.sort_by_key(|level| (level.role.supplies(), !level.role.receives()));
        let (tanks, mut taken) = (&mut state.equipped_mut(key)?.equipment_mut().tanks, 0);
        for level in levels {
            taken += tanks.take(&level.name, thing.amount - taken).map_or(0, |part| part.amount);
        }
        state.reconsider(&self.catalog, key);
        Ok(taken)
    }
}

fn unknown(tank: &str) -> RuntimeError {
    RuntimeError::UnknownTank(quoted(tank))
}
