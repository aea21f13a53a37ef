//! What machines have made, and which have started or stopped, for a game that asks.

use std::sync::Arc;

use super::State;
use super::places::Place;
use super::products::Products;
use crate::runtime::key::MachineKey;
use crate::runtime::stop::Stop;
use crate::value::HashMap;

/// News of one machine. From [`State::take_activity`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activity {
    /// It was not working, and now is.
    Working,
    /// It has finished crafts. Their outputs may still be waiting for room.
    #[non_exhaustive]
    Made {
        /// What each of them has made.
        products: Arc<Products>,
        /// How many they are. It is more than 1 only for a machine that was [caught up](crate::Runtime::fast_forward).
        times: u64,
    },
    /// It has nothing more to make, or its inputs have run out.
    RanDry,
    /// Something else keeps it from working.
    Stopped(Stop),
}

/// How a machine stands, as far as a change is news.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Standing {
    Unknown,
    Working,
    Dry,
    NoPower,
    NoRoom,
    NoTool,
    Paused,
    Closed,
    Waiting,
    Refused,
}

impl Activity {
    pub(crate) fn of(stop: Stop) -> Self {
        if matches!(stop, Stop::NoRecipe | Stop::NoInput(_)) { Self::RanDry } else { Self::Stopped(stop) }
    }

    fn standing(&self) -> Standing {
        match self {
            Self::Working | Self::Made { .. } => Standing::Working,
            Self::RanDry | Self::Stopped(Stop::NoRecipe | Stop::NoInput(_)) => Standing::Dry,
            Self::Stopped(Stop::NoPower(_)) => Standing::NoPower,
            Self::Stopped(Stop::NoRoom) => Standing::NoRoom,
            Self::Stopped(Stop::NoTool(_)) => Standing::NoTool,
            Self::Stopped(Stop::Paused) => Standing::Paused,
            Self::Stopped(Stop::Closed(_)) => Standing::Closed,
            Self::Stopped(Stop::Waiting { .. }) => Standing::Waiting,
            Self::Stopped(Stop::Refused(_)) => Standing::Refused,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct ActivityLog {
    made: Vec<(MachineKey, Activity)>,
    /// By place: what the game was last told.
    told: Vec<Standing>,
    /// For the machines that now stand otherwise.
    untold: HashMap<Place, Activity>,
}

impl ActivityLog {
    #[inline]
    fn told(&self, place: Place) -> Standing {
        self.told.get(place as usize).copied().unwrap_or(Standing::Unknown)
    }

    fn is_unknown(&self, place: Place) -> bool {
        self.told(place) == Standing::Unknown && !self.untold.contains_key(&place)
    }

    fn note(&mut self, place: Place, change: Activity) {
        // One that has never worked has not run dry.
        if change.standing() == self.told(place) || change == Activity::RanDry && self.is_unknown(place) {
            self.untold.remove(&place);
        } else {
            self.untold.insert(place, change);
        }
    }

    pub(super) fn repeated(&mut self, place: Place, key: &MachineKey, products: &Arc<Products>) {
        self.made.push((key.clone(), Activity::Made { products: products.clone(), times: 1 }));
        self.note(place, Activity::Working);
    }

    pub(super) fn forget(&mut self, place: Place) {
        self.told.get_mut(place as usize).into_iter().for_each(|told| *told = Standing::Unknown);
        self.untold.remove(&place);
    }

    /// How many reports of crafts it holds.
    pub fn crafts(&self) -> usize {
        self.made.len()
    }

    /// Says that the crafts from the `first` on have happened so many times more.
    pub fn multiply(&mut self, first: usize, more: u64) {
        for (_, activity) in self.made.iter_mut().skip(first) {
            if let Activity::Made { times, .. } = activity {
                *times = times.saturating_mul(more.saturating_add(1));
            }
        }
    }
}

impl State {
    /// What machines have done since the last call, in ticks or by hand. The first call gives nothing, and starts the
    /// noting. Call it after each tick from then on.
    ///
    /// First come the machines that have started to work, then all that was made, and then those that have stopped. A
    /// machine is reported only if it stands otherwise than at the last call. So one that goes from job to job, or
    /// stays short of power, is reported once. None of this is saved.
    ///
    /// ```
    /// # use craftbox::{Activity, State};
    /// # let mut state = State::new(7);
    /// for (machine, activity) in state.take_activity() {
    ///     match activity {
    ///         Activity::Made { products, times, .. } => println!("{machine} made {:?} {times} times", products.items),
    ///         Activity::Stopped(why) => println!("{machine} has stopped: {why}"),
    ///         _ => {}
    ///     }
    /// }
    /// ```
    pub fn take_activity(&mut self) -> Vec<(MachineKey, Activity)> {
        let log = self.activity.get_or_insert_default();
        let mut changes = Vec::new();
        for (place, change) in std::mem::take(&mut log.untold) {
            log.told.resize(log.told.len().max(place as usize + 1), Standing::Unknown);
            log.told[place as usize] = change.standing();
            changes.extend(self.machines.slab.get(place).map(|machine| (machine, change)));
        }
        changes.sort_unstable_by_key(|(machine, _)| machine.serial);
        let changes = changes.into_iter().map(|(machine, change)| (machine.key.clone(), change));
        let (mut all, stops): (Vec<_>, Vec<_>) = changes.partition(|(_, change)| *change == Activity::Working);
        all.extend(std::mem::take(&mut log.made).into_iter().chain(stops));
        all
    }

    /// Notes that a machine is working, or why not.
    pub(crate) fn note_standing(&mut self, key: &MachineKey, change: impl FnOnce() -> Activity) {
        if let Some(log) = &mut self.activity
            && let Some(place) = self.machines.place_of(key)
        {
            log.note(place, change());
        }
    }

    /// Notes a finished craft. For a job, call it once that has ended.
    pub(crate) fn note_made(&mut self, key: &MachineKey, products: impl FnOnce(&Self) -> Option<Products>) {
        let Some(products) = self.activity.as_ref().and_then(|_| products(self)) else { return };
        let Some(log) = &mut self.activity else { return };
        log.made.push((key.clone(), Activity::Made { products: products.into(), times: 1 }));
    }
}
