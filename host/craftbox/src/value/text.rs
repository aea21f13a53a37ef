//! Putting strangers' text into messages.

use std::borrow::Cow;

/// Escapes whatever could forge a log line, drive a terminal or reorder the text around it.
///
/// Every message that this library makes has been through it. Pass names and other text that you
/// take from mods through it before you print them.
///
/// ```
/// assert_eq!(craftbox::printable("a\n\x1b[2J"), "a\\n\\u{1b}[2J");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    fn is_unsafe(c: char) -> bool {
        c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    }
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unsafe(c) {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe.into()
}

/// Printable, and cut to about `bytes`.
pub(crate) fn excerpt(text: &str, bytes: usize) -> String {
    let end = text.floor_char_boundary(bytes);
    format!("{}{}", printable(&text[..end]), if end < text.len() { "…" } else { "" })
}

pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", excerpt(text, 300))
}

/// The candidate that `text` was most likely meant to be.
pub(crate) fn closest<'a>(text: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    fn split(id: &str) -> (&str, &str) {
        id.split_once(':').unwrap_or(("", id))
    }
    let (prefix, name) = split(text);
    let allowed = (name.len() / 3).clamp(1, 4);
    candidates
        .into_iter()
        .filter_map(|candidate| {
            let (other_prefix, other_name) = split(candidate);
            if other_name.len().abs_diff(name.len()) > allowed {
                return None;
            }
            let distance = strsim::osa_distance(name, other_name);
            (distance <= allowed).then(|| (distance, strsim::osa_distance(prefix, other_prefix), candidate))
        })
        .min()
        .map(|(_, _, candidate)| candidate)
}

/// Splits `"2 base:stick"` into its count and the rest. Without a number, the count is 1.
pub(crate) fn split_count(text: &str) -> (u64, &str) {
    let text = text.trim();
    match text.split_once(char::is_whitespace) {
        Some((number, rest)) if number.bytes().all(|b| b.is_ascii_digit()) => {
            (number.parse().unwrap_or(u64::MAX), rest.trim_start())
        }
        _ => (1, text),
    }
}
