//! Which machine to look at next.

use std::collections::{BTreeMap, BTreeSet};

use crate::runtime::identity::IdentityId;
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

/// Something outside a machine whose change may let it go on.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Watch {
    /// One key of a mod's own storage, or with `None` any.
    Storage(Arc<str>, Option<String>),
    Unlocks(IdentityId),
}

#[derive(Debug, Clone, Default)]
pub(super) struct Schedule {
    upcoming: BTreeMap<Turn, MachineKey>,
    /// Set aside with their turns, so that they cost nothing while they wait. This only saves
    /// looking at them, and so is not saved.
    waiting: BTreeMap<Wait, BTreeMap<Turn, MachineKey>>,
    /// Likewise, those that wait for something to change. After a save is opened they look once more.
    asleep: BTreeMap<Turn, (MachineKey, Vec<Watch>)>,
    watchers: BTreeMap<Watch, BTreeSet<Turn>>,
}

impl Schedule {
    /// Says whether the turn was free.
    pub fn insert(&mut self, turn: Turn, key: MachineKey) -> bool {
        self.upcoming.insert(turn, key).is_none()
    }

    pub fn remove(&mut self, turn: Turn) -> Option<MachineKey> {
        self.upcoming
            .remove(&turn)
            .or_else(|| self.waiting.values_mut().find_map(|queue| queue.remove(&turn)))
            .or_else(|| self.rouse(turn))
    }

    fn rouse(&mut self, turn: Turn) -> Option<MachineKey> {
        let (key, watched) = self.asleep.remove(&turn)?;
        for watch in watched {
            let Some(turns) = self.watchers.get_mut(&watch) else { continue };
            turns.remove(&turn);
            if turns.is_empty() {
                self.watchers.remove(&watch);
            }
        }
        Some(key)
    }

    pub fn sleep(&mut self, turn: Turn, watched: Vec<Watch>) {
        if let Some(key) = self.remove(turn) {
            watched.iter().for_each(|watch| _ = self.watchers.entry(watch.clone()).or_default().insert(turn));
            self.asleep.insert(turn, (key, watched));
        }
    }

    pub fn has_watchers(&self) -> bool {
        !self.watchers.is_empty()
    }

    /// Brings back the machines that watch something which has changed.
    pub fn notice(&mut self, change: &Watch) {
        for turn in self.watchers.remove(change).unwrap_or_default() {
            self.wake(turn);
        }
    }

    /// Brings back a machine, if it is asleep.
    pub fn wake(&mut self, turn: Turn) {
        if let Some(key) = self.rouse(turn) {
            self.upcoming.insert(turn, key);
        }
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
