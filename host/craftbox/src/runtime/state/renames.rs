//! Keeping the recipes, events and item data that a state holds in step with the mods.

use super::changes::Record;
use super::{Job, MachineState, News, State};
use crate::catalog::Catalog;
use crate::value::{Data, Id, NamedStack};

/// The recipe's present id, if this is a former one.
fn renamed<'a>(catalog: &'a Catalog, id: &Id) -> Option<&'a Id> {
    catalog.recipe(id.as_str()).map(|recipe| recipe.id()).filter(|present| *present != id)
}

fn rename(catalog: &Catalog, id: &mut Id) -> bool {
    renamed(catalog, id).map(|present| id.clone_from(present)).is_some()
}

impl MachineState {
    pub(super) fn has_former_recipe(&self, catalog: &Catalog) -> bool {
        let with_bonus = self.equipment().and_then(|equipment| equipment.bonus.as_ref()).map(|(recipe, _)| recipe);
        let ordered = self.orders().iter().map(|order| &order.recipe);
        let mut recipes =
            [self.choice(), self.job().and_then(Job::recipe), with_bonus].into_iter().flatten().chain(ordered);
        recipes.any(|id| renamed(catalog, id).is_some())
    }

    pub(super) fn follow_recipe_renames(&mut self, catalog: &Catalog) {
        let rename = |id: &mut Id| _ = rename(catalog, id);
        self.setup_mut().choice.iter_mut().for_each(rename);
        self.job.iter_mut().flat_map(|job| &mut job.details_mut().recipe).for_each(rename);
        self.existing_equipment().into_iter().flat_map(|each| &mut each.bonus).for_each(|(recipe, _)| rename(recipe));
        if !self.orders().is_empty() {
            self.orders_mut().iter_mut().for_each(|order| rename(&mut order.recipe));
        }
    }

    /// Every stack in its job and its slot groups.
    pub(crate) fn stacks(&self) -> impl Iterator<Item = &NamedStack> {
        let in_groups = self.equipment().into_iter().flat_map(|each| each.groups.values()).flatten().flatten();
        let in_job = self.job.iter().map(Job::details).flat_map(|job| {
            job.inputs.iter().chain(&job.outputs).chain(job.work.iter().flat_map(|work| &work.bonus_outputs))
        });
        in_groups.chain(in_job)
    }

    /// Gives each of [those](Self::stacks), in the same order, its new data if it has any. Says how many have.
    pub(crate) fn set_item_data(&mut self, new: Vec<Option<Data>>) -> usize {
        let count = new.iter().flatten().count();
        if count == 0 {
            return 0;
        }
        let mut new = new.into_iter();
        let mut set = |stack: &mut NamedStack| new.next().flatten().into_iter().for_each(|data| stack.data = data);
        let groups = self.existing_equipment().into_iter().flat_map(|each| each.groups.values_mut());
        groups.flatten().flatten().for_each(&mut set);
        if let Some(job) = self.job.as_mut().map(Job::details_mut) {
            let bonus = job.work.iter_mut().flat_map(|work| &mut work.bonus_outputs);
            job.inputs.iter_mut().chain(&mut job.outputs).chain(bonus).for_each(set);
        }
        count
    }
}

impl State {
    /// In unlocks, and in the news that is waiting for mods.
    pub(super) fn follow_recipe_renames(&mut self, catalog: &Catalog) {
        let present = |id: &Id| renamed(catalog, id);
        for (&who, unlocked) in &mut self.unlocks {
            if unlocked.iter().any(|id| present(id).is_some()) {
                *unlocked = unlocked.iter().map(|id| present(id).unwrap_or(id).clone()).collect();
                self.changed.mark(|| Record::Identity(who));
            }
        }
        for (mod_id, own) in &mut self.mods {
            for notice in &mut own.backlog {
                if let News::Crafted(Some(recipe), _) = &mut notice.news
                    && rename(catalog, recipe)
                {
                    self.changed.mark(|| Record::Mod(mod_id.clone()));
                }
            }
        }
    }

    /// In the events that are on their way.
    pub(super) fn follow_event_renames(&mut self, catalog: &Catalog) {
        for (mod_id, own) in &mut self.mods {
            for event in own.mail.events_mut() {
                let id = catalog.0.renames.with_present_prefix(event.id.clone());
                let block = event
                    .block
                    .as_ref()
                    .map(|id| catalog.block(id.as_str()).map_or(id, |block| block.entry().id()).clone());
                if id != event.id || block != event.block {
                    (event.id, event.block) = (id, block);
                    self.changed.mark(|| Record::Mod(mod_id.clone()));
                }
            }
        }
    }

    /// Gives each stack the data that `change` has for it, if any, and says how many stacks of machines that was.
    /// After an error only some have been changed.
    pub(crate) fn change_item_data<E>(
        &mut self,
        mut change: impl FnMut(&NamedStack) -> Result<Option<Data>, E>,
    ) -> Result<usize, E> {
        let mut count = 0;
        // In their order, so that the same fault is met first every time.
        for key in self.keys_where(|machine| machine.stacks().next().is_some()) {
            let stacks = self.machine(&key).into_iter().flat_map(MachineState::stacks);
            let new = stacks.map(&mut change).collect::<Result<Vec<_>, _>>()?;
            if new.iter().any(Option::is_some) {
                count += self.machine_mut(&key).map_or(0, |machine| machine.set_item_data(new));
            }
        }
        let mut apply = |stack: &mut NamedStack| Ok(change(stack)?.map(|data| stack.data = data).is_some());
        for (mod_id, own) in &mut self.mods {
            for notice in &mut own.backlog {
                let News::Crafted(_, made) = &mut notice.news else { continue };
                for stack in made {
                    if apply(stack)? {
                        self.changed.mark(|| Record::Mod(mod_id.clone()));
                    }
                }
            }
        }
        Ok(count)
    }
}
