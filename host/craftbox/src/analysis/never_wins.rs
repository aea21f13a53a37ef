//! For each recipe that loses on some grid, looks for a grid on which it wins.
//!
//! More items or data in a slot only let more rivals match, so the least stacks are enough to try;
//! and of items that its rivals treat alike, one.

use std::collections::BTreeMap;

use super::Workshops;
use super::amounts::Terms;
use super::budget::Budget;
use super::contest::Contest;
use super::finding::{Finding, recipe_names};
use crate::catalog::matcher::Way;
use crate::catalog::{Catalog, Ingredient, Machine, Recipe};
use crate::value::{HashMap, ItemId, Stack, Structure};

/// The steps that the search for one recipe may take.
const WORK_FOR_ONE: usize = 2_000_000;
const COST_OF_MATCH: usize = 10;
/// How many grids are tried with the likeliest items, before all items are sorted into kinds.
const FIRST_TRIES: usize = 4;

pub(super) fn find<'a>(
    catalog: &'a Catalog,
    workshops: &Workshops<'a>,
    ways: &[Way],
    contests: BTreeMap<usize, Contest<'a>>,
) -> Vec<Finding<'a>> {
    let mut budget = Budget::for_pack(catalog);
    let mut ways_of = HashMap::<_, Vec<_>>::default();
    ways.iter()
        .filter(|way| contests.contains_key(&way.recipe))
        .for_each(|way| ways_of.entry(way.recipe).or_default().push(way));
    let (mut findings, mut undecided) = (Vec::new(), Vec::new());
    for (place, Contest { mut rivals, example }) in contests {
        rivals.sort_unstable();
        rivals.dedup();
        let recipe = &catalog.recipes()[place];
        let rivals: Vec<_> = rivals.into_iter().map(|rival| &catalog.recipes()[rival]).collect();
        let allowance = budget.left().min(WORK_FOR_ONE);
        let mut trial = Trial { catalog, recipe, rivals: &rivals, options: Vec::new(), work_left: allowance };
        let can_win = trial.can_win(workshops, &ways_of[&place]);
        budget.charge(allowance - trial.work_left);
        match can_win {
            Some(true) => {}
            None => undecided.push(recipe),
            Some(false) => {
                let message = format!(
                    "`{}` never wins: every input that it matches goes to {}",
                    recipe.id(),
                    recipe_names(&rivals)
                );
                let remedy = "raise its `priority`, change its inputs, or remove it";
                let mut finding = Finding::new("never-wins", Some(recipe), message, remedy).about([recipe.id()]);
                finding.example = Some(example);
                findings.push(finding);
            }
        }
    }
    if !undecided.is_empty() {
        let cause = format!("too many grids had to be tried for {}", recipe_names(&undecided));
        findings.push(
            Finding::incomplete("recipes that never win", &cause).about(undecided.iter().map(|recipe| recipe.id())),
        );
    }
    findings
}

/// Its methods give `None` when the work runs out.
struct Trial<'a> {
    catalog: &'a Catalog,
    recipe: &'a Recipe,
    rivals: &'a [&'a Recipe],
    /// For each ingredient, the stacks that are worth trying.
    options: Vec<Vec<Stack>>,
    work_left: usize,
}

impl Trial<'_> {
    fn spend(&mut self, work: usize) -> Option<()> {
        self.work_left = self.work_left.checked_sub(work)?;
        Some(())
    }

    fn stacks_for(&mut self, ingredient: &Ingredient) -> Option<Vec<Stack>> {
        let theirs: Vec<_> = self.rivals.iter().flat_map(|rival| rival.ingredients()).collect();
        self.spend(theirs.len().saturating_mul(4 * ingredient.items().len()))?;
        let stacks =
            self.catalog.usable_items(ingredient).filter_map(|item| Stack::new(item.item_id(), ingredient.count()));
        let stacks = stacks.map(|stack| stack.with_data(ingredient.data().clone()));
        // Those that the fewest of them accept come first.
        let kinds = stacks.map(|stack| {
            let accepted: Vec<_> = theirs.iter().map(|each| each.accepts(&stack)).collect();
            ((accepted.iter().filter(|&&is| is).count(), accepted), stack)
        });
        Some(kinds.collect::<BTreeMap<_, _>>().into_values().collect())
    }

    fn can_win(&mut self, workshops: &Workshops<'_>, ways: &[&Way]) -> Option<bool> {
        let ingredients = self.recipe.ingredients();
        self.options = ingredients.iter().map(|each| self.rarest_stack(each)).collect::<Option<_>>()?;
        let slots = workshops.making(self.recipe).next().map_or(0, Machine::input_slots);
        let for_first_tries = self.work_left.min(FIRST_TRIES * (ingredients.len() + 1) * (slots + COST_OF_MATCH));
        let held_back = self.work_left - for_first_tries;
        self.work_left = for_first_tries;
        let wins_at_once = self.wins_with_options(workshops, ways) == Some(true);
        self.work_left += held_back;
        if wins_at_once {
            return Some(true);
        }
        self.options = ingredients.iter().map(|each| self.stacks_for(each)).collect::<Option<_>>()?;
        self.wins_with_options(workshops, ways)
    }

    /// A stack of the item that the fewest tags and choices hold, if any will do.
    fn rarest_stack(&mut self, ingredient: &Ingredient) -> Option<Vec<Stack>> {
        self.spend(ingredient.items().len())?;
        let items = self.catalog.usable_items(ingredient);
        let rarest = items.min_by_key(|item| (self.catalog.0.index.sets_holding(item.item_id()), item.entry().id()));
        let stack = rarest.and_then(|item| Stack::new(item.item_id(), ingredient.count()));
        Some(Vec::from_iter(stack.map(|stack| stack.with_data(ingredient.data().clone()))))
    }

    fn wins_with_options(&mut self, workshops: &Workshops<'_>, ways: &[&Way]) -> Option<bool> {
        let recipe = self.recipe;
        let is_anchored = |rival: &&Recipe| matches!(rival.structure(), Structure::Identical | Structure::Rotating);
        let may_shift = recipe.structure() == Structure::Shaped && self.rivals.iter().any(is_anchored);
        for machine in workshops.making(recipe) {
            let (width, mut grid) = (machine.width(), vec![None; machine.input_slots()]);
            if !recipe.structure().is_positional() {
                if self.wins_in_some_order(machine, &mut Vec::new(), &mut grid)? {
                    return Some(true);
                }
                continue;
            }
            let spare = if may_shift { (width - recipe.size().0, machine.height() - recipe.size().1) } else { (0, 0) };
            let shifts = (0..=spare.1).flat_map(|down| (0..=spare.0).map(move |right| down * width + right));
            for (shift, way) in shifts.flat_map(|shift| ways.iter().map(move |way| (shift, way))) {
                let mut slots = vec![0; way.cells.len()];
                way.cells.iter().for_each(|&(ingredient, x, y)| slots[ingredient] = shift + y * width + x);
                if self.wins_with_some_items(machine, &slots, &mut grid)? {
                    return Some(true);
                }
            }
        }
        Some(false)
    }

    /// `slots` are those of the first ingredients. Where they lie matters only to positional rivals.
    fn wins_in_some_order(
        &mut self,
        machine: &Machine,
        slots: &mut Vec<usize>,
        grid: &mut [Option<Stack>],
    ) -> Option<bool> {
        if slots.len() == self.options.len() {
            return self.wins_with_some_items(machine, slots, grid);
        }
        let is_order_tried = self.rivals.iter().any(|rival| rival.structure().is_positional());
        // From the last slot, so that the first try is already unlike most patterns.
        let free: Vec<_> = (0..grid.len()).rev().filter(|slot| !slots.contains(slot)).collect();
        self.spend(grid.len())?;
        for slot in free.into_iter().take(if is_order_tried { usize::MAX } else { 1 }) {
            slots.push(slot);
            if self.wins_in_some_order(machine, slots, grid)? {
                return Some(true);
            }
            slots.pop();
        }
        Some(false)
    }

    /// With just what it needs in the tanks, so that rivals which ask for more are passed over.
    fn wins(&mut self, machine: &Machine, grid: &[Option<Stack>]) -> Option<bool> {
        let (recipe, terms) = (self.recipe, Terms::of(self.recipe));
        let can_start = |other: &Recipe| machine.has_room_for(other) && Terms::of(other).follow_from(&terms);
        let Some(first) = self.catalog.find(machine, grid).ok().flatten() else { return Some(false) };
        if can_start(first.recipe()) {
            return Some(first.recipe().id() == recipe.id());
        }
        let all = self.catalog.find_all(machine, grid).unwrap_or_default();
        self.spend(COST_OF_MATCH * all.len())?;
        Some(all.iter().find(|each| can_start(each.recipe())).is_some_and(|won| won.recipe().id() == recipe.id()))
    }

    fn wins_with_some_items(&mut self, machine: &Machine, slots: &[usize], grid: &mut [Option<Stack>]) -> Option<bool> {
        // Junk in its spare slots puts off all rivals but other subset recipes.
        let spare = Stack::new(ItemId::UNKNOWN, 1).filter(|_| self.recipe.structure() == Structure::Subset);
        grid.fill(spare);
        let mut picks = vec![0; slots.len()];
        loop {
            self.spend(grid.len() + COST_OF_MATCH)?;
            for ((&slot, options), &pick) in slots.iter().zip(&self.options).zip(&picks) {
                grid[slot] = options.get(pick).cloned();
            }
            if self.wins(machine, grid)? {
                return Some(true);
            }
            let Some(next) = picks.iter().zip(&self.options).position(|(pick, options)| pick + 1 < options.len())
            else {
                return Some(false);
            };
            picks[..next].fill(0);
            picks[next] += 1;
        }
    }
}
