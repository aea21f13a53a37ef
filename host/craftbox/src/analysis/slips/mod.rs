//! Finds what loads without complaint, but is unlikely to be what its author meant.

mod conditions;
mod dependencies;
mod equipment;
mod machines;
mod rules;
mod spelling;
mod tags;

use super::finding::Finding;
use crate::catalog::Catalog;
use crate::catalog::written::Written;
use crate::value::{Origin, Report};

const NEVER_APPLIES: &str = "never-applies";
const LIKELY_TYPO: &str = "likely-typo";

pub(super) fn find(catalog: &Catalog) -> Vec<Finding<'_>> {
    [dependencies::find, conditions::find, machines::find, equipment::find, tags::find, rules::find]
        .into_iter()
        .flat_map(|find| find(catalog))
        .collect()
}

fn slip<'a>(code: &'static str, author: &Written, origin: &Origin, message: String, remedy: &str) -> Finding<'a> {
    Finding::of(Report::default().about(&author.mod_id).warning(code, message).at(origin).remedy(remedy).clone())
}
