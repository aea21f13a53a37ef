//! Renames of things that have no builder with a `renamed_from`. All of this is for `init`.
//!
//! A former id needs the `edit` permission, unless it has the mod's own prefix.

use crate::wit::registry as wit;

/// Gives the category `present` to whatever still names `former`.
pub fn rename_category(former: &str, present: &str) {
    wit::rename_category(former, present);
}

/// Makes whatever uses the tag `former`, or adds to it, use or add to `present`.
pub fn rename_tag(former: &str, present: &str) {
    wit::rename_tag(former, present);
}

/// Renames a key of item data, in saves, in recipes and in what guests produce. For all the keys of
/// a mod that used to be called `old`, rename `"old:*"` to `"*"`.
pub fn rename_data_key(former: &str, present: &str) {
    wit::rename_data_key(former, present);
}
