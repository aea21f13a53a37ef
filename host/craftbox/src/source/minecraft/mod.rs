//! Minecraft data packs, 1.20 to 26.1, read as definitions.

mod applied;
mod census;
mod conditions;
mod document;
mod format;
mod items;
mod layout;
mod metadata;
mod nested;
mod overlays;
mod overrides;
mod recipe;
mod skipped;
mod survey;
mod tag;

use std::cell::OnceCell;

pub(crate) use layout::{GameFormat, Pack, pack_id};
pub(crate) use metadata::Metadata;
pub(crate) use nested::nested_jars;
pub use skipped::SkippedRecipe;

use crate::source::definitions::{CategoryDef, Definitions, TagDef};
use crate::value::{HashMap, HashSet, Report};
use applied::Applied;
use conditions::Conditions;
use overrides::Overrides;

pub(crate) const NAMESPACE: &str = "minecraft";

/// Each machine, with its name, category and grid.
const MACHINES: [(&str, &str, &str, (u32, u32)); 7] = [
    ("minecraft:crafting_table", "Crafting Table", "minecraft:crafting", (3, 3)),
    ("minecraft:furnace", "Furnace", "minecraft:smelting", (1, 1)),
    ("minecraft:blast_furnace", "Blast Furnace", "minecraft:blasting", (1, 1)),
    ("minecraft:smoker", "Smoker", "minecraft:smoking", (1, 1)),
    ("minecraft:campfire", "Campfire", "minecraft:campfire_cooking", (1, 1)),
    ("minecraft:stonecutter", "Stonecutter", "minecraft:stonecutting", (1, 1)),
    ("minecraft:smithing_table", "Smithing Table", "minecraft:smithing", (3, 1)),
];

/// What loads beside the packs.
pub(crate) struct Beside<'a> {
    /// The ids of the craftbox mods, former ones included.
    pub owned: &'a [&'a str],
    /// What they and the game define, each with its mod's id.
    pub definitions: Vec<(&'a str, &'a Definitions)>,
}

fn in_full(id: &str) -> String {
    match id.split_once(':') {
        Some(("", name)) => format!("{NAMESPACE}:{name}"),
        Some(_) => id.into(),
        None => format!("{NAMESPACE}:{id}"),
    }
}

/// Whether a recipe of this type only wraps others, to give each its conditions.
fn is_conditional(kind: &str) -> bool {
    matches!(kind, "forge:conditional" | "neoforge:conditional")
}

/// Turns packs, given in the order in which they override, into definitions for each.
pub(crate) fn define(
    packs: &[&Pack],
    beside: &Beside<'_>,
    report: &mut Report,
) -> (Vec<Definitions>, Vec<SkippedRecipe>) {
    let aliases = packs.iter().flat_map(|pack| pack.aliases.iter().map(String::as_str));
    let loaded: HashSet<_> = aliases.chain(beside.owned.iter().copied()).chain([NAMESPACE]).collect();
    // Overlays are chosen before any item or tag is known, as in the game.
    let on_mods_alone = Conditions::new(&loaded, &|| None);
    let mut doubts: Vec<_> = packs.iter().map(|_| on_mods_alone.fresh()).collect();
    let packs: Vec<_> = packs.iter().zip(&mut doubts).map(|(pack, doubts)| Applied::new(pack, doubts)).collect();

    let census = OnceCell::new();
    let take_census = || Some(census.get_or_init(|| survey::take(&packs, beside, &on_mods_alone)));
    let names: HashMap<_, _> = packs.iter().flat_map(Applied::names).map(|(key, name)| (key.as_str(), name)).collect();
    let overrides = Overrides::new(&packs);

    let (mut all, mut skipped) = (Vec::new(), Vec::new());
    for (pack, doubts) in packs.iter().zip(doubts) {
        report.about(&pack.pack.id);
        let mut definitions = Definitions::new();
        if all.is_empty() && !beside.owned.contains(&NAMESPACE) {
            define_machines(&mut definitions);
        }
        let mut conditions = Conditions::new(&loaded, &take_census);
        conditions.take_doubts(doubts);
        let recipes = overrides.recipes_of(pack, &mut conditions, report);
        definitions.recipes = recipes.loaded;
        definitions.tags = tags_of(pack, &mut conditions, report);
        conditions.report(report);
        items::imply(&mut definitions, &recipes.overridden, &names);
        skipped.extend(recipes.skipped);
        all.push(definitions);
    }
    (all, skipped)
}

fn define_machines(definitions: &mut Definitions) {
    definitions.categories.push(CategoryDef { id: "minecraft:stonecutting".into(), name: None, is_menu: true });
    for (id, name, category, (width, height)) in MACHINES {
        let machine = definitions.machine(id).name(name).grid(width, height).category(category);
        machine.automatic = recipe::cooking_ticks(category).is_some();
    }
}

fn tags_of(pack: &Applied<'_>, conditions: &mut Conditions<'_>, report: &mut Report) -> Vec<TagDef> {
    let mut tags = Vec::new();
    for (id, file) in pack.tags() {
        let read = match file {
            Ok(document) if !conditions.allow(&document.json) => continue,
            Ok(document) => tag::read(id, document),
            Err(flaw) => Err(flaw.clone()),
        };
        match read {
            Ok(tag) => tags.push(tag),
            Err(flaw) => flaw.report(&format!("this pack's file for the tag `#{id}`"), report),
        }
    }
    tags
}
