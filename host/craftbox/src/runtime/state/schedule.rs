//! Which machine to look at next.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::MachineKey;

/// A tick, and a place in the order of scheduling: under a budget, machines take turns.
pub(crate) type Turn = (u64, u64);

/// What keeps a machine that is due from going on.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wait {
    /// This mod has used up its fuel for the tick.
    Budget(Arc<str>),
    /// This mod is quarantined or disabled.
    Enabling(Arc<str>),
}

#[derive(Debug, Clone, Default)]
pub(super) struct Schedule {
    upcoming: BTreeMap<Turn, MachineKey>,
    /// Set aside with their turns, so that they cost nothing while they wait. This only saves
    /// looking at them, and so is not saved.
    waiting: BTreeMap<Wait, BTreeMap<Turn, MachineKey>>,
}

impl Schedule {
    /// Says whether the turn was free.
    pub fn insert(&mut self, turn: Turn, key: MachineKey) -> bool {
        self.upcoming.insert(turn, key).is_none()
    }

    pub fn remove(&mut self, turn: Turn) -> Option<MachineKey> {
        self.upcoming.remove(&turn).or_else(|| self.waiting.values_mut().find_map(|queue| queue.remove(&turn)))
    }

    /// Sets a machine aside, or with `None` brings it back.
    pub fn set_aside(&mut self, turn: Turn, wait: Option<Wait>) {
        if let Some(key) = self.remove(turn) {
            wait.map_or(&mut self.upcoming, |wait| self.waiting.entry(wait).or_default()).insert(turn, key);
        }
    }

    pub fn upcoming(&self, tick: u64) -> impl Iterator<Item = &MachineKey> {
        self.upcoming.range(..=(tick, u64::MAX)).map(|(_, key)| key)
    }

    /// The machine that has been due for longest, of those that need wait no more.
    pub fn next(&self, tick: u64, is_over: impl Fn(&Wait) -> bool) -> Option<&MachineKey> {
        let freed =
            self.waiting.iter().filter(|(wait, queue)| !queue.is_empty() && is_over(wait)).map(|(_, queue)| queue);
        let firsts = freed.chain([&self.upcoming]).filter_map(BTreeMap::first_key_value);
        firsts.min_by_key(|(turn, _)| **turn).filter(|((due, _), _)| *due <= tick).map(|(_, key)| key)
    }
}
