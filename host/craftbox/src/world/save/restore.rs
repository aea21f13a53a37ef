//! From a save's contents to blocks and inventories that suit the loaded mods.

use super::super::block::{GridCell, Layout};
use super::super::unsaved::Part;
use super::super::{GridId, PlacedBlock, World};
use super::records::Contents;
use super::v1::{Slots, StoredBlock};
use super::{SaveProblem, SaveReport};
use crate::{Face, ItemId, MachineKey, Stack, TableError, refit_slots};

fn damaged(error: TableError) -> SaveProblem {
    SaveProblem::Damaged(error.to_string())
}

/// Keeps each stack in its row and column, or its output slot, if there still is one. The others
/// go after the outputs.
fn rearrange(mut inputs: Vec<Option<Stack>>, old: Layout, new: Layout) -> Vec<Option<Stack>> {
    let mut outputs = inputs.split_off(old.inputs);
    let from_inputs = refit_slots(&mut inputs, old.width, new.width, new.inputs / new.width.max(1));
    let from_outputs = refit_slots(&mut outputs, 1, 1, new.outputs);
    inputs.into_iter().chain(outputs).chain(from_inputs.into_iter().chain(from_outputs).map(Some)).collect()
}

impl World {
    /// Gives an empty world the contents of a save, which have been reconciled with its runtime.
    pub(super) fn take_contents(&mut self, contents: Contents, report: &SaveReport) -> Result<(), SaveProblem> {
        let Contents { format: _, header, lock: _, tables, state, blocks, facings, inventories, unloaded } = contents;
        self.blocks.unloaded = unloaded;
        (self.state, self.tables) = (state, tables);
        (self.absent_mods, self.blocks.next_number) = (report.missing_mods.clone(), header.next_number);
        let mut adapted = Vec::new();
        for block in blocks {
            let position = block.position;
            let facing = facings.get(&position).copied().unwrap_or_default();
            adapted.extend(self.restore(block, facing)?.then_some(position));
        }
        self.blocks.unsaved.clear();
        adapted.into_iter().for_each(|position| self.blocks.unsaved.mark(Part::Block(position)));
        for (id, slots) in inventories {
            self.blocks.inventories.insert(id, self.unpack(&slots)?);
        }
        if report.migrated_stacks > 0 {
            self.mark_all_unsaved();
        }
        // A mod that was disabled when the world was saved is running now.
        self.runtime.tell_missed_news(&mut self.state);
        Ok(())
    }

    /// The next save records the mods' new versions, and so must hold every stack that was migrated to them.
    fn mark_all_unsaved(&mut self) {
        let blocks = self.blocks().map(|block| Part::Block(block.position));
        let parts: Vec<_> = blocks.chain(self.blocks.inventories.keys().copied().map(Part::Inventory)).collect();
        parts.into_iter().for_each(|part| self.blocks.unsaved.mark(part));
    }

    pub(super) fn unpack(&self, slots: &Slots) -> Result<Vec<Option<Stack>>, SaveProblem> {
        self.tables.unpack_slots(self.catalog(), slots).map_err(damaged)
    }

    /// Adds a block, and says whether it had to be changed.
    pub(super) fn restore(&mut self, stored: StoredBlock, facing: Face) -> Result<bool, SaveProblem> {
        let StoredBlock { position, block, grid, ownership, data, machine, width, inputs, outputs, slots } = stored;
        let id = self.tables.id("block", block).map_err(damaged)?.clone();
        let layout = Layout { width: width as usize, inputs: inputs as usize, outputs: outputs as usize };
        let mut placed = PlacedBlock {
            id,
            position,
            facing,
            grid: GridCell::new(GridId(grid)),
            ownership,
            data,
            machine,
            slots: self.unpack(&slots)?,
            layout,
        };

        let catalog = self.catalog().clone();
        if let Some(block) = catalog.block(placed.id.as_str()) {
            placed.layout = Layout::of(&catalog, block);
            if placed.layout != layout {
                placed.slots = rearrange(placed.slots, layout, placed.layout);
            }
            match machine.map(MachineKey::from) {
                None if block.has_state() => {
                    let number = self.add_state(block)?;
                    self.state.wake(&number.into());
                    placed.machine = Some(number);
                }
                Some(key) if catalog.machine(placed.id.as_str()).is_none() => {
                    // It keeps its state for as long as it has tanks, or anything in those that it had.
                    let has_tanks = block.has_state() || !self.runtime.tanks(&self.state, &key)?.is_empty();
                    let is_bare =
                        self.state.machine(&key).is_none_or(|it| it.job().is_none() && it.held().count() == 0);
                    let held = match has_tanks {
                        true if is_bare && layout.outputs == 0 => Vec::new(),
                        true => self.state.empty_machine(&key)?,
                        false => self.state.remove_machine(&key)?,
                    };
                    placed.slots.extend(held.iter().map(|stack| Some(catalog.resolve_stack(stack))));
                    placed.machine = machine.filter(|_| has_tanks);
                }
                _ => {}
            }
            // What is left in a block that has become plain stays its owner's.
            if block.is_functional() || placed.machine.is_none() && placed.slots.iter().all(Option::is_none) {
                placed.ownership.adapt(block);
            }
        }
        let is_changed = (placed.ownership, placed.layout, placed.machine) != (ownership, layout, machine);
        self.blocks.insert(placed);
        Ok(is_changed)
    }

    /// Deletes missing mods' blocks with all that they hold, and their items, jobs and storage.
    pub(super) fn purge(&mut self) {
        let catalog = self.catalog().clone();
        let is_missing = |stack: &Stack| stack.item() == ItemId::UNKNOWN;
        let clear = |slots: &mut Vec<Option<Stack>>| {
            slots.iter_mut().for_each(|slot| _ = slot.take_if(|stack| is_missing(stack)))
        };
        let survey: Vec<_> = self
            .blocks()
            .map(|b| (b.position, catalog.block(b.id.as_str()).is_none(), b.slots.iter().flatten().any(is_missing)))
            .collect();
        for (position, is_gone, holds_missing) in survey {
            if is_gone {
                self.blocks.remove(position);
            } else if holds_missing {
                self.blocks.get_mut(position).into_iter().for_each(|block| clear(&mut block.slots));
                self.wake_if_machine(position);
            }
        }
        self.blocks.inventories.values_mut().for_each(clear);
        self.blocks.inventories.keys().for_each(|&id| self.blocks.unsaved.mark(Part::Inventory(id)));
        self.state.purge(&catalog);
        self.tables.purge(&catalog);
        self.absent_mods.clear();
    }
}
