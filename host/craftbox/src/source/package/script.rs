//! A mod's scripts. They are read once, so that every instance runs the same text.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{FileError, Files, MANIFEST, tidy_path};
use crate::value::{Limits, SourceFile, closest, quoted};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ScriptLanguage {
    Lua,
    JavaScript,
}

impl ScriptLanguage {
    pub fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "lua" => Some(Self::Lua),
            "js" | "mjs" => Some(Self::JavaScript),
            _ => None,
        }
    }

    /// The number that a script has for the first of some slots.
    #[cfg(feature = "runtime")]
    pub fn first_slot(self) -> u64 {
        match self {
            Self::Lua => 1,
            Self::JavaScript => 0,
        }
    }
}

#[cfg_attr(not(feature = "runtime"), allow(dead_code))]
pub(crate) struct ScriptFile {
    /// A Lua string may hold any bytes, so these need not be UTF-8.
    pub bytes: Vec<u8>,
    pub shown: Arc<SourceFile>,
}

#[cfg_attr(not(feature = "runtime"), allow(dead_code))]
pub(crate) struct Scripts {
    pub language: ScriptLanguage,
    pub main: String,
    /// A file that cannot be read is a mistake only if it is asked for.
    files: BTreeMap<String, Result<ScriptFile, String>>,
}

#[cfg_attr(not(feature = "runtime"), allow(dead_code))]
impl Scripts {
    /// Reads every file in `language`. Together they count as the mod's component.
    pub fn read(files: &Files, main: &str, language: ScriptLanguage, limits: &Limits) -> Result<Self, FileError> {
        let main = tidy_path(main).ok_or(FileError::Missing)?;
        let first = read_file(files, &main, limits)?;
        let mut total = first.bytes.len() as u64;
        let mut all = BTreeMap::from([(main.clone(), Ok(first))]);
        for path in script_paths(files, language, limits)?.into_iter().filter(|path| *path != main) {
            let file = read_file(files, &path, limits);
            total += match &file {
                Ok(file) => file.bytes.len() as u64,
                Err(FileError::Limit(name, limit)) => return Err(FileError::Limit(name, *limit)),
                Err(_) => 0,
            };
            if total > limits.component_bytes {
                return Err(FileError::Limit("component_bytes", limits.component_bytes));
            }
            all.insert(path, file.map_err(|error| error.to_string()));
        }
        Ok(Self { language, main, files: all })
    }

    pub fn get(&self, path: &str) -> Option<&ScriptFile> {
        self.files.get(path)?.as_ref().ok()
    }

    /// Why [`get`](Self::get) gives nothing.
    pub fn why_missing(&self, path: &str) -> String {
        /// A search for a spelling reads every name.
        const MAX_SEARCHED: usize = 200;
        if let Some(Err(cause)) = self.files.get(path) {
            return format!("cannot read {}: {cause}", quoted(path));
        }
        let spelling = closest(path, self.files.keys().take(MAX_SEARCHED).map(String::as_str));
        let spelling = spelling.map(|name| format!("; did you mean {}?", quoted(name)));
        format!("the mod has no script {}{}", quoted(path), spelling.unwrap_or_default())
    }

    pub fn fingerprint(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        let readable = self.files.iter().filter_map(|(path, file)| Some([path.as_bytes(), &file.as_ref().ok()?.bytes]));
        for part in readable.flatten().chain([self.main.as_bytes()]) {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
        }
        hasher.finalize()
    }
}

fn read_file(files: &Files, path: &str, limits: &Limits) -> Result<ScriptFile, FileError> {
    let saved = files.read(path, "component_bytes", limits.component_bytes)?;
    let is_utf16 = saved.starts_with(b"\xff\xfe") || saved.starts_with(b"\xfe\xff");
    if is_utf16 || saved.iter().take(2).any(|&byte| byte == 0) {
        return Err(FileError::NotText);
    }
    let saved = saved.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&saved);
    let plain = saved.iter().enumerate().filter_map(|(at, &byte)| match byte {
        b'\r' => (saved.get(at + 1) != Some(&b'\n')).then_some(b'\n'),
        _ => Some(byte),
    });
    let bytes: Vec<u8> = plain.collect();
    let shown = SourceFile::new(&format!("{}/{path}", files.label), String::from_utf8_lossy(&bytes).into());
    Ok(ScriptFile { bytes, shown })
}

/// Leaves out installed packages, and folders that are mods of their own.
pub(crate) fn script_paths(files: &Files, language: ScriptLanguage, limits: &Limits) -> Result<Vec<String>, FileError> {
    let (mut found, mut folders, mut seen) = (Vec::new(), vec![String::new()], 0);
    while let Some(folder) = folders.pop() {
        let children = files.children(folder.trim_end_matches('/'))?;
        seen += children.len() as u64;
        if seen > limits.package_files {
            return Err(FileError::Limit("package_files", limits.package_files));
        }
        if folder.matches('/').count() as u64 > limits.package_depth {
            return Err(FileError::Limit("package_depth", limits.package_depth));
        }
        if !folder.is_empty() && children.contains_key(MANIFEST) {
            continue;
        }
        for (name, is_folder) in children {
            if is_folder && name != "node_modules" {
                folders.push(format!("{folder}{name}/"));
            } else if !is_folder && ScriptLanguage::of(&name) == Some(language) {
                found.push(format!("{folder}{name}"));
            }
        }
    }
    Ok(found)
}
