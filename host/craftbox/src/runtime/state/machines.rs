//! All machines of a state, and what finds one by its key.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;

use super::machine::MachineState;
use super::places::Place;
use super::setup::Setup;
use super::slab::Slab;
use crate::runtime::key::MachineKey;
use crate::value::{HashMap, HashSet};

#[derive(Debug, Clone, Default)]
pub(super) struct Machines {
    pub slab: Slab<MachineState>,
    /// It holds no key, since the machine has that.
    places: HashTable<Place>,
    hasher: foldhash::fast::RandomState,
    /// The serials that are in use, 64 to an entry.
    serials: HashMap<u64, u64>,
    setups: HashSet<Arc<Setup>>,
}

impl Machines {
    #[inline]
    pub fn place_of(&self, key: &MachineKey) -> Option<Place> {
        let has_key = |&place: &Place| self.slab.get(place).is_some_and(|machine| machine.key == *key);
        self.places.find(self.hasher.hash_one(key), has_key).copied()
    }

    #[inline]
    pub fn get(&self, key: &MachineKey) -> Option<&MachineState> {
        self.slab.get(self.place_of(key)?)
    }

    /// In no particular order.
    pub fn all(&self) -> impl Iterator<Item = &MachineState> {
        self.slab.filled().iter().filter_map(|place| self.slab.get(place))
    }

    pub fn has_serial(&self, serial: u64) -> bool {
        self.serials.get(&(serial / 64)).is_some_and(|word| word & 1 << (serial % 64) != 0)
    }

    /// For a machine whose key and serial are free.
    pub fn insert(&mut self, machine: MachineState) -> Place {
        *self.serials.entry(machine.serial / 64).or_default() |= 1 << (machine.serial % 64);
        let (hash, place) = (self.hasher.hash_one(&machine.key), self.slab.insert(machine));
        self.places.insert_unique(hash, place, |&place| hash_at(&self.slab, &self.hasher, place));
        self.share_setup(place);
        place
    }

    pub fn remove(&mut self, place: Place) -> Option<MachineState> {
        let machine = self.slab.remove(place)?;
        if let Ok(entry) = self.places.find_entry(self.hasher.hash_one(&machine.key), |&each| each == place) {
            entry.remove();
        }
        if self.places.len() < self.places.capacity() / 8 {
            self.places.shrink_to_fit(|&place| hash_at(&self.slab, &self.hasher, place));
        }
        let word = self.serials.remove(&(machine.serial / 64)).unwrap_or(0) & !(1 << (machine.serial % 64));
        self.serials.extend((word != 0).then_some((machine.serial / 64, word)));
        Some(machine)
    }

    /// Has a machine use the same copy of its setup as all that are set up alike.
    pub fn share_setup(&mut self, place: Place) {
        let Some(machine) = self.slab.get_mut(place) else { return };
        match self.setups.get(&machine.setup) {
            Some(shared) => machine.setup = shared.clone(),
            None => _ = self.setups.insert(machine.setup.clone()),
        }
    }
}

fn hash_at(slab: &Slab<MachineState>, hasher: &impl BuildHasher, place: Place) -> u64 {
    slab.get(place).map_or(0, |machine| hasher.hash_one(&machine.key))
}
