//! Finds conflicts among the recipes that take no item, which no grid can tell apart.

use std::collections::BTreeSet;

use super::amounts::Terms;
use super::budget::Budget;
use super::conflicts::{conflict, have_one_result, is_on_menu};
use super::finding::Finding;
use crate::catalog::{Catalog, Recipe};
use crate::value::{HashMap, HashSet};

const COST_OF_RECIPE: usize = 10;

pub(super) fn find(catalog: &Catalog) -> Vec<Finding<'_>> {
    let mut machines: Vec<_> = catalog.machines().iter().collect();
    machines.sort_by_key(|machine| machine.id());
    let (mut budget, mut findings, mut known) = (Budget::for_pack(catalog), Vec::new(), HashSet::default());
    for machine in machines {
        let listed = machine.category_numbers.iter().filter_map(|&number| catalog.0.itemless.get(number as usize));
        if budget.spend(COST_OF_RECIPE * listed.map(Vec::len).sum::<usize>()).is_none() {
            let cause = format!("it stopped at `{}`", machine.id());
            findings.push(Finding::incomplete("conflicts of recipes that take no item", &cause));
            break;
        }
        let (mut places, mut groups) = (HashMap::default(), Vec::<Vec<&Recipe>>::new());
        for recipe in catalog.itemless_recipes(machine) {
            let place = *places.entry(Terms::of(recipe)).or_insert(groups.len());
            groups.extend((place == groups.len()).then(Vec::new));
            groups[place].push(recipe);
        }
        for group in groups {
            let is_at_odds = group.iter().any(|recipe| !have_one_result(group[0], recipe))
                && !group.iter().all(|recipe| is_on_menu(catalog, recipe));
            if is_at_odds && known.insert(group.iter().map(|recipe| recipe.id()).collect::<BTreeSet<_>>()) {
                findings.extend(conflict(catalog, machine, &group));
            }
        }
    }
    findings
}
