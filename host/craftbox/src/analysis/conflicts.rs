//! Finds recipes that match the same grid.
//!
//! Only grids that hold the inputs of one of the two, and nothing else, count. Any two subset
//! recipes match a grid that holds the inputs of both, and that is no news. Recipes that ask different
//! things of tanks do not conflict, since the tanks decide between them.

use std::collections::{BTreeMap, BTreeSet};

use super::amounts::{self, Terms};
use super::budget::Budget;
use super::contest::{Contest, Example};
use super::finding::{Finding, listed, yield_of};
use super::shared_grid::SharedGrids;
use super::{Workshops, never_wins};
use crate::catalog::matcher::{Rivals, Way};
use crate::catalog::{Catalog, Machine, Recipe};
use crate::value::{HashMap, HashSet, Structure};

const COST_OF_PAIR: usize = 20;
const MAX_FINDINGS: usize = 10_000;

/// Whether a player could not tell which of the two was made, other than by its time.
pub(super) fn have_one_result<'a>(a: &'a Recipe, b: &'a Recipe) -> bool {
    let times = |recipe: &Recipe, output| recipe.outputs().iter().filter(|each| *each == output).count();
    let things = |recipe| {
        let mut things: Vec<_> = amounts::made(recipe).collect();
        things.sort_unstable();
        things
    };
    a.outputs().len() == b.outputs().len()
        && things(a) == things(b)
        && a.outputs().iter().all(|output| times(a, output) == times(b, output))
        && (a.handler(), a.data_from().is_some()) == (b.handler(), b.data_from().is_some())
}

/// Whether `loser` gives way because that is what it is for.
fn yields_by_design(catalog: &Catalog, winner: &Recipe, loser: &Recipe) -> bool {
    let is_smaller = loser.structure() == Structure::Subset && loser.ingredients().len() < winner.ingredients().len();
    is_smaller || is_on_menu(catalog, winner) && is_on_menu(catalog, loser)
}

pub(super) fn is_on_menu(catalog: &Catalog, recipe: &Recipe) -> bool {
    catalog.category(recipe.category().as_str()).is_some_and(|category| category.is_menu())
}

struct Search<'a, 'w> {
    catalog: &'a Catalog,
    workshops: &'w Workshops<'a>,
    ways: Vec<Way>,
    /// For a way, the later ones of its category and priority that match the same grids.
    twins: HashMap<usize, Vec<usize>>,
    grids: SharedGrids<'a>,
    contests: BTreeMap<usize, Contest<'a>>,
    findings: Vec<Finding<'a>>,
    /// For each recipe, the findings that name it.
    named_in: HashMap<usize, Vec<usize>>,
}

pub(super) fn find<'a>(catalog: &'a Catalog, workshops: &Workshops<'a>) -> Vec<Finding<'a>> {
    let (index, recipes) = (&catalog.0.index, catalog.recipes());
    let (ways, grids) = (index.ways().collect::<Vec<_>>(), SharedGrids::new(catalog));
    let (mut firsts, mut twins, mut later) = (HashMap::default(), HashMap::<_, Vec<_>>::default(), HashSet::default());
    for (number, way) in ways.iter().enumerate() {
        let recipe = &recipes[way.recipe];
        let look = (recipe.category(), recipe.priority(), Terms::of(recipe), index.look(number));
        let first = *firsts.entry(look).or_insert(number);
        twins.entry(first).or_default().push(number);
        later.extend((first != number).then_some(number));
    }
    let (contests, findings, named_in) = Default::default();
    let mut search = Search { catalog, workshops, ways, twins, grids, contests, findings, named_in };

    let (mut rivals, mut neighbours) = (Rivals::new(index), HashMap::default());
    let budget = Budget::for_pack(catalog).left();
    let is_complete = (0..search.ways.len()).filter(|way| !later.contains(way)).all(|way| {
        let category = recipes[search.ways[way].recipe].category();
        let categories = neighbours.entry(category).or_insert_with(|| {
            let numbers = workshops.listing(category).iter().flat_map(|machine| &machine.category_numbers);
            Vec::from_iter(numbers.inspect(|_| rivals.work += 1).copied().collect::<BTreeSet<_>>())
        });
        // The recipes of a machine that is always set to one of them may well be alike in their thousands.
        if categories.iter().all(|&number| catalog.categories()[number as usize].is_menu()) {
            return true;
        }
        // Two positional ways find each other, and once is enough.
        let is_positional = |way: usize| recipes[search.ways[way].recipe].structure().is_positional();
        let mut others = rivals.of(way, categories);
        others.retain(|&other| !later.contains(&other) && (other >= way || !is_positional(other)));
        rivals.work + search.grids.work <= budget
            && others.into_iter().all(|other| {
                search.compare(way, other);
                rivals.work + search.grids.work <= budget && search.findings.len() < MAX_FINDINGS
            })
    });

    let Search { mut findings, mut contests, ways, .. } = search;
    if is_complete {
        contests.retain(|&recipe, _| !is_on_menu(catalog, &recipes[recipe]));
        findings.extend(never_wins::find(catalog, workshops, &ways, contests));
    } else {
        let cause = format!("so many recipes are alike that it stopped after {} conflicts", findings.len());
        findings.push(Finding::incomplete("conflicts and for recipes that never win", &cause));
    }
    findings
}

impl<'a> Search<'a, '_> {
    /// Looks for a grid of just `full`'s inputs that `other` matches too. A way is compared with
    /// itself for the sake of its twins.
    fn compare(&mut self, full: usize, other: usize) {
        let recipes = self.catalog.recipes();
        let places = |way| self.twins[&way].iter().map(|&twin| self.ways[twin].recipe).collect::<Vec<_>>();
        let (winners, losers) = (places(full.min(other)), places(full.max(other)));
        self.grids.work += COST_OF_PAIR + winners.len() + losers.len();
        if winners.iter().chain(&losers).all(|&recipe| recipe == winners[0]) {
            return;
        }
        let (winner, loser) = (&recipes[winners[0]], &recipes[losers[0]]);
        let (terms, losers_terms) = (Terms::of(winner), Terms::of(loser));
        if !terms.follow_from(&losers_terms) {
            return;
        }
        let Some(example) = self.example(full, other) else { return };
        for &recipe in losers.iter().filter(|&&recipe| recipe != winners[0]) {
            let contest = || Contest { rivals: Vec::new(), example: example.clone() };
            self.contests.entry(recipe).or_insert_with(contest).rivals.push(winners[0]);
        }
        let mut involved = [winners, losers].concat();
        involved.sort_unstable();
        involved.dedup();
        let differ = involved.iter().any(|&recipe| !have_one_result(winner, &recipes[recipe]));
        if differ
            && terms == losers_terms
            && !yields_by_design(self.catalog, winner, loser)
            && !self.is_known(&involved)
        {
            self.report(example, &terms);
        }
    }

    fn example(&mut self, full: usize, other: usize) -> Option<Example<'a>> {
        let (full, other) = (&self.ways[full], &self.ways[other]);
        let (recipe, rival) = (&self.catalog.recipes()[full.recipe], &self.catalog.recipes()[other.recipe]);
        let stacks = self.grids.stacks(full, other)?;
        let (machine, slots) = self.workshops.making(recipe).find_map(|machine| {
            self.grids.work += 1;
            Some((machine, machine.can_make(rival).then(|| self.grids.slots(full, other, machine))??))
        })?;
        self.grids.work += COST_OF_PAIR + machine.input_slots();
        let mut grid = vec![None; machine.input_slots()];
        slots.into_iter().zip(stacks).for_each(|(slot, stack)| grid[slot] = Some(stack));
        Some((machine, grid))
    }

    /// Whether one finding already names them all.
    fn is_known(&mut self, recipes: &[usize]) -> bool {
        let named_in = |recipe| self.named_in.get(recipe).map_or(&[][..], Vec::as_slice);
        self.grids.work += named_in(&recipes[0]).len();
        named_in(&recipes[0]).iter().any(|finding| recipes.iter().all(|r| named_in(r).binary_search(finding).is_ok()))
    }

    fn report(&mut self, (machine, grid): Example<'a>, terms: &Terms<'a>) {
        let catalog = self.catalog;
        let matches = catalog.find_all(machine, &grid).unwrap_or_default();
        let mut places: Vec<_> =
            matches.iter().filter_map(|m| catalog.0.recipes.place(m.recipe().id().as_str())).collect();
        self.grids.work += COST_OF_PAIR * places.len();
        places.retain(|&place| {
            let recipe = &catalog.recipes()[place];
            Terms::of(recipe) == *terms && machine.has_room_for(recipe)
        });
        // Subset recipes that come after all that use every slot have given way to larger ones.
        let filled = grid.iter().flatten().count();
        while places.pop_if(|&mut last| catalog.recipes()[last].ingredients().len() < filled).is_some() {}
        let recipes: Vec<_> = places.iter().map(|&place| &catalog.recipes()[place]).collect();
        let Some(mut finding) = conflict(catalog, machine, &recipes) else { return };
        finding.example = Some((machine, grid.clone()));
        places.iter().for_each(|&place| self.named_in.entry(place).or_default().push(self.findings.len()));
        self.findings.push(finding);
    }
}

/// The winner comes first.
pub(super) fn conflict<'a>(catalog: &Catalog, machine: &Machine, recipes: &[&'a Recipe]) -> Option<Finding<'a>> {
    let (winner, losers) = recipes.split_first()?;
    let described = |recipe: &&Recipe| format!("`{}` ({})", recipe.id(), yield_of(catalog, recipe));
    let message = format!(
        "in `{}`, {} matches the same input as {}, and wins",
        machine.id(),
        described(winner),
        listed(losers.iter().map(described)),
    );
    let remedy = match machine.outfit.is_empty() {
        true => "change or remove one with an edit, or allow the finding",
        false => "change or remove one; or, if the machine is locked to a recipe, give the category `menu = true`",
    };
    let finding = Finding::new("recipe-conflict", losers.first().copied(), message, remedy);
    Some(finding.about(recipes.iter().map(|recipe| recipe.id())))
}
