//! Frozen registries, and what they hold.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::item_uses::{Fuel, Upgrade};
use super::logistics::{Conduit, Logistics, Mover};
use super::renames::Renames;
use super::tank::Tank;
use crate::source::definitions::Renamed;
use crate::value::{HashMap, Id, ItemId, Value};

/// An entry's integer in one [`Catalog`](crate::Catalog)'s default registry.
///
/// It changes when the mods do: what is saved or sent needs an id table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CatalogId(pub u32);

impl From<ItemId> for CatalogId {
    fn from(item: ItemId) -> Self {
        Self(item.0)
    }
}

/// What every registry keeps about each of its entries.
#[derive(Debug, Clone)]
pub struct Entry {
    pub(crate) id: Id,
    pub(crate) integer: CatalogId,
    pub(crate) name: Option<Arc<str>>,
    pub(crate) mod_id: Arc<str>,
    pub(crate) properties: Option<Arc<BTreeMap<String, Value>>>,
}

impl Entry {
    /// Its id.
    pub fn id(&self) -> &Id {
        &self.id
    }

    /// Its integer in the default registry.
    pub fn integer(&self) -> CatalogId {
        self.integer
    }

    /// What players call it, if its mod says.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The mod that registered it.
    pub fn mod_id(&self) -> &str {
        &self.mod_id
    }

    /// A property whose meaning is the game's.
    pub fn property(&self, name: &str) -> Option<&Value> {
        self.properties.as_ref()?.get(name)
    }

    /// All such properties, sorted by name.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.properties.iter().flat_map(|map| map.iter()).map(|(name, value)| (name.as_str(), value))
    }
}

/// All entries of one kind: the game's first, then its padding, then mods' in load order.
#[derive(Debug)]
pub struct Registry {
    kind: String,
    max: u32,
    entries: Vec<Entry>,
    /// Places in `entries`, under present and former ids.
    by_id: HashMap<Id, u32>,
    by_integer: Vec<u32>,
    pub(crate) is_measured: bool,
    /// For a measured kind. The members are sorted.
    pub(crate) tags: BTreeMap<Id, Arc<[Id]>>,
    pub(crate) renames: Arc<Renames>,
}

impl Registry {
    pub(crate) fn new(kind: String, max: u32, mut entries: Vec<Entry>) -> Self {
        // Sorting takes room for a copy, even if there is nothing to do.
        if !entries.is_sorted_by_key(Entry::integer) {
            entries.sort_by_key(Entry::integer);
        }
        let mut by_integer = vec![u32::MAX; entries.last().map_or(0, |last| last.integer.0 as usize + 1)];
        for (place, entry) in (0..).zip(&entries) {
            by_integer[entry.integer.0 as usize] = place;
        }
        let by_id = entries.iter().map(|entry| entry.id.clone()).zip(0..).collect();
        Self {
            kind,
            max,
            entries,
            by_id,
            by_integer,
            is_measured: false,
            tags: BTreeMap::new(),
            renames: Arc::default(),
        }
    }

    pub(crate) fn add_former_id(&mut self, former: Id, present: &Id) {
        if let Some(&place) = self.by_id.get(present) {
            self.by_id.insert(former, place);
        }
    }

    pub(crate) fn has_former_ids(&self) -> bool {
        self.by_id.len() > self.entries.len()
    }

    pub(crate) fn replace(&mut self, place: usize, entry: Entry) {
        self.entries[place] = entry;
    }

    /// `item`, `block`, or the name that the game declared.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// Whether its entries come in amounts and lie in tanks, as fluids and energy do.
    pub fn is_measured(&self) -> bool {
        self.is_measured
    }

    /// For a measured kind: the entries that a tag holds, sorted. The id has no `#`, and may be a former one.
    pub fn tag(&self, id: &str) -> Option<&[Id]> {
        self.renames.look_up(Renamed::Tag, id, |id| self.tags.get(id)).map(AsRef::as_ref)
    }

    /// For a measured kind: every tag over its entries, sorted by id. Items' tags are the [catalog's](crate::Catalog::tags).
    pub fn tags(&self) -> impl Iterator<Item = (&Id, &[Id])> {
        self.tags.iter().map(|(id, members)| (id, members.as_ref()))
    }

    /// The highest integer that the game allows.
    pub fn max(&self) -> u32 {
        self.max
    }

    /// The entries, by rising integer.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The entry that has this id, or was renamed from it.
    pub fn get(&self, id: &str) -> Option<&Entry> {
        self.entries.get(self.place(id)?)
    }

    /// The entry at this integer.
    pub fn at(&self, integer: CatalogId) -> Option<&Entry> {
        self.entries.get(self.place_at(integer))
    }

    pub(crate) fn place(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).map(|&place| place as usize)
    }

    /// Past the end, if the integer is unused.
    pub(crate) fn place_at(&self, integer: CatalogId) -> usize {
        self.by_integer.get(integer.0 as usize).map_or(usize::MAX, |&place| place as usize)
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.id.as_str())
    }
}

/// An item's definition.
#[derive(Debug)]
pub struct Item {
    pub(crate) entry: Entry,
    pub(crate) max_stack: u32,
    pub(crate) max_damage: u32,
    pub(crate) remainder: Option<ItemId>,
    pub(crate) fuel: Option<Box<Fuel>>,
    pub(crate) upgrade: Option<Box<Upgrade>>,
}

impl Item {
    /// Its id, name and properties.
    pub fn entry(&self) -> &Entry {
        &self.entry
    }

    /// How stacks refer to it.
    pub fn item_id(&self) -> ItemId {
        ItemId(self.entry.integer.0)
    }

    /// How many fit in a slot.
    pub fn max_stack(&self) -> u32 {
        self.max_stack
    }

    /// The damage at which it breaks; 0 if it takes none.
    pub fn max_damage(&self) -> u32 {
        self.max_damage
    }

    /// What each one leaves behind when a recipe uses it up.
    pub fn remainder(&self) -> Option<ItemId> {
        self.remainder
    }

    /// What it gives when a machine burns it.
    pub fn fuel(&self) -> Option<&Fuel> {
        self.fuel.as_deref()
    }

    /// What it does in an upgrade slot.
    pub fn upgrade(&self) -> Option<&Upgrade> {
        self.upgrade.as_deref()
    }
}

/// A block's definition. The item of the same id places it.
#[derive(Debug)]
pub struct Block {
    pub(crate) entry: Entry,
    pub(crate) slots: usize,
    pub(crate) is_machine: bool,
    pub(crate) tanks: Arc<[Tank]>,
    pub(crate) keeps_contents: bool,
    pub(crate) logistics: Option<Arc<Logistics>>,
}

impl Block {
    /// Its id, name and properties.
    pub fn entry(&self) -> &Entry {
        &self.entry
    }

    /// How many slots it has as a container; 0 for a plain block or a machine.
    pub fn slots(&self) -> usize {
        self.slots
    }

    /// Its tanks, or its machine's, in the order of their definition.
    pub fn tanks(&self) -> &[Tank] {
        &self.tanks
    }

    /// Whether the item that breaking it gives keeps its tanks, and what its mod stores on it.
    pub fn keeps_contents(&self) -> bool {
        self.keeps_contents
    }

    /// Whether each one needs an entry in the world's state: a machine, or a block with tanks or contents to keep.
    pub fn has_state(&self) -> bool {
        self.is_machine || !self.tanks.is_empty() || self.keeps_contents
    }

    /// What it carries, if it is a pipe or a cable.
    pub fn conduit(&self) -> Option<&Conduit> {
        self.logistics.as_ref()?.conduit.as_ref()
    }

    pub(crate) fn movers(&self) -> &[Mover] {
        self.logistics.as_ref().map_or(&[], |logistics| &logistics.movers)
    }

    /// Whether it is a container, has state, or moves things: the blocks that have owners.
    pub fn is_functional(&self) -> bool {
        self.has_state() || self.slots > 0 || self.conduit().is_some() || !self.movers().is_empty()
    }
}
