//! Which blocks form one grid.

use std::collections::BTreeSet;

use super::identity::{IdentityId, Ownership};
use crate::value::{Face, Lattice, Position};

/// Names a grid: blocks that were built onto each other, and can change owner together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GridId(pub u64);

/// What the rules need of a block's ownership.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Member {
    builder: IdentityId,
    owner: Option<IdentityId>,
    /// Whether it waits to be claimed.
    is_gift: bool,
}

/// The grids of one world, and the rules by which blocks join them and they merge and split.
///
/// It is not saved. A game saves each block's [grid](Self::at) with the block, and [sets](Self::set) them all after opening.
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
///     while let Some((gone, kept)) = grids.to_merge([x, 0, 0]) {
///         grids.merge(gone, kept);
///     }
/// }
/// assert_eq!(grids.at([2, 0, 0]), Some(GridId(1)));
/// assert_eq!(grids.remove_by(ada, [1, 0, 0], || GridId(4)), [GridId(4)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Grids {
    blocks: Lattice<Member>,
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

    /// How many blocks a grid has.
    pub fn size(&self, grid: GridId) -> usize {
        self.blocks.size(grid.0)
    }

    /// Where a grid's blocks are, in no particular order.
    pub fn positions(&self, grid: GridId) -> impl Iterator<Item = Position> {
        self.blocks.members(grid.0)
    }

    /// Each sort of block that the grid has.
    fn members(&self, grid: u64) -> impl Iterator<Item = Member> {
        self.blocks.tally(grid).into_iter().flat_map(|tally| tally.counts.values())
    }

    /// One may come twice.
    fn owners(&self, grid: u64) -> impl Iterator<Item = IdentityId> {
        self.members(grid).filter_map(|member| member.owner)
    }

    /// Whether the grid has owners, and `actor` is not one of them.
    pub fn is_closed_to(&self, grid: GridId, actor: IdentityId) -> bool {
        self.owners(grid.0).next().is_some() && self.owners(grid.0).all(|owner| owner != actor)
    }

    /// The blocks around a position onto which `actor` may build. A stranger's block in a grid would keep its owner
    /// from transferring it.
    fn footholds(&self, actor: IdentityId, position: Position) -> impl Iterator<Item = (u64, Member)> {
        let touching = Face::around(position).filter_map(|(_, next)| self.blocks.get(next));
        touching.filter(move |&(grid, block)| match self.owners(grid).next() {
            Some(_) => self.owners(grid).any(|owner| owner == actor),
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
        let is_actors = |&(grid, block): &(u64, Member)| {
            // An unwanted gift must not draw the actor's blocks into the giver's grid.
            let is_lure = block.is_gift && self.owners(grid).any(|owner| owner != actor);
            block.builder == actor || block.owner == Some(actor) && !is_lure
        };
        self.footholds(actor, position).filter(is_actors).map(|(grid, _)| GridId(grid)).min()
    }

    /// Puts a block in a grid, in place of whatever was at its position. Call it again when its owner changes.
    pub fn set(&mut self, position: Position, grid: GridId, ownership: Ownership) {
        let member = Member { builder: ownership.builder, owner: ownership.owner, is_gift: ownership.giver.is_some() };
        self.blocks.set(position, grid.0, member);
    }

    /// Whether joining them would give nobody a say that they do not have, and bring nobody a block that they did not ask for.
    fn may_merge(&self, grids: [u64; 2]) -> bool {
        let has_gifts = grids.iter().flat_map(|&grid| self.members(grid)).any(|member| member.is_gift);
        let [first, second] = grids.map(|grid| BTreeSet::from_iter(self.owners(grid)));
        !has_gifts && (first.is_empty() || second.is_empty() || first == second)
    }

    /// Two grids that a newly placed block joins, if its builder may build onto both, and they have the same owners or one
    /// has none. The smaller comes first, or else the younger. [Merge](Self::merge) them, and ask again.
    pub fn to_merge(&self, position: Position) -> Option<(GridId, GridId)> {
        let (own, block) = self.blocks.get(position)?;
        let others = self.footholds(block.builder, position).map(|(grid, _)| grid);
        let mut pair = [own, others.filter(|&other| other != own && self.may_merge([own, other])).min()?].map(GridId);
        pair.sort_by_key(|&grid| (self.size(grid), std::cmp::Reverse(grid)));
        Some(pair.into())
    }

    /// Moves all blocks of one grid to another.
    pub fn merge(&mut self, gone: GridId, kept: GridId) {
        self.blocks.merge(gone.0, kept.0);
    }

    /// Takes a block away. Its grid stays one, even if its blocks no longer touch.
    pub fn remove(&mut self, position: Position) {
        self.blocks.remove(position);
    }

    /// Takes away a block that `actor` has broken. Unless the grid is [closed](Self::is_closed_to) to the actor, each
    /// piece that this cuts off from the largest becomes a grid of its own, with an id from `new_id`. Gives those ids.
    pub fn remove_by(
        &mut self,
        actor: IdentityId,
        position: Position,
        mut new_id: impl FnMut() -> GridId,
    ) -> Vec<GridId> {
        let grid = self.at(position).filter(|&grid| !self.is_closed_to(grid, actor));
        self.remove(position);
        let pieces = grid.map(|grid| self.blocks.split(position, grid.0, || new_id().0));
        pieces.into_iter().flatten().map(GridId).collect()
    }
}
