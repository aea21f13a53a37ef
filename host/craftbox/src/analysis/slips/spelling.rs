//! Finds the name that another is one slip of the keyboard away from, without comparing all pairs.
//!
//! This is stricter than the suggestions in errors, since here nothing else says that a name is wrong.

use crate::catalog::written::{Mention, Written};
use crate::value::{HashMap, HashSet};

/// Shorter words, such as the `a` of `tier_a`, differ by one letter on purpose.
const SHORTEST_WORD: usize = 4;
const MAX_COMPARISONS: usize = 64;
/// For a bare name, the game's prefix is tried, and those of this many dependencies.
const MAX_PREFIXES: usize = 16;

pub(super) struct Spellings<'a> {
    known: HashSet<&'a str>,
    /// Two names that are one slip apart share one of these.
    by_key: HashMap<String, Vec<&'a str>>,
}

fn is_separator(c: char) -> bool {
    matches!(c, '_' | '-' | '/' | '.')
}

/// The name without separators, and that without each letter in turn. Ids are ASCII.
fn keys(name: &str) -> Vec<String> {
    let plain = name.replace(is_separator, "");
    let without = |(place, letter): (usize, char)| [&plain[..place], &plain[place + letter.len_utf8()..]].concat();
    let mut keys: Vec<_> = plain.char_indices().filter(|(_, c)| !c.is_ascii_digit()).map(without).collect();
    keys.push(plain);
    keys
}

/// Whether they differ only in separators, or by one letter of a word that is not short.
fn is_slip(a: &str, b: &str) -> bool {
    let words = |name| str::split(name, |c| c == ':' || is_separator(c));
    let is_long = |(a, b): (&str, &str)| a.len().max(b.len()) >= SHORTEST_WORD;
    a.replace(is_separator, "") == b.replace(is_separator, "")
        || strsim::osa_distance(a, b) == 1 && words(a).zip(words(b)).find(|(a, b)| a != b).is_some_and(is_long)
}

impl<'a> Spellings<'a> {
    pub fn new(known: impl IntoIterator<Item = &'a str>) -> Self {
        let mut known: Vec<_> = known.into_iter().collect();
        known.sort_unstable();
        known.dedup();
        let mut by_key = HashMap::<_, Vec<_>>::default();
        for &name in &known {
            keys(name).into_iter().for_each(|key| by_key.entry(key).or_default().push(name));
        }
        Self { known: known.into_iter().collect(), by_key }
    }

    /// Another name than `name` itself.
    pub fn near(&self, name: &str) -> Option<&'a str> {
        let candidates = keys(name).into_iter().filter_map(|key| self.by_key.get(&key)).flatten().copied();
        candidates.filter(|&other| other != name).take(MAX_COMPARISONS).filter(|other| is_slip(name, other)).min()
    }

    /// The same for an id, whose prefix may also have been forgotten.
    pub fn meant_by(&self, mention: &Mention, author: &Written, game: &str) -> Option<&'a str> {
        let dependencies = author.required.iter().chain(&author.optional).map(String::as_str).take(MAX_PREFIXES);
        let prefixes = [game].into_iter().chain(dependencies).filter(|&prefix| prefix != mention.id.prefix());
        let under = |prefix| {
            let id = format!("{prefix}:{}", mention.id.name());
            self.known.get(&*id).copied().or_else(|| self.near(&id))
        };
        // Two mods may have ids that are much alike.
        let is_elsewhere = |other: &&str| mention.is_bare && other.split(':').next() != Some(mention.id.prefix());
        let near = self.near(mention.id.as_str()).filter(|other| !is_elsewhere(other));
        near.or_else(|| prefixes.filter(|_| mention.is_bare).find_map(under))
    }
}
