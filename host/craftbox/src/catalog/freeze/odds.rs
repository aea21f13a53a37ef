//! Checks the odds that processors declare.

use super::ingredients::Resolver;
use super::scope::{Scope, Unresolved, all};
use super::{Sources, amounts};
use crate::catalog::{Recipe, Table};
use crate::source::definitions::OddsDef;
use crate::value::{HashSet, Id, Report, Structure};

pub(super) const MAX_CHOICES: usize = 1024;

pub(super) fn freeze(sources: &Sources<'_>, resolver: &mut Resolver<'_>, report: &mut Report) -> Table<Recipe> {
    let (mut odds, mut seen) = (Table::default(), HashSet::<Id>::default());
    sources.each(report, |scope| {
        for processor in scope.source.all(|d| &d.callbacks.processors) {
            // A bad id is reported with the processor.
            let Some(processor_id) = scope.defined_id(&processor.id) else { continue };
            for def in &processor.odds {
                let Some(id) = scope.new_id("odds", &def.id, |id| seen.contains(id)) else { continue };
                seen.insert(id.clone());
                if let Ok(recipe) = as_recipe(id.clone(), processor_id.clone(), def, resolver, scope) {
                    odds.push(id, recipe);
                }
            }
        }
    });
    odds
}

fn as_recipe(
    id: Id,
    processor: Id,
    def: &OddsDef,
    resolver: &mut Resolver<'_>,
    scope: &mut Scope<'_>,
) -> Result<Recipe, Unresolved> {
    if def.pool.choices.len() > MAX_CHOICES {
        return amounts::wrong(scope, &def.id, &format!("odds have at most {MAX_CHOICES} choices"), "use fewer");
    }
    let ingredients = all(def.inputs.iter().map(|input| resolver.ingredient(input, &def.id, scope)));
    let pool = resolver.output(&def.pool, &def.id, scope);
    Ok(Recipe {
        id,
        mod_id: scope.source.info.id.clone(),
        edited_by: Box::default(),
        category: processor,
        structure: Structure::Subset,
        size: (0, 0),
        ingredients: ingredients?.into(),
        outputs: [pool?].into(),
        ticks: 0,
        priority: 0,
        mirrored: false,
        guide_only: true,
        data_from: None,
        handler: None,
        extras: None,
    })
}
