//! `craftbox pack`.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use serde_json::json;
use zip::write::SimpleFileOptions;

use super::{Language, Project};
use crate::{Out, Verdict};

#[derive(clap::Args)]
pub struct Args {
    /// The mod's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The zip to write [default: ID-VERSION.zip]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// What a game needs, and what a player should get with it, by its name in the zip.
fn contents(project: &Project) -> Result<BTreeMap<String, PathBuf>> {
    let is_shipped = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_notice = ["readme", "license", "licence", "copying", "notice"]
            .iter()
            .any(|start| name.to_lowercase().starts_with(start));
        match entry.depth() {
            0 => true,
            1 => is_notice || matches!(&*name, "mod.toml" | "content.toml" | "assets"),
            _ => !name.starts_with('.'),
        }
    };
    let mut paths: Vec<_> = project.component.iter().map(|name| project.folder.join(name)).collect();
    for entry in walkdir::WalkDir::new(&project.folder).into_iter().filter_entry(is_shipped) {
        paths.extend(
            Some(entry?)
                .filter(|entry| entry.depth() > 0 && !entry.file_type().is_dir())
                .map(walkdir::DirEntry::into_path),
        );
    }
    if let Some(script) = &project.script {
        paths.extend(script_files(project, script)?);
    }
    for name in &project.content {
        paths.extend(content_files(project, name)?);
    }
    let name_of = |path: &Path| {
        let parts =
            path.strip_prefix(&project.folder).ok()?.iter().filter(|part| *part != ".").map(|part| part.to_str());
        Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
    };
    paths
        .into_iter()
        .map(|path| {
            Ok((name_of(&path).with_context(|| format!("the name of {} is not Unicode", path.display()))?, path))
        })
        .collect()
}

/// The main script, and every file that it could ask a game for.
fn script_files(project: &Project, script: &str) -> Result<Vec<PathBuf>> {
    let (main, language) = (project.folder.join(script), project.language()?);
    if !main.exists() {
        bail!("mod.toml names the script {}, and there is no such file", craftbox::printable(script));
    }
    let is_read = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_apart = matches!(&*name, "__MACOSX" | "node_modules") || entry.path().join("mod.toml").exists();
        entry.depth() == 0 || !name.starts_with('.') && !is_apart
    };
    let mut paths = vec![main];
    for entry in walkdir::WalkDir::new(&project.folder).into_iter().filter_entry(is_read) {
        let entry = entry?;
        if !entry.file_type().is_dir() && Language::of_script(entry.path()) == Some(language) {
            paths.push(entry.into_path());
        }
    }
    Ok(paths)
}

/// The file that the manifest lists as `name`, or the TOML files in that folder.
fn content_files(project: &Project, name: &str) -> Result<Vec<PathBuf>> {
    let is_read = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !name.starts_with('.') && name != "__MACOSX"
    };
    let walk = walkdir::WalkDir::new(project.folder.join(name)).follow_root_links(false);
    let mut paths = Vec::new();
    for entry in walk.into_iter().filter_entry(is_read) {
        let entry = entry.with_context(|| format!("cannot read the content in {}", craftbox::printable(name)))?;
        let is_toml = entry.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        paths.extend((is_toml && !entry.file_type().is_dir()).then(|| entry.into_path()));
    }
    if paths.is_empty() {
        bail!("mod.toml lists {} as content, and that has no .toml file", craftbox::printable(name));
    }
    Ok(paths)
}

pub fn run(args: &Args, out: &mut Out) -> Verdict {
    let project = Project::open(&args.dir)?;
    project.warn_if_unbuilt();
    // No time, owner or permission of this machine goes in.
    let options = SimpleFileOptions::DEFAULT
        .compression_method(zip::CompressionMethod::Deflated)
        .system(zip::System::Unix)
        .unix_permissions(0o644);
    let (files, mut zip) = (contents(&project)?, zip::ZipWriter::new(Cursor::new(Vec::new())));
    for (name, path) in &files {
        if !path
            .symlink_metadata()
            .with_context(|| format!("cannot read {name}; a component has to be built first"))?
            .is_file()
        {
            bail!("{name} is a link or a special file, and a package holds only plain files");
        }
        zip.start_file(name.as_str(), options)?;
        zip.write_all(&std::fs::read(path)?)?;
    }
    let path = args.out.clone().unwrap_or_else(|| format!("{}-{}.zip", project.id, project.version).into());
    std::fs::write(&path, zip.finish()?.into_inner()).with_context(|| format!("cannot write {}", path.display()))?;
    let names: Vec<_> = files.keys().collect();
    out.result(
        &json!({ "zip": path.to_string_lossy(), "files": names }),
        format!("packed {} into {}", crate::show::counted(names.len(), "file"), path.display()),
    )
}
