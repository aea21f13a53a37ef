//! Finds what is wrong with the language files, in every language.

use std::collections::{BTreeMap, BTreeSet};

use super::finding::find;
use super::fluent_file::FluentFile;
use super::texts::{Texts, key_for, kinds_like, our_english};
use crate::catalog::Catalog;
use crate::source::package::Files;
use crate::value::{BUILTIN_PREFIX, Diagnostic, Id, ModInfo, Report, quoted};

const MAX_WARNINGS_A_FILE: usize = 50;

pub(crate) fn review(catalog: &Catalog, packages: &[(&ModInfo, &Files)]) -> Vec<Diagnostic> {
    let (mut report, ours, keys) = (Report::default(), our_english(), keys_of_things(catalog));
    let kinds = catalog.registries().iter().map(|registry| registry.kind()).chain(["category"]);
    let starts: Vec<_> = kinds.map(|kind| key_for(kind, "")).collect();
    for (language, shelves) in find(packages, &mut report) {
        let texts = Texts::read(catalog, &language, &shelves, &mut report);
        for (prefix, files) in texts.fluent.into_iter().collect::<BTreeMap<_, _>>() {
            for (author, mut file) in files {
                file.try_out(report.about(&author));
                if prefix == BUILTIN_PREFIX {
                    compare_with_ours(&file, &ours, &mut report);
                } else if let Some(keys) = keys.get(prefix.as_str()) {
                    // A file for a mod that is not loaded is no mistake.
                    look_for_strays(&file, &starts, keys, &mut report);
                }
            }
        }
    }
    report.diagnostics
}

/// By prefix.
fn keys_of_things(catalog: &Catalog) -> BTreeMap<&str, BTreeSet<String>> {
    let mut things: Vec<(&str, &Id)> = catalog.categories().iter().map(|each| ("category", each.id())).collect();
    for registry in catalog.registries() {
        things.extend(registry.entries().iter().map(|entry| (registry.kind(), entry.id())));
    }
    let mut keys: BTreeMap<_, BTreeSet<_>> = catalog.mods().iter().map(|info| (info.id(), BTreeSet::new())).collect();
    for (kind, id) in things {
        keys.entry(id.prefix()).or_default().extend(kinds_like(kind).iter().map(|kind| key_for(kind, id.name())));
    }
    keys
}

fn look_for_strays(file: &FluentFile, starts: &[String], keys: &BTreeSet<String>, report: &mut Report) {
    let is_stray = |key: &str| starts.iter().any(|start| key.starts_with(start)) && !keys.contains(key);
    for (key, place) in file.messages().filter(|(key, _)| is_stray(key)).take(MAX_WARNINGS_A_FILE) {
        let spelling = report.spelling(key, keys.iter().map(String::as_str));
        report
            .warning("unused-translation", format!("{} names nothing that is loaded", quoted(key)))
            .at(&place.into())
            .suggest(spelling);
    }
}

fn compare_with_ours(file: &FluentFile, ours: &FluentFile, report: &mut Report) {
    let keys: BTreeSet<_> = ours.messages().map(|(key, _)| key).collect();
    let first = report.diagnostics.len();
    for (key, place) in file.messages() {
        let given = ours.arguments_of(key);
        if !keys.contains(key) {
            let spelling = report.spelling(key, keys.iter().copied());
            let message = format!("craftbox has no message {}", quoted(key));
            report.warning("unused-translation", message).at(&place.into()).suggest(spelling);
        } else if let Some(name) = file.arguments_of(key).into_iter().find(|name| !given.contains(name)) {
            let spelling = report.spelling(&name, given.iter().map(String::as_str));
            let message = format!("a message is left out: `{key}` has no argument {}", quoted(&name));
            report.warning("bad-translation", message).at(&place.into()).suggest(spelling);
        }
        if report.diagnostics.len() - first == MAX_WARNINGS_A_FILE {
            break;
        }
    }
}
