//! Why machines do not go on. The library says so once, in a tick or to whoever used one, and keeps nothing.

use std::collections::BTreeMap;

use craftbox::{Machine, ModStatus, Phrase, PlacedBlock, Position, RuntimeError, Stack, Stop, TickEvent, World};
use serde_json::{Value as Json, json};

use crate::faults::fault_behind;

pub struct Stall {
    pub reason: &'static str,
    pub mod_id: Option<String>,
    pub cause: String,
    pub phrase: Phrase,
}

impl Stall {
    pub fn of(error: &RuntimeError) -> Self {
        let (reason, mod_id) = match (error, fault_behind(error)) {
            (_, Some(fault)) => ("fault", Some(fault.mod_id())),
            (RuntimeError::Stopped(stop), _) => return Self::stopped(stop),
            (RuntimeError::OutputFull, _) => ("no-room", None),
            (RuntimeError::Vetoed { mod_id, .. }, _) => ("refused", Some(&**mod_id)),
            (RuntimeError::Unavailable { mod_id, status: ModStatus::Disabled, .. }, _) => ("disabled", Some(&**mod_id)),
            (RuntimeError::Unavailable { mod_id, .. }, _) => ("quarantined", Some(&**mod_id)),
            _ => ("other", None),
        };
        Self { reason, mod_id: mod_id.map(Into::into), cause: error.to_string(), phrase: error.phrase() }
    }

    pub fn stopped(stop: &Stop) -> Self {
        let mod_id = if let Stop::Waiting { mod_id, .. } = stop { Some(mod_id.clone()) } else { None };
        Self { reason: stop.code(), mod_id, cause: stop.to_string(), phrase: stop.phrase() }
    }

    fn no_recipe(machine: &Machine) -> Self {
        let processor = if machine.processor().is_some() { ", and its processor makes nothing of them" } else { "" };
        Self { cause: format!("no recipe matches its inputs{processor}"), ..Self::stopped(&Stop::NoRecipe) }
    }

    pub fn to_json(&self) -> Json {
        json!({ "reason": self.reason, "mod": self.mod_id, "cause": self.cause })
    }
}

/// A machine's last try at a craft, which came to nothing.
struct Attempt {
    block: PlacedBlock,
    /// `None` if the inputs gave nothing.
    error: Option<RuntimeError>,
}

impl Attempt {
    /// It says nothing about other contents, or about another machine in the same place.
    fn is_about(&self, block: &PlacedBlock) -> bool {
        let then = &self.block;
        then.machine_key() == block.machine_key()
            && then.inputs() == block.inputs()
            && then.outputs() == block.outputs()
    }
}

#[derive(Default)]
pub struct Stalls {
    attempts: BTreeMap<Position, Attempt>,
    has_ticked: bool,
}

fn machine_of<'a>(world: &'a World, block: &PlacedBlock) -> Option<&'a Machine> {
    world.catalog().machine(block.id().as_str())
}

fn has_job(world: &World, block: &PlacedBlock) -> bool {
    block.machine_key().is_some_and(|key| world.state().machine(&key).is_some_and(|state| state.job().is_some()))
}

fn has_recipe(world: &World, machine: &Machine, inputs: &[Option<Stack>]) -> bool {
    matches!(world.catalog().find(machine, inputs), Ok(Some(_)))
}

/// Whether only trying can tell why the machine is not at work.
fn is_unexplained(world: &World, block: &PlacedBlock) -> bool {
    machine_of(world, block).is_some_and(|machine| {
        let might_craft = || machine.processor().is_some() || has_recipe(world, machine, block.inputs());
        machine.is_automatic() && !has_job(world, block) && might_craft()
    })
}

impl Stalls {
    pub fn note(&mut self, world: &World, position: Position, error: Option<RuntimeError>) {
        if let Some(block) = world.block(position) {
            self.attempts.insert(position, Attempt { block: block.clone(), error });
        }
    }

    pub fn forget(&mut self, position: Position) {
        self.attempts.remove(&position);
    }

    /// Runs one tick, and notes what came of each machine's try.
    pub fn tick(&mut self, world: &mut World) -> Vec<TickEvent> {
        // A save does not hold the reasons, so the machines that stalled before it try once more.
        if !std::mem::replace(&mut self.has_ticked, true) {
            let idle: Vec<_> =
                world.blocks().filter(|block| is_unexplained(world, block)).map(PlacedBlock::position).collect();
            idle.into_iter().for_each(|position| _ = world.wake(position));
        }
        let due: Vec<_> = world.state().due_machines().filter_map(|key| world.position_of(key)).collect();
        let events = world.tick();
        for position in due {
            match world.block(position).filter(|block| is_unexplained(world, block)) {
                Some(_) => self.note(world, position, None),
                None => self.forget(position),
            }
        }
        for event in &events {
            match event {
                TickEvent::Stalled(key, error) => {
                    world.position_of(key).into_iter().for_each(|at| self.note(world, at, Some(error.clone())))
                }
                TickEvent::Started(key) | TickEvent::Delivered(key) => {
                    world.position_of(key).into_iter().for_each(|at| self.forget(at))
                }
                _ => {}
            }
        }
        events
    }

    /// `None` for a machine that is at work, is empty, or has not tried yet.
    pub fn explain(&self, world: &World, block: &PlacedBlock) -> Option<Stall> {
        let machine = machine_of(world, block)?;
        if let Some(job) = world.state().machine(&block.machine_key()?)?.job() {
            let held: Vec<_> = job.held().iter().map(|stack| world.catalog().resolve_stack(stack)).collect();
            let mut outputs: Vec<_> = block.outputs().iter().take(machine.output_slots()).cloned().collect();
            let is_stuck = job.is_done() && !world.catalog().add_all_to_slots(&mut outputs, &held);
            return is_stuck.then(|| Stall::of(&RuntimeError::OutputFull));
        }
        let attempt = self.attempts.get(&block.position()).filter(|attempt| attempt.is_about(block));
        if let Some(error) = attempt.and_then(|attempt| attempt.error.as_ref()) {
            return (!is_lifted(world, error)).then(|| Stall::of(error));
        }
        let is_settled = machine.processor().is_none() || attempt.is_some();
        let is_loaded = block.inputs().iter().any(Option::is_some);
        (is_settled && is_loaded && !has_recipe(world, machine, block.inputs())).then(|| Stall::no_recipe(machine))
    }
}

/// Whether the mod that stood in the way has been enabled or disabled since.
fn is_lifted(world: &World, error: &RuntimeError) -> bool {
    let status = |mod_id: &str| world.runtime().stats().find(|(id, _)| *id == mod_id).map(|(_, stats)| stats.status);
    match error {
        RuntimeError::Unavailable { mod_id, .. } => status(mod_id) == Some(ModStatus::Running),
        RuntimeError::Vetoed { mod_id, .. } => status(mod_id) == Some(ModStatus::Disabled),
        _ => false,
    }
}
