//! Who may do what: the owner's share mode first, and then the mods' vetoes.

use super::error::RuntimeError;
use super::identity::{Action, Identity, Share};
use super::sandbox::Question;
use super::state::{Context, State};
use super::{Runtime, Subject};
use crate::value::{Id, excerpt, quoted};

pub(super) const STRANGER: &str = "a stranger";
pub(super) const UNCLAIMED: &str = "a block that waits to be claimed";

pub(super) fn check_share(state: &State, action: Action, block: &Id, context: &Context) -> Result<(), RuntimeError> {
    let actor = state.actor(context)?;
    let Some((owner, share)) = context.ownership.and_then(|ownership| Some((ownership.owner()?, ownership.share())))
    else {
        return Ok(());
    };
    let owner = state.identity(owner)?;
    let is_shared = match share {
        _ if matches!(action, Action::Break | Action::Transfer) => false,
        Share::Nobody => false,
        Share::Faction => owner.faction().is_some() && owner.faction() == actor.and_then(Identity::faction),
        Share::Everybody => true,
    };
    if is_shared || context.actor == Some(owner.id()) {
        return Ok(());
    }
    let actor = match actor {
        Some(actor) => quoted(actor.name()),
        None if context.limited_by.is_empty() => STRANGER.into(),
        None => UNCLAIMED.into(),
    };
    Err(RuntimeError::Denied { actor, action, block: block.clone(), owner: excerpt(owner.name(), 300) })
}

impl Runtime {
    /// Whether the context's actor may do `action` with `block`. Call it before moving items in or
    /// out, and before changing an owner or a share mode. [`plan`](Self::plan) calls it for use.
    ///
    /// An owner may do anything. Those with whom the owner shares may use, insert and take. A block
    /// without an owner is open to all. After that, any mod's `access` hook may still refuse; and
    /// for breaking, its `before-break` hook.
    pub fn check_access(
        &mut self,
        state: &State,
        action: Action,
        block: &Id,
        context: &Context,
    ) -> Result<(), RuntimeError> {
        self.check_access_to(state, action, block, Subject::block(state, Some(block), context))
    }

    pub(super) fn check_access_to(
        &mut self,
        state: &State,
        action: Action,
        block: &Id,
        subject: Subject<'_>,
    ) -> Result<(), RuntimeError> {
        check_share(state, action, block, subject.context)?;
        self.guests.ask(&self.catalog, state, subject, Question::Access(action))?;
        if action == Action::Break { self.guests.ask(&self.catalog, state, subject, Question::Break) } else { Ok(()) }
    }

    /// Whether the mods let the context's actor place `block`.
    pub fn check_place(&mut self, state: &State, block: &Id, context: &Context) -> Result<(), RuntimeError> {
        state.actor(context)?;
        self.guests.ask(&self.catalog, state, Subject::block(state, Some(block), context), Question::Place)
    }
}
