//! How the runtime changes the game's blocks and inventories, on a mod's behalf.

use super::identity::{IdentityId, Ownership};
use super::key::MachineKey;
use crate::catalog::{Block, Catalog};
use crate::value::{Data, Face, Position, Stack};

/// A block that a mod has placed, for the game to add. Its slots are empty.
#[derive(Debug)]
#[non_exhaustive]
pub struct NewBlock<'a> {
    /// Where its definition, and its machine's, come from.
    pub catalog: &'a Catalog,
    /// Its kind.
    pub block: &'a Block,
    /// Where it goes.
    pub position: Position,
    /// Which way it looks.
    pub facing: Face,
    /// Who has built it and owns it.
    pub ownership: Ownership,
    /// That of the item that placed it, for [`WorldEditor::block_data`] to give back.
    pub data: Data,
}

/// What a game with its own world provides, through [`SlotSource::editor`](crate::SlotSource::editor), so that mods with
/// the [`Act`](crate::Permission::Act) permission can change it, and so that players can [use items](crate::Runtime::use_item).
///
/// The runtime checks all of a call's requests before it makes the first change, so the methods that change something
/// cannot fail. It keeps the [`State`](crate::State) in step and tells the mods, so they only store what they are given.
pub trait WorldEditor {
    /// An identity's inventory, and how many filled slots the game allows it by itself.
    fn inventory(&self, id: IdentityId) -> (&[Option<Stack>], usize);

    /// Replaces an inventory. It may have grown.
    fn set_inventory(&mut self, id: IdentityId, slots: Vec<Option<Stack>>);

    /// Whether the game's own rules allow this block at a position where [`SlotSource::block`](crate::SlotSource::block)
    /// gives none. Say no where the world is not loaded.
    fn may_place(&self, block: &Block, position: Position) -> bool;

    /// Whether the game's own rules allow the block at a position to be broken or turned.
    fn may_break(&self, position: Position) -> bool;

    /// The data for the item that breaking the block at a position gives.
    fn block_data(&self, position: Position) -> Data;

    /// Adds a block. If it [has state](Block::has_state), give it a key that the state does not have yet, and return that.
    fn add_block(&mut self, block: NewBlock<'_>) -> Option<MachineKey>;

    /// Removes a block. Its item and what its slots held have gone elsewhere, so drop nothing. `actor` is the one with
    /// whose rights it was broken, for [`Grids::remove_by`](crate::Grids::remove_by).
    fn remove_block(&mut self, position: Position, actor: Option<IdentityId>);

    /// Turns a block.
    fn set_facing(&mut self, position: Position, facing: Face);
}
