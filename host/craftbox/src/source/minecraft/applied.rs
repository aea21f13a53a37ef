//! A pack with the overlays that apply.

use std::collections::BTreeMap;

use super::conditions::Conditions;
use super::layout::{File, Layer, Pack};
use crate::value::Id;

pub(super) struct Applied<'a> {
    pub pack: &'a Pack,
    /// Later ones override earlier ones.
    pub layers: Vec<&'a Layer>,
}

impl<'a> Applied<'a> {
    pub fn new(pack: &'a Pack, conditions: &mut Conditions<'_>) -> Self {
        let applies = |layer: &&Layer| layer.entries.is_empty() || conditions.allow_any(&layer.entries);
        Self { pack, layers: pack.layers.iter().filter(applies).collect() }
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
