//! Each read and request of a guest. A request works on copies, and keeps them only once nothing can refuse it.

use super::changes::{BlockCopy, Changes, Placed};
use super::stage::{Opened, Stage, padded, refusal_at};
use crate::catalog::Tank;
use crate::runtime::Runtime;
use crate::runtime::consulting::Consulting;
use crate::runtime::identity::{Action, Ownership};
use crate::runtime::kept::strip_forged;
use crate::runtime::sandbox::Call;
use crate::runtime::sandbox::outside::{Only, Outside, Refusal, Scene, SeenBlock, SeenContents, Slots, Store, refusal};
use crate::value::{Data, Face, Id, ItemId, Position, Quantity, Stack};

/// What placing or breaking a block is charged as, for the work of the game and of the state.
const BLOCK_BYTES: usize = 5000;

impl Outside for Stage<'_> {
    fn consult(&mut self, function: &str, arguments: &Data, call: &mut Call) -> Option<Result<Data, String>> {
        let machine = self.occasion.context.machine.as_ref().and_then(|key| self.state.machine(key));
        let (guests, caller) = (&mut self.runtime.guests, self.occasion.guest);
        Consulting { guests, state: self.state, machine, caller, allowance: self.allowance }
            .consult(function, arguments, call)
    }

    fn scene(&mut self) -> Option<&mut dyn Scene> {
        Some(self)
    }
}

/// Takes exactly `count` out of a copy, if it has so many. Items of absent mods cannot be used up.
fn remove(source: &mut Opened, slot: Option<usize>, only: &Only, mut count: u32) -> Option<Vec<Stack>> {
    let (giving, mut taken) = (source.giving(slot), Vec::new());
    for slot in &mut source.slots()[giving] {
        let held = slot.clone().filter(|held| held.item != ItemId::UNKNOWN && only.covers(held));
        if let Some((part, held)) = held.and_then(|held| Some((held.with_count(held.count().min(count))?, held))) {
            count -= part.count();
            *slot = held.with_count(held.count() - part.count());
            taken.push(part);
        }
    }
    (count == 0).then_some(taken)
}

impl Stage<'_> {
    fn seen(&self, id: &Id, facing: Face, ownership: Ownership) -> SeenBlock {
        let holder = if ownership.is_functional() { ownership.owner() } else { Some(ownership.builder()) };
        SeenBlock {
            id: id.clone(),
            facing,
            is_own: holder.is_some() && holder == self.who.actor && ownership.giver().is_none(),
        }
    }

    fn tanks_of(&self, block: &BlockCopy) -> Vec<Tank> {
        let defs = self.runtime.catalog.block(block.id.as_str()).filter(|_| block.key.is_some());
        defs.map(|defs| defs.tanks().to_vec()).unwrap_or_default()
    }

    fn breakable(&mut self, at: Position) -> Result<BlockCopy, Refusal> {
        let block = self.checked(at, Action::Break)?;
        match self.editor()?.may_break(at) {
            true => Ok(block),
            false => Err(refusal_at("protected", "the game does not let the block at {} be changed", at)),
        }
    }

    /// Its item, and all that it holds.
    fn yield_of(&mut self, block: &BlockCopy) -> Result<Vec<Stack>, Refusal> {
        let (mut data, mut held) = (self.editor()?.block_data(block.position), Vec::new());
        let catalog = &self.runtime.catalog;
        if let Some(machine) = block.key.as_ref().and_then(|key| self.state.machine(key)) {
            let now = self.state.current_tick();
            let mut machine = machine.as_of(now).into_owned();
            machine.equipment_mut().tanks = block.tanks.clone();
            held.extend(machine.cancel_job(now).iter().map(|stack| catalog.resolve_stack(stack)));
            if let Some(keeper) = catalog.block(block.id.as_str()).filter(|kind| kind.keeps_contents()) {
                data = Runtime::pack(self.state, keeper, &machine, &data)?;
            }
        }
        let item = catalog.item_id(block.id.as_str()).and_then(|item| Stack::new(item, 1));
        let item = item.map(|item| item.with_data(data));
        Ok(item.into_iter().chain(block.row.slots.iter().flatten().cloned()).chain(held).collect())
    }
}

impl Scene for Stage<'_> {
    fn block_at(&mut self, at: Position) -> Option<SeenBlock> {
        self.check_reach(at).and_then(|()| self.spend(self.changes.placed.len())).ok()?;
        if let Some(placed) = self.changes.placed.iter().find(|placed| placed.position == at) {
            return Some(self.seen(&placed.id, placed.facing, placed.ownership));
        }
        let view = self.world.block(at).filter(|_| !self.changes.broken.contains_key(&at))?;
        let facing = self.changes.blocks.get(&at).map_or(view.facing, |changed| changed.facing);
        Some(self.seen(view.id, facing, view.ownership))
    }

    fn contents_at(&mut self, at: Position) -> Option<SeenContents> {
        let block = self.checked(at, Action::Take).ok()?;
        let (inputs, outputs) = block.row.own_slots().split_at(block.row.inputs);
        let with_level = |tank: Tank| {
            let held = block.tanks.get(tank.name()).cloned();
            (tank, held)
        };
        Some(SeenContents {
            inputs: inputs.to_vec(),
            outputs: outputs.to_vec(),
            groups: block.row.groups().map(|(name, slots)| (name.clone(), slots.to_vec())).collect(),
            tanks: self.tanks_of(&block).into_iter().map(with_level).collect(),
        })
    }

    fn inventory(&mut self) -> Option<Slots> {
        let Ok(Opened::Inventory(_, slots, capacity)) = self.open_inventory() else { return None };
        Some(padded(&slots, capacity))
    }

    fn move_items(&mut self, from: Store, to: Store, only: &Only, most: u32) -> Result<u32, Refusal> {
        if from.block == to.block {
            return Err(refusal("same-holder", "items cannot be moved within one block or inventory"));
        }
        let (mut source, mut target) = (self.open(from, Action::Take)?, self.open(to, Action::Insert)?);
        let (giving, mut moved) = (source.giving(from.slot), 0);
        for slot in &mut source.slots()[giving] {
            let Some(held) = slot.clone().filter(|held| only.covers(held)) else { continue };
            let Some(part) = held.with_count(held.count().min(most - moved)) else { break };
            let count = self.add(&mut target, to.slot, &part)?;
            *slot = held.with_count(held.count() - count);
            moved += count;
        }
        if moved > 0 {
            self.keep([source, target])?;
        }
        Ok(moved)
    }

    fn move_amount(&mut self, from: Position, to: Position, id: &Id, most: u64) -> Result<u64, Refusal> {
        self.editor()?;
        if from == to {
            return Err(refusal("same-block", "nothing can be moved within one block"));
        }
        let (mut source, mut target) = (self.checked(from, Action::Take)?, self.checked(to, Action::Insert)?);
        let (mut giving, taking, mut moved) = (self.tanks_of(&source), self.tanks_of(&target), 0);
        self.spend(8 * giving.len() * (1 + taking.len()))?;
        giving.sort_by_key(|tank| (tank.role.supplies(), !tank.role.receives()));
        let is_meant = |held: &&Quantity| {
            let entry = self.runtime.catalog.registry(&held.kind).and_then(|registry| registry.get(id.as_str()));
            entry.is_some_and(|entry| *entry.id() == held.id)
        };
        for tank in &giving {
            let Some(held) = source.tanks.get(tank.name()).filter(is_meant) else { continue };
            let Some(home) = target.tanks.home_for(taking.iter().filter(|tank| tank.role.supplies()), held) else {
                continue;
            };
            let amount = target.tanks.room(home, held).min(most - moved);
            if let Some(part) = source.tanks.take(tank.name(), amount) {
                target.tanks.add(&home.name, &part);
                moved += part.amount;
            }
        }
        if moved > 0 {
            self.keep([Opened::Block(source), Opened::Block(target)])?;
        }
        Ok(moved)
    }

    fn give(&mut self, to: Store, mut stack: Stack) -> Result<(), Refusal> {
        let max_damage = self.runtime.catalog.item(stack.item).map_or(0, |item| item.max_damage());
        if let Some(flaw) = stack.data.written_damage().and_then(|_| stack.data.damage_flaw(max_damage)) {
            return Err(refusal("bad-stack", format!("the item would have {flaw}")).with("detail", flaw));
        }
        self.spend(self.changes.taken.len())?;
        strip_forged(std::slice::from_mut(&mut stack), &self.changes.taken);
        let mut target = self.open(to, Action::Insert)?;
        self.add_all(&mut target, to.slot, &stack)?;
        self.keep([target])
    }

    fn take(&mut self, from: Store, only: &Only, count: u32) -> Result<Vec<Stack>, Refusal> {
        let mut source = self.open(from, Action::Take)?;
        let taken = remove(&mut source, from.slot, only, count)
            .ok_or_else(|| refusal("too-few", "there are not enough such items"))?;
        self.keep([source])?;
        self.changes.taken.extend(taken.iter().cloned().map(Some));
        Ok(taken)
    }

    fn place_block(&mut self, from: Store, id: &Id, at: Position, facing: Face) -> Result<(), Refusal> {
        self.check_reach(at)?;
        let builder = self
            .who
            .actor
            .ok_or_else(|| refusal("no-builder", "a block that has no owner, or waits to be claimed, cannot build"))?;
        let catalog = self.runtime.catalog.clone();
        let block = catalog
            .block(id.as_str())
            .ok_or_else(|| refusal("missing-block", format!("no loaded mod has the block `{id}`")).with("block", id))?;
        if self.block_at(at).is_some() {
            return Err(refusal_at("occupied", "there is already a block at {}", at));
        }
        // The game is asked only about places that are empty to it.
        if self.changes.broken.contains_key(&at) {
            return Err(refusal_at("just-broken", "the block at {} has only just been broken", at));
        }
        if !self.editor()?.may_place(block, at) {
            return Err(refusal_at("not-allowed-there", &format!("the game does not allow `{id}` at {{}}"), at)
                .with("block", id));
        }
        let mut source = self.open(from, Action::Take)?;
        let only = Only::Among(catalog.item_id(id.as_str()).into_iter().collect());
        let item = remove(&mut source, from.slot, &only, 1).and_then(|mut taken| taken.pop());
        let data = item
            .ok_or_else(|| refusal("nothing-to-place", format!("there is no `{id}` to place")).with("block", id))?
            .data;
        let rest = self.runtime.unpacked(block, &data);
        let rest = rest.ok_or_else(|| {
            refusal("other-version", format!("this `{id}` is from another version, and must be placed by hand"))
                .with("block", id)
        })?;
        let ownership = Ownership::new(block, builder);
        self.check_allowance()?;
        self.runtime.check_place(self.state, id, &self.who.clone().at(at).owned(ownership))?;
        self.spend(BLOCK_BYTES)?;
        self.keep([source])?;
        self.changes.placed.push(Placed { id: id.clone(), position: at, facing, ownership, data, rest });
        Ok(())
    }

    fn break_block(&mut self, at: Position, to: Store) -> Result<(), Refusal> {
        if to.block == Some(at) {
            return Err(refusal("broken-into-itself", "a block cannot be broken into itself"));
        }
        let block = self.breakable(at)?;
        let mut target = self.open(to, Action::Insert)?;
        self.yield_of(&block)?.iter().try_for_each(|stack| self.add_all(&mut target, to.slot, stack))?;
        self.spend(BLOCK_BYTES)?;
        self.keep([target])?;
        self.changes.blocks.remove(&at);
        self.changes.broken.insert(at, (block.id.clone(), block.context(&self.who)));
        Ok(())
    }

    fn turn_block(&mut self, at: Position, facing: Face) -> Result<(), Refusal> {
        let block = self.breakable(at)?;
        self.keep([Opened::Block(BlockCopy { facing, ..block })])
    }

    fn undo(&mut self) {
        self.changes = Changes::default();
    }

    fn take_effort(&mut self) -> usize {
        std::mem::take(&mut self.effort)
    }
}
