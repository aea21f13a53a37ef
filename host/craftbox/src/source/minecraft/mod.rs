//! Minecraft data packs, 1.20 to 26.1, read as definitions.

mod applied;
mod census;
mod conditions;
mod cursor;
mod document;
mod filter;
mod format;
mod items;
mod language;
mod layout;
mod mapped;
mod mappings;
mod measured;
mod metadata;
mod nested;
mod overlays;
mod overrides;
mod reader;
mod recipe;
mod shipped;
mod skipped;
mod survey;
mod tag;

use std::cell::OnceCell;

pub(crate) use language::language_texts;
pub(crate) use layout::{GameFormat, Pack, pack_id};
pub(crate) use metadata::Metadata;
pub(crate) use nested::nested_jars;
pub use skipped::SkippedRecipe;

use crate::source::definitions::{CategoryDef, Definitions};
use crate::source::package::Files;
use crate::value::{HashMap, HashSet, Limits, Report};
use applied::Applied;
use conditions::Conditions;
use mappings::Mappings;
use measured::Measured;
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
    pub game_is_pack: bool,
    /// Whether to use the mappings that craftbox ships.
    pub reads_modded: bool,
}

/// What the packs come to.
pub(crate) struct Defined {
    pub packs: Vec<Definitions>,
    /// The measured kinds that mappings need, which count as the game's.
    pub game: Definitions,
    pub skipped: Vec<SkippedRecipe>,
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
pub(crate) fn define(sources: &[(&Pack, &Files, &Limits)], beside: &Beside<'_>, report: &mut Report) -> Defined {
    let aliases = sources.iter().flat_map(|(pack, ..)| pack.aliases.iter().map(String::as_str));
    let loaded: HashSet<_> = aliases.chain(beside.owned.iter().copied()).chain([NAMESPACE]).collect();
    // Overlays are chosen before any item or tag is known, as in the game.
    let on_mods_alone = Conditions::new(&loaded, &|| None);
    let mut doubts: Vec<_> = sources.iter().map(|_| on_mods_alone.fresh()).collect();
    let filters: Vec<_> = sources.iter().filter_map(|(pack, ..)| pack.filter.as_ref()).collect();
    let (mut packs, mut later_filters) = (Vec::new(), &filters[..]);
    for ((pack, ..), doubts) in sources.iter().zip(&mut doubts) {
        later_filters = &later_filters[usize::from(pack.filter.is_some())..];
        packs.push(Applied::new(pack, later_filters, doubts));
    }
    let mut shipped = shipped::wanted(&packs, beside, &on_mods_alone, report);
    let mappings = Mappings::gather(&shipped, beside, report);

    let census = OnceCell::new();
    let take_census = || Some(census.get_or_init(|| survey::take(&packs, beside, &mappings, &on_mods_alone)));
    let names: HashMap<_, _> = packs.iter().flat_map(Applied::names).map(|(key, name)| (key.as_str(), name)).collect();
    let overrides = Overrides::new(&packs, &mappings);
    let mut measured = Measured::new(&mappings, beside);

    let (mut all, mut skipped) = (Vec::new(), Vec::new());
    for ((pack, doubts), (_, files, limits)) in packs.iter().zip(doubts).zip(sources) {
        report.about(&pack.pack.id);
        let mut conditions = Conditions::new(&loaded, &take_census);
        conditions.take_doubts(doubts);
        let mut recipes = overrides.recipes_of(pack, &mut conditions, report);
        let mut definitions = recipes.loaded;
        if all.is_empty() && !beside.owned.contains(&NAMESPACE) {
            define_machines(&mut definitions);
        }
        shipped.extract_if(.., |set| set.pack == all.len()).for_each(|set| set.add_to(&mut definitions));
        for (id, file) in pack.tags() {
            match pack.hides_tag(id) {
                true => recipes.overridden.tags.extend(file.iter().filter_map(|document| tag::read(id, document).ok())),
                false => definitions.tags.extend(tag::load(id, file, &mut conditions, report)),
            }
        }
        definitions.tags.extend(measured.tags(pack, files, limits, &mut conditions, report));
        conditions.report(report);
        measured.imply(&mut definitions, &recipes.overridden, &names);
        items::imply(&mut definitions, &recipes.overridden, &names);
        skipped.extend(recipes.skipped);
        all.push(definitions);
    }
    let mut game = Definitions::new();
    mappings.new_kinds.iter().for_each(|kind| _ = game.kind(kind).measured());
    Defined { packs: all, game, skipped }
}

fn define_machines(definitions: &mut Definitions) {
    definitions.categories.push(CategoryDef { id: "minecraft:stonecutting".into(), name: None, is_menu: true });
    for (id, name, category, (width, height)) in MACHINES {
        let machine = definitions.machine(id).name(name).grid(width, height).category(category);
        machine.automatic = recipe::cooking_ticks(category).is_some();
    }
}
