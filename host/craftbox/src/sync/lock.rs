//! A record of exactly which mods were loaded, and how.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::catalog::Catalog;
use crate::value::{Format, ModDigest, ModInfo, ParseError, Side, Value, excerpt, printable, quoted};

const FORMAT: u32 = 1;
const MAX_BYTES: usize = 16 << 20;

/// The ids, versions, digests and settings of the game and its mods. As text it is a lock file, in TOML.
///
/// ```
/// use craftbox::{Loader, Lock, Package};
///
/// let gems = |content| Package::from_files("gems", [
///     ("mod.toml", "[mod]\nid = 'gems'\nversion = '1.0.0'"),
///     ("content.toml", content),
/// ]);
/// let game = Loader::new(Package::empty("base", "1.0.0"));
/// let file = Lock::new(&game.clone().mods(gems("[items.ruby]")).load_catalog()?).to_string();
///
/// let error = game.mods(gems("[items.jade]")).locked(file.parse()?).load_catalog().unwrap_err();
/// assert!(error.to_string().contains("the files of `gems` 1.0.0 are not the locked ones"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Lock(Vec<LockedMod>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LockedMod {
    id: String,
    version: String,
    #[serde(default, skip_serializing_if = "is_default")]
    side: Side,
    /// Later ones override earlier ones, so their order counts.
    #[serde(default, skip_serializing_if = "is_default")]
    data_pack: bool,
    digest: Option<ModDigest>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub settings: BTreeMap<String, Value>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LockFile {
    format: Format<FORMAT>,
    mods: Vec<LockedMod>,
}

/// A newer file may have keys that this release would stumble over first.
#[derive(Deserialize)]
struct AnyLockFile {
    format: u32,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl LockedMod {
    pub fn new(info: &ModInfo) -> Self {
        Self {
            id: info.id().into(),
            version: info.version().into(),
            side: info.side(),
            data_pack: info.is_data_pack(),
            digest: info.digest(),
            settings: info.settings.clone(),
        }
    }

    fn label(&self) -> String {
        let version = if self.data_pack { String::new() } else { format!(" {}", excerpt(&self.version, 100)) };
        format!("{}{version}", quoted(&self.id))
    }

    fn differences(&self, locked: &Self) -> Vec<String> {
        let id = quoted(&self.id);
        if self.version != locked.version {
            return vec![format!("{id} is {}, and {} is locked", self.version, excerpt(&locked.version, 100))];
        }
        let mut found = Vec::from_iter(match (self.digest, locked.digest) {
            (Some(here), Some(there)) if here == there => None,
            (Some(here), Some(there)) => Some(format!(
                "the files of {} are not the locked ones: their digest is {here:.16}, and not {there:.16}",
                self.label()
            )),
            (None, _) => {
                Some(format!("the files of {id} cannot all be read, so they cannot be compared with the lock"))
            }
            (_, None) => Some(format!("the lock has no digest for {id}")),
        });
        let shown = |value: Option<&Value>| {
            value.map_or("absent".into(), |value| excerpt(&serde_json::json!(value).to_string(), 100))
        };
        for name in BTreeSet::from_iter(self.settings.keys().chain(locked.settings.keys())) {
            let (here, there) = (self.settings.get(name), locked.settings.get(name));
            if here != there {
                found.push(format!(
                    "the setting {} of {id} is {}, and is locked as {}",
                    quoted(name),
                    shown(here),
                    shown(there)
                ));
            }
        }
        found
    }
}

impl Lock {
    /// Records what has loaded into a catalog. What the game [defines](crate::Loader::define) in Rust is in no digest.
    pub fn new(catalog: &Catalog) -> Self {
        Self(catalog.mods().iter().map(LockedMod::new).collect())
    }

    /// Each mod's id, version and digest, in load order.
    pub fn mods(&self) -> impl Iterator<Item = (&str, &str, Option<ModDigest>)> {
        self.0.iter().map(|each| (each.id.as_str(), each.version.as_str(), each.digest))
    }

    /// The mods of a catalog that have other files than were recorded, under the same version.
    pub fn changed_without_new_version<'c>(&self, catalog: &'c Catalog) -> Vec<&'c ModInfo> {
        let recorded: BTreeMap<_, _> = self.mods().map(|(id, version, digest)| ((id, version), digest)).collect();
        let has_changed = |info: &&ModInfo| {
            let before = recorded.get(&(info.id(), info.version())).copied().flatten();
            before.zip(info.digest()).is_some_and(|(before, now)| before != now)
        };
        catalog.mods().iter().filter(has_changed).collect()
    }

    /// Each difference in words, with the id of its mod. A locked mod that does not run on this side is not missed.
    pub(crate) fn differences(&self, here: &[LockedMod], runs: impl Fn(Side) -> bool) -> Vec<(String, String)> {
        let mut unmet: BTreeMap<_, _> = self
            .0
            .iter()
            .enumerate()
            .filter(|(_, each)| runs(each.side))
            .map(|(place, each)| (&each.id, (place, each)))
            .collect();
        let (mut found, mut latest_pack) = (Vec::new(), None::<(usize, &LockedMod)>);
        for each in here {
            let mut note = |difference| found.push((each.id.clone(), difference));
            let Some((place, locked)) = unmet.remove(&each.id) else {
                note(format!("{} is not in the lock", each.label()));
                continue;
            };
            each.differences(locked).into_iter().for_each(&mut note);
            if each.data_pack
                && let Some((_, before)) = latest_pack.replace((place, each)).filter(|(before, _)| *before > place)
            {
                note(format!("the pack {} comes after {}, and is locked before it", each.label(), before.label()));
            }
        }
        found.extend(
            unmet
                .into_values()
                .map(|(_, each)| (each.id.clone(), format!("{} is locked, and is not there", each.label()))),
        );
        found
    }
}

impl fmt::Display for Lock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // TOML has a form for every value that a setting can have.
        let text = toml::to_string(&LockFile { format: Format(FORMAT), mods: self.0.clone() }).unwrap_or_default();
        write!(f, "# The game and its mods, as `craftbox lock` found them. `--locked` refuses any difference.\n{text}")
    }
}

impl FromStr for Lock {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let complaint = |cause: &str| ParseError(format!("it is not a usable lock file: {}", printable(cause)));
        if text.len() > MAX_BYTES {
            return Err(complaint("it is over 16 MiB"));
        }
        let located = |error: toml::de::Error| {
            let line =
                error.span().map_or(1, |span| text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1);
            complaint(&format!("line {line}: {}", excerpt(error.message(), 500)))
        };
        let AnyLockFile { format } = toml::from_str(text).map_err(located)?;
        Format::<FORMAT>::check(format).map_err(|cause| complaint(&cause))?;
        let LockFile { mods, .. } = toml::from_str(text).map_err(located)?;
        let mut ids = BTreeSet::new();
        match mods.iter().find(|each| !ids.insert(&each.id)) {
            Some(twice) => Err(complaint(&format!("{} is in it twice", quoted(&twice.id)))),
            None => Ok(Self(mods)),
        }
    }
}
