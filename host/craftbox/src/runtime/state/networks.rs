//! Which conduits form one network. This follows from the blocks, and is not saved.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::random::scatter;
use crate::catalog::Conduit;
use crate::runtime::identity::Ownership;
use crate::value::{Face, HashMap, HashSet, Lattice, Position};

#[derive(Debug, Clone)]
pub(crate) struct Network {
    pub kind: Arc<str>,
    /// That of any one of its conduits. They all act alike, and differ only in their builders and their shares.
    pub ownership: Ownership,
    /// How many conduits have each rate.
    rates: BTreeMap<u64, usize>,
    /// A sum over the conduits' positions, which is the same in whatever order they were placed.
    pub identity: u64,
    /// The blocks beside it that may have something to give, or room to take. Others are not looked at.
    pub offering: HashSet<Position>,
    pub wanting: HashSet<Position>,
}

impl Network {
    fn new(kind: Arc<str>, ownership: Ownership) -> Self {
        let (rates, offering, wanting) = Default::default();
        Self { kind, ownership, rates, identity: 0, offering, wanting }
    }

    /// That of its slowest conduit.
    pub fn rate(&self) -> u64 {
        self.rates.first_key_value().map_or(0, |(&rate, _)| rate)
    }

    /// A stranger's conduit would otherwise slow a network, or lead off from it. So would an unwanted gift.
    fn admits(&self, conduit: &Conduit, ownership: Ownership) -> bool {
        self.kind == conduit.kind && self.ownership.acts_like(ownership)
    }

    fn gain(&mut self, rate: u64, count: usize, identity: u64) {
        *self.rates.entry(rate).or_default() += count;
        self.identity = self.identity.wrapping_add(identity);
    }

    fn lose(&mut self, rate: u64, count: usize, identity: u64) {
        let left = self.rates.remove(&rate).unwrap_or(0).saturating_sub(count);
        self.rates.extend((left > 0).then_some((rate, left)));
        self.identity = self.identity.wrapping_sub(identity);
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Networks {
    /// With their rates.
    conduits: Lattice<u64>,
    by_number: HashMap<u64, Network>,
    last_number: u64,
}

impl Networks {
    pub fn is_empty(&self) -> bool {
        self.conduits.is_empty()
    }

    pub fn number_at(&self, position: Position) -> Option<u64> {
        self.conduits.get(position).map(|(number, _)| number)
    }

    pub fn get(&self, number: u64) -> Option<&Network> {
        self.by_number.get(&number)
    }

    pub fn get_mut(&mut self, number: u64) -> Option<&mut Network> {
        self.by_number.get_mut(&number)
    }

    pub fn size(&self, number: u64) -> usize {
        self.conduits.size(number)
    }

    pub fn positions(&self) -> impl Iterator<Item = Position> {
        self.by_number.keys().flat_map(|&number| self.conduits.members(number)).map(|(position, _)| position)
    }

    /// Brings one position up to date.
    pub fn set(&mut self, position: Position, conduit: Option<(&Conduit, Ownership)>) {
        if let (Some((number, rate)), Some((conduit, ownership))) = (self.conduits.get(position), conduit)
            && rate == conduit.rate
            && self.by_number[&number].admits(conduit, ownership)
        {
            return;
        }
        self.remove(position);
        if let Some((conduit, ownership)) = conduit {
            self.insert(position, conduit, ownership);
        }
    }

    fn insert(&mut self, position: Position, conduit: &Conduit, ownership: Ownership) {
        let mut touching: Vec<_> = Face::around(position).filter_map(|(_, next)| self.number_at(next)).collect();
        touching.retain(|number| self.by_number[number].admits(conduit, ownership));
        touching.sort_by_key(|&number| self.size(number));
        let kept = touching.pop().unwrap_or_else(|| {
            self.last_number += 1;
            self.last_number
        });
        let mut network = self.by_number.remove(&kept).unwrap_or_else(|| Network::new(conduit.kind.clone(), ownership));
        for number in touching {
            let Some(other) = self.by_number.remove(&number) else { continue };
            self.conduits.merge(number, kept);
            other.rates.into_iter().for_each(|(rate, count)| network.gain(rate, count, 0));
            network.identity = network.identity.wrapping_add(other.identity);
            network.offering.extend(other.offering);
            network.wanting.extend(other.wanting);
        }
        network.gain(conduit.rate, 1, scatter(position));
        self.conduits.insert(position, kept, conduit.rate);
        self.by_number.insert(kept, network);
    }

    fn remove(&mut self, position: Position) {
        let Some((number, rate)) = self.conduits.remove(position) else { return };
        let Some(mut rest) = self.by_number.remove(&number) else { return };
        rest.lose(rate, 1, scatter(position));
        let pieces = self.conduits.split(position, number, || {
            self.last_number += 1;
            self.last_number
        });
        for number in pieces {
            let mut piece = Network::new(rest.kind.clone(), rest.ownership);
            self.conduits.members(number).for_each(|(position, rate)| piece.gain(rate, 1, scatter(position)));
            piece.rates.iter().for_each(|(&rate, &count)| rest.lose(rate, count, 0));
            rest.identity = rest.identity.wrapping_sub(piece.identity);
            // The rest forgets these blocks when it next looks at them.
            (piece.offering, piece.wanting) = (self.beside(number, &rest.offering), self.beside(number, &rest.wanting));
            self.by_number.insert(number, piece);
        }
        if self.size(number) > 0 {
            self.by_number.insert(number, rest);
        }
    }

    /// The conduits of a network that a block touches, each with the block's face.
    pub fn touching(&self, number: u64, block: Position) -> impl Iterator<Item = (Face, Position)> {
        Face::around(block).filter(move |&(_, next)| self.number_at(next) == Some(number))
    }

    /// Those of `blocks` that touch a network, found from whichever side is smaller.
    fn beside(&self, number: u64, blocks: &HashSet<Position>) -> HashSet<Position> {
        if blocks.len() < self.size(number) {
            return blocks.iter().copied().filter(|&block| self.touching(number, block).next().is_some()).collect();
        }
        let around = self.conduits.members(number).flat_map(|(position, _)| Face::around(position));
        around.map(|(_, next)| next).filter(|next| blocks.contains(next)).collect()
    }
}
