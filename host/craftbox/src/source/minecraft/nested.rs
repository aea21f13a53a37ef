//! The jars inside a mod's jar, which a mod loader loads as mods of their own.

use std::collections::BTreeSet;

use super::metadata::Metadata;
use crate::source::package::{FileError, Files, is_data_pack};
use crate::value::{HashMap, Limits, Report, quoted};

const MAX_DEPTH: usize = 4;
/// For one package. Fabric API has about 50.
const MAX_JARS: usize = 1000;

pub(crate) struct NestedJar {
    pub files: Files,
    /// The file's name, without `.jar`.
    pub name: String,
    pub metadata: Metadata,
    /// The place, among those given to [`nested_jars`], of the package that it came in.
    pub holder: usize,
    /// What reading its metadata found.
    pub report: Report,
}

/// The jars in `packages`, each before the jar that holds it, and with one copy of each mod.
///
/// A copy that is one of `packages` wins, and otherwise the newest.
pub(crate) fn nested_jars(packages: &mut [(&Files, &Metadata, &mut Report)], limits: &Limits) -> Vec<NestedJar> {
    let mut jars = Vec::new();
    for (holder, (files, metadata, report)) in packages.iter_mut().enumerate() {
        Unpacker { holder, limits, report, opened: 0, jars: &mut jars }.open_all(files, metadata, 1);
    }
    let mut newest = HashMap::<String, usize>::default();
    for (place, jar) in jars.iter().enumerate() {
        let best = newest.entry(jar.identity().into()).or_insert(place);
        if jar.rank() > jars[*best].rank() {
            *best = place;
        }
    }
    for id in packages.iter().flat_map(|(_, metadata, _)| &metadata.ids) {
        newest.remove(id);
    }
    let kept: BTreeSet<_> = newest.into_values().collect();
    jars.into_iter().enumerate().filter(|(place, _)| kept.contains(place)).map(|(_, jar)| jar).collect()
}

impl NestedJar {
    fn identity(&self) -> &str {
        self.metadata.ids.first().unwrap_or(&self.name)
    }

    /// Sorts as versions do. Mods' versions are often not semver, so only their numbers are compared.
    fn rank(&self) -> (Vec<u64>, bool, Vec<u64>) {
        let numbers = |text: &str| text.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect();
        let Some(version) = &self.metadata.version else { return (numbers(&self.name), true, Vec::new()) };
        let version = version.split('+').next().unwrap_or_default();
        let (release, suffix) = version.split_once('-').unwrap_or((version, ""));
        (numbers(release), suffix.is_empty(), numbers(suffix))
    }
}

struct Unpacker<'a> {
    holder: usize,
    limits: &'a Limits,
    report: &'a mut Report,
    opened: usize,
    jars: &'a mut Vec<NestedJar>,
}

impl Unpacker<'_> {
    fn open_all(&mut self, outer: &Files, metadata: &Metadata, depth: usize) {
        for (path, listed_version) in &metadata.jars {
            self.opened += 1;
            let label = format!("{}/{path}", outer.label);
            if depth > MAX_DEPTH || self.opened > MAX_JARS {
                let limit = format!("a package may nest {MAX_JARS} jars, {MAX_DEPTH} deep");
                let message = format!("skipped {} and any jars listed after it: {limit}", quoted(&label));
                self.report.error("limit-exceeded", message).remedy("put them beside the outer jar").confine();
                return;
            }
            if let Err(error) = self.open(outer, path, listed_version, depth) {
                error.report(&label, self.report).confine();
            }
        }
        self.name_unlisted(outer, metadata);
    }

    fn open(&mut self, outer: &Files, path: &str, version: &Option<String>, depth: usize) -> Result<(), FileError> {
        let files = outer.nested_zip(path)?;
        // Most others are plain Java libraries.
        if is_data_pack(&files) {
            let mut report = Report::default();
            let mut metadata = Metadata::read(&files, self.limits, &mut report);
            metadata.version = metadata.version.or_else(|| version.clone());
            self.open_all(&files, &metadata, depth + 1);
            let name = path.rsplit('/').next().unwrap_or(path).trim_end_matches(".jar").into();
            self.jars.push(NestedJar { files, name, metadata, holder: self.holder, report });
        }
        Ok(())
    }

    fn name_unlisted(&mut self, outer: &Files, metadata: &Metadata) {
        for folder in ["META-INF/jars", "META-INF/jarjar"] {
            let paths = outer.children(folder).unwrap_or_default().into_keys().map(|name| format!("{folder}/{name}"));
            for path in paths.filter(|path| path.ends_with(".jar") && !metadata.jars.contains_key(path)) {
                let label = quoted(&format!("{}/{path}", outer.label));
                let message =
                    format!("{label} is not read, because the metadata of the jar around it does not list it");
                self.report.warning("unread-file", message).remedy("to load it, put it beside the outer jar");
            }
        }
    }
}
