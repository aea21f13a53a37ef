//! Inventories, and moving items.

use std::ops::Range;

use super::holder::{Holder, Row};
use super::{INVENTORY_SLOTS, Position, World, WorldError};
use crate::{Action, Context, IdentityId, ItemId, RuntimeError, Stack, WorldEditor};

type Slots = Vec<Option<Stack>>;

fn of_item(only: Option<ItemId>) -> impl Fn(&Stack) -> bool {
    move |stack| only.is_none_or(|item| stack.item() == item)
}

impl World {
    /// An identity's inventory. It has as many slots as it has needed.
    pub fn inventory(&self, id: IdentityId) -> Result<&[Option<Stack>], WorldError> {
        self.state.identity(id)?;
        Ok(self.blocks.inventory(id).0)
    }

    pub(super) fn set_inventory(&mut self, id: IdentityId, slots: Slots) {
        self.blocks.set_inventory(id, slots);
    }

    pub(super) fn pick_up(&mut self, id: IdentityId, inventory: &mut Slots, stack: &Stack) -> Result<(), RuntimeError> {
        self.runtime.pick_up(&self.state, inventory, INVENTORY_SLOTS, stack, &Context::new().by(id))
    }

    /// Puts a stack from outside the world in an inventory, if it can carry all of it: 36 slots,
    /// unless a mod says otherwise.
    pub fn give(&mut self, id: IdentityId, stack: &Stack) -> Result<(), WorldError> {
        let mut inventory = self.inventory(id)?.to_vec();
        self.pick_up(id, &mut inventory, stack)?;
        self.set_inventory(id, inventory);
        Ok(())
    }

    /// Takes exactly `count` of an item out of an inventory and out of the world, and returns them.
    pub fn withdraw(&mut self, id: IdentityId, item: ItemId, count: u32) -> Result<Vec<Stack>, WorldError> {
        self.withdraw_where(id, item, |_| true, count)
    }

    /// Like [`withdraw`](Self::withdraw), from the stacks that `only` accepts, such as those with certain data.
    pub fn withdraw_where(
        &mut self,
        id: IdentityId,
        item: ItemId,
        only: impl Fn(&Stack) -> bool,
        count: u32,
    ) -> Result<Vec<Stack>, WorldError> {
        let (mut inventory, mut taken, mut wanted) = (self.inventory(id)?.to_vec(), Vec::new(), count);
        for slot in &mut inventory {
            if let Some(part) = slot
                .as_ref()
                .filter(|held| held.item() == item && only(held))
                .and_then(|held| held.with_count(held.count().min(wanted)))
            {
                wanted -= part.count();
                *slot = slot.as_ref().and_then(|held| held.with_count(held.count() - part.count()));
                taken.push(part);
            }
        }
        if let Some(lacking) = Stack::new(item, wanted) {
            return Err(WorldError::NotHeld(self.catalog().name_stack(&lacking).item));
        }
        self.set_inventory(id, inventory);
        Ok(taken)
    }

    /// Moves up to `most` items, of one kind if `only` says so, as far as there is room. Says how
    /// many; none at all is an error.
    ///
    /// The actor must be allowed to take from the one and to insert into the other.
    pub fn move_items(
        &mut self,
        actor: IdentityId,
        from: Holder,
        to: Holder,
        only: Option<ItemId>,
        most: u32,
    ) -> Result<u32, WorldError> {
        self.move_items_where(actor, from, to, of_item(only), most)
    }

    /// Like [`move_items`](Self::move_items), from the stacks that `only` accepts.
    pub fn move_items_where(
        &mut self,
        actor: IdentityId,
        from: Holder,
        to: Holder,
        only: impl Fn(&Stack) -> bool,
        most: u32,
    ) -> Result<u32, WorldError> {
        self.move_as(&Context::new().by(actor), Some(actor), from, to, only, most)
    }

    /// The same, done by the functional block at `mover`, such as a hopper. It has exactly its
    /// owner's rights. Without an owner, or as a gift that is not yet [claimed](Self::claim), it has at most a stranger's.
    pub fn automate(
        &mut self,
        mover: Position,
        from: Holder,
        to: Holder,
        only: Option<ItemId>,
        most: u32,
    ) -> Result<u32, WorldError> {
        self.automate_where(mover, from, to, of_item(only), most)
    }

    /// Like [`automate`](Self::automate), from the stacks that `only` accepts.
    pub fn automate_where(
        &mut self,
        mover: Position,
        from: Holder,
        to: Holder,
        only: impl Fn(&Stack) -> bool,
        most: u32,
    ) -> Result<u32, WorldError> {
        let ownership = self.present(mover)?.ownership;
        if !ownership.is_functional() {
            return Err(WorldError::NotFunctional(mover));
        }
        from.position().zip(to.position()).ok_or(WorldError::NoInventory)?;
        self.move_as(&Context::new().by_block(ownership), None, from, to, only, most)
    }

    /// A copy of the holder's slots, and which of them are meant.
    fn copy_out(
        &mut self,
        who: &Context,
        actor: Option<IdentityId>,
        holder: Holder,
        action: Action,
    ) -> Result<(Row, Range<usize>), WorldError> {
        let row = match holder.position() {
            Some(position) => self.checked_as(who, action, position).map(drop).and_then(|()| self.row(position))?,
            None => Row::of_inventory(self.inventory(actor.ok_or(WorldError::NoInventory)?)?),
        };
        let range = row.range(holder, action)?;
        Ok((row, range))
    }

    fn write_back(&mut self, actor: Option<IdentityId>, holder: Holder, row: Row) -> Result<(), WorldError> {
        match holder.position() {
            Some(position) => self.set_row(position, row)?,
            None => self.set_inventory(actor.ok_or(WorldError::NoInventory)?, row.slots),
        }
        Ok(())
    }

    /// Picks up all of `stack` or else what fits without any mod's help, and says how many.
    fn pick_up_some(&mut self, id: IdentityId, inventory: &mut Slots, stack: &Stack) -> Result<u32, RuntimeError> {
        match self.pick_up(id, inventory, stack) {
            Err(RuntimeError::InventoryFull) => {}
            other => return other.map(|()| stack.count()),
        }
        let mut trial: Slots = inventory.iter().flatten().cloned().map(Some).collect();
        trial.resize(trial.len().max(INVENTORY_SLOTS), None);
        let fitting = stack.count() - self.catalog().add_to_slots(&mut trial, stack).map_or(0, |rest| rest.count());
        self.pick_up(id, inventory, &stack.with_count(fitting).ok_or(RuntimeError::InventoryFull)?).map(|()| fitting)
    }

    /// `who` has the rights, and `actor` the inventory.
    fn move_as(
        &mut self,
        who: &Context,
        actor: Option<IdentityId>,
        from: Holder,
        to: Holder,
        only: impl Fn(&Stack) -> bool,
        most: u32,
    ) -> Result<u32, WorldError> {
        from.position().or(to.position()).ok_or(WorldError::NoInventory)?;
        let (mut source, giving) = self.copy_out(who, actor, from, Action::Take)?;
        let (mut target, taking) = self.copy_out(who, actor, to, Action::Insert)?;
        let is_one_block = from.position() == to.position();
        let (mut moved, mut obstacle) = (0, WorldError::NothingToMove);
        // A machine as a whole takes into its groups too, so an item from one could land where it came from.
        let own = if matches!(to, Holder::Block(_)) { source.own } else { usize::MAX };
        for slot in giving.filter(|slot| !(is_one_block && (taking.contains(slot) || *slot >= own))) {
            let held = source.slots[slot].clone().filter(&only);
            let Some((part, held)) =
                held.and_then(|held| Some((held.with_count(held.count().min(most - moved))?, held)))
            else {
                continue;
            };
            let count = match actor.filter(|_| to == Holder::Inventory) {
                Some(id) => match self.pick_up_some(id, &mut target.slots, &part) {
                    Ok(count) => count,
                    // The next stack may fit, or be one that the mod allows.
                    Err(error @ (RuntimeError::InventoryFull | RuntimeError::Vetoed { fault: None, .. })) => {
                        obstacle = error.into();
                        0
                    }
                    Err(error) => return Err(error.into()),
                },
                None => {
                    obstacle = WorldError::NoRoom;
                    // Lifted first, so that within one block its data does not count twice.
                    source.slots[slot] = held.with_count(held.count() - part.count());
                    let row = if is_one_block { &mut source } else { &mut target };
                    let rest = row.add(self.catalog(), to, &taking, &part);
                    part.count() - rest.map_or(0, |rest| rest.count())
                }
            };
            source.slots[slot] = held.with_count(held.count() - count);
            moved += count;
        }
        if moved == 0 {
            return Err(obstacle);
        }
        // Within one block `source` has both changes.
        if !is_one_block {
            self.write_back(actor, to, target)?;
        }
        self.write_back(actor, from, source)?;
        Ok(moved)
    }
}
