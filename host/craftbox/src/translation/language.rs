//! Language tags, and which language may stand in for which.

use std::fmt;
use std::str::FromStr;

use unic_langid::LanguageIdentifier;

use crate::value::{ParseError, quoted};

/// A language tag, such as `de`, `de-AT` or `zh-Hant`. Case does not matter, and `_` may stand for `-`.
///
/// ```
/// assert_eq!("pt_br".parse::<craftbox::Language>()?.to_string(), "pt-BR");
/// # Ok::<(), craftbox::ParseError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Language(pub(super) LanguageIdentifier);

impl FromStr for Language {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        // The grammar allows languages of up to eight letters. There are none, and `german` would pass for one.
        let is_real = |tag: &LanguageIdentifier| !tag.language.is_empty() && tag.language.as_str().len() <= 3;
        text.parse()
            .ok()
            .filter(is_real)
            .map(Self)
            .ok_or_else(|| ParseError(format!("{} is not a language tag, such as `de` or `pt-BR`", quoted(text))))
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// English, as `en`.
impl Default for Language {
    fn default() -> Self {
        Self(LanguageIdentifier::from_parts("en".parse().unwrap_or_default(), None, None, &[]))
    }
}

/// With the likeliest script and region in place of those that are left out.
fn completed(tag: &LanguageIdentifier) -> LanguageIdentifier {
    let mut tag = tag.clone();
    tag.maximize();
    tag
}

impl Language {
    /// How well `other` serves a reader of this language, where 0 is best. `None` if it does not.
    pub(super) fn distance_to(&self, other: &Self) -> Option<u8> {
        let (wanted, offered) = (&self.0, &other.0);
        let script = completed(wanted).script;
        // Minecraft's files always name a region, so German is `de_de`.
        let home = completed(&LanguageIdentifier::from_parts(wanted.language, script, None, &[])).region;
        if offered == wanted {
            Some(0)
        } else if offered.language != wanted.language
            || completed(offered).script != script
            || offered.variants().len() > 0
        {
            None
        } else {
            [wanted.region, None, home]
                .into_iter()
                .zip(1..)
                .find(|(region, _)| *region == offered.region)
                .map(|it| it.1)
        }
    }
}
