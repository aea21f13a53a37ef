//! The parts of an answer that follow `--language`.

use craftbox::{Id, Phrase, RuntimeError, WorldError, printable};

use super::Console;
use super::stalls::Stall;

impl Console {
    pub(super) fn say(&self, phrase: &Phrase) -> String {
        self.translations.as_ref().map_or_else(|| phrase.to_string(), |translations| translations.say(phrase))
    }

    pub(super) fn cause_of(&self, stall: &Stall) -> String {
        self.translations.as_ref().map_or_else(|| stall.cause.clone(), |translations| translations.say(&stall.phrase))
    }

    /// `None` without a language, and for an error that is the console's own.
    pub fn translate(&self, error: &anyhow::Error) -> Option<String> {
        let phrase =
            error.downcast_ref().map(WorldError::phrase).or_else(|| error.downcast_ref().map(RuntimeError::phrase));
        Some(self.translations.as_ref()?.say(&phrase?))
    }

    /// A line for a block's name and one for its description, each after a line break.
    pub(super) fn introduce(&self, block: &Id) -> String {
        let texts = |all: &craftbox::Translations| {
            [all.name("block", block.as_str()), all.description("block", block.as_str())]
        };
        let texts = self.translations.iter().flat_map(texts).flatten();
        texts.map(|text| format!("\n{}", printable(&text.replace('\n', " ")))).collect()
    }
}
