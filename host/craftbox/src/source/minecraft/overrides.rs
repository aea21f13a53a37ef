//! Of all the files for one recipe id, the last decides, even if it gives no recipe.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::applied::Applied;
use super::conditions::Conditions;
use super::document::Flaw;
use super::layout::File;
use super::recipe::{self, Skip};
use super::skipped::SkippedRecipe;
use crate::source::definitions::RecipeDef;
use crate::value::{HashMap, Id, Origin, Report, quoted};

/// Each id's files, in the order in which they override.
pub(super) struct Overrides<'a>(HashMap<&'a Id, Vec<&'a File>>);

/// What one pack's recipe files come to.
#[derive(Default)]
pub(super) struct Recipes {
    pub loaded: Vec<RecipeDef>,
    /// Those that later packs override. Their items stay, or players' saves would lose them.
    pub overridden: Vec<RecipeDef>,
    pub skipped: Vec<SkippedRecipe>,
    /// By code and reason: how many, and the first.
    unmodelled: BTreeMap<(&'static str, String), (usize, Origin)>,
    switched_off: usize,
}

enum Outcome<'a> {
    Loaded(RecipeDef),
    SwitchedOff,
    Unmodelled { code: &'static str, reason: String, origin: Origin, json: Option<&'a Json> },
    Flawed(Flaw, &'a Json),
}

fn outcome<'a>(id: &Id, file: &'a File, conditions: &mut Conditions<'_>) -> Outcome<'a> {
    let document = match file {
        Ok(document) => document,
        Err(flaw) => return Outcome::Flawed(flaw.clone(), &Json::Null),
    };
    let mut tentative = conditions.fresh();
    let chosen = tentative.choose_recipe(&document.json);
    let unmodelled = |code, reason| Outcome::Unmodelled { code, reason, origin: document.start(), json: chosen };
    let read = recipe::read(id, document, chosen.unwrap_or(&document.json));
    // The type comes first, so that its count is the pack's own whatever else is loaded.
    if let Err(Skip::Type(kind)) = &read {
        return unmodelled("unsupported-recipe-type", format!("type {}", quoted(kind)));
    }
    conditions.take_doubts(tentative);
    match (chosen, read) {
        (Some(_), Ok(recipe)) => Outcome::Loaded(recipe),
        (Some(_), Err(Skip::Ingredient(kind))) => {
            unmodelled("unsupported-ingredient", format!("ingredient type {}", quoted(&kind)))
        }
        (Some(json), Err(Skip::Flawed(flaw))) => Outcome::Flawed(flaw, json),
        _ => Outcome::SwitchedOff,
    }
}

impl<'a> Overrides<'a> {
    pub fn new(packs: &[Applied<'a>]) -> Self {
        let mut files = HashMap::<_, Vec<_>>::default();
        for (id, file) in packs.iter().flat_map(|pack| &pack.layers).flat_map(|layer| &layer.recipes) {
            files.entry(id).or_default().push(file);
        }
        Self(files)
    }

    pub fn recipes_of(&self, pack: &Applied<'_>, conditions: &mut Conditions<'_>, report: &mut Report) -> Recipes {
        let mut recipes = Recipes::default();
        for (id, file) in pack.recipes() {
            let Some((last, earlier)) = self.0[id].split_last() else { continue };
            if !std::ptr::eq(*last, file) {
                match outcome(id, file, &mut conditions.fresh()) {
                    Outcome::Loaded(recipe) => recipes.overridden.push(recipe),
                    Outcome::Flawed(flaw, _) if !flaw.is_blank => {
                        let message = format!("a later pack overrides the broken recipe `{id}`: {}", flaw.cause);
                        report.note("recipe-left-out", message).at(&flaw.origin);
                    }
                    _ => {}
                }
                continue;
            }
            match outcome(id, file, conditions) {
                Outcome::Loaded(recipe) => recipes.loaded.push(recipe),
                Outcome::SwitchedOff => recipes.switched_off += 1,
                Outcome::Unmodelled { code, reason, origin, json } => {
                    recipes.skipped.extend(json.map(|json| SkippedRecipe::new(id, reason.clone(), json)));
                    recipes.unmodelled.entry((code, reason)).or_insert((0, origin)).0 += 1;
                }
                Outcome::Flawed(flaw, json) => {
                    let is_removal = removes_something(id, &flaw, earlier, conditions);
                    report_flaw(id, &flaw, is_removal, report);
                    if !(is_removal && flaw.is_blank) {
                        recipes.skipped.push(SkippedRecipe::new(id, "a file that cannot be read".into(), json));
                    }
                }
            }
        }
        recipes.report_counts(report);
        recipes
    }
}

/// A blank file may also silence a broken one, but two blank files remove nothing.
fn removes_something(id: &Id, flaw: &Flaw, earlier: &[&File], conditions: &Conditions<'_>) -> bool {
    earlier.iter().any(|file| match outcome(id, file, &mut conditions.fresh()) {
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
    fn report_counts(&self, report: &mut Report) {
        let counted = |count| format!("{count} recipe{}", if count == 1 { "" } else { "s" });
        for ((code, reason), (count, origin)) in &self.unmodelled {
            let message = format!("skipped {} of {reason}, which craftbox does not model", counted(*count));
            report.warning(code, message).at(origin);
        }
        if self.switched_off > 0 {
            let recipes = counted(self.switched_off);
            let message = format!("left out {recipes} that the pack switches off, by conditions or a result of air");
            report.note("recipe-left-out", message);
        }
    }
}
