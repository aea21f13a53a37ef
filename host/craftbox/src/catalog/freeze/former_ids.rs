//! Checks the renames of categories, tags, recipes and data keys.

use std::collections::BTreeMap;

use super::{Scope, Source, Sources};
use crate::catalog::{Category, Recipe, Renames, Table};
use crate::source::definitions::{Name, Renamed};
use crate::value::{BUILTIN_PREFIX, HashMap, Id, Permission, Report, Side, quoted};

/// How many renames, of one mod or of several, may lie between an id and its present form.
const LONGEST_CHAIN: usize = 64;

/// Each with the former name and the present one.
fn declared<'a>(source: &'a Source<'_>) -> impl Iterator<Item = (Renamed, &'a Name, &'a Name)> {
    let of_recipes = source.all(|d| &d.recipes).flat_map(|recipe| {
        let what = if recipe.pattern().is_some() { Renamed::Pattern } else { Renamed::Recipe };
        recipe.extras.iter().flat_map(|extras| &extras.renamed_from).map(move |former| (what, former, &recipe.id))
    });
    source.all(|d| &d.renames).map(|rename| (rename.what, &rename.former, &rename.present)).chain(of_recipes)
}

fn refuse(scope: &mut Scope<'_>, what: Renamed, [former, present]: [&Name; 2], cause: &str, remedy: &str) {
    let names = [present, former].map(|name| quoted(&name.text));
    let message = format!("the {} {} cannot be renamed from {}: {cause}", what.noun(), names[0], names[1]);
    scope.report.error("bad-rename", message).at(&former.origin).remedy(remedy);
}

fn is_of_all_keys(what: Renamed, former: &Name, present: &Name) -> bool {
    what == Renamed::DataKey && (former.text.ends_with('*') || present.text.ends_with('*'))
}

pub(super) fn gather(sources: &Sources<'_>, report: &mut Report) -> Renames {
    let mut renames = Renames::default();
    for info in sources.mods.iter().map(|source| source.info).filter(|info| info.side != Side::Client) {
        renames.mods.extend(info.renamed_from.iter().map(|former| (former.clone(), info.id.clone())));
    }
    sources.each_editor(report, |scope| {
        for (_, former, present) in declared(scope.source).filter(|each| is_of_all_keys(each.0, each.1, each.2)) {
            rename_all_keys(scope, [former, present], &mut renames);
        }
    });
    let mut claims = Vec::new();
    sources.each_editor(report, |scope| {
        for (what, former, present) in declared(scope.source).filter(|each| !is_of_all_keys(each.0, each.1, each.2)) {
            let claimed = claim(scope, what, [former, present], &mut renames);
            claims.extend(claimed.map(|id| (scope.index, what, id, [former, present].map(Name::clone))));
        }
    });

    let steps = std::mem::take(&mut renames.ids);
    for (mod_index, what, former, [former_name, present_name]) in claims {
        if let Some(present) = end_of_chain(&steps[what as usize], &former).cloned() {
            renames.ids[what as usize].insert(former, present);
            continue;
        }
        let cause = format!("the renames form a loop, or a chain of more than {LONGEST_CHAIN}");
        let remedy = "keep only the newest id, and list the others in its `renamed_from`";
        refuse(&mut sources.scope(mod_index, report), what, [&former_name, &present_name], &cause, remedy);
    }
    renames
}

fn end_of_chain<'a>(steps: &'a BTreeMap<Id, Id>, start: &'a Id) -> Option<&'a Id> {
    let chain = std::iter::successors(Some(start), |id| steps.get(*id));
    chain.take(LONGEST_CHAIN + 1).find(|id| !steps.contains_key(*id))
}

fn rename_all_keys(scope: &mut Scope<'_>, names @ [former, present]: [&Name; 2], renames: &mut Renames) {
    let info = scope.source.info;
    let prefix = info.renamed_from.iter().find(|prefix| former.text == format!("{prefix}:*"));
    match prefix.filter(|_| present.text == "*" || present.text == format!("{}:*", info.id)) {
        Some(prefix) => drop(renames.data_prefixes.insert(prefix.clone(), info.id.clone())),
        None => {
            let remedy = "rename `*` from `OLD:*`, where `OLD` is in the `renamed_from` of mod.toml";
            refuse(scope, Renamed::DataKey, names, "only a renamed mod can take all of its keys along", remedy);
        }
    }
}

/// Gives the former id, if this is the first rename from it.
fn claim(scope: &mut Scope<'_>, what: Renamed, names: [&Name; 2], renames: &mut Renames) -> Option<Id> {
    let [former, present] = names.map(|name| {
        let text = if what == Renamed::Tag { name.text.trim_start_matches('#') } else { &name.text };
        scope.id_in(text, name)
    });
    let written = [former?, present?];
    let [former, present] = written.clone().map(|id| renames.of_prefix_for(what, id.as_str()).unwrap_or(id));
    let info = scope.source.info;
    let (cause, remedy) = match renames.ids[what as usize].get(&former) {
        // The mod's own rename says as much.
        _ if former == present && written[0] != written[1] => return None,
        _ if [&former, &present].iter().any(|id| id.prefix() == BUILTIN_PREFIX) => {
            (format!("the prefix `{BUILTIN_PREFIX}` is reserved"), "leave it out")
        }
        _ if former.prefix() != info.id() && scope.index != 0 && !info.may(Permission::Edit) => (
            format!("the prefix `{}` is not this mod's", former.prefix()),
            "taking over another mod's id needs the `edit` permission",
        ),
        Some(other) if *other == present => return None,
        Some(other) => (format!("`{other}` is, too"), "only one can take over an id"),
        None => {
            renames.ids[what as usize].insert(former.clone(), present);
            return Some(former);
        }
    };
    refuse(scope, what, names, &cause, remedy);
    None
}

/// A former id that is still defined would make saves and other mods' references ambiguous.
pub(super) fn check(
    sources: &Sources<'_>,
    categories: &Table<Category>,
    recipes: &Table<Recipe>,
    patterns: &HashMap<Id, Vec<Id>>,
    report: &mut Report,
) {
    sources.each_editor(report, |scope| {
        for (what, former, present) in declared(scope.source) {
            let Ok(id) = Id::qualify(&former.text, scope.source.info.id()) else { continue };
            let id = sources.renames.with_present_prefix(id);
            let is_defined = match what {
                Renamed::Tag | Renamed::DataKey => continue,
                _ if !sources.renames.ids[what as usize].contains_key(&id) => continue,
                Renamed::Category => categories.get(id.as_str()).is_some(),
                Renamed::Recipe | Renamed::Pattern => recipes.get(id.as_str()).is_some() || patterns.contains_key(&id),
            };
            if is_defined {
                let remedy = "remove the old definition; a machine defines the mod's own categories by listing them";
                refuse(scope, what, [former, present], "that is still defined", remedy);
            } else if what == Renamed::Category {
                scope.find("category", present, |id| categories.get(id), categories.ids()).ok();
            }
        }
    });
}
