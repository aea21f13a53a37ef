//! `craftbox match`.

use craftbox::{
    Catalog, Demand, Id, Machine, MachineKey, Plan, Quantity, Recipe, Runtime, RuntimeError, Stack, State, TankLevel,
    printable,
};
use serde_json::{Value as Json, json};

use crate::supplies::Supply;
use crate::trial::Trial;
use crate::{Out, Verdict, grids, load, show};

#[derive(clap::Args)]
#[command(after_help = grids::HELP)]
pub struct Args {
    #[command(flatten)]
    grids: grids::Args,
    /// The seed for chances and processors; each line draws anew
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    load: load::Args,
}

pub fn run(args: &Args, out: &mut Out) -> Verdict {
    let (mut runtime, mut state) = (args.load.load()?, State::new(args.seed));
    let catalog = runtime.catalog().clone();
    let (machine, failed) = (catalog.parse_machine(&args.grids.machine)?, json!({ "result": null, "recipe": null }));
    args.grids.answer_each(&catalog, machine, &failed, out, |slots, supplies| {
        answer(&mut runtime, &mut state, machine, slots, supplies)
    })
}

/// The recipes that the slots match, and then those without items whose needs the tanks meet.
pub fn matches<'a>(
    catalog: &'a Catalog,
    machine: &Machine,
    slots: &'a [Option<Stack>],
    levels: &[TankLevel],
) -> anyhow::Result<Vec<&'a Recipe>> {
    let is_met = |need: &Demand| {
        let mut held = levels.iter().filter(|level| level.role.supplies()).filter_map(show::held);
        held.any(|held| need.accepts(&held) && held.amount >= need.amount())
    };
    let by_items = catalog.find_all(machine, slots)?.into_iter().map(|found| found.recipe());
    let itemless = catalog.itemless_recipes(machine).into_iter().filter(|recipe| recipe.needs().iter().all(is_met));
    Ok(by_items.chain(itemless).collect())
}

/// What a newly placed machine makes of `slots` and `supplies`. `state` is an empty world, and stays one.
///
/// If it lacks something besides items, the JSON has `stalled`, with the library's `reason` and `cause`.
pub fn answer(
    runtime: &mut Runtime,
    state: &mut State,
    machine: &Machine,
    slots: &[Option<Stack>],
    supplies: &[Supply],
) -> anyhow::Result<(Json, String)> {
    let catalog = &runtime.catalog().clone();
    let mut trial = Trial::alone(runtime, state.clone(), machine)?;
    trial.supply(runtime, supplies)?;
    let mut matches: Vec<&Id> =
        matches(catalog, machine, slots, &trial.tanks(runtime)?)?.into_iter().map(Recipe::id).collect();

    let plan = trial.plan(runtime, slots);
    // A machine's random numbers depend on how many came before it, so the next grid draws others.
    let key = MachineKey::from(0);
    state.add_machine(key.clone(), machine)?;
    state.remove_machine(&key)?;
    let (plan, stop) = match plan {
        Err(RuntimeError::Stopped(stop)) => (None, Some(stop)),
        plan => (plan?, None),
    };

    let (products, recipe) = plan.as_ref().map_or((&[][..], None), |plan| (plan.products(), plan.recipe()));
    // The best match for the slots may have lacked something else.
    matches.sort_by_key(|&id| Some(id) != recipe);
    let result =
        products.first().map(|first| json!({ "item": catalog.name_stack(first).item, "count": first.count() }));
    let outputs: Vec<_> = products.iter().map(|stack| show::stack_json(catalog, stack)).collect();
    let mut json = json!({ "result": result, "recipe": recipe, "outputs": outputs, "matches": matches });
    let mut text = match (&plan, recipe, machine.processor()) {
        (_, Some(recipe), _) if matches.len() > 1 => format!("recipe {recipe}, of {} that match", matches.len()),
        (_, Some(recipe), _) => format!("recipe {recipe}"),
        (Some(_), _, Some(processor)) => format!("processor {}", processor.id()),
        _ => "no match".into(),
    };
    if let Some(plan) = &plan {
        let has_only_amounts = products.is_empty() && !machine.tanks().is_empty();
        let made = if has_only_amounts { "no item".into() } else { show::stacks(catalog, products) };
        text = format!("{made} ({text})");
        let recipe = recipe.and_then(|id| catalog.recipe(id.as_str()));
        if !machine.tanks().is_empty() {
            text += &describe_amounts(machine, recipe, plan, &mut json);
        }
        if recipe.is_some_and(Recipe::is_closed) {
            json["closed"] = true.into();
            text += "; the recipe is closed until it is opened for an actor";
        }
    }
    if let Some(stop) = stop {
        json["stalled"] = json!({ "reason": stop.code(), "cause": stop.to_string() });
        text = format!("stalled: {}", printable(&stop.to_string()));
    }
    Ok((json, text))
}

/// Adds what a craft does to the tanks to `json`, and gives the same as text.
fn describe_amounts(machine: &Machine, recipe: Option<&Recipe>, plan: &Plan, json: &mut Json) -> String {
    let in_tank = |(tank, thing): (&str, &Quantity)| json!({ "tank": tank, "kind": thing.kind, "id": thing.id, "amount": thing.amount });
    let (draws, gives) = recipe.map(|recipe| (recipe.draws(), recipe.gives())).unwrap_or_default();
    (json["needs"], json["yields"]) = (plan.needs().map(in_tank).collect(), plan.yields().map(in_tank).collect());
    (json["draws"], json["gives"]) = (json!(draws), json!(gives));
    (json["machine_draws"], json["ticks"]) = (json!(machine.draws()), json!(plan.ticks()));
    let parts = [
        ("needs", show::joined(plan.needs().map(|(_, thing)| thing)), ""),
        ("draws", show::joined(draws), " a tick"),
        ("the machine draws", show::joined(machine.draws()), " a tick"),
        ("yields", show::joined(plan.yields().map(|(_, thing)| thing)), ""),
        ("gives", show::joined(gives), " a tick"),
    ];
    let parts = parts.iter().filter(|(_, amounts, _)| !amounts.is_empty());
    let text: Vec<_> = parts.map(|(verb, amounts, unit)| format!("; {verb} {amounts}{unit}")).collect();
    let time = (plan.ticks() > 0).then(|| format!("; {} of work", show::counted(plan.ticks() as usize, "tick")));
    text.concat() + &time.unwrap_or_default()
}
