//! The `filter` of a `pack.mcmeta`, which hides files of earlier packs.

use regex_lite::{Regex, RegexBuilder};
use serde_json::Value as Json;

use super::document::Document;
use crate::value::{Report, quoted};

/// Every pattern is tried on every earlier file, so their number and size need bounds.
const MAX_PATTERNS: usize = 2000;
const MAX_COMPILED_BYTES: usize = 256 << 10;
const MAX_TEXT_BYTES: usize = 128 << 10;

/// Patterns for a namespace and a path. One that is not given matches all.
pub(super) struct Filter(Vec<[Option<Regex>; 2]>);

fn pattern(json: &Json) -> Result<Option<Regex>, String> {
    match json {
        Json::Null => Ok(None),
        Json::String(text) => match RegexBuilder::new(text).size_limit(MAX_COMPILED_BYTES).build() {
            Ok(regex) => Ok(Some(regex)),
            Err(error) => Err(format!("the pattern {} cannot be used: {error}", quoted(text))),
        },
        _ => Err("a pattern is not text".into()),
    }
}

impl Filter {
    pub fn read(meta: &Document, report: &mut Report) -> Option<Self> {
        let filter = Some(&meta.json["filter"]).filter(|filter| !filter.is_null())?;
        let mut refuse = |what: &str, cause: &str| {
            let diagnostic = report.warning("unsupported-pack-feature", format!("{what} is not applied: {cause}"));
            diagnostic.at(&meta.place_of("filter"));
            diagnostic.remedy("list objects with a `namespace` and a `path`: regular expressions without look-around");
        };
        let entries = match filter["block"].as_array() {
            Some(entries) if entries.len() <= MAX_PATTERNS && filter.to_string().len() <= MAX_TEXT_BYTES => entries,
            other => {
                refuse("the `filter`", if other.is_some() { "it is too long" } else { "`block` is not a list" });
                return None;
            }
        };
        let read = |entry: &Json| match entry.is_object() {
            true => Ok([pattern(&entry["namespace"])?, pattern(&entry["path"])?]),
            false => Err("it is not an object".to_owned()),
        };
        let usable = |entry| read(entry).map_err(|cause| refuse("an entry of the `filter`", &cause)).ok();
        Some(Self(entries.iter().filter_map(usable).collect()))
    }

    /// As in the game, a pattern may match anywhere in the text.
    pub fn blocks(&self, namespace: &str, path: &str) -> bool {
        let matches = |pattern: &Option<Regex>, text| pattern.as_ref().is_none_or(|pattern| pattern.is_match(text));
        self.0.iter().any(|[namespaces, paths]| matches(namespaces, namespace) && matches(paths, path))
    }
}
