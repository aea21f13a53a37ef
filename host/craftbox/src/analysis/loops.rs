//! Finds loops of recipes that give back all that they take, and more.
//!
//! A loop is a number of crafts of each recipe after which there is no less of anything and more of
//! something: a linear program. It can only lie within one strongly connected part of the graph of
//! what feeds what, so it is solved for each such part.

use microlp::{ComparisonOp, OptimizationDirection, Problem};
use petgraph::graph::{DiGraph, NodeIndex};

use super::Workshops;
use super::finding::{Finding, listed};
use crate::catalog::{Catalog, Choice, Ingredient, Recipe};
use crate::value::{Data, HashMap, ItemId, Usage};

/// The largest part that is solved, in recipes and uses of an item.
const MAX_PART: usize = 10_000;
const MAX_LOOPS_IN_PART: usize = 20;
/// How often parts are split again, once what they cannot feed is taken out.
const MAX_ROUNDS: usize = 32;
/// Less than this is the solver's rounding.
const NOTHING: f64 = 1e-6;

/// A kind of stack, or a pile of stacks that will do for an ingredient.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Good<'a> {
    Stack(ItemId, Data),
    /// The flag says whether they are used up, and so leave remainders.
    Pile(*const Choice, &'a Data, bool),
}

/// A craft, or the putting of one stack onto a pile. Amounts are averages, by the good's number.
#[derive(Clone)]
struct Step<'a> {
    recipe: Option<&'a Recipe>,
    takes: Vec<(usize, f64)>,
    gives: Vec<(usize, f64)>,
}

#[derive(Default)]
struct Economy<'a> {
    goods: Vec<Good<'a>>,
    numbers: HashMap<Good<'a>, usize>,
    steps: Vec<Step<'a>>,
}

pub(super) fn find<'a>(catalog: &'a Catalog, workshops: &Workshops<'a>) -> Vec<Finding<'a>> {
    let mut recipes: Vec<_> = catalog.recipes().iter().filter(|recipe| workshops.can_craft(catalog, recipe)).collect();
    recipes.sort_by_key(|recipe| recipe.id());
    let mut economy = Economy::new(catalog, &recipes);
    let (free, steps): (Vec<_>, _) =
        std::mem::take(&mut economy.steps).into_iter().partition(|step| step.takes.is_empty());
    let mut findings: Vec<_> = free.iter().filter_map(|step| economy.describe(catalog, &[(step, 1.0)])).collect();

    let mut parts = split(steps);
    while let Some(mut part) = parts.pop() {
        if part.len() > MAX_PART {
            let size = part.iter().filter(|step| step.recipe.is_some()).count();
            let what =
                format!("{size} recipes feed each other; only those that use up one thing were searched for loops");
            findings.push(Finding::incomplete(what));
            part.retain(|step| step.takes.iter().all(|take| take.0 == step.takes[0].0));
            parts.extend(split(part).into_iter().filter(|part| part.len() <= MAX_PART));
            continue;
        }
        for found in 0.. {
            let round = match solve(&part) {
                Ok(round) if round.is_empty() => break,
                Ok(round) if found < MAX_LOOPS_IN_PART => round,
                _ => {
                    let first = part.iter().find_map(|step| step.recipe).map(Recipe::id);
                    let what = format!("there may be more loops around `{}`", first.map_or("", |id| id.as_str()));
                    findings.push(Finding::incomplete(what).about(first));
                    break;
                }
            };
            findings.extend(
                economy.describe(catalog, &round.iter().map(|&(step, times)| (&part[step], times)).collect::<Vec<_>>()),
            );
            // Without its newest recipe, the likeliest to be at fault, another loop can show.
            let age =
                |&step: &usize| part[step].recipe.and_then(|recipe| catalog.0.recipes.place(recipe.id().as_str()));
            part.remove(round.iter().map(|&(step, _)| step).max_by_key(age).unwrap_or_default());
        }
    }
    findings.sort_by(|a, b| a.subjects().cmp(b.subjects()));
    findings
}

impl<'a> Economy<'a> {
    fn number(&mut self, good: Good<'a>) -> usize {
        *self.numbers.entry(good.clone()).or_insert_with(|| {
            self.goods.push(good);
            self.goods.len() - 1
        })
    }

    fn new(catalog: &'a Catalog, recipes: &[&'a Recipe]) -> Self {
        let mut economy = Self::default();
        for &recipe in recipes {
            let mut gives = Vec::new();
            for output in recipe.outputs().iter().filter(|output| output.chance() > 0.0) {
                let total: f64 = output.choices().iter().map(|&(weight, _)| f64::from(weight)).sum();
                for (weight, stack) in output.choices() {
                    let amount = output.chance() * f64::from(*weight) / total * f64::from(stack.count());
                    gives.push((economy.number(Good::Stack(stack.item(), stack.data().clone())), amount));
                }
            }
            economy.steps.push(Step { recipe: Some(recipe), takes: Vec::new(), gives });
        }
        for remainder in catalog.items().iter().filter_map(|item| item.remainder()) {
            economy.number(Good::Stack(remainder, Data::new()));
        }
        let mut made = HashMap::<_, Vec<_>>::default();
        for (number, good) in economy.goods.iter().enumerate() {
            if let Good::Stack(item, data) = good {
                made.entry(*item).or_default().push((number, data.clone()));
            }
        }
        for (step, recipe) in recipes.iter().enumerate() {
            let takes = recipe.ingredients().iter().filter_map(|each| economy.take(catalog, each, &made)).collect();
            economy.steps[step].takes = takes;
        }
        economy
    }

    /// The pile that an ingredient draws on, and how much; `None` if it is not used up.
    fn take(
        &mut self,
        catalog: &Catalog,
        each: &'a Ingredient,
        made: &HashMap<ItemId, Vec<(usize, Data)>>,
    ) -> Option<(usize, f64)> {
        let is_consumed = each.usage() == Usage::Consume;
        let amount = match each.usage() {
            Usage::Keep => return None,
            Usage::Wear(_) if catalog.usable_items(each).any(|tool| tool.max_damage() == 0) => return None,
            Usage::Wear(wear) => f64::from(wear),
            Usage::Consume => 1.0,
        };
        let known = self.goods.len();
        let pile = self.number(Good::Pile(&*each.choice, each.data(), is_consumed));
        for item in each.items().iter().take_while(|_| pile == known).filter_map(|&item| catalog.item(item)) {
            for (stack, _) in
                made.get(&item.item_id()).into_iter().flatten().filter(|(_, data)| data.contains(each.data()))
            {
                let mut gives = vec![(pile, if is_consumed { 1.0 } else { item.max_damage().into() })];
                let remainder = item.remainder().filter(|_| is_consumed);
                gives.extend(remainder.map(|remainder| (self.number(Good::Stack(remainder, Data::new())), 1.0)));
                self.steps.push(Step { recipe: None, takes: vec![(*stack, 1.0)], gives });
            }
        }
        Some((pile, amount * f64::from(each.count())))
    }

    fn describe(&self, catalog: &Catalog, round: &[(&Step<'a>, f64)]) -> Option<Finding<'a>> {
        let least = round.iter().filter(|(step, _)| step.recipe.is_some()).map(|&(_, times)| times).reduce(f64::min)?;
        let is_whole =
            |scale: &f64| round.iter().all(|(_, times)| (times * scale - (times * scale).round()).abs() < 1e-4);
        let scale = (1..=10_000).map(|times| f64::from(times) / least).find(is_whole).unwrap_or(10_000.0 / least);

        let mut net = HashMap::<usize, f64>::default();
        for (step, times) in round {
            step.changes().for_each(|(good, amount)| *net.entry(good).or_default() += amount * times * scale);
        }
        let mut gains = std::collections::BTreeMap::<_, f64>::new();
        for (&good, &amount) in net.iter().filter(|(_, amount)| **amount > 1e-3) {
            if let Good::Stack(item, _) = self.goods[good] {
                *gains.entry(catalog.item_name(item)).or_default() += amount;
            }
        }
        let gains = listed(gains.iter().map(|(item, amount)| format!("{} {item}", (amount * 1000.0).round() / 1000.0)));
        let steps: Vec<_> =
            in_order(round).filter_map(|(step, times)| Some((step.recipe?, (times * scale).round() as u64))).collect();
        let story: Vec<_> = steps.iter().map(|(recipe, times)| format!("{times} of `{}`", recipe.id())).collect();
        let message = format!("crafting {} yields {gains} from nothing", story.join(", then "));
        let newest =
            steps.iter().map(|&(recipe, _)| recipe).max_by_key(|recipe| catalog.0.recipes.place(recipe.id().as_str()));
        let finding = Finding::new("item-loop", newest, message, "change a count in one of them, or allow the finding");
        let mut finding = finding.about(steps.iter().map(|(recipe, _)| recipe.id()));
        finding.steps = steps;
        (!gains.is_empty()).then_some(finding)
    }
}

impl Step<'_> {
    fn changes(&self) -> impl Iterator<Item = (usize, f64)> {
        self.takes.iter().map(|&(good, amount)| (good, -amount)).chain(self.gives.iter().copied())
    }
}

/// Each step, as far as can be, after one that feeds it.
fn in_order<'r, 's, 'a>(round: &'r [(&'s Step<'a>, f64)]) -> impl Iterator<Item = (&'s Step<'a>, f64)> + 'r {
    let (mut rest, mut last) = (round.to_vec(), None::<&Step<'_>>);
    std::iter::from_fn(move || {
        let is_fed =
            |step: &Step<'_>| last.is_some_and(|last| step.takes.iter().any(|t| last.gives.iter().any(|g| g.0 == t.0)));
        let next = rest.iter().position(|(step, _)| is_fed(step)).unwrap_or(0);
        let next = (next < rest.len()).then(|| rest.remove(next))?;
        last = Some(next.0);
        Some(next)
    })
}

/// The groups of steps that feed each other, and need nothing from outside their group.
fn split(mut steps: Vec<Step<'_>>) -> Vec<Vec<Step<'_>>> {
    for round in 1.. {
        let (mut graph, mut nodes) = (DiGraph::<(), ()>::new(), HashMap::default());
        steps.iter().for_each(|_| _ = graph.add_node(()));
        for (number, step) in steps.iter().enumerate() {
            for (good, amount) in step.changes() {
                let (good, step) = (*nodes.entry(good).or_insert_with(|| graph.add_node(())), NodeIndex::new(number));
                if amount < 0.0 {
                    graph.add_edge(good, step, ())
                } else {
                    graph.add_edge(step, good, ())
                };
            }
        }
        let mut part_of = vec![0; graph.node_count()];
        for (part, members) in petgraph::algo::kosaraju_scc(&graph).into_iter().enumerate() {
            members.into_iter().for_each(|node| part_of[node.index()] = part);
        }
        let before = steps.len();
        let is_fed =
            |(step, part): &(Step<'_>, usize)| step.takes.iter().all(|take| part_of[nodes[&take.0].index()] == *part);
        let mut fed: Vec<_> = steps.into_iter().zip(part_of.iter().copied()).filter(is_fed).collect();
        if fed.len() == before || round == MAX_ROUNDS {
            fed.sort_by_key(|&(_, part)| part);
            return fed
                .chunk_by(|a, b| a.1 == b.1)
                .map(|part| part.iter().map(|(step, _)| step.clone()).collect())
                .collect();
        }
        steps = fed.into_iter().map(|(step, _)| step).collect();
    }
    Vec::new()
}

/// The loop that gains the most for its crafts, as steps and their shares; empty if there is none.
fn solve(part: &[Step<'_>]) -> Result<Vec<(usize, f64)>, ()> {
    // A pile must end as it began, so that every gain is of an item.
    let piles: crate::value::HashSet<_> =
        part.iter().filter(|step| step.recipe.is_none()).map(|step| step.gives[0].0).collect();
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let (mut balances, mut all) = (std::collections::BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for step in part {
        let mut net = std::collections::BTreeMap::<_, f64>::new();
        step.changes().for_each(|(good, amount)| *net.entry(good).or_default() += amount);
        let gain = net.iter().filter(|(good, _)| !piles.contains(*good)).map(|(_, amount)| amount).sum();
        let times = problem.add_var(gain, (0.0, f64::INFINITY));
        net.into_iter().for_each(|(good, amount)| balances.entry(good).or_default().push((times, amount)));
        all.push((times, 1.0));
    }
    for (good, balance) in balances {
        problem.add_constraint(balance, if piles.contains(&good) { ComparisonOp::Eq } else { ComparisonOp::Ge }, 0.0);
    }
    // Large, so that a long loop's gain stands clear of the rounding.
    problem.add_constraint(&all, ComparisonOp::Le, 1000.0);
    let solution = problem.solve().map_err(drop)?.into_solution().map_err(drop)?;
    let shares = all.iter().map(|&(times, _)| solution.var_value(times)).enumerate();
    Ok(shares.filter(|&(_, share)| share > NOTHING && solution.objective() > 100.0 * NOTHING).collect())
}
