//! Resolves ingredients and outputs to items.

use std::sync::Arc;

use super::Scope;
use super::amounts::Amounts;
use super::preference::{self, PREFERRED};
use super::scope::{Unresolved, all, present};
use super::tags::{Memberships, MissingTags, Tags};
use crate::catalog::{Choice, Ingredient, Output, Registry};
use crate::source::definitions::{IngredientDef, Name, OutputDef, StackDef};
use crate::value::{HashMap, Id, ItemId, MAX_COUNT, Stack, Usage, quoted};

pub(super) struct Resolver<'a> {
    pub items: &'a Registry,
    pub tags: &'a Tags,
    pub amounts: Amounts<'a>,
    missing: MissingTags,
    memberships: Memberships,
    choices: HashMap<Box<[Box<str>]>, Arc<Choice>>,
    /// For each tag that is an output, the item that is made.
    preferred: HashMap<Id, Option<ItemId>>,
    /// For each recipe with a pattern, the recipes that it stands for.
    pub patterns: HashMap<Id, Vec<Id>>,
}

impl<'a> Resolver<'a> {
    pub fn new(registries: &'a [Registry], tags: &'a Tags, missing: MissingTags) -> Self {
        let (items, amounts) = (&registries[0], Amounts::new(registries));
        let (memberships, choices, preferred, patterns) = Default::default();
        Self { items, tags, amounts, missing, memberships, choices, preferred, patterns }
    }

    /// The recipes that an id stands for.
    pub fn recipes_called<'s>(&'s self, id: &'s Id) -> &'s [Id] {
        self.patterns.get(id).map_or(std::slice::from_ref(id), Vec::as_slice)
    }

    #[cfg(feature = "analysis")]
    pub fn yielded_tags(&self) -> impl Iterator<Item = &Id> {
        self.preferred.keys()
    }

    /// An item's present id, or a tag's with its `#`.
    fn member(&mut self, name: &Name, scope: &mut Scope<'_>) -> Result<Box<str>, Unresolved> {
        let Some(tag) = name.text.strip_prefix('#') else {
            return scope
                .find("item", name, |id| self.items.get(id), self.items.ids())
                .map(|entry| entry.id.as_str().into());
        };
        let tag = scope.tag_id(tag, name).ok_or(Unresolved::Wrong)?;
        if !self.tags.contains_key(&tag) {
            self.missing.warn(scope, name, &tag, self.tags.keys());
        }
        Ok(format!("#{tag}").into())
    }

    pub fn items_of(&self, member: &str) -> Arc<[ItemId]> {
        match member.strip_prefix('#') {
            Some(tag) => self.tags.get(tag).cloned().unwrap_or_default(),
            None => self.items.get(member).map(|entry| ItemId(entry.integer.0)).into_iter().collect(),
        }
    }

    pub fn choice(&mut self, names: &[Name], owner: &Name, scope: &mut Scope<'_>) -> Result<Arc<Choice>, Unresolved> {
        let written = present(names.iter().map(|name| self.member(name, scope)))?.into();
        self.choice_of(written, owner, scope)
    }

    pub fn choice_of(
        &mut self,
        written: Box<[Box<str>]>,
        owner: &Name,
        scope: &mut Scope<'_>,
    ) -> Result<Arc<Choice>, Unresolved> {
        if let Some(known) = self.choices.get(&written) {
            return Ok(known.clone());
        }
        let sets: Vec<_> = written.iter().map(|member| self.items_of(member)).collect();
        let items = match &sets[..] {
            [only] => only.clone(),
            _ if !self.memberships.charge(scope, owner, sets.iter().map(|set| set.len()).sum()) => {
                return Err(Unresolved::Wrong);
            }
            _ => {
                let mut items = sets.concat();
                items.sort_unstable_by_key(|item| item.0);
                items.dedup();
                items.into()
            }
        };
        Ok(self.choices.entry(written.clone()).or_insert(Arc::new(Choice { written, items })).clone())
    }

    /// `owner` is the recipe or processor.
    pub fn ingredient(
        &mut self,
        def: &IngredientDef,
        owner: &Name,
        scope: &mut Scope<'_>,
    ) -> Result<Ingredient, Unresolved> {
        scope.check_count(def.count, &def.any_of)?;
        let choice = self.choice(&def.any_of, owner, scope);
        let name = def.any_of.first().unwrap_or(owner);
        let count = scope.in_range(name, "the count", def.count, 1..=MAX_COUNT).ok_or(Unresolved::Wrong)?;
        if let Usage::Wear(damage) = def.usage {
            scope.in_range(name, "the wear", damage.into(), 1..=u32::MAX).ok_or(Unresolved::Wrong)?;
        }
        let data = scope.sources.renames.in_data(&def.data);
        Ok(Ingredient { choice: choice?, count, data, usage: def.usage, x: 0, y: 0 })
    }

    /// The item that is made where an output names an item or a `#tag`.
    fn made(&mut self, name: &Name, scope: &mut Scope<'_>) -> Result<ItemId, Unresolved> {
        let Some(tag) = name.text.strip_prefix('#') else {
            let entry = scope.find("item", name, |id| self.items.get(id), self.items.ids())?;
            return Ok(ItemId(entry.integer.0));
        };
        let tag = scope.tag_id(tag, name).ok_or(Unresolved::Wrong)?;
        let chosen = *self.preferred.entry(tag.clone()).or_insert_with(|| {
            let [members, preferred] =
                [tag.as_str(), PREFERRED].map(|tag| self.tags.get(tag).map_or(&[][..], AsRef::as_ref));
            let is_preferred = |item: ItemId| preferred.binary_search_by_key(&item.0, |each| each.0).is_ok();
            let ranked =
                members.iter().filter_map(|&item| Some((item, self.items.at(item.into())?.id(), is_preferred(item))));
            preference::choose(ranked, scope)
        });
        chosen.ok_or_else(|| preference::nothing_in(&tag, name, scope))
    }

    pub fn stack(&mut self, def: &StackDef, scope: &mut Scope<'_>) -> Result<Stack, Unresolved> {
        scope.check_count(def.count, std::slice::from_ref(&def.item))?;
        let item = self.made(&def.item, scope);
        let count = scope.in_range(&def.item, "the count", def.count, 1..=MAX_COUNT).ok_or(Unresolved::Wrong)?;
        Ok(Stack::new(item?, count).ok_or(Unresolved::Wrong)?.with_data(scope.sources.renames.in_data(&def.data)))
    }

    pub fn output(&mut self, def: &OutputDef, owner: &Name, scope: &mut Scope<'_>) -> Result<Output, Unresolved> {
        let chance = f64::from_bits(def.chance_bits);
        let flaw = if !(0.0..=1.0).contains(&chance) {
            Some((format!("a chance cannot be {chance}"), "write a number from 0 to 1, such as 0.25 for 25%"))
        } else if def.choices.iter().all(|(weight, _)| *weight == 0) {
            Some(("a pool has nothing to draw".into(), "give at least one choice a weight above 0"))
        } else {
            None
        };
        // Leaving out one choice of a pool would raise the odds of the others.
        let choices = all(def.choices.iter().map(|(weight, stack)| Ok((*weight, self.stack(stack, scope)?))));
        if let Some((cause, remedy)) = flaw {
            let place = def.choices.first().map_or(owner, |(_, stack)| &stack.item);
            scope
                .report
                .error("bad-value", format!("{}: {cause}", quoted(&owner.text)))
                .at(&place.origin)
                .remedy(remedy);
            return Err(Unresolved::Wrong);
        }
        Ok(Output { choices: choices?.into_iter().filter(|(weight, _)| *weight > 0).collect(), chance })
    }
}
