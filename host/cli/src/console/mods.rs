//! The commands that mods answer.

use anyhow::{Result, anyhow};
use craftbox::{Face, Position, Target, WorldError};
use serde_json::json;

use super::actions::Wanted;
use super::command::With;
use super::{Console, Reply};

fn or_done(text: &str) -> &str {
    if text.is_empty() { "done" } else { text }
}

impl Console {
    pub(super) fn use_item(
        &mut self,
        item: &str,
        with: &With,
        on: Option<Position>,
        face: Option<Face>,
    ) -> Result<Reply> {
        let stack = self.world.catalog().parse_stack(item)?;
        let (id, wanted) = (self.world.catalog().name_stack(&stack).item, Wanted::new(Some(stack.item()), with)?);
        let slot = self.carried()?.iter().position(|slot| slot.as_ref().is_some_and(|held| wanted.covers(held)));
        let slot = slot.ok_or_else(|| wanted.explain(WorldError::NotHeld(id.clone())))?;
        let target = match (on, face) {
            (Some(position), Some(face)) => Target::Face(position, face),
            (Some(position), None) => Target::Block(position),
            (None, _) => Target::Nothing,
        };
        let used = self.world.use_item(self.actor, slot, target)?;
        let place = if on.is_some() { "on that block" } else { "by itself" };
        let used = used.ok_or_else(|| anyhow!("no mod has a use for `{id}` {place}"))?;
        Ok(Reply::new(json!({ "mod": used.mod_id, "text": used.text }), or_done(&used.text)))
    }

    pub(super) fn run_mod_command(&mut self, name: &str, words: &[String], at: Option<Position>) -> Result<Reply> {
        let catalog = self.world.catalog().clone();
        let unquoted = |word: &String| serde_json::from_str(word).unwrap_or_else(|_| word.clone());
        let words: Vec<String> = words.iter().map(unquoted).collect();
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let target = match at {
            Some(position) if self.world.block(position).is_some() => Target::Block(position),
            Some(position) => Target::Place(position),
            None => Target::Nothing,
        };
        let text = self.world.run_command(self.actor, catalog.parse_command(name)?, &words, target)?;
        Ok(Reply::new(json!({ "text": text }), or_done(&text)))
    }

    pub(super) fn list_mod_commands(&self) -> Reply {
        let commands = || self.world.catalog().commands();
        let json: Vec<_> = commands().map(|command| json!({ "id": command.id(), "help": command.help() })).collect();
        let lines: Vec<_> = commands().map(|command| format!("{}  {}", command.id(), command.help())).collect();
        let text = if lines.is_empty() { "no mod adds a command".into() } else { lines.join("\n") };
        Reply::new(json!({ "commands": json }), text)
    }
}
