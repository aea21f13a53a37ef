//! Crafting trees. Counts travel as text, since they may have 64 bits.

use craftbox::{Catalog, CraftingStep, Guide, ItemId, Quantity, Tally};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::{Answer, name, recipe};

#[derive(Deserialize)]
pub struct Question {
    item: String,
    count: String,
    /// Those that the reader has picked.
    recipes: Vec<String>,
}

/// The guide for the latest picks.
#[derive(Default)]
pub struct Trees(Option<(Vec<String>, Guide<'static>)>);

fn item_name(catalog: &Catalog, item: ItemId) -> Option<String> {
    catalog.item(item).map(|item| item.entry().id().to_string())
}

fn tallies(catalog: &Catalog, items: &[Tally], things: &[Quantity]) -> Json {
    let item = |tally: &Tally| {
        let data = Some(tally.data()).filter(|data| !data.is_empty());
        json!({ "item": item_name(catalog, tally.item()), "count": tally.count().to_string(), "data": data })
    };
    let thing = |thing: &Quantity| json!({ "item": name(&thing.kind, &thing.id), "count": thing.amount.to_string() });
    items.iter().map(item).chain(things.iter().map(thing)).collect()
}

fn step(catalog: &Catalog, step: &CraftingStep<'_>) -> Json {
    let route = step.route();
    json!({
        "item": route.measured().map(|thing| name(&thing.kind, &thing.id)).or_else(|| item_name(catalog, route.item())),
        "recipe": route.recipe().id(),
        "machine": route.machine().id(),
        "times": step.times().to_string(),
        "inputs": tallies(catalog, step.inputs(), step.needs()),
    })
}

impl Trees {
    pub fn answer(&mut self, catalog: &'static Catalog, Question { item, count, recipes }: Question) -> Answer {
        self.0.take_if(|(picks, _)| *picks != recipes);
        let picked = recipes.iter().map(|id| recipe(catalog, id)).collect::<Result<Vec<_>, _>>()?;
        let (_, guide) = self.0.get_or_insert_with(|| (recipes, Guide::with_preferences(catalog, &[], &picked)));
        let amount = count.parse().map_err(|_| format!("that takes more than {} of some item", u64::MAX))?;
        let tree = match catalog.item_id(&item) {
            Some(item) => guide.tree(item, amount)?,
            None => guide.tree_of_amount(&catalog.parse_quantity(&item)?.with_amount(amount))?,
        };
        Ok(json!({
            "steps": tree.steps().iter().map(|each| step(catalog, each)).collect::<Json>(),
            "materials": tallies(catalog, tree.materials(), tree.measured_materials()),
            "leftovers": tallies(catalog, tree.leftovers(), tree.measured_leftovers()),
            "draws": tallies(catalog, &[], tree.draws()),
        }))
    }
}
