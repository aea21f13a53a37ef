//! Reads each package that was found, once.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Loader;
use crate::source::minecraft::{NAMESPACE, Pack, pack_id};
use crate::source::package::manifest::Manifest;
use crate::source::package::{CONTENT, Files, Found, MANIFEST};
use crate::value::{BUILTIN_PREFIX, HashMap, Limits, ModInfo, Permission, Report, Side, SourceFile, Value, quoted};

/// A mod that may load.
pub(super) struct Candidate {
    pub manifest: Manifest,
    pub files: Files,
    pub limits: Limits,
    /// Parsed only once it is known which mods load, as its conditions ask.
    pub content: Option<Arc<SourceFile>>,
    pub pack: Option<Pack>,
    /// Some of what it defines could not be read.
    pub is_incomplete: bool,
    /// What reading it found.
    pub report: Report,
}

/// The game first, with only the manifests read. `None` if there is no game.
///
/// `report` gets what is wrong with packages that do not become candidates.
pub(super) fn find(loader: &Loader, report: &mut Report) -> Option<Vec<Candidate>> {
    let mut games = loader.game.discover(&loader.limits, report);
    if games.len() != 1 && report.errors_from(0).next().is_none() {
        let message =
            format!("the game must be one mod or data pack, and {} holds {}", loader.game.label(), games.len());
        report
            .error("not-a-package", message)
            .remedy("give the folder or zip that has the game's `mod.toml` or `pack.mcmeta`");
    }
    let game = games.pop().filter(|_| games.is_empty());
    let found: Vec<_> = loader.mods.iter().flat_map(|package| package.discover(&loader.limits, report)).collect();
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
    for info in named.iter_mut().map(|candidate| &mut candidate.manifest.info).filter(|info| info.is_data_pack) {
        let (name, mut number) = (info.id.clone(), 1);
        while labels.contains_key(&info.id) || matches!(info.id(), BUILTIN_PREFIX | NAMESPACE) {
            number += 1;
            info.id = format!("{name}-{number}").into();
        }
        labels.insert(info.id.clone(), String::new());
    }
    candidates.append(&mut named);
    follow_mod_renames(loader, &mut candidates);
    Some(candidates)
}

/// The same, with the files of the mods that run on this side read.
pub(super) fn gather(loader: &Loader, report: &mut Report) -> Option<Vec<Candidate>> {
    let mut candidates = find(loader, report)?;
    let mut game_format = None;
    for (place, candidate) in candidates.iter_mut().enumerate() {
        if loader.runs(candidate.manifest.info.side) {
            candidate.read(loader, game_format);
        }
        if place == 0 {
            game_format = candidate.pack.as_ref().and_then(|pack| pack.format);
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

fn identify(
    Found { files, name, is_data_pack }: Found,
    pack_name: Option<&str>,
    loader: &Loader,
    outer: &mut Report,
) -> Option<Candidate> {
    let mut report = Report::default();
    let manifest = if is_data_pack {
        let mut manifest = Manifest::new(&pack_id(pack_name.unwrap_or(&name)));
        manifest.info.is_data_pack = true;
        Some(manifest)
    } else {
        files.text(MANIFEST, &loader.limits, &mut report).and_then(|file| Manifest::parse(&file, &mut report))
    };
    let Some(manifest) = manifest else {
        outer.diagnostics.append(&mut report.diagnostics);
        return None;
    };
    let limits = loader.limits.clone();
    Some(Candidate { manifest, files, limits, content: None, pack: None, is_incomplete: false, report })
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
            let mut found: Vec<_> = package
                .discover(&loader.limits, report)
                .into_iter()
                .filter_map(|found| identify(found, Some(id), loader, report))
                .collect();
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

/// Checks each mod's former ids, and points dependencies on those at the mod.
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
    for relation in candidates.iter_mut().flat_map(|candidate| &mut candidate.manifest.dependencies) {
        if let Some(holder) = holders.get(relation.other.text.as_str()) {
            relation.other.text = holder.to_string();
        }
    }
}

impl Candidate {
    fn read(&mut self, loader: &Loader, game_format: Option<u64>) {
        let id = self.manifest.info.id.clone();
        self.report.about(&id);
        if let Some(options) = loader.mod_options.get(&*id) {
            if let Some(limits) = &options.limits {
                let Limits { total_memory_bytes, stack_bytes, .. } = loader.limits;
                self.limits = Limits { total_memory_bytes, stack_bytes, ..limits.clone() };
            }
            options.settings.iter().for_each(|(name, value)| self.override_setting(name, value.clone()));
        }
        if self.manifest.info.is_data_pack {
            self.pack = Some(Pack::read(id, &self.files, game_format, &self.limits, &mut self.report));
        } else if self.files.has(CONTENT) {
            self.content = self.files.text(CONTENT, &self.limits, &mut self.report);
            self.is_incomplete = self.content.is_none();
        } else if let Some(name) =
            self.files.children("").ok().and_then(|names| names.into_keys().find(|name| is_like_content(name)))
        {
            let message = format!("{} is not read", quoted(&format!("{}/{name}", self.files.label)));
            self.report.warning("misnamed-file", message).remedy(format!("rename it to `{CONTENT}`"));
        }
    }

    fn override_setting(&mut self, name: &str, mut value: Value) {
        let settings = &mut self.manifest.info.settings;
        let Some(setting) = settings.get_mut(name) else {
            let spelling = self.report.spelling(name, settings.keys().map(String::as_str));
            let diagnostic = self
                .report
                .error("bad-setting", format!("the game sets {}, which is not one of its settings", quoted(name)));
            diagnostic.remedy("its settings are under `[settings]` in its mod.toml").suggest(spelling);
            return;
        };
        if let (Value::Float(_), &Value::Integer(integer)) = (&*setting, &value) {
            value = Value::Float(integer as f64);
        }
        let cause = match value.settle() {
            Ok(_) if std::mem::discriminant(setting) == std::mem::discriminant(&value) => return *setting = value,
            Ok(_) => format!("{value:?} is not of the same type as the default, {setting:?}"),
            Err(error) => error.to_string(),
        };
        self.report
            .error("bad-setting", format!("the game cannot set {}: {cause}", quoted(name)))
            .remedy("give a value like the default");
    }
}

/// `Content.toml`, `contents.toml`, or the `content.toml.txt` that Notepad makes.
fn is_like_content(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.starts_with(CONTENT) || strsim::osa_distance(&name, CONTENT) <= 1
}
