//! The stored forms of the first release. They are positional, so no field here may ever be added, moved or removed.
//! New data goes in [sections](super::sections).

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::sections::Sections;
use crate::catalog::Fingerprint;
use crate::runtime::identity::{self, IdentityId, IdentityKind};
use crate::runtime::key::MachineKey;
use crate::value::{Format, Id, NamedStack, Value};

/// Format 2 is format 1 with sections that a reader of format 1 could not skip.
pub(super) type StateFormat = Format<2>;

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub format: StateFormat,
    pub seed: u64,
    pub tick: u64,
    pub next_serial: u64,
    pub next_turn: u64,
    pub fingerprint: Fingerprint,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Identity {
    pub id: IdentityId,
    pub kind: IdentityKind,
    pub name: Arc<str>,
    pub faction: Option<Arc<str>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct MachineState<'a> {
    pub key: MachineKey,
    pub kind: Id,
    pub serial: u64,
    pub crafts: u64,
    pub choice: Option<Id>,
    pub job: Option<Job<'a>>,
    pub wake_at: Option<(u64, u64)>,
    pub storage: BTreeMap<Arc<str>, Bucket<'a>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Job<'a> {
    pub recipe: Option<Id>,
    pub actor: Option<IdentityId>,
    pub started_at: u64,
    pub done_at: u64,
    pub is_done: bool,
    pub inputs: Cow<'a, [NamedStack]>,
    pub outputs: Cow<'a, [NamedStack]>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Bucket<'a> {
    pub values: Cow<'a, BTreeMap<String, Value>>,
    pub timers: Cow<'a, BTreeMap<String, u64>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredMod {
    pub id: Arc<str>,
    pub version: Option<String>,
    pub draws: u64,
    pub backlog: Vec<Notice>,
    pub timers: BTreeMap<String, u64>,
}

/// A mod's id, a key and its value.
pub(super) type StoredValue<'a> = (Arc<str>, String, Cow<'a, Value>);

#[derive(Serialize, Deserialize)]
pub(super) struct Notice {
    pub news: News,
    pub block: Option<Id>,
    pub context: Context,
    pub serial: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum News {
    Crafted(Option<Id>, Vec<NamedStack>),
    Placed,
    Broken,
    Timer(String),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Context {
    pub actor: Option<IdentityId>,
    pub position: Option<[i32; 3]>,
    pub ownership: Option<identity::Ownership>,
    pub machine: Option<MachineKey>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Ownership {
    pub builder: IdentityId,
    pub functional: bool,
    pub owner: Option<IdentityId>,
    pub share: Share,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Share {
    Nobody,
    Faction,
    Everybody,
    /// Not in the first release. Games store an ownership with no version before it, so only a new case can say that
    /// more follows.
    Extended(identity::Share, Sections),
}
