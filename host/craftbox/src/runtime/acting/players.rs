//! What a player does through mods: using an item, and running a command.

use super::Occasion;
use crate::catalog::{ItemFilter, ModCommand};
use crate::runtime::Runtime;
use crate::runtime::error::RuntimeError;
use crate::runtime::identity::{Action, IdentityId};
use crate::runtime::slot_source::SlotSource;
use crate::runtime::state::{Context, State};
use crate::value::{Face, Id, Phrase, Position};

/// What somebody points at, when using an item or running a command. Mods reach only the blocks around it, so it is
/// for the game to check that the player is near enough.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Target {
    /// Nothing, and nowhere. Mods reach no block.
    #[default]
    Nothing,
    /// No block, but a place, such as where the player stands.
    Place(Position),
    /// A block, which the player must be allowed to use.
    Block(Position),
    /// The same, on one of its faces.
    Face(Position, Face),
}

/// A mod has dealt with the use of an item.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Used {
    /// Which.
    pub mod_id: String,
    /// What it tells the player. It may be empty, or have several lines, and is safe to print.
    pub text: String,
}

fn aim(world: &impl SlotSource, actor: IdentityId, target: Target) -> Result<(Option<Id>, Context), RuntimeError> {
    let who = Context::new().by(actor);
    match target {
        Target::Nothing => Ok((None, who)),
        Target::Place(position) => Ok((None, who.at(position))),
        Target::Block(position) | Target::Face(position, _) => {
            let view = world.block(position).ok_or(RuntimeError::NoBlock(position))?;
            Ok((Some(view.id.clone()), view.context(who, position)))
        }
    }
}

impl Runtime {
    fn refused_by(&self, guest: usize, reason: Phrase) -> RuntimeError {
        RuntimeError::vetoed(self.guests.running[guest].info().id(), reason, None)
    }

    /// Has the actor use the stack in one slot of their inventory. The mods that subscribed are asked in load order,
    /// until one deals with it or refuses. `None` means that the game can do whatever it usually does.
    ///
    /// A mod that faults or is not running is skipped. Its error is returned only if no other mod answers.
    pub fn use_item(
        &mut self,
        state: &mut State,
        world: &mut impl SlotSource,
        actor: IdentityId,
        slot: usize,
        target: Target,
    ) -> Result<Option<Used>, RuntimeError> {
        state.identity(actor)?;
        let held = world.editor().and_then(|editor| editor.inventory(actor).0.get(slot)?.clone());
        let held = held.ok_or(RuntimeError::EmptySlot(slot))?;
        let (block, context) = aim(world, actor, target)?;
        let block_item = block.as_ref().and_then(|id| self.catalog.item_id(id.as_str()));
        let fits = |[items, blocks]: &[Option<ItemFilter>; 2]| {
            items.as_ref().is_none_or(|items| items.has(Some(held.item)))
                && blocks.as_ref().is_none_or(|blocks| blocks.has(block_item))
        };
        let guests = 0..self.guests.running.len();
        let subscribers: Vec<_> = guests.filter(|&guest| self.guests.reactions(guest).uses.iter().any(fits)).collect();
        if let Some(block) = block.as_ref().filter(|_| !subscribers.is_empty()) {
            self.check_access(state, Action::Use, block, &context)?;
        }

        let face = if let Target::Face(_, face) = target { Some(face) } else { None };
        let mut first_error = None;
        for guest in subscribers {
            match self.act(
                state,
                world,
                Occasion::for_person(guest, block.as_ref(), &context),
                |guest, catalog, call| guest.on_use(catalog, call, slot, &held, face),
                |outcome| matches!(outcome, Some(Ok(_))),
            ) {
                Ok(None) => {}
                Ok(Some(Ok(text))) => {
                    return Ok(Some(Used { mod_id: self.guests.running[guest].info().id().into(), text }));
                }
                Ok(Some(Err(reason))) => return Err(self.refused_by(guest, reason)),
                Err(error) => _ = first_error.get_or_insert(error),
            }
        }
        first_error.map_or(Ok(None), Err)
    }

    /// Runs one of the mods' [commands](crate::Catalog::commands) with the actor's rights, and gives its text for the
    /// player, which is safe to print. Who may run which command is the game's to decide.
    pub fn run_command(
        &mut self,
        state: &mut State,
        world: &mut impl SlotSource,
        actor: IdentityId,
        command: &ModCommand,
        arguments: &[&str],
        target: Target,
    ) -> Result<String, RuntimeError> {
        state.identity(actor)?;
        // It may be another catalog's.
        let catalog = self.catalog.clone();
        let found = catalog.commands().find(|own| own.id() == command.id()).map(|own| &own.callback);
        let found = found.and_then(|callback| Some((self.guests.places[callback.mod_index]?, callback)));
        let (guest, callback) = found.ok_or_else(|| RuntimeError::UnknownCommand(command.id().clone()))?;
        let (block, context) = aim(world, actor, target)?;
        if let Some(block) = &block {
            self.check_access(state, Action::Use, block, &context)?;
        }
        let answer = self.act(
            state,
            world,
            Occasion::for_person(guest, block.as_ref(), &context),
            |guest, catalog, call| guest.run_command(catalog, call, callback, arguments),
            Result::is_ok,
        )?;
        answer.map_err(|reason| self.refused_by(guest, reason))
    }
}
