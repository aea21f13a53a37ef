//! Level 3: placed blocks, inventories and time. It uses only what level 2 exports, so a game with
//! a world of its own can do all that this does.

mod acting;
mod block;
mod blocks;
mod clients;
mod error;
mod holder;
mod interventions;
mod items;
mod machines;
mod ownership;
mod phrases;
mod placing;
mod request;
mod save;
mod shards;
mod tanks;
mod unloaded;
mod unsaved;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use block::PlacedBlock;
use blocks::Blocks;
pub use clients::ClientId;
use clients::Clients;
pub use error::WorldError;
pub use holder::Holder;
pub use request::{Request, RequestError};
pub use save::{
    EntryReport, FailedOpen, LoadedRegion, OnMissing, OpenedWorld, PendingSave, SaveError, SaveInfo, SaveProblem,
    SaveReport, TimeAway,
};

use crate::{
    Catalog, Context, Data, EventAnswer, GridId, IdentityId, IdentityKind, Position, Recipe, Runtime, SaveTables, State,
};

/// How many filled slots an inventory may have, unless a mod allows more.
const INVENTORY_SLOTS: usize = 36;

/// Blocks, timed machines, and the identities that act on them.
///
/// Every action is somebody's, is checked against ownership and the mods' hooks, and happens whole
/// or not at all.
///
/// ```
/// use craftbox::{Definitions, Holder, IdentityKind, Loader, Package, World};
///
/// let mut game = Definitions::new();
/// game.block("chest").slots(27);
/// game.item("coal");
/// let mut world = World::new(Loader::new(Package::empty("base", "1.0.0")).define(game).load()?, 7);
/// let catalog = world.catalog().clone();
///
/// let ada = world.add_identity(IdentityKind::Player, "Ada", None)?;
/// let bot = world.add_identity(IdentityKind::Agent, "bot", None)?;
/// world.build(ada, catalog.parse_block("chest")?, [0, 0, 0], None)?;
/// world.give(ada, &catalog.parse_stack("5 coal")?)?;
/// assert_eq!(world.move_items(ada, Holder::Inventory, Holder::Block([0, 0, 0]), None, u32::MAX)?, 5);
/// assert!(world.move_items(bot, Holder::Block([0, 0, 0]), Holder::Inventory, None, 1).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct World {
    runtime: Runtime,
    state: State,
    blocks: Blocks,
    tables: SaveTables,
    /// How many entries the tables had when they were last taken to be saved. Between saves they can only grow.
    saved_entries: Option<usize>,
    /// The mods that it was saved with and that are not loaded, and their versions.
    absent_mods: BTreeMap<String, String>,
    file: Option<Arc<save::SharedFile>>,
    clients: Clients,
}

impl World {
    /// An empty world.
    pub fn new(runtime: Runtime, seed: u64) -> Self {
        let mut world = Self::unreconciled(runtime, seed);
        // With no storage there is no migration to fail.
        world.runtime.reconcile(&mut world.state).ok();
        world
    }

    fn unreconciled(runtime: Runtime, seed: u64) -> Self {
        let (state, tables) = (State::new(seed), SaveTables::new(runtime.catalog()));
        let (blocks, absent_mods, clients) = Default::default();
        Self { runtime, state, blocks, tables, saved_entries: None, absent_mods, file: None, clients }
    }

    /// What the mods defined.
    pub fn catalog(&self) -> &Catalog {
        self.runtime.catalog()
    }

    /// The running mods, for their figures.
    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// Ends the world without saving, and gives its mods back for another.
    pub fn into_runtime(self) -> Runtime {
        self.runtime
    }

    /// [Enables](Runtime::enable) or [disables](Runtime::disable) a mod's code. A mod that is enabled
    /// [hears](Runtime::tell_missed_news) of what it has missed.
    pub fn set_mod_enabled(&mut self, mod_id: &str, is_enabled: bool) -> Result<(), WorldError> {
        if is_enabled {
            self.runtime.enable(mod_id)?;
            self.runtime.tell_missed_news(&mut self.state);
        } else {
            self.runtime.disable(mod_id)?;
        }
        Ok(())
    }

    /// The clock, the identities, the machines' jobs and the mods' storage.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Adds a player or an agent, with the given id or else a generated one.
    pub fn add_identity(
        &mut self,
        kind: IdentityKind,
        name: &str,
        id: Option<IdentityId>,
    ) -> Result<IdentityId, WorldError> {
        Ok(self.state.add_identity(kind, name, id)?)
    }

    /// Puts an identity in a faction, or in none. Who may join which is the game's to decide.
    pub fn set_faction(&mut self, id: IdentityId, faction: Option<&str>) -> Result<(), WorldError> {
        Ok(self.state.set_faction(id, faction)?)
    }

    /// Lets an identity make a [closed](Recipe::is_closed) recipe, or takes that back.
    pub fn set_unlocked(&mut self, id: IdentityId, recipe: &Recipe, is_unlocked: bool) -> Result<(), WorldError> {
        Ok(self.state.set_unlocked(id, recipe, is_unlocked)?)
    }

    /// The block at a position.
    pub fn block(&self, position: Position) -> Option<&PlacedBlock> {
        self.blocks.find(position)
    }

    /// The same, with an error that says whether there is nothing or its region is not loaded.
    pub fn require_block(&self, position: Position) -> Result<&PlacedBlock, WorldError> {
        self.blocks.get(position)
    }

    /// Every block, by grid and then by position.
    pub fn blocks(&self) -> impl Iterator<Item = &PlacedBlock> {
        let mut blocks: Vec<_> = self.blocks.all().collect();
        blocks.sort_unstable_by_key(|block| (block.grid(), block.position));
        blocks.into_iter()
    }

    /// [Sends](Runtime::emit) one of the game's events to the mods.
    pub fn emit(
        &mut self,
        event: &str,
        arguments: &Data,
        actor: Option<IdentityId>,
    ) -> Result<Vec<EventAnswer>, WorldError> {
        Ok(self.runtime.emit(&mut self.state, event, arguments, &Context::new().by(actor))?)
    }
}
