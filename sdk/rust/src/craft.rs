//! Stacks, slots and crafts.

use std::borrow::Cow;

use crate::data::{Data, Value, lift_data, lower_data};
use crate::wit::types as wit;

const DAMAGE_KEY: &str = "craftbox:damage";

/// The id as the host would show it.
pub(crate) fn qualified(id: &str) -> Cow<'_, str> {
    if id.contains(':') { id.into() } else { format!("{}:{id}", crate::wit::environment::mod_id()).into() }
}

/// Some of one item. Also made from text, such as `"8 copper_wire"`.
#[derive(Debug, Clone, PartialEq)]
pub struct Stack {
    /// The item's id.
    pub item: String,
    /// How many.
    pub count: u32,
    /// What each of them carries.
    pub data: Data,
}

impl Stack {
    /// `count` of `item`, without data.
    pub fn new(item: impl Into<String>, count: u32) -> Self {
        Self { item: item.into(), count, data: Data::new() }
    }

    /// The same, with one key of its data set.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.data.insert(key.into(), value.into());
        self
    }

    /// How worn it is; 0 if it is new.
    pub fn damage(&self) -> u32 {
        let damage = self.data.get(DAMAGE_KEY).and_then(Value::as_integer).unwrap_or(0);
        damage.clamp(0, u32::MAX.into()) as u32
    }

    /// The same, with this damage. At 0 it stacks with new ones again.
    #[must_use]
    pub fn with_damage(mut self, damage: u32) -> Self {
        self.data.remove(DAMAGE_KEY);
        if damage == 0 { self } else { self.with(DAMAGE_KEY, damage) }
    }

    pub(crate) fn lift(stack: wit::Stack) -> Self {
        Self { item: stack.item, count: stack.count, data: lift_data(stack.data) }
    }

    pub(crate) fn lower(self) -> wit::Stack {
        wit::Stack { item: self.item, count: self.count, data: lower_data(self.data) }
    }
}

/// A count that is no number stays in the id, where the host reports it.
pub(crate) fn split_count(text: &str) -> (u32, &str) {
    let text = text.trim();
    text.split_once(' ').and_then(|(count, rest)| Some((count.parse().ok()?, rest.trim_start()))).unwrap_or((1, text))
}

impl From<&str> for Stack {
    fn from(text: &str) -> Self {
        let (count, item) = split_count(text);
        Self::new(item, count)
    }
}

/// A machine's input slots, row by row, or an inventory. It is a slice of `Option<Stack>`.
#[derive(Debug, Clone, PartialEq)]
pub struct Slots(Vec<Option<Stack>>);

impl Slots {
    /// The filled slots, each with its number.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &Stack)> {
        self.0.iter().enumerate().filter_map(|(slot, stack)| Some((slot, stack.as_ref()?)))
    }

    /// The first slot that holds `item`. An id without a prefix is the mod's own.
    pub fn find(&self, item: &str) -> Option<usize> {
        let item = qualified(item);
        self.filled().find(|(_, stack)| stack.item == item).map(|(slot, _)| slot)
    }

    pub(crate) fn lift(slots: Vec<Option<wit::Stack>>) -> Self {
        Self(slots.into_iter().map(|slot| slot.map(Stack::lift)).collect())
    }
}

impl std::ops::Deref for Slots {
    type Target = [Option<Stack>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// What a craft does. The host checks it, and carries it out whole or not at all.
#[derive(Debug, Clone, Default, PartialEq)]
#[must_use]
pub struct Craft {
    /// Slots, and how many to take from each.
    pub consume: Vec<(usize, u32)>,
    /// What it makes.
    pub produce: Vec<Stack>,
    /// How long it takes; 0 is at once.
    pub ticks: u32,
}

impl Craft {
    /// A craft that does nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes `count` out of `slot`.
    pub fn consume(mut self, slot: usize, count: u32) -> Self {
        self.consume.push((slot, count));
        self
    }

    /// Makes `stack`.
    pub fn produce(mut self, stack: impl Into<Stack>) -> Self {
        self.produce.push(stack.into());
        self
    }

    /// Takes this long.
    pub fn ticks(self, ticks: u32) -> Self {
        Self { ticks, ..self }
    }

    pub(crate) fn lift(craft: wit::Craft) -> Self {
        let consume = craft.consume.iter().map(|take| (take.slot as usize, take.count)).collect();
        Self { consume, produce: craft.produce.into_iter().map(Stack::lift).collect(), ticks: craft.ticks }
    }

    pub(crate) fn lower(self) -> wit::Craft {
        let consume = self.consume.into_iter().map(|(slot, count)| wit::Take { slot: slot as u32, count }).collect();
        wit::Craft { consume, produce: self.produce.into_iter().map(Stack::lower).collect(), ticks: self.ticks }
    }
}

/// A recipe handler's answer.
#[derive(Debug, Clone, PartialEq)]
pub enum Amendment {
    /// Craft as the recipe says.
    Keep,
    /// Do this in its place.
    Replace(Craft),
    /// Do not craft, and tell the player why.
    Refuse(String),
}
