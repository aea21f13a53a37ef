//! What two catalogs define differently, integers aside.

use std::collections::{BTreeMap, BTreeSet};

use craftbox::{Catalog, Entry, Machine, Permission};
use serde_json::{Value as Json, json};

use crate::{list, show};

type Described = BTreeMap<(String, String), Json>;

pub struct Change {
    kind: String,
    id: String,
    /// The old and the new, where there is one.
    sides: [Option<Json>; 2],
}

fn entry(catalog: &Catalog, kind: &str, entry: &Entry) -> Json {
    let mut json = json!({ "name": entry.name(), "properties": entry.properties().collect::<BTreeMap<_, _>>() });
    let id = entry.id().as_str();
    if let Some(item) = catalog.item_id(id).and_then(|item| catalog.item(item)).filter(|_| kind == "item") {
        (json["max_stack"], json["max_damage"]) = (json!(item.max_stack()), json!(item.max_damage()));
        json["remainder"] = json!(item.remainder().and_then(|item| Some(catalog.item(item)?.entry().id())));
    }
    if let Some(block) = catalog.block(id).filter(|_| kind == "block") {
        json["slots"] = block.slots().into();
    }
    json
}

fn machine(machine: &Machine) -> Json {
    json!({
        "grid": [machine.width(), machine.height()], "output_slots": machine.output_slots(),
        "automatic": machine.is_automatic(), "categories": machine.categories(),
        "processor": machine.processor().map(|processor| processor.id()),
        "parameters": machine.parameters().collect::<BTreeMap<_, _>>(),
    })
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
        registry
            .entries()
            .iter()
            .for_each(|each| _ = add(registry.kind(), each.id(), entry(catalog, registry.kind(), each)));
    }
    for (id, items) in catalog.tags() {
        add(
            "tag",
            id,
            json!({ "items": items.iter().filter_map(|&item| Some(catalog.item(item)?.entry().id())).collect::<BTreeSet<_>>() }),
        );
    }
    catalog
        .categories()
        .iter()
        .for_each(|category| _ = add("category", category.id(), json!({ "name": category.name() })));
    catalog.recipes().iter().for_each(|recipe| _ = add("recipe", recipe.id(), list::recipe_json(catalog, recipe)));
    catalog.machines().iter().for_each(|each| _ = add("machine", each.id(), machine(each)));
    for processor in catalog.machines().iter().filter_map(Machine::processor) {
        let example = |example: &craftbox::ProcessorExample| {
            let outputs: Vec<_> = example.outputs().iter().map(|output| show::output_json(catalog, output)).collect();
            json!({ "inputs": example.inputs().iter().map(show::ingredient_json).collect::<Vec<_>>(), "outputs": outputs })
        };
        add(
            "processor",
            processor.id(),
            json!({ "examples": processor.examples().iter().map(example).collect::<Vec<_>>() }),
        );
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
