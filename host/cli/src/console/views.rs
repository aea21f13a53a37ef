//! The commands that only look.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail};
use craftbox::{Face, MachineState, PlacedBlock, Position, Stack, printable};
use serde_json::{Value as Json, json};

use super::automation::describe_network;
use super::condition::Condition;
use super::stalls::Stall;
use super::{Console, NONE, Reply, command, spot};
use crate::{matching, show};

/// How many slots of an inventory or container are drawn in a row.
const ROW: usize = 4;

/// A whole number has no `.0`, so that a scenario can expect it as people write it.
fn number(value: f64) -> Json {
    if value.fract() == 0.0 { json!(value as u64) } else { json!(value) }
}

impl Console {
    /// Up to the last that is filled.
    fn draw(&self, slots: &[Option<Stack>], first_number: usize) -> String {
        match slots.iter().rposition(Option::is_some) {
            Some(last) => format!("\n{}", show::grid(self.world.catalog(), &slots[..=last], ROW, Some(first_number))),
            None => " empty".into(),
        }
    }

    fn slots_json(&self, slots: &[Option<Stack>]) -> Json {
        slots.iter().map(|slot| slot.as_ref().map(|stack| show::stack_json(self.world.catalog(), stack))).collect()
    }

    pub(super) fn inventory(&self) -> Result<Reply> {
        let (catalog, slots) = (self.world.catalog(), self.carried()?);
        let stacks: Vec<_> = slots.iter().flatten().map(|stack| show::stack_json(catalog, stack)).collect();
        Ok(Reply::new(json!({ "inventory": stacks }), format!("inventory:{}", self.draw(slots, 0))))
    }

    fn block_json(&self, block: &PlacedBlock) -> Json {
        let ownership = block.ownership();
        json!({
            "block": block.id(), "position": block.position(), "facing": block.facing(), "grid": block.grid().0,
            "owner": ownership.owner().map(|owner| self.name(owner)), "built_by": self.name(ownership.builder()),
            "share": ownership.owner().map(|_| ownership.share()),
        })
    }

    pub(super) fn inspect(&mut self, position: Position) -> Result<Reply> {
        // Only a machine of a loaded mod has one.
        let condition = self.condition(position).ok();
        let network = self.world.network(position);
        let (catalog, block) = (self.world.catalog(), self.world.require_block(position)?);
        let mut json = self.block_json(block);
        let word = |key: &str| printable(json[key].as_str().unwrap_or(NONE)).into_owned();
        let mut text = format!("{} in grid {}, built by {}", block.id(), block.grid().0, word("built_by"));
        match block.ownership().owner() {
            Some(_) => text += &format!(", owned by {}, shared with {}", word("owner"), word("share")),
            None if block.ownership().is_functional() => text += ", with no owner",
            None => {}
        }
        if block.facing() != Face::default() {
            text += &format!(", facing {}", block.facing());
        }
        text += &self.introduce(block.id());
        if catalog.block(block.id().as_str()).is_none() {
            json["missing"] = true.into();
            let prefix = block.id().prefix();
            let its_mod = catalog.mods().iter().find(|info| info.ids().any(|id| id == prefix));
            text += &match its_mod {
                Some(info) => format!("\nthe mod {} is loaded, but does not define this block", info.id()),
                None => "\nits mod is not loaded".into(),
            };
        }
        if !block.data().is_empty() {
            json["data"] = json!(block.data());
            text += &format!("\ndata: {}", printable(&json["data"].to_string()));
        }
        match catalog.machine(block.id().as_str()) {
            Some(_) if block.inputs().is_empty() => {}
            Some(machine) => {
                text += &format!("\ninputs:\n{}", show::grid(catalog, block.inputs(), machine.width(), Some(0)))
            }
            None if !block.inputs().is_empty() => text += &format!("\nslots:{}", self.draw(block.inputs(), 0)),
            None => {}
        }
        if !block.outputs().is_empty() {
            text += &format!("\noutputs:{}", self.draw(block.outputs(), block.inputs().len()));
        }
        (json["inputs"], json["outputs"]) = (self.slots_json(block.inputs()), self.slots_json(block.outputs()));
        let mut reply = Reply::new(json, text);
        describe_network(network, &mut reply);
        self.describe_groups(block, &mut reply)?;
        self.describe_tanks(position, &mut reply)?;
        if let Some(machine) = block.machine_key().and_then(|key| self.world.state().machine(&key)) {
            self.describe_machine(block, machine, condition, &mut reply);
        }
        Ok(reply)
    }

    fn describe_groups(&self, block: &PlacedBlock, Reply { json, text }: &mut Reply) -> Result<()> {
        let mut first_number = block.inputs().len() + block.outputs().len();
        json["slot_groups"] = json!({});
        for (name, slots) in self.world.slot_groups(block.position())? {
            json["slot_groups"][&*name] = self.slots_json(&slots);
            *text += &format!("\ngroup {}:{}", printable(&name), self.draw(&slots, first_number));
            first_number += slots.len();
        }
        Ok(())
    }

    fn describe_machine(
        &self,
        block: &PlacedBlock,
        machine: &MachineState,
        condition: Option<Condition>,
        Reply { json, text }: &mut Reply,
    ) {
        let catalog = self.world.catalog();
        let (kind, levels) =
            (catalog.machine(block.id().as_str()), self.world.tanks(block.position()).unwrap_or_default());
        let found = kind.and_then(|kind| matching::matches(catalog, kind, block.inputs(), &levels).ok());
        let matches: Vec<_> = found.iter().flatten().map(|recipe| recipe.id().as_str()).collect();
        if !matches.is_empty() {
            *text += &format!("\nmatches: {}", matches.join(", "));
        }
        if let Some(choice) = machine.choice() {
            *text += &format!("\n{}: {choice}", if machine.is_locked() { "locked to" } else { "prefers" });
        }
        let progress = condition.as_ref().and_then(|condition| condition.progress);
        if let Some(Condition { status, speed, .. }) = condition {
            (json["status"], json["speed"]) = (json!(status), number(speed));
            // Rounded down, so that it is 1 only at the end, and short enough to be written in a scenario.
            json["progress"] = progress.map_or(Json::Null, |share| number((share * 1e4 + 1e-9).floor() / 1e4));
            (json["locked"], json["paused"]) = (json!(machine.is_locked()), json!(machine.is_paused()));
            if speed != 1.0 {
                *text += &format!("\nspeed: {speed}");
            }
        }
        (json["matches"], json["choice"], json["job"]) = (json!(matches), json!(machine.choice()), Json::Null);
        if let Some(job) = machine.job() {
            let left = condition.as_ref().and_then(|condition| condition.ticks_left);
            let left = left.unwrap_or_else(|| job.done_at().saturating_sub(self.world.state().current_tick()));
            let held: Vec<_> = job.held().iter().map(|stack| catalog.resolve_stack(stack)).collect();
            // A job on tanks alone holds no item.
            let recipe = job.recipe().filter(|_| held.is_empty() && !levels.is_empty());
            let subject = recipe.map_or_else(|| show::stacks(catalog, &held), |recipe| format!("the recipe {recipe}"));
            *text += &match job.is_done() {
                true => format!("\njob: done, and waiting for room for {subject}"),
                false => format!("\njob: {} left, working on {subject}", show::counted(left as usize, "tick"),),
            };
            if let Some(share) = progress.filter(|_| !job.is_done()) {
                *text += &format!("\nprogress: {}%", (share * 100.0 + 1e-9).floor());
            }
            let held: Vec<_> = held.iter().map(|stack| show::stack_json(catalog, stack)).collect();
            json["job"] = json!({ "recipe": job.recipe(), "ticks_left": left, "done": job.is_done(), "held": held });
        }
        let stall = condition.and_then(|condition| condition.stall);
        json["stalled"] = json!(stall.as_ref().map(Stall::to_json));
        if let Some(stall) = stall {
            *text += &format!("\nstalled: {}", self.cause_of(&stall));
        }
        let kept =
            catalog.mods().iter().map(|info| (info.id(), machine.storage(info.id()).collect::<BTreeMap<_, _>>()));
        let kept: BTreeMap<_, _> = kept.filter(|(_, values)| !values.is_empty()).collect();
        json["storage"] = json!(kept);
        if !kept.is_empty() {
            *text += &format!("\nstorage: {}", printable(&json["storage"].to_string()));
        }
    }

    pub(super) fn list_blocks<'a>(&self, blocks: impl Iterator<Item = &'a PlacedBlock>) -> Reply {
        let blocks: Vec<_> = blocks.collect();
        let row = |block: &&PlacedBlock| {
            let ownership = block.ownership();
            let (owner, builder) =
                (ownership.owner().map_or("", |owner| self.name(owner)), self.name(ownership.builder()));
            vec![
                spot(block.position()),
                block.id().to_string(),
                block.grid().0.to_string(),
                owner.into(),
                builder.into(),
            ]
        };
        let text = show::columns(&["at", "block", "grid", "owner", "built by"], blocks.iter().map(row));
        Reply::new(json!({ "blocks": blocks.iter().map(|block| self.block_json(block)).collect::<Vec<_>>() }), text)
    }

    pub(super) fn agents(&self) -> Reply {
        let mut agents: Vec<_> = self.world.state().identities().collect();
        agents.sort_by_key(|agent| agent.name());
        let rows = agents
            .iter()
            .map(|agent| vec![agent.name().into(), agent.id().to_string(), agent.faction().unwrap_or("").into()]);
        Reply::new(json!({ "agents": agents }), show::columns(&["name", "id", "faction"], rows))
    }

    pub(super) fn storage(&self, mod_id: &str) -> Result<Reply> {
        let values: BTreeMap<_, _> = self.world.state().storage(mod_id).collect();
        if values.is_empty() && self.world.catalog().mods().iter().all(|info| info.id() != mod_id) {
            bail!("there is no mod `{mod_id}`");
        }
        let text = show::columns(
            &["key", "value"],
            values.iter().map(|(key, value)| vec![key.to_string(), json!(value).to_string()]),
        );
        Ok(Reply::new(json!({ "storage": values }), text))
    }

    /// The slowest first.
    pub(super) fn stats(&self) -> Reply {
        let mut all: Vec<_> = self.world.runtime().stats().collect();
        all.sort_by_key(|(_, stats)| std::cmp::Reverse(stats.time));
        let row = |(id, stats): &(&str, craftbox::ModStats)| {
            json!({
                "mod": id, "status": stats.status.to_string(), "calls": stats.calls, "microseconds": stats.time.as_micros() as u64,
                "fuel": stats.fuel, "memory_bytes": stats.memory_bytes, "faults": stats.faults,
                "last_fault": stats.last_fault.as_ref().map(ToString::to_string),
            })
        };
        let rows: Vec<_> = all.iter().map(row).collect();
        let table =
            show::json_columns(&["mod", "status", "calls", "microseconds", "fuel", "memory_bytes", "faults"], &rows);
        let faults = all.iter().filter_map(|(_, stats)| Some(format!("\n{}", stats.last_fault.as_ref()?)));
        Reply::new(json!({ "mods": rows }), table + &faults.collect::<String>())
    }

    pub(super) fn help(&self, name: Option<&str>) -> Result<Reply> {
        let text = match name {
            Some(name) => {
                let command = self
                    .grammar
                    .find_subcommand(name)
                    .ok_or_else(|| anyhow!("unknown command `{name}`; `help` lists them"))?;
                command.clone().render_help().to_string().trim_end().to_owned()
            }
            None => {
                let row = |each: &clap::Command| {
                    vec![command::usage(each).replace(['<', '>'], ""), each.get_about().unwrap_or_default().to_string()]
                };
                show::columns(&["command", "does"], self.grammar.get_subcommands().map(row))
            }
        };
        Ok(Reply::new(json!({ "help": text }), text))
    }
}
