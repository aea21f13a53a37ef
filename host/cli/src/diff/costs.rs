//! `craftbox diff --costs`: what a change does to the raw cost of each item.

use std::collections::BTreeSet;

use craftbox::{Catalog, Good, Rate, RateGoal, RatePlanner, printable};
use indicatif::ProgressBar;
use serde_json::{Value as Json, json};

use crate::rates::{figure, listed};
use crate::{Out, Verdict, show};

/// Less than this share is the solver's rounding, or two ways that cost the same.
const NOTICEABLE: f64 = 1e-4;

/// What one of a good costs by the cheapest plan, or `None` if it cannot be had.
struct Cost(Option<(f64, Vec<Rate>)>);

impl Cost {
    fn of(planner: &RatePlanner<'_>, good: &Good) -> Self {
        let plan = planner.plan(&RateGoal::new().want(good.clone(), 1.0)).ok();
        Self(plan.map(|plan| (plan.cost, [plan.inputs, plan.extracted].concat())))
    }

    fn to_json(&self) -> Json {
        self.0.as_ref().map_or(Json::Null, |(cost, raw)| json!({ "cost": cost, "raw": raw }))
    }

    fn to_text(&self) -> String {
        self.0.as_ref().map_or("cannot be had".into(), |(cost, raw)| {
            format!("{}, from {}", figure(*cost), if raw.is_empty() { "nothing".into() } else { listed(raw) })
        })
    }

    /// The new cost as a multiple of this one.
    fn ratio_to(&self, new: &Self) -> Option<f64> {
        self.0.as_ref().zip(new.0.as_ref()).map(|(old, new)| new.0 / old.0)
    }
}

fn goods_of(catalog: &Catalog) -> BTreeSet<String> {
    let registries = catalog.registries().iter().filter(|registry| registry.is_measured());
    let things = registries.flat_map(|all| all.entries().iter().map(|entry| format!("{} {}", all.kind(), entry.id())));
    catalog.items().iter().map(|item| item.entry().id().to_string()).chain(things).collect()
}

pub fn report([old, new]: &[Catalog; 2], out: &mut Out) -> Verdict {
    let (planners, goods) = ([RatePlanner::new(old), RatePlanner::new(new)], goods_of(old));
    // The new catalog follows renames. It draws only on a terminal.
    let (bar, mut changes, mut compared) = (ProgressBar::new(goods.len() as u64), Vec::new(), 0);
    for (before, after) in
        bar.wrap_iter(goods.iter()).filter_map(|text| old.parse_good(text).ok().zip(new.parse_good(text).ok()))
    {
        let costs = [Cost::of(&planners[0], &before), Cost::of(&planners[1], &after)];
        let ratio = costs[0].ratio_to(&costs[1]);
        compared += 1;
        if ratio.map_or(costs[0].0.is_some() != costs[1].0.is_some(), |ratio| (ratio - 1.0).abs() > NOTICEABLE) {
            changes.push((after, ratio, costs));
        }
    }
    bar.finish_and_clear();
    // The largest change first, whichever way it goes.
    let size = |ratio: Option<f64>| ratio.map_or(f64::INFINITY, |ratio| ratio.ln().abs());
    changes.sort_by(|a, b| size(b.1).total_cmp(&size(a.1)));
    if out.json {
        let row = |(good, ratio, [old, new]): &(Good, _, [Cost; 2])| json!({ "kind": good.kind, "id": good.id, "ratio": ratio, "old": old.to_json(), "new": new.to_json() });
        out.json_line(&json!({ "same": changes.is_empty(), "compared": compared, "costs": changes.iter().map(row).collect::<Json>() }))?;
        return Ok(changes.is_empty());
    }
    for (good, ratio, [old, new]) in &changes {
        let change = ratio.map(|ratio| format!(" {}", show::change(ratio - 1.0))).unwrap_or_default();
        let lines =
            [format!("{good}{change}"), format!("    old: {}", old.to_text()), format!("    new: {}", new.to_text())];
        lines.iter().try_for_each(|line| out.line(printable(line)))?;
    }
    out.line(format_args!("the cost of {} of {} has changed", changes.len(), show::counted(compared, "good")))?;
    Ok(changes.is_empty())
}
