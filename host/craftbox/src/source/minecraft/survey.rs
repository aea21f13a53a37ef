//! Takes the census that conditions on items and tags are decided by.

use serde_json::Value as Json;

use super::applied::Applied;
use super::census::Census;
use super::conditions::Conditions;
use super::mappings::Mappings;
use super::{Beside, items, skipped, tag};
use crate::source::definitions::{BLOCK, Definitions, ITEM, Name, TagStep};
use crate::value::{HashSet, Id};

/// `conditions` knows only which mods are loaded, so no file can vouch for its own condition.
pub(super) fn take(
    packs: &[Applied<'_>],
    beside: &Beside<'_>,
    mappings: &Mappings,
    conditions: &Conditions<'_>,
) -> Census {
    let mut census = Census::default();
    for pack in packs {
        count_mentions(pack, mappings, conditions, &mut census);
        census.unlisted_prefixes.extend(pack.pack.aliases.iter().cloned());
    }
    for pack in packs {
        count_names(pack, &mut census);
    }
    // A craftbox mod has the items that it defines, whatever packs say.
    census.items.retain(|id| id.split_once(':').is_some_and(|(prefix, _)| !beside.owned.contains(&prefix)));
    census.unlisted_prefixes.retain(|prefix| !beside.owned.contains(&prefix.as_str()));
    for (mod_id, definitions) in &beside.definitions {
        count_definitions(mod_id, definitions, &mut census);
    }
    census
}

fn count_mentions(pack: &Applied<'_>, mappings: &Mappings, conditions: &Conditions<'_>, census: &mut Census) {
    for (id, document) in pack.recipes().filter_map(|(id, file)| Some((id, file.as_ref().ok()?))) {
        let mut conditions = conditions.fresh();
        let Some(json) = conditions.choose_recipe(&document.json).filter(|_| !conditions.has_doubts()) else {
            continue;
        };
        match mappings.read(id, document, json, &mut conditions) {
            Ok(read) => census.items.extend(items::in_definitions(&read).cloned()),
            Err(_) => census.items.extend(skipped::outputs(json).iter().map(Id::to_string)),
        }
    }
    let is_certain = |json: &Json| {
        let mut conditions = conditions.fresh();
        conditions.allow(json) && !conditions.has_doubts()
    };
    for (id, document) in pack.tags().filter_map(|(id, file)| Some((id, file.as_ref().ok()?))) {
        if conditions.fresh().allow(&document.json)
            && let Ok(tag) = tag::read(id, document)
        {
            census.items.extend(is_certain(&document.json).then(|| items::in_tag(&tag).cloned()).into_iter().flatten());
            if !pack.hides_tag(id) {
                census.tags.entry(tag.id.text).or_default().extend(tag.steps);
            }
        }
    }
}

/// A mod's language file is the nearest thing that it has to a list of its items.
fn count_names(pack: &Applied<'_>, census: &mut Census) {
    let aliases: HashSet<_> = pack.pack.aliases.iter().map(String::as_str).collect();
    for (key, _) in pack.names() {
        if let Some(prefix) = key.split('.').nth(1).filter(|prefix| aliases.contains(prefix)) {
            census.unlisted_prefixes.remove(prefix);
            census.name_keys.insert(key.clone());
        }
    }
}

fn count_definitions(mod_id: &str, definitions: &Definitions, census: &mut Census) {
    let in_full = |text: &str| if text.contains(':') { text.to_owned() } else { format!("{mod_id}:{text}") };
    for entry in definitions.entries.iter().filter(|entry| matches!(&*entry.kind.text, ITEM | BLOCK)) {
        census.items.extend(entry.renamed_from.iter().chain([&entry.id]).map(|name| in_full(&name.text)));
    }
    census.items.extend(definitions.machines.iter().map(|machine| in_full(&machine.id.text)));
    let member = |name: &Name| match name.text.strip_prefix('#') {
        Some(tag) => format!("#{}", in_full(tag)).into(),
        None => in_full(&name.text).into(),
    };
    for tag in &definitions.tags {
        let steps = census.tags.entry(in_full(tag.id.text.trim_start_matches('#'))).or_default();
        for step in &tag.steps {
            if let TagStep::Add(name) | TagStep::AddOptional(name) = step {
                steps.push(TagStep::Add(member(name)));
            }
        }
    }
}
