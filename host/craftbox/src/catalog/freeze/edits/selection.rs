//! Finds the recipes that an edit selects, without reading all of them for each edit.

use std::collections::BTreeSet;

use crate::catalog::freeze::ingredients::Resolver;
use crate::catalog::freeze::scope::Scope;
use crate::catalog::measures::measured;
use crate::catalog::{Recipe, Table};
use crate::source::definitions::{Name, Renamed, Selector};
use crate::value::{HashMap, HashSet, Id, ItemId};

#[derive(PartialEq, Eq, Hash, Clone)]
pub(super) enum Key {
    Id(Box<str>),
    Mod(Box<str>),
    Category(Box<str>),
    /// An item or `#tag` that an ingredient names, or what a need or a draw names or accepts.
    Input(Box<str>),
    Output(ItemId),
    /// A measured thing that is yielded or given.
    Made(Box<str>),
}

/// The places of the recipes that have, or once had, each key.
pub(super) struct Finder {
    places: HashMap<Key, Vec<u32>>,
    tags_of: HashMap<ItemId, Vec<Id>>,
}

fn keys(recipe: &Recipe) -> impl Iterator<Item = Key> {
    let inputs = recipe.ingredients.iter().flat_map(|each| each.choice.written.iter().cloned().map(Key::Input));
    let outputs = recipe.outputs.iter().flat_map(|output| &output.choices).map(|(_, stack)| Key::Output(stack.item));
    let names = [
        Key::Id(recipe.id.as_str().into()),
        Key::Mod(recipe.mod_id().into()),
        Key::Category(recipe.category.as_str().into()),
    ];
    let demands = recipe.needs().iter().chain(recipe.draws());
    let taken = demands.flat_map(|each| each.names().chain(each.ids().iter().map(Id::as_str)));
    let made = recipe.yields().iter().chain(recipe.gives()).map(|thing| Key::Made(thing.id.as_str().into()));
    names.into_iter().chain(inputs).chain(outputs).chain(taken.map(|name| Key::Input(name.into()))).chain(made)
}

/// The measured things that an id or a `#tag` stands for.
fn measured_things<'a>(member: &'a str, resolver: &'a Resolver<'_>) -> impl Iterator<Item = Box<str>> {
    measured(resolver.amounts.registries).flat_map(move |registry| {
        let tagged = member.strip_prefix('#').and_then(|tag| registry.tags.get(tag)).into_iter().flat_map(|ids| &**ids);
        tagged.chain(registry.get(member).map(|entry| &entry.id)).map(|id| id.as_str().into())
    })
}

/// The present id of an item or a measured thing, or a tag's with its `#`. Neither need exist.
pub(super) fn member(name: &Name, resolver: &Resolver<'_>, scope: &mut Scope<'_>) -> Option<Box<str>> {
    if let Some(tag) = name.text.strip_prefix('#') {
        return Some(format!("#{}", scope.tag_id(tag, name)?).into());
    }
    let id = scope.id(name)?;
    let mut registries = [resolver.items].into_iter().chain(measured(resolver.amounts.registries));
    Some(registries.find_map(|registry| registry.get(id.as_str())).map_or(&id, |entry| &entry.id).as_str().into())
}

/// A selector's lists, as keys. A recipe needs one of each.
pub(super) struct Wanted(Vec<HashSet<Key>>);

impl Wanted {
    pub fn admits(&self, recipe: &Recipe) -> bool {
        self.0.iter().all(|any_of| keys(recipe).any(|key| any_of.contains(&key)))
    }

    /// Narrows it to recipes that have one of these keys.
    pub fn touching(&mut self, keys: impl Iterator<Item = Key>) {
        self.0.push(keys.collect());
    }

    pub fn size(&self) -> usize {
        self.0.iter().map(|any_of| any_of.len()).sum()
    }
}

impl Finder {
    pub fn new(recipes: &Table<Recipe>, resolver: &Resolver<'_>) -> Self {
        let mut finder = Self { places: HashMap::default(), tags_of: HashMap::default() };
        recipes.values.iter().enumerate().for_each(|(place, recipe)| finder.note(place, recipe));
        for (tag, items) in resolver.tags {
            items.iter().for_each(|&item| finder.tags_of.entry(item).or_default().push(tag.clone()));
        }
        finder
    }

    /// To be called again for a recipe that has changed.
    pub fn note(&mut self, place: usize, recipe: &Recipe) {
        for key in keys(recipe) {
            let places = self.places.entry(key).or_default();
            places.extend((places.last() != Some(&(place as u32))).then_some(place as u32));
        }
    }

    pub fn has_mod(&self, id: &str) -> bool {
        self.places.contains_key(&Key::Mod(id.into()))
    }

    pub fn has_category(&self, id: &str) -> bool {
        self.places.contains_key(&Key::Category(id.into()))
    }

    pub fn wanted(&self, selector: &Selector, resolver: &Resolver<'_>, scope: &mut Scope<'_>) -> Wanted {
        let renames = &scope.sources.renames;
        let (mut ids, mut categories) = (HashSet::default(), HashSet::default());
        for written in selector.ids.iter().filter_map(|name| scope.id(name)) {
            // A renamed pattern leaves behind any recipe that was written out under its id.
            for id in [renames.follow(Renamed::Recipe, written.clone()), written] {
                ids.extend(resolver.recipes_called(&id).iter().map(|id| Key::Id(id.as_str().into())));
            }
        }
        for id in selector.categories.iter().filter_map(|name| scope.id(name)) {
            categories.insert(Key::Category(renames.follow(Renamed::Category, id).as_str().into()));
        }
        let mods = selector.mods.iter().map(|name| Key::Mod(renames.of_mod(&name.text).into())).collect();
        let (mut inputs, mut outputs) = (HashSet::default(), HashSet::default());
        for member in selector.inputs.iter().filter_map(|name| member(name, resolver, scope)) {
            for &item in &*resolver.items_of(&member) {
                inputs.extend(resolver.items.at(item.into()).map(|entry| Key::Input(entry.id.as_str().into())));
                inputs.extend(
                    self.tags_of.get(&item).into_iter().flatten().map(|tag| Key::Input(format!("#{tag}").into())),
                );
            }
            inputs.extend(measured_things(&member, resolver).map(Key::Input));
            inputs.insert(Key::Input(member));
        }
        for member in selector.outputs.iter().filter_map(|name| member(name, resolver, scope)) {
            outputs.extend(resolver.items_of(&member).iter().copied().map(Key::Output));
            outputs.extend(measured_things(&member, resolver).map(Key::Made));
        }
        let written = [&selector.ids, &selector.mods, &selector.categories, &selector.inputs, &selector.outputs];
        let lists = written.into_iter().zip([ids, mods, categories, inputs, outputs]);
        Wanted(lists.filter(|(names, _)| !names.is_empty()).map(|(_, keys)| keys).collect())
    }

    /// Every recipe that might be wanted, from the shortest of the lists; `None` means all.
    pub fn candidates(&self, wanted: &Wanted) -> Option<BTreeSet<u32>> {
        let places = |key| self.places.get(key).map_or(&[][..], Vec::as_slice);
        let shortest =
            wanted.0.iter().min_by_key(|any_of| any_of.iter().map(|key| places(key).len()).sum::<usize>())?;
        Some(shortest.iter().flat_map(places).copied().collect())
    }
}
