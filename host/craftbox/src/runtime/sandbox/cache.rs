//! Compiled components on disk. An entry is a checksum, then wasmtime's own serialization.

use std::fs::{self, DirBuilder};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use wasmtime::Engine;
use wasmtime::component::Component;

const EXTENSION: &str = "compiled";
/// Past this, the oldest entries go.
const MAX_BYTES: u64 = 2 << 30;

pub(super) struct Cache {
    folder: PathBuf,
    /// Of our version, which decides what is refused; wasmtime's, its settings and the processor.
    engine_hash: u64,
}

impl Cache {
    pub fn open_or_warn(folder: &Path, engine: &Engine) -> Option<Self> {
        let warn = |error| tracing::warn!("not using the compile cache in {}: {error}", folder.display());
        Self::open(folder, engine).map_err(warn).ok()
    }

    fn open(folder: &Path, engine: &Engine) -> io::Result<Self> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            // What is in here runs as native code. A file of our own making tells who we are.
            let (metadata, ours) = (fs::metadata(folder)?, tempfile::tempfile_in(folder)?.metadata()?);
            if metadata.mode() & 0o022 != 0 || metadata.uid() != ours.uid() {
                return Err(io::Error::other("other users can write to it"));
            }
        }
        let mut hasher = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), engine.precompile_compatibility_hash()).hash(&mut hasher);
        Ok(Self { folder: folder.into(), engine_hash: hasher.finish() })
    }

    /// `source` is a digest of the component. A cache that cannot be read or written only costs time.
    pub fn get_or_compile<E>(
        &self,
        engine: &Engine,
        source: &[u8],
        compile: impl FnOnce() -> Result<Component, E>,
    ) -> Result<Component, E> {
        let key = blake3::Hasher::new().update(&self.engine_hash.to_le_bytes()).update(source).finalize();
        let path = self.folder.join(format!("{key}.{EXTENSION}"));
        if let Some(component) = read(engine, &path, &key) {
            return Ok(component);
        }
        let component = compile()?;
        if let Err(error) =
            component.serialize().map_err(io::Error::other).and_then(|code| self.write(&path, &key, &code))
        {
            tracing::warn!("cannot write to the compile cache in {}: {error}", self.folder.display());
        }
        Ok(component)
    }

    /// By renaming, so that another process sees all of an entry or none.
    fn write(&self, path: &Path, key: &blake3::Hash, code: &[u8]) -> io::Result<()> {
        let mut file = tempfile::Builder::new().suffix(&format!(".{EXTENSION}")).tempfile_in(&self.folder)?;
        file.write_all(blake3::keyed_hash(key.as_bytes(), code).as_bytes())?;
        file.write_all(code)?;
        match file.persist(path) {
            // Windows cannot replace a file that is open. Another load has just written the same entry, and is reading it.
            Err(failed) if failed.error.kind() == io::ErrorKind::PermissionDenied && path.is_file() => Ok(()),
            Err(failed) => Err(failed.error),
            Ok(_) => self.trim(),
        }
    }

    fn trim(&self) -> io::Result<()> {
        let entries = fs::read_dir(&self.folder)?.flatten().map(|entry| entry.path());
        let entries = entries.filter(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
        let mut entries: Vec<_> = entries.filter_map(|path| Some((fs::metadata(&path).ok()?, path))).collect();
        entries.sort_by_key(|(metadata, _)| std::cmp::Reverse(metadata.modified().ok()));
        let mut total = 0;
        for (metadata, path) in entries {
            total += metadata.len();
            if total > MAX_BYTES {
                // Another process may have got there first.
                fs::remove_file(path).ok();
            }
        }
        Ok(())
    }
}

#[allow(unsafe_code, reason = "wasmtime cannot check native code, so loading it is unsafe")]
fn read(engine: &Engine, path: &Path, key: &blake3::Hash) -> Option<Component> {
    let entry = fs::read(path).ok()?;
    let (checksum, code) = entry.split_first_chunk::<32>()?;
    if blake3::keyed_hash(key.as_bytes(), code) != *checksum {
        return None;
    }
    // SAFETY: only this user can write to the folder, and the checksum shows that these are the
    // bytes that `Component::serialize` gave for this source and engine. They are our own copy, so
    // they cannot change after the check.
    unsafe { Component::deserialize(engine, code) }.ok()
}
