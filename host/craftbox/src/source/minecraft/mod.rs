//! Minecraft data packs, 1.20 to 26.1, read as definitions.

mod conditions;
mod layout;
mod recipe;
mod skipped;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) use layout::{Pack, pack_id};
use serde_json::Value as Json;
pub use skipped::SkippedRecipe;

use crate::source::definitions::{CategoryDef, Definitions, EntryDef, ITEM, Name, RecipeDef, TagDef, TagStep};
use crate::value::{HashMap, HashSet, Id, Origin, Report, SourceFile, quoted};
use conditions::Conditions;
use recipe::Skip;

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

/// A JSON file of a pack.
struct Document {
    file: Arc<SourceFile>,
    json: Json,
}

impl Document {
    fn start(&self) -> Origin {
        self.file.at(0..0).into()
    }

    /// Parsed JSON has no places, so this is the first place where the same text stands.
    fn place_of(&self, text: &str) -> Origin {
        // Searching a huge file once for each of its ids would take quadratic time.
        if self.file.text().len() > 4096 { self.start() } else { self.file.find(&format!("\"{text}\"")).into() }
    }

    /// An item or `#tag`. To a pack, a bare name is Minecraft's.
    fn reference(&self, text: &str) -> Name {
        let (mark, id) = text.strip_prefix('#').map_or(("", text), |id| ("#", id));
        Name { text: format!("{mark}{}", in_full(id)), origin: self.place_of(text) }
    }
}

fn in_full(id: &str) -> String {
    if id.contains(':') { id.into() } else { format!("{NAMESPACE}:{id}") }
}

/// Turns packs, given in the order in which they override, into definitions for each.
///
/// `mods` are the ids of the craftbox mods beside them.
pub(crate) fn define(packs: &[&Pack], mods: &[&str], report: &mut Report) -> (Vec<Definitions>, Vec<SkippedRecipe>) {
    let loaded = packs.iter().flat_map(|pack| pack.aliases.iter().map(String::as_str));
    let loaded: HashSet<_> = loaded.chain(mods.iter().copied()).chain([NAMESPACE]).collect();
    let names: HashMap<_, _> =
        packs.iter().flat_map(|pack| &pack.names).map(|(key, name)| (key.as_str(), name)).collect();
    let mut last_word = HashMap::<&Id, usize>::default();
    for (place, pack) in packs.iter().enumerate() {
        last_word.extend(pack.recipes.keys().map(|id| (id, place)));
    }

    let (mut all, mut skipped) = (Vec::new(), Vec::new());
    for (place, pack) in packs.iter().enumerate() {
        report.about(&pack.id);
        let mut definitions = Definitions::new();
        if place == 0 && !mods.contains(&NAMESPACE) {
            define_machines(&mut definitions);
        }
        let mut conditions = Conditions::new(&loaded);
        let recipes = pack.recipes.iter().filter(|(id, _)| last_word[id] == place);
        skipped.extend(define_recipes(recipes, &mut conditions, &mut definitions, report));
        for (id, document) in pack.tags.iter().filter(|(_, document)| conditions.allow(&document.json)) {
            match read_tag(document) {
                Some(steps) => {
                    definitions.tags.push(TagDef { id: Name { text: id.to_string(), origin: document.start() }, steps })
                }
                None => {
                    let diagnostic = report.error("bad-value", format!("the tag `{id}` is malformed"));
                    diagnostic.at(&document.start()).remedy("`values` is a list of ids, or of objects with an `id`");
                }
            }
        }
        conditions.report(report);
        // Switching a recipe off must not take its item out of players' saves.
        let mut quiet = Conditions::new(&loaded);
        let overridden =
            pack.recipes.iter().filter(|(id, document)| last_word[id] != place && quiet.allow(&document.json));
        let overridden: Vec<_> = overridden.filter_map(|(id, document)| recipe::read(id, document).ok()).collect();
        imply_items(&mut definitions, &overridden, &names);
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

fn define_recipes<'a>(
    recipes: impl Iterator<Item = (&'a Id, &'a Document)>,
    conditions: &mut Conditions<'_>,
    definitions: &mut Definitions,
    report: &mut Report,
) -> Vec<SkippedRecipe> {
    let mut remembered = Vec::new();
    let mut skipped = BTreeMap::<_, (usize, Origin)>::new();
    let mut switched_off = 0;
    for (id, document) in recipes {
        let mut quiet = conditions.quiet();
        let mut count = |code, what: String| {
            if quiet.allow(&document.json) {
                remembered.push(SkippedRecipe::new(id, what.clone(), &document.json));
            }
            skipped.entry((code, what)).or_insert_with(|| (0, document.start())).0 += 1;
        };
        // The type comes first, so that its count is the pack's own whatever else is loaded.
        match recipe::read(id, document) {
            Err(Skip::Type(kind)) => count("unsupported-recipe-type", format!("type {}", quoted(&kind))),
            _ if !conditions.allow(&document.json) => switched_off += 1,
            Ok(recipe) => definitions.recipes.push(recipe),
            Err(Skip::Ingredient(kind)) => {
                count("unsupported-ingredient", format!("ingredient type {}", quoted(&kind)))
            }
            Err(Skip::YieldsAir) => switched_off += 1,
            Err(Skip::Malformed(cause)) => {
                let diagnostic = report.error("bad-recipe", format!("the recipe `{id}` is malformed: {cause}"));
                diagnostic.at(&document.start()).remedy("compare it with a vanilla recipe of the same type");
            }
        }
    }
    for ((code, what), (count, origin)) in skipped {
        report
            .warning(code, format!("skipped {} of {what}, which craftbox does not model", recipes_text(count)))
            .at(&origin);
    }
    if switched_off > 0 {
        let message = format!(
            "left out {} that the pack switches off, by conditions or a result of air",
            recipes_text(switched_off)
        );
        report.note("recipe-left-out", message);
    }
    remembered
}

fn recipes_text(count: usize) -> String {
    format!("{count} recipe{}", if count == 1 { "" } else { "s" })
}

fn read_tag(document: &Document) -> Option<Vec<TagStep>> {
    let tag = document.json.as_object()?;
    let list = |key| tag.get(key).map_or(Some(&[][..]), |list| list.as_array().map(Vec::as_slice));
    let reference = |entry: &Json| Some(document.reference(entry.get("id").unwrap_or(entry).as_str()?));
    let mut steps = Vec::from_iter((document.json["replace"] == true).then_some(TagStep::Clear));
    for entry in list("values")? {
        let step = if entry["required"] == false { TagStep::AddOptional } else { TagStep::Add };
        steps.push(step(reference(entry)?));
    }
    for entry in list("remove")? {
        steps.push(TagStep::Remove(reference(entry)?));
    }
    Some(steps)
}

/// A pack has no list of items: one exists if a recipe or a tag needs it.
fn imply_items(definitions: &mut Definitions, overridden: &[RecipeDef], names: &HashMap<&str, &String>) {
    let mut mentioned = BTreeSet::new();
    for recipe in definitions.recipes.iter().chain(overridden) {
        mentioned.extend(recipe.rows.iter().flatten().flat_map(|ingredient| &ingredient.any_of).map(|name| &name.text));
        mentioned.extend(recipe.outputs.iter().flat_map(|output| &output.choices).map(|(_, stack)| &stack.item.text));
    }
    for step in definitions.tags.iter().flat_map(|tag| &tag.steps) {
        if let TagStep::Add(name) = step {
            mentioned.insert(&name.text);
        }
    }
    // Tags and malformed ids do not parse. The latter are reported where they stand.
    for id in mentioned.into_iter().filter_map(|text| text.parse::<Id>().ok()) {
        let key = |kind| format!("{kind}.{}.{}", id.prefix(), id.name().replace('/', "."));
        let name = ["item", "block"].into_iter().find_map(|kind| names.get(key(kind).as_str()));
        let name = name.map(|name| name.to_string());
        definitions.entries.push(EntryDef { implied: true, name, ..EntryDef::new(ITEM.into(), id.as_str().into()) });
    }
}
