//! One recipe file of a mod's own type, read as its mapping says.

use serde::Deserialize;
use serde_json::Value as Json;

use super::conditions::Conditions;
use super::cursor::{Cursor, unfit};
use super::reader::{AIR, Reader, Skip};
use super::recipe;
use crate::source::definitions::{
    AmountPart, Definitions, EntryDef, Form, IngredientDef, InputPart, ItemPlace, JsonPath, MappingDef, Name,
    OutputDef, OutputPart, RecipeDef, StackDef,
};
use crate::value::{HashSet, MAX_AMOUNT, MAX_COUNT, Structure, Usage, Value, quoted};

const INGREDIENT_KEYS: [&str; 9] =
    ["item", "tag", "type", "neoforge:ingredient_type", "fabric:type", "children", "ingredients", "base", "subtracted"];
const STACK_KEYS: [&str; 5] = ["id", "item", "tag", "components", "nbt"];

/// Gives the recipes, and an entry for each measured thing that they name.
pub(super) fn read(
    reader: &Reader<'_>,
    mapping: &MappingDef,
    conditions: &mut Conditions<'_>,
) -> Result<Definitions, Skip> {
    let cursor = Cursor::new(reader.json);
    let mut mapped = Mapped { reader, conditions, cursor, amounts: HashSet::default(), read: Definitions::new() };
    let misfit = |cause: String| Skip::Unfit { cause, origin: mapping.recipe_type.origin.clone() };
    let mut is_all_parts = true;
    for form in &mapping.forms {
        if mapped.cursor.flag(form.when.as_ref()) == Some(false) {
            continue;
        }
        is_all_parts &= form.like.is_none();
        let recipes = match &form.like {
            Some(like) => mapped.like(form, like),
            None => mapped.by_parts(form).map(|recipe| vec![recipe]),
        };
        let recipes = recipes.map_err(|skip| match skip {
            Skip::Flawed(flaw) if flaw.code == "bad-recipe" && !flaw.is_blank => misfit(flaw.cause),
            other => other,
        })?;
        for mut recipe in recipes {
            recipe.category = form.category.clone().unwrap_or(recipe.category);
            recipe.id.text.extend(form.suffix.iter().flat_map(|suffix| ["/", suffix]));
            mapped.read.recipes.push(recipe);
        }
    }
    if mapped.read.recipes.is_empty() {
        return Err(misfit("no `when` of the mapping holds".into()));
    }
    // It might be an input, and a recipe that is too cheap is worse than none.
    match mapped.cursor.unread().filter(|_| is_all_parts) {
        Some(path) => Err(misfit(format!("the mapping does not read {}", quoted(&path)))),
        None => Ok(mapped.read),
    }
}

struct Mapped<'a, 'c> {
    reader: &'a Reader<'a>,
    conditions: &'a mut Conditions<'c>,
    cursor: Cursor<'a>,
    /// The values that were read as amounts, which a list may mix with items.
    amounts: HashSet<*const Json>,
    read: Definitions,
}

impl<'a> Mapped<'a, '_> {
    fn like(&mut self, form: &Form, like: &Name) -> Result<Vec<RecipeDef>, Skip> {
        let mut recipes = recipe::read(self.reader, &like.text)?;
        for recipe in &mut recipes {
            recipe.mirrored = self.cursor.flag(form.mirrored.as_ref()).unwrap_or(recipe.mirrored);
            if form.is_padded {
                (recipe.structure, recipe.mirrored) = (Structure::Identical, false);
            }
        }
        Ok(recipes)
    }

    fn by_parts(&mut self, form: &Form) -> Result<RecipeDef, Skip> {
        let (reader, top) = (self.reader, self.reader.json);
        let id = Name { text: reader.id.to_string(), origin: reader.document.start() };
        let mut recipe = RecipeDef::new(id, Name::default(), Structure::Shapeless);
        for path in &form.ignored {
            self.cursor.all(path)?.into_iter().for_each(|json| self.cursor.mark(json));
        }
        let ticks = self.whole(form.ticks_at.as_ref(), top, u32::MAX.into())?;
        recipe.ticks = ticks.map(|ticks| ticks as u32).or(form.default_ticks).unwrap_or(0);

        let [mut has_inputs, mut has_outputs] = [false; 2];
        for (parts, is_input) in [(&form.needs, true), (&form.yields, false)] {
            for part in parts {
                let is_per_tick = self.cursor.flag(part.per_tick.as_ref()) == Some(true);
                for amount in self.amounts(part)? {
                    let extras = recipe.extras();
                    *if is_input { &mut has_inputs } else { &mut has_outputs } = true;
                    match (is_input, is_per_tick) {
                        (true, false) => extras.needs.push(amount),
                        (true, true) => extras.draws.push(amount),
                        (false, false) => extras.yields.push(amount),
                        (false, true) => extras.gives.push(amount),
                    }
                }
            }
        }
        let mut row = Vec::new();
        for part in &form.inputs {
            row.extend(self.inputs(part)?);
        }
        for part in &form.outputs {
            recipe.outputs.extend(self.outputs(part)?);
        }
        for (name, path) in &form.properties {
            if let Some(json) = self.cursor.take(path, top)? {
                let value = Value::deserialize(json).map_err(|_| unfit(path, "cannot be a property"))?;
                recipe.property(name, value);
            }
        }
        if row.is_empty() && !has_inputs {
            return Err(self.empty("it has no inputs"));
        }
        if recipe.outputs.is_empty() && !has_outputs {
            return Err(if self.cursor.unread().is_some() { self.empty("it has no outputs") } else { Skip::YieldsAir });
        }
        recipe.rows.extend((!row.is_empty()).then_some(row));
        Ok(recipe)
    }

    /// A file is blank only if the mapping has overlooked nothing in it.
    fn empty(&self, cause: &str) -> Skip {
        match self.cursor.unread() {
            Some(path) => self.reader.malformed(format!("{cause}, and the mapping does not read {}", quoted(&path))),
            None => self.reader.blank(cause),
        }
    }

    /// As in the game, a fraction is cut off.
    fn whole(&mut self, path: Option<&JsonPath>, start: &'a Json, most: u64) -> Result<Option<u64>, Skip> {
        let Some(path) = path else { return Ok(None) };
        Ok(self.cursor.number(path, start, most as f64)?.map(|number| number as u64))
    }

    /// What the path leads to, without the parts whose own conditions fail.
    fn allowed(&mut self, path: &JsonPath) -> Result<Vec<&'a Json>, Skip> {
        let (allowed, refused): (Vec<_>, Vec<_>) =
            self.cursor.all(path)?.into_iter().partition(|json| self.conditions.allow(json));
        refused.into_iter().for_each(|json| self.cursor.mark(json));
        Ok(allowed)
    }

    fn amounts(&mut self, part: &AmountPart) -> Result<Vec<Name>, Skip> {
        let (mut amounts, document) = (Vec::new(), self.reader.document);
        for json in self.allowed(&part.at)? {
            let amount = match json.is_number() {
                true => json.as_f64().filter(|amount| (0.0..=MAX_AMOUNT as f64).contains(amount)).map(|n| n as u64),
                false => self.whole(Some(&part.amount), json, MAX_AMOUNT)?,
            };
            let amount = match amount {
                Some(amount) => amount,
                None if part.at.may_give_several() => continue,
                None => return Err(unfit(&part.at, "has no amount that can be used")),
            };
            self.amounts.insert(json);
            self.cursor.mark_keys(json, &["type"]);
            let thing = match (&part.of, self.cursor.text(&part.id, json)?, self.cursor.text(&part.tag, json)?) {
                (_, Some(id), None) => document.reference(id)?,
                (_, None, Some(tag)) => document.tag(tag)?,
                (Some(of), None, None) => of.clone(),
                _ => return Err(unfit(&part.at, "does not name exactly one id or tag")),
            };
            let times = self.whole(part.times.as_ref(), json, MAX_COUNT.into())?.unwrap_or(1);
            if amount == 0 || times == 0 {
                continue;
            }
            let text = format!("{} {} {}", amount.saturating_mul(times), part.kind.text, thing.text);
            amounts.push(Name { text, origin: thing.origin.clone() });
            self.read.entries.push(EntryDef::new(part.kind.clone(), thing));
        }
        Ok(amounts)
    }

    /// For each place: what `at` led to, the ingredient or stack in it, and the count.
    fn items(&mut self, place: &ItemPlace) -> Result<Vec<(&'a Json, &'a Json, u64)>, Skip> {
        let (mut items, usual_count) = (Vec::new(), place.at.then_any_key(&["count", "Count"]));
        for outer in self.allowed(&place.at)? {
            if self.amounts.contains(&std::ptr::from_ref(outer)) {
                continue;
            }
            let inner = place.item.as_ref().map_or(Ok(Some(outer)), |path| self.cursor.find(path, outer))?;
            let Some(inner) = inner else { continue };
            let mut count = self.whole(Some(place.count.as_ref().unwrap_or(&usual_count)), outer, MAX_COUNT.into())?;
            if count.is_none() {
                count = self.whole(Some(&usual_count), inner, MAX_COUNT.into())?;
            }
            if count == Some(0) {
                return Err(self.reader.blank("a count is 0"));
            }
            items.push((outer, inner, count.unwrap_or(1)));
        }
        Ok(items)
    }

    fn inputs(&mut self, part: &InputPart) -> Result<Vec<IngredientDef>, Skip> {
        let is_kept = self.cursor.flag(part.keep.as_ref()) == Some(true);
        let mut inputs = Vec::new();
        for (outer, inner, count) in self.items(&part.place)? {
            let times = self.whole(part.times.as_ref(), outer, MAX_COUNT.into())?.unwrap_or(1);
            let mut names = Vec::new();
            for choice in inner.as_array().map_or(std::slice::from_ref(inner), Vec::as_slice) {
                self.cursor.mark_keys(choice, &INGREDIENT_KEYS);
                match self.case(part, choice)? {
                    Some(name) => names.push(name),
                    None => names.extend(self.reader.ingredient(choice)?.any_of),
                }
            }
            if names.is_empty() {
                return Err(self.reader.blank("an ingredient names no item"));
            }
            let usage = if is_kept { Usage::Keep } else { Usage::Consume };
            inputs.push(IngredientDef { count: count * times, usage, ..IngredientDef::any_of(names) });
        }
        Ok(inputs)
    }

    fn case(&mut self, part: &InputPart, json: &'a Json) -> Result<Option<Name>, Skip> {
        let Some((by, cases)) = part.cases.as_ref().filter(|(by, _)| self.cursor.find(by, json).is_ok()) else {
            return Ok(None);
        };
        let Some(word) = self.cursor.text(by, json)? else { return Ok(None) };
        let name = cases.get(word).ok_or_else(|| unfit(by, &format!("is {}, which has no case", quoted(word))))?;
        Ok(Some(name.clone()))
    }

    fn outputs(&mut self, part: &OutputPart) -> Result<Vec<OutputDef>, Skip> {
        let (mut outputs, mut pool) = (Vec::new(), Vec::new());
        for (outer, inner, count) in self.items(&part.place)? {
            let stack = self.stack(&part.place.at, inner, count)?;
            if let Some(path) = &part.weight {
                let weight = self.cursor.number(path, outer, 1e6)?.unwrap_or(1.0);
                if stack.item.text == AIR {
                    return Err(unfit(&part.place.at, "has air in a pool"));
                }
                pool.push((weight, stack));
            } else {
                let chance = self.cursor.number(&part.chance, outer, 1.0)?.unwrap_or(1.0);
                outputs.extend((stack.item.text != AIR).then(|| OutputDef::of(vec![(1, stack)]).chance(chance)));
            }
        }
        // Weights are whole numbers here, and a file's need not be.
        let scale = if pool.iter().all(|(weight, _)| weight.fract() == 0.0) { 1.0 } else { 1000.0 };
        let pool: Vec<_> = pool.into_iter().map(|(weight, stack)| ((weight * scale).round() as u32, stack)).collect();
        outputs.extend((!pool.is_empty()).then(|| OutputDef::of(pool)));
        Ok(outputs)
    }

    fn stack(&mut self, at: &JsonPath, json: &Json, count: u64) -> Result<StackDef, Skip> {
        let document = self.reader.document;
        self.cursor.mark_keys(json, &STACK_KEYS);
        let mut item = match ([json, &json["id"], &json["item"]].into_iter().find_map(Json::as_str), &json["tag"]) {
            (Some(id), Json::Null) => document.reference(id)?,
            (None, Json::String(tag)) => document.tag(tag)?,
            _ => return Err(unfit(at, "does not name exactly one item or tag")),
        };
        if let Some(tag) = item.text.strip_prefix('#') {
            let chosen = self.conditions.census().and_then(|all| all.representative(tag, self.reader.id.prefix()));
            item.text = chosen.ok_or_else(|| unfit(at, "is a tag that holds no item"))?;
        }
        Ok(StackDef { item, count, data: self.reader.data(json)? })
    }
}
