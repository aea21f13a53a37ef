//! Renames of what has no registry: categories, tags, recipes and the keys of item data.

use super::{Definitions, Name};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Renamed {
    Category,
    Tag,
    Recipe,
    /// A recipe with a pattern. The recipes that it stands for follow it.
    Pattern,
    DataKey,
}

impl Renamed {
    pub const COUNT: usize = 5;

    pub fn noun(self) -> &'static str {
        match self {
            Self::Category => "category",
            Self::Tag => "tag",
            Self::Recipe | Self::Pattern => "recipe",
            Self::DataKey => "data key",
        }
    }
}

#[derive(Debug, Clone, Hash)]
pub(crate) struct Rename {
    pub what: Renamed,
    pub former: Name,
    pub present: Name,
}

impl Definitions {
    /// Says that a category used to have another id. Recipes, machines and edits that name `former` get `present`.
    pub fn rename_category(&mut self, former: &str, present: &str) {
        self.add_renames(Renamed::Category, vec![former.into()], &present.into());
    }

    /// Says that a tag used to have another id. Whatever uses `former`, or adds to it, uses or adds to `present`.
    pub fn rename_tag(&mut self, former: &str, present: &str) {
        self.add_renames(Renamed::Tag, vec![former.into()], &present.into());
    }

    /// Renames a key of item data, in saved stacks, in recipes and in what guests produce. For all the keys of a game
    /// that used to be called `old`, rename `"old:*"` to `"*"`.
    pub fn rename_data_key(&mut self, former: &str, present: &str) {
        self.add_renames(Renamed::DataKey, vec![former.into()], &present.into());
    }

    pub(crate) fn add_renames(&mut self, what: Renamed, formers: Vec<Name>, present: &Name) {
        self.renames.extend(formers.into_iter().map(|former| Rename { what, former, present: present.clone() }));
    }
}
