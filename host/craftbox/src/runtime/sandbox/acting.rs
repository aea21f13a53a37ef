//! The `surroundings` and `requests` interfaces. They convert, count and charge, and leave the rules to the [`Scene`].

use wasmtime::Result;

use super::host::{ELEMENT_BYTES, Host, misuse};
use super::outside::{Only, Refusal, Scene, Store, refusal, with_outside};
use super::wit::requests::{self, Holder};
use super::wit::surroundings::{self, Contents, PlacedBlock};
use super::wit::tanks::Level;
use super::wit::{self, Face, Position};
use crate::catalog::Catalog;
use crate::catalog::slots::data_size;
use crate::runtime::error::FaultCause;
use crate::source::definitions::BLOCK;
use crate::value::{self, Id, Permission, Stack, closest, quoted};

/// What finding a block, or checking a request, is charged as.
const READ_BYTES: usize = 250;
const REQUEST_BYTES: usize = 1000;

type Answer<T> = Result<Result<T, String>>;

fn position(Position { x, y, z }: Position) -> value::Position {
    [x, y, z]
}

fn store(holder: Holder) -> Store {
    match holder {
        Holder::Inventory => Store { block: None, slot: None },
        Holder::InventorySlot(slot) => Store { block: None, slot: Some(slot as usize) },
        Holder::Block(at) => Store { block: Some(position(at)), slot: None },
        Holder::Slot((at, slot)) => Store { block: Some(position(at)), slot: Some(slot as usize) },
    }
}

impl Host {
    fn in_scene<T>(&mut self, function: &str, work: impl FnOnce(&mut dyn Scene) -> T) -> Result<T> {
        let work = |scene: &mut dyn Scene| (work(scene), scene.take_effort());
        let done = self.call.sees_world.then(|| with_outside(|outside| outside.scene().map(work))).flatten();
        let (answer, effort) = done.ok_or_else(|| {
            misuse(format!(
                "it called `{function}`, which is for a use of an item, a command, a change of a neighbour, \
                 a machine's timer or a mod's event"
            ))
        })?;
        self.charge(effort)?;
        Ok(answer)
    }

    fn read<T>(&mut self, function: &str, work: impl FnOnce(&mut dyn Scene) -> T) -> Result<T> {
        self.after_init(function, READ_BYTES)?;
        self.call.reads += 1;
        if u64::from(self.call.reads) > self.environment.limits.reads_per_call {
            return Err(FaultCause::Limit("reads_per_call").into());
        }
        self.in_scene(function, work)
    }

    fn request<T>(&mut self, function: &str, work: impl FnOnce(&mut dyn Scene) -> Result<T, Refusal>) -> Answer<T> {
        self.after_init(function, REQUEST_BYTES)?;
        if !self.environment.asks_to_act {
            return Err(misuse(format!("it called `{function}` without `permissions = [\"act\"]` in mod.toml")));
        }
        self.call.requests += 1;
        if u64::from(self.call.requests) > self.environment.limits.requests_per_call {
            return Err(FaultCause::Limit("requests_per_call").into());
        }
        let is_granted = self.environment.info.may(Permission::Act);
        let answer = self.in_scene(function, |scene| match is_granted {
            true => work(scene),
            false => Err(refusal("may-not-act", "the game does not let this mod change the world")),
        })?;
        Ok(answer.map_err(|Refusal(phrase)| self.call.last_refusal.insert(phrase).to_string()))
    }

    fn shown_slots(&mut self, catalog: &Catalog, slots: &[Option<Stack>]) -> Result<Vec<Option<wit::Stack>>> {
        let data_bytes = data_size(slots);
        self.call.data_bytes = self.call.data_bytes.saturating_add(data_bytes);
        self.charge(ELEMENT_BYTES * (slots.len() + slots.iter().flatten().count()) + 2 * data_bytes)?;
        Ok(slots.iter().map(|slot| Some(wit::lower_stack(catalog, &self.spelling, slot.as_ref()?).into())).collect())
    }

    fn only(&mut self, function: &'static str, only: Option<String>) -> Result<Only> {
        only.map_or(Ok(Only::Any), |name| self.items_named(function, &name).map(Only::Among))
    }

    fn full_id(&mut self, function: &str, id: &str) -> Result<Id> {
        self.after_init(function, id.len())?;
        Id::qualify(id, self.prefix()).map_err(|error| misuse(error.to_string()))
    }
}

impl surroundings::Host for Host {
    fn block_at(&mut self, at: Position) -> Result<Option<PlacedBlock>> {
        let seen = self.read("block-at", |scene| scene.block_at(position(at)))?;
        Ok(seen.map(|seen| PlacedBlock {
            id: self.spelling.entry(BLOCK, &seen.id).into(),
            facing: seen.facing.into(),
            is_own: seen.is_own,
        }))
    }

    fn contents_at(&mut self, at: Position) -> Result<Option<Contents>> {
        let Some(seen) = self.read("contents-at", |scene| scene.contents_at(position(at)))? else { return Ok(None) };
        let catalog = &self.after_init("contents-at", 4 * ELEMENT_BYTES * seen.tanks.len())?.clone();
        let spelling = self.spelling.clone();
        let tanks = seen.tanks.into_iter().map(|(tank, held)| {
            let (capacity, amount) = (tank.capacity(), held.as_ref().map_or(0, |held| held.amount));
            let (id, room) =
                (held.map(|held| spelling.entry(tank.kind(), &held.id).into()), capacity.saturating_sub(amount));
            (tank.name().into(), Level { kind: tank.kind().into(), capacity, id, amount, room })
        });
        let (inputs, outputs) = (self.shown_slots(catalog, &seen.inputs)?, self.shown_slots(catalog, &seen.outputs)?);
        let groups = seen.groups.iter().map(|(name, slots)| Ok((name.to_string(), self.shown_slots(catalog, slots)?)));
        Ok(Some(Contents { inputs, outputs, slot_groups: groups.collect::<Result<_>>()?, tanks: tanks.collect() }))
    }

    fn inventory(&mut self) -> Result<Option<Vec<Option<wit::Stack>>>> {
        let slots = self.read("inventory", |scene| scene.inventory())?;
        let catalog = self.frozen("inventory")?.clone();
        slots.map(|slots| self.shown_slots(&catalog, &slots)).transpose()
    }
}

impl requests::Host for Host {
    fn move_items(&mut self, source: Holder, target: Holder, most: u32, only: Option<String>) -> Answer<u32> {
        let only = self.only("move-items", only)?;
        self.request("move-items", |scene| scene.move_items(store(source), store(target), &only, most))
    }

    fn move_amount(&mut self, source: Position, target: Position, id: String, most: u64) -> Answer<u64> {
        let id = self.full_id("move-amount", &id)?;
        self.request("move-amount", |scene| scene.move_amount(position(source), position(target), &id, most))
    }

    fn give(&mut self, target: Holder, stack: wit::Stack) -> Answer<()> {
        self.charge(stack.item.len() + 2 * wit::nodes_size(&stack.data))?;
        let stack = wit::lift_stack(self.frozen("give")?, self.prefix(), stack);
        let stack = stack.map_err(|cause| misuse(format!("it called `give` with a bad stack: {cause}")))?;
        self.request("give", |scene| scene.give(store(target), stack))
    }

    fn take_items(&mut self, source: Holder, count: u32, only: Option<String>) -> Answer<Vec<wit::Stack>> {
        let only = self.only("take-items", only)?;
        let taken: Vec<_> = match self.request("take-items", |scene| scene.take(store(source), &only, count))? {
            Ok(taken) => taken.into_iter().map(Some).collect(),
            Err(reason) => return Ok(Err(reason)),
        };
        let catalog = self.frozen("take-items")?.clone();
        Ok(Ok(self.shown_slots(&catalog, &taken)?.into_iter().flatten().collect()))
    }

    fn place_block(&mut self, source: Holder, block: String, at: Position, facing: Face) -> Answer<()> {
        let id = self.full_id("place-block", &block)?;
        let catalog = self.frozen("place-block")?;
        let Some(id) = catalog.block(id.as_str()).map(|block| block.entry().id().clone()) else {
            let likely = catalog.registry("block").and_then(|blocks| closest(id.as_str(), blocks.ids()));
            let hint = likely.map(|likely| format!("; did you mean {}?", quoted(likely))).unwrap_or_default();
            return Err(misuse(format!("it called `place-block` for `{id}`, which is no block{hint}")));
        };
        self.request("place-block", |scene| scene.place_block(store(source), &id, position(at), facing.into()))
    }

    fn break_block(&mut self, at: Position, target: Holder) -> Answer<()> {
        self.request("break-block", |scene| scene.break_block(position(at), store(target)))
    }

    fn turn_block(&mut self, at: Position, facing: Face) -> Answer<()> {
        self.request("turn-block", |scene| scene.turn_block(position(at), facing.into()))
    }

    fn undo(&mut self) -> Result<()> {
        let undone = self.request("undo", |scene| {
            scene.undo();
            Ok(())
        });
        undone.map(drop)
    }
}
