//! The former ids by which a guest knows renamed things, so that code which compares ids goes on working.
//!
//! It rests only on what is fixed at load: the manifest, and what `init` registered.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::catalog::{Catalog, Registry};
use crate::source::definitions::{Definitions, ITEM, Name, TagStep};
use crate::value::{Data, HashMap, Id, ModInfo};

/// Each map leads from present ids to former ones.
#[derive(Default)]
struct Formers {
    /// By kind.
    entries: HashMap<String, HashMap<Id, Id>>,
    recipes: HashMap<Id, Id>,
    keys: HashMap<Id, Id>,
    events: HashMap<Id, Id>,
    mods: BTreeMap<String, String>,
}

/// Empty for nearly every guest.
#[derive(Clone, Default)]
pub(super) struct Spelling(Option<Arc<Formers>>);

/// The items and data keys that a guest's recipes, examples, odds, tags and filters on hooks name.
fn named_in(definitions: &Definitions, prefix: &str) -> BTreeSet<Id> {
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    for recipe in &definitions.recipes {
        inputs.extend(recipe.rows.iter().flatten());
        outputs.extend(&recipe.outputs);
    }
    for processor in &definitions.callbacks.processors {
        inputs.extend(processor.examples.iter().flat_map(|(inputs, _)| inputs));
        outputs.extend(processor.examples.iter().flat_map(|(_, outputs)| outputs));
        inputs.extend(processor.odds.iter().flat_map(|odds| &odds.inputs));
        outputs.extend(processor.odds.iter().map(|odds| &odds.pool));
    }
    let stacks = || outputs.iter().flat_map(|output| &output.choices).map(|(_, stack)| stack);
    let steps = definitions.tags.iter().flat_map(|tag| &tag.steps);
    let members = steps.filter_map(|step| if let TagStep::Add(name) = step { Some(name) } else { None });
    let names = inputs.iter().flat_map(|input| &input.any_of).chain(stacks().map(|stack| &stack.item)).chain(members);
    let reactions = &definitions.callbacks.reactions;
    let of_uses = reactions.uses.iter().flat_map(|each| each.items.iter().chain(&each.blocks));
    let names = names.chain(of_uses.chain(reactions.hook_blocks.values()).flatten()).chain(&reactions.neighbours);
    let data = inputs.iter().map(|input| &input.data).chain(stacks().map(|stack| &stack.data));
    let keys = data.flat_map(Data::iter).map(|(key, _)| key.clone());
    names.filter_map(|name| Id::qualify(&name.text, prefix).ok()).chain(keys).collect()
}

/// The prefixes that a guest spells out in the ids of what it defines.
fn defining_prefixes(definitions: &Definitions) -> impl Iterator<Item = &str> {
    let machines = definitions.machines.iter().map(|machine| &machine.id);
    let names = definitions.entries.iter().map(|entry| &entry.id).chain(machines);
    names.filter_map(|name: &Name| Some(name.text.split_once(':')?.0))
}

impl Formers {
    fn add_mod(&mut self, catalog: &Catalog, former: &str) {
        let Some(present) = catalog.0.renames.mods.get(former) else { return };
        if self.mods.contains_key(&**present) {
            return;
        }
        self.mods.insert(present.to_string(), former.into());
        let entries = catalog.registries().iter().flat_map(|registry| registry.entries()).map(|entry| entry.id());
        for id in entries.chain(catalog.recipes().iter().map(|recipe| recipe.id())) {
            if id.prefix() == &**present
                && let Ok(former) = Id::qualify(id.name(), former)
            {
                self.add_id(catalog, &former);
            }
        }
    }

    /// For all that has this former id, of whatever kind.
    fn add_id(&mut self, catalog: &Catalog, former: &Id) {
        let pair = |present: &Id| (present != former).then(|| (present.clone(), former.clone()));
        for registry in catalog.registries() {
            if let Some((present, former)) = registry.get(former.as_str()).and_then(|entry| pair(entry.id())) {
                self.entries.entry(registry.kind().into()).or_default().insert(present, former);
            }
        }
        self.recipes.extend(catalog.recipe(former.as_str()).and_then(|recipe| pair(recipe.id())));
        self.keys.extend(catalog.renamed_data_key(former.as_str()).as_ref().and_then(pair));
    }
}

impl Spelling {
    /// `dependencies` are as the manifest spells them, and `listed` is its `uses_former_ids`.
    pub fn new(
        catalog: &Catalog,
        info: &ModInfo,
        [dependencies, listed]: [&[String]; 2],
        definitions: &Definitions,
    ) -> Self {
        if catalog.0.renames.is_empty() && !catalog.registries().iter().any(Registry::has_former_ids) {
            return Self::default();
        }
        let (named, mut formers) = (named_in(definitions, info.id()), Formers::default());
        listed.iter().for_each(|former| formers.add_mod(catalog, former));

        let prefixes: BTreeSet<_> = named.iter().map(Id::prefix).collect();
        let knows_present = |former: &&str| prefixes.contains(catalog.0.renames.of_mod(former));
        let old_mods = dependencies.iter().map(String::as_str).filter(|former| !knows_present(former));
        old_mods.chain(defining_prefixes(definitions)).for_each(|former| formers.add_mod(catalog, former));

        for id in &named {
            let item = catalog.registries()[0].get(id.as_str()).map(|entry| entry.id().clone());
            // A mod knows what it calls its own things.
            let present = item.or_else(|| catalog.renamed_data_key(id.as_str()));
            if present.is_some_and(|present| present.prefix() != info.id() && !named.contains(&present)) {
                formers.add_id(catalog, id);
            }
        }
        listed.iter().filter_map(|text| text.parse().ok()).for_each(|former| formers.add_id(catalog, &former));

        for event in definitions.callbacks.events.iter().filter_map(|name| name.text.parse::<Id>().ok()) {
            formers.events.extend(catalog.0.renames.of_prefix(event.as_str()).map(|present| (present, event)));
        }

        let Formers { entries, recipes, keys, events, mods } = &formers;
        let is_needed =
            !entries.is_empty() || !mods.is_empty() || [recipes, keys, events].iter().any(|ids| !ids.is_empty());
        Self(is_needed.then(|| Arc::new(formers)))
    }

    #[inline]
    pub fn entry<'a>(&'a self, kind: &str, id: &'a Id) -> &'a str {
        self.0.as_ref().and_then(|formers| formers.entries.get(kind)?.get(id)).unwrap_or(id).as_str()
    }

    #[inline]
    pub fn item<'a>(&'a self, id: &'a Id) -> &'a str {
        self.entry(ITEM, id)
    }

    pub fn recipe<'a>(&'a self, id: &'a Id) -> &'a str {
        self.0.as_ref().and_then(|formers| formers.recipes.get(id)).unwrap_or(id).as_str()
    }

    /// As the guest subscribed to it.
    pub fn event<'a>(&'a self, id: &'a Id) -> &'a str {
        self.0.as_ref().and_then(|formers| formers.events.get(id)).unwrap_or(id).as_str()
    }

    #[inline]
    pub fn data(&self, catalog: &Catalog, data: &Data) -> Data {
        let Some(formers) = &self.0 else { return data.clone() };
        data.rekeyed(|key| {
            formers.keys.get(key).cloned().or_else(|| {
                let former = Id::qualify(key.name(), formers.mods.get(key.prefix())?).ok()?;
                // Only a key that is renamed back when the guest passes it on.
                (catalog.renamed_data_key(former.as_str()).as_ref() == Some(key)).then_some(former)
            })
        })
    }
}
