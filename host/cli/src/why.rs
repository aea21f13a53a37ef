//! `craftbox why`.

use craftbox::{Catalog, Machine, MissReason, NearMiss, RuntimeError, Stack, State, printable};
use serde_json::{Value as Json, json};

use crate::skipped::Skipped;
use crate::{Out, Verdict, grids, load, matching, show};

#[derive(clap::Args)]
#[command(after_help = grids::HELP)]
pub struct Args {
    #[command(flatten)]
    grids: grids::Args,
    /// Look only at the recipes for this item
    #[arg(long, value_name = "ITEM")]
    want: Option<String>,
    /// How many of the nearest recipes to show
    #[arg(long, value_name = "N", default_value_t = 3)]
    nearest: usize,
    #[command(flatten)]
    load: load::Args,
}

pub fn run(args: &Args, out: &mut Out) -> Verdict {
    let (mut runtime, mut state) = (args.load.load()?, State::new(0));
    let catalog = &runtime.catalog().clone();
    let machine = catalog.parse_machine(&args.grids.machine)?;
    let wanted = args.want.as_deref().map(|item| catalog.parse_stack(item)).transpose()?.map(|stack| stack.item());
    let mut yielded = catalog.recipes().iter().flat_map(|recipe| recipe.outputs()).flat_map(|output| output.choices());
    let is_unmakeable = wanted.is_some_and(|item| yielded.all(|(_, stack)| stack.item() != item));
    let skipped = Skipped::new(catalog);
    let no_recipe = if catalog.skipped_recipes().is_empty() { "no recipe" } else { "no loaded recipe" };
    args.grids.answer_each(catalog, machine, &json!({ "nearest": [] }), out, |slots, supplies| {
        let mut misses = catalog.near_misses(machine, slots, wanted)?;
        misses.truncate(args.nearest);
        let (mut json, gives) = match matching::answer(&mut runtime, &mut state, machine, slots, supplies) {
            Err(error) if matches!(error.downcast_ref(), Some(RuntimeError::Vetoed { .. })) => {
                (json!({ "result": null, "recipe": null, "refused": error.to_string() }), error.to_string())
            }
            answer => answer?,
        };
        let mut lines = vec![format!("this grid gives: {gives}")];
        let grid = Grid { catalog, machine, slots };
        json["nearest"] = misses.iter().map(|miss| grid.explain(miss, &mut lines)).collect();
        if let Some((item, maker)) = wanted.and_then(|item| Some((item, skipped.text(item)?))) {
            lines.push(format!("that item is {}made by {maker}", if is_unmakeable { "" } else { "also " }));
            json["skipped"] = skipped.json(item);
        } else if is_unmakeable {
            lines.push(format!("{no_recipe} yields that item"));
        } else if misses.is_empty() && json["result"].is_null() && wanted.is_none() && args.nearest > 0 {
            lines.push(format!("{no_recipe} takes any of these items"));
        }
        if let Some(processor) = machine.processor().filter(|_| json["result"].is_null()) {
            let examples = processor.examples().iter().filter(|example| !example.inputs().is_empty()).take(10);
            let inputs = examples.map(|example| example.inputs().iter().map(show::ingredient).collect::<Vec<_>>());
            let inputs: Vec<_> = inputs.map(|inputs| format!("  {}", inputs.join(", "))).collect();
            let rest = if inputs.is_empty() { "it has no example of what it takes" } else { "its examples take:" };
            lines.push(format!("the processor {} gave nothing either; {rest}", processor.id()));
            lines.extend(inputs);
        }
        Ok((json, lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")))
    })
}

struct Grid<'a> {
    catalog: &'a Catalog,
    machine: &'a Machine,
    slots: &'a [Option<Stack>],
}

impl Grid<'_> {
    fn explain(&self, miss: &NearMiss<'_>, lines: &mut Vec<String>) -> Json {
        let recipe = miss.recipe();
        let outputs: Vec<_> = recipe.outputs().iter().map(|output| show::output(self.catalog, output)).collect();
        lines.push(format!("{} would give {}, but", recipe.id(), outputs.join(", ")));
        let mut problems = Vec::new();
        for problem in miss.reasons() {
            let (kind, slot, message) = self.describe(problem, miss);
            lines.push(format!("  {message}"));
            problems.push(json!({ "problem": kind, "slot": slot, "message": message }));
        }
        json!({ "recipe": recipe.id(), "mod": recipe.mod_id(), "problems": problems })
    }

    fn describe(&self, problem: &MissReason<'_>, miss: &NearMiss<'_>) -> (&'static str, Option<usize>, String) {
        let at = |kind, slot: usize, needs: String| {
            let (row, column) = (slot / self.machine.width() + 1, slot % self.machine.width() + 1);
            let held = show::stacks(self.catalog, &self.slots[slot]);
            (kind, Some(slot), format!("slot {slot} (row {row}, column {column}) holds {held}, and {needs}"))
        };
        let needs = |each| format!("needs {}", show::ingredient(each));
        let (kind, message) = match *problem {
            MissReason::Missing(Some(slot), each) => return at("missing", slot, needs(each)),
            MissReason::WrongItem(slot, each) => return at("wrong-item", slot, needs(each)),
            MissReason::TooFew(slot, each) => return at("too-few", slot, needs(each)),
            MissReason::WrongData(slot, each) => return at("wrong-data", slot, needs(each)),
            MissReason::Extra(slot) => return at("extra", slot, "must be empty".into()),
            MissReason::Missing(None, each) => ("missing", format!("it also {}", needs(each))),
            MissReason::Mirrored => ("mirrored", "left and right are swapped, and it is not a mirrored recipe".into()),
            MissReason::Arrangement => {
                ("arrangement", format!("the items must lie as {}", show::pattern(miss.recipe())))
            }
            MissReason::WrongMachine(ref machines) if machines.is_empty() => {
                ("wrong-machine", "no machine makes it".into())
            }
            MissReason::WrongMachine(ref machines) => {
                let machines: Vec<_> = machines.iter().take(5).map(|machine| machine.id().as_str()).collect();
                ("wrong-machine", format!("it is made in {}, not in {}", machines.join(" or "), self.machine.id()))
            }
            MissReason::Removed(by) => ("removed", format!("the mod {by} removed it")),
            MissReason::Changed(by) => {
                let now = self.catalog.recipe(miss.recipe().id().as_str()).map(show::pattern);
                (
                    "changed",
                    format!(
                        "the mod {by} changed its inputs{}",
                        now.map(|now| format!(" to {now}")).unwrap_or_default()
                    ),
                )
            }
            MissReason::GuideOnly => ("guide-only", "it is only listed, and never matches".into()),
            MissReason::LosesTo(winner) => ("loses", format!("{} matches too, and wins", winner.id())),
            ref other => ("other", format!("{other:?}")),
        };
        (kind, None, message)
    }
}
