//! The keys of `content.toml` for tanks, slot groups, fuels and upgrades.

use super::toml_reader::{Fields, Node, Reader};
use crate::source::definitions::{Float, FuelDef, MachineDef, Name, SlotGroupDef, TankDef, UpgradeDef};
use crate::value::{SlotRole, TankRole};

/// A table of tables, one for each name.
pub(super) fn named<'t, T>(
    reader: &mut Reader<'_>,
    node: Option<&'t Node<'t>>,
    read: impl Fn(&mut Reader<'_>, &Name, &mut Fields<'t>) -> Option<T>,
) -> Vec<(Name, T)> {
    let mut all = Vec::new();
    for (name, node) in reader.entries(node) {
        let value = reader.fields(node, |reader, fields| read(reader, &name, fields));
        all.extend(value.map(|value| (name, value)));
    }
    all
}

pub(super) fn tanks<'t>(reader: &mut Reader<'_>, node: Option<&'t Node<'t>>) -> Vec<(Name, TankDef)> {
    named(reader, node, |reader, name, fields| {
        let kind = reader.required(fields, "kind", &name.origin).and_then(|node| reader.name(node));
        let capacity = reader.required(fields, "capacity", &name.origin).and_then(|node| reader.integer(node));
        let role = reader.required(fields, "role", &name.origin);
        let role = role.and_then(|node| reader.one_of(node, "role", &TankRole::NAMES));
        let filter = reader.names(fields.get("filter"));
        Some(TankDef { kind: kind?, capacity: capacity?, role: role?, filter })
    })
}

fn slot_groups<'t>(reader: &mut Reader<'_>, node: Option<&'t Node<'t>>) -> Vec<(Name, SlotGroupDef)> {
    named(reader, node, |reader, name, fields| {
        let role = reader.required(fields, "role", &name.origin);
        let role = role.and_then(|node| reader.one_of(node, "role", &SlotRole::NAMES));
        let slots = reader.number(fields.get("slots")).unwrap_or(1);
        let (categories, filter) = (reader.names(fields.get("categories")), reader.names(fields.get("filter")));
        let wear = reader.number(fields.get("wear")).unwrap_or(0);
        Some(SlotGroupDef { role: role?, slots, categories, filter, wear })
    })
}

pub(super) fn outfit(reader: &mut Reader<'_>, machine: &mut MachineDef, fields: &mut Fields<'_>) {
    machine.speed = fields.get("speed").and_then(|node| reader.float(node)).map_or(machine.speed, Float);
    machine.tanks = tanks(reader, fields.get("tanks"));
    machine.slot_groups = slot_groups(reader, fields.get("slot_groups"));
    machine.draws = reader.names(fields.get("draws"));
    machine.handler = fields.get("handler").and_then(|node| reader.name(node));
    machine.keeps_contents = reader.flag(fields.get("keeps_contents"));
}

pub(super) fn fuel<'t>(reader: &mut Reader<'_>, node: &'t Node<'t>) -> Option<Box<FuelDef>> {
    reader.fields(node, |reader, fields| {
        let [category, gives] = ["category", "gives"]
            .map(|key| reader.required(fields, key, &reader.origin(node)).and_then(|node| reader.name(node)));
        let leaves = fields.get("leaves").and_then(|node| reader.name(node));
        Some(Box::new(FuelDef { category: category?, gives: gives?, leaves }))
    })
}

pub(super) fn upgrade<'t>(reader: &mut Reader<'_>, node: &'t Node<'t>) -> Option<Box<UpgradeDef>> {
    reader.fields(node, |reader, fields| {
        let [speed, draw, extra_yield] = ["speed", "draw", "extra_yield"]
            .map(|key| Float(fields.get(key).and_then(|node| reader.float(node)).unwrap_or(0.0)));
        let category = fields.get("category").and_then(|node| reader.name(node));
        let only_with = reader.string(fields.get("only_with"));
        Some(Box::new(UpgradeDef { category, speed, draw, extra_yield, only_with }))
    })
}
