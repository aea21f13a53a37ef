//! One Fluent file, ready to format its messages.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::resolver::errors::{ReferenceKind, ResolverError};
use fluent_bundle::{FluentArgs, FluentError, FluentResource, FluentValue};

use super::language::Language;
use super::vetting::{MAX_MESSAGE_BYTES, MAX_NUMBER_LENGTH, Problem, vet};
use crate::value::{Location, Report, SourceFile, quoted};

/// A file of noise would otherwise give a warning for each line.
const MAX_WARNINGS: usize = 50;

pub(super) struct FluentFile {
    bundle: FluentBundle<FluentResource>,
    source: Arc<SourceFile>,
    /// Where each message's or term's key stands.
    keys: BTreeMap<String, Range<usize>>,
    warnings: usize,
}

/// Refuses to grow beyond the size of a message.
struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > MAX_MESSAGE_BYTES {
            return Err(fmt::Error);
        }
        self.0.push_str(text);
        Ok(())
    }
}

/// A number only if it is printed just as it was written, so that a player called `007` keeps their name.
pub(super) fn argument(text: String) -> FluentValue<'static> {
    let is_plain = |number: &f64| number.is_finite() && text.len() <= MAX_NUMBER_LENGTH && number.to_string() == text;
    match text.parse().ok().filter(is_plain) {
        Some(number) => number.into(),
        None => text.into(),
    }
}

impl FluentFile {
    pub fn parse(source: Arc<SourceFile>, language: &Language, report: &mut Report) -> Self {
        let mut bundle = FluentBundle::new_concurrent(vec![language.0.clone()]);
        // The marks that isolate arguments are among those that `printable` escapes.
        bundle.set_use_isolating(false);
        _ = bundle.add_builtins();
        let mut file = Self { bundle, source: source.clone(), keys: BTreeMap::new(), warnings: 0 };
        let mut sound = String::new();
        for entry in vet(source.text(), |problem| file.warn(problem, report)) {
            let span = entry.span.start..entry.span.start + entry.key.len();
            if file.keys.contains_key(entry.key) {
                file.warn(Problem { span, cause: format!("the file already has {}", quoted(entry.key)) }, report);
            } else {
                file.keys.insert(entry.key.into(), span);
                sound += source.text()[entry.span].trim_end_matches([' ', '\n']);
                sound.push('\n');
            }
        }
        // The crate keeps messages, terms and functions under one set of names, and takes the first.
        _ = file.bundle.add_resource(FluentResource::try_new(sound).unwrap_or_else(|(resource, _)| resource));
        file
    }

    fn warn(&mut self, Problem { span, cause }: Problem, report: &mut Report) {
        self.warnings += 1;
        if self.warnings <= MAX_WARNINGS {
            let more = if self.warnings == MAX_WARNINGS { "; no more are reported for this file" } else { "" };
            report
                .warning("bad-translation", format!("a message is left out: {cause}{more}"))
                .at(&self.source.at(span).into());
        }
    }

    /// The messages, without the terms, each with its place.
    pub fn messages(&self) -> impl Iterator<Item = (&str, Location)> {
        let messages = self.keys.iter().filter(|(key, _)| !key.starts_with('-'));
        messages.map(|(key, span)| (key.as_str(), self.source.at(span.clone())))
    }

    /// `None` if there is no such message, or if anything goes wrong with it.
    pub fn format(&self, key: &str, attribute: Option<&str>, arguments: &FluentArgs<'_>) -> Option<String> {
        let (text, errors) = self.attempt(key, attribute, arguments)?;
        text.filter(|_| errors.is_empty())
    }

    /// The text is `None` if it is too long.
    fn attempt(
        &self,
        key: &str,
        attribute: Option<&str>,
        arguments: &FluentArgs<'_>,
    ) -> Option<(Option<String>, Vec<FluentError>)> {
        let message = self.bundle.get_message(key)?;
        let pattern = match attribute {
            Some(name) => message.get_attribute(name)?.value(),
            None => message.value()?,
        };
        let (mut text, mut errors) = (Bounded(String::new()), Vec::new());
        let written = self.bundle.write_pattern(&mut text, pattern, Some(arguments), &mut errors);
        Some((written.ok().map(|()| text.0), errors))
    }

    /// Formats each message once, and warns of those that fail whatever their arguments are.
    pub fn try_out(&mut self, report: &mut Report) {
        let mut problems = Vec::new();
        for (key, place) in self.messages() {
            let cause = [None, Some("description")].into_iter().find_map(|attribute| self.flaw(key, attribute));
            problems.extend(cause.map(|cause| Problem { span: place.span(), cause }));
            if problems.len() == MAX_WARNINGS {
                break;
            }
        }
        problems.into_iter().for_each(|problem| self.warn(problem, report));
    }

    fn flaw(&self, key: &str, attribute: Option<&str>) -> Option<String> {
        if !self.bundle.has_message(key) {
            return Some(format!("a term or a function is also called {}", quoted(key)));
        }
        let (text, errors) = self.attempt(key, attribute, &FluentArgs::new())?;
        let cause = errors.iter().find_map(|error| match error {
            FluentError::ResolverError(ResolverError::Reference(ReferenceKind::Variable { .. })) => None,
            FluentError::ResolverError(ResolverError::Reference(_)) => Some("it refers to what this file lacks"),
            FluentError::ResolverError(ResolverError::Cyclic) => Some("it refers to itself"),
            FluentError::ResolverError(ResolverError::TooManyPlaceables) => Some("it expands more than 100 `{ }`"),
            _ => Some("it refers to a message that has no text"),
        });
        cause.map(Into::into).or_else(|| text.is_none().then(|| format!("it expands beyond {MAX_MESSAGE_BYTES} bytes")))
    }

    /// The arguments that a message uses in its default form.
    pub fn arguments_of(&self, key: &str) -> Vec<String> {
        let errors = self.attempt(key, None, &FluentArgs::new()).into_iter().flat_map(|(_, errors)| errors);
        let name = |error| match error {
            FluentError::ResolverError(ResolverError::Reference(ReferenceKind::Variable { id })) => Some(id),
            _ => None,
        };
        errors.filter_map(name).collect()
    }
}
