//! Packages: where mods come from, and our own file formats.

mod conditions;
pub(crate) mod content;
mod edit_table;
mod entry_table;
mod equipment_table;
mod files;
mod folder;
mod logistics_table;
pub(crate) mod manifest;
mod mapping_table;
mod recipe_table;
mod script;
#[cfg(feature = "runtime")]
pub(crate) mod script_content;
mod search;
mod signed;
mod toml_reader;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use files::{FileError, Files, SharedBytes, tidy_path};
#[cfg(feature = "runtime")]
pub(crate) use script::Scripts;
pub(crate) use script::{ScriptLanguage, script_paths};
pub(crate) use search::{FABRIC_METADATA, FORGE_METADATA, Found, JAR_LIST, QUILT_METADATA, is_data_pack};
use search::{Search, json_stem};
pub(crate) use signed::Keys;

use crate::value::{Limits, Report, quoted};

pub(crate) const MANIFEST: &str = "mod.toml";
pub(crate) const CONTENT: &str = "content.toml";

#[derive(Clone)]
enum Source {
    Path(PathBuf),
    /// With its signature, if it has one.
    Zip(String, SharedBytes, Option<String>),
    /// One mod that has been found and checked before.
    Opened(Box<Found>),
    Memory(String, Arc<BTreeMap<String, Vec<u8>>>),
}

/// A mod or a Minecraft data pack, as a folder, zip or jar; a folder or zip of several; or a `.json` file of
/// FactorioLab data.
///
/// Any path converts into one. Nothing is read before the load.
#[derive(Clone)]
pub struct Package(Source);

impl Package {
    /// A zip in memory, such as one from `include_bytes!`. `name` stands in for its file name.
    pub fn from_zip(name: &str, bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        Self(Source::Zip(name.into(), SharedBytes(Arc::new(bytes.into())), None))
    }

    /// The same, with the text of the zip's `.minisig` file. For a path, that file is found beside the zip.
    pub fn from_signed_zip(name: &str, bytes: impl Into<Cow<'static, [u8]>>, signature: &str) -> Self {
        Self(Source::Zip(name.into(), SharedBytes(Arc::new(bytes.into())), Some(signature.into())))
    }

    pub(crate) fn opened(found: Found) -> Self {
        Self(Source::Opened(Box::new(found)))
    }

    /// Files in memory, as paths and contents. `name` stands in for their folder's name.
    ///
    /// One file alone, called `name` with `.json` added, is FactorioLab data.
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
            Source::Zip(name, ..) | Source::Memory(name, _) => quoted(name),
            Source::Opened(found) => quoted(&found.files.label),
        }
    }

    /// The mods and data packs in it, in the order of their names.
    pub(crate) fn discover(&self, keys: &Keys, limits: &Limits, report: &mut Report) -> Vec<Found> {
        self.discover_mods(false, keys, limits, report)
    }

    /// The same. If the game `is_minecraft`, a damaged zip in a folder is taken for a data pack, and is skipped.
    pub(crate) fn discover_mods(
        &self,
        is_minecraft: bool,
        keys: &Keys,
        limits: &Limits,
        report: &mut Report,
    ) -> Vec<Found> {
        let mut search = Search { keys, limits, report, is_minecraft, found: Vec::new() };
        match &self.0 {
            Source::Path(path) => search.path(path, 0),
            Source::Zip(name, bytes, signature) => search.signed(bytes, signature.as_deref(), name, |search| {
                search.archive(Files::zip_in_memory(bytes.clone(), name.clone(), limits), name, 0);
            }),
            Source::Opened(found) => search.found.push(Found { files: found.files.afresh(), ..(**found).clone() }),
            Source::Memory(name, files) => match files.first_key_value() {
                Some((path, bytes)) if files.len() == 1 && json_stem(path) == Some(name) => {
                    let taken = search.take_factory_data(&bytes[..], path, name);
                    taken.unwrap_or_else(|error| _ = error.report(path, search.report));
                }
                _ => search.archive(Ok(Files::memory(files.clone(), name.clone(), limits)), name, 0),
            },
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
            Source::Zip(name, ..) | Source::Memory(name, _) => f.debug_tuple("Package").field(name).finish(),
            Source::Opened(found) => f.debug_tuple("Package").field(&found.name).finish(),
        }
    }
}
