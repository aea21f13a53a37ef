//! Digests of recipes that do not depend on integers. They are sent and saved, so what goes into
//! them is part of those formats.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Catalog, Choice, Output};
use crate::HashMap;
use crate::structure::Usage;

pub(crate) type Fingerprint = [u8; 16];

/// BLAKE3 over the postcard encodings of values.
#[derive(Default)]
pub(crate) struct Digest(blake3::Hasher);

impl Digest {
    pub fn add(&mut self, value: &impl Serialize) -> &mut Self {
        self.0.update(&crate::format::encode(value));
        self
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
        let output = |output: &Output| {
            (
                output.chance,
                output.choices.iter().map(|(weight, stack)| (*weight, self.name_stack(stack))).collect::<Vec<_>>(),
            )
        };
        let mut digests = BTreeMap::<_, Digest>::new();
        for r in self.recipes() {
            let mut inputs = Vec::new();
            for each in &r.ingredients {
                let usage = match each.usage {
                    Usage::Consume => None,
                    Usage::Keep => Some(0),
                    Usage::Wear(damage) => Some(damage),
                };
                inputs.push((accepted(&each.choice), each.count, &each.data, usage, each.x, each.y));
            }
            let rules = (r.structure as u8, r.ticks, r.priority, r.mirrored, r.guide_only, r.data_from, r.handler());
            let outputs: Vec<_> = r.outputs.iter().map(output).collect();
            digests.entry(r.mod_id()).or_default().add(&(&r.id, &r.category, rules, inputs, outputs));
        }
        digests.into_iter().map(|(mod_id, digest)| (mod_id, digest.finish())).collect()
    }
}
