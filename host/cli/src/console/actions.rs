//! The commands that change the world.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail};
use craftbox::{Data, GridId, Holder, ItemId, Position, Share, Stack, TickEvent, WorldError, printable};
use serde_json::json;

use super::command::{Mode, Only};
use super::{Console, Reply, spot, unless_none};
use crate::show::{self, counted};

pub fn data(text: Option<&str>) -> Result<Data> {
    text.map_or(Ok(Data::new()), serde_json::from_str)
        .map_err(|error| anyhow!("the data is not a JSON object of ids and values: {error}"))
}

fn holder(position: Position, slot: Option<usize>) -> Holder {
    slot.map_or(Holder::Block(position), |slot| Holder::Slot(position, slot))
}

fn moved(verb: &str, count: u32) -> Reply {
    Reply::new(json!({ "moved": count }), format!("{verb} {}", counted(count as usize, "item")))
}

impl Console {
    fn item(&self, id: &str) -> Result<ItemId> {
        Ok(self.world.catalog().parse_stack(id)?.item())
    }

    fn selection(&self, only: &Only) -> Result<(Option<ItemId>, u32)> {
        Ok((only.item.as_deref().map(|id| self.item(id)).transpose()?, only.count.unwrap_or(u32::MAX)))
    }

    fn stacks_reply(&self, key: &str, stacks: &[Stack]) -> Reply {
        let catalog = self.world.catalog();
        let json: Vec<_> = stacks.iter().map(|stack| show::stack_json(catalog, stack)).collect();
        Reply::new(json!({ key: json }), format!("{key} {}", show::stacks(catalog, stacks)))
    }

    pub(super) fn give(&mut self, count: u32, item: &str, data_text: Option<&str>) -> Result<Reply> {
        let stack = self.world.catalog().parse_stack(&format!("{count} {item}"))?.with_data(data(data_text)?);
        self.world.give(self.actor, &stack)?;
        Ok(self.stacks_reply("got", &[stack]))
    }

    pub(super) fn drop_items(&mut self, count: u32, item: &str) -> Result<Reply> {
        let dropped = self.world.withdraw(self.actor, self.item(item)?, count)?;
        Ok(self.stacks_reply("dropped", &dropped))
    }

    pub(super) fn place(&mut self, block: &str, position: Position, grid: Option<u64>) -> Result<Reply> {
        let catalog = self.world.catalog().clone();
        let (block, grid) = (catalog.parse_block(block)?, grid.map(GridId));
        let (GridId(grid), is_new) = match self.world.place(self.actor, block, position, grid) {
            Err(WorldError::NotHeld(_)) => (self.world.build(self.actor, block, position, grid)?, true),
            placed => (placed?, false),
        };
        let id = block.entry().id();
        let text = format!("placed {}{id} at {}, in grid {grid}", if is_new { "a new " } else { "" }, spot(position));
        Ok(Reply::new(json!({ "placed": id, "grid": grid }), text))
    }

    pub(super) fn break_block(&mut self, position: Position) -> Result<Reply> {
        let yielded = self.world.break_block(self.actor, position)?;
        Ok(self.stacks_reply("got", &yielded))
    }

    pub(super) fn insert(&mut self, count: u32, item: &str, position: Position, slot: Option<usize>) -> Result<Reply> {
        let stack = self.world.catalog().parse_stack(item)?;
        let held = self.carried()?.iter().flatten().filter(|held| held.item() == stack.item());
        if held.map(|held| u64::from(held.count())).sum::<u64>() < count.into() {
            bail!(WorldError::NotHeld(self.world.catalog().name_stack(&stack).item));
        }
        Ok(moved(
            "inserted",
            self.world.move_items(self.actor, Holder::Inventory, holder(position, slot), Some(stack.item()), count)?,
        ))
    }

    pub(super) fn take(&mut self, position: Position, slot: Option<usize>, only: &Only) -> Result<Reply> {
        let (item, most) = self.selection(only)?;
        Ok(moved("took", self.world.move_items(self.actor, holder(position, slot), Holder::Inventory, item, most)?))
    }

    pub(super) fn move_items(
        &mut self,
        from: Position,
        to: Position,
        only: &Only,
        by: Option<Position>,
    ) -> Result<Reply> {
        let ((item, most), from, to) = (self.selection(only)?, Holder::Block(from), Holder::Block(to));
        let count = match by {
            Some(mover) => self.world.automate(mover, from, to, item, most),
            None => self.world.move_items(self.actor, from, to, item, most),
        };
        Ok(moved("moved", count?))
    }

    pub(super) fn craft(&mut self, position: Position, times: u32) -> Result<Reply> {
        let crafts = self.world.craft(self.actor, position, times)?;
        let Some(block) = self.world.block(position).filter(|_| crafts > 0) else {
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
        Ok(Reply::done(format!("chose {recipe}")))
    }

    pub(super) fn tick(&mut self, ticks: u32) -> Reply {
        let (mut started, mut delivered, mut stalled) = (0, 0, BTreeMap::new());
        for _ in 0..ticks {
            for event in self.world.tick() {
                match &event {
                    TickEvent::Started(_) => started += 1,
                    TickEvent::Delivered(_) => delivered += 1,
                    TickEvent::Stalled(key, error) => {
                        stalled.extend(self.world.position_of(key).map(|at| (at, error.to_string())))
                    }
                    _ => {}
                }
            }
        }
        let tick = self.world.state().current_tick();
        let mut text = format!("tick {tick}: {started} started, {delivered} delivered");
        stalled.iter().for_each(|(at, cause)| text += &format!("\nthe machine at {} stalled: {cause}", spot(*at)));
        let stalled: Vec<_> = stalled.iter().map(|(at, cause)| json!({ "position": at, "cause": cause })).collect();
        Reply::new(json!({ "tick": tick, "started": started, "delivered": delivered, "stalled": stalled }), text)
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

    pub(super) fn emit(&mut self, event: &str, data_text: Option<&str>) -> Result<Reply> {
        let answers = self.world.emit(event, &data(data_text)?, Some(self.actor))?;
        let lines =
            answers.iter().map(|each| format!("\n{}: {}", each.mod_id, printable(&json!(each.data).to_string())));
        let text = counted(answers.len(), "answer") + &lines.collect::<String>();
        let by_mod: BTreeMap<_, _> = answers.into_iter().map(|answer| (answer.mod_id, answer.data)).collect();
        Ok(Reply::new(json!({ "answers": by_mod }), text))
    }
}
