//! What mods are told of things that have happened.

use super::context::Context;
use crate::value::{Id, NamedStack};

#[derive(Debug, Clone)]
pub(crate) enum News {
    Crafted(Option<Id>, Vec<NamedStack>),
    Placed,
    Broken,
    Timer(String),
}

impl News {
    pub fn data_size(&self) -> usize {
        if let Self::Crafted(_, made) = self { made.iter().map(|stack| 64 + stack.data.size()).sum() } else { 0 }
    }
}

/// Something that a mod is to be told. It may have to wait for a later tick, and so is saved.
#[derive(Debug, Clone)]
pub(crate) struct Notice {
    pub news: News,
    pub block: Option<Id>,
    pub context: Context,
    /// The machine's, in case its key has gone to another by the time the mod is told.
    pub serial: Option<u64>,
}
