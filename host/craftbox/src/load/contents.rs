//! Which files make up a mod. They are what its digest covers, and what is packed and sent.
//!
//! Sources, tests and what tools leave behind are not among them, so a folder and any zip of it have the same.

use std::collections::BTreeSet;
use std::io::{self, Cursor, Write};

use zip::write::SimpleFileOptions;

use super::content_files;
use crate::source::package::manifest::Manifest;
use crate::source::package::{FileError, Files, Found, MANIFEST, script_paths, tidy_path};
use crate::value::{Limits, ModDigest, Report};

/// The name under which a FactorioLab file is hashed and sent, since its own only gives its id.
pub(super) const FACTORY_DATA: &str = "factoriolab.json";

fn is_notice(name: &str) -> bool {
    let name = name.to_lowercase();
    ["readme", "license", "licence", "copying", "notice"].iter().any(|start| name.starts_with(start))
}

/// Windows leaves these in folders. Other systems' litter is hidden, and is never listed.
fn is_litter(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.eq_ignore_ascii_case("thumbs.db") || name.eq_ignore_ascii_case("desktop.ini")
}

fn of_mod(files: &Files, manifest: &Manifest, limits: &Limits) -> Result<BTreeSet<String>, FileError> {
    let (mut paths, mut seen) = (BTreeSet::from([MANIFEST.to_owned()]), 0);
    for (name, is_folder) in files.children("")? {
        match is_folder {
            true if name == "assets" || is_notice(&name) => paths.extend(files.walk(&name, &mut seen)?),
            false if is_notice(&name) => drop(paths.insert(name)),
            _ => {}
        }
    }
    // What is wrong with these is reported when they are read.
    paths.extend(content_files::find(files, &manifest.content, &mut Report::default()).unwrap_or_default());
    let code = manifest.component.iter().chain(manifest.script.iter().map(|(name, _)| name));
    paths.extend(code.filter_map(|name| tidy_path(&name.text)).chain(manifest.info.credits.icon.clone()));
    if let Some((_, language)) = manifest.script {
        paths.extend(script_paths(files, language, limits)?);
    }
    Ok(paths)
}

/// A Minecraft mod's jar is mostly classes, models and sounds, which nothing here reads.
fn is_read_in_pack(path: &str) -> bool {
    let parts: Vec<_> = path.split('/').collect();
    let starts_content = |start: usize| match parts[start..] {
        ["data", _, "recipe" | "recipes", _, ..] | ["data", _, "tags", "item" | "items", _, ..] => true,
        ["assets", _, "lang", _] | ["assets", _, "textures", "item" | "block", _, ..] => {
            path.ends_with(".json") || path.ends_with(".png")
        }
        _ => false,
    };
    match parts[..] {
        _ if path.ends_with(".jar") => true,
        ["pack.mcmeta" | "version.json" | "fabric.mod.json" | "quilt.mod.json"] => true,
        ["META-INF", "mods.toml" | "neoforge.mods.toml"] | ["META-INF", "jarjar", "metadata.json"] => true,
        [name] => is_notice(name),
        // An overlay has the same folders, further down.
        _ => (0..parts.len()).any(starts_content),
    }
}

fn of_pack(files: &Files) -> Result<BTreeSet<String>, FileError> {
    let (mut read, unread): (BTreeSet<_>, BTreeSet<_>) =
        files.walk("", &mut 0)?.into_iter().partition(|path| is_read_in_pack(path));
    // A pack without metadata is known by its `data`, so that must not vanish.
    let is_data = |path: &String| path.starts_with("data/") && path.matches('/').count() > 1;
    if !files.has("pack.mcmeta") && !read.iter().any(is_data) {
        read.extend(unread.into_iter().find(is_data));
    }
    Ok(read)
}

/// The files of one mod, pack or FactorioLab file.
pub(super) struct Contents {
    files: Files,
    /// Sorted.
    paths: Vec<String>,
    /// Those that would belong to it, but are links or special files.
    pub links: Vec<String>,
}

impl Contents {
    pub fn of(found: &Found, manifest: &Manifest, limits: &Limits) -> Result<Self, FileError> {
        if let Some(file) = &found.factory_data {
            let only = [(FACTORY_DATA.to_owned(), file.text().into())].into();
            let files = Files::memory(std::sync::Arc::new(only), found.files.label.clone(), limits);
            return Ok(Self { files, paths: vec![FACTORY_DATA.into()], links: Vec::new() });
        }
        let files = found.files.clone();
        let all = if found.is_data_pack { of_pack(&files) } else { of_mod(&files, manifest, limits) }?;
        let present = all.into_iter().filter(|path| !is_litter(path) && files.has(path));
        let (paths, links) = present.partition(|path| files.is_plain(path));
        Ok(Self { files, paths, links })
    }

    /// The same files, which can no longer change.
    pub fn sealed(self) -> Result<Self, FileError> {
        Ok(Self { files: self.files.sealed(&self.paths)?, ..self })
    }

    pub fn into_files(self) -> Files {
        self.files
    }

    pub fn digest(&self) -> Result<ModDigest, FileError> {
        let mut hasher = blake3::Hasher::new();
        self.files.read_each(&self.paths, |path, bytes| {
            for part in [path.as_bytes(), &bytes] {
                hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
            }
        })?;
        Ok(ModDigest(hasher.finalize().into()))
    }

    /// No time, owner or permission of this machine goes in, so the same files give the same bytes.
    pub fn zip(&self) -> Result<Vec<u8>, FileError> {
        let options = SimpleFileOptions::DEFAULT
            .compression_method(zip::CompressionMethod::Deflated)
            .system(zip::System::Unix)
            .unix_permissions(0o644);
        let (mut zip, mut written) = (zip::ZipWriter::new(Cursor::new(Vec::new())), Ok(()));
        self.files.read_each(&self.paths, |path, bytes| {
            if written.is_ok() {
                written = zip.start_file(path, options).map_err(io::Error::from).and_then(|()| zip.write_all(&bytes));
            }
        })?;
        written?;
        Ok(zip.finish()?.into_inner())
    }
}
