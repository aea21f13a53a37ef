//! The mappings that one load uses, checked against what else it defines.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::Value as Json;

use super::conditions::Conditions;
use super::document::Document;
use super::reader::{Reader, Skip};
use super::shipped::Shipped;
use super::{Beside, MACHINES, in_full, is_conditional, mapped, recipe};
use crate::source::definitions::{AmountPart, BLOCK, Definitions, ITEM, MappingDef, Name};
use crate::value::{HashSet, Id, Report, quoted};

pub(super) struct Mappings {
    /// Each with the mod that wrote it, unless it is shipped.
    by_type: BTreeMap<String, (MappingDef, Option<String>)>,
    /// The measured kinds that they need and the game does not declare.
    pub new_kinds: BTreeSet<String>,
    pub reads_modded: bool,
}

impl Mappings {
    pub fn gather(shipped: &[Shipped], beside: &Beside<'_>, report: &mut Report) -> Self {
        let mut all = Self { by_type: BTreeMap::new(), new_kinds: BTreeSet::new(), reads_modded: beside.reads_modded };
        for set in shipped {
            all.new_kinds.extend(set.definitions.kinds.iter().map(|kind| kind.name.text.clone()));
            let mappings = set.definitions.mappings.iter();
            all.by_type.extend(mappings.map(|mapping| (mapping.recipe_type.text.clone(), (mapping.clone(), None))));
        }
        if beside.definitions.iter().any(|(_, definitions)| !definitions.mappings.is_empty()) {
            let known = Known::new(shipped, beside);
            for &(mod_id, definitions) in &beside.definitions {
                let report = report.about(&Arc::from(mod_id));
                definitions.mappings.iter().for_each(|mapping| all.add(mapping, mod_id, &known, report));
            }
        }
        for (_, definitions) in &beside.definitions {
            definitions.kinds.iter().for_each(|kind| _ = all.new_kinds.remove(&kind.name.text));
        }
        all
    }

    fn add(&mut self, mapping: &MappingDef, mod_id: &str, known: &Known<'_>, report: &mut Report) {
        let (Name { text: kind, origin }, errors_before) = (&mapping.recipe_type, report.diagnostics.len());
        if let Some((_, Some(other))) = self.by_type.get(kind) {
            let message = format!("the recipe type `{kind}` is already mapped by `{other}`");
            report.error("duplicate-id", message).at(origin).remedy("remove one, or give it an `unless_mod`");
        }
        known.check(mapping, report);
        if report.diagnostics.len() == errors_before {
            self.new_kinds.extend(amounts(mapping).map(|part| part.kind.text.clone()));
            self.by_type.insert(kind.clone(), (mapping.clone(), Some(mod_id.into())));
        }
    }

    pub fn is_shipped(&self, kind: &str) -> bool {
        self.by_type.get(kind).is_some_and(|(_, author)| author.is_none())
    }

    /// Each measured kind in use, with the prefix of a recipe type that uses it.
    pub fn kinds(&self) -> BTreeSet<(&str, &str)> {
        let mut kinds = BTreeSet::new();
        for (recipe_type, (mapping, _)) in &self.by_type {
            let prefix = recipe_type.split(':').next().unwrap_or_default();
            kinds.extend(amounts(mapping).map(|part| (part.kind.text.as_str(), prefix)));
        }
        kinds
    }

    /// The recipes in one file of any type, with the tags and measured things that they bring.
    ///
    /// `json` is the whole of `document`, or the part of it that its conditions chose.
    pub fn read(
        &self,
        id: &Id,
        document: &Document,
        json: &Json,
        conditions: &mut Conditions<'_>,
    ) -> Result<Definitions, Skip> {
        let mut reader = Reader { id, document, json, is_mapped: false, tags: Default::default() };
        let kind = in_full(json["type"].as_str().ok_or_else(|| reader.blank("`type` is missing"))?);
        let read = match self.by_type.get(&kind) {
            Some((mapping, _)) => {
                reader.is_mapped = true;
                mapped::read(&reader, mapping, conditions)?
            }
            None => Definitions { recipes: recipe::read(&reader, &kind)?, ..Definitions::new() },
        };
        Ok(Definitions { tags: reader.tags.into_inner(), ..read })
    }
}

fn amounts(mapping: &MappingDef) -> impl Iterator<Item = &AmountPart> {
    mapping.forms.iter().flat_map(|form| form.amounts())
}

/// What a mapping may refer to. The validator would find its slips too, but once for each recipe.
struct Known<'a> {
    beside: &'a Beside<'a>,
    categories: BTreeSet<String>,
    /// Each kind, and whether it is measured.
    kinds: BTreeMap<&'a str, bool>,
    entries: HashSet<(&'a str, Id)>,
}

impl<'a> Known<'a> {
    fn new(shipped: &'a [Shipped], beside: &'a Beside<'a>) -> Self {
        let categories = MACHINES.iter().map(|(_, _, category, _)| (*category).to_owned()).collect();
        let kinds = BTreeMap::from([(ITEM, false), (BLOCK, false)]);
        let mut known = Self { beside, categories, kinds, entries: HashSet::default() };
        let shipped = shipped.iter().map(|set| (set.prefix, &set.definitions));
        for (prefix, all) in shipped.chain(beside.definitions.iter().copied()) {
            let qualified = |name: &Name| Id::qualify(&name.text, prefix).ok();
            let listed = all.machines.iter().flat_map(|machine| &machine.categories);
            let added = all.machine_edits.iter().map(|(_, category)| category);
            let categories = all.categories.iter().map(|category| &category.id).chain(listed).chain(added);
            known.categories.extend(categories.filter_map(qualified).map(|id| id.to_string()));
            all.kinds.iter().for_each(|kind| *known.kinds.entry(&kind.name.text).or_default() |= kind.is_measured);
            known.entries.extend(all.entries.iter().filter_map(|each| Some((&*each.kind.text, qualified(&each.id)?))));
        }
        known
    }

    fn check(&self, mapping: &MappingDef, report: &mut Report) {
        let Name { text: kind, origin } = &mapping.recipe_type;
        if recipe::TYPES.contains(&kind.as_str()) || is_conditional(kind) {
            let diagnostic = report.error("bad-value", format!("craftbox reads the recipe type `{kind}` by itself"));
            diagnostic.at(origin).remedy("to change such recipes, use `[[edits]]`");
        }
        for form in &mapping.forms {
            if let Some(like) = form.like.as_ref().filter(|like| !recipe::TYPES.contains(&like.text.as_str())) {
                let spelling = report.spelling(&like.text, recipe::TYPES);
                let diagnostic = report.error("bad-value", format!("a recipe type cannot be like `{}`", like.text));
                diagnostic
                    .at(&like.origin)
                    .remedy(format!("write one of {}", recipe::TYPES.join(", ")))
                    .suggest(spelling);
            }
            if let Some(category) = form.category.as_ref().filter(|name| !self.categories.contains(&name.text)) {
                let spelling = report.spelling(&category.text, self.categories.iter().map(String::as_str));
                let diagnostic = report.error("unknown-category", format!("unknown category `{}`", category.text));
                diagnostic.at(&category.origin).remedy("list it in a machine's `categories`").suggest(spelling);
            }
        }
        amounts(mapping).for_each(|part| self.check_amount(part, report));
    }

    fn check_amount(&self, AmountPart { kind, of, .. }: &AmountPart, report: &mut Report) {
        // A data pack has no way to declare a kind, so mappings do it on behalf of a game that is one.
        if !self.kinds.get(kind.text.as_str()).copied().unwrap_or(self.beside.game_is_pack) {
            let message = format!("the game has no measured kind {}", quoted(&kind.text));
            let remedy = "a game declares one with `[kinds.fluid]` and `measured = true`";
            report.error("unknown-kind", message).at(&kind.origin).remedy(remedy);
        } else if let Some(of) = of
            && let Ok(id) = of.text.parse::<Id>()
            && self.beside.owned.contains(&id.prefix())
            && !self.entries.contains(&(kind.text.as_str(), id))
        {
            let diagnostic = report.error("unknown-measured", format!("unknown measured thing `{}`", of.text));
            diagnostic.at(&of.origin).remedy(format!("define it under `[entries.{}]`", kind.text));
        }
    }
}
