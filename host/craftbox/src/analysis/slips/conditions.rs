//! Finds an `if_mod` or `unless_mod` that cannot hold, or that names a mod with a slip in its id.

use super::spelling::Spellings;
use super::{LIKELY_TYPO, NEVER_APPLIES, slip};
use crate::analysis::finding::Finding;
use crate::catalog::Catalog;
use crate::catalog::written::Written;
use crate::source::definitions::{Condition, Name};
use crate::value::{HashSet, ModInfo};

pub(super) fn find(catalog: &Catalog) -> Vec<Finding<'_>> {
    let loaded: HashSet<_> = catalog.mods().iter().map(ModInfo::id).collect();
    let (spellings, mut findings) = (Spellings::new(loaded.iter().copied()), Vec::new());
    for author in &catalog.0.written {
        let mut checked = HashSet::default();
        for condition in &author.conditions {
            if let Some((name, cause)) = contradiction(condition, author, &loaded) {
                let message = format!("this condition never holds: {cause}");
                findings.push(slip(NEVER_APPLIES, author, &name.origin, message, "change the condition, or remove it"));
            }
            for (name, _) in condition.if_mod.iter().chain(&condition.unless_mod).filter(|(_, is_loaded)| !is_loaded) {
                let id = &name.text;
                let is_known =
                    loaded.contains(&**id) || author.optional.contains(id) || author.incompatible.contains(id);
                if !is_known
                    && checked.insert(id)
                    && let Some(meant) = spellings.near(id).filter(|&meant| *meant != *author.mod_id)
                {
                    let message =
                        format!("a condition names the mod `{id}`, which is not loaded; did you mean `{meant}`?");
                    let remedy =
                        format!("write `{meant}`; or, if `{id}` is another mod, make it an optional dependency");
                    findings.push(slip(LIKELY_TYPO, author, &name.origin, message, &remedy));
                }
            }
        }
    }
    findings
}

fn contradiction<'c>(condition: &'c Condition, author: &Written, loaded: &HashSet<&str>) -> Option<(&'c Name, String)> {
    let wanted: HashSet<_> = condition.if_mod.iter().map(|(name, _)| &name.text).collect();
    let unwanted = condition.unless_mod.iter().find_map(|(name, _)| {
        let cause = match &name.text {
            id if wanted.contains(id) => format!("`if_mod` and `unless_mod` both name `{id}`"),
            id if **id == *author.mod_id => format!("`unless_mod` names `{id}`, which is this mod"),
            id if author.required.contains(id) => format!("`unless_mod` names `{id}`, which this mod requires"),
            _ => return None,
        };
        Some((name, cause))
    });
    unwanted.or_else(|| {
        condition.if_mod.iter().filter(|(_, counts)| !counts).find_map(|(name, _)| {
            let cause = match &name.text {
                id if author.incompatible.contains(id) => format!("this mod is incompatible with `{id}`"),
                id if loaded.contains(&**id) => format!("`{id}` runs on one side only, where this mod cannot see it"),
                _ => return None,
            };
            Some((name, cause))
        })
    })
}
