//! What a call's granted requests come to, and carrying that out.

use std::collections::BTreeMap;

use super::row::Row;
use crate::runtime::Runtime;
use crate::runtime::editor::NewBlock;
use crate::runtime::identity::{IdentityId, Ownership};
use crate::runtime::key::MachineKey;
use crate::runtime::sandbox::outside::Slots;
use crate::runtime::slot_source::{BlockView, SlotSource};
use crate::runtime::state::{Context, State, Tanks};
use crate::value::{Data, Face, Id, Position};

/// A copy of a block, for requests to work on.
#[derive(Clone)]
pub(super) struct BlockCopy {
    pub id: Id,
    pub position: Position,
    pub ownership: Ownership,
    pub key: Option<MachineKey>,
    pub facing: Face,
    pub row: Row,
    pub tanks: Tanks,
}

impl BlockCopy {
    /// Adds this block to a context that says who is acting.
    pub fn context(&self, who: &Context) -> Context {
        Context { machine: self.key.clone(), ..who.clone().at(self.position).owned(self.ownership) }
    }
}

pub(super) struct Placed {
    pub id: Id,
    pub position: Position,
    pub facing: Face,
    pub ownership: Ownership,
    /// That of its item, and the part of it that is not kept contents.
    pub data: Data,
    pub rest: Data,
}

#[derive(Default)]
pub(super) struct Changes {
    /// The blocks that stay.
    pub blocks: BTreeMap<Position, BlockCopy>,
    /// Each with its id, and who broke it.
    pub broken: BTreeMap<Position, (Id, Context)>,
    /// In the order of the requests.
    pub placed: Vec<Placed>,
    pub inventory: Option<(IdentityId, Slots)>,
    /// What has been used up. Kept storage in these may be given again.
    pub taken: Slots,
}

impl Runtime {
    pub(super) fn copy_block(&self, state: &State, view: &BlockView<'_>, position: Position) -> BlockCopy {
        let machine = view.key.as_ref().and_then(|key| state.machine(key));
        let machine = machine.map(|machine| machine.as_of(state.current_tick()));
        let tanks = machine.as_ref().and_then(|machine| Some(machine.equipment()?.tanks.clone()));
        BlockCopy {
            id: view.id.clone(),
            position,
            ownership: view.ownership,
            key: view.key.clone(),
            facing: view.facing,
            row: Row::of(self, state, view),
            tanks: tanks.unwrap_or_default(),
        }
    }

    /// Nothing can fail here, and no mod runs until all has been changed.
    pub(super) fn make_changes(&mut self, state: &mut State, world: &mut dyn SlotSource, changes: Changes) {
        let Changes { blocks, broken, placed, inventory, taken: _ } = changes;
        blocks.into_values().for_each(|block| self.write_back(state, world, block));
        let Some(editor) = world.editor() else { return };
        if let Some((id, slots)) = inventory {
            editor.set_inventory(id, slots);
        }
        for (&position, (_, context)) in &broken {
            context.machine.iter().for_each(|key| _ = state.remove_machine(key));
            editor.remove_block(position, context.actor);
            state.block_changed(position);
        }
        let (catalog, mut added) = (self.catalog.clone(), Vec::new());
        for Placed { id, position, facing, ownership, data, rest } in placed {
            let Some(block) = catalog.block(id.as_str()) else { continue };
            let key = editor.add_block(NewBlock { catalog: &catalog, block, position, facing, ownership, data: rest });
            let context = Context::new().by(ownership.builder()).at(position).owned(ownership);
            if let Some(key) = &key {
                let is_added = self.add_block(state, key.clone(), block);
                if let Err(error) = is_added.and_then(|()| self.unpack_contents(state, key, &data)) {
                    tracing::error!(target: "craftbox", "the game gave a new `{id}` a key that it cannot have: {error}");
                }
                state.wake_if_active(&self.catalog, key);
            }
            state.block_changed(position);
            added.push((id, Context { machine: key, ..context }));
        }
        broken.values().for_each(|(id, context)| self.notify_broken(state, id, context));
        added.iter().for_each(|(id, context)| self.notify_placed(state, id, context));
    }

    fn write_back(&self, state: &mut State, world: &mut dyn SlotSource, block: BlockCopy) {
        let BlockCopy { position, key, facing, row, tanks, .. } = block;
        let Some(before) = world.block(position).map(|view| self.copy_block(state, &view, position)) else { return };
        state.block_changed(position);
        if row.own_slots() != before.row.own_slots() {
            world.set_slots(position, row.own_slots());
        }
        if let Some(editor) = world.editor().filter(|_| facing != before.facing) {
            editor.set_facing(position, facing);
            self.notify_changed(state, position);
        }
        let Some(key) = key else { return };
        // Both at once, since reconsidering may burn fuel from a group into a tank.
        if (tanks != before.tanks || !row.groups().eq(before.row.groups()))
            && let Ok(machine) = state.equipped_mut(&key)
        {
            let equipment = machine.equipment_mut();
            equipment.tanks = tanks;
            row.groups().for_each(|(name, slots)| equipment.set_group(&self.catalog, name.clone(), slots));
            state.reconsider(&self.catalog, &key);
        }
        state.wake_if_active(&self.catalog, &key);
    }
}
