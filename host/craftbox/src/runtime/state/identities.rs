//! The players and agents of a state.

use std::sync::Arc;

use super::changes::Record;
use super::{Context, Purpose, State, Stream};
use crate::runtime::error::RuntimeError;
use crate::runtime::identity::{Identity, IdentityId, IdentityKind};

impl State {
    /// Adds a player or an agent, with the given id or else a generated one.
    pub fn add_identity(
        &mut self,
        kind: IdentityKind,
        name: &str,
        id: Option<IdentityId>,
    ) -> Result<IdentityId, RuntimeError> {
        let mut stream = Stream::new(self.seed, [Purpose::Identity as u64, self.identities.len() as u64]);
        let id = id.unwrap_or_else(|| {
            loop {
                // Up to 53 bits pass through JSON unharmed.
                let id = IdentityId(stream.next() >> 11);
                if !self.identities.contains_key(&id) {
                    break id;
                }
            }
        });
        if self.identities.contains_key(&id) {
            return Err(RuntimeError::DuplicateIdentity(id));
        }
        self.identities.insert(id, Arc::new(Identity { id, kind, name: name.into(), faction: None }));
        self.changed.mark(|| Record::Identity(id));
        Ok(id)
    }

    /// The identity with this id.
    pub fn identity(&self, id: IdentityId) -> Result<&Identity, RuntimeError> {
        self.identities.get(&id).map(Arc::as_ref).ok_or(RuntimeError::UnknownIdentity(id))
    }

    /// Who is acting, if anybody is.
    pub(crate) fn actor(&self, context: &Context) -> Result<Option<&Identity>, RuntimeError> {
        context.actor.map(|actor| self.identity(actor)).transpose()
    }

    pub(crate) fn shared_identity(&self, id: Option<IdentityId>) -> Option<Arc<Identity>> {
        self.identities.get(&id?).cloned()
    }

    /// Every identity, by rising id.
    pub fn identities(&self) -> impl Iterator<Item = &Identity> {
        self.identities.values().map(Arc::as_ref)
    }

    /// Puts an identity in a faction, or in none. Who may join which is the game's to decide.
    pub fn set_faction(&mut self, id: IdentityId, faction: Option<&str>) -> Result<(), RuntimeError> {
        let identity = self.identities.get_mut(&id).ok_or(RuntimeError::UnknownIdentity(id))?;
        Arc::make_mut(identity).faction = faction.map(Into::into);
        self.traffic.doubt_everything();
        self.faction_changes += 1;
        self.changed.mark(|| Record::Identity(id));
        Ok(())
    }
}
