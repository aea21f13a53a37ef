//! What a processor's examples give in each of its machines.
//!
//! A mod writes one set of examples for a processor, and machines with different parameters may share that.

use std::collections::HashMap;

use craftbox::{Catalog, Context, Id, Machine, MachineKey, ProcessorExample, Runtime, Stack, State};

/// Each one is a call into a mod.
const MAX_TRIALS: usize = 2000;

pub enum Outcome {
    /// What the machine made of the example's inputs.
    Tried(Vec<Stack>),
    /// The example may be another machine's, and trying it did not tell.
    Unsure,
}

/// By the machine and the example's place. Examples that hold as they were written are left out.
pub fn outcomes<'a>(runtime: &mut Runtime, catalog: &'a Catalog) -> HashMap<(&'a Id, usize), Outcome> {
    let mut sharers = HashMap::<_, Vec<_>>::new();
    for machine in catalog.machines() {
        sharers.entry(machine.processor().map(|processor| processor.id())).or_default().push(machine);
    }
    sharers.retain(|_, machines| machines.iter().any(|machine| machine.parameters().ne(machines[0].parameters())));

    let mut outcomes = HashMap::new();
    for machine in catalog.machines() {
        let Some(processor) = machine.processor().filter(|each| sharers.contains_key(&Some(each.id()))) else {
            continue;
        };
        for (place, example) in processor.examples().iter().enumerate() {
            let products = (outcomes.len() < MAX_TRIALS).then(|| try_out(runtime, catalog, machine, example)).flatten();
            outcomes.insert((machine.id(), place), products.map_or(Outcome::Unsure, Outcome::Tried));
        }
    }
    outcomes
}

/// Gives nothing if one run cannot stand for all.
fn try_out(
    runtime: &mut Runtime,
    catalog: &Catalog,
    machine: &Machine,
    example: &ProcessorExample,
) -> Option<Vec<Stack>> {
    let mut slots = vec![None; machine.input_slots()];
    for (slot, each) in example.inputs().iter().enumerate() {
        let item = each.items().iter().min_by_key(|&&item| catalog.item(item).map(|item| item.entry().id()))?;
        *slots.get_mut(slot)? = Some(Stack::new(*item, each.count())?.with_data(each.data().clone()));
    }
    let (mut state, key) = (State::new(0), MachineKey::from(0));
    state.add_machine(key.clone(), machine).ok()?;
    let plan = runtime.plan(&state, &key, &slots, &Context::new()).ok()??;
    let is_known = plan.products().iter().all(|stack| catalog.item(stack.item()).is_some());
    (is_known && !plan.is_random() && plan.recipe().is_none()).then(|| plan.products().to_vec())
}
