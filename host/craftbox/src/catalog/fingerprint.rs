//! Digests of definitions that do not depend on integers.
//!
//! They are sent and saved, so what goes into them is part of those formats. A field that is added later goes in only
//! where it is used, so that content which uses nothing new keeps its fingerprint.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Catalog;
use super::choice::Choice;
use super::view::{DrawView, IngredientView, OutputView, RecipeView};
#[cfg(feature = "runtime")]
use super::view::{ItemView, MachineView};
use crate::value::{HashMap, encode};

pub(crate) type Fingerprint = [u8; 16];

/// BLAKE3 over the postcard encodings of values.
#[derive(Default)]
pub(crate) struct Digest(blake3::Hasher);

impl Digest {
    pub fn add(&mut self, value: &impl Serialize) -> &mut Self {
        self.0.update(&encode(value));
        self
    }

    /// As JSON, whose fields have names, so that a later field which is left out changes nothing.
    fn add_named(&mut self, value: &impl Serialize) {
        // Plain values have no way to fail.
        self.add(&serde_json::to_vec(value).unwrap_or_default());
    }

    pub fn finish(&self) -> Fingerprint {
        let mut fingerprint = Fingerprint::default();
        self.0.finalize_xof().fill(&mut fingerprint);
        fingerprint
    }
}

impl Catalog {
    /// For each mod that has recipes, a digest of all that decides what they match and give.
    pub(crate) fn recipe_fingerprints(&self) -> BTreeMap<&str, Fingerprint> {
        let mut known = HashMap::<*const Choice, Fingerprint>::default();
        let mut accepted = |choice: &Choice| {
            *known.entry(choice).or_insert_with(|| {
                let mut ids: Vec<_> =
                    choice.items.iter().filter_map(|&item| Some(self.item(item)?.entry.id())).collect();
                ids.sort_unstable();
                Digest::default().add(&ids).finish()
            })
        };
        let mut digests = BTreeMap::<_, Digest>::new();
        for recipe in self.recipes() {
            let RecipeView {
                id,
                mod_id,
                edited_by: _,
                category,
                structure,
                inputs,
                outputs,
                ticks,
                priority,
                mirrored,
                guide_only,
                data_from,
                handler,
                extras,
            } = RecipeView::of(recipe, self);
            let inputs = inputs.into_iter().map(|IngredientView { any_of, count, data, keep, wear, position }| {
                let damage = (keep || wear > 0).then_some(wear);
                (accepted(any_of), count, data, damage, position.unwrap_or_default())
            });
            let outputs = outputs.into_iter().map(|OutputView { chance, pool }| {
                let pool = pool.into_iter().map(|DrawView { weight, item, count, data }| (weight, item, count, data));
                (chance, pool.collect::<Vec<_>>())
            });
            let rules = (structure as u8, ticks, priority, mirrored, guide_only, data_from, handler);
            let (inputs, outputs): (Vec<_>, Vec<_>) = (inputs.collect(), outputs.collect());
            let digest = digests.entry(mod_id).or_default().add(&(id, category, rules, inputs, outputs));
            extras.into_iter().for_each(|extras| digest.add_named(extras));
        }
        digests.into_iter().map(|(mod_id, digest)| (mod_id, digest.finish())).collect()
    }

    /// Adds what machines and items have that could make an idle machine start. `first` takes what the first release
    /// compared. Gives a fingerprint of the rest, which is all zeros if there is none.
    #[cfg(feature = "runtime")]
    pub(crate) fn digest_machines_and_items(&self, first: &mut Digest) -> Fingerprint {
        let mut later = None::<Digest>;
        for machine in self.machines() {
            let MachineView {
                id,
                name: _,
                width,
                height,
                output_slots,
                automatic,
                categories,
                processor,
                parameters,
                outfit,
            } = MachineView::of(machine);
            first.add(&(id, width, height, output_slots, automatic, categories, parameters, processor));
            if !outfit.is_empty() {
                later.get_or_insert_default().add_named(&(id, outfit));
            }
        }
        let (mut limits, mut uses) = (Vec::new(), BTreeMap::new());
        for item in self.items() {
            let ItemView { entry, max_stack, max_damage, remainder, fuel, upgrade } = ItemView::of(item, self);
            limits.push((entry.id, max_stack, max_damage));
            if remainder.is_some() || fuel.is_some() || upgrade.is_some() {
                uses.insert(entry.id, (remainder, fuel, upgrade));
            }
        }
        limits.sort_unstable();
        first.add(&limits);
        if !uses.is_empty() {
            later.get_or_insert_default().add_named(&uses);
        }
        for odds in self.odds() {
            later.get_or_insert_default().add_named(&RecipeView::of(odds, self));
        }
        later.map(|digest| digest.finish()).unwrap_or_default()
    }
}
