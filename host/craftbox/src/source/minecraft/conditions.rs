//! The load conditions of Forge, NeoForge and Fabric.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::census::Census;
use super::{in_full, is_conditional};
use crate::value::{HashSet, Report, quoted};

pub(super) const KEYS: [&str; 5] =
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
    /// A call, because few loads have a condition that needs the census taken.
    census: &'a dyn Fn() -> Option<&'a Census>,
    undecided: BTreeMap<String, usize>,
}

impl<'a> Conditions<'a> {
    pub fn new(loaded: &'a HashSet<&'a str>, census: &'a dyn Fn() -> Option<&'a Census>) -> Self {
        Self { loaded, census, undecided: BTreeMap::new() }
    }

    /// A copy that has had no doubts yet.
    pub fn fresh(&self) -> Self {
        Self::new(self.loaded, self.census)
    }

    pub fn census(&self) -> Option<&'a Census> {
        (self.census)()
    }

    pub fn has_doubts(&self) -> bool {
        !self.undecided.is_empty()
    }

    pub fn take_doubts(&mut self, other: Conditions<'_>) {
        other.undecided.into_iter().for_each(|(kind, count)| *self.undecided.entry(kind).or_default() += count);
    }

    /// Whether a file with these conditions loads. What cannot be decided does.
    pub fn allow(&mut self, file: &Json) -> bool {
        self.allow_any(std::slice::from_ref(file))
    }

    pub fn allow_any(&mut self, holders: &[Json]) -> bool {
        let all_hold = |holder| {
            let conditions = KEYS.iter().filter_map(|key| Json::get(holder, key)).flat_map(one_or_many);
            combine(conditions.map(|condition| self.decide(condition)), false)
        };
        combine(holders.iter().map(all_hold), true).unwrap_or_else(|kind| {
            *self.undecided.entry(kind.into()).or_default() += 1;
            true
        })
    }

    /// The recipe that a file gives, if any. Of those in a `forge:conditional`, it is the first that is allowed.
    pub fn choose_recipe<'j>(&mut self, mut json: &'j Json) -> Option<&'j Json> {
        while self.allow(json) {
            let is_wrapper = json["type"].as_str().is_some_and(is_conditional);
            let Some(choices) = json["recipes"].as_array().filter(|_| is_wrapper) else { return Some(json) };
            let chosen = choices.iter().find(|choice| self.allow(choice))?;
            json = chosen.get("recipe").unwrap_or(chosen);
        }
        None
    }

    fn decide<'j>(&self, condition: &'j Json) -> Truth<'j> {
        let kind = condition["type"].as_str().or(condition["condition"].as_str()).unwrap_or("(no type)");
        let Some((loader @ ("forge" | "neoforge" | "fabric"), test)) = kind.split_once(':') else { return Err(kind) };
        let is_loaded = |id: &Json| id.as_str().map(|id| id == loader || self.loaded.contains(id)).ok_or(kind);
        let exists = |id: &Json| self.ask(condition, id, Census::has_item).ok_or(kind);
        let is_populated = |tag: &Json| self.ask(condition, tag, Census::is_populated).ok_or(kind);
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
            "item_exists" => exists(&condition["item"]),
            "registered" => exists(&condition["value"]),
            "registry_contains" => combine(values().map(exists), false),
            "tag_empty" => is_populated(&condition["tag"]).map(|answer| !answer),
            "tags_populated" | "item_tags_populated" => combine(values().map(is_populated), false),
            _ => Err(kind),
        }
    }

    /// The census knows only items, which is the registry that a condition means unless it names another.
    fn ask(&self, condition: &Json, id: &Json, question: fn(&Census, &str) -> Option<bool>) -> Option<bool> {
        if condition["registry"].as_str().is_some_and(|registry| in_full(registry) != "minecraft:item") {
            return None;
        }
        question((self.census)()?, &in_full(id.as_str()?.trim_start_matches('#')))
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
