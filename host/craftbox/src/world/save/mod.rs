//! A world in one SQLite file.

mod file;
mod records;
mod report;
mod restore;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(super) use file::SaveFile;
use file::Write;
use records::{Contents, Header, Slots, StoredBlock};
pub use report::{EntryReport, OpenedWorld, SaveInfo, SaveReport};

use super::{Position, World};
use crate::{Runtime, RuntimeError, SaveTables, Stack, TableError, printable};

/// What to do with a save that has things of mods that are not loaded.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnMissing {
    /// Keep them, inert. They return whole with their mod.
    #[default]
    Keep,
    /// Do not open the save.
    Refuse,
    /// Copy the save to `NAME.backup-N`, and then delete them, blocks with all that they hold.
    Purge,
}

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
    /// It was to be [refused](OnMissing::Refuse) if anything is missing, and something is.
    #[error("it needs mods or entries that are not loaded, of: {}", printable(&.0.missing().into_iter().collect::<Vec<_>>().join(", ")))]
    Missing(Box<SaveReport>),
    /// It has no integer left for a new entry.
    #[error(transparent)]
    Table(#[from] TableError),
    /// A mod failed to migrate its storage.
    #[error(transparent)]
    Runtime(#[from] RuntimeError),
}

/// Brings a save's tables and state up to date, in memory.
fn reconcile(runtime: &mut Runtime, contents: &mut Contents) -> Result<SaveReport, SaveProblem> {
    let before = contents.tables.clone();
    let changes = contents.tables.reconcile(runtime.catalog())?;
    let mut report = SaveReport::new(contents, &before, changes, runtime.catalog());
    report.migrations = runtime.reconcile(&mut contents.state)?;
    Ok(report)
}

fn entry_count(tables: &SaveTables) -> usize {
    tables.tables().iter().map(|table| table.entries().len()).sum()
}

/// Reads a save without holding it.
fn peek(path: &Path) -> Result<Contents, SaveProblem> {
    Contents::decode(SaveFile::open(path, false)?.read()?)
}

impl World {
    /// Opens a save with the runtime's mods, whichever it was written with, and holds the file
    /// until the world is dropped. Nothing is written to it before [`save`](Self::save).
    pub fn open(runtime: Runtime, path: impl AsRef<Path>, on_missing: OnMissing) -> Result<OpenedWorld, SaveError> {
        Self::open_file(runtime, path.as_ref(), on_missing).map_err(|problem| problem.at(path.as_ref()))
    }

    fn open_file(mut runtime: Runtime, path: &Path, on_missing: OnMissing) -> Result<OpenedWorld, SaveProblem> {
        let mut file = SaveFile::open(path, true)?;
        let mut contents = Contents::decode(file.read()?)?;
        let report = reconcile(&mut runtime, &mut contents)?;
        let backup = match on_missing {
            _ if report.missing().is_empty() => None,
            OnMissing::Keep => None,
            OnMissing::Refuse => return Err(SaveProblem::Missing(Box::new(report))),
            OnMissing::Purge => Some(file.back_up()?),
        };
        let mut world = Self::assemble(runtime, contents, &report)?;
        if backup.is_some() {
            world.purge();
        }
        world.file = Some(file);
        Ok(OpenedWorld { world, report, backup })
    }

    /// The report that opening the save would give, migrations tried, with nothing kept or written.
    pub fn check_save(runtime: &mut Runtime, path: impl AsRef<Path>) -> Result<SaveReport, SaveError> {
        peek(path.as_ref())
            .and_then(|mut contents| reconcile(runtime, &mut contents))
            .map_err(|problem| problem.at(path.as_ref()))
    }

    /// Goes on with other mods: a hot swap. Load `runtime` as the present one was, with whatever
    /// has changed.
    ///
    /// Blocks, inventories, jobs and storage carry over as if the world were saved and reopened,
    /// but nothing is written. If it fails, the old mods go on running. Stacks and ids taken from
    /// the old [`catalog`](Self::catalog) mean nothing afterwards.
    pub fn swap(&mut self, mut runtime: Runtime) -> Result<SaveReport, SaveProblem> {
        let positions: Vec<_> = self.blocks().map(|block| block.position).collect();
        let blocks = positions
            .into_iter()
            .filter_map(|position| self.stored_block(position).transpose())
            .collect::<Result<_, _>>()?;
        let inventories = self
            .inventories
            .clone()
            .into_iter()
            .map(|(id, slots)| Ok((id, self.pack(&slots)?)))
            .collect::<Result<_, TableError>>()?;
        let mut contents = Contents {
            header: self.header(),
            tables: self.tables.clone(),
            state: self.state.clone(),
            blocks,
            inventories,
        };
        let report = reconcile(&mut runtime, &mut contents)?;
        runtime.inherit(&self.runtime);

        let old = std::mem::replace(self, Self::assemble(runtime, contents, &report)?);
        self.blocks.changed = old
            .blocks
            .changed
            .map(|unsaved| unsaved.into_iter().chain(self.blocks.changed.take().unwrap_or_default()).collect());
        (self.changed_inventories, self.file) = (old.changed_inventories, old.file);
        Ok(report)
    }

    /// Reads a save without any mods.
    pub fn inspect_save(path: impl AsRef<Path>) -> Result<SaveInfo, SaveError> {
        let contents = peek(path.as_ref()).map_err(|problem| problem.at(path.as_ref()))?;
        let (blocks, stacks) = (contents.blocks.len(), contents.stacks().count());
        Ok(SaveInfo {
            format: file::FORMAT,
            mods: contents.header.mods,
            tables: contents.tables,
            state: contents.state,
            blocks,
            stacks,
        })
    }

    /// The integers that this world is saved with, and that it sends to peers.
    pub fn tables(&self) -> &SaveTables {
        &self.tables
    }

    /// Writes the whole world to a new file, which is its save from then on.
    pub fn save_as(&mut self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        let (positions, holders) =
            (self.blocks().map(|block| block.position).collect(), self.inventories.keys().copied().collect());
        let state = self.state.records().into_iter().map(|(name, bytes)| (name, Some(bytes)));
        let records =
            self.records(positions, holders, true).map(|own| own.into_iter().chain(records::state(state)).collect());
        self.file = Some(
            records
                .and_then(|records| Ok(SaveFile::create(path.as_ref(), records)?))
                .map_err(|problem| problem.at(path.as_ref()))?,
        );
        self.mark_saved();
        Ok(())
    }

    /// Writes what has changed, in one transaction: if this fails or the process dies, the file
    /// holds the world as last saved, and saving can be tried again.
    pub fn save(&mut self) -> Result<(), SaveError> {
        let records =
            self.records(self.blocks.changed.clone().unwrap_or_default(), self.changed_inventories.clone(), false);
        let file = self.file.as_mut().ok_or_else(|| SaveProblem::NoFile.at(Path::new("")))?;
        let written = records
            .and_then(|own| Ok(file.write(own.into_iter().chain(records::state(self.state.changes())).collect())?));
        written.map_err(|problem| problem.at(&file.path))?;
        self.mark_saved();
        Ok(())
    }

    fn mark_saved(&mut self) {
        self.state.mark_saved();
        self.blocks.changed = Some(BTreeSet::new());
        self.changed_inventories.clear();
        self.saved_entries = Some(entry_count(&self.tables));
    }

    fn header(&self) -> Header {
        // A server is not missing anything without the client-only ones.
        let loaded = self
            .catalog()
            .mods()
            .iter()
            .filter(|info| info.side() != crate::Side::Client)
            .map(|info| (info.id().into(), info.version().into()));
        Header {
            next_number: self.blocks.next_number,
            mods: self.absent_mods.clone().into_iter().chain(loaded).collect(),
        }
    }

    fn pack(&mut self, slots: &[Option<Stack>]) -> Result<Slots, TableError> {
        self.tables.pack_slots(self.runtime.catalog(), slots)
    }

    fn stored_block(&mut self, position: Position) -> Result<Option<StoredBlock>, SaveProblem> {
        let Some(placed) = self.block(position).cloned() else { return Ok(None) };
        let block = self.tables.table("block")?.integer(placed.id.as_str());
        Ok(Some(StoredBlock {
            position,
            block: block.ok_or_else(|| SaveProblem::Damaged(format!("its table lacks the block `{}`", placed.id)))?,
            grid: placed.grid.0,
            ownership: placed.ownership,
            slots: self.pack(&placed.slots)?,
            data: placed.data,
            machine: placed.machine,
            width: placed.layout.width as u32,
            inputs: placed.layout.inputs as u32,
            outputs: placed.layout.outputs as u32,
        }))
    }

    /// The world's own records, without the state's.
    fn records(
        &mut self,
        positions: BTreeSet<Position>,
        holders: BTreeSet<crate::IdentityId>,
        is_new_file: bool,
    ) -> Result<Vec<Write>, SaveProblem> {
        let mut all = vec![records::header(&self.header())?];
        for position in positions {
            all.push(records::block(position, self.stored_block(position)?.as_ref())?);
        }
        for id in holders {
            let slots = self.inventories.get(&id).cloned().unwrap_or_default();
            all.push(records::inventory(id, self.pack(&slots)?)?);
        }
        // Between saves the tables can only grow.
        if is_new_file || self.saved_entries != Some(entry_count(&self.tables)) {
            all.push(records::tables(&self.tables)?);
        }
        Ok(all)
    }
}
