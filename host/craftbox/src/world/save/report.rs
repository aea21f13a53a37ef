//! What opening a save found.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::{IdChange, IdChangeKind, Lock, Migration, SaveTables};

/// One entry that differs between a save and the loaded mods, and how much of it the world holds.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryReport {
    /// The entry, and what is the matter with it.
    pub entry: IdChange,
    /// For an item: its stacks in inventories, blocks and jobs.
    pub stacks: usize,
    /// For a block: how many are placed.
    pub blocks: usize,
}

/// How a save stands to the loaded mods. A dry run gives the same as opening it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SaveReport {
    /// The entries that were added, moved, renamed or are missing, by mod. For a data pack's
    /// entries the key is their prefix.
    pub entries: BTreeMap<String, Vec<EntryReport>>,
    /// The mods that the world was saved with and that are not loaded, with their versions then.
    pub missing_mods: BTreeMap<String, String>,
    /// The mods that have other files than when the world was last saved, and still the same version, with that version.
    pub changed_mods: BTreeMap<String, String>,
    /// The mods whose storage is brought to another version.
    pub migrations: Vec<Migration>,
    /// How many stacks, and placed blocks, have their item data [brought up to date](crate::Runtime::migrate_items).
    pub migrated_stacks: usize,
}

impl SaveReport {
    /// The mods that are missing, or that lack entries which the save has.
    pub fn missing(&self) -> BTreeSet<&str> {
        let lacking = self
            .entries
            .iter()
            .filter(|(_, entries)| entries.iter().any(|each| each.entry.change == IdChangeKind::Missing));
        lacking.map(|(id, _)| id).chain(self.missing_mods.keys()).map(String::as_str).collect()
    }
}

/// A world that was opened.
#[derive(Debug)]
#[non_exhaustive]
pub struct OpenedWorld {
    /// The world.
    pub world: super::super::World,
    /// How the save stood to the mods.
    pub report: SaveReport,
    /// Where the save was copied to, if anything was purged.
    pub backup: Option<PathBuf>,
}

/// What a save holds, as far as that can be told without its mods.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SaveInfo {
    /// The file's format.
    pub format: u32,
    /// The mods that it has been saved with, and their latest versions.
    pub mods: BTreeMap<String, String>,
    /// The mods and the settings that it was last saved with. The first release did not record those.
    pub lock: Option<Lock>,
    /// Its id tables.
    pub tables: SaveTables,
    /// Its seed, clock, identities, jobs and storage.
    pub state: crate::State,
    /// How many blocks are placed.
    pub blocks: usize,
    /// How many stacks its blocks and inventories hold.
    pub stacks: usize,
}
