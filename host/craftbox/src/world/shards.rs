//! Blocks by position, in several maps, so that threads can work on one each.

use foldhash::HashMap;

use super::block::PlacedBlock;
use crate::{MachineKey, MachineSlots, Position, SlotSource};

const SHARDS: usize = 16;

pub(super) fn shard_of([x, y, z]: Position) -> usize {
    let mix = |hash: u32, along: i32| (hash ^ along.cast_unsigned()).wrapping_mul(0x9e37_79b9);
    ([x, y, z].into_iter().fold(0, mix) >> 28) as usize % SHARDS
}

#[derive(Debug, Default)]
struct Shard {
    blocks: HashMap<Position, PlacedBlock>,
    /// Those whose slots a thread may have changed.
    lent: Vec<Position>,
}

#[derive(Debug, Default)]
pub(super) struct Shards([Shard; SHARDS]);

impl Shards {
    pub fn len(&self) -> usize {
        self.0.iter().map(|shard| shard.blocks.len()).sum()
    }

    pub fn get(&self, position: Position) -> Option<&PlacedBlock> {
        self.0[shard_of(position)].blocks.get(&position)
    }

    pub fn get_mut(&mut self, position: Position) -> Option<&mut PlacedBlock> {
        self.0[shard_of(position)].blocks.get_mut(&position)
    }

    pub fn insert(&mut self, block: PlacedBlock) {
        self.0[shard_of(block.position)].blocks.insert(block.position, block);
    }

    pub fn remove(&mut self, position: Position) -> Option<PlacedBlock> {
        let blocks = &mut self.0[shard_of(position)].blocks;
        if blocks.len() < blocks.capacity() / 8 {
            blocks.shrink_to_fit();
        }
        blocks.remove(&position)
    }

    /// In no particular order.
    pub fn all(&self) -> impl Iterator<Item = &PlacedBlock> {
        self.0.iter().flat_map(|shard| shard.blocks.values())
    }

    /// `machines` says where each key's block is.
    pub fn lend<'a>(&'a mut self, machines: &'a HashMap<u64, Position>) -> Vec<LentShard<'a>> {
        self.0.iter_mut().map(|shard| LentShard { shard, machines }).collect()
    }

    /// The blocks that were reached through [`lend`](Self::lend) since the last call.
    pub fn take_lent(&mut self) -> Vec<Position> {
        self.0.iter_mut().flat_map(|shard| shard.lent.drain(..)).collect()
    }
}

pub(super) struct LentShard<'a> {
    shard: &'a mut Shard,
    machines: &'a HashMap<u64, Position>,
}

impl SlotSource for LentShard<'_> {
    fn slots(&mut self, key: &MachineKey) -> Option<MachineSlots<'_>> {
        let MachineKey::Number(number) = key else { return None };
        let block = self.shard.blocks.get_mut(self.machines.get(number)?)?;
        self.shard.lent.push(block.position);
        Some(block.machine_slots())
    }
}
