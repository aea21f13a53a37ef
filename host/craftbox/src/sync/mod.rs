//! Keeping mods and ids right between a catalog and a save, or between two peers.

pub(crate) mod lock;
pub(crate) mod net;
pub(crate) mod tables;
