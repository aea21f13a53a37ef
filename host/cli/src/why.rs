//! `craftbox why`.

use craftbox::{Recipe, Runtime, RuntimeError, Stack, State, printable};
use serde_json::{Value as Json, json};

use crate::goal::Goal;
use crate::misses::{Contents, held};
use crate::skipped::Skipped;
use crate::trial::Trial;
use crate::{Out, Verdict, grids, load, matching, show};

#[derive(clap::Args)]
#[command(after_help = grids::HELP)]
pub struct Args {
    #[command(flatten)]
    grids: grids::Args,
    /// Look only at the recipes for this item or measured thing
    #[arg(long, value_name = "ITEM")]
    want: Option<String>,
    /// Lock the machine to this recipe
    #[arg(long, value_name = "RECIPE", conflicts_with = "want")]
    locked_to: Option<String>,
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
    let wanted = args.want.as_deref().map(|text| Goal::parse(catalog, text)).transpose()?;
    let is_wanted = wanted.as_ref().map(|goal| |recipe: &Recipe| goal.is_made_by(recipe));
    let is_unmakeable = is_wanted.is_some_and(|is_wanted| !catalog.recipes().iter().any(is_wanted));
    let lock = args.locked_to.as_deref().map(|id| catalog.parse_recipe(id)).transpose()?;
    let skipped = Skipped::new(catalog);
    let no_recipe = if catalog.skipped_recipes().is_empty() { "no recipe" } else { "no loaded recipe" };
    args.grids.answer_each(catalog, machine, &json!({ "nearest": [] }), out, |slots, supplies| {
        let mut trial = Trial::alone(&mut runtime, state.clone(), machine)?;
        trial.supply(&runtime, supplies)?;
        let contents = Contents { catalog, machine, slots, held: &held(&trial.tanks(&runtime)?) };
        let mut misses = match lock {
            Some(recipe) => contents.misses_of_lock(recipe.id())?,
            None => contents.misses(is_wanted.as_ref().map(|is_wanted| is_wanted as _))?,
        };
        misses.truncate(args.nearest);
        let answer = match lock {
            Some(recipe) => answer_when_locked(&mut runtime, trial, recipe, slots),
            None => matching::answer(&mut runtime, &mut state, machine, slots, supplies),
        };
        let (mut json, gives) = match answer {
            Err(error) if matches!(error.downcast_ref(), Some(RuntimeError::Vetoed { .. })) => {
                (json!({ "result": null, "recipe": null, "refused": error.to_string() }), error.to_string())
            }
            answer => answer?,
        };
        let mut lines = vec![format!("this grid gives: {gives}")];
        if let Some(recipe) = lock {
            lines.push(format!("the machine is locked to {}, and makes nothing else", recipe.id()));
            json["locked_to"] = json!(recipe.id());
        }
        let is_unexplained =
            json["result"].is_null() && json["recipe"].is_null() && json["stalled"].is_null() && lock.is_none();
        json["nearest"] = misses.iter().map(|miss| contents.explain(miss, &mut lines)).collect();
        if let Some((item, maker)) =
            wanted.as_ref().and_then(Goal::item).and_then(|item| Some((item, skipped.text(item)?)))
        {
            lines.push(format!("that item is {}made by {maker}", if is_unmakeable { "" } else { "also " }));
            json["skipped"] = skipped.json(item);
        } else if is_unmakeable {
            lines.push(format!(
                "{no_recipe} yields that{}",
                wanted.as_ref().and_then(Goal::item).map_or("", |_| " item")
            ));
        } else if misses.is_empty() && is_unexplained && wanted.is_none() && args.nearest > 0 {
            lines.push(format!("{no_recipe} takes any of these items"));
        }
        if let Some(processor) = machine.processor().filter(|_| is_unexplained) {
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

fn answer_when_locked(
    runtime: &mut Runtime,
    mut trial: Trial<'_>,
    recipe: &Recipe,
    slots: &[Option<Stack>],
) -> anyhow::Result<(Json, String)> {
    trial.lock(recipe)?;
    let mut json = json!({ "result": null, "recipe": null });
    let text = match trial.plan(runtime, slots) {
        Ok(Some(plan)) => {
            let catalog = runtime.catalog();
            let stacks: Vec<_> = plan.products().iter().map(|stack| show::stack_json(catalog, stack)).collect();
            json = json!({ "result": stacks.first(), "recipe": recipe.id(), "outputs": stacks });
            let made =
                if plan.products().is_empty() { "no item".into() } else { show::stacks(catalog, plan.products()) };
            format!("{made} (recipe {})", recipe.id())
        }
        Ok(None) => "no match".into(),
        Err(RuntimeError::Stopped(stop)) => {
            json["stalled"] = json!({ "reason": stop.code(), "cause": stop.to_string() });
            format!("stalled: {stop}")
        }
        Err(error) => return Err(error.into()),
    };
    Ok((json, text))
}
