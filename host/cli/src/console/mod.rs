//! Commands over a world, each answered as text and as JSON.

mod actions;
mod automation;
mod command;
mod completion;
mod condition;
mod controls;
mod mods;
mod stalls;
mod tanks;
mod translated;
mod views;
mod why;
mod words;

pub use actions::{data as parse_data, with_present_keys};
use anyhow::{Result, anyhow, bail};
pub use completion::Completion;
pub use condition::STATUSES;
use craftbox::{
    Fault, Identity, IdentityId, IdentityKind, Position, Runtime, SaveProblem, SaveReport, Stack, Translations, World,
    printable,
};
use serde_json::{Value as Json, json};

use crate::faults::FaultCounts;
use command::Command;
use stalls::Stalls;

pub const FIRST_AGENT: &str = "player";
/// Stands for no owner, faction or recipe, and so is nobody's name.
const NONE: &str = "none";

pub struct Reply {
    pub json: Json,
    pub text: String,
}

impl Reply {
    fn new(json: Json, text: impl Into<String>) -> Self {
        Self { json, text: text.into() }
    }

    fn done(text: impl AsRef<str>) -> Self {
        Self::new(json!({ "ok": true }), printable(text.as_ref()))
    }
}

pub struct Console {
    world: World,
    actor: IdentityId,
    grammar: clap::Command,
    is_over: bool,
    saves_on_leaving: bool,
    stalls: Stalls,
    faults: Vec<Fault>,
    /// For the text of answers. Their JSON is the same in every language.
    pub translations: Option<Translations>,
}

pub fn spot([x, y, z]: Position) -> String {
    format!("{x} {y} {z}")
}

fn unless_none(word: &str) -> Option<&str> {
    (word != NONE).then_some(word)
}

impl Console {
    pub fn new(mut world: World, has_file: bool) -> Result<Self> {
        let known = world.state().identities().find(|identity| identity.name() == FIRST_AGENT).map(Identity::id);
        let actor = known.map_or_else(|| world.add_identity(IdentityKind::Player, FIRST_AGENT, None), Ok)?;
        Ok(Self {
            world,
            actor,
            grammar: command::grammar(),
            is_over: false,
            saves_on_leaving: has_file,
            stalls: Stalls::default(),
            faults: Vec::new(),
            translations: None,
        })
    }

    pub fn close(mut self) -> Result<()> {
        Ok(if self.saves_on_leaving { self.world.save() } else { Ok(()) }?)
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn into_world(self) -> World {
        self.world
    }

    pub fn swap(&mut self, runtime: Runtime) -> Result<SaveReport> {
        let report = self.world.swap(runtime)?;
        self.stalls = Stalls::default();
        Ok(report)
    }

    pub fn actor(&self) -> IdentityId {
        self.actor
    }

    /// Every fault that a mod had during the latest command, whether or not the command failed.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// The inventory of whoever is acting.
    pub fn carried(&self) -> Result<&[Option<Stack>]> {
        Ok(self.world.inventory(self.actor)?)
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    pub fn prompt(&self) -> String {
        format!("{}> ", printable(self.name(self.actor)))
    }

    pub fn completion(&self) -> Completion {
        let agents = self.world.state().identities().map(|identity| printable(identity.name()).into()).collect();
        Completion { grammar: self.grammar.clone(), catalog: self.world.catalog().clone(), agents }
    }

    fn name(&self, id: IdentityId) -> &str {
        self.world.state().identity(id).map_or("?", Identity::name)
    }

    fn agent(&self, name: &str) -> Result<IdentityId> {
        let found = self.world.state().identities().find(|identity| identity.name() == name);
        found
            .map(Identity::id)
            .ok_or_else(|| anyhow!("there is no agent `{name}`; `agents` lists them, and `agent NAME` adds one"))
    }

    fn add_agent(&mut self, name: &str, id: Option<u64>) -> Result<Reply> {
        if name == NONE || self.agent(name).is_ok() {
            bail!("the name `{name}` is taken");
        }
        let id = self.world.add_identity(IdentityKind::Agent, name, id.map(IdentityId))?;
        Ok(Reply::new(json!({ "agent": name, "id": id }), format!("added {}", printable(name))))
    }

    /// Runs one line. If it fails, nothing has changed.
    pub fn run(&mut self, line: &str) -> Result<Reply> {
        let before = FaultCounts::of(self.world.runtime());
        let reply = self.dispatch(line);
        self.faults = before.since(self.world.runtime());
        reply
    }

    fn dispatch(&mut self, line: &str) -> Result<Reply> {
        let actor = self.actor;
        match command::parse(&mut self.grammar, self.world.catalog(), line)? {
            Command::Agent { name, id } => self.add_agent(&name, id),
            Command::As { name } => {
                self.actor = self.agent(&name)?;
                Ok(Reply::done(format!("acting as {name}")))
            }
            Command::Agents => Ok(self.agents()),
            Command::Faction { name } => {
                self.world.set_faction(actor, unless_none(&name))?;
                Ok(Reply::done(format!("faction: {name}")))
            }
            Command::Give { count, item, data } => self.give(count, &item, data.as_deref()),
            Command::Drop { count, item, with } => self.drop_items(count, &item, &with),
            Command::Inventory => self.inventory(),
            Command::Place { block, at, grid, with } => self.place(&block, &with, at.into(), grid),
            Command::Break(at) => self.break_block(at.into()),
            Command::Turn { at, face } => self.turn(at.into(), face),
            Command::Inspect(at) => self.inspect(at.into()),
            Command::Insert { count, item, at, slot, group, with } => {
                self.insert(count, &item, &with, self.holder(at.into(), slot, group.as_deref())?)
            }
            Command::Take { at, slot, group, only } => {
                self.take(self.holder(at.into(), slot, group.as_deref())?, &only)
            }
            Command::Move { at, to_x, to_y, to_z, only, by } => {
                self.move_items(at.into(), [to_x, to_y, to_z], &only, by.and_then(|by| by.try_into().ok()))
            }
            Command::Fill(flow) => self.fill(&flow),
            Command::Drain(flow) => self.drain(&flow),
            Command::Use { at, times } => self.craft(at.into(), times.unwrap_or(1)),
            Command::UseItem { item, on, face, with } => {
                self.use_item(&item, &with, on.and_then(|on| on.try_into().ok()), face)
            }
            Command::Run { mod_command: None, .. } => Ok(self.list_mod_commands()),
            Command::Run { mod_command: Some(name), words, at } => {
                self.run_mod_command(&name, &words, at.and_then(|at| at.try_into().ok()))
            }
            Command::Why(at) => self.why(at.into()),
            Command::Choose { at, recipe } => self.choose(at.into(), &recipe),
            Command::Lock { at, recipe } => self.lock(at.into(), &recipe),
            Command::Unlock(at) => self.unlock(at.into()),
            Command::Speed { at, factor } => self.set_speed(at.into(), factor),
            Command::Pause(at) => self.set_paused(at.into(), true),
            Command::Resume(at) => self.set_paused(at.into(), false),
            Command::Open { closed_recipe, name } => self.set_open(&closed_recipe, name.as_deref(), true),
            Command::Close { closed_recipe, name } => self.set_open(&closed_recipe, name.as_deref(), false),
            Command::Tick { n } => Ok(self.tick(n.unwrap_or(1))),
            Command::Share { at, mode } => self.share(at.into(), mode),
            Command::Transfer { at, name, grid } => self.transfer(at.into(), &name, grid),
            Command::Claim(at) => {
                self.world.claim(actor, at.into())?;
                Ok(Reply::done(format!("claimed {}", spot(at.into()))))
            }
            Command::Owned { name } => {
                let owner =
                    name.map_or(Ok(Some(actor)), |name| unless_none(&name).map(|name| self.agent(name)).transpose())?;
                Ok(self.list_blocks(self.world.owned_by(owner)?))
            }
            Command::Built { name } => {
                Ok(self.list_blocks(self.world.built_by(name.map_or(Ok(actor), |name| self.agent(&name))?)?))
            }
            Command::Emit { event, data } => self.emit(&event, data.as_deref()),
            Command::Storage { mod_id } => self.storage(&mod_id),
            Command::Store { mod_id, key, value, at } => {
                self.store(&mod_id, &key, &value, at.and_then(|at| at.try_into().ok()))
            }
            Command::Stats => Ok(self.stats()),
            Command::Disable { mod_id } => {
                self.world.set_mod_enabled(&mod_id, false)?;
                Ok(Reply::done(format!("disabled {mod_id}")))
            }
            Command::Enable { mod_id } => {
                self.world.set_mod_enabled(&mod_id, true)?;
                Ok(Reply::done(format!("enabled {mod_id}")))
            }
            Command::Help { command } => self.help(command.as_deref()),
            Command::Save => match self.world.save() {
                Err(error) if error.problem == SaveProblem::NoFile => {
                    bail!("this world has no file; start with `--world FILE`")
                }
                saved => Ok(saved.map(|()| Reply::done("saved"))?),
            },
            Command::Quit { discard } => {
                self.saves_on_leaving &= !discard;
                self.is_over = true;
                Ok(Reply::done("bye"))
            }
        }
    }
}
