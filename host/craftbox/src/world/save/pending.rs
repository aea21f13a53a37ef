//! A save that is written on another thread.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::error::{SaveError, SaveProblem};
use super::file::{SaveFile, Write};
use super::records;
use super::v1::StoredBlock;
use crate::{Changes, Position, Revision};

/// Which of a world's saves this is, and the moment of its state.
pub(super) type Receipt = (u64, Revision);

/// A world's file, which its pending saves hold too.
#[derive(Debug)]
pub(in super::super) struct SharedFile {
    pub(super) path: PathBuf,
    file: Mutex<SaveFile>,
    /// Under a lock of its own, so that the world never waits for the disk.
    written: Mutex<Option<Receipt>>,
}

impl SharedFile {
    pub(super) fn new(file: SaveFile) -> Self {
        Self { path: file.path.clone(), file: Mutex::new(file), written: Mutex::new(None) }
    }

    pub(super) fn read_record(&self, name: &str) -> Result<Vec<u8>, SaveProblem> {
        Ok(self.file.lock().unwrap_or_else(PoisonError::into_inner).read_record(name)?)
    }

    /// The latest save that is in the file.
    pub(super) fn written(&self) -> Option<Receipt> {
        *self.written.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Records, of which the many are still to be turned into bytes.
pub(super) struct Collected {
    pub records: Vec<Write>,
    pub blocks: Vec<(Position, Option<StoredBlock>)>,
}

impl Collected {
    pub fn encode(self, state: impl IntoIterator<Item = Write>) -> Result<Vec<Write>, SaveProblem> {
        let blocks = self.blocks.iter().map(|(position, block)| records::block(*position, block.as_ref()));
        let mut all = blocks
            .chain(self.records.into_iter().chain(records::state(state)).map(Ok))
            .collect::<Result<Vec<_>, _>>()?;
        // SQLite is quickest in the order of its keys.
        all.sort_unstable_by(|(first, _), (second, _)| first.cmp(second));
        Ok(all)
    }
}

/// What has changed in a world, ready to be written on any thread. From [`World::begin_save`](crate::World::begin_save).
///
/// It keeps the file open, even after the world is dropped.
#[must_use = "nothing is saved until `write` is called"]
pub struct PendingSave {
    pub(super) file: Arc<SharedFile>,
    pub(super) receipt: Receipt,
    pub(super) world: Collected,
    pub(super) state: Changes,
}

impl PendingSave {
    /// Writes it in one transaction. If this fails, or is never called, the world's next save holds these changes too.
    pub fn write(self) -> Result<(), SaveError> {
        let records = self.world.encode(self.state.into_records()).map_err(|problem| problem.at(&self.file.path))?;
        let mut file = self.file.file.lock().unwrap_or_else(PoisonError::into_inner);
        // A later save has overtaken this one, and held all of it.
        if self.file.written() > Some(self.receipt) {
            return Ok(());
        }
        file.write(records).map_err(|error| SaveProblem::from(error).at(&self.file.path))?;
        *self.file.written.lock().unwrap_or_else(PoisonError::into_inner) = Some(self.receipt);
        Ok(())
    }
}

impl fmt::Debug for PendingSave {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PendingSave").field("path", &self.file.path).finish_non_exhaustive()
    }
}
