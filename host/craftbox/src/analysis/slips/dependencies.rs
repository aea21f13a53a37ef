//! Finds mods that use another mod's ids, and would break or do nothing without it.

use std::collections::BTreeMap;

use super::slip;
use crate::analysis::budget::Budget;
use crate::analysis::finding::{Finding, listed};
use crate::catalog::Catalog;
use crate::catalog::written::{Borrowing, Written};
use crate::value::{HashMap, HashSet, quoted};

const COST_OF_LINK: usize = 4;

struct Graph<'a> {
    /// For a mod's present and former ids, its present one.
    holders: HashMap<&'a str, &'a str>,
    required_by: HashMap<&'a str, Vec<&'a str>>,
    /// For a mod, itself and all that cannot load without it.
    dependents: HashMap<&'a str, HashSet<&'a str>>,
    budget: Budget,
}

impl<'a> Graph<'a> {
    fn new(catalog: &'a Catalog) -> Self {
        let mut holders = HashMap::default();
        for info in catalog.mods() {
            holders.extend(info.ids().map(|id| (id, info.id())));
        }
        let mut required_by = HashMap::<_, Vec<_>>::default();
        for each in &catalog.0.written {
            each.required.iter().for_each(|other| required_by.entry(other.as_str()).or_default().push(&*each.mod_id));
        }
        Self { holders, required_by, dependents: HashMap::default(), budget: Budget::for_pack(catalog) }
    }

    /// Whether `owner` is there whenever all of `present` are. `None` if the budget has run out.
    fn is_assured(&mut self, owner: &'a str, present: &[&str]) -> Option<bool> {
        self.budget.spend(present.len())?;
        if !self.dependents.contains_key(owner) {
            let (mut found, mut open) = (HashSet::default(), vec![owner]);
            while let Some(next) = open.pop() {
                self.budget.spend(COST_OF_LINK)?;
                if found.insert(next) {
                    open.extend(self.required_by.get(next).into_iter().flatten());
                }
            }
            self.dependents.insert(owner, found);
        }
        Some(present.iter().filter_map(|id| self.holders.get(id)).any(|id| self.dependents[owner].contains(id)))
    }

    /// The author's unguarded borrowings, by the mod that they are from.
    fn undeclared(&mut self, author: &'a Written, game: &str) -> Option<BTreeMap<&'a str, Vec<&'a Borrowing>>> {
        let own_tags: HashSet<_> = author.filled_tags.iter().map(|tag| tag.id.as_str()).collect();
        let mut undeclared = BTreeMap::<_, Vec<_>>::new();
        for borrowing in &author.borrowings {
            let text = &borrowing.name.text;
            let prefix = text.trim_start_matches('#').split(':').next().unwrap_or_default();
            let Some(&owner) = self.holders.get(prefix) else { continue };
            let is_own_tag = text.strip_prefix('#').is_some_and(|tag| own_tags.contains(tag));
            if owner == game || is_own_tag || author.optional.contains(owner) {
                continue;
            }
            let mut present = vec![&*author.mod_id];
            present.extend(author.asked_about.iter().map(String::as_str));
            let wanted = borrowing.condition.into_iter().flat_map(|place| &author.conditions[place].if_mod);
            present.extend(wanted.map(|(name, _)| name.text.as_str()));
            if !self.is_assured(owner, &present)? {
                undeclared.entry(owner).or_default().push(borrowing);
            }
        }
        Some(undeclared)
    }
}

pub(super) fn find(catalog: &Catalog) -> Vec<Finding<'_>> {
    let (mut graph, mut findings) = (Graph::new(catalog), Vec::new());
    for author in &catalog.0.written {
        let Some(undeclared) = graph.undeclared(author, catalog.game()) else {
            let cause = format!("it stopped at the mod `{}`", author.mod_id);
            findings.push(Finding::incomplete("undeclared dependencies", &cause));
            break;
        };
        for (owner, borrowings) in undeclared {
            let mut names: Vec<_> = borrowings.iter().map(|borrowing| borrowing.name.text.as_str()).collect();
            names.sort_unstable();
            names.dedup();
            let message =
                format!("it uses {}, but has no dependency on `{owner}`", listed(names.into_iter().map(quoted)));
            let remedy = format!(
                "add `{owner} = \"*\"` under `[dependencies]` in mod.toml; or, to load without it too, \
                 make that dependency optional or add `if_mod = \"{owner}\"` to what uses it"
            );
            findings.push(slip("undeclared-dependency", author, &borrowings[0].name.origin, message, &remedy));
        }
    }
    findings
}
