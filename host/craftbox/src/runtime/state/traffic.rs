//! Which movers and networks have to be looked at, and when.
//!
//! The rules say that each of them acts whenever its period comes round. One that could move nothing is left out until
//! a block beside it changes, which only saves time. So none of this is saved: after opening, all of them look once.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::networks::Networks;
use super::random::{lot, scatter};
use crate::catalog::logistics::Logistics;
use crate::runtime::key::MachineKey;
use crate::value::{Face, HashMap, HashSet, Position};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Carrier {
    /// With its place among the movers of its block.
    Mover(Position, usize),
    Network(u64),
}

/// A tick, and a place in it. That is drawn by lot, so that no carrier is always first to a chest or to a hook's fuel.
type Turn = (u64, u64);

#[derive(Debug, Clone, Default)]
pub(crate) struct Traffic {
    /// Where a block may have come, gone, turned or changed hands.
    pub unsurveyed: HashSet<Position>,
    /// Where slots or tanks may have changed.
    stirred: HashSet<Position>,
    /// Of the machines and tanks that a carrier has looked at.
    positions: HashMap<MachineKey, Position>,
    pub movers: HashMap<Position, Arc<Logistics>>,
    pub networks: Networks,
    agenda: BTreeSet<(Turn, Carrier)>,
    /// The turn that is being taken.
    now: Turn,
}

impl Traffic {
    pub fn is_idle(&self) -> bool {
        self.movers.is_empty() && self.networks.is_empty()
    }

    pub fn stir(&mut self, position: Position) {
        self.stirred.insert(position);
    }

    #[inline]
    pub fn stir_machine(&mut self, key: &MachineKey) {
        if !self.positions.is_empty() {
            self.stirred.extend(self.positions.get(key));
        }
    }

    pub fn watch(&mut self, key: &MachineKey, position: Position) {
        if self.positions.get(key) != Some(&position) {
            self.positions.insert(key.clone(), position);
        }
    }

    pub fn forget(&mut self, key: &MachineKey) {
        self.unsurveyed.extend(self.positions.remove(key));
    }

    /// For when the mods, or anybody's rights, may have changed.
    pub fn doubt_everything(&mut self) {
        self.unsurveyed.extend(self.movers.keys().copied().chain(self.networks.positions()));
    }

    pub fn begin(&mut self, tick: u64) {
        self.now = (tick, 0);
    }

    /// Its period, and what its lots are drawn from, if it still exists.
    fn rhythm(&self, carrier: Carrier) -> Option<(u64, u64)> {
        match carrier {
            Carrier::Mover(position, place) => {
                let mover = self.movers.get(&position)?.movers.get(place)?;
                Some((mover.every.into(), scatter(position).wrapping_add(1 + place as u64)))
            }
            Carrier::Network(number) => Some((1, self.networks.identity(number)?)),
        }
    }

    /// Has it take its next turn, which may still be in this tick.
    pub fn wake(&mut self, carrier: Carrier) {
        let Some((period, identity)) = self.rhythm(carrier) else { return };
        let tick = self.now.0.next_multiple_of(period);
        let turn = |tick| (tick, lot(identity, tick));
        let next = if turn(tick) > self.now { turn(tick) } else { turn(tick + period) };
        self.agenda.insert((next, carrier));
    }

    fn wake_around(&mut self, position: Position) {
        let is_conduit = self.networks.number_at(position).is_some();
        for near in Face::around(position).map(|(_, next)| next).chain([position]) {
            let movers = self.movers.get(&near).map_or(0, |logistics| logistics.movers.len());
            (0..movers).for_each(|place| self.wake(Carrier::Mover(near, place)));
            let Some(number) = self.networks.number_at(near) else { continue };
            if let Some(network) = self.networks.get_mut(number).filter(|_| !is_conduit) {
                network.offering.insert(position);
                network.wanting.insert(position);
            }
            self.wake(Carrier::Network(number));
        }
    }

    /// The next to take its turn in this tick. If there is one and `may_act` says no, it stays the next.
    pub fn next(&mut self, may_act: impl FnOnce() -> bool) -> Option<Carrier> {
        // Draining in place would cost the set's capacity each time.
        for position in std::mem::take(&mut self.stirred) {
            self.wake_around(position);
        }
        while self.agenda.first()?.0.0 <= self.now.0 {
            let (turn @ (tick, _), carrier) = *self.agenda.first()?;
            // One that has changed since has been woken again.
            let is_current = |(period, identity)| tick.is_multiple_of(period) && turn.1 == lot(identity, tick);
            if self.rhythm(carrier).is_some_and(is_current) {
                may_act().then(|| self.agenda.pop_first())?;
                // It may be left over from a tick that was cut short.
                self.now = self.now.max(turn);
                return Some(carrier);
            }
            self.agenda.pop_first();
        }
        None
    }
}
