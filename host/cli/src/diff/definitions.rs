//! What two catalogs define differently, integers aside.

use std::collections::{BTreeMap, BTreeSet};

use craftbox::{Catalog, Id, Machine};
use serde_json::{Value as Json, json};

use super::renames::Renames;
use crate::load::PERMISSIONS;
use crate::show;

/// The kinds of definition that are no registry. A game may give a registry one of these names too.
const OTHER_KINDS: [&str; 8] = ["mod", "tag", "category", "recipe", "machine", "processor", "event", "odds"];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    kind: String,
    /// Whether `kind` is a registry: `item`, `block` or one that the game declared.
    is_entry: bool,
    id: String,
}

type Described = BTreeMap<Key, Json>;

pub struct Change {
    key: Key,
    former_id: Option<String>,
    /// The old and the new, where there is one.
    sides: [Option<Json>; 2],
    /// What differs between those, apart from renames.
    details: Vec<String>,
}

fn machine_json(catalog: &Catalog, machine: &Machine) -> Json {
    let mut json = json!(machine.view(catalog));
    // `diff` has always given the two sides as one key.
    if let Some(fields) = json.as_object_mut() {
        let grid = json!([fields.remove("width"), fields.remove("height")]);
        fields.insert("grid".into(), grid);
    }
    json
}

fn describe(catalog: &Catalog) -> Described {
    let mut all = Described::new();
    for registry in catalog.registries() {
        for entry in registry.entries() {
            let key = Key { kind: registry.kind().into(), is_entry: true, id: entry.id().to_string() };
            all.insert(key, show::entry_json(catalog, registry.kind(), entry));
        }
    }
    let mut add = |kind: &str, id: &dyn ToString, json| {
        all.insert(Key { kind: kind.into(), is_entry: false, id: id.to_string() }, json)
    };
    // A version is expected to differ.
    for info in catalog.mods() {
        let permissions = PERMISSIONS.into_iter().filter(|&permission| info.may(permission));
        let permissions: Vec<_> = permissions.map(|permission| permission.to_string()).collect();
        let mut view = json!(catalog.reactions_view(info.id()));
        view["side"] = json!(info.side());
        view["permissions"] = json!(permissions);
        view["settings"] = json!(info.settings().collect::<BTreeMap<_, _>>());
        add("mod", &info.id(), view);
    }
    for event in catalog.events() {
        add("event", event, json!({}));
    }
    for (id, items) in catalog.tags() {
        add(
            "tag",
            id,
            json!({ "items": items.iter().filter_map(|&item| Some(catalog.item(item)?.entry().id())).collect::<BTreeSet<_>>() }),
        );
    }
    for registry in catalog.registries().iter().filter(|registry| registry.is_measured()) {
        for (id, members) in registry.tags() {
            add(&format!("{} tag", registry.kind()), id, json!({ "members": members }));
        }
    }
    for category in catalog.categories() {
        add("category", category.id(), json!(category.view(catalog)));
    }
    for recipe in catalog.recipes() {
        add("recipe", recipe.id(), json!(recipe.view(catalog)));
    }
    // What they hold shows in their processor's examples.
    for odds in catalog.odds() {
        add("odds", odds.id(), json!({ "processor": odds.category() }));
    }
    for machine in catalog.machines() {
        add("machine", machine.id(), machine_json(catalog, machine));
        if let Some(processor) = machine.processor() {
            add("processor", processor.id(), json!(processor.view(catalog)));
        }
    }
    all
}

/// For what is in no registry.
fn declared_heir(key: &Key, catalog: &Catalog) -> Option<Id> {
    match key.kind.as_str() {
        "category" => Some(catalog.category(&key.id)?.id().clone()),
        "recipe" => Some(catalog.recipe(&key.id)?.id().clone()),
        kind if kind == "tag" || kind.ends_with(" tag") => catalog.renamed_tag(&key.id),
        _ => None,
    }
}

/// What the old definition `key` has become in the new catalog.
fn heir(key: &Key, [old, new]: &[Described; 2], catalog: &Catalog, renames: &Renames) -> Option<Key> {
    if new.contains_key(key) {
        return Some(key.clone());
    }
    let with_id = |id: String| Key { id, ..key.clone() };
    let heir = if key.is_entry {
        with_id(catalog.registry(&key.kind)?.get(&key.id)?.id().to_string())
    } else if key.kind == "machine" {
        with_id(catalog.machine(&key.id)?.id().to_string())
    } else if let Some(present) = declared_heir(key, catalog) {
        with_id(present.to_string())
    } else {
        // Without a `renamed_from`, they go with their mod, or with the entry that they are named after.
        let mut candidates = [renames.of_mod(&key.id), renames.of_id(&key.id)].into_iter().map(with_id);
        candidates.find(|heir| new.contains_key(heir) && !old.contains_key(heir))?
    };
    new.contains_key(&heir).then_some(heir)
}

/// A view with present names, and without the id that its key has already.
fn comparable(key: &Key, view: &Json, renames: &Renames) -> Json {
    let mut view = renames.in_json(view);
    if let Some(fields) = view.as_object_mut() {
        fields.remove("id");
    }
    let members = if key.kind == "tag" { "items" } else { "members" };
    if let Some(Json::Array(items)) = view.get_mut(members).filter(|_| !key.is_entry) {
        items.sort_by(|first, second| first.as_str().cmp(&second.as_str()));
        items.dedup();
    }
    view
}

pub fn compare(catalogs: &[Catalog; 2], renames: &Renames) -> Vec<Change> {
    let described = catalogs.each_ref().map(describe);
    let [old, new] = &described;
    let (mut changes, mut inherited) = (Vec::new(), BTreeSet::new());
    for (key, before) in old {
        let Some(heir) = heir(key, &described, &catalogs[1], renames) else {
            let sides = [Some(before.clone()), None];
            changes.push(Change { key: key.clone(), former_id: None, sides, details: Vec::new() });
            continue;
        };
        let (after, former_id) = (&new[&heir], (heir != *key).then(|| key.id.clone()));
        let details = differences("", &comparable(key, before, renames), &comparable(key, after, renames));
        if former_id.is_some() || !details.is_empty() {
            let sides = [Some(before.clone()), Some(after.clone())];
            changes.push(Change { key: heir.clone(), former_id, sides, details });
        }
        inherited.insert(heir);
    }
    for (key, after) in new.iter().filter(|(key, _)| !inherited.contains(key)) {
        changes.push(Change {
            key: key.clone(),
            former_id: None,
            sides: [None, Some(after.clone())],
            details: Vec::new(),
        });
    }
    changes.sort_by(|first, second| first.key.cmp(&second.key));
    changes
}

/// The innermost parts that differ, each with its path.
fn differences(path: &str, old: &Json, new: &Json) -> Vec<String> {
    match (old, new) {
        _ if old == new => Vec::new(),
        (Json::Object(before), Json::Object(after)) => {
            let keys: BTreeSet<_> = before.keys().chain(after.keys()).collect();
            keys.into_iter()
                .flat_map(|key| differences(format!("{path}.{key}").trim_start_matches('.'), &old[key], &new[key]))
                .collect()
        }
        (Json::Array(before), Json::Array(after)) if before.len() == after.len() => (0..before.len())
            .flat_map(|place| differences(&format!("{path}[{place}]"), &before[place], &after[place]))
            .collect(),
        _ => vec![format!("{path}: {old} -> {new}")],
    }
}

impl Change {
    fn word(&self) -> &'static str {
        match self.sides {
            [None, _] => "added",
            [_, None] => "removed",
            _ if self.former_id.is_some() => "renamed",
            _ => "changed",
        }
    }

    pub fn to_json(&self) -> Json {
        let Key { kind, is_entry, id } = &self.key;
        json!({
            "change": self.word(), "kind": kind, "entry": is_entry, "id": id, "renamed_from": self.former_id,
            "old": self.sides[0], "new": self.sides[1],
        })
    }

    pub fn lines(&self) -> Vec<String> {
        let Key { kind, is_entry, id } = &self.key;
        let entry = if *is_entry && OTHER_KINDS.contains(&kind.as_str()) { " entry" } else { "" };
        let former = self.former_id.as_ref().map(|former| format!("{former} to ")).unwrap_or_default();
        let details = self.details.iter().map(|line| format!("    {line}"));
        std::iter::once(format!("{} {kind}{entry} {former}{id}", self.word())).chain(details).collect()
    }
}
