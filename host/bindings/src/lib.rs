//! The layer that the C, C#, Godot and Python bindings share. Objects are named by handles, and reached in two ways.
//!
//! - An *operation* is a `pub fn` in the folder `api`. It is [called](call) by name, with its arguments as JSON.
//!   The generator reads that folder, and writes a typed method for each operation in every language.
//! - The few things that a game does in every frame are the functions of [`hot`], which take integers and arrays.
//!
//! No function here lets a panic out.

mod api;
mod calling;
mod content;
mod error;
mod handles;
pub mod hot;
mod latest;
mod lending;
mod log;
mod plain;
mod runtime_save;
mod site;
mod ticking;
mod vetoes;

pub use calling::{Answer, Function, add_function, call, free, new_loader};
pub use error::{Error, Result};
pub use lending::Lender;
pub use log::{Log, set_log};
pub use plain::{Code, EventKind, Handle, LogLevel, Slot, TankLevel, TickEvent};
