//! Why a save could not be read or written.

use std::path::{Path, PathBuf};

use super::report::SaveReport;
use crate::{Runtime, RuntimeError, TableError, printable};

/// Why a save could not be read or written. The file is as it was.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the save `{}`: {problem}", printable(&.path.to_string_lossy()))]
#[non_exhaustive]
pub struct SaveError {
    /// The file; empty for a world that has none.
    pub path: PathBuf,
    /// What is wrong.
    pub problem: SaveProblem,
}

/// The cause of a [`SaveError`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveProblem {
    /// The system refused: no such file, no permission, a full disk.
    #[error("{0}")]
    Io(String),
    /// It is some other kind of file.
    #[error("it is not a craftbox save")]
    Foreign,
    /// It is a save, but not as it was written.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// A newer craftbox wrote it.
    #[error("it has format {found}, and this craftbox reads format {supported}")]
    #[non_exhaustive]
    Format {
        /// The file's.
        found: i64,
        /// This release's.
        supported: u32,
    },
    /// A world has it open, in this process or another.
    #[error("it is in use by a running world")]
    InUse,
    /// A new save would overwrite a file.
    #[error("there is already a file of that name")]
    Exists,
    /// The world was neither opened from a file nor saved to one.
    #[error("the world has no file yet")]
    NoFile,
    /// It was to be [refused](crate::OnMissing::Refuse) if anything is missing, and something is.
    #[error("it needs mods or entries that are not loaded, of: {}", printable(&.0.missing().into_iter().collect::<Vec<_>>().join(", ")))]
    Missing(Box<SaveReport>),
    /// It has no integer left for a new entry.
    #[error(transparent)]
    Table(#[from] TableError),
    /// A mod failed to migrate its storage or its items.
    #[error(transparent)]
    Runtime(#[from] RuntimeError),
}

impl SaveProblem {
    pub(super) fn at(self, path: &Path) -> SaveError {
        SaveError { path: path.into(), problem: self }
    }

    pub(super) fn damaged_record(name: &str, cause: impl std::fmt::Display) -> Self {
        let name = printable(&name[..name.floor_char_boundary(200)]);
        Self::Damaged(format!("the record `{name}`: {cause}"))
    }
}

/// A world that did not open, from [`World::try_open`](crate::World::try_open).
#[derive(Debug, thiserror::Error)]
#[error("{error}")]
#[non_exhaustive]
pub struct FailedOpen {
    /// Why not.
    pub error: SaveError,
    /// The mods, for another save or another try.
    pub runtime: Runtime,
}
