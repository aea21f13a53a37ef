//! Handing mods to others: as a zip, or from a server to its clients.

mod download;
mod joining;
mod offering;
mod parcel;
pub(crate) mod store;

pub use download::Download;
pub use joining::Joining;
