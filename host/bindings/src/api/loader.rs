//! Saying what to load, and loading it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use craftbox::{Data, FunctionCall, Limits, Lock, ModStore, Package, PublicKey, Value};

use super::choices::{OnMissing, Permission, Side};
use super::records::{ModInfo, SaveReport};
use super::{Bytes, Catalog, Download, Runtime, World};
use crate::content::Content;
use crate::error::{Error, Result};
use crate::plain::Code;

const BASE_GAME: &[u8] = include_bytes!("../../../cli/embedded/base.zip");

type Step = Arc<dyn Fn(craftbox::Loader) -> craftbox::Loader + Send + Sync>;
type Function = Arc<dyn Fn(&FunctionCall<'_>) -> std::result::Result<Data, String> + Send + Sync>;

/// Says what to load, and how. It can load any number of times, and reads the files anew each time.
#[derive(Clone)]
pub struct Loader {
    game: Package,
    /// The game can still be replaced, so the library's loader is made only when it is needed.
    steps: Vec<Step>,
    pub(crate) functions: Vec<(String, Function)>,
}

impl Loader {
    pub(crate) fn new(game: Option<&Path>) -> Self {
        let game = game.map_or_else(|| Package::from_zip("base", BASE_GAME), Package::from);
        Self { game, steps: Vec::new(), functions: Vec::new() }
    }

    fn then(&mut self, step: impl Fn(craftbox::Loader) -> craftbox::Loader + Send + Sync + 'static) {
        self.steps.push(Arc::new(step));
    }

    fn without_functions(&self) -> craftbox::Loader {
        self.steps.iter().fold(craftbox::Loader::new(self.game.clone()), |loader, step| step(loader))
    }

    pub(super) fn load(&self) -> Result<(craftbox::Runtime, Arc<Content>)> {
        let mut loader = self.without_functions();
        for (id, function) in self.functions.iter().cloned() {
            loader = loader.function(&id, move |call| function(call));
        }
        let runtime = loader.load()?;
        let content = Content::new(runtime.catalog(), self.without_functions());
        Ok((runtime, content))
    }

    /// One with this one's functions, and all else as in `inner`.
    pub(super) fn replaced_by(&self, inner: craftbox::Loader) -> Self {
        Self { steps: vec![Arc::new(move |_| inner.clone())], ..self.clone() }
    }

    fn add(&mut self, package: Package, is_game: Option<bool>) {
        match is_game {
            Some(true) => self.game = package,
            _ => self.then(move |loader| loader.mods(package.clone())),
        }
    }

    /// Adds a mod, a data pack, or a folder or zip of those.
    pub fn add_mods(&mut self, path: PathBuf) {
        self.add(path.into(), None);
    }

    /// Adds a zip from memory, as mods or in place of the game. `name` stands in for its file name.
    pub fn add_zip(&mut self, name: String, zip: Bytes, is_game: Option<bool>) {
        self.add(Package::from_zip(&name, zip), is_game);
    }

    /// Adds text files from memory, by their paths, as mods or in place of the game. `name` stands in for their folder.
    pub fn add_files(&mut self, name: String, files: BTreeMap<String, String>, is_game: Option<bool>) {
        self.add(Package::from_files(&name, files), is_game);
    }

    /// Loads the mod at `path` in place of the one that has the same id.
    pub fn swap(&mut self, mod_id: String, path: PathBuf) {
        self.then(move |loader| loader.swap(&mod_id, &path));
    }

    /// Keeps compiled mods in a folder, so that later loads are quick. What is in it runs as native code, so keep it private.
    pub fn set_cache(&mut self, folder: PathBuf) {
        self.then(move |loader| loader.cache(&folder));
    }

    /// Leaves out the mods of the other side.
    pub fn set_side(&mut self, side: Side) {
        self.then(move |loader| loader.side(side.into()));
    }

    /// Overrides one of a mod's settings, with a value of the same type as its default.
    pub fn set_setting(&mut self, mod_id: String, name: String, value: Value) {
        self.then(move |loader| loader.setting(&mod_id, &name, value.clone()));
    }

    /// Sets limits such as `fuel_per_call`, for all mods or for one. Those that are not named have their defaults.
    pub fn set_limits(&mut self, limits: BTreeMap<String, u64>, mod_id: Option<String>) -> Result<()> {
        let limits: Limits = serde_json::from_value(limits.into_iter().collect())
            .map_err(|error| Error::new(Code::BadArgument, error))?;
        self.then(move |loader| match &mod_id {
            Some(mod_id) => loader.limits_for(mod_id, limits.clone()),
            None => loader.limits(limits.clone()),
        });
        Ok(())
    }

    /// Grants or refuses a permission, to all mods or to one. By default a mod gets what it asks for, except `act`.
    pub fn permit(&mut self, permission: Permission, is_granted: bool, mod_id: Option<String>) {
        self.then(move |loader| match &mod_id {
            Some(mod_id) => loader.permit(mod_id, permission.into(), is_granted),
            None if is_granted => loader.grant(permission.into()),
            None => loader.refuse(permission.into()),
        });
    }

    /// Loads only the mods that are signed with this key, or with another trusted one. `key` is the text of a `.pub` file.
    pub fn trust(&mut self, key: String) -> Result<()> {
        let key: PublicKey = key.parse()?;
        self.then(move |loader| loader.trust(key.clone()));
        Ok(())
    }

    /// Grants a permission to the mods that ask for it and are signed with this key.
    pub fn grant_to_key(&mut self, key: String, permission: Permission) -> Result<()> {
        let key: PublicKey = key.parse()?;
        self.then(move |loader| loader.grant_to_key(key.clone(), permission.into()));
        Ok(())
    }

    /// Has loads fail if the mods or their settings differ in any way from a lock file, which has this text.
    pub fn set_lock(&mut self, text: String) -> Result<()> {
        let lock: Lock = text.parse()?;
        self.then(move |loader| loader.locked(lock.clone()));
        Ok(())
    }

    /// Reads the `hello` of a server's upload, and finds out which of its mods are lacking here and in the folder `store`.
    pub fn join(&self, store: PathBuf, hello: Bytes) -> Result<Download> {
        Ok(Download::new(self.clone(), self.without_functions().join(&hello, &ModStore::in_folder(store))?))
    }

    /// Goes on without the mods that fail to load. Their errors are then among the catalog's diagnostics.
    pub fn skip_failed_mods(&mut self) {
        self.then(craftbox::Loader::skip_failed_mods);
    }

    /// Also reads the recipe types of Create, Farmer's Delight and Mekanism in data packs.
    pub fn read_modded_recipes(&mut self) {
        self.then(craftbox::Loader::modded_recipes);
    }

    /// The game and the mods, for a menu. Only their manifests are read.
    pub fn list_mods(&self) -> Result<Vec<ModInfo>> {
        Ok(self.without_functions().list_mods()?.iter().map(Into::into).collect())
    }

    /// Loads for level 1: what the mods define, and the matcher.
    pub fn load_catalog(&self) -> Result<Catalog> {
        Ok(Catalog { content: self.load()?.1 })
    }

    /// Loads for level 2: machines that run on the game's own slots. All chances follow from `seed`.
    pub fn load_runtime(&self, seed: Option<u64>) -> Result<Runtime> {
        let (runtime, content) = self.load()?;
        Runtime::new(runtime, content, seed.unwrap_or(0))
    }

    /// Loads for level 3, with an empty world. All chances follow from `seed`.
    pub fn load_world(&self, seed: Option<u64>) -> Result<World> {
        let (runtime, content) = self.load()?;
        let world = craftbox::World::new(runtime, seed.unwrap_or(0));
        Ok(World::new(world, content, self.clone(), SaveReport::default()))
    }

    /// Loads for level 3, with a saved world, which holds its file until it is freed. What is missing is kept by default.
    pub fn open_world(&self, path: PathBuf, on_missing: Option<OnMissing>) -> Result<World> {
        let (runtime, content) = self.load()?;
        let opened = craftbox::World::open(runtime, path, on_missing.unwrap_or(OnMissing::Keep).into())?;
        let backup = opened.backup.map(|path| path.to_string_lossy().into());
        let report = SaveReport { backup, ..opened.report.into() };
        Ok(World::new(opened.world, content, self.clone(), report))
    }
}
