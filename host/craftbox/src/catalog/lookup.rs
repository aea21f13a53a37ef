//! Finds definitions by names that a person has typed.

use super::{Block, Catalog, Machine, Recipe};
use crate::source::definitions::{BLOCK, ITEM};
use crate::value::{Id, IdError, MAX_AMOUNT, Stack, closest, quoted, split_count};

/// Why text does not name something in a [`Catalog`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LookupError {
    /// The text is no id.
    #[error(transparent)]
    Id(#[from] IdError),
    /// Nothing of that kind has the id.
    #[error("unknown {kind} `{id}`{}", .closest.as_ref().map(|id| format!("; did you mean `{id}`?")).unwrap_or_default())]
    #[non_exhaustive]
    Unknown {
        /// Such as `item` or `machine`.
        kind: &'static str,
        /// What was asked for.
        id: Id,
        /// What it may have been meant to be.
        closest: Option<Id>,
    },
    /// A stack's count is 0, or too large.
    #[error("the count in {0} must be from 1 to {max}", max = u32::MAX)]
    Count(String),
    /// An amount is 0, or too large.
    #[error("the amount in {0} must be from 1 to {MAX_AMOUNT}")]
    Amount(String),
    /// Several measured kinds have the id.
    #[error("both `{}` and `{}` have `{id}`; write the kind before it", .kinds[0], .kinds[1])]
    #[non_exhaustive]
    Ambiguous {
        /// What was asked for.
        id: Id,
        /// Two of those kinds.
        kinds: [String; 2],
    },
    /// Several mods have a command of that name. These are two of them.
    #[error("it could be `{}` or `{}`; write which", .0[0], .0[1])]
    SeveralCommands([Id; 2]),
}

impl Catalog {
    /// Reads a stack as a person types it: `"base:stick"`, or `"4 stick"` with the game's prefix
    /// left out. The error suggests a spelling.
    pub fn parse_stack(&self, text: &str) -> Result<Stack, LookupError> {
        let (count, id) = split_count(text);
        IdError::of_count(count, id).map_or(Ok(()), Err)?;
        let item = self.parse(ITEM, id, |id| self.item_id(id), self.0.registries[0].ids())?;
        u32::try_from(count)
            .ok()
            .and_then(|count| Stack::new(item, count))
            .ok_or_else(|| LookupError::Count(quoted(text)))
    }

    /// Finds a block as [`parse_stack`](Self::parse_stack) finds an item.
    pub fn parse_block(&self, text: &str) -> Result<&Block, LookupError> {
        self.parse(BLOCK, text, |id| self.block(id), self.0.registries[1].ids())
    }

    /// Finds a machine as [`parse_stack`](Self::parse_stack) finds an item.
    pub fn parse_machine(&self, text: &str) -> Result<&Machine, LookupError> {
        self.parse("machine", text, |id| self.machine(id), self.0.machines.ids())
    }

    /// Finds a recipe as [`parse_stack`](Self::parse_stack) finds an item.
    pub fn parse_recipe(&self, text: &str) -> Result<&Recipe, LookupError> {
        self.parse("recipe", text, |id| self.recipe(id), self.0.recipes.ids())
    }

    pub(super) fn parse<'a, T>(
        &self,
        kind: &'static str,
        text: &str,
        find: impl Fn(&str) -> Option<T>,
        known: impl Iterator<Item = &'a str>,
    ) -> Result<T, LookupError> {
        let id = Id::qualify(text.trim(), self.game())?;
        find(id.as_str()).ok_or_else(|| LookupError::Unknown {
            kind,
            closest: closest(id.as_str(), known).and_then(|id| id.parse().ok()),
            id,
        })
    }
}
