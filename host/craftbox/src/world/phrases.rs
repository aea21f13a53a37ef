//! The key and the arguments of each of the world's refusals. `lang/en.ftl` has a message for every key.

use super::error::WorldError;
use crate::{LookupError, Phrase, Position};

/// A client's request names something that the authority does not have.
pub(super) fn unknown(error: LookupError) -> Phrase {
    let key = |key| Phrase::new("craftbox", key, &error);
    key("unknown-id").with("cause", &error)
}

/// A client's request is about a place outside its region.
pub(super) fn out_of_sight() -> Phrase {
    let key = |key| Phrase::new("craftbox", key, "that is too far away");
    key("out-of-sight")
}

impl WorldError {
    /// The same, in a form that can be [translated](crate::Translations::say).
    pub fn phrase(&self) -> Phrase {
        let key = |key| Phrase::new("craftbox", key, self);
        let at = |name, [x, y, z]: &Position| key(name).with("position", format_args!("{x} {y} {z}"));
        match self {
            Self::Runtime(error) => error.phrase(),
            Self::NoBlock(position) => at("no-block", position),
            Self::Occupied(position) => at("occupied", position),
            Self::NotMachine(position) => at("not-machine", position),
            Self::NotFunctional(position) => at("not-functional", position),
            Self::Owned(position) => at("owned", position),
            Self::Unowned(position) => at("unowned", position),
            Self::Missing(block) => key("missing-block").with("block", block),
            Self::NoGrid(grid) => key("no-grid").with("grid", grid.0),
            Self::NotTouching(grid, position) => at("not-touching", position).with("grid", grid.0),
            Self::NoSlot(position, slot) => at("no-slot", position).with("slot", slot),
            Self::NotHeld(item) => key("not-held").with_name_of("item", "item", item),
            Self::NothingToMove => key("nothing-to-move"),
            Self::NoRoom => key("no-room"),
            Self::NoInventory => key("no-inventory"),
            Self::ForeignRecipe(recipe) => key("foreign-recipe").with("recipe", recipe),
            Self::ForeignGrid(grid) => key("foreign-grid").with("grid", grid.0),
            Self::Unloaded(position) => at("unloaded", position),
            Self::NoTank(position) => at("no-tank", position),
            Self::NoSlotGroup(position, group) => at("no-slot-group", position).with("group", group),
        }
    }
}
