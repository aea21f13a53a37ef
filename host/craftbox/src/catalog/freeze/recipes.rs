//! Checks recipes, and lays out their patterns.

use std::sync::Arc;

use super::ingredients::Resolver;
use super::patterns::Expander;
use super::scope::{Unresolved, all};
use super::{Scope, Sources, recipe_extras};
use crate::catalog::matcher::MAX_INGREDIENTS;
use crate::catalog::{Callback, Category, Ingredient, Recipe, Table};
use crate::source::definitions::{IngredientDef, RecipeDef};
use crate::value::{HashSet, Id, MAX_OUTPUTS, MAX_SIDE, Report, Structure};

pub(super) fn handlers(sources: &Sources<'_>, report: &mut Report) -> Table<Arc<Callback>> {
    let mut handlers = Table::default();
    sources.each(report, |scope| {
        for name in scope.source.all(|d| &d.callbacks.handlers) {
            if let Some(id) = scope.new_id("handler", name, |id| handlers.get(id).is_some()) {
                handlers.push(
                    id.clone(),
                    Arc::new(Callback { id, registered_as: name.text.clone(), mod_index: scope.index }),
                );
            }
        }
    });
    handlers
}

pub(super) fn freeze(
    sources: &Sources<'_>,
    resolver: &mut Resolver<'_>,
    categories: &Table<Category>,
    handlers: &Table<Arc<Callback>>,
    report: &mut Report,
) -> Table<Recipe> {
    let count = sources.mods.iter().flat_map(|source| &source.parts).map(|part| part.recipes.len()).sum();
    let (mut recipes, mut seen) =
        (Table::with_capacity(count), HashSet::<Id>::with_capacity_and_hasher(count, Default::default()));
    sources.each(report, |scope| {
        let mut expander = None;
        for def in scope.source.all(|d| &d.recipes) {
            let Some(id) = scope.new_id("recipe", &def.id, |id| seen.contains(id)) else { continue };
            seen.insert(id.clone());
            if def.pattern().is_none() {
                add(id, def, &mut recipes, scope, resolver, categories, handlers);
                continue;
            }
            let mut members = Vec::new();
            for def in expander.get_or_insert_with(|| Expander::new(scope)).expand(&id, def, resolver, scope) {
                let Some(member) = scope.new_id("recipe", &def.id, |id| seen.contains(id)) else { break };
                seen.insert(member.clone());
                // What is wrong with one is wrong with all, and is said once.
                if !add(member.clone(), &def, &mut recipes, scope, resolver, categories, handlers) {
                    break;
                }
                members.push(member);
            }
            resolver.patterns.insert(id, members);
        }
    });
    recipes
}

/// Says whether it could be added.
fn add(
    id: Id,
    def: &RecipeDef,
    recipes: &mut Table<Recipe>,
    scope: &mut Scope<'_>,
    resolver: &mut Resolver<'_>,
    categories: &Table<Category>,
    handlers: &Table<Arc<Callback>>,
) -> bool {
    let result = recipe(id.clone(), def, scope, resolver, categories, handlers);
    if matches!(result, Err(Unresolved::Absent)) {
        let message = format!("left out the recipe `{id}`, which needs an optional mod that is not loaded");
        scope.report.note("recipe-left-out", message).at(&def.id.origin);
    }
    result.map(|recipe| recipes.push(id, recipe)).is_ok()
}

/// The filled cells, with their columns and rows.
fn cells(def: &RecipeDef) -> impl Iterator<Item = (usize, usize, &IngredientDef)> {
    let rows = def.rows.iter().enumerate();
    rows.flat_map(|(y, row)| row.iter().enumerate().map(move |(x, cell)| (x, y, cell)))
        .filter(|(.., cell)| !cell.any_of.is_empty())
}

/// What is wrong with the recipe's form, and the remedy.
fn flaw(def: &RecipeDef) -> Option<(String, &'static str)> {
    let (filled, is_positional) = (cells(def).count(), def.structure.is_positional());
    let (width, height) = (def.rows.first().map_or(0, Vec::len), def.rows.len());
    let uneven = def.rows.iter().position(|row| row.len() != width).filter(|_| is_positional);
    let has_amounts = def.extras.as_ref().is_some_and(|extras| extras.has_amounts());
    // Without time to take, a recipe that is empty on one side is far more likely a slip than meant.
    let bare = def.extras.as_ref().filter(|_| def.ticks > 0);
    let may_lack_inputs = has_amounts || bare.is_some_and(|extras| extras.has_no_inputs);
    let may_lack_outputs = has_amounts || def.handler.is_some() || bare.is_some_and(|extras| extras.has_no_outputs);
    Some(if filled == 0 && !may_lack_inputs {
        ("it has no inputs".into(), "give it at least one; a recipe that needs nothing has `inputs = []` and `ticks`")
    } else if filled == 0 && is_positional {
        (format!("it has no items to lie in a {} pattern", def.structure), "leave out `structure`")
    } else if let Some(row) = uneven {
        (
            format!("row {} has {} cells, and row 1 has {width}", row + 1, def.rows[row].len()),
            "fill short rows with \"\"",
        )
    } else if is_positional && width.max(height) > MAX_SIDE {
        (format!("its pattern is larger than {MAX_SIDE} by {MAX_SIDE}"), "no grid is that large")
    } else if !is_positional && filled > MAX_INGREDIENTS {
        (format!("it has more than {MAX_INGREDIENTS} ingredients"), "use counts")
    } else if def.structure == Structure::Rotating && (width, height) != (3, 3) {
        (format!("a rotating pattern is 3 by 3, and this is {width} by {height}"), "write the ring around the centre")
    } else if def.mirrored && def.structure != Structure::Shaped {
        ("only a shaped recipe can be mirrored".into(), "leave out `mirrored`")
    } else if def.outputs.is_empty() && !may_lack_outputs {
        (
            "it has no outputs".into(),
            "give it one, or a handler; a recipe that makes nothing has `outputs = []` and `ticks`",
        )
    } else if def.outputs.len() > MAX_OUTPUTS {
        (format!("it has more than {MAX_OUTPUTS} outputs"), "use counts")
    } else if def.data_from.is_some_and(|ingredient| ingredient as usize >= filled) {
        (format!("`data_from` is past its {filled} ingredients"), "count them from 0, without the empty cells")
    } else {
        return None;
    })
}

/// Gives the ingredients their places, and returns the pattern's size.
fn lay_out(def: &RecipeDef, ingredients: &mut [Ingredient]) -> (u8, u8) {
    if !def.structure.is_positional() {
        return (0, 0);
    }
    let (mut columns, mut rows) = (0..def.rows[0].len(), 0..def.rows.len());
    if def.structure == Structure::Shaped {
        (columns, rows) = cells(def).fold((columns.end..0, rows.end..0), |(columns, rows), (x, y, _)| {
            (columns.start.min(x)..columns.end.max(x + 1), rows.start.min(y)..rows.end.max(y + 1))
        });
    }
    for (ingredient, (x, y, _)) in ingredients.iter_mut().zip(cells(def)) {
        (ingredient.x, ingredient.y) = ((x - columns.start) as u8, (y - rows.start) as u8);
    }
    (columns.len() as u8, rows.len() as u8)
}

fn recipe(
    id: Id,
    def: &RecipeDef,
    scope: &mut Scope<'_>,
    resolver: &mut Resolver<'_>,
    categories: &Table<Category>,
    handlers: &Table<Arc<Callback>>,
) -> Result<Recipe, Unresolved> {
    let ingredients = all(cells(def).map(|(.., cell)| resolver.ingredient(cell, &def.id, scope)));
    let outputs = all(def.outputs.iter().map(|output| resolver.output(output, &def.id, scope)));
    let extras = recipe_extras::resolve(def, &mut resolver.amounts, scope);
    if def.is_partial && def.category.text.is_empty() {
        return Err(Unresolved::Wrong);
    }
    let category = scope.find("category", &def.category, |id| categories.get(id), categories.ids());
    let handler =
        def.handler.as_ref().map(|name| scope.find("handler", name, |id| handlers.get(id), handlers.ids())).transpose();
    if def.is_partial {
        return Err(Unresolved::Wrong);
    }
    if let Some((cause, remedy)) = flaw(def) {
        scope
            .report
            .error("bad-recipe", format!("the recipe `{id}` is malformed: {cause}"))
            .at(&def.id.origin)
            .remedy(remedy);
        return Err(Unresolved::Wrong);
    }
    let mut ingredients = ingredients?;
    Ok(Recipe {
        id,
        mod_id: scope.source.info.id.clone(),
        edited_by: Box::default(),
        category: category?.id.clone(),
        structure: def.structure,
        size: lay_out(def, &mut ingredients),
        ingredients: ingredients.into(),
        outputs: outputs?.into(),
        ticks: def.ticks,
        priority: def.priority,
        mirrored: def.mirrored,
        guide_only: def.guide_only,
        data_from: def.data_from.map(|ingredient| ingredient as u16),
        handler: handler?.cloned(),
        extras: extras?,
    })
}
