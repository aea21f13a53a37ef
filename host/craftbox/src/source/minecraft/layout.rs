//! Finds and parses a pack's files.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value as Json;

use super::Document;
use crate::source::package::{FileError, Files};
use crate::value::{Id, Limits, Report, is_prefix_char, quoted};

/// A data pack's recipes, item tags and names.
pub(crate) struct Pack {
    pub(super) id: Arc<str>,
    /// The ids under which mod-loaded conditions know it.
    pub aliases: Vec<String>,
    pub(super) recipes: BTreeMap<Id, Document>,
    pub(super) tags: BTreeMap<Id, Document>,
    pub(super) names: Vec<(String, String)>,
    /// The data format that it declares.
    pub format: Option<u64>,
}

/// A mod id from a file's name, in any script.
pub(crate) fn pack_id(name: &str) -> String {
    let spell = |c: char| match c {
        c if is_prefix_char(c) => c.to_string(),
        c if c.is_alphanumeric() => format!("u{:x}", u32::from(c)),
        _ => "_".into(),
    };
    let mut id: String = name.trim().to_lowercase().chars().map(spell).collect();
    id.truncate(200);
    if id.is_empty() { "pack".into() } else { id }
}

struct PackReader<'a> {
    files: &'a Files,
    limits: &'a Limits,
    report: &'a mut Report,
    files_seen: u64,
}

impl Pack {
    /// `game_format` chooses among the pack's overlays.
    pub fn read(id: Arc<str>, files: &Files, game_format: Option<u64>, limits: &Limits, report: &mut Report) -> Self {
        let mut reader = PackReader { files, limits, report, files_seen: 0 };
        let meta = reader.optional_json("pack.mcmeta");
        let version = reader.optional_json("version.json")["pack_version"].take();
        let formats =
            [&version["data"], &version["data_major"], &meta["pack"]["pack_format"], &meta["pack"]["min_format"]];
        let mut pack = Self {
            aliases: reader.aliases(&id),
            id,
            recipes: BTreeMap::new(),
            tags: BTreeMap::new(),
            names: Vec::new(),
            format: formats.into_iter().find_map(major),
        };
        if meta.get("filter").is_some() {
            let diagnostic =
                reader.report.warning("unsupported-pack-feature", "the `filter` in pack.mcmeta is not applied");
            diagnostic.remedy("to remove an earlier pack's recipe, override it with one whose result is air");
        }
        let overlays = meta["overlays"]["entries"].as_array().into_iter().flatten();
        let format = game_format.or(pack.format);
        let overlays = overlays.filter(|overlay| format.is_some_and(|format| applies(overlay, format)));
        let roots: Vec<_> = overlays.filter_map(|overlay| overlay["directory"].as_str()).map(pack_id).collect();
        let roots = roots.iter().filter(|root| !root.starts_with('.')).map(|root| format!("{root}/"));
        for root in std::iter::once(String::new()).chain(roots) {
            if let Err(error) = reader.read_root(&root, &mut pack) {
                error.report(&files.label, reader.report);
                break;
            }
        }
        pack
    }
}

/// A format is a number, or a list that starts with one.
fn major(format: &Json) -> Option<u64> {
    format.as_u64().or_else(|| format[0].as_u64())
}

fn applies(overlay: &Json, format: u64) -> bool {
    let range = &overlay["formats"];
    let lowest = [&overlay["min_format"], &range["min_inclusive"], range].into_iter().find_map(major);
    let highest = [&overlay["max_format"], &range["max_inclusive"], &range[1], range].into_iter().find_map(major);
    lowest.zip(highest).is_some_and(|(lowest, highest)| (lowest..=highest).contains(&format))
}

impl PackReader<'_> {
    fn document(&mut self, path: &str) -> Option<Document> {
        let file = self.files.text(path, self.limits, self.report)?;
        match serde_json::from_str(file.text()) {
            Ok(json) => Some(Document { file, json }),
            Err(error) => {
                let diagnostic = self.report.error("syntax", format!("not valid JSON: {error}"));
                diagnostic.at(&file.at_position(error.line(), error.column()).into());
                diagnostic.remedy("JSON has double quotes, no comments, and no comma before a closing bracket");
                None
            }
        }
    }

    fn optional_json(&mut self, path: &str) -> Json {
        self.files.has(path).then(|| self.document(path)).flatten().map_or(Json::Null, |document| document.json)
    }

    /// The pack's id, the same without punctuation, and what a mod's jar calls itself.
    fn aliases(&mut self, id: &str) -> Vec<String> {
        let mut aliases = vec![id.to_owned(), id.replace('-', "_"), id.replace(['-', '_', '.'], "")];
        // These are the mod loader's files, so their faults are not ours to report.
        let read = |path| self.files.text(path, self.limits, &mut Report::default());
        if let Some(fabric) = read("fabric.mod.json").and_then(|file| serde_json::from_str::<Json>(file.text()).ok()) {
            let provided = fabric["provides"].as_array().into_iter().flatten();
            aliases.extend(provided.chain([&fabric["id"]]).filter_map(|id| id.as_str().map(Into::into)));
        }
        for path in ["META-INF/mods.toml", "META-INF/neoforge.mods.toml"] {
            let table = read(path).and_then(|file| file.text().parse::<toml::Table>().ok()).unwrap_or_default();
            let mods = table.get("mods").and_then(toml::Value::as_array).into_iter().flatten();
            aliases.extend(mods.filter_map(|entry| Some(entry.get("modId")?.as_str()?.into())));
        }
        aliases
    }

    fn namespaces(&self, folder: &str) -> Result<impl Iterator<Item = String> + use<>, FileError> {
        Ok(self.files.children(folder)?.into_iter().filter_map(|(name, is_folder)| is_folder.then_some(name)))
    }

    fn read_root(&mut self, root: &str, pack: &mut Pack) -> Result<(), FileError> {
        for namespace in self.namespaces(&format!("{root}data"))? {
            // The singular names came with 1.21. In a pack that has both, they win.
            for folder in ["recipes", "recipe", "tags/items", "tags/item"] {
                let documents = if folder.starts_with("tags") { &mut pack.tags } else { &mut pack.recipes };
                self.read_folder(&format!("{root}data/{namespace}/{folder}"), &namespace, documents)?;
            }
        }
        for namespace in self.namespaces(&format!("{root}assets"))? {
            if let Json::Object(language) = self.optional_json(&format!("{root}assets/{namespace}/lang/en_us.json")) {
                let names =
                    language.into_iter().filter(|(key, _)| key.starts_with("item.") || key.starts_with("block."));
                pack.names.extend(names.filter_map(|(key, name)| Some((key, name.as_str()?.into()))));
            }
        }
        Ok(())
    }

    fn read_folder(
        &mut self,
        folder: &str,
        namespace: &str,
        into: &mut BTreeMap<Id, Document>,
    ) -> Result<(), FileError> {
        for path in self.files.walk(folder, &mut self.files_seen)? {
            let Some(name) = path[folder.len() + 1..].strip_suffix(".json") else { continue };
            // Forge keeps these among the recipes.
            if matches!(name, "_constants" | "_factories") {
                continue;
            }
            match format!("{namespace}:{name}").parse() {
                Ok(id) => into.extend(self.document(&path).map(|document| (id, document))),
                Err(error) => {
                    let message = format!("{} is ignored, as in Minecraft: {error}", quoted(&path));
                    self.report.warning("bad-id", message).remedy("rename the file");
                }
            }
        }
        Ok(())
    }
}
