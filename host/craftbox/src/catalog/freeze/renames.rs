//! `renamed_from`: former ids that lead to present entries.

use super::Sources;
use super::drafts::Kind;
use crate::catalog::Registry;
use crate::source::definitions::{BLOCK, ITEM};
use crate::value::{BUILTIN_PREFIX, HashMap, HashSet, Id, Permission, Report};

/// An entry lists all of its former ids, so a chain of renames resolves in one step. A former id
/// that is still defined would make saves ambiguous; that covers every loop.
pub(super) fn apply(kind: &Kind<'_>, registry: &mut Registry, sources: &Sources<'_>, report: &mut Report) {
    let mut claimed = HashMap::<Id, &Id>::default();
    for draft in &kind.drafts {
        let scope = &mut sources.scope(draft.mod_index, report);
        for name in &draft.def.renamed_from {
            let Some(former) = scope.id(name) else { continue };
            let (cause, remedy) = match (kind.places.get(&former), claimed.get(&former)) {
                (Some(&place), _) if leads_back(kind, sources, place, &draft.id) => (
                    "the renames form a loop".into(),
                    "keep only the newest id, and list the others in its `renamed_from`",
                ),
                (Some(_), _) => {
                    ("that is still defined".into(), "remove the old definition, and list its own former ids here too")
                }
                (_, Some(&other)) if *other != draft.id => {
                    (format!("`{other}` is, too"), "only one entry can take over an id")
                }
                _ if !may_claim(sources, draft.mod_index, &former) => (
                    format!("the prefix `{}` is not this mod's", former.prefix()),
                    "taking over another mod's id needs the `edit` permission",
                ),
                _ => {
                    registry.add_former_id(former.clone(), &draft.id);
                    claimed.insert(former, &draft.id);
                    continue;
                }
            };
            let message = format!("the {} `{}` cannot be renamed from `{former}`: {cause}", kind.name, draft.id);
            scope.report.error("bad-rename", message).at(&name.origin).remedy(remedy);
        }
    }

    // A renamed mod's entries were known under its former prefixes, by each of their names.
    for draft in kind.drafts.iter().filter(|draft| !sources.mods[draft.mod_index].info.renamed_from.is_empty()) {
        let info = sources.mods[draft.mod_index].info;
        let formers = draft.def.renamed_from.iter().filter_map(|name| Id::qualify(&name.text, info.id()).ok());
        for id in formers.chain([draft.id.clone()]).filter(|id| id.prefix() == info.id()) {
            for former in info.renamed_from().filter_map(|prefix| Id::qualify(id.name(), prefix).ok()) {
                if registry.get(former.as_str()).is_none() {
                    registry.add_former_id(former, &draft.id);
                }
            }
        }
    }
}

/// An absent mod's prefix counts as another's: saves may hold its things.
fn may_claim(sources: &Sources<'_>, mod_index: usize, former: &Id) -> bool {
    let info = sources.mods[mod_index].info;
    former.prefix() == info.id() || former.prefix() != BUILTIN_PREFIX && (mod_index == 0 || info.may(Permission::Edit))
}

/// The ids that items, blocks and machines have left behind. A pack's mention of one is no new item.
pub(super) fn former_item_ids(sources: &Sources<'_>) -> HashSet<Id> {
    let mut formers = HashSet::default();
    for (index, source) in sources.mods.iter().enumerate() {
        let entries = source
            .all(|d| &d.entries)
            .filter(|def| matches!(&*def.kind.text, ITEM | BLOCK))
            .map(|def| &def.renamed_from);
        let names = entries.chain(source.all(|d| &d.machines).map(|def| &def.renamed_from)).flatten();
        formers.extend(
            names
                .filter_map(|name| Id::qualify(&name.text, source.info.id()).ok())
                .filter(|id| may_claim(sources, index, id)),
        );
    }
    formers
}

/// Whether following former ids from the entry at `place` soon arrives at `start`. It only chooses
/// the words of an error, so it does not look far.
fn leads_back(kind: &Kind<'_>, sources: &Sources<'_>, mut place: usize, start: &Id) -> bool {
    for _ in 0..16 {
        let draft = &kind.drafts[place];
        if draft.id == *start {
            return true;
        }
        let prefix = sources.mods[draft.mod_index].info.id();
        let mut formers =
            draft.def.renamed_from.iter().take(16).filter_map(|name| Id::qualify(&name.text, prefix).ok());
        match formers.find_map(|former| kind.places.get(&former)) {
            Some(&next) => place = next,
            None => break,
        }
    }
    false
}
