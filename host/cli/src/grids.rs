//! Reads a machine's input slots, from a flag or as JSON lines, and answers each.

use std::io::{self, IsTerminal};
use std::num::NonZeroU32;

use anyhow::{Context as _, anyhow, bail};
use craftbox::{Catalog, Data, Id, Machine, NamedStack, Stack};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::{Out, Verdict, input, stacks};

pub const HELP: &str = r#"Without --grid, each line of standard input holds the machine's input slots, row by row:
  {"grid": ["base:oak_log", null, {"item": "base:coal", "count": 8, "data": {}}, ...]}"#;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The machine, such as base:crafting_table
    #[arg(long, value_name = "ID")]
    pub machine: String,
    /// One grid, in place of standard input: "2 coal, _ / stick" has two rows and an empty cell
    #[arg(long, value_name = "ROWS")]
    grid: Option<String>,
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
        mut answer: impl FnMut(&[Option<Stack>]) -> anyhow::Result<(Json, String)>,
    ) -> Verdict {
        let print = |out: &mut Out, (json, text)| if out.json { out.json_line(&json) } else { out.line(text) };
        if let Some(rows) = &self.grid {
            print(out, answer(&stacks::grid(catalog, machine, rows)?)?)?;
            return Ok(true);
        }
        if io::stdin().is_terminal() {
            eprintln!("Reading lines of {{\"grid\": [...]}} with {} slots each.", machine.input_slots());
        }
        let mut all_well = true;
        for (number, line) in input::lines(io::stdin().lock()) {
            let answer = line?.and_then(|line| answer(&from_json(catalog, &line)?)).unwrap_or_else(|error| {
                all_well = false;
                let (message, mut json) = (format!("line {number}: {error:#}"), failed.clone());
                json["error"] = json!(message);
                (json, format!("error: {}", craftbox::printable(&message)))
            });
            print(out, answer)?;
        }
        Ok(all_well)
    }
}

fn from_json(catalog: &Catalog, line: &str) -> anyhow::Result<Slots> {
    let line: Json = serde_json::from_str(line).context("not valid JSON")?;
    let cells = line["grid"].as_array().ok_or_else(|| anyhow!("expected {{\"grid\": [...]}}"))?.iter().enumerate();
    cells.map(|(n, cell)| slot(catalog, cell).with_context(|| format!("slot {n}"))).collect()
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
