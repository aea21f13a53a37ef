//! The commands that change the world.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail};
use craftbox::{
    Catalog, Data, GridId, Holder, ItemId, Position, RuntimeError, Share, SlotGroup, Stack, TickEvent, Value,
    WorldError, printable,
};
use serde_json::json;

use super::command::{Mode, Only, With};
use super::stalls::Stall;
use super::{Console, Reply, spot, unless_none};
use crate::show::{self, counted};
use crate::supplies::{check_accepts, find_named};

pub fn data(text: Option<&str>) -> Result<Data> {
    text.map_or(Ok(Data::new()), serde_json::from_str)
        .map_err(|error| anyhow!("the data is not a JSON object of ids and values: {error}"))
}

fn moved(verb: &str, count: u32) -> Reply {
    Reply::new(json!({ "moved": count }), format!("{verb} {}", counted(count as usize, "item")))
}

/// Which stacks a command means.
pub(super) struct Wanted {
    item: Option<ItemId>,
    data: Option<Data>,
}

impl Wanted {
    pub fn new(item: Option<ItemId>, with: &With) -> Result<Self> {
        Ok(Self { item, data: with.data.as_deref().map(|text| data(Some(text))).transpose()? })
    }

    pub fn covers(&self, stack: &Stack) -> bool {
        self.item.is_none_or(|item| stack.item() == item) && self.data.as_ref().is_none_or(|data| stack.data() == data)
    }

    /// The library does not know that it was the data that did not fit.
    pub fn explain(&self, error: WorldError) -> anyhow::Error {
        match (&error, &self.data) {
            (WorldError::NotHeld(_) | WorldError::NothingToMove, Some(data)) => {
                anyhow!("{error} with exactly the data {}", json!(data))
            }
            _ => error.into(),
        }
    }
}

/// `None` for `null`. What is not JSON is text, unless it looks like a slip in JSON.
fn stored_value(text: &str) -> Result<Option<Value>> {
    let is_json = text.starts_with(['{', '[', '"']) || serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
    if !is_json {
        return Ok(Some(text.into()));
    }
    serde_json::from_str(text).map_err(|error| anyhow!("the value is not JSON that a mod can store: {error}"))
}

impl Console {
    fn item(&self, id: &str) -> Result<ItemId> {
        Ok(self.world.catalog().parse_stack(id)?.item())
    }

    fn selection(&self, only: &Only) -> Result<(Wanted, u32)> {
        let item = only.item.as_deref().map(|id| self.item(id)).transpose()?;
        Ok((Wanted::new(item, &only.with)?, only.count.unwrap_or(u32::MAX)))
    }

    fn stacks_reply(&self, key: &str, stacks: &[Stack]) -> Reply {
        let catalog = self.world.catalog();
        let json: Vec<_> = stacks.iter().map(|stack| show::stack_json(catalog, stack)).collect();
        Reply::new(json!({ key: json }), format!("{key} {}", show::stacks(catalog, stacks)))
    }

    pub(super) fn give(&mut self, count: u32, item: &str, data_text: Option<&str>) -> Result<Reply> {
        let stack = self.world.catalog().parse_stack(&format!("{count} {item}"))?.with_data(data(data_text)?);
        let stack = with_present_keys(self.world.catalog(), &stack);
        self.world.give(self.actor, &stack)?;
        Ok(self.stacks_reply("got", &[stack]))
    }

    pub(super) fn drop_items(&mut self, count: u32, item: &str, with: &With) -> Result<Reply> {
        let (item, wanted) = (self.item(item)?, Wanted::new(None, with)?);
        let dropped = self.world.withdraw_where(self.actor, item, |stack| wanted.covers(stack), count);
        Ok(self.stacks_reply("dropped", &dropped.map_err(|error| wanted.explain(error))?))
    }

    pub(super) fn place(&mut self, block: &str, with: &With, position: Position, grid: Option<u64>) -> Result<Reply> {
        let catalog = self.world.catalog().clone();
        let (block, grid, wanted) = (catalog.parse_block(block)?, grid.map(GridId), Wanted::new(None, with)?);
        let placed = self.world.place_where(self.actor, block, |stack| wanted.covers(stack), position, grid);
        let (GridId(grid), is_new) = match placed {
            // A new block has no data.
            Err(WorldError::NotHeld(_)) if wanted.data.as_ref().is_none_or(Data::is_empty) => {
                (self.world.build(self.actor, block, position, grid)?, true)
            }
            placed => (placed.map_err(|error| wanted.explain(error))?, false),
        };
        let id = block.entry().id();
        let text = format!("placed {}{id} at {}, in grid {grid}", if is_new { "a new " } else { "" }, spot(position));
        Ok(Reply::new(json!({ "placed": id, "grid": grid }), text))
    }

    pub(super) fn break_block(&mut self, position: Position) -> Result<Reply> {
        let yielded = self.world.break_block(self.actor, position)?;
        Ok(self.stacks_reply("got", &yielded))
    }

    pub(super) fn holder(&self, position: Position, slot: Option<usize>, group: Option<&str>) -> Result<Holder> {
        let Some(name) = group else {
            return Ok(slot.map_or(Holder::Block(position), |slot| Holder::Slot(position, slot)));
        };
        let groups = self.world.slot_groups(position)?;
        Ok(Holder::Group(position, find_named("slot group", name, groups.iter().map(|(name, _)| &**name))?))
    }

    fn slot_group(&self, holder: Holder) -> Option<&SlotGroup> {
        let Holder::Group(position, place) = holder else { return None };
        self.world.catalog().machine(self.world.block(position)?.id().as_str())?.slot_groups().get(place)
    }

    pub(super) fn insert(&mut self, count: u32, item: &str, with: &With, to: Holder) -> Result<Reply> {
        let stack = self.world.catalog().parse_stack(item)?;
        let wanted = Wanted::new(Some(stack.item()), with)?;
        let held = self.carried()?.iter().flatten().filter(|held| wanted.covers(held));
        if held.map(|held| u64::from(held.count())).sum::<u64>() < count.into() {
            return Err(wanted.explain(WorldError::NotHeld(self.world.catalog().name_stack(&stack).item)));
        }
        if let Some(group) = self.slot_group(to) {
            check_accepts(self.world.catalog(), group, stack.item())?;
        }
        let from = Holder::Inventory;
        Ok(moved("inserted", self.world.move_items_where(self.actor, from, to, |stack| wanted.covers(stack), count)?))
    }

    pub(super) fn take(&mut self, from: Holder, only: &Only) -> Result<Reply> {
        let ((wanted, most), to) = (self.selection(only)?, Holder::Inventory);
        let count = self.world.move_items_where(self.actor, from, to, |stack| wanted.covers(stack), most);
        Ok(moved("took", count.map_err(|error| wanted.explain(error))?))
    }

    pub(super) fn move_items(
        &mut self,
        from: Position,
        to: Position,
        only: &Only,
        by: Option<Position>,
    ) -> Result<Reply> {
        let ((wanted, most), from, to) = (self.selection(only)?, Holder::Block(from), Holder::Block(to));
        let count = match by {
            Some(mover) => self.world.automate_where(mover, from, to, |stack| wanted.covers(stack), most),
            None => self.world.move_items_where(self.actor, from, to, |stack| wanted.covers(stack), most),
        };
        Ok(moved("moved", count.map_err(|error| wanted.explain(error))?))
    }

    /// An automatic machine's own tries say why it stalls. A use by hand may be a stranger's.
    fn note_use(&mut self, position: Position, result: &Result<u32, WorldError>) {
        let machine = self.world.block(position).and_then(|block| self.world.catalog().machine(block.id().as_str()));
        let is_manual = machine.is_some_and(|machine| !machine.is_automatic());
        match result {
            Ok(1..) => self.stalls.forget(position),
            Err(WorldError::Runtime(RuntimeError::Denied { .. } | RuntimeError::Busy)) => {}
            Ok(0) if is_manual => self.stalls.note(&self.world, position, None),
            Err(WorldError::Runtime(error)) if is_manual => {
                self.stalls.note(&self.world, position, Some(error.clone()))
            }
            _ => {}
        }
    }

    pub(super) fn craft(&mut self, position: Position, times: u32) -> Result<Reply> {
        let outputs_before = self.world.block(position).map(|block| block.outputs().to_vec()).unwrap_or_default();
        let result = self.world.craft(self.actor, position, times);
        self.note_use(position, &result);
        let crafts = result?;
        // Without a craft, it may still have delivered what a finished job held.
        let Some(block) = self.world.block(position).filter(|block| crafts > 0 || block.outputs() != outputs_before)
        else {
            bail!("the machine makes nothing of what is in its slots")
        };
        let text = match block.machine_key().and_then(|key| self.world.state().machine(&key)?.job()) {
            Some(job) if !job.is_done() => {
                format!("started a job of {}", counted((job.done_at() - job.started_at()) as usize, "tick"))
            }
            _ => format!(
                "{}; its outputs hold {}",
                counted(crafts as usize, "craft"),
                show::stacks(self.world.catalog(), block.outputs().iter().flatten())
            ),
        };
        Ok(Reply::new(json!({ "crafts": crafts }), text))
    }

    pub(super) fn choose(&mut self, position: Position, recipe: &str) -> Result<Reply> {
        let catalog = self.world.catalog().clone();
        self.world.choose(self.actor, position, unless_none(recipe).map(|id| catalog.parse_recipe(id)).transpose()?)?;
        self.stalls.forget(position);
        Ok(Reply::done(format!("chose {recipe}")))
    }

    pub(super) fn tick(&mut self, ticks: u32) -> Reply {
        let (mut started, mut delivered, mut stalled) = (0, 0, BTreeMap::new());
        for _ in 0..ticks {
            for event in self.stalls.tick(&mut self.world) {
                match &event {
                    TickEvent::Started(_) => started += 1,
                    TickEvent::Delivered(_) => delivered += 1,
                    TickEvent::Stalled(key, error) => {
                        stalled.extend(self.world.position_of(key).map(|at| (at, Stall::of(error))))
                    }
                    _ => {}
                }
            }
        }
        let tick = self.world.state().current_tick();
        let mut text = format!("tick {tick}: {started} started, {delivered} delivered");
        let mut stalls = Vec::new();
        for (at, stall) in stalled {
            text += &format!("\nthe machine at {} stalled: {}", spot(at), self.cause_of(&stall));
            let mut json = stall.to_json();
            json["position"] = json!(at);
            stalls.push(json);
        }
        Reply::new(json!({ "tick": tick, "started": started, "delivered": delivered, "stalled": stalls }), text)
    }

    pub(super) fn share(&mut self, position: Position, mode: Mode) -> Result<Reply> {
        let (share, whom) = match mode {
            Mode::Nobody => (Share::Nobody, "nobody"),
            Mode::Faction => (Share::Faction, "the owner's faction"),
            Mode::Everybody => (Share::Everybody, "everybody"),
        };
        self.world.share(self.actor, position, share)?;
        Ok(Reply::done(format!("shared with {whom}")))
    }

    pub(super) fn transfer(&mut self, position: Position, name: &str, whole_grid: bool) -> Result<Reply> {
        let owner = unless_none(name).map(|name| self.agent(name)).transpose()?;
        let count = match self.world.block(position).filter(|_| whole_grid) {
            Some(block) => self.world.transfer_grid(self.actor, block.grid(), owner)?,
            None => self.world.transfer(self.actor, position, owner).map(|()| 1)?,
        };
        Ok(Reply::new(
            json!({ "transferred": count }),
            format!("gave {} to {}", counted(count, "block"), printable(name)),
        ))
    }

    pub(super) fn store(&mut self, mod_id: &str, key: &str, value: &str, at: Option<Position>) -> Result<Reply> {
        // In quotes, a key may have spaces.
        let key = serde_json::from_str(key).unwrap_or_else(|_| key.to_owned());
        let value = stored_value(value)?;
        let text =
            value.as_ref().map_or_else(|| format!("removed {key}"), |value| format!("{key} is {}", json!(value)));
        self.world.set_storage(mod_id, at, &key, value)?;
        at.into_iter().for_each(|position| self.stalls.forget(position));
        Ok(Reply::done(text))
    }

    pub(super) fn emit(&mut self, event: &str, data_text: Option<&str>) -> Result<Reply> {
        let answers = self.world.emit(event, &data(data_text)?, Some(self.actor))?;
        let lines =
            answers.iter().map(|each| format!("\n{}: {}", each.mod_id, printable(&json!(each.data).to_string())));
        let text = counted(answers.len(), "answer") + &lines.collect::<String>();
        let by_mod: BTreeMap<_, _> = answers.into_iter().map(|answer| (answer.mod_id, answer.data)).collect();
        Ok(Reply::new(json!({ "answers": by_mod }), text))
    }
}

/// Lets people type the former keys of item data, as they may type former ids.
pub fn with_present_keys(catalog: &Catalog, stack: &Stack) -> Stack {
    catalog.resolve_stack(&catalog.name_stack(stack))
}
