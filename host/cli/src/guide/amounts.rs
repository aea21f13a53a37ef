//! Measured things, tanks, fuels and upgrades in the guide's data.

use craftbox::{Catalog, Demand, Id, Item, Machine, Quantity, Recipe};
use serde_json::{Map, Value as Json, json};

use super::data::Writer;

impl<'a> Writer<'a> {
    pub(super) fn places_of(&self, kind: &str, ids: &[Id]) -> Vec<usize> {
        ids.iter().map(|id| self.things[&(kind, id)]).collect()
    }

    pub(super) fn quantity(&self, thing: &Quantity) -> Json {
        json!([self.things[&(&*thing.kind, &thing.id)], thing.amount])
    }

    fn demands(&mut self, demands: &'a [Demand]) -> Json {
        let demand = |each: &'a Demand| {
            let choice = self.choice(each.kind(), each.names().collect(), |all| all.places_of(each.kind(), each.ids()));
            json!([choice, each.amount()])
        };
        demands.iter().map(demand).collect()
    }

    /// Puts them in place of the longer forms in the recipe's view.
    pub(super) fn recipe_amounts(&mut self, recipe: &'a Recipe, view: &mut Map<String, Json>) {
        for (key, demands) in [("needs", recipe.needs()), ("draws", recipe.draws())] {
            view.get_mut(key).into_iter().for_each(|value| *value = self.demands(demands));
        }
        for (key, things) in [("yields", recipe.yields()), ("gives", recipe.gives())] {
            view.get_mut(key).into_iter().for_each(|value| *value = things.iter().map(|t| self.quantity(t)).collect());
        }
    }

    /// The same for a machine.
    pub(super) fn outfit(&mut self, catalog: &Catalog, machine: &'a Machine, view: &mut Json) {
        let tanks = machine.tanks().iter().map(|tank| {
            let mut json = json!(tank);
            json["filter"] = json!(tank.filter().map(|ids| self.places_of(tank.kind(), ids)));
            json
        });
        let groups = machine.slot_groups().iter().map(|group| {
            let items: Vec<_> = catalog.items().iter().filter(|item| group.accepts(item)).map(Item::item_id).collect();
            let items = (items.len() < catalog.items().len()).then(|| self.sorted(&items));
            json!({ "name": group.name(), "role": group.role(), "slots": group.slots(), "wear": group.wear(), "items": items })
        });
        (view["tanks"], view["slot_groups"]) = (tanks.collect(), groups.collect());
        (view["draws"], view["speed"]) = (self.demands(machine.draws()), machine.speed().into());
    }

    pub(super) fn fuel(&self, catalog: &Catalog, item: &Item) -> Option<Json> {
        let fuel = item.fuel()?;
        let leaves = fuel.leaves().and_then(|id| catalog.item_id(id.as_str())).map(|left| self.items[&left]);
        Some(json!({ "category": fuel.category(), "gives": self.quantity(fuel.gives()), "leaves": leaves }))
    }
}
