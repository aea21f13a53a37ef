//! A pack with the overlays that apply.

use std::collections::BTreeMap;

use super::conditions::Conditions;
use super::filter::Filter;
use super::layout::{File, Layer, Pack};
use crate::value::Id;

pub(super) struct Applied<'a> {
    pub pack: &'a Pack,
    /// Later ones override earlier ones.
    pub layers: Vec<&'a Layer>,
    /// Those of later packs.
    filters: &'a [&'a Filter],
}

impl<'a> Applied<'a> {
    pub fn new(pack: &'a Pack, filters: &'a [&'a Filter], conditions: &mut Conditions<'_>) -> Self {
        let applies = |layer: &&Layer| layer.entries.is_empty() || conditions.allow_any(&layer.entries);
        Self { pack, layers: pack.layers.iter().filter(applies).collect(), filters }
    }

    /// Whether a later pack's filter blocks the file at `data/<the id's prefix>/<folder>/<its name>.json`.
    pub fn hides(&self, folder: &str, id: &Id) -> bool {
        self.filters.iter().any(|filter| filter.blocks(id.prefix(), &format!("{folder}/{}.json", id.name())))
    }

    pub fn hides_recipe(&self, id: &Id) -> bool {
        let is_plural = || self.layers.iter().any(|layer| layer.plural_recipes.contains(id));
        !self.filters.is_empty() && self.hides(if is_plural() { "recipes" } else { "recipe" }, id)
    }

    pub fn hides_tag(&self, id: &Id) -> bool {
        let is_plural = || self.layers.iter().any(|layer| layer.plural_tags.contains(id));
        !self.filters.is_empty() && self.hides(if is_plural() { "tags/items" } else { "tags/item" }, id)
    }

    pub fn recipes(&self) -> impl Iterator<Item = (&'a Id, &'a File)> + use<'a> {
        self.topmost(|layer| &layer.recipes)
    }

    /// Tags merge across packs, but within one an overlay's file takes the other's place.
    pub fn tags(&self) -> impl Iterator<Item = (&'a Id, &'a File)> + use<'a> {
        self.topmost(|layer| &layer.tags)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a (String, String)> {
        self.layers.iter().flat_map(|layer| &layer.names)
    }

    fn topmost(&self, files: fn(&Layer) -> &BTreeMap<Id, File>) -> impl Iterator<Item = (&'a Id, &'a File)> + use<'a> {
        let mut topmost = BTreeMap::new();
        self.layers.iter().for_each(|layer| topmost.extend(files(layer)));
        topmost.into_iter()
    }
}
