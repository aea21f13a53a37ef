//! What is known about each loaded mod.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::data::Value;
use super::mod_digest::ModDigest;
use super::permission::Permission;
use super::public_key::PublicKey;
use super::side::Side;

/// A loaded mod, game or data pack.
#[derive(Debug, Clone)]
pub struct ModInfo {
    pub(crate) id: Arc<str>,
    pub(crate) version: String,
    pub(crate) name: Option<String>,
    pub(crate) description: Option<String>,
    pub(crate) renamed_from: Vec<Arc<str>>,
    pub(crate) side: Side,
    pub(crate) has_code: bool,
    pub(crate) is_data_pack: bool,
    pub(crate) is_factory_data: bool,
    pub(crate) permissions: BTreeSet<Permission>,
    pub(crate) settings: BTreeMap<String, Value>,
    pub(crate) credits: Credits,
    pub(crate) digest: Option<ModDigest>,
    pub(crate) signer: Option<PublicKey>,
}

/// What a menu of mods shows besides the name.
#[derive(Debug, Clone, Default)]
pub(crate) struct Credits {
    pub authors: Vec<String>,
    pub license: Option<String>,
    pub homepage: Option<String>,
    pub icon: Option<String>,
}

impl ModInfo {
    /// Its id, which is also its prefix.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its semantic version. A data pack has none, and gives `0.0.0`.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// What players call it, if it says.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// What it is for, if it says.
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }

    /// Who it says has made it.
    pub fn authors(&self) -> &[String] {
        &self.credits.authors
    }

    /// Its licence, such as `MIT`, if it says.
    pub fn license(&self) -> Option<&str> {
        self.credits.license.as_deref()
    }

    /// Its page on the web, if it has one. That always starts with `http://` or `https://`.
    pub fn homepage(&self) -> Option<&str> {
        self.credits.homepage.as_deref()
    }

    /// The digest of its files. It is `None` in [`list_mods`](crate::Loader::list_mods), which reads only manifests, and for
    /// a folder whose files cannot all be read within the limits of a package.
    pub fn digest(&self) -> Option<ModDigest> {
        self.digest
    }

    /// Which of the keys that the loader was given has signed it, if any.
    pub fn signer(&self) -> Option<&PublicKey> {
        self.signer.as_ref()
    }

    /// The ids that it used to have.
    pub fn renamed_from(&self) -> impl Iterator<Item = &str> {
        self.renamed_from.iter().map(AsRef::as_ref)
    }

    /// Its present id, and then those that it used to have.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        [self.id()].into_iter().chain(self.renamed_from())
    }

    /// Where it runs.
    pub fn side(&self) -> Side {
        self.side
    }

    /// Whether it has a WebAssembly component.
    pub fn has_code(&self) -> bool {
        self.has_code
    }

    /// Whether it is a Minecraft data pack.
    pub fn is_data_pack(&self) -> bool {
        self.is_data_pack
    }

    /// Whether it is a factory game in FactorioLab's format.
    pub fn is_factory_data(&self) -> bool {
        self.is_factory_data
    }

    /// Whether it asked for `permission` and the game did not refuse.
    pub fn may(&self, permission: Permission) -> bool {
        self.permissions.contains(&permission)
    }

    /// Its settings, with the game's overrides, sorted by name.
    pub fn settings(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.settings.iter().map(|(name, value)| (name.as_str(), value))
    }
}
