//! The WIT, the SDKs, the schemas and the templates, which the binary carries so that it needs no checkout.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde_json::json;

use super::{Language, WORK};
use crate::{Out, Verdict};

const KIT: &[u8] = include_bytes!("../../embedded/kit.zip");

/// The paths and texts below one of the kit's folders.
pub fn files(folder: &str) -> Result<Vec<(String, String)>> {
    let (mut archive, mut files) = (zip::ZipArchive::new(Cursor::new(KIT))?, Vec::new());
    for number in 0..archive.len() {
        let mut file = archive.by_index(number)?;
        if let Some(path) = file.name()?.strip_prefix(&format!("{folder}/")).map(String::from) {
            let mut text = String::new();
            file.read_to_string(&mut text)?;
            files.push((path, text));
        }
    }
    Ok(files)
}

/// Leaves a file alone if it is right, so that toolchains do not build it again.
pub(super) fn write(path: &Path, contents: &[u8]) -> Result<()> {
    if std::fs::read(path).is_ok_and(|present| present == contents) {
        return Ok(());
    }
    let made = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(path, contents));
    made.with_context(|| format!("cannot write {}", path.display()))
}

fn unpack(folder: &str, to: &Path) -> Result<()> {
    files(folder)?.iter().try_for_each(|(path, text)| write(&to.join(path), text.as_bytes()))
}

/// Puts the schemas of the TOML files in the mod's folder, for its editor.
pub(super) fn install_schemas(mod_folder: &Path) -> Result<()> {
    let work = mod_folder.join(WORK);
    unpack("schemas", &work.join("schemas"))?;
    write(&work.join(".gitignore"), b"*\n")
}

/// Puts a language's SDK in the mod's folder, for its editor and its toolchain.
pub(super) fn install_sdk(language: Language, mod_folder: &Path) -> Result<()> {
    let work = mod_folder.join(WORK);
    unpack(&format!("sdk/{}", language.name()), &work)?;
    unpack("wit", &work.join("wit"))?;
    install_schemas(mod_folder)?;
    if language == Language::C { super::c::write_bindings(&work) } else { Ok(()) }
}

#[derive(clap::Args)]
pub struct WitArgs {
    /// Where to write the files
    #[arg(default_value = "wit")]
    dir: PathBuf,
}

pub fn write_wit(args: &WitArgs, out: &mut Out) -> Verdict {
    unpack("wit", &args.dir)?;
    out.result(
        &json!({ "wit": args.dir.to_string_lossy() }),
        format!("wrote the contract to {}; start at world.wit", args.dir.display()),
    )
}
