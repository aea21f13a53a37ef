//! Lookup by discrimination tree.
//!
//! Each way in which a recipe can lie (a turn, a mirror image) is a *variant*. Variants are sorted
//! by precedence, so the lowest that matches is the winner. An ingredient is keyed by the *set* of
//! items that it accepts, and each item knows the sets that hold it, so tags are never expanded
//! into combinations. Items that a chain of sets links are of one *family*.
//!
//! A hash of the cells' families leads to a tree over the sets, which is most often a single leaf.
//! Its variants are then checked in full: hash and tree only have to never hide a match.

use std::sync::Arc;

use smallvec::SmallVec;

use super::pairing::{Mask, Pairing};
use crate::value::{Data, HashMap, ItemId, MAX_SLOTS, Stack, Structure};

/// Marks a set that is not just one item. A set of one item has that item's integer as its key.
pub(super) const SHARED: u32 = 1 << 31;
/// Rows lie further apart than any two columns, so that no shift wraps a pattern over a row's end.
pub(super) const ROW_STRIDE: i16 = 256;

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

#[derive(Clone, Copy)]
pub(super) struct Variant {
    /// Its place in `Index::variants`.
    pub number: u32,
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
    /// The variants to check here: a copy of the first, as most nodes have one and in a large pack each
    /// further step is a cache miss; and the rest as a range of `Index::listed`.
    pub first: Option<Variant>,
    pub start: u32,
    pub end: u32,
    /// In a positional tree, the cell that tells its children apart.
    pub cell: u16,
}

pub(super) fn key_bit(key: u32) -> u64 {
    1 << (key.wrapping_mul(0x9e37_79b9) >> 26)
}

pub(super) fn edge(node: u32, key: u32) -> u64 {
    u64::from(node) << 32 | u64::from(key)
}

/// Hashes of the filled cells' families: with their places, and in any order. One hash of the whole grid
/// leads nearly to the leaf, where a step for each cell would wait on memory each time.
#[derive(Clone, Copy, Default)]
pub(super) struct Digest {
    pub placed: u64,
    pub unordered: u64,
}

impl Digest {
    #[inline]
    pub fn add(&mut self, family: u32, offset: i16) {
        let mix = |value: u64| (value ^ value >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let family = mix(mix(u64::from(family) + 1));
        self.unordered = self.unordered.wrapping_add(family);
        self.placed = self.placed.wrapping_add(mix(family ^ u64::from(offset as u16)));
    }
}

/// The trees of one category. Nodes lie in the hash tables themselves, which saves a cache miss at each step.
#[derive(Default)]
pub(super) struct Roots {
    pub positional: HashMap<u64, Node>,
    pub shapeless: HashMap<u64, Node>,
    pub subset: Option<Node>,
}

/// What the index knows of one item.
#[derive(Clone, Copy)]
pub(super) struct Membership {
    /// Its shared sets, sorted, as a range of `Index::sets`.
    pub start: u32,
    pub end: u32,
}

#[derive(Default)]
pub(crate) struct Index {
    pub(super) roots: Vec<Roots>,
    pub(super) edges: HashMap<u64, Node>,
    pub(super) listed: Vec<Variant>,
    pub(super) variants: Vec<Variant>,
    pub(super) needs: Vec<Need>,
    pub(super) data: Vec<Data>,
    /// By integer, as far as any item is in a shared set.
    pub(super) items: Vec<Membership>,
    /// Likewise, the lowest integer in its family. Every lookup reads these, and by themselves they fit in the cache.
    pub(super) families: Vec<u32>,
    pub(super) sets: Vec<u32>,
    /// The items of each shared set.
    pub(super) members: Vec<Arc<[ItemId]>>,
    /// Larger counts than this make no difference to any recipe.
    pub(super) largest_count: u32,
}

struct Cell<'a> {
    stack: &'a Stack,
    slot: u16,
    position: i16,
}

/// Room on the stack is taken for this many cells, or else for the largest grid.
const FEW: usize = 81;

/// The filled slots.
pub(super) struct Grid<'a> {
    cells: &'a [Cell<'a>],
    is_three_by_three: bool,
}

impl Grid<'_> {
    /// Lends the grid, since its cells are on the stack.
    #[inline]
    pub fn with<R>(slots: &[Option<Stack>], width: usize, work: impl FnOnce(&Grid<'_>) -> R) -> R {
        if slots.len() <= FEW { Self::within::<FEW, R>(slots, width, work) } else { Self::large(slots, width, work) }
    }

    #[inline(never)]
    fn large<R>(slots: &[Option<Stack>], width: usize, work: impl FnOnce(&Grid<'_>) -> R) -> R {
        Self::within::<MAX_SLOTS, R>(slots, width, work)
    }

    #[inline]
    fn within<const ROOM: usize, R>(slots: &[Option<Stack>], width: usize, work: impl FnOnce(&Grid<'_>) -> R) -> R {
        let mut cells = SmallVec::<[Cell<'_>; ROOM]>::new();
        // Slots are read 64 at a time into a mask, as a branch on each is mispredicted half the time.
        for (chunk, start) in slots.chunks(64).zip((0u16..).step_by(64)) {
            let mut filled = chunk.iter().rev().fold(0u64, |mask, slot| mask << 1 | u64::from(slot.is_some()));
            while let Some(Some(stack)) = chunk.get(filled.trailing_zeros() as usize) {
                let slot = start + filled.trailing_zeros() as u16;
                let (x, y) = (slot % width as u16, slot / width as u16);
                cells.push(Cell { stack, slot, position: position(x.into(), y.into()) });
                filled &= filled - 1;
            }
        }
        work(&Grid { cells: &cells, is_three_by_three: width == 3 && slots.len() == 9 })
    }
}

impl Index {
    pub(super) fn recipe_of(&self, variant: u32) -> usize {
        self.variants[variant as usize].recipe as usize
    }

    /// Whether any ingredient asks for a tool with just so much damage.
    #[cfg(feature = "runtime")]
    pub(crate) fn asks_for_damage(&self) -> bool {
        self.data.iter().any(|data| data.damage() > 0)
    }

    pub(super) fn is_mirrored(&self, variant: u32) -> bool {
        self.variants[variant as usize].mirrored
    }

    /// The best variant and its recipe. In a large pack, looking that up afterwards would be another cache miss.
    #[inline]
    pub(super) fn best(&self, categories: &[u32], grid: &Grid<'_>) -> Option<(u32, u32)> {
        let mut search = Search::new(self, grid, None);
        search.run(categories);
        (search.bound != u32::MAX).then_some((search.bound, search.recipe))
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
        for (need, cell) in needs.iter().zip(grid.cells) {
            slots[usize::from(need.ingredient)] = cell.slot.into();
        }
        slots
    }

    #[inline]
    pub(super) fn needs_of(&self, variant: &Variant) -> &[Need] {
        &self.needs[variant.first_need as usize..][..variant.needs.into()]
    }

    #[inline]
    pub(super) fn shared_sets(&self, item: ItemId) -> &[u32] {
        self.items.get(item.0 as usize).map_or(&[], |item| &self.sets[item.start as usize..item.end as usize])
    }

    #[inline]
    fn family(&self, item: ItemId) -> u32 {
        self.families.get(item.0 as usize).copied().unwrap_or(item.0)
    }

    pub(super) fn digest(&self, needs: &[Need]) -> Digest {
        let mut digest = Digest::default();
        for need in needs {
            let shared = (need.set & SHARED != 0).then(|| self.members[(need.set & !SHARED) as usize][0]);
            digest.add(self.family(shared.unwrap_or(ItemId(need.set))), need.offset);
        }
        digest
    }

    #[inline]
    pub(super) fn child(&self, node: &Node, key: u32) -> Option<&Node> {
        if node.children & key_bit(key) == 0 {
            return None;
        }
        self.edges.get(&edge(node.number, key))
    }

    #[inline]
    fn holds(&self, set: u32, stack: &Stack) -> bool {
        set == stack.item.0 || set & SHARED != 0 && self.shared_sets(stack.item).binary_search(&set).is_ok()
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
    /// That variant's.
    recipe: u32,
    /// Where to list every match, if not only the best is wanted.
    all: Option<&'a mut Vec<u32>>,
}

impl<'a> Search<'a> {
    #[inline]
    fn new(index: &'a Index, grid: &'a Grid<'_>, all: Option<&'a mut Vec<u32>>) -> Self {
        Self { index, cells: grid.cells, is_three_by_three: grid.is_three_by_three, bound: u32::MAX, recipe: 0, all }
    }

    fn run(&mut self, categories: &[u32]) {
        let Some(first) = self.cells.first() else { return };
        let mut digest = Digest::default();
        self.cells
            .iter()
            .for_each(|cell| digest.add(self.index.family(cell.stack.item), cell.position - first.position));
        for roots in categories.iter().filter_map(|&category| self.index.roots.get(category as usize)) {
            if let Some(root) = roots.positional.get(&digest.placed) {
                self.walk_in_order(root);
            }
            if let Some(root) = roots.shapeless.get(&digest.unordered) {
                self.walk_any_order(root);
            }
            if let Some(root) = &roots.subset {
                self.walk_any_order(root);
            }
        }
    }

    #[inline]
    fn keys(&self, cell: &Cell<'_>) -> impl Iterator<Item = u32> + use<'a> {
        std::iter::once(cell.stack.item.0).chain(self.index.shared_sets(cell.stack.item).iter().copied())
    }

    /// Checks the node's own variants, and says whether to go below it.
    #[inline]
    fn visit(&mut self, node: &Node) -> bool {
        if node.best >= self.bound {
            return false;
        }
        let mut rest = self.index.listed[node.start as usize..node.end as usize].iter();
        let mut next = node.first.as_ref();
        while let Some(variant) = next.filter(|variant| variant.number < self.bound) {
            if self.matches(variant) {
                match &mut self.all {
                    Some(all) => all.push(variant.number),
                    None => (self.bound, self.recipe) = (variant.number, variant.recipe),
                }
            }
            next = rest.next();
        }
        node.children != 0
    }

    fn walk_in_order(&mut self, node: &Node) {
        if self.visit(node)
            && let Some(cell) = self.cells.get(usize::from(node.cell))
        {
            for key in self.keys(cell) {
                if let Some(child) = self.index.child(node, key) {
                    self.walk_in_order(child);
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
                if let Some(child) = self.index.child(node, key)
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
            Structure::Shapeless => return needs.len() == self.cells.len() && self.pair_off(needs),
            Structure::Subset => return self.pair_off(needs),
            Structure::Identical => first == variant.anchor,
            Structure::Rotating => first == variant.anchor && self.is_three_by_three,
            Structure::Shaped => true,
        };
        let fits = |(need, cell): (&Need, &Cell<'_>)| {
            cell.position - first == need.offset && self.index.meets(need, cell.stack)
        };
        in_place && needs.len() == self.cells.len() && needs.iter().zip(self.cells).all(fits)
    }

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
        match self.cells.len() {
            _ if is_settled => true,
            ..=FEW => self.pair_off_in_full::<FEW>(needs),
            _ => self.pair_off_in_full::<MAX_SLOTS>(needs),
        }
    }

    #[inline(never)]
    fn pair_off_in_full<const ROOM: usize>(&self, needs: &[Need]) -> bool {
        let masks = self.cells.iter().map(|cell| self.index.met_by(needs, cell.stack)).filter(|&mask| mask != 0);
        let mut room = SmallVec::<[Mask; ROOM]>::new();
        room.extend(masks);
        Pairing::find(&room, needs.len()).is_some()
    }
}
