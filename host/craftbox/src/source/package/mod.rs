//! Packages: where mods come from, and our own file formats.

mod conditions;
pub(crate) mod content;
mod edit_table;
mod entry_table;
mod files;
pub(crate) mod manifest;
mod recipe_table;
mod toml_reader;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::io::{BufReader, Cursor};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cap_std::fs::Dir;
pub(crate) use files::{FileError, Files, tidy_path};

use crate::value::{Limits, Report, quoted};

pub(crate) const MANIFEST: &str = "mod.toml";
pub(crate) const CONTENT: &str = "content.toml";
/// How many wrapping folders to look through, as zipping and unzipping leave them.
const MAX_WRAPPERS: usize = 2;

#[derive(Clone)]
enum Source {
    Path(PathBuf),
    Zip(String, Arc<Cow<'static, [u8]>>),
    Memory(String, Arc<BTreeMap<String, Vec<u8>>>),
}

/// A mod or a Minecraft data pack, as a folder, zip or jar; or a folder or zip of several.
///
/// Any path converts into one. Nothing is read before the load.
#[derive(Clone)]
pub struct Package(Source);

impl Package {
    /// A zip in memory, such as one from `include_bytes!`. `name` stands in for its file name.
    pub fn from_zip(name: &str, bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        Self(Source::Zip(name.into(), Arc::new(bytes.into())))
    }

    /// Files in memory, as paths and contents. `name` stands in for their folder's name.
    pub fn from_files(name: &str, files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>) -> Self {
        let files = files.into_iter().map(|(path, contents)| (path.into(), contents.into())).collect();
        Self(Source::Memory(name.into(), Arc::new(files)))
    }

    /// A package with only an id and a version, for a game that [defines](crate::Loader::define)
    /// its content in Rust.
    pub fn empty(id: &str, version: &str) -> Self {
        let (id_text, version) = (toml::Value::from(id), toml::Value::from(version));
        Self::from_files(id, [(MANIFEST, format!("[mod]\nid = {id_text}\nversion = {version}\n"))])
    }

    /// Its path or name, quoted for a message.
    pub(crate) fn label(&self) -> String {
        match &self.0 {
            Source::Path(path) => quoted(&path.to_string_lossy()),
            Source::Zip(name, _) | Source::Memory(name, _) => quoted(name),
        }
    }

    /// The mods and data packs in it, in the order of their names.
    pub(crate) fn discover(&self, limits: &Limits, report: &mut Report) -> Vec<Found> {
        let mut search = Search { limits, report, found: Vec::new() };
        match &self.0 {
            Source::Path(path) => search.path(path, 0),
            Source::Zip(name, bytes) => {
                let reader = Box::new(Cursor::new(SharedBytes(bytes.clone())));
                search.archive(Files::zip(reader, name.clone(), limits), name, 0);
            }
            Source::Memory(name, files) => {
                search.archive(Ok(Files::memory(files.clone(), name.clone(), limits)), name, 0)
            }
        }
        search.found
    }
}

impl<P: AsRef<Path>> From<P> for Package {
    fn from(path: P) -> Self {
        Self(Source::Path(path.as_ref().into()))
    }
}

impl fmt::Debug for Package {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Source::Path(path) => f.debug_tuple("Package").field(path).finish(),
            Source::Zip(name, _) | Source::Memory(name, _) => f.debug_tuple("Package").field(name).finish(),
        }
    }
}

struct SharedBytes(Arc<Cow<'static, [u8]>>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

pub(crate) struct Found {
    pub files: Files,
    /// The folder's or file's name, without `.zip` or `.jar`.
    pub name: String,
    pub is_data_pack: bool,
}

fn archive_stem(name: &str) -> Option<&str> {
    let (stem, extension) = name.rsplit_once('.')?;
    ["zip", "jar"].iter().any(|known| extension.eq_ignore_ascii_case(known)).then_some(stem)
}

struct Search<'a> {
    limits: &'a Limits,
    report: &'a mut Report,
    found: Vec<Found>,
}

impl Search<'_> {
    /// Takes `files` if they are one package, or are meant to be.
    fn take(&mut self, files: &Files, name: &str) -> bool {
        let is_mod = files.has(MANIFEST);
        // A jar has no pack.mcmeta of its own.
        let has_data = || files.children("data").is_ok_and(|data| data.values().any(|&is_folder| is_folder));
        if is_mod || files.has("pack.mcmeta") || has_data() && !files.has("data/mod.toml") {
            self.found.push(Found { files: files.clone(), name: name.into(), is_data_pack: !is_mod });
            return true;
        }
        let is_part_of_mod = |name: &String| {
            let name = name.to_ascii_lowercase();
            name.starts_with(MANIFEST) || name == CONTENT || name.ends_with(".wasm")
        };
        let stray = files.children("").unwrap_or_default().into_keys().find(is_part_of_mod);
        if let Some(stray) = &stray {
            let message = format!("{} has {} but no `{MANIFEST}`", quoted(&files.label), quoted(stray));
            self.report.error("not-a-package", message).remedy("add a `mod.toml` with `[mod]`, `id` and `version`");
        }
        stray.is_some()
    }

    fn progress(&self) -> usize {
        self.found.len() + self.report.diagnostics.len()
    }

    fn nothing_in(&mut self, label: &str, is_error: bool) {
        let message = format!("there is no mod or data pack in {}", quoted(label));
        if is_error {
            self.report.error("not-a-package", message)
        } else {
            self.report.warning("not-a-package", message)
        }
        .remedy("a mod has a `mod.toml` at its top, and a data pack has a `pack.mcmeta`");
    }

    /// Down to a package, links are the user's own and are followed.
    fn path(&mut self, path: &Path, depth: usize) {
        let label = path.display().to_string();
        let full = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let name = full.file_name().unwrap_or_default().to_string_lossy();
        let result = std::fs::metadata(path).map_err(FileError::from).and_then(|metadata| {
            if metadata.is_dir() {
                return self.folder(path, &name, depth);
            }
            if !metadata.is_file() {
                return Err(FileError::NotPlain);
            }
            if name == MANIFEST || name == CONTENT || name.ends_with(".wasm") {
                let message = format!("{} is one file of a mod", quoted(&label));
                self.report.error("not-a-package", message).remedy("give the mod's folder");
                return Ok(());
            }
            let reader = Box::new(BufReader::new(std::fs::File::open(path)?));
            self.archive(Files::zip(reader, label.clone(), self.limits), &label, depth);
            Ok(())
        });
        result.unwrap_or_else(|error| _ = error.report(&label, self.report));
    }

    fn folder(&mut self, path: &Path, name: &str, depth: usize) -> Result<(), FileError> {
        let label = path.display().to_string().trim_end_matches('/').to_owned();
        let files = Files::folder(Dir::open_ambient_dir(path, cap_std::ambient_authority())?, label, self.limits);
        if self.take(&files, name) || depth == MAX_WRAPPERS {
            return Ok(());
        }
        let (before, children) = (self.progress(), files.children("")?);
        for (child, &is_folder) in &children {
            let child_path = path.join(child);
            // Below the folder that the user named, a link may be a stranger's.
            let may_follow = depth == 0 || !child_path.is_symlink();
            if may_follow && (is_folder || child_path.is_dir() || archive_stem(child).is_some()) {
                self.path(&child_path, depth + 1);
            }
        }
        if self.progress() == before && (depth > 0 || !children.is_empty()) {
            self.nothing_in(&files.label, false);
        }
        Ok(())
    }

    fn archive(&mut self, files: Result<Files, FileError>, label: &str, depth: usize) {
        let files = match files {
            Ok(files) => files,
            Err(error) => {
                error.report(label, self.report);
                return;
            }
        };
        let file_name = Path::new(label).file_name().unwrap_or_default().to_string_lossy();
        let name = archive_stem(&file_name).unwrap_or(&file_name);
        let (before, first) = (self.progress(), self.found.len());
        self.inside_archive(&files, name, 0);
        if let [only] = &mut self.found[first..] {
            only.name = name.into();
        }
        if self.progress() == before {
            self.nothing_in(label, depth == 0);
        }
    }

    fn inside_archive(&mut self, files: &Files, name: &str, depth: usize) {
        if self.take(files, name) || depth == MAX_WRAPPERS {
            return;
        }
        for (child, is_folder) in files.children("").unwrap_or_default() {
            if is_folder {
                self.inside_archive(&files.inside(&child), &child, depth + 1);
            } else if archive_stem(&child).is_some() {
                let message =
                    format!("{} holds the archive {}, which is not opened", quoted(&files.label), quoted(&child));
                self.report.warning("not-a-package", message).remedy("unpack the outer archive");
            }
        }
    }
}
