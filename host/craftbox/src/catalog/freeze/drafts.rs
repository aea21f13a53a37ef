//! A registry's entries before they have integers.

use std::ops::Deref;

use crate::source::definitions::EntryDef;
use crate::value::{HashMap, Id};

/// Tables that are indexed by integer stay small.
pub(super) const MAX_INTEGER: u32 = (1 << 24) - 1;

/// A `Cow` would be as large as a definition, and a large registry's drafts would not fit in the processor's cache.
pub(super) enum Def<'a> {
    Written(&'a EntryDef),
    Made(Box<EntryDef>),
}

impl Deref for Def<'_> {
    type Target = EntryDef;

    fn deref(&self) -> &EntryDef {
        match self {
            Self::Written(def) => def,
            Self::Made(def) => def,
        }
    }
}

pub(super) struct Draft<'a> {
    pub id: Id,
    pub def: Def<'a>,
    pub mod_index: usize,
    pub is_machine: bool,
}

pub(super) struct Kind<'a> {
    pub name: &'a str,
    pub max: u32,
    pub padding: u32,
    pub is_measured: bool,
    pub drafts: Vec<Draft<'a>>,
    pub places: HashMap<Id, usize>,
}

impl<'a> Kind<'a> {
    pub fn new(name: &'a str) -> Self {
        Self { name, max: MAX_INTEGER, padding: 0, is_measured: false, drafts: Vec::new(), places: HashMap::default() }
    }

    /// Growing the table would read every id again.
    pub fn reserve(&mut self, entries: usize) {
        self.drafts.reserve(entries);
        self.places.reserve(entries);
    }

    /// An entry that is implied, and also defined, is the definition with the gaps filled in.
    pub fn add(&mut self, id: Id, def: Def<'a>, mod_index: usize) -> &mut Draft<'a> {
        let Some(&place) = self.places.get(&id) else {
            self.places.insert(id.clone(), self.drafts.len());
            return self.drafts.push_mut(Draft { id, def, mod_index, is_machine: false });
        };
        let draft = &mut self.drafts[place];
        if draft.def.name.is_none() && def.name.is_some() || !def.renamed_from.is_empty() {
            let mut known = Box::new(EntryDef::clone(&draft.def));
            known.name = known.name.take().or_else(|| def.name.clone());
            known.renamed_from.extend(def.renamed_from.iter().cloned());
            draft.def = Def::Made(known);
        }
        draft
    }
}
