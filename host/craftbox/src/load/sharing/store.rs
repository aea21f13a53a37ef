//! Where a client keeps the mods that servers have sent.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::sync::net::pieces::TransferError;
use crate::value::{ModDigest, printable};

/// The mods that servers have sent, each under its digest, so that none is fetched twice. Clones are the same store.
///
/// Nothing in it is trusted: each zip is checked again whenever it is used. Nothing is deleted to make room, and any file
/// may be deleted while no download is under way.
#[derive(Clone)]
pub struct ModStore(Shelf);

type InMemory = Mutex<BTreeMap<String, Vec<u8>>>;

#[derive(Clone)]
enum Shelf {
    Folder(PathBuf),
    Memory(Arc<InMemory>),
}

/// No name comes from a server's text, so none can lead out of the store.
#[derive(Clone, Copy)]
pub(super) enum Name {
    Whole(ModDigest),
    /// The start of the zip that has this hash.
    Part([u8; 32]),
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Whole(digest) => write!(f, "{digest}.zip"),
            Self::Part(hash) => write!(f, "{}.part", blake3::Hash::from(hash)),
        }
    }
}

fn locked(files: &InMemory) -> MutexGuard<'_, BTreeMap<String, Vec<u8>>> {
    files.lock().unwrap_or_else(PoisonError::into_inner)
}

impl ModStore {
    /// A store in a folder, which is made when something is first put in it.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self(Shelf::Folder(folder.into()))
    }

    /// A store that lasts as long as any clone of it, and touches no file.
    pub fn in_memory() -> Self {
        Self(Shelf::Memory(Arc::default()))
    }

    fn failure(&self, error: io::Error) -> TransferError {
        TransferError::Local(printable(&format!("cannot write to {self:?}: {error}")).into())
    }

    /// 0 if it is not there.
    pub(super) fn size(&self, name: Name) -> u64 {
        match &self.0 {
            Shelf::Folder(folder) => fs::metadata(folder.join(name.to_string())).map_or(0, |metadata| metadata.len()),
            Shelf::Memory(files) => locked(files).get(&name.to_string()).map_or(0, |bytes| bytes.len() as u64),
        }
    }

    /// Up to `most` bytes of it. What cannot be read is as good as not there.
    pub(super) fn read(&self, name: Name, most: u64) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        match &self.0 {
            Shelf::Folder(folder) => File::open(folder.join(name.to_string())).ok()?.take(most).read_to_end(&mut bytes),
            Shelf::Memory(files) => locked(files).get(&name.to_string())?.as_slice().take(most).read_to_end(&mut bytes),
        }
        .ok()?;
        Some(bytes)
    }

    /// At an offset and not at the end, so that two clients which fetch the same zip at once do not spoil it.
    pub(super) fn write_at(&self, name: Name, offset: u64, bytes: &[u8]) -> Result<(), TransferError> {
        let write =
            |file: &mut dyn SeekAndWrite| file.seek(SeekFrom::Start(offset)).and_then(|_| file.write_all(bytes));
        match &self.0 {
            Shelf::Folder(folder) => fs::create_dir_all(folder).and_then(|()| {
                write(
                    &mut OpenOptions::new()
                        .write(true)
                        .create(true)
                        .truncate(false)
                        .open(folder.join(name.to_string()))?,
                )
            }),
            Shelf::Memory(files) => write(&mut io::Cursor::new(locked(files).entry(name.to_string()).or_default())),
        }
        .map_err(|error| self.failure(error))
    }

    pub(super) fn rename(&self, from: Name, to: Name) -> Result<(), TransferError> {
        match &self.0 {
            Shelf::Folder(folder) => match fs::rename(folder.join(from.to_string()), folder.join(to.to_string())) {
                // Another client has got there first.
                Err(_) if self.size(to) > 0 => Ok(()),
                renamed => renamed.map_err(|error| self.failure(error)),
            },
            Shelf::Memory(files) => {
                let mut files = locked(files);
                let moved = files.remove(&from.to_string());
                files.extend(moved.map(|bytes| (to.to_string(), bytes)));
                Ok(())
            }
        }
    }

    /// What cannot be removed is refused again when it is next read.
    pub(super) fn remove(&self, name: Name) {
        match &self.0 {
            Shelf::Folder(folder) => drop(fs::remove_file(folder.join(name.to_string()))),
            Shelf::Memory(files) => drop(locked(files).remove(&name.to_string())),
        }
    }
}

trait SeekAndWrite: Seek + Write {}
impl<T: Seek + Write> SeekAndWrite for T {}

impl fmt::Debug for ModStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Shelf::Folder(folder) => write!(f, "the store of mods in {}", folder.display()),
            Shelf::Memory(_) => f.write_str("a store of mods in memory"),
        }
    }
}
