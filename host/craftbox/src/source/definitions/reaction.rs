//! What a guest reacts to, and what it offers to players and to other mods.

use std::collections::BTreeMap;

use super::Name;
use crate::value::Hook;

/// With `None`, any item or any block.
#[derive(Debug, Clone, Hash)]
pub(crate) struct UseDef {
    pub items: Option<Vec<Name>>,
    pub blocks: Option<Vec<Name>>,
}

#[derive(Debug, Clone, Default, Hash)]
pub(crate) struct ReactionsDef {
    /// For the hooks that are called only for certain blocks.
    pub hook_blocks: BTreeMap<Hook, Vec<Name>>,
    pub uses: Vec<UseDef>,
    /// The blocks whose neighbours it watches.
    pub neighbours: Vec<Name>,
    /// Each with its help.
    pub commands: Vec<(Name, String)>,
    pub functions: Vec<Name>,
    /// Those that it declares.
    pub events: Vec<Name>,
}

impl ReactionsDef {
    pub fn len(&self) -> usize {
        let Self { hook_blocks, uses, neighbours, commands, functions, events } = self;
        hook_blocks.len() + uses.len() + neighbours.len() + commands.len() + functions.len() + events.len()
    }
}
