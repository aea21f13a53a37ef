//! Changes what recipes need, draw, yield and give.

use super::selection::member;
use crate::catalog::extras::RecipeExtras;
use crate::catalog::freeze::ingredients::Resolver;
use crate::catalog::freeze::recipe_extras::MAX_AMOUNTS;
use crate::catalog::freeze::scope::{Scope, Unresolved};
use crate::catalog::{Demand, Recipe};
use crate::source::definitions::{AmountList, Name};
use crate::value::{MAX_AMOUNT, Quantity, split_count};

pub(super) enum AmountChange {
    Need(Demand),
    Draw(Demand),
    Yield(Quantity),
    Give(Quantity),
    Replace { old: Box<str>, new: Option<Replacement> },
    Closed(bool),
}

pub(super) struct Replacement {
    thing: Demand,
    has_amount: bool,
}

impl Replacement {
    fn of_demand(&self, old: &Demand) -> Demand {
        Demand { amount: if self.has_amount { self.thing.amount } else { old.amount }, ..self.thing.clone() }
    }

    fn of_quantity(&self, old: &Quantity) -> Result<Quantity, &'static str> {
        let Demand { kind, any_of, ids, amount } = &self.thing;
        match (&any_of[..], &ids[..]) {
            ([written], [id]) if !written.starts_with('#') => Ok(Quantity {
                kind: kind.clone(),
                id: id.clone(),
                amount: if self.has_amount { *amount } else { old.amount },
            }),
            _ => Err("make a tag or a choice"),
        }
    }
}

impl AmountChange {
    pub fn add(
        list: AmountList,
        amount: &Name,
        resolver: &mut Resolver<'_>,
        scope: &mut Scope<'_>,
    ) -> Result<Self, Unresolved> {
        let amounts = &mut resolver.amounts;
        Ok(match list {
            AmountList::Needs => Self::Need(amounts.demand(amount, scope)?),
            AmountList::Draws => Self::Draw(amounts.demand(amount, scope)?),
            AmountList::Yields => Self::Yield(amounts.made(amount, scope)?),
            AmountList::Gives => Self::Give(amounts.made(amount, scope)?),
        })
    }

    pub fn replace(
        old: &Name,
        new: Option<&Name>,
        resolver: &mut Resolver<'_>,
        scope: &mut Scope<'_>,
    ) -> Result<Self, Unresolved> {
        let old = member(old, resolver, scope).ok_or(Unresolved::Wrong)?;
        let Some(new) = new else { return Ok(Self::Replace { old, new: None }) };
        let has_amount = split_count(&new.text).1 != new.text.trim();
        Ok(Self::Replace { old, new: Some(Replacement { thing: resolver.amounts.demand(new, scope)?, has_amount }) })
    }

    pub fn bears_on(&self, recipe: &Recipe) -> bool {
        let Self::Replace { old, .. } = self else { return true };
        recipe.needs().iter().chain(recipe.draws()).any(|demand| demand.any_of.contains(old))
            || recipe.yields().iter().chain(recipe.gives()).any(|thing| thing.id.as_str() == &**old)
    }
}

/// Gives the recipe its new amounts, once it has its new time. An error says what the recipe would then do wrong.
pub(super) fn apply<'c>(
    changes: impl Iterator<Item = &'c AmountChange> + Clone,
    recipe: &mut Recipe,
) -> Result<(), &'static str> {
    let mut extras = recipe.extras.take().map(|extras| *extras).unwrap_or_default();
    let replacement = |is_named: &dyn Fn(&str) -> bool| {
        changes.clone().find_map(|change| match change {
            AmountChange::Replace { old, new } if is_named(old) => Some(new.as_ref()),
            _ => None,
        })
    };
    for list in [&mut extras.needs, &mut extras.draws] {
        for demand in std::mem::take(list) {
            match replacement(&|old| demand.names().any(|name| name == old)) {
                Some(new) => list.extend(new.map(|new| new.of_demand(&demand))),
                None => list.push(demand),
            }
        }
    }
    for list in [&mut extras.yields, &mut extras.gives] {
        for thing in std::mem::take(list) {
            match replacement(&|old| thing.id.as_str() == old) {
                Some(new) => list.extend(new.map(|new| new.of_quantity(&thing)).transpose()?),
                None => list.push(thing),
            }
        }
    }
    for change in changes {
        match change {
            AmountChange::Need(demand) => extras.needs.push(demand.clone()),
            AmountChange::Draw(demand) => extras.draws.push(demand.clone()),
            AmountChange::Yield(thing) => extras.yields.push(thing.clone()),
            AmountChange::Give(thing) => extras.gives.push(thing.clone()),
            AmountChange::Closed(is_closed) => extras.closed = *is_closed,
            AmountChange::Replace { .. } => {}
        }
    }
    check(&extras, recipe)?;
    recipe.extras = (extras != RecipeExtras::default()).then(|| Box::new(extras));
    Ok(())
}

/// The rules that a recipe's definition has to keep.
fn check(extras: &RecipeExtras, recipe: &Recipe) -> Result<(), &'static str> {
    let lengths = [extras.needs.len(), extras.draws.len(), extras.yields.len(), extras.gives.len()];
    let per_tick = extras.draws.iter().map(|draw| draw.amount).chain(extras.gives.iter().map(|give| give.amount));
    match per_tick.max() {
        _ if lengths.iter().any(|&length| length > MAX_AMOUNTS) => Err("have too many amounts"),
        Some(_) if recipe.ticks == 0 => Err("draw or give for each tick, and take no ticks"),
        Some(most) if most.saturating_mul(recipe.ticks.into()) > MAX_AMOUNT => Err("draw or give too much to count"),
        _ if recipe.ticks == 0 && recipe.ingredients.is_empty() && lengths == [0; 4] => {
            Err("take nothing, and no time")
        }
        _ => Ok(()),
    }
}
