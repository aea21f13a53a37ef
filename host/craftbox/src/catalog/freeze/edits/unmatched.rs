//! Warns of an edit, or a part of one, that has nothing to change.

use super::MATCHES_NOTHING;
use super::selection::Finder;
use crate::catalog::freeze::ingredients::Resolver;
use crate::catalog::freeze::scope::Scope;
use crate::catalog::measures::measured;
use crate::catalog::{Recipe, Registry, Table};
use crate::source::definitions::{Amend, Name, RecipeEdit, Renamed, Selector};
use crate::value::{Id, quoted};

#[derive(Clone, Copy)]
enum Kind {
    Recipe,
    Mod,
    Category,
    ItemOrTag,
}

/// What there is to name.
pub(super) struct Known<'a> {
    pub recipes: &'a Table<Recipe>,
    pub resolver: &'a Resolver<'a>,
    pub finder: &'a Finder,
}

/// Why a name is of no use, and what may have been meant.
struct Unknown(String, Option<String>);

fn selected(selector: &Selector) -> impl Iterator<Item = (Kind, &Name)> {
    let Selector { ids, mods, categories, inputs, outputs } = selector;
    [
        (Kind::Recipe, ids),
        (Kind::Mod, mods),
        (Kind::Category, categories),
        (Kind::ItemOrTag, inputs),
        (Kind::ItemOrTag, outputs),
    ]
    .into_iter()
    .flat_map(|(kind, names)| names.iter().map(move |name| (kind, name)))
}

fn subject(amend: &Amend) -> Option<&Name> {
    match amend {
        Amend::Input(old, _) | Amend::Output(old, ..) | Amend::Weight(old, _) | Amend::Chance(old, _) => Some(old),
        Amend::ReplaceAmount(old, _) => Some(old),
        Amend::Remove | Amend::Ticks(_) | Amend::AddAmount(..) | Amend::Closed(_) => None,
    }
}

fn remedy(edit: &RecipeEdit) -> String {
    let has = |is_wanted: fn(&Amend) -> bool, hint| if edit.amends.iter().any(is_wanted) { hint } else { "" };
    [
        "`craftbox list recipes` shows what there is; an earlier edit may have changed it",
        has(|amend| matches!(amend, Amend::Input(..)), "; replacing an item does not look inside tags"),
        has(|amend| matches!(amend, Amend::Weight(..)), "; only pools have weights"),
    ]
    .concat()
}

fn id(name: &Name, scope: &Scope<'_>) -> Option<Id> {
    Id::qualify(name.text.trim_start_matches('#'), scope.source.info.id()).ok()
}

fn is_excused(kind: Kind, name: &Name, scope: &Scope<'_>) -> bool {
    match kind {
        Kind::Mod => scope.source.absent.contains(&*name.text),
        _ => id(name, scope).is_some_and(|id| scope.expects_absence(&id)),
    }
}

impl Known<'_> {
    fn unknown(&self, kind: Kind, name: &Name, scope: &mut Scope<'_>) -> Option<Unknown> {
        let (finder, Resolver { items, tags, .. }) = (self.finder, self.resolver);
        let things = || measured(self.resolver.amounts.registries);
        let renames = &scope.sources.renames;
        let text = match kind {
            Kind::Mod => renames.of_mod(&name.text).into(),
            Kind::Recipe if self.recipes.get(id(name, scope)?.as_str()).is_some() => return None,
            Kind::Recipe => renames.follow(Renamed::Recipe, id(name, scope)?).to_string(),
            Kind::Category => renames.follow(Renamed::Category, id(name, scope)?).to_string(),
            Kind::ItemOrTag if name.text.starts_with('#') => renames.follow(Renamed::Tag, id(name, scope)?).to_string(),
            Kind::ItemOrTag => id(name, scope)?.to_string(),
        };
        let (what, known): (_, Box<dyn Iterator<Item = &str>>) = match kind {
            Kind::Recipe if self.resolver.patterns.contains_key(&*text) => return None,
            Kind::Recipe if self.recipes.get(&text).is_none() => ("recipe", Box::new(self.recipes.ids())),
            Kind::Mod if !finder.has_mod(&text) => {
                ("recipe of the mod", Box::new(self.recipes.values.iter().map(Recipe::mod_id)))
            }
            Kind::Category if !finder.has_category(&text) => {
                ("recipe in the category", Box::new(self.recipes.values.iter().map(|recipe| recipe.category.as_str())))
            }
            Kind::ItemOrTag if things().any(|each| each.get(&text).is_some() || each.tag(&text).is_some()) => {
                return None;
            }
            Kind::ItemOrTag => match name.text.starts_with('#') {
                true if !tags.contains_key(&*text) => ("tag", Box::new(tags.keys().map(Id::as_str))),
                false if items.get(&text).is_none() => {
                    ("item", Box::new(items.ids().chain(things().flat_map(Registry::ids))))
                }
                _ => return None,
            },
            _ => return None,
        };
        Some(Unknown(format!("there is no {what} {}", quoted(&text)), scope.report.spelling(&text, known)))
    }

    pub fn warn_of_no_match(&self, edit: &RecipeEdit, scope: &mut Scope<'_>) {
        let subjects = edit.amends.iter().filter_map(subject).map(|name| (Kind::ItemOrTag, name));
        let names: Vec<_> = selected(&edit.selector).chain(subjects).collect();
        if names.iter().any(|(kind, name)| is_excused(*kind, name, scope)) {
            return;
        }
        let (cause, spelling) = match names.into_iter().find_map(|(kind, name)| self.unknown(kind, name, scope)) {
            Some(Unknown(cause, spelling)) => (format!(": {cause}"), spelling),
            None => (String::new(), None),
        };
        let diagnostic = scope.report.warning(MATCHES_NOTHING, format!("an edit matches no recipe{cause}"));
        diagnostic.at(&edit.origin).remedy(remedy(edit)).suggest(spelling);
    }

    /// For an edit that has changed something, which would hide a typo in the rest of it.
    pub fn warn_of_idle_parts<'e>(
        &self,
        edit: &'e RecipeEdit,
        idle: impl Iterator<Item = &'e Amend>,
        scope: &mut Scope<'_>,
    ) {
        let selectors = selected(&edit.selector).map(|(kind, name)| (kind, name, false));
        for (kind, name, is_idle) in selectors.chain(idle.filter_map(subject).map(|name| (Kind::ItemOrTag, name, true)))
        {
            if is_excused(kind, name, scope) {
                continue;
            }
            let unused = || Unknown(format!("no recipe that it selects has {} there", quoted(&name.text)), None);
            if let Some(Unknown(cause, spelling)) = self.unknown(kind, name, scope).or_else(|| is_idle.then(unused)) {
                let diagnostic =
                    scope.report.warning(MATCHES_NOTHING, format!("a part of an edit does nothing: {cause}"));
                diagnostic.at(&name.origin).remedy(remedy(edit)).suggest(spelling);
            }
        }
    }
}
