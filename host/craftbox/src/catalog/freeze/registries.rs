//! Kinds, their entries, and the entries' integers.

use std::sync::Arc;

use super::drafts::{Def, Draft, Kind, MAX_INTEGER};
use super::{Scope, Sources, renames};
use crate::catalog::{Block, CatalogId, Entry, Item, Registry};
use crate::source::definitions::{BLOCK, EntryDef, ITEM, Name};
use crate::value::{HashMap, HashSet, Id, ItemId, MAX_COUNT, MAX_SLOTS, Report, check_word, quoted};

pub(super) fn freeze(sources: &Sources<'_>, report: &mut Report) -> (Vec<Registry>, Vec<Item>, Vec<Block>) {
    let mut kinds = declare(sources, report);
    let former_ids = renames::former_item_ids(sources);
    kinds[0].reserve(sources.mods.iter().flat_map(|source| &source.parts).map(|part| part.entries.len()).sum());
    for index in 0..sources.mods.len() {
        collect(sources, index, &former_ids, &mut kinds, report);
    }
    let mut registries: Vec<_> = kinds.iter().map(|kind| number(kind, sources, report)).collect();
    for (kind, registry) in kinds.iter().zip(&mut registries) {
        renames::apply(kind, registry, sources, report);
    }

    let items = registries[0].entries().iter().enumerate().map(|(place, entry)| {
        // Unless an integer is pinned, the two are in the same order.
        let draft = kinds[0].drafts.get(place).filter(|draft| draft.id == entry.id);
        let draft = draft.unwrap_or_else(|| &kinds[0].drafts[kinds[0].places[&entry.id]]);
        item(entry, &draft.def, &registries[0], &mut sources.scope(draft.mod_index, report))
    });
    let items = items.collect();
    let blocks = registries[1].entries().iter().map(|entry| {
        let draft = &kinds[1].drafts[kinds[1].places[&entry.id]];
        block(entry, draft, &mut sources.scope(draft.mod_index, report))
    });
    let blocks = blocks.collect();
    (registries, items, blocks)
}

fn declare<'a>(sources: &'a Sources<'a>, report: &mut Report) -> Vec<Kind<'a>> {
    let mut kinds = vec![Kind::new(ITEM), Kind::new(BLOCK)];
    for (index, source) in sources.mods.iter().enumerate() {
        let scope = &mut sources.scope(index, report);
        for def in source.all(|d| &d.kinds) {
            if !scope.is_game(&def.name, "declare or adjust a registry") {
                continue;
            }
            if let Err(error) = check_word(&def.name.text) {
                scope
                    .report
                    .error("bad-id", error.to_string())
                    .at(&def.name.origin)
                    .remedy("a kind is a word such as `biome`");
            }
            let place = kinds.iter().position(|kind| kind.name == def.name.text).unwrap_or_else(|| {
                kinds.push(Kind::new(&def.name.text));
                kinds.len() - 1
            });
            let mut checked =
                |what, value: Option<u32>| scope.in_range(&def.name, what, value?.into(), 0..=MAX_INTEGER);
            let kind = &mut kinds[place];
            kind.max = checked("`max`", def.max).unwrap_or(kind.max);
            kind.padding = checked("`padding`", def.padding).unwrap_or(kind.padding);
            if def.is_measured && matches!(kind.name, ITEM | BLOCK) {
                let diagnostic =
                    scope.report.error("bad-value", format!("the kind `{}` cannot be measured", kind.name));
                diagnostic.at(&def.name.origin).remedy("declare a kind of its own, such as `fluid`");
            } else {
                kind.is_measured |= def.is_measured;
            }
        }
    }
    kinds
}

fn collect<'a>(
    sources: &'a Sources<'a>,
    index: usize,
    former_ids: &HashSet<Id>,
    kinds: &mut [Kind<'a>],
    report: &mut Report,
) {
    let (source, scope) = (&sources.mods[index], &mut sources.scope(index, report));
    let first_block = kinds[1].drafts.len();
    for def in source.all(|d| &d.entries).filter(|def| !def.implied) {
        let Some(place) = kinds.iter().position(|kind| kind.name == def.kind.text) else {
            let spelling = scope.report.spelling(&def.kind.text, kinds.iter().map(|kind| kind.name));
            let diagnostic =
                scope.report.error("unknown-kind", format!("the game has no registry {}", quoted(&def.kind.text)));
            diagnostic.at(&def.kind.origin).remedy("only the game declares kinds").suggest(spelling);
            continue;
        };
        check_properties(def, scope);
        let kind = &mut kinds[place];
        if let Some(id) = scope.new_id(kind.name, &def.id, |id| kind.places.contains_key(id)) {
            kind.add(id, Def::Written(def), index);
        }
    }

    let implied = |kind: &str, id: &Name, name: &Option<String>, renamed_from: &[Name]| {
        let def = EntryDef::new(kind.into(), id.clone());
        Def::Made(Box::new(EntryDef { implied: true, name: name.clone(), renamed_from: renamed_from.into(), ..def }))
    };
    // A machine's bad id is reported with the machine, and a mention's where it stands.
    let usable = |name: &Name| scope.defined_id(name);
    for def in source.all(|d| &d.machines) {
        if let Some(id) = usable(&def.id) {
            kinds[1].add(id, implied(BLOCK, &def.id, &def.name, &def.renamed_from), index).is_machine = true;
        }
    }
    let [items, blocks, ..] = kinds else { return };
    for Draft { id, def, .. } in &blocks.drafts[first_block..] {
        items.add(id.clone(), implied(ITEM, &def.id, &def.name, &def.renamed_from), index);
    }
    for def in source.all(|d| &d.entries).filter(|def| def.implied) {
        if let Some(id) = usable(&def.id).filter(|id| !former_ids.contains(id)) {
            items.add(id, Def::Written(def), index);
        }
    }
}

fn check_properties(def: &EntryDef, scope: &mut Scope<'_>) {
    let given = [
        ("max_stack", ITEM, def.max_stack.is_some()),
        ("max_damage", ITEM, def.max_damage.is_some()),
        ("remainder", ITEM, def.remainder.is_some()),
        ("fuel", ITEM, def.fuel.is_some()),
        ("upgrade", ITEM, def.upgrade.is_some()),
        ("tanks", BLOCK, !def.tanks.is_empty()),
        ("movers, faces or conduit", BLOCK, def.logistics.is_some()),
        ("keeps_contents", BLOCK, def.keeps_contents),
        ("slots", BLOCK, def.slots.is_some()),
    ];
    for (property, kind, _) in given.into_iter().filter(|&(_, kind, is_given)| is_given && kind != def.kind.text) {
        let message = format!("{}: `{property}` is only for {kind}s", quoted(&def.id.text));
        scope
            .report
            .error("bad-value", message)
            .at(&def.id.origin)
            .remedy(format!("define the {kind} of that id, and set it there"));
    }
}

/// The game's pins, its other entries in the gaps, its padding, and then the mods.
fn number(kind: &Kind<'_>, sources: &Sources<'_>, report: &mut Report) -> Registry {
    let mut pins = HashMap::<u32, &Id>::default();
    for draft in &kind.drafts {
        let (name, scope) = (&draft.def.id, &mut sources.scope(draft.mod_index, report));
        if let Some(pin) = draft.def.pin
            && scope.is_game(name, "pin an integer")
            && scope.in_range(name, "`pin`", pin.into(), 0..=kind.max).is_some()
            && let Some(other) = pins.insert(pin, &draft.id)
        {
            let message = format!("`{other}` and `{}` are both pinned to {pin}", draft.id);
            scope.report.error("duplicate-pin", message).at(&name.origin).remedy("give one another integer");
        }
    }

    let (mut entries, mut next, mut past_game) = (Vec::with_capacity(kind.drafts.len()), 0, false);
    let mut overflowed = HashSet::default();
    for draft in &kind.drafts {
        let scope = &mut sources.scope(draft.mod_index, report);
        if draft.mod_index > 0 && !std::mem::replace(&mut past_game, true) {
            next = pins.keys().map(|pin| pin + 1).fold(next, u32::max) + kind.padding;
        }
        let integer = draft.def.pin.filter(|pin| pins.get(pin) == Some(&&draft.id)).unwrap_or_else(|| {
            while pins.contains_key(&next) {
                next += 1;
            }
            next += 1;
            next - 1
        });
        if integer > kind.max && overflowed.insert(draft.mod_index) {
            let message = format!("no room for `{}`: the {} registry ends at {}", draft.id, kind.name, kind.max);
            scope.report.error("registry-full", message).at(&draft.def.id.origin).remedy("load fewer mods");
        }
        let properties = scope.settled(&draft.def.id, &draft.def.properties);
        entries.push(Entry {
            id: draft.id.clone(),
            integer: CatalogId(integer),
            name: draft.def.name.as_deref().map(Into::into),
            mod_id: scope.source.info.id.clone(),
            properties: (!properties.is_empty()).then(|| Arc::new(properties)),
        });
    }
    let mut registry = Registry::new(kind.name.into(), kind.max, entries);
    registry.is_measured = kind.is_measured;
    registry
}

fn item(entry: &Entry, def: &EntryDef, items: &Registry, scope: &mut Scope<'_>) -> Item {
    let max_damage = def.max_damage.unwrap_or(0);
    let max_stack = def.max_stack.and_then(|count| scope.in_range(&def.id, "`max_stack`", count.into(), 1..=MAX_COUNT));
    let remainder =
        def.remainder.as_ref().and_then(|name| scope.find("item", name, |id| items.get(id), items.ids()).ok());
    Item {
        entry: entry.clone(),
        max_stack: max_stack.unwrap_or(if max_damage > 0 { 1 } else { 64 }),
        max_damage,
        remainder: remainder.map(|entry| ItemId(entry.integer.0)),
        fuel: None,
        upgrade: None,
    }
}

fn block(entry: &Entry, draft: &Draft<'_>, scope: &mut Scope<'_>) -> Block {
    let (what, most) = if draft.is_machine { ("a machine's `slots`", 0) } else { ("`slots`", MAX_SLOTS as u32) };
    let slots = scope.in_range(&draft.def.id, what, draft.def.slots.unwrap_or(0).into(), 0..=most);
    Block {
        entry: entry.clone(),
        slots: slots.unwrap_or(0) as usize,
        is_machine: draft.is_machine,
        tanks: Arc::default(),
        keeps_contents: false,
        logistics: None,
    }
}
