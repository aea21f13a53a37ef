//! `why`, for a machine that stands in the world.

use anyhow::Result;
use craftbox::{Position, Stop, WorldError, printable};
use serde_json::json;

use super::{Console, Reply, spot};
use crate::misses::{Contents, held};

const NEAREST: usize = 3;

impl Console {
    pub(super) fn why(&mut self, position: Position) -> Result<Reply> {
        let status = self.world.status(position)?;
        let (world, catalog) = (&self.world, self.world.catalog());
        let not_machine = || WorldError::NotMachine(position);
        let block = world.block(position).ok_or_else(not_machine)?;
        let machine = catalog.machine(block.id().as_str()).ok_or_else(not_machine)?;
        let state = block.machine_key().and_then(|key| world.state().machine(&key)).ok_or_else(not_machine)?;

        let doing = match (&status.stop, status.progress) {
            (Some(stop), _) => format!("has stalled: {}", self.say(&stop.phrase())),
            (None, Some(progress)) => format!("is working, and {}% done", (progress * 100.0).floor()),
            (None, None) if machine.is_automatic() => "is ready, and starts with the next tick".into(),
            (None, None) => "is ready to be used".into(),
        };
        let mut lines = vec![format!("{} at {} {doing}", machine.id(), spot(position))];
        let lock = state.choice().filter(|_| state.is_locked());
        lines.extend(lock.map(|recipe| format!("it is locked to {recipe}, and makes nothing else")));

        let held = held(&world.tanks(position)?);
        let slots = block.inputs().get(..machine.input_slots()).unwrap_or(block.inputs());
        let contents = Contents { catalog, machine, slots, held: &held };
        let mut misses = match (&status.stop, lock) {
            (Some(Stop::NoInput(_) | Stop::NoRecipe), Some(lock)) => contents.misses_of_lock(lock)?,
            (Some(Stop::NoInput(_) | Stop::NoRecipe), None) => contents.misses(None)?,
            _ => Vec::new(),
        };
        misses.truncate(NEAREST);
        let nearest: Vec<_> = misses.iter().map(|miss| contents.explain(miss, &mut lines)).collect();
        let stopped = status.stop.map(|stop| json!({ "reason": stop.code(), "cause": stop.to_string() }));
        let text: Vec<_> = lines.iter().map(|line| printable(line)).collect();
        Ok(Reply::new(json!({ "stalled": stopped, "locked_to": lock, "nearest": nearest }), text.join("\n")))
    }
}
