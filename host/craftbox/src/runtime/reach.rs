//! Which mods have a say in the crafts of each kind of machine.

use std::collections::BTreeSet;

use super::Guests;
use crate::catalog::{Callback, Machine};
use crate::value::{HashMap, Hook};

#[derive(Default)]
pub(super) struct Reach {
    /// The guests whose `after-craft` hooks hear of its crafts.
    pub listeners: Vec<usize>,
    /// Whether any hook at all is called for them.
    pub is_hooked: bool,
    /// The one guest that plans them, if that has nothing to do with any other while machines work. It can then run on a
    /// thread of its own.
    pub lane: Option<usize>,
}

impl Guests {
    /// For each of the catalog's machines.
    pub(super) fn find_reaches(&self) -> Vec<Reach> {
        let guest_of = |callback: &Callback| self.places[callback.mod_index];
        let mut handlers = HashMap::<_, BTreeSet<_>>::default();
        for recipe in self.catalog.recipes() {
            if let Some(guest) = recipe.handler.as_deref().and_then(guest_of) {
                handlers.entry(recipe.category()).or_default().insert(guest);
            }
        }
        let hooked = |kind: &Machine, hook| -> Vec<usize> {
            self.subscribers(hook)
                .iter()
                .copied()
                .filter(|&guest| self.is_concerned(guest, hook, Some(kind.id())))
                .collect()
        };
        let consulting = self.consultable.iter().enumerate().filter(|(_, others)| !others.is_empty());
        let mut entangled: BTreeSet<_> =
            consulting.flat_map(|(guest, others)| others.iter().copied().chain([guest])).collect();

        let mut reaches = Vec::new();
        for kind in self.catalog.machines() {
            let (listeners, judges) = (
                hooked(kind, Hook::AfterCraft),
                [Hook::BeforeCraft, Hook::Access].map(|hook| hooked(kind, hook)).concat(),
            );
            let own = [kind.processor().map(|each| &each.callback), kind.outfit.handler.as_deref()];
            let mut planners: BTreeSet<_> = own.into_iter().flatten().filter_map(guest_of).collect();
            planners.extend(kind.categories().iter().filter_map(|category| handlers.get(category)).flatten());
            if planners.len() > 1 || !judges.is_empty() {
                entangled.extend(&planners);
            }
            entangled.extend(listeners.iter().chain(&judges));
            let is_hooked = !listeners.is_empty() || !judges.is_empty();
            reaches.push(Reach { listeners, is_hooked, lane: planners.first().copied() });
        }
        reaches.iter_mut().for_each(|reach| _ = reach.lane.take_if(|guest| entangled.contains(guest)));
        reaches
    }
}
