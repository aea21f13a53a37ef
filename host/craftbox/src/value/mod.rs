//! Plain values, which know nothing of the rest of the library.

mod collections;
mod count;
mod damage;
mod data;
mod diagnostic;
mod face;
mod format;
mod hook;
mod id;
#[cfg(feature = "runtime")]
mod lattice;
mod limits;
mod limits_form;
mod mod_digest;
mod mod_info;
mod parse_error;
mod permission;
mod phrase;
mod public_key;
mod quantity;
mod roles;
mod side;
mod stack;
mod structure;
mod text;

#[cfg(feature = "runtime")]
pub(crate) use collections::Few;
pub(crate) use collections::{HashMap, HashSet};
#[cfg(feature = "runtime")]
pub(crate) use data::{Content, Node};
pub use data::{Data, DataError, Value};
pub use diagnostic::{Diagnostic, Location, Severity};
pub(crate) use diagnostic::{Origin, Report, SourceFile};
pub use face::{Face, Position};
pub(crate) use format::{Format, encode};
pub(crate) use hook::Hook;
pub(crate) use id::{BUILTIN_PREFIX, check_word, is_prefix_char};
pub use id::{Id, IdError};
#[cfg(feature = "runtime")]
pub(crate) use lattice::Lattice;
pub use limits::Limits;
pub(crate) use limits::{MAX_OUTPUTS, MAX_SIDE, MAX_SLOTS, SPEEDS};
pub use mod_digest::ModDigest;
pub(crate) use mod_info::Credits;
pub use mod_info::ModInfo;
pub use parse_error::ParseError;
pub use permission::Permission;
pub(crate) use phrase::Message;
pub use phrase::Phrase;
pub use public_key::PublicKey;
pub(crate) use quantity::MAX_AMOUNT;
pub use quantity::Quantity;
pub use roles::{SlotRole, TankRole};
pub use side::Side;
pub(crate) use stack::MAX_COUNT;
pub use stack::{ItemId, NamedStack, Stack};
pub use structure::{Structure, Usage};
pub use text::printable;
pub(crate) use text::{closest, excerpt, quoted, split_count};
