//! Which variants might meet the same grid: a lookup in which each cell is a set of items.

use std::rc::Rc;

use super::index::{Index, Node, ROW_STRIDE, SHARED};
use crate::value::{HashMap, ItemId};

/// One way in which a recipe can lie. Ways are numbered in order of precedence.
pub(crate) struct Way {
    pub recipe: usize,
    /// In reading order, each ingredient's number, column and row. A shaped one stands at the top left.
    pub cells: Vec<(usize, usize, usize)>,
}

impl Index {
    pub(crate) fn ways(&self) -> impl Iterator<Item = Way> {
        self.variants.iter().map(|variant| {
            let cells = self.needs_of(variant).iter().map(|need| {
                let position = variant.anchor + need.offset;
                (need.ingredient.into(), (position % ROW_STRIDE) as usize, (position / ROW_STRIDE) as usize)
            });
            Way { recipe: variant.recipe as usize, cells: cells.collect() }
        })
    }

    /// How many of the ingredients' sets of several items hold this one.
    pub(crate) fn sets_holding(&self, item: ItemId) -> usize {
        self.shared_sets(item).len()
    }

    /// Whether an item that is in more sets is in all of this one's. Under nested tags, most items are such.
    fn is_outdone(&self, item: ItemId, busiest: &[ItemId]) -> bool {
        let sets = self.shared_sets(item);
        let smallest = sets.iter().map(|set| (set & !SHARED) as usize).min_by_key(|&set| self.members[set].len());
        let others = smallest.map_or(&[][..], |set| self.shared_sets(busiest[set]));
        let is_among_others = || match others.len() > 16 * sets.len() {
            true => sets.iter().all(|set| others.binary_search(set).is_ok()),
            false => {
                let mut rest = others.iter();
                sets.iter().all(|set| rest.any(|other| other == set))
            }
        };
        others.len() > sets.len() && is_among_others()
    }

    /// Equal for ways that match exactly the same grids.
    pub(crate) fn look(&self, way: usize) -> impl Eq + std::hash::Hash + use<> {
        let variant = &self.variants[way];
        let mut needs: Vec<_> = self.needs_of(variant).iter().map(|n| (n.set, n.count, n.data, n.offset)).collect();
        if !variant.structure.is_positional() {
            needs.sort_unstable();
        }
        (variant.structure, variant.anchor, needs)
    }
}

pub(crate) struct Rivals<'a> {
    index: &'a Index,
    /// For each set, the sorted keys of all that share an item with it.
    overlaps: HashMap<u32, Rc<[u32]>>,
    /// By integer, whether an item's sets can be left to another item to name.
    is_outdone: Vec<bool>,
    /// For each node, its keys and children.
    children: HashMap<u32, Vec<(u32, &'a Node)>>,
    /// Steps taken so far.
    pub work: usize,
}

impl<'a> Rivals<'a> {
    pub fn new(index: &'a Index) -> Self {
        let mut children = HashMap::<_, Vec<_>>::default();
        index
            .edges
            .iter()
            .for_each(|(&edge, node)| children.entry((edge >> 32) as u32).or_default().push((edge as u32, node)));
        let busiest = |items: &[ItemId]| items.iter().copied().max_by_key(|&item| index.sets_holding(item));
        let busiest: Vec<_> = index.members.iter().map(|items| busiest(items).unwrap_or(ItemId::UNKNOWN)).collect();
        let is_outdone = (0..index.items.len() as u32).map(|item| index.is_outdone(ItemId(item), &busiest)).collect();
        Self { index, overlaps: HashMap::default(), is_outdone, children, work: 0 }
    }

    fn overlaps(&mut self, set: u32) -> Rc<[u32]> {
        let keys = self.overlaps.entry(set).or_insert_with(|| {
            if set & SHARED == 0 {
                let shared = self.index.shared_sets(ItemId(set));
                self.work += shared.len();
                return [&[set], shared].concat().into();
            }
            let items = &self.index.members[(set & !SHARED) as usize];
            let mut shared = Vec::new();
            for &item in items.iter().filter(|item| !self.is_outdone[item.0 as usize]) {
                shared.extend_from_slice(self.index.shared_sets(item));
            }
            self.work += items.len() + shared.len();
            shared.sort_unstable();
            shared.dedup();
            items.iter().map(|item| item.0).chain(shared).collect()
        });
        keys.clone()
    }

    /// The ways in `categories` that might match a grid which holds just `way`'s ingredients, sorted.
    /// An unordered way does not find the positional ones; they find it.
    pub fn of(&mut self, way: usize, categories: &[u32]) -> Vec<usize> {
        let (index, variant) = (self.index, &self.index.variants[way]);
        let needs = index.needs_of(variant);
        let (digest, cells) =
            (index.digest(needs), needs.iter().map(|need| self.overlaps(need.set)).collect::<Vec<_>>());
        let mut open = Vec::new();
        for roots in categories.iter().map(|&category| &index.roots[category as usize]) {
            let positional = roots.positional.get(&digest.placed).filter(|_| variant.structure.is_positional());
            open.extend(positional.map(|root| (root, true)));
            open.extend(
                roots.shapeless.get(&digest.unordered).into_iter().chain(&roots.subset).map(|root| (root, false)),
            );
        }
        let mut found = Vec::new();
        while let Some((node, is_in_order)) = open.pop() {
            let listed = node.first.iter().chain(&index.listed[node.start as usize..node.end as usize]);
            found.extend(listed.map(|way| way.number as usize));
            let Some(children) = self.children.get(&node.number) else { continue };
            let cell = usize::from(node.cell);
            let cells = if is_in_order { cells.get(cell..=cell).unwrap_or_default() } else { &cells };
            let keys = cells.iter().map(|keys| keys.len()).sum::<usize>();
            self.work += 2 * keys.min(children.len() * cells.len());
            if children.len() * cells.len() < keys {
                let is_met = |key: &u32| cells.iter().any(|keys| keys.binary_search(key).is_ok());
                open.extend(children.iter().filter(|(key, _)| is_met(key)).map(|&(_, child)| (child, is_in_order)));
            } else {
                let met = cells.iter().flat_map(|keys| keys.iter()).filter_map(|&key| index.child(node, key));
                let mut met: Vec<_> = met.collect();
                met.sort_unstable_by_key(|child| child.number);
                met.dedup_by_key(|child| child.number);
                open.extend(met.into_iter().map(|child| (child, is_in_order)));
            }
        }
        self.work += categories.len() + found.len();
        found.sort_unstable();
        found
    }
}
