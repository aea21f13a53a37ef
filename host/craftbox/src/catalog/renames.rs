//! Where the former ids of mods, categories, tags, recipes and data keys lead. Entries' are in their registries.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::source::definitions::Renamed;
use crate::value::{Data, Id};

type Prefixes = BTreeMap<Arc<str>, Arc<str>>;

/// Each map leads from what is former to what is present, in one step.
#[derive(Debug, Default)]
pub(crate) struct Renames {
    /// Without the client-only mods, on which nothing may depend.
    pub mods: Prefixes,
    /// The mods that take their data keys along. Code may still read the former keys, so a mod has to ask for this.
    pub data_prefixes: Prefixes,
    /// By [`Renamed`]. These ids have their present prefixes.
    pub ids: [BTreeMap<Id, Id>; Renamed::COUNT],
}

fn moved(prefixes: &Prefixes, id: &str) -> Option<Id> {
    let (prefix, name) = id.split_once(':')?;
    format!("{}:{name}", prefixes.get(prefix)?).parse().ok()
}

impl Renames {
    pub fn is_empty(&self) -> bool {
        self.mods.is_empty() && self.ids.iter().all(BTreeMap::is_empty)
    }

    pub fn of_mod<'a>(&'a self, id: &'a str) -> &'a str {
        self.mods.get(id).map_or(id, AsRef::as_ref)
    }

    /// The id with its mod's present prefix, if it has a former one.
    pub fn of_prefix(&self, id: &str) -> Option<Id> {
        moved(&self.mods, id)
    }

    pub fn with_present_prefix(&self, id: Id) -> Id {
        self.of_prefix(id.as_str()).unwrap_or(id)
    }

    /// Like [`of_prefix`](Self::of_prefix), for what may keep a former prefix.
    pub fn of_prefix_for(&self, what: Renamed, id: &str) -> Option<Id> {
        moved(if what == Renamed::DataKey { &self.data_prefixes } else { &self.mods }, id)
    }

    /// What `id` has become, if it is a former one.
    pub fn present(&self, what: Renamed, id: &str) -> Option<Id> {
        let moved = self.of_prefix_for(what, id);
        let id = moved.as_ref().map_or(id, Id::as_str);
        let renamed = self.ids[what as usize].get(id).cloned();
        renamed.or_else(|| self.of_pattern(id).filter(|_| what == Renamed::Recipe)).or(moved)
    }

    /// For a recipe with a pattern, or one of those that it stands for.
    fn of_pattern(&self, id: &str) -> Option<Id> {
        let patterns = &self.ids[Renamed::Pattern as usize];
        patterns.get(id).cloned().or_else(|| {
            let (pattern, matched) = id.rsplit_once('/')?;
            format!("{}/{matched}", patterns.get(pattern)?).parse().ok()
        })
    }

    pub fn follow(&self, what: Renamed, id: Id) -> Id {
        self.present(what, id.as_str()).unwrap_or(id)
    }

    /// What `find` gives for `id`, or else for what that has become.
    pub fn look_up<T>(&self, what: Renamed, id: &str, find: impl Fn(&str) -> Option<T>) -> Option<T> {
        find(id).or_else(|| find(self.present(what, id)?.as_str()))
    }

    pub fn has_data_keys(&self) -> bool {
        !self.data_prefixes.is_empty() || !self.ids[Renamed::DataKey as usize].is_empty()
    }

    /// `data` with its present keys.
    #[inline]
    pub fn in_data(&self, data: &Data) -> Data {
        if data.is_empty() || !self.has_data_keys() {
            return data.clone();
        }
        data.rekeyed(|key| self.present(Renamed::DataKey, key.as_str()))
    }
}
