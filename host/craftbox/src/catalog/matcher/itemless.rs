//! The recipes that take no item, which the index cannot find.

use std::cmp::Reverse;

use crate::catalog::{Catalog, Category, Machine, Recipe, Table};

fn precedence(recipes: &[Recipe], place: u32) -> impl Ord {
    let recipe = &recipes[place as usize];
    (Reverse(recipe.priority), Reverse(recipe.needs().len()), &recipe.mod_id, place)
}

pub(crate) fn by_category(recipes: &[Recipe], categories: &Table<Category>) -> Vec<Vec<u32>> {
    let mut lists = vec![Vec::new(); categories.values.len()];
    for (place, recipe) in (0..).zip(recipes).filter(|(_, recipe)| recipe.ingredients.is_empty() && !recipe.guide_only)
    {
        if let Some(category) = categories.place(recipe.category.as_str()) {
            lists[category].push(place);
        }
    }
    lists.iter_mut().for_each(|list| list.sort_by_key(|&place| precedence(recipes, place)));
    lists
}

impl Catalog {
    /// The recipes of the machine that take no item, and so match whatever its slots hold. Tanks decide among them.
    ///
    /// The winner comes first. It has the higher priority; then more needs; the alphabetically first mod; the earlier
    /// definition. Against a recipe that takes items, one of these wins only by a higher priority.
    pub fn itemless_recipes(&self, machine: &Machine) -> Vec<&Recipe> {
        let lists = machine.category_numbers.iter().filter_map(|&number| self.0.itemless.get(number as usize));
        let mut places: Vec<u32> = lists.flatten().copied().collect();
        places.sort_by_key(|&place| precedence(self.recipes(), place));
        let recipes = places.into_iter().map(|place| &self.recipes()[place as usize]);
        recipes.filter(|recipe| machine.has_room_for(recipe)).collect()
    }
}
