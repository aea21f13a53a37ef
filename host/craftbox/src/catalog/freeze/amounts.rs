//! Resolves amounts of measured things, such as `"100 base:water"`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::preference::{self, PREFERRED};
use super::scope::{Scope, Unresolved, present};
use super::tags::MissingTags;
use crate::catalog::measures::{find, measured, split_kind};
use crate::catalog::{Demand, Registry};
use crate::source::definitions::Name;
use crate::value::{HashMap, Id, MAX_AMOUNT, Quantity, quoted, split_count};

/// A kind, and the ids and `#tags` of a choice.
type Written<'a> = (&'a str, Box<[Box<str>]>);

pub(super) struct Amounts<'a> {
    pub registries: &'a [Registry],
    missing: MissingTags,
    /// So that choices which are written alike share their ids.
    unions: HashMap<Written<'a>, Arc<[Id]>>,
    /// For each kind and tag that is yielded or given, the thing that is made.
    preferred: HashMap<(&'a str, Id), Option<Id>>,
}

/// One id or `#tag` of a choice.
struct Member<'a> {
    /// `None` for a tag that holds no measured thing.
    registry: Option<&'a Registry>,
    written: Box<str>,
    ids: Arc<[Id]>,
}

pub(super) fn wrong<T>(scope: &mut Scope<'_>, name: &Name, cause: &str, remedy: &str) -> Result<T, Unresolved> {
    scope.report.error("bad-value", format!("{}: {cause}", quoted(&name.text))).at(&name.origin).remedy(remedy);
    Err(Unresolved::Wrong)
}

pub(super) fn in_range(scope: &mut Scope<'_>, name: &Name, what: &str, amount: u64) -> Result<u64, Unresolved> {
    match amount {
        1..=MAX_AMOUNT => Ok(amount),
        0 => wrong(scope, name, &format!("{what} cannot be 0"), "write a whole number from 1 up"),
        _ => wrong(scope, name, &format!("{what} is more than {MAX_AMOUNT}"), "use a larger unit"),
    }
}

impl<'a> Amounts<'a> {
    pub fn new(registries: &'a [Registry]) -> Self {
        Self { registries, missing: MissingTags::default(), unions: HashMap::default(), preferred: HashMap::default() }
    }

    pub fn kind(&self, name: &Name, scope: &mut Scope<'_>) -> Result<&'a Registry, Unresolved> {
        if let Some(registry) = measured(self.registries).find(|registry| registry.kind() == name.text) {
            return Ok(registry);
        }
        let spelling = scope.report.spelling(&name.text, measured(self.registries).map(Registry::kind));
        let message = format!("the game has no measured kind {}", quoted(&name.text));
        let remedy = "a game declares one with `[kinds.fluid]` and `measured = true`";
        scope.report.error("unknown-kind", message).at(&name.origin).remedy(remedy).suggest(spelling);
        Err(Unresolved::Wrong)
    }

    fn among(&self, kind: Option<&'a Registry>) -> impl Iterator<Item = &'a Registry> + Clone + use<'a> {
        measured(self.registries).filter(move |each| kind.is_none_or(|kind| kind.kind() == each.kind()))
    }

    fn thing(&self, name: &Name, kind: Option<&'a Registry>, scope: &mut Scope<'_>) -> Result<Member<'a>, Unresolved> {
        let id = scope.id(name).ok_or(Unresolved::Wrong)?;
        let found = match find(self.among(kind), &id) {
            Ok(found) => found,
            Err(error) => return wrong(scope, name, &error.to_string(), "write, for example, \"100 fluid water\""),
        };
        if found.is_none()
            && let Some(other) = self.registries.iter().find(|registry| registry.get(id.as_str()).is_some())
        {
            let wanted = kind.map_or("a measured kind", Registry::kind);
            let cause = format!("`{id}` is of the kind `{}`, and this takes {wanted}", other.kind());
            return wrong(scope, name, &cause, "items go in `inputs` and `outputs`, and each tank holds one kind");
        }
        let known = self.among(kind).flat_map(Registry::ids);
        let (registry, entry) = scope.find("measured thing", name, |_| found, known)?;
        Ok(Member { registry: Some(registry), written: entry.id().as_str().into(), ids: [entry.id().clone()].into() })
    }

    fn member(
        &mut self,
        name: &Name,
        kind: Option<&'a Registry>,
        scope: &mut Scope<'_>,
    ) -> Result<Member<'a>, Unresolved> {
        let Some(tag) = name.text.strip_prefix('#') else { return self.thing(name, kind, scope) };
        let tag = scope.tag_id(tag, name).ok_or(Unresolved::Wrong)?;
        let mut holders = self.among(kind).filter_map(|registry| Some((registry, registry.tags.get(&tag)?)));
        let (registry, ids) = match (holders.next(), holders.next()) {
            (Some((only, ids)), None) => (Some(only), ids.clone()),
            (Some((first, _)), Some((second, _))) => {
                let cause = format!("the tag holds things of the kinds `{}` and `{}`", first.kind(), second.kind());
                return wrong(scope, name, &cause, "write the kind before it, as in \"100 fluid #c:water\"");
            }
            (None, _) => {
                let known = self.among(kind).flat_map(|registry| registry.tags.keys());
                self.missing.warn(scope, name, &tag, known);
                (kind, Arc::default())
            }
        };
        Ok(Member { registry, written: format!("#{tag}").into(), ids })
    }

    /// A demand for 1 of any of `names`, which must be of one kind. `owner` is where to point if they are not.
    pub fn choice(
        &mut self,
        names: &[Name],
        kind: Option<&'a Registry>,
        owner: &Name,
        scope: &mut Scope<'_>,
    ) -> Result<Demand, Unresolved> {
        let members = present(names.iter().map(|name| self.member(name, kind, scope)))?;
        let kinds: BTreeSet<_> = members.iter().filter_map(|member| member.registry).map(Registry::kind).collect();
        if kinds.len() > 1 {
            return wrong(scope, owner, "its choices are of different kinds", "write a recipe for each kind");
        }
        let kind = kinds.first().copied().unwrap_or_default();
        let any_of: Box<[_]> = members.iter().map(|member| member.written.clone()).collect();
        let ids = self.unions.entry((kind, any_of.clone())).or_insert_with(|| match &members[..] {
            [only] => only.ids.clone(),
            _ => BTreeSet::from_iter(members.iter().flat_map(|member| &*member.ids)).into_iter().cloned().collect(),
        });
        Ok(Demand { kind: kind.into(), any_of, ids: ids.clone(), amount: 1 })
    }

    /// The amount, the kind if one is written, and the choices.
    fn split(&self, name: &Name, scope: &mut Scope<'_>) -> Result<(u64, Option<&'a Registry>, Vec<Name>), Unresolved> {
        let (amount, rest) = split_count(&name.text);
        let (kind, rest) = split_kind(self.registries, rest);
        let part = |text: &str| Name { text: text.trim().into(), origin: name.origin.clone() };
        let names: Vec<_> = rest.split('|').map(part).collect();
        scope.check_count(amount, &names)?;
        Ok((in_range(scope, name, "the amount", amount)?, kind, names))
    }

    pub fn demand(&mut self, name: &Name, scope: &mut Scope<'_>) -> Result<Demand, Unresolved> {
        let (amount, kind, names) = self.split(name, scope)?;
        Ok(Demand { amount, ..self.choice(&names, kind, name, scope)? })
    }

    pub fn quantity(&self, name: &Name, scope: &mut Scope<'_>) -> Result<Quantity, Unresolved> {
        let (amount, kind, names) = self.split(name, scope)?;
        match &names[..] {
            [only] if !only.text.starts_with('#') => {
                let Member { registry, ids, .. } = self.thing(only, kind, scope)?;
                Ok(Quantity { kind: registry.map_or("", Registry::kind).into(), id: ids[0].clone(), amount })
            }
            _ => wrong(scope, name, "this cannot be a choice, or a tag", "name one thing"),
        }
    }

    /// Like [`quantity`](Self::quantity), for what a recipe makes, which may be a `#tag`.
    pub fn made(&mut self, name: &Name, scope: &mut Scope<'_>) -> Result<Quantity, Unresolved> {
        let (amount, kind, names) = self.split(name, scope)?;
        let [only] = &names[..] else { return wrong(scope, name, "what is made cannot be a choice", "name one thing") };
        let Some(tag) = only.text.strip_prefix('#') else { return self.quantity(name, scope) };
        let tag = scope.tag_id(tag, only).ok_or(Unresolved::Wrong)?;
        if self.among(kind).all(|registry| !registry.tags.contains_key(&tag)) {
            return Err(preference::nothing_in(&tag, name, scope));
        }
        let Member { registry, ids, .. } = self.member(only, kind, scope)?;
        let registry = registry.ok_or(Unresolved::Wrong)?;
        let chosen = self.preferred.entry((registry.kind(), tag.clone())).or_insert_with(|| {
            let preferred = registry.tag(PREFERRED).unwrap_or_default();
            preference::choose(ids.iter().map(|id| (id, id, preferred.binary_search(id).is_ok())), scope).cloned()
        });
        let id = chosen.clone().ok_or_else(|| preference::nothing_in(&tag, name, scope))?;
        Ok(Quantity { kind: registry.kind().into(), id, amount })
    }

    /// Amounts of items or of measured things.
    pub fn catalysts(&self, names: &[Name], scope: &mut Scope<'_>) -> Result<BTreeMap<Id, u64>, Unresolved> {
        let mut catalysts = BTreeMap::new();
        for name in names {
            let (amount, _, parts) = self.split(name, scope)?;
            let id = scope.id(&parts[0]).ok_or(Unresolved::Wrong)?;
            let id = match self.registries[0].get(id.as_str()) {
                Some(item) => item.id().clone(),
                None => self.quantity(name, scope)?.id,
            };
            catalysts.insert(id, amount);
        }
        Ok(catalysts)
    }
}
