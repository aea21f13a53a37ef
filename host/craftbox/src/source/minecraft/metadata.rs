//! What a jar tells its mod loader about itself.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::document::{Document, Flaw};
use crate::source::package::{FABRIC_METADATA, FORGE_METADATA, Files, JAR_LIST, QUILT_METADATA, tidy_path};
use crate::value::{Limits, Report};

#[derive(Default)]
pub(crate) struct Metadata {
    /// The mods in the jar, its own first, and then those that it stands in for.
    pub(super) ids: Vec<String>,
    pub(super) version: Option<String>,
    /// The paths of the jars inside it, with their versions where the list gives them.
    pub(super) jars: BTreeMap<String, Option<String>>,
}

fn list(json: &Json) -> impl Iterator<Item = &Json> {
    json.as_array().into_iter().flatten()
}

/// Text, or an object that has it under `key`.
fn text(json: &Json, key: &str) -> Option<String> {
    json.get(key).unwrap_or(json).as_str().map(Into::into)
}

impl Metadata {
    pub fn read(files: &Files, limits: &Limits, report: &mut Report) -> Self {
        let mut json = |path| Document::optional(files, path, limits, report).map_or(Json::Null, |file| file.json);
        let (fabric, quilt, jar_list) = (json(FABRIC_METADATA), json(QUILT_METADATA), json(JAR_LIST));
        let mut metadata = Self::default();
        for about in [&fabric, &quilt["quilt_loader"]] {
            metadata.add_mod(about["id"].as_str(), about["version"].as_str());
            metadata.ids.extend(list(&about["provides"]).filter_map(|provided| text(provided, "id")));
            list(&about["jars"]).for_each(|jar| metadata.add_jar(text(jar, "file"), None));
        }
        for jar in list(&jar_list["jars"]) {
            metadata.add_jar(text(jar, "path"), text(&jar["version"], "artifactVersion"));
        }
        for path in FORGE_METADATA.into_iter().filter(|path| files.has(path)) {
            let table = read_toml(files, path, limits).map_err(|flaw| flaw.report(&format!("`{path}`"), report));
            for entry in table.unwrap_or_default().get("mods").and_then(toml::Value::as_array).into_iter().flatten() {
                let field = |key| entry.get(key).and_then(toml::Value::as_str);
                metadata.add_mod(field("modId"), field("version"));
            }
        }
        metadata
    }

    fn add_mod(&mut self, id: Option<&str>, version: Option<&str>) {
        self.ids.extend(id.map(Into::into));
        // `${file.jarVersion}` and its like are filled in by the loader.
        if self.version.is_none() {
            self.version = version.filter(|version| !version.starts_with('$')).map(Into::into);
        }
    }

    fn add_jar(&mut self, path: Option<String>, version: Option<String>) {
        self.jars.extend(path.map(|path| (tidy_path(&path).unwrap_or(path), version)));
    }
}

fn read_toml(files: &Files, path: &str, limits: &Limits) -> Result<toml::Table, Flaw> {
    let file = files.lossy_text(path, limits).map_err(|error| Flaw::unreadable(files, path, &error))?;
    file.text().parse().map_err(|error: toml::de::Error| {
        Flaw::syntax(format!("not valid TOML: {}", error.message()), file.at(error.span().unwrap_or(0..0)).into())
    })
}
