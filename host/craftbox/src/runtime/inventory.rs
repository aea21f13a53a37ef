//! Whether an inventory can carry more.

use super::error::RuntimeError;
use super::sandbox::{Carry, Pickup};
use super::state::{Context, State};
use super::{Runtime, Subject};
use crate::value::{BUILTIN_PREFIX, Hook, Permission, Phrase, Stack};

/// However much mods allow, an inventory has no more slots than this.
const MAX_INVENTORY_SLOTS: usize = 4096;

impl Runtime {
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
        let Self { catalog, guests, .. } = self;
        state.actor(context)?;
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
            guests.check_budget(guest)?;
            let subject = Subject::block(state, None, context);
            let call = guests.call(guest, state, subject);
            let reply =
                guests.enter(guest, state, subject.machine, |guest| guest.check_inventory(catalog, call, &pickup));
            let answer = reply.map(|reply| reply.answer);
            let info = guests.running[guest].info();
            match answer {
                Ok(Carry::Default) => {}
                Ok(Carry::More) => fits = true,
                _ if !info.may(Permission::Veto) => {}
                Ok(Carry::NoMore) => {
                    let reason = Phrase::new(BUILTIN_PREFIX, "cannot-carry-more", "cannot carry more");
                    return Err(RuntimeError::vetoed(info.id(), reason, None));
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
