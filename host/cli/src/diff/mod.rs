//! `craftbox diff`.

mod costs;
mod crafts;
mod definitions;
mod findings;
mod inputs;
mod reactions;
mod renames;
mod scripts;
mod supplies;

use std::path::PathBuf;

use anyhow::bail;
use craftbox::{Catalog, IdChangeKind, ModStatus, Runtime, SaveTables, World, printable};
use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::show::counted;
use crate::{Out, Verdict, load};
use findings::{Finding, Likeness};

#[derive(clap::Args)]
#[command(
    after_help = "Any PATH is another mod, loaded beside both. The exit status is 1 if there is a difference, or if a fault in both may hide one."
)]
pub struct Args {
    /// The mod as it was
    old: PathBuf,
    /// The mod as it is, or a .wasm file to run in place of its code
    new: PathBuf,
    /// Say instead what the change does to the raw cost of each item, by the rule of `craftbox rates`
    #[arg(long, conflicts_with = "world")]
    costs: bool,
    /// Count what this save would lose
    #[arg(long, value_name = "FILE")]
    world: Option<PathBuf>,
    /// The seed for the generated inputs and the random streams
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many inputs to try on each machine
    #[arg(long, default_value_t = 10_000, value_name = "N")]
    inputs: usize,
    #[command(flatten)]
    load: load::Args,
}

/// The ids that the new mods lack, and with a save how much of each it holds.
fn losses(args: &Args, old: &Catalog, new: &mut Runtime) -> anyhow::Result<Vec<Json>> {
    let Some(world) = &args.world else {
        let changes = SaveTables::new(old).reconcile(new.catalog())?;
        return Ok(changes
            .iter()
            .filter(|each| each.change == IdChangeKind::Missing)
            .map(|each| json!({ "kind": each.kind, "id": each.id }))
            .collect());
    };
    let report = World::check_save(new, world)?;
    // What the old mods lack too is not this change's doing.
    let was_there = |entry: &craftbox::IdChange| {
        old.registry(&entry.kind).is_some_and(|registry| registry.get(entry.id.as_str()).is_some())
    };
    let lost = report
        .entries
        .values()
        .flatten()
        .filter(|each| each.entry.change == IdChangeKind::Missing && was_there(&each.entry));
    Ok(lost.map(|each| json!({ "kind": each.entry.kind, "id": each.entry.id, "stacks": each.stacks, "blocks": each.blocks })).collect())
}

/// What to load for the old mod and for the new.
fn sides(Args { old, new, load, .. }: &Args) -> anyhow::Result<[load::Args; 2]> {
    let mut compared = load.mods_at(old)?;
    let new_side = if load::is_component(new) {
        let [id] = &compared[..] else { bail!("{} holds several mods, and a .wasm file is for one", old.display()) };
        let mut side = load.with(old);
        side.swap.push((id.clone(), new.clone()));
        side
    } else {
        compared.extend(load.mods_at(new)?);
        load.with(new)
    };
    if let Some((id, _)) = load.swap.iter().find(|(id, _)| compared.contains(id)) {
        bail!("--swap would replace `{id}` on both sides; give the other mod or .wasm file as NEW");
    }
    Ok([load.with(old), new_side].map(load::Args::without_quarantine))
}

/// Whether each mod has the same component on both sides. Only such a mod inherits being disabled.
fn have_same_code([old, new]: &mut [Runtime; 2]) -> anyhow::Result<bool> {
    let ids = |runtime: &Runtime| runtime.stats().map(|(id, _)| id.to_owned()).collect::<Vec<_>>();
    let with_code = ids(old);
    if with_code != ids(new) {
        return Ok(false);
    }
    with_code.iter().try_for_each(|id| old.disable(id))?;
    new.inherit(old);
    let is_same = new.stats().all(|(_, stats)| stats.status == ModStatus::Disabled);
    with_code.iter().try_for_each(|id| old.enable(id).and_then(|()| new.enable(id)))?;
    Ok(is_same)
}

pub fn run(args: &Args, out: &mut Out) -> Verdict {
    let [old, new] = sides(args)?;
    let mut runtimes = [old.load()?, new.load()?];
    // Thousands of calls follow, and the faults that matter are in the result.
    let _quiet = tracing::subscriber::set_default(tracing::subscriber::NoSubscriber::default());
    let catalogs = runtimes.each_ref().map(|runtime| runtime.catalog().clone());
    if args.costs {
        return costs::report(&catalogs, out);
    }
    let renames = renames::Renames::between(&catalogs);
    let changes = definitions::compare(&catalogs, &renames);
    let lost = losses(args, &catalogs[0], &mut runtimes[1])?;

    let has_same_code = have_same_code(&mut runtimes)?;
    let (rng, mut tried) = (&mut Rng::with_seed(args.seed), 0);
    let source = inputs::Source::new(&catalogs, &renames);
    let mut found = Vec::new();
    for machine in source.machines() {
        found.extend(crafts::search(&mut runtimes, &source, machine, args.inputs, rng, &mut tried));
    }
    let scripts = args.inputs.div_ceil(100);
    found.extend(scripts::search(runtimes, &source, scripts, rng)?);

    // A fault hides what the code would have done, which is known to agree only if it is the same code.
    let is_harmless = |finding: &Finding| has_same_code && finding.likeness == Likeness::SameFault;
    let is_same = changes.is_empty() && lost.is_empty() && found.iter().all(is_harmless);
    if out.json {
        let to_json = |each: &Finding| json!({ "subject": each.subject, "input": each.input.1, "old": each.outcomes[0], "new": each.outcomes[1] });
        let (faults, behaviour): (Vec<_>, Vec<_>) = found.iter().partition(|each| each.likeness == Likeness::SameFault);
        let [faults, behaviour] = [faults, behaviour].map(|list| list.into_iter().map(to_json).collect::<Json>());
        let changes: Vec<_> = changes.iter().map(definitions::Change::to_json).collect();
        out.json_line(&json!({
            "same": is_same, "definitions": changes, "lost": lost, "behaviour": behaviour, "faults": faults,
            "inputs_tried": tried,
        }))?;
        return Ok(is_same);
    }
    let mut lines: Vec<_> = changes.iter().flat_map(definitions::Change::lines).collect();
    for each in &lost {
        let held = each["stacks"].as_u64().zip(each["blocks"].as_u64());
        let held = held.map(|(stacks, blocks)| {
            format!(": {} and {}", counted(stacks as usize, "stack"), counted(blocks as usize, "block"))
        });
        let word = |key| each[key].as_str().unwrap_or_default();
        lines.push(format!("a save would lose the {} {}{}", word("kind"), word("id"), held.unwrap_or_default()));
    }
    for Finding { likeness, subject, input, outcomes: [old, new] } in &found {
        let what = match likeness {
            Likeness::SameFault => "faults in both versions",
            _ => "behaves differently",
        };
        lines.extend([format!("{subject} {what} {}", input.0), format!("    old: {old}"), format!("    new: {new}")]);
    }
    if is_same {
        let verdict = if found.is_empty() { "no difference" } else { "the code is the same, and nothing else differs" };
        lines.push(format!(
            "{verdict}, in definitions or on {} and {}",
            counted(tried, "input"),
            counted(scripts, "run")
        ));
    }
    lines.iter().try_for_each(|line| out.line(printable(line)))?;
    Ok(is_same)
}
