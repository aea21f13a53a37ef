//! What mods keep on the host, and the changes that a call wants to make to it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::mail::Event;
use crate::value::Value;

/// What an entry counts for besides its key and value: about what a map spends on it.
const ENTRY_BYTES: usize = 96;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    Mod,
    Machine,
}

/// One mod's values and timers, in one scope.
#[derive(Debug, Clone, Default)]
pub(crate) struct Bucket {
    pub values: BTreeMap<String, Value>,
    /// The tick at which each is due.
    pub timers: BTreeMap<String, u64>,
    /// Rises with each change, so that a plan can tell that what it read is out of date.
    pub revision: u64,
    /// For one that came with an attached machine: the version of its mod that it is in, until it has been migrated.
    pub version: Option<String>,
}

pub(crate) fn value_cost(key: &str, value: Option<&Value>) -> i64 {
    value.map_or(0, |value| (ENTRY_BYTES + key.len() + value.size()) as i64)
}

pub(crate) fn timer_cost(name: &str, due: Option<u64>) -> i64 {
    // It is in the schedule, too.
    due.map_or(0, |_| 2 * (ENTRY_BYTES + name.len()) as i64)
}

impl Bucket {
    pub fn cost(&self) -> i64 {
        let values: i64 = self.values.iter().map(|(key, value)| value_cost(key, Some(value))).sum();
        values + self.timers.iter().map(|(name, &due)| timer_cost(name, Some(due))).sum::<i64>()
    }
}

/// What a call did in one scope. `None` removes.
#[derive(Debug, Default)]
pub(crate) struct Changes {
    pub values: BTreeMap<String, Option<Value>>,
    pub timers: BTreeMap<String, Option<u64>>,
    /// Only in the mod's own scope.
    pub events: Vec<Event>,
    /// The revision that it saw, if it looked.
    pub seen: Option<u64>,
    /// The keys that it read. `None` stands for all, once it has listed keys or read many.
    pub read: BTreeSet<Option<String>>,
}

impl Changes {
    fn note_read(&mut self, key: Option<&str>) {
        const MOST_KEYS: usize = 16;
        self.read.insert(key.filter(|_| self.read.len() < MOST_KEYS).map(Into::into));
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.timers.is_empty()
    }
}

/// What a call did to one mod's storage, by [`Scope`].
pub(crate) type Effects = [Changes; 2];

/// A call's view of its mod's storage: what is stored, under what it has written so far.
#[derive(Debug, Default)]
pub(crate) struct Transaction {
    pub buckets: [Option<Arc<Bucket>>; 2],
    /// What the mod uses, counting this call's writes.
    pub used: i64,
    /// Most calls never touch storage.
    pub effects: Option<Box<Effects>>,
}

impl Transaction {
    fn open(&mut self, scope: Scope) -> (Option<&Bucket>, &mut Changes) {
        let bucket = self.buckets[scope as usize].as_deref();
        let changes = &mut self.effects.get_or_insert_default()[scope as usize];
        changes.seen = Some(bucket.map_or(0, |bucket| bucket.revision));
        (bucket, changes)
    }

    pub fn get(&mut self, scope: Scope, key: &str) -> Option<&Value> {
        let (bucket, changes) = self.open(scope);
        changes.note_read(Some(key));
        changes.values.get(key).map_or_else(|| bucket?.values.get(key), Option::as_ref)
    }

    pub fn set(&mut self, scope: Scope, key: String, value: Option<Value>) {
        self.used += value_cost(&key, value.as_ref()) - value_cost(&key, self.get(scope, &key));
        self.open(scope).1.values.insert(key, value);
    }

    pub fn set_timer(&mut self, scope: Scope, name: String, due: Option<u64>) {
        let (bucket, changes) = self.open(scope);
        let before = changes.timers.get(&name).map_or_else(|| bucket?.timers.get(&name).copied(), |due| *due);
        let growth = timer_cost(&name, due) - timer_cost(&name, before);
        changes.timers.insert(name, due);
        self.used += growth;
    }

    /// Says how many events the call has sent.
    pub fn send(&mut self, event: Event) -> usize {
        self.used += event.cost();
        let events = &mut self.effects.get_or_insert_default()[Scope::Mod as usize].events;
        events.push(event);
        events.len()
    }

    /// Every key with `prefix` that is stored or was written, in no order, and whether it is there.
    pub fn keys<'a>(&'a mut self, scope: Scope, prefix: &'a str) -> impl Iterator<Item = (&'a str, bool)> {
        fn from<'a, T>(map: &'a BTreeMap<String, T>, prefix: &'a str) -> impl Iterator<Item = (&'a String, &'a T)> {
            let bounds = (std::ops::Bound::Included(prefix), std::ops::Bound::Unbounded);
            map.range::<str, _>(bounds).take_while(move |(key, _)| key.starts_with(prefix))
        }
        let (bucket, changes) = self.open(scope);
        changes.note_read(None);
        let written = &changes.values;
        let stored = bucket.into_iter().flat_map(move |bucket| from(&bucket.values, prefix));
        let stored = stored.map(|(key, _)| (key.as_str(), !written.contains_key(key)));
        stored.chain(from(written, prefix).map(|(key, value)| (key.as_str(), value.is_some())))
    }
}
