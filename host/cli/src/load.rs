//! The options that say what to load.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use anyhow::Context as _;
use craftbox::{Limits, Loader, Package, ParseError, Permission, Runtime, Severity, Side, Value};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::project::Project;

pub const PERMISSIONS: [Permission; 3] = [Permission::Veto, Permission::Edit, Permission::Act];

const BASE_GAME: &[u8] = include_bytes!("../embedded/base.zip");
const EXAMPLE_MODS: &[u8] = include_bytes!("../embedded/examples.zip");

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Loading")]
#[group(skip)]
pub struct Args {
    /// Mods (folder or zip), Minecraft data packs (folder, zip or jar), folders of those, or FactorioLab data (.json)
    #[arg(value_name = "PATH", help_heading = None)]
    pub paths: Vec<PathBuf>,
    /// The game, in place of the built-in `base`: a mod, a data pack or a FactorioLab file
    #[arg(long, value_name = "PATH")]
    pub game: Option<PathBuf>,
    /// Load the built-in example mods too
    #[arg(long)]
    pub examples: bool,
    /// Also read the recipe types of Create, Farmer's Delight and Mekanism in data packs
    #[arg(long)]
    modded_recipes: bool,
    /// Leave out the mods of the other side
    #[arg(long, value_parser = ["client", "server"])]
    side: Option<String>,
    /// Override a mod's setting; the value is JSON, or else text
    #[arg(long, value_name = "MOD:NAME=VALUE", value_parser = parse_setting)]
    setting: Vec<(String, String, Value)>,
    /// Change a limit, such as fuel_per_call=1000000
    #[arg(long, value_name = "NAME=NUMBER", value_parser = parse_limit)]
    limit: Vec<(String, u64)>,
    /// Refuse every mod a permission
    #[arg(long, value_name = "PERMISSION", value_parser = ["veto", "edit", "act"])]
    refuse: Vec<String>,
    /// Load this mod, or this .wasm file, in place of the mod MOD
    #[arg(long, value_name = "MOD=PATH", value_parser = parse_swap)]
    pub swap: Vec<(String, PathBuf)>,
    /// Start a new instance of a guest for every call, to show up state kept in its memory
    #[arg(long)]
    fresh_instances: bool,
    /// Go on without the mods that fail to load
    #[arg(long)]
    skip_failed: bool,
    /// Refuse any difference from this file, which `craftbox lock` has written
    #[arg(long, value_name = "FILE")]
    locked: Option<PathBuf>,
    /// Load only mods that are signed with this key, or with another that is given so
    #[arg(long, value_name = "FILE.pub")]
    trust: Vec<PathBuf>,
    #[command(flatten)]
    pub cache: CacheArgs,
}

#[derive(clap::Args, Clone, Default)]
pub struct CacheArgs {
    /// Where compiled mods are kept [default: `craftbox` in the user's cache folder]
    #[arg(long, value_name = "DIR", env = "CRAFTBOX_CACHE")]
    cache: Option<PathBuf>,
    /// Compile every mod afresh
    #[arg(long)]
    no_cache: bool,
}

fn parse_setting(text: &str) -> Result<(String, String, Value), String> {
    let parts = text.split_once('=').and_then(|(name, value)| Some((name.split_once(':')?, value)));
    let ((mod_id, name), value) = parts.ok_or("write it as MOD:NAME=VALUE")?;
    Ok((mod_id.into(), name.into(), serde_json::from_str(value).unwrap_or_else(|_| value.into())))
}

fn parse_swap(text: &str) -> Result<(String, PathBuf), String> {
    text.split_once('=').map(|(mod_id, path)| (mod_id.into(), path.into())).ok_or_else(|| "write it as MOD=PATH".into())
}

pub fn is_component(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wasm"))
}

fn parse_file<T: FromStr<Err = ParseError>>(path: &Path) -> anyhow::Result<T> {
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    text.parse().with_context(|| format!("cannot use {}", path.display()))
}

fn limits_from(changes: &[(String, u64)]) -> serde_json::Result<Limits> {
    serde_json::from_value(changes.iter().cloned().collect())
}

fn parse_limit(text: &str) -> anyhow::Result<(String, u64)> {
    let (name, number) = text.split_once('=').ok_or_else(|| anyhow::anyhow!("write it as NAME=NUMBER"))?;
    let change = (name.to_owned(), number.replace('_', "").parse()?);
    limits_from(std::slice::from_ref(&change))?;
    Ok(change)
}

impl Args {
    pub fn examples_only(cache: &CacheArgs) -> Self {
        Self { examples: true, cache: cache.clone(), ..Self::default() }
    }

    /// With no PATH and no game, the example mods: so all commands about a world agree on its mods.
    pub fn or_examples(&self) -> Self {
        Self { examples: self.examples || self.paths.is_empty() && self.game.is_none(), ..self.clone() }
    }

    /// The same, with one more mod.
    pub fn with(&self, path: &Path) -> Self {
        Self { paths: [&self.paths[..], &[path.into()]].concat(), ..self.clone() }
    }

    /// The same, with the package at `path` as the game if it has the built-in game's id.
    pub fn for_mod(&self, id: &str, path: &Path) -> Self {
        let mut args = self.clone();
        if self.game.as_deref() == Some(path) || id == "base" && self.game.is_none() {
            args.paths.retain(|each| each != path);
            args.game = Some(path.into());
        }
        args
    }

    /// The same, with no mod ever quarantined.
    pub fn without_quarantine(mut self) -> Self {
        self.limit.push(("faults".into(), u64::MAX));
        self
    }

    /// Every path that the load reads.
    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.game.iter().chain(&self.paths).chain(self.swap.iter().map(|(_, path)| path))
    }

    /// The ids of the mods at `path`, of which there is at least one.
    pub fn mods_at(&self, path: &Path) -> anyhow::Result<Vec<String>> {
        let alone =
            Self { paths: vec![path.into()], game: self.game.clone(), limit: self.limit.clone(), ..Self::default() };
        let ids: Vec<_> = alone.loader()?.list_mods()?.iter().skip(1).map(|info| info.id().to_owned()).collect();
        anyhow::ensure!(!ids.is_empty(), "there is no mod or data pack in {}", path.display());
        Ok(ids)
    }

    pub fn warn_of_unbuilt_sources(&self) {
        self.sources().filter_map(|path| Project::open(path).ok()).for_each(|project| project.warn_if_unbuilt());
    }

    pub fn loader(&self) -> anyhow::Result<Loader> {
        let mut loader =
            Loader::new(self.game.as_ref().map_or_else(|| Package::from_zip("base", BASE_GAME), Package::from));
        if self.examples {
            loader = loader.mods(Package::from_zip("examples", EXAMPLE_MODS));
        }
        loader = self.paths.iter().fold(loader, Loader::mods);
        loader = loader.limits(limits_from(&self.limit).unwrap_or_default()).side(match self.side.as_deref() {
            Some("client") => Side::Client,
            Some(_) => Side::Server,
            None => Side::Both,
        });
        for (mod_id, name, value) in &self.setting {
            loader = loader.setting(mod_id, name, value.clone());
        }
        // It is the author's own game.
        loader = loader.grant(Permission::Act);
        for permission in PERMISSIONS.into_iter().filter(|permission| self.refuse.contains(&permission.to_string())) {
            loader = loader.refuse(permission);
        }
        for (mod_id, path) in &self.swap {
            loader = match is_component(path) {
                true => loader.swap_component(
                    mod_id,
                    std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?,
                ),
                false => loader.swap(mod_id, path),
            };
        }
        if self.fresh_instances {
            loader = loader.fresh_instances();
        }
        if self.modded_recipes {
            loader = loader.modded_recipes();
        }
        if self.skip_failed {
            loader = loader.skip_failed_mods();
        }
        if let Some(path) = &self.locked {
            loader = loader.locked(parse_file(path)?);
        }
        for path in &self.trust {
            loader = loader.trust(parse_file(path)?);
        }
        let folder = self.cache.cache.clone().or_else(|| Some(dirs::cache_dir()?.join("craftbox").join("compiled")));
        let loader = folder.into_iter().filter(|_| !self.cache.no_cache).fold(loader, Loader::cache);

        // It draws only on a terminal.
        let style = ProgressStyle::with_template("compiling mods {bar:30} {pos}/{len}, {elapsed}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        let progress = move |done, total| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
            if done == 0 {
                // One large mod takes many seconds, and the clock shows that it is still going.
                bar.enable_steady_tick(Duration::from_millis(500));
            }
            if done == total {
                bar.finish_and_clear();
            }
        };
        Ok(loader.on_progress(progress))
    }

    /// For commands whose subject is something else: errors in full, warnings as a count.
    pub fn load(&self) -> anyhow::Result<Runtime> {
        self.warn_of_unbuilt_sources();
        let runtime = self.loader()?.load()?;
        let of = |severity| {
            runtime.catalog().diagnostics().iter().filter(move |diagnostic| diagnostic.severity() == severity)
        };
        of(Severity::Error).for_each(|error| tracing::error!("{error}"));
        match of(Severity::Warning).count() {
            0 => {}
            count => tracing::warn!("{}; `craftbox check` lists them", crate::show::counted(count, "warning")),
        }
        Ok(runtime)
    }
}
