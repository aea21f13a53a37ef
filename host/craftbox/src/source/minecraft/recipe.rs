//! One recipe, in the spelling of any version.
//!
//! What the validator would refuse is refused here already, because a flawed file may be a deliberate override.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;

use super::document::{Document, Flaw};
use super::{NAMESPACE, in_full, is_conditional};
use crate::source::definitions::{IngredientDef, Inputs, Name, OutputDef, RecipeDef, StackDef};
use crate::value::{Data, Id, MAX_COUNT, MAX_SIDE, Structure, Value, quoted};

const AIR: &str = "minecraft:air";

/// Why a file gives no recipe.
pub(super) enum Skip {
    Type(String),
    Ingredient(String),
    YieldsAir,
    Flawed(Flaw),
}

impl From<Flaw> for Skip {
    fn from(flaw: Flaw) -> Self {
        Self::Flawed(flaw)
    }
}

/// The default duration, if `kind` is a way of cooking.
pub(super) fn cooking_ticks(kind: &str) -> Option<u32> {
    match kind {
        "minecraft:smelting" => Some(200),
        "minecraft:blasting" | "minecraft:smoking" | "minecraft:campfire_cooking" => Some(100),
        _ => None,
    }
}

/// `json` is the whole of `document`, or the part of it that its conditions chose.
pub(super) fn read(id: &Id, document: &Document, json: &Json) -> Result<RecipeDef, Skip> {
    let reader = Reader { document, json };
    let kind = in_full(json["type"].as_str().ok_or_else(|| reader.blank("`type` is missing"))?);
    let result = reader.result(kind == "minecraft:stonecutting");
    match (reader.by_type(id, &kind), result) {
        (Ok(_) | Err(Skip::Flawed(_)), Err(Skip::YieldsAir)) => Err(Skip::YieldsAir),
        (recipe, result) => {
            let mut recipe = recipe?;
            recipe.outputs.push(OutputDef::of(vec![(1, result?)]));
            Ok(recipe)
        }
    }
}

struct Reader<'a> {
    document: &'a Document,
    json: &'a Json,
}

impl Reader<'_> {
    /// The recipe without its result.
    fn by_type(&self, id: &Id, kind: &str) -> Result<RecipeDef, Skip> {
        let json = self.json;
        let new = |category: &str, structure, rows| RecipeDef {
            rows,
            ..RecipeDef::new(Name { text: id.to_string(), origin: self.document.start() }, category.into(), structure)
        };
        let single = || self.filled(self.field(json, "ingredient")?).map(|ingredient| vec![vec![ingredient]]);
        Ok(match kind {
            "minecraft:crafting_shaped" => {
                RecipeDef { mirrored: true, ..new("minecraft:crafting", Structure::Shaped, self.pattern()?) }
            }
            "minecraft:crafting_shapeless" => {
                new("minecraft:crafting", Structure::Shapeless, vec![self.ingredients()?])
            }
            "minecraft:stonecutting" => new(kind, Structure::Shapeless, single()?),
            "minecraft:smithing_transform" => {
                let optional = |key| if json[key].is_null() { Ok("".into()) } else { self.ingredient(&json[key]) };
                let row = vec![optional("template")?, self.filled(self.field(json, "base")?)?, optional("addition")?];
                let data_from = Some(u32::from(!row[0].any_of.is_empty()));
                RecipeDef { data_from, ..new("minecraft:smithing", Structure::Identical, vec![row]) }
            }
            _ if is_conditional(kind) => return Err(self.malformed("`recipes` is not a list")),
            _ => {
                let default = cooking_ticks(kind).ok_or_else(|| Skip::Type(kind.into()))?;
                let ticks = self.number(json, "cookingtime")?.unwrap_or(default);
                RecipeDef { ticks, ..new(kind, Structure::Shapeless, single()?) }
            }
        })
    }

    fn flaw(&self, cause: String, is_blank: bool) -> Skip {
        let remedy = "compare it with a vanilla recipe of the same type";
        Flaw { code: "bad-recipe", cause, remedy, origin: self.document.start(), is_blank }.into()
    }

    fn malformed(&self, cause: impl Into<String>) -> Skip {
        self.flaw(cause.into(), false)
    }

    fn blank(&self, cause: &str) -> Skip {
        // Beside a result, a missing type is a slip.
        let is_slip = self.json["type"].is_null() && !self.json["result"].is_null();
        self.flaw(cause.into(), !is_slip)
    }

    fn field<'j>(&self, json: &'j Json, key: &str) -> Result<&'j Json, Skip> {
        Some(&json[key]).filter(|value| !value.is_null()).ok_or_else(|| self.malformed(format!("`{key}` is missing")))
    }

    /// The game cuts a fraction off, and takes `null` for a missing key.
    fn number(&self, json: &Json, key: &str) -> Result<Option<u32>, Skip> {
        match json[key].as_f64() {
            Some(number) if (0.0..=u32::MAX.into()).contains(&number) => Ok(Some(number as u32)),
            None if json[key].is_null() => Ok(None),
            _ => Err(self.malformed(format!("`{key}` is not a number from 0 to {}", u32::MAX))),
        }
    }

    fn pattern(&self) -> Result<Inputs, Skip> {
        let Ok(rows) = Vec::<String>::deserialize(self.field(self.json, "pattern")?) else {
            return Err(self.malformed("`pattern` is not a list of rows"));
        };
        if rows.iter().all(|row| row.trim_matches(' ').is_empty()) {
            return Err(self.blank("`pattern` is empty"));
        }
        let width = rows[0].chars().count();
        if rows.iter().any(|row| row.chars().count() != width) {
            return Err(self.malformed("the rows of `pattern` differ in length"));
        }
        if rows.len().max(width) > MAX_SIDE {
            return Err(self.malformed(format!("`pattern` is larger than {MAX_SIDE} by {MAX_SIDE}")));
        }
        let key = self.field(self.json, "key")?;
        // A symbol's ingredient is copied into each of its cells, so their product needs a bound.
        let (mut names, mut known) = (0, BTreeMap::<char, IngredientDef>::new());
        let mut cell = |symbol: char| match key.get(symbol.to_string()) {
            _ if symbol == ' ' => Ok("".into()),
            None => Err(self.malformed(format!("`pattern` uses '{symbol}', which `key` lacks"))),
            Some(json) => {
                let ingredient = known.get(&symbol).cloned().map_or_else(|| self.filled(json), Ok)?;
                known.insert(symbol, ingredient.clone());
                names += ingredient.any_of.len();
                if names > self.document.file.text().len() {
                    return Err(self.malformed("`pattern` repeats a very long choice too often"));
                }
                Ok(ingredient)
            }
        };
        rows.iter().map(|row| row.chars().map(&mut cell).collect()).collect()
    }

    fn ingredients(&self) -> Result<Vec<IngredientDef>, Skip> {
        match self.field(self.json, "ingredients")? {
            Json::Array(list) if list.is_empty() => Err(self.blank("`ingredients` is empty")),
            Json::Array(list) => list.iter().map(|json| self.filled(json)).collect(),
            _ => Err(self.malformed("`ingredients` is not a list")),
        }
    }

    fn filled(&self, json: &Json) -> Result<IngredientDef, Skip> {
        let ingredient = self.ingredient(json)?;
        if ingredient.any_of.is_empty() { Err(self.blank("an ingredient names no item")) } else { Ok(ingredient) }
    }

    fn ingredient(&self, json: &Json) -> Result<IngredientDef, Skip> {
        let mut names = Vec::new();
        self.collect_choices(json, &mut names)?;
        names.retain(|name| name.text != AIR);
        Ok(IngredientDef::any_of(names))
    }

    fn collect_choices(&self, json: &Json, names: &mut Vec<Name>) -> Result<(), Skip> {
        let custom = ["type", "neoforge:ingredient_type", "fabric:type"].into_iter().find_map(|key| json[key].as_str());
        match (json, custom) {
            (Json::String(text), _) => names.push(self.document.reference(text)?),
            (Json::Array(list), _) => list.iter().try_for_each(|json| self.collect_choices(json, names))?,
            (_, Some("forge:compound" | "neoforge:compound" | "fabric:any")) => {
                self.collect_choices(json.get("children").map_or_else(|| self.field(json, "ingredients"), Ok)?, names)?;
            }
            (_, Some(kind)) if !matches!(kind, "minecraft:item" | "minecraft:tag") => {
                return Err(Skip::Ingredient(kind.into()));
            }
            _ => names.push(match (json["item"].as_str(), json["tag"].as_str()) {
                (Some(item), None) => self.document.reference(item)?,
                (None, Some(tag)) => self.document.tag(tag)?,
                _ => return Err(self.malformed("an ingredient is an id, a list, or an object with `item` or `tag`")),
            }),
        }
        Ok(())
    }

    fn result(&self, count_may_stand_beside: bool) -> Result<StackDef, Skip> {
        let result = self.field(self.json, "result")?;
        let Some(item) = [result, &result["id"], &result["item"]].into_iter().find_map(Json::as_str) else {
            return Err(self.malformed("`result` names no item"));
        };
        let item = self.document.reference(item)?;
        if item.text == AIR {
            return Err(Skip::YieldsAir);
        }
        if item.text.starts_with('#') {
            return Err(self.malformed("`result` is a tag"));
        }
        let holder = if count_may_stand_beside && result.is_string() { self.json } else { result };
        match self.number(holder, "count")?.unwrap_or(1) {
            0 => Err(self.blank("`count` is 0")),
            count if count > MAX_COUNT => Err(self.malformed(format!("`count` is more than {MAX_COUNT}"))),
            count => Ok(StackDef { item, count: count.into(), data: self.data(result)? }),
        }
    }

    fn data(&self, result: &Json) -> Result<Data, Skip> {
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
