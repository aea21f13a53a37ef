//! What a block's tanks hold.

use std::sync::Arc;

use crate::catalog::Tank;
use crate::value::Quantity;

/// An amount, with the name of the tank that it is in, came from or is for.
pub(crate) type InTank = (Arc<str>, Quantity);

/// The tanks that are not empty, sorted by name. One that its block no longer has keeps what it holds.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Tanks(Vec<InTank>);

impl Tanks {
    pub fn iter(&self) -> impl Iterator<Item = &InTank> {
        self.0.iter()
    }

    pub fn get(&self, name: &str) -> Option<&Quantity> {
        self.0.iter().find(|(each, _)| **each == *name).map(|(_, held)| held)
    }

    /// How much more of a thing fits.
    pub fn room(&self, tank: &Tank, thing: &Quantity) -> u64 {
        match self.get(&tank.name) {
            _ if !tank.accepts(thing) => 0,
            None => tank.capacity,
            Some(held) if held.mixes_with(thing) => tank.capacity.saturating_sub(held.amount),
            Some(_) => 0,
        }
    }

    /// Of `tanks`, the one that holds the thing already; or else the first empty one that takes it, those that are
    /// filtered for it before the others. A thing never spreads to a second tank, which another may need.
    pub fn home_for<'a>(&self, tanks: impl Iterator<Item = &'a Tank> + Clone, thing: &Quantity) -> Option<&'a Tank> {
        let fitting = tanks.filter(|tank| tank.accepts(thing));
        let holding = fitting.clone().filter(|tank| self.get(&tank.name).is_some_and(|held| held.mixes_with(thing)));
        let empty = fitting.filter(|tank| self.get(&tank.name).is_none());
        let roomiest = holding.min_by_key(|tank| self.room(tank, thing) == 0);
        roomiest.or_else(|| empty.min_by_key(|tank| tank.filter.is_none()))
    }

    /// Adds without regard to the capacity. Says whether the tank was empty or held the same thing.
    pub fn add(&mut self, name: &Arc<str>, thing: &Quantity) -> bool {
        match self.0.binary_search_by(|(each, _)| each.cmp(name)) {
            Ok(place) if !self.0[place].1.mixes_with(thing) => return false,
            Ok(place) => self.0[place].1.amount = self.0[place].1.amount.saturating_add(thing.amount),
            Err(_) if thing.amount == 0 => {}
            Err(place) => self.0.insert(place, (name.clone(), thing.clone())),
        }
        true
    }

    /// Takes up to `most`, and gives what it took.
    pub fn take(&mut self, name: &str, most: u64) -> Option<Quantity> {
        let place = self.0.iter().position(|(each, _)| **each == *name).filter(|_| most > 0)?;
        let held = &mut self.0[place].1;
        if held.amount <= most {
            return Some(self.0.remove(place).1);
        }
        held.amount -= most;
        Some(held.with_amount(most))
    }

    pub fn amounts_mut(&mut self) -> impl Iterator<Item = &mut u64> {
        self.0.iter_mut().map(|(_, held)| &mut held.amount)
    }

    pub fn retain(&mut self, mut is_kept: impl FnMut(&mut Quantity) -> bool) {
        self.0.retain_mut(|(_, held)| is_kept(held));
    }
}

impl FromIterator<InTank> for Tanks {
    fn from_iter<I: IntoIterator<Item = InTank>>(contents: I) -> Self {
        let mut tanks = Self::default();
        contents.into_iter().for_each(|(name, thing)| _ = tanks.add(&name, &thing));
        tanks
    }
}
