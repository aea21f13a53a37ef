//! Mappings, which say how to read a Minecraft mod's own type of recipe.

use std::collections::BTreeMap;

use super::Name;
use super::json_path::JsonPath;

#[derive(Debug, Clone, Hash)]
pub(crate) struct MappingDef {
    /// The `type` of the files that it reads.
    pub recipe_type: Name,
    /// Each gives a recipe from the same file.
    pub forms: Vec<Form>,
}

#[derive(Debug, Clone, Default, Hash)]
pub(crate) struct Form {
    /// A vanilla type whose spelling this one shares. With it there are no parts.
    pub like: Option<Name>,
    pub category: Option<Name>,
    pub mirrored: Option<Flag>,
    /// A pattern's blank edges count.
    pub is_padded: bool,
    pub when: Option<Flag>,
    /// Added to the file's id, after a slash.
    pub suffix: Option<String>,
    pub inputs: Vec<InputPart>,
    pub outputs: Vec<OutputPart>,
    pub needs: Vec<AmountPart>,
    pub yields: Vec<AmountPart>,
    pub ticks_at: Option<JsonPath>,
    pub default_ticks: Option<u32>,
    pub properties: Vec<(String, JsonPath)>,
    pub ignored: Vec<JsonPath>,
}

impl Form {
    pub fn amounts(&self) -> impl Iterator<Item = &AmountPart> {
        self.needs.iter().chain(&self.yields)
    }
}

/// A yes or no, which may depend on the file.
#[derive(Debug, Clone, Hash)]
pub(crate) enum Flag {
    Fixed(bool),
    /// The path leads to anything but `false`.
    Set(JsonPath),
    Compared {
        at: JsonPath,
        value: String,
        wants_equal: bool,
    },
}

/// Where items are. `item` and `count` start from what `at` leads to.
#[derive(Debug, Clone, Hash)]
pub(crate) struct ItemPlace {
    pub at: JsonPath,
    pub item: Option<JsonPath>,
    pub count: Option<JsonPath>,
}

#[derive(Debug, Clone, Hash)]
pub(crate) struct InputPart {
    pub place: ItemPlace,
    pub times: Option<JsonPath>,
    pub keep: Option<Flag>,
    /// For a mod's own type of ingredient: where its word is, and the item or tag that each word stands for.
    pub cases: Option<(JsonPath, BTreeMap<String, Name>)>,
}

#[derive(Debug, Clone, Hash)]
pub(crate) struct OutputPart {
    pub place: ItemPlace,
    pub chance: JsonPath,
    /// With it, all that `at` leads to is one pool.
    pub weight: Option<JsonPath>,
}

#[derive(Debug, Clone, Hash)]
pub(crate) struct AmountPart {
    pub at: JsonPath,
    pub kind: Name,
    /// What it is an amount of, where the file does not say.
    pub of: Option<Name>,
    pub id: JsonPath,
    pub tag: JsonPath,
    pub amount: JsonPath,
    pub times: Option<JsonPath>,
    pub per_tick: Option<Flag>,
}
