//! Placing and breaking.

use super::block::{GridCell, Layout};
use super::unsaved::Part;
use super::{GridId, PlacedBlock, Position, World, WorldError};
use crate::{Action, Block, Data, Face, IdentityId, Machine, Ownership, RuntimeError, Stack, WorldEditor};

impl World {
    /// Places a block from the actor's inventory. The actor becomes its builder and, if it is
    /// functional, its owner.
    ///
    /// It joins `grid`, which it must touch. With `None` it joins the oldest grid in which it
    /// touches a block that the actor built or owns, or else starts a new one. It never joins
    /// [somebody else's](WorldError::ForeignGrid). With `None`, the grids that it touches also [merge](crate::Grids::to_merge).
    pub fn place(
        &mut self,
        actor: IdentityId,
        block: &Block,
        position: Position,
        grid: Option<GridId>,
    ) -> Result<GridId, WorldError> {
        self.place_where(actor, block, |_| true, position, grid)
    }

    /// Like [`place`](Self::place), from the first of the block's stacks that `only` accepts.
    pub fn place_where(
        &mut self,
        actor: IdentityId,
        block: &Block,
        only: impl Fn(&Stack) -> bool,
        position: Position,
        grid: Option<GridId>,
    ) -> Result<GridId, WorldError> {
        let (id, mut inventory) = (block.entry().id(), self.inventory(actor)?.to_vec());
        let item = self.catalog().item_id(id.as_str());
        let is_wanted = |stack: &Stack| Some(stack.item()) == item && only(stack);
        let slot = inventory.iter_mut().find(|slot| slot.as_ref().is_some_and(is_wanted));
        let Some((Some(held), slot)) = slot.map(|slot| (slot.clone(), slot)) else {
            return Err(WorldError::NotHeld(id.clone()));
        };
        *slot = held.with_count(held.count() - 1);
        let grid = self.put(actor, block, held.data().clone(), position, grid)?;
        self.set_inventory(actor, inventory);
        Ok(grid)
    }

    /// Places a block out of nothing, as in a creative mode. Otherwise like [`place`](Self::place).
    pub fn build(
        &mut self,
        actor: IdentityId,
        block: &Block,
        position: Position,
        grid: Option<GridId>,
    ) -> Result<GridId, WorldError> {
        self.put(actor, block, Data::new(), position, grid)
    }

    fn grid_to_join(
        &self,
        actor: IdentityId,
        position: Position,
        named: Option<GridId>,
    ) -> Result<Option<GridId>, WorldError> {
        let grids = &self.blocks.grids;
        match named {
            None => Ok(grids.to_join(actor, position)),
            Some(grid) if grids.may_join(actor, position, grid) => Ok(Some(grid)),
            Some(grid) if Face::around(position).any(|(_, next)| grids.at(next) == Some(grid)) => {
                Err(WorldError::ForeignGrid(grid))
            }
            Some(grid) => Err(WorldError::NotTouching(grid, position)),
        }
    }

    /// Gives the number that is its key.
    pub(super) fn add_state(&mut self, block: &Block) -> Result<u64, RuntimeError> {
        let number = self.blocks.take_number();
        self.runtime.add_block(&mut self.state, number, block)?;
        Ok(number)
    }

    fn put(
        &mut self,
        actor: IdentityId,
        block: &Block,
        data: Data,
        position: Position,
        named: Option<GridId>,
    ) -> Result<GridId, WorldError> {
        let catalog = self.catalog().clone();
        // It may be another catalog's.
        let block = catalog
            .block(block.entry().id().as_str())
            .ok_or_else(|| WorldError::Missing(block.entry().id().clone()))?;
        if self.block(position).is_some() {
            return Err(WorldError::Occupied(position));
        }
        if !self.is_loaded(position) {
            return Err(WorldError::Unloaded(position));
        }
        let grid = self.grid_to_join(actor, position, named)?;
        let (id, layout) = (block.entry().id(), Layout::of(&catalog, block));
        let (ownership, slots) = (Ownership::new(block, actor), vec![None; layout.inputs + layout.outputs]);
        let (facing, machine) = (Face::default(), None);
        let mut placed = PlacedBlock {
            id: id.clone(),
            position,
            facing,
            grid: GridCell::new(GridId(0)),
            ownership,
            data,
            machine,
            slots,
            layout,
        };
        self.runtime.check_place(&self.state, id, &placed.context(Some(actor)))?;

        let last_number = self.blocks.next_number;
        placed.grid.set(grid.unwrap_or_else(|| GridId(self.blocks.take_number())));
        if block.has_state() {
            let number = self.add_state(block)?;
            placed.machine = Some(number);
            placed.data =
                self.runtime.unpack_contents(&mut self.state, &number.into(), &placed.data).inspect_err(|_| {
                    self.state.remove_machine(&number.into()).ok();
                    self.blocks.next_number = last_number;
                })?;
            // It may have something to make of nothing.
            let is_eager =
                |machine: &Machine| machine.processor().is_some() || !catalog.itemless_recipes(machine).is_empty();
            if catalog.machine(id.as_str()).is_some_and(|machine| machine.is_automatic() && is_eager(machine)) {
                self.state.wake(&number.into());
            }
        }
        let context = placed.context(Some(actor));
        self.blocks.insert(placed);
        if named.is_none() {
            self.blocks.merge_at(position);
        }
        let grid = self.blocks.get(position)?.grid();
        self.runtime.notify_placed(&mut self.state, id, &context);
        Ok(grid)
    }

    /// Turns a block to look another way. That could aim a hopper at something else, so it needs the right to break it.
    pub fn turn(&mut self, actor: IdentityId, position: Position, facing: Face) -> Result<(), WorldError> {
        self.checked(actor, Action::Break, position)?;
        self.blocks.get_mut(position)?.facing = facing;
        self.blocks.unsaved.mark(Part::Facing(position));
        self.runtime.notify_changed(&mut self.state, position);
        self.wake_if_machine(position);
        Ok(())
    }

    /// Breaks a block, and puts all that it yields in the actor's inventory, which must have room:
    /// its item, the contents of its slots, and what its job and its slot groups
    /// [held](crate::MachineState::held). What is in its tanks is spilt, unless it [keeps](Block::keeps_contents) that.
    ///
    /// If that cuts its grid in pieces, they [become grids](crate::Grids::remove_by) of their own.
    pub fn break_block(&mut self, actor: IdentityId, position: Position) -> Result<Vec<Stack>, WorldError> {
        let block = self.checked(actor, Action::Break, position)?.clone();
        let (yielded, mut inventory) = (self.yield_of(&block)?, self.inventory(actor)?.to_vec());
        yielded.iter().try_for_each(|stack| self.pick_up(actor, &mut inventory, stack))?;
        self.set_inventory(actor, inventory);
        self.take_away(&block, Some(actor))?;
        Ok(yielded)
    }

    /// Breaks a block by the game's own authority, as an explosion does. Nobody is asked, and the mods are told. It returns
    /// all that [breaking](Self::break_block) would yield, for the game to drop or to lose. The block's grid stays one.
    pub fn destroy_block(&mut self, position: Position) -> Result<Vec<Stack>, WorldError> {
        let block = self.present(position)?.clone();
        let yielded = self.yield_of(&block)?;
        self.take_away(&block, None)?;
        Ok(yielded)
    }

    fn yield_of(&self, block: &PlacedBlock) -> Result<Vec<Stack>, WorldError> {
        let (held, data) = match block.machine_key() {
            Some(key) => (self.state.would_yield(&key)?, self.runtime.pack_contents(&self.state, &key, &block.data)?),
            None => (Vec::new(), block.data.clone()),
        };
        let catalog = self.catalog();
        let item =
            catalog.item_id(block.id.as_str()).and_then(|item| Stack::new(item, 1)).map(|item| item.with_data(data));
        let held = held.iter().map(|stack| catalog.resolve_stack(stack));
        Ok(item.into_iter().chain(block.slots.iter().flatten().cloned()).chain(held).collect())
    }

    fn take_away(&mut self, block: &PlacedBlock, actor: Option<IdentityId>) -> Result<(), WorldError> {
        block.machine_key().map(|key| self.state.remove_machine(&key)).transpose()?;
        self.blocks.remove_block(block.position, actor);
        self.runtime.notify_broken(&mut self.state, &block.id, &block.context(actor));
        Ok(())
    }
}
