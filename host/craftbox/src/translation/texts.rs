//! All that the packages say in exactly one language.

use std::sync::Arc;

use fluent_bundle::FluentArgs;

use super::finding::{Form, Shelf};
use super::fluent_file::FluentFile;
use super::language::Language;
use crate::catalog::Catalog;
use crate::source::minecraft::language_texts;
use crate::value::{HashMap, Report, SourceFile};

pub(super) const OUR_ENGLISH: &str = include_str!("../../lang/en.ftl");

/// What is asked about a thing.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Name,
    Description,
}

#[derive(Default)]
pub(super) struct Texts {
    /// By the prefix that they are about, each with the mod that it came in. Earlier ones override later ones.
    pub fluent: HashMap<String, Vec<(Arc<str>, FluentFile)>>,
    minecraft: HashMap<String, String>,
}

pub(super) fn our_english() -> FluentFile {
    let source = SourceFile::new("craftbox/lang/en.ftl", OUR_ENGLISH.replace("\r\n", "\n"));
    FluentFile::parse(source, &Language::default(), &mut Report::default())
}

/// The Fluent key of the thing with this kind and bare name.
pub(super) fn key_for(kind: &str, name: &str) -> String {
    format!("{kind}-{name}").replace(['.', '/'], "-")
}

/// A block is also an item, and one message serves for both.
pub(super) fn kinds_like(kind: &str) -> Vec<&str> {
    match kind {
        "item" => vec!["item", "block"],
        "block" => vec!["block", "item"],
        other => vec![other],
    }
}

impl Texts {
    pub fn read(catalog: &Catalog, language: &Language, shelves: &[Shelf<'_>], report: &mut Report) -> Self {
        let mut texts = Self::default();
        for shelf in shelves {
            for (source, form) in shelf.read(report) {
                report.about(&shelf.info.id);
                match form {
                    Form::Minecraft => texts.minecraft.extend(language_texts(source, report)),
                    Form::Fluent(prefix) => {
                        let heir = catalog.mods().iter().find(|info| info.renamed_from().any(|id| id == prefix));
                        let prefix = heir.map_or(prefix.as_str(), |info| info.id());
                        let file = FluentFile::parse(source, language, report);
                        texts.fluent.entry(prefix.into()).or_default().push((shelf.info.id.clone(), file));
                    }
                }
            }
        }
        // Whoever translates another mod means to override it, wherever the two load.
        for (prefix, files) in &mut texts.fluent {
            files.reverse();
            files.sort_by_key(|(author, _)| **author == **prefix);
        }
        texts
    }

    pub fn message(&self, prefix: &str, key: &str, part: Part, arguments: &FluentArgs<'_>) -> Option<String> {
        let attribute = (part == Part::Description).then_some("description");
        self.fluent.get(prefix)?.iter().find_map(|(_, file)| file.format(key, attribute, arguments))
    }

    pub fn about(&self, kind: &str, id: &str, part: Part) -> Option<String> {
        let none = &FluentArgs::new();
        let Some((prefix, name)) = id.split_once(':') else {
            return self.message(id, "mod", part, none).filter(|_| kind == "mod");
        };
        let in_fluent =
            kinds_like(kind).into_iter().find_map(|kind| self.message(prefix, &key_for(kind, name), part, none));
        in_fluent.or_else(|| self.in_minecraft(kind, &format!("{prefix}.{}", name.replace('/', ".")), part))
    }

    fn in_minecraft(&self, kind: &str, path: &str, part: Part) -> Option<String> {
        // A fluid is also a block, and may have its name there.
        let kinds = if kind == "fluid" { vec!["fluid", "fluid_type", "block"] } else { kinds_like(kind) };
        let keys = kinds.into_iter().map(|kind| format!("{kind}.{path}"));
        let keys: Vec<_> = match part {
            Part::Name => keys.collect(),
            // Minecraft has no descriptions, and these are the habits of its mods.
            Part::Description => keys.map(|key| key + ".desc").chain([format!("description.{path}")]).collect(),
        };
        keys.iter().find_map(|key| self.minecraft.get(key)).filter(|text| !text.trim().is_empty()).cloned()
    }
}
