//! Keeps the entries of a stranger's Fluent file that are safe to parse and to format.
//!
//! The Fluent crates trust their input. Their parser recurses without a limit and panics on some escapes, and their
//! resolver panics or allocates without end on some expressions that no translation needs.

use std::ops::Range;

use fluent_syntax::ast::{CallArguments, Entry, Expression, InlineExpression, Pattern, PatternElement};
use fluent_syntax::parser::{ErrorKind, ParserError, parse_runtime};

pub(super) const MAX_MESSAGE_BYTES: usize = 8 << 10;
/// It bounds the nesting, too.
const MAX_BRACKETS: usize = 64;
/// The characters of a number. Plural rules overflow on longer ones.
pub(super) const MAX_NUMBER_LENGTH: usize = 15;

pub(super) struct Problem {
    pub span: Range<usize>,
    pub cause: String,
}

/// One message or term, with its attributes.
pub(super) struct Vetted<'a> {
    /// A term's starts with `-`.
    pub key: &'a str,
    pub span: Range<usize>,
}

fn key_of(line: &str) -> Option<&str> {
    let key = line.split_once('=')?.0.trim_end_matches(' ');
    let name = key.strip_prefix('-').unwrap_or(key);
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    is_name.then_some(key)
}

/// Each entry is parsed alone, so that one whose `{` is never closed cannot swallow the next.
pub(super) fn vet<'a>(text: &'a str, mut complain: impl FnMut(Problem)) -> Vec<Vetted<'a>> {
    let (mut starts, mut offset) = (vec![0], 0);
    for line in text.split_inclusive('\n') {
        if offset > 0 && (line.starts_with('#') || key_of(line).is_some()) {
            starts.push(offset);
        }
        offset += line.len();
    }
    starts.push(text.len());

    let mut vetted = Vec::new();
    for bounds in starts.windows(2) {
        let (mut start, end) = (bounds[0], bounds[1]);
        if text[start..].starts_with('#') {
            start = text[start..end].find('\n').map_or(end, |length| start + length + 1);
        }
        let entry = &text[start..end];
        let (length, problem) = sound_part(entry);
        if let Some(Problem { span, cause }) = problem {
            complain(Problem { span: start + span.start..start + span.end, cause });
        }
        vetted.extend(key_of(entry).filter(|_| length > 0).map(|key| Vetted { key, span: start..start + length }));
    }
    vetted
}

/// How many bytes of `entry` can be used, and why not all.
fn sound_part(entry: &str) -> (usize, Option<Problem>) {
    let refuse = |cause: String| (0, Some(Problem { span: 0..key_of(entry).map_or(0, str::len), cause }));
    if entry.trim_end().len() > MAX_MESSAGE_BYTES {
        return refuse(format!("it is longer than {MAX_MESSAGE_BYTES} bytes"));
    }
    if entry.matches(['{', '(']).count() > MAX_BRACKETS {
        return refuse(format!("it has more than {MAX_BRACKETS} brackets"));
    }
    if has_cut_escape(entry) {
        return refuse("`\\u` must be followed by four hex digits, and `\\U` by six".into());
    }
    let (resource, errors) = parse_runtime(entry).map_or_else(|broken| broken, |resource| (resource, Vec::new()));
    if let Err(cause) = resource.body.iter().try_for_each(check_entry) {
        return refuse(cause.into());
    }
    match errors.first() {
        None => (entry.len(), None),
        Some(error) => (error.slice.as_ref().map_or(0, |junk| junk.start), Some(describe(entry, error))),
    }
}

fn describe(entry: &str, error: &ParserError) -> Problem {
    // An error at the very end would seem to be in the next message.
    let start = entry.floor_char_boundary(error.pos.start.min(entry.trim_end().len().saturating_sub(1)));
    let line = entry[entry[..start].rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or_default();
    let cause = match &error.kind {
        _ if line.starts_with('\t') => "Fluent is indented with spaces, and this line starts with a tab".into(),
        ErrorKind::ExpectedCharRange { .. } if line.trim_start().starts_with('.') => {
            "this attribute is not valid, or follows no message".into()
        }
        ErrorKind::ExpectedToken('=') => "expected `KEY = TEXT`, with only letters, digits, `-` and `_` in KEY".into(),
        kind => format!("not valid Fluent: {kind}"),
    };
    Problem { span: start..start + 1, cause }
}

/// Whether the digits of an escape end early, at a character of several bytes.
fn has_cut_escape(entry: &str) -> bool {
    [("\\u", 4), ("\\U", 6)].into_iter().any(|(escape, digits)| {
        let stray = |rest: &str| rest.chars().take(digits).find(|c| !c.is_ascii_hexdigit());
        entry.split(escape).skip(1).filter_map(stray).any(|c| !c.is_ascii())
    })
}

type Check = Result<(), &'static str>;

fn check_entry(entry: &Entry<&str>) -> Check {
    let (value, attributes) = match entry {
        Entry::Message(message) => (message.value.as_ref(), &message.attributes),
        Entry::Term(term) if !term.attributes.iter().all(|attribute| is_word(&attribute.value)) => {
            return Err("an attribute of a term can only select, so it must be a plain word");
        }
        Entry::Term(term) => (Some(&term.value), &term.attributes),
        _ => return Ok(()),
    };
    value.into_iter().chain(attributes.iter().map(|attribute| &attribute.value)).try_for_each(check_pattern)
}

fn is_word(pattern: &Pattern<&str>) -> bool {
    matches!(pattern.elements[..], [PatternElement::TextElement { value }] if value.len() <= 100)
}

fn check_pattern(pattern: &Pattern<&str>) -> Check {
    for element in &pattern.elements {
        match element {
            PatternElement::TextElement { .. } => {}
            PatternElement::Placeable { expression: Expression::Inline(inline) } => check_inline(inline)?,
            PatternElement::Placeable { expression: Expression::Select { selector, variants } } => {
                if is_literal(selector) {
                    return Err("what stands before `->` is always the same, so it selects nothing");
                }
                check_inline(selector)?;
                variants.iter().try_for_each(|variant| check_pattern(&variant.value))?;
            }
        }
    }
    Ok(())
}

fn is_literal(inline: &InlineExpression<&str>) -> bool {
    matches!(inline, InlineExpression::StringLiteral { .. } | InlineExpression::NumberLiteral { .. })
}

fn check_inline(inline: &InlineExpression<&str>) -> Check {
    match inline {
        InlineExpression::Placeable { .. } => Err("it has `{ }` directly inside `{ }`; one pair is enough"),
        InlineExpression::NumberLiteral { value } if value.len() > MAX_NUMBER_LENGTH => Err("a number is too long"),
        InlineExpression::TermReference { arguments: Some(arguments), .. } => match arguments.positional[..] {
            [] => check_options(arguments),
            _ => Err("the arguments of a term must have names"),
        },
        InlineExpression::FunctionReference { id, arguments } => match (id.name, &arguments.positional[..]) {
            ("NUMBER", [InlineExpression::VariableReference { .. }]) => check_options(arguments),
            _ => Err("the only function is `NUMBER`, and it takes one `$argument`"),
        },
        _ => Ok(()),
    }
}

fn check_options(arguments: &CallArguments<&str>) -> Check {
    arguments.named.iter().try_for_each(|option| match &option.value {
        InlineExpression::NumberLiteral { value } if option.name.name.ends_with("Digits") && value.len() > 1 => {
            Err("a number of digits must be from 0 to 9")
        }
        value if is_literal(value) => check_inline(value),
        _ => Err("a named argument must be a number or a quoted text"),
    })
}
