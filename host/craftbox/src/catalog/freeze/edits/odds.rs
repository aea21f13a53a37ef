//! Adds to processors' odds, and changes their weights.

use std::collections::BTreeMap;

use super::MATCHES_NOTHING;
use crate::catalog::freeze::Sources;
use crate::catalog::freeze::amounts::wrong;
use crate::catalog::freeze::ingredients::Resolver;
use crate::catalog::freeze::odds::MAX_CHOICES;
use crate::catalog::freeze::scope::{Scope, Unresolved};
use crate::catalog::{Recipe, Table};
use crate::source::definitions::{Name, OddsEdit, StackDef};
use crate::value::{Report, quoted};

pub(in crate::catalog::freeze) fn odds(
    sources: &Sources<'_>,
    resolver: &mut Resolver<'_>,
    odds: &mut Table<Recipe>,
    report: &mut Report,
) {
    sources.each_editor(report, |scope| {
        let mut edited = BTreeMap::new();
        for edit in scope.source.all(|d| &d.odds_edits) {
            let Some(place) = target(&edit.odds, odds, scope) else { continue };
            if apply(edit, &mut odds.values[place], resolver, scope) == Ok(true) {
                edited.insert(place, &edit.odds);
            }
        }
        // Only now, so that a mod may take out all the old choices before it adds its own.
        for (place, name) in edited {
            let Recipe { outputs, edited_by, .. } = &mut odds.values[place];
            *edited_by = edited_by.iter().chain([&scope.source.info.id]).cloned().collect();
            if outputs[0].choices.is_empty() {
                wrong::<()>(scope, name, "an edit leaves these odds with nothing to draw", "keep a weight above 0")
                    .ok();
            }
        }
    });
}

/// The place of the odds, if this mod may change them.
fn target(name: &Name, odds: &Table<Recipe>, scope: &mut Scope<'_>) -> Option<usize> {
    let id = scope.sources.renames.with_present_prefix(scope.id(name)?);
    let Some(place) = odds.place(id.as_str()) else {
        if !scope.expects_absence(&id) {
            let spelling = scope.report.spelling(id.as_str(), odds.ids());
            let diagnostic = scope.report.warning(MATCHES_NOTHING, format!("there are no odds `{id}` to edit"));
            diagnostic.at(&name.origin).remedy("`craftbox list odds` shows what there is").suggest(spelling);
        }
        return None;
    };
    if !scope.may_edit(odds.values[place].mod_id()) {
        scope.lacks_permission(&format!("the odds `{id}`"), &name.origin, true);
        return None;
    }
    Some(place)
}

/// Says whether that changed anything.
fn apply(
    edit: &OddsEdit,
    odds: &mut Recipe,
    resolver: &mut Resolver<'_>,
    scope: &mut Scope<'_>,
) -> Result<bool, Unresolved> {
    let def = StackDef::parse(&edit.item.text, edit.item.origin.clone());
    let (stack, has_count) = (resolver.stack(&def, scope)?, def.item.text != edit.item.text.trim());
    let (mut choices, mut is_there) = (odds.outputs[0].choices.to_vec(), false);
    for (weight, choice) in &mut choices {
        if choice.item == stack.item && (!has_count || choice.count == stack.count) {
            (*weight, is_there) = (edit.weight, true);
        }
    }
    if !is_there && edit.weight == 0 {
        let message = format!("an edit does nothing: the odds `{}` do not have {}", odds.id, quoted(&edit.item.text));
        let remedy = "`craftbox list odds` shows what they have; an earlier edit may have changed them";
        scope.report.warning(MATCHES_NOTHING, message).at(&edit.item.origin).remedy(remedy);
    } else if !is_there && choices.len() == MAX_CHOICES {
        return wrong(scope, &edit.item, &format!("odds have at most {MAX_CHOICES} choices"), "add fewer");
    } else if !is_there {
        choices.push((edit.weight, stack));
    }
    choices.retain(|(weight, _)| *weight > 0);
    let before = std::mem::replace(&mut odds.outputs[0].choices, choices.into());
    Ok(before != odds.outputs[0].choices)
}
