//! What the two mods did with one input, and what a search keeps of that.

use craftbox::Fault;
use serde_json::Value as Json;

use super::renames::Renames;
use crate::faults::summary;

/// What one of the mods did.
pub struct Outcome {
    /// What is compared: with present names, and without the wording of faults.
    facts: (Json, Vec<String>),
    text: String,
    /// Its faults in full.
    faults: Vec<String>,
}

impl Outcome {
    pub fn new(renames: &Renames, facts: &Json, mut text: String, faults: &[Fault]) -> Self {
        if let Some(first) = faults.first() {
            text += &format!("{}a fault: {first}", if text.is_empty() { "" } else { "; and " });
        }
        Self {
            facts: (renames.in_json(facts), faults.iter().map(|fault| renames.in_text(&summary(fault))).collect()),
            text,
            faults: faults.iter().map(|fault| renames.in_text(&fault.to_string())).collect(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    Same,
    /// Both fault with the same words, so what either was meant to do is unknown.
    SameFault,
    /// Both fault in the same call, and do not say the same.
    OtherFault,
    Different,
}

impl Likeness {
    pub fn of([old, new]: &[Outcome; 2]) -> Self {
        if old.facts != new.facts {
            Self::Different
        } else if old.faults != new.faults {
            Self::OtherFault
        } else if old.faults.is_empty() {
            Self::Same
        } else {
            Self::SameFault
        }
    }
}

/// An input on which the two mods were not seen to agree.
pub struct Finding {
    pub likeness: Likeness,
    /// A machine's id, or `the world`.
    pub subject: String,
    /// For people, and for programs.
    pub input: (String, Json),
    pub outcomes: [String; 2],
}

impl Finding {
    pub fn new(subject: String, input: (String, Json), outcomes: [Outcome; 2]) -> Self {
        Self { likeness: Likeness::of(&outcomes), subject, input, outcomes: outcomes.map(|outcome| outcome.text) }
    }
}

/// A search keeps the first of each sort, and goes on past faults until it finds a plain difference.
pub fn is_news(found: &[Finding], likeness: Likeness) -> bool {
    likeness != Likeness::Same && found.iter().all(|finding| finding.likeness != likeness)
}

/// Takes the first smaller case that still shows the same, again and again.
pub fn shrink<T>(mut case: T, smaller: impl Fn(&T) -> Vec<T>, mut shows_it: impl FnMut(&T) -> bool) -> T {
    while let Some(next) = smaller(&case).into_iter().find(&mut shows_it) {
        case = next;
    }
    case
}
