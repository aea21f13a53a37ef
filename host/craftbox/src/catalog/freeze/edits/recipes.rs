//! Removes and changes recipes.

use std::sync::Arc;

use super::amounts::{self, AmountChange};
use super::selection::{Finder, Key, member};
use super::unmatched::Known;
use crate::catalog::freeze::Sources;
use crate::catalog::freeze::ingredients::Resolver;
use crate::catalog::freeze::scope::{Scope, Unresolved, all};
use crate::catalog::{Choice, Output, Recipe, Superseded, Table};
use crate::source::definitions::{Amend, Name, RecipeEdit};
use crate::value::{HashSet, Id, ItemId, Report, Stack};

/// How many ingredients and outputs one mod's edits may look at.
const MAX_WORK: usize = 50_000_000;

/// An [`Amend`] with its names resolved. An item that does not exist is [`ItemId::UNKNOWN`].
enum Change {
    Remove,
    Input(Box<str>, Arc<Choice>),
    Output(ItemId, Stack, bool),
    Weight(ItemId, u32),
    Chance(ItemId, f64),
    Ticks(u32),
    Amount(AmountChange),
}

impl Change {
    /// A recipe that has none of these keys is not changed. `None` means that any may be.
    fn keys(&self) -> Option<Vec<Key>> {
        match self {
            Self::Input(old, _) => Some(vec![Key::Input(old.clone())]),
            Self::Output(item, ..) | Self::Weight(item, _) | Self::Chance(item, _) => Some(vec![Key::Output(*item)]),
            Self::Amount(AmountChange::Replace { old, .. }) => {
                Some(vec![Key::Input(old.clone()), Key::Made(old.clone())])
            }
            Self::Remove | Self::Ticks(_) | Self::Amount(_) => None,
        }
    }

    fn bears_on(&self, recipe: &Recipe) -> bool {
        let yields = |output: &Output, item: &ItemId| output.choices.iter().any(|(_, stack)| stack.item == *item);
        match self {
            Self::Remove | Self::Ticks(_) => true,
            Self::Amount(change) => change.bears_on(recipe),
            Self::Input(old, _) => recipe.ingredients.iter().any(|each| each.choice.written.contains(old)),
            Self::Output(item, ..) | Self::Chance(item, _) => recipe.outputs.iter().any(|output| yields(output, item)),
            Self::Weight(item, _) => recipe.outputs.iter().any(|output| is_pool(output) && yields(output, item)),
        }
    }
}

fn is_pool(output: &Output) -> bool {
    output.choices.len() > 1
}

struct Editor<'a, 'r> {
    resolver: &'a mut Resolver<'r>,
    recipes: Table<Recipe>,
    finder: Finder,
    is_removed: Vec<bool>,
    has_new_inputs: HashSet<usize>,
    superseded: Vec<Superseded>,
    /// Of the present mod.
    work: usize,
}

pub(in crate::catalog::freeze) fn recipes(
    sources: &Sources<'_>,
    resolver: &mut Resolver<'_>,
    recipes: Table<Recipe>,
    report: &mut Report,
) -> (Table<Recipe>, Vec<Superseded>) {
    if sources.mods.iter().all(|source| source.all(|d| &d.recipe_edits).next().is_none()) {
        return (recipes, Vec::new());
    }
    if sources.mods.iter().all(|source| source.all(|d| &d.recipe_edits).next().is_none()) {
        return (recipes, Vec::new());
    }
    let (finder, is_removed) = (Finder::new(&recipes, resolver), vec![false; recipes.values.len()]);
    let (has_new_inputs, superseded) = Default::default();
    let mut editor = Editor { resolver, recipes, finder, is_removed, has_new_inputs, superseded, work: 0 };
    sources.each_editor(report, |scope| {
        editor.work = 0;
        for edit in scope.source.all(|d| &d.recipe_edits) {
            editor.apply(edit, scope);
            if editor.work > MAX_WORK {
                let message = format!("its edits look at more than {MAX_WORK} ingredients and outputs");
                scope.report.error("limit-exceeded", message).at(&edit.origin).remedy("select fewer recipes");
                break;
            }
        }
    });
    let mut kept = Table::default();
    for (recipe, _) in editor.recipes.values.into_iter().zip(editor.is_removed).filter(|(_, is_removed)| !is_removed) {
        kept.push(recipe.id.clone(), recipe);
    }
    (kept, editor.superseded)
}

impl Editor<'_, '_> {
    fn resolve(&mut self, amend: &Amend, scope: &mut Scope<'_>) -> Result<Change, Unresolved> {
        let wrong = |scope: &mut Scope<'_>, name: &Name, cause: &str, remedy: &str| {
            scope.report.error("bad-value", cause).at(&name.origin).remedy(remedy);
            Err(Unresolved::Wrong)
        };
        let items = self.resolver.items;
        let item = |name: &Name, scope: &mut Scope<'_>| {
            let id = scope.id(name).ok_or(Unresolved::Wrong)?;
            Ok(items.get(id.as_str()).map_or(ItemId::UNKNOWN, |entry| ItemId(entry.integer.0)))
        };
        Ok(match amend {
            Amend::Remove => Change::Remove,
            Amend::Ticks(ticks) => Change::Ticks(*ticks),
            Amend::AddAmount(list, amount) => Change::Amount(AmountChange::add(*list, amount, self.resolver, scope)?),
            Amend::ReplaceAmount(old, new) => {
                Change::Amount(AmountChange::replace(old, new.as_ref(), self.resolver, scope)?)
            }
            Amend::Closed(is_closed) => Change::Amount(AmountChange::Closed(*is_closed)),
            Amend::Input(old, new) if new.count != 1 || new.any_of.is_empty() => {
                return wrong(scope, old, "a replacement keeps the old counts", "name only items or tags");
            }
            Amend::Input(old, new) => Change::Input(
                member(old, self.resolver, scope).ok_or(Unresolved::Wrong)?,
                self.resolver.ingredient(new, old, scope)?.choice,
            ),
            Amend::Output(old, new, has_count) => {
                Change::Output(item(old, scope)?, self.resolver.stack(new, scope)?, *has_count)
            }
            Amend::Weight(name, weight) => Change::Weight(item(name, scope)?, *weight),
            Amend::Chance(name, bits) => match f64::from_bits(*bits) {
                chance @ 0.0..=1.0 => Change::Chance(item(name, scope)?, chance),
                chance => return wrong(scope, name, &format!("a chance cannot be {chance}"), "write one from 0 to 1"),
            },
        })
    }

    fn apply(&mut self, edit: &RecipeEdit, scope: &mut Scope<'_>) {
        let start = scope.report.diagnostics.len();
        let changes = all(edit.amends.iter().map(|amend| self.resolve(amend, scope)));
        let mut wanted = self.finder.wanted(&edit.selector, self.resolver, scope);
        let Some(changes) = changes.ok().filter(|_| scope.report.errors_from(start).next().is_none()) else { return };
        if let Some(keys) = changes.iter().map(Change::keys).collect::<Option<Vec<_>>>() {
            wanted.touching(keys.into_iter().flatten());
        }
        let places = self.finder.candidates(&wanted).unwrap_or_else(|| (0..self.is_removed.len() as u32).collect());
        self.work += wanted.size() + places.len();

        let (mut edited, mut foreign) = (0, Vec::<Id>::new());
        let mut idle: Vec<_> = edit.amends.iter().zip(&changes).collect();
        for place in places.into_iter().map(|place| place as usize) {
            let recipe = &self.recipes.values[place];
            let inputs = recipe.ingredients.iter().map(|each| each.choice.written.len()).sum::<usize>();
            let outputs = recipe.outputs.iter().map(|output| output.choices.len()).sum::<usize>();
            let demands = recipe.needs().iter().chain(recipe.draws()).map(|each| each.ids.len() + 1).sum::<usize>();
            self.work += (inputs + outputs + demands + recipe.yields().len() + recipe.gives().len()) * changes.len();
            if self.work > MAX_WORK {
                return;
            }
            match !self.is_removed[place] && wanted.admits(recipe) {
                true if scope.may_edit(recipe.mod_id()) => {
                    idle.retain(|(_, change)| !change.bears_on(recipe));
                    self.change(place, &changes, edit, scope);
                    edited += 1;
                }
                true => foreign.push(recipe.id.clone()),
                false => {}
            }
        }
        let known = Known { recipes: &self.recipes, resolver: self.resolver, finder: &self.finder };
        match &foreign[..] {
            // With recipes of its own selected, it may be another mod that has come into its way.
            [only] => scope.lacks_permission(&format!("the recipe `{only}`"), &edit.origin, edited == 0),
            [first, rest @ ..] => {
                scope.lacks_permission(&format!("`{first}` and {} more", rest.len()), &edit.origin, edited == 0);
            }
            [] if edited == 0 => known.warn_of_no_match(edit, scope),
            [] => known.warn_of_idle_parts(edit, idle.into_iter().map(|(amend, _)| amend), scope),
        }
    }

    fn change(&mut self, place: usize, changes: &[Change], edit: &RecipeEdit, scope: &mut Scope<'_>) {
        let by = scope.source.info.id.clone();
        let before = self.recipes.values[place].clone();
        let recipe = &mut self.recipes.values[place];
        if changes.iter().any(|change| matches!(change, Change::Remove)) {
            self.is_removed[place] = true;
            return self.superseded.push(Superseded { recipe: before, by, is_removed: true });
        }
        // Each change looks at what was there before, so that two items can trade places.
        let owner = Name { text: recipe.id.to_string(), origin: edit.origin.clone() };
        let mut has_new_inputs = false;
        for ingredient in &mut recipe.ingredients {
            let mut seen = HashSet::default();
            let members = ingredient.choice.written.iter().flat_map(|member| {
                let replacement = changes.iter().find_map(|change| match change {
                    Change::Input(old, new) if old == member => Some(&*new.written),
                    _ => None,
                });
                replacement.unwrap_or(std::slice::from_ref(member))
            });
            let written: Box<[_]> = members.inspect(|_| self.work += 1).filter(|m| seen.insert(*m)).cloned().collect();
            if written != ingredient.choice.written
                && let Ok(choice) = self.resolver.choice_of(written, &owner, scope)
            {
                (ingredient.choice, has_new_inputs) = (choice, true);
            }
        }
        for (output, old) in recipe.outputs.iter_mut().zip(&before.outputs) {
            let has_weights = is_pool(old);
            for ((weight, stack), (_, old)) in output.choices.iter_mut().zip(&old.choices) {
                for change in changes {
                    match change {
                        Change::Output(item, new, has_count) if *item == old.item => {
                            (stack.item, stack.count) = (new.item, if *has_count { new.count } else { old.count });
                        }
                        Change::Weight(item, new) if *item == old.item && (has_weights || *new == 0) => *weight = *new,
                        Change::Chance(item, new) if *item == old.item => output.chance = *new,
                        _ => {}
                    }
                }
            }
            output.choices = output.choices.iter().filter(|(weight, _)| *weight > 0).cloned().collect();
        }
        if recipe.outputs.iter().any(|output| output.choices.is_empty()) {
            let message = format!("an edit would leave a pool of `{}` with nothing to draw", recipe.id);
            scope
                .report
                .error("bad-value", message)
                .at(&edit.origin)
                .remedy("keep a weight above 0, or set a chance of 0");
            return *recipe = before;
        }
        for change in changes {
            if let Change::Ticks(ticks) = change {
                recipe.ticks = *ticks;
            }
        }
        let of_amounts =
            changes.iter().filter_map(|c| if let Change::Amount(change) = c { Some(change) } else { None });
        if let Err(flaw) = amounts::apply(of_amounts, recipe) {
            let message = format!("after an edit, `{}` would {flaw}", recipe.id);
            scope.report.error("bad-value", message).at(&edit.origin).remedy("leave that recipe out of the edit");
            return *recipe = before;
        }
        let has_changed = has_new_inputs
            || recipe.outputs != before.outputs
            || recipe.ticks != before.ticks
            || recipe.extras != before.extras;
        if has_changed && recipe.edited_by.last() != Some(&by) {
            recipe.edited_by = [&before.edited_by[..], std::slice::from_ref(&by)].concat().into();
        }
        self.finder.note(place, recipe);
        if has_new_inputs && self.has_new_inputs.insert(place) {
            self.superseded.push(Superseded { recipe: before, by, is_removed: false });
        }
    }
}
