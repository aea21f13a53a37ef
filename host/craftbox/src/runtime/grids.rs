//! Which blocks form one grid.

use std::collections::BTreeMap;

use super::identity::{IdentityId, Ownership};
use crate::value::{Face, HashMap, Lattice, Position};

/// Names a grid: blocks that were built onto each other, and can change owner together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GridId(pub u64);

/// Who has a say in a grid.
#[derive(Debug, Clone, Default)]
struct Owners {
    /// How many blocks each owns.
    blocks: BTreeMap<IdentityId, usize>,
    /// How many blocks wait to be claimed.
    gifts: usize,
}

impl Owners {
    fn count(&mut self, ownership: &Ownership, change: isize) {
        self.gifts = self.gifts.saturating_add_signed(change * isize::from(ownership.giver.is_some()));
        let Some(owner) = ownership.owner else { return };
        let count = self.blocks.entry(owner).or_default();
        *count = count.saturating_add_signed(change);
        if *count == 0 {
            self.blocks.remove(&owner);
        }
    }
}

/// The grids of one world, and the rules by which blocks join them and they merge and split.
///
/// It is not saved. A game keeps each block's [`GridId`] with the block, and [sets](Self::set) them all after opening.
///
/// ```
/// # use craftbox::{Definitions, GridId, Grids, IdentityId, Loader, Ownership, Package};
/// # let mut game = Definitions::new();
/// # game.block("chest").slots(9);
/// # let catalog = Loader::new(Package::empty("base", "1.0.0")).define(game).load_catalog()?;
/// let (ada, mut grids) = (IdentityId(1), Grids::new());
/// let adas = Ownership::new(catalog.parse_block("chest")?, ada);
/// for (x, new) in [(0, GridId(1)), (2, GridId(2)), (1, GridId(3))] {
///     grids.set([x, 0, 0], grids.to_join(ada, [x, 0, 0]).unwrap_or(new), adas);
///     grids.merge_at([x, 0, 0]);
/// }
/// assert_eq!(grids.at([2, 0, 0]), Some(GridId(1)));
/// assert_eq!(grids.remove_by(ada, [1, 0, 0], || GridId(4)), [GridId(4)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Grids {
    blocks: Lattice<Ownership>,
    owners: HashMap<u64, Owners>,
}

impl Grids {
    /// No blocks yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The grid of the block at a position.
    pub fn at(&self, position: Position) -> Option<GridId> {
        self.blocks.get(position).map(|(grid, _)| GridId(grid))
    }

    /// Where a grid's blocks are, in no particular order.
    pub fn positions(&self, grid: GridId) -> impl Iterator<Item = Position> {
        self.blocks.members(grid.0).map(|(position, _)| position)
    }

    fn owners(&self, grid: u64) -> impl Iterator<Item = &IdentityId> {
        self.owners.get(&grid).into_iter().flat_map(|owners| owners.blocks.keys())
    }

    /// Whether the grid has owners, and `actor` is not one of them.
    pub fn is_closed_to(&self, grid: GridId, actor: IdentityId) -> bool {
        self.owners.get(&grid.0).is_some_and(|owners| !owners.blocks.is_empty() && !owners.blocks.contains_key(&actor))
    }

    /// The blocks around a position onto which `actor` may build. A stranger's block in a grid would keep its owner
    /// from transferring it.
    fn footholds(&self, actor: IdentityId, position: Position) -> impl Iterator<Item = (u64, Ownership)> {
        let touching = Face::around(position).filter_map(|(_, next)| self.blocks.get(next));
        touching.filter(move |&(grid, block)| match self.owners(grid).next() {
            Some(_) => !self.is_closed_to(GridId(grid), actor),
            None => block.builder == actor,
        })
    }

    /// Whether a block that `actor` places may join this grid. It must touch it, and `actor` must own a block there; or,
    /// if nobody does, have built the one that it touches.
    pub fn may_join(&self, actor: IdentityId, position: Position, grid: GridId) -> bool {
        self.footholds(actor, position).any(|(each, _)| each == grid.0)
    }

    /// The grid for a block whose builder names none: the oldest in which it touches a block that `actor` built or owns.
    /// With `None` it starts a new one.
    pub fn to_join(&self, actor: IdentityId, position: Position) -> Option<GridId> {
        let is_actors = |&(grid, block): &(u64, Ownership)| {
            // An unwanted gift must not draw the actor's blocks into the giver's grid.
            let is_lure = block.giver.is_some() && self.owners(grid).nth(1).is_some();
            block.builder == actor || block.owner == Some(actor) && !is_lure
        };
        self.footholds(actor, position).filter(is_actors).map(|(grid, _)| GridId(grid)).min()
    }

    /// Puts a block in a grid, in place of whatever was at its position. Call it again when its owner changes.
    pub fn set(&mut self, position: Position, grid: GridId, ownership: Ownership) {
        self.remove(position);
        self.blocks.insert(position, grid.0, ownership);
        self.owners.entry(grid.0).or_default().count(&ownership, 1);
    }

    /// Whether joining them would give nobody a say that they do not have, and bring nobody a block that they did not ask for.
    fn may_merge(&self, grids: [u64; 2]) -> bool {
        let has_gifts = grids.iter().filter_map(|grid| self.owners.get(grid)).any(|owners| owners.gifts > 0);
        let has_no_owner = grids.iter().any(|&grid| self.owners(grid).next().is_none());
        !has_gifts && (has_no_owner || self.owners(grids[0]).eq(self.owners(grids[1])))
    }

    /// Merges the grids that a newly placed block joins, if its builder may build onto them and they have the same owners
    /// or none. The largest keeps its id. Gives the positions whose grid has changed, to the one that the block is now [at](Self::at).
    pub fn merge_at(&mut self, position: Position) -> Vec<Position> {
        let Some((mut own, block)) = self.blocks.get(position) else { return Vec::new() };
        let mut others: Vec<_> = self.footholds(block.builder, position).map(|(grid, _)| grid).collect();
        others.sort_unstable();
        others.dedup();
        let mut moved = Vec::new();
        for other in others {
            if other == own || self.blocks.size(other) == 0 || !self.may_merge([own, other]) {
                continue;
            }
            let mut pair = [own, other];
            pair.sort_by_key(|&grid| (std::cmp::Reverse(self.blocks.size(grid)), grid));
            let [kept, gone] = pair;
            moved.extend(self.positions(GridId(gone)));
            self.blocks.merge(gone, kept);
            for (owner, count) in self.owners.remove(&gone).unwrap_or_default().blocks {
                *self.owners.entry(kept).or_default().blocks.entry(owner).or_default() += count;
            }
            own = kept;
        }
        moved
    }

    /// Takes a block away. Its grid stays one, even if its blocks no longer touch.
    pub fn remove(&mut self, position: Position) {
        let Some((grid, ownership)) = self.blocks.remove(position) else { return };
        self.owners.entry(grid).or_default().count(&ownership, -1);
        if self.blocks.size(grid) == 0 {
            self.owners.remove(&grid);
        }
    }

    /// Takes away a block that `actor` has broken. Unless the grid is [closed](Self::is_closed_to) to the actor, each
    /// piece that this cuts off becomes a grid of its own, with an id from `new_id`. Gives those ids.
    pub fn remove_by(
        &mut self,
        actor: IdentityId,
        position: Position,
        mut new_id: impl FnMut() -> GridId,
    ) -> Vec<GridId> {
        let grid = self.at(position).filter(|&grid| !self.is_closed_to(grid, actor));
        self.remove(position);
        let Some(GridId(grid)) = grid else { return Vec::new() };
        let pieces = self.blocks.split(position, grid, || new_id().0);
        for &piece in &pieces {
            let mut owners = Owners::default();
            self.blocks.members(piece).for_each(|(_, block)| owners.count(&block, 1));
            let rest = self.owners.entry(grid).or_default();
            rest.gifts -= owners.gifts;
            rest.blocks.retain(|owner, count| {
                *count -= owners.blocks.get(owner).unwrap_or(&0);
                *count > 0
            });
            self.owners.insert(piece, owners);
        }
        pieces.into_iter().map(GridId).collect()
    }
}
