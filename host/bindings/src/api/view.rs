//! What a client sees of a server's world.

use std::collections::BTreeMap;
use std::sync::Arc;

use craftbox::{Id, IdentityId, Position, Request};
use serde::Serialize;
use serde_json::Value as Json;

use super::Bytes;
use super::choices::Face;
use super::records::{ItemStack, Ownership, Tank};
use crate::content::Content;
use crate::error::{Error, Result};
use crate::plain::Code;

/// A block as a client sees it.
#[derive(Serialize)]
pub struct SeenBlock {
    /// The id of its kind.
    pub id: Id,
    /// Which way it looks.
    pub facing: Face,
    /// Whose it is.
    pub ownership: Ownership,
    /// Its owner's name.
    pub owner_name: Option<String>,
    /// What is in it, if it holds anything and the client may use it.
    pub contents: Option<SeenContents>,
}

/// What is inside a block that a client sees.
#[derive(Serialize)]
pub struct SeenContents {
    /// A machine's input slots, or all of a container's.
    pub inputs: Vec<Option<ItemStack>>,
    /// A machine's output slots.
    pub outputs: Vec<Option<ItemStack>>,
    /// Its slots for fuel, upgrades and tools, by the names of their groups.
    pub slot_groups: BTreeMap<String, Vec<Option<ItemStack>>>,
    /// Its tanks.
    pub tanks: Vec<Tank>,
    /// The recipe of its job.
    pub recipe: Option<Id>,
    /// How much of its job is done, from 0 to 1, if it has one.
    pub progress: Option<f64>,
    /// The recipe that it prefers when several match.
    pub choice: Option<Id>,
    /// Whether it makes nothing but its choice.
    pub is_locked: bool,
    /// Whether it has been paused.
    pub is_paused: bool,
}

/// A server's answer to a client's request.
#[derive(Serialize)]
pub struct Reply {
    /// The number that the client gave to its request.
    pub tag: u32,
    /// Whether it was carried out.
    pub is_granted: bool,
    /// Why not, or else what a mod has to tell the player.
    pub text: String,
}

/// A client's copy of what it may see of a server's world. It can only be read.
pub struct View {
    view: craftbox::View,
    content: Arc<Content>,
}

impl View {
    pub(super) fn new(content: Arc<Content>) -> Self {
        Self { view: craftbox::View::new(&content.catalog), content }
    }

    /// Takes in the server's next packet, whole or not at all, and says which blocks it has changed.
    pub fn receive(&mut self, packet: Bytes) -> Result<Vec<Position>> {
        Ok(self.view.receive(&packet)?)
    }

    /// Lets one tick pass, so that jobs and tanks move on between packets.
    pub fn tick(&mut self) {
        self.view.tick();
    }

    /// Whom the client plays as. That comes with the first packet.
    pub fn identity(&self) -> Option<IdentityId> {
        self.view.identity()
    }

    /// Where the client sees blocks.
    pub fn positions(&self) -> Vec<Position> {
        self.view.positions().collect()
    }

    /// The block at a position, if the client sees one there.
    pub fn block(&self, position: Position) -> Option<SeenBlock> {
        let block = self.view.block(position)?;
        let contents = block.contents.map(|inside| SeenContents {
            inputs: self.content.named_slots(&inside.inputs),
            outputs: self.content.named_slots(&inside.outputs),
            slot_groups: inside
                .slot_groups
                .iter()
                .map(|(name, slots)| (name.to_string(), self.content.named_slots(slots)))
                .collect(),
            tanks: inside.tanks.into_iter().map(Into::into).collect(),
            progress: inside.job.as_ref().map(|job| job.progress),
            recipe: inside.job.and_then(|job| job.recipe),
            choice: inside.choice,
            is_locked: inside.is_locked,
            is_paused: inside.is_paused,
        });
        let (facing, ownership) = (block.facing.into(), block.ownership.into());
        Some(SeenBlock { id: block.id, facing, ownership, owner_name: block.owner_name, contents })
    }

    /// The client's own inventory.
    pub fn inventory(&self) -> Vec<Option<ItemStack>> {
        self.content.named_slots(&self.view.inventory())
    }

    /// The answers to the client's requests that came with the latest packet.
    pub fn replies(&self) -> Vec<Reply> {
        let reply = |craftbox::Reply { tag, outcome, .. }: &craftbox::Reply| {
            let text = outcome
                .clone()
                .unwrap_or_else(|refusal| self.content.say(&refusal).unwrap_or_else(|| refusal.to_string()));
            Reply { tag: *tag, is_granted: outcome.is_ok(), text }
        };
        self.view.replies().iter().map(reply).collect()
    }

    /// The message for the server's `serve`. `action` is a map such as `{"craft": {"position": [0, 0, 0], "times": 1}}`.
    pub fn request(&self, action: Json, tag: Option<u32>) -> Result<Bytes> {
        let request: Request = serde_json::from_value(action).map_err(|error| {
            Error::new(Code::BadArgument, format!("`action` is no request: {:.500}", error.to_string()))
        })?;
        let actor =
            self.view.identity().ok_or_else(|| Error::new(Code::NotPossible, "the view has had no packet yet"))?;
        Ok(request.to_bytes(actor, tag.unwrap_or(0)))
    }
}
