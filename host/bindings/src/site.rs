//! What a runtime keeps of each machine.

use craftbox::{Catalog, Context, Id, IdentityId, Ownership, Position, Stack, refit_slots};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::plain::Code;

/// Where a machine is and whose it is, so that calls need only its key; and the shape of the slots that the game has for it.
///
/// Saves hold these fields by position, so a new one needs a new format.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Site {
    pub position: Option<Position>,
    pub ownership: Option<Ownership>,
    pub width: usize,
    pub inputs: usize,
    pub outputs: usize,
}

impl Site {
    pub fn new(catalog: &Catalog, block: &Id, position: Option<Position>, ownership: Option<Ownership>) -> Self {
        let machine = catalog.machine(block.as_str());
        let (width, inputs, outputs) =
            machine.map_or((1, 0, 0), |it| (it.width(), it.input_slots(), it.output_slots()));
        Self { position, ownership, width, inputs, outputs }
    }

    /// Brings it up to date with the mods, and gives the stacks that then have no place in `slots`. A missing mod's machine
    /// keeps its shape.
    pub fn refit(&mut self, catalog: &Catalog, block: &Id, slots: Option<&mut Vec<Option<Stack>>>) -> Vec<Stack> {
        let Some(block) = catalog.block(block.as_str()) else { return Vec::new() };
        let before = std::mem::replace(self, Self::new(catalog, block.entry().id(), self.position, self.ownership));
        self.ownership.iter_mut().for_each(|ownership| ownership.adapt(block));
        let Some(slots) = slots else { return Vec::new() };
        let mut outputs = slots.split_off(before.inputs);
        let mut spilled = refit_slots(slots, before.width, self.width, self.inputs / self.width);
        spilled.extend(refit_slots(&mut outputs, 1, 1, self.outputs));
        slots.extend(outputs);
        spilled
    }

    pub fn context(&self, key: u64, actor: Option<IdentityId>) -> Context {
        let context = Context::new().by(actor).machine(key.into());
        let context = self.position.into_iter().fold(context, Context::at);
        self.ownership.into_iter().fold(context, Context::owned)
    }

    pub fn check_count(&self, key: u64, count: usize) -> Result<()> {
        let Self { inputs, outputs, .. } = *self;
        if count == inputs + outputs {
            return Ok(());
        }
        let message = format!(
            "machine {key} needs {} slots, {inputs} for inputs and then {outputs} for outputs, and not {count}",
            inputs + outputs
        );
        Err(Error::new(Code::BadArgument, message))
    }
}
