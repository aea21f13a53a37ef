//! Who may do what: the owner's share mode first, and then the mods' vetoes.

use super::{Guests, Runtime, Subject};
use crate::catalog::Catalog;
use crate::error::{ModStatus, RuntimeError};
use crate::id::Id;
use crate::mod_info::{Hook, Permission};
use crate::sandbox::{Carry, Pickup, Question};
use crate::stack::Stack;
use crate::state::{Action, Context, Identity, Share, State};
use crate::text::{excerpt, quoted};

/// However much mods allow, an inventory has no more slots than this.
const MAX_INVENTORY_SLOTS: usize = 4096;

impl Guests {
    /// What a failed call of a veto hook comes to.
    fn refusal(&self, guest: usize, hook: Hook, error: RuntimeError) -> Result<(), RuntimeError> {
        let (reason, fault) = match error {
            RuntimeError::Unavailable { status: ModStatus::Disabled, .. } => return Ok(()),
            RuntimeError::Fault(fault) => (fault.to_string(), Some(fault)),
            other => (other.to_string(), None),
        };
        let reason = format!(
            "its `{}` hook cannot answer, which counts as a refusal until it is disabled: {reason}",
            hook.name()
        );
        Err(RuntimeError::Vetoed { mod_id: self.running[guest].info().id().into(), reason, fault })
    }

    /// Asks each subscriber in turn, until one refuses.
    pub(super) fn ask(
        &mut self,
        catalog: &Catalog,
        state: &State,
        subject: Subject<'_>,
        question: Question<'_>,
    ) -> Result<(), RuntimeError> {
        for place in 0..self.subscribers(question.hook()).len() {
            let guest = self.subscribers(question.hook())[place];
            let call = self.call(guest, state, subject);
            match self.running[guest].ask(catalog, call, question).map(|reply| reply.answer) {
                Ok(None) => {}
                Ok(Some(reason)) => {
                    return Err(RuntimeError::Vetoed {
                        mod_id: self.running[guest].info().id().into(),
                        reason,
                        fault: None,
                    });
                }
                Err(error) => self.refusal(guest, question.hook(), error)?,
            }
        }
        Ok(())
    }
}

fn actor<'a>(state: &'a State, context: &Context) -> Result<Option<&'a Identity>, RuntimeError> {
    context.actor.map(|actor| state.identity(actor)).transpose()
}

fn check_share(state: &State, action: Action, block: &Id, context: &Context) -> Result<(), RuntimeError> {
    let actor = actor(state, context)?;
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
    let actor = actor.map_or_else(|| "a stranger".into(), |actor| quoted(actor.name()));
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
        actor(state, context)?;
        self.guests.ask(&self.catalog, state, Subject::block(state, Some(block), context), Question::Place)
    }

    /// Puts all of `stack` in the inventory of the context's actor, or none of it.
    ///
    /// This is the inventory-full check. The game allows `capacity` filled slots; a mod may allow
    /// more, up to 4,096, or refuse; and a refusal beats a permission. `inventory` grows as needed.
    pub fn pick_up(
        &mut self,
        state: &State,
        inventory: &mut Vec<Option<Stack>>,
        capacity: usize,
        stack: &Stack,
        context: &Context,
    ) -> Result<(), RuntimeError> {
        let Self { catalog, guests } = self;
        actor(state, context)?;
        let mut after = inventory.clone();
        if let Some(rest) = catalog.add_to_slots(&mut after, stack) {
            let (start, more) = (after.len(), rest.count().div_ceil(catalog.slot_limit(&rest)) as usize);
            if start + more > MAX_INVENTORY_SLOTS.max(capacity) {
                return Err(RuntimeError::InventoryFull);
            }
            after.resize(start + more, None);
            if catalog.add_to_slots(&mut after, &rest).is_some() {
                return Err(RuntimeError::InventoryFull);
            }
        }
        let filled = |slots: &[Option<Stack>]| slots.iter().flatten().count();
        let pickup = Pickup { slots: inventory, incoming: stack, capacity, needed: filled(&after) };
        let mut fits = pickup.needed <= capacity.max(filled(inventory));

        for place in 0..guests.subscribers(Hook::CheckInventory).len() {
            let guest = guests.subscribers(Hook::CheckInventory)[place];
            let call = guests.call(guest, state, Subject::block(state, None, context));
            let answer = guests.running[guest].check_inventory(catalog, call, &pickup).map(|reply| reply.answer);
            let info = guests.running[guest].info();
            match answer {
                Ok(Carry::Default) => {}
                Ok(Carry::More) => fits = true,
                _ if !info.may(Permission::Veto) => {}
                Ok(Carry::NoMore) => {
                    return Err(RuntimeError::Vetoed {
                        mod_id: info.id().into(),
                        reason: "cannot carry more".into(),
                        fault: None,
                    });
                }
                Err(error) => guests.refusal(guest, Hook::CheckInventory, error)?,
            }
        }
        if !fits {
            return Err(RuntimeError::InventoryFull);
        }
        *inventory = after;
        Ok(())
    }
}
