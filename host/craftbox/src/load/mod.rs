//! From packages to a catalog and a runtime.

mod assets;
mod attempt;
mod candidate;
#[cfg_attr(not(feature = "runtime"), path = "no_code.rs")]
mod code;
mod content_files;
mod contents;
mod finding;
mod order;
mod settings;
mod sharing;
mod unread;
mod vouching;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use assets::Assets;
pub use sharing::store::ModStore;
pub use sharing::{Download, Joining};

use crate::catalog::Catalog;
use crate::source::definitions::Definitions;
use crate::source::package::{Keys, Package};
use crate::sync::lock::Lock;
use crate::value::{Diagnostic, Limits, ModInfo, Permission, PublicKey, Report, Side, Value};

const CANCELLED: &str = "cancelled";

/// The game's choices for one mod.
#[derive(Clone, Default)]
struct ModOptions {
    limits: Option<Limits>,
    settings: BTreeMap<String, Value>,
    permissions: BTreeMap<Permission, bool>,
    replacement: Option<Package>,
    component: Option<Arc<[u8]>>,
}

impl ModOptions {
    fn is_swapped(&self) -> bool {
        self.replacement.is_some() || self.component.is_some()
    }
}

/// Says what to load, and how.
///
/// ```
/// use craftbox::{Loader, Package};
///
/// let gems = Package::from_files("gems", [
///     ("mod.toml", "[mod]\nid = 'gems'\nversion = '1.0.0'"),
///     ("content.toml", "[items.ruby]"),
/// ]);
/// let catalog = Loader::new(Package::empty("base", "1.0.0")).mods(gems).load_catalog()?;
/// assert!(catalog.item_id("gems:ruby").is_some());
/// # Ok::<(), craftbox::LoadError>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Loader {
    game: Package,
    definitions: Vec<Definitions>,
    mods: Vec<Package>,
    side: Side,
    limits: Limits,
    mod_options: BTreeMap<String, ModOptions>,
    refused: BTreeSet<Permission>,
    /// Every key that is named below.
    keys: Keys,
    trusted: Vec<PublicKey>,
    granted_to_keys: Vec<(PublicKey, Permission)>,
    lock: Option<Lock>,
    cancel: Option<Arc<AtomicBool>>,
    skips_failed_mods: bool,
    reads_modded_recipes: bool,
    #[cfg(feature = "runtime")]
    code: code::Options,
}

impl Loader {
    /// Starts with the game: a mod or data pack that loads first, and whose prefix is reserved.
    pub fn new(game: impl Into<Package>) -> Self {
        Self {
            game: game.into(),
            definitions: Vec::new(),
            mods: Vec::new(),
            side: Side::Both,
            limits: Limits::default(),
            mod_options: BTreeMap::new(),
            refused: BTreeSet::from([Permission::Act]),
            keys: Keys::default(),
            trusted: Vec::new(),
            granted_to_keys: Vec::new(),
            lock: None,
            cancel: None,
            skips_failed_mods: false,
            reads_modded_recipes: false,
            #[cfg(feature = "runtime")]
            code: code::Options::default(),
        }
    }

    /// Adds to the game's own content.
    pub fn define(mut self, definitions: Definitions) -> Self {
        self.definitions.push(definitions);
        self
    }

    /// Adds a mod, a data pack, or a folder of those. A data pack overrides those added earlier.
    pub fn mods(mut self, package: impl Into<Package>) -> Self {
        self.mods.push(package.into());
        self
    }

    /// Loads `package` in place of the mod `mod_id`, wherever that is found. It must have that id.
    pub fn swap(mut self, mod_id: &str, package: impl Into<Package>) -> Self {
        self.options(mod_id).replacement = Some(package.into());
        self
    }

    /// Runs `component` in place of the code of the mod `mod_id`, whose other files stay.
    pub fn swap_component(mut self, mod_id: &str, component: Vec<u8>) -> Self {
        self.options(mod_id).component = Some(component.into());
        self
    }

    /// The game and the mods that the packages hold, for a menu of mods. Only their manifests are read: no guest runs,
    /// and neither dependencies nor the load order are looked at.
    pub fn list_mods(&self) -> Result<Vec<ModInfo>, LoadError> {
        let mut report = Report::default();
        let found = finding::find(self, &mut report).filter(|_| report.errors_from(0).next().is_none());
        let found = found.ok_or(LoadError::of(report))?;
        Ok(found.into_iter().map(|candidate| candidate.manifest.info).collect())
    }

    /// Leaves out the mods of the other side. By default all load.
    pub fn side(self, side: Side) -> Self {
        Self { side, ..self }
    }

    /// Sets the limits of every mod that has none of its own.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Sets the limits of one mod.
    pub fn limits_for(mut self, mod_id: &str, limits: Limits) -> Self {
        self.options(mod_id).limits = Some(limits);
        self
    }

    /// Overrides one of a mod's settings, with a value of the same type as its default.
    pub fn setting(mut self, mod_id: &str, name: &str, value: impl Into<Value>) -> Self {
        self.options(mod_id).settings.insert(name.into(), value.into());
        self
    }

    /// Refuses `permission` to every mod. By default a mod gets what its manifest asks for, except
    /// [`Permission::Act`].
    pub fn refuse(mut self, permission: Permission) -> Self {
        self.refused.insert(permission);
        self
    }

    /// Grants `permission` to every mod that asks for it.
    pub fn grant(mut self, permission: Permission) -> Self {
        self.refused.remove(&permission);
        self
    }

    /// Decides on `permission` for one mod, whatever holds for the others. It still has to ask.
    pub fn permit(mut self, mod_id: &str, permission: Permission, is_granted: bool) -> Self {
        self.options(mod_id).permissions.insert(permission, is_granted);
        self
    }

    /// Loads only the mods that are signed with this key, or with another trusted one. The game needs no signature.
    ///
    /// A signature is the file `NAME.zip.minisig` beside `NAME.zip`, as `craftbox sign` or minisign makes it. The zip is read
    /// once, into memory, so what is verified is what loads.
    pub fn trust(mut self, key: PublicKey) -> Self {
        self.keys.known.push(key.clone());
        self.trusted.push(key);
        self
    }

    /// Grants `permission` to the mods that ask for it and are signed with this key, even if it is [refused](Self::refuse)
    /// to the others. This alone does not keep unsigned mods from loading.
    pub fn grant_to_key(mut self, key: PublicKey, permission: Permission) -> Self {
        self.keys.known.push(key.clone());
        self.granted_to_keys.push((key, permission));
        self
    }

    /// Fails, before any guest runs, if the mods or their settings differ in any way from `lock`. No mod is then
    /// [skipped](Self::skip_failed_mods).
    ///
    /// The mods' files are copied into memory first, so what is compared is what loads.
    pub fn locked(self, lock: Lock) -> Self {
        Self { lock: Some(lock), ..self }
    }

    /// Gives up a load soon after any thread has set `flag`. Its error then [says so](LoadError::is_cancelled).
    ///
    /// A guest that is being compiled is finished in the background, and one that is in its `init` is waited for.
    pub fn cancel_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Goes on without the mods that fail, and those that require them. Their errors are then in
    /// [`Catalog::diagnostics`]. By default a mod that fails stops the load, and the game always does.
    ///
    /// A data pack does not fail for a file that cannot be read, with or without this.
    pub fn skip_failed_mods(self) -> Self {
        Self { skips_failed_mods: true, ..self }
    }

    /// Also reads the recipe types of Create, Farmer's Delight and Mekanism in data packs, and defines the machines
    /// that make them. The game gains the measured kinds that they need: `fluid`, `chemical` and `energy`.
    pub fn modded_recipes(self) -> Self {
        Self { reads_modded_recipes: true, ..self }
    }

    /// Loads for level 1. Guests run their `init`, and are then dropped.
    pub fn load_catalog(&self) -> Result<Catalog, LoadError> {
        Ok(self.run()?.catalog)
    }

    fn run(&self) -> Result<attempt::Loaded, LoadError> {
        // Parsers recurse, too.
        #[cfg(feature = "runtime")]
        return crate::runtime::sandbox::with_stack(self.limits.stack_bytes, || attempt::load(self));
        #[cfg(not(feature = "runtime"))]
        attempt::load(self)
    }

    /// If so, it says that in `report`.
    fn is_cancelled(&self, report: &mut Report) -> bool {
        let is_cancelled = self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed));
        if is_cancelled {
            report.current = None;
            report.error(CANCELLED, "the load was cancelled");
        }
        is_cancelled
    }

    fn options(&mut self, mod_id: &str) -> &mut ModOptions {
        self.mod_options.entry(mod_id.into()).or_default()
    }

    fn runs(&self, side: Side) -> bool {
        self.side == Side::Both || side == Side::Both || side == self.side
    }

    fn granted(&self, asked: &ModInfo) -> ModInfo {
        let own = self.mod_options.get(asked.id()).map(|options| &options.permissions);
        let mut granted = asked.clone();
        granted.permissions.retain(|permission| {
            let is_for_signer = |(key, given): &(_, _)| Some(key) == asked.signer() && given == permission;
            let by_default = !self.refused.contains(permission) || self.granted_to_keys.iter().any(is_for_signer);
            own.and_then(|own| own.get(permission).copied()).unwrap_or(by_default)
        });
        granted
    }
}

#[cfg(feature = "runtime")]
impl Loader {
    /// Keeps compiled guests in `folder`, so that later loads are quick.
    ///
    /// What is in there runs as native code. The folder is made private, and on Unix it goes unused
    /// if other users can write to it. Several processes may share it.
    pub fn cache(mut self, folder: impl Into<std::path::PathBuf>) -> Self {
        self.code.cache = Some(folder.into());
        self
    }

    /// Starts a new instance of a guest for every call. This is slow, and is for tests: it shows up
    /// state that a guest wrongly keeps in its own memory.
    pub fn fresh_instances(mut self) -> Self {
        self.code.fresh_instances = true;
        self
    }

    /// Calls `progress` with how many guests are compiled, and of how many, from any thread.
    pub fn on_progress(mut self, progress: impl Fn(usize, usize) + Send + Sync + 'static) -> Self {
        self.code.progress = Some(Arc::new(progress));
        self
    }

    /// Declares a function that guests can call. A bare name takes the game's prefix.
    ///
    /// It may be called while a craft is only being planned, and a guest pays the same fuel however
    /// long it takes: make it a quick question, and not an action.
    pub fn function(
        mut self,
        id: &str,
        function: impl Fn(&crate::runtime::sandbox::FunctionCall<'_>) -> Result<crate::value::Data, String>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        self.code.functions.insert(id.into(), Arc::new(function));
        self
    }

    /// Loads for level 2. Warnings are in the catalog's [`diagnostics`](Catalog::diagnostics).
    pub fn load(&self) -> Result<crate::runtime::Runtime, LoadError> {
        let attempt::Loaded { catalog, mut guests, hook_order } = self.run()?;
        guests.iter_mut().flatten().for_each(|(guest, definitions)| guest.keep_former_ids(&catalog, definitions));
        Ok(crate::runtime::Runtime::new(catalog, guests, &hook_order))
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader").field("game", &self.game).field("mods", &self.mods).finish_non_exhaustive()
    }
}

/// A load that failed, with every problem that it found.
#[derive(Debug, Clone)]
pub struct LoadError {
    diagnostics: Vec<Diagnostic>,
    load_order: Vec<String>,
}

impl LoadError {
    /// For a load that has not got as far as ordering the mods.
    fn of(report: Report) -> Self {
        Self { diagnostics: report.diagnostics, load_order: Vec::new() }
    }

    /// Whether the game [cancelled](Loader::cancel_on) the load.
    pub fn is_cancelled(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.code() == CANCELLED)
    }

    /// The errors, of which there is at least one, with the warnings and notes.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The ids of the game and the mods, in the order in which they were tried.
    pub fn load_order(&self) -> &[String] {
        &self.load_order
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the mods did not load:")?;
        self.diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.fails_its_mod())
            .try_for_each(|error| write!(f, "\n  {error}"))
    }
}

impl std::error::Error for LoadError {}
