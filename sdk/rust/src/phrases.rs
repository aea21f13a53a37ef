//! Reasons that can be translated.

use std::fmt::Display;

/// Divides the parts, as the WIT's `verdict` describes.
const SEPARATOR: &str = "\u{1f}";

/// A reason to refuse or to wait, which a player reads in their own language. It is the message `key` of the mod's
/// Fluent files, with these arguments; or `text`, where there is no translation.
///
/// ```
/// # use craftbox_sdk::prelude::*;
/// let owner = "ada";
/// Verdict::Refuse(phrase(format!("this land is {owner}'s"), "claimed", &[("owner", &owner)]));
/// ```
pub fn phrase(text: impl Display, key: &str, arguments: &[(&str, &dyn Display)]) -> String {
    let arguments = arguments.iter().map(|(name, value)| format!("{name}={value}"));
    let parts = [text.to_string(), key.into()].into_iter().chain(arguments);
    parts.map(|part| part.replace(SEPARATOR, " ")).collect::<Vec<_>>().join(SEPARATOR)
}
