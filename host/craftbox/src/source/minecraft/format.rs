//! The numbers by which the game and its packs state their versions.

use std::ops::RangeInclusive;

use serde_json::Value as Json;

/// A data pack format. Minor numbers came with 1.21.9.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PackFormat {
    major: u64,
    minor: u64,
}

impl PackFormat {
    const FIRST_WITH_SINGULAR_TAGS: u64 = 43;
    const FIRST_WITH_SINGULAR_RECIPES: u64 = 45;
    const FIRST_WITH_MINORS: u64 = 82;

    /// From a game's `version.json`, or else from `pack.mcmeta`.
    pub(super) fn declared(version: &Json, meta: &Json) -> Option<Self> {
        let (version, pack) = (&version["pack_version"], &meta["pack"]);
        let lowest = Self::read(&pack["min_format"], 0);
        let same_major = |stated: Self| lowest.filter(|lowest| lowest.major == stated.major).unwrap_or(stated);
        Self::read(&version["data"], 0)
            .or_else(|| Self::read(&version["data_major"], version["data_minor"].as_u64().unwrap_or(0)))
            .or_else(|| Self::read(&pack["pack_format"], 0).map(same_major))
            .or(lowest)
    }

    /// A number, or a list of the major and perhaps the minor.
    fn read(json: &Json, default_minor: u64) -> Option<Self> {
        let major = json.as_u64().or_else(|| json[0].as_u64())?;
        Some(Self { major, minor: json[1].as_u64().unwrap_or(default_minor) })
    }

    fn range(lowest: &Json, highest: &Json) -> Option<RangeInclusive<Self>> {
        Some(Self::read(lowest, 0)?..=Self::read(highest, u64::MAX)?)
    }

    /// Whether an overlay's range holds this format. Where it has both spellings, a game reads its own.
    pub(super) fn is_within(self, overlay: &Json) -> bool {
        let with_minors = Self::range(&overlay["min_format"], &overlay["max_format"]);
        let without = match &overlay["formats"] {
            formats @ Json::Object(_) => Self::range(&formats["min_inclusive"], &formats["max_inclusive"]),
            formats @ Json::Array(list) => Self::range(&formats[0], list.last().unwrap_or(formats)),
            format => Self::range(format, format),
        };
        let range =
            if self.major >= Self::FIRST_WITH_MINORS { with_minors.or(without) } else { without.or(with_minors) };
        range.is_some_and(|range| range.contains(&self))
    }

    pub(super) fn has_singular_recipes(self) -> bool {
        self.major >= Self::FIRST_WITH_SINGULAR_RECIPES
    }

    pub(super) fn has_singular_tags(self) -> bool {
        self.major >= Self::FIRST_WITH_SINGULAR_TAGS
    }
}
