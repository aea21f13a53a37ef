//! A world in one SQLite file.

mod error;
mod file;
mod open;
mod pending;
mod piece;
mod reconcile;
mod records;
mod regions;
mod report;
mod restore;
mod swap;
mod v1;
mod write;

pub use error::{FailedOpen, SaveError, SaveProblem};
pub use open::OnMissing;
pub use pending::PendingSave;
pub(super) use pending::SharedFile;
pub use regions::{LoadedRegion, TimeAway};
pub use report::{EntryReport, OpenedWorld, SaveInfo, SaveReport};
