//! One view of a package's files, whether in a folder, a zip or memory. No path leads out of it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Read, Seek};
use std::ops::Bound;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;

use super::folder::{Dir, Metadata};
use crate::value::{Diagnostic, Limits, Report, SourceFile, quoted};

#[derive(Debug, thiserror::Error)]
pub(crate) enum FileError {
    #[error("there is no such file in the package")]
    Missing,
    #[error("it is a link or a special file, and only plain files are read")]
    NotPlain,
    #[error("it is over the limit `{0}`, which is {1}")]
    Limit(&'static str, u64),
    #[error("it is not UTF-8 text")]
    NotText,
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it is not a readable zip: {0}")]
    Zip(#[from] zip::result::ZipError),
}

impl FileError {
    pub fn report<'r>(&self, what: &str, report: &'r mut Report) -> &'r mut Diagnostic {
        let (code, remedy) = self.code_and_remedy();
        report.error(code, format!("cannot read {}: {self}", quoted(what))).remedy(remedy)
    }

    /// Whether the package as a whole is too large, so that there is no use in reading on.
    pub fn is_about_package(&self) -> bool {
        matches!(self, Self::Limit(name, _) if name.starts_with("package_"))
    }

    pub fn code_and_remedy(&self) -> (&'static str, &'static str) {
        match self {
            Self::Limit(..) => ("limit-exceeded", "make it smaller, or have the game raise the limit"),
            Self::NotText => ("unreadable", "save it as UTF-8"),
            Self::Missing => ("unreadable", "check the name; a component has to be built first"),
            Self::NotPlain => ("unreadable", "put the file itself in the package"),
            Self::Io(_) | Self::Zip(_) => ("unreadable", "check the path, and that the file is whole and may be read"),
        }
    }
}

pub(crate) trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

enum Backing {
    Folder(Dir),
    Zip(Arc<Mutex<ZipArchive<Box<dyn Seekable>>>>, BTreeMap<String, usize>),
    Memory(Arc<BTreeMap<String, Vec<u8>>>),
}

#[derive(Clone)]
pub(crate) struct Files {
    backing: Arc<Backing>,
    /// Empty, or a folder and a slash.
    root: String,
    /// How users know the package, for messages.
    pub label: String,
    limits: Arc<Limits>,
    /// A zip's entry that is left out because its path is absolute or climbs.
    pub escaping_entry: Option<String>,
    spent: Arc<Spent>,
    /// It is a zip in memory, which nobody can change while it is being read.
    is_fixed: bool,
}

/// A zip's bytes, which the game may have built into its program.
#[derive(Clone)]
pub(crate) struct SharedBytes(pub Arc<Cow<'static, [u8]>>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl From<Vec<u8>> for SharedBytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Arc::new(bytes.into()))
    }
}

/// What a package and the zips inside it have cost. A zip's own figures may lie, and a folder has none.
#[derive(Default)]
struct Spent {
    bytes: AtomicU64,
    nested_files: AtomicU64,
}

/// What operating systems leave in folders and zips.
pub(crate) fn is_litter(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}

/// The path with plain slashes, unless it is absolute or climbs.
pub(crate) fn tidy_path(path: &str) -> Option<String> {
    let parts: Vec<_> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let escapes = path.starts_with(['/', '\\']) || parts.iter().any(|part| *part == ".." || part.contains([':', '\0']));
    (!escapes).then(|| parts.join("/"))
}

fn within(amount: u64, name: &'static str, limit: u64) -> Result<(), FileError> {
    if amount <= limit { Ok(()) } else { Err(FileError::Limit(name, limit)) }
}

fn below<'a, T>(names: &'a BTreeMap<String, T>, folder: &'a str) -> impl Iterator<Item = &'a str> {
    let from_folder = names.range::<str, _>((Bound::Included(folder), Bound::Unbounded));
    from_folder.map_while(move |(name, _)| name.strip_prefix(folder))
}

impl Files {
    fn new(backing: Backing, label: String, limits: &Limits) -> Self {
        let limits = Arc::new(limits.clone());
        Self {
            backing: Arc::new(backing),
            root: String::new(),
            label,
            limits,
            escaping_entry: None,
            spent: Arc::default(),
            is_fixed: false,
        }
    }

    pub fn folder(folder: Dir, label: String, limits: &Limits) -> Self {
        Self::new(Backing::Folder(folder), label, limits)
    }

    pub fn memory(files: Arc<BTreeMap<String, Vec<u8>>>, label: String, limits: &Limits) -> Self {
        Self::new(Backing::Memory(files), label, limits)
    }

    pub fn zip(mut reader: Box<dyn Seekable>, label: String, limits: &Limits) -> Result<Self, FileError> {
        within(reader.seek(io::SeekFrom::End(0))?, "package_bytes", limits.package_bytes)?;
        let archive = ZipArchive::new(reader)?;
        within(archive.len() as u64, "package_files", limits.package_files)?;
        let (mut names, mut unpacked, mut escaping_entry) = (BTreeMap::new(), 0u64, None);
        for number in 0..archive.len() {
            let entry = archive.by_index_data(number)?;
            unpacked = unpacked.saturating_add(entry.size());
            within(unpacked, "package_bytes", limits.package_bytes)?;
            let written = entry.name()?;
            let Some(name) = tidy_path(&written) else {
                escaping_entry.get_or_insert_with(|| written.to_string());
                continue;
            };
            if !entry.is_dir() && !entry.is_symlink() {
                within(name.matches('/').count() as u64, "package_depth", limits.package_depth)?;
                names.insert(name, number);
            }
        }
        Ok(Self { escaping_entry, ..Self::new(Backing::Zip(Arc::new(Mutex::new(archive)), names), label, limits) })
    }

    pub fn zip_in_memory(bytes: SharedBytes, label: String, limits: &Limits) -> Result<Self, FileError> {
        Ok(Self { is_fixed: true, ..Self::zip(Box::new(io::Cursor::new(bytes)), label, limits)? })
    }

    /// For another load, which has all of the limits to spend.
    pub fn afresh(&self) -> Self {
        Self { spent: Arc::default(), ..self.clone() }
    }

    /// Reads each of `paths` in turn, up to the size of a package in all.
    pub fn read_each(&self, paths: &[String], mut take: impl FnMut(&str, Vec<u8>)) -> Result<(), FileError> {
        let (limit, mut total) = (self.limits.package_bytes, 0);
        for path in paths {
            let bytes = self.read(path, "package_bytes", limit)?;
            total += bytes.len() as u64;
            within(total, "package_bytes", limit)?;
            take(path, bytes);
        }
        Ok(())
    }

    /// These files alone, as they are now. Whatever happens to the folder or the zip afterwards changes nothing.
    pub fn sealed(&self, paths: &[String]) -> Result<Self, FileError> {
        let backing = match &*self.backing {
            Backing::Zip(archive, names) if self.is_fixed => {
                let entry = |path: &String| Some((path.clone(), *names.get(&format!("{}{path}", self.root))?));
                Backing::Zip(archive.clone(), paths.iter().filter_map(entry).collect())
            }
            _ => {
                let mut copies = BTreeMap::new();
                self.read_each(paths, |path, bytes| drop(copies.insert(path.to_owned(), bytes)))?;
                Backing::Memory(Arc::new(copies))
            }
        };
        Ok(Self { is_fixed: self.is_fixed, ..Self::new(backing, self.label.clone(), &self.limits) })
    }

    /// Whether it is a file that can be read, and not a link.
    pub fn is_plain(&self, path: &str) -> bool {
        match &*self.backing {
            Backing::Folder(folder) => {
                Self::metadata(folder, &format!("{}{path}", self.root)).is_ok_and(|metadata| metadata.is_file())
            }
            _ => self.has(path),
        }
    }

    /// A zip that is one of the files. It counts toward the limits of the outermost package.
    pub fn nested_zip(&self, path: &str) -> Result<Self, FileError> {
        let Limits { package_bytes, package_files, .. } = *self.limits;
        within(self.spent.nested_files.load(Ordering::Relaxed), "package_files", package_files)?;
        let bytes_left = package_bytes.saturating_sub(self.spent.bytes.load(Ordering::Relaxed));
        let bytes = self.read(path, "package_bytes", bytes_left).map_err(|error| match error {
            FileError::Limit("package_bytes", _) => FileError::Limit("package_bytes", package_bytes),
            error => error,
        })?;
        self.spent.bytes.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        let nested = Self::zip(Box::new(io::Cursor::new(bytes)), format!("{}/{path}", self.label), &self.limits)?;
        let count = if let Backing::Zip(_, names) = &*nested.backing { names.len() as u64 } else { 0 };
        within(self.spent.nested_files.fetch_add(count, Ordering::Relaxed) + count, "package_files", package_files)?;
        Ok(Self { spent: self.spent.clone(), ..nested })
    }

    /// The files below one folder, as a package of their own.
    pub fn inside(&self, folder: &str) -> Self {
        Self { root: format!("{}{folder}/", self.root), label: format!("{}/{folder}", self.label), ..self.clone() }
    }

    /// Checks each step of the path, because cap-std would follow a link that stays inside.
    fn metadata(folder: &Dir, path: &str) -> Result<Metadata, FileError> {
        let look = |path: &str| match folder.symlink_metadata(path) {
            Ok(metadata) if metadata.is_file() || metadata.is_dir() => Ok(metadata),
            Ok(_) => Err(FileError::NotPlain),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                Err(FileError::Missing)
            }
            Err(error) => Err(error.into()),
        };
        path.match_indices('/').try_for_each(|(end, _)| look(&path[..end]).map(drop))?;
        look(path)
    }

    /// Whether something other than a folder is there, readable or not.
    pub fn has(&self, path: &str) -> bool {
        let path = format!("{}{path}", self.root);
        match &*self.backing {
            Backing::Folder(folder) => folder.symlink_metadata(&path).is_ok_and(|metadata| !metadata.is_dir()),
            Backing::Zip(_, names) => names.contains_key(&path),
            Backing::Memory(files) => files.contains_key(&path),
        }
    }

    pub fn read(&self, path: &str, limit_name: &'static str, limit: u64) -> Result<Vec<u8>, FileError> {
        let path = format!("{}{}", self.root, tidy_path(path).ok_or(FileError::Missing)?);
        within(path.matches('/').count() as u64, "package_depth", self.limits.package_depth)?;
        let read_all = |size: u64, reader: &mut dyn Read| {
            within(size, limit_name, limit)?;
            let mut bytes = Vec::with_capacity(size as usize);
            if reader.take(size + 1).read_to_end(&mut bytes)? as u64 > size {
                return Err(io::Error::other("it is larger than the package says").into());
            }
            Ok(bytes)
        };
        match &*self.backing {
            Backing::Folder(folder) => match Self::metadata(folder, &path)? {
                metadata if metadata.is_file() => read_all(metadata.len(), &mut folder.open(&path)?),
                _ => Err(FileError::Missing),
            },
            Backing::Zip(archive, names) => {
                let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
                let mut file = archive.by_index(*names.get(&path).ok_or(FileError::Missing)?)?;
                // Deflate never grows its input by much; padding would be work that nothing counts.
                if file.compressed_size() > file.size().saturating_mul(2).saturating_add(1024) {
                    return Err(io::Error::other("its packed form is far larger than its contents").into());
                }
                read_all(file.size(), &mut file)
            }
            Backing::Memory(files) => {
                let bytes = files.get(&path).ok_or(FileError::Missing)?;
                read_all(bytes.len() as u64, &mut bytes.as_slice())
            }
        }
    }

    fn text_bytes(&self, path: &str, limits: &Limits) -> Result<Vec<u8>, FileError> {
        let total = self.limits.package_bytes;
        within(self.spent.bytes.load(Ordering::Relaxed), "package_bytes", total)?;
        let bytes = self.read(path, "text_file_bytes", limits.text_file_bytes.min(u32::MAX.into()))?;
        let size = bytes.len() as u64;
        within(self.spent.bytes.fetch_add(size, Ordering::Relaxed) + size, "package_bytes", total)?;
        Ok(bytes)
    }

    fn source_file(&self, path: &str, text: &str) -> Arc<SourceFile> {
        SourceFile::new(&format!("{}/{path}", self.label), text.trim_start_matches('\u{feff}').to_owned())
    }

    /// Reads a text file of our own formats, or reports why not.
    pub fn text(&self, path: &str, limits: &Limits, report: &mut Report) -> Option<Arc<SourceFile>> {
        let text = self.text_bytes(path, limits).and_then(|bytes| String::from_utf8(bytes).or(Err(FileError::NotText)));
        let text = text.map_err(|error| _ = error.report(&format!("{}/{path}", self.label), report)).ok()?;
        Some(self.source_file(path, &text))
    }

    /// Reads a text file as Java does: a byte that is not UTF-8 becomes U+FFFD.
    pub fn lossy_text(&self, path: &str, limits: &Limits) -> Result<Arc<SourceFile>, FileError> {
        Ok(self.source_file(path, &String::from_utf8_lossy(&self.text_bytes(path, limits)?)))
    }

    /// The names directly in `folder`, sorted, each with whether it is a folder.
    pub fn children(&self, folder: &str) -> Result<BTreeMap<String, bool>, FileError> {
        let path = format!("{}{folder}{}", self.root, if folder.is_empty() { "" } else { "/" });
        let first_step =
            |rest: &str| rest.split_once('/').map_or((rest.into(), false), |(name, _)| (name.into(), true));
        let mut children: BTreeMap<String, bool> = match &*self.backing {
            Backing::Zip(_, names) => below(names, &path).map(first_step).collect(),
            Backing::Memory(files) => below(files, &path).map(first_step).collect(),
            Backing::Folder(root) => {
                let path = if path.is_empty() { "." } else { path.trim_end_matches('/') };
                match Self::metadata(root, path) {
                    Ok(metadata) if metadata.is_dir() => {}
                    Ok(_) | Err(FileError::Missing) => return Ok(BTreeMap::new()),
                    Err(error) => return Err(error),
                }
                let mut children = BTreeMap::new();
                for entry in root.read_dir(path)? {
                    let entry = entry?;
                    children.insert(entry.file_name().to_string_lossy().into(), entry.file_type()?.is_dir());
                    within(children.len() as u64, "package_files", self.limits.package_files)?;
                }
                children
            }
        };
        children.retain(|name, _| !is_litter(name));
        Ok(children)
    }

    /// Every file below `folder`, sorted. `seen` counts toward the limit across several walks.
    pub fn walk(&self, folder: &str, seen: &mut u64) -> Result<Vec<String>, FileError> {
        let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
        while let Some(folder) = folders.pop() {
            within(folder.matches('/').count() as u64, "package_depth", self.limits.package_depth)?;
            for (name, is_folder) in self.children(&folder)? {
                *seen += 1;
                within(*seen, "package_files", self.limits.package_files)?;
                let path = if folder.is_empty() { name } else { format!("{folder}/{name}") };
                if is_folder { &mut folders } else { &mut files }.push(path);
            }
        }
        files.sort_unstable();
        Ok(files)
    }
}
