//! Applies mods' edits to what all mods defined, in the order that every peer shares.

mod amounts;
mod odds;
mod recipes;
mod refits;
mod selection;
mod tags;
mod unmatched;

use std::sync::Arc;

pub(super) use odds::odds;
pub(super) use recipes::recipes;
pub(super) use refits::refits;
pub(super) use tags::tags;

use super::{Scope, Sources};
use crate::catalog::{Category, Item, Machine, Registry, Table};
use crate::source::definitions::{EntryDef, Name};
use crate::value::{Id, ItemId, MAX_COUNT, Origin, Permission, Report, quoted};

const MATCHES_NOTHING: &str = "edit-matches-nothing";

impl Sources<'_> {
    pub(super) fn each_editor(&self, report: &mut Report, mut work: impl FnMut(&mut Scope<'_>)) {
        self.edit_order.iter().for_each(|&index| work(&mut self.scope(index, report)));
    }
}

impl Scope<'_> {
    pub(super) fn may_edit(&self, owner: &str) -> bool {
        self.index == 0 || owner == self.source.info.id() || self.source.info.may(Permission::Edit)
    }

    /// Says that the edit leaves `what` alone. It is an error only if the mod could have known.
    fn lacks_permission(&mut self, what: &str, origin: &Origin, is_plain_mistake: bool) {
        let message = format!("an edit leaves {what} alone");
        if self.source.asks_to_edit {
            let message = format!("{message}: the game refuses this mod the `edit` permission");
            self.report.warning("permission-refused", message).at(origin);
            return;
        }
        let message = format!("{message}: changing another mod's content needs the `edit` permission");
        match is_plain_mistake {
            true => self.report.error("missing-permission", message),
            false => self.report.warning("missing-permission", message),
        }
        .at(origin)
        .remedy("add `permissions = [\"edit\"]` under `[mod]` in mod.toml");
    }

    /// Whether it is no surprise that nothing has this id.
    fn expects_absence(&self, id: &Id) -> bool {
        self.source.absent.contains(id.prefix()) || self.is_explained(id)
    }

    /// The place in `registry` of the `what` that an edit names, if this mod may change it.
    fn target(&mut self, what: &str, name: &Name, registry: &Registry, fits: impl Fn(&str) -> bool) -> Option<usize> {
        let id = self.id(name)?;
        let Some(entry) = registry.get(id.as_str()).filter(|entry| fits(entry.id.as_str())) else {
            if !self.expects_absence(&id) {
                let spelling = self.report.spelling(id.as_str(), registry.ids().filter(|id| fits(id)));
                let diagnostic = self.report.warning(MATCHES_NOTHING, format!("there is no {what} `{id}` to edit"));
                diagnostic.at(&name.origin).remedy("remove the edit, or give it an `if_mod`").suggest(spelling);
            }
            return None;
        };
        if !self.may_edit(entry.mod_id()) {
            self.lacks_permission(&format!("the {what} `{id}`"), &name.origin, true);
            return None;
        }
        registry.place(id.as_str())
    }
}

pub(super) fn items(sources: &Sources<'_>, registry: &mut Registry, items: &mut [Item], report: &mut Report) {
    sources.each_editor(report, |scope| {
        for edit in scope.source.all(|d| &d.item_edits) {
            if let Some(place) = scope.target("item", &edit.id, registry, |_| true) {
                edit_item(&mut items[place], edit, registry, scope);
                // Let go of the old properties, so that the next edit need not copy them.
                registry.replace(place, crate::catalog::Entry { properties: None, ..items[place].entry.clone() });
            }
        }
    });
    if sources.mods.iter().any(|source| source.all(|d| &d.item_edits).next().is_some()) {
        items.iter().enumerate().for_each(|(place, item)| registry.replace(place, item.entry.clone()));
    }
}

fn edit_item(item: &mut Item, edit: &EntryDef, registry: &Registry, scope: &mut Scope<'_>) {
    if edit.pin.or(edit.slots).is_some()
        || !edit.tanks.is_empty()
        || edit.keeps_contents
        || edit.logistics.is_some()
        || !edit.renamed_from.is_empty()
    {
        let message = format!(
            "{}: an edit cannot pin or rename an item, or give it what only a block has",
            quoted(&edit.id.text)
        );
        scope.report.error("bad-value", message).at(&edit.id.origin).remedy("leave that out");
    }
    if let Some(name) = &edit.name {
        item.entry.name = Some(name.as_str().into());
    }
    if !edit.properties.is_empty() {
        Arc::make_mut(item.entry.properties.get_or_insert_default()).extend(scope.settled(&edit.id, &edit.properties));
    }
    if let Some(max_damage) = edit.max_damage {
        // As in a definition, what takes damage does not stack unless that is asked for.
        item.max_stack = if item.max_damage == 0 && max_damage > 0 { 1 } else { item.max_stack };
        item.max_damage = max_damage;
    }
    let max_stack =
        edit.max_stack.and_then(|count| scope.in_range(&edit.id, "`max_stack`", count.into(), 1..=MAX_COUNT));
    item.max_stack = max_stack.unwrap_or(item.max_stack);
    let remainder =
        edit.remainder.as_ref().and_then(|name| scope.find("item", name, |id| registry.get(id), registry.ids()).ok());
    item.remainder = remainder.map(|entry| ItemId(entry.integer.0)).or(item.remainder);
}

pub(super) fn machines(
    sources: &Sources<'_>,
    blocks: &Registry,
    categories: &Table<Category>,
    machines: &mut Table<Machine>,
    report: &mut Report,
) {
    sources.each_editor(report, |scope| {
        for (name, category) in scope.source.all(|d| &d.machine_edits) {
            let block = scope.target("machine", name, blocks, |id| machines.get(id).is_some());
            if let Some(place) = block.and_then(|block| machines.place(blocks.entries()[block].id.as_str()))
                && let Ok(category) = scope.find("category", category, |id| categories.get(id), categories.ids())
            {
                machines.values[place].categories.push(category.id.clone());
            }
        }
    });
    for machine in
        machines.values.iter_mut().filter(|machine| machine.categories.len() > machine.category_numbers.len())
    {
        machine.categories.sort_unstable();
        machine.categories.dedup();
        let numbers = machine.categories.iter().filter_map(|id| Some(categories.get(id.as_str())?.number));
        machine.category_numbers = numbers.collect();
    }
}
