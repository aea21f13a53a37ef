//! Resolves ingredients and outputs to items.

use std::sync::Arc;

use super::Scope;
use super::amounts::Amounts;
use super::scope::{Unresolved, all, present};
use super::tags::{Memberships, MissingTags, Tags};
use crate::catalog::{Choice, Ingredient, Output, Registry};
use crate::source::definitions::{IngredientDef, Name, OutputDef, StackDef};
use crate::value::{HashMap, ItemId, MAX_COUNT, Stack, Usage, quoted};

pub(super) struct Resolver<'a> {
    pub items: &'a Registry,
    pub tags: &'a Tags,
    pub amounts: Amounts<'a>,
    missing: MissingTags,
    memberships: Memberships,
    choices: HashMap<Box<[Box<str>]>, Arc<Choice>>,
}

impl<'a> Resolver<'a> {
    pub fn new(registries: &'a [Registry], tags: &'a Tags, missing: MissingTags) -> Self {
        let (items, amounts) = (&registries[0], Amounts::new(registries));
        Self { items, tags, amounts, missing, memberships: Memberships::default(), choices: HashMap::default() }
    }

    /// An item's present id, or a tag's with its `#`.
    fn member(&mut self, name: &Name, scope: &mut Scope<'_>) -> Result<Box<str>, Unresolved> {
        let Some(tag) = name.text.strip_prefix('#') else {
            return scope
                .find("item", name, |id| self.items.get(id), self.items.ids())
                .map(|entry| entry.id.as_str().into());
        };
        let tag = scope.id_from(tag, name).ok_or(Unresolved::Wrong)?;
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
        Ok(Ingredient { choice: choice?, count, data: def.data.clone(), usage: def.usage, x: 0, y: 0 })
    }

    pub fn stack(&self, def: &StackDef, scope: &mut Scope<'_>) -> Result<Stack, Unresolved> {
        scope.check_count(def.count, std::slice::from_ref(&def.item))?;
        if def.item.text.starts_with('#') {
            let diagnostic =
                scope.report.error("bad-recipe", format!("the output {} is a tag", quoted(&def.item.text)));
            diagnostic.at(&def.item.origin).remedy("name one item, or a pool of them");
            return Err(Unresolved::Wrong);
        }
        let entry = scope.find("item", &def.item, |id| self.items.get(id), self.items.ids());
        let count = scope.in_range(&def.item, "the count", def.count, 1..=MAX_COUNT).ok_or(Unresolved::Wrong)?;
        Ok(Stack::new(ItemId(entry?.integer.0), count).ok_or(Unresolved::Wrong)?.with_data(def.data.clone()))
    }

    pub fn output(&self, def: &OutputDef, owner: &Name, scope: &mut Scope<'_>) -> Result<Output, Unresolved> {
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
