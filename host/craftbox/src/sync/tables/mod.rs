//! Id tables and translators: the one mechanism behind saves and multiplayer.

mod save;
mod translator;

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::num::NonZeroU32;

pub use save::{IdChange, IdChangeKind, SaveTables};
use serde::{Deserialize, Serialize};
pub use translator::Translator;

use crate::catalog::{CatalogId, Registry};
use crate::value::{Data, HashMap, Id, check_word, quoted};

/// An entry's integer in one save's [`SaveTables`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SaveId(pub u32);

/// An entry's integer in the table of whichever peer sent it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct WireId(pub u32);

/// The three kinds of integer: [`CatalogId`], [`SaveId`] and [`WireId`].
pub trait TableInteger: Copy + sealed::Raw {}

mod sealed {
    pub trait Raw {
        fn from_raw(raw: u32) -> Self;
        fn raw(self) -> u32;
    }
}

macro_rules! integers {
    ($($name:ident),*) => {$(
        impl TableInteger for $name {}

        impl sealed::Raw for $name {
            fn from_raw(raw: u32) -> Self {
                Self(raw)
            }

            fn raw(self) -> u32 {
                self.0
            }
        }
    )*};
}
integers!(CatalogId, SaveId, WireId);

/// A stack as it is stored or sent: its item is a [`SaveId`] or a [`WireId`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PackedStack<I> {
    /// Which item.
    pub item: I,
    /// How many.
    pub count: NonZeroU32,
    /// The data that each of them carries.
    #[serde(default)]
    pub data: Data,
}

/// Why a table, or an integer in one, cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The table contradicts itself.
    #[error("the id table is invalid: {0}")]
    Invalid(String),
    /// The integer stands for nothing in its own table.
    #[error("the {kind} integer {integer} is not in its table")]
    #[non_exhaustive]
    UnknownInteger {
        /// The registry.
        kind: String,
        /// The integer.
        integer: u32,
    },
    /// The table has no such id.
    #[error("the {kind} `{id}` is not in its table")]
    #[non_exhaustive]
    UnknownId {
        /// The registry.
        kind: String,
        /// What was asked for, made safe to print.
        id: String,
    },
    /// The entry is not in the table that it was to be translated into.
    #[error("the {kind} `{id}` is not known on the receiving side")]
    #[non_exhaustive]
    Unmapped {
        /// The registry.
        kind: String,
        /// The entry.
        id: Id,
    },
    /// There is no table for this kind.
    #[error("there is no table for the kind {0}")]
    NoTable(String),
    /// Every integer up to the game's maximum has been used in this save.
    #[error("the save has used every {kind} integer, and has none left for `{id}`")]
    #[non_exhaustive]
    Full {
        /// The registry.
        kind: String,
        /// The entry that needs one.
        id: Id,
    },
    /// A translated integer does not fit the caller's type, or the slices differ in length.
    #[error("the translation does not fit where it is to go")]
    DoesNotFit,
}

/// A snapshot of one registry: which id has which integer. One that is deserialized is validated.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored", bound = "I: TableInteger + Serialize")]
pub struct IdTable<I> {
    kind: String,
    ids: BTreeMap<u32, Id>,
    integers: HashMap<Id, u32>,
    /// Integers that are spent: each now means the same as another, or nothing.
    retired: BTreeMap<u32, Option<u32>>,
    integer: PhantomData<I>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    kind: String,
    entries: Vec<(u32, Id)>,
    retired: Vec<(u32, Option<u32>)>,
}

impl<I> From<IdTable<I>> for Stored {
    fn from(table: IdTable<I>) -> Self {
        Self {
            kind: table.kind,
            entries: table.ids.into_iter().collect(),
            retired: table.retired.into_iter().collect(),
        }
    }
}

impl<I: TableInteger> TryFrom<Stored> for IdTable<I> {
    type Error = TableError;

    fn try_from(stored: Stored) -> Result<Self, TableError> {
        let mut table = Self::from_entries(
            &stored.kind,
            stored.entries.into_iter().map(|(integer, id)| (I::from_raw(integer), id)),
        )?;
        for (integer, heir) in stored.retired {
            if table.is_used(integer) || heir.is_some_and(|heir| !table.ids.contains_key(&heir)) {
                return Err(TableError::Invalid(format!("the retired integer {integer} is in use, or leads nowhere")));
            }
            table.retired.insert(integer, heir);
        }
        Ok(table)
    }
}

impl<I: TableInteger> IdTable<I> {
    fn empty(kind: &str) -> Self {
        Self {
            kind: kind.into(),
            ids: BTreeMap::new(),
            integers: HashMap::default(),
            retired: BTreeMap::new(),
            integer: PhantomData,
        }
    }

    /// A table from a format of the game's own. No id or integer may come twice, and no integer may
    /// be `u32::MAX`.
    pub fn from_entries(kind: &str, entries: impl IntoIterator<Item = (I, Id)>) -> Result<Self, TableError> {
        check_word(kind).map_err(|error| TableError::Invalid(error.to_string()))?;
        let mut table = Self::empty(kind);
        for (integer, id) in entries {
            if table.integers.contains_key(&id) {
                return Err(TableError::Invalid(format!("the {kind} `{id}` is there twice")));
            }
            if table.is_used(integer.raw()) {
                return Err(TableError::Invalid(format!(
                    "the {kind} integer {} is there twice, or is reserved",
                    integer.raw()
                )));
            }
            table.insert(integer.raw(), id);
        }
        Ok(table)
    }

    fn is_used(&self, integer: u32) -> bool {
        integer == u32::MAX || self.ids.contains_key(&integer) || self.retired.contains_key(&integer)
    }

    fn insert(&mut self, integer: u32, id: Id) {
        self.integers.insert(id.clone(), integer);
        self.ids.insert(integer, id);
    }

    fn copy_of(registry: &Registry) -> Self {
        let mut table = Self::empty(registry.kind());
        registry.entries().iter().for_each(|entry| table.insert(entry.integer().0, entry.id().clone()));
        table
    }

    /// `item`, `block`, or one of the game's kinds.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The integer of an id.
    pub fn integer(&self, id: &str) -> Option<I> {
        self.integers.get(id).map(|&integer| I::from_raw(integer))
    }

    /// The id that an integer stands for.
    pub fn id(&self, integer: I) -> Result<&Id, TableError> {
        let integer = integer.raw();
        let found = self.ids.get(&integer).or_else(|| self.ids.get(self.retired.get(&integer)?.as_ref()?));
        found.ok_or_else(|| TableError::UnknownInteger { kind: self.kind.clone(), integer })
    }

    /// Every entry, by rising integer.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (I, &Id)> {
        self.ids.iter().map(|(&integer, id)| (I::from_raw(integer), id))
    }
}

impl Registry {
    /// This registry as a table, to [translate](Translator::new) from or into.
    pub fn table(&self) -> IdTable<CatalogId> {
        IdTable::copy_of(self)
    }
}

pub(crate) fn no_table(kind: &str) -> TableError {
    TableError::NoTable(quoted(kind))
}
