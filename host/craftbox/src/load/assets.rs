//! The files that packages hold for the game to show.

use std::collections::BTreeMap;
use std::fmt;

use super::{LoadError, Loader, finding};
use crate::catalog::{Catalog, Entry};
use crate::source::package::{Files, tidy_path};
use crate::translation::{self, Language, Translations};
use crate::value::{Diagnostic, ModInfo, Report};

const MAX_ICON_BYTES: u64 = 1 << 20;
const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

/// The `assets` folders of the game and the mods. From [`Loader::assets`].
///
/// As for guests, `..`, absolute paths and links lead nowhere.
pub struct Assets {
    mods: BTreeMap<String, Files>,
    /// Later ones override earlier ones.
    packs: Vec<Files>,
}

impl Loader {
    /// Opens the packages for their assets. No guest runs.
    pub fn assets(&self) -> Result<Assets, LoadError> {
        let mut report = Report::default();
        let find = if self.lock.is_some() { finding::find_digested } else { finding::find };
        let Some(candidates) = find(self, &mut report) else { return Err(LoadError::of(report)) };
        let packs = candidates.iter().filter(|c| c.manifest.info.is_data_pack).map(|c| c.files.clone()).collect();
        Ok(Assets { mods: candidates.into_iter().map(|c| (c.manifest.info.id().into(), c.files)).collect(), packs })
    }
}

fn read(files: &Files, path: &str, most: u64) -> Option<Vec<u8>> {
    files.read(&format!("assets/{}", tidy_path(path)?), "", most).ok()
}

impl Assets {
    /// A file in a mod's `assets` folder; `None` if it is missing or larger than `max_bytes`.
    pub fn read(&self, mod_id: &str, path: &str, max_bytes: u64) -> Option<Vec<u8>> {
        read(self.mods.get(mod_id)?, path, max_bytes)
    }

    /// An item's or block's picture, if it has one that starts as a PNG does and is at most 1 MiB.
    ///
    /// That is its mod's `assets/icons/NAME.png`, or a data pack's texture of that name.
    pub fn icon(&self, entry: &Entry) -> Option<Vec<u8>> {
        let (prefix, name) = (entry.id().prefix(), entry.id().name());
        let textures = ["item", "block"].into_iter().flat_map(|kind| {
            let path = format!("{prefix}/textures/{kind}/{name}.png");
            self.packs.iter().rev().filter_map(move |pack| read(pack, &path, MAX_ICON_BYTES))
        });
        let own = self.read(entry.mod_id(), &format!("icons/{name}.png"), MAX_ICON_BYTES);
        own.into_iter().chain(textures).find(|bytes| bytes.starts_with(PNG_SIGNATURE))
    }

    /// The picture that a mod's manifest names as its `icon`, if that starts as a PNG does and is at most 1 MiB.
    pub fn mod_icon(&self, info: &ModInfo) -> Option<Vec<u8>> {
        let bytes = self.mods.get(info.id())?.read(info.credits.icon.as_ref()?, "", MAX_ICON_BYTES).ok()?;
        bytes.starts_with(PNG_SIGNATURE).then_some(bytes)
    }

    /// Names, descriptions and refusals in `language`, from the files of the mods that loaded into `catalog`.
    pub fn translations(&self, catalog: &Catalog, language: &Language) -> Translations {
        Translations::read(catalog, &self.of(catalog), language)
    }

    /// The languages for which those mods have files, sorted.
    pub fn languages(&self, catalog: &Catalog) -> Vec<Language> {
        translation::languages(&self.of(catalog))
    }

    /// Reads the files of every language, and warns of messages that are broken or that translate nothing.
    pub fn check_translations(&self, catalog: &Catalog) -> Vec<Diagnostic> {
        translation::review(catalog, &self.of(catalog))
    }

    fn of<'a>(&'a self, catalog: &'a Catalog) -> Vec<(&'a ModInfo, &'a Files)> {
        catalog.mods().iter().filter_map(|info| Some((info, self.mods.get(info.id())?))).collect()
    }
}

impl fmt::Debug for Assets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.mods.keys()).finish()
    }
}
