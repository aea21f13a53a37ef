//! `craftbox match`.

use craftbox::{Machine, MachineKey, Runtime, Stack, State};
use serde_json::{Value as Json, json};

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
    args.grids.answer_each(&catalog, machine, &failed, out, |slots| answer(&mut runtime, &mut state, machine, slots))
}

/// What a newly placed machine makes of `slots`. `state` is an empty world, and stays one.
pub fn answer(
    runtime: &mut Runtime,
    state: &mut State,
    machine: &Machine,
    slots: &[Option<Stack>],
) -> anyhow::Result<(Json, String)> {
    let catalog = &runtime.catalog().clone();
    let matches: Vec<_> = catalog.find_all(machine, slots)?.iter().map(|found| found.recipe().id()).collect();

    let plan = Trial::alone(runtime, state.clone(), machine)?.plan(runtime, slots);
    // A machine's random numbers depend on how many came before it, so the next grid draws others.
    let key = MachineKey::from(0);
    state.add_machine(key.clone(), machine)?;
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
