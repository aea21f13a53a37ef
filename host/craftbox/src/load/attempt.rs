//! Loads one set of mods; and, if the game wants, tries again without those that failed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::candidate::Candidate;
use super::code::{Code, Started};
use super::finding::gather;
use super::{LoadError, Loader, order};
use crate::catalog::freeze::{Source, Sources, freeze};
use crate::catalog::{Catalog, Frozen};
use crate::source::definitions::Definitions;
use crate::source::factoriolab;
use crate::source::minecraft::{self, Beside};
use crate::source::package::content;
use crate::value::{Diagnostic, ModInfo, Permission, Report, Side};

#[cfg_attr(not(feature = "runtime"), allow(dead_code))]
pub(super) struct Loaded {
    pub catalog: Catalog,
    /// For each of the catalog's mods, its guest and what that registered.
    pub guests: Vec<Option<(Started, Definitions)>>,
    /// Places in the catalog's mods, in the order in which hooks run.
    pub hook_order: Vec<usize>,
}

pub(super) fn load(loader: &Loader) -> Result<Loaded, LoadError> {
    let mut kept = Report::default();
    let compiled = gather(loader, &mut kept).and_then(|candidates| Code::compile(loader, candidates, &mut kept));
    let Some((code, candidates)) = compiled else { return Err(LoadError::of(kept)) };
    let (mut running, other_side): (Vec<_>, Vec<_>) =
        candidates.iter().partition(|c| loader.runs(c.manifest.info.side));
    let mut left_out: BTreeMap<_, _> =
        other_side.iter().map(|c| (c.manifest.info.id(), "runs on the other side")).collect();
    loop {
        let mut report = Report::default();
        let (mut frozen, guests) = attempt(loader, &code, &running, &left_out, &mut report);
        if loader.is_cancelled(&mut kept) {
            return Err(LoadError::of(kept));
        }
        let failed: BTreeSet<String> =
            report.errors_from(0).filter_map(|error| error.mod_id().map(Into::into)).collect();
        let is_fatal = match loader.skips_failed_mods && loader.lock.is_none() {
            true => failed.contains(frozen.mods[0].id()),
            false => !failed.is_empty() || kept.errors_from(0).next().is_some(),
        };
        if is_fatal || failed.is_empty() {
            kept.diagnostics.append(&mut report.diagnostics);
            if is_fatal {
                let load_order = frozen.mods.iter().map(|info| info.id().into()).collect();
                return Err(LoadError { diagnostics: kept.diagnostics, load_order });
            }
            frozen.diagnostics = kept.diagnostics;
            let mut hook_order = shared_order(&running, frozen.mods.iter());
            hook_order.extend((0..frozen.mods.len()).filter(|&place| frozen.mods[place].side == Side::Client));
            return Ok(Loaded { catalog: Catalog(Arc::new(frozen)), guests, hook_order });
        }
        // The others start afresh, so that what they register is as if the failed had never been.
        kept.diagnostics.extend(report.diagnostics.into_iter().filter(Diagnostic::fails_its_mod));
        let failed = with_dependents(failed, &running[1..], &mut kept);
        for candidate in running.extract_if(.., |candidate| failed.contains(candidate.manifest.info.id())) {
            left_out.insert(candidate.manifest.info.id(), "failed to load");
        }
    }
}

/// Adds the mods that require a failed one, however indirectly, to spare an attempt for each step.
fn with_dependents(mut failed: BTreeSet<String>, mods: &[&Candidate], report: &mut Report) -> BTreeSet<String> {
    let mut dependents = BTreeMap::<_, Vec<_>>::new();
    for manifest in mods.iter().map(|candidate| &candidate.manifest) {
        for relation in manifest.dependencies.iter().filter(|relation| !relation.optional) {
            dependents.entry(relation.other.text.as_str()).or_default().push((&manifest.info.id, relation));
        }
    }
    let mut unvisited: Vec<_> = failed.iter().cloned().collect();
    while let Some(cause) = unvisited.pop() {
        for (id, relation) in dependents.remove(cause.as_str()).unwrap_or_default() {
            if failed.insert(id.to_string()) {
                order::dependency_failed(&cause, "failed to load", report.about(id)).at(&relation.other.origin);
                unvisited.push(id.to_string());
            }
        }
    }
    failed
}

/// Places among the `loaded` mods that are not client-only, in the order that every peer computes alike.
fn shared_order<'a>(running: &[&Candidate], loaded: impl Iterator<Item = &'a ModInfo>) -> Vec<usize> {
    let places: BTreeMap<_, _> = loaded.map(ModInfo::id).zip(0..).collect();
    let shared: Vec<_> =
        running.iter().map(|c| &c.manifest).filter(|manifest| manifest.info.side != Side::Client).collect();
    order::sort(&shared, &mut Report::default()).into_iter().map(|place| places[shared[place].info.id()]).collect()
}

/// Each mod's files of content, as they read with these mods. One that is not TOML is left out.
fn parse_contents(mods: &[(&Candidate, ModInfo)], report: &mut Report) -> Vec<Vec<Definitions>> {
    let mut sides = BTreeMap::new();
    for (candidate, info) in mods {
        let aliases = candidate.pack.iter().flat_map(|pack| pack.aliases.iter().map(String::as_str));
        sides.extend(aliases.chain(info.ids()).map(|id| (id, info.side)));
    }
    let parse = |(candidate, info): &(&Candidate, ModInfo)| {
        let is_loaded = |id: &str| sides.get(id).is_some_and(|side| side.is_seen_from(info.side));
        let parse = |file| content::parse(file, info.id(), &is_loaded, report.about(&info.id));
        candidate.content.iter().filter_map(parse).collect()
    };
    mods.iter().map(parse).collect()
}

fn attempt(
    loader: &Loader,
    code: &Code,
    running: &[&Candidate],
    left_out: &BTreeMap<&str, &str>,
    report: &mut Report,
) -> (Frozen, Vec<Option<(Started, Definitions)>>) {
    let manifests: Vec<_> = running.iter().map(|candidate| &candidate.manifest).collect();
    report.diagnostics.extend(running.iter().flat_map(|candidate| candidate.report.diagnostics.iter().cloned()));
    order::check(&manifests, left_out, report);
    let order = order::sort(&manifests, report);
    let mods: Vec<_> = order.iter().map(|&place| (running[place], loader.granted(&manifests[place].info))).collect();
    let guests = code.start(loader, &mods, report);

    let owned: Vec<_> = mods.iter().filter(|(_, info)| !info.is_data_pack).flat_map(|(_, info)| info.ids()).collect();
    let packs: Vec<_> =
        mods.iter().filter_map(|(each, _)| Some((each.pack.as_ref()?, &each.files, &each.limits))).collect();
    let contents = parse_contents(&mods, report);
    let mut definitions: Vec<_> = loader.definitions.iter().map(|part| (mods[0].1.id(), part)).collect();
    for (((candidate, info), guest), content) in mods.iter().zip(&guests).zip(&contents) {
        let parts = content.iter().chain(&candidate.factory).chain(guest.iter().map(|(_, definitions)| definitions));
        definitions.extend(parts.map(|part| (info.id(), part)));
    }
    let (game_is_pack, reads_modded) = (mods[0].1.is_data_pack, loader.reads_modded_recipes);
    let defined = minecraft::define(&packs, &Beside { owned: &owned, definitions, game_is_pack, reads_modded }, report);
    let mut from_packs = defined.packs.iter();

    let present: BTreeSet<_> = mods.iter().map(|(_, info)| info.id()).collect();
    let edit_order = shared_order(running, mods.iter().map(|(_, info)| info));
    let (broken, renames) = Default::default();
    let mut sources = Sources { mods: Vec::new(), edit_order, owned: owned.into_iter().collect(), broken, renames };
    for (((candidate, info), guest), content) in mods.iter().zip(&guests).zip(&contents) {
        let mut parts = Vec::from_iter(content);
        let is_misfit = candidate.factory.is_some()
            && sources.mods.first().is_some_and(|game| {
                sources.broken.contains(game.info.id()) || !factoriolab::suits_game(&game.parts, report.about(&info.id))
            });
        parts.extend(candidate.factory.iter().filter(|_| !is_misfit));
        parts.extend(loader.definitions.iter().chain([&defined.game]).filter(|_| sources.mods.is_empty()));
        parts.extend(guest.iter().map(|(_, definitions)| definitions));
        parts.extend(candidate.pack.as_ref().and_then(|_| from_packs.next()));

        let is_too_much = parts.iter().map(|part| part.len() as u64).sum::<u64>() > candidate.limits.definitions;
        if is_too_much {
            let message = format!("it is over the limit `definitions`, which is {}", candidate.limits.definitions);
            report
                .about(&info.id)
                .error("limit-exceeded", message)
                .remedy("define less, or have the game raise the limit");
            parts.clear();
        }
        let is_unread = candidate.is_incomplete || content.len() < candidate.content.len();
        if is_too_much || is_unread || is_misfit || info.has_code && guest.is_none() {
            sources.broken.extend(info.ids());
        }
        let missing =
            candidate.manifest.dependencies.iter().filter(|relation| !present.contains(&*relation.other.text));
        let missing = |optional| {
            let relations = missing.clone().filter(move |relation| relation.optional == optional);
            relations.flat_map(|relation| [&*relation.other.text, &*relation.written_as])
        };
        sources.mods.push(Source {
            info,
            manifest: &candidate.manifest,
            parts,
            asks_to_edit: candidate.manifest.info.may(Permission::Edit),
            absent: missing(true).collect(),
            lacking: missing(false).collect(),
        });
    }
    let frozen = Frozen { skipped_recipes: defined.skipped, ..freeze(&mut sources, report) };
    (frozen, guests)
}
