//! `craftbox rates --verify`: what the plan's machines do when they really run.
//!
//! Each recipe's machines are kept supplied and emptied, and all that goes in and out is counted. The plan's last machine of a
//! recipe is busy only part of the time, so a measured rate is that of one machine times how many the plan keeps busy.

mod tending;

use std::collections::HashMap;

use anyhow::Result;
use craftbox::{Good, Guide, Rate, RatePlan, Runtime};
use serde_json::{Value as Json, json};

use super::figure;
use crate::show;
use tending::Works;

/// More than this is a disagreement.
const AGREEMENT: f64 = 0.02;

struct Row {
    what: &'static str,
    id: String,
    planned: f64,
    /// `None` for a recipe that has no machine.
    measured: Option<f64>,
    /// What the difference is a share of.
    scale: f64,
}

impl Row {
    fn difference(&self) -> Option<f64> {
        self.measured.map(|measured| (measured - self.planned) / self.scale)
    }
}

pub struct Trial {
    rows: Vec<Row>,
    machines: usize,
    /// Why machines have stopped.
    stalls: Vec<String>,
}

fn add(totals: &mut HashMap<Good, f64>, rates: &[Rate], sign: f64) {
    rates.iter().for_each(|rate| *totals.entry(rate.good.clone()).or_default() += sign * rate.per_minute);
}

impl Trial {
    pub fn run(runtime: Runtime, plan: &RatePlan<'_>) -> Result<Self> {
        let catalog = runtime.catalog().clone();
        let (mut works, guide) = (Works::new(runtime)?, Guide::new(&catalog));
        let (mut rows, mut stalls) = (Vec::new(), Vec::new());
        let (mut planned, mut measured, mut flow) = (HashMap::new(), HashMap::new(), HashMap::new());
        for step in &plan.steps {
            let mut expected = HashMap::new();
            add(&mut expected, &step.makes, 1.0);
            [&step.takes, &step.draws, &step.fuel].into_iter().for_each(|rates| add(&mut expected, rates, -1.0));
            let outcome = step.machine.map(|machine| works.measure(step, machine, &guide)).transpose()?;
            let crafts = outcome.as_ref().map(|outcome| outcome.crafts * step.machines);
            rows.push(Row { what: "crafts of", id: step.recipe.id().to_string(), planned: step.per_minute, measured: crafts, scale: step.per_minute });
            stalls.extend(outcome.as_ref().and_then(|outcome| outcome.stall.as_ref()).map(|why| format!("{}: {why}", step.recipe.id())));

            let seen = outcome.map(|outcome| outcome.gains.into_iter().map(|(good, gain)| (good, gain * step.machines)).collect());
            seen.unwrap_or_else(|| expected.clone()).into_iter().for_each(|(good, gain)| *measured.entry(good).or_default() += gain);
            for (good, gain) in expected {
                *planned.entry(good.clone()).or_default() += gain;
                *flow.entry(good).or_default() += gain.max(0.0);
            }
        }
        // What is made in all is the measure, since an output that the factory also uses is the difference of two larger rates.
        for (what, rates, sign) in [("output", &plan.outputs, 1.0), ("input", &plan.inputs, -1.0), ("draw of", &plan.draws, -1.0), ("fuel", &plan.fuel, -1.0)] {
            for Rate { good, per_minute, .. } in rates {
                let of = |totals: &HashMap<Good, f64>| totals.get(good).copied().unwrap_or(0.0);
                let actual = per_minute + sign * (of(&measured) - of(&planned));
                rows.push(Row { what, id: good.to_string(), planned: *per_minute, measured: Some(actual), scale: per_minute.max(of(&flow)) });
            }
        }
        Ok(Self { rows, machines: works.built, stalls })
    }

    fn largest_difference(&self) -> f64 {
        self.rows.iter().filter_map(Row::difference).map(f64::abs).fold(0.0, f64::max)
    }

    pub fn agrees(&self) -> bool {
        self.largest_difference() <= AGREEMENT
    }

    pub fn to_json(&self) -> Json {
        let row = |row: &Row| json!({ "what": row.what.trim_end_matches(" of"), "id": row.id, "planned": row.planned, "measured": row.measured });
        let rates: Json = self.rows.iter().map(row).collect();
        json!({ "agrees": self.agrees(), "largest_difference": self.largest_difference(), "rates": rates, "stalls": self.stalls })
    }

    pub fn to_text(&self) -> String {
        let row = |row: &Row| {
            let difference = row.difference().map(|share| format!("{:+.2}%", 100.0 * share)).unwrap_or_default();
            vec![format!("{} {}", row.what, row.id), figure(row.planned), row.measured.map_or("no machine".into(), figure), difference]
        };
        let table = show::columns(&["in a minute", "planned", "measured", "difference"], self.rows.iter().map(row));
        let stalls: String = self.stalls.iter().map(|stall| format!("{}\n", craftbox::printable(stall))).collect();
        let verdict = if self.agrees() { "they agree with the plan" } else { "they DO NOT agree with the plan" };
        let (machines, largest) = (show::counted(self.machines, "machine"), 100.0 * self.largest_difference());
        format!("{table}\n\n{stalls}ran {machines}, and {verdict}: the largest difference is {largest:.2}%")
    }
}
