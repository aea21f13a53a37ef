//! Finds and parses a pack's files.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value as Json;

use super::document::{Document, Flaw};
use super::filter::Filter;
use super::format::PackFormat;
use super::metadata::Metadata;
use super::overlays;
use crate::source::package::{FileError, Files};
use crate::value::{HashSet, Id, Limits, Report, is_prefix_char, quoted};

/// A file as it was read. Its flaw is reported later, once it is known whether the file counts.
pub(super) type File = Result<Document, Flaw>;

/// A data pack's recipes, item tags and names.
pub(crate) struct Pack {
    pub(super) id: Arc<str>,
    /// The ids under which mod-loaded conditions know it.
    pub aliases: Vec<String>,
    /// The pack's top, and then its overlays.
    pub(super) layers: Vec<Layer>,
    /// The data format that it declares.
    pub format: Option<PackFormat>,
    pub(super) filter: Option<Filter>,
}

#[derive(Default)]
pub(super) struct Layer {
    /// Empty, or an overlay's folder and a slash.
    root: String,
    /// For an overlay, its entries in `pack.mcmeta`.
    pub entries: Vec<Json>,
    pub recipes: BTreeMap<Id, File>,
    pub tags: BTreeMap<Id, File>,
    /// Which of those lie in folders of the older spelling, as a filter can tell.
    pub plural_recipes: HashSet<Id>,
    pub plural_tags: HashSet<Id>,
    pub names: Vec<(String, String)>,
}

/// A mod id from a file's name, in any script.
pub(crate) fn pack_id(name: &str) -> String {
    let spell = |c: char| match c {
        c if is_prefix_char(c) => c.to_string(),
        c if c.is_alphanumeric() => format!("u{:x}", u32::from(c)),
        _ => "_".into(),
    };
    let mut id: String = name.trim().to_lowercase().chars().map(spell).collect();
    id.truncate(200);
    if id.is_empty() { "pack".into() } else { id }
}

impl Pack {
    /// `game_format` chooses among the pack's overlays and folders. The game itself goes by its own.
    pub fn read(
        id: Arc<str>,
        files: &Files,
        metadata: &Metadata,
        game_format: GameFormat,
        limits: &Limits,
        report: &mut Report,
    ) -> Self {
        let meta = Document::optional(files, "pack.mcmeta", limits, report);
        let meta_json = meta.as_ref().map_or(&Json::Null, |meta| &meta.json);
        // Only the game's jar gives this file a meaning.
        let version =
            matches!(game_format, GameFormat::Own).then(|| Document::optional(files, "version.json", limits, report));
        let format = PackFormat::declared(&version.flatten().map_or(Json::Null, |version| version.json), meta_json);
        let game_format = match game_format {
            GameFormat::Own => format,
            GameFormat::Other(game_format) => game_format,
        };
        let filter = meta.as_ref().and_then(|meta| Filter::read(meta, report));
        let mut layers = vec![Layer::default()];
        for overlay in meta.iter().flat_map(|meta| overlays::list(meta, game_format.or(format), report)) {
            layers.push(Layer { root: format!("{}/", overlay.folder), entries: overlay.entries, ..Layer::default() });
        }
        let mut reader = PackReader { files, limits, report, files_seen: 0 };
        if let Err(error) = reader.fill(&mut layers, game_format) {
            error.report(&files.label, report);
        }
        let mut aliases = vec![id.to_string(), id.replace('-', "_"), id.replace(['-', '_', '.'], "")];
        aliases.extend(metadata.ids.iter().cloned());
        Self { id, aliases, layers, format, filter }
    }
}

/// The files in one more folder of each namespace, such as `tags/fluid`, which only some loads need.
pub(super) fn read_folder(
    layers: &[&Layer],
    folder: &str,
    files: &Files,
    limits: &Limits,
    report: &mut Report,
) -> BTreeMap<Id, File> {
    let read = PackReader { files, limits, report, files_seen: 0 }.topmost(layers, folder);
    read.map_err(|error| _ = error.report(&files.label, report)).unwrap_or_default()
}

#[derive(Clone, Copy)]
pub(crate) enum GameFormat {
    /// The pack is the game.
    Own,
    /// The game's format, if it is a pack that declares one.
    Other(Option<PackFormat>),
}

/// A folder in a layer's `data`.
struct Namespace {
    layer: usize,
    path: String,
    name: String,
}

/// A JSON file in a folder of recipes or tags.
struct Listed {
    layer: usize,
    path: String,
    id: String,
    is_plural: bool,
}

/// Its errors are limits on the whole package. Any other failure costs one file or folder.
struct PackReader<'a> {
    files: &'a Files,
    limits: &'a Limits,
    report: &'a mut Report,
    files_seen: u64,
}

impl PackReader<'_> {
    fn fill(&mut self, layers: &mut [Layer], game_format: Option<PackFormat>) -> Result<(), FileError> {
        let mut namespaces = Vec::new();
        for (place, layer) in layers.iter_mut().enumerate() {
            namespaces.extend(self.data_folders(place, layer)?);
            self.read_names(layer)?;
        }
        let is_singular = game_format.map(PackFormat::has_singular_recipes);
        for listed in self.choose_spelling(&namespaces, "recipe", is_singular)? {
            let (layer, Some((id, file))) = (&mut layers[listed.layer], self.read(&listed)?) else { continue };
            layer.plural_recipes.extend(listed.is_plural.then(|| id.clone()));
            layer.recipes.insert(id, file);
        }
        let is_singular = game_format.map(PackFormat::has_singular_tags);
        for listed in self.choose_spelling(&namespaces, "tags/item", is_singular)? {
            let (layer, Some((id, file))) = (&mut layers[listed.layer], self.read(&listed)?) else { continue };
            layer.plural_tags.extend(listed.is_plural.then(|| id.clone()));
            layer.tags.insert(id, file);
        }
        Ok(())
    }

    fn data_folders(&mut self, place: usize, layer: &Layer) -> Result<Vec<Namespace>, FileError> {
        let names = self.namespaces(&format!("{}data", layer.root))?.into_iter();
        Ok(names.map(|name| Namespace { layer: place, path: format!("{}data/{name}", layer.root), name }).collect())
    }

    fn topmost(&mut self, layers: &[&Layer], folder: &str) -> Result<BTreeMap<Id, File>, FileError> {
        let mut files = BTreeMap::new();
        for (place, layer) in layers.iter().enumerate() {
            let namespaces = self.data_folders(place, layer)?;
            for listed in self.list(&namespaces, folder)? {
                files.extend(self.read(&listed)?);
            }
        }
        Ok(files)
    }

    /// The folders lost their plural `s` with 1.21. Of a pack that has both, a game reads only its own.
    fn choose_spelling(
        &mut self,
        namespaces: &[Namespace],
        folder: &str,
        game_is_singular: Option<bool>,
    ) -> Result<Vec<Listed>, FileError> {
        let mut plural = self.list(namespaces, &format!("{folder}s"))?;
        let mut singular = self.list(namespaces, folder)?;
        let (own, other) = match game_is_singular {
            Some(true) if !singular.is_empty() => (singular, plural),
            Some(false) if !plural.is_empty() => (plural, singular),
            _ => {
                plural.append(&mut singular);
                return Ok(plural);
            }
        };
        if let Some(first) = other.first() {
            let message = format!(
                "{} is not read, nor are others in folders of that spelling, which is for another version of the game",
                quoted(&first.path)
            );
            self.report.note("unread-file", message);
        }
        Ok(own)
    }

    fn list(&mut self, namespaces: &[Namespace], folder: &str) -> Result<Vec<Listed>, FileError> {
        let (mut listed, is_plural) = (Vec::new(), folder.ends_with('s'));
        for Namespace { layer, path, name: namespace } in namespaces {
            let folder = format!("{path}/{folder}");
            let paths = self.files.walk(&folder, &mut self.files_seen);
            for path in self.or_skip(paths, &folder)? {
                let name = path[folder.len() + 1..].strip_suffix(".json");
                // Forge keeps these among the recipes.
                if let Some(name) = name.filter(|name| !matches!(*name, "_constants" | "_factories")) {
                    listed.push(Listed { layer: *layer, id: format!("{namespace}:{name}"), path, is_plural });
                }
            }
        }
        Ok(listed)
    }

    fn or_skip<T: Default>(&mut self, result: Result<T, FileError>, folder: &str) -> Result<T, FileError> {
        result.or_else(|error| {
            if error.is_about_package() {
                return Err(error);
            }
            error.report(&format!("{}/{folder}", self.files.label), self.report).confine();
            Ok(T::default())
        })
    }

    fn namespaces(&mut self, folder: &str) -> Result<Vec<String>, FileError> {
        let children = self.or_skip(self.files.children(folder), folder)?;
        Ok(children.into_iter().filter_map(|(name, is_folder)| is_folder.then_some(name)).collect())
    }

    fn file(&self, path: &str) -> Result<File, FileError> {
        match self.files.lossy_text(path, self.limits) {
            Ok(text) => Ok(Document::parse(text)),
            Err(error) if error.is_about_package() => Err(error),
            Err(error) => Ok(Err(Flaw::unreadable(self.files, path, &error))),
        }
    }

    fn read(&mut self, listed: &Listed) -> Result<Option<(Id, File)>, FileError> {
        match listed.id.parse() {
            Ok(id) => Ok(Some((id, self.file(&listed.path)?))),
            Err(error) => {
                let message = format!("{} is ignored, as in Minecraft: {error}", quoted(&listed.path));
                self.report.warning("bad-id", message).remedy("rename the file");
                Ok(None)
            }
        }
    }

    fn read_names(&mut self, layer: &mut Layer) -> Result<(), FileError> {
        for namespace in self.namespaces(&format!("{}assets", layer.root))? {
            let path = format!("{}assets/{namespace}/lang/en_us.json", layer.root);
            if !self.files.has(&path) {
                continue;
            }
            match self.file(&path)? {
                Ok(language) => {
                    let all = language.json.as_object().into_iter().flatten();
                    let names = all.filter(|(key, _)| key.starts_with("item.") || key.starts_with("block."));
                    layer.names.extend(names.filter_map(|(key, name)| Some((key.clone(), name.as_str()?.into()))));
                }
                Err(flaw) => flaw.report(&quoted(&path), self.report),
            }
        }
        Ok(())
    }
}
