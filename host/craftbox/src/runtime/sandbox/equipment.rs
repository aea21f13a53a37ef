//! The registry's records for tanks, slot groups, fuels and upgrades, as definitions.

use super::host::names_size;
use super::wit::registry as wit;
use crate::source::definitions::{Float, FuelDef, Name, SlotGroupDef, TankDef, UpgradeDef};
use crate::value::{SlotRole, TankRole};

/// A definition, and about how many bytes it takes.
pub(super) type Lifted<T> = (T, usize);

pub(super) fn names(texts: Vec<String>) -> Vec<Name> {
    texts.into_iter().map(Into::into).collect()
}

fn text_size(text: Option<&String>) -> usize {
    text.map_or(0, String::len)
}

pub(super) fn tank(wit::Tank { kind, capacity, role, filter }: wit::Tank) -> Lifted<TankDef> {
    let bytes = size_of::<TankDef>() + kind.len() + names_size(&filter);
    let role = match role {
        wit::TankRole::Input => TankRole::Input,
        wit::TankRole::Output => TankRole::Output,
        wit::TankRole::Store => TankRole::Store,
    };
    (TankDef { kind: kind.into(), capacity, role, filter: names(filter) }, bytes)
}

pub(super) fn slot_group(group: wit::SlotGroup) -> Lifted<SlotGroupDef> {
    let wit::SlotGroup { role, slots, categories, filter, wear } = group;
    let bytes = size_of::<SlotGroupDef>() + names_size(&categories) + names_size(&filter);
    let role = match role {
        wit::SlotRole::Fuel => SlotRole::Fuel,
        wit::SlotRole::Upgrade => SlotRole::Upgrade,
        wit::SlotRole::Tool => SlotRole::Tool,
    };
    (SlotGroupDef { role, slots, categories: names(categories), filter: names(filter), wear }, bytes)
}

pub(super) fn fuel(wit::Fuel { category, gives, leaves }: wit::Fuel) -> Lifted<FuelDef> {
    let bytes = size_of::<FuelDef>() + category.len() + gives.len() + text_size(leaves.as_ref());
    (FuelDef { category: category.into(), gives: gives.into(), leaves: leaves.map(Into::into) }, bytes)
}

pub(super) fn upgrade(upgrade: wit::Upgrade) -> Lifted<UpgradeDef> {
    let wit::Upgrade { category, speed, draw, extra_yield, only_with } = upgrade;
    let bytes = size_of::<UpgradeDef>() + text_size(category.as_ref()) + text_size(only_with.as_ref());
    let [speed, draw, extra_yield] = [speed, draw, extra_yield].map(Float);
    (UpgradeDef { category: category.map(Into::into), speed, draw, extra_yield, only_with }, bytes)
}
