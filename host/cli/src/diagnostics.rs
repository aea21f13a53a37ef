//! Diagnostics for a terminal and as JSON.

use std::io::{self, Write};

use craftbox::{Diagnostic, LoadError, Location, Severity, printable};
use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource};
use serde_json::json;

/// Past this many, each gets one line.
const MOST_DRAWN: usize = 100;
/// A longer line, as in minified JSON, is not worth drawing.
const LONGEST_LINE: usize = 400;

pub fn to_json(diagnostic: &Diagnostic) -> serde_json::Value {
    let location = diagnostic.location();
    json!({
        "severity": diagnostic.severity().to_string(),
        "code": diagnostic.code(),
        "message": diagnostic.message(),
        "mod": diagnostic.mod_id(),
        "file": location.map(Location::file),
        "line": location.map(Location::line),
        "column": location.map(Location::column),
        "help": diagnostic.help(),
    })
}

/// Errors last, where the eye is when the output ends.
pub fn draw(diagnostics: &[Diagnostic], is_terminal: bool, out: &mut impl Write) -> io::Result<()> {
    let theme = if is_terminal { GraphicalTheme::default() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme).with_context_lines(1).with_wrap_lines(false);
    let mut sorted: Vec<_> = diagnostics.iter().collect();
    sorted.sort_by_key(|diagnostic| diagnostic.severity());
    for (number, diagnostic) in sorted.iter().enumerate() {
        let mut drawn = String::new();
        match (number + MOST_DRAWN >= sorted.len()).then(|| with_source(diagnostic)).flatten() {
            Some(report) if handler.render_report(&mut drawn, report.as_ref()).is_ok() => writeln!(out, "{drawn}")?,
            _ => writeln!(out, "{diagnostic}")?,
        }
    }
    Ok(())
}

/// For commands whose subject is something else: the errors in full, and the warnings as a count.
pub fn draw_failure(failed: &LoadError, is_terminal: bool, out: &mut impl Write) -> io::Result<()> {
    let of = |severity| failed.diagnostics().iter().filter(move |diagnostic| diagnostic.severity() == severity);
    match of(Severity::Warning).count() {
        0 => {}
        count => writeln!(out, "{}; `craftbox check` lists them", crate::show::counted(count, "warning"))?,
    }
    draw(&of(Severity::Error).cloned().collect::<Vec<_>>(), is_terminal, out)
}

/// Gives miette only the line in question and the one before, made safe to print.
fn with_source(diagnostic: &Diagnostic) -> Option<miette::Report> {
    let location = diagnostic.location().filter(|location| location.span() != (0..0))?;
    let (source, span) = (location.source(), location.span());
    let line_start = source[..span.start].rfind('\n').map_or(0, |at| at + 1);
    let line_end = source[span.start..].find(['\r', '\n']).map_or(source.len(), |at| span.start + at);
    if line_end - line_start > LONGEST_LINE {
        return None;
    }
    let span_end = span.end.min(line_end);
    let shown = |text: &str| printable(&text.replace('\t', "    ")).into_owned();
    let [before, marked, after] =
        [line_start..span.start, span.start..span_end, span_end..line_end].map(|part| shown(&source[part]));
    let previous = source[..line_start]
        .lines()
        .next_back()
        .map(|line| shown(&line[..line.floor_char_boundary(LONGEST_LINE)]) + "\n");
    let before = "\n".repeat(location.line().saturating_sub(2)) + &previous.unwrap_or_default() + &before;

    let in_mod = diagnostic.mod_id().map(|id| format!(" in {id}")).unwrap_or_default();
    let mut drawn = MietteDiagnostic::new(diagnostic.message())
        .with_code(format!("{}[{}]{in_mod}", diagnostic.severity(), diagnostic.code()))
        .with_label(LabeledSpan::underline(before.len()..before.len() + marked.len()))
        .with_severity(match diagnostic.severity() {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            _ => miette::Severity::Advice,
        });
    drawn.help = diagnostic.help().map(Into::into);
    Some(
        miette::Report::new(drawn)
            .with_source_code(NamedSource::new(location.file(), before + &marked + &after + "\n")),
    )
}
