//! The game's own types of recipe, in the spelling of any version.
//!
//! What the validator would refuse is refused here already, because a flawed file may be a deliberate override.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;

use super::is_conditional;
use super::reader::{AIR, Reader, Skip};
use crate::source::definitions::{IngredientDef, Inputs, Name, OutputDef, RecipeDef, StackDef};
use crate::value::{MAX_COUNT, MAX_SIDE, Structure};

pub(super) const TYPES: [&str; 9] = [
    "minecraft:crafting_shaped",
    "minecraft:crafting_shapeless",
    TRANSMUTE,
    "minecraft:stonecutting",
    "minecraft:smithing_transform",
    "minecraft:smelting",
    "minecraft:blasting",
    "minecraft:smoking",
    "minecraft:campfire_cooking",
];
const TRANSMUTE: &str = "minecraft:crafting_transmute";
/// The crafting table's slots, less the one for what is transmuted.
const MAX_MATERIALS: u32 = 8;

/// The default duration, if `kind` is a way of cooking.
pub(super) fn cooking_ticks(kind: &str) -> Option<u32> {
    match kind {
        "minecraft:smelting" => Some(200),
        "minecraft:blasting" | "minecraft:smoking" | "minecraft:campfire_cooking" => Some(100),
        _ => None,
    }
}

/// Reads the file as one of the type `kind`.
pub(super) fn read(reader: &Reader<'_>, kind: &str) -> Result<Vec<RecipeDef>, Skip> {
    let result = reader.result(kind == "minecraft:stonecutting");
    match (reader.by_type(kind), result) {
        (Ok(_) | Err(Skip::Flawed(_)), Err(Skip::YieldsAir)) => Err(Skip::YieldsAir),
        (recipe, result) if kind == TRANSMUTE => reader.transmutations(recipe?, &result?),
        (recipe, result) => Ok(vec![with_result(recipe?, result?)]),
    }
}

fn with_result(recipe: RecipeDef, result: StackDef) -> RecipeDef {
    RecipeDef { outputs: vec![OutputDef::of(vec![(1, result)])], ..recipe }
}

impl Reader<'_> {
    /// The recipe without its result.
    fn by_type(&self, kind: &str) -> Result<RecipeDef, Skip> {
        let json = self.json;
        let new = |category: &str, structure, rows| RecipeDef {
            rows,
            ..RecipeDef::new(
                Name { text: self.id.to_string(), origin: self.document.start() },
                category.into(),
                structure,
            )
        };
        let single = || self.filled(self.field(json, "ingredient")?).map(|ingredient| vec![vec![ingredient]]);
        Ok(match kind {
            "minecraft:crafting_shaped" => {
                RecipeDef { mirrored: true, ..new("minecraft:crafting", Structure::Shaped, self.pattern()?) }
            }
            "minecraft:crafting_shapeless" => {
                new("minecraft:crafting", Structure::Shapeless, vec![self.ingredients()?])
            }
            TRANSMUTE => {
                let row = vec![self.filled(self.field(json, "input")?)?, self.filled(self.field(json, "material")?)?];
                RecipeDef { data_from: Some(0), ..new("minecraft:crafting", Structure::Shapeless, vec![row]) }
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

    /// One recipe for each number of materials that the file allows.
    fn transmutations(&self, mut recipe: RecipeDef, result: &StackDef) -> Result<Vec<RecipeDef>, Skip> {
        let bounds = &self.json["material_count"];
        let (least, most) = match bounds.is_object() {
            true => (self.number(bounds, "min")?.unwrap_or(1), self.number(bounds, "max")?.unwrap_or(MAX_MATERIALS)),
            false => self.number(self.json, "material_count")?.map_or((1, 1), |count| (count, count)),
        };
        if least == 0 || least > most || most > MAX_MATERIALS {
            return Err(self.malformed(format!("`material_count` is not within 1 to {MAX_MATERIALS}")));
        }
        let adds_materials = self.json["add_material_count_to_result"] == true;
        let input = &mut recipe.rows[0][0].any_of;
        let may_be_result = input.iter().any(|name| name.text.starts_with('#') || name.text == result.item.text);
        // The game refuses a craft that would change nothing, such as dyeing a black box black.
        if may_be_result && !adds_materials && result.count == 1 && result.data.is_empty() {
            *input = vec![self.difference(input, std::slice::from_ref(&result.item))?];
        }
        let with_materials = |materials: u32| {
            let count = result.count + u64::from(if adds_materials { materials } else { 0 });
            let mut each = with_result(recipe.clone(), StackDef { count, ..result.clone() });
            each.rows[0].resize(1 + materials as usize, recipe.rows[0][1].clone());
            if materials > least {
                each.id.text = format!("{}/{materials}", self.id);
            }
            each
        };
        Ok((least..=most).map(with_materials).collect())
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
}
