//! The commands that set what a machine makes, and how fast.

use anyhow::{Result, ensure};
use craftbox::{Position, WorldError};

use super::{Console, Reply, spot, unless_none};

impl Console {
    pub(super) fn lock(&mut self, position: Position, recipe: &str) -> Result<Reply> {
        let Some(recipe) = unless_none(recipe) else { return self.unlock(position) };
        let catalog = self.world.catalog().clone();
        let recipe = catalog.parse_recipe(recipe)?;
        self.world.lock(self.actor, position, recipe)?;
        self.stalls.forget(position);
        Ok(Reply::done(format!("locked to {}", recipe.id())))
    }

    pub(super) fn unlock(&mut self, position: Position) -> Result<Reply> {
        let key = self.world.require_block(position)?.machine_key();
        let machine = key.and_then(|key| self.world.state().machine(&key)).ok_or(WorldError::NotMachine(position))?;
        // Or this would clear a mere preference.
        ensure!(machine.is_locked(), "the block at {} is not locked to a recipe", spot(position));
        self.world.choose(self.actor, position, None)?;
        self.stalls.forget(position);
        Ok(Reply::done("unlocked"))
    }

    pub(super) fn set_speed(&mut self, position: Position, factor: f64) -> Result<Reply> {
        self.world.set_speed(position, factor)?;
        Ok(Reply::done(format!("its speed is multiplied by {factor}")))
    }

    pub(super) fn set_paused(&mut self, position: Position, is_paused: bool) -> Result<Reply> {
        self.world.set_paused(self.actor, position, is_paused)?;
        self.stalls.forget(position);
        Ok(Reply::done(if is_paused { "paused" } else { "resumed" }))
    }

    pub(super) fn set_open(&mut self, recipe: &str, name: Option<&str>, is_open: bool) -> Result<Reply> {
        let (catalog, agent) = (self.world.catalog().clone(), name.map_or(Ok(self.actor), |name| self.agent(name))?);
        let recipe = catalog.parse_recipe(recipe)?;
        ensure!(recipe.is_closed(), "the recipe `{}` is open to all, since it lacks `closed = true`", recipe.id());
        self.world.set_unlocked(agent, recipe, is_open)?;
        let verb = if is_open { "opened" } else { "closed" };
        Ok(Reply::done(format!("{verb} {} for {}", recipe.id(), self.name(agent))))
    }
}
