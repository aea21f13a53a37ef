//! `expect flint 40% of 10,000 runs of MACHINE on gravel`.

use anyhow::{Context as _, Result, anyhow, ensure};
use craftbox::{Context, Loader, State, WorldError};

use super::Miss;
use crate::stacks::{Pattern, grid, split};
use crate::trial::{KEY, make_ready};

const FORM: &str = "write `expect ITEM 40%, ... of 1,000 runs of MACHINE on STACK, ...`";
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

/// The runs are made on a machine of their own, in a world of their own.
pub fn check(claim: &str, loader: &Loader, seed: u64) -> Result<Option<Miss>> {
    let claim = claim.split_whitespace().collect::<Vec<_>>().join(" ");
    let parts = claim.split_once("% of ").and_then(|(shares, rest)| {
        Some((shares, rest.split_once(" runs of ").or_else(|| rest.split_once(" run of "))?))
    });
    let (shares, (runs, rest)) = parts.context(FORM)?;
    let (machine, inputs) = rest.split_once(" on ").context(FORM)?;
    let runs = runs.replace([',', '_'], "").parse().ok().filter(|runs| (1..=MOST_RUNS).contains(runs));
    let runs: u32 = runs.ok_or_else(|| anyhow!("the runs are a whole number from 1 to {MOST_RUNS}"))?;

    let mut runtime = loader.load()?;
    let catalog = &runtime.catalog().clone();
    let machine = catalog.parse_machine(machine)?;
    let inputs = grid(catalog, machine, inputs)?;
    let share = |part: &str| {
        let (outcome, percent) = part.trim_end_matches(['%', ' ']).rsplit_once(' ').context(FORM)?;
        let odds = percent.parse::<f64>().context(FORM)? / 100.0;
        ensure!((0.0..=1.0).contains(&odds), "{percent}% is not from 0% to 100%");
        let needed = runs_needed(odds);
        ensure!(
            f64::from(runs) >= needed,
            "{runs} runs cannot tell {percent}% from never or always; that takes {needed}"
        );
        Ok((outcome.to_owned(), Pattern::parse(catalog, outcome)?, odds, 0u32))
    };
    let mut shares = split(shares, ",").into_iter().map(share).collect::<Result<Vec<_>>>()?;

    let mut state = State::new(seed);
    for _ in 0..runs {
        make_ready(&mut state, machine)?;
        let Some(plan) = runtime.plan(&state, &KEY, &inputs, &Context::new()).map_err(WorldError::from)? else {
            continue;
        };
        for (_, pattern, _, hits) in &mut shares {
            let made: u64 = plan
                .products()
                .iter()
                .filter(|stack| pattern.covers(stack))
                .map(|stack| u64::from(stack.count()))
                .sum();
            *hits += u32::from(if pattern.has_count { made == u64::from(pattern.stack.count()) } else { made > 0 });
        }
        runtime.commit(&mut state, plan, &mut inputs.clone(), &mut vec![None; machine.output_slots()])?;
    }

    Ok(shares.iter().find_map(|(outcome, _, odds, hits)| {
        let (seen, spread) = (f64::from(*hits) / f64::from(runs), (odds * (1.0 - odds) / f64::from(runs)).sqrt());
        let margin = DEVIATIONS * spread + rounding(*odds);
        ((seen - odds).abs() > margin).then(|| {
            let expected = format!("{outcome} in {:.1}% of runs, give or take {:.1}", odds * 100.0, margin * 100.0);
            Miss::new(expected, format!("{:.1}%: {hits} of {runs}", seen * 100.0))
        })
    }))
}
