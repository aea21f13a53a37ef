//! Values that lie side by side in pages, which can be lent to another thread without being copied.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::places::{PAGE, Place, Places, page_and_row, rows_in};
use super::prefetch::{READ_AHEAD, prefetch};

/// A whole page, or nothing for a page that is not in use.
#[derive(Debug, Clone)]
struct Rows<T>(Box<[Option<T>]>);

#[derive(Debug, Clone)]
enum Page<T> {
    Own(Rows<T>),
    Lent(Box<Loan<T>>),
}

/// While a page is lent, each row that is written gets a copy. Copying the whole page instead would make the next tick
/// copy nearly all of the slab.
#[derive(Debug, Clone)]
struct Loan<T> {
    lent: Arc<Rows<T>>,
    /// A bit for each row that has a copy. The copies are in the order of their rows.
    copied: u64,
    copies: Vec<Option<T>>,
}

impl<T: Clone> Loan<T> {
    /// Where a row's copy is, or else where it would go.
    fn find_copy(&self, row: usize) -> Result<usize, usize> {
        let earlier = (self.copied & ((1 << row) - 1)).count_ones() as usize;
        if self.copied & 1 << row != 0 { Ok(earlier) } else { Err(earlier) }
    }

    fn row(&self, row: usize) -> Option<&Option<T>> {
        self.find_copy(row).map_or(self.lent.0.get(row), |copy| self.copies.get(copy))
    }

    fn row_mut(&mut self, row: usize) -> Option<&mut Option<T>> {
        match self.find_copy(row) {
            Ok(copy) => self.copies.get_mut(copy),
            Err(copy) => {
                self.copies.insert(copy, self.lent.0.get(row)?.clone());
                self.copied |= 1 << row;
                self.copies.get_mut(copy)
            }
        }
    }

    fn end(self) -> Rows<T> {
        let mut rows = Arc::unwrap_or_clone(self.lent);
        rows_in(self.copied).zip(self.copies).for_each(|(row, copy)| rows.0[row] = copy);
        rows
    }
}

impl<T: Clone> Page<T> {
    fn unused() -> Self {
        Self::Own(Rows(Box::default()))
    }

    fn take_rows(&mut self) -> Rows<T> {
        match std::mem::replace(self, Self::unused()) {
            Self::Own(rows) => rows,
            Self::Lent(loan) => loan.end(),
        }
    }

    #[inline]
    fn row(&self, row: usize) -> Option<&Option<T>> {
        match self {
            Self::Own(rows) => rows.0.get(row),
            Self::Lent(loan) => loan.row(row),
        }
    }

    #[inline]
    fn row_mut(&mut self, row: usize) -> Option<&mut Option<T>> {
        if matches!(self, Self::Lent(loan) if Arc::strong_count(&loan.lent) == 1) {
            *self = Self::Own(self.take_rows());
        }
        match self {
            Self::Own(rows) => rows.0.get_mut(row),
            Self::Lent(loan) => loan.row_mut(row),
        }
    }

    #[inline]
    fn read_ahead(&self, row: usize) {
        if let Some(value) = self.row(row) {
            prefetch(std::ptr::from_ref(value).addr(), size_of_val(value));
        }
    }

    fn lend(&mut self) -> Arc<Rows<T>> {
        if let Self::Lent(loan) = self
            && loan.copied == 0
        {
            return loan.lent.clone();
        }
        let lent = Arc::new(self.take_rows());
        *self = Self::Lent(Box::new(Loan { lent: lent.clone(), copied: 0, copies: Vec::new() }));
        lent
    }
}

/// Some values of one page, as they were when it was lent.
#[derive(Debug)]
pub(super) struct LentPage<T> {
    rows: Arc<Rows<T>>,
    wanted: u64,
}

impl<T> LentPage<T> {
    pub fn values(&self) -> impl Iterator<Item = &T> {
        rows_in(self.wanted).filter_map(|row| self.rows.0.get(row)?.as_ref())
    }
}

#[derive(Debug, Clone)]
pub(super) struct Slab<T> {
    pages: Vec<Page<T>>,
    filled: Places,
    pages_with_room: BTreeSet<usize>,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { pages: Vec::new(), filled: Places::default(), pages_with_room: BTreeSet::new() }
    }
}

impl<T: Clone> Slab<T> {
    pub fn filled(&self) -> &Places {
        &self.filled
    }

    #[inline]
    pub fn get(&self, place: Place) -> Option<&T> {
        let (page, row) = page_and_row(place);
        self.pages.get(page)?.row(row)?.as_ref()
    }

    #[inline]
    pub fn get_mut(&mut self, place: Place) -> Option<&mut T> {
        let (page, row) = page_and_row(place);
        self.pages.get_mut(page)?.row_mut(row)?.as_mut()
    }

    /// Has the processor start to fetch a value that will soon be needed.
    #[inline]
    pub fn read_ahead(&self, place: Place) {
        let (page, row) = page_and_row(place);
        self.pages.get(page).into_iter().for_each(|page| page.read_ahead(row));
    }

    /// Changes the value at each of these places, on many threads. `change` is given its index among them.
    pub fn change_in_parallel(
        &mut self,
        places: impl Iterator<Item = Place> + Clone + Sync,
        change: impl Fn(usize, &mut T) + Sync,
    ) where
        T: Send + Sync,
    {
        // Each thread goes through all places to find its own, so that many threads would gain nothing.
        let size = self.pages.len().div_ceil(rayon::current_num_threads().min(8)).max(1);
        self.pages.par_chunks_mut(size).enumerate().for_each(|(chunk, pages)| {
            let (first, count) = ((chunk * size * PAGE) as Place, (pages.len() * PAGE) as Place);
            let own = (0u32..).zip(places.clone()).map(|(index, place)| (index, place.wrapping_sub(first)));
            let own: Vec<_> = own.filter(|&(_, place)| place < count).collect();
            for (step, &(index, place)) in own.iter().enumerate() {
                if let Some((page, row)) = own.get(step + READ_AHEAD).map(|&(_, later)| page_and_row(later)) {
                    pages[page].read_ahead(row);
                }
                let (page, row) = page_and_row(place);
                pages[page].row_mut(row).into_iter().flatten().for_each(|value| change(index as usize, value));
            }
        });
    }

    /// Takes the lowest free place.
    pub fn insert(&mut self, value: T) -> Place {
        let page = self.pages_with_room.first().copied().unwrap_or_else(|| {
            self.pages.push(Page::unused());
            self.pages_with_room.insert(self.pages.len() - 1);
            self.pages.len() - 1
        });
        let row = self.filled.in_page(page).trailing_ones() as usize;
        if self.filled.in_page(page) == 0 {
            self.pages[page] = Page::Own(Rows(vec![None; PAGE].into()));
        }
        if let Some(free) = self.pages[page].row_mut(row) {
            *free = Some(value);
        }
        let place = (page * PAGE + row) as Place;
        self.filled.insert(place);
        if self.filled.in_page(page) == u64::MAX {
            self.pages_with_room.remove(&page);
        }
        place
    }

    pub fn remove(&mut self, place: Place) -> Option<T> {
        let (page, row) = page_and_row(place);
        let value = self.pages.get_mut(page)?.row_mut(row)?.take()?;
        self.filled.remove(place);
        self.pages_with_room.insert(page);
        if self.filled.in_page(page) == 0 {
            self.pages[page] = Page::unused();
        }
        Some(value)
    }

    /// The values at these places as they are now, however they change afterwards.
    pub fn lend(&mut self, places: &Places) -> Vec<LentPage<T>> {
        let in_use = places.pages().filter(|&(page, _)| self.filled.in_page(page) != 0);
        in_use.map(|(page, wanted)| LentPage { rows: self.pages[page].lend(), wanted }).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::runtime::state::random::Stream;

    #[test]
    fn a_loan_keeps_what_was_lent_while_the_slab_goes_on() {
        let (mut slab, mut model, mut loans) = (Slab::default(), BTreeMap::new(), Vec::new());
        let mut random = Stream::new(1, []);
        for value in 0..5000u32 {
            let place = random.below(200) as Place;
            // It fills and empties in turns, so that whole pages come and go.
            let is_filling = value % 2000 < 500;
            match random.below(20) {
                0 => loans.push((slab.lend(&slab.filled().clone()), Vec::from_iter(model.values().copied()))),
                1 | 2 => drop(loans.pop()),
                3..10 if is_filling => assert_eq!(model.insert(slab.insert(value), value), None),
                3..15 if !is_filling => assert_eq!(slab.remove(place), model.remove(&place)),
                _ => slab.get_mut(place).into_iter().chain(model.get_mut(&place)).for_each(|held| *held = value),
            }
            assert_eq!(slab.get(place), model.get(&place));
            for (pages, then) in &loans {
                assert!(pages.iter().flat_map(LentPage::values).eq(then));
            }
        }
        assert!(slab.filled().iter().eq(model.keys().copied()));
    }
}
