//! Finds the packages that may load, and settles which has which id.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::candidate::Candidate;
use super::contents::Contents;
use super::{Loader, vouching};
use crate::source::minecraft::{GameFormat, Metadata, NAMESPACE, nested_jars, pack_id};
use crate::source::package::manifest::Manifest;
use crate::source::package::{FileError, Found, MANIFEST, Package};
use crate::value::{BUILTIN_PREFIX, HashMap, Limits, ModInfo, Permission, Report, Side, quoted};

/// The game first, with only the manifests read. `None` if there is no game.
///
/// `report` gets what is wrong with packages that do not become candidates.
pub(super) fn find(loader: &Loader, report: &mut Report) -> Option<Vec<Candidate>> {
    let mut games = loader.game.discover(&loader.keys, &loader.limits, report);
    if games.len() != 1 && report.errors_from(0).next().is_none() {
        let message =
            format!("the game must be one mod or data pack, and {} holds {}", loader.game.label(), games.len());
        report
            .error("not-a-package", message)
            .remedy("give the folder or zip that has the game's `mod.toml` or `pack.mcmeta`");
    }
    let game = games.pop().filter(|_| games.is_empty());
    let is_minecraft = game.as_ref().is_some_and(|game| game.is_data_pack);
    let discover = |package: &Package| package.discover_mods(is_minecraft, &loader.keys, &loader.limits, report);
    let mut found: Vec<_> = loader.mods.iter().flat_map(discover).collect();
    found.retain(|found| vouching::is_trusted(loader, found, report));
    let mut game = identify(game?, Some(NAMESPACE), loader, report)?;
    let mut named: Vec<_> = found.into_iter().filter_map(|found| identify(found, None, loader, report)).collect();

    swap(loader, std::iter::once(&mut game).chain(&mut named).collect(), report);
    let mut candidates = vec![game];

    // Mods choose their ids; a pack's is only its file's name, and can give way.
    let mut labels = HashMap::<Arc<str>, String>::default();
    labels.insert(candidates[0].manifest.info.id.clone(), candidates[0].files.label.clone());
    named.retain(|candidate| {
        candidate.manifest.info.is_data_pack || claim_id(candidate, &candidates[0], &mut labels, report)
    });
    for candidate in named.iter_mut().filter(|candidate| candidate.manifest.info.is_data_pack) {
        claim_pack_id(candidate, &mut labels);
    }
    candidates.append(&mut named);
    let mut candidates = with_nested_jars(candidates, loader, &mut labels);
    follow_mod_renames(loader, &mut candidates);
    Some(candidates)
}

/// Numbers the id if it is taken.
fn claim_pack_id(pack: &mut Candidate, labels: &mut HashMap<Arc<str>, String>) {
    let info = &mut pack.manifest.info;
    let (name, mut number) = (info.id.clone(), 1);
    while labels.contains_key(&info.id) || matches!(info.id(), BUILTIN_PREFIX | NAMESPACE) {
        number += 1;
        info.id = format!("{name}-{number}").into();
    }
    labels.insert(info.id.clone(), String::new());
    pack.report.attribute(0, &info.id);
}

/// Puts each nested jar before the pack that it came in, which may override it. The game stays first.
fn with_nested_jars(
    mut outer: Vec<Candidate>,
    loader: &Loader,
    labels: &mut HashMap<Arc<str>, String>,
) -> Vec<Candidate> {
    let (mut places, mut packs) = (Vec::new(), Vec::new());
    for (place, Candidate { manifest, files, metadata, report, .. }) in outer.iter_mut().enumerate() {
        if manifest.info.is_data_pack {
            *metadata = Metadata::read(files, &loader.limits, report.about(&manifest.info.id));
            places.push(place);
            packs.push((&*files, &*metadata, report));
        }
    }
    let mut all = Vec::new();
    for jar in nested_jars(&mut packs, &loader.limits) {
        let mut candidate = Candidate::new(pack_manifest(&jar.name), jar.files, loader, jar.report);
        candidate.metadata = jar.metadata;
        claim_pack_id(&mut candidate, labels);
        all.push((places[jar.holder].max(1), candidate));
    }
    all.extend(outer.into_iter().enumerate());
    all.sort_by_key(|(place, _)| *place);
    all.into_iter().map(|(_, candidate)| candidate).collect()
}

fn pack_manifest(name: &str) -> Manifest {
    let mut manifest = Manifest::new(&pack_id(name));
    manifest.info.is_data_pack = true;
    manifest
}

/// The same as [`find`], with the digests of the mods that run on this side. `None` if they are not as locked.
pub(super) fn find_digested(loader: &Loader, report: &mut Report) -> Option<Vec<Candidate>> {
    let mut candidates = find(loader, report)?;
    for candidate in candidates.iter_mut().filter(|candidate| loader.runs(candidate.manifest.info.side)) {
        if loader.is_cancelled(report) {
            return None;
        }
        candidate.manifest.info.digest = candidate.digest(loader).ok();
    }
    let infos = candidates.iter().map(|candidate| &candidate.manifest.info);
    loader.lock.as_ref().is_none_or(|lock| vouching::match_lock(loader, lock, infos, report)).then_some(candidates)
}

/// The same again, with the files of those mods read.
pub(super) fn gather(loader: &Loader, report: &mut Report) -> Option<Vec<Candidate>> {
    let mut candidates = find_digested(loader, report)?;
    let mut game_format = GameFormat::Own;
    for (place, candidate) in candidates.iter_mut().enumerate() {
        if loader.is_cancelled(report) {
            return None;
        }
        if loader.runs(candidate.manifest.info.side) {
            candidate.read(loader, game_format);
            candidate.read_factory(place == 0);
        }
        if place == 0 {
            game_format = GameFormat::Other(candidate.pack.as_ref().and_then(|pack| pack.format));
        }
    }
    let game = &mut candidates[0];
    if game.manifest.info.side != Side::Both {
        game.report
            .error("wrong-side", "the game runs on both sides")
            .at(&game.manifest.origin)
            .remedy("leave out `side`");
        game.manifest.info.side = Side::Both;
    }
    let unswapped = loader.mod_options.iter().filter(|(_, options)| !options.is_swapped()).map(|(id, _)| id);
    let ids: BTreeSet<_> = candidates.iter().map(|candidate| candidate.manifest.info.id()).collect();
    for id in unswapped.filter(|id| !ids.contains(id.as_str())) {
        let spelling = report.spelling(id, ids.iter().copied());
        report
            .warning("unknown-mod", format!("the game has options for {}, which is not there", quoted(id)))
            .suggest(spelling);
    }
    Some(candidates)
}

fn read_manifest(found: &Found, pack_name: Option<&str>, limits: &Limits, report: &mut Report) -> Option<Manifest> {
    if found.is_data_pack {
        Some(pack_manifest(pack_name.unwrap_or(&found.name)))
    } else if let Some(file) = &found.factory_data {
        let mut manifest = Manifest { origin: file.at(0..0).into(), ..Manifest::new(&pack_id(&found.name)) };
        manifest.info.is_factory_data = true;
        Some(manifest)
    } else {
        found.files.text(MANIFEST, limits, report).and_then(|file| Manifest::parse(&file, report))
    }
}

/// Leaves a package with only the files that its digest covers, and keeps those from changing.
pub(super) fn seal(found: &mut Found, limits: &Limits) -> Result<(), FileError> {
    if let Some(manifest) = read_manifest(found, None, limits, &mut Report::default()) {
        found.files = Contents::of(found, &manifest, limits)?.sealed()?.into_files();
    }
    Ok(())
}

pub(super) fn identify(
    mut found: Found,
    pack_name: Option<&str>,
    loader: &Loader,
    outer: &mut Report,
) -> Option<Candidate> {
    // Before anything is read for good, so that what is compared with the lock is what loads.
    if loader.lock.is_some()
        && let Err(error) = seal(&mut found, &loader.limits)
    {
        error.report(&found.files.label, outer);
        return None;
    }
    let mut report = Report::default();
    let Some(mut manifest) = read_manifest(&found, pack_name, &loader.limits, &mut report) else {
        outer.diagnostics.append(&mut report.diagnostics);
        return None;
    };
    manifest.info.signer = found.signer().cloned();
    let candidate = Candidate::new(manifest, found.files.clone(), loader, report);
    Some(Candidate { factory_data: found.factory_data.clone(), package: Some(found), ..candidate })
}

/// Puts the game's replacements in place of the mods that were found.
fn swap(loader: &Loader, mut candidates: Vec<&mut Candidate>, report: &mut Report) {
    for (id, options) in loader.mod_options.iter().filter(|(_, options)| options.is_swapped()) {
        let Some(place) = candidates.iter().position(|candidate| candidate.manifest.info.id() == id) else {
            let spelling = report.spelling(id, candidates.iter().map(|candidate| candidate.manifest.info.id()));
            report.error("bad-swap", format!("there is no mod {} to swap", quoted(id))).suggest(spelling);
            continue;
        };
        if let Some(package) = &options.replacement {
            let mut found = package.discover(&loader.keys, &loader.limits, report);
            found.retain(|found| place == 0 || vouching::is_trusted(loader, found, report));
            let mut found: Vec<_> =
                found.into_iter().filter_map(|found| identify(found, Some(id), loader, report)).collect();
            let held: Vec<_> = found.iter().map(|new| new.manifest.info.id()).collect();
            if held == [id] {
                *candidates[place] = found.remove(0);
            } else {
                let held =
                    if let [other] = held[..] { format!("the mod `{other}`") } else { format!("{} mods", held.len()) };
                let message = format!("{} is not one mod with the id `{id}`: it holds {held}", package.label());
                report.error("bad-swap", message).remedy("give it the same id");
            }
        }
        if options.component.is_some() && place > 0 {
            // The signature was for other code.
            let swapped = &mut *candidates[place];
            swapped.manifest.info.signer = None;
            if !loader.trusted.is_empty() {
                let message = "the component that is swapped in is not signed";
                let diagnostic = swapped.report.about(&swapped.manifest.info.id).error("untrusted", message);
                diagnostic.remedy("swap in a whole mod that is signed");
                swapped.manifest.info.has_code = false;
                continue;
            }
        }
        if options.component.is_some() && !candidates[place].manifest.info.has_code {
            report.error("bad-swap", format!("the mod `{id}` has no component to swap")).remedy("swap the whole mod");
        }
    }
}

fn claim_id(
    candidate: &Candidate,
    game: &Candidate,
    labels: &mut HashMap<Arc<str>, String>,
    report: &mut Report,
) -> bool {
    let (id, label) = (&candidate.manifest.info.id, &candidate.files.label);
    let diagnostic = if **id == *BUILTIN_PREFIX || *id == game.manifest.info.id {
        let diagnostic = report.about(id).error("reserved-prefix", format!("the id `{id}` is reserved"));
        diagnostic.remedy("give the mod an id of its own, or load it as the game")
    } else if let Some(first) = labels.get(id) {
        let message = format!("both {} and {} are the mod `{id}`", quoted(first), quoted(label));
        report.about(id).error("duplicate-mod", message).remedy("remove one")
    } else {
        labels.insert(id.clone(), label.clone());
        return true;
    };
    diagnostic.at(&candidate.manifest.origin);
    report.current = None;
    false
}

/// Checks each mod's former ids, and points dependencies and incompatibilities with those at the mod.
fn follow_mod_renames(loader: &Loader, candidates: &mut [Candidate]) {
    let mut holders: HashMap<_, _> =
        candidates.iter().map(|c| (c.manifest.info.id.clone(), c.manifest.info.id.clone())).collect();
    for (place, Candidate { manifest, report, .. }) in candidates.iter_mut().enumerate() {
        let may_edit = place == 0 || loader.granted(&manifest.info).may(Permission::Edit);
        let ModInfo { id, renamed_from, .. } = &mut manifest.info;
        renamed_from.retain(|former| {
            let (cause, remedy) = match holders.get(former) {
                _ if !may_edit => ("it would get that mod's storage".into(), "this needs the `edit` permission"),
                Some(holder) => (format!("the mod `{holder}` is there and has that id"), "remove one of the two"),
                None if **former == *BUILTIN_PREFIX => ("that id is reserved".into(), "leave it out"),
                None => return holders.insert(former.clone(), id.clone()).is_none(),
            };
            report
                .about(id)
                .error("bad-rename", format!("it cannot be renamed from `{former}`: {cause}"))
                .at(&manifest.origin)
                .remedy(remedy);
            false
        });
    }
    for Candidate { manifest, .. } in candidates {
        // A renamed mod may well rule out its former self.
        let others = manifest
            .incompatible
            .iter_mut()
            .filter(|each| !manifest.info.renamed_from().any(|id| id == each.other.text));
        for relation in manifest.dependencies.iter_mut().chain(others) {
            if let Some(holder) = holders.get(relation.other.text.as_str()) {
                relation.other.text = holder.to_string();
            }
        }
    }
}
