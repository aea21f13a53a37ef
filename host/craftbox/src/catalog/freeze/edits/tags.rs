//! Takes members out of tags.
//!
//! Tags are flattened twice: once to learn what each holds before any removal, and once with the
//! removals. So the result does not depend on the order of edits, and no edit can close a cycle.

use std::sync::Arc;

use super::MATCHES_NOTHING;
use crate::catalog::freeze::Sources;
use crate::catalog::freeze::scope::Scope;
use crate::catalog::freeze::tags::{self, Members, Memberships, MissingTags, Tags};
use crate::catalog::measures::measured;
use crate::source::definitions::{Name, TagEdit};
use crate::value::{HashMap, HashSet, Id, ItemId, Report, quoted};

struct Editor<'a> {
    members: Members<'a>,
    /// Tags that are said to be of a measured kind. A data pack's are unknown to every other kind.
    measured_tags: HashSet<Id>,
    unedited: Tags,
    removed: HashMap<Id, HashSet<ItemId>>,
    memberships: Memberships,
}

/// Every tag's members of one kind, without those that edits take out.
pub(in crate::catalog::freeze) fn tags(
    sources: &Sources<'_>,
    members: Members<'_>,
    missing: &mut MissingTags,
    report: &mut Report,
) -> Tags {
    let unchanged = |_: &Id, members| members;
    if sources.mods.iter().all(|source| source.all(|d| &d.tag_edits).next().is_none()) {
        return tags::freeze(sources, members, &unchanged, missing, report);
    }
    // The second pass reports whatever is wrong with the tags themselves.
    let unedited = tags::freeze(sources, members, &unchanged, &mut MissingTags::default(), &mut Report::default());
    let mut measured_tags = HashSet::default();
    for source in &sources.mods {
        let defs = source.all(|d| &d.tags).filter(|def| def.kind.is_some());
        measured_tags.extend(defs.filter_map(|def| sources.tag_id(&def.id.text, source.info.id())));
    }
    let (removed, memberships) = Default::default();
    let mut editor = Editor { members, measured_tags, unedited, removed, memberships };
    sources.each_editor(report, |scope| {
        for edit in scope.source.all(|d| &d.tag_edits) {
            editor.apply(edit, scope);
        }
    });
    let edited = |tag: &Id, members: Arc<[ItemId]>| match editor.removed.get(tag) {
        Some(removed) => members.iter().copied().filter(|item| !removed.contains(item)).collect(),
        None => members,
    };
    tags::freeze(sources, members, &edited, missing, report)
}

fn warn_of_unknown<'k>(what: &str, id: &Id, name: &Name, known: impl Iterator<Item = &'k str>, scope: &mut Scope<'_>) {
    if !scope.expects_absence(id) {
        let spelling = scope.report.spelling(id.as_str(), known);
        let message = format!("an edit of a tag does nothing: there is no {what} `{id}`");
        let diagnostic = scope.report.warning(MATCHES_NOTHING, message);
        diagnostic.at(&name.origin).remedy("leave it out, or give the edit an `if_mod`").suggest(spelling);
    }
}

impl Editor<'_> {
    fn apply(&mut self, edit: &TagEdit, scope: &mut Scope<'_>) {
        let Some((tag, held)) = self.tag(&edit.tag, scope) else { return };
        if !scope.may_edit(tag.prefix()) {
            return scope.lacks_permission(&format!("the tag `#{tag}`"), &edit.tag.origin, true);
        }
        if edit.removed.is_empty() {
            let message = format!("an edit of the tag `#{tag}` names no member to take out");
            scope.report.warning(MATCHES_NOTHING, message).at(&edit.tag.origin).remedy("remove the edit");
        }
        // Members of one edit may overlap, so each is compared with what earlier edits left.
        let mut taken = Vec::new();
        for name in &edit.removed {
            let Some(items) = self.member(name, scope) else { continue };
            if !self.memberships.charge(scope, name, items.len()) {
                return;
            }
            let is_held = |item: &ItemId| held.binary_search_by_key(&item.0, |member| member.0).is_ok();
            let is_gone = |item: &ItemId| self.removed.get(&tag).is_some_and(|removed| removed.contains(item));
            let count = taken.len();
            taken.extend(items.iter().copied().filter(|item| is_held(item) && !is_gone(item)));
            // A tag that holds nothing of this kind is meant for another.
            if taken.len() == count && !items.is_empty() {
                let what = if name.text.starts_with('#') { "any item of " } else { "" };
                let message = format!("an edit does nothing: `#{tag}` does not hold {what}{}", quoted(&name.text));
                let remedy = "`craftbox list tags` shows what it holds; an earlier edit may have changed it";
                scope.report.warning(MATCHES_NOTHING, message).at(&name.origin).remedy(remedy);
            }
        }
        self.removed.entry(tag).or_default().extend(taken);
    }

    fn tag(&self, name: &Name, scope: &mut Scope<'_>) -> Option<(Id, Arc<[ItemId]>)> {
        let id = scope.tag_id(name.text.trim_start_matches('#'), name)?;
        let Some(items) = self.unedited.get(&id) else {
            if self.members.are_items() && !self.measured_tags.contains(&id) {
                warn_of_unknown("tag", &id, name, self.unedited.keys().map(Id::as_str), scope);
            }
            return None;
        };
        Some((id, items.clone()))
    }

    /// The items that an item's name, or a `#tag`, stands for.
    fn member(&self, name: &Name, scope: &mut Scope<'_>) -> Option<Arc<[ItemId]>> {
        if name.text.starts_with('#') {
            return self.tag(name, scope).map(|(_, items)| items);
        }
        let id = scope.id(name)?;
        let Members { registry, all } = self.members;
        let Some(entry) = registry.get(id.as_str()) else {
            if self.members.are_items() && measured(all).all(|other| other.get(id.as_str()).is_none()) {
                warn_of_unknown("item", &id, name, registry.ids(), scope);
            }
            return None;
        };
        Some([ItemId(entry.integer.0)].into())
    }
}
