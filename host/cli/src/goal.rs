//! An item or a measured thing, as someone names it who wants it made.

use craftbox::{Catalog, Id, ItemId, LookupError, Quantity, Recipe, Route};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Goal {
    Item(ItemId),
    /// Its amount is 1.
    Measured(Quantity),
}

impl Goal {
    /// Where an item and a measured thing have one id, that means the item, and `fluid water` the other.
    pub fn parse(catalog: &Catalog, text: &str) -> Result<Self, LookupError> {
        let good = catalog.parse_good(text)?;
        let item = catalog.item_id(good.id.as_str()).filter(|_| &*good.kind == "item");
        Ok(item.map_or_else(|| Self::Measured(Quantity::new(good.kind, good.id, 1)), Self::Item))
    }

    pub fn measured(thing: &Quantity) -> Self {
        Self::Measured(thing.with_amount(1))
    }

    pub fn of(route: &Route<'_>) -> Self {
        route.measured().as_ref().map_or(Self::Item(route.item()), Self::measured)
    }

    pub fn item(&self) -> Option<ItemId> {
        if let Self::Item(item) = self { Some(*item) } else { None }
    }

    pub fn thing(&self) -> Option<&Quantity> {
        if let Self::Measured(thing) = self { Some(thing) } else { None }
    }

    pub fn id<'a>(&'a self, catalog: &'a Catalog) -> &'a str {
        let item = self.item().and_then(|item| catalog.item(item)).map(|item| item.entry().id());
        item.or(self.thing().map(|thing| &thing.id)).map_or("", Id::as_str)
    }

    pub fn is_made_by(&self, recipe: &Recipe) -> bool {
        match self {
            Self::Item(item) => {
                recipe.outputs().iter().flat_map(|output| output.choices()).any(|(_, stack)| stack.item() == *item)
            }
            Self::Measured(thing) => recipe.yields().iter().chain(recipe.gives()).any(|made| made.mixes_with(thing)),
        }
    }
}
