//! The `catalog` interface. An unknown name gets an empty answer, and a line in the log.

use std::borrow::Cow;
use std::sync::Arc;

use wasmtime::Result;

use super::advice::unknown;
use super::host::{ELEMENT_BYTES, Host, names_size};
use super::wit::{self, Node, UNKNOWN_ITEM};
use crate::catalog::{Catalog, Entry, Item, Registry};
use crate::value::{Id, ItemId, Stack, Value};

/// One call's look-ups.
struct Question<'a> {
    host: &'a Host,
    catalog: &'a Catalog,
    function: &'static str,
}

impl Host {
    fn question(&mut self, function: &'static str, bytes: usize) -> Result<Question<'_>> {
        self.charge(bytes)?;
        Ok(Question { host: self, catalog: self.frozen(function)?, function })
    }

    /// An item, or those of a `#tag`, by rising integer.
    pub(super) fn items_named(&mut self, function: &'static str, name: &str) -> Result<Arc<[ItemId]>> {
        Ok(self.question(function, 2 * ELEMENT_BYTES + name.len())?.items(name))
    }
}

impl<'a> Question<'a> {
    /// An id that is not even well formed stays as it is, and names nothing.
    fn in_full<'t>(&self, id: &'t str) -> Cow<'t, str> {
        let qualified = if id.contains(':') { None } else { Id::qualify(id, self.host.prefix()).ok() };
        qualified.map_or(id.into(), |id| id.as_str().to_owned().into())
    }

    fn report_unknown(&self, what: &'static str, name: &str, known: impl Iterator<Item = &'a str>) {
        self.host.advice.once(self.host.prefix(), what, name, || Some(unknown(self.function, what, name, known)));
    }

    fn item(&self, id: &str) -> Option<ItemId> {
        let id = self.in_full(id);
        let item = self.catalog.item_id(&id);
        // That name comes from the host, for a stack whose mod is not loaded.
        if item.is_none() && id != UNKNOWN_ITEM {
            self.report_unknown("item", &id, self.catalog.items().iter().map(|item| item.entry.id.as_str()));
        }
        item
    }

    fn item_fact(&self, id: &str, fact: fn(&Item) -> u32) -> Option<u32> {
        self.catalog.item(self.item(id)?).map(fact)
    }

    fn tag(&self, id: &str) -> &'a [ItemId] {
        let id = self.in_full(id.trim_start_matches('#'));
        self.catalog.tag(&id).unwrap_or_else(|| {
            self.report_unknown("tag", &id, self.catalog.tags().map(|(id, _)| id.as_str()));
            &[]
        })
    }

    fn odds(&self, id: &str) -> &'a [(u32, Stack)] {
        let (id, frozen) = (self.in_full(id), &self.catalog.0);
        let present = frozen.renames.of_prefix(&id);
        let Some(odds) = frozen.odds.get(present.as_ref().map_or(&id, Id::as_str)) else {
            self.report_unknown("odds", &id, frozen.odds.ids());
            return &[];
        };
        odds.outputs()[0].choices()
    }

    fn items(&self, name: &str) -> Arc<[ItemId]> {
        match name.strip_prefix('#') {
            Some(_) if self.tag(name).is_empty() => Arc::default(),
            Some(tag) => self.catalog.0.tags.get(&*self.in_full(tag)).cloned().unwrap_or_default(),
            None => self.item(name).into_iter().collect(),
        }
    }

    fn property(&self, kind: &str, id: &str, name: &str) -> Option<&'a Value> {
        let Some(registry) = self.catalog.registry(kind) else {
            self.report_unknown("kind", kind, self.catalog.registries().iter().map(Registry::kind));
            return None;
        };
        let id = self.in_full(id);
        let Some(entry) = registry.get(&id) else {
            if id != UNKNOWN_ITEM {
                self.report_unknown("entry", &id, registry.ids());
            }
            return None;
        };
        self.host.environment.version_of(entry.mod_id())?;
        let value = entry.property(name);
        if value.is_none() {
            // Most entries lack most properties. It is a slip only if all of them lack this one.
            let names = || registry.entries().iter().flat_map(Entry::properties).map(|(name, _)| name);
            let message =
                || names().all(|known| known != name).then(|| unknown(self.function, "property", name, names()));
            self.host.advice.once(self.host.prefix(), "property", name, message);
        }
        value
    }
}

impl wit::catalog::Host for Host {
    fn max_stack(&mut self, item: String) -> Result<Option<u32>> {
        Ok(self.question("max-stack", item.len())?.item_fact(&item, Item::max_stack))
    }

    fn max_damage(&mut self, item: String) -> Result<Option<u32>> {
        Ok(self.question("max-damage", item.len())?.item_fact(&item, Item::max_damage))
    }

    fn has_tag(&mut self, item: String, tag: String) -> Result<bool> {
        let question = self.question("has-tag", 2 * ELEMENT_BYTES + item.len() + tag.len())?;
        let (item, members) = (question.item(&item), question.tag(&tag));
        Ok(item.is_some_and(|item| members.binary_search_by_key(&item.0, |member| member.0).is_ok()))
    }

    fn is_among(&mut self, id: String, names: Vec<String>) -> Result<bool> {
        let question = self.question("is-among", id.len() + 2 * names_size(&names))?;
        let Some(item) = question.item(&id) else { return Ok(false) };
        // A filter may name the things of an optional dependency that is not there, which is no slip.
        let is_absent = |name: &str| {
            let prefix = name.split_once(':').map(|(prefix, _)| prefix);
            let is_known = question.catalog.item_id(name).is_some();
            !is_known
                && prefix.is_some_and(|id| !id.starts_with('#') && question.host.environment.version_of(id).is_none())
        };
        let has_item = |name: &String| question.items(name).binary_search_by_key(&item.0, |each| each.0).is_ok();
        Ok(names.iter().filter(|name| !is_absent(name)).any(has_item))
    }

    fn tag_items(&mut self, tag: String) -> Result<Vec<String>> {
        let question = self.question("tag-items", tag.len())?;
        let items = question.tag(&tag).iter().filter_map(|&item| question.catalog.item(item));
        let mut ids: Vec<_> = items.map(|item| question.host.spelling.item(&item.entry.id).to_owned()).collect();
        self.charge(ids.iter().map(|id| 4 * ELEMENT_BYTES + id.len()).sum())?;
        ids.sort_unstable();
        Ok(ids)
    }

    fn property(&mut self, kind: String, id: String, name: String) -> Result<Option<Vec<Node>>> {
        let question = self.question("property", kind.len() + id.len() + name.len())?;
        let value = question.property(&kind, &id, &name).map(wit::lower_value);
        self.give(value)
    }

    fn odds(&mut self, id: String) -> Result<Vec<(u32, wit::Stack)>> {
        let question = self.question("odds", id.len())?;
        let lower = |stack| wit::Stack::from(wit::lower_stack(question.catalog, &question.host.spelling, stack));
        let choices: Vec<_> = question.odds(&id).iter().map(|(weight, stack)| (*weight, lower(stack))).collect();
        let size = |stack: &wit::Stack| 4 * ELEMENT_BYTES + stack.item.len() + 2 * wit::nodes_size(&stack.data);
        self.charge(choices.iter().map(|(_, stack)| size(stack)).sum())?;
        Ok(choices)
    }
}
