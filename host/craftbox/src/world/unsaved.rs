//! Which parts of a world its file does not have yet.

use foldhash::HashMap;

use crate::{GridId, IdentityId, Position};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Part {
    Block(Position),
    Facing(Position),
    /// All of its blocks.
    Grid(GridId),
    Inventory(IdentityId),
    /// A piece that is not in memory, by its number.
    Unloaded(u64),
    Tables,
}

#[derive(Debug, Default)]
pub(super) struct Unsaved {
    /// Each with the number of the first save that holds its latest change. `None` while there is no file.
    parts: Option<HashMap<Part, u64>>,
    saves_begun: u64,
    saves_confirmed: u64,
}

impl Unsaved {
    pub fn mark(&mut self, part: Part) {
        if let Some(parts) = &mut self.parts {
            parts.insert(part, self.saves_begun + 1);
        }
    }

    /// The file has everything.
    pub fn clear(&mut self) {
        self.parts = Some(HashMap::default());
    }

    /// In no particular order.
    pub fn parts(&self) -> Vec<Part> {
        self.parts.iter().flatten().map(|(&part, _)| part).collect()
    }

    pub fn is_saved(&self, part: Part) -> bool {
        self.parts.as_ref().is_some_and(|parts| !parts.contains_key(&part))
    }

    /// Gives the save's number.
    pub fn begin_save(&mut self) -> u64 {
        self.saves_begun += 1;
        self.saves_begun
    }

    /// Says whether that is news.
    pub fn confirm(&mut self, save: u64) -> bool {
        let is_news = save > self.saves_confirmed;
        if let Some(parts) = self.parts.as_mut().filter(|_| is_news) {
            parts.retain(|_, first| *first > save);
            // Going through it takes time by its capacity.
            parts.shrink_to(2 * parts.len());
            self.saves_confirmed = save;
        }
        is_news
    }
}
