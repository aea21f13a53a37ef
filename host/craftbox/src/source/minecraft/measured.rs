//! The fluids, chemicals and other measured things of packs. Like an item, one exists if a recipe or a tag needs it.

use std::collections::BTreeSet;

use super::applied::Applied;
use super::conditions::Conditions;
use super::mappings::Mappings;
use super::{Beside, items, layout, tag};
use crate::source::definitions::{Definitions, EntryDef, TagDef};
use crate::source::package::Files;
use crate::value::{HashMap, HashSet, Id, Limits, Report};

pub(super) struct Measured<'a> {
    /// Each kind that a mapping uses, with a folder in which packs may keep its tags.
    folders: BTreeSet<(&'a str, String)>,
    owned: &'a [&'a str],
    /// By kind and id.
    defined: HashSet<(String, Id)>,
}

impl<'a> Measured<'a> {
    pub fn new(mappings: &'a Mappings, beside: &Beside<'a>) -> Self {
        let (mut folders, mut defined) = (BTreeSet::new(), HashSet::default());
        let kinds = mappings.kinds();
        for &(kind, prefix) in &kinds {
            // The last is where a mod's own registry has its tags.
            let spellings = [format!("tags/{kind}"), format!("tags/{kind}s"), format!("tags/{prefix}/{kind}")];
            folders.extend(spellings.map(|folder| (kind, folder)));
        }
        for (mod_id, definitions) in beside.definitions.iter().filter(|_| !kinds.is_empty()) {
            for entry in &definitions.entries {
                let ids = entry
                    .renamed_from
                    .iter()
                    .chain([&entry.id])
                    .filter_map(|name| Id::qualify(&name.text, mod_id).ok());
                defined.extend(ids.map(|id| (entry.kind.text.clone(), id)));
            }
        }
        Self { folders, owned: beside.owned, defined }
    }

    pub fn tags(
        &self,
        pack: &Applied<'_>,
        files: &Files,
        limits: &Limits,
        conditions: &mut Conditions<'_>,
        report: &mut Report,
    ) -> Vec<TagDef> {
        let mut tags = Vec::new();
        for (kind, folder) in &self.folders {
            for (id, file) in layout::read_folder(&pack.layers, folder, files, limits, report) {
                if !pack.hides(folder, &id) {
                    let tag = tag::load(&id, &file, conditions, report);
                    tags.extend(tag.map(|tag| TagDef { kind: Some((*kind).into()), ..tag }));
                }
            }
        }
        tags
    }

    /// Until now the entries only mention things. This leaves one for each that is still to be defined.
    pub fn imply(&mut self, definitions: &mut Definitions, overridden: &Definitions, names: &HashMap<&str, &String>) {
        let entries = std::mem::take(&mut definitions.entries);
        let mut mentioned: BTreeSet<_> =
            entries.iter().chain(&overridden.entries).map(|entry| (&entry.kind.text, &entry.id.text)).collect();
        for (kind, tag) in definitions.tags.iter().filter_map(|tag| Some((tag.kind.as_ref()?, tag))) {
            mentioned.extend(items::in_tag(tag).map(|member| (&kind.text, member)));
        }
        // Tags do not parse.
        for (kind, id) in mentioned.into_iter().filter_map(|(kind, text)| Some((kind, text.parse::<Id>().ok()?))) {
            if !self.owned.contains(&id.prefix()) && self.defined.insert((kind.clone(), id.clone())) {
                // A fluid is also a block, and has its name there.
                let [_, block] = items::name_keys(&id);
                let name = names.get(block.as_str()).map(|name| name.to_string());
                definitions.entries.push(EntryDef { name, ..EntryDef::new(kind.into(), id.as_str().into()) });
            }
        }
    }
}
