//! What the new mods say was renamed, so that the same thing under two names compares as equal.

use std::collections::BTreeMap;

use craftbox::{Catalog, Data, Id};
use serde_json::{Map, Value as Json};

pub struct Renames {
    /// From former ids to present ones.
    mods: BTreeMap<String, String>,
    /// The same for entries of every kind. Text does not say which kind it names, so the earlier kinds win.
    entries: BTreeMap<String, String>,
    /// From the present ids of renamed items to the former.
    former_items: BTreeMap<Id, Id>,
    /// The same for the data keys that the old recipes use.
    former_keys: BTreeMap<Id, Id>,
    new: Catalog,
}

/// Whether both ids also name things of another kind. A change from the one to the other may then be no rename.
fn are_distinct(catalog: &Catalog, ids: [&str; 2]) -> bool {
    let is_in =
        |registry: &craftbox::Registry, id: &str| registry.get(id).is_some_and(|entry| entry.id().as_str() == id);
    catalog.registries().iter().any(|registry| ids.iter().all(|id| is_in(registry, id)))
        || ids.iter().all(|id| catalog.category(id).is_some_and(|category| category.id() == *id))
}

fn is_in_id(c: char) -> bool {
    c.is_alphanumeric() || "_-.:/".contains(c)
}

impl Renames {
    pub fn between([old, new]: &[Catalog; 2]) -> Self {
        let has_mod = |catalog: &Catalog, id: &str| catalog.mods().iter().any(|info| info.id() == id);
        let mut mods = BTreeMap::new();
        for info in new.mods() {
            let formers = info.renamed_from().filter(|former| has_mod(old, former) && !has_mod(new, former));
            mods.extend(formers.map(|former| (former.to_owned(), info.id().to_owned())));
        }
        let (mut entries, mut former_items) = (BTreeMap::new(), BTreeMap::new());
        for registry in old.registries() {
            for former in registry.entries().iter().map(craftbox::Entry::id) {
                let heir = new.registry(registry.kind()).and_then(|registry| registry.get(former.as_str()));
                let Some(present) = heir.map(craftbox::Entry::id).filter(|present| *present != former) else {
                    continue;
                };
                if registry.kind() == "item" && old.item_id(present.as_str()).is_none() {
                    former_items.insert(present.clone(), former.clone());
                }
                if !are_distinct(new, [former.as_str(), present.as_str()]) {
                    entries.entry(former.to_string()).or_insert_with(|| present.to_string());
                }
            }
        }
        let tags =
            old.tags().map(|(id, _)| id).chain(old.registries().iter().flat_map(|each| each.tags()).map(|(id, _)| id));
        let tags = tags.map(|id| (id, new.renamed_tag(id.as_str())));
        let categories = old
            .categories()
            .iter()
            .map(|each| (each.id(), new.category(each.id().as_str()).map(|heir| heir.id().clone())));
        let recipes =
            old.recipes().iter().map(|each| (each.id(), new.recipe(each.id().as_str()).map(|heir| heir.id().clone())));
        for (former, present) in categories.chain(tags).chain(recipes) {
            if let Some(present) =
                present.filter(|present| !are_distinct(new, [former.as_str(), present.as_str()]) && present != former)
            {
                entries.entry(former.to_string()).or_insert_with(|| present.to_string());
            }
        }
        let wanted = old.recipes().iter().flat_map(|recipe| recipe.ingredients()).flat_map(|each| each.data().iter());
        let former_keys =
            wanted.filter_map(|(key, _)| Some((new.renamed_data_key(key.as_str())?, key.clone()))).collect();
        Self { mods, entries, former_items, former_keys, new: new.clone() }
    }

    /// `data` as the old mods would have it.
    pub fn former_data(&self, data: &Data) -> Data {
        let entries = data.iter().map(|(key, value)| (self.former_keys.get(key).unwrap_or(key).clone(), value.clone()));
        Data::from_entries(entries).unwrap_or_else(|_| data.clone())
    }

    /// What the old mods call an item of the new ones.
    pub fn former_item<'a>(&'a self, id: &'a Id) -> &'a Id {
        self.former_items.get(id).unwrap_or(id)
    }

    /// The present form of a mod's id, or of an id with its prefix.
    pub fn of_mod(&self, id: &str) -> String {
        let (prefix, rest) = id.split_at(id.find(':').unwrap_or(id.len()));
        format!("{}{rest}", self.mods.get(prefix).map_or(prefix, String::as_str))
    }

    /// The present form of any id.
    pub fn of_id(&self, id: &str) -> String {
        self.entries.get(id).cloned().unwrap_or_else(|| self.of_mod(id))
    }

    /// `text`, with each id in it brought up to date.
    pub fn in_text(&self, text: &str) -> String {
        if self.mods.is_empty() && self.entries.is_empty() {
            return text.into();
        }
        let mut renamed = String::new();
        for part in text.split_inclusive(|c| !is_in_id(c)) {
            let id = part.trim_end_matches(|c| !is_in_id(c) || c == ':' || c == '.');
            renamed += &self.of_id(id);
            renamed += &part[id.len()..];
        }
        renamed
    }

    /// `json`, with each id in it brought up to date. Both sides go through this, since the new may use former ids too.
    pub fn in_json(&self, json: &Json) -> Json {
        match json {
            Json::String(text) => self.in_text(text).into(),
            Json::Array(list) => list.iter().map(|each| self.in_json(each)).collect(),
            Json::Object(fields) => fields.iter().map(|(key, value)| self.in_field(fields, key, value)).collect(),
            _ => json.clone(),
        }
    }

    fn in_field(&self, fields: &Map<String, Json>, key: &str, value: &Json) -> (String, Json) {
        let value = match (key, value) {
            // Saved stacks keep their data's keys unless those are renamed too, so other keys are a real difference.
            ("data", Json::Object(data)) => {
                let present = |key: &String| {
                    let renamed = self.new.renamed_data_key(key).filter(|renamed| !data.contains_key(renamed.as_str()));
                    renamed.map_or_else(|| key.clone(), |renamed| renamed.to_string())
                };
                data.iter().map(|(key, value)| (present(key), self.in_json(value))).collect()
            }
            // What players read is no id.
            ("name", _) => value.clone(),
            _ => self.in_json(value),
        };
        // A key without a prefix is the name of a field.
        let renamed = if key.contains(':') { self.in_text(key) } else { key.to_owned() };
        (if fields.contains_key(&renamed) { key.to_owned() } else { renamed }, value)
    }

    /// An object whose keys are mods, such as their storage on a machine, with those keys brought up to date.
    pub fn by_mod(&self, json: &Json) -> Json {
        let fields = json.as_object().into_iter().flatten();
        fields.map(|(mod_id, value)| (self.of_mod(mod_id), value.clone())).collect()
    }
}
