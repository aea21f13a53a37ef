//! Turns a recipe with a `for_each` into one recipe for each tag that fits its pattern.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use super::ingredients::Resolver;
use super::scope::Scope;
use crate::catalog::measures::measured;
use crate::source::definitions::{Name, RecipeDef, Renamed};
use crate::value::{HashSet, Id, quoted};

/// What one mod's patterns may cost. Looking at a tag costs 1, and a small recipe some 25.
const MAX_WORK: usize = 10_000_000;
const COST_OF_RECIPE: usize = 20;
const BYTES_FOR_ONE: usize = 64;
/// In one name, so that filling it in cannot make it huge.
const MOST_STARS: usize = 4;
const MOST_NAMED_IN_NOTE: usize = 8;

/// A full id's text on both sides of its `*`.
struct Pattern {
    before: String,
    after: String,
}

impl Pattern {
    fn parse(name: &Name, scope: &mut Scope<'_>) -> Option<Self> {
        let text = name.text.trim_start_matches('#');
        let (prefix, rest) = text.split_once(':').unwrap_or((scope.source.info.id(), text));
        let is_id = Id::qualify(&rest.replacen('*', "x", 1), prefix).is_ok() && !rest.contains(':');
        let Some((before, after)) = rest.split_once('*').filter(|_| is_id) else {
            let message = format!("{} is not a pattern of tags", quoted(&name.text));
            let remedy = "write a tag's id with one `*` after the colon, as in \"c:ores/*\"";
            scope.report.error("bad-value", message).at(&name.origin).remedy(remedy);
            return None;
        };
        Some(Self { before: format!("{}:{before}", scope.sources.renames.of_mod(prefix)), after: after.into() })
    }

    /// What the `*` stands for, if the tag fits.
    fn matched<'a>(&self, tag: &'a Id) -> Option<&'a str> {
        let text = tag.as_str().strip_prefix(&self.before)?.strip_suffix(&self.after)?;
        (!text.is_empty() && !text.contains('/')).then_some(text)
    }

    fn candidates<'a, T>(&self, tags: &'a BTreeMap<Id, T>) -> impl Iterator<Item = &'a Id> {
        let from_start = tags.range::<str, _>((Bound::Included(&*self.before), Bound::Unbounded));
        from_start.map(|(tag, _)| tag).take_while(|tag| tag.as_str().starts_with(&self.before))
    }
}

/// For one mod.
pub(super) struct Expander {
    /// Its recipes without a pattern. One of them takes the place of what a pattern would give the same id.
    exceptions: HashSet<Id>,
    work: usize,
}

impl Expander {
    pub fn new(scope: &Scope<'_>) -> Self {
        let plain = scope.source.all(|d| &d.recipes).filter(|def| def.pattern().is_none());
        Self { exceptions: plain.filter_map(|def| scope.defined_id(&def.id)).collect(), work: 0 }
    }

    /// The recipes that `def` stands for, sorted by id.
    pub fn expand(
        &mut self,
        id: &Id,
        def: &RecipeDef,
        resolver: &Resolver<'_>,
        scope: &mut Scope<'_>,
    ) -> Vec<RecipeDef> {
        let Some(name) = def.pattern().filter(|_| self.work <= MAX_WORK) else { return Vec::new() };
        let Some(pattern) = Pattern::parse(name, scope) else { return Vec::new() };
        let (matches, cost) = (self.matches(&pattern, resolver, scope), cost_of(def));
        self.work = self.work.saturating_add(matches.len().saturating_mul(cost));
        if self.work > MAX_WORK {
            let diagnostic = scope.report.error("limit-exceeded", "its patterns stand for too many recipes");
            diagnostic.at(&name.origin).remedy("use fewer patterns, or narrower ones");
            return Vec::new();
        }

        let (mut recipes, mut left_out, mut has_exception) = (Vec::new(), Vec::new(), false);
        for text in &matches {
            let filler = Filler { text, resolver, scope };
            match format!("{id}/{text}").parse::<Id>() {
                Ok(own) if self.exceptions.contains(&own) => has_exception = true,
                Ok(own) => match filler.recipe(&own, def) {
                    Ok(recipe) => recipes.push(recipe),
                    Err(lacking) => left_out.push(format!("`{text}`, for lack of {}", quoted(&lacking))),
                },
                Err(_) => left_out.push(format!("`{text}`, whose id would be too long")),
            }
        }
        let more = left_out.len().saturating_sub(MOST_NAMED_IN_NOTE);
        left_out.truncate(MOST_NAMED_IN_NOTE);
        left_out.extend((more > 0).then(|| format!("and {more} more")));
        let cause = match left_out.is_empty() {
            true => format!("no tag that holds anything fits {}", quoted(&name.text)),
            false => format!("it leaves out {}", left_out.join("; ")),
        };
        let prefix = pattern.before.split(':').next().unwrap_or_default();
        if recipes.is_empty() && !has_exception && !scope.source.absent.contains(prefix) {
            let message = format!("the recipe `{id}` stands for none: {cause}");
            let diagnostic = scope.report.warning("pattern-matches-nothing", message);
            diagnostic.at(&name.origin).remedy("`craftbox list tags` shows the tags that there are");
        } else if !left_out.is_empty() {
            scope
                .report
                .note("recipe-left-out", format!("the recipe `{id}` has a pattern, and {cause}"))
                .at(&name.origin);
        }
        recipes
    }

    /// What the `*` stands for in each tag that fits and holds anything.
    fn matches(&mut self, pattern: &Pattern, resolver: &Resolver<'_>, scope: &Scope<'_>) -> BTreeSet<String> {
        let formers = &scope.sources.renames.ids[Renamed::Tag as usize];
        let of_things = measured(resolver.amounts.registries).flat_map(|registry| pattern.candidates(&registry.tags));
        let mut matches = BTreeSet::new();
        for tag in pattern.candidates(resolver.tags).chain(of_things).chain(pattern.candidates(formers)) {
            self.work += 1;
            let present = formers.get(tag).unwrap_or(tag);
            let fits_by_both_ids = present != tag && pattern.matched(present).is_some();
            if !fits_by_both_ids && (holds_items(present, resolver) || holds_things(present, resolver)) {
                matches.extend(pattern.matched(tag).map(String::from));
            }
        }
        matches
    }
}

fn cost_of(def: &RecipeDef) -> usize {
    let inputs = def.rows.iter().flatten().flat_map(|cell| &cell.any_of);
    let outputs = def.outputs.iter().flat_map(|output| &output.choices).map(|(_, stack)| &stack.item);
    let extras = def.extras.as_deref();
    let others = extras
        .into_iter()
        .flat_map(|all| [&all.needs, &all.draws, &all.yields, &all.gives, &all.catalysts, &all.renamed_from]);
    let names = inputs.chain(outputs).chain(others.flatten()).chain(&def.handler).chain([&def.category]);
    let properties = extras.into_iter().flat_map(|all| &all.properties).map(|(name, value)| name.len() + value.size());
    let texts = names.map(|name| name.text.len()).chain(properties).map(|bytes| 1 + bytes / BYTES_FOR_ONE);
    COST_OF_RECIPE + def.rows.iter().map(|row| 1 + row.len()).sum::<usize>() + def.outputs.len() + texts.sum::<usize>()
}

fn holds_items(tag: &Id, resolver: &Resolver<'_>) -> bool {
    resolver.tags.get(tag).is_some_and(|items| !items.is_empty())
}

fn holds_things(tag: &Id, resolver: &Resolver<'_>) -> bool {
    measured(resolver.amounts.registries).any(|registry| registry.tags.get(tag).is_some_and(|ids| !ids.is_empty()))
}

/// Puts one text in place of each `*`. An error is a name that then leads to nothing.
struct Filler<'a> {
    text: &'a str,
    resolver: &'a Resolver<'a>,
    scope: &'a Scope<'a>,
}

impl Filler<'_> {
    fn recipe(&self, id: &Id, pattern: &RecipeDef) -> Result<RecipeDef, String> {
        let mut def = pattern.clone();
        def.id.text = id.to_string();
        for cell in def.rows.iter_mut().flatten().filter(|cell| !cell.any_of.is_empty()) {
            let choices = self.choices(cell.any_of.iter().map(|name| &*name.text), false)?;
            let origin = cell.any_of[0].origin.clone();
            cell.any_of = choices.into_iter().map(|text| Name { text, origin: origin.clone() }).collect();
        }
        for (_, stack) in def.outputs.iter_mut().flat_map(|output| &mut output.choices) {
            stack.item.text = self.choices(stack.item.text.split('|'), false)?.swap_remove(0);
        }
        let extras = def.extras();
        for amount in
            [&mut extras.needs, &mut extras.draws, &mut extras.yields, &mut extras.gives].into_iter().flatten()
        {
            amount.text = self.amount(&amount.text)?;
        }
        // These name outputs, which are known to be there.
        extras.catalysts.iter_mut().for_each(|amount| amount.text = self.filled(&amount.text));
        Ok(def)
    }

    fn filled(&self, written: &str) -> String {
        written.replacen('*', self.text, MOST_STARS)
    }

    fn name(&self, written: &str, is_measured: bool) -> Result<String, String> {
        let filled = self.filled(written);
        let (sources, prefix) = (self.scope.sources, self.scope.source.info.id());
        let exists = match filled.strip_prefix('#') {
            _ if !written.contains('*') => true,
            Some(tag) if is_measured => {
                sources.tag_id(tag, prefix).is_some_and(|tag| holds_things(&tag, self.resolver))
            }
            Some(tag) => sources.tag_id(tag, prefix).is_some_and(|tag| holds_items(&tag, self.resolver)),
            None => Id::qualify(&filled, prefix).is_ok_and(|id| match is_measured {
                true => measured(self.resolver.amounts.registries).any(|registry| registry.get(id.as_str()).is_some()),
                false => self.resolver.items.get(id.as_str()).is_some(),
            }),
        };
        if exists { Ok(filled) } else { Err(filled) }
    }

    /// Those that lead to something, of which there must be one.
    fn choices<'t>(&self, written: impl Iterator<Item = &'t str>, is_measured: bool) -> Result<Vec<String>, String> {
        let (mut found, mut lacking) = (Vec::new(), String::new());
        for choice in written {
            match self.name(choice.trim(), is_measured) {
                Ok(name) => found.push(name),
                Err(name) => lacking = name,
            }
        }
        if found.is_empty() { Err(lacking) } else { Ok(found) }
    }

    /// For text such as `"100 fluid molten_* | #c:molten/*"`.
    fn amount(&self, written: &str) -> Result<String, String> {
        let first = written.split('|').next().unwrap_or_default().trim_end();
        let (head, choices) = written.split_at(first.trim_end_matches(|c: char| !c.is_whitespace()).len());
        Ok(format!("{head}{}", self.choices(choices.split('|'), true)?.join(" | ")))
    }
}
