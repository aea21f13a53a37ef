//! Bringing a save up to date with the loaded mods, and counting what that affects.

use std::collections::{BTreeSet, HashMap};

use super::error::SaveProblem;
use super::records::Contents;
use super::report::{EntryReport, SaveReport};
use super::v1::{Slots, StoredBlock};
use crate::{Catalog, Data, Id, IdChange, Runtime, SaveId, SaveTables};

/// Brings a save's tables, state and item data up to date, in memory.
pub(super) fn reconcile(runtime: &mut Runtime, contents: &mut Contents) -> Result<SaveReport, SaveProblem> {
    let before = contents.tables.clone();
    let changes = contents.tables.reconcile(runtime.catalog())?;
    let mut report = SaveReport::new(contents, &before, changes, runtime.catalog());
    report.migrations = runtime.reconcile(&mut contents.state)?;
    report.migrated_stacks = migrate_items(runtime, contents)?;
    Ok(report)
}

fn migrate_items(runtime: &mut Runtime, contents: &mut Contents) -> Result<usize, SaveProblem> {
    let Contents { header, tables, state, blocks, inventories, .. } = contents;
    let stacks = item_data(tables, blocks, inventories.iter_mut().map(|(_, slots)| slots));
    Ok(runtime.migrate_items(state, &header.mods, stacks)?)
}

/// The item and the data of each stack in these blocks and inventories, and of each item that placed one of the blocks.
pub(super) fn item_data<'a>(
    tables: &'a SaveTables,
    blocks: impl IntoIterator<Item = &'a mut StoredBlock>,
    inventories: impl IntoIterator<Item = &'a mut Slots>,
) -> impl Iterator<Item = (&'a Id, &'a mut Data)> {
    let (mut placed, mut slots) = (Vec::new(), Vec::from_iter(inventories));
    for block in blocks {
        // An integer that the tables lack is reported when the blocks are restored.
        placed.extend(tables.id("block", block.block).ok().map(|id| (id, &mut block.data)));
        slots.push(&mut block.slots);
    }
    let stacks = slots.into_iter().flatten().flatten();
    stacks.filter_map(|stack| Some((tables.id("item", stack.item).ok()?, &mut stack.data))).chain(placed)
}

impl SaveReport {
    fn new(contents: &Contents, before: &SaveTables, changes: Vec<IdChange>, catalog: &Catalog) -> Self {
        let mut counts = HashMap::<(&str, SaveId), usize>::new();
        let in_jobs = contents.state.machines().into_iter().flat_map(|machine| machine.held());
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
        let loaded: BTreeSet<_> = catalog.mods().iter().flat_map(crate::ModInfo::ids).collect();
        report.missing_mods = contents.header.mods.clone();
        report.missing_mods.retain(|id, _| !loaded.contains(id.as_str()));
        let changed = contents.lock.iter().flat_map(|lock| lock.changed_without_new_version(catalog));
        let changed = changed.filter(|info| info.side() != crate::Side::Client);
        report.changed_mods = changed.map(|info| (info.id().into(), info.version().into())).collect();
        report
    }
}
