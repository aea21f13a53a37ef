//! Running guests. This is the only module that imports wasmtime.

mod acting;
mod advice;
mod cache;
mod call;
mod catalog;
mod contract;
mod damage;
mod engine;
mod equipment;
mod exports;
mod guest;
mod host;
mod imports;
mod inspect;
mod instance;
mod item_migration;
mod logistics;
mod memory;
mod output;
pub(super) mod outside;
mod reactions;
mod registry;
mod spelling;
mod tanks;
mod wasi;
mod wasi_state;
mod wit;

pub use call::FunctionCall;
pub(crate) use call::{Call, Craft, Deferral, Function, Reply};
pub(crate) use contract::Unfit;
pub(crate) use engine::{Compiled, Engine, with_stack};
pub(crate) use exports::{Amendment, Carry, Pickup, Question};
pub(crate) use guest::Guest;
pub use guest::ModStats;
pub(crate) use host::Environment;
pub(crate) use imports::MAX_KEY_BYTES;
