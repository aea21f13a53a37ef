//! The recipes that a game has vetoed. They are data, so that a tick never has to call into another language for them.

use std::sync::Arc;

use craftbox::{Attempt, Catalog, Id, IdentityId, MachineKey, Phrase};
use foldhash::HashMap;

use crate::error::Result;

/// A recipe, and for whom and on which machine. `None` stands for all.
type Case = (Id, Option<IdentityId>, Option<MachineKey>);

#[derive(Default)]
pub(crate) struct Vetoes(Arc<HashMap<Case, Phrase>>);

impl Vetoes {
    /// Gives the veto that holds from now on.
    pub fn set(
        &mut self,
        catalog: &Catalog,
        recipe: &str,
        reason: Option<String>,
        actor: Option<IdentityId>,
        key: Option<u64>,
    ) -> Result<impl Fn(Attempt<'_>) -> std::result::Result<(), Phrase> + use<>> {
        let case = (catalog.parse_recipe(recipe)?.id().clone(), actor, key.map(Into::into));
        match reason {
            Some(reason) => Arc::make_mut(&mut self.0)
                .insert(case, Phrase::new(catalog.game(), &reason, craftbox::printable(&reason))),
            None => Arc::make_mut(&mut self.0).remove(&case),
        };
        let cases = self.0.clone();
        Ok(move |attempt: Attempt<'_>| {
            let (actor, key) = (attempt.actor, Some(attempt.key));
            let scopes = [(actor, key), (actor, None), (None, key), (None, None)].into_iter();
            let mut reasons =
                scopes.filter_map(|(actor, key)| cases.get(&(attempt.recipe.id().clone(), actor, key.cloned())));
            reasons.next().cloned().map_or(Ok(()), Err)
        })
    }
}
