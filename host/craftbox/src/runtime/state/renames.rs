//! Keeping the recipes, events and item data that a state holds in step with the mods.

use super::changes::Record;
use super::{MachineState, News, State};
use crate::catalog::Catalog;
use crate::value::{Data, Id, NamedStack};

impl MachineState {
    fn recipes_mut(&mut self) -> impl Iterator<Item = &mut Id> {
        let with_bonus = self.equipment.iter_mut().flat_map(|equipment| &mut equipment.bonus).map(|(recipe, _)| recipe);
        self.choice.iter_mut().chain(self.job.iter_mut().flat_map(|job| &mut job.recipe)).chain(with_bonus)
    }

    fn stacks_mut(&mut self) -> impl Iterator<Item = &mut NamedStack> {
        let in_groups = self.equipment.iter_mut().flat_map(|each| each.groups.values_mut()).flatten().flatten();
        let in_job = self.job.iter_mut().flat_map(|job| {
            let bonus = job.work.iter_mut().flat_map(|work| &mut work.bonus_outputs);
            job.inputs.iter_mut().chain(&mut job.outputs).chain(bonus)
        });
        in_groups.chain(in_job)
    }
}

impl State {
    /// In choices, locks, jobs, unlocks and the news that is waiting for mods.
    pub(super) fn follow_recipe_renames(&mut self, catalog: &Catalog) {
        let present = |id: &Id| catalog.recipe(id.as_str()).map(|recipe| recipe.id()).filter(|present| *present != id);
        let rename = |id: &mut Id| present(id).map(|present| id.clone_from(present)).is_some();
        for machine in self.machines.values_mut() {
            if machine.recipes_mut().map(rename).filter(|&is_renamed| is_renamed).count() > 0 {
                self.changed.mark(|| Record::Machine(machine.serial, machine.key.clone()));
            }
        }
        for (&who, unlocked) in &mut self.unlocks {
            if unlocked.iter().any(|id| present(id).is_some()) {
                *unlocked = unlocked.iter().map(|id| present(id).unwrap_or(id).clone()).collect();
                self.changed.mark(|| Record::Identity(who));
            }
        }
        for (mod_id, own) in &mut self.mods {
            for notice in &mut own.backlog {
                if let News::Crafted(Some(recipe), _) = &mut notice.news
                    && rename(recipe)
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
        let mut apply = |stack: &mut NamedStack| Ok(change(stack)?.map(|data| stack.data = data).is_some());
        // In their order, so that the same fault is met first every time.
        let mut machines: Vec<_> = self.machines.values_mut().collect();
        machines.sort_unstable_by_key(|machine| machine.serial);
        let mut count = 0;
        for machine in machines {
            let before = count;
            for stack in machine.stacks_mut() {
                count += usize::from(apply(stack)?);
            }
            if count > before {
                self.changed.mark(|| Record::Machine(machine.serial, machine.key.clone()));
            }
        }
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
