//! Machines by their turns. Nearly all are added at the end of some tick's line and taken from the front of the present
//! one, and both of those are one step in an array.

use std::collections::{BTreeMap, VecDeque};

use super::places::Place;

/// A tick, and a place in the order of scheduling: under a budget, machines take turns.
pub(crate) type Turn = (u64, u64);

/// Stands for a machine that has been taken out of the middle of a line.
const GONE: Place = Place::MAX;

/// A machine that has a turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Due {
    pub place: Place,
    /// The low bits of the address at which the game last lent its slots. Waiting for those to come from memory would be most of
    /// a tick's time, and the game can be asked for only one machine's at once. This is only ever a hint for the processor.
    pub slots_at: u32,
}

impl Due {
    fn unseen(place: Place) -> Self {
        Self { place, slots_at: 0 }
    }
}

/// The machines of one tick, with the rising numbers of their turns. Its first and its last are never `GONE`.
#[derive(Debug, Clone, Default)]
struct Line {
    entries: VecDeque<(u64, Due)>,
    gone: usize,
}

impl Line {
    #[inline]
    fn push(&mut self, number: u64, due: Due) -> bool {
        let is_last = self.entries.back().is_none_or(|&(last, _)| last < number);
        if is_last {
            self.entries.push_back((number, due));
        }
        is_last
    }

    #[inline]
    fn remove(&mut self, number: u64) -> Option<Place> {
        let place = match self.entries.front() {
            Some(&(first, due)) if first == number => self.entries.pop_front().map(|_| due.place),
            _ => self.remove_later(number),
        };
        if self.gone > 0 {
            self.tidy();
        }
        place
    }

    fn remove_later(&mut self, number: u64) -> Option<Place> {
        let index = self.entries.binary_search_by_key(&number, |&(number, _)| number).ok()?;
        let place = Some(std::mem::replace(&mut self.entries[index].1.place, GONE)).filter(|&place| place != GONE)?;
        self.gone += 1;
        Some(place)
    }

    fn tidy(&mut self) {
        let is_gone = |entry: &mut (u64, Due)| entry.1.place == GONE;
        while self.entries.pop_front_if(is_gone).or_else(|| self.entries.pop_back_if(is_gone)).is_some() {
            self.gone -= 1;
        }
        if self.gone > self.entries.len() / 2 {
            self.entries.retain(|(_, due)| due.place != GONE);
            self.gone = 0;
        }
    }

    fn iter(&self, tick: u64) -> impl Iterator<Item = (Turn, Due)> {
        self.entries.iter().filter(|(_, due)| due.place != GONE).map(move |&(number, due)| ((tick, number), due))
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Timetable {
    /// The earliest line, and its tick. It is empty only if there is no other.
    first: Line,
    first_tick: u64,
    /// None is empty.
    later: BTreeMap<u64, Line>,
    /// Those that have come back with an old turn.
    out_of_order: BTreeMap<Turn, Place>,
}

impl Timetable {
    pub fn insert(&mut self, turn: Turn, place: Place) {
        self.insert_due(turn, Due::unseen(place));
    }

    #[inline]
    pub fn insert_due(&mut self, (tick, number): Turn, due: Due) {
        let line = match self.later.get_mut(&tick) {
            Some(line) => line,
            None => self.open_line(tick),
        };
        if !line.push(number, due) {
            self.out_of_order.insert((tick, number), due.place);
        }
    }

    fn open_line(&mut self, tick: u64) -> &mut Line {
        if self.first.entries.is_empty() {
            self.first_tick = tick;
        } else if tick < self.first_tick {
            self.later.insert(std::mem::replace(&mut self.first_tick, tick), std::mem::take(&mut self.first));
        }
        if tick == self.first_tick { &mut self.first } else { self.later.entry(tick).or_default() }
    }

    #[inline]
    pub fn remove(&mut self, (tick, number): Turn) -> Option<Place> {
        let place = if tick == self.first_tick { self.first.remove(number) } else { self.remove_later(tick, number) };
        if self.first.entries.is_empty() {
            (self.first_tick, self.first) = self.later.pop_first().unwrap_or_default();
        }
        place.or_else(|| self.out_of_order.remove(&(tick, number)))
    }

    /// Removes so many of those whose turns come first.
    pub fn remove_first(&mut self, mut count: usize) {
        if self.out_of_order.is_empty() && self.first.gone == 0 {
            // The line's last goes the usual way, which then opens the next line.
            let at_once = count.min(self.first.entries.len().saturating_sub(1));
            self.first.entries.drain(..at_once);
            count -= at_once;
        }
        (0..count).for_each(|_| _ = self.first().map(|(turn, _)| self.remove(turn)));
    }

    fn remove_later(&mut self, tick: u64, number: u64) -> Option<Place> {
        let line = self.later.get_mut(&tick)?;
        let place = line.remove(number);
        if line.entries.is_empty() {
            self.later.remove(&tick);
        }
        place
    }

    #[inline]
    pub fn first(&self) -> Option<(Turn, Place)> {
        let in_line = self.first.entries.front().map(|&(number, due)| ((self.first_tick, number), due.place));
        match self.out_of_order.first_key_value() {
            None => in_line,
            Some((&turn, &place)) => in_line.into_iter().chain([(turn, place)]).min(),
        }
    }

    /// A machine that is likely to come so many after the first.
    #[inline]
    pub fn peek(&self, ahead: usize) -> Option<Due> {
        self.first.entries.get(ahead).map(|&(_, due)| due)
    }

    fn in_order(&self) -> impl Iterator<Item = (Turn, Due)> {
        self.first.iter(self.first_tick).chain(self.later.iter().flat_map(|(&tick, line)| line.iter(tick)))
    }

    /// Up to `most` of those whose turn comes in this tick or before, and of `others`, by their turns.
    pub fn first_few(&self, most: usize, tick: u64, others: impl Iterator<Item = (Turn, Place)>) -> Vec<Due> {
        let is_due = |((due, _), _): &(Turn, Due)| *due <= tick;
        let others = others.chain(self.out_of_order.iter().take(most).map(|(&turn, &place)| (turn, place)));
        let mut others: Vec<_> = others.map(|(turn, place)| (turn, Due::unseen(place))).filter(is_due).collect();
        // Usually the first line is all that is due.
        if others.is_empty() && self.first_tick <= tick && self.first.gone == 0 {
            return self.first.entries.iter().take(most).map(|&(_, due)| due).collect();
        }
        others.extend(self.in_order().take_while(is_due).take(most));
        others.sort();
        others.into_iter().take(most).map(|(_, due)| due).collect()
    }

    /// All whose turn comes in this tick or before, by their turns.
    pub fn up_to(&self, tick: u64) -> impl Iterator<Item = Place> {
        let mut others = self.out_of_order.iter().map(|(&turn, &place)| (turn, place)).peekable();
        let mut in_order = self.in_order().map(|(turn, due)| (turn, due.place)).peekable();
        let merged = std::iter::from_fn(move || {
            let first = in_order.peek().copied();
            others.next_if(|other| first.is_none_or(|first| *other < first)).or_else(|| in_order.next())
        });
        merged.take_while(move |((due, _), _)| *due <= tick).map(|(_, place)| place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::state::random::Stream;

    #[test]
    fn it_agrees_with_a_sorted_map() {
        let (mut table, mut model, mut taken) = (Timetable::default(), BTreeMap::new(), Vec::new());
        let mut random = Stream::new(2, []);
        for number in 0..4000 {
            let some = model.keys().copied().nth(random.below(model.len() as u64 + 1) as usize);
            match (random.below(8), some) {
                (0 | 1, Some(turn)) => taken.extend(table.remove(turn).zip(model.remove(&turn)).map(|_| turn)),
                (2 | 3, _) => {
                    model.pop_first().into_iter().for_each(|(turn, at)| assert_eq!(table.remove(turn), Some(at)))
                }
                (choice, _) => {
                    let turn = taken.pop_if(|_| choice == 4).unwrap_or((number / 100 + random.below(4), number));
                    assert_eq!(table.remove(turn), None);
                    table.insert(turn, number as Place);
                    model.insert(turn, number as Place);
                }
            }
            assert_eq!(table.first(), model.first_key_value().map(|(&turn, &place)| (turn, place)));
            assert!(table.up_to(u64::MAX).eq(model.values().copied()));
        }
    }
}
