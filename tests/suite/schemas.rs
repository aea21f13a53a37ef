//! The JSON Schemas for editors have the keys that the readers have.

use std::collections::BTreeSet;

use craftbox::Package;
use craftbox_tests::guests::base;
use craftbox_tests::packages::manifest;
use serde_json::{Value as Json, json};

/// A document with an unknown key in one table, and the keys that the schema gives that table.
type Probe = (Json, BTreeSet<String>);

fn resolved<'a>(root: &'a Json, schema: &'a Json) -> &'a Json {
    schema["$ref"].as_str().map_or(schema, |path| root.pointer(&path[1..]).unwrap())
}

/// The least that the schema allows.
fn least(root: &Json, schema: &Json) -> Json {
    let schema = resolved(root, schema);
    let required = schema["required"].as_array().into_iter().flatten().map(|key| key.as_str().unwrap());
    match schema["type"].as_str() {
        Some("object") => required.map(|key| (key, least(root, &schema["properties"][key]))).collect(),
        Some("array") => json!([]),
        Some("integer") => json!(1),
        _ => json!("x"),
    }
}

fn probes(root: &Json, schema: &Json) -> Vec<Probe> {
    let (schema, mut found) = (resolved(root, schema), Vec::new());
    let mut descend = |inner: &Json, wrap: &dyn Fn(Json) -> Json| {
        found.extend(probes(root, inner).into_iter().map(|(value, keys)| (wrap(value), keys)));
    };
    let with = |key: &str, value: Json| {
        let mut table = least(root, schema);
        table[key] = value;
        table
    };
    schema["anyOf"].as_array().into_iter().flatten().for_each(|case| descend(case, &|value| value));
    if schema["items"].is_object() {
        descend(&schema["items"], &|value| json!([value]));
    }
    if schema["additionalProperties"].is_object() {
        descend(&schema["additionalProperties"], &|value| json!({ "x": value }));
    }
    if let Some(properties) = schema["properties"].as_object() {
        properties.iter().for_each(|(key, inner)| descend(inner, &|value| with(key, value)));
        found.push((with("unheard_of", json!(1)), properties.keys().cloned().collect()));
    }
    found
}

fn pairs(table: &Json) -> Vec<String> {
    table.as_object().unwrap().iter().map(|(key, value)| format!("{key} = {}", inline(value))).collect()
}

fn inline(value: &Json) -> String {
    match value {
        Json::Object(_) => format!("{{ {} }}", pairs(value).join(", ")),
        Json::Array(list) => format!("[{}]", list.iter().map(inline).collect::<Vec<_>>().join(", ")),
        plain => plain.to_string(),
    }
}

#[test]
fn each_table_has_the_keys_that_its_reader_knows() {
    for (name, at_least) in [("mod", 4), ("content", 40)] {
        let text = std::fs::read_to_string(craftbox_tests::root().join(format!("schemas/{name}.json"))).unwrap();
        let schema: Json = serde_json::from_str(&text).unwrap();
        let probes = probes(&schema, &schema);
        assert!(probes.len() >= at_least, "{}", probes.len());
        for (document, mut keys) in probes {
            let text = pairs(&document).join("\n");
            let files = [("mod.toml".into(), manifest("m", "")), (format!("{name}.toml"), text.clone())];
            let error = base().mods(Package::from_files("m", files)).load_catalog().unwrap_err();
            let unknown = error.diagnostics().iter().find(|each| each.message().contains("unheard_of"));
            let listed = unknown.and_then(|each| each.help()?.split_once("the keys here are ")).map(|(_, keys)| keys);
            let known: BTreeSet<_> = listed.unwrap_or_default().split(", ").map(String::from).collect();
            // Where one key chooses among several forms of a table, the reader lists those of the other forms too.
            for choosers in [
                &["recipes", "machine", "item", "tag", "odds"][..],
                &["like"],
                &["item", "pool"],
                &["item", "tag", "any_of"],
            ] {
                if choosers.iter().all(|key| known.contains(*key)) {
                    keys.extend(choosers.iter().map(|key| key.to_string()));
                }
            }
            assert_eq!(keys, known, "in {text}");
        }
    }
}
