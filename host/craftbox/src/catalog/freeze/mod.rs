//! The one validator. Checks every mod's definitions together, and makes a catalog of them.

mod amounts;
mod counts;
mod damage;
mod drafts;
mod edits;
mod equipment;
mod former_ids;
mod ingredients;
mod item_uses;
mod logistics;
mod machines;
mod measured_tags;
mod odds;
mod patterns;
mod preference;
mod reactions;
mod recipe_extras;
mod recipes;
mod registries;
mod renames;
mod room;
mod scope;
mod tags;
#[cfg(feature = "analysis")]
mod written;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::catalog::matcher::{Index, itemless};
use crate::catalog::{Frozen, Renames};
use crate::source::definitions::{Definitions, Name, Renamed};
use crate::value::{HashSet, Id, ModInfo, Origin, Report, Side};
use scope::Scope;

/// One mod's part.
pub(crate) struct Source<'a> {
    pub info: &'a ModInfo,
    pub manifest: &'a crate::source::package::manifest::Manifest,
    pub parts: Vec<&'a Definitions>,
    /// Whether its manifest asks for the `edit` permission, granted or not.
    pub asks_to_edit: bool,
    /// Its optional dependencies that are not there. What refers to them is left out.
    pub absent: HashSet<&'a str>,
    /// Its required dependencies that are not there. Their ids raise no further errors.
    pub lacking: HashSet<&'a str>,
}

impl<'a> Source<'a> {
    fn all<T: 'a>(&self, list: fn(&'a Definitions) -> &'a Vec<T>) -> impl Iterator<Item = &'a T> {
        self.parts.iter().flat_map(move |part| list(part))
    }
}

/// Everything that is loading.
pub(crate) struct Sources<'a> {
    /// The game, then the mods in load order.
    pub mods: Vec<Source<'a>>,
    /// Places in `mods`, in the order that all peers share.
    pub edit_order: Vec<usize>,
    /// Prefixes that belong to a craftbox mod, which a data pack cannot define under.
    pub owned: HashSet<&'a str>,
    /// Mods that could not be read whole. Their ids raise no further errors.
    pub broken: HashSet<&'a str>,
    /// Filled in by [`freeze`].
    pub renames: Arc<Renames>,
}

impl Sources<'_> {
    fn scope<'s>(&'s self, index: usize, report: &'s mut Report) -> Scope<'s> {
        let source = &self.mods[index];
        Scope { sources: self, source, index, report: report.about(&source.info.id) }
    }

    /// A tag's present id, if `text` is well formed.
    fn tag_id(&self, text: &str, prefix: &str) -> Option<Id> {
        Some(self.renames.follow(Renamed::Tag, Id::qualify(text.trim_start_matches('#'), prefix).ok()?))
    }

    fn each(&self, report: &mut Report, mut work: impl FnMut(&mut Scope<'_>)) {
        (0..self.mods.len()).for_each(|index| work(&mut self.scope(index, report)));
    }
}

/// If it reports errors that fail a mod, the result lacks what they are about, and is good for nothing.
pub(crate) fn freeze(sources: &mut Sources<'_>, report: &mut Report) -> Frozen {
    sources.renames = Arc::new(former_ids::gather(sources, report));
    let sources = &*sources;
    sources.each(report, check_side);
    let (mut registries, mut items, mut blocks) = registries::freeze(sources, report);
    edits::items(sources, &mut registries[0], &mut items, report);
    let first_about_content = report.diagnostics.len();
    let mut missing_tags = tags::MissingTags::default();
    let tags =
        edits::tags(sources, tags::Members { registry: &registries[0], all: &registries }, &mut missing_tags, report);
    measured_tags::freeze(sources, &mut registries, report);
    let events = events(sources, report);
    let mut resolver = ingredients::Resolver::new(&registries, &tags, missing_tags);
    item_uses::freeze(sources, &resolver.amounts, &mut items, report);
    let handlers = recipes::handlers(sources, report);
    let mut odds = odds::freeze(sources, &mut resolver, report);
    edits::odds(sources, &mut resolver, &mut odds, report);
    let (categories, mut machines) = machines::freeze(sources, &mut resolver, &odds, report);
    equipment::freeze(sources, &mut resolver, &handlers, &mut machines, &mut blocks, report);
    edits::refits(sources, &mut resolver, &handlers, &mut machines, &mut blocks, report);
    logistics::freeze(sources, &mut resolver, &machines, &mut blocks, report);
    edits::machines(sources, &registries[1], &categories, &mut machines, report);
    let recipes = recipes::freeze(sources, &mut resolver, &categories, &handlers, report);
    former_ids::check(sources, &categories, &recipes, &resolver.patterns, report);
    confine_to_files(sources, first_about_content, report);
    machines::warn_of_forgotten_prefixes(sources, &recipes, report);
    let (recipes, superseded) = edits::recipes(sources, &mut resolver, recipes, report);
    let recipes = damage::bound_outputs(sources, &items, &resolver, recipes, report);
    let reactions = reactions::freeze(sources, &mut resolver, &registries[1], &events, report);
    machines::find_plain_ones(&mut machines, &recipes);
    let frozen = Frozen {
        mods: sources.mods.iter().map(|source| source.info.clone()).collect(),
        #[cfg(feature = "analysis")]
        written: written::gather(sources, resolver.yielded_tags()),
        index: Index::new(&recipes.values, &categories),
        itemless: itemless::by_category(&recipes.values, &categories),
        fuel_ingredients: item_uses::fuel_ingredients(&items, &recipes.values, &categories),
        registries,
        items,
        blocks,
        tags,
        categories,
        machines,
        recipes,
        odds,
        renames: sources.renames.clone(),
        superseded,
        skipped_recipes: Vec::new(),
        events,
        reactions,
        diagnostics: Vec::new(),
    };
    room::check(&frozen, report);
    frozen
}

/// A data pack's recipe or tag entry that is refused has been left out, and the rest of the pack is sound.
fn confine_to_files(sources: &Sources<'_>, start: usize, report: &mut Report) {
    let packs = sources.mods.iter().filter(|source| source.info.is_data_pack);
    let packs: HashSet<_> = packs.map(|source| source.info.id()).collect();
    for diagnostic in &mut report.diagnostics[start..] {
        // What has no file is the game's own code, adding to its pack.
        let is_in_pack = diagnostic.location().is_some() && diagnostic.mod_id().is_some_and(|id| packs.contains(id));
        if is_in_pack && diagnostic.code() != "limit-exceeded" {
            diagnostic.confine();
        }
    }
}

/// Peers that differ in one-sided mods must agree on items and blocks, and on what a craft gives.
fn check_side(scope: &mut Scope<'_>) {
    fn first<'a>(mut names: impl Iterator<Item = &'a Name>) -> Option<&'a Origin> {
        names.next().map(|name| &name.origin)
    }
    let (source, side) = (scope.source, scope.source.info.side);
    if side == Side::Both {
        return;
    }
    let entries = source.all(|d| &d.entries).filter(|entry| matches!(&*entry.kind.text, "item" | "block"));
    let is_measured =
        |kind: &str| scope.sources.mods[0].all(|d| &d.kinds).any(|def| def.is_measured && def.name.text == kind);
    let measured = source.all(|d| &d.entries).filter(|entry| is_measured(&entry.kind.text)).map(|entry| &entry.id);
    let things = entries.map(|entry| &entry.id).chain(source.all(|d| &d.machines).map(|machine| &machine.id));
    let mut forbidden = BTreeMap::from([
        ("items, blocks or machines", first(things)),
        ("measured things", first(measured)),
        ("recipe types", first(source.all(|d| &d.mappings).map(|mapping| &mapping.recipe_type))),
        ("edits of items", first(source.all(|d| &d.item_edits).map(|edit| &edit.id))),
    ]);
    if side == Side::Client {
        let processors = source.all(|d| &d.callbacks.processors).map(|processor| &processor.id);
        forbidden.extend([
            ("recipes", first(source.all(|d| &d.recipes).map(|recipe| &recipe.id))),
            ("renames", first(source.all(|d| &d.renames).map(|rename| &rename.former))),
            ("edits of odds", first(source.all(|d| &d.odds_edits).map(|edit| &edit.odds))),
            (
                "migrations of items",
                source.parts.iter().any(|d| d.callbacks.migrates_items).then_some(&source.manifest.origin),
            ),
            ("tags", first(source.all(|d| &d.tags).map(|tag| &tag.id))),
            ("categories", first(source.all(|d| &d.categories).map(|category| &category.id))),
            ("processors or handlers", first(processors.chain(source.all(|d| &d.callbacks.handlers)))),
            ("edits of machines", first(source.all(|d| &d.machine_edits).map(|(machine, _)| machine))),
            ("edits of machines' equipment", first(source.all(|d| &d.refits).map(|(machine, _)| machine))),
            ("edits of tags", first(source.all(|d| &d.tag_edits).map(|edit| &edit.tag))),
            ("edits of recipes", source.all(|d| &d.recipe_edits).next().map(|edit| &edit.origin)),
        ]);
    }
    for (what, first) in forbidden.into_iter().filter_map(|(what, first)| Some((what, first?))) {
        let diagnostic = scope.report.error("wrong-side", format!("a {side}-only mod cannot define {what}"));
        diagnostic.at(first).remedy("set `side = \"both\"` in mod.toml");
    }
}

fn events(sources: &Sources<'_>, report: &mut Report) -> Vec<Id> {
    let mut events = BTreeSet::new();
    sources.each(report, |scope| {
        for name in scope.source.all(|d| &d.events) {
            if scope.is_game(name, "declare events") {
                events.extend(scope.own_id(name));
            }
        }
    });
    events.into_iter().collect()
}
