//! Divides the use of energy between machines and recipes.
//!
//! A recipe's `usage` replaces its machine's, but here the two draws add up. So a machine draws the least that any of
//! its recipes uses, and each recipe draws the rest, or gives what it generates.

use std::collections::BTreeMap;

use super::crafts::Craft;
use super::gaps::Gap;
use super::number::{NOISE, count, is_whole};
use super::reader::Reader;
use super::timing::{TICKS_PER_SECOND, Timing};
use super::workers::{Energy, Worker, Workers};
use crate::source::definitions::{Name, RecipeDef};

const TOLERANCE: f64 = 0.001;

/// The least and the most kW that a machine's recipes use.
#[derive(Clone, Copy)]
pub(super) struct Usage {
    pub least: f64,
    pub most: f64,
}

/// For each machine that runs any recipe, by its place.
pub(super) struct Power(pub BTreeMap<usize, Usage>);

fn usage(craft: &Craft<'_>, worker: &Worker<'_>) -> f64 {
    // What a `burn` recipe burns is its input.
    let is_free = worker.energy.is_none() || craft.json.has_flag("burn");
    if is_free { 0.0 } else { craft.json.usage.map_or(worker.usage, |usage| usage.0) }
}

pub(super) fn joules_a_tick(kilowatts: f64, owner: &Name, reader: &mut Reader<'_>) -> u64 {
    let joules = kilowatts * 1000.0 / TICKS_PER_SECOND;
    reader.gaps.add_if(!is_whole(joules, TOLERANCE), Gap::RoundedEnergy, owner);
    count(joules)
}

impl Power {
    pub fn new(workers: &Workers<'_>, crafts: &[Craft<'_>]) -> Self {
        let mut usages = BTreeMap::new();
        for craft in crafts.iter().filter(|craft| !craft.is_guide_only) {
            for &machine in &craft.producers {
                let usage = usage(craft, &workers[&machine]);
                let Usage { least, most } = usages.entry(machine).or_insert(Usage { least: usage, most: usage });
                (*least, *most) = (least.min(usage), most.max(usage));
            }
        }
        Self(usages)
    }

    /// Adds what the recipe draws beyond its machine, or gives.
    pub fn add_to(
        &self,
        recipe: &mut RecipeDef,
        craft: &Craft<'_>,
        workers: &Workers<'_>,
        timing: &Timing,
        reader: &mut Reader<'_>,
    ) {
        // A recipe's draw is for each tick of its own work, of which a fast machine does several at once.
        let rest = |machine: &usize| {
            let worker = &workers[machine];
            let rest = usage(craft, worker) - self.0[machine].least.max(0.0);
            (rest / (worker.speed * timing.factor(*machine)), worker.energy.filter(|_| rest > 0.0))
        };
        let mut rests = craft.producers.iter().filter(|_| !craft.is_guide_only).map(rest);
        let Some((kilowatts, energy)) = rests.next() else { return };
        let is_even = rests.clone().all(|(other, _)| (other - kilowatts).abs() <= kilowatts.abs() * NOISE);
        // Each machine must have the tank, or it could not run the recipe at all.
        let is_shared = rests.all(|(other, its_energy)| its_energy == energy && (other < 0.0) == (kilowatts < 0.0));
        reader.gaps.add_if(!is_even || !is_shared, Gap::UnevenUsage, &craft.name);
        if kilowatts != 0.0 && is_shared {
            let joules = joules_a_tick(kilowatts.abs(), &craft.name, reader);
            match energy {
                Some(energy) => recipe.extras().draws.push(energy.amount(joules, &craft.name)),
                None => recipe.extras().gives.push(Energy::Power.amount(joules, &craft.name)),
            }
        }
    }
}
