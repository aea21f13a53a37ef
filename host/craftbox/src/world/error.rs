//! Why an action did not happen.

use super::{GridId, Position};
use crate::{Id, RuntimeError};

struct At(Position);

impl std::fmt::Display for At {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {} {}", self.0[0], self.0[1], self.0[2])
    }
}

/// Why an action did not happen. Nothing has changed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WorldError {
    /// A refusal, a full slot, a guest's fault, an unknown identity: see [`RuntimeError`].
    #[error(transparent)]
    Runtime(#[from] RuntimeError),
    /// The position is empty.
    #[error("there is no block at {}", At(*.0))]
    NoBlock(Position),
    /// The position is taken.
    #[error("there is already a block at {}", At(*.0))]
    Occupied(Position),
    /// The block is not a machine.
    #[error("the block at {} is not a machine", At(*.0))]
    NotMachine(Position),
    /// The block is neither a machine nor a container.
    #[error("the block at {} is a plain one, with no owner or slots", At(*.0))]
    NotFunctional(Position),
    /// The block has an owner, and so cannot be claimed.
    #[error("the block at {} already has an owner", At(*.0))]
    Owned(Position),
    /// The block has no owner to share it.
    #[error("the block at {} has no owner", At(*.0))]
    Unowned(Position),
    /// The block's mod is not loaded, or no longer has it. It is kept as it is until a mod has it again.
    #[error("no loaded mod has the block `{0}`")]
    Missing(Id),
    /// No block belongs to the grid.
    #[error("there is no grid {}", .0.0)]
    NoGrid(GridId),
    /// A block can join only a grid that it touches.
    #[error("no block of grid {} touches {}", .0.0, At(*.1))]
    NotTouching(GridId, Position),
    /// The block has no such slot, or it is an output and was to be filled.
    #[error("the block at {} has no slot {} that can be used so", At(*.0), .1)]
    NoSlot(Position, usize),
    /// The actor does not hold the item.
    #[error("there is not enough `{0}` in the inventory")]
    NotHeld(Id),
    /// The source holds nothing of the kind.
    #[error("there is nothing to move")]
    NothingToMove,
    /// The destination is full, or holds something else.
    #[error("there is no room for it there")]
    NoRoom,
    /// Source and destination are both the inventory, or automation was given one.
    #[error("items move between a block and an inventory, or between blocks; automation has no inventory")]
    NoInventory,
    /// The machine does not make that recipe.
    #[error("the machine does not make the recipe `{0}`")]
    ForeignRecipe(Id),
    /// A block can join a grid only if its builder owns a block there; or, if nobody does, built the one that it touches.
    #[error("grid {} is somebody else's", .0.0)]
    ForeignGrid(GridId),
    /// The block has no tank.
    #[error("the block at {} has no tank", At(*.0))]
    NoTank(Position),
    /// The block has no slot group of that number.
    #[error("the block at {} has no slot group {}", At(*.0), .1)]
    NoSlotGroup(Position, usize),
    /// The position is in a region that has been [unloaded](crate::World::unload_region).
    #[error("the world is not loaded at {}", At(*.0))]
    Unloaded(Position),
}
