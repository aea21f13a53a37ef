//! One result of analysing a pack.

use crate::catalog::{Catalog, Machine, Recipe};
use crate::value::{Diagnostic, Id, Report, Stack};

/// Something that [`Catalog::analyze`] found.
#[derive(Debug, Clone)]
pub struct Finding<'a> {
    diagnostic: Diagnostic,
    subjects: Vec<&'a Id>,
    pub(super) example: Option<(&'a Machine, Vec<Option<Stack>>)>,
    pub(super) steps: Vec<(&'a Recipe, u64)>,
}

impl<'a> Finding<'a> {
    /// It is charged to the mod of the `culprit` recipe.
    pub(super) fn new(code: &'static str, culprit: Option<&Recipe>, message: String, remedy: &str) -> Self {
        let mut report = Report::default();
        report.current = culprit.map(|recipe| recipe.mod_id.clone());
        Self::of(report.warning(code, message).remedy(remedy).clone())
    }

    pub(super) fn of(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, subjects: Vec::new(), example: None, steps: Vec::new() }
    }

    /// Says that the search for `what` reached its bound.
    pub(super) fn incomplete(what: &str, cause: &str) -> Self {
        let message = format!("the search for {what} was cut short: {cause}");
        Self::new("analysis-incomplete", None, message, "mend what was found, or check fewer mods at a time")
    }

    pub(super) fn about(self, subjects: impl IntoIterator<Item = &'a Id>) -> Self {
        Self { subjects: subjects.into_iter().collect(), ..self }
    }

    /// Its code, mod and words. It is a warning.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.diagnostic
    }

    /// The recipes that it is about, a conflict's winner first; or else the tag, category or machine.
    pub fn subjects(&self) -> &[&'a Id] {
        &self.subjects
    }

    /// For a conflict, or a recipe that never wins: a machine, and input slots that show it. Recipes that
    /// take no item have none.
    pub fn example(&self) -> Option<(&'a Machine, &[Option<Stack>])> {
        self.example.as_ref().map(|(machine, grid)| (*machine, &grid[..]))
    }

    /// For a loop: its recipes, each with how often one round crafts it.
    pub fn steps(&self) -> &[(&'a Recipe, u64)] {
        &self.steps
    }
}

/// Such as `a, b and 7 more`.
pub(super) fn listed(texts: impl ExactSizeIterator<Item = String>) -> String {
    const MOST: usize = 6;
    let more = texts.len().saturating_sub(MOST);
    let mut texts: Vec<_> = texts.take(MOST).chain((more > 0).then(|| format!("{more} more"))).collect();
    let last = texts.pop().unwrap_or_default();
    if texts.is_empty() { last } else { format!("{} and {last}", texts.join(", ")) }
}

pub(super) fn recipe_names(recipes: &[&Recipe]) -> String {
    listed(recipes.iter().map(|recipe| format!("`{}`", recipe.id())))
}

/// The first thing that a recipe may yield, with a hint if there is more.
pub(super) fn yield_of(catalog: &Catalog, recipe: &Recipe) -> String {
    let mut stacks = recipe.outputs().iter().flat_map(|output| output.choices()).map(|(_, stack)| stack);
    let mut things = super::amounts::made(recipe);
    let Some(first) = stacks.next() else {
        return match things.next() {
            Some(((_, id), amount)) => format!("{amount} {id}{}", if things.next().is_some() { " …" } else { "" }),
            None if recipe.handler().is_some() => "what its handler decides".into(),
            None => "nothing".into(),
        };
    };
    let rest = if stacks.next().is_some() || things.next().is_some() || !first.data().is_empty() { " …" } else { "" };
    format!("{} {}{rest}", first.count(), catalog.item_name(first.item()))
}
