//! `expect flint 40% of 10,000 runs of MACHINE on gravel`.

use anyhow::{Context as _, Result, anyhow, ensure};
use craftbox::{Context, Loader, State, WorldError};

use super::Miss;
use super::stacks::{Pattern, split};
use crate::trial::{KEY, make_ready};

const FORM: &str = "write `expect ITEM 40%, ... of 1,000 runs of MACHINE on STACK, ...`";
const MOST_RUNS: u32 = 10_000_000;
/// A mod with the right odds is this many standard deviations off for one seed in 16,000.
const DEVIATIONS: f64 = 4.0;
/// Lets 33.3% stand for a third.
const ROUNDING: f64 = 0.0005;

/// The runs are made on a machine of their own, in a world of their own.
pub fn check(claim: &str, loader: &Loader, seed: u64) -> Result<Option<Miss>> {
    let claim = claim.split_whitespace().collect::<Vec<_>>().join(" ");
    let parts = claim.split_once("% of ").and_then(|(shares, rest)| Some((shares, rest.split_once(" runs of ")?)));
    let (shares, (runs, rest)) = parts.context(FORM)?;
    let (machine, inputs) = rest.split_once(" on ").context(FORM)?;
    let runs = runs.replace([',', '_'], "").parse().ok().filter(|runs| (1..=MOST_RUNS).contains(runs));
    let runs: u32 = runs.ok_or_else(|| anyhow!("the runs are a whole number from 1 to {MOST_RUNS}"))?;

    let mut runtime = loader.load()?;
    let catalog = &runtime.catalog().clone();
    let machine = catalog.parse_machine(machine)?;
    let slot = |text| (text != "_").then(|| Pattern::parse(catalog, text).map(|pattern| pattern.stack)).transpose();
    let mut inputs = split(inputs).into_iter().map(slot).collect::<Result<Vec<_>>>()?;
    inputs.resize(inputs.len().max(machine.input_slots()), None);
    let share = |part: &str| {
        let (outcome, percent) = part.trim_end_matches(['%', ' ']).rsplit_once(' ').context(FORM)?;
        let odds = percent.parse::<f64>().context(FORM)? / 100.0;
        ensure!((0.0..=1.0).contains(&odds), "{percent}% is not from 0% to 100%");
        Ok((outcome.to_owned(), Pattern::parse(catalog, outcome)?, odds, 0u32))
    };
    let mut shares = split(shares).into_iter().map(share).collect::<Result<Vec<_>>>()?;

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
        let margin = if spread > 0.0 { DEVIATIONS * spread + ROUNDING } else { 0.0 };
        ((seen - odds).abs() > margin).then(|| {
            let expected = format!("{outcome} in {:.1}% of runs, give or take {:.1}", odds * 100.0, margin * 100.0);
            Miss::new(expected, format!("{:.1}%: {hits} of {runs}", seen * 100.0))
        })
    }))
}
