//! Turning a world into records, and saving them.

use std::path::Path;
use std::sync::Arc;

use super::super::unsaved::Part;
use super::super::{Position, World};
use super::error::{SaveError, SaveProblem};
use super::file::SaveFile;
use super::pending::{Collected, PendingSave, SharedFile};
use super::v1::{Header, Slots, StoredBlock};
use super::{piece, records};
use crate::{Face, Lock, Region, SaveTables, Stack, TableError};

fn entry_count(tables: &SaveTables) -> usize {
    tables.tables().iter().map(|table| table.entries().len()).sum()
}

impl World {
    /// The integers that this world is saved with, and that it sends to peers.
    pub fn tables(&self) -> &SaveTables {
        &self.tables
    }

    /// Writes the whole world to a new file, which is its save from then on.
    pub fn save_as(&mut self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        let path = path.as_ref();
        let mut parts: Vec<_> = self.blocks().map(|block| Part::Block(block.position)).collect();
        parts.extend(self.blocks.inventories.keys().copied().map(Part::Inventory));
        parts.extend(self.turned_blocks().map(|(position, _)| Part::Facing(position)));
        parts.push(Part::Tables);
        let mut collected = self.collect(&parts).map_err(|problem| problem.at(path))?;
        for (number, _) in self.blocks.unloaded.touching(Region::ALL) {
            let bytes = self.piece_bytes(number).map_err(|problem| problem.at(path))?;
            collected.records.push((piece::name(number), Some(bytes.to_vec())));
        }
        let state = self.state.records().into_iter().map(|(name, bytes)| (name, Some(bytes)));
        let all = collected.encode(state).map_err(|problem| problem.at(path))?;
        let file = SaveFile::create(path, all).map_err(|error| SaveProblem::from(error).at(path))?;

        self.file = Some(Arc::new(SharedFile::new(file)));
        self.state.mark_saved_up_to(self.state.revision());
        self.blocks.unsaved.clear();
        self.blocks.unloaded.held.clear();
        Ok(())
    }

    /// Writes what has changed, in one transaction: if this fails or the process dies, the file
    /// holds the world as last saved, and saving can be tried again.
    pub fn save(&mut self) -> Result<(), SaveError> {
        self.begin_save()?.write()?;
        self.forget_what_is_saved();
        Ok(())
    }

    /// Collects what has changed, to be written on another thread while the world goes on.
    ///
    /// ```no_run
    /// # fn autosave(world: &mut craftbox::World) -> Result<(), craftbox::SaveError> {
    /// let pending = world.begin_save()?;
    /// let writer = std::thread::spawn(move || pending.write());
    /// world.tick();
    /// # Ok(()) }
    /// ```
    ///
    /// Pending saves may overlap, fail or be dropped. Each holds all that is not known to be in the file.
    pub fn begin_save(&mut self) -> Result<PendingSave, SaveError> {
        let file = self.file.clone().ok_or_else(|| SaveProblem::NoFile.at(Path::new("")))?;
        self.forget_what_is_saved();
        let world = self.collect(&self.blocks.unsaved.parts()).map_err(|problem| problem.at(&file.path))?;
        let state = self.state.take_changes();
        Ok(PendingSave { file, receipt: (self.blocks.unsaved.begin_save(), state.revision()), world, state })
    }

    pub(super) fn forget_what_is_saved(&mut self) {
        if let Some((save, revision)) = self.file.as_ref().and_then(|file| file.written())
            && self.blocks.unsaved.confirm(save)
        {
            self.state.mark_saved_up_to(revision);
            self.blocks.unloaded.held.retain(|&number, _| !self.blocks.unsaved.is_saved(Part::Unloaded(number)));
        }
    }

    pub(super) fn header(&self) -> Header {
        // A server is not missing anything without the client-only ones.
        let loaded = self
            .catalog()
            .mods()
            .iter()
            .filter(|info| info.side() != crate::Side::Client)
            .map(|info| (info.id().into(), info.version().into()));
        Header {
            next_number: self.blocks.next_number,
            mods: self.absent_mods.clone().into_iter().chain(loaded).collect(),
        }
    }

    pub(super) fn turned_blocks(&self) -> impl Iterator<Item = (Position, Face)> {
        let turned = self.blocks.all().filter(|block| block.facing != Face::default());
        turned.map(|block| (block.position, block.facing))
    }

    pub(super) fn pack(&mut self, slots: &[Option<Stack>]) -> Result<Slots, TableError> {
        self.tables.pack_slots(self.runtime.catalog(), slots)
    }

    pub(super) fn stored_block(&mut self, position: Position) -> Result<Option<StoredBlock>, SaveProblem> {
        let Some(placed) = self.blocks.find(position) else { return Ok(None) };
        let block = self.tables.table("block")?.integer(placed.id.as_str());
        Ok(Some(StoredBlock {
            position,
            block: block.ok_or_else(|| SaveProblem::Damaged(format!("its table lacks the block `{}`", placed.id)))?,
            grid: placed.grid().0,
            ownership: placed.ownership,
            slots: self.tables.pack_slots(self.runtime.catalog(), &placed.slots)?,
            data: placed.data.clone(),
            machine: placed.machine,
            width: placed.layout.width as u32,
            inputs: placed.layout.inputs as u32,
            outputs: placed.layout.outputs as u32,
        }))
    }

    /// The world's own records, without the state's.
    fn collect(&mut self, parts: &[Part]) -> Result<Collected, SaveProblem> {
        let (mut all, mut blocks) = (vec![records::header(&self.header(), &Lock::new(self.catalog()))?], Vec::new());
        for &part in parts {
            match part {
                Part::Block(position) => blocks.push((position, self.stored_block(position)?)),
                Part::Grid(grid) => {
                    for position in self.blocks.grids.positions(grid).collect::<Vec<_>>() {
                        blocks.push((position, self.stored_block(position)?));
                    }
                }
                Part::Facing(position) => {
                    all.push(records::facing(position, self.block(position).map(|block| block.facing))?);
                }
                Part::Inventory(id) => {
                    let slots = self.blocks.inventories.get(&id).cloned().unwrap_or_default();
                    all.push(records::inventory(id, self.pack(&slots)?)?);
                }
                // It is held until it is saved, unless it has been loaded again.
                Part::Unloaded(number) => {
                    all.push((piece::name(number), self.blocks.unloaded.held.get(&number).map(|bytes| bytes.to_vec())));
                }
                Part::Tables => {}
            }
        }
        // They go last, since packing a stack can add an entry.
        let entries = Some(entry_count(&self.tables));
        if std::mem::replace(&mut self.saved_entries, entries) != entries || parts.contains(&Part::Tables) {
            all.push(records::tables(&self.tables)?);
            self.blocks.unsaved.mark(Part::Tables);
        }
        Ok(Collected { records: all, blocks })
    }
}
