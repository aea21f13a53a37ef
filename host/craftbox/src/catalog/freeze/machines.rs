//! Categories, processors and machines.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::ingredients::Resolver;
use super::scope::Unresolved;
use super::{Scope, Source, Sources};
use crate::catalog::{Callback, Category, Machine, Processor, ProcessorExample, Recipe, Table};
use crate::source::definitions::{MachineDef, Name, ProcessorDef};
use crate::value::{HashSet, Id, MAX_SIDE, MAX_SLOTS, Report};

pub(super) fn freeze(
    sources: &Sources<'_>,
    resolver: &mut Resolver<'_>,
    odds: &Table<Recipe>,
    report: &mut Report,
) -> (Table<Category>, Table<Machine>) {
    let (mut categories, mut processors, mut machines) = (Table::default(), Table::default(), Table::default());
    sources.each(report, |scope| {
        define_categories(scope, &mut categories);
        for def in scope.source.all(|d| &d.callbacks.processors) {
            if let Some(id) = scope.new_id("processor", &def.id, |id| processors.get(id).is_some()) {
                processors.push(id.clone(), Arc::new(processor(id, def, odds, scope, resolver)));
            }
        }
    });
    sources.each(report, |scope| {
        for def in scope.source.all(|d| &d.machines) {
            if let Some(id) = scope.new_id("machine", &def.id, |id| machines.get(id).is_some()) {
                machines.push(id.clone(), machine(id, def, scope, &categories, &processors));
            }
        }
    });
    (categories, machines)
}

fn define_categories(scope: &mut Scope<'_>, categories: &mut Table<Category>) {
    let add = |categories: &mut Table<Category>, id: Id, name, is_menu| {
        categories.push(id.clone(), Category { id, name, is_menu, number: categories.values.len() as u32 });
    };
    for def in scope.source.all(|d| &d.categories) {
        if let Some(id) = scope.new_id("category", &def.id, |id| categories.get(id).is_some()) {
            add(categories, id, def.name.clone(), def.is_menu);
        }
    }
    for name in listed_categories(scope.source) {
        if let Some(id) = scope.defined_id(name)
            && categories.get(id.as_str()).is_none()
        {
            add(categories, id, None, false);
        }
    }
}

fn listed_categories<'a>(source: &'a Source<'_>) -> impl Iterator<Item = &'a Name> {
    let added = source.all(|d| &d.machine_edits).map(|(_, category)| category);
    source.all(|d| &d.machines).flat_map(|machine| &machine.categories).chain(added)
}

/// A machine defines the bare categories that it lists, so `smelting` for `base:smelting` is no unknown name.
pub(super) fn warn_of_forgotten_prefixes(sources: &Sources<'_>, recipes: &Table<Recipe>, report: &mut Report) {
    let used: HashSet<&Id> = recipes.values.iter().map(|recipe| &recipe.category).collect();
    let by_name: BTreeMap<_, _> = BTreeSet::from_iter(&used).into_iter().map(|id| (id.name(), *id)).collect();
    sources.each(report, |scope| {
        for name in listed_categories(scope.source).filter(|name| !name.text.contains(':')) {
            if let Ok(own) = Id::qualify(&name.text, &scope.source.info.id)
                && !used.contains(&own)
                && let Some(other) = by_name.get(own.name())
            {
                let message = format!("the category `{own}` has no recipes, and `{other}` has");
                let remedy = format!("write `{other}`; or `{own}`, if the mod's own is meant");
                scope.report.warning("empty-category", message).at(&name.origin).remedy(remedy);
            }
        }
    });
}

fn processor(
    id: Id,
    def: &ProcessorDef,
    odds: &Table<Recipe>,
    scope: &mut Scope<'_>,
    resolver: &mut Resolver<'_>,
) -> Processor {
    let mut example = |inputs: &[_], outputs: &[_]| {
        let inputs: Vec<_> = inputs.iter().map(|input| resolver.ingredient(input, &def.id, scope)).collect();
        let outputs: Vec<_> = outputs.iter().map(|output| resolver.output(output, &def.id, scope)).collect();
        let inputs = inputs.into_iter().collect::<Result<_, Unresolved>>().ok()?;
        Some(ProcessorExample { inputs, outputs: outputs.into_iter().collect::<Result<_, _>>().ok()? })
    };
    let mut examples: Vec<_> = def.examples.iter().filter_map(|(inputs, outputs)| example(inputs, outputs)).collect();
    for edited in def.odds.iter().filter_map(|each| odds.get(scope.defined_id(&each.id)?.as_str())) {
        examples.push(ProcessorExample { inputs: edited.ingredients.clone(), outputs: edited.outputs.clone() });
    }
    Processor { callback: Callback { id, registered_as: def.id.text.clone(), mod_index: scope.index }, examples }
}

fn machine(
    id: Id,
    def: &MachineDef,
    scope: &mut Scope<'_>,
    categories: &Table<Category>,
    processors: &Table<Arc<Processor>>,
) -> Machine {
    let mut size = |what, value: u32, least: u32, most: usize| {
        scope.in_range(&def.id, what, value.into(), least..=most as u32).unwrap_or(1) as usize
    };
    let (width, height) = match def.grid {
        // Games divide a slot's number by the width.
        (0, 0) => (1, 0),
        (width, height) => {
            (size("the grid's width", width, 1, MAX_SIDE), size("the grid's height", height, 1, MAX_SIDE))
        }
    };
    let output_slots = size("`output_slots`", def.output_slots, 0, MAX_SLOTS);

    let listed = def
        .categories
        .iter()
        .filter_map(|name| scope.find("category", name, |id| categories.get(id), categories.ids()).ok());
    let listed: BTreeMap<_, _> = listed.map(|category| (category.id.clone(), category.number)).collect();
    let processor = def
        .processor
        .as_ref()
        .and_then(|name| scope.find("processor", name, |id| processors.get(id), processors.ids()).ok());
    Machine {
        id,
        name: def.name.as_deref().map(Into::into),
        width,
        height,
        output_slots,
        category_numbers: listed.values().copied().collect(),
        categories: listed.into_keys().collect(),
        processor: processor.cloned(),
        automatic: def.automatic,
        parameters: scope.settled(&def.id, &def.parameters),
        outfit: Default::default(),
        is_plain: true,
    }
}

/// For when recipes and machines have had all their edits.
pub(super) fn find_plain_ones(machines: &mut Table<Machine>, recipes: &Table<Recipe>) {
    let is_special = |recipe: &&Recipe| recipe.extras.is_some() || recipe.ingredients.is_empty();
    let special: HashSet<_> = recipes.values.iter().filter(is_special).map(Recipe::category).collect();
    for machine in &mut machines.values {
        machine.is_plain = machine.outfit.is_empty() && !machine.categories.iter().any(|id| special.contains(id));
    }
}
