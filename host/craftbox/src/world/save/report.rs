//! What opening a save found.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use super::records::Contents;
use crate::{Catalog, IdChange, IdChangeKind, Migration, SaveId, SaveTables};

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
    /// The mods whose storage is brought to another version.
    pub migrations: Vec<Migration>,
}

impl SaveReport {
    pub(super) fn new(contents: &Contents, before: &SaveTables, changes: Vec<IdChange>, catalog: &Catalog) -> Self {
        let mut counts = HashMap::<(&str, SaveId), usize>::new();
        let in_jobs =
            contents.state.machines().into_iter().filter_map(|machine| machine.job()).flat_map(|job| job.held());
        let in_jobs = in_jobs.filter_map(|stack| before.table("item").ok()?.integer(stack.item.as_str()));
        let items = contents.stacks().map(|stack| stack.item).chain(in_jobs).map(|integer| ("item", integer));
        for (kind, integer) in items.chain(contents.blocks.iter().map(|block| ("block", block.block))) {
            // Two names that were merged into one are counted as that one.
            let present = before.table(kind).ok().and_then(|table| table.integer(table.id(integer).ok()?.as_str()));
            *counts.entry((kind, present.unwrap_or(integer))).or_default() += 1;
        }

        let mut report = Self::default();
        for entry in changes {
            let count =
                |kind: &str| counts.get(&(kind, entry.integer)).filter(|_| entry.kind == kind).copied().unwrap_or(0);
            let (stacks, blocks) = (count("item"), count("block"));
            report.entries.entry(entry.id.prefix().into()).or_default().push(EntryReport { entry, stacks, blocks });
        }
        let loaded: BTreeSet<_> =
            catalog.mods().iter().flat_map(|info| info.renamed_from().chain([info.id()])).collect();
        report.missing_mods = contents.header.mods.clone();
        report.missing_mods.retain(|id, _| !loaded.contains(id.as_str()));
        report
    }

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
    pub world: super::World,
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
    /// Its id tables.
    pub tables: SaveTables,
    /// Its seed, clock, identities, jobs and storage.
    pub state: crate::State,
    /// How many blocks are placed.
    pub blocks: usize,
    /// How many stacks its blocks and inventories hold.
    pub stacks: usize,
}
