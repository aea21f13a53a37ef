//! The load conditions of Forge, NeoForge and Fabric.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use crate::value::{HashSet, Report, quoted};

const KEYS: [&str; 5] =
    ["conditions", "forge:conditions", "forge:condition", "neoforge:conditions", "fabric:load_conditions"];

/// True, false, or the type of a condition that only the mod's own code could decide.
type Truth<'a> = Result<bool, &'a str>;

/// `decisive` is the answer that settles it: false for "and", true for "or".
fn combine<'a>(parts: impl Iterator<Item = Truth<'a>>, decisive: bool) -> Truth<'a> {
    let mut result = Ok(!decisive);
    for part in parts {
        match part {
            Ok(answer) if answer == decisive => return part,
            Ok(_) => {}
            Err(_) => result = part,
        }
    }
    result
}

fn one_or_many(json: &Json) -> impl Iterator<Item = &Json> {
    json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice).iter()
}

pub(super) struct Conditions<'a> {
    loaded: &'a HashSet<&'a str>,
    undecided: BTreeMap<String, usize>,
}

impl<'a> Conditions<'a> {
    pub fn new(loaded: &'a HashSet<&'a str>) -> Self {
        Self { loaded, undecided: BTreeMap::new() }
    }

    /// A copy whose doubts are not reported.
    pub fn quiet(&self) -> Self {
        Self::new(self.loaded)
    }

    /// Whether a file with these conditions loads. What cannot be decided does.
    pub fn allow(&mut self, file: &Json) -> bool {
        let conditions = KEYS.iter().filter_map(|key| file.get(key)).flat_map(one_or_many);
        combine(conditions.map(|condition| self.decide(condition)), false).unwrap_or_else(|kind| {
            *self.undecided.entry(kind.into()).or_default() += 1;
            true
        })
    }

    fn decide<'j>(&self, condition: &'j Json) -> Truth<'j> {
        let kind = condition["type"].as_str().or(condition["condition"].as_str()).unwrap_or("(no type)");
        let Some((loader @ ("forge" | "neoforge" | "fabric"), test)) = kind.split_once(':') else { return Err(kind) };
        let is_loaded = |id: &Json| id.as_str().map(|id| id == loader || self.loaded.contains(id)).ok_or(kind);
        let values = || one_or_many(&condition["values"]);
        match test {
            "true" | "always" => Ok(true),
            "false" | "never" => Ok(false),
            "not" => self.decide(&condition["value"]).map(|answer| !answer),
            "and" | "or" => combine(values().map(|part| self.decide(part)), test == "or"),
            "mod_loaded" => is_loaded(&condition["modid"]),
            "all_mods_loaded" | "any_mods_loaded" | "any_mod_loaded" => {
                combine(values().map(is_loaded), test.starts_with("any"))
            }
            _ => Err(kind),
        }
    }

    pub fn report(self, report: &mut Report) {
        for (kind, count) in self.undecided {
            let files = if count == 1 { "file" } else { "files" };
            report.warning(
                "unknown-condition",
                format!("loaded {count} {files} whose condition {} cannot be decided", quoted(&kind)),
            );
        }
    }
}
