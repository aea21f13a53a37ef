//! Tells a mod's author, in the log, of a likely mistake that is no fault.

use std::sync::{Mutex, PoisonError};

use crate::value::{HashSet, closest, excerpt, quoted};

/// Each topic may cost a search of the catalog, and no fuel pays for that: what a call costs must
/// not depend on what was logged before it.
const MAX_TOPICS: usize = 64;
const TOPIC_BYTES: usize = 300;

/// The topics that have been looked into for one mod. It outlasts the mod's instances.
#[derive(Default)]
pub(super) struct Advice(Mutex<HashSet<(&'static str, String)>>);

impl Advice {
    /// Logs what `message` gives, if this is the first time that the `what` called `name` comes up.
    pub fn once(&self, mod_id: &str, what: &'static str, name: &str, message: impl FnOnce() -> Option<String>) {
        let mut topics = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_new = topics.len() < MAX_TOPICS && topics.insert((what, excerpt(name, TOPIC_BYTES)));
        if is_new && let Some(message) = message() {
            tracing::warn!(target: "craftbox", mod_id, "{message}");
        }
    }
}

/// Says that `function` was asked about a `what` that does not exist, and what may have been meant.
pub(super) fn unknown<'a>(function: &str, what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let spelling = closest(name, known).map(|spelling| format!("; did you mean {}?", quoted(spelling)));
    format!("`{function}` was asked about the unknown {what} {}{}", quoted(name), spelling.unwrap_or_default())
}
