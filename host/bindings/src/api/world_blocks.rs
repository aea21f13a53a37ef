//! Level 3: the blocks.

use std::collections::BTreeMap;

use craftbox::{GridId, Holder, Id, IdentityId, MachineKey, Position, WorldError};

use super::World;
use super::choices::{Face, Share};
use super::records::{ItemStack, PlacedBlock, Status, Tank};
use crate::error::Result;

pub(super) fn holder(position: Position, slot: Option<usize>) -> Holder {
    slot.map_or(Holder::Block(position), |slot| Holder::Slot(position, slot))
}

impl World {
    fn plain(&self, block: &craftbox::PlacedBlock) -> PlacedBlock {
        PlacedBlock {
            id: block.id().clone(),
            position: block.position(),
            facing: block.facing().into(),
            key: if let Some(MachineKey::Number(key)) = block.machine_key() { Some(key) } else { None },
            grid: block.grid().0,
            ownership: block.ownership().into(),
            inputs: self.content.named_slots(block.inputs()),
            outputs: self.content.named_slots(block.outputs()),
        }
    }

    fn carry(&mut self, actor: IdentityId, ends: [Holder; 2], item: Option<String>, count: Option<u32>) -> Result<u32> {
        let item = item.map(|id| self.content.parse_item(&id)).transpose()?;
        Ok(self.world.move_items(actor, ends[0], ends[1], item, count.unwrap_or(u32::MAX))?)
    }

    /// The block at a position, if there is one.
    pub fn block(&self, position: Position) -> Option<PlacedBlock> {
        self.world.block(position).map(|block| self.plain(block))
    }

    /// Every block.
    pub fn blocks(&self) -> Vec<PlacedBlock> {
        self.world.blocks().map(|block| self.plain(block)).collect()
    }

    /// Places a block from the actor's inventory, and says which grid it has joined or started.
    pub fn place(&mut self, actor: IdentityId, block: String, position: Position, grid: Option<u64>) -> Result<u64> {
        Ok(self.world.place(actor, self.content.catalog.parse_block(&block)?, position, grid.map(GridId))?.0)
    }

    /// Places a block out of nothing, as in a creative mode.
    pub fn build(&mut self, actor: IdentityId, block: String, position: Position, grid: Option<u64>) -> Result<u64> {
        Ok(self.world.build(actor, self.content.catalog.parse_block(&block)?, position, grid.map(GridId))?.0)
    }

    /// Breaks a block, puts it and all that it holds in the actor's inventory, and says what that was.
    pub fn break_block(&mut self, actor: IdentityId, position: Position) -> Result<Vec<ItemStack>> {
        Ok(self.world.break_block(actor, position)?.iter().map(|stack| self.content.named(stack)).collect())
    }

    /// Turns a block to look another way.
    pub fn turn(&mut self, actor: IdentityId, position: Position, facing: Face) -> Result<()> {
        Ok(self.world.turn(actor, position, facing.into())?)
    }

    /// Moves items from the inventory into a block, and says how many. By default that is all that fit, in any slot.
    /// Slots are counted from 0: the inputs, then the outputs, then the slot groups.
    pub fn insert(
        &mut self,
        actor: IdentityId,
        position: Position,
        item: Option<String>,
        count: Option<u32>,
        slot: Option<usize>,
    ) -> Result<u32> {
        self.carry(actor, [Holder::Inventory, holder(position, slot)], item, count)
    }

    /// Moves items from a container, a machine's outputs or one slot into the inventory, and says how many.
    pub fn take(
        &mut self,
        actor: IdentityId,
        position: Position,
        item: Option<String>,
        count: Option<u32>,
        slot: Option<usize>,
    ) -> Result<u32> {
        self.carry(actor, [holder(position, slot), Holder::Inventory], item, count)
    }

    /// Moves items from one block to another, and says how many.
    pub fn move_items(
        &mut self,
        actor: IdentityId,
        source: Position,
        target: Position,
        item: Option<String>,
        count: Option<u32>,
    ) -> Result<u32> {
        self.carry(actor, [Holder::Block(source), Holder::Block(target)], item, count)
    }

    /// The recipe that a machine's inputs match. It looks at the items alone, and calls no mod.
    pub fn find(&self, position: Position) -> Result<Option<Id>> {
        let (catalog, block) = (&self.content.catalog, self.world.require_block(position)?);
        let machine = catalog.machine(block.id().as_str()).ok_or(WorldError::NotMachine(position))?;
        Ok(catalog.find(machine, block.inputs())?.map(|found| found.recipe().id().clone()))
    }

    /// Uses a machine once, or up to `times` times, and says how many crafts that made or started.
    pub fn craft(&mut self, actor: IdentityId, position: Position, times: Option<u32>) -> Result<u32> {
        Ok(self.world.craft(actor, position, times.unwrap_or(1))?)
    }

    /// How far a machine has got, and why it is stopped if it is.
    pub fn status(&mut self, position: Position) -> Result<Status> {
        Ok(Status::new(self.world.status(position)?, &self.content))
    }

    /// A block's tanks, in the order of their definition.
    pub fn tanks(&self, position: Position) -> Result<Vec<Tank>> {
        Ok(self.world.tanks(position)?.into_iter().map(Into::into).collect())
    }

    /// Puts a fluid or energy from outside the world in a block's tanks, as far as it fits, and says how much.
    pub fn fill_tank(
        &mut self,
        actor: IdentityId,
        position: Position,
        id: String,
        amount: u64,
        tank: Option<String>,
    ) -> Result<u64> {
        Ok(self.world.fill(actor, position, tank.as_deref(), &self.content.parse_thing(&id, amount)?)?)
    }

    /// Takes up to `amount` out of a block's tanks and out of the world, and says how much.
    pub fn drain_tank(
        &mut self,
        actor: IdentityId,
        position: Position,
        id: String,
        amount: u64,
        tank: Option<String>,
    ) -> Result<u64> {
        Ok(self.world.drain(actor, position, tank.as_deref(), &self.content.parse_thing(&id, amount)?)?)
    }

    /// A machine's slots for fuel, upgrades and tools, by the names of their groups.
    pub fn slot_groups(&self, position: Position) -> Result<BTreeMap<String, Vec<Option<ItemStack>>>> {
        let groups = self.world.slot_groups(position)?;
        Ok(groups.iter().map(|(name, stacks)| (name.to_string(), self.content.named_slots(stacks))).collect())
    }

    /// Sets the recipe that a machine prefers when several match, or clears it. This also unlocks it.
    pub fn choose(&mut self, actor: IdentityId, position: Position, recipe: Option<String>) -> Result<()> {
        let recipe = recipe.map(|id| self.content.catalog.parse_recipe(&id)).transpose()?;
        Ok(self.world.choose(actor, position, recipe)?)
    }

    /// Has a machine make this recipe and nothing else.
    pub fn lock(&mut self, actor: IdentityId, position: Position, recipe: String) -> Result<()> {
        Ok(self.world.lock(actor, position, self.content.catalog.parse_recipe(&recipe)?)?)
    }

    /// Pauses a machine, or lets it go on.
    pub fn set_paused(&mut self, actor: IdentityId, position: Position, is_paused: bool) -> Result<()> {
        Ok(self.world.set_paused(actor, position, is_paused)?)
    }

    /// Multiplies a machine's speed by the game's own order, in place of any earlier factor.
    pub fn set_speed(&mut self, position: Position, factor: f64) -> Result<()> {
        Ok(self.world.set_speed(position, factor)?)
    }

    /// Sets whom the owner shares a block with.
    pub fn share(&mut self, actor: IdentityId, position: Position, share: Share) -> Result<()> {
        Ok(self.world.share(actor, position, share.into())?)
    }

    /// Gives a block to another owner, or to none.
    pub fn transfer(&mut self, actor: IdentityId, position: Position, owner: Option<IdentityId>) -> Result<()> {
        Ok(self.world.transfer(actor, position, owner)?)
    }

    /// Gives all blocks of a grid that have owners to another owner, or to none, and says how many.
    pub fn transfer_grid(&mut self, actor: IdentityId, grid: u64, owner: Option<IdentityId>) -> Result<usize> {
        Ok(self.world.transfer_grid(actor, GridId(grid), owner)?)
    }

    /// Makes the actor the owner of a block that has none, or accepts one that was given to the actor.
    pub fn claim(&mut self, actor: IdentityId, position: Position) -> Result<()> {
        Ok(self.world.claim(actor, position)?)
    }
}
