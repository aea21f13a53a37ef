//! Filling and draining the tanks of blocks.

use super::{Position, World, WorldError};
use crate::{Action, IdentityId, MachineKey, Quantity, TankLevel};

impl World {
    /// The tanks of the block at a position. Most blocks have none.
    pub fn tanks(&self, position: Position) -> Result<Vec<TankLevel>, WorldError> {
        let Some(key) = self.blocks.get(position)?.machine_key() else { return Ok(Vec::new()) };
        Ok(self.runtime.tanks(&self.state, &key)?)
    }

    fn with_tanks(&mut self, actor: IdentityId, action: Action, position: Position) -> Result<MachineKey, WorldError> {
        let key = self.checked(actor, action, position)?.machine_key();
        let has_tanks = !self.tanks(position)?.is_empty();
        key.filter(|_| has_tanks).ok_or(WorldError::NoTank(position))
    }

    /// Puts something from outside the world in a block's tanks, as far as it fits: see
    /// [`Runtime::fill`](crate::Runtime::fill). Says how much; none at all is an error.
    pub fn fill(
        &mut self,
        actor: IdentityId,
        position: Position,
        tank: Option<&str>,
        thing: &Quantity,
    ) -> Result<u64, WorldError> {
        let key = self.with_tanks(actor, Action::Insert, position)?;
        match self.runtime.fill(&mut self.state, &key, tank, thing)? {
            0 => Err(WorldError::NoRoom),
            amount => Ok(amount),
        }
    }

    /// Takes something out of a block's tanks and out of the world: see [`Runtime::drain`](crate::Runtime::drain).
    /// Says how much; none at all is an error.
    pub fn drain(
        &mut self,
        actor: IdentityId,
        position: Position,
        tank: Option<&str>,
        thing: &Quantity,
    ) -> Result<u64, WorldError> {
        let key = self.with_tanks(actor, Action::Take, position)?;
        match self.runtime.drain(&mut self.state, &key, tank, thing)? {
            0 => Err(WorldError::NothingToMove),
            amount => Ok(amount),
        }
    }
}
