//! Changing the mods of a running world.

use super::super::World;
use super::error::SaveProblem;
use super::file::FORMAT;
use super::reconcile::reconcile;
use super::records::Contents;
use super::report::SaveReport;
use crate::Runtime;

impl World {
    /// Goes on with other mods: a hot swap. Load `runtime` as the present one was, with whatever
    /// has changed.
    ///
    /// Blocks, inventories, jobs and storage carry over as if the world were saved and reopened,
    /// but nothing is written. If it fails, the old mods go on running. Stacks and ids taken from
    /// the old [`catalog`](Self::catalog) mean nothing afterwards.
    pub fn swap(&mut self, mut runtime: Runtime) -> Result<SaveReport, SaveProblem> {
        let mut contents = self.contents()?;
        let report = reconcile(&mut runtime, &mut contents)?;
        runtime.inherit(&self.runtime);
        let mut new = Self::unreconciled(runtime, 0);
        new.take_contents(contents, &report)?;

        let old = std::mem::replace(self, new);
        let adapted = std::mem::replace(&mut self.blocks.unsaved, old.blocks.unsaved);
        adapted.parts().into_iter().for_each(|part| self.blocks.unsaved.mark(part));
        self.file = old.file;
        self.adopt_clients(old.clients);
        Ok(report)
    }

    fn contents(&mut self) -> Result<Contents, SaveProblem> {
        let (mut blocks, mut inventories) = (Vec::new(), Vec::new());
        for position in self.blocks().map(|block| block.position).collect::<Vec<_>>() {
            blocks.extend(self.stored_block(position)?);
        }
        for (id, slots) in self.blocks.inventories.clone() {
            inventories.push((id, self.pack(&slots)?));
        }
        let (facings, unloaded) = (self.turned_blocks().collect(), self.blocks.unloaded.clone());
        let (header, tables, state) = (self.header(), self.tables.clone(), self.state.clone());
        // Changing a mod in place is what a swap is for, so there is no lock to compare with.
        Ok(Contents { format: FORMAT, header, lock: None, tables, state, blocks, facings, inventories, unloaded })
    }
}
