//! What every step of reading a file needs: names for things, and somewhere to complain.

use std::sync::Arc;

use super::format::Text;
use super::gaps::{Gap, Gaps};
use crate::source::definitions::Name;
use crate::value::{Diagnostic, HashMap, HashSet, Report, SourceFile, is_prefix_char};

/// Leaves room in an id for a prefix of 100 bytes, and for a suffix.
const MAX_NAME_BYTES: usize = 128;

pub(super) struct Reader<'a> {
    pub file: &'a Arc<SourceFile>,
    pub report: &'a mut Report,
    pub gaps: Gaps,
}

/// In lower case, with `_` for each character that an id cannot hold.
pub(super) fn spell(id: &str) -> String {
    let own = |c: char| Some(c.to_ascii_lowercase()).filter(|&c| is_prefix_char(c) || c == '/').unwrap_or('_');
    if id.is_empty() { "_".into() } else { id.chars().take(MAX_NAME_BYTES).map(own).collect() }
}

/// The same, for a plain word.
pub(super) fn spell_word(word: &str) -> String {
    spell(word).replace('/', "_")
}

/// Hands out each name once.
#[derive(Default)]
pub(super) struct Taken {
    names: HashSet<String>,
    last_numbers: HashMap<String, u32>,
}

impl Taken {
    pub fn claim(&mut self, name: &str) -> String {
        let mut free = name.to_owned();
        while !self.names.insert(free.clone()) {
            let number = self.last_numbers.entry(name.into()).or_insert(1);
            *number += 1;
            free = format!("{name}-{number}");
        }
        free
    }
}

impl Reader<'_> {
    /// A different name for each id. One that needs no respelling keeps its name, wherever it stands.
    pub fn names(&mut self, ids: &[&Text<'_>]) -> Vec<Name> {
        let (mut taken, mut names) = (Taken::default(), Vec::new());
        let is_kept: Vec<_> = ids.iter().map(|id| spell(id) == ***id && taken.names.insert(id.to_string())).collect();
        for (id, is_kept) in ids.iter().zip(is_kept) {
            let text = if is_kept { id.to_string() } else { taken.claim(&spell(id)) };
            let name = Name { text, origin: id.origin(self.file) };
            self.gaps.add_if(!is_kept && name.text != spell(id), Gap::Renamed, &name);
            names.push(name);
        }
        names
    }

    /// Reports an error that costs only `what`, such as "the recipe `gear`".
    pub fn skip(&mut self, what: &str, code: &'static str, at: &Text<'_>, cause: &str) -> &mut Diagnostic {
        self.report.error(code, format!("skipped {what}: {cause}")).at(&at.origin(self.file)).confine()
    }
}
