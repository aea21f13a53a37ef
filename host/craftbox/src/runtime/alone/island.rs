//! A world in which only one block is loaded.
//!
//! The others are at another tick than the machine that is being caught up, so it must neither see nor change them.

use crate::catalog::Block;
use crate::runtime::editor::{NewBlock, WorldEditor};
use crate::runtime::identity::IdentityId;
use crate::runtime::key::MachineKey;
use crate::runtime::slot_source::{BlockView, MachineSlots, SlotSource};
use crate::value::{Data, Face, Position, Stack};

pub(super) struct Island<'a> {
    world: &'a mut dyn SlotSource,
    position: Option<Position>,
}

impl<'a> Island<'a> {
    pub fn around(key: &MachineKey, world: &'a mut dyn SlotSource) -> Self {
        Self { position: world.slots(key).and_then(|slots| slots.context.position), world }
    }
}

impl SlotSource for Island<'_> {
    fn slots(&mut self, key: &MachineKey) -> Option<MachineSlots<'_>> {
        self.world.slots(key)
    }

    fn block(&self, position: Position) -> Option<BlockView<'_>> {
        self.world.block(position).filter(|_| self.position == Some(position))
    }

    fn set_slots(&mut self, position: Position, slots: &[Option<Stack>]) -> bool {
        self.position == Some(position) && self.world.set_slots(position, slots)
    }

    fn editor(&mut self) -> Option<&mut dyn WorldEditor> {
        self.world.editor()?;
        Some(self)
    }
}

/// A timer has no inventory. It may turn its block, and neither place nor break any.
impl WorldEditor for Island<'_> {
    fn inventory(&self, _: IdentityId) -> (&[Option<Stack>], usize) {
        (&[], 0)
    }

    fn set_inventory(&mut self, _: IdentityId, _: Vec<Option<Stack>>) {}

    fn may_place(&self, _: &Block, _: Position) -> bool {
        false
    }

    fn may_break(&self, _: Position) -> bool {
        false
    }

    fn block_data(&self, _: Position) -> Data {
        Data::new()
    }

    fn add_block(&mut self, _: NewBlock<'_>) -> Option<MachineKey> {
        None
    }

    fn remove_block(&mut self, _: Position, _: Option<IdentityId>) {}

    fn set_facing(&mut self, position: Position, facing: Face) {
        self.world.editor().into_iter().for_each(|editor| editor.set_facing(position, facing));
    }
}
