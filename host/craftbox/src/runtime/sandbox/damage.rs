//! Checks the damage of what a guest produces.
//!
//! A guest is blamed only for a damage of its own making. Otherwise a player could have a mod
//! quarantined, by putting an odd stack in its machine.

use crate::catalog::{Catalog, Item};
use crate::value::Stack;

fn flaw(catalog: &Catalog, stack: &Stack) -> Option<String> {
    stack.data.written_damage()?;
    stack.data.damage_flaw(catalog.item(stack.item)?.max_damage())
}

/// The stacks with a damage among those that a guest was shown.
pub(super) struct Shown<'a> {
    catalog: &'a Catalog,
    damaged: Vec<&'a Stack>,
}

impl<'a> Shown<'a> {
    pub fn new(catalog: &'a Catalog, stacks: impl Iterator<Item = &'a Stack>) -> Self {
        Self { catalog, damaged: stacks.filter(|stack| stack.data.written_damage().is_some()).collect() }
    }

    /// Gives `made` the nearest damage that it can have, if the guest is not to blame for a wrong one.
    pub fn check(&self, made: &mut Stack) -> Result<(), String> {
        let Some(cause) = flaw(self.catalog, made) else { return Ok(()) };
        let has_same_damage = |shown: &Stack| shown.data.written_damage() == made.data.written_damage();
        if self.damaged.iter().any(|shown| shown.item == made.item && has_same_damage(shown)) {
            // Passed on as it came.
            return Ok(());
        }
        // Copied from another item, or worked out from a damage that was wrong already.
        if self.damaged.iter().any(|shown| has_same_damage(shown) || flaw(self.catalog, shown).is_some()) {
            made.data = made.data.with_damage_within(self.catalog.item(made.item).map_or(0, Item::max_damage));
            return Ok(());
        }
        Err(format!("it produces `{}` with {cause}", self.catalog.name_stack(made).item))
    }
}
