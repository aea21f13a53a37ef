//! `craftbox rates`.

mod flags;
mod trial;

use std::collections::BTreeMap;

use craftbox::{Rate, RatePlan, RatePlanner, RateStep, printable};
use serde_json::{Value as Json, json};

use crate::{Out, Verdict, load, show};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    goal: flags::Args,
    /// Also build the plan's machines in a world, run them, and show what they really do
    #[arg(long)]
    verify: bool,
    #[command(flatten)]
    load: load::Args,
}

/// With four significant digits, or all before the point.
pub fn figure(number: f64) -> String {
    if number != 0.0 && number.abs() < 1e-4 {
        return format!("{number:.3e}");
    }
    let text = format!("{number:.*}", (3.0 - number.abs().log10().floor()).clamp(0.0, 7.0) as usize);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

fn name(rate: &Rate) -> String {
    if rate.good.data.is_empty() { rate.good.to_string() } else { format!("{} {}", rate.good, json!(rate.good.data)) }
}

pub fn listed(rates: &[Rate]) -> String {
    show::joined(rates.iter().map(|rate| format!("{} {}", figure(rate.per_minute), name(rate))))
}

/// For each kind of machine, how many are busy, and how many must be built if none is shared between recipes.
fn machines<'a>(plan: &RatePlan<'a>) -> BTreeMap<&'a str, (f64, f64)> {
    let mut totals = BTreeMap::<_, (f64, f64)>::new();
    for (machine, step) in plan.steps.iter().filter_map(|step| Some((step.machine?, step))) {
        let (busy, built) = totals.entry(machine.id().as_str()).or_default();
        (*busy, *built) = (*busy + step.machines, *built + to_build(step));
    }
    totals
}

fn to_build(step: &RateStep<'_>) -> f64 {
    (step.machines - 1e-6).ceil().max(1.0)
}

fn to_json(plan: &RatePlan<'_>) -> Json {
    let step = |step: &RateStep<'_>| {
        let upgrades: Json =
            step.upgrades.iter().map(|(item, count)| json!({ "item": item.entry().id(), "count": count })).collect();
        json!({
            "id": step.recipe.id(), "per_minute": step.per_minute, "machine": step.machine.map(|machine| machine.id()),
            "machines": step.machines, "upgrades": upgrades, "closed": step.recipe.is_closed(),
            "takes": step.takes, "makes": step.makes, "draws": step.draws, "fuel": step.fuel,
        })
    };
    let machine = |(id, (busy, built)): (_, (f64, f64))| json!({ "id": id, "busy": busy, "to_build": built as u64 });
    json!({
        "cost": plan.cost, "outputs": plan.outputs, "recipes": plan.steps.iter().map(step).collect::<Json>(),
        "machines": machines(plan).into_iter().map(machine).collect::<Json>(), "inputs": plan.inputs,
        "extracted": plan.extracted, "surplus": plan.surplus, "draws": plan.draws, "fuel": plan.fuel,
    })
}

fn print(plan: &RatePlan<'_>, out: &mut Out) -> std::io::Result<()> {
    out.line(printable(&format!("{} a minute, at a cost of {}", listed(&plan.outputs), figure(plan.cost))))?;
    let row = |step: &RateStep<'_>| {
        let upgrades = step.upgrades.iter().map(|(item, count)| format!(" + {count} {}", item.entry().id()));
        let machine =
            step.machine.map_or("by hand".into(), |machine| format!("{} × {}", figure(step.machines), machine.id()));
        let recipe = format!("{}{}", step.recipe.id(), if step.recipe.is_closed() { " (closed)" } else { "" });
        vec![figure(step.per_minute), recipe, machine + &upgrades.collect::<String>()]
    };
    if !plan.steps.is_empty() {
        out.line(format_args!("\n{}", show::columns(&["a minute", "recipe", "machines"], plan.steps.iter().map(row))))?;
    }
    let built =
        machines(plan).into_iter().map(|(id, (busy, built))| format!("{built} {id}, of which {} busy", figure(busy)));
    let lines = |rates: &[Rate]| rates.chunks(1).map(listed).collect::<Vec<_>>();
    let drawn = |rate: &Rate| {
        format!("{} {}, or {} a second", figure(rate.per_minute), name(rate), figure(rate.per_minute / 60.0))
    };
    for (title, lines) in [
        ("machines to build", built.collect()),
        ("drawn in a minute", plan.draws.iter().map(drawn).collect()),
        ("burnt in a minute", lines(&plan.fuel)),
        ("raw inputs, from outside", lines(&plan.inputs)),
        ("raw inputs, from the plan's own mines and pumps", lines(&plan.extracted)),
        ("surplus", lines(&plan.surplus)),
    ] {
        if !lines.is_empty() {
            out.line(format_args!("\n{title}:"))?;
            lines.iter().try_for_each(|line| out.line(format_args!("  {}", printable(line))))?;
        }
    }
    Ok(())
}

pub fn run(args: &Args, out: &mut Out) -> Verdict {
    let runtime = args.load.load()?;
    let catalog = runtime.catalog().clone();
    let plan = RatePlanner::new(&catalog).plan(&args.goal.resolve(&catalog)?)?;
    let trial = args.verify.then(|| trial::Trial::run(runtime, &plan)).transpose()?;
    if out.json {
        let mut json = to_json(&plan);
        trial.iter().for_each(|trial| json["verify"] = trial.to_json());
        out.json_line(&json)?;
    } else {
        print(&plan, out)?;
        trial.iter().try_for_each(|trial| out.line(format_args!("\n{}", trial.to_text())))?;
    }
    Ok(trial.is_none_or(|trial| trial.agrees()))
}
