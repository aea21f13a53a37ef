//! A block's tanks, as movers and networks reach them.

use super::intake::{Intake, Purpose};
use super::stock::{Opening, Stock};
use crate::catalog::logistics::Filter;
use crate::catalog::{Catalog, Tank};
use crate::runtime::Runtime;
use crate::runtime::key::MachineKey;
use crate::runtime::state::{State, Tanks};
use crate::runtime::tanks::contents;
use crate::value::{Quantity, Stack, TankRole};

#[derive(Default)]
pub(super) struct Measured {
    key: Option<MachineKey>,
    contents: Tanks,
    /// Those of the carrier's kind that it can reach.
    tanks: Vec<Tank>,
    /// If the block is a machine.
    purpose: Option<Purpose>,
    is_drifting: bool,
}

impl Measured {
    fn of_role(&self, role: TankRole) -> impl Iterator<Item = &Tank> + Clone {
        self.tanks.iter().filter(move |tank| tank.role == role)
    }

    fn home(&self, intake: &mut Intake, role: TankRole, thing: &Quantity) -> Option<&Tank> {
        let tank = self.contents.home_for(self.of_role(role), thing)?;
        let purpose = self.purpose.as_ref().filter(|_| role == TankRole::Input && tank.filter.is_none());
        purpose.is_none_or(|purpose| intake.uses(purpose, thing)).then_some(tank)
    }
}

impl Stock for Measured {
    /// Of none.
    type Thing = Quantity;

    fn open(runtime: &Runtime, state: &State, opening: &Opening<'_>, kind: &str) -> Self {
        let Some(machine) = opening.placed.key.as_ref().and_then(|key| state.machine(key)) else {
            return Self::default();
        };
        let (now, registry) = (state.current_tick(), runtime.catalog.registry(kind));
        let contents = contents(machine, now);
        // A missing mod's fluid stays where it is, and so does one that an update has left in a tank of another kind.
        let is_known =
            |held: &Quantity| *held.kind == *kind && registry.is_some_and(|all| all.get(held.id.as_str()).is_some());
        let is_usable = |tank: &&Tank| {
            *tank.kind == *kind && opening.reaches(&tank.name, true) && contents.get(&tank.name).is_none_or(is_known)
        };
        Self {
            key: Some(machine.key.clone()),
            tanks: opening.block.tanks.iter().filter(is_usable).cloned().collect(),
            contents,
            purpose: opening.block.is_machine.then(|| Purpose::of(machine)),
            is_drifting: machine.work().is_some_and(|work| work.until > now && work.flows(kind)),
        }
    }

    fn is_in(thing: &Quantity, filter: &Filter) -> bool {
        filter.has_measured(&thing.id)
    }

    fn offers(&self, role: TankRole) -> impl Iterator<Item = Quantity> {
        self.of_role(role).filter_map(|tank| Some(self.contents.get(&tank.name)?.with_amount(0)))
    }

    fn has_room(&self, _: &Catalog) -> bool {
        let is_open = |tank: &Tank| self.contents.get(&tank.name).is_none_or(|held| held.amount < tank.capacity);
        self.tanks.iter().any(|tank| tank.role.supplies() && (self.is_drifting || is_open(tank)))
    }

    fn may_offer(&self) -> bool {
        let is_source = |tank: &Tank| self.is_drifting || self.contents.get(&tank.name).is_some();
        self.tanks.iter().any(|tank| tank.role.receives() && is_source(tank))
    }

    fn is_drifting(&self) -> bool {
        self.is_drifting
    }

    fn held(&self, role: TankRole, thing: &Quantity) -> u64 {
        let like =
            self.of_role(role).filter_map(|tank| self.contents.get(&tank.name)).filter(|held| held.mixes_with(thing));
        like.fold(0, |sum, held| sum.saturating_add(held.amount))
    }

    fn room(&self, intake: &mut Intake, role: TankRole, thing: &Quantity, most: u64) -> u64 {
        self.home(intake, role, thing).map_or(0, |tank| self.contents.room(tank, thing).min(most))
    }

    fn take(&mut self, role: TankRole, thing: &Quantity, mut amount: u64) {
        for tank in self.tanks.iter().filter(|tank| tank.role == role) {
            if self.contents.get(&tank.name).is_some_and(|held| held.mixes_with(thing)) {
                amount -= self.contents.take(&tank.name, amount).map_or(0, |taken| taken.amount);
            }
        }
    }

    fn put(&mut self, intake: &mut Intake, role: TankRole, thing: &Quantity, amount: u64) -> u64 {
        let Some(tank) = self.home(intake, role, thing) else { return 0 };
        let (name, amount) = (tank.name.clone(), self.contents.room(tank, thing).min(amount));
        self.contents.add(&name, &thing.with_amount(amount));
        amount
    }

    fn slots(&self) -> Option<&[Option<Stack>]> {
        None
    }

    fn store(self, runtime: &Runtime, state: &mut State) {
        let Some(key) = self.key else { return };
        if let Ok(machine) = state.equipped_mut(&key) {
            machine.equipment_mut().tanks = self.contents;
            state.reconsider(&runtime.catalog, &key);
        }
    }
}
