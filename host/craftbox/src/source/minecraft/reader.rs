//! What all types of recipe are spelled with: ingredients, numbers and item data.

use std::cell::RefCell;

use serde::Deserialize;
use serde_json::Value as Json;

use super::NAMESPACE;
use super::document::{Document, Flaw};
use crate::source::definitions::{IngredientDef, Name, TagDef, TagStep};
use crate::value::{Data, Id, Origin, Value, quoted};

pub(super) const AIR: &str = "minecraft:air";

/// Why a file gives no recipe.
pub(super) enum Skip {
    Type(String),
    Ingredient(String),
    YieldsAir,
    /// The file is not as its type's mapping says. `origin` is in the mapping.
    Unfit {
        cause: String,
        origin: Origin,
    },
    Flawed(Flaw),
}

impl From<Flaw> for Skip {
    fn from(flaw: Flaw) -> Self {
        Self::Flawed(flaw)
    }
}

pub(super) struct Reader<'a> {
    pub id: &'a Id,
    pub document: &'a Document,
    /// The whole of `document`, or the part of it that its conditions chose.
    pub json: &'a Json,
    pub is_mapped: bool,
    /// Made for differences and intersections, whose items are known only once all tags are.
    pub tags: RefCell<Vec<TagDef>>,
}

impl Reader<'_> {
    /// An ingredient of what `base` accepts and `subtracted` does not.
    pub fn difference(&self, base: &[Name], subtracted: &[Name]) -> Result<Name, Skip> {
        // What is subtracted is added first, so that its items exist and a missing tag is reported.
        let added = subtracted.iter().chain(base).cloned().map(TagStep::Add);
        self.new_tag(added.chain(subtracted.iter().cloned().map(TagStep::Remove)).collect())
    }

    fn new_tag(&self, steps: Vec<TagStep>) -> Result<Name, Skip> {
        let mut tags = self.tags.borrow_mut();
        let tag = self.document.tag(&format!("{}/ingredient_{}", self.id, tags.len() + 1))?;
        tags.push(TagDef { kind: None, id: Name { text: tag.text[1..].into(), origin: tag.origin.clone() }, steps });
        Ok(tag)
    }

    fn intersection(&self, children: &Json) -> Result<Name, Skip> {
        let children = children.as_array().filter(|children| !children.is_empty());
        let children = children.ok_or_else(|| self.malformed("an intersection has no list of parts"))?;
        let as_tag = |child| match &self.filled(child)?.any_of[..] {
            [only] if only.text.starts_with('#') => Ok(only.clone()),
            names => self.new_tag(names.iter().cloned().map(TagStep::Add).collect()),
        };
        let tags = children.iter().map(as_tag).collect::<Result<Vec<_>, _>>()?;
        let added = tags.iter().cloned().map(TagStep::Add);
        self.new_tag(added.chain(tags.iter().cloned().map(TagStep::Retain)).collect())
    }

    fn flaw(&self, cause: String, is_blank: bool) -> Skip {
        let remedy = "compare it with a vanilla recipe of the same type";
        Flaw { code: "bad-recipe", cause, remedy, origin: self.document.start(), is_blank }.into()
    }

    pub fn malformed(&self, cause: impl Into<String>) -> Skip {
        self.flaw(cause.into(), false)
    }

    pub fn blank(&self, cause: &str) -> Skip {
        // Beside a result, a missing type is a slip.
        let is_slip = self.json["type"].is_null() && !self.json["result"].is_null();
        self.flaw(cause.into(), !is_slip)
    }

    pub fn field<'j>(&self, json: &'j Json, key: &str) -> Result<&'j Json, Skip> {
        Some(&json[key]).filter(|value| !value.is_null()).ok_or_else(|| self.malformed(format!("`{key}` is missing")))
    }

    /// The game cuts a fraction off, and takes `null` for a missing key.
    pub fn number(&self, json: &Json, key: &str) -> Result<Option<u32>, Skip> {
        match json[key].as_f64() {
            Some(number) if (0.0..=u32::MAX.into()).contains(&number) => Ok(Some(number as u32)),
            None if json[key].is_null() => Ok(None),
            _ => Err(self.malformed(format!("`{key}` is not a number from 0 to {}", u32::MAX))),
        }
    }

    pub fn filled(&self, json: &Json) -> Result<IngredientDef, Skip> {
        let ingredient = self.ingredient(json)?;
        if ingredient.any_of.is_empty() { Err(self.blank("an ingredient names no item")) } else { Ok(ingredient) }
    }

    pub fn ingredient(&self, json: &Json) -> Result<IngredientDef, Skip> {
        let mut names = Vec::new();
        self.collect_choices(json, &mut names)?;
        names.retain(|name| name.text != AIR);
        Ok(IngredientDef::any_of(names))
    }

    fn collect_choices(&self, json: &Json, names: &mut Vec<Name>) -> Result<(), Skip> {
        let custom = ["type", "neoforge:ingredient_type", "fabric:type"].into_iter().find_map(|key| json[key].as_str());
        let children = || json.get("children").map_or_else(|| self.field(json, "ingredients"), Ok);
        match (json, custom) {
            (Json::String(text), _) => names.push(self.document.reference(text)?),
            (Json::Array(list), _) => list.iter().try_for_each(|json| self.collect_choices(json, names))?,
            (_, Some("forge:compound" | "neoforge:compound" | "fabric:any")) => {
                self.collect_choices(children()?, names)?;
            }
            (_, Some("forge:intersection" | "neoforge:intersection" | "fabric:all")) => {
                names.push(self.intersection(children()?)?);
            }
            (_, Some("forge:difference" | "neoforge:difference" | "fabric:difference")) => {
                let base = self.filled(self.field(json, "base")?)?;
                let subtracted = self.ingredient(self.field(json, "subtracted")?)?;
                names.push(self.difference(&base.any_of, &subtracted.any_of)?);
            }
            (_, Some(kind)) if !matches!(kind, "minecraft:item" | "minecraft:tag") => {
                return Err(Skip::Ingredient(kind.into()));
            }
            _ if self.is_mapped && json.get("amount").is_some() => {
                return Err(self.malformed("an amount stands where an item should"));
            }
            _ => names.push(match (json["item"].as_str(), json["tag"].as_str()) {
                (Some(item), None) => self.document.reference(item)?,
                (None, Some(tag)) => self.document.tag(tag)?,
                _ => return Err(self.malformed("an ingredient is an id, a list, or an object with `item` or `tag`")),
            }),
        }
        Ok(())
    }

    pub fn data(&self, result: &Json) -> Result<Data, Skip> {
        let components = result["components"].as_object().into_iter().flatten().map(|(key, json)| (key.as_str(), json));
        // `!key` takes a default away, and items here have no default data.
        let components = components.filter(|(key, _)| !key.starts_with('!'));
        let mut entries = Vec::new();
        for (key, json) in components.chain([("nbt", &result["nbt"])]).filter(|(_, json)| !json.is_null()) {
            let cause =
                |error: &dyn ToString| self.malformed(format!("the component {}: {}", quoted(key), error.to_string()));
            let id = Id::qualify(key, NAMESPACE).map_err(|error| cause(&error))?;
            let mut json = json.clone();
            drop_nulls(&mut json);
            entries.push((id, Value::deserialize(json).map_err(|error| cause(&error))?));
        }
        Data::from_entries(entries).map_err(|error| self.malformed(error.to_string()))
    }
}

/// Item data has no `null`, and to the game a key that holds it is missing.
fn drop_nulls(json: &mut Json) {
    match json {
        Json::Object(fields) => {
            fields.retain(|_, value| !value.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Json::Array(list) => list.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
