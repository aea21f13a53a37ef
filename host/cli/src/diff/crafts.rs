//! Runs one machine on the same inputs and random streams under both mods.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use craftbox::{Context, Id, Machine, NamedStack, Runtime, RuntimeError, State};
use fastrand::Rng;
use serde_json::json;

use super::inputs::{Grid, Source};
use super::{Divergence, shrink};
use crate::show;
use crate::trial::{KEY, make_ready};

const NOTHING: &str = "no craft";
const FAULT: &str = "a fault";
/// Restarts are slow, and two mods that both fail this often have shown that they agree.
const MOST_FAULTS: usize = 300;
const MOST_KNOWN: usize = 500;

#[derive(Clone)]
struct Case {
    grid: Grid,
    seed: u64,
    /// How often the machine gets this grid. More than once shows what it keeps in storage.
    times: usize,
}

/// What the last craft did. The second part is detail that two languages may word differently.
type Outcome = (String, String);

fn craft(runtime: &mut Runtime, state: &mut State, machine: &Id, grid: &Grid) -> Result<String, RuntimeError> {
    let catalog = &runtime.catalog().clone();
    catalog.machine(machine.as_str()).map(|machine| make_ready(state, machine)).transpose()?;
    let mut inputs: Vec<_> = grid.iter().map(|slot| slot.as_ref().map(|stack| catalog.resolve_stack(stack))).collect();
    let Some(plan) = runtime.plan(state, &KEY, &inputs, &Context::new())? else { return Ok(NOTHING.into()) };
    let (ticks, mut outputs) = (plan.ticks(), vec![None; 64]);
    let mut text =
        format!("makes {} in {}", show::stacks(catalog, plan.products()), show::counted(ticks as usize, "tick"));
    runtime.commit(state, plan, &mut inputs, &mut outputs)?;
    text += &format!(
        ", and leaves {}",
        describe(inputs.iter().map(|slot| slot.as_ref().map(|stack| show::stack(catalog, stack))))
    );
    for (id, _) in state.mods_with_storage() {
        let on_machine = state.machine(&KEY).into_iter().flat_map(|machine| machine.storage(id));
        text += &format!(
            "; {id} stores {} and {}",
            json!(state.storage(id).collect::<BTreeMap<_, _>>()),
            json!(on_machine.collect::<BTreeMap<_, _>>())
        );
    }
    Ok(text)
}

fn describe(slots: impl Iterator<Item = Option<String>>) -> String {
    format!("[{}]", slots.map(|slot| slot.unwrap_or_else(|| "_".into())).collect::<Vec<_>>().join(", "))
}

fn outcome(runtime: &mut Runtime, machine: &Id, case: &Case) -> Outcome {
    let mut state = State::new(case.seed);
    let mut last = Ok(NOTHING.into());
    for _ in 0..case.times {
        last = craft(runtime, &mut state, machine, &case.grid);
        if last.as_deref().ok().is_none_or(|text| text == NOTHING) {
            break;
        }
    }
    match last {
        Ok(text) => (text, String::new()),
        Err(RuntimeError::Fault(fault) | RuntimeError::Vetoed { fault: Some(fault), .. }) => {
            (FAULT.into(), format!(": {fault}"))
        }
        Err(error) => (error.to_string(), String::new()),
    }
}

/// Lower numbers to try in place of `number`, the lowest first.
fn lower(number: u32) -> impl Iterator<Item = u32> {
    (0..32).map(move |halvings| number - (number >> halvings)).filter(move |&lower| lower < number)
}

fn smaller(case: &Case) -> Vec<Case> {
    let mut cases: Vec<_> = (1..case.times).map(|times| Case { times, ..case.clone() }).collect();
    for (slot, stack) in case.grid.iter().enumerate().filter_map(|(slot, stack)| Some((slot, stack.as_ref()?))) {
        let counts =
            lower(stack.count.get()).chain([1]).filter_map(NonZeroU32::new).filter(|&count| count < stack.count);
        let keys = stack.data.iter().map(|(key, _)| stack.data.without(key.as_str()));
        let data = keys.chain(lower(stack.data.damage()).map(|damage| stack.data.with_damage(damage)));
        let stacks = counts
            .map(|count| NamedStack { count, ..stack.clone() })
            .chain(data.map(|data| NamedStack { data, ..stack.clone() }));
        for replacement in std::iter::once(None).chain(stacks.map(Some)) {
            let mut case = case.clone();
            case.grid[slot] = replacement;
            cases.push(case);
        }
    }
    cases
}

/// The smallest input that it finds the two to differ on.
pub fn search(
    runtimes: &mut [Runtime; 2],
    source: &Source<'_>,
    machine: &Machine,
    most: usize,
    rng: &mut Rng,
    tried: &mut usize,
) -> Option<Divergence> {
    let catalog = &source.catalogs[0];
    let mut run = |case: &Case| runtimes.each_mut().map(|runtime| outcome(runtime, machine.id(), case));
    let (mut known, mut faults) = (source.examples(machine.id(), rng), 0);
    known.retain(|grid| source.is_shared(grid));
    for _ in 0..most {
        let grid = source.grid(&known, machine.input_slots(), rng);
        let case =
            Case { grid, seed: rng.u64(..1 << 20), times: if rng.u8(..20) == 0 { rng.usize(2..=20) } else { 1 } };
        let [old, new] = run(&case);
        *tried += 1;
        if old.0 != new.0 {
            let case = shrink(case, smaller, |case| matches!(run(case), [old, new] if old.0 != new.0));
            let slots = describe(
                case.grid
                    .iter()
                    .map(|slot| slot.as_ref().map(|stack| show::stack(catalog, &catalog.resolve_stack(stack)))),
            );
            let again = if case.times > 1 { format!(", at craft {}", case.times) } else { String::new() };
            let input = (
                format!("on {slots}{again}, with seed {}", case.seed),
                json!({ "grid": case.grid, "seed": case.seed, "times": case.times }),
            );
            return Some(Divergence {
                subject: machine.id().to_string(),
                input,
                outcomes: run(&case).map(|(text, detail)| text + &detail),
            });
        }
        faults += usize::from(old.0 == FAULT);
        if faults == MOST_FAULTS {
            break;
        }
        // What makes it craft is worth varying.
        if old.0 != NOTHING && old.0 != FAULT && known.len() < MOST_KNOWN {
            known.push(case.grid);
        }
    }
    None
}
