//! Checks what guests react to, and the commands, functions and events that they declare.

use std::collections::BTreeSet;

use super::ingredients::Resolver;
use super::{Scope, Sources};
use crate::catalog::{Callback, ItemFilter, ModCommand, Reactions, Registry};
use crate::source::definitions::{Name, ReactionsDef};
use crate::value::{HashMap, Id, Report, Side, excerpt};

const MAX_HELP_BYTES: usize = 1000;

/// For each mod. This also checks the subscriptions to events, since those may be the game's or any mod's.
pub(super) fn freeze(
    sources: &Sources<'_>,
    resolver: &mut Resolver<'_>,
    blocks: &Registry,
    game_events: &[Id],
    report: &mut Report,
) -> Vec<Reactions> {
    let places: HashMap<_, _> = sources.mods.iter().map(|source| source.info.id()).zip(0..).collect();
    let mut all = Vec::new();
    sources.each(report, |scope| {
        let mut reactions = Reactions { dependencies: dependencies(scope, &places), ..Reactions::default() };
        for part in &scope.source.parts {
            let def = &part.callbacks.reactions;
            check_side(def, scope);
            add_filters(def, &mut reactions, resolver, blocks, scope);
            add_offers(def, &mut reactions, game_events, scope);
        }
        all.push(reactions);
    });
    let events: BTreeSet<_> = all.iter().flat_map(|each| &each.events).chain(game_events).map(Id::as_str).collect();
    sources.each(report, |scope| {
        for name in scope.source.all(|d| &d.callbacks.events) {
            scope.find("event", name, |id| events.contains(id).then_some(()), events.iter().copied()).ok();
        }
    });
    all
}

fn dependencies(scope: &Scope<'_>, places: &HashMap<&str, usize>) -> Vec<usize> {
    let named = scope.source.manifest.dependencies.iter().filter_map(|each| places.get(&*each.other.text).copied());
    let is_seen = |&place: &usize| scope.sources.mods[place].info.side.is_seen_from(scope.source.info.side);
    named.filter(is_seen).chain([0]).collect()
}

fn check_side(def: &ReactionsDef, scope: &mut Scope<'_>) {
    for (what, is_used) in
        [("subscribe to uses of items", !def.uses.is_empty()), ("declare events", !def.events.is_empty())]
    {
        if is_used && scope.source.info.side == Side::Client {
            let diagnostic = scope.report.error("wrong-side", format!("a client-only mod cannot {what}"));
            diagnostic.at(&scope.source.manifest.origin).remedy("set `side = \"server\"` in mod.toml");
        }
    }
}

/// With `blocks`, the names that are not tags must be among them.
fn filter(names: &[Name], blocks: Option<&Registry>, resolver: &mut Resolver<'_>, scope: &mut Scope<'_>) -> ItemFilter {
    let mut is_sound = |name: &&Name| match blocks {
        Some(blocks) if !name.text.starts_with('#') => {
            scope.find("block", name, |id| blocks.get(id), blocks.ids()).is_ok()
        }
        _ => true,
    };
    let names: Vec<_> = names.iter().filter(&mut is_sound).cloned().collect();
    ItemFilter(names.first().and_then(|first| resolver.choice(&names, first, scope).ok()))
}

fn add_filters(
    def: &ReactionsDef,
    reactions: &mut Reactions,
    resolver: &mut Resolver<'_>,
    blocks: &Registry,
    scope: &mut Scope<'_>,
) {
    for (&hook, names) in &def.hook_blocks {
        reactions.hook_blocks.insert(hook, filter(names, Some(blocks), resolver, scope));
    }
    for each in &def.uses {
        reactions.uses.push([
            each.items.as_ref().map(|names| filter(names, None, resolver, scope)),
            each.blocks.as_ref().map(|names| filter(names, Some(blocks), resolver, scope)),
        ]);
    }
    if !def.neighbours.is_empty() {
        reactions.neighbours = filter(&def.neighbours, Some(blocks), resolver, scope);
    }
}

fn add_offers(def: &ReactionsDef, reactions: &mut Reactions, game_events: &[Id], scope: &mut Scope<'_>) {
    let mod_index = scope.index;
    let callback = |id, name: &Name| Callback { id, registered_as: name.text.clone(), mod_index };
    for (name, help) in &def.commands {
        if let Some(id) = scope.new_id("command", name, |id| reactions.commands.contains_key(id)) {
            let command = ModCommand { callback: callback(id.clone(), name), help: excerpt(help, MAX_HELP_BYTES) };
            reactions.commands.insert(id, command);
        }
    }
    for name in &def.functions {
        let is_taken = |id: &str| id.split_once(':').is_some_and(|(_, name)| reactions.functions.contains_key(name));
        if let Some(id) = scope.new_id("function", name, is_taken) {
            reactions.functions.insert(id.name().into(), callback(id, name));
        }
    }
    for name in &def.events {
        let is_taken = |id: &str| reactions.events.contains(id) || game_events.iter().any(|event| event.as_str() == id);
        let id = scope.new_id("event", name, is_taken);
        reactions.events.extend(id);
    }
}
