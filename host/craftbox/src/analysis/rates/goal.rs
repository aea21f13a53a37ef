//! What a factory is to make, and how.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use crate::catalog::{Catalog, Item, LookupError, Machine, Recipe};
use crate::source::definitions::ITEM;
use crate::value::{Data, Id, Quantity};

/// An item, or a measured thing such as a fluid.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Good {
    /// `item`, or a measured kind.
    pub kind: Arc<str>,
    /// Its id.
    pub id: Id,
    /// The data that an item carries, if a recipe makes or asks for some.
    #[serde(skip_serializing_if = "Data::is_empty")]
    pub data: Data,
}

impl From<&Item> for Good {
    fn from(item: &Item) -> Self {
        Self { kind: ITEM.into(), id: item.entry().id().clone(), data: Data::new() }
    }
}

/// Its amount is dropped.
impl From<&Quantity> for Good {
    fn from(thing: &Quantity) -> Self {
        Self { kind: thing.kind.clone(), id: thing.id.clone(), data: Data::new() }
    }
}

/// Its id.
impl fmt::Display for Good {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(f)
    }
}

impl Catalog {
    /// Finds an item or a measured thing as a person types it. Where both have one id, that means the item, and
    /// `fluid water` the other.
    pub fn parse_good(&self, text: &str) -> Result<Good, LookupError> {
        let as_item = self.parse_stack(text).map(|stack| Good {
            kind: ITEM.into(),
            id: self.name_stack(&stack).item,
            data: Data::new(),
        });
        as_item.or_else(|error| match (self.parse_quantity(text), &error) {
            (Ok(thing), _) => Ok(Good::from(&thing)),
            // A misspelt fluid gets its suggestion too.
            (
                Err(other @ LookupError::Unknown { closest: Some(_), .. }),
                LookupError::Unknown { closest: None, .. },
            ) => Err(other),
            (Err(other @ LookupError::Ambiguous { .. }), _) => Err(other),
            _ => Err(error),
        })
    }
}

/// Something that comes from outside the factory.
#[derive(Debug, Clone)]
pub(super) struct Input {
    pub good: Good,
    pub limit: Option<f64>,
    pub price: Option<f64>,
}

/// What a [`RatePlanner`](crate::RatePlanner) is asked. All rates are per minute.
#[derive(Debug, Clone)]
#[must_use]
pub struct RateGoal {
    pub(super) wants: Vec<(Good, f64)>,
    pub(super) is_for_the_most: bool,
    pub(super) forbidden: Vec<Id>,
    /// Each with its good, if that is not its main product.
    pub(super) forced: Vec<(Id, Option<Good>)>,
    pub(super) inputs: Vec<Input>,
    pub(super) machines: Vec<Id>,
    /// The item, how many, and for which machine if not for all.
    pub(super) upgrades: Vec<(Id, u32, Option<Id>)>,
    pub(super) fuels: Vec<Id>,
    pub(super) makes_own_power: bool,
    pub(super) ticks_per_minute: f64,
}

impl Default for RateGoal {
    fn default() -> Self {
        Self::new()
    }
}

impl RateGoal {
    /// It wants nothing yet.
    pub fn new() -> Self {
        let (wants, forbidden, forced, inputs, machines, upgrades, fuels) = Default::default();
        let (is_for_the_most, makes_own_power, ticks_per_minute) = (false, false, 1200.0);
        Self {
            wants,
            is_for_the_most,
            forbidden,
            forced,
            inputs,
            machines,
            upgrades,
            fuels,
            makes_own_power,
            ticks_per_minute,
        }
    }

    /// Asks for so much of a good.
    pub fn want(mut self, good: Good, per_minute: f64) -> Self {
        self.wants.push((good, per_minute));
        self
    }

    /// Takes the wanted rates as proportions, and asks for as much as the [limited](Self::limit) inputs allow.
    pub fn for_the_most(self) -> Self {
        Self { is_for_the_most: true, ..self }
    }

    /// Rules a recipe out.
    pub fn forbid(mut self, recipe: &Recipe) -> Self {
        self.forbidden.push(recipe.id().clone());
        self
    }

    /// Has a recipe's main product come from that recipe alone, or from it and other forced ones. What other recipes make of
    /// that is surplus. The main product is the one that has the recipe's name, or else the first.
    pub fn force(mut self, recipe: &Recipe) -> Self {
        self.forced.push((recipe.id().clone(), None));
        self
    }

    /// The same, for any of the recipe's products.
    pub fn force_for(mut self, recipe: &Recipe, product: Good) -> Self {
        self.forced.push((recipe.id().clone(), Some(product)));
        self
    }

    /// Takes a good from outside, up to this rate. The recipes whose main product it is then no longer count as making it.
    pub fn limit(mut self, good: Good, per_minute: f64) -> Self {
        self.input(good).limit = Some(per_minute);
        self
    }

    /// Takes a good from outside in the same way, at this cost for each.
    pub fn price(mut self, good: Good, each: f64) -> Self {
        self.input(good).price = Some(each);
        self
    }

    /// Uses this machine for the recipes that it can run, unless one that was named earlier can. By default the fastest is used.
    pub fn machine(mut self, machine: &Machine) -> Self {
        self.machines.push(machine.id().clone());
        self
    }

    /// Puts up to `count` of an upgrade in each machine that has room and use for it, or only in those of one kind.
    pub fn upgrade(mut self, item: &Item, count: u32, only_in: Option<&Machine>) -> Self {
        self.upgrades.push((item.entry().id().clone(), count, only_in.map(|machine| machine.id().clone())));
        self
    }

    /// Burns this fuel where it suits, unless one that was named earlier does. By default a machine burns the fuel that the
    /// most recipes take as an ingredient.
    pub fn fuel(mut self, item: &Item) -> Self {
        self.fuels.push(item.entry().id().clone());
        self
    }

    /// Also makes what the machines draw and burn. By default that is only added up.
    pub fn making_own_power(self) -> Self {
        Self { makes_own_power: true, ..self }
    }

    /// For a game that does not have 20 ticks in a second.
    pub fn ticks_per_second(self, ticks: f64) -> Self {
        Self { ticks_per_minute: 60.0 * ticks, ..self }
    }

    fn input(&mut self, good: Good) -> &mut Input {
        let place = self.inputs.iter().position(|input| input.good == good).unwrap_or(self.inputs.len());
        self.inputs.extend((place == self.inputs.len()).then_some(Input { good, limit: None, price: None }));
        &mut self.inputs[place]
    }
}
