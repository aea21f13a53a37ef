//! Overlays: folders that `pack.mcmeta` lays over a pack for some versions, or on some condition.

use serde_json::{Value as Json, json};

use super::document::{Document, Flaw};
use super::format::PackFormat;
use crate::value::{HashMap, Report, quoted};

pub(super) struct Overlay {
    pub folder: String,
    /// The entries that name the folder. It applies if the conditions of any of them hold.
    pub entries: Vec<Json>,
}

/// The overlays for a game of this format, of which later ones override earlier ones.
pub(super) fn list(meta: &Document, format: Option<PackFormat>, report: &mut Report) -> Vec<Overlay> {
    let entries = |section: &str| meta.json[section]["entries"].as_array().into_iter().flatten();
    let is_in_range = |entry: &&Json| format.is_some_and(|format| format.is_within(entry));
    let by_format = entries("overlays").chain(entries("neoforge:overlays")).filter(is_in_range).cloned();
    // Fabric's have no range, and spell their condition in a way of their own.
    let by_condition = entries("fabric:overlays")
        .map(|entry| json!({ "directory": entry["directory"], "fabric:load_conditions": entry["condition"] }));

    let (mut overlays, mut places) = (Vec::new(), HashMap::default());
    for entry in by_format.chain(by_condition) {
        let folder = entry["directory"].as_str().unwrap_or_default().to_owned();
        if !is_folder_name(&folder) {
            let flaw = Flaw {
                code: "bad-value",
                cause: "its `directory` is not a plain folder name".into(),
                remedy: "use only letters, digits, `_`, `-` and `.`",
                origin: meta.place_of(&folder),
                is_blank: false,
            };
            flaw.report(&format!("the overlay {}", quoted(&folder)), report);
            continue;
        }
        let place = *places.entry(folder.clone()).or_insert(overlays.len());
        if place == overlays.len() {
            overlays.push(Overlay { folder, entries: Vec::new() });
        }
        overlays[place].entries.push(entry);
    }
    overlays
}

fn is_folder_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
}
