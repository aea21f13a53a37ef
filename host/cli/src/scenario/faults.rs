//! Which of the mods' faults a scenario expects.

use anyhow::Result;
use craftbox::{Catalog, Fault, RuntimeError};
use serde_json::Value as Json;

use super::Miss;
use crate::console::Reply;
use crate::faults::{runtime_error, summary};
use crate::input::first_word;

/// The line that expects this fault, in any build of the mod.
pub fn line_for(fault: &Fault) -> String {
    format!("expect fault {}", summary(fault))
}

pub fn unexpected(fault: &Fault) -> Miss {
    Miss::new("no fault", fault.to_string()).caused_by(fault)
}

/// `words` are in the fault's text. If they start with a mod's id, the fault is that mod's.
fn is_meant(catalog: &Catalog, words: &str, fault: &Fault) -> bool {
    match first_word(words) {
        (id, rest) if catalog.mods().iter().any(|info| info.id() == id) => {
            fault.mod_id() == id && fault.to_string().contains(rest)
        }
        _ => fault.to_string().contains(words),
    }
}

/// Checks a line `expect fault WORDS`.
pub fn check(catalog: &Catalog, words: &str, faults: &[Fault]) -> Option<Miss> {
    if faults.iter().any(|fault| is_meant(catalog, words, fault)) {
        return None;
    }
    let expected = if words.is_empty() { "a fault".into() } else { format!("a fault with \"{words}\"") };
    let texts: Vec<_> = faults.iter().map(Fault::to_string).collect();
    Some(Miss::new(expected, if texts.is_empty() { "no mod faulted".into() } else { texts.join("; ") }))
}

/// What follows `expect` in the lines after one step of a scenario.
pub struct Claims<'a>(pub Vec<&'a str>);

impl Claims<'_> {
    fn of_kind(&self, kind: &'static str) -> impl Iterator<Item = &str> {
        self.0.iter().map(|claim| first_word(claim)).filter(move |(word, _)| *word == kind).map(|(_, rest)| rest)
    }

    pub fn expect_an_error(&self) -> bool {
        self.of_kind("error").next().is_some()
    }

    /// Whether an `expect fault` line names it.
    pub fn name(&self, catalog: &Catalog, fault: &Fault) -> bool {
        self.of_kind("fault").any(|words| is_meant(catalog, words, fault))
    }

    /// Whether the fault is in the command's answer, and a line expects it there.
    pub fn expect_in(&self, answer: &Result<Reply>, fault: &Fault) -> bool {
        match answer.as_ref().map_err(runtime_error) {
            Err(Some(RuntimeError::Fault(reported))) => reported == fault && self.expect_an_error(),
            // To expect that a mod refuses is not to expect that its hook crashes.
            Err(Some(RuntimeError::Vetoed { mod_id, fault: Some(reported), .. })) => {
                let any_refusal = format!("refused by {mod_id}: ");
                reported == fault && self.of_kind("error").any(|words| !any_refusal.contains(words))
            }
            Err(_) => false,
            Ok(_) => self.of_kind("json").any(|json| is_stall_cause(json, fault)),
        }
    }
}

fn is_stall_cause(expected: &str, fault: &Fault) -> bool {
    let expected: Json = serde_json::from_str(expected).unwrap_or_default();
    let mut causes = expected["stalled"].as_array().into_iter().flatten().filter_map(|stall| stall["cause"].as_str());
    causes.any(|cause| cause.contains(&summary(fault)))
}
