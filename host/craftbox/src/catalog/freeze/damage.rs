//! Keeps recipes from yielding items with a damage that they cannot have.

use super::Sources;
use super::ingredients::Resolver;
use crate::catalog::{Item, Recipe, Table};
use crate::source::definitions::RecipeDef;
use crate::value::Report;

fn has_output_data(def: &RecipeDef) -> bool {
    def.outputs.iter().flat_map(|output| &output.choices).any(|(_, stack)| !stack.data.is_empty())
}

/// It only warns, since the cause may be another mod's edit of the item or of the recipe.
pub(super) fn bound_outputs(
    sources: &Sources<'_>,
    items: &[Item],
    resolver: &Resolver<'_>,
    mut recipes: Table<Recipe>,
    report: &mut Report,
) -> Table<Recipe> {
    sources.each(report, |scope| {
        let mut places = Vec::new();
        for def in scope.source.all(|d| &d.recipes).filter(|def| has_output_data(def)) {
            let Some(id) = scope.defined_id(&def.id) else { continue };
            let ids = resolver.recipes_called(&id).iter();
            places.extend(ids.filter_map(|id| Some((def, recipes.place(id.as_str())?))));
        }
        for (def, place) in places {
            let Recipe { id, outputs, .. } = &mut recipes.values[place];
            for (_, stack) in outputs.iter_mut().flat_map(|output| &mut output.choices) {
                let Some(item) = items.get(resolver.items.place_at(stack.item.into())) else { continue };
                let Some(flaw) = stack.data.damage_flaw(item.max_damage) else { continue };
                stack.data = stack.data.with_damage_within(item.max_damage);
                let (item, damage) = (&item.entry.id, stack.data.damage());
                let message = format!("the recipe `{id}` yields `{item}` with {flaw}, so {damage} is used");
                let remedy = "set `craftbox:damage` to a whole number from 0 to the item's `max_damage`";
                scope.report.warning("bad-damage", message).at(&def.id.origin).remedy(remedy);
            }
        }
    });
    recipes
}
