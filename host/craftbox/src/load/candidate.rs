//! A package that was found, and the reading of its files.

use std::sync::Arc;

use super::contents::Contents;
use super::{Loader, content_files, settings, unread};
use crate::source::definitions::Definitions;
use crate::source::factoriolab;
use crate::source::minecraft::{GameFormat, Metadata, Pack};
use crate::source::package::manifest::Manifest;
use crate::source::package::{FileError, Files, Found};
use crate::value::{Limits, ModDigest, Report, SourceFile, quoted};

/// A mod that may load.
pub(super) struct Candidate {
    pub manifest: Manifest,
    pub files: Files,
    /// As it was found. A jar that came inside another has none, as it travels with that.
    pub package: Option<Found>,
    pub limits: Limits,
    /// Parsed only once it is known which mods load, as its conditions ask.
    pub content: Vec<Arc<SourceFile>>,
    pub pack: Option<Pack>,
    /// FactorioLab data, until it is read into `factory`.
    pub factory_data: Option<Arc<SourceFile>>,
    pub factory: Option<Definitions>,
    /// Empty, unless it is the jar of a Minecraft mod.
    pub metadata: Metadata,
    /// Some of what it defines could not be read.
    pub is_incomplete: bool,
    /// What reading it found.
    pub report: Report,
}

impl Candidate {
    pub fn new(manifest: Manifest, files: Files, loader: &Loader, report: Report) -> Self {
        let (limits, metadata) = (loader.limits.clone(), Metadata::default());
        let (content, pack, factory_data, factory) = (Vec::new(), None, None, None);
        let (package, is_incomplete) = (None, false);
        Self { manifest, files, package, limits, content, pack, factory_data, factory, metadata, is_incomplete, report }
    }

    pub fn contents(&self, limits: &Limits) -> Result<Contents, FileError> {
        let nested = || Found::new(self.files.clone(), self.manifest.info.id(), true);
        Contents::of(&self.package.clone().unwrap_or_else(nested), &self.manifest, limits)
    }

    pub fn digest(&self, loader: &Loader) -> Result<ModDigest, FileError> {
        let digest = self.contents(&loader.limits)?.digest()?;
        Ok(match loader.mod_options.get(self.manifest.info.id()).and_then(|options| options.component.as_ref()) {
            Some(swapped) => ModDigest(blake3::keyed_hash(&digest.0, swapped).into()),
            None => digest,
        })
    }

    pub fn read_factory(&mut self, is_game: bool) {
        if let Some(file) = self.factory_data.take() {
            self.factory = factoriolab::define(&file, is_game, &mut self.report);
            self.is_incomplete = self.factory.is_none();
        }
    }

    pub fn read(&mut self, loader: &Loader, game_format: GameFormat) {
        let id = self.manifest.info.id.clone();
        self.report.about(&id);
        if let Some(options) = loader.mod_options.get(&*id) {
            if let Some(limits) = &options.limits {
                let Limits { total_memory_bytes, stack_bytes, .. } = loader.limits;
                self.limits = Limits { total_memory_bytes, stack_bytes, ..limits.clone() };
            }
            for (name, value) in &options.settings {
                settings::set(&mut self.manifest.info.settings, name, value.clone(), &mut self.report);
            }
        }
        if self.manifest.info.is_data_pack {
            self.pack = Some(Pack::read(id, &self.files, &self.metadata, game_format, &self.limits, &mut self.report));
            return;
        }
        let Some(paths) = content_files::find(&self.files, &self.manifest.content, &mut self.report) else {
            self.is_incomplete = true;
            return;
        };
        self.content = paths.iter().filter_map(|path| self.files.text(path, &self.limits, &mut self.report)).collect();
        self.is_incomplete = self.content.len() < paths.len();
        if !self.manifest.info.has_code && self.files.has("main.lua") {
            let message = format!("{} is not run", quoted(&format!("{}/main.lua", self.files.label)));
            self.report.warning("unread-file", message).remedy("add `script = \"main.lua\"` under `[mod]`");
        }
        if let Some(icon) = self.manifest.info.credits.icon.as_ref().filter(|icon| !self.files.has(icon)) {
            let diagnostic = self.report.warning("unreadable", format!("the mod has no icon {}", quoted(icon)));
            diagnostic.at(&self.manifest.origin).remedy("check the name");
        }
        unread::warn(&self.files, &paths, &mut self.report);
    }
}
