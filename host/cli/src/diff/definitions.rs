//! What two catalogs define differently, integers aside.

use std::collections::{BTreeMap, BTreeSet};

use craftbox::{Catalog, Machine, Permission};
use serde_json::{Value as Json, json};

use crate::show;

type Described = BTreeMap<(String, String), Json>;

pub struct Change {
    kind: String,
    id: String,
    /// The old and the new, where there is one.
    sides: [Option<Json>; 2],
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
    let mut add = |kind: &str, id: &dyn ToString, json| all.insert((kind.into(), id.to_string()), json);
    // A version is expected to differ.
    for info in catalog.mods() {
        let permissions = [Permission::Veto, Permission::Edit].into_iter().filter(|&permission| info.may(permission));
        let permissions: Vec<_> = permissions.map(|permission| permission.to_string()).collect();
        add(
            "mod",
            &info.id(),
            json!({ "side": info.side(), "permissions": permissions, "settings": info.settings().collect::<BTreeMap<_, _>>() }),
        );
    }
    for registry in catalog.registries() {
        for entry in registry.entries() {
            add(registry.kind(), entry.id(), show::entry_json(catalog, registry.kind(), entry));
        }
    }
    for (id, items) in catalog.tags() {
        add(
            "tag",
            id,
            json!({ "items": items.iter().filter_map(|&item| Some(catalog.item(item)?.entry().id())).collect::<BTreeSet<_>>() }),
        );
    }
    for category in catalog.categories() {
        add("category", category.id(), json!(category.view(catalog)));
    }
    for recipe in catalog.recipes() {
        add("recipe", recipe.id(), json!(recipe.view(catalog)));
    }
    for machine in catalog.machines() {
        add("machine", machine.id(), machine_json(catalog, machine));
        if let Some(processor) = machine.processor() {
            add("processor", processor.id(), json!(processor.view(catalog)));
        }
    }
    all
}

pub fn compare(catalogs: &[Catalog; 2]) -> Vec<Change> {
    let described = catalogs.each_ref().map(describe);
    let keys: BTreeSet<_> = described.iter().flat_map(Described::keys).collect();
    let differing = keys.into_iter().filter(|&key| described[0].get(key) != described[1].get(key));
    differing
        .map(|key| Change {
            kind: key.0.clone(),
            id: key.1.clone(),
            sides: described.each_ref().map(|all| all.get(key).cloned()),
        })
        .collect()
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
            _ => "changed",
        }
    }

    pub fn to_json(&self) -> Json {
        json!({ "change": self.word(), "kind": self.kind, "id": self.id, "old": self.sides[0], "new": self.sides[1] })
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!("{} {} {}", self.word(), self.kind, self.id)];
        if let [Some(old), Some(new)] = &self.sides {
            lines.extend(differences("", old, new).iter().map(|line| format!("    {line}")));
        }
        lines
    }
}
