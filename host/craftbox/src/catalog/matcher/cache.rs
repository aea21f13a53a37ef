//! Remembering recent lookups.

use std::fmt;
use std::num::NonZeroUsize;

use lru::LruCache;

use super::{GridError, Match, check};
use crate::catalog::{Catalog, Machine};
use crate::value::Stack;

/// The whole question, so that no two grids can be confused.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Question {
    categories: Vec<u32>,
    width: usize,
    slots: Vec<Option<Stack>>,
}

impl Question {
    fn is(&self, machine: &Machine, slots: &[Option<Stack>], enough: u32) -> bool {
        let is_same = |pair: (&Option<Stack>, &Option<Stack>)| match pair {
            (Some(asked), Some(stack)) => asked.count() == stack.count().min(enough) && asked.stacks_with(stack),
            (asked, stack) => asked.is_none() && stack.is_none(),
        };
        (self.width, self.slots.len()) == (machine.width, slots.len())
            && self.categories.iter().eq(&machine.category_numbers)
            && self.slots.iter().zip(slots).all(is_same)
    }
}

/// Remembers the latest answers of [`Catalog::find`], for a machine that repeats a craft.
///
/// Counts above any recipe's need are left out of the key, so a shrinking stack still hits. Only
/// the very latest answer comes quicker than from the index, so give each machine its own.
pub struct MatchCache {
    /// The one that the answers are from.
    catalog: Option<Catalog>,
    /// Each is a variant and its recipe.
    answers: LruCache<Question, Option<(u32, u32)>>,
    /// Reused, so that a hit allocates nothing.
    question: Question,
}

impl MatchCache {
    /// A cache of up to `capacity` answers.
    pub fn new(capacity: NonZeroUsize) -> Self {
        Self { catalog: None, answers: LruCache::sparse(capacity), question: Question::default() }
    }

    /// The same answer as [`Catalog::find`]. Another catalog than last time empties the cache.
    pub fn find<'a>(
        &mut self,
        catalog: &'a Catalog,
        machine: &Machine,
        slots: &'a [Option<Stack>],
    ) -> Result<Option<Match<'a>>, GridError> {
        check(slots, machine.width, machine.height)?;
        if !self.catalog.as_ref().is_some_and(|known| known.is(catalog)) {
            self.catalog = Some(catalog.clone());
            self.answers.clear();
        }
        let enough = catalog.0.index.largest_count.max(1);
        let variant = match self.answers.peek_mru() {
            Some((latest, &variant)) if latest.is(machine, slots, enough) => variant,
            _ => self.look_further(catalog, machine, slots, enough),
        };
        Ok(variant.map(|(variant, recipe)| Match { frozen: &catalog.0, slots, width: machine.width, variant, recipe }))
    }

    #[inline(never)]
    fn look_further(
        &mut self,
        catalog: &Catalog,
        machine: &Machine,
        slots: &[Option<Stack>],
        enough: u32,
    ) -> Option<(u32, u32)> {
        let Self { answers, question, .. } = self;
        question.categories.clone_from(&machine.category_numbers);
        question.width = machine.width;
        question.slots.clear();
        question.slots.extend(slots.iter().map(|slot| slot.as_ref().and_then(|s| s.with_count(s.count().min(enough)))));
        answers.get(question).copied().unwrap_or_else(|| {
            let variant = catalog
                .best(&machine.category_numbers, slots, machine.width)
                .map(|found| (found.variant, found.recipe));
            answers.put(question.clone(), variant);
            variant
        })
    }
}

impl fmt::Debug for MatchCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MatchCache").field("answers", &self.answers.len()).finish_non_exhaustive()
    }
}
