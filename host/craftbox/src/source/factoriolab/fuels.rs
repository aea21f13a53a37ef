//! Fuels, and the slots that machines have for them.

use std::collections::BTreeSet;

use super::format::{Fuel, Machine};
use super::gaps::Gap;
use super::number::count;
use super::reader::{Reader, spell_word};
use super::things::{Thing, Things};
use super::workers::Energy;
use crate::source::definitions::{FuelDef, Name, SlotGroupDef};
use crate::value::{HashMap, SlotRole};

/// A fuel has one category here, so one of several types gets a category named after them all.
fn category(fuel: &Fuel<'_>) -> String {
    let types: Vec<_> = fuel.category.iter().chain(fuel.types.all()).map(|each| &**each).collect();
    spell_word(&types.join("."))
}

pub(super) fn define(thing: &Thing<'_>, things: &Things<'_>, reader: &mut Reader<'_>) -> Option<Box<FuelDef>> {
    let fuel = thing.json.fuel.as_ref().filter(|fuel| fuel.value.0 > 0.0)?;
    reader.gaps.add_if(thing.is_fluid(), Gap::FluidFuel, &thing.name);
    thing.stack?;
    let leaves = match &fuel.result {
        Some(id) => Some(&things[things.require(id, || format!("the fuel `{}`", thing.name.text), reader)?]),
        None => None,
    };
    Some(Box::new(FuelDef {
        category: category(fuel).into(),
        gives: Energy::Heat.amount(count(fuel.value.0 * 1e6), &thing.name),
        leaves: leaves.filter(|spent| !spent.is_fluid()).map(|spent| spent.name.clone()),
    }))
}

/// For each of the file's types of fuel, the categories of the items that have it.
pub(super) struct FuelTypes<'a>(HashMap<&'a str, BTreeSet<String>>);

impl<'a> FuelTypes<'a> {
    pub fn new(things: &Things<'a>) -> Self {
        let mut types = HashMap::<_, BTreeSet<_>>::default();
        for fuel in things.all.iter().filter(|thing| !thing.is_fluid()).filter_map(|thing| thing.json.fuel.as_ref()) {
            let category = category(fuel);
            for each in fuel.category.iter().chain(fuel.types.all()) {
                types.entry(&**each).or_default().insert(category.clone());
            }
        }
        Self(types)
    }

    /// `None` if the machine burns no item.
    pub fn slots(&self, machine: &Machine<'_>, things: &Things<'_>) -> Option<SlotGroupDef> {
        let slots = SlotGroupDef::new(SlotRole::Fuel, 1);
        if let Some(only) = &machine.fuel {
            let only = &things[things.place(only)?];
            let is_burnt = !only.is_fluid() && only.json.fuel.is_some();
            return is_burnt.then(|| SlotGroupDef { filter: vec![only.name.clone()], ..slots });
        }
        let types = machine.fuel_category.iter().chain(machine.fuel_categories.all());
        let categories: BTreeSet<_> = types.filter_map(|each| self.0.get(&**each)).flatten().collect();
        let categories: Vec<_> = categories.into_iter().map(Name::from).collect();
        (!categories.is_empty()).then_some(SlotGroupDef { categories, ..slots })
    }
}
