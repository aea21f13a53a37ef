//! Of all the files for one recipe id, the last decides, even if it gives no recipe.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::applied::Applied;
use super::conditions::Conditions;
use super::document::Flaw;
use super::in_full;
use super::layout::File;
use super::mappings::Mappings;
use super::reader::Skip;
use super::skipped::SkippedRecipe;
use crate::source::definitions::Definitions;
use crate::value::{HashMap, Id, Origin, Report, quoted};

pub(super) struct Overrides<'a> {
    /// Each id's files, in the order in which they override.
    files: HashMap<&'a Id, Vec<&'a File>>,
    mappings: &'a Mappings,
}

/// What one pack's recipe files come to.
#[derive(Default)]
pub(super) struct Recipes {
    pub loaded: Definitions,
    /// Those that later packs override or filter out. Their items stay, or players' saves would lose them.
    pub overridden: Definitions,
    pub skipped: Vec<SkippedRecipe>,
    /// By code and reason: how many, and the first.
    unmodelled: BTreeMap<(&'static str, String), (usize, Origin)>,
    /// By type and cause: how many, the first, and where its mapping says otherwise.
    unfit: BTreeMap<(String, String), (usize, Id, Origin)>,
    switched_off: usize,
    filtered: usize,
}

enum Outcome<'a> {
    Loaded(Box<Definitions>),
    SwitchedOff,
    Unmodelled { code: &'static str, reason: String, origin: Origin, json: Option<&'a Json> },
    Unfit { cause: String, origin: Origin, json: &'a Json },
    Flawed(Flaw, &'a Json),
}

fn outcome<'a>(id: &Id, file: &'a File, mappings: &Mappings, conditions: &mut Conditions<'_>) -> Outcome<'a> {
    let document = match file {
        Ok(document) => document,
        Err(flaw) => return Outcome::Flawed(flaw.clone(), &Json::Null),
    };
    let mut tentative = conditions.fresh();
    let chosen = tentative.choose_recipe(&document.json);
    let unmodelled = |code, reason| Outcome::Unmodelled { code, reason, origin: document.start(), json: chosen };
    if chosen.is_none() && mappings.reads_modded {
        conditions.take_doubts(tentative);
        return Outcome::SwitchedOff;
    }
    let read = mappings.read(id, document, chosen.unwrap_or(&document.json), &mut tentative);
    // The type comes first, so that its count is the pack's own whatever else is loaded.
    if let Err(Skip::Type(kind)) = &read {
        return unmodelled("unsupported-recipe-type", format!("type {}", quoted(kind)));
    }
    conditions.take_doubts(tentative);
    match (chosen, read) {
        (Some(_), Ok(read)) => Outcome::Loaded(Box::new(read)),
        (Some(json), Err(Skip::Unfit { cause, origin })) => Outcome::Unfit { cause, origin, json },
        (Some(_), Err(Skip::Ingredient(kind))) => {
            unmodelled("unsupported-ingredient", format!("ingredient type {}", quoted(&kind)))
        }
        (Some(json), Err(Skip::Flawed(flaw))) => Outcome::Flawed(flaw, json),
        _ => Outcome::SwitchedOff,
    }
}

impl<'a> Overrides<'a> {
    pub fn new(packs: &[Applied<'a>], mappings: &'a Mappings) -> Self {
        let mut files = HashMap::<_, Vec<_>>::default();
        for (id, file) in packs.iter().flat_map(|pack| &pack.layers).flat_map(|layer| &layer.recipes) {
            files.entry(id).or_default().push(file);
        }
        Self { files, mappings }
    }

    pub fn recipes_of(&self, pack: &Applied<'_>, conditions: &mut Conditions<'_>, report: &mut Report) -> Recipes {
        let mut recipes = Recipes::default();
        for (id, file) in pack.recipes() {
            let Some((last, earlier)) = self.files[id].split_last() else { continue };
            let is_hidden = pack.hides_recipe(id);
            recipes.filtered += usize::from(is_hidden);
            if is_hidden || !std::ptr::eq(*last, file) {
                match outcome(id, file, self.mappings, &mut conditions.fresh()) {
                    Outcome::Loaded(read) => append(&mut recipes.overridden, *read),
                    Outcome::Flawed(flaw, _) if !flaw.is_blank && !is_hidden => {
                        let message = format!("a later pack overrides the broken recipe `{id}`: {}", flaw.cause);
                        report.note("recipe-left-out", message).at(&flaw.origin);
                    }
                    _ => {}
                }
                continue;
            }
            match outcome(id, file, self.mappings, conditions) {
                Outcome::Loaded(read) => append(&mut recipes.loaded, *read),
                Outcome::Unfit { cause, origin, json } => {
                    let kind = in_full(json["type"].as_str().unwrap_or_default());
                    recipes.skipped.push(SkippedRecipe::new(
                        id,
                        format!("type {}, where {cause}", quoted(&kind)),
                        json,
                    ));
                    recipes.unfit.entry((kind, cause)).or_insert((0, id.clone(), origin)).0 += 1;
                }
                Outcome::SwitchedOff => recipes.switched_off += 1,
                Outcome::Unmodelled { code, reason, origin, json } => {
                    recipes.skipped.extend(json.map(|json| SkippedRecipe::new(id, reason.clone(), json)));
                    recipes.unmodelled.entry((code, reason)).or_insert((0, origin)).0 += 1;
                }
                Outcome::Flawed(flaw, json) => {
                    let is_removal = removes_something(id, &flaw, earlier, self.mappings, conditions);
                    report_flaw(id, &flaw, is_removal, report);
                    if !(is_removal && flaw.is_blank) {
                        recipes.skipped.push(SkippedRecipe::new(id, "a file that cannot be read".into(), json));
                    }
                }
            }
        }
        recipes.report_counts(self.mappings, report);
        recipes
    }
}

fn append(all: &mut Definitions, read: Definitions) {
    all.recipes.extend(read.recipes);
    all.tags.extend(read.tags);
    all.entries.extend(read.entries);
}

/// A blank file may also silence a broken one, but two blank files remove nothing.
fn removes_something(
    id: &Id,
    flaw: &Flaw,
    earlier: &[&File],
    mappings: &Mappings,
    conditions: &Conditions<'_>,
) -> bool {
    earlier.iter().any(|file| match outcome(id, file, mappings, &mut conditions.fresh()) {
        Outcome::Flawed(other, _) => flaw.is_blank && !other.is_blank,
        _ => true,
    })
}

fn report_flaw(id: &Id, flaw: &Flaw, is_removal: bool, report: &mut Report) {
    if !is_removal {
        flaw.report(&format!("the recipe `{id}`"), report);
    } else if flaw.is_blank {
        report.note("recipe-removed", format!("a blank override removes the recipe `{id}`")).at(&flaw.origin);
    } else {
        let message = format!("an override that cannot be read removes the recipe `{id}`: {}", flaw.cause);
        let diagnostic = report.warning("recipe-removed", message).at(&flaw.origin);
        diagnostic.remedy("mend the file; or, to remove the recipe on purpose, leave only `{}` in it");
    }
}

impl Recipes {
    fn report_counts(&self, mappings: &Mappings, report: &mut Report) {
        let counted = |count| format!("{count} recipe{}", if count == 1 { "" } else { "s" });
        for ((code, reason), (count, origin)) in &self.unmodelled {
            let message = format!("skipped {} of {reason}, which craftbox does not model", counted(*count));
            report.warning(code, message).at(origin);
        }
        for ((kind, cause), (count, first, origin)) in &self.unfit {
            let message = format!("skipped {} of type {}, such as `{first}`: {cause}", counted(*count), quoted(kind));
            if mappings.is_shipped(kind) {
                report.warning("unsupported-recipe-type", message).remedy("map the type yourself, in a content.toml");
            } else {
                let remedy =
                    "compare the mapping with that file; `?` marks an optional path, and `ignore` lists unused keys";
                report.error("bad-recipe", message).at(origin).remedy(remedy).confine();
            }
        }
        if self.filtered > 0 {
            report.note("recipe-removed", format!("a later pack's filter removes {}", counted(self.filtered)));
        }
        if self.switched_off > 0 {
            let recipes = counted(self.switched_off);
            let message = format!("left out {recipes} that the pack switches off, by conditions or a result of air");
            report.note("recipe-left-out", message);
        }
    }
}
