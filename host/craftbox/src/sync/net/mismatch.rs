//! How two peers differ.

use std::collections::{BTreeMap, BTreeSet};

use super::hello::ModEntry;
use crate::sync::tables::{IdTable, WireId};
use crate::value::{Id, Side, excerpt};

/// One reason why two peers cannot play together, worded for the player on this side.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Mismatch {
    /// Only the other side has the mod.
    #[error("the other side has `{id}` {version}: install it, or have them remove it")]
    #[non_exhaustive]
    MissingHere {
        /// The mod.
        id: String,
        /// Its version there.
        version: String,
    },
    /// Only this side has the mod.
    #[error("the other side lacks `{id}` {version}: remove it, or have them install it")]
    #[non_exhaustive]
    MissingThere {
        /// The mod.
        id: String,
        /// Its version here.
        version: String,
    },
    /// The mod's versions differ.
    #[error("you have `{id}` {here} and the other side has {there}: use the same version")]
    #[non_exhaustive]
    Version {
        /// The mod.
        id: String,
        /// Its version here.
        here: String,
        /// Its version there.
        there: String,
    },
    /// The same version of a mod registered different things.
    #[error(
        "`{id}` registers other things here than on the other side, such as the {kind} `{example}` ({count} in all): use the same copy and settings"
    )]
    #[non_exhaustive]
    Ids {
        /// The mod; for a data pack, the prefix.
        id: String,
        /// The registry of the example.
        kind: String,
        /// One entry that only one side has.
        example: Id,
        /// How many there are.
        count: usize,
    },
    /// The same version of a mod has other files. Only an [exact](super::Handshake::exact) handshake refuses that.
    #[error("your `{id}` {version} has other files than the other side's: use the same copy")]
    #[non_exhaustive]
    Files {
        /// The mod.
        id: String,
        /// Its version on both sides.
        version: String,
    },
}

/// Each mod of either side, with its entry here and there.
fn paired<'a>(here: &'a [ModEntry], there: &'a [ModEntry]) -> BTreeMap<&'a str, [Option<&'a ModEntry>; 2]> {
    let mut pairs = BTreeMap::<_, [_; 2]>::new();
    for (side, mods) in [here, there].into_iter().enumerate() {
        mods.iter().for_each(|entry| pairs.entry(entry.id.as_str()).or_default()[side] = Some(entry));
    }
    pairs
}

pub(super) fn in_mods(here: &[ModEntry], there: &[ModEntry]) -> Vec<Mismatch> {
    let needed =
        paired(here, there).into_iter().filter(|(_, pair)| pair.iter().flatten().any(|entry| entry.side == Side::Both));
    let version = |entry: &ModEntry| excerpt(&entry.version, 100);
    let mismatch = |(id, pair): (&str, [Option<&ModEntry>; 2])| match pair {
        [None, Some(there)] => Some(Mismatch::MissingHere { id: id.into(), version: version(there) }),
        [Some(here), None] => Some(Mismatch::MissingThere { id: id.into(), version: version(here) }),
        [Some(here), Some(there)] if here.version != there.version => {
            Some(Mismatch::Version { id: id.into(), here: version(here), there: version(there) })
        }
        _ => None,
    };
    needed.filter_map(mismatch).collect()
}

type Peer<'a> = (&'a [ModEntry], &'a [IdTable<WireId>]);

pub(super) fn in_ids(here: Peer<'_>, there: Peer<'_>) -> Vec<Mismatch> {
    let is_one_sided = |pair: &[Option<&ModEntry>; 2]| pair.iter().flatten().all(|entry| entry.side != Side::Both);
    let one_sided: BTreeSet<_> =
        paired(here.0, there.0).into_iter().filter(|(_, pair)| is_one_sided(pair)).map(|(id, _)| id).collect();
    let mut found = BTreeMap::new();
    for (ours, theirs) in [(here.1, there.1), (there.1, here.1)] {
        for table in ours {
            let other = theirs.iter().find(|other| other.kind() == table.kind());
            // A one-sided mod has no items or blocks, whatever a peer says.
            let may_differ = |id: &Id| one_sided.contains(id.prefix()) && !matches!(table.kind(), "item" | "block");
            for (_, id) in table
                .entries()
                .filter(|(_, id)| !may_differ(id) && other.and_then(|other| other.integer(id.as_str())).is_none())
            {
                found.entry(id.prefix()).or_insert((table.kind(), id, 0)).2 += 1;
            }
        }
    }
    let mismatch = |(id, (kind, example, count)): (&str, (&str, &Id, usize))| Mismatch::Ids {
        id: id.into(),
        kind: kind.into(),
        example: example.clone(),
        count,
    };
    found.into_iter().map(mismatch).collect()
}

pub(super) fn in_recipes(here: &[ModEntry], there: &[ModEntry]) -> Vec<String> {
    let differs = |pair: &[Option<&ModEntry>; 2]| {
        pair[0].and_then(|entry| entry.recipes) != pair[1].and_then(|entry| entry.recipes)
    };
    paired(here, there).into_iter().filter(|(_, pair)| differs(pair)).map(|(id, _)| id.into()).collect()
}

/// The mods for which both sides have a digest, and not the same.
pub(super) fn in_files<'a>(here: &'a [ModEntry], there: &'a [ModEntry]) -> impl Iterator<Item = &'a ModEntry> {
    let differing = |[here, there]: [Option<&'a ModEntry>; 2]| {
        (here?.version == there?.version && here?.digest? != there?.digest?).then_some(here?)
    };
    paired(here, there).into_values().filter_map(differing)
}
