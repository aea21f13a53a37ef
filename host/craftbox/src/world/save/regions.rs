//! Taking regions out of memory, and bringing them back.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::super::World;
use super::super::unloaded::{cell_of, cell_region};
use super::super::unsaved::Part;
use super::error::SaveProblem;
use super::piece::{self, Piece};
use super::reconcile::item_data;
use crate::{Position, Region};

/// What becomes of the time for which a region was unloaded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimeAway {
    /// Its machines go on from where they stopped.
    Skip,
    /// Each of its machines is [caught up](crate::Runtime::fast_forward), by itself. Nothing has moved between them.
    CatchUp,
}

/// What [`World::load_region`] has done.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadedRegion {
    /// How many blocks have come back.
    pub blocks: usize,
    /// The machines that could not be caught up all the way, with the ticks that are left. The game can pass those to
    /// [`World::fast_forward`] after the next tick, or drop them.
    pub behind: Vec<(Position, u64)>,
}

impl World {
    /// Takes the blocks in a region out of the world until it is [loaded](Self::load_region) again, and says how many. They
    /// stay part of its save, and leave memory once they are in its file. No mod is told.
    ///
    /// ```
    /// # use craftbox::{Region, SaveProblem, TimeAway, World};
    /// # fn travel(world: &mut World) -> Result<(), SaveProblem> {
    /// let chunk = Region::new([0, 0, 0], [15, 255, 15]);
    /// world.unload_region(chunk)?;
    /// world.tick();
    /// world.load_region(chunk, TimeAway::CatchUp)?;
    /// # Ok(()) }
    /// ```
    ///
    /// Meanwhile nothing can be done to them or built among them. A network that crosses the region's edge works as if
    /// its conduits in there were broken, and is whole again afterwards.
    pub fn unload_region(&mut self, region: Region) -> Result<usize, SaveProblem> {
        self.forget_what_is_saved();
        let mut by_cell = BTreeMap::<_, BTreeSet<_>>::new();
        for position in self.blocks.within(region) {
            by_cell.entry(cell_of(position)).or_default().insert(position);
        }
        let (mods, mut count) = (self.header().mods, 0);
        for (cell, positions) in by_cell {
            let piece = Piece { tick: self.state.current_tick(), mods: mods.clone(), blocks: Vec::new() };
            count += positions.len();
            self.unload_piece(piece, cell_region(cell).overlap(region).unwrap_or(region), positions)?;
        }
        Ok(count)
    }

    fn unload_piece(
        &mut self,
        mut piece: Piece,
        extent: Region,
        positions: BTreeSet<Position>,
    ) -> Result<(), SaveProblem> {
        let stored = positions.into_iter().filter_map(|position| self.stored_block(position).transpose());
        for stored in stored.collect::<Result<Vec<_>, _>>()? {
            let machine =
                stored.machine.map(|number| self.runtime.detach(&mut self.state, &number.into())).transpose()?;
            let facing = self.blocks.remove(stored.position).map(|block| block.facing).unwrap_or_default();
            piece.blocks.push((stored, facing, machine));
        }
        let number = self.blocks.unloaded.next_number();
        self.blocks.unloaded.held.insert(number, piece.to_bytes(extent)?.into());
        self.blocks.unloaded.insert(number, extent);
        self.blocks.unsaved.mark(Part::Unloaded(number));
        Ok(())
    }

    /// Whether a position is clear of all that has been [unloaded](Self::unload_region). Empty space far from any block always is.
    pub fn is_loaded(&self, position: Position) -> bool {
        !self.blocks.unloaded.covers(position)
    }

    /// Brings back what has been [unloaded](Self::unload_region) in a region, and perhaps up to 15 blocks beyond it. It is
    /// brought up to date with the mods, as when a save is opened.
    ///
    /// It may read the world's file, and then waits for any save that is being written. After an error, some of the region
    /// may have been loaded, and the rest is still stored.
    pub fn load_region(&mut self, region: Region, time_away: TimeAway) -> Result<LoadedRegion, SaveProblem> {
        let mut loaded = LoadedRegion::default();
        for (number, extent) in self.blocks.unloaded.touching(region) {
            let (tick, positions) = self.load_piece(number, extent)?;
            let ticks = self.state.current_tick().saturating_sub(tick);
            loaded.blocks += positions.len();
            for position in positions.into_iter().filter(|_| time_away == TimeAway::CatchUp && ticks > 0) {
                let left = self.fast_forward(position, ticks).unwrap_or(0);
                loaded.behind.extend((left > 0).then_some((position, left)));
            }
        }
        Ok(loaded)
    }

    pub(super) fn piece_bytes(&self, number: u64) -> Result<Arc<[u8]>, SaveProblem> {
        match (self.blocks.unloaded.held.get(&number), &self.file) {
            (Some(bytes), _) => Ok(bytes.clone()),
            (None, Some(file)) => Ok(file.read_record(&piece::name(number))?.into()),
            (None, None) => Err(SaveProblem::NoFile),
        }
    }

    /// Whole or not at all. Gives the tick at which it was unloaded, and where its blocks are.
    fn load_piece(&mut self, number: u64, extent: Region) -> Result<(u64, BTreeSet<Position>), SaveProblem> {
        let Piece { tick, mods, mut blocks } = Piece::from_bytes(number, &self.piece_bytes(number)?)?;
        let mut positions = BTreeSet::new();
        for (block, _, machine) in &blocks {
            let is_free = extent.contains(block.position) && self.block(block.position).is_none();
            let is_sound =
                block.is_sound(&self.state, self.blocks.next_number) && block.machine.is_some() == machine.is_some();
            if !is_free || !is_sound || !positions.insert(block.position) {
                return Err(SaveProblem::damaged_record(&piece::name(number), "a block contradicts the rest"));
            }
            self.tables.id("block", block.block)?;
            self.unpack(&block.slots)?;
        }
        let stacks = item_data(&self.tables, blocks.iter_mut().map(|(block, ..)| block), []);
        self.runtime.migrate_stacks(&self.state, &mods, stacks)?;
        let machines = blocks.iter_mut().filter_map(|(block, _, machine)| block.machine.zip(machine.take()));
        self.runtime.attach_all(&mut self.state, &mods, machines)?;

        // Restoring fails only for an unknown integer or a key that is missing or taken, which the checks above rule out.
        self.blocks.unloaded.remove(number, extent);
        self.blocks.unsaved.mark(Part::Unloaded(number));
        blocks.into_iter().try_for_each(|(block, facing, _)| self.restore(block, facing).map(drop))?;
        Ok((tick, positions))
    }

    /// Runs `work` with all regions loaded, and unloads them again as they were.
    pub(super) fn with_all_loaded(&mut self, work: impl FnOnce(&mut Self)) -> Result<(), SaveProblem> {
        let mut pieces = Vec::new();
        for (number, extent) in self.blocks.unloaded.touching(Region::ALL) {
            pieces.push((extent, self.load_piece(number, extent)?));
        }
        work(self);
        let mods = self.header().mods;
        pieces.into_iter().try_for_each(|(extent, (tick, positions))| {
            self.unload_piece(Piece { tick, mods: mods.clone(), blocks: Vec::new() }, extent, positions)
        })
    }
}
