//! The parts of a data file that matter here. The format has changed over the years, and each form of it is read.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::error::Category;

use super::number::Number;
use crate::value::{Origin, Report, SourceFile};

/// Borrowed from the file where it can be, which also tells where it stands.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(transparent)]
pub(super) struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl std::ops::Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Text<'_> {
    /// Text with an escape in it is a copy, and points to the file's start.
    pub fn origin(&self, file: &Arc<SourceFile>) -> Origin {
        let start = self.as_ptr().addr().checked_sub(file.text().as_ptr().addr());
        file.at(start.filter(|&start| start < file.text().len()).map_or(0..0, |start| start..start + self.len())).into()
    }
}

/// Ids with their amounts, in the file's order.
#[derive(Default)]
pub(super) struct Amounts<'a>(pub Vec<(Text<'a>, Number)>);

struct AmountsVisitor;

impl<'de> Visitor<'de> for AmountsVisitor {
    type Value = Amounts<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ids with their amounts, such as {\"coal\": 2}")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Amounts)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Amounts<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(AmountsVisitor)
    }
}

/// A list that may be missing or `null`.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub(super) struct Words<'a>(#[serde(borrow)] Option<Vec<Text<'a>>>);

impl Words<'_> {
    pub fn all(&self) -> &[Text<'_>] {
        self.0.as_deref().unwrap_or_default()
    }

    pub fn has(&self, word: &str) -> bool {
        self.all().iter().any(|each| **each == *word)
    }
}

/// A key of which it only matters that it is there.
pub(super) type Present = Option<IgnoredAny>;

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), expecting = "an object with `items` and `recipes`")]
pub(super) struct Data<'a> {
    pub items: Vec<Item<'a>>,
    pub recipes: Vec<Recipe<'a>>,
    /// For each limitation that a module may name, the recipes that allow it.
    pub limitations: Option<BTreeMap<Text<'a>, Words<'a>>>,
    /// The game's and its mods' versions.
    #[serde(default)]
    pub version: serde_json::Value,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), rename_all = "camelCase", expecting = "an item, which is an object")]
pub(super) struct Item<'a> {
    pub id: Text<'a>,
    pub name: Option<Text<'a>>,
    pub category: Option<Text<'a>>,
    pub stack: Option<Number>,
    #[serde(alias = "factory")]
    pub machine: Option<Box<Machine<'a>>>,
    pub module: Option<Box<Module<'a>>>,
    pub fuel: Option<Fuel<'a>>,
    pub belt: Option<Belt>,
    pub technology: Option<Technology<'a>>,
    pub beacon: Present,
    pub pipe: Present,
    pub inserter: Present,
    pub wagon: Present,
    pub cargo_wagon: Present,
    pub fluid_wagon: Present,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), rename_all = "camelCase", expecting = "a technology, which is an object")]
pub(super) struct Technology<'a> {
    #[serde(default)]
    pub unlocked_recipes: Words<'a>,
}

impl Item<'_> {
    pub fn is_transport(&self) -> bool {
        let parts = [self.pipe, self.inserter, self.wagon, self.cargo_wagon, self.fluid_wagon];
        self.belt.is_some() || parts.iter().any(Option::is_some)
    }
}

#[derive(Deserialize)]
pub(super) struct Belt {
    pub speed: Option<Number>,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(untagged, expecting = "`modules` must be a number, or `true` for any number")]
pub(super) enum ModuleSlots {
    Count(Number),
    Unlimited(bool),
}

/// Rates of energy are in kW.
#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), rename_all = "camelCase", expecting = "a machine, which is an object")]
pub(super) struct Machine<'a> {
    pub speed: Option<Number>,
    pub modules: Option<ModuleSlots>,
    #[serde(default)]
    pub disallowed_effects: Words<'a>,
    pub base_effect: Option<Effects>,
    /// What `usage` is of. Newer files have `burner` and `heat` instead, and their `usage` is electric.
    #[serde(rename = "type")]
    pub energy_type: Option<Text<'a>>,
    pub usage: Option<Number>,
    pub burner: Option<Number>,
    pub heat: Option<Number>,
    pub drain: Option<Number>,
    #[serde(default, alias = "fuelTypes")]
    pub fuel_categories: Words<'a>,
    #[serde(alias = "category")]
    pub fuel_category: Option<Text<'a>>,
    /// The only fuel that it burns.
    pub fuel: Option<Text<'a>>,
    pub consumption: Option<Amounts<'a>>,
    pub ingredient_usage: Present,
    pub pollution: Present,
    #[serde(default)]
    pub locations: Words<'a>,
}

#[derive(Deserialize, Default, Clone, Copy)]
#[serde(default)]
pub(super) struct Effects {
    pub speed: Number,
    pub consumption: Number,
    pub productivity: Number,
}

#[derive(Deserialize, Default)]
#[serde(bound(deserialize = "'de: 'a"), default, expecting = "a module, which is an object")]
pub(super) struct Module<'a> {
    pub speed: Number,
    pub consumption: Number,
    pub productivity: Number,
    pub pollution: Number,
    pub quality: Number,
    pub limitation: Option<Text<'a>>,
    pub sprays: Present,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), expecting = "a fuel, which is an object")]
pub(super) struct Fuel<'a> {
    pub category: Option<Text<'a>>,
    #[serde(default)]
    pub types: Words<'a>,
    /// In MJ.
    pub value: Number,
    pub result: Option<Text<'a>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), rename_all = "camelCase", expecting = "a recipe, which is an object")]
pub(super) struct Recipe<'a> {
    pub id: Text<'a>,
    pub name: Option<Text<'a>>,
    /// In seconds.
    pub time: Number,
    #[serde(default)]
    pub producers: Words<'a>,
    #[serde(rename = "in")]
    pub inputs: Option<Amounts<'a>>,
    /// Without it, the recipe makes one of the item of its own id.
    pub out: Option<Amounts<'a>>,
    pub catalyst: Option<Amounts<'a>>,
    pub cost: Option<Number>,
    pub usage: Option<Number>,
    /// It is a rocket's launch.
    pub part: Present,
    #[serde(default)]
    pub disallowed_effects: Words<'a>,
    #[serde(default)]
    pub locations: Words<'a>,
    #[serde(default)]
    flags: Words<'a>,
    is_mining: Option<bool>,
    is_technology: Option<bool>,
    is_burn: Option<bool>,
}

impl Recipe<'_> {
    pub fn flags(&self) -> impl Iterator<Item = &str> {
        let older = [("mining", self.is_mining), ("technology", self.is_technology), ("burn", self.is_burn)];
        let older = older.into_iter().filter(|(_, is_set)| *is_set == Some(true)).map(|(flag, _)| flag);
        self.flags.all().iter().map(|flag| &**flag).chain(older)
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.flags().any(|each| each == flag)
    }
}

pub(super) fn parse<'a>(file: &'a Arc<SourceFile>, report: &mut Report) -> Option<Data<'a>> {
    let error = match serde_json::from_str(file.text()) {
        Ok(data) => return Some(data),
        Err(error) => error,
    };
    let line_start: usize = file.text().split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let place = line_start + error.column().saturating_sub(1);
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let diagnostic = match error.classify() {
        Category::Data => report
            .error("bad-value", format!("this is not FactorioLab data: {cause}"))
            .remedy("a `.json` file is read as one of FactorioLab's `data.json`, which has `items` and `recipes`"),
        _ => report
            .error("syntax", format!("not valid JSON: {cause}"))
            .remedy("look for a missing bracket, quote or comma, or for a comma before a closing bracket"),
    };
    diagnostic.at(&file.at(place..place + 1).into());
    None
}
