//! The parts of a recipe.

use crate::craft::{Stack, split_count};
use crate::data::{Data, Value, lower_data};
use crate::wit::registry::{self as wit, Usage};

/// What a recipe needs in one slot. Made from text: `"stick"`, `"2 #base:planks"`, a choice such as
/// `"coal | charcoal"`, or `""` for an empty cell.
#[derive(Debug, Clone)]
#[must_use]
pub struct Ingredient {
    any_of: Vec<String>,
    count: u32,
    data: Data,
    usage: Usage,
}

impl From<&str> for Ingredient {
    fn from(text: &str) -> Self {
        let (count, choices) = split_count(text);
        let any_of = choices.split_terminator('|').map(|choice| choice.trim().into()).collect();
        Self { any_of, count, data: Data::new(), usage: Usage::Consume }
    }
}

impl Ingredient {
    /// Accepts only stacks whose data has this key and value.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.data.insert(key.into(), value.into());
        self
    }

    /// Leaves it as it is: a catalyst.
    pub fn kept(self) -> Self {
        Self { usage: Usage::Keep, ..self }
    }

    /// Adds this much damage to it, and destroys it at its maximum: a tool.
    pub fn worn(self, damage: u32) -> Self {
        Self { usage: Usage::Wear(damage), ..self }
    }

    pub(crate) fn lower_all(all: impl IntoIterator<Item = impl Into<Self>>) -> Vec<wit::Ingredient> {
        let lower =
            |Self { any_of, count, data, usage }| wit::Ingredient { any_of, count, data: lower_data(data), usage };
        all.into_iter().map(Into::into).map(lower).collect()
    }
}

/// One thing that a recipe yields. Made from a [`Stack`], or from text such as `"8 copper_wire"`.
#[derive(Debug, Clone)]
#[must_use]
pub struct Output(wit::Output);

impl<S: Into<Stack>> From<S> for Output {
    fn from(stack: S) -> Self {
        Self::pool([(1, stack)])
    }
}

impl Output {
    /// Exactly one of these, drawn by weight.
    pub fn pool(choices: impl IntoIterator<Item = (u32, impl Into<Stack>)>) -> Self {
        let choices = choices.into_iter().map(|(weight, stack)| wit::Weighted { weight, stack: stack.into().lower() });
        Self(wit::Output { choices: choices.collect(), chance: 1.0 })
    }

    /// Yields it only with this probability, from 0 to 1.
    pub fn chance(self, chance: f64) -> Self {
        Self(wit::Output { chance, ..self.0 })
    }

    pub(crate) fn lower(output: impl Into<Self>) -> wit::Output {
        output.into().0
    }
}
