//! Problems found while loading.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::text::{closest, excerpt, quoted};

/// How much a [`Diagnostic`] matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// Worth knowing; nothing is wrong.
    Note,
    /// The mod loads, but probably not as its author meant.
    Warning,
    /// The mod cannot load. In a data pack, an error about one file costs only that file.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

pub(crate) struct SourceFile {
    name: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl SourceFile {
    pub fn new(name: &str, text: String) -> Arc<Self> {
        Arc::new(Self { name: excerpt(name, 1000), text, line_starts: OnceLock::new() })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts
            .get_or_init(|| std::iter::once(0).chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect())
    }

    pub fn at(self: &Arc<Self>, span: Range<usize>) -> Location {
        let start = self.text.floor_char_boundary(span.start);
        let end = self.text.ceil_char_boundary(span.end.max(start));
        Location { file: self.clone(), start: start as u32, end: end as u32 }
    }

    /// A line, counted from 1, without the space around it. Past the end, it is the last line that has text.
    pub fn line(self: &Arc<Self>, number: usize) -> Location {
        let starts = self.line_starts();
        let count = starts.len() - usize::from(self.text.ends_with('\n'));
        let index = number.clamp(1, count) - 1;
        let line = &self.text[starts[index]..starts.get(index + 1).copied().unwrap_or(self.text.len())];
        let start = starts[index] + line.trim_end().len() - line.trim().len();
        self.at(start..start + line.trim().len())
    }

    /// The first place where `needle` stands, or else the file's start.
    pub fn find(self: &Arc<Self>, needle: &str) -> Location {
        self.at(self.text.find(needle).map_or(0..0, |start| start..start + needle.len()))
    }
}

/// A stretch of a mod's file.
#[derive(Clone)]
pub struct Location {
    file: Arc<SourceFile>,
    start: u32,
    end: u32,
}

impl Location {
    /// The package's path, then the file's inside it.
    pub fn file(&self) -> &str {
        &self.file.name
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.file.line_starts().partition_point(|&start| start <= self.start as usize)
    }

    /// In characters, counted from 1.
    pub fn column(&self) -> usize {
        self.file.text[self.file.line_starts()[self.line() - 1]..self.start as usize].chars().count() + 1
    }

    /// The whole file, as the mod wrote it: pass it through [`printable`](crate::printable).
    pub fn source(&self) -> &str {
        &self.file.text
    }

    /// The bytes of [`source`](Self::source) that are meant.
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file(), self.line(), self.column())
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Where a definition was written, if in a file. It is no part of what the definition means.
#[derive(Debug, Clone, Default)]
pub(crate) struct Origin(pub Option<Location>);

impl PartialEq for Origin {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(|at| (at.file(), at.span())) == other.0.as_ref().map(|at| (at.file(), at.span()))
    }
}

impl Eq for Origin {}

impl Hash for Origin {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl From<Location> for Origin {
    fn from(location: Location) -> Self {
        Self(Some(location))
    }
}

/// One problem found while loading. Its texts are safe to print.
#[derive(Debug, Clone)]
pub struct Diagnostic {
    severity: Severity,
    code: &'static str,
    mod_id: Option<Arc<str>>,
    message: String,
    help: Option<String>,
    location: Option<Location>,
    /// It costs one file, and the rest of the mod loads.
    is_confined: bool,
}

impl Diagnostic {
    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The kind of problem, such as `unknown-item`. Codes keep their meaning across releases.
    pub fn code(&self) -> &str {
        self.code
    }

    /// The mod at fault, if it got far enough to have an id.
    pub fn mod_id(&self) -> Option<&str> {
        self.mod_id.as_deref()
    }

    /// The cause, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// A remedy.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// Where, if the cause stands in a file.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    pub(crate) fn at(&mut self, origin: &Origin) -> &mut Self {
        self.location.clone_from(&origin.0);
        self
    }

    /// Lets the mod load in spite of this error.
    pub(crate) fn confine(&mut self) -> &mut Self {
        self.is_confined = true;
        self
    }

    pub(crate) fn fails_its_mod(&self) -> bool {
        self.severity == Severity::Error && !self.is_confined
    }

    pub(crate) fn remedy(&mut self, help: impl AsRef<str>) -> &mut Self {
        self.help = Some(excerpt(help.as_ref(), 4000));
        self
    }

    /// Puts a likely spelling, if there is one, into the message and in place of the remedy.
    pub(crate) fn suggest(&mut self, spelling: Option<String>) -> &mut Self {
        if let Some(spelling) = spelling {
            self.message += &format!("; did you mean {spelling}?");
            self.help = Some(format!("write {spelling}"));
        }
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]", self.severity, self.code)?;
        if let Some(mod_id) = &self.mod_id {
            write!(f, " in {mod_id}")?;
        }
        if let Some(location) = &self.location {
            write!(f, " at {location}")?;
        }
        write!(f, ": {}", self.message)?;
        self.help.as_ref().map_or(Ok(()), |help| write!(f, " ({help})"))
    }
}

/// Each search reads every id, so a load with thousands of typos stops looking.
const MAX_SEARCHES: usize = 200;

/// Collects diagnostics, charging each to the mod that is being worked on.
#[derive(Debug, Default, Clone)]
pub(crate) struct Report {
    pub diagnostics: Vec<Diagnostic>,
    pub current: Option<Arc<str>>,
    searches: usize,
}

impl Report {
    pub fn about(&mut self, mod_id: &Arc<str>) -> &mut Self {
        self.current = Some(mod_id.clone());
        self
    }

    fn push(&mut self, severity: Severity, code: &'static str, message: &str) -> &mut Diagnostic {
        let (mod_id, message) = (self.current.clone(), excerpt(message, 4000));
        self.diagnostics.push_mut(Diagnostic {
            severity,
            code,
            mod_id,
            message,
            help: None,
            location: None,
            is_confined: false,
        })
    }

    pub fn error(&mut self, code: &'static str, message: impl AsRef<str>) -> &mut Diagnostic {
        self.push(Severity::Error, code, message.as_ref())
    }

    pub fn warning(&mut self, code: &'static str, message: impl AsRef<str>) -> &mut Diagnostic {
        self.push(Severity::Warning, code, message.as_ref())
    }

    pub fn note(&mut self, code: &'static str, message: impl AsRef<str>) -> &mut Diagnostic {
        self.push(Severity::Note, code, message.as_ref())
    }

    /// What `text` may have been meant to be, quoted.
    pub fn spelling<'a>(&mut self, text: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
        self.searches += 1;
        (self.searches <= MAX_SEARCHES).then(|| closest(text, known)).flatten().map(quoted)
    }

    /// Charges the diagnostics from `start` on to a mod whose id was learned after them.
    pub fn attribute(&mut self, start: usize, mod_id: &Arc<str>) {
        self.diagnostics[start..].iter_mut().for_each(|diagnostic| diagnostic.mod_id = Some(mod_id.clone()));
    }

    /// The errors that fail a mod.
    pub fn errors_from(&self, start: usize) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics[start..].iter().filter(|diagnostic| diagnostic.fails_its_mod())
    }
}
