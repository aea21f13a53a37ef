//! Where in a script the definitions come from that are being registered.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use crate::value::{Location, Origin, SourceFile};

/// How far a statement is followed.
const MAX_STATEMENT_BYTES: usize = 4096;

thread_local! {
    /// Every builder method makes names, and this spares each of them a parameter that only scripts would use.
    static CURRENT: RefCell<Option<Site>> = const { RefCell::new(None) };
}

/// A statement of a script.
#[derive(Clone)]
pub(crate) struct Site {
    line: Location,
    file: Arc<SourceFile>,
    statement: Range<usize>,
}

#[cfg_attr(not(feature = "runtime"), allow(dead_code))]
impl Site {
    /// The statement goes on until a line ends with all brackets closed.
    pub fn new(file: &Arc<SourceFile>, line: usize) -> Self {
        let line = file.line(line);
        let start = line.span().start;
        let rest = &file.text()[start..file.text().floor_char_boundary(start + MAX_STATEMENT_BYTES)];
        let mut depth = 0;
        let length = rest.bytes().position(|byte| {
            depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
            byte == b'\n' && depth <= 0
        });
        Self { line, file: file.clone(), statement: start..start + length.unwrap_or(rest.len()) }
    }

    pub fn file(&self) -> &Arc<SourceFile> {
        &self.file
    }

    pub fn len(&self) -> usize {
        self.statement.len()
    }

    /// Where `text` stands in the statement as a whole word; or its first line, if the script computed the text.
    pub fn locate(&self, text: &str) -> Location {
        let statement = &self.file.text()[self.statement.clone()];
        let is_in_word = |c: char| c.is_alphanumeric() || "_:/.".contains(c);
        let is_whole = |at: &usize| {
            // A colon before a space ends a key in JavaScript.
            let after = &statement[at + text.len()..];
            !statement[..*at].ends_with(is_in_word) && (after.starts_with(": ") || !after.starts_with(is_in_word))
        };
        let found = statement.match_indices(text).map(|(at, _)| at).filter(|_| !text.is_empty()).find(is_whole);
        let start = found.map(|at| self.statement.start + at);
        start.map_or_else(|| self.line.clone(), |start| self.file.at(start..start + text.len()))
    }

    /// Makes it the origin of the names that this thread makes from now on.
    pub fn set_current(site: Option<Self>) {
        CURRENT.set(site);
    }

    pub fn current() -> Option<Self> {
        CURRENT.with_borrow(Clone::clone)
    }

    pub(super) fn origin_of(text: &str) -> Origin {
        CURRENT.with_borrow(|site| Origin(site.as_ref().map(|site| site.locate(text))))
    }
}
