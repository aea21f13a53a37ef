//! Finds the mods and data packs in a folder or an archive.

use std::io::{BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use super::files::{FileError, Files, SharedBytes};
use super::signed::{Keys, Signed, read_all};
use super::{CONTENT, MANIFEST, folder};
use crate::value::{Diagnostic, Limits, PublicKey, Report, SourceFile, quoted};

pub(crate) const FABRIC_METADATA: &str = "fabric.mod.json";
pub(crate) const QUILT_METADATA: &str = "quilt.mod.json";
pub(crate) const FORGE_METADATA: [&str; 2] = ["META-INF/mods.toml", "META-INF/neoforge.mods.toml"];
/// Where Forge and NeoForge list the jars inside a jar.
pub(crate) const JAR_LIST: &str = "META-INF/jarjar/metadata.json";
/// Where `server.jar` names the real jar inside it.
const SERVER_LIST: &str = "META-INF/versions.list";
/// How many wrapping folders to look through, as zipping and unzipping leave them.
const MAX_WRAPPERS: usize = 2;

#[derive(Clone)]
pub(crate) struct Found {
    pub files: Files,
    /// The folder's or file's name, without `.zip`, `.jar` or `.json`.
    pub name: String,
    pub is_data_pack: bool,
    /// The one file of a package that is FactorioLab data.
    pub factory_data: Option<Arc<SourceFile>>,
    pub signed: Option<Signed>,
}

impl Found {
    pub fn new(files: Files, name: &str, is_data_pack: bool) -> Self {
        Self { files, name: name.into(), is_data_pack, factory_data: None, signed: None }
    }

    pub fn signer(&self) -> Option<&PublicKey> {
        self.signed.as_ref()?.signer.as_ref()
    }
}

pub(super) fn json_stem(name: &str) -> Option<&str> {
    name.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("json")).map(|(stem, _)| stem)
}

fn archive_stem(name: &str) -> Option<&str> {
    let (stem, extension) = name.rsplit_once('.')?;
    ["zip", "jar"].iter().any(|known| extension.eq_ignore_ascii_case(known)).then_some(stem)
}

fn is_jar(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".jar")
}

fn is_other_archive(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase();
    ["7z", "bz2", "gz", "mcaddon", "mcpack", "mrpack", "rar", "tar", "tgz", "xz", "zst"].contains(&&*extension)
}

/// Whether these are the files of a data pack or of a Minecraft mod, which may hold nothing but code.
pub(crate) fn is_data_pack(files: &Files) -> bool {
    let mut markers = ["pack.mcmeta", FABRIC_METADATA, QUILT_METADATA, JAR_LIST].into_iter().chain(FORGE_METADATA);
    let has_data = || files.children("data").is_ok_and(|data| data.values().any(|&is_folder| is_folder));
    // Mods leave folders of their own in a folder of jars.
    let has_jars = || files.children("").is_ok_and(|top| top.keys().any(|name| is_jar(name)));
    markers.any(|path| files.has(path)) || has_data() && !files.has("data/mod.toml") && !has_jars()
}

pub(super) struct Search<'a> {
    pub keys: &'a Keys,
    pub limits: &'a Limits,
    pub report: &'a mut Report,
    pub is_minecraft: bool,
    pub found: Vec<Found>,
}

impl Search<'_> {
    /// Takes `files` if they are one package, or are meant to be.
    fn take(&mut self, files: &Files, name: &str) -> bool {
        let is_mod = files.has(MANIFEST);
        if is_mod || is_data_pack(files) {
            self.found.push(Found::new(files.clone(), name, !is_mod));
            return true;
        }
        if files.has(SERVER_LIST) {
            self.take_server(files, name);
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

    /// Since 1.18, `server.jar` only wraps the game. Its list gives a hash, a version and a path.
    fn take_server(&mut self, files: &Files, name: &str) {
        let Some(list) = files.text(SERVER_LIST, self.limits, self.report) else { return };
        let first_line = list.text().lines().next().unwrap_or_default();
        let path = format!("META-INF/versions/{}", first_line.rsplit('\t').next().unwrap_or_default().trim());
        match files.nested_zip(&path) {
            Ok(files) => self.found.push(Found::new(files, name, true)),
            Err(error) => {
                let diagnostic = error.report(&format!("{}/{path}", files.label), self.report);
                diagnostic.remedy("give Mojang's own server.jar, or the client's jar");
            }
        }
    }

    pub fn take_factory_data(&mut self, reader: impl Read, label: &str, stem: &str) -> Result<(), FileError> {
        let bytes = read_all(reader, "text_file_bytes", self.limits.text_file_bytes.min(u32::MAX.into()))?;
        let text = str::from_utf8(&bytes).or(Err(FileError::NotText))?.trim_start_matches('\u{feff}');
        let (files, file) =
            (Files::memory(Arc::default(), label.into(), self.limits), SourceFile::new(label, text.into()));
        self.found.push(Found { factory_data: Some(file), ..Found::new(files, stem, false) });
        Ok(())
    }

    /// Has `open` look into `bytes`, unless their signature is false. What it finds is marked as signed.
    pub fn signed(&mut self, bytes: &SharedBytes, signature: Option<&str>, label: &str, open: impl FnOnce(&mut Self)) {
        let Some(signature) = signature else { return open(self) };
        let signer = match PublicKey::signer_of(&self.keys.known, bytes.as_ref(), signature) {
            Ok(signer) => signer,
            Err(_) if self.keys.known.is_empty() => return open(self),
            Err(cause) => {
                let message = format!("the signature of {} does not hold: {cause}", quoted(label));
                self.report.error("bad-signature", message).remedy("get both files again from their author");
                return;
            }
        };
        let first = self.found.len();
        open(self);
        let is_own_zip = matches!(&self.found[first..], [only] if only.factory_data.is_none());
        let signed = Signed { bytes: bytes.clone(), signature: signature.into(), signer, is_own_zip };
        self.found[first..].iter_mut().for_each(|found| found.signed = Some(signed.clone()));
    }

    /// A craftbox mod must not go missing unnoticed, but one damaged jar need not stop a folder of them.
    fn cannot_open(&mut self, error: &FileError, label: &str, depth: usize) {
        let diagnostic = error.report(label, self.report);
        if depth > 0 && (self.is_minecraft || is_jar(label)) && !error.is_about_package() {
            diagnostic.confine();
        }
    }

    fn other_archive(&mut self, label: &str, is_error: bool) {
        let message = format!("{} is an archive of a kind that is not opened", quoted(label));
        self.no_package(message, is_error).remedy("unpack it, or pack it again as a zip");
    }

    fn no_package(&mut self, message: String, is_error: bool) -> &mut Diagnostic {
        if is_error {
            self.report.error("not-a-package", message)
        } else {
            self.report.warning("not-a-package", message)
        }
    }

    fn progress(&self) -> usize {
        self.found.len() + self.report.diagnostics.len()
    }

    fn nothing_in(&mut self, files: &Files, is_error: bool) {
        let mut message = format!("there is no mod or data pack in {}", quoted(&files.label));
        let mut remedy = "a mod has a `mod.toml` at its top, and a data pack has a `pack.mcmeta`";
        if let Some(entry) = &files.escaping_entry {
            message += &format!(": entries such as {} are not read, as their paths lead out of it", quoted(entry));
            remedy = "zip it again, with paths that do not start with `/` or a drive, and hold no `..`";
        }
        self.no_package(message, is_error).remedy(remedy);
    }

    /// Down to a package, links are the user's own and are followed.
    pub fn path(&mut self, path: &Path, depth: usize) {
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
            if let Some(signature) = self.keys.signature_beside(path)? {
                let bytes = SharedBytes::from(read_all(reader, "package_bytes", self.limits.package_bytes)?);
                self.signed(&bytes, Some(&signature), &label, |search| match json_stem(&name) {
                    Some(stem) => {
                        let taken = search.take_factory_data(bytes.as_ref(), &label, stem);
                        taken.unwrap_or_else(|error| search.cannot_open(&error, &label, depth));
                    }
                    None => {
                        search.archive(
                            Files::zip_in_memory(bytes.clone(), label.clone(), search.limits),
                            &label,
                            depth,
                        );
                    }
                });
                return Ok(());
            }
            if let Some(stem) = json_stem(&name) {
                return self.take_factory_data(reader, &label, stem);
            }
            match Files::zip(reader, label.clone(), self.limits) {
                Err(FileError::Zip(_)) if is_other_archive(&name) => self.other_archive(&label, true),
                files => self.archive(files, &label, depth),
            }
            Ok(())
        });
        result.unwrap_or_else(|error| self.cannot_open(&error, &label, depth));
    }

    fn folder(&mut self, path: &Path, name: &str, depth: usize) -> Result<(), FileError> {
        let label = path.display().to_string().trim_end_matches('/').to_owned();
        let files = Files::folder(folder::open(path)?, label, self.limits);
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
            } else if is_other_archive(child) {
                self.other_archive(&child_path.display().to_string(), false);
            }
        }
        if self.progress() == before && (depth > 0 || !children.is_empty()) {
            self.nothing_in(&files, false);
        }
        Ok(())
    }

    pub fn archive(&mut self, files: Result<Files, FileError>, label: &str, depth: usize) {
        let files = match files {
            Ok(files) => files,
            Err(error) => return self.cannot_open(&error, label, depth),
        };
        let file_name = Path::new(label).file_name().unwrap_or_default().to_string_lossy();
        let name = archive_stem(&file_name).unwrap_or(&file_name);
        let (before, first) = (self.progress(), self.found.len());
        self.inside_archive(&files, name, 0);
        if let [only] = &mut self.found[first..] {
            only.name = name.into();
        }
        if self.progress() == before {
            self.nothing_in(&files, depth == 0);
        }
    }

    fn inside_archive(&mut self, files: &Files, name: &str, depth: usize) {
        if self.take(files, name) || depth == MAX_WRAPPERS {
            return;
        }
        for (child, is_folder) in files.children("").unwrap_or_default() {
            if is_folder {
                self.inside_archive(&files.inside(&child), &child, depth + 1);
            } else if archive_stem(&child).is_some() || is_other_archive(&child) {
                let message =
                    format!("{} holds the archive {}, which is not opened", quoted(&files.label), quoted(&child));
                self.report.warning("not-a-package", message).remedy("unpack the outer archive");
            }
        }
    }
}
