//! A mod's source folder: `new`, `build`, `pack` and `wit`.

pub mod build;
mod c;
pub mod kit;
pub mod new;
pub mod pack;
mod rust;
mod tools;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context as _, Result, anyhow, bail};
pub use kit::{WitArgs, write_wit};

/// Where `build` puts the SDK and its own files, inside the mod's folder.
const WORK: &str = ".craftbox";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Language {
    /// A script, which needs no toolchain
    Lua,
    Rust,
    Python,
    Js,
    C,
    /// No code: only content.toml
    Data,
}

impl Language {
    /// Each language with code, its name, the file that marks it, and its sources' extensions.
    const WITH_CODE: [(Self, &str, &str, &[&str]); 5] = [
        (Self::Lua, "lua", "main.lua", &["lua"]),
        (Self::Rust, "rust", "Cargo.toml", &["rs"]),
        (Self::Python, "python", "main.py", &["py"]),
        (Self::Js, "js", "main.js", &["js", "mjs"]),
        (Self::C, "c", "main.c", &["c", "h"]),
    ];

    fn of_script(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "lua" => Some(Self::Lua),
            "js" | "mjs" => Some(Self::Js),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        Self::WITH_CODE.iter().find(|row| row.0 == self).map_or("data", |row| row.1)
    }
}

pub struct Project {
    /// Absolute, as tools run elsewhere.
    folder: PathBuf,
    id: String,
    version: String,
    /// Its path inside the folder.
    component: Option<String>,
    script: Option<String>,
}

/// The files below `folder`, sorted, without what tools and systems leave there.
pub fn files_below(folder: &Path) -> impl Iterator<Item = walkdir::Result<walkdir::DirEntry>> {
    let is_litter =
        |name: &str| name.starts_with('.') || matches!(name, "target" | "node_modules" | "__pycache__" | "__MACOSX");
    let is_wanted =
        move |entry: &walkdir::DirEntry| entry.depth() == 0 || !is_litter(&entry.file_name().to_string_lossy());
    let walk = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_wanted);
    walk.filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir()))
}

/// Whether a game would run this file as it is. The nearest `mod.toml` above it decides.
pub fn is_script(path: &Path) -> bool {
    let Some(language) = Language::of_script(path) else { return false };
    let folder = path.ancestors().skip(1).find(|folder| folder.join("mod.toml").exists());
    let script = folder.and_then(|folder| Project::open(folder).ok()?.script);
    script.is_some_and(|script| Language::of_script(Path::new(&script)) == Some(language))
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

impl Project {
    /// Reads only what building needs of `mod.toml`. Loading checks the rest.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join("mod.toml");
        let text = std::fs::read_to_string(&path)
            .with_context(|| format!("cannot read {}; `craftbox new` makes a mod", path.display()))?;
        let unusable =
            || anyhow!("{} has no usable `[mod]` with `id` and `version`; `craftbox check` shows why", path.display());
        let manifest: toml::Table = text.parse().map_err(|_| unusable())?;
        let field = |key| Some(manifest.get("mod")?.get(key)?.as_str()?.trim().to_owned());
        let (id, version) = field("id").zip(field("version")).ok_or_else(unusable)?;
        if format!("{id}:x").parse::<craftbox::Id>().is_err() || version.contains(['/', '\\']) {
            return Err(unusable());
        }
        let is_inside = |name: &str| {
            Path::new(name)
                .components()
                .all(|part| matches!(part, std::path::Component::Normal(_) | std::path::Component::CurDir))
        };
        let script = field("script").map(|name| name.replace('\\', "/"));
        if script.as_ref().is_some_and(|name| !is_inside(name)) {
            bail!("the `script` in {} is outside the mod's folder", path.display());
        }
        match field("component") {
            Some(name) if !is_inside(&name) => {
                bail!("the `component` in {} is outside the mod's folder", path.display())
            }
            component => Ok(Self { folder: std::path::absolute(folder)?, id, version, component, script }),
        }
    }

    fn language(&self) -> Result<Language> {
        if let Some(script) = &self.script {
            anyhow::ensure!(self.component.is_none(), "mod.toml has both a `script` and a `component`; leave one out");
            return Language::of_script(Path::new(script)).context("its `script` is no .lua or .js file");
        }
        let found: Vec<_> = Language::WITH_CODE.iter().filter(|row| self.folder.join(row.2).exists()).collect();
        // A mod in another language may have a main.lua for purposes of its own.
        let found = if found.len() > 1 && found[0].0 == Language::Lua { &found[1..] } else { &found[..] };
        match (found, &self.component) {
            ([], None) => Ok(Language::Data),
            ([(Language::Lua, ..)], _) => {
                bail!("it has main.lua, which needs `script = \"main.lua\"` under `[mod]`, and no `component`")
            }
            ([(_, _, marker, _), ..], None) => bail!(
                "it has {marker}, and mod.toml names no component; add `component = \"{}.wasm\"` under `[mod]`",
                self.id
            ),
            ([only], _) => Ok(only.0),
            ([], _) => bail!(
                "it has no Cargo.toml, main.py, main.js or main.c; for another language, build against `craftbox wit`"
            ),
            ([first, second, ..], _) => bail!("it has both {} and {}, and a mod is in one language", first.2, second.2),
        }
    }

    pub fn warn_if_unbuilt(&self) {
        if let Some(source) = self.unbuilt_source() {
            let source = source.to_string_lossy();
            tracing::warn!(
                "{} is newer than its mod's component; `craftbox build` first?",
                craftbox::printable(&source)
            );
        }
    }

    /// A source file that has changed since the component was built.
    fn unbuilt_source(&self) -> Option<PathBuf> {
        let (language, built) = (self.language().ok()?, modified(&self.folder.join(self.component.as_ref()?))?);
        let extensions = Language::WITH_CODE.iter().find(|row| row.0 == language)?.3;
        let is_source =
            |path: &Path| path.extension().is_some_and(|extension| extensions.iter().any(|known| extension == *known));
        files_below(&self.folder)
            .flatten()
            .map(walkdir::DirEntry::into_path)
            .find(|path| is_source(path) && modified(path) > Some(built))
    }
}
