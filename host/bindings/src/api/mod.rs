//! The operations, and the types that they take and give.
//!
//! The generator reads this folder. Each `pub fn` becomes a method in every language, each struct whose fields are all `pub`
//! a record, and each enum a choice of words. Their comments become those languages' docs, so they name nothing of Rust's.
//! An `Option` at the end of the arguments may be left out. After a change here, run `host/generator/run`.

mod catalog;
mod choices;
mod factory_records;
mod guide;
mod loader;
pub(crate) mod records;
mod runtime;
mod runtime_chunks;
mod runtime_factory;
mod runtime_machines;
mod session;
mod transfer;
mod view;
mod world;
mod world_blocks;
mod world_clients;
mod world_factory;

pub(crate) use catalog::Catalog;
pub(crate) use guide::Guide;
pub(crate) use loader::Loader;
pub(crate) use runtime::Runtime;
pub(crate) use session::Session;
pub(crate) use transfer::{Download, Upload};
pub(crate) use view::View;
pub(crate) use world::World;

/// Bytes that travel beside the JSON. An operation takes at most one such argument.
type Bytes = Vec<u8>;
