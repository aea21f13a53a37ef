//! Level 2: identities, mods, saves and peers.

use std::collections::BTreeMap;
use std::sync::Arc;

use craftbox::{Context, Data, IdentityId, Lock, ModInfo, SaveTables, State, Value};
use foldhash::HashMap;

use super::choices::IdentityKind;
use super::records::{EventAnswer, Identity, ModStats, Restored, SaveReport};
use super::{Bytes, Catalog, Session, Upload, session};
use crate::content::Content;
use crate::error::Result;
use crate::plain::{Slot, TickEvent};
use crate::runtime_save::{Saved, unreadable};
use crate::site::Site;
use crate::ticking::Ticking;
use crate::vetoes::Vetoes;

/// Running mods and their machines, for a game that has a world of its own and keeps the slots itself.
pub struct Runtime {
    pub(crate) runtime: craftbox::Runtime,
    pub(crate) state: State,
    pub(crate) content: Arc<Content>,
    pub(crate) sites: HashMap<u64, Site>,
    /// The events of a tick that ended in an error.
    pub(crate) unreported: Vec<TickEvent>,
    pub(crate) ticking: Ticking,
    pub(super) vetoes: Vetoes,
    tables: SaveTables,
    pub(super) versions: BTreeMap<String, String>,
}

/// A client-only mod has no part in a save.
fn saved_versions<'a>(mods: impl IntoIterator<Item = &'a ModInfo>) -> BTreeMap<String, String> {
    let saved = mods.into_iter().filter(|info| info.side() != craftbox::Side::Client);
    saved.map(|info| (info.id().into(), info.version().into())).collect()
}

impl Runtime {
    pub(super) fn new(mut runtime: craftbox::Runtime, content: Arc<Content>, seed: u64) -> Result<Self> {
        let (mut state, tables, versions) =
            (State::new(seed), SaveTables::new(&content.catalog), saved_versions(content.catalog.mods()));
        runtime.reconcile(&mut state)?;
        let (sites, unreported, ticking, vetoes) = Default::default();
        Ok(Self { runtime, state, content, sites, unreported, ticking, vetoes, tables, versions })
    }

    /// A new handle to what the mods have defined.
    pub fn catalog(&self) -> Catalog {
        Catalog { content: self.content.clone() }
    }

    /// How many ticks have passed.
    pub fn current_tick(&self) -> u64 {
        self.state.current_tick()
    }

    /// Adds a player or an agent, and gives its id: `id`, or else a new one.
    pub fn add_identity(
        &mut self,
        name: String,
        kind: Option<IdentityKind>,
        id: Option<IdentityId>,
    ) -> Result<IdentityId> {
        Ok(self.state.add_identity(kind.unwrap_or(IdentityKind::Player).into(), &name, id)?)
    }

    /// All players and agents.
    pub fn identities(&self) -> Vec<Identity> {
        self.state.identities().map(Into::into).collect()
    }

    /// Puts an identity in a faction, or in none.
    pub fn set_faction(&mut self, identity: IdentityId, faction: Option<String>) -> Result<()> {
        Ok(self.state.set_faction(identity, faction.as_deref())?)
    }

    /// Lets an identity make a closed recipe, or takes that back.
    pub fn set_unlocked(&mut self, identity: IdentityId, recipe: String, is_unlocked: bool) -> Result<()> {
        Ok(self.state.set_unlocked(identity, self.content.catalog.parse_recipe(&recipe)?, is_unlocked)?)
    }

    /// An inventory with all of `stack` added. The game allows `capacity` filled slots, and a mod may allow more or refuse.
    pub fn pick_up(
        &mut self,
        actor: IdentityId,
        inventory: Vec<Slot>,
        capacity: usize,
        stack: Slot,
    ) -> Result<Vec<Slot>> {
        let mut stacks = self.content.stacks(&inventory)?;
        if let Some(stack) = self.content.stack(stack)? {
            self.runtime.pick_up(&self.state, &mut stacks, capacity, &stack, &Context::new().by(actor))?;
        }
        Ok(self.content.slots(&stacks))
    }

    /// Sends one of the game's events to the mods.
    pub fn emit(
        &mut self,
        event_id: String,
        data: Option<Data>,
        actor: Option<IdentityId>,
    ) -> Result<Vec<EventAnswer>> {
        let answers =
            self.runtime.emit(&mut self.state, &event_id, &data.unwrap_or_default(), &Context::new().by(actor))?;
        Ok(answers.into_iter().map(Into::into).collect())
    }

    /// What a mod has stored.
    pub fn storage(&self, mod_id: String) -> BTreeMap<String, Value> {
        self.state.storage(&mod_id).map(|(key, value)| (key.into(), value.clone())).collect()
    }

    /// Switches a mod's code off, or on again after that or a quarantine.
    pub fn set_mod_enabled(&mut self, mod_id: String, is_enabled: bool) -> Result<()> {
        if !is_enabled {
            return Ok(self.runtime.disable(&mod_id)?);
        }
        self.runtime.enable(&mod_id)?;
        self.runtime.tell_missed_news(&mut self.state);
        Ok(())
    }

    /// How each mod's code has behaved.
    pub fn stats(&self) -> BTreeMap<String, ModStats> {
        ModStats::all(&self.runtime)
    }

    /// The integer of each id of a registry, such as `block`, in this save. They stay as they are when mods change.
    pub fn integers(&self, kind: String) -> Result<BTreeMap<String, u32>> {
        Ok(session::by_id(self.tables.table(&kind)?, |integer| integer.0))
    }

    /// The message that starts a handshake. Each peer sends its own, and accepts the other's.
    pub fn hello(&self) -> Result<Bytes> {
        session::hello(&self.content, &self.tables)
    }

    /// Starts to offer the mods to one client that may lack them.
    pub fn upload(&self) -> Result<Upload> {
        Upload::new(&self.content, &self.tables)
    }

    /// Checks a peer's `hello`, which may come from anybody.
    pub fn accept(&self, hello: Bytes) -> Result<Session> {
        Session::new(&self.content, &self.tables, &hello)
    }

    /// All that lasts, for the game's own save. It includes the game's slots: each machine's by its key, and others by name.
    pub fn save(
        &self,
        machines: Option<BTreeMap<u64, Vec<Slot>>>,
        others: Option<BTreeMap<String, Vec<Slot>>>,
    ) -> Result<Bytes> {
        let mut saved = Saved {
            versions: self.versions.clone(),
            lock: Lock::new(&self.content.catalog).to_string(),
            tables: self.tables.clone(),
            state: self.state.clone(),
            sites: self.sites.clone().into_iter().collect(),
            machines: BTreeMap::new(),
            others: BTreeMap::new(),
        };
        for (key, slots) in machines.into_iter().flatten() {
            self.site_for(key, &slots)?;
            saved.machines.insert(key, self.content.stored_slots(&slots)?);
        }
        for (name, slots) in others.into_iter().flatten() {
            saved.others.insert(name, self.content.stored_slots(&slots)?);
        }
        saved.to_bytes()
    }

    /// Goes on from what `save` gave, whichever mods that was made with. If it fails, nothing has changed.
    pub fn restore(&mut self, save: Bytes) -> Result<Restored> {
        let Saved { mut versions, lock, mut tables, mut state, mut sites, mut machines, mut others } =
            Saved::from_bytes(&save)?;
        let (content, catalog) = (&self.content, &self.content.catalog);
        let changes = tables.reconcile(catalog).map_err(unreadable)?;
        let migrations = self.runtime.reconcile(&mut state)?;
        let stacks = machines.values_mut().chain(others.values_mut()).flatten().flatten();
        self.runtime.migrate_items(&mut state, &versions, stacks.map(|stack| (&stack.item, &mut stack.data)))?;

        let is_loaded = |id: &str| catalog.mods().iter().any(|info| info.ids().any(|known| known == id));
        versions.retain(|id, _| !is_loaded(id));
        let lock = lock.parse::<Lock>().ok();
        let changed = lock.iter().flat_map(|lock| lock.changed_without_new_version(catalog));
        let report = SaveReport {
            changes: changes.iter().map(Into::into).collect(),
            missing_mods: versions.clone(),
            changed_mods: saved_versions(changed),
            migrated_mods: migrations.into_iter().map(|migration| migration.mod_id).collect(),
            backup: None,
        };
        versions.extend(saved_versions(catalog.mods()));

        let others = others.into_iter().map(|(name, named)| (name, content.slots(&content.resolved(&named)))).collect();
        let mut restored = Restored { machines: BTreeMap::new(), spilled: BTreeMap::new(), others, report };
        for (&key, site) in &mut sites {
            let mut stacks = machines.remove(&key).map(|named| content.resolved(&named));
            let kind = state.machine(&key.into()).map(|machine| machine.machine_id());
            let spilled = kind.map(|kind| site.refit(catalog, kind, stacks.as_mut())).unwrap_or_default();
            restored.spilled.extend((!spilled.is_empty()).then(|| (key, content.loose(spilled))));
            restored.machines.extend(stacks.map(|stacks| (key, content.slots(&stacks))));
        }
        (self.versions, self.tables, self.state, self.sites) = (versions, tables, state, sites.into_iter().collect());
        self.unreported.clear();
        Ok(restored)
    }
}
