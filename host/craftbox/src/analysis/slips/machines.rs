//! Finds misspelt categories, and machines that can do nothing.

use super::spelling::Spellings;
use super::{LIKELY_TYPO, slip};
use crate::analysis::budget::Budget;
use crate::analysis::finding::{Finding, listed};
use crate::catalog::{Catalog, Machine, Recipe};
use crate::value::{HashMap, HashSet, Id};

type RecipesByCategory<'a> = HashMap<&'a Id, Vec<&'a Recipe>>;

pub(super) fn find(catalog: &Catalog) -> Vec<Finding<'_>> {
    let mut recipes = RecipesByCategory::default();
    // An author who wrote recipes for a category has spelt it as meant, even if they are gone.
    let removed = catalog.0.superseded.iter().map(|old| old.recipe.category());
    let written = catalog.0.written.iter().flat_map(|author| &author.filled_categories);
    recipes.extend(written.chain(removed).map(|category| (category, Vec::new())));
    catalog.recipes().iter().for_each(|recipe| recipes.entry(recipe.category()).or_default().push(recipe));

    let mut findings = Vec::new();
    let misspelt = misspelt_categories(catalog, &recipes, &mut findings);
    idle_machines(catalog, &recipes, &misspelt, &mut findings);
    findings
}

fn misspelt_categories<'a>(
    catalog: &'a Catalog,
    recipes: &RecipesByCategory<'a>,
    findings: &mut Vec<Finding<'a>>,
) -> HashSet<&'a Id> {
    let (spellings, mut misspelt) = (Spellings::new(recipes.keys().map(|id| id.as_str())), HashSet::default());
    let names: HashSet<_> = catalog.recipes().iter().map(|recipe| recipe.category().name()).collect();
    let on_machines: HashSet<_> = catalog.machines().iter().flat_map(Machine::categories).collect();
    for author in &catalog.0.written {
        let declared: HashSet<_> = author.declared_categories.iter().map(|category| &category.id).collect();
        for category in author.listed_categories.iter().chain(&author.declared_categories) {
            let (id, is_listed) = (&category.id, on_machines.contains(&category.id));
            if recipes.contains_key(id) || id.prefix() != &*author.mod_id {
                continue;
            }
            // The load has warned of a forgotten prefix already.
            if is_listed && category.is_bare && names.contains(id.name()) {
                misspelt.insert(id);
            }
            let is_spelt_twice = is_listed && declared.contains(id);
            if let Some(meant) = spellings.meant_by(category, author, catalog.game())
                && !is_spelt_twice
                && misspelt.insert(id)
            {
                let message = format!("the category `{id}` has no recipes; did you mean `{meant}`?");
                let remedy = format!("write `{meant}`, or give the category a recipe");
                findings.push(slip(LIKELY_TYPO, author, &category.origin, message, &remedy).about([id]));
            }
        }
    }
    misspelt
}

fn idle_machines<'a>(
    catalog: &'a Catalog,
    recipes: &RecipesByCategory<'a>,
    misspelt: &HashSet<&Id>,
    findings: &mut Vec<Finding<'a>>,
) {
    let (mut budget, mut fitting) = (Budget::for_pack(catalog), HashMap::default());
    for author in catalog.0.written.iter().filter(|author| !author.reacts) {
        for mention in &author.machines {
            let Some(machine) = catalog.machine(mention.id.as_str()) else { continue };
            let categories = machine.categories();
            if machine.processor().is_some() || categories.iter().any(|category| misspelt.contains(category)) {
                continue;
            }
            if budget.left() == 0 {
                let cause = format!("it stopped at `{}`", machine.id());
                return findings.push(Finding::incomplete("machines that can do nothing", &cause));
            }
            let tanks_of = (!machine.tanks().is_empty()).then(|| machine.id());
            let has_work = categories.iter().any(|category| {
                *fitting.entry((category, machine.width(), machine.height(), tanks_of)).or_insert_with(|| {
                    let all = recipes.get(category).into_iter().flatten();
                    all.inspect(|recipe| budget.charge(recipe.ingredients().len().max(1)))
                        .any(|r| machine.has_room_for(r))
                })
            });
            let names = listed(categories.iter().map(|category| format!("`{category}`")));
            let (cause, remedy) = if has_work {
                continue;
            } else if categories.is_empty() {
                (
                    "it has no categories and no processor".into(),
                    "give it `categories` or a `processor`, or make it a block",
                )
            } else if categories.iter().any(|category| recipes.get(category).is_some_and(|all| !all.is_empty())) {
                let (width, height) = (machine.width(), machine.height());
                let all = categories.iter().filter_map(|category| recipes.get(category)).flatten();
                match all.inspect(|_| budget.charge(1)).any(|recipe| recipe.fits(width, height)) {
                    true => {
                        (format!("it lacks a tank for each recipe of {names}"), "give it the `tanks` that they use")
                    }
                    false => (
                        format!("no recipe of {names} fits its grid of {width} by {height}"),
                        "give it a larger `grid`",
                    ),
                }
            } else if *author.mod_id == *catalog.game() || categories.iter().any(|id| recipes.contains_key(id)) {
                // A game's machine may be there for mods to fill, and recipes may wait for an optional mod.
                continue;
            } else {
                (format!("there are no recipes in {names}"), "add a recipe, or check the category's spelling")
            };
            let message = format!("the machine `{}` can do nothing: {cause}", machine.id());
            findings.push(slip("idle-machine", author, &mention.origin, message, remedy).about([machine.id()]));
        }
    }
}
