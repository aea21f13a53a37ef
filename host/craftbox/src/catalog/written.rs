//! What a mod wrote and the frozen catalog no longer shows, kept so that analysis can point at slips.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::source::definitions::{Condition, Name};
use crate::value::{Id, Origin};

/// An id, where a mod wrote it.
pub(crate) struct Mention {
    pub id: Id,
    /// It was written without a prefix.
    pub is_bare: bool,
    pub origin: Origin,
}

/// A use of something of another mod's, which may not be among the dependencies.
pub(crate) struct Borrowing {
    /// An id or `#tag` with its prefix, or the id of the mod itself.
    pub name: Name,
    /// The place in [`Written::conditions`] of the condition over it.
    pub condition: Option<usize>,
}

/// One mod's part. A data pack's has only its tags.
#[derive(Default)]
pub(crate) struct Written {
    pub mod_id: Arc<str>,
    pub required: BTreeSet<String>,
    pub optional: BTreeSet<String>,
    /// The mods that it cannot load with, in any version.
    pub incompatible: BTreeSet<String>,
    /// The loaded mods that its guest asked about.
    pub asked_about: BTreeSet<String>,
    pub conditions: Vec<Condition>,
    pub borrowings: Vec<Borrowing>,
    pub machines: Vec<Mention>,
    pub declared_categories: Vec<Mention>,
    /// The categories that it gives to machines.
    pub listed_categories: Vec<Mention>,
    /// The categories of its recipes, those that were left out or removed included.
    pub filled_categories: BTreeSet<Id>,
    /// The tags that it adds members to.
    pub filled_tags: Vec<Mention>,
    /// The tags that its recipes, tags and edits name.
    pub used_tags: BTreeSet<Id>,
    /// Whether its guest has hooks or timers, which can give any block a purpose.
    pub reacts: bool,
}
