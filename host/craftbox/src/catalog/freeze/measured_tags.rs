//! Tags over measured things. They share their names with items' tags, and are flattened in the same way.

use std::sync::Arc;

use super::amounts::Amounts;
use super::tags::{Members, MissingTags};
use super::{Sources, edits};
use crate::catalog::Registry;
use crate::value::{HashSet, Id, ItemId, Report};

pub(super) fn freeze(sources: &Sources<'_>, registries: &mut [Registry], report: &mut Report) {
    let mut declared = HashSet::default();
    sources.each(report, |scope| {
        for def in scope.source.all(|d| &d.tags) {
            if let Some(Ok(registry)) = def.kind.as_ref().map(|kind| Amounts::new(registries).kind(kind, scope)) {
                let id = sources.tag_id(&def.id.text, scope.source.info.id());
                declared.extend(id.map(|id| (registry.kind().to_owned(), id)));
            }
        }
    });
    for place in 0..registries.len() {
        let registry = &registries[place];
        if !registry.is_measured() {
            continue;
        }
        let (members, mut found) = (Members { registry, all: registries }, Report::default());
        let flattened = edits::tags(sources, members, &mut MissingTags::default(), &mut found);
        // A tag with no kind is read for items too, so what is wrong with it has been said. One that it nests may
        // hold only items.
        let said: HashSet<_> = report.diagnostics.iter().map(|each| each.message().to_owned()).collect();
        found.diagnostics.retain(|each| each.code() != "missing-tag" && !said.contains(each.message()));
        report.diagnostics.append(&mut found.diagnostics);

        let ids = |integers: &[ItemId]| -> Arc<[Id]> {
            let mut ids: Vec<_> =
                integers.iter().filter_map(|&each| Some(registry.at(each.into())?.id().clone())).collect();
            ids.sort_unstable();
            ids.into()
        };
        let is_wanted = |tag: &Id| declared.contains(&(registry.kind().to_owned(), tag.clone()));
        let tags = flattened.into_iter().filter(|(tag, members)| !members.is_empty() || is_wanted(tag));
        let tags = tags.map(|(tag, members)| (tag, ids(&members))).collect();
        (registries[place].tags, registries[place].renames) = (tags, sources.renames.clone());
    }
}
