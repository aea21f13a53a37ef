//! One turn of a network.

use std::sync::Arc;

use super::exchange::{Contact, Exchange, Leave, ORDER};
use super::items::Items;
use super::stock::Stock;
use super::tanks::Measured;
use crate::catalog::faces::Faces;
use crate::runtime::Runtime;
use crate::runtime::slot_source::SlotSource;
use crate::runtime::state::State;
use crate::source::definitions::ITEM;
use crate::value::{Position, TankRole};

/// Stores do not fill each other, which would never end.
const NETWORK_ORDER: &[(TankRole, TankRole)] = ORDER.split_at(3).0;

/// Conduits of one kind and one owner that touch each other, as they are now.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Network {
    /// `item`, or a measured kind.
    pub kind: Arc<str>,
    /// The most that it carries in a tick, which is the rate of its slowest conduit.
    pub rate: u64,
    /// How many conduits it has.
    pub conduits: usize,
}

impl<S: Stock, B: SlotSource> Exchange<'_, S, B> {
    /// A block of another owner is connected only through conduits that are shared with that owner. Otherwise anybody
    /// could tap a network, or foul it, with a block that is open to all.
    fn contact(&self, number: u64, position: Position) -> Option<Contact> {
        let ownership = self.blocks.block(position)?.ownership;
        let mut contact = Contact { position, through: Faces::default(), consent: None };
        for (face, at) in self.state.traffic.networks.touching(number, position) {
            if !ownership.acts_like(self.ownership) {
                let consent =
                    self.blocks.block(at).and_then(|conduit| Leave::given(self.state, &conduit, at, ownership));
                let Some(consent) = consent else { continue };
                contact.consent.get_or_insert(consent);
            }
            contact.through = contact.through.and(Faces::of(face));
        }
        (contact.through != Faces::default()).then_some(contact)
    }

    /// Admits these blocks, and has the network forget those that have nothing to give or no room.
    fn gather(&mut self, number: u64, positions: impl IntoIterator<Item = Position>) {
        for position in positions {
            let party = self.contact(number, position).and_then(|contact| self.admit(contact));
            let (gives, gets) = party.map_or((false, false), |party| (party.gives, party.gets));
            let Some(network) = self.state.traffic.networks.get_mut(number) else { return };
            if !gives {
                network.offering.remove(&position);
            }
            if !gets {
                network.wanting.remove(&position);
            }
        }
    }

    fn run_network(mut self, number: u64) -> Option<bool> {
        // The smaller side first: if none of it is left, the other need not be looked at.
        let network = self.state.traffic.networks.get_mut(number)?;
        let is_offer_smaller = network.offering.len() <= network.wanting.len();
        let smaller = if is_offer_smaller { &mut network.offering } else { &mut network.wanting };
        smaller.shrink_to(2 * smaller.len());
        let smaller = smaller.clone();
        self.gather(number, smaller.iter().copied());

        let network = self.state.traffic.networks.get_mut(number)?;
        if network.offering.is_empty() || network.wanting.is_empty() {
            return Some(false);
        }
        let larger = if is_offer_smaller { &mut network.wanting } else { &mut network.offering };
        larger.shrink_to(2 * larger.len());
        let others: Vec<_> = larger.difference(&smaller).copied().collect();
        self.gather(number, others);
        let rate = self.state.traffic.networks.rate(number);
        let has_both = self.parties.iter().any(|party| party.gives) && self.parties.iter().any(|party| party.gets);
        Some(has_both && self.run(NETWORK_ORDER, rate, |_| true))
    }
}

impl Runtime {
    /// Says whether it must look again even if no block is changed.
    pub(super) fn run_network(&mut self, state: &mut State, blocks: &mut impl SlotSource, number: u64) -> bool {
        let Some(network) = state.traffic.networks.get(number) else { return false };
        let (kind, ownership) = (network.kind.clone(), network.ownership);
        let is_restless = match &*kind {
            ITEM => Exchange::<Items, _>::new(self, state, blocks, &kind, ownership).run_network(number),
            _ => Exchange::<Measured, _>::new(self, state, blocks, &kind, ownership).run_network(number),
        };
        is_restless == Some(true)
    }

    /// The network of the conduit at a position.
    pub fn network(&self, state: &mut State, blocks: &impl SlotSource, position: Position) -> Option<Network> {
        self.survey(state, blocks);
        let networks = &state.traffic.networks;
        let number = networks.number_at(position)?;
        Some(Network {
            kind: networks.get(number)?.kind.clone(),
            rate: networks.rate(number),
            conduits: networks.size(number),
        })
    }
}
