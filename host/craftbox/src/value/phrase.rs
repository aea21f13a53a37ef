//! Something to tell a player, before it is put into a language.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::text::{excerpt, printable};

/// Divides a guest's text from its key and its arguments.
const SEPARATOR: char = '\u{1f}';
const MAX_TEXT_BYTES: usize = 1000;
const MAX_ARGUMENTS: usize = 16;
const MAX_ARGUMENT_BYTES: usize = 300;

/// A refusal or other message, as a key with arguments. [`Translations::say`](crate::Translations::say) puts it into
/// a language, and `{}` prints it untranslated.
///
/// A server can send it to a client with serde, so that each player reads it in their own language.
///
/// ```
/// let phrase = craftbox::Phrase::new("base", "too-far", "it is 12 blocks away").with("distance", 12);
/// assert_eq!((phrase.key(), phrase.to_string()), (Some("too-far"), "it is 12 blocks away".into()));
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Phrase {
    pub(crate) first: Box<Message>,
    /// Each is the `$reason` of the one before it. A list, since reading nested phrases from a peer would recurse.
    pub(crate) reasons: Vec<Message>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Message {
    pub mod_id: String,
    pub key: Option<String>,
    pub text: String,
    pub arguments: Vec<Argument>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Argument {
    pub name: String,
    pub value: String,
    /// If the value is an id, which is to be shown by its name.
    pub kind: Option<String>,
}

impl Phrase {
    /// The message `key` in the Fluent files for `mod_id`. `text` is shown where there is no translation.
    pub fn new(mod_id: &str, key: &str, text: impl fmt::Display) -> Self {
        Self::of(mod_id, Some(key.into()), text.to_string())
    }

    fn of(mod_id: &str, key: Option<String>, text: String) -> Self {
        let first = Box::new(Message { mod_id: mod_id.into(), key, text, arguments: Vec::new() });
        Self { first, reasons: Vec::new() }
    }

    /// What a guest says, without any key and arguments.
    pub(crate) fn text_of(said: &str) -> &str {
        said.split(SEPARATOR).next().unwrap_or_default()
    }

    /// Reads what a guest says: its text, then perhaps a key and `NAME=VALUE` pairs.
    pub(crate) fn from_guest(mod_id: &str, said: &str) -> Self {
        let short = |part: &str| excerpt(part, MAX_ARGUMENT_BYTES);
        let mut parts = said.split(SEPARATOR);
        let text = excerpt(parts.next().unwrap_or_default(), MAX_TEXT_BYTES);
        let phrase = Self::of(mod_id, parts.next().map(short), text);
        let arguments = parts.take(MAX_ARGUMENTS).filter_map(|part| part.split_once('='));
        arguments.fold(phrase, |phrase, (name, value)| phrase.with(&short(name), short(value)))
    }

    /// Adds the argument `$name`. A value that is written as a plain number selects plural forms.
    pub fn with(mut self, name: &str, value: impl fmt::Display) -> Self {
        self.first.arguments.push(Argument { name: name.into(), value: value.to_string(), kind: None });
        self
    }

    /// Adds the argument `$name`, which is the [translated name](crate::Translations::name) of `id`, or else `id`.
    pub fn with_name_of(mut self, name: &str, kind: &str, id: impl fmt::Display) -> Self {
        self.first.arguments.push(Argument { name: name.into(), value: id.to_string(), kind: Some(kind.into()) });
        self
    }

    /// Sets the argument `$reason` to another phrase, which is translated too.
    pub fn with_reason(self, reason: Self) -> Self {
        Self { reasons: std::iter::once(*reason.first).chain(reason.reasons).collect(), ..self }
    }

    /// The mod whose message it is; `craftbox` for the library's own.
    pub fn mod_id(&self) -> &str {
        &self.first.mod_id
    }

    /// `None` if a mod gave only a text. The library's own keys keep their meaning across releases.
    pub fn key(&self) -> Option<&str> {
        self.first.key.as_deref()
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.first.text))
    }
}
