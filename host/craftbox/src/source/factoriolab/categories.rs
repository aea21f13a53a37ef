//! The file lists the machines of each recipe. Here, recipes with the same machines form a category.

use std::collections::BTreeSet;

use super::crafts::Craft;
use super::reader::Taken;
use super::things::Things;
use crate::source::definitions::CategoryDef;
use crate::value::HashMap;

/// What recipes ask of the input tanks, or of the output tanks.
#[derive(Default)]
pub(super) struct FluidSide {
    pub tanks: usize,
    pub fluids: BTreeSet<usize>,
    pub most_in_a_craft: f64,
    /// At a speed of 1.
    pub most_in_a_second: f64,
}

/// What a machine must have, to run some recipes.
#[derive(Default)]
pub(super) struct Room {
    pub input_slots: u64,
    pub output_slots: u64,
    pub inflow: FluidSide,
    pub outflow: FluidSide,
}

impl FluidSide {
    fn of(amounts: impl Iterator<Item = (usize, f64)>, seconds: f64, things: &Things<'_>) -> Self {
        let mut side = Self::default();
        for (fluid, amount) in amounts.filter(|&(thing, _)| things[thing].is_fluid()) {
            side.tanks += 1;
            side.fluids.insert(fluid);
            side.most_in_a_craft = side.most_in_a_craft.max(amount);
        }
        Self { most_in_a_second: if seconds > 0.0 { side.most_in_a_craft / seconds } else { 0.0 }, ..side }
    }

    fn widen(&mut self, other: &Self) {
        self.tanks = self.tanks.max(other.tanks);
        self.fluids.extend(&other.fluids);
        self.most_in_a_craft = self.most_in_a_craft.max(other.most_in_a_craft);
        self.most_in_a_second = self.most_in_a_second.max(other.most_in_a_second);
    }
}

impl Room {
    fn of(craft: &Craft<'_>, things: &Things<'_>) -> Self {
        let inputs = craft.inputs.iter().map(|&(thing, amount)| (thing, amount as f64));
        Self {
            input_slots: craft.input_slots(things),
            output_slots: craft.output_slots(things),
            inflow: FluidSide::of(inputs, craft.seconds, things),
            outflow: FluidSide::of(craft.outputs.iter().copied(), craft.seconds, things),
        }
    }

    pub fn widen(&mut self, other: &Self) {
        self.input_slots = self.input_slots.max(other.input_slots);
        self.output_slots = self.output_slots.max(other.output_slots);
        self.inflow.widen(&other.inflow);
        self.outflow.widen(&other.outflow);
    }
}

pub(super) struct Category<'a> {
    pub def: CategoryDef,
    pub machines: &'a [usize],
    pub room: Room,
}

fn named<'a>(machines: &'a [usize], things: &Things<'_>, taken: &mut Taken) -> Category<'a> {
    let title = |machine: usize| things[machine].json.name.as_deref().unwrap_or(&things[machine].json.id);
    let (id, name) = match *machines {
        [] => ("no-machine".into(), "No machine".into()),
        [only] => (things[only].name.text.clone(), title(only).into()),
        [first, ..] => {
            let others = machines.len() - 1;
            (format!("{}/and-{others}-more", things[first].name.text), format!("{} and {others} more", title(first)))
        }
    };
    // The player picks a machine's recipe, so recipes that share their inputs do not conflict.
    let def = CategoryDef { id: taken.claim(&id).into(), name: Some(name), is_menu: true };
    Category { def, machines, room: Room::default() }
}

/// The categories, and the place of each craft's among them.
pub(super) fn group<'a>(crafts: &'a [Craft<'_>], things: &Things<'_>) -> (Vec<Category<'a>>, Vec<usize>) {
    let (mut categories, mut places, mut taken) = (Vec::new(), HashMap::default(), Taken::default());
    let mut place_of = |craft: &'a Craft<'_>| {
        let place = *places.entry(&craft.producers).or_insert(categories.len());
        if place == categories.len() {
            categories.push(named(&craft.producers, things, &mut taken));
        }
        categories[place].room.widen(&Room::of(craft, things));
        place
    };
    let places = crafts.iter().map(&mut place_of).collect();
    (categories, places)
}
