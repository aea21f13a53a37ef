//! Finding measured things by the text that people write.

use super::{Catalog, Category, Entry, LookupError, Machine, Registry};
use crate::value::{Id, IdError, ItemId, MAX_AMOUNT, Quantity, closest, quoted, split_count};

pub(super) fn measured(registries: &[Registry]) -> impl Iterator<Item = &Registry> + Clone {
    registries.iter().filter(|registry| registry.is_measured())
}

/// Splits `"fluid water"` into its kind and the rest. Without a measured kind in front, there is only the rest.
pub(super) fn split_kind<'a, 't>(registries: &'a [Registry], text: &'t str) -> (Option<&'a Registry>, &'t str) {
    let Some((word, rest)) = text.split_once(char::is_whitespace) else { return (None, text) };
    match measured(registries).find(|registry| registry.kind() == word) {
        Some(registry) if !rest.trim_start().starts_with('|') => (Some(registry), rest.trim_start()),
        _ => (None, text),
    }
}

/// The one of `registries` that has the id.
pub(super) fn find<'a>(
    registries: impl Iterator<Item = &'a Registry>,
    id: &Id,
) -> Result<Option<(&'a Registry, &'a Entry)>, LookupError> {
    let mut found = registries.filter_map(|registry| Some((registry, registry.get(id.as_str())?)));
    match (found.next(), found.next()) {
        (Some((first, _)), Some((second, _))) => {
            Err(LookupError::Ambiguous { id: id.clone(), kinds: [first.kind().into(), second.kind().into()] })
        }
        (only, _) => Ok(only),
    }
}

impl Catalog {
    /// Reads an amount as a person types it: `"100 base:water"`, or `"100 water"` with the game's prefix left out.
    /// Where two kinds have the id, the kind goes before it: `"100 fluid water"`.
    pub fn parse_quantity(&self, text: &str) -> Result<Quantity, LookupError> {
        let (amount, rest) = split_count(text);
        let (kind, rest) = split_kind(self.registries(), rest);
        IdError::of_count(amount, rest).map_or(Ok(()), Err)?;
        let registries = measured(self.registries()).filter(|each| kind.is_none_or(|kind| kind.kind() == each.kind()));
        let id = Id::qualify(rest, self.game())?;
        let Some((registry, entry)) = find(registries.clone(), &id)? else {
            let closest = closest(id.as_str(), registries.flat_map(Registry::ids)).and_then(|id| id.parse().ok());
            return Err(LookupError::Unknown { kind: "measured thing", id, closest });
        };
        if !(1..=MAX_AMOUNT).contains(&amount) {
            return Err(LookupError::Amount(quoted(text)));
        }
        Ok(Quantity { kind: registry.kind().into(), id: entry.id().clone(), amount })
    }

    /// Whether an item that is fuel is also an ingredient of one of the machine's recipes, as a log is in a furnace.
    pub(crate) fn is_fuel_also_ingredient(&self, machine: &Machine, item: ItemId) -> bool {
        let numbers = machine.categories().iter().filter_map(|id| self.category(id.as_str()));
        numbers.map(|category: &Category| (category.number, item)).any(|key| self.0.fuel_ingredients.contains(&key))
    }
}
