//! Finds members that were added to a misspelt tag. That makes a new tag, so the load cannot tell.

use super::spelling::Spellings;
use super::{LIKELY_TYPO, slip};
use crate::analysis::finding::Finding;
use crate::catalog::Catalog;
use crate::value::{HashMap, HashSet, Id, ModInfo};

pub(super) fn find(catalog: &Catalog) -> Vec<Finding<'_>> {
    let authors = || catalog.0.written.iter().zip(catalog.mods());
    let mut fillers = HashMap::<&str, HashSet<&str>>::default();
    for (author, info) in authors() {
        author.filled_tags.iter().for_each(|tag| _ = fillers.entry(tag.id.as_str()).or_default().insert(info.id()));
    }
    let mut used: HashSet<_> = authors().flat_map(|(author, _)| &author.used_tags).map(Id::as_str).collect();
    let ingredients = catalog.recipes().iter().flat_map(|recipe| recipe.ingredients());
    used.extend(ingredients.flat_map(|each| each.names()).filter_map(|name| name.strip_prefix('#')));
    let mods: HashMap<_, usize> = catalog.mods().iter().map(ModInfo::id).zip(0..).collect();

    let (mut spellings, mut findings) = (None, Vec::new());
    for (author, info) in authors().filter(|(_, info)| !info.is_data_pack()) {
        let is_earlier = |other: &&str| mods[other] < mods[info.id()];
        let mut seen = HashSet::default();
        for tag in author.filled_tags.iter().filter(|tag| fillers[tag.id.as_str()].len() == 1 && seen.insert(&tag.id)) {
            let (id, is_used) = (&tag.id, used.contains(tag.id.as_str()));
            let is_anothers = id.prefix() != info.id() && mods.contains_key(id.prefix());
            // A guest may read its own tags in code.
            if !is_anothers && is_used || id.prefix() == info.id() && info.has_code() {
                continue;
            }
            let spellings = spellings.get_or_insert_with(|| Spellings::new(fillers.keys().copied()));
            // Of two unused tags, that of the mod which loads first is taken to be right.
            let is_established = |other: &&str| {
                let fillers = &fillers[*other];
                used.contains(other) || fillers.len() > 1 || fillers.iter().any(is_earlier)
            };
            let meant = spellings.meant_by(tag, author, catalog.game()).filter(is_established);
            let start = format!("no other mod adds to the tag `#{id}`");
            let (message, remedy) = match meant {
                Some(meant) => (format!("{start}; did you mean `#{meant}`?"), format!("write `\"{meant}\"`")),
                None if is_anothers && !is_used => (
                    format!("{start}, not even `{}`, and nothing uses it", id.prefix()),
                    "`craftbox list tags` shows the tags that there are".into(),
                ),
                None => continue,
            };
            findings.push(slip(LIKELY_TYPO, author, &tag.origin, message, &remedy).about([id]));
        }
    }
    findings
}
