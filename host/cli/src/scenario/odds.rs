//! `expect flint 40% of 10,000 runs of MACHINE on gravel`.

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use craftbox::{Catalog, Fault, Loader, Machine, Plan, Position, Quantity, Runtime, RuntimeError, Stack, Stop};

use super::faults::{Claims, unexpected};
use super::{Miss, expect};
use crate::console::{Console, spot};
use crate::faults::{FaultCounts, fault_behind, fault_in, runtime_error};
use crate::input::first_word;
use crate::stacks::{Pattern, grid, split};
use crate::supplies::Supply;
use crate::trial::Trial;

const FORM: &str =
    "write `expect ITEM 40%, ... of 1,000 runs of MACHINE [at X Y Z] on STACK, ... [with AMOUNT ID, ...]`";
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
    claim.contains('%') && !expect::WORDS.contains(&first_word(claim).0)
}

enum Product {
    Item(Pattern),
    /// With whether its amount was given.
    Measured(Quantity, bool),
}

impl Product {
    fn parse(catalog: &Catalog, text: &str) -> Result<Self> {
        let has_amount = first_word(text).0.parse::<u64>().is_ok();
        let measured = |error| Ok(Self::Measured(catalog.parse_quantity(text).map_err(|_| error)?, has_amount));
        Pattern::parse(catalog, text).map(Self::Item).or_else(measured)
    }

    fn is_made_by(&self, plan: &Plan) -> bool {
        let (made, exactly): (u64, _) = match self {
            Self::Item(pattern) => {
                let stacks = plan.products().iter().filter(|stack| pattern.covers(stack));
                let exactly = pattern.has_count.then(|| u64::from(pattern.stack.count()));
                (stacks.map(|stack| u64::from(stack.count())).sum(), exactly)
            }
            Self::Measured(thing, has_amount) => {
                let yields = plan.yields().filter(|(_, made)| made.mixes_with(thing));
                (yields.map(|(_, made)| made.amount).sum(), has_amount.then_some(thing.amount))
            }
        };
        exactly.map_or(made > 0, |exactly| made == exactly)
    }
}

/// Such as `2 flint 40%`, with how many runs have given it.
struct Share {
    outcome: String,
    product: Product,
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
        Ok(Self { outcome: outcome.into(), product: Product::parse(catalog, outcome)?, odds, hits: 0 })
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
    /// What the tanks and slot groups hold at the start of each run.
    stock: Vec<Supply>,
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
        let parts = split(rest, " with ");
        let (rest, supplies) = match parts[..] {
            [rest] => (rest, Vec::new()),
            [rest, supplies] => (rest, split(supplies, ",")),
            _ => bail!(FORM),
        };
        let (machine, inputs) =
            rest.split_once(" on ").or((!supplies.is_empty()).then_some((rest, ""))).context(FORM)?;
        let (machine, at) = match machine.split_once(" at ") {
            Some((machine, at)) => (machine, Some(position(at).context(FORM)?)),
            None => (machine, None),
        };
        let runs = runs.replace([',', '_'], "").parse().ok().filter(|runs| (1..=MOST_RUNS).contains(runs));
        let runs: u32 = runs.ok_or_else(|| anyhow!("the runs are a whole number from 1 to {MOST_RUNS}"))?;
        let machine = catalog.parse_machine(machine)?;
        let inputs = grid(catalog, machine, inputs)?;
        let shares = split(shares, ",").into_iter().map(|text| Share::parse(catalog, text, runs));
        let stock = supplies.into_iter().map(|text| Supply::parse(catalog, machine, text)).collect::<Result<_>>()?;
        Ok(Self { shares: shares.collect::<Result<_>>()?, runs, machine, at, inputs, stock })
    }

    /// What the line names takes the place of what the machine has: of all its tanks, or of all its slot groups.
    fn set_up(&mut self, runtime: &mut Runtime, trial: &mut Trial<'_>) -> Result<()> {
        let mut own = trial.stock(runtime)?;
        trial.finish_job(runtime, &own)?;
        own.retain(|held| self.stock.iter().all(|named| named.is_for_tank() != held.is_for_tank()));
        trial.restock(runtime, &own)?;
        trial.supply(runtime, &self.stock)?;
        self.stock = trial.stock(runtime)?;
        Ok(())
    }

    fn run_once(&mut self, runtime: &mut Runtime, trial: &mut Trial<'_>) -> Result<(), RuntimeError> {
        trial.restock(runtime, &self.stock)?;
        let Some(plan) = trial.plan(runtime, &self.inputs)? else { return Ok(()) };
        self.shares.iter_mut().for_each(|share| share.hits += u32::from(share.product.is_made_by(&plan)));
        trial.commit(runtime, plan, &mut self.inputs.clone())?;
        trial.finish_job(runtime, &self.stock)
    }
}

/// The runs are made in a copy of the console's world. Gives the faults that they had, all of which `claims` expect.
pub fn check(claim: &str, console: &Console, loader: &Loader, claims: &Claims<'_>) -> Result<Vec<Fault>, Miss> {
    try_out(claim, None, console, loader, claims).unwrap_or_else(|error| {
        if let Some(RuntimeError::Stopped(stop)) = runtime_error(&error) {
            let lacks = matches!(stop, Stop::NoInput(_) | Stop::NoPower(_) | Stop::NoTool(_));
            let help = lacks.then(|| "end the line with its supplies, as in `with 100 water, fuel=coal`".into());
            return Err(Miss { help, ..Miss::because("the machine to work", &error) });
        }
        let expected = if fault_in(&error).is_some() { "the machine to work" } else { "a line that can be checked" };
        Err(Miss::because(expected, &error))
    })
}

/// `at` stands in for a position that the line does not give.
fn try_out(
    claim: &str,
    at: Option<Position>,
    console: &Console,
    loader: &Loader,
    claims: &Claims<'_>,
) -> Result<Result<Vec<Fault>, Miss>> {
    let (world, runtime) = (console.world(), &mut loader.load()?);
    runtime.inherit(world.runtime());
    let catalog = &runtime.catalog().clone();
    let mut odds = Odds::parse(catalog, claim)?;
    odds.at = odds.at.or(at);

    let (mut counts, mut faults) = (FaultCounts::of(runtime), Vec::new());
    let mut trial =
        Trial::in_copy_of(world, runtime, odds.machine, console.actor(), odds.at)?.with_patience(MOST_TICKS);
    odds.set_up(runtime, &mut trial)?;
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
    let Some(miss) = odds.shares.iter().find_map(|share| share.miss(odds.runs)) else { return Ok(Ok(faults)) };

    // A slip that is easy to make: setting up a machine, and then trying a new one.
    let id = odds.machine.id();
    let placed = world.blocks().find(|block| odds.at.is_none() && block.id() == id).map(|block| block.position());
    let meant = placed.filter(|&at| matches!(try_out(claim, Some(at), console, loader, claims), Ok(Ok(_))));
    let help = meant
        .map(|at| format!("the runs were on a new machine; for the one that is placed, write `{id} at {}`", spot(at)));
    Ok(Err(Miss { help, ..miss }))
}
