//! The bytes of a runtime's save, and of its detached machines.

use std::collections::BTreeMap;

use craftbox::{DetachedMachine, NamedStack, SaveTables, State};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::plain::Code;
use crate::site::Site;

const SAVE: &[u8] = b"CBOXRT";
const CHUNK: &[u8] = b"CBOXDM";
const FORMAT: u8 = 1;

pub(crate) type NamedSlots = Vec<Option<NamedStack>>;

/// Format 1. Its fields are positional, so anything new needs a new format.
#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    /// The version of each mod, absent ones included, when it last saw this save.
    pub versions: BTreeMap<String, String>,
    /// The text of a lock file, of the mods that it was saved with.
    pub lock: String,
    pub tables: SaveTables,
    pub state: State,
    pub sites: BTreeMap<u64, Site>,
    pub machines: BTreeMap<u64, NamedSlots>,
    pub others: BTreeMap<String, NamedSlots>,
}

pub(crate) fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::SaveFailed, format!("the save cannot be restored: {cause}"))
}

fn seal(magic: &[u8], value: &impl Serialize) -> Result<Vec<u8>> {
    let body = postcard::to_stdvec(value).map_err(|error| Error::new(Code::Internal, error))?;
    Ok([magic, &[FORMAT], blake3::hash(&body).as_bytes(), &body].concat())
}

/// `what` says what the bytes should be.
fn unseal<T: DeserializeOwned>(magic: &[u8], what: &str, bytes: &[u8]) -> Result<T> {
    let rest = bytes.strip_prefix(magic).ok_or_else(|| unreadable(format!("it is not {what}")))?;
    let ([format, checksum @ ..], body) =
        rest.split_first_chunk::<33>().ok_or_else(|| unreadable("it is cut short"))?;
    if *format != FORMAT {
        return Err(unreadable(format!("it has format {format}, and this craftbox reads format {FORMAT}")));
    }
    if blake3::hash(body) != *checksum {
        return Err(unreadable("it is damaged or cut short"));
    }
    postcard::from_bytes(body).map_err(unreadable)
}

/// Machines that have been detached together. It has format 1, and is positional too.
#[derive(Serialize, Deserialize)]
pub(crate) struct Chunk {
    pub versions: BTreeMap<String, String>,
    pub machines: BTreeMap<u64, (DetachedMachine, Site, NamedSlots)>,
}

impl Chunk {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        seal(CHUNK, self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let chunk: Self = unseal(CHUNK, "what `detach` gave", bytes)?;
        let fits = |site: &Site, slots: &NamedSlots| {
            site.width > 0 && site.inputs.checked_add(site.outputs) == Some(slots.len())
        };
        if !chunk.machines.values().all(|(_, site, slots)| fits(site, slots)) {
            return Err(unreadable("its machines and their slots do not agree"));
        }
        Ok(chunk)
    }
}

impl Saved {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        seal(SAVE, self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let saved: Self = unseal(SAVE, "the save of a Runtime", bytes)?;
        let fits = |key: &u64, site: &Site| {
            let total = site.inputs.checked_add(site.outputs);
            let are_slots_right = saved.machines.get(key).is_none_or(|slots| Some(slots.len()) == total);
            site.width > 0 && total.is_some() && are_slots_right && saved.state.machine(&(*key).into()).is_some()
        };
        let is_whole = saved.machines.keys().all(|key| saved.sites.contains_key(key));
        if !is_whole || !saved.sites.iter().all(|(key, site)| fits(key, site)) {
            return Err(unreadable("its machines and their slots do not agree"));
        }
        Ok(saved)
    }
}
