//! A set of places in a slab, one bit for each.

/// Where a value lies in a slab. No result may depend on it.
pub(crate) type Place = u32;

/// How many places share a word here, and a page in the slab.
pub(super) const PAGE: usize = 64;

#[inline]
pub(super) fn page_and_row(place: Place) -> (usize, usize) {
    (place as usize / PAGE, place as usize % PAGE)
}

/// The rows whose bits are set.
pub(super) fn rows_in(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let row = (word != 0).then_some(word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(row)
    })
}

#[derive(Debug, Clone, Default)]
pub(super) struct Places(Vec<u64>);

impl Places {
    #[inline]
    pub fn insert(&mut self, place: Place) {
        let (page, row) = page_and_row(place);
        if page >= self.0.len() {
            self.0.resize(page + 1, 0);
        }
        self.0[page] |= 1 << row;
    }

    pub fn remove(&mut self, place: Place) {
        let (page, row) = page_and_row(place);
        if let Some(word) = self.0.get_mut(page) {
            *word &= !(1 << row);
        }
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(word, more)| *word |= more);
    }

    pub fn in_page(&self, page: usize) -> u64 {
        self.0.get(page).copied().unwrap_or(0)
    }

    /// Each page that has any, with its rows.
    pub fn pages(&self) -> impl Iterator<Item = (usize, u64)> {
        self.0.iter().copied().enumerate().filter(|&(_, word)| word != 0)
    }

    pub fn iter(&self) -> impl Iterator<Item = Place> {
        self.pages().flat_map(|(page, word)| rows_in(word).map(move |row| (page * PAGE + row) as Place))
    }
}
