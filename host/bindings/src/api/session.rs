//! One connection to a peer.

use std::collections::BTreeMap;
use std::sync::Arc;

use craftbox::{Handshake, IdTable, PackedStack, SaveTables, TableInteger, WireId};

use super::Bytes;
use crate::content::Content;
use crate::error::{Error, Result};
use crate::plain::{Code, Slot};

/// What two peers have agreed on in their handshake. It translates between their integers.
pub struct Session {
    session: craftbox::Session,
    content: Arc<Content>,
}

pub(super) fn hello(content: &Content, tables: &SaveTables) -> Result<Bytes> {
    Ok(Handshake::new(&content.catalog, tables)?.hello().into())
}

pub(super) fn by_id<I: TableInteger>(table: &IdTable<I>, integer: fn(I) -> u32) -> BTreeMap<String, u32> {
    table.entries().map(|(number, id)| (id.to_string(), integer(number))).collect()
}

impl Session {
    pub(super) fn new(content: &Arc<Content>, tables: &SaveTables, hello: &[u8]) -> Result<Self> {
        Ok(Self { session: Handshake::new(&content.catalog, tables)?.accept(hello)?, content: content.clone() })
    }

    /// The mods whose recipes are not the same on both sides. A client cannot foresee what their crafts give.
    pub fn differing_recipes(&self) -> Vec<String> {
        self.session.differing_recipes().into()
    }

    /// The mods of which the peers have different copies under one version. A game may want to refuse the peer for that.
    pub fn differing_files(&self) -> Vec<String> {
        self.session.differing_files().into()
    }

    /// The integer that the peer sends for each id of a registry, such as `block`.
    pub fn peer_integers(&self, kind: String) -> Result<BTreeMap<String, u32>> {
        Ok(by_id(self.session.peer_table(&kind)?, |integer| integer.0))
    }

    /// Packs slots for the peer's `receive_slots`.
    pub fn send_slots(&self, slots: Vec<Slot>) -> Result<Bytes> {
        let mut packed = Vec::new();
        for slot in slots {
            packed.push(self.content.stack(slot)?.map(|stack| self.session.send_stack(&stack)).transpose()?);
        }
        postcard::to_stdvec(&packed).map_err(|error| Error::new(Code::Internal, error))
    }

    /// Unpacks what the peer's `send_slots` gave.
    pub fn receive_slots(&self, packet: Bytes) -> Result<Vec<Slot>> {
        let bad = |cause: &dyn std::fmt::Display| {
            Error::new(Code::BadPeer, format!("the peer's slots are malformed: {cause}"))
        };
        let packed: Vec<Option<PackedStack<WireId>>> = postcard::from_bytes(&packet).map_err(|error| bad(&error))?;
        let mut stacks = Vec::new();
        for slot in packed {
            let stack =
                slot.map(|stack| self.session.receive_stack(&stack)).transpose().map_err(|error| bad(&error))?;
            if stack.as_ref().is_some_and(|stack| i32::try_from(stack.count()).is_err()) {
                return Err(bad(&"a count is too large"));
            }
            stacks.push(stack);
        }
        Ok(self.content.slots(&stacks))
    }
}
