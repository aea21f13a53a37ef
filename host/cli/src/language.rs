//! `--language`.

use craftbox::{Catalog, Language, Translations};

use crate::{load, show};

#[derive(clap::Args, Clone, Default)]
#[group(skip)]
pub struct Args {
    /// Show names, descriptions and refusals in this language, such as `de` or `pt-BR`
    #[arg(long, value_name = "TAG")]
    language: Option<Language>,
}

impl Args {
    /// `None` if no language was asked for.
    pub fn read(&self, load: &load::Args, catalog: &Catalog) -> anyhow::Result<Option<Translations>> {
        self.language.as_ref().map(|language| read(language, load, catalog)).transpose()
    }

    pub fn read_or_english(&self, load: &load::Args, catalog: &Catalog) -> anyhow::Result<Translations> {
        read(&self.language.clone().unwrap_or_default(), load, catalog)
    }
}

fn read(language: &Language, load: &load::Args, catalog: &Catalog) -> anyhow::Result<Translations> {
    let assets = load.loader()?.assets()?;
    let translations = assets.translations(catalog, language);
    translations.diagnostics().iter().for_each(|warning| tracing::warn!("{warning}"));
    let is_english = language.to_string().split('-').next() == Some("en");
    if translations.languages().is_empty() && !is_english {
        let known = assets.languages(catalog);
        let known = if known.is_empty() { String::new() } else { format!("; they have {}", show::joined(known)) };
        tracing::warn!("the mods have no translation for `{language}`{known}");
    }
    Ok(translations)
}

/// Replaces the `name` in a thing's JSON, and adds its `description` if it has one.
pub fn translate(json: &mut serde_json::Value, kind: &str, translations: &Translations) {
    let id = json["id"].as_str().unwrap_or_default().to_owned();
    json["name"] = translations.name(kind, &id).into();
    if let Some(description) = translations.description(kind, &id) {
        json["description"] = description.into();
    }
}
