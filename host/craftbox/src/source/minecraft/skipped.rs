//! Recipe files that give no recipe, and what they seem to make.

use serde_json::Value as Json;

use super::in_full;
use crate::value::Id;

/// A data pack's recipe file that could not be read, or that uses something craftbox does not model.
///
/// From [`Catalog::skipped_recipes`](crate::Catalog::skipped_recipes).
#[derive(Debug, Clone)]
pub struct SkippedRecipe {
    pub(crate) id: Id,
    pub(crate) reason: String,
    pub(crate) outputs: Vec<Id>,
    /// The items that it seems to take, guessed in the same way.
    #[cfg_attr(not(feature = "analysis"), allow(dead_code))]
    pub(crate) inputs: Vec<Id>,
}

impl SkippedRecipe {
    pub(super) fn new(id: &Id, reason: String, json: &Json) -> Self {
        Self { id: id.clone(), reason, outputs: outputs(json), inputs: items_under(json, ["ingredient", "input"]) }
    }

    /// The id that the recipe would have had.
    pub fn id(&self) -> &Id {
        &self.id
    }

    /// Why it was skipped, for people to read, such as ``type `create:mixing` ``. It is safe to print.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// What it seems to make, sorted. This is a guess from keys such as `result` and `output`, so
    /// it may be empty, or name something that is not an item of the catalog.
    pub fn outputs(&self) -> &[Id] {
        &self.outputs
    }
}

pub(super) fn outputs(recipe: &Json) -> Vec<Id> {
    let mut outputs = items_under(recipe, ["result", "output"]);
    outputs.sort_unstable();
    outputs.dedup();
    outputs
}

/// The items named under every key that has one of these words in it.
fn items_under(recipe: &Json, words: [&str; 2]) -> Vec<Id> {
    let mut items = Vec::new();
    for (key, value) in recipe.as_object().into_iter().flatten() {
        let key = key.to_ascii_lowercase();
        if words.iter().any(|word| key.contains(word)) {
            collect_items(value, &mut items);
        }
    }
    items
}

fn collect_items(json: &Json, items: &mut Vec<Id>) {
    match json {
        Json::String(text) => items.extend(in_full(text).parse::<Id>()),
        Json::Array(list) => list.iter().for_each(|json| collect_items(json, items)),
        Json::Object(fields) => {
            let stack = ["item", "id", "stack", "result", "output"].into_iter().find_map(|key| fields.get(key));
            stack.into_iter().for_each(|json| collect_items(json, items));
        }
        _ => {}
    }
}
