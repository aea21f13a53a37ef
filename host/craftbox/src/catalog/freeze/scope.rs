//! Resolving names as one mod sees them.

use std::ops::RangeInclusive;

use super::{Source, Sources};
use crate::source::definitions::{Name, Properties, Renamed};
use crate::value::{BUILTIN_PREFIX, Id, Location, Report, quoted};

/// Why a name leads nowhere.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Unresolved {
    /// It belongs to an optional dependency that is not there.
    Absent,
    /// It is a mistake, and has been reported.
    Wrong,
}

/// All of them, or else the worst reason why not. Each has had its say by then.
pub(super) fn all<T>(results: impl Iterator<Item = Result<T, Unresolved>>) -> Result<Vec<T>, Unresolved> {
    let results: Vec<_> = results.collect();
    if results.iter().any(|result| matches!(result, Err(Unresolved::Wrong))) {
        return Err(Unresolved::Wrong);
    }
    results.into_iter().collect()
}

/// Those that are not an absent mod's, of which there must be one.
pub(super) fn present<T>(results: impl Iterator<Item = Result<T, Unresolved>>) -> Result<Vec<T>, Unresolved> {
    let present = all(results.filter(|result| !matches!(result, Err(Unresolved::Absent))))?;
    if present.is_empty() { Err(Unresolved::Absent) } else { Ok(present) }
}

pub(super) struct Scope<'a> {
    pub sources: &'a Sources<'a>,
    pub source: &'a Source<'a>,
    /// The mod's place in the load order.
    pub index: usize,
    pub report: &'a mut Report,
}

impl Scope<'_> {
    /// Any id, a bare name being this mod's.
    pub fn id(&mut self, name: &Name) -> Option<Id> {
        self.id_in(&name.text, name)
    }

    /// The present id of the tag `text`, which is part of `name`.
    pub fn tag_id(&mut self, text: &str, name: &Name) -> Option<Id> {
        Some(self.sources.renames.follow(Renamed::Tag, self.id_in(text, name)?))
    }

    /// Any id, from `text` that is part of `name`.
    pub fn id_in(&mut self, text: &str, name: &Name) -> Option<Id> {
        let report = |error: crate::value::IdError| {
            let diagnostic = self.report.error("bad-id", error.to_string());
            diagnostic.at(&name.origin).remedy(match text.contains('*') {
                true => "a `*` stands only in the ingredients, outputs and amounts of a recipe with `for_each`",
                false => "an id is `prefix:name` or just `name`, in lower case",
            });
        };
        Id::qualify(text, &self.source.info.id).map_err(report).ok()
    }

    pub fn may_define(&self, id: &Id) -> bool {
        let prefix = id.prefix();
        let is_unowned = || prefix != BUILTIN_PREFIX && !self.sources.owned.contains(prefix);
        prefix == self.source.info.id() || self.source.info.is_data_pack && is_unowned()
    }

    /// Code that was built before its mod was renamed still spells out the former prefix.
    fn with_own_prefix(&self, id: Id) -> Id {
        let info = self.source.info;
        let is_former = info.renamed_from().any(|former| former == id.prefix());
        is_former.then(|| Id::qualify(id.name(), info.id()).ok()).flatten().unwrap_or(id)
    }

    /// Like [`own_id`](Self::own_id), for a name whose mistakes are reported elsewhere.
    pub fn defined_id(&self, name: &Name) -> Option<Id> {
        let id = self.with_own_prefix(Id::qualify(&name.text, self.source.info.id()).ok()?);
        self.may_define(&id).then_some(id)
    }

    /// The id of something that this mod defines.
    pub fn own_id(&mut self, name: &Name) -> Option<Id> {
        let id = self.id(name).map(|id| self.with_own_prefix(id))?;
        if self.may_define(&id) {
            return Some(id);
        }
        let (code, whose) = match id.prefix() {
            prefix if prefix == BUILTIN_PREFIX || prefix == self.sources.mods[0].info.id() => {
                ("reserved-prefix", "reserved")
            }
            _ => ("foreign-prefix", "not this mod's"),
        };
        let diagnostic =
            self.report.error(code, format!("cannot define `{id}`: the prefix `{}` is {whose}", id.prefix()));
        diagnostic.at(&name.origin).remedy(format!("call it `{}:{}`", self.source.info.id, id.name()));
        None
    }

    /// The same, if no other `what` has that id yet.
    pub fn new_id(&mut self, what: &str, name: &Name, is_taken: impl Fn(&str) -> bool) -> Option<Id> {
        let id = self.own_id(name)?;
        if is_taken(id.as_str()) {
            let remedy = match self.first_definition(what, &id) {
                Some(place) => format!("remove or rename one; the first is at {place}"),
                None => "remove or rename one".into(),
            };
            let diagnostic = self.report.error("duplicate-id", format!("the {what} `{id}` is defined twice"));
            diagnostic.at(&name.origin).remedy(remedy);
            return None;
        }
        Some(id)
    }

    /// Where this mod first defines the `what`, which may be in another of its files.
    fn first_definition(&self, what: &str, id: &Id) -> Option<Location> {
        // Each search reads all the definitions.
        const MOST_DIAGNOSTICS: usize = 200;
        let source = Some(self.source).filter(|_| self.report.diagnostics.len() < MOST_DIAGNOSTICS)?;
        let names: Vec<_> = match what {
            "recipe" => source.all(|d| &d.recipes).map(|def| &def.id).collect(),
            "machine" => source.all(|d| &d.machines).map(|def| &def.id).collect(),
            "category" => source.all(|d| &d.categories).map(|def| &def.id).collect(),
            kind => source.all(|d| &d.entries).filter(|def| def.kind.text == kind).map(|def| &def.id).collect(),
        };
        let mut same = names.into_iter().filter(|name| self.defined_id(name).as_ref() == Some(id));
        same.next().filter(|_| same.next().is_some())?.origin.0.clone()
    }

    /// Looks up a `what`, which is one of item, block, category, processor, handler, recipe and event.
    pub fn find<'k, T>(
        &mut self,
        what: &'static str,
        name: &Name,
        lookup: impl Fn(&str) -> Option<T>,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Result<T, Unresolved> {
        let id = self.id(name).ok_or(Unresolved::Wrong)?;
        let present = || match what {
            "category" => self.sources.renames.present(Renamed::Category, id.as_str()),
            "processor" | "handler" | "event" => self.sources.renames.of_prefix(id.as_str()),
            _ => None,
        };
        if let Some(found) = lookup(id.as_str()).or_else(|| lookup(present()?.as_str())) {
            return Ok(found);
        }
        if self.source.absent.contains(id.prefix()) {
            return Err(Unresolved::Absent);
        }
        if self.is_explained(&id) {
            return Err(Unresolved::Wrong);
        }
        let (code, remedy) = match what {
            "item" if id.prefix() == crate::source::minecraft::NAMESPACE => {
                ("unknown-item", "a data pack's item exists only if some pack's recipe or tag mentions it")
            }
            "item" => ("unknown-item", "define it, or load the mod that does"),
            "measured thing" => ("unknown-measured", "define it under `[entries.KIND]`, or load the mod that does"),
            "category" => ("unknown-category", "list it in a machine's `categories`, or load the mod that does"),
            "recipe" => ("unknown-recipe", "`craftbox list recipes` shows the ids"),
            "event" => ("unknown-event", "the game or a guest must declare it"),
            "block" => ("unknown-block", "define it, or load the mod that does"),
            "processor" => ("unknown-processor", "a guest must register it in `init`"),
            _ => ("unknown-handler", "a guest must register it in `init`"),
        };
        let spelling = self.report.spelling(id.as_str(), known);
        self.report.error(code, format!("unknown {what} `{id}`")).at(&name.origin).remedy(remedy).suggest(spelling);
        Err(Unresolved::Wrong)
    }

    /// Whether an error about the id's mod already says why it would be unknown.
    pub fn is_explained(&self, id: &Id) -> bool {
        self.sources.broken.contains(id.prefix()) || self.source.lacking.contains(id.prefix())
    }

    /// Reports that only the game may do `what`, unless this is the game.
    pub fn is_game(&mut self, name: &Name, what: &str) -> bool {
        if self.index != 0 {
            let diagnostic =
                self.report.error("game-only", format!("{}: only the game may {what}", quoted(&name.text)));
            diagnostic.at(&name.origin).remedy("leave it out");
        }
        self.index == 0
    }

    pub fn in_range(&mut self, owner: &Name, what: &str, value: u64, range: RangeInclusive<u32>) -> Option<u32> {
        let fitting = u32::try_from(value).ok().filter(|value| range.contains(value));
        if fitting.is_none() {
            let message = format!("{}: {what} cannot be {value}", quoted(&owner.text));
            let remedy = format!("write a number from {} to {}", range.start(), range.end());
            self.report.error("bad-value", message).at(&owner.origin).remedy(remedy);
        }
        fitting
    }

    pub fn settled(&mut self, owner: &Name, properties: &Properties) -> Properties {
        let mut settled = properties.clone();
        for (key, value) in &mut settled {
            if let Err(error) = value.settle() {
                let message = format!("{}, in {}: {error}", quoted(&owner.text), quoted(key));
                self.report.error("bad-value", message).at(&owner.origin).remedy("keep to the limits of data");
            }
        }
        settled
    }
}
