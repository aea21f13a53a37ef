//! Names, descriptions and refusals in a player's language. Nothing else in the library reads them.

mod finding;
mod fluent_file;
mod language;
mod review;
mod texts;
mod vetting;

use std::fmt;

use fluent_bundle::FluentArgs;
pub use language::Language;
pub(crate) use review::review;

use crate::catalog::Catalog;
use crate::source::package::Files;
use crate::value::{BUILTIN_PREFIX, Diagnostic, Message, ModInfo, Phrase, Report, printable};
use finding::Shelves;
use fluent_file::{FluentFile, argument};
use texts::{Part, Texts, our_english};

/// The texts of the game and the mods in one language. From [`Assets::translations`](crate::Assets::translations).
///
/// ```
/// use craftbox::{Loader, Package};
///
/// let gems = Package::from_files("gems", [
///     ("mod.toml", "[mod]\nid = 'gems'\nversion = '1.0.0'"),
///     ("content.toml", "items.ruby.name = 'Ruby'\nitems.opal.name = 'Opal'"),
///     ("assets/lang/de.ftl", "item-ruby = Rubin"),
/// ]);
/// let loader = Loader::new(Package::empty("base", "1.0.0")).mods(gems);
/// let german = loader.assets()?.translations(&loader.load_catalog()?, &"de-AT".parse()?);
/// assert_eq!(german.name("item", "gems:ruby").as_deref(), Some("Rubin"));
/// assert_eq!(german.name("item", "gems:opal").as_deref(), Some("Opal"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Translations {
    catalog: Catalog,
    languages: Vec<Language>,
    /// One for each of `languages`.
    wanted: Vec<Texts>,
    /// For what has no other text. Empty if English is wanted anyway.
    english: Vec<Texts>,
    ours: FluentFile,
    diagnostics: Vec<Diagnostic>,
}

pub(crate) fn languages(packages: &[(&ModInfo, &Files)]) -> Vec<Language> {
    finding::find(packages, &mut Report::default()).into_keys().collect()
}

/// The best first.
fn serving(wanted: &Language, shelves: &Shelves<'_>) -> Vec<Language> {
    let mut ranked: Vec<_> = shelves.keys().filter_map(|each| Some((wanted.distance_to(each)?, each))).collect();
    ranked.sort();
    ranked.into_iter().map(|(_, language)| language.clone()).collect()
}

impl Translations {
    /// The library's own messages in English, as a Fluent file for translators to start from.
    pub const ENGLISH: &str = texts::OUR_ENGLISH;

    pub(crate) fn read(catalog: &Catalog, packages: &[(&ModInfo, &Files)], language: &Language) -> Self {
        let mut report = Report::default();
        let shelves = finding::find(packages, &mut report);
        let languages = serving(language, &shelves);
        let mut read = |language: &Language| Texts::read(catalog, language, &shelves[language], &mut report);
        let wanted = languages.iter().map(&mut read).collect();
        let english = serving(&Language::default(), &shelves);
        let english = english.iter().filter(|each| !languages.contains(each)).map(read).collect();
        let (catalog, diagnostics) = (catalog.clone(), report.diagnostics);
        Self { catalog, languages, wanted, english, ours: our_english(), diagnostics }
    }

    /// The languages whose files serve for the one that was asked for, the best first. Empty if there are none.
    pub fn languages(&self) -> &[Language] {
        &self.languages
    }

    /// Warnings about the files and messages that could not be read.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// What players call a thing: its translation, or else the name that it was defined with, or else its English one.
    ///
    /// `kind` is a registry, such as `item` or `fluid`; or `category`; or `mod`. A machine is a `block`. The text is as
    /// a mod wrote it, so pass it through [`printable`] before you print it.
    pub fn name(&self, kind: &str, id: &str) -> Option<String> {
        let find = |all: &[Texts]| all.iter().find_map(|texts| texts.about(kind, id, Part::Name));
        find(&self.wanted).or_else(|| self.defined_name(kind, id).map(Into::into)).or_else(|| find(&self.english))
    }

    /// What a tooltip would say of a thing, found as its [name](Self::name) is. It may have several lines.
    pub fn description(&self, kind: &str, id: &str) -> Option<String> {
        let find = |all: &[Texts]| all.iter().find_map(|texts| texts.about(kind, id, Part::Description));
        let defined = || self.info(id).filter(|_| kind == "mod")?.description().map(Into::into);
        find(&self.wanted).or_else(defined).or_else(|| find(&self.english))
    }

    fn info(&self, mod_id: &str) -> Option<&ModInfo> {
        self.catalog.mods().iter().find(|info| info.id() == mod_id)
    }

    fn defined_name(&self, kind: &str, id: &str) -> Option<&str> {
        match kind {
            "mod" => self.info(id)?.name(),
            "category" => self.catalog.category(id)?.name(),
            _ => self.catalog.registry(kind)?.get(id)?.name(),
        }
    }

    /// A refusal or other phrase, as one line that is safe to print.
    pub fn say(&self, phrase: &Phrase) -> String {
        let reason = phrase.reasons.iter().rev().fold(None, |reason, message| Some(self.format(message, reason)));
        printable(&self.format(&phrase.first, reason)).into()
    }

    fn format(&self, message: &Message, reason: Option<String>) -> String {
        let Some(key) = &message.key else { return message.text.clone() };
        let mut arguments = FluentArgs::new();
        for each in &message.arguments {
            let name = each.kind.as_ref().and_then(|kind| self.name(kind, &each.value));
            arguments.set(each.name.as_str(), argument(name.unwrap_or_else(|| each.value.clone())));
        }
        if let Some(reason) = reason {
            arguments.set("reason", reason);
        }
        let find =
            |all: &[Texts]| all.iter().find_map(|texts| texts.message(&message.mod_id, key, Part::Name, &arguments));
        let ours = || find(&self.english).or_else(|| self.ours.format(key, None, &arguments));
        let text = find(&self.wanted).or_else(|| (message.mod_id == BUILTIN_PREFIX).then(ours)?);
        text.map_or_else(|| message.text.clone(), |text| text.replace('\n', " "))
    }
}

impl fmt::Debug for Translations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Translations").field("languages", &self.languages).finish_non_exhaustive()
    }
}
