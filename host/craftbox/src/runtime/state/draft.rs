//! A craft's changes to tanks and slot groups, before it is committed.

use std::sync::Arc;

use super::equipment::Equipment;
use super::tanks::{InTank, Tanks};
use super::work::Draw;
use crate::catalog::{Demand, Tank};
use crate::runtime::stop::{Shortage, Stop};
use crate::value::Quantity;

/// A copy of a block's equipment, for a plan or a guest's call to work on.
#[derive(Debug, Clone)]
pub(crate) struct Draft {
    pub defs: Arc<[Tank]>,
    /// With what the craft needs taken out.
    pub equipment: Equipment,
    pub needs: Vec<InTank>,
    /// These go in only when the craft ends, or cancelling it would make them for nothing.
    pub yields: Vec<InTank>,
}

impl Draft {
    pub fn new(defs: Arc<[Tank]>, equipment: Option<&Equipment>) -> Self {
        Self { defs, equipment: equipment.cloned().unwrap_or_default(), needs: Vec::new(), yields: Vec::new() }
    }

    pub fn tank(&self, name: &str) -> Option<&Tank> {
        self.defs.iter().find(|tank| tank.name() == name)
    }

    /// The tanks as they will be at the craft's end.
    pub fn with_yields(&self) -> Tanks {
        self.equipment.tanks.iter().chain(&self.yields).cloned().collect()
    }

    /// Takes up to `most` at the craft's start, and says how much.
    pub fn drain(&mut self, tank: &Tank, most: u64) -> u64 {
        let Some(taken) = self.equipment.tanks.take(&tank.name, most) else { return 0 };
        add(&mut self.needs, &tank.name, &taken);
        taken.amount
    }

    /// Puts in as much as will fit at the craft's end, and says how much.
    pub fn fill(&mut self, tank: &Tank, thing: &Quantity) -> u64 {
        let amount = thing.amount.min(self.with_yields().room(tank, thing));
        if amount > 0 {
            add(&mut self.yields, &tank.name, &thing.with_amount(amount));
        }
        amount
    }

    /// Of the tanks that hold something that the demand accepts, the fullest.
    fn source(&self, demand: &Demand) -> Option<(&Tank, u64)> {
        let sources = self.defs.iter().filter(|tank| tank.role.supplies()).filter_map(|tank| {
            let held = self.equipment.tanks.get(&tank.name).filter(|held| demand.accepts(held))?;
            Some((tank, held.amount))
        });
        sources.min_by_key(|&(_, amount)| std::cmp::Reverse(amount))
    }

    pub fn take_need(&mut self, need: &Demand) -> Result<(), Shortage> {
        match self.source(need) {
            Some((tank, held)) if held >= need.amount => _ = self.drain(&tank.clone(), need.amount),
            source => return Err(Shortage::of(need, need.amount, source.map_or(0, |(_, held)| held))),
        }
        Ok(())
    }

    pub fn promise_yield(&mut self, thing: &Quantity) -> Result<(), Stop> {
        let defs = self.defs.clone();
        let tank = self.with_yields().home_for(defs.iter().filter(|tank| tank.role.receives()), thing);
        if tank.is_some_and(|tank| self.fill(tank, thing) == thing.amount) { Ok(()) } else { Err(Stop::NoRoom) }
    }

    /// Adds a demand to the job's `draws`, on the tank that holds what it wants, or else on an empty one that could.
    /// Gives that draw, or `None` if every such tank holds something else.
    pub fn assign_draw<'a>(&self, demand: &Demand, draws: &'a mut Vec<Draw>) -> Option<&'a mut Draw> {
        let shares = |draw: &Draw| draw.ids.iter().any(|id| demand.ids.binary_search(id).is_ok());
        let is_free = |tank: &&Tank| {
            let is_empty = self.equipment.tanks.get(&tank.name).is_none();
            is_empty && tank.can_supply(demand) && draws.iter().all(|draw| draw.tank != tank.name || shares(draw))
        };
        let empty = || self.defs.iter().filter(is_free).min_by_key(|tank| tank.filter.is_none());
        let tank = self.source(demand).map(|(tank, _)| tank).or_else(empty)?;
        let Some(place) = draws.iter().position(|draw| draw.tank == tank.name) else {
            let (tank, kind, ids) = (tank.name.clone(), tank.kind.clone(), demand.ids.clone());
            return Some(draws.push_mut(Draw { tank, kind, ids, per_work: 0, per_tick: 0, credit: 0 }));
        };
        let draw = &mut draws[place];
        if draw.ids != demand.ids {
            draw.ids = draw.ids.iter().filter(|id| demand.ids.binary_search(id).is_ok()).cloned().collect();
        }
        Some(draw)
    }

    /// Finds each of a recipe's gives a tank that the job does not draw from.
    pub fn assign_gives(&self, gives: &[Quantity], draws: &[Draw]) -> Result<Vec<InTank>, Stop> {
        let (mut tanks, mut assigned) = (self.with_yields(), Vec::new());
        let is_open = |tank: &&Tank| tank.role.receives() && draws.iter().all(|draw| draw.tank != tank.name);
        for give in gives {
            let tank = tanks.home_for(self.defs.iter().filter(is_open), give).ok_or(Stop::NoRoom)?;
            tanks.add(&tank.name, &give.with_amount(1));
            add(&mut assigned, &tank.name, give);
        }
        Ok(assigned)
    }
}

fn add(list: &mut Vec<InTank>, name: &Arc<str>, thing: &Quantity) {
    match list.iter_mut().find(|(tank, held)| tank == name && held.mixes_with(thing)) {
        Some((_, held)) => held.amount = held.amount.saturating_add(thing.amount),
        None => list.push((name.clone(), thing.clone())),
    }
}
