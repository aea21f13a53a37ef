//! `expect flint 40% of 10,000 runs of MACHINE on gravel`.

use anyhow::{Context as _, Result, anyhow, ensure};
use craftbox::{Catalog, Fault, Loader, Machine, Position, Runtime, RuntimeError, Stack, World};

use super::Miss;
use super::faults::{Claims, unexpected};
use crate::console::{Console, spot};
use crate::faults::{FaultCounts, fault_behind, fault_in};
use crate::input::first_word;
use crate::stacks::{Pattern, grid, split};
use crate::trial::Trial;

const FORM: &str = "write `expect ITEM 40%, ... of 1,000 runs of MACHINE [at X Y Z] on STACK, ...`";
/// How many ticks one line may wait for its jobs.
const MOST_TICKS: u64 = 10_000_000;
/// How many different faults are kept for the lines that expect them.
const MOST_FAULTS: usize = 1000;
const MOST_RUNS: u32 = 10_000_000;
/// A mod with the right odds is this many standard deviations off for one seed in 16,000.
const DEVIATIONS: f64 = 4.0;
/// Lets 33.3% stand for a third.
const ROUNDING: f64 = 0.0005;

fn rounding(odds: f64) -> f64 {
    ROUNDING.min(odds.min(1.0 - odds) / 2.0)
}

/// With fewer, the margin would reach 0% or 100%, and a machine that never or always gives the item would pass.
fn runs_needed(odds: f64) -> f64 {
    let room = odds.min(1.0 - odds) - rounding(odds);
    if room > 0.0 { (odds * (1.0 - odds) * (DEVIATIONS / room).powi(2)).floor() + 1.0 } else { 1.0 }
}

/// Whether what follows `expect` is odds.
pub fn is_odds(claim: &str) -> bool {
    claim.contains('%')
        && !matches!(first_word(claim).0, "error" | "fault" | "json" | "inventory" | "inputs" | "outputs")
}

/// Such as `2 flint 40%`, with how many runs have given it.
struct Share {
    outcome: String,
    pattern: Pattern,
    odds: f64,
    hits: u32,
}

impl Share {
    fn parse(catalog: &Catalog, text: &str, runs: u32) -> Result<Self> {
        let (outcome, percent) = text.trim_end_matches(['%', ' ']).rsplit_once(' ').context(FORM)?;
        let odds = percent.parse::<f64>().context(FORM)? / 100.0;
        ensure!((0.0..=1.0).contains(&odds), "{percent}% is not from 0% to 100%");
        let needed = runs_needed(odds);
        ensure!(
            f64::from(runs) >= needed,
            "{runs} runs cannot tell {percent}% from never or always; that takes {needed}"
        );
        Ok(Self { outcome: outcome.into(), pattern: Pattern::parse(catalog, outcome)?, odds, hits: 0 })
    }

    fn count(&mut self, products: &[Stack]) {
        let pattern = &self.pattern;
        let made: u64 =
            products.iter().filter(|stack| pattern.covers(stack)).map(|stack| u64::from(stack.count())).sum();
        self.hits += u32::from(if pattern.has_count { made == u64::from(pattern.stack.count()) } else { made > 0 });
    }

    fn miss(&self, runs: u32) -> Option<Miss> {
        let Self { outcome, odds, hits, .. } = self;
        let (seen, spread) = (f64::from(*hits) / f64::from(runs), (odds * (1.0 - odds) / f64::from(runs)).sqrt());
        let margin = DEVIATIONS * spread + rounding(*odds);
        ((seen - odds).abs() > margin).then(|| {
            let expected = format!("{outcome} in {:.1}% of runs, give or take {:.1}", odds * 100.0, margin * 100.0);
            Miss::new(expected, format!("{:.1}%: {hits} of {runs}", seen * 100.0))
        })
    }
}

struct Odds<'a> {
    shares: Vec<Share>,
    runs: u32,
    machine: &'a Machine,
    at: Option<Position>,
    inputs: Vec<Option<Stack>>,
}

fn position(text: &str) -> Option<Position> {
    text.split(' ').map(|word| word.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

impl<'a> Odds<'a> {
    fn parse(catalog: &'a Catalog, claim: &str) -> Result<Self> {
        let claim = claim.split_whitespace().collect::<Vec<_>>().join(" ");
        let parts = claim.split_once("% of ").and_then(|(shares, rest)| {
            Some((shares, rest.split_once(" runs of ").or_else(|| rest.split_once(" run of "))?))
        });
        let (shares, (runs, rest)) = parts.context(FORM)?;
        let (machine, inputs) = rest.split_once(" on ").context(FORM)?;
        let (machine, at) = match machine.split_once(" at ") {
            Some((machine, at)) => (machine, Some(position(at).context(FORM)?)),
            None => (machine, None),
        };
        let runs = runs.replace([',', '_'], "").parse().ok().filter(|runs| (1..=MOST_RUNS).contains(runs));
        let runs: u32 = runs.ok_or_else(|| anyhow!("the runs are a whole number from 1 to {MOST_RUNS}"))?;
        let machine = catalog.parse_machine(machine)?;
        let inputs = grid(catalog, machine, inputs)?;
        let shares = split(shares, ",").into_iter().map(|text| Share::parse(catalog, text, runs));
        Ok(Self { shares: shares.collect::<Result<_>>()?, runs, machine, at, inputs })
    }

    fn run_once(&mut self, runtime: &mut Runtime, trial: &mut Trial<'_>) -> Result<(), RuntimeError> {
        let Some(plan) = trial.plan(runtime, &self.inputs)? else { return Ok(()) };
        self.shares.iter_mut().for_each(|share| share.count(plan.products()));
        trial.commit(runtime, plan, &mut self.inputs.clone())?;
        trial.finish_job(runtime, &[])
    }

    /// A slip that is easy to make: setting up a machine, and then trying a new one.
    fn hint(&self, world: &World) -> Option<String> {
        let placed = world.blocks().find(|block| self.at.is_none() && block.id() == self.machine.id())?;
        let (id, at) = (placed.id(), spot(placed.position()));
        Some(format!("the runs were on a new machine; for the one that is placed, write `{id} at {at}`"))
    }
}

/// The runs are made in a copy of the console's world. Gives the faults that they had, all of which `claims` expect.
pub fn check(claim: &str, console: &Console, loader: &Loader, claims: &Claims<'_>) -> Result<Vec<Fault>, Miss> {
    try_out(claim, console, loader, claims).unwrap_or_else(|error| {
        let expected = if fault_in(&error).is_some() { "the machine to work" } else { "a line that can be checked" };
        Err(Miss::because(expected, &error))
    })
}

fn try_out(claim: &str, console: &Console, loader: &Loader, claims: &Claims<'_>) -> Result<Result<Vec<Fault>, Miss>> {
    let (world, runtime) = (console.world(), &mut loader.load()?);
    runtime.inherit(world.runtime());
    let catalog = &runtime.catalog().clone();
    let mut odds = Odds::parse(catalog, claim)?;

    let (mut counts, mut faults) = (FaultCounts::of(runtime), Vec::new());
    let mut trial =
        Trial::in_copy_of(world, runtime, odds.machine, console.actor(), odds.at)?.with_patience(MOST_TICKS);
    trial.finish_job(runtime, &[])?;
    for _ in 0..odds.runs {
        // A run that ends in an expected fault gives nothing.
        if let Err(error) = odds.run_once(runtime, &mut trial)
            && !fault_behind(&error).is_some_and(|fault| claims.name(catalog, fault))
        {
            return Err(error.into());
        }
        for fault in counts.since(runtime) {
            if !claims.name(catalog, &fault) {
                return Ok(Err(unexpected(&fault)));
            }
            if faults.len() < MOST_FAULTS && !faults.contains(&fault) {
                faults.push(fault);
            }
        }
        counts = FaultCounts::of(runtime);
    }
    Ok(match odds.shares.iter().find_map(|share| share.miss(odds.runs)) {
        Some(miss) => Err(Miss { help: odds.hint(world), ..miss }),
        None => Ok(faults),
    })
}
