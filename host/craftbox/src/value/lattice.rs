//! Blocks in numbered groups, which merge and split. Grids and networks are both such groups.
//!
//! Each block knows its neighbours' places in one array, so that a search through a large group hashes nothing.

use super::collections::HashMap;
use super::face::{Face, Position};

const NONE: u32 = u32::MAX;
/// How many blocks one search looks at before the next has its turn.
const STRIDE: usize = 32;

#[derive(Debug, Clone)]
struct Node {
    position: Position,
    /// For each face, whatever its group.
    neighbours: [u32; 6],
    group: u64,
    /// Its place among the members of its group.
    rank: u32,
    /// The latest search that has reached it.
    seen_by: u64,
}

#[derive(Debug, Clone)]
pub(crate) struct Lattice<T> {
    places: HashMap<Position, u32>,
    nodes: Vec<Node>,
    values: Vec<T>,
    free: Vec<u32>,
    groups: HashMap<u64, Vec<u32>>,
    searches: u64,
}

impl<T> Default for Lattice<T> {
    fn default() -> Self {
        let (places, nodes, values, free, groups) = Default::default();
        Self { places, nodes, values, free, groups, searches: 0 }
    }
}

/// A breadth-first search from one neighbour of a gap.
struct Search {
    reached: Vec<u32>,
    expanded: usize,
    /// Searches that have met have the same.
    piece: usize,
}

impl Search {
    fn is_going(&self) -> bool {
        self.expanded < self.reached.len()
    }
}

impl<T: Copy> Lattice<T> {
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// The group and the value at a position.
    pub fn get(&self, position: Position) -> Option<(u64, T)> {
        let place = *self.places.get(&position)? as usize;
        Some((self.nodes[place].group, self.values[place]))
    }

    pub fn size(&self, group: u64) -> usize {
        self.groups.get(&group).map_or(0, Vec::len)
    }

    /// In an order that depends on the history.
    pub fn members(&self, group: u64) -> impl Iterator<Item = (Position, T)> {
        let places = self.groups.get(&group).into_iter().flatten();
        places.map(|&place| (self.nodes[place as usize].position, self.values[place as usize]))
    }

    /// The position must be empty.
    pub fn insert(&mut self, position: Position, group: u64, value: T) {
        let node = Node { position, neighbours: [NONE; 6], group, rank: 0, seen_by: 0 };
        let place = self.free.pop().unwrap_or(self.nodes.len() as u32);
        if place as usize == self.nodes.len() {
            self.nodes.push(node);
            self.values.push(value);
        } else {
            (self.nodes[place as usize], self.values[place as usize]) = (node, value);
        }
        for (face, next) in Face::around(position) {
            if let Some(&other) = self.places.get(&next) {
                self.nodes[place as usize].neighbours[face as usize] = other;
                self.nodes[other as usize].neighbours[face.opposite() as usize] = place;
            }
        }
        self.places.insert(position, place);
        self.enrol(&[place], group);
    }

    /// Its group stays one, even if it has come apart: see [`split`](Self::split).
    pub fn remove(&mut self, position: Position) -> Option<(u64, T)> {
        let place = self.places.remove(&position)?;
        let Node { neighbours, group, .. } = self.nodes[place as usize];
        for (face, other) in Face::ALL.into_iter().zip(neighbours).filter(|&(_, other)| other != NONE) {
            self.nodes[other as usize].neighbours[face.opposite() as usize] = NONE;
        }
        self.withdraw(&[place], group);
        self.free.push(place);
        Some((group, self.values[place as usize]))
    }

    fn enrol(&mut self, places: &[u32], group: u64) {
        let members = self.groups.entry(group).or_default();
        for &place in places {
            let node = &mut self.nodes[place as usize];
            (node.group, node.rank) = (group, members.len() as u32);
            members.push(place);
        }
    }

    fn withdraw(&mut self, places: &[u32], group: u64) {
        let Some(members) = self.groups.get_mut(&group) else { return };
        for &place in places {
            let rank = self.nodes[place as usize].rank;
            members.swap_remove(rank as usize);
            if let Some(&moved) = members.get(rank as usize) {
                self.nodes[moved as usize].rank = rank;
            }
        }
        if members.is_empty() {
            self.groups.remove(&group);
        }
    }

    /// Takes time by the size of `from`.
    pub fn merge(&mut self, from: u64, into: u64) {
        if let Some(members) = self.groups.remove(&from) {
            self.enrol(&members, into);
        }
    }

    /// Makes new groups of the pieces that a removal at `gap` has cut off, and gives their numbers.
    ///
    /// It searches from all sides of the gap at once, and stops when only one piece is left to explore. That piece
    /// stays in `group`, so the time goes by the smaller pieces, or by the length of the way round the gap.
    pub fn split(&mut self, gap: Position, group: u64, mut new_group: impl FnMut() -> u64) -> Vec<u64> {
        let first = self.searches + 1;
        let mut searches = Vec::new();
        for (_, next) in Face::around(gap) {
            let Some(&place) = self.places.get(&next) else { continue };
            if self.nodes[place as usize].group == group {
                self.searches += 1;
                self.nodes[place as usize].seen_by = self.searches;
                searches.push(Search { reached: vec![place], expanded: 0, piece: searches.len() });
            }
        }
        let going = |searches: &[Search]| {
            let mut pieces = searches.iter().filter(|search| search.is_going()).map(|search| search.piece);
            pieces.next().map(|piece| (piece, pieces.any(|other| other != piece)))
        };
        while let Some((_, true)) = going(&searches) {
            (0..searches.len()).for_each(|number| self.advance(&mut searches, number, first, group));
        }

        let mut pieces = vec![Vec::new(); searches.len()];
        let unexplored = going(&searches).map(|(piece, _)| piece);
        for search in searches.iter().filter(|search| Some(search.piece) != unexplored) {
            pieces[search.piece].extend(&search.reached);
        }
        let kept = unexplored.or_else(|| (0..pieces.len()).rev().max_by_key(|&piece| pieces[piece].len()));
        let mut made = Vec::new();
        for (_, places) in
            pieces.iter().enumerate().filter(|&(piece, places)| Some(piece) != kept && !places.is_empty())
        {
            let number = new_group();
            self.withdraw(places, group);
            self.enrol(places, number);
            made.push(number);
        }
        made
    }

    /// `first` is the mark of the first search.
    fn advance(&mut self, searches: &mut [Search], number: usize, first: u64, group: u64) {
        let mark = first + number as u64;
        for _ in 0..STRIDE {
            let Some(&place) = searches[number].reached.get(searches[number].expanded) else { return };
            searches[number].expanded += 1;
            for next in self.nodes[place as usize].neighbours.into_iter().filter(|&next| next != NONE) {
                let node = &mut self.nodes[next as usize];
                if node.group != group || node.seen_by == mark {
                    continue;
                }
                if node.seen_by < first {
                    node.seen_by = mark;
                    searches[number].reached.push(next);
                } else {
                    let (own, met) = (searches[number].piece, searches[(node.seen_by - first) as usize].piece);
                    searches.iter_mut().filter(|search| search.piece == met).for_each(|search| search.piece = own);
                }
            }
        }
    }
}
