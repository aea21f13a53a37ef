//! Defines the machines. The file gives no slots or tanks, so each gets what its recipes call for.

use super::categories::{Category, FluidSide, Room};
use super::fuels::FuelTypes;
use super::gaps::Gap;
use super::modules::Modules;
use super::power::{Power, Usage, joules_a_tick};
use super::reader::Reader;
use super::things::{FLUID, Things};
use super::timing::Timing;
use super::workers::{ENERGY, Energy, Worker, Workers};
use crate::source::definitions::{MachineDef, TankDef};
use crate::value::{MAX_AMOUNT, SPEEDS, TankRole};

const ROW_SLOTS: u64 = 9;
/// Slots and tanks hold at least this many crafts, so that a machine can be refilled while it works.
const CRAFTS_HELD: u64 = 2;
const SECONDS_HELD: f64 = 600.0;

/// The next power of ten.
fn capacity(least: f64) -> u64 {
    let mut powers = std::iter::successors(Some(1), |&power: &u64| (power < MAX_AMOUNT).then(|| power * 10));
    powers.find(|&power| power as f64 >= least).unwrap_or(MAX_AMOUNT)
}

fn add_fluid_tanks(def: &mut MachineDef, role: TankRole, side: &FluidSide, speed: f64, things: &Things<'_>) {
    let least = (side.most_in_a_second * speed * SECONDS_HELD).max(side.most_in_a_craft * CRAFTS_HELD as f64);
    let mut tank = TankDef::new(FLUID, capacity(least), role);
    if role == TankRole::Input {
        tank.filter = side.fluids.iter().map(|&fluid| things[fluid].name.clone()).collect();
    }
    (1..=side.tanks).for_each(|number| _ = def.tank(&format!("{role}-{number}"), tank.clone()));
}

fn energy_tank(energy: Energy, kilowatts: f64, role: TankRole) -> TankDef {
    TankDef::new(ENERGY, capacity(kilowatts * 1000.0 * SECONDS_HELD), role).filter(energy.id())
}

fn add_energy(def: &mut MachineDef, worker: &Worker<'_>, Usage { least, most }: Usage, reader: &mut Reader<'_>) {
    if let Some(energy) = worker.energy.filter(|_| most > 0.0) {
        def.tank(energy.id(), energy_tank(energy, most, TankRole::Input));
        def.draws.extend((least > 0.0).then(|| energy.amount(joules_a_tick(least, &def.id, reader), &def.id)));
    }
    if least < 0.0 {
        def.tank("power-output", energy_tank(Energy::Power, -least, TankRole::Output));
    }
}

pub(super) struct Machines<'a> {
    pub things: &'a Things<'a>,
    pub workers: &'a Workers<'a>,
    pub timing: &'a Timing,
    pub power: &'a Power,
    pub modules: &'a Modules<'a>,
}

impl Machines<'_> {
    pub fn define(&self, categories: &[Category<'_>], reader: &mut Reader<'_>) -> Vec<MachineDef> {
        let (mut listed, fuel_types) = (vec![Vec::new(); self.things.all.len()], FuelTypes::new(self.things));
        for category in categories {
            category.machines.iter().for_each(|&machine| listed[machine].push(category));
        }
        self.workers.keys().map(|&place| self.machine(place, &listed[place], &fuel_types, reader)).collect()
    }

    fn machine(
        &self,
        place: usize,
        categories: &[&Category<'_>],
        fuel_types: &FuelTypes<'_>,
        reader: &mut Reader<'_>,
    ) -> MachineDef {
        let (thing, worker, mut room) = (&self.things[place], &self.workers[&place], Room::default());
        let mut def = MachineDef::new(thing.name.clone());
        def.name = thing.json.name.as_deref().map(Into::into);
        for category in categories {
            def.categories.push(category.def.id.clone());
            room.widen(&category.room);
        }
        let speed = worker.speed * self.timing.factor(place);
        def.automatic().speed(speed.clamp(*SPEEDS.start(), *SPEEDS.end()));
        reader.gaps.add_if(!SPEEDS.contains(&speed), Gap::OutOfRange, &thing.name);
        reader.gaps.add_if(speed != worker.speed, Gap::FinerTicks, &thing.name);
        reader.gaps.add_if(worker.json.speed.is_none() && !categories.is_empty(), Gap::BeltSpeed, &thing.name);

        let rows = |slots: u64| (slots * CRAFTS_HELD).div_ceil(ROW_SLOTS).max(1) as u32;
        if room.input_slots > 0 {
            def.grid(ROW_SLOTS as u32, rows(room.input_slots));
        }
        def.output_slots(ROW_SLOTS as u32 * rows(room.output_slots));
        add_fluid_tanks(&mut def, TankRole::Input, &room.inflow, worker.speed, self.things);
        add_fluid_tanks(&mut def, TankRole::Output, &room.outflow, worker.speed, self.things);

        if let Some(&usage) = self.power.0.get(&place) {
            add_energy(&mut def, worker, usage, reader);
            if worker.energy == Some(Energy::Heat) && usage.most > 0.0 {
                let slots = fuel_types.slots(worker.json, self.things);
                reader.gaps.add_if(slots.is_none(), Gap::FluidBurner, &thing.name);
                def.slot_groups.extend(slots.map(|slots| ("fuel".into(), slots)));
            }
        }
        def.slot_groups.extend(self.modules.slots(worker.json, &thing.name, reader));
        def
    }
}
