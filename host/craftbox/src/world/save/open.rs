//! Opening a save, and looking into one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::super::World;
use super::error::{FailedOpen, SaveError, SaveProblem};
use super::file::SaveFile;
use super::pending::SharedFile;
use super::reconcile::reconcile;
use super::records::Contents;
use super::report::{OpenedWorld, SaveInfo, SaveReport};
use crate::Runtime;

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

/// Reads a save without holding it.
fn peek(path: &Path) -> Result<Contents, SaveProblem> {
    Contents::read(&mut SaveFile::open(path, false)?)
}

fn read(
    runtime: &mut Runtime,
    path: &Path,
    on_missing: OnMissing,
) -> Result<(SaveFile, Contents, SaveReport, Option<PathBuf>), SaveProblem> {
    let mut file = SaveFile::open(path, true)?;
    let mut contents = Contents::read(&mut file)?;
    let report = reconcile(runtime, &mut contents)?;
    let backup = match on_missing {
        _ if report.missing().is_empty() => None,
        OnMissing::Keep => None,
        OnMissing::Refuse => return Err(SaveProblem::Missing(Box::new(report))),
        OnMissing::Purge => Some(file.back_up()?),
    };
    Ok((file, contents, report, backup))
}

impl World {
    /// Opens a save with the runtime's mods, whichever it was written with, and holds the file
    /// until the world is dropped. Nothing is written to it before [`save`](Self::save).
    pub fn open(runtime: Runtime, path: impl AsRef<Path>, on_missing: OnMissing) -> Result<OpenedWorld, SaveError> {
        Self::try_open(runtime, path, on_missing).map_err(|failed| failed.error)
    }

    /// The same, but a failure gives the runtime back, so that the mods need not be loaded again.
    pub fn try_open(
        mut runtime: Runtime,
        path: impl AsRef<Path>,
        on_missing: OnMissing,
    ) -> Result<OpenedWorld, Box<FailedOpen>> {
        let fail = |problem: SaveProblem, runtime| Box::new(FailedOpen { error: problem.at(path.as_ref()), runtime });
        let (file, contents, report, backup) = match read(&mut runtime, path.as_ref(), on_missing) {
            Ok(found) => found,
            Err(problem) => return Err(fail(problem, runtime)),
        };
        let mut world = Self::unreconciled(runtime, 0);
        if let Err(problem) = world.take_contents(contents, &report) {
            return Err(fail(problem, world.runtime));
        }
        world.file = Some(Arc::new(SharedFile::new(file)));
        if backup.is_some()
            && let Err(problem) = world.with_all_loaded(Self::purge)
        {
            return Err(fail(problem, world.runtime));
        }
        Ok(OpenedWorld { world, report, backup })
    }

    /// The report that opening the save would give, migrations tried, with nothing kept or written.
    pub fn check_save(runtime: &mut Runtime, path: impl AsRef<Path>) -> Result<SaveReport, SaveError> {
        peek(path.as_ref())
            .and_then(|mut contents| reconcile(runtime, &mut contents))
            .map_err(|problem| problem.at(path.as_ref()))
    }

    /// Reads a save without any mods.
    pub fn inspect_save(path: impl AsRef<Path>) -> Result<SaveInfo, SaveError> {
        let contents = peek(path.as_ref()).map_err(|problem| problem.at(path.as_ref()))?;
        let (blocks, stacks) = (contents.blocks.len(), contents.stacks().count());
        Ok(SaveInfo {
            format: contents.format,
            mods: contents.header.mods,
            lock: contents.lock,
            tables: contents.tables,
            state: contents.state,
            blocks,
            stacks,
        })
    }
}
