//! Reads a machine's input slots and supplies, from flags or as JSON lines, and answers each.

use std::io::{self, BufRead, IsTerminal};
use std::num::NonZeroU32;

use anyhow::{Context as _, anyhow, bail};
use craftbox::{Catalog, Data, Id, Machine, NamedStack, Stack};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::supplies::Supply;
use crate::{Out, Verdict, input, stacks};

pub const HELP: &str = r#"Without --grid, each line of standard input holds the machine's input slots, row by row:
  {"grid": ["base:oak_log", null, {"item": "base:coal", "count": 8, "data": {}}, ...]}
A line may also have "tanks": ["40 water"] and "slot_groups": ["fuel=2 coal"], which add to --tank and --group."#;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The machine, such as base:crafting_table
    #[arg(long, value_name = "ID")]
    pub machine: String,
    /// One grid, in place of standard input: "2 coal, _ / stick" has two rows and an empty cell
    #[arg(long, value_name = "ROWS")]
    grid: Option<String>,
    /// Put an amount in the machine's tanks: "40 water", or "hot=40 water" for the tank `hot`; may be repeated
    #[arg(long, value_name = "AMOUNT")]
    tank: Vec<String>,
    /// Put items in one of the machine's slot groups: "fuel=2 coal"; may be repeated
    #[arg(long, value_name = "NAME=STACK")]
    group: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cell {
    item: String,
    /// Tools that keep numbers as floats write 9 as `9.0`.
    count: Option<f64>,
    #[serde(default)]
    data: Data,
}

type Slots = Vec<Option<Stack>>;

impl Args {
    /// `answer` gives a grid's answer as JSON and as text. `failed` is the JSON for a bad line.
    pub fn answer_each(
        &self,
        catalog: &Catalog,
        machine: &Machine,
        failed: &Json,
        out: &mut Out,
        mut answer: impl FnMut(&[Option<Stack>], &[Supply]) -> anyhow::Result<(Json, String)>,
    ) -> Verdict {
        let print = |out: &mut Out, (json, text)| if out.json { out.json_line(&json) } else { out.line(text) };
        let supplies = supplies(catalog, &self.tank, &self.group)?;
        // Some recipes take no item, so supplies alone are a question too.
        let has_no_lines = || io::stdin().is_terminal() || io::stdin().lock().fill_buf().is_ok_and(<[u8]>::is_empty);
        if let Some(rows) = self.grid.as_deref().or_else(|| (!supplies.is_empty() && has_no_lines()).then_some("")) {
            print(out, answer(&stacks::grid(catalog, machine, rows)?, &supplies)?)?;
            return Ok(true);
        }
        if io::stdin().is_terminal() {
            eprintln!("Reading lines of {{\"grid\": [...]}} with {} slots each.", machine.input_slots());
        }
        let mut all_well = true;
        for (number, line) in input::lines(io::stdin().lock()) {
            let asked = line?.and_then(|line| from_json(catalog, machine, &line));
            let answer = asked.and_then(|(slots, own)| answer(&slots, &[&supplies[..], &own].concat())).unwrap_or_else(
                |error| {
                    all_well = false;
                    let (message, mut json) = (format!("line {number}: {error:#}"), failed.clone());
                    json["error"] = json!(message);
                    (json, format!("error: {}", craftbox::printable(&message)))
                },
            );
            print(out, answer)?;
        }
        Ok(all_well)
    }
}

fn supplies(catalog: &Catalog, tanks: &[String], groups: &[String]) -> anyhow::Result<Vec<Supply>> {
    let tanks = tanks.iter().map(|text| Supply::for_tank(catalog, text));
    tanks.chain(groups.iter().map(|text| Supply::for_group(catalog, text))).collect()
}

fn from_json(catalog: &Catalog, machine: &Machine, line: &str) -> anyhow::Result<(Slots, Vec<Supply>)> {
    let line: Json = serde_json::from_str(line).context("not valid JSON")?;
    let texts = |key: &str, example: &str| {
        let texts = Option::<Vec<String>>::deserialize(&line[key]);
        texts.map(Option::unwrap_or_default).map_err(|_| anyhow!("expected \"{key}\": [\"{example}\", ...]"))
    };
    let supplies = supplies(catalog, &texts("tanks", "40 water")?, &texts("slot_groups", "fuel=2 coal")?)?;
    if line["grid"].is_null() && !supplies.is_empty() {
        return Ok((vec![None; machine.input_slots()], supplies));
    }
    let cells = line["grid"].as_array().ok_or_else(|| anyhow!("expected {{\"grid\": [...]}}"))?.iter().enumerate();
    let slots = cells.map(|(n, cell)| slot(catalog, cell).with_context(|| format!("slot {n}")));
    Ok((slots.collect::<anyhow::Result<_>>()?, supplies))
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
    let count = count.unwrap_or(1.0);
    let count = NonZeroU32::new(count as u32)
        .filter(|whole| f64::from(whole.get()) == count)
        .ok_or_else(|| anyhow!("a count is a whole number from 1 to {}, not {count:?}", u32::MAX))?;
    Ok(Some(catalog.resolve_stack(&NamedStack { item, count, data })))
}
