//! Runs one machine on the same inputs and random streams under both mods.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use craftbox::{Id, Machine, NamedStack, Quantity, Runtime, RuntimeError, State, Stop, TankLevel};
use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::findings::{Finding, Likeness, Outcome, is_news, shrink};
use super::inputs::{Grid, Source};
use super::renames::Renames;
use super::supplies;
use crate::faults::{FaultCounts, fault_behind};
use crate::show;
use crate::supplies::Supply;
use crate::trial::Trial;

/// Restarts are slow, so a machine on which both fault this often is not tried further.
const MOST_FAULTS: usize = 300;
const MOST_KNOWN: usize = 500;
/// How many ticks one case may wait for its jobs.
const MOST_TICKS: u64 = 5000;

#[derive(Clone)]
struct Case {
    grid: Grid,
    supplies: Vec<Supply>,
    /// Whether the machine has tanks or slot groups, in either version.
    is_equipped: bool,
    seed: u64,
    /// How often the machine gets this grid. More than once shows what it keeps in storage.
    times: usize,
}

/// What a craft did, for comparing and for people.
type Craft = (Json, String);

/// How much of each thing the tanks hold more in `after` than in `before`. Which tank it is makes no difference.
fn gains(before: &[TankLevel], after: &[TankLevel]) -> Vec<Quantity> {
    let mut gains: Vec<Quantity> = Vec::new();
    for (earlier, later) in before.iter().zip(after) {
        let Some(held) = show::held(later) else { continue };
        let gain = held.amount.saturating_sub(if earlier.id == later.id { earlier.amount } else { 0 });
        match gains.iter_mut().find(|other| other.mixes_with(&held)) {
            Some(other) => other.amount = other.amount.saturating_add(gain),
            None if gain > 0 => gains.push(held.with_amount(gain)),
            None => {}
        }
    }
    gains
}

/// Each thing's amount under its id. The keys follow renames, and have no order.
fn by_id(things: &[Quantity]) -> Json {
    let mut kinds = json!({});
    things.iter().for_each(|thing| kinds[thing.id.as_str()][&*thing.kind] = json!(thing.amount));
    kinds
}

/// Runs the job, since only that shows what it draws, gives and burns. `before` are the tanks from before its start.
fn work(runtime: &mut Runtime, trial: &mut Trial<'_>, before: &[TankLevel]) -> Result<Craft, RuntimeError> {
    let catalog = &runtime.catalog().clone();
    let delivered: Vec<_> = trial.run_job(runtime, &[])?.iter().map(|stack| catalog.name_stack(stack)).collect();
    let (after, is_finished) = (trial.tanks(runtime)?, trial.ticks_left().is_none());
    let (drained, filled) = (gains(&after, before), gains(before, &after));
    let groups = runtime.slot_groups(trial.state(), trial.key())?;
    let kept: Vec<_> = groups.iter().flat_map(|(_, slots)| slots).flatten().collect();

    let mut text = String::new();
    for (verb, things) in [("drains", &drained), ("fills", &filled)].into_iter().filter(|(_, it)| !it.is_empty()) {
        text += &format!("; {verb} {}", show::joined(things));
    }
    if !groups.is_empty() {
        let stacks: Vec<_> = delivered.iter().map(|stack| catalog.resolve_stack(stack)).collect();
        text += &format!("; its job delivers {}", show::stacks(catalog, &stacks));
        text += &format!("; its slot groups keep {}", show::stacks(catalog, kept.iter().copied()));
    }
    if !is_finished {
        text += "; its job does not finish";
    }
    let kept: Vec<_> = kept.into_iter().map(|stack| catalog.name_stack(stack)).collect();
    let facts = json!({
        "drained": by_id(&drained), "filled": by_id(&filled), "delivered": delivered, "kept": kept, "finished": is_finished,
    });
    Ok((facts, text))
}

fn craft(runtime: &mut Runtime, trial: &mut Trial<'_>, case: &Case) -> Result<Option<Craft>, RuntimeError> {
    let catalog = &runtime.catalog().clone();
    trial.finish_job(runtime, &[])?;
    trial.restock(runtime, &case.supplies)?;
    let before = trial.tanks(runtime)?;
    let mut inputs: Vec<_> =
        case.grid.iter().map(|slot| slot.as_ref().map(|stack| catalog.resolve_stack(stack))).collect();
    let Some(plan) = trial.plan(runtime, &inputs)? else { return Ok(None) };
    let (made, ticks) = (plan.products().to_vec(), plan.ticks());
    let obstacle = trial.commit(runtime, plan, &mut inputs).err().map(|error| error.to_string());
    // A plan's ticks are those at speed 1.
    let ticks = trial.ticks_left().unwrap_or(ticks.into());
    let mut text = format!("makes {} in {}", show::stacks(catalog, &made), show::counted(ticks as usize, "tick"));
    let left = inputs.iter().map(|slot| slot.as_ref().map(|stack| show::stack(catalog, stack)));
    text += &obstacle.as_ref().map_or_else(|| format!(", and leaves {}", describe(left)), |why| format!(", but {why}"));
    let (work, work_text) = if case.is_equipped { work(runtime, trial, &before)? } else { Craft::default() };
    text += &work_text;

    let (state, mut stored) = (trial.state(), Vec::new());
    for id in catalog.mods().iter().map(craftbox::ModInfo::id) {
        let on_machine = state.machine(trial.key()).into_iter().flat_map(|machine| machine.storage(id));
        let (own, on_machine): (BTreeMap<_, _>, BTreeMap<_, _>) = (state.storage(id).collect(), on_machine.collect());
        if !own.is_empty() || !on_machine.is_empty() {
            text += &format!("; {id} stores {} and {}", json!(own), json!(on_machine));
            stored.push((id, json!([own, on_machine])));
        }
    }
    let made: Vec<_> = made.iter().map(|stack| catalog.name_stack(stack)).collect();
    let left: Vec<_> = inputs.iter().map(|slot| slot.as_ref().map(|stack| catalog.name_stack(stack))).collect();
    let stored: Json = stored.into_iter().collect();
    Ok(Some((
        json!({ "made": made, "ticks": ticks, "obstacle": obstacle, "left": left, "storage": stored, "work": work }),
        text,
    )))
}

fn describe(slots: impl Iterator<Item = Option<String>>) -> String {
    format!("[{}]", slots.map(|slot| slot.unwrap_or_else(|| "_".into())).collect::<Vec<_>>().join(", "))
}

fn last_craft(runtime: &mut Runtime, machine: &Id, case: &Case) -> Result<Option<Craft>, RuntimeError> {
    let catalog = runtime.catalog().clone();
    let machine = catalog.machine(machine.as_str()).ok_or_else(|| RuntimeError::MissingMachine(machine.clone()))?;
    let mut trial = Trial::alone(runtime, State::new(case.seed), machine)?.with_patience(MOST_TICKS);
    for _ in 1..case.times {
        if craft(runtime, &mut trial, case)?.is_none() {
            return Ok(None);
        }
    }
    craft(runtime, &mut trial, case)
}

/// What came of the case's last craft, and whether that made anything.
fn outcome(runtime: &mut Runtime, renames: &Renames, machine: &Id, case: &Case) -> (Outcome, bool) {
    let before = FaultCounts::of(runtime);
    let result = last_craft(runtime, machine, case);
    let has_crafted = matches!(result, Ok(Some(_)));
    let (facts, text) = match result {
        Ok(Some((mut facts, text))) => {
            facts["storage"] = renames.by_mod(&facts["storage"]);
            (facts, text)
        }
        Ok(None) => (Json::Null, "no craft".into()),
        Err(error) if fault_behind(&error).is_some() => (json!({ "fault": true }), String::new()),
        // The wording has amounts, which may differ where neither version crafts, and names without their prefix.
        Err(RuntimeError::Stopped(stop @ (Stop::NoInput(_) | Stop::NoPower(_)))) => {
            (json!(stop.code()), stop.to_string())
        }
        Err(error) => (json!(error.to_string()), error.to_string()),
    };
    (Outcome::new(renames, &facts, text, &before.since(runtime)), has_crafted)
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
    for (place, supply) in case.supplies.iter().enumerate() {
        for replacement in std::iter::once(None).chain(supplies::smaller(supply).into_iter().map(Some)) {
            let mut case = case.clone();
            case.supplies.splice(place..=place, replacement);
            cases.push(case);
        }
    }
    cases
}

fn describe_case(source: &Source<'_>, case: &Case) -> (String, Json) {
    let catalog = &source.catalogs[0];
    let shown = |stack| show::stack(catalog, &catalog.resolve_stack(stack));
    let slots = describe(case.grid.iter().map(|slot| slot.as_ref().map(shown)));
    let again = if case.times > 1 { format!(", at craft {}", case.times) } else { String::new() };
    let mut json = json!({ "grid": case.grid, "seed": case.seed, "times": case.times });
    let mut supplies = String::new();
    if !case.supplies.is_empty() {
        let (tanks, groups): (Vec<_>, Vec<_>) = case.supplies.iter().partition(|supply| supply.is_for_tank());
        let texts = |supplies: Vec<&Supply>| supplies.iter().map(ToString::to_string).collect();
        (json["tanks"], json["slot_groups"]) = (texts(tanks), texts(groups));
        supplies = format!(" and {}", show::joined(&case.supplies));
    }
    (format!("on {slots}{supplies}{again}, with seed {}", case.seed), json)
}

/// The smallest inputs that it finds the two to differ on, or both to fault on.
pub fn search(
    runtimes: &mut [Runtime; 2],
    source: &Source<'_>,
    machine: &Machine,
    most: usize,
    rng: &mut Rng,
    tried: &mut usize,
) -> Vec<Finding> {
    let mut run = |case: &Case| {
        let [(old, has_crafted), (new, _)] =
            runtimes.each_mut().map(|runtime| outcome(runtime, source.renames, machine.id(), case));
        ([old, new], has_crafted)
    };
    let (mut known, mut found, mut faults) = (source.examples(machine.id(), rng), Vec::new(), 0);
    known.retain(|grid| source.is_shared(grid));
    let mut versions = source.catalogs.iter().filter_map(|catalog| catalog.machine(machine.id().as_str()));
    let is_equipped = versions.any(|machine| !machine.tanks().is_empty() || !machine.slot_groups().is_empty());
    for _ in 0..most {
        let grid = source.grid(&known, machine.input_slots(), rng);
        let supplies = supplies::generate(source, machine.id(), &grid, rng);
        let case = Case {
            grid,
            supplies,
            is_equipped,
            seed: rng.u64(..1 << 20),
            times: if rng.u8(..20) == 0 { rng.usize(2..=20) } else { 1 },
        };
        let (outcomes, has_crafted) = run(&case);
        let likeness = Likeness::of(&outcomes);
        *tried += 1;
        if is_news(&found, likeness) {
            let case = shrink(case.clone(), smaller, |case| Likeness::of(&run(case).0) == likeness);
            // Should a guest keep state in its memory, the case may not show the same again.
            let shrunk = Some(run(&case).0).filter(|shrunk| Likeness::of(shrunk) == likeness);
            found.push(Finding::new(
                machine.id().to_string(),
                describe_case(source, &case),
                shrunk.unwrap_or(outcomes),
            ));
        }
        faults += usize::from(likeness != Likeness::Same);
        if likeness == Likeness::Different || faults == MOST_FAULTS {
            break;
        }
        // What makes it craft is worth varying.
        if has_crafted && known.len() < MOST_KNOWN {
            known.push(case.grid);
        }
    }
    found
}
