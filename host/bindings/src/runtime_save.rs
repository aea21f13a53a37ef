//! What a runtime keeps of each machine, and the bytes in which all that is saved.

use std::collections::BTreeMap;

use craftbox::{Catalog, Context, Id, IdentityId, NamedStack, Ownership, Position, SaveTables, State};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::plain::Code;

const MAGIC: &[u8] = b"CBOXRT";
const FORMAT: u8 = 1;

/// Where a machine is and whose it is, so that calls need only its key; and the shape of the slots that the game has for it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Site {
    pub position: Option<Position>,
    pub ownership: Option<Ownership>,
    pub width: usize,
    pub inputs: usize,
    pub outputs: usize,
}

impl Site {
    pub fn new(catalog: &Catalog, block: &Id, position: Option<Position>, ownership: Option<Ownership>) -> Self {
        let machine = catalog.machine(block.as_str());
        let (width, inputs, outputs) =
            machine.map_or((1, 0, 0), |it| (it.width(), it.input_slots(), it.output_slots()));
        Self { position, ownership, width, inputs, outputs }
    }

    pub fn context(&self, key: u64, actor: Option<IdentityId>) -> Context {
        let context = Context::new().by(actor).machine(key.into());
        let context = self.position.into_iter().fold(context, Context::at);
        self.ownership.into_iter().fold(context, Context::owned)
    }

    pub fn check_count(&self, key: u64, count: usize) -> Result<()> {
        let Self { inputs, outputs, .. } = *self;
        if count == inputs + outputs {
            return Ok(());
        }
        let message = format!(
            "machine {key} needs {} slots, {inputs} for inputs and then {outputs} for outputs, and not {count}",
            inputs + outputs
        );
        Err(Error::new(Code::BadArgument, message))
    }
}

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

impl Saved {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let body = postcard::to_stdvec(self).map_err(|error| Error::new(Code::Internal, error))?;
        Ok([MAGIC, &[FORMAT], blake3::hash(&body).as_bytes(), &body].concat())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let rest = bytes.strip_prefix(MAGIC).ok_or_else(|| unreadable("it is not the save of a Runtime"))?;
        let ([format, checksum @ ..], body) =
            rest.split_first_chunk::<33>().ok_or_else(|| unreadable("it is cut short"))?;
        if *format != FORMAT {
            return Err(unreadable(format!("it has format {format}, and this craftbox reads format {FORMAT}")));
        }
        if blake3::hash(body) != *checksum {
            return Err(unreadable("it is damaged or cut short"));
        }
        let saved: Self = postcard::from_bytes(body).map_err(unreadable)?;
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
