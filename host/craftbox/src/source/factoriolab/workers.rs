//! The speed and the appetite of the items that are machines.

use std::collections::BTreeMap;

use super::format::Machine;
use super::gaps::Gap;
use super::reader::Reader;
use super::things::Things;
use crate::source::definitions::Name;

pub(super) const ENERGY: &str = "energy";

/// Both are counted in joules.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Energy {
    Power,
    /// What fuel gives.
    Heat,
}

impl Energy {
    /// Also the name of the tank that a machine draws it from.
    pub fn id(self) -> &'static str {
        match self {
            Self::Power => "power",
            Self::Heat => "heat",
        }
    }

    pub fn amount(self, joules: u64, owner: &Name) -> Name {
        Name { text: format!("{joules} {ENERGY} {}", self.id()), origin: owner.origin.clone() }
    }
}

pub(super) struct Worker<'a> {
    pub json: &'a Machine<'a>,
    pub speed: f64,
    pub energy: Option<Energy>,
    /// In kW. A generator's is negative.
    pub usage: f64,
}

/// By their places among the things.
pub(super) type Workers<'a> = BTreeMap<usize, Worker<'a>>;

/// In a file that `has_types`, a machine without one runs on something that the file does not model.
fn appetite(json: &Machine<'_>, has_types: bool) -> (Option<Energy>, f64) {
    if let Some(heat) = json.burner.or(json.heat) {
        return (Some(Energy::Heat), heat.0);
    }
    let energy = match json.energy_type.as_deref() {
        Some("burner") => Some(Energy::Heat),
        Some("electric") => Some(Energy::Power),
        _ => (!has_types).then_some(Energy::Power),
    };
    (energy, json.usage.unwrap_or_default().0)
}

pub(super) fn read<'a>(things: &Things<'a>, reader: &mut Reader<'_>) -> Workers<'a> {
    let machines =
        things.all.iter().enumerate().filter_map(|(place, thing)| Some((place, thing.json.machine.as_deref()?)));
    let has_types = machines.clone().any(|(_, json)| json.energy_type.is_some());
    let belts = things.all.iter().filter_map(|thing| Some(thing.json.belt.as_ref()?.speed?.0));
    let belt_speed = belts.reduce(f64::max).unwrap_or(1.0);

    let mut workers = Workers::new();
    for (place, json) in machines {
        let (name, base) = (&things[place].name, json.base_effect.unwrap_or_default());
        let speed = json.speed.map_or(belt_speed, |speed| speed.0) * (1.0 + base.speed.0);
        if speed <= 0.0 {
            let (what, cause) = (format!("the machine `{}`", name.text), format!("a speed cannot be {speed}"));
            reader.skip(&what, "bad-value", &things[place].json.id, &cause).remedy("write a number above 0");
            continue;
        }
        let (energy, usage) = appetite(json, has_types);
        let has_upkeep = json.consumption.as_ref().is_some_and(|amounts| !amounts.0.is_empty());
        let uses_both = json.burner.or(json.heat).is_some() && json.usage.is_some();
        for (applies, gap) in [
            (base.productivity.0 != 0.0 || json.ingredient_usage.is_some(), Gap::BaseProductivity),
            (has_upkeep || uses_both, Gap::Upkeep),
            (json.drain.is_some_and(|drain| drain.0 != 0.0), Gap::Drain),
            (energy.is_none() && usage != 0.0, Gap::UnnamedEnergy),
            (json.pollution.is_some() || !json.locations.all().is_empty(), Gap::Surroundings),
        ] {
            reader.gaps.add_if(applies, gap, name);
        }
        workers.insert(place, Worker { json, speed, energy, usage: usage * (1.0 + base.consumption.0) });
    }
    workers
}
