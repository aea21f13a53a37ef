//! Files of warnings that a pack's maker knows of.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

use anyhow::{Context as _, ensure};
use craftbox::{Diagnostic, Id, Severity};

use crate::input;

#[derive(Default)]
pub struct Allowed {
    lines: Vec<Line>,
    /// The lines that have a code and, unless it is empty, a whole id.
    places: HashMap<(String, String), Vec<usize>>,
}

struct Line {
    place: String,
    ids: BTreeSet<String>,
    /// Those that end in `*`, without it.
    starts: Vec<String>,
    is_used: bool,
}

/// A warning that is about no ids in particular is about its mod.
fn subjects<'a>(diagnostic: &'a Diagnostic, ids: &[&'a Id]) -> Vec<&'a str> {
    if ids.is_empty() { Vec::from_iter(diagnostic.mod_id()) } else { ids.iter().map(|id| id.as_str()).collect() }
}

pub fn line_for(diagnostic: &Diagnostic, ids: &[&Id]) -> String {
    [vec![diagnostic.code()], subjects(diagnostic, ids)].concat().join(" ")
}

impl Allowed {
    pub fn read(paths: &[PathBuf]) -> anyhow::Result<Self> {
        let mut allowed = Self::default();
        for path in paths {
            let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
            for (number, line) in input::lines(BufReader::new(file)) {
                let place = format!("{}:{number}", path.display());
                let line = line.with_context(|| format!("cannot read {}", path.display()))?;
                line.and_then(|line| allowed.add(&line, place.clone())).context(place)?;
            }
        }
        Ok(allowed)
    }

    fn add(&mut self, text: &str, place: String) -> anyhow::Result<()> {
        let mut words = text.split_whitespace().take_while(|word| !word.starts_with('#'));
        let Some(code) = words.next() else { return Ok(()) };
        ensure!(
            code.chars().all(|c| c.is_ascii_lowercase() || c == '-'),
            "`{code}` is not a code such as `recipe-conflict`"
        );
        let (mut ids, mut starts) = (BTreeSet::new(), Vec::new());
        for word in words {
            Id::qualify(&word.replace('*', "x"), "mod")?;
            ensure!(!word.trim_end_matches('*').contains('*'), "in `{word}`, `*` may only come last");
            match word.strip_suffix('*') {
                Some(start) => starts.push(start.to_owned()),
                None => _ = ids.insert(word.to_owned()),
            }
        }
        starts.extend((ids.is_empty() && starts.is_empty()).then(String::new));
        for id in ids.iter().cloned().chain(starts.first().map(|_| String::new())) {
            self.places.entry((code.into(), id)).or_default().push(self.lines.len());
        }
        self.lines.push(Line { place, ids, starts, is_used: false });
        Ok(())
    }

    /// Whether one line names all that the warning is about. Errors cannot be allowed.
    pub fn covers(&mut self, diagnostic: &Diagnostic, ids: &[&Id]) -> bool {
        let mut subjects = subjects(diagnostic, ids);
        subjects.extend(subjects.is_empty().then_some(""));
        let places = [subjects[0], ""].map(|id| self.places.get(&(diagnostic.code().into(), id.into())));
        let names =
            |line: &Line, id: &str| line.ids.contains(id) || line.starts.iter().any(|start| id.starts_with(start));
        let mut places = places.into_iter().flatten().flatten().filter(|_| diagnostic.severity() != Severity::Error);
        let covering = places.find(|&&place| subjects.iter().all(|id| names(&self.lines[place], id)));
        covering.map(|&place| self.lines[place].is_used = true).is_some()
    }

    /// Where the lines are that have covered nothing.
    pub fn unused(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().filter(|line| !line.is_used).map(|line| line.place.as_str())
    }
}
