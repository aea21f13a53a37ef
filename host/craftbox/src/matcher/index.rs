//! Lookup by discrimination tree.
//!
//! Each way in which a recipe can lie (a turn, a mirror image) is a *variant*. Variants are sorted
//! by precedence, so the lowest that matches is the winner. An ingredient is keyed by the *set* of
//! items that it accepts, and each item knows the sets that hold it, so tags are never expanded
//! into combinations. A tree over those keys narrows the variants to a few, which are then checked
//! in full: the tree only has to never hide a match.

use smallvec::SmallVec;

use super::pairing::{Mask, Pairing};
use crate::HashMap;
use crate::catalog::Structure;
use crate::data::Data;
use crate::stack::Stack;

/// Marks a set that is not just one item. A set of one item has that item's integer as its key.
pub(super) const SHARED: u32 = 1 << 31;
/// Rows lie further apart than any two columns, so that no shift wraps a pattern over a row's end.
const ROW_STRIDE: i16 = 256;

pub(super) fn position(x: usize, y: usize) -> i16 {
    y as i16 * ROW_STRIDE + x as i16
}

/// One ingredient of one variant.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Need {
    pub set: u32,
    pub count: u32,
    /// A place in `Index::data`, where 0 is no data.
    pub data: u32,
    /// From the first filled cell.
    pub offset: i16,
    pub ingredient: u16,
}

pub(super) struct Variant {
    pub recipe: u32,
    pub first_need: u32,
    pub needs: u16,
    /// Where the first filled cell must be, unless the recipe may shift.
    pub anchor: i16,
    pub structure: Structure,
    pub mirrored: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    /// One bit for each child's key, which saves most probes. 0 in a leaf.
    pub children: u64,
    pub number: u32,
    /// The best variant here or below.
    pub best: u32,
    /// The variants to check here, as a range of `Index::listed`.
    pub start: u32,
    pub end: u32,
}

pub(super) fn key_bit(key: u32) -> u64 {
    1 << (key.wrapping_mul(0x9e37_79b9) >> 26)
}

pub(super) fn edge(node: u32, key: u32) -> u64 {
    u64::from(node) << 32 | u64::from(key)
}

/// Two shapes may share a hash: the full check compares positions.
pub(super) fn shape_hash(offsets: impl Iterator<Item = i16>) -> u32 {
    offsets.fold(1, |hash: u32, offset| (hash.rotate_left(5) ^ offset as u32).wrapping_mul(0x9e37_79b9))
}

/// The trees of one category.
#[derive(Default)]
pub(super) struct Roots {
    /// By the shape of the filled cells.
    pub positional: HashMap<u32, Node>,
    /// By the number of ingredients.
    pub shapeless: Vec<Option<Node>>,
    pub subset: Option<Node>,
}

#[derive(Default)]
pub(crate) struct Index {
    pub(super) roots: Vec<Roots>,
    pub(super) edges: HashMap<u64, Node>,
    pub(super) listed: Vec<u32>,
    pub(super) variants: Vec<Variant>,
    pub(super) needs: Vec<Need>,
    pub(super) data: Vec<Data>,
    /// For each item's integer, where its sorted shared sets start in `sets`.
    pub(super) set_starts: Vec<u32>,
    pub(super) sets: Vec<u32>,
    /// Larger counts than this make no difference to any recipe.
    pub(super) largest_count: u32,
}

struct Cell<'a> {
    stack: &'a Stack,
    slot: u16,
    position: i16,
}

/// The filled slots. Up to 9 by 9 of them need no allocation.
pub(super) struct Grid<'a> {
    cells: SmallVec<[Cell<'a>; 81]>,
    is_three_by_three: bool,
}

impl Grid<'_> {
    /// Lends the grid, since returning it would copy all of its room.
    #[inline]
    pub fn with<R>(slots: &[Option<Stack>], width: usize, work: impl FnOnce(&Grid<'_>) -> R) -> R {
        let mut grid = Grid { cells: SmallVec::new(), is_three_by_three: width == 3 && slots.len() == 9 };
        // Slots are read 64 at a time into a mask, as a branch on each is mispredicted half the time.
        for (chunk, start) in slots.chunks(64).zip((0u16..).step_by(64)) {
            let mut filled = chunk.iter().rev().fold(0u64, |mask, slot| mask << 1 | u64::from(slot.is_some()));
            while let Some(Some(stack)) = chunk.get(filled.trailing_zeros() as usize) {
                let slot = start + filled.trailing_zeros() as u16;
                let (x, y) = (slot % width as u16, slot / width as u16);
                grid.cells.push(Cell { stack, slot, position: position(x.into(), y.into()) });
                filled &= filled - 1;
            }
        }
        work(&grid)
    }
}

impl Index {
    pub(super) fn recipe_of(&self, variant: u32) -> usize {
        self.variants[variant as usize].recipe as usize
    }

    pub(super) fn is_mirrored(&self, variant: u32) -> bool {
        self.variants[variant as usize].mirrored
    }

    #[inline]
    pub(super) fn best(&self, categories: &[u32], grid: &Grid<'_>) -> Option<u32> {
        let mut search = Search::new(self, grid, None);
        search.run(categories);
        (search.bound != u32::MAX).then_some(search.bound)
    }

    /// The best variant of each recipe that matches, in order of precedence.
    pub(super) fn all(&self, categories: &[u32], grid: &Grid<'_>) -> Vec<u32> {
        let mut found = Vec::new();
        Search::new(self, grid, Some(&mut found)).run(categories);
        found.sort_unstable_by_key(|&variant| (self.recipe_of(variant), variant));
        found.dedup_by_key(|variant| self.recipe_of(*variant));
        found.sort_unstable();
        found
    }

    /// For a variant that matches: each ingredient's slot.
    pub(super) fn slots_of(&self, variant: u32, grid: &Grid<'_>) -> Vec<usize> {
        let variant = &self.variants[variant as usize];
        let needs = self.needs_of(variant);
        if !variant.structure.is_positional() {
            let masks: Vec<_> = grid.cells.iter().map(|cell| self.met_by(needs, cell.stack)).collect();
            let cells = Pairing::find(&masks, needs.len()).map(Pairing::lowest).unwrap_or_default();
            return cells.into_iter().map(|cell| grid.cells[cell].slot.into()).collect();
        }
        let mut slots = vec![0; needs.len()];
        for (need, cell) in needs.iter().zip(&grid.cells) {
            slots[usize::from(need.ingredient)] = cell.slot.into();
        }
        slots
    }

    #[inline]
    pub(super) fn needs_of(&self, variant: &Variant) -> &[Need] {
        &self.needs[variant.first_need as usize..][..variant.needs.into()]
    }

    #[inline]
    fn shared_sets(&self, stack: &Stack) -> &[u32] {
        let item = stack.item.0 as usize;
        match self.set_starts.get(item..item + 2) {
            Some(&[start, end]) => &self.sets[start as usize..end as usize],
            _ => &[],
        }
    }

    #[inline]
    fn holds(&self, set: u32, stack: &Stack) -> bool {
        set == stack.item.0 || set & SHARED != 0 && self.shared_sets(stack).binary_search(&set).is_ok()
    }

    #[inline]
    fn meets(&self, need: &Need, stack: &Stack) -> bool {
        self.holds(need.set, stack)
            && stack.count() >= need.count
            && (need.data == 0 || stack.data.contains(&self.data[need.data as usize]))
    }

    fn met_by(&self, needs: &[Need], stack: &Stack) -> Mask {
        needs.iter().rev().fold(0, |mask, need| mask << 1 | Mask::from(self.meets(need, stack)))
    }
}

struct Search<'a> {
    index: &'a Index,
    cells: &'a [Cell<'a>],
    is_three_by_three: bool,
    /// Only variants before this one are still of interest.
    bound: u32,
    /// Where to list every match, if not only the best is wanted.
    all: Option<&'a mut Vec<u32>>,
}

impl<'a> Search<'a> {
    #[inline]
    fn new(index: &'a Index, grid: &'a Grid<'_>, all: Option<&'a mut Vec<u32>>) -> Self {
        Self { index, cells: &grid.cells, is_three_by_three: grid.is_three_by_three, bound: u32::MAX, all }
    }

    fn run(&mut self, categories: &[u32]) {
        let Some(first) = self.cells.first() else { return };
        let shape = shape_hash(self.cells.iter().map(|cell| cell.position - first.position));
        for roots in categories.iter().filter_map(|&category| self.index.roots.get(category as usize)) {
            if let Some(root) = roots.positional.get(&shape) {
                self.walk_in_order(root, 0);
            }
            if let Some(Some(root)) = roots.shapeless.get(self.cells.len()) {
                self.walk_any_order(root);
            }
            if let Some(root) = &roots.subset {
                self.walk_any_order(root);
            }
        }
    }

    #[inline]
    fn child(&self, node: &Node, key: u32) -> Option<&'a Node> {
        if node.children & key_bit(key) == 0 {
            return None;
        }
        self.index.edges.get(&edge(node.number, key))
    }

    #[inline]
    fn keys(&self, cell: &Cell<'_>) -> impl Iterator<Item = u32> + use<'a> {
        std::iter::once(cell.stack.item.0).chain(self.index.shared_sets(cell.stack).iter().copied())
    }

    /// Checks the node's own variants, and says whether to go below it.
    #[inline]
    fn visit(&mut self, node: &Node) -> bool {
        if node.best >= self.bound {
            return false;
        }
        for &variant in &self.index.listed[node.start as usize..node.end as usize] {
            if variant >= self.bound {
                break;
            }
            if self.matches(&self.index.variants[variant as usize]) {
                match &mut self.all {
                    Some(all) => all.push(variant),
                    None => self.bound = variant,
                }
            }
        }
        node.children != 0
    }

    fn walk_in_order(&mut self, node: &Node, depth: usize) {
        if self.visit(node)
            && let Some(cell) = self.cells.get(depth)
        {
            for key in self.keys(cell) {
                if let Some(child) = self.child(node, key) {
                    self.walk_in_order(child, depth + 1);
                }
            }
        }
    }

    fn walk_any_order(&mut self, node: &Node) {
        if !self.visit(node) {
            return;
        }
        for (place, cell) in self.cells.iter().enumerate() {
            for key in self.keys(cell) {
                // Only the first cell that has a key follows it, so no node is visited twice.
                if let Some(child) = self.child(node, key)
                    && !self.cells[..place].iter().rev().any(|earlier| self.index.holds(key, earlier.stack))
                {
                    self.walk_any_order(child);
                }
            }
        }
    }

    fn matches(&self, variant: &Variant) -> bool {
        let needs = self.index.needs_of(variant);
        let first = self.cells[0].position;
        let in_place = match variant.structure {
            Structure::Shapeless | Structure::Subset => return self.pair_off(needs),
            Structure::Identical => first == variant.anchor,
            Structure::Rotating => first == variant.anchor && self.is_three_by_three,
            Structure::Shaped => true,
        };
        let fits = |(need, cell): (&Need, &Cell<'_>)| {
            cell.position - first == need.offset && self.index.meets(need, cell.stack)
        };
        in_place && needs.len() == self.cells.len() && needs.iter().zip(self.cells).all(fits)
    }

    /// A shapeless variant is only reached with as many cells as it has ingredients.
    fn pair_off(&self, needs: &[Need]) -> bool {
        // Giving each ingredient the first cell that is free nearly always settles it.
        let (mut taken, mut is_settled) = (0u64, true);
        for need in needs {
            let mut meeting =
                (0u32..).zip(self.cells).filter(|(_, cell)| self.index.meets(need, cell.stack)).peekable();
            if meeting.peek().is_none() {
                return false;
            }
            let free = meeting.filter_map(|(place, _)| 1u64.checked_shl(place)).find(|bit| taken & bit == 0);
            (taken, is_settled) = (taken | free.unwrap_or(0), is_settled && free.is_some());
        }
        is_settled || self.pair_off_in_full(needs)
    }

    #[cold]
    fn pair_off_in_full(&self, needs: &[Need]) -> bool {
        let masks = self.cells.iter().map(|cell| self.index.met_by(needs, cell.stack)).filter(|&mask| mask != 0);
        Pairing::find(&masks.collect::<SmallVec<[Mask; 81]>>(), needs.len()).is_some()
    }
}
