//! Which member of a tag is made by a recipe that yields the tag.
//!
//! The answer is the same for every recipe, so that what they make stacks.

use super::scope::{Scope, Unresolved};
use crate::source::definitions::Name;
use crate::value::Id;

/// The tag through which a pack's maker has the first say.
pub(super) const PREFERRED: &str = "craftbox:preferred";

/// `members` have their ids, and say whether they are in [`PREFERRED`].
pub(super) fn choose<'a, T>(members: impl Iterator<Item = (T, &'a Id, bool)>, scope: &Scope<'_>) -> Option<T> {
    let game = scope.sources.mods[0].info.id();
    members.min_by_key(|&(_, id, is_preferred)| (!is_preferred, id.prefix() != game, id)).map(|(member, ..)| member)
}

/// Says why nothing is made. It is no error, since what a tag holds is up to other mods.
pub(super) fn nothing_in(tag: &Id, name: &Name, scope: &mut Scope<'_>) -> Unresolved {
    if scope.source.absent.contains(tag.prefix()) {
        return Unresolved::Absent;
    }
    if !scope.is_explained(tag) {
        let message = format!("nothing is in the tag `#{tag}`, so what would yield it is left out");
        let diagnostic = scope.report.warning("missing-tag", message);
        diagnostic.at(&name.origin).remedy("add something to it, or load the mod or pack that does");
    }
    Unresolved::Wrong
}
