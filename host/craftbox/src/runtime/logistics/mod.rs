//! Movers and networks: what blocks move by themselves in a tick.

mod exchange;
mod intake;
mod items;
mod movers;
mod networks;
mod openings;
mod stock;
mod tanks;
mod wants;

pub(super) use intake::{Intake, Purpose};
pub use networks::Network;
pub use wants::Want;

use super::Runtime;
use super::pacing::Pacer;
use super::slot_source::SlotSource;
use super::state::{Carrier, State};
use crate::value::Face;

impl Runtime {
    /// Looks at the blocks that the game says have changed.
    fn survey(&self, state: &mut State, blocks: &impl SlotSource) {
        let traffic = &mut state.traffic;
        for position in std::mem::take(&mut traffic.unsurveyed) {
            let placed = blocks.block(position);
            let block = placed.as_ref().and_then(|placed| self.catalog.block(placed.id.as_str()));
            let logistics = block.and_then(|block| block.logistics.as_ref());
            if logistics.is_none() && traffic.is_idle() {
                continue;
            }
            match logistics.filter(|logistics| !logistics.movers.is_empty()) {
                Some(logistics) => traffic.movers.insert(position, logistics.clone()),
                None => traffic.movers.remove(&position),
            };
            let conduit = block.and_then(|block| block.conduit()).zip(placed.map(|placed| placed.ownership));
            traffic.networks.set(position, conduit);
            traffic.stir(position);
            if conduit.is_some() {
                let beside = Face::around(position).map(|(_, next)| next);
                let holds = |next| blocks.block(next).is_some_and(|block| block.holds_anything());
                beside.filter(|&next| holds(next)).for_each(|next| traffic.stir(next));
            }
        }
    }

    /// The part of a tick that comes after the machines'.
    pub(super) fn carry(&mut self, state: &mut State, blocks: &mut impl SlotSource, pacer: &mut Pacer) {
        self.survey(state, blocks);
        while let Some(carrier) = state.traffic.next(|| pacer.may_step()) {
            let is_restless = match carrier {
                Carrier::Mover(position, place) => self.run_mover(state, blocks, position, place),
                Carrier::Network(number) => self.run_network(state, blocks, number),
            };
            if is_restless {
                state.traffic.wake(carrier);
            }
        }
    }
}
