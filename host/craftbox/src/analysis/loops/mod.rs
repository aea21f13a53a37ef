//! Finds loops of recipes that give back all that they take, and more.
//!
//! A loop is a number of crafts of each recipe after which there is no less of anything and more of
//! something: a linear program. Solving one takes far more than linear time, so the solver gets only
//! what is left after splitting the pack into parts, shrinking those, and trying to price them.

mod economy;
mod mixes;
mod net;
mod parts;
mod prices;
mod shrink;
mod solver;
mod stocks;
mod story;
mod supplies;

use super::Workshops;
use super::budget::Budget;
use super::finding::Finding;
use crate::catalog::{Catalog, Ingredient, Recipe};
use crate::value::Usage;
use economy::{Economy, Step};
use mixes::{Mixes, Round};
use prices::Pricing;

const SEARCH: &str = "item loops";
const MAX_LOOPS_IN_PART: usize = 20;
/// Up to this many steps, the solver is as quick as any preparation.
const SMALL_PART: usize = 32;

/// Whether it is plainly meant to make something of nothing, as a solar panel's or a pump's recipe is.
fn is_source(recipe: &Recipe) -> bool {
    let only_holds = |each: &Ingredient| each.usage() == Usage::Keep && recipe.outputs().is_empty();
    recipe.needs().is_empty() && recipe.draws().is_empty() && recipe.ingredients().iter().all(only_holds)
}

/// `recipes` are those that can be crafted, and processors' odds.
pub(super) fn find<'a>(
    catalog: &'a Catalog,
    workshops: &Workshops<'a>,
    mut recipes: Vec<&'a Recipe>,
) -> Vec<Finding<'a>> {
    recipes.retain(|recipe| !is_source(recipe));
    recipes.sort_by_key(|recipe| recipe.id());
    let mut budget = Budget::for_pack(catalog);
    let Some(economy) = Economy::new(catalog, workshops, &recipes, &mut budget) else {
        return vec![Finding::incomplete(SEARCH, "the ingredients accept too many different items")];
    };
    let mut search = Search { catalog, economy: &economy, budget, findings: Vec::new() };
    for step in economy.steps.iter().filter(|step| step.net.takes().next().is_none()) {
        search.findings.extend(story::tell(catalog, &economy, &[(step, 1.0)], &mut search.budget));
    }

    let all = (0..economy.steps.len()).collect();
    let mut parts = parts::split(all, |step| &economy.steps[step].net, &mut search.budget);
    // So that a part which uses up the budget does not hide the loops of the others.
    parts.sort_by_key(Vec::len);
    let mut unfinished = Vec::new();
    for part in parts {
        let steps: Vec<_> = part.into_iter().map(|step| &economy.steps[step]).collect();
        if !search.exhaust(&steps) {
            unfinished.extend(steps.iter().find_map(|step| step.recipe).map(Recipe::id));
        }
    }

    let mut findings = search.findings;
    findings.sort_by(|a, b| a.subjects().cmp(b.subjects()));
    // The same recipes may make a loop in several machines.
    findings.dedup_by(|a, b| a.subjects() == b.subjects());
    if !unfinished.is_empty() {
        let names = super::finding::listed(unfinished.iter().map(|id| format!("`{id}`")));
        let cause = format!("there may be more among the recipes that feed and are fed by {names}");
        findings.push(Finding::incomplete(SEARCH, &cause).about(unfinished));
    }
    findings
}

struct Search<'a, 'e> {
    catalog: &'a Catalog,
    economy: &'e Economy<'a>,
    budget: Budget,
    findings: Vec<Finding<'a>>,
}

impl<'a> Search<'a, '_> {
    /// Reports the loops among steps that feed each other, and says whether those are all.
    fn exhaust(&mut self, steps: &[&Step<'a>]) -> bool {
        let mut mixes = Mixes::of(steps.iter().map(|step| step.net.clone()));
        let mut open = vec![(0..steps.len()).collect::<Vec<_>>()];
        if steps.len() > SMALL_PART {
            let left = shrink::shrink(&mut mixes, self.economy, &mut self.budget);
            let (free, rest): (Vec<_>, _) = left.into_iter().partition(|&mix| mixes.net(mix).takes().next().is_none());
            open = parts::split(rest, |mix| mixes.net(mix), &mut self.budget);
            open.extend(free.into_iter().map(|mix| vec![mix]));
        }

        let (mut found, mut is_complete) = (0, true);
        while let Some(mut part) = open.pop() {
            part.retain(|&mix| !mixes.is_banned(mix));
            let Some(round) = self.loop_in(&mixes, &part) else {
                is_complete = false;
                continue;
            };
            if round.is_empty() {
                continue;
            }
            if found == MAX_LOOPS_IN_PART {
                return false;
            }
            found += 1;
            self.budget.charge(mixes.len());
            let round = mixes.steps_of(&round);
            let crafts: Vec<_> = round.iter().map(|&(step, times)| (steps[step], times)).collect();
            self.findings.extend(story::tell(self.catalog, self.economy, &crafts, &mut self.budget));

            // Without its newest recipe, the likeliest to be at fault, another loop can show.
            let age = |&step: &usize| self.catalog.0.recipes.place(steps[step].recipe?.id().as_str());
            mixes.ban(round.iter().map(|&(step, _)| step).max_by_key(age).unwrap_or_default());
            part.retain(|&mix| !mixes.is_banned(mix));
            open.extend(parts::split(part, |mix| mixes.net(mix), &mut self.budget));
        }
        is_complete
    }

    /// Empty if there is no loop, and `None` if that could not be learned.
    fn loop_in(&mut self, mixes: &Mixes, part: &[usize]) -> Option<Round> {
        if let [only] = *part
            && mixes.net(only).takes().next().is_none()
        {
            return Some(vec![(only, 1.0)]);
        }
        let Pricing::Suspects(suspects) = prices::settle(mixes, part, &mut self.budget)? else {
            return Some(Round::new());
        };
        if part.len() > SMALL_PART {
            // Where the whole is too large for the solver, these may still show a loop.
            let simple = part.iter().copied().filter(|&mix| mixes.net(mix).takes().count() == 1).collect();
            let likely = [suspects, simple].map(|some| parts::split(some, |mix| mixes.net(mix), &mut self.budget));
            for few in likely.into_iter().flatten().filter(|few| few.len() < part.len()) {
                let round = solver::solve(mixes, &few, self.economy, &mut self.budget);
                if round.as_ref().is_some_and(|round| !round.is_empty()) {
                    return round;
                }
            }
        }
        solver::solve(mixes, part, self.economy, &mut self.budget)
    }
}
