//! Which conduits form one network. This follows from the blocks, and is not saved.

use std::sync::Arc;

use crate::catalog::Conduit;
use crate::runtime::identity::Ownership;
use crate::value::{Face, HashMap, HashSet, Lattice, Position};

#[derive(Debug, Clone)]
pub(crate) struct Network {
    pub kind: Arc<str>,
    /// That of any one of its conduits. They all act alike, and differ only in their builders and their shares.
    pub ownership: Ownership,
    /// The blocks beside it that may have something to give, or room to take. Others are not looked at.
    pub offering: HashSet<Position>,
    pub wanting: HashSet<Position>,
}

impl Network {
    fn new(kind: Arc<str>, ownership: Ownership) -> Self {
        Self { kind, ownership, offering: HashSet::default(), wanting: HashSet::default() }
    }

    /// A stranger's conduit would otherwise slow a network, or lead off from it. So would an unwanted gift.
    fn admits(&self, conduit: &Conduit, ownership: Ownership) -> bool {
        self.kind == conduit.kind && self.ownership.acts_like(ownership)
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

    /// That of its slowest conduit.
    pub fn rate(&self, number: u64) -> u64 {
        self.conduits.tally(number).and_then(|tally| tally.counts.values().min()).unwrap_or(0)
    }

    /// What tells it from others, whatever the order in which its conduits were placed.
    pub fn identity(&self, number: u64) -> Option<u64> {
        self.conduits.tally(number).map(|tally| tally.checksum)
    }

    pub fn positions(&self) -> impl Iterator<Item = Position> {
        self.by_number.keys().flat_map(|&number| self.conduits.members(number))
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
            network.offering.extend(other.offering);
            network.wanting.extend(other.wanting);
        }
        self.conduits.set(position, kept, conduit.rate);
        self.by_number.insert(kept, network);
    }

    fn remove(&mut self, position: Position) {
        let Some(number) = self.conduits.remove(position) else { return };
        let Some(rest) = self.by_number.remove(&number) else { return };
        let pieces = self.conduits.split(position, number, || {
            self.last_number += 1;
            self.last_number
        });
        for number in pieces {
            let mut piece = Network::new(rest.kind.clone(), rest.ownership);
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
        let around = self.conduits.members(number).flat_map(Face::around);
        around.map(|(_, next)| next).filter(|next| blocks.contains(next)).collect()
    }
}
