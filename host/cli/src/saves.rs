//! `craftbox save`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use craftbox::{Diagnostic, EntryReport, IdChangeKind, Lock, OnMissing, SaveReport, Severity, World, printable};
use serde_json::{Value as Json, json};

use crate::show::{self, counted};
use crate::{Out, Verdict, load};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show a save's mods and id tables; needs no mods
    Inspect {
        /// The world's file
        file: PathBuf,
    },
    /// Say what opening a save with these mods would find, and change nothing
    Check(WithMods),
    /// Make a backup, and then delete from a save all that these mods do not have
    Purge(WithMods),
}

#[derive(clap::Args)]
pub struct WithMods {
    /// The world's file
    file: PathBuf,
    #[command(flatten)]
    load: load::Args,
}

pub fn run(command: &Command, out: &mut Out) -> Verdict {
    let (report, backup) = match command {
        Command::Inspect { file } => return inspect(file, out),
        Command::Check(args) => (World::check_save(&mut args.load.or_examples().load()?, &args.file)?, None),
        Command::Purge(args) if !args.load.examples && args.load.sources().next().is_none() => {
            anyhow::bail!("name the mods to keep, by PATH, --game or --examples: all else would be deleted")
        }
        Command::Purge(args) => {
            let runtime = args.load.load()?;
            let is_doubt = |found: &&Diagnostic| found.severity() == Severity::Error || found.code() == "not-a-package";
            if let Some(doubt) = runtime.catalog().diagnostics().iter().find(is_doubt) {
                anyhow::bail!("nothing was purged, as a mod may be missing by mistake: {}", doubt.message());
            }
            let mut opened = World::open(runtime, &args.file, OnMissing::Purge)?;
            opened.backup.is_some().then(|| opened.world.save()).transpose()?;
            (opened.report, opened.backup)
        }
    };
    if out.json {
        let mods: BTreeMap<_, Vec<_>> =
            report.entries.iter().map(|(id, entries)| (id, entries.iter().map(entry_json).collect())).collect();
        let migrations: Vec<_> =
            report.migrations.iter().map(|m| json!({ "mod": m.mod_id, "from": m.from, "to": m.to })).collect();
        let backup = backup.as_ref().map(|path| path.to_string_lossy());
        out.json_line(&json!({ "entries": mods, "missing_mods": report.missing_mods, "changed_mods": report.changed_mods, "migrations": migrations, "migrated_stacks": report.migrated_stacks, "backup": backup }))?;
        return Ok(true);
    }
    let needs_a_look =
        |each: &&EntryReport| matches!(each.entry.change, IdChangeKind::Missing | IdChangeKind::Renamed(_));
    let rows: Vec<_> = report.entries.values().flatten().filter(needs_a_look).map(entry_json).collect();
    if !rows.is_empty() {
        out.line(show::json_columns(&["change", "kind", "id", "from", "stacks", "blocks"], &rows))?;
    }
    summary(&report, backup.as_deref()).iter().try_for_each(|line| out.line(line))?;
    if report.missing().is_empty() {
        out.line("nothing is missing")?;
    }
    Ok(true)
}

fn word(change: &IdChangeKind) -> &'static str {
    match change {
        IdChangeKind::Added => "added",
        IdChangeKind::Moved(_) => "moved",
        IdChangeKind::Renamed(_) => "renamed",
        IdChangeKind::Missing => "missing",
        _ => "changed",
    }
}

fn entry_json(EntryReport { entry, stacks, blocks, .. }: &EntryReport) -> Json {
    let mut json = json!({
        "change": word(&entry.change), "kind": entry.kind, "id": entry.id, "integer": entry.integer,
        "stacks": stacks, "blocks": blocks,
    });
    match &entry.change {
        IdChangeKind::Moved(integer) => json["default_integer"] = integer.0.into(),
        IdChangeKind::Renamed(former) => json["from"] = json!(former),
        _ => {}
    }
    json
}

/// A line for each mod and kind of change.
pub fn summary(report: &SaveReport, backup: Option<&Path>) -> Vec<String> {
    let mut totals = BTreeMap::<_, [usize; 3]>::new();
    for (id, each) in report.entries.iter().flat_map(|(id, entries)| entries.iter().map(move |each| (id, each))) {
        let [ids, stacks, blocks] = totals.entry((id, word(&each.entry.change))).or_default();
        (*ids, *stacks, *blocks) = (*ids + 1, *stacks + each.stacks, *blocks + each.blocks);
    }
    let entries = totals.iter().map(|((id, what), [ids, stacks, blocks])| {
        format!(
            "{id}: {} {what}, with {} and {}",
            counted(*ids, "id"),
            counted(*stacks, "stack"),
            counted(*blocks, "block")
        )
    });
    let fate = if backup.is_some() { "deleted" } else { "kept until it returns" };
    let missing =
        report.missing_mods.iter().map(|(id, version)| format!("{id} {version} is not loaded; what it left is {fate}"));
    let changed = report
        .changed_mods
        .iter()
        .map(|(id, version)| format!("{id} has changed since the last save, and is still version {version}"));
    let migrated =
        report.migrations.iter().map(|m| format!("{}: storage brought from {} to {}", m.mod_id, m.from, m.to));
    let items = (report.migrated_stacks > 0)
        .then(|| format!("the data of {} brought up to date", counted(report.migrated_stacks, "stack")));
    let purged = backup.map(|path| format!("purged what was missing; the save as it was is in {}", path.display()));
    entries
        .chain(missing)
        .chain(changed)
        .chain(migrated)
        .chain(items)
        .chain(purged)
        .map(|line| printable(&line).into())
        .collect()
}

fn inspect(file: &Path, out: &mut Out) -> Verdict {
    let info = World::inspect_save(file)?;
    let (seed, tick, identities) = (info.state.seed(), info.state.current_tick(), info.state.identities().count());
    let tables = info.tables.tables();
    let digests: BTreeMap<_, _> =
        info.lock.iter().flat_map(Lock::mods).filter_map(|(id, _, digest)| Some((id, digest?))).collect();
    if out.json {
        let ids = |table: &craftbox::IdTable<_>| {
            table.entries().map(|(integer, id)| (id.to_string(), integer)).collect::<BTreeMap<_, _>>()
        };
        let registries: BTreeMap<_, _> = tables.iter().map(|table| (table.kind(), ids(table))).collect();
        out.json_line(&json!({
            "format": info.format, "seed": seed, "tick": tick, "mods": info.mods, "digests": digests, "identities": identities,
            "blocks": info.blocks, "stacks": info.stacks, "registries": registries,
        }))?;
        return Ok(true);
    }
    let held = [counted(identities, "agent"), counted(info.blocks, "block"), counted(info.stacks, "stack")].join(", ");
    out.line(format_args!("format {}, seed {seed}, tick {tick}: {held}\n", info.format))?;
    let digest_of = |id: &str| digests.get(id).map(|digest| format!("{digest:.16}")).unwrap_or_default();
    let mods = info.mods.iter().map(|(id, version)| vec![id.clone(), version.clone(), digest_of(id)]);
    out.line(show::columns(&["mod", "version", "digest"], mods) + "\n")?;
    let rows = tables.iter().flat_map(|table| {
        table.entries().map(|(integer, id)| vec![table.kind().into(), integer.0.to_string(), id.to_string()])
    });
    out.line(show::columns(&["kind", "integer", "id"], rows))?;
    Ok(true)
}
