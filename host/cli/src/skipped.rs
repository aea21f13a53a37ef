//! The recipe files that were skipped, by the item that each seems to make.

use std::collections::HashMap;

use craftbox::{Catalog, ItemId, SkippedRecipe};
use serde_json::{Value as Json, json};

pub struct Skipped<'a>(HashMap<ItemId, Vec<&'a SkippedRecipe>>);

impl<'a> Skipped<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        let mut makers = HashMap::<_, Vec<_>>::new();
        for recipe in catalog.skipped_recipes() {
            for item in recipe.outputs().iter().filter_map(|id| catalog.item_id(id.as_str())) {
                makers.entry(item).or_default().push(recipe);
            }
        }
        Self(makers)
    }

    pub fn making(&self, item: ItemId) -> &[&'a SkippedRecipe] {
        self.0.get(&item).map_or(&[], Vec::as_slice)
    }

    pub fn json(&self, item: ItemId) -> Json {
        self.making(item).iter().map(|recipe| json!({ "recipe": recipe.id(), "reason": recipe.reason() })).collect()
    }

    /// Such as ``the skipped recipe create:mixing/brass (type `create:mixing`) and 2 more``.
    pub fn text(&self, item: ItemId) -> Option<String> {
        let (first, rest) = self.making(item).split_first()?;
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        Some(format!("the skipped recipe {} ({}){more}", first.id(), first.reason()))
    }
}
