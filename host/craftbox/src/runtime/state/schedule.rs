//! Which machine to look at next.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::places::Place;

pub(crate) use super::timetable::Turn;
use super::timetable::{Due, Timetable};
use crate::runtime::identity::IdentityId;

/// What keeps a machine that is due from going on.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wait {
    /// This mod has used up its fuel for the tick.
    Budget(Arc<str>),
    /// This mod is quarantined or disabled.
    Enabling(Arc<str>),
}

impl Wait {
    pub fn mod_id(&self) -> &Arc<str> {
        let (Self::Budget(id) | Self::Enabling(id)) = self;
        id
    }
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
    pub upcoming: Timetable,
    /// Set aside with their turns, so that they cost nothing while they wait. This only saves
    /// looking at them, and so is not saved. No queue is empty.
    waiting: BTreeMap<Wait, BTreeMap<Turn, Place>>,
    /// Likewise, those that wait for something to change. After a save is opened they look once more.
    asleep: BTreeMap<Turn, (Place, Vec<Watch>)>,
    watchers: BTreeMap<Watch, BTreeSet<Turn>>,
}

impl Schedule {
    #[inline]
    pub fn remove(&mut self, turn: Turn) -> Option<Place> {
        self.upcoming.remove(turn).or_else(|| self.remove_aside(turn))
    }

    fn remove_aside(&mut self, turn: Turn) -> Option<Place> {
        let waited = self.waiting.values_mut().find_map(|queue| queue.remove(&turn));
        self.waiting.retain(|_, queue| !queue.is_empty());
        waited.or_else(|| self.rouse(turn))
    }

    fn rouse(&mut self, turn: Turn) -> Option<Place> {
        let (place, watched) = self.asleep.remove(&turn)?;
        for watch in watched {
            let Some(turns) = self.watchers.get_mut(&watch) else { continue };
            turns.remove(&turn);
            if turns.is_empty() {
                self.watchers.remove(&watch);
            }
        }
        Some(place)
    }

    pub fn sleep(&mut self, turn: Turn, watched: Vec<Watch>) {
        if let Some(place) = self.remove(turn) {
            watched.iter().for_each(|watch| _ = self.watchers.entry(watch.clone()).or_default().insert(turn));
            self.asleep.insert(turn, (place, watched));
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
        if let Some(place) = self.rouse(turn) {
            self.upcoming.insert(turn, place);
        }
    }

    pub fn set_aside(&mut self, turn: Turn, wait: Wait) {
        if let Some(place) = self.remove(turn) {
            self.waiting.entry(wait).or_default().insert(turn, place);
        }
    }

    pub fn is_aside(&self, turn: Turn) -> bool {
        self.asleep.contains_key(&turn) || self.waiting.values().any(|queue| queue.contains_key(&turn))
    }

    /// Brings back a machine, if it is asleep or set aside.
    #[inline]
    pub fn bring_back(&mut self, turn: Turn) {
        if (!self.waiting.is_empty() || !self.asleep.is_empty())
            && let Some(place) = self.remove_aside(turn)
        {
            self.upcoming.insert(turn, place);
        }
    }

    /// The machine that has been due for longest, of those that need wait no more.
    #[inline]
    pub fn next(&self, tick: u64, is_over: impl Fn(&Wait) -> bool) -> Option<Place> {
        let mut first = self.upcoming.first();
        if !self.waiting.is_empty() {
            let freed = self.waiting.iter().filter(|(wait, _)| is_over(wait));
            let firsts = freed.filter_map(|(_, queue)| queue.first_key_value()).map(|(&turn, &place)| (turn, place));
            first = firsts.chain(first).min();
        }
        first.filter(|((due, _), _)| *due <= tick).map(|(_, place)| place)
    }

    /// Up to `most` of the machines that [`next`](Self::next) is going to give, in that order, if nothing else changes.
    pub fn next_few(&self, most: usize, tick: u64, is_over: impl Fn(&Wait) -> bool) -> Vec<Due> {
        let freed =
            self.waiting.iter().filter(|(wait, _)| is_over(wait)).flat_map(|(_, queue)| queue.iter().take(most));
        self.upcoming.first_few(most, tick, freed.map(|(&turn, &place)| (turn, place)))
    }
}
