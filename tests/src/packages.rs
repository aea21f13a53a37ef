//! Making packages for tests.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;

use craftbox::{Catalog, Package, Stack};
use zip::write::SimpleFileOptions;

pub type Files = BTreeMap<String, Vec<u8>>;

pub fn files<'a>(texts: impl IntoIterator<Item = (&'a str, &'a str)>) -> Files {
    texts.into_iter().map(|(path, text)| (path.into(), text.into())).collect()
}

pub fn read_folder(folder: &Path) -> Files {
    let mut files = Files::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if matches!(&*name, ".craftbox" | "__pycache__" | ".DS_Store") {
            continue;
        }
        if entry.path().is_dir() {
            files.extend(read_folder(&entry.path()).into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
        } else {
            files.insert(name, std::fs::read(entry.path()).unwrap());
        }
    }
    files
}

pub fn write_folder(folder: &Path, files: &Files) {
    for (path, bytes) in files {
        std::fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
        std::fs::write(folder.join(path), bytes).unwrap();
    }
}

pub fn zipped(files: &Files) -> Vec<u8> {
    let options =
        SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Deflated).system(zip::System::Unix);
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path.as_str(), options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A `mod.toml`. `rest` follows the id and version, still under `[mod]`.
pub fn manifest(id: &str, rest: &str) -> String {
    format!("[mod]\nid = \"{id}\"\nversion = \"1.0.0\"\n{rest}")
}

/// A mod without code.
pub fn data_mod(id: &str, manifest_rest: &str, content: &str) -> Package {
    Package::from_files(id, [("mod.toml", manifest(id, manifest_rest)), ("content.toml", content.into())])
}

/// Slots from text such as `"2 stick, _, coal"`, where `_` is empty.
pub fn slots(catalog: &Catalog, text: &str) -> Vec<Option<Stack>> {
    text.split(',').map(|cell| (cell.trim() != "_").then(|| catalog.parse_stack(cell).unwrap())).collect()
}

/// The same, with empty slots added up to `length`.
pub fn padded(catalog: &Catalog, text: &str, length: usize) -> Vec<Option<Stack>> {
    let mut slots = slots(catalog, text);
    slots.resize(length, None);
    slots
}
