//! Namespaced ids.

use std::borrow::Borrow;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::count::{self, Counted};
use super::text::quoted;

const MAX_BYTES: usize = 256;
/// No mod may have this prefix.
pub(crate) const BUILTIN_PREFIX: &str = "craftbox";

/// A validated `prefix:name`, such as `base:stick`. Cheap to clone; ordered as its text is.
///
/// Both halves use `a-z 0-9 _ - .`, the name also `/`, and the whole is at most 256 bytes.
///
/// ```
/// let id: craftbox::Id = "base:stick".parse()?;
/// assert_eq!((id.prefix(), id.name()), ("base", "stick"));
/// # Ok::<(), craftbox::IdError>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Id(Arc<str>);

impl Id {
    /// Parses `text`, giving a bare name the prefix `prefix`.
    pub fn qualify(text: &str, prefix: &str) -> Result<Self, IdError> {
        let (prefix, name) = text.split_once(':').unwrap_or((prefix, text));
        match flaw(prefix, name) {
            None => Ok(Self([prefix, ":", name].concat().into())),
            Some(flaw) => {
                let tidy = text.trim().to_lowercase().replace(' ', "_");
                // Beside a full id or a tag a number is a count, but `Tier 2` may be meant as a name.
                let remedy = match counted(1, text).filter(|counted| counted.id.contains([':', '#'])) {
                    Some(Counted { id, .. }) => Some(format!("no count can stand here, so write `{id}`")),
                    None => is_valid(&tidy, prefix).then(|| format!("write `{tidy}`")),
                };
                Err(IdError { text: quoted(text), flaw, remedy })
            }
        }
    }

    pub(crate) fn builtin(name: &'static str) -> Self {
        Self([BUILTIN_PREFIX, ":", name].concat().into())
    }

    /// The part before the colon: the mod or game that the id belongs to.
    pub fn prefix(&self) -> &str {
        self.0.split_once(':').map_or("", |(prefix, _)| prefix)
    }

    /// The part after the colon.
    pub fn name(&self) -> &str {
        self.0.split_once(':').map_or("", |(_, name)| name)
    }

    /// The whole id.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Checks a word that stands without a prefix: a mod's id, or a registry kind.
pub(crate) fn check_word(word: &str) -> Result<(), IdError> {
    let flaw_in = |word: &str| if word.is_empty() { Some(Flaw::Empty) } else { flaw(word, "x") };
    flaw_in(word).map_or(Ok(()), |flaw| {
        let tidy = word.trim().to_lowercase().replace(' ', "_");
        let remedy = flaw_in(&tidy).is_none().then(|| format!("write `{tidy}`"));
        Err(IdError { text: quoted(word), flaw, remedy })
    })
}

pub(crate) fn is_prefix_char(c: char) -> bool {
    matches!(c, 'a'..='z' | '0'..='9' | '_' | '-' | '.')
}

fn is_valid(text: &str, prefix: &str) -> bool {
    let (prefix, name) = text.split_once(':').unwrap_or((prefix, text));
    flaw(prefix, name).is_none()
}

/// The count and the id or `#tag` that `text` seems to hold.
fn counted(leading: u64, text: &str) -> Option<Counted> {
    let counted = if text.len() <= 2 * MAX_BYTES { count::guess(leading, text)? } else { return None };
    is_valid(counted.id.strip_prefix('#').unwrap_or(&counted.id), BUILTIN_PREFIX).then_some(counted)
}

fn flaw(prefix: &str, name: &str) -> Option<Flaw> {
    if prefix.len() + 1 + name.len() > MAX_BYTES {
        return Some(Flaw::TooLong);
    }
    let stray = prefix.chars().chain(name.chars().filter(|&c| c != '/')).find(|&c| !is_prefix_char(c));
    match stray {
        Some(c) => Some(Flaw::Character(c)),
        None if name.is_empty() => Some(Flaw::Empty),
        None if prefix.is_empty() => Some(Flaw::NoPrefix),
        None => None,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
enum Flaw {
    #[error("it is longer than {MAX_BYTES} bytes")]
    TooLong,
    #[error("it holds {0:?}, and ids use only a-z 0-9 _ - . and, after the colon, /")]
    Character(char),
    #[error("its name is empty")]
    Empty,
    #[error("it needs a prefix, as in `prefix:name`")]
    NoPrefix,
    #[error("a count is a whole number that stands first, followed by a space")]
    Count,
}

/// Text that is not a valid [`Id`]. The message gives the right spelling where there is one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct IdError {
    text: String,
    flaw: Flaw,
    remedy: Option<String>,
}

impl IdError {
    /// For where a count may stand: the error, if `text` is an id with a count in some other form.
    /// `leading` is the count that was read from before it.
    pub(crate) fn of_count(leading: u64, text: &str) -> Option<Self> {
        let Counted { count, id } = counted(leading, text)?;
        let remedy = match count.map(|count| format!("{count} {id}")) {
            Some(right) if right == text => "give the count once, before all choices or as `count`".into(),
            Some(right) => format!("write `{right}`"),
            None => format!("write a count of at least 1, as in `2 {id}`"),
        };
        Some(Self { text: quoted(text), flaw: Flaw::Count, remedy: Some(remedy) })
    }

    pub(crate) fn cause(&self) -> String {
        format!("{} is not a valid id: {}", self.text, self.flaw)
    }

    pub(crate) fn remedy(&self) -> Option<&str> {
        self.remedy.as_deref()
    }
}

impl fmt::Display for IdError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause())?;
        self.remedy().map_or(Ok(()), |remedy| write!(f, "; {remedy}"))
    }
}

impl std::error::Error for IdError {}

impl FromStr for Id {
    type Err = IdError;

    fn from_str(text: &str) -> Result<Self, IdError> {
        Self::qualify(text, "")
    }
}

impl TryFrom<String> for Id {
    type Error = IdError;

    fn try_from(text: String) -> Result<Self, IdError> {
        text.parse()
    }
}

impl Borrow<str> for Id {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Id {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl PartialEq<str> for Id {
    fn eq(&self, other: &str) -> bool {
        *self.0 == *other
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_name_takes_the_prefix_and_a_full_id_keeps_its_own() {
        assert_eq!(Id::qualify("a/b.c", "wires").unwrap().as_str(), "wires:a/b.c");
        assert_eq!(Id::qualify("base:x", "wires").unwrap().as_str(), "base:x");
    }

    #[test]
    fn malformed_ids_are_refused() {
        for text in ["", ":", "a:", ":b", "bare", "a:b:c", "a/b:c", "a:é", &format!("a:{}", "x".repeat(255))] {
            assert!(text.parse::<Id>().is_err(), "{text}");
        }
    }

    #[test]
    fn upper_case_gets_the_right_spelling() {
        let message = "Base:Copper Wire".parse::<Id>().unwrap_err().to_string();
        assert!(message.ends_with("write `base:copper_wire`"), "{message}");
    }
}
