//! Finds what a removal has cut off from a graph.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use crate::value::collections::HashMap;

/// How many nodes one search looks at before the next has its turn.
const STRIDE: usize = 8;

/// A breadth-first search from one side of the gap.
struct Search<N> {
    reached: Vec<N>,
    expanded: usize,
    /// Searches that have met have the same.
    piece: usize,
}

impl<N> Search<N> {
    fn is_going(&self) -> bool {
        self.expanded < self.reached.len()
    }
}

/// Which piece is left where it is.
#[derive(Clone, Copy)]
pub(super) enum Keep<'a, N> {
    /// Whichever takes longest to explore, so that the time goes by the others.
    Any,
    /// The first of the largest, by this measure of a node. All pieces are explored.
    Largest(&'a dyn Fn(N) -> usize),
}

/// All but one of the pieces in which the nodes `around` a gap lie, in the order of those nodes.
///
/// It searches from all of them at once, and stops when they have met. So if nothing is cut off, the time goes by the
/// length of the way round the gap.
pub(super) fn cut_off<N: Copy + Eq + Hash, I: Iterator<Item = N>>(
    around: impl Iterator<Item = N>,
    neighbours: impl Fn(N) -> I,
    keep: Keep<'_, N>,
) -> Vec<Vec<N>> {
    let (mut searches, mut seen_by) = (Vec::new(), HashMap::default());
    for start in around {
        if let Entry::Vacant(entry) = seen_by.entry(start) {
            let piece = *entry.insert(searches.len());
            searches.push(Search { reached: vec![start], expanded: 0, piece });
        }
    }
    let is_open = |searches: &[Search<N>]| {
        let rivals = |search: &&Search<N>| search.is_going() || matches!(keep, Keep::Largest(_));
        let mut going = searches.iter().filter(|search| search.is_going());
        going.any(|search| searches.iter().filter(rivals).any(|other| other.piece != search.piece))
    };
    while is_open(&searches) {
        for number in (0..searches.len()).flat_map(|number| [number; STRIDE]) {
            let Some(&node) = searches[number].reached.get(searches[number].expanded) else { continue };
            searches[number].expanded += 1;
            for next in neighbours(node) {
                match seen_by.entry(next) {
                    Entry::Vacant(entry) => searches[*entry.insert(number)].reached.push(next),
                    Entry::Occupied(entry) => {
                        let (own, met) = (searches[number].piece, searches[*entry.get()].piece);
                        searches.iter_mut().filter(|search| search.piece == met).for_each(|search| search.piece = own);
                    }
                }
            }
        }
    }
    let unexplored = searches.iter().find(|search| search.is_going()).map(|search| search.piece);
    let mut pieces = Vec::<(usize, Vec<N>)>::new();
    for search in searches.into_iter().filter(|search| Some(search.piece) != unexplored) {
        match pieces.iter_mut().find(|(piece, _)| *piece == search.piece) {
            Some((_, nodes)) => nodes.extend(search.reached),
            None => pieces.push((search.piece, search.reached)),
        }
    }
    let size = |nodes: &[N]| match keep {
        Keep::Any => nodes.len(),
        Keep::Largest(measure) => nodes.iter().map(|&node| measure(node)).sum(),
    };
    let largest = (0..pieces.len()).rev().max_by_key(|&place| size(&pieces[place].1));
    if let Some(largest) = largest.filter(|_| unexplored.is_none()) {
        pieces.remove(largest);
    }
    pieces.into_iter().map(|(_, nodes)| nodes).collect()
}
