//! Reports a count that is written in a form that we do not read.

use super::scope::{Scope, Unresolved};
use crate::source::definitions::Name;
use crate::value::IdError;

impl Scope<'_> {
    /// `names` are what was left of an ingredient or output once `count` had been read.
    pub fn check_count(&mut self, count: u64, names: &[Name]) -> Result<(), Unresolved> {
        for name in names {
            if let Some(error) = IdError::of_count(count, &name.text) {
                self.report.error("bad-id", error.cause()).at(&name.origin).remedy(error.remedy().unwrap_or_default());
                return Err(Unresolved::Wrong);
            }
        }
        Ok(())
    }
}
