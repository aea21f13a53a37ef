//! One recipe file, in the spelling of any version.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;

use super::{Document, NAMESPACE, in_full};
use crate::source::definitions::{IngredientDef, Inputs, Name, OutputDef, RecipeDef, StackDef};
use crate::value::{Data, Id, MAX_SIDE, Structure, Value, quoted};

const AIR: &str = "minecraft:air";

/// Why a file gives no recipe.
pub(super) enum Skip {
    Type(String),
    Ingredient(String),
    YieldsAir,
    Malformed(String),
}

fn malformed<T>(cause: impl Into<String>) -> Result<T, Skip> {
    Err(Skip::Malformed(cause.into()))
}

fn field<'a>(json: &'a Json, key: &str) -> Result<&'a Json, Skip> {
    json.get(key).map_or_else(|| malformed(format!("`{key}` is missing")), Ok)
}

fn whole_number(json: &Json, key: &str) -> Result<Option<u32>, Skip> {
    let Some(value) = json.get(key) else { return Ok(None) };
    // Minecraft takes 2.0 for 2.
    match value.as_f64().filter(|number| number.fract() == 0.0 && (0.0..=u32::MAX.into()).contains(number)) {
        Some(number) => Ok(Some(number as u32)),
        None => malformed(format!("`{key}` is not a whole number")),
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

pub(super) fn read(id: &Id, document: &Document) -> Result<RecipeDef, Skip> {
    let json = &document.json;
    let kind = in_full(json["type"].as_str().map_or_else(|| malformed("`type` is missing"), Ok)?);
    let new = |category: &str, structure, rows| RecipeDef {
        rows,
        ..RecipeDef::new(Name { text: id.to_string(), origin: document.start() }, category.into(), structure)
    };
    let single = || Ok(vec![vec![filled(document, field(json, "ingredient")?)?]]);

    let mut recipe = match kind.as_str() {
        "minecraft:crafting_shaped" => {
            RecipeDef { mirrored: true, ..new("minecraft:crafting", Structure::Shaped, pattern(document)?) }
        }
        "minecraft:crafting_shapeless" => {
            let Json::Array(list) = field(json, "ingredients")? else {
                return malformed("`ingredients` is not a list");
            };
            let row = list.iter().map(|json| filled(document, json)).collect::<Result<_, _>>()?;
            new("minecraft:crafting", Structure::Shapeless, vec![row])
        }
        "minecraft:stonecutting" => new(&kind, Structure::Shapeless, single()?),
        "minecraft:smithing_transform" => {
            let optional = |key| json.get(key).map_or(Ok("".into()), |json| ingredient(document, json));
            let row = vec![optional("template")?, filled(document, field(json, "base")?)?, optional("addition")?];
            let data_from = Some(u32::from(!row[0].any_of.is_empty()));
            RecipeDef { data_from, ..new("minecraft:smithing", Structure::Identical, vec![row]) }
        }
        _ => {
            let default = cooking_ticks(&kind).ok_or_else(|| Skip::Type(kind.clone()))?;
            let ticks = whole_number(json, "cookingtime")?.unwrap_or(default);
            RecipeDef { ticks, ..new(&kind, Structure::Shapeless, single()?) }
        }
    };
    recipe.outputs.push(OutputDef::of(vec![(1, result(document, kind == "minecraft:stonecutting")?)]));
    Ok(recipe)
}

fn pattern(document: &Document) -> Result<Inputs, Skip> {
    let key = field(&document.json, "key")?;
    let Ok(rows) = Vec::<String>::deserialize(field(&document.json, "pattern")?) else {
        return malformed("`pattern` is not a list of rows");
    };
    if rows.len() > MAX_SIDE || rows.iter().any(|row| row.chars().count() > MAX_SIDE) {
        return malformed(format!("`pattern` is larger than {MAX_SIDE} by {MAX_SIDE}"));
    }
    // A symbol's ingredient is copied into each of its cells, so their product needs a bound.
    let (mut names, mut known) = (0, BTreeMap::<char, IngredientDef>::new());
    let mut cell = |symbol: char| match key.get(symbol.to_string()) {
        _ if symbol == ' ' => Ok("".into()),
        None => malformed(format!("`pattern` uses {symbol:?}, which `key` lacks")),
        Some(json) => {
            let ingredient = known.get(&symbol).cloned().map_or_else(|| filled(document, json), Ok)?;
            known.insert(symbol, ingredient.clone());
            names += ingredient.any_of.len();
            if names > document.file.text().len() {
                malformed("`pattern` repeats a very long choice too often")
            } else {
                Ok(ingredient)
            }
        }
    };
    rows.iter().map(|row| row.chars().map(&mut cell).collect()).collect()
}

fn filled(document: &Document, json: &Json) -> Result<IngredientDef, Skip> {
    match ingredient(document, json)? {
        ingredient if ingredient.any_of.is_empty() => malformed("an ingredient names no item"),
        ingredient => Ok(ingredient),
    }
}

fn ingredient(document: &Document, json: &Json) -> Result<IngredientDef, Skip> {
    let mut names = Vec::new();
    collect_choices(document, json, &mut names)?;
    names.retain(|name| name.text != AIR);
    Ok(IngredientDef::any_of(names))
}

fn collect_choices(document: &Document, json: &Json, names: &mut Vec<Name>) -> Result<(), Skip> {
    let custom = ["type", "neoforge:ingredient_type", "fabric:type"].into_iter().find_map(|key| json[key].as_str());
    match (json, custom) {
        (Json::String(text), _) => names.push(document.reference(text)),
        (Json::Array(list), _) => list.iter().try_for_each(|json| collect_choices(document, json, names))?,
        (_, Some("forge:compound" | "neoforge:compound" | "fabric:any")) => {
            collect_choices(document, json.get("children").map_or_else(|| field(json, "ingredients"), Ok)?, names)?;
        }
        (_, Some(kind)) if !matches!(kind, "minecraft:item" | "minecraft:tag") => {
            return Err(Skip::Ingredient(kind.into()));
        }
        _ => match (json["item"].as_str(), json["tag"].as_str()) {
            (Some(item), None) => names.push(document.reference(item)),
            (None, Some(tag)) => {
                names.push(Name { text: format!("#{}", in_full(tag)), origin: document.place_of(tag) })
            }
            _ => return malformed("an ingredient is an id, a list, or an object with either `item` or `tag`"),
        },
    }
    Ok(())
}

fn result(document: &Document, count_may_stand_beside: bool) -> Result<StackDef, Skip> {
    let result = field(&document.json, "result")?;
    let Some(item) = [result, &result["id"], &result["item"]].into_iter().find_map(Json::as_str) else {
        return malformed("`result` names no item");
    };
    let item = document.reference(item);
    if item.text == AIR {
        return Err(Skip::YieldsAir);
    }
    let holder = if count_may_stand_beside && result.is_string() { &document.json } else { result };
    let count = whole_number(holder, "count")?.unwrap_or(1).into();

    let components = result["components"].as_object().into_iter().flatten().map(|(key, json)| (key.as_str(), json));
    // `!key` takes a default away, and items here have no default data.
    let components = components.filter(|(key, _)| !key.starts_with('!'));
    let mut entries = Vec::new();
    for (key, json) in components.chain(result.get("nbt").map(|nbt| ("nbt", nbt))) {
        let cause =
            |error: &dyn ToString| Skip::Malformed(format!("the component {}: {}", quoted(key), error.to_string()));
        let id = Id::qualify(key, NAMESPACE).map_err(|error| cause(&error))?;
        entries.push((id, Value::deserialize(json).map_err(|error| cause(&error))?));
    }
    Data::from_entries(entries)
        .map_or_else(|error| malformed(error.to_string()), |data| Ok(StackDef { item, count, data }))
}
