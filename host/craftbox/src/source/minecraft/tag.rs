//! One tag file.

use serde_json::Value as Json;

use super::conditions::Conditions;
use super::document::{Document, Flaw};
use super::layout::File;
use crate::source::definitions::{Name, TagDef, TagStep};
use crate::value::{Id, Report};

/// Nothing if its conditions fail, or if it is flawed, which is reported.
pub(super) fn load(id: &Id, file: &File, conditions: &mut Conditions<'_>, report: &mut Report) -> Option<TagDef> {
    let tag = match file {
        Ok(document) if !conditions.allow(&document.json) => return None,
        Ok(document) => read(id, document),
        Err(flaw) => Err(flaw.clone()),
    };
    tag.map_err(|flaw| flaw.report(&format!("this pack's file for the tag `#{id}`"), report)).ok()
}

pub(super) fn read(id: &Id, document: &Document) -> Result<TagDef, Flaw> {
    let malformed = |key: &str| Flaw {
        code: "bad-value",
        cause: format!("`{key}` is malformed"),
        remedy: "write a list of ids, or of objects with an `id`",
        origin: document.place_of(key),
        is_blank: false,
    };
    let mut steps = Vec::from_iter((document.json["replace"] == true).then_some(TagStep::Clear));
    for key in ["values", "remove", "fabric:remove"] {
        let entries = match &document.json[key] {
            Json::Null => continue,
            Json::Array(entries) => entries,
            _ => return Err(malformed(key)),
        };
        for entry in entries {
            let name = document.reference(entry.get("id").unwrap_or(entry).as_str().ok_or_else(|| malformed(key))?)?;
            steps.push(match key {
                "values" if entry["required"] == false => TagStep::AddOptional(name),
                "values" => TagStep::Add(name),
                _ => TagStep::Remove(name),
            });
        }
    }
    Ok(TagDef { kind: None, id: Name { text: id.to_string(), origin: document.start() }, steps })
}
