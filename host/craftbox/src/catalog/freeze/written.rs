//! Notes what each mod wrote, for the analysis of slips.

use super::{Source, Sources};
use crate::catalog::Renames;
use crate::catalog::written::{Borrowing, Mention, Written};
use crate::source::definitions::{Amend, IngredientDef, Name, OutputDef, Refit, Renamed, Selector, TagStep};
use crate::source::package::manifest::Relation;
use crate::value::{HashMap, HashSet, Id, Location, split_count};

/// In the order of the mods. The `yielded` tags include those that patterns name, and count as used by the game.
pub(super) fn gather<'a>(sources: &Sources<'_>, yielded: impl Iterator<Item = &'a Id>) -> Vec<Written> {
    let mods = sources.mods.iter().skip(1).map(|source| source.info);
    let prefixes = mods.flat_map(crate::value::ModInfo::ids).collect();
    let mut all: Vec<_> = sources.mods.iter().map(|source| of(source, &prefixes)).collect();
    all.iter_mut().for_each(|written| follow_renames(written, &sources.renames));
    all[0].used_tags.extend(yielded.cloned());
    all
}

fn follow_renames(written: &mut Written, renames: &Renames) {
    let conditions = written.conditions.iter_mut().flat_map(|each| each.if_mod.iter_mut().chain(&mut each.unless_mod));
    conditions.for_each(|(name, _)| name.text = renames.of_mod(&name.text).into());
    for (what, mentions, ids) in [
        (Renamed::Tag, &mut written.filled_tags, &mut written.used_tags),
        (Renamed::Category, &mut written.listed_categories, &mut written.filled_categories),
    ] {
        mentions.iter_mut().for_each(|mention| mention.id = renames.follow(what, mention.id.clone()));
        *ids = std::mem::take(ids).into_iter().map(|id| renames.follow(what, id)).collect();
    }
}

fn mention(name: &Name, source: &Source<'_>) -> Option<Mention> {
    let id = Id::qualify(name.text.trim_start_matches('#'), source.info.id()).ok()?;
    Some(Mention { id, is_bare: !name.text.contains(':'), origin: name.origin.clone() })
}

fn mentions<'a>(names: impl Iterator<Item = &'a Name>, source: &Source<'_>) -> Vec<Mention> {
    names.filter_map(|name| mention(name, source)).collect()
}

fn mod_ids(relations: &[Relation], is_wanted: impl Fn(&Relation) -> bool) -> std::collections::BTreeSet<String> {
    relations.iter().filter(|relation| is_wanted(relation)).map(|relation| relation.other.text.clone()).collect()
}

/// `prefixes` are those of the mods, without the game's.
fn of(source: &Source<'_>, prefixes: &HashSet<&str>) -> Written {
    let mod_id = source.info.id.clone();
    let filled_tags = mentions(source.all(|d| &d.tags).map(|tag| &tag.id), source);
    if source.info.is_data_pack {
        let filled_tags = filled_tags.into_iter().map(|tag| Mention { origin: Default::default(), ..tag }).collect();
        return Written { mod_id, filled_tags, ..Written::default() };
    }
    let added = source.all(|d| &d.machine_edits).map(|(_, category)| category);
    let filled: HashSet<_> = source.all(|d| &d.recipes).map(|recipe| &recipe.category.text).collect();
    let mut written = Written {
        required: mod_ids(&source.manifest.dependencies, |relation| !relation.optional),
        optional: mod_ids(&source.manifest.dependencies, |relation| relation.optional),
        incompatible: mod_ids(&source.manifest.incompatible, |relation| relation.versions == semver::VersionReq::STAR),
        asked_about: source.parts.iter().flat_map(|part| part.asked_about.iter().cloned()).collect(),
        conditions: source.all(|d| &d.conditions).cloned().collect(),
        borrowings: Vec::new(),
        machines: mentions(source.all(|d| &d.machines).map(|machine| &machine.id), source),
        declared_categories: mentions(source.all(|d| &d.categories).map(|category| &category.id), source),
        listed_categories: mentions(source.all(|d| &d.machines).flat_map(|m| &m.categories).chain(added), source),
        filled_categories: filled.into_iter().filter_map(|text| Id::qualify(text, &mod_id).ok()).collect(),
        filled_tags,
        used_tags: Default::default(),
        reacts: source.parts.iter().any(|d| {
            !d.callbacks.hooks.is_empty() || !d.callbacks.intervals.is_empty() || d.callbacks.reactions.len() > 0
        }),
        mod_id,
    };

    let mut conditions = HashMap::default();
    for (place, condition) in source.all(|d| &d.conditions).enumerate() {
        let first = condition.if_mod.iter().chain(&condition.unless_mod).find_map(|(name, _)| name.origin.0.as_ref());
        let Some(file) = first.map(Location::file) else { continue };
        conditions.extend(
            std::mem::take(&mut written.conditions[place].covers).into_iter().map(|start| ((file, start), place)),
        );
    }
    let condition_over = |name: &Name| {
        let location = name.origin.0.as_ref()?;
        conditions.get(&(location.file(), location.span().start)).copied()
    };
    for name in source.all(|d| &d.recipe_edits).flat_map(|edit| &edit.selector.mods) {
        written.borrowings.push(Borrowing { name: name.clone(), condition: condition_over(name) });
    }
    let mut seen = HashSet::default();
    let measured = measured_references(source);
    for name in references(source).into_iter().chain(&measured) {
        let is_tag = name.text.starts_with('#');
        let prefix = name.text.trim_start_matches('#').split_once(':').map(|(prefix, _)| prefix);
        let is_borrowed = prefix.is_some_and(|prefix| {
            prefix != source.info.id() && prefixes.contains(prefix) && !written.required.contains(prefix)
        });
        if !is_tag && !is_borrowed {
            continue;
        }
        let condition = condition_over(name);
        if seen.insert((&name.text, condition)) {
            written.used_tags.extend(mention(name, source).filter(|_| is_tag).map(|tag| tag.id));
            written.borrowings.extend(is_borrowed.then(|| Borrowing { name: name.clone(), condition }));
        }
    }
    written
}

fn in_craft<'a>(
    inputs: impl Iterator<Item = &'a IngredientDef>,
    outputs: &'a [OutputDef],
) -> impl Iterator<Item = &'a Name> {
    let outputs = outputs.iter().flat_map(|output| &output.choices).map(|(_, stack)| &stack.item);
    inputs.flat_map(|each| &each.any_of).chain(outputs)
}

/// The ids and tags inside amounts such as `"100 fluid water | #coolants"`.
fn measured_references(source: &Source<'_>) -> Vec<Name> {
    let extras = source.all(|d| &d.recipes).filter_map(|recipe| recipe.extras.as_deref());
    let of_recipes = extras.flat_map(|all| [&all.needs, &all.draws, &all.yields, &all.gives, &all.catalysts]).flatten();
    let entries = source.all(|d| &d.entries).chain(source.all(|d| &d.item_edits));
    let of_fuels = entries.filter_map(|entry| entry.fuel.as_ref()).map(|fuel| &fuel.gives);
    let mut amounts: Vec<_> = of_recipes.chain(of_fuels).collect();
    amounts.extend(source.all(|d| &d.machines).flat_map(|machine| &machine.draws));
    for (_, refit) in source.all(|d| &d.refits) {
        if let Refit::Draw(amount) = refit {
            amounts.push(amount);
        }
    }
    for amend in source.all(|d| &d.recipe_edits).flat_map(|edit| &edit.amends) {
        if let Amend::AddAmount(_, amount) = amend {
            amounts.push(amount);
        } else if let Amend::ReplaceAmount(old, new) = amend {
            amounts.extend(new.iter().chain([old]));
        }
    }
    let mut names = Vec::new();
    for amount in amounts {
        let texts = split_count(&amount.text).1.split('|').filter_map(|choice| choice.split_whitespace().last());
        names.extend(texts.map(|text| Name { text: text.into(), origin: amount.origin.clone() }));
    }
    names
}

/// Every name of something that has to be defined elsewhere.
fn references<'a>(source: &'a Source<'_>) -> Vec<&'a Name> {
    let mut names = Vec::new();
    names.extend(source.all(|d| &d.entries).filter_map(|entry| entry.remainder.as_ref()));
    for entry in source.all(|d| &d.entries).chain(source.all(|d| &d.item_edits)) {
        names.extend(entry.fuel.iter().flat_map(|fuel| &fuel.leaves));
        names.extend(entry.tanks.iter().flat_map(|(_, tank)| &tank.filter));
    }
    for step in source.all(|d| &d.tags).flat_map(|tag| &tag.steps) {
        if let TagStep::Add(name) = step {
            names.push(name);
        }
    }
    for machine in source.all(|d| &d.machines) {
        names.extend(machine.categories.iter().chain(&machine.processor).chain(&machine.handler));
        names.extend(machine.tanks.iter().flat_map(|(_, tank)| &tank.filter));
        names.extend(machine.slot_groups.iter().flat_map(|(_, group)| &group.filter));
    }
    for recipe in source.all(|d| &d.recipes) {
        names.extend(in_craft(recipe.rows.iter().flatten(), &recipe.outputs));
        names.extend(recipe.handler.iter().chain([&recipe.category]));
    }
    for (inputs, outputs) in source.all(|d| &d.callbacks.processors).flat_map(|processor| &processor.examples) {
        names.extend(in_craft(inputs.iter(), outputs));
    }

    for odds in source.all(|d| &d.callbacks.processors).flat_map(|processor| &processor.odds) {
        names.extend(in_craft(odds.inputs.iter(), std::slice::from_ref(&odds.pool)));
    }
    names.extend(source.all(|d| &d.odds_edits).flat_map(|edit| [&edit.odds, &edit.item]));
    names.extend(source.all(|d| &d.item_edits).flat_map(|edit| edit.remainder.iter().chain([&edit.id])));
    names.extend(source.all(|d| &d.tag_edits).flat_map(|edit| edit.removed.iter().chain([&edit.tag])));
    names.extend(source.all(|d| &d.machine_edits).flat_map(|(machine, category)| [machine, category]));
    for (machine, refit) in source.all(|d| &d.refits) {
        names.push(machine);
        match refit {
            Refit::Tank(_, tank) => names.extend(&tank.filter),
            Refit::Handler(handler) => names.push(handler),
            Refit::Draw(_) | Refit::Speed(_) => {}
        }
    }
    for edit in source.all(|d| &d.recipe_edits) {
        let Selector { ids, categories, inputs, outputs, .. } = &edit.selector;
        names.extend([ids, categories, inputs, outputs].into_iter().flatten());
        for amend in &edit.amends {
            if let Amend::Input(old, new) = amend {
                names.extend(new.any_of.iter().chain([old]));
            } else if let Amend::Output(old, new, _) = amend {
                names.extend([old, &new.item]);
            } else if let Amend::Weight(item, _) | Amend::Chance(item, _) = amend {
                names.push(item);
            }
        }
    }
    names
}
