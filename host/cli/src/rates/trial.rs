//! `craftbox rates --verify`: what the plan's machines do when they really run.
//!
//! Each recipe's machines are kept supplied and emptied, and all that goes in and out is counted. The plan's last machine of a
//! recipe is busy only part of the time, so a measured rate is that of one machine times how many the plan keeps busy.

mod chance;
mod tending;

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use craftbox::{Good, Guide, Id, Rate, RatePlan, RateStep, Runtime};
use serde_json::{Value as Json, json};

use super::figure;
use crate::show;
use tending::Works;

/// More than this is a disagreement.
const AGREEMENT: f64 = 0.02;
/// Crafts are counted until a disagreement lies this many standard deviations from the plan.
const DEVIATIONS: f64 = 4.0;

struct Row {
    what: &'static str,
    id: String,
    planned: f64,
    /// `None` for a recipe that has no machine.
    measured: Option<f64>,
    /// What the difference is a share of.
    scale: f64,
    /// The standard deviation that chance gives the measured rate.
    spread: f64,
}

impl Row {
    fn difference(&self) -> Option<f64> {
        self.measured.map(|measured| (measured - self.planned) / self.scale)
    }

    /// It is more than the usual only for a good so rare that too few could be counted.
    fn allowance(&self) -> f64 {
        AGREEMENT.max(DEVIATIONS * self.spread / self.scale)
    }
}

pub struct Trial {
    rows: Vec<Row>,
    machines: usize,
    /// The recipes whose machines have stalled, and why.
    stalls: Vec<(Id, String)>,
}

/// What a step adds to each good in a minute, or takes from it.
fn gains_of(step: &RateStep<'_>) -> HashMap<Good, f64> {
    let mut gains = HashMap::new();
    for (rates, sign) in [(&step.makes, 1.0), (&step.takes, -1.0), (&step.draws, -1.0), (&step.fuel, -1.0)] {
        rates.iter().for_each(|rate| *gains.entry(rate.good.clone()).or_default() += sign * rate.per_minute);
    }
    gains
}

/// One good in a minute, over all steps.
#[derive(Default, Clone, Copy)]
struct Totals {
    made: f64,
    /// How much more there was than planned.
    excess: f64,
    variance: f64,
}

impl Trial {
    pub fn run(runtime: Runtime, plan: &RatePlan<'_>) -> Result<Self> {
        let catalog = runtime.catalog().clone();
        let (mut works, guide) = (Works::new(runtime)?, Guide::new(&catalog));
        let (mut rows, mut stalls, mut totals) = (Vec::new(), Vec::new(), HashMap::<Good, Totals>::new());
        for (good, gain) in plan.steps.iter().flat_map(gains_of) {
            totals.entry(good).or_default().made += gain.max(0.0);
        }
        let taken = || plan.steps.iter().flat_map(|step| &step.takes);
        let used: HashSet<_> = taken().chain(&plan.outputs).map(|rate| &rate.good).collect();
        for step in &plan.steps {
            let (id, planned) = (step.recipe.id().to_string(), step.per_minute);
            let mut row = Row { what: "crafts of", id, planned, measured: None, scale: planned, spread: 0.0 };
            if let Some(machine) = step.machine {
                // The variance of each rate, if it were measured from one craft.
                let runs = step.per_minute / chance::batch(step.recipe);
                let made = step.makes.iter().map(|rate| &rate.good).filter(|good| used.contains(good));
                let variances: Vec<_> =
                    made.map(|good| (good, chance::variance(&catalog, step.recipe, good) * runs * runs)).collect();
                let to_count =
                    |(good, variance): &(&Good, f64)| variance * (DEVIATIONS / AGREEMENT / totals[*good].made).powi(2);
                let crafts =
                    variances.iter().filter(|(good, _)| totals[*good].made > 0.0).map(to_count).fold(0.0, f64::max);

                let outcome = works.measure(step, machine, &guide, crafts)?;
                row.measured = Some(outcome.crafts * step.machines);
                if row.difference().is_some_and(|difference| difference < -AGREEMENT) {
                    let why = outcome
                        .stall
                        .unwrap_or_else(|| "it waits between crafts, as when its outputs hold less than two".into());
                    stalls.push((step.recipe.id().clone(), why));
                }
                let measured = outcome.gains.into_iter().map(|(good, gain)| (good, gain * step.machines));
                for (good, gain) in measured.chain(gains_of(step).into_iter().map(|(good, gain)| (good, -gain))) {
                    totals.entry(good).or_default().excess += gain;
                }
                for (good, variance) in variances {
                    totals.entry(good.clone()).or_default().variance += variance / outcome.counted.max(1) as f64;
                }
            }
            rows.push(row);
        }
        let mut listed = HashSet::new();
        let mut add_row = |what, good: &Good, planned: f64, sign: f64| {
            let Totals { made, excess, variance } = totals.get(good).copied().unwrap_or_default();
            // An output that the factory also uses is the difference of two larger rates, so all that is made is the measure.
            let (measured, scale) = (Some(planned + sign * excess), planned.max(made));
            let row = Row { what, id: good.to_string(), planned, measured, scale, spread: variance.sqrt() };
            rows.extend((listed.insert(good.clone()) && scale > 0.0).then_some(row));
        };
        for (what, rates, sign) in [
            ("output", &plan.outputs, 1.0),
            ("input", &plan.inputs, -1.0),
            ("draw of", &plan.draws, -1.0),
            ("fuel", &plan.fuel, -1.0),
        ] {
            rates.iter().for_each(|rate| add_row(what, &rate.good, rate.per_minute, sign));
        }
        taken().for_each(|Rate { good, .. }| add_row("supply of", good, totals[good].made, 1.0));
        Ok(Self { rows, machines: works.built, stalls })
    }

    fn largest_difference(&self) -> f64 {
        self.rows.iter().filter_map(Row::difference).map(f64::abs).fold(0.0, f64::max)
    }

    pub fn agrees(&self) -> bool {
        self.rows.iter().all(|row| row.difference().is_none_or(|difference| difference.abs() <= row.allowance()))
    }

    pub fn to_json(&self) -> Json {
        let row = |row: &Row| json!({ "what": row.what.trim_end_matches(" of"), "id": row.id, "planned": row.planned, "measured": row.measured });
        let rates: Json = self.rows.iter().map(row).collect();
        let stalled: Json =
            self.stalls.iter().map(|(recipe, cause)| json!({ "recipe": recipe, "cause": cause })).collect();
        json!({ "agrees": self.agrees(), "largest_difference": self.largest_difference(), "rates": rates, "stalled": stalled })
    }

    pub fn to_text(&self) -> String {
        let row = |row: &Row| {
            let mut difference = row.difference().map(show::change).unwrap_or_default();
            if row.allowance() > 1.1 * AGREEMENT {
                difference += &format!(", where chance allows {:.0}%", 100.0 * row.allowance());
            }
            vec![
                format!("{} {}", row.what, row.id),
                figure(row.planned),
                row.measured.map_or("no machine".into(), figure),
                difference,
            ]
        };
        let table = show::columns(&["in a minute", "planned", "measured", "difference"], self.rows.iter().map(row));
        let stalls: String =
            self.stalls.iter().map(|(recipe, cause)| format!("{recipe}: {}\n", craftbox::printable(cause))).collect();
        let verdict = if self.agrees() { "they agree with the plan" } else { "they DO NOT agree with the plan" };
        let (machines, largest) = (show::counted(self.machines, "machine"), 100.0 * self.largest_difference());
        format!("{table}\n\n{stalls}ran {machines}, and {verdict}: the largest difference is {largest:.2}%")
    }
}
