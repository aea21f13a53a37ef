//! The world as one call sees it: copies of what it has changed, over what the game has.

use std::ops::Range;

use super::Occasion;
use super::changes::{BlockCopy, Changes};
use crate::runtime::Runtime;
use crate::runtime::consulting::Allowance;
use crate::runtime::editor::WorldEditor;
use crate::runtime::error::RuntimeError;
use crate::runtime::identity::{Action, IdentityId};
use crate::runtime::sandbox::outside::{Refusal, Slots, Store, refusal};
use crate::runtime::slot_source::SlotSource;
use crate::runtime::state::{Context, State};
use crate::value::{MAX_SLOTS, Position, Stack};

/// What copying one slot is charged as. Looking at one is charged as 1.
const COPY_BYTES: usize = 8;

pub(super) struct Stage<'a> {
    pub runtime: &'a mut Runtime,
    pub state: &'a State,
    pub world: &'a mut dyn SlotSource,
    pub occasion: Occasion<'a>,
    /// Says only who is acting.
    pub who: Context,
    pub allowance: Allowance,
    pub changes: Changes,
    pub effort: usize,
}

/// A copy of an inventory or a block that the call may take from or fill. Nothing changes until it is kept.
pub(super) enum Opened {
    /// With its capacity.
    Inventory(IdentityId, Slots, usize),
    Block(BlockCopy),
}

impl Opened {
    pub fn slots(&mut self) -> &mut Slots {
        match self {
            Self::Inventory(_, slots, _) => slots,
            Self::Block(block) => &mut block.row.slots,
        }
    }

    /// The slots that it gives from.
    pub fn giving(&self, slot: Option<usize>) -> Range<usize> {
        match (self, slot) {
            (_, Some(slot)) => slot..slot + 1,
            (Self::Inventory(_, slots, _), None) => 0..slots.len(),
            (Self::Block(block), None) => block.row.giving(),
        }
    }
}

/// `text` has `{}` where the position goes.
pub(super) fn refusal_at(key: &str, text: &str, [x, y, z]: Position) -> Refusal {
    let position = format!("{x} {y} {z}");
    refusal(key, text.replace("{}", &position)).with("position", position)
}

/// With as many empty slots as may still be filled.
pub(super) fn padded(slots: &[Option<Stack>], capacity: usize) -> Slots {
    let mut slots = slots.to_vec();
    slots.resize(slots.len().max(capacity.min(MAX_SLOTS)), None);
    slots
}

impl<'a> Stage<'a> {
    pub fn new(
        runtime: &'a mut Runtime,
        state: &'a State,
        world: &'a mut dyn SlotSource,
        occasion: Occasion<'a>,
    ) -> Self {
        let Context { actor, limited_by, .. } = occasion.context;
        let who = Context { actor: *actor, limited_by: limited_by.clone(), ..Context::new() };
        let allowance = runtime.guests.allowance(occasion.guest);
        Self { runtime, state, world, occasion, who, allowance, changes: Changes::default(), effort: 0 }
    }

    /// Counts the host's work, and gives up on a request that no call could pay for.
    pub fn spend(&mut self, bytes: usize) -> Result<(), Refusal> {
        self.effort = self.effort.saturating_add(bytes);
        let most = self.runtime.guests.running[self.occasion.guest].limits().fuel_per_call / 4;
        if self.effort as u64 > most { Err(refusal("too-much-work", "it takes too much work")) } else { Ok(()) }
    }

    /// For before any mod's hook is asked.
    pub fn check_allowance(&self) -> Result<(), Refusal> {
        self.runtime
            .guests
            .check_allowance(self.allowance)
            .map_err(|text| refusal("too-much-fuel", text).with("detail", text))
    }

    pub fn editor(&mut self) -> Result<&mut dyn WorldEditor, Refusal> {
        self.world.editor().ok_or_else(|| refusal("no-editor", "this game does not let mods change its world"))
    }

    pub fn check_reach(&self, at: Position) -> Result<(), Refusal> {
        let reach = self.runtime.guests.running[self.occasion.guest].limits().reach;
        let is_near = |origin: Position| (0..3).all(|axis| u64::from(origin[axis].abs_diff(at[axis])) <= reach);
        match self.occasion.origin.is_some_and(is_near) {
            true => Ok(()),
            false => Err(refusal_at("out-of-reach", "{} is out of reach", at)),
        }
    }

    /// A copy of the block at a position, if the call may do `action` with it.
    pub fn checked(&mut self, at: Position, action: Action) -> Result<BlockCopy, Refusal> {
        self.check_reach(at)?;
        if self.changes.placed.iter().any(|placed| placed.position == at) {
            return Err(refusal_at("just-placed", "the block at {} has only just been placed", at));
        }
        let block = match self.changes.blocks.get(&at) {
            Some(block) => block.clone(),
            None => {
                let view = self.world.block(at).filter(|_| !self.changes.broken.contains_key(&at));
                self.runtime.copy_block(self.state, &view.ok_or(RuntimeError::NoBlock(at))?, at)
            }
        };
        self.spend(COPY_BYTES * block.row.slots.len() + self.changes.placed.len())?;
        if self.runtime.catalog.block(block.id.as_str()).is_none() {
            return Err(refusal("missing-block", format!("no loaded mod has the block `{}`", block.id))
                .with("block", &block.id));
        }
        self.check_allowance()?;
        self.runtime.check_access(self.state, action, &block.id, &block.context(&self.who))?;
        Ok(block)
    }

    pub fn open_inventory(&mut self) -> Result<Opened, Refusal> {
        let id = self.occasion.person.ok_or_else(|| refusal("block-has-no-inventory", "a block has no inventory"))?;
        let (slots, capacity) = self.editor()?.inventory(id);
        let slots = slots.to_vec();
        let slots = self.changes.inventory.as_ref().map_or(slots, |(_, changed)| changed.clone());
        self.spend(COPY_BYTES * slots.len())?;
        Ok(Opened::Inventory(id, slots, capacity))
    }

    /// `action` is to take or to insert.
    pub fn open(&mut self, store: Store, action: Action) -> Result<Opened, Refusal> {
        self.editor()?;
        let mut opened = match store.block {
            Some(at) => Opened::Block(self.checked(at, action)?),
            None => self.open_inventory()?,
        };
        let Some(slot) = store.slot else { return Ok(opened) };
        let has_slot = match &mut opened {
            Opened::Inventory(_, slots, capacity) if slot < padded(slots, *capacity).len() => {
                slots.resize(slots.len().max(slot + 1), None);
                true
            }
            Opened::Inventory(..) => false,
            Opened::Block(block) => {
                slot < block.row.slots.len() && (action == Action::Take || !block.row.is_output(slot))
            }
        };
        if has_slot {
            Ok(opened)
        } else {
            Err(refusal("unusable-slot", format!("there is no slot {slot} that can be used so")).with("slot", slot))
        }
    }

    /// Puts in as much as fits, and says how many.
    pub fn add(&mut self, target: &mut Opened, slot: Option<usize>, stack: &Stack) -> Result<u32, Refusal> {
        self.spend(target.slots().len())?;
        let catalog = &self.runtime.catalog;
        let fitted = |rest: Option<Stack>| stack.count() - rest.map_or(0, |rest| rest.count());
        match (target, slot) {
            (Opened::Block(block), _) => Ok(fitted(block.row.add(catalog, slot, stack))),
            (Opened::Inventory(id, slots, capacity), None) => {
                let fitting = fitted(catalog.add_to_slots(&mut padded(slots, *capacity), stack));
                // A mod may let all of it be carried.
                match self.pick_up(*id, slots, *capacity, stack.with_count(stack.count()))? {
                    0 if fitting < stack.count() => self.pick_up(*id, slots, *capacity, stack.with_count(fitting)),
                    count => Ok(count),
                }
            }
            (Opened::Inventory(id, slots, capacity), Some(slot)) => {
                let mut after = slots.clone();
                let part = stack.with_count(fitted(catalog.add_to_slot(&mut after, slot, stack)));
                let is_one_more = slots[slot].is_none() && slots.iter().flatten().count() >= *capacity;
                // Picking it up might have stacked it elsewhere, and so has said nothing about a new slot.
                let count = if is_one_more { 0 } else { self.pick_up(*id, &mut slots.clone(), *capacity, part)? };
                if count > 0 {
                    *slots = after;
                }
                Ok(count)
            }
        }
    }

    /// All of it or none.
    fn pick_up(
        &mut self,
        id: IdentityId,
        slots: &mut Slots,
        capacity: usize,
        stack: Option<Stack>,
    ) -> Result<u32, Refusal> {
        let Some(stack) = stack else { return Ok(0) };
        self.check_allowance()?;
        self.spend(COPY_BYTES * slots.len())?;
        match self.runtime.pick_up(self.state, slots, capacity, &stack, &Context::new().by(id)) {
            Ok(()) => Ok(stack.count()),
            Err(RuntimeError::InventoryFull) => Ok(0),
            Err(error) => Err(error.into()),
        }
    }

    pub fn add_all(&mut self, target: &mut Opened, slot: Option<usize>, stack: &Stack) -> Result<(), Refusal> {
        match (self.add(target, slot, stack)? == stack.count(), target) {
            (true, _) => Ok(()),
            (false, Opened::Inventory(..)) => Err(RuntimeError::InventoryFull.into()),
            (false, Opened::Block(block)) => Err(refusal_at("no-room-at", "there is no room at {}", block.position)),
        }
    }

    /// Grants a request, by making these copies what the call sees from now on.
    pub fn keep<const N: usize>(&mut self, copies: [Opened; N]) -> Result<(), Refusal> {
        for copy in &copies {
            let Opened::Block(block) = copy else { continue };
            // A game may keep some blocks' slots to itself, and that must show before anything is changed.
            let now = self.world.block(block.position).map(|view| [view.inputs, view.outputs].concat());
            if now.is_some_and(|now| now != block.row.own_slots() && !self.world.set_slots(block.position, &now)) {
                return Err(refusal_at("holds-nothing", "nothing moves in or out of the block at {}", block.position));
            }
        }
        for copy in copies {
            match copy {
                Opened::Inventory(id, slots, _) => self.changes.inventory = Some((id, slots)),
                Opened::Block(block) => _ = self.changes.blocks.insert(block.position, block),
            }
        }
        Ok(())
    }
}
