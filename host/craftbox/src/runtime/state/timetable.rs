//! Machines by their turns. Nearly all are added at the end of some tick's line and taken from the front of the present
//! one, and both of those are one step in an array.

use std::collections::{BTreeMap, VecDeque};

use super::places::Place;

/// A tick, and a place in the order of scheduling: under a budget, machines take turns.
pub(crate) type Turn = (u64, u64);

/// Stands for a machine that has been taken out of the middle of a line.
const GONE: Place = Place::MAX;

/// The machines of one tick, with the rising numbers of their turns. Its first and its last are never `GONE`.
#[derive(Debug, Clone, Default)]
struct Line {
    entries: VecDeque<(u64, Place)>,
    gone: usize,
}

impl Line {
    #[inline]
    fn push(&mut self, number: u64, place: Place) -> bool {
        let is_last = self.entries.back().is_none_or(|&(last, _)| last < number);
        if is_last {
            self.entries.push_back((number, place));
        }
        is_last
    }

    #[inline]
    fn remove(&mut self, number: u64) -> Option<Place> {
        let place = match self.entries.front() {
            Some(&(first, place)) if first == number => self.entries.pop_front().map(|_| place),
            _ => self.remove_later(number),
        };
        if self.gone > 0 {
            self.tidy();
        }
        place
    }

    fn remove_later(&mut self, number: u64) -> Option<Place> {
        let index = self.entries.binary_search_by_key(&number, |&(number, _)| number).ok()?;
        let place = Some(std::mem::replace(&mut self.entries[index].1, GONE)).filter(|&place| place != GONE)?;
        self.gone += 1;
        Some(place)
    }

    fn tidy(&mut self) {
        let is_gone = |entry: &mut (u64, Place)| entry.1 == GONE;
        while self.entries.pop_front_if(is_gone).or_else(|| self.entries.pop_back_if(is_gone)).is_some() {
            self.gone -= 1;
        }
        if self.gone > self.entries.len() / 2 {
            self.entries.retain(|&(_, place)| place != GONE);
            self.gone = 0;
        }
    }

    fn iter(&self, tick: u64) -> impl Iterator<Item = (Turn, Place)> {
        self.entries.iter().filter(|entry| entry.1 != GONE).map(move |&(number, place)| ((tick, number), place))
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
    #[inline]
    pub fn insert(&mut self, (tick, number): Turn, place: Place) {
        let line = match self.later.get_mut(&tick) {
            Some(line) => line,
            None => self.open_line(tick),
        };
        if !line.push(number, place) {
            self.out_of_order.insert((tick, number), place);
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
        let in_line = self.first.entries.front().map(|&(number, place)| ((self.first_tick, number), place));
        match self.out_of_order.first_key_value() {
            None => in_line,
            Some((&turn, &place)) => in_line.into_iter().chain([(turn, place)]).min(),
        }
    }

    /// A machine that is likely to come so many after the first.
    #[inline]
    pub fn peek(&self, ahead: usize) -> Option<Place> {
        self.first.entries.get(ahead).map(|&(_, place)| place)
    }

    pub fn in_order(&self) -> impl Iterator<Item = (Turn, Place)> {
        self.first.iter(self.first_tick).chain(self.later.iter().flat_map(|(&tick, line)| line.iter(tick)))
    }

    pub fn out_of_order(&self) -> &BTreeMap<Turn, Place> {
        &self.out_of_order
    }

    /// All whose turn comes in this tick or before, by their turns.
    pub fn up_to(&self, tick: u64) -> impl Iterator<Item = Place> {
        let mut others = self.out_of_order.iter().map(|(&turn, &place)| (turn, place)).peekable();
        let mut in_order = self.in_order().peekable();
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
