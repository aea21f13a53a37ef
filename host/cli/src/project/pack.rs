//! `craftbox pack`.

use std::io::Cursor;
use std::path::PathBuf;

use anyhow::Context as _;
use craftbox::{LoadError, ModInfo, Severity};
use serde_json::json;

use super::Project;
use crate::{Out, Verdict, load};

#[derive(clap::Args)]
#[command(
    after_help = "The first PATH is the mod's folder; by default, this one. Any others are what it needs to load."
)]
pub struct Args {
    /// The zip to write [default: ID-VERSION.zip]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Pack it without loading it first
    #[arg(long)]
    unchecked: bool,
    #[command(flatten)]
    load: load::Args,
}

/// Without what it depends on, a mod cannot be judged, and may well be sound.
fn lacks_only_dependencies(error: &LoadError) -> bool {
    error
        .diagnostics()
        .iter()
        .filter(|found| found.severity() == Severity::Error)
        .all(|found| found.code() == "missing-dependency")
}

pub fn run(args: &Args, out: &mut Out) -> Verdict {
    let load = if args.load.paths.is_empty() { args.load.with(".".as_ref()) } else { args.load.clone() };
    let project = Project::open(&load.paths[0])?;
    project.warn_if_unbuilt();
    let load = load.for_mod(&project.id, &load.paths[0]);
    let loader = load.loader()?;
    let loaded = match (!args.unchecked).then(|| loader.load_catalog()) {
        Some(Ok(catalog)) => {
            let info = catalog.mods().iter().find(|info| info.id() == project.id);
            Some(info.context("the mod was left out of the load; `craftbox check` shows why")?.clone())
        }
        Some(Err(error)) if lacks_only_dependencies(&error) => {
            tracing::warn!("it was checked only in part: name the mods that it depends on after its folder");
            None
        }
        Some(Err(error)) => {
            let help = "nothing was packed; if the mod is for another game, name that with --game";
            return Err(anyhow::Error::from(error).context(help));
        }
        None => None,
    };
    let zip = loader.pack(&project.id)?;
    let path = args.out.clone().unwrap_or_else(|| format!("{}-{}.zip", project.id, project.version).into());
    std::fs::write(&path, &zip).with_context(|| format!("cannot write {}", path.display()))?;

    let archive = zip::ZipArchive::new(Cursor::new(zip))?;
    let names = archive.file_names().collect::<Result<Vec<_>, _>>()?;
    let digest = loaded.as_ref().and_then(ModInfo::digest);
    let with_digest = digest.map(|digest| format!(", with the digest {digest}")).unwrap_or_default();
    out.result(
        &json!({ "zip": path.to_string_lossy(), "files": names, "digest": digest }),
        format!("packed {} into {}{with_digest}", crate::show::counted(names.len(), "file"), path.display()),
    )
}
