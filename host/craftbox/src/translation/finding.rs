//! Finds the packages' language files, and reads those of one language.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::language::Language;
use crate::source::package::{FileError, Files};
use crate::value::{ModInfo, Report, SourceFile, quoted};

const FOLDER: &str = "assets/lang";
/// What one package may have for one language. Minecraft's own largest language is about 1 MiB.
const MAX_BYTES: u64 = 4 << 20;
const MAX_LINES: usize = 200_000;

pub(super) enum Form {
    /// A Fluent file, about the ids with this prefix.
    Fluent(String),
    /// A data pack's JSON.
    Minecraft,
}

/// One package's files for one language.
pub(super) struct Shelf<'a> {
    pub info: &'a ModInfo,
    files: &'a Files,
    paths: Vec<(String, Form)>,
}

pub(super) type Shelves<'a> = BTreeMap<Language, Vec<Shelf<'a>>>;

/// `packages` are in load order, and so are each language's shelves.
pub(super) fn find<'a>(packages: &[(&'a ModInfo, &'a Files)], report: &mut Report) -> Shelves<'a> {
    let mut shelves = Shelves::new();
    for &(info, files) in packages {
        let mut found = BTreeMap::<Language, Vec<_>>::new();
        for (language, path, form) in fluent_files(info, files, report.about(&info.id)) {
            found.entry(language).or_default().push((path, form));
        }
        for (language, path) in info.is_data_pack.then(|| minecraft_files(files)).into_iter().flatten() {
            found.entry(language).or_default().push((path, Form::Minecraft));
        }
        for (language, paths) in found {
            shelves.entry(language).or_default().push(Shelf { info, files, paths });
        }
    }
    shelves
}

fn without_extension(name: &str) -> Option<&str> {
    name.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("ftl")).map(|(stem, _)| stem)
}

fn fluent_files(info: &ModInfo, files: &Files, report: &mut Report) -> Vec<(Language, String, Form)> {
    let mut found = Vec::new();
    for path in files.walk(FOLDER, &mut 0).unwrap_or_default() {
        let name = &path[FOLDER.len() + 1..];
        let place = match without_extension(name).map(|stem| stem.split_once('/').unwrap_or((stem, info.id()))) {
            Some((_, prefix)) if prefix.contains('/') => Err("it is too deep".to_owned()),
            Some((tag, prefix)) => tag.parse::<Language>().map(|tag| (tag, prefix)).map_err(|error| error.to_string()),
            // Notepad's `de.ftl.txt`. Any other file may be for the mod's own code.
            None if name.to_ascii_lowercase().ends_with(".ftl.txt") => Err("its name ends in `.txt`".into()),
            None => continue,
        };
        match place {
            Ok((language, prefix)) => found.push((language, path.clone(), Form::Fluent(prefix.into()))),
            Err(cause) => {
                report
                    .warning(
                        "unread-file",
                        format!("{} is not read: {cause}", quoted(&format!("{}/{path}", files.label))),
                    )
                    .remedy("name it like `assets/lang/de.ftl`, or `assets/lang/de/MOD.ftl` to translate another mod");
            }
        }
    }
    found
}

fn minecraft_files(files: &Files) -> Vec<(Language, String)> {
    let mut found = Vec::new();
    for namespace in files.children("assets").unwrap_or_default().into_keys() {
        let folder = format!("assets/{namespace}/lang");
        for name in files.children(&folder).unwrap_or_default().into_keys() {
            let language = name.strip_suffix(".json").and_then(|tag| tag.parse().ok());
            found.extend(language.map(|language| (language, format!("{folder}/{name}"))));
        }
    }
    found
}

impl Shelf<'_> {
    /// The files that can be read, as far as the limits go.
    pub fn read(&self, report: &mut Report) -> Vec<(Arc<SourceFile>, &Form)> {
        let (mut read, mut bytes_left, mut lines) = (Vec::new(), MAX_BYTES, 0);
        for (path, form) in &self.paths {
            let name = format!("{}/{path}", self.files.label);
            let text = self.files.read(path, "", bytes_left).and_then(|bytes| {
                bytes_left -= bytes.len() as u64;
                decode(bytes, form)
            });
            lines += text.as_ref().map_or(0, |text| text.lines().count());
            let (code, cause, remedy) = match text {
                Ok(text) if lines <= MAX_LINES => {
                    read.push((SourceFile::new(&name, text), form));
                    continue;
                }
                Ok(_) | Err(FileError::Limit(..)) => {
                    let cause = format!("a package may have {MAX_BYTES} bytes and {MAX_LINES} lines in one language");
                    ("limit-exceeded", cause, "make it smaller")
                }
                Err(error) => (error.code_and_remedy().0, error.to_string(), error.code_and_remedy().1),
            };
            report.about(&self.info.id).warning(code, format!("{} is not read: {cause}", quoted(&name))).remedy(remedy);
        }
        read
    }
}

fn decode(bytes: Vec<u8>, form: &Form) -> Result<String, FileError> {
    let text = match form {
        Form::Fluent(_) => String::from_utf8(bytes).or(Err(FileError::NotText))?,
        // As Java reads it.
        Form::Minecraft => String::from_utf8_lossy(&bytes).into_owned(),
    };
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}
