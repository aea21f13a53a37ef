//! What many machines have in common, and so keep only once.

use std::hash::{Hash, Hasher};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::catalog::Catalog;
use crate::value::Id;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Setup {
    pub kind: Id,
    pub choice: Option<Id>,
    pub is_locked: bool,
    last_found: Hint,
}

/// Where the kind was last found among a catalog's machines. It is checked before use, and is no part of the value.
#[derive(Debug, Default)]
struct Hint(AtomicUsize);

impl Clone for Hint {
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}

impl PartialEq for Hint {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Hint {}

impl Hash for Hint {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Setup {
    pub fn new(kind: Id, choice: Option<Id>, is_locked: bool) -> Self {
        Self { kind, choice, is_locked, last_found: Hint::default() }
    }

    /// The place of its kind among the catalog's machines.
    pub fn kind_in(&self, catalog: &Catalog) -> Option<usize> {
        let hint = self.last_found.0.load(Relaxed);
        if catalog.machines().get(hint).is_some_and(|kind| kind.id == self.kind) {
            return Some(hint);
        }
        let place = catalog.machines().element_offset(catalog.machine(self.kind.as_str())?)?;
        self.last_found.0.store(place, Relaxed);
        Some(place)
    }
}
