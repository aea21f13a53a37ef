//! What a client asks the authority to do.

use serde::{Deserialize, Serialize};

use super::phrases::unknown;
use super::{Holder, World, WorldError};
use crate::{Face, Id, IdentityId, Phrase, Position, Share, Target};

const FORMAT: u8 = 1;

/// Something that a client wants done. Each case is the method of [`World`] that has its name, with the client's
/// identity as the actor. Send it as [bytes](Self::to_bytes) to the authority, which [serves](World::serve) it.
// It is sent by position, so new cases go at the end.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the methods explain the fields")]
pub enum Request {
    MoveItems { source: Holder, target: Holder, only: Option<Id>, most: u32 },
    Craft { position: Position, times: u32 },
    Choose { position: Position, recipe: Option<Id> },
    Lock { position: Position, recipe: Id },
    SetPaused { position: Position, is_paused: bool },
    Place { block: Id, position: Position },
    BreakBlock { position: Position },
    Turn { position: Position, facing: Face },
    Share { position: Position, share: Share },
    Transfer { position: Position, owner: Option<IdentityId> },
    Claim { position: Position },
    UseItem { slot: usize, target: Target },
    RunCommand { command: Id, words: Vec<String>, target: Target },
}

/// Why a client's message was not even considered. Nothing has changed. An honest client causes none of these, so a game
/// will usually end the connection.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RequestError {
    /// It was never connected, or has been disconnected.
    #[error("there is no such client")]
    UnknownClient,
    /// The message is damaged, too long, or in a newer format.
    #[error("the client's request cannot be read: {0}")]
    Malformed(String),
    /// The message is in the name of another identity than the one that the client was connected as.
    #[error("the client plays as identity {actual}, and has sent a request in the name of identity {claimed}")]
    #[non_exhaustive]
    Forged {
        /// The connection's.
        actual: IdentityId,
        /// The message's.
        claimed: IdentityId,
    },
    /// The client has used up its requests. It gets more with each tick.
    #[error("the client is sending requests faster than a player could")]
    TooMany,
}

impl Request {
    /// The longest message that [`World::serve`] takes. Read no more from a socket.
    pub const MAX_BYTES: usize = 4096;

    /// The message to send. `actor` is the [view's identity](crate::View::identity). `tag` is any number, by which the
    /// client will know the [reply](crate::View::replies).
    pub fn to_bytes(&self, actor: IdentityId, tag: u32) -> Vec<u8> {
        // Encoding plain values into a `Vec` has no way to fail.
        postcard::to_stdvec(&(FORMAT, actor, tag, self)).unwrap_or_default()
    }

    /// Gives the actor and the tag too.
    pub(super) fn from_bytes(bytes: &[u8]) -> Result<(IdentityId, u32, Self), RequestError> {
        let cause = match bytes {
            _ if bytes.len() > Self::MAX_BYTES => format!("it is over {} bytes", Self::MAX_BYTES),
            [FORMAT, rest @ ..] => match postcard::take_from_bytes(rest) {
                Ok((parts, [])) => return Ok(parts),
                Ok(_) => "bytes follow its end".into(),
                Err(error) => error.to_string(),
            },
            [found, ..] => format!("it has format {found}, and this craftbox reads format {FORMAT}"),
            [] => "it is empty".into(),
        };
        Err(RequestError::Malformed(cause))
    }

    /// The places in the world that it is about, for a game that checks whether the player is near enough.
    pub fn positions(&self) -> Vec<Position> {
        match *self {
            Self::MoveItems { source, target, .. } => {
                [source, target].into_iter().filter_map(Holder::position).collect()
            }
            Self::Craft { position, .. }
            | Self::Choose { position, .. }
            | Self::Lock { position, .. }
            | Self::SetPaused { position, .. }
            | Self::Place { position, .. }
            | Self::BreakBlock { position }
            | Self::Turn { position, .. }
            | Self::Share { position, .. }
            | Self::Transfer { position, .. }
            | Self::Claim { position } => vec![position],
            Self::UseItem { target, .. } | Self::RunCommand { target, .. } => match target {
                Target::Place(position) | Target::Block(position) | Target::Face(position, _) => vec![position],
                _ => Vec::new(),
            },
        }
    }

    /// Gives what a mod has to tell the player.
    pub(super) fn carry_out(&self, world: &mut World, actor: IdentityId) -> Result<String, Phrase> {
        let catalog = world.catalog().clone();
        let recipe_of = |id: &Id| catalog.parse_recipe(id.as_str()).map_err(unknown);
        let mut said = String::new();
        let outcome: Result<(), WorldError> = match *self {
            Self::MoveItems { source, target, ref only, most } => {
                let is_wanted = |stack: &_| only.as_ref().is_none_or(|id| catalog.name_stack(stack).item == *id);
                world.move_items_where(actor, source, target, is_wanted, most).map(drop)
            }
            Self::Craft { position, times } => world.craft(actor, position, times).map(drop),
            Self::Choose { position, ref recipe } => {
                world.choose(actor, position, recipe.as_ref().map(recipe_of).transpose()?)
            }
            Self::Lock { position, ref recipe } => world.lock(actor, position, recipe_of(recipe)?),
            Self::SetPaused { position, is_paused } => world.set_paused(actor, position, is_paused),
            Self::Place { ref block, position } => {
                world.place(actor, catalog.parse_block(block.as_str()).map_err(unknown)?, position, None).map(drop)
            }
            Self::BreakBlock { position } => world.break_block(actor, position).map(drop),
            Self::Turn { position, facing } => world.turn(actor, position, facing),
            Self::Share { position, share } => world.share(actor, position, share),
            Self::Transfer { position, owner } => world.transfer(actor, position, owner),
            Self::Claim { position } => world.claim(actor, position),
            Self::UseItem { slot, target } => {
                world.use_item(actor, slot, target).map(|used| said = used.map(|used| used.text).unwrap_or_default())
            }
            Self::RunCommand { ref command, ref words, target } => {
                let command = catalog.parse_command(command.as_str()).map_err(unknown)?;
                let words: Vec<_> = words.iter().map(String::as_str).collect();
                world.run_command(actor, command, &words, target).map(|text| said = text)
            }
        };
        outcome.map(|()| said).map_err(|error| error.phrase())
    }
}
