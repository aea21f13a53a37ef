//! `craftbox match`.

use std::io::{self, IsTerminal};
use std::num::NonZeroU32;

use anyhow::{Context as _, anyhow, bail};
use craftbox::{Catalog, Context, Data, Id, Machine, MachineKey, NamedStack, Runtime, Stack, State};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::{Out, Verdict, input, load, show};

#[derive(clap::Args)]
#[command(after_help = r#"Each line holds the machine's input slots, row by row:
  {"grid": ["base:oak_log", null, {"item": "base:coal", "count": 8, "data": {}}, ...]}"#)]
pub struct Args {
    /// The machine, such as base:crafting_table
    #[arg(long, value_name = "ID")]
    machine: String,
    /// The seed for chances and processors; each line draws anew
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    load: load::Args,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cell {
    item: String,
    count: Option<NonZeroU32>,
    #[serde(default)]
    data: Data,
}

pub fn run(args: &Args, out: &mut Out) -> Verdict {
    let mut runtime = args.load.load()?;
    let catalog = runtime.catalog().clone();
    let machine = catalog.parse_machine(&args.machine)?;
    if io::stdin().is_terminal() {
        eprintln!("Reading lines of {{\"grid\": [...]}} with {} slots each.", machine.input_slots());
    }
    let (mut state, mut all_well) = (State::new(args.seed), true);
    for (number, line) in input::lines(io::stdin().lock()) {
        match line?.and_then(|line| answer(&mut runtime, &mut state, machine, &line)) {
            Ok((json, _)) if out.json => out.json_line(&json)?,
            Ok((_, text)) => out.line(text)?,
            Err(error) => {
                all_well = false;
                let message = format!("line {number}: {error:#}");
                if out.json {
                    out.json_line(&json!({ "result": null, "recipe": null, "error": message }))?;
                } else {
                    out.line(format_args!("error: {}", craftbox::printable(&message)))?;
                }
            }
        }
    }
    Ok(all_well)
}

/// An item that no mod has is junk, and not an error.
fn slot(catalog: &Catalog, cell: &Json) -> anyhow::Result<Option<Stack>> {
    let Cell { item, count, data } = match cell {
        Json::Null => return Ok(None),
        Json::String(item) if item.trim().is_empty() => return Ok(None),
        Json::String(item) => Cell { item: item.clone(), count: None, data: Data::new() },
        Json::Object(_) => Cell::deserialize(cell)?,
        _ => bail!("expected an id, an object with `item` and `count`, or null"),
    };
    let item = Id::qualify(item.trim(), catalog.game())?;
    Ok(Some(catalog.resolve_stack(&NamedStack { item, count: count.unwrap_or(NonZeroU32::MIN), data })))
}

fn answer(runtime: &mut Runtime, state: &mut State, machine: &Machine, line: &str) -> anyhow::Result<(Json, String)> {
    let catalog = &runtime.catalog().clone();
    let line: Json = serde_json::from_str(line).context("not valid JSON")?;
    let cells = line["grid"].as_array().ok_or_else(|| anyhow!("expected {{\"grid\": [...]}}"))?.iter().enumerate();
    let slots = cells
        .map(|(n, cell)| slot(catalog, cell).with_context(|| format!("slot {n}")))
        .collect::<anyhow::Result<Vec<_>>>()?;
    let matches: Vec<_> = catalog.find_all(machine, &slots)?.iter().map(|found| found.recipe().id()).collect();

    let key = MachineKey::from(0);
    state.add_machine(key.clone(), machine)?;
    let plan = runtime.plan(state, &key, &slots, &Context::new());
    state.remove_machine(&key)?;
    let plan = plan?;

    let (products, recipe) = plan.as_ref().map_or((&[][..], None), |plan| (plan.products(), plan.recipe()));
    let result =
        products.first().map(|first| json!({ "item": catalog.name_stack(first).item, "count": first.count() }));
    let outputs: Vec<_> = products.iter().map(|stack| show::stack_json(catalog, stack)).collect();
    let text = match (&plan, recipe, machine.processor()) {
        (_, Some(recipe), _) if matches.len() > 1 => {
            format!("{} (recipe {recipe}, of {} that match)", show::stacks(catalog, products), matches.len())
        }
        (_, Some(recipe), _) => format!("{} (recipe {recipe})", show::stacks(catalog, products)),
        (Some(_), _, Some(processor)) => format!("{} (processor {})", show::stacks(catalog, products), processor.id()),
        _ => "no match".into(),
    };
    Ok((json!({ "result": result, "recipe": recipe, "outputs": outputs, "matches": matches }), text))
}
