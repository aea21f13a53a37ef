//! An `if_mod` or `unless_mod`, kept for finding slips after it has done its work.

use super::Name;

#[derive(Debug, Clone, Hash)]
#[cfg_attr(not(feature = "analysis"), allow(dead_code))]
pub(crate) struct Condition {
    /// Each mod, and whether it counted as loaded.
    pub if_mod: Vec<(Name, bool)>,
    pub unless_mod: Vec<(Name, bool)>,
    /// Where in the file the keys and values of its table start.
    pub covers: Vec<usize>,
}
