//! The game's blocks, and how it lends them to craftbox.

use std::collections::HashMap;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use craftbox::{
    BlockView, Context, Face, Id, MachineKey, MachineSlots, Ownership, Position, Runtime, SlotSource, Stack, State,
};

#[derive(Resource)]
pub struct Mods {
    pub runtime: Runtime,
    pub state: State,
}

#[derive(Component)]
pub struct Block {
    pub id: Id,
    pub position: Position,
    pub facing: Face,
    pub ownership: Ownership,
    pub key: Option<MachineKey>,
    pub inputs: Vec<Option<Stack>>,
    pub outputs: Vec<Option<Stack>>,
}

impl Block {
    pub fn context(&self) -> Context {
        Context::new().at(self.position).owned(self.ownership).by_block(self.ownership)
    }
}

#[derive(Resource, Default)]
pub struct Index {
    pub by_position: HashMap<Position, Entity>,
    pub by_key: HashMap<MachineKey, Position>,
}

#[derive(SystemParam)]
pub struct Blocks<'w, 's> {
    index: Res<'w, Index>,
    all: Query<'w, 's, &'static mut Block>,
}

impl Blocks<'_, '_> {
    fn at_mut(&mut self, position: Position) -> Option<&mut Block> {
        Some(self.all.get_mut(*self.index.by_position.get(&position)?).ok()?.into_inner())
    }
}

impl SlotSource for Blocks<'_, '_> {
    fn slots(&mut self, key: &MachineKey) -> Option<MachineSlots<'_>> {
        let block = self.at_mut(*self.index.by_key.get(key)?)?;
        let context = block.context();
        Some(MachineSlots::new(&mut block.inputs, &mut block.outputs, context))
    }

    fn block(&self, position: Position) -> Option<BlockView<'_>> {
        let block = self.all.get(*self.index.by_position.get(&position)?).ok()?;
        let view = BlockView::new(&block.id, block.ownership).facing(block.facing).key(block.key.clone());
        Some(view.slots(&block.inputs, &block.outputs))
    }

    fn set_slots(&mut self, position: Position, slots: &[Option<Stack>]) -> bool {
        let Some(block) = self.at_mut(position) else { return false };
        let (inputs, outputs) = slots.split_at(block.inputs.len());
        (block.inputs, block.outputs) = (inputs.to_vec(), outputs.to_vec());
        true
    }
}
