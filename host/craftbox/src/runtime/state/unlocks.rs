//! Who may make which closed recipes.

use super::State;
use super::changes::Record;
use super::schedule::Watch;
use crate::catalog::Recipe;
use crate::runtime::error::RuntimeError;
use crate::runtime::identity::IdentityId;
use crate::value::Id;

impl State {
    /// Lets an identity make a [closed](Recipe::is_closed) recipe, or takes that back. Its automatic machines that
    /// were waiting for the recipe go on. A job that has started is not stopped.
    pub fn set_unlocked(&mut self, id: IdentityId, recipe: &Recipe, is_unlocked: bool) -> Result<(), RuntimeError> {
        self.identity(id)?;
        self.is_extended = true;
        self.changed.mark(|| Record::Identity(id));
        let unlocked = self.unlocks.entry(id).or_default();
        if is_unlocked {
            unlocked.insert(recipe.id().clone());
            self.schedule.notice(&Watch::Unlocks(id));
        } else {
            unlocked.remove(recipe.id());
        }
        Ok(())
    }

    /// The recipes that have been unlocked for an identity, sorted.
    pub fn unlocked(&self, id: IdentityId) -> impl Iterator<Item = &Id> {
        self.unlocks.get(&id).into_iter().flatten()
    }

    /// Whether a recipe is open to all, or unlocked for `actor`.
    pub fn may_make(&self, actor: Option<IdentityId>, recipe: &Recipe) -> bool {
        let unlocked = || actor.and_then(|actor| self.unlocks.get(&actor));
        !recipe.is_closed() || unlocked().is_some_and(|unlocked| unlocked.contains(recipe.id()))
    }
}
