//! Recipes that compete for a grid.

use crate::catalog::Machine;
use crate::value::Stack;

pub(super) type Example<'a> = (&'a Machine, Vec<Option<Stack>>);

/// How a recipe fares against those that come before it.
pub(super) struct Contest<'a> {
    /// Places of the recipes that beat it on some grid, some of them more than once.
    pub rivals: Vec<usize>,
    pub example: Example<'a>,
}
