//! The file's recipes, with their ids looked up and their amounts made whole.

use super::format::{Amounts, Data, Recipe};
use super::gaps::Gap;
use super::number::{NOISE, common_factor, count};
use super::reader::Reader;
use super::things::Things;
use super::workers::Workers;
use crate::source::definitions::Name;
use crate::value::{HashSet, MAX_COUNT, quoted};

/// On each side. An unordered recipe has no more ingredients than this.
const MAX_SLOTS: u64 = 128;
/// Each output may need a second for its odds.
const MAX_THINGS: usize = 128;
/// On each side, so that a machine's tanks stay within their limit.
const MAX_FLUIDS: usize = 30;
/// Fluids come in far larger amounts than items, and their tanks must hold many crafts.
const MAX_FLUID_AMOUNT: f64 = 1e12;
/// A larger batch would make a craft too long, so from here on a small error is the better deal.
const MAX_EXACT_BATCH: u32 = 100;
const MAX_BATCH: u32 = 10_000;
const BATCH_TOLERANCE: f64 = 0.005;

/// One batch of a recipe. Things are given by their places.
pub(super) struct Craft<'a> {
    pub json: &'a Recipe<'a>,
    pub name: Name,
    /// How many of the file's crafts it is.
    pub batch: u32,
    pub seconds: f64,
    pub inputs: Vec<(usize, u64)>,
    /// An item's amount is an expected value.
    pub outputs: Vec<(usize, f64)>,
    /// Sorted.
    pub producers: Vec<usize>,
    pub is_guide_only: bool,
}

impl Craft<'_> {
    pub fn input_slots(&self, things: &Things<'_>) -> u64 {
        self.inputs.iter().filter_map(|&(thing, amount)| Some(amount.div_ceil(things[thing].stack?))).sum()
    }

    pub fn output_slots(&self, things: &Things<'_>) -> u64 {
        let slots = |&(thing, amount): &(usize, f64)| Some((amount.ceil() as u64).div_ceil(things[thing].stack?));
        self.outputs.iter().filter_map(slots).sum()
    }
}

fn look_up(
    amounts: Option<&Amounts<'_>>,
    what: &impl Fn() -> String,
    things: &Things<'_>,
    reader: &mut Reader<'_>,
) -> Option<Vec<(usize, f64)>> {
    let mut found = Vec::new();
    for (id, amount) in amounts.iter().flat_map(|amounts| &amounts.0) {
        let thing = things.require(id, what, reader)?;
        if amount.0 < 0.0 {
            let cause = format!("the amount of {} cannot be {}", quoted(id), amount.0);
            reader.skip(&what(), "bad-value", id, &cause).remedy("write a number from 0 up");
            return None;
        }
        found.extend((amount.0 > 0.0).then_some((thing, amount.0)));
    }
    Some(found)
}

/// Why one side of a recipe is too large.
fn excess(side: &[(usize, f64)], batch: f64, things: &Things<'_>) -> Option<String> {
    if side.len() > MAX_THINGS || side.iter().filter(|&&(thing, _)| things[thing].is_fluid()).count() > MAX_FLUIDS {
        return Some(format!("it has more than {MAX_THINGS} things, or {MAX_FLUIDS} fluids, on one side"));
    }
    let most = |thing: usize| if things[thing].is_fluid() { MAX_FLUID_AMOUNT } else { MAX_COUNT.into() };
    let &(thing, _) = side.iter().find(|&&(thing, amount)| amount * batch > most(thing))?;
    Some(format!("it has more than {} of `{}`", most(thing), things[thing].name.text))
}

fn craft<'a>(
    json: &'a Recipe<'a>,
    name: Name,
    things: &Things<'_>,
    workers: &Workers<'_>,
    reader: &mut Reader<'_>,
) -> Option<Craft<'a>> {
    let what = || format!("the recipe `{}`", name.text);
    let inputs = look_up(json.inputs.as_ref(), &what, things, reader)?;
    let outputs = match &json.out {
        Some(out) => look_up(Some(out), &what, things, reader)?,
        None => vec![(things.require(&json.id, what, reader)?, 1.0)],
    };
    let producers: Option<Vec<_>> = json.producers.all().iter().map(|id| things.require(id, what, reader)).collect();
    let mut producers = producers?;
    producers.retain(|producer| workers.contains_key(producer));
    producers.sort_unstable();
    producers.dedup();

    // Only an item that comes out can be left to chance.
    let exact = inputs.iter().chain(outputs.iter().filter(|&&(thing, _)| things[thing].is_fluid()));
    let exact: Vec<_> = exact.map(|&(_, amount)| amount).take(2 * MAX_THINGS).collect();
    let exact_batch = common_factor(&exact, MAX_EXACT_BATCH, NOISE);
    let batch = exact_batch.or_else(|| common_factor(&exact, MAX_BATCH, BATCH_TOLERANCE)).unwrap_or(1);
    let times = f64::from(batch);
    let bad_time = (json.time.0 < 0.0).then(|| format!("its time cannot be {}", json.time.0));
    if let Some(cause) = bad_time.or_else(|| excess(&inputs, times, things)).or_else(|| excess(&outputs, times, things))
    {
        reader.skip(&what(), "bad-value", &json.id, &cause).remedy("correct it, or divide the recipe into several");
        return None;
    }
    reader.gaps.add_if(producers.is_empty(), Gap::NoProducer, &name);
    reader.gaps.add_if(exact_batch.is_none(), Gap::RoundedAmount, &name);
    reader.gaps.add_if(batch > 1, Gap::Batched, &name);
    Some(Craft {
        json,
        name,
        batch,
        seconds: json.time.0 * times,
        inputs: inputs.into_iter().map(|(thing, amount)| (thing, count(amount * times))).collect(),
        outputs: outputs.into_iter().map(|(thing, amount)| (thing, amount * times)).collect(),
        producers,
        is_guide_only: false,
    })
}

/// A `burn` recipe has amounts of 0, and stands for a machine burning its fuel. Here it takes one fuel to its spent
/// form. Only a machine that has no other work runs it, as a reactor does: a furnace would waste its coal.
fn settle_burning(crafts: &mut [Craft<'_>], things: &Things<'_>, workers: &Workers<'_>, reader: &mut Reader<'_>) {
    let (burning, others): (Vec<_>, Vec<_>) = crafts.iter_mut().partition(|craft| craft.json.has_flag("burn"));
    let busy: HashSet<_> = others.iter().flat_map(|craft| &craft.producers).collect();
    let first = |amounts: &Option<Amounts<'_>>| things.place(&amounts.as_ref()?.0.first()?.0);
    for craft in burning.into_iter().filter(|craft| craft.inputs.is_empty()) {
        let Some(fuel) = first(&craft.json.inputs) else { continue };
        craft.inputs = vec![(fuel, 1)];
        craft.outputs = Vec::from_iter(first(&craft.json.out).map(|spent| (spent, 1.0)));
        let kilojoules = things[fuel].json.fuel.as_ref().map_or(0.0, |fuel| fuel.value.0 * 1000.0);
        let seconds = |producer: &usize| kilojoules / workers[producer].usage * workers[producer].speed;
        let is_free = |producer: &usize| !busy.contains(producer) && workers[producer].usage > 0.0 && kilojoules > 0.0;
        let free: Vec<_> = craft.producers.iter().copied().filter(is_free).collect();
        craft.is_guide_only = free.is_empty();
        if let Some(producer) = free.first() {
            craft.seconds = seconds(producer);
            reader.gaps.add_if(free.iter().any(|other| seconds(other) != craft.seconds), Gap::UnevenUsage, &craft.name);
            craft.producers = free;
        }
        reader.gaps.add_if(craft.is_guide_only, Gap::BurnOnlyListed, &craft.name);
    }
}

/// An input above its item's stack takes several slots. Only if even those are too few does the stack grow.
fn raise_stacks(crafts: &[Craft<'_>], things: &mut Things<'_>, reader: &mut Reader<'_>) {
    let mut raised = HashSet::default();
    for craft in crafts {
        let inputs = (craft.input_slots(things) > MAX_SLOTS).then(|| craft.inputs.clone());
        let outputs = craft.outputs.iter().map(|&(thing, amount)| (thing, amount.ceil() as u64));
        let outputs = (craft.output_slots(things) > MAX_SLOTS).then(|| outputs.collect());
        for side in inputs.into_iter().chain(outputs) {
            for &(place, amount) in &side {
                let (thing, least) = (&mut things.all[place], amount.div_ceil(MAX_SLOTS / side.len() as u64));
                if thing.stack.is_some_and(|stack| stack < least) {
                    thing.stack = Some(least);
                    reader.gaps.add_if(
                        thing.json.stack.is_some() && raised.insert(place),
                        Gap::RaisedStack,
                        &thing.name,
                    );
                }
            }
        }
    }
}

pub(super) fn read<'a>(
    data: &'a Data<'a>,
    things: &mut Things<'_>,
    workers: &Workers<'_>,
    reader: &mut Reader<'_>,
) -> Vec<Craft<'a>> {
    let names = reader.names(&data.recipes.iter().map(|recipe| &recipe.id).collect::<Vec<_>>());
    let mut crafts: Vec<_> =
        data.recipes.iter().zip(names).filter_map(|(json, name)| craft(json, name, things, workers, reader)).collect();
    settle_burning(&mut crafts, things, workers, reader);
    raise_stacks(&crafts, things, reader);
    crafts
}
