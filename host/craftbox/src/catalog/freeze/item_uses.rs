//! Checks what items do as fuel and as upgrades.

use super::Sources;
use super::amounts::{Amounts, wrong};
use super::equipment::word;
use super::scope::{Scope, Unresolved};
use crate::catalog::{Category, Fuel, Item, Recipe, Table, Upgrade};
use crate::source::definitions::{EntryDef, FuelDef, ITEM, Name, UpgradeDef};
use crate::value::{HashSet, Id, ItemId, Report};

const MAX_SHARE: f64 = 1000.0;

fn fuel(def: &FuelDef, amounts: &Amounts<'_>, scope: &mut Scope<'_>) -> Result<Fuel, Unresolved> {
    let items = &amounts.registries[0];
    let leaves = def.leaves.as_ref().map(|name| scope.find("item", name, |id| items.get(id), items.ids()));
    let (category, gives) = (word(&def.category, scope), amounts.quantity(&def.gives, scope));
    Ok(Fuel { category: category?, gives: gives?, leaves: leaves.transpose()?.map(|entry| entry.id().clone()) })
}

fn upgrade(def: &UpgradeDef, owner: &Name, scope: &mut Scope<'_>) -> Result<Upgrade, Unresolved> {
    let (speed, draw, extra_yield) = (def.speed.0, def.draw.0, def.extra_yield.0);
    if let Some(share) = [speed, draw, extra_yield].into_iter().find(|share| !(-MAX_SHARE..=MAX_SHARE).contains(share))
    {
        let remedy = format!("write a share from -{MAX_SHARE} to {MAX_SHARE}, such as 0.5 for half as much again");
        return wrong(scope, owner, &format!("an upgrade cannot change anything by {share}"), &remedy);
    }
    let category = def.category.as_ref().map(|category| word(category, scope)).transpose()?;
    Ok(Upgrade { category, speed, draw, extra_yield, only_with: def.only_with.clone() })
}

fn apply(def: &EntryDef, amounts: &Amounts<'_>, items: &mut [Item], scope: &mut Scope<'_>) {
    if def.fuel.is_none() && def.upgrade.is_none() {
        return;
    }
    // An unknown id, or a missing permission, has been reported with the rest of the definition or edit.
    let id = Id::qualify(&def.id.text, scope.source.info.id()).ok();
    let Some(item) = id.and_then(|id| items.get_mut(amounts.registries[0].place(id.as_str())?)) else { return };
    if !scope.may_edit(item.entry.mod_id()) {
        return;
    }
    if let Some(Ok(fuel)) = def.fuel.as_ref().map(|def| fuel(def, amounts, scope)) {
        item.fuel = Some(Box::new(fuel));
    }
    if let Some(Ok(upgrade)) = def.upgrade.as_ref().map(|each| upgrade(each, &def.id, scope)) {
        item.upgrade = Some(Box::new(upgrade));
    }
}

/// Those of definitions, and then those of edits.
pub(super) fn freeze(sources: &Sources<'_>, amounts: &Amounts<'_>, items: &mut [Item], report: &mut Report) {
    sources.each(report, |scope| {
        for def in scope.source.all(|d| &d.entries).filter(|def| def.kind.text == ITEM) {
            apply(def, amounts, items, scope);
        }
    });
    sources.each_editor(report, |scope| {
        for def in scope.source.all(|d| &d.item_edits) {
            apply(def, amounts, items, scope);
        }
    });
}

pub(super) fn fuel_ingredients(
    items: &[Item],
    recipes: &[Recipe],
    categories: &Table<Category>,
) -> HashSet<(u32, ItemId)> {
    let fuels: HashSet<_> = items.iter().filter(|item| item.fuel.is_some()).map(Item::item_id).collect();
    let (mut found, mut seen) = (HashSet::default(), HashSet::default());
    for recipe in recipes.iter().filter(|recipe| !fuels.is_empty() && !recipe.guide_only) {
        let Some(category) = categories.get(recipe.category.as_str()) else { continue };
        for each in recipe.ingredients().iter().filter(|each| seen.insert((category.number, each.items().as_ptr()))) {
            found.extend(each.items().iter().filter(|item| fuels.contains(item)).map(|&item| (category.number, item)));
        }
    }
    found
}
