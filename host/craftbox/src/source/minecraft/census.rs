//! Which items exist and which tags hold any, as far as can be told before the catalog is made.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::NAMESPACE;
use super::items::name_keys;
use crate::source::definitions::TagStep;
use crate::value::{HashMap, HashSet, Id};

/// Past these, a question about a tag goes unanswered. No real pack comes near.
const MAX_NESTING: usize = 64;
const MAX_WORK: usize = 5_000_000;

#[derive(Default)]
pub(super) struct Census {
    pub items: HashSet<String>,
    /// The keys of the names that mods give their own items.
    pub name_keys: HashSet<String>,
    /// Prefixes of mods that are loaded, but list their items nowhere.
    pub unlisted_prefixes: HashSet<String>,
    /// Each tag's steps, with ids in full.
    pub tags: HashMap<String, Vec<TagStep>>,
    answers: RefCell<HashMap<String, Option<bool>>>,
    work: Cell<usize>,
}

type Members<'a> = Rc<HashSet<&'a str>>;

impl Census {
    /// `None` if only the mod's code could tell.
    pub fn has_item(&self, id: &str) -> Option<bool> {
        let id: Id = id.parse().ok()?;
        let is_known =
            self.items.contains(id.as_str()) || name_keys(&id).iter().any(|key| self.name_keys.contains(key));
        (is_known || !self.unlisted_prefixes.contains(id.prefix())).then_some(is_known)
    }

    pub fn is_populated(&self, tag: &str) -> Option<bool> {
        let answer = || self.members(tag, &mut HashMap::default(), 0).map(|members| !members.is_empty());
        *self.answers.borrow_mut().entry(tag.into()).or_insert_with(answer)
    }

    /// The item that stands for a tag as an output: the first by id, with `prefix` preferred and then the game's.
    pub fn representative(&self, tag: &str, prefix: &str) -> Option<String> {
        let members = self.members(tag, &mut HashMap::default(), 0)?;
        let is_foreign = |id: &str, prefix: &str| id.split(':').next() != Some(prefix);
        let best = members.iter().min_by_key(|id| (is_foreign(id, prefix), is_foreign(id, NAMESPACE), **id));
        best.map(|id| (*id).to_owned())
    }

    fn members<'a>(&'a self, tag: &str, seen: &mut HashMap<&'a str, Members<'a>>, depth: usize) -> Option<Members<'a>> {
        let Some((tag, steps)) = self.tags.get_key_value(tag) else { return Some(Members::default()) };
        if let Some(members) = seen.get(tag.as_str()) {
            return Some(members.clone());
        }
        // A link that closes a cycle finds the tag empty.
        seen.insert(tag, Members::default());
        let mut members = HashSet::default();
        for step in steps {
            let (TagStep::Add(name) | TagStep::AddOptional(name) | TagStep::Remove(name)) = step else {
                members.clear();
                continue;
            };
            let named: Vec<&str> = match name.text.strip_prefix('#') {
                Some(_) if depth == MAX_NESTING => return None,
                Some(inner) => self.members(inner, seen, depth + 1)?.iter().copied().collect(),
                None if self.has_item(&name.text) == Some(true) => vec![&name.text],
                None => Vec::new(),
            };
            self.work.set(self.work.get() + named.len() + 1);
            if self.work.get() > MAX_WORK {
                return None;
            }
            match step {
                TagStep::Remove(_) => named.iter().for_each(|item| _ = members.remove(item)),
                _ => members.extend(named),
            }
        }
        let members = Rc::new(members);
        seen.insert(tag, members.clone());
        Some(members)
    }
}
