//! Items and measured things under one name, so that routes and trees treat them alike.

use crate::analysis::amounts::{self, Thing};
use crate::catalog::{Catalog, Recipe};
use crate::value::{Data, ItemId, Quantity, Stack};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Good<'a> {
    Item(ItemId),
    Measured(Thing<'a>),
}

impl<'a> Good<'a> {
    pub fn item(self) -> Option<ItemId> {
        if let Self::Item(item) = self { Some(item) } else { None }
    }

    /// `None` for an item.
    pub fn quantity(self, amount: u64) -> Option<Quantity> {
        let Self::Measured((kind, id)) = self else { return None };
        Some(Quantity { kind: kind.into(), id: id.clone(), amount })
    }

    pub fn id(self, catalog: &'a Catalog) -> &'a str {
        match self {
            Self::Item(item) => catalog.item_name(item),
            Self::Measured((_, id)) => id.as_str(),
        }
    }

    /// `None` if the catalog has no such thing.
    pub fn measured(catalog: &'a Catalog, thing: &Quantity) -> Option<Self> {
        let registry = catalog.registry(&thing.kind).filter(|registry| registry.is_measured())?;
        Some(Self::Measured((registry.kind(), registry.get(thing.id.as_str())?.id())))
    }

    pub fn all(catalog: &'a Catalog) -> impl Iterator<Item = Self> {
        let registries = catalog.registries().iter().filter(|registry| registry.is_measured());
        let things = registries.flat_map(|each| each.entries().iter().map(|entry| (each.kind(), entry.id())));
        catalog.items().iter().map(|item| Self::Item(item.item_id())).chain(things.map(Self::Measured))
    }
}

/// Goods of one sort that carry the same data.
pub(super) type Kind<'a> = (Good<'a>, Data);

/// The stacks that a recipe is sure to give.
pub(super) fn certain(recipe: &Recipe) -> impl Iterator<Item = &Stack> {
    recipe.outputs().iter().filter_map(|output| match (output.choices(), output.chance()) {
        ([(_, stack)], 1.0) => Some(stack),
        _ => None,
    })
}

/// Those, and the measured things that it makes. More than fits in 64 bits is more than any tree can ask for.
pub(super) fn products(recipe: &Recipe) -> impl Iterator<Item = (Kind<'_>, u64)> {
    let stacks = certain(recipe).map(|stack| ((Good::Item(stack.item()), stack.data().clone()), stack.count().into()));
    let things = amounts::made(recipe)
        .map(|(thing, amount)| ((Good::Measured(thing), Data::new()), amount.try_into().unwrap_or(u64::MAX)));
    stacks.chain(things)
}
