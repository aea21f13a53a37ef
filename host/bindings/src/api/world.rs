//! Level 3: identities, inventories, mods, saves and peers.

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;

use craftbox::{Data, IdentityId, Position, Target, Value};

use super::choices::{Face, IdentityKind};
use super::records::{EventAnswer, Identity, ItemStack, ModStats, SaveReport};
use super::{Bytes, Catalog, Loader, Session, Upload, session};
use crate::content::Content;
use crate::error::Result;
use crate::ticking::Ticking;
use crate::vetoes::Vetoes;

/// Placed blocks, inventories and a save file. Each action is somebody's, and happens whole or not at all.
pub struct World {
    pub(crate) world: craftbox::World,
    pub(crate) content: Arc<Content>,
    pub(super) loader: Loader,
    pub(super) report: SaveReport,
    /// What each client has yet to be sent, oldest first.
    pub(super) packets: BTreeMap<u64, VecDeque<Bytes>>,
    pub(crate) ticking: Ticking,
    pub(super) vetoes: Vetoes,
}

impl World {
    pub(super) fn new(world: craftbox::World, content: Arc<Content>, loader: Loader, report: SaveReport) -> Self {
        let (packets, ticking, vetoes) = Default::default();
        Self { world, content, loader, report, packets, ticking, vetoes }
    }

    fn target(&self, position: Option<Position>, face: Option<Face>) -> Target {
        match (position, face) {
            (None, _) => Target::Nothing,
            (Some(position), _) if self.world.block(position).is_none() => Target::Place(position),
            (Some(position), None) => Target::Block(position),
            (Some(position), Some(face)) => Target::Face(position, face.into()),
        }
    }

    /// A new handle to what the mods have defined.
    pub fn catalog(&self) -> Catalog {
        Catalog { content: self.content.clone() }
    }

    /// How many ticks have passed.
    pub fn current_tick(&self) -> u64 {
        self.world.state().current_tick()
    }

    /// Adds a player or an agent, and gives its id: `id`, or else a new one.
    pub fn add_identity(
        &mut self,
        name: String,
        kind: Option<IdentityKind>,
        id: Option<IdentityId>,
    ) -> Result<IdentityId> {
        Ok(self.world.add_identity(kind.unwrap_or(IdentityKind::Player).into(), &name, id)?)
    }

    /// All players and agents.
    pub fn identities(&self) -> Vec<Identity> {
        self.world.state().identities().map(Into::into).collect()
    }

    /// Puts an identity in a faction, or in none.
    pub fn set_faction(&mut self, identity: IdentityId, faction: Option<String>) -> Result<()> {
        Ok(self.world.set_faction(identity, faction.as_deref())?)
    }

    /// Lets an identity make a closed recipe, or takes that back.
    pub fn set_unlocked(&mut self, identity: IdentityId, recipe: String, is_unlocked: bool) -> Result<()> {
        Ok(self.world.set_unlocked(identity, self.content.catalog.parse_recipe(&recipe)?, is_unlocked)?)
    }

    /// An identity's inventory. It has as many slots as it has needed.
    pub fn inventory(&self, identity: IdentityId) -> Result<Vec<Option<ItemStack>>> {
        Ok(self.content.named_slots(self.world.inventory(identity)?))
    }

    /// Puts items from outside the world in an inventory: one, unless `count` says otherwise.
    pub fn give(&mut self, identity: IdentityId, item: String, count: Option<u32>, data: Option<Data>) -> Result<()> {
        Ok(self.world.give(identity, &self.content.parse_stack(&item, count, data)?)?)
    }

    /// Takes exactly `count` of an item out of an inventory and out of the world.
    pub fn withdraw(&mut self, identity: IdentityId, item: String, count: u32) -> Result<Vec<ItemStack>> {
        let taken = self.world.withdraw(identity, self.content.parse_item(&item)?, count)?;
        Ok(taken.iter().map(|stack| self.content.named(stack)).collect())
    }

    /// Uses the stack in one slot of the inventory, perhaps on a block. Gives what the mod says, if any has a use for it.
    pub fn use_item(
        &mut self,
        actor: IdentityId,
        slot: usize,
        position: Option<Position>,
        face: Option<Face>,
    ) -> Result<Option<String>> {
        Ok(self.world.use_item(actor, slot, self.target(position, face))?.map(|used| used.text))
    }

    /// Runs one of the mods' commands, and gives its answer. `position` is what the player points at.
    pub fn run_command(
        &mut self,
        actor: IdentityId,
        command: String,
        words: Option<Vec<String>>,
        position: Option<Position>,
    ) -> Result<String> {
        let words: Vec<_> = words.iter().flatten().map(String::as_str).collect();
        let (command, target) = (self.content.catalog.parse_command(&command)?, self.target(position, None));
        Ok(self.world.run_command(actor, command, &words, target)?)
    }

    /// Sends one of the game's events to the mods.
    pub fn emit(
        &mut self,
        event_id: String,
        data: Option<Data>,
        actor: Option<IdentityId>,
    ) -> Result<Vec<EventAnswer>> {
        Ok(self.world.emit(&event_id, &data.unwrap_or_default(), actor)?.into_iter().map(Into::into).collect())
    }

    /// What a mod has stored.
    pub fn storage(&self, mod_id: String) -> BTreeMap<String, Value> {
        self.world.state().storage(&mod_id).map(|(key, value)| (key.into(), value.clone())).collect()
    }

    /// Switches a mod's code off, or on again after that or a quarantine.
    pub fn set_mod_enabled(&mut self, mod_id: String, is_enabled: bool) -> Result<()> {
        Ok(self.world.set_mod_enabled(&mod_id, is_enabled)?)
    }

    /// How each mod's code has behaved.
    pub fn stats(&self) -> BTreeMap<String, ModStats> {
        ModStats::all(self.world.runtime())
    }

    /// Reads the mods' files again, and goes on with what they now hold. If that fails, the old mods go on running.
    /// Afterwards, ask for the `catalog` again.
    pub fn reload_mods(&mut self) -> Result<SaveReport> {
        let (runtime, content) = self.loader.load()?;
        let report = self.world.swap(runtime)?;
        content.inherit_language(&self.content);
        self.content = content;
        Ok(report.into())
    }

    /// Writes the world to a new file, which it then holds. It never overwrites one.
    pub fn save_as(&mut self, path: PathBuf) -> Result<()> {
        Ok(self.world.save_as(path)?)
    }

    /// Writes what has changed to the world's file. A crash leaves the file as it was last saved.
    pub fn save(&mut self) -> Result<()> {
        Ok(self.world.save()?)
    }

    /// What was found when the world was opened.
    pub fn report(&self) -> SaveReport {
        self.report.clone()
    }

    /// The integer of each id of a registry, such as `block`, in this save. They stay as they are when mods change.
    pub fn integers(&self, kind: String) -> Result<BTreeMap<String, u32>> {
        Ok(session::by_id(self.world.tables().table(&kind)?, |integer| integer.0))
    }

    /// The message that starts a handshake. Each peer sends its own, and accepts the other's.
    pub fn hello(&self) -> Result<Bytes> {
        session::hello(&self.content, self.world.tables())
    }

    /// Starts to offer the mods to one client that may lack them.
    pub fn upload(&self) -> Result<Upload> {
        Upload::new(&self.content, self.world.tables())
    }

    /// Checks a peer's `hello`, which may come from anybody.
    pub fn accept(&self, hello: Bytes) -> Result<Session> {
        Session::new(&self.content, self.world.tables(), &hello)
    }
}
