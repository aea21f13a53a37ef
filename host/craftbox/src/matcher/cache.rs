//! Remembering recent lookups.

use std::fmt;
use std::num::NonZeroUsize;

use lru::LruCache;

use super::{GridError, Match, check};
use crate::catalog::{Catalog, Machine};
use crate::stack::Stack;

/// The whole question, so that no two grids can be confused.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Question {
    categories: Vec<u32>,
    width: usize,
    slots: Vec<Option<Stack>>,
}

/// Remembers the latest answers of [`Catalog::find`], for a machine that repeats a craft.
///
/// Counts above any recipe's need are left out of the key, so a shrinking stack still hits. On
/// ordinary recipes the index is as quick: measure before you use it.
pub struct MatchCache {
    catalog: Catalog,
    answers: LruCache<Question, Option<u32>>,
    /// Reused, so that a hit allocates nothing.
    question: Question,
}

impl MatchCache {
    /// A cache of up to `capacity` answers from `catalog`.
    pub fn new(catalog: &Catalog, capacity: NonZeroUsize) -> Self {
        Self { catalog: catalog.clone(), answers: LruCache::sparse(capacity), question: Question::default() }
    }

    /// The same answer as [`Catalog::find`].
    pub fn find<'a>(
        &'a mut self,
        machine: &Machine,
        slots: &'a [Option<Stack>],
    ) -> Result<Option<Match<'a>>, GridError> {
        let Self { catalog, answers, question } = self;
        check(slots, machine.width, machine.height)?;
        let enough = catalog.0.index.largest_count.max(1);
        question.categories.clone_from(&machine.category_numbers);
        question.width = machine.width;
        question.slots.clear();
        question.slots.extend(slots.iter().map(|slot| slot.as_ref().and_then(|s| s.with_count(s.count().min(enough)))));

        let variant = answers.get(question).copied().unwrap_or_else(|| {
            let variant = catalog.best(&machine.category_numbers, slots, machine.width).map(|found| found.variant);
            answers.put(question.clone(), variant);
            variant
        });
        Ok(variant.map(|variant| Match { frozen: &catalog.0, slots, width: machine.width, variant }))
    }
}

impl fmt::Debug for MatchCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MatchCache").field("answers", &self.answers.len()).finish_non_exhaustive()
    }
}
