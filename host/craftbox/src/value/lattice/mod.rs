//! Blocks in numbered groups, which merge and split. Grids and networks are both such groups.
//!
//! A group is made of *patches*, each of which has blocks that are connected within one cell of 64 by 64, and 32 high. To merge or
//! split groups is to move whole patches, so it does not go through their blocks.

mod pieces;
mod tally;

use pieces::{Keep, cut_off};
use tally::Counts;
use tally::Tally;

use super::collections::HashMap;
use super::face::{Face, Position};

fn cell([x, y, z]: Position) -> Position {
    [x >> 6, y >> 5, z >> 6]
}

#[derive(Debug, Clone, Copy)]
struct Spot<T> {
    patch: u32,
    /// Its place among the blocks of its patch.
    rank: u32,
    value: T,
}

#[derive(Debug, Clone)]
struct Patch<T> {
    group: u64,
    /// Its place among the patches of its group.
    rank: u32,
    /// Other patches, of any group, with the number of faces that they share with this one.
    touching: Counts<u32>,
    blocks: Vec<Position>,
    tally: Tally<T>,
}

#[derive(Debug, Clone)]
struct Group<T> {
    patches: Vec<u32>,
    tally: Tally<T>,
}

#[derive(Debug, Clone)]
pub(crate) struct Lattice<T> {
    spots: HashMap<Position, Spot<T>>,
    patches: Vec<Patch<T>>,
    unused_patches: Vec<u32>,
    groups: HashMap<u64, Group<T>>,
}

impl<T> Default for Lattice<T> {
    fn default() -> Self {
        let (spots, patches, unused_patches, groups) = Default::default();
        Self { spots, patches, unused_patches, groups }
    }
}

impl<T: Copy + PartialEq> Lattice<T> {
    pub fn is_empty(&self) -> bool {
        self.spots.is_empty()
    }

    /// The group and the value at a position.
    pub fn get(&self, position: Position) -> Option<(u64, T)> {
        self.spots.get(&position).map(|spot| (self.patches[spot.patch as usize].group, spot.value))
    }

    pub fn tally(&self, group: u64) -> Option<&Tally<T>> {
        self.groups.get(&group).map(|group| &group.tally)
    }

    pub fn size(&self, group: u64) -> usize {
        self.tally(group).map_or(0, Tally::blocks)
    }

    /// In an order that depends on the history.
    pub fn members(&self, group: u64) -> impl Iterator<Item = Position> {
        let patches = self.groups.get(&group).into_iter().flat_map(|group| &group.patches);
        patches.flat_map(|&patch| &self.patches[patch as usize].blocks).copied()
    }

    fn patches_around(&self, position: Position) -> impl Iterator<Item = (Position, u32)> {
        Face::around(position).filter_map(|(_, next)| Some((next, self.spots.get(&next)?.patch)))
    }

    /// Counts a block into a patch with the `sign` 1, and out of it with -1.
    fn count(&mut self, position: Position, patch: u32, value: T, sign: i32) {
        for (_, next) in Face::around(position) {
            if let Some(other) = self.spots.get(&next).map(|spot| spot.patch).filter(|&other| other != patch) {
                self.patches[patch as usize].touching.add(other, sign);
                self.patches[other as usize].touching.add(patch, sign);
            }
        }
        let patch = &mut self.patches[patch as usize];
        patch.tally.add_block(position, value, sign);
        self.groups.get_mut(&patch.group).into_iter().for_each(|group| group.tally.add_block(position, value, sign));
    }

    fn attach(&mut self, position: Position, patch: u32, value: T) {
        self.count(position, patch, value, 1);
        let blocks = &mut self.patches[patch as usize].blocks;
        self.spots.insert(position, Spot { patch, rank: blocks.len() as u32, value });
        blocks.push(position);
    }

    /// A patch ends with its last block.
    fn detach(&mut self, position: Position) -> Option<Spot<T>> {
        let spot = self.spots.remove(&position)?;
        self.count(position, spot.patch, spot.value, -1);
        let blocks = &mut self.patches[spot.patch as usize].blocks;
        blocks.swap_remove(spot.rank as usize);
        if let Some(moved) = blocks.get(spot.rank as usize).and_then(|moved| self.spots.get_mut(moved)) {
            moved.rank = spot.rank;
        }
        if blocks.is_empty() {
            *blocks = Vec::new();
            self.withdraw(spot.patch);
            self.unused_patches.push(spot.patch);
        }
        Some(spot)
    }

    fn move_blocks(&mut self, positions: Vec<Position>, to: u32) {
        for position in positions {
            self.detach(position).into_iter().for_each(|spot| self.attach(position, to, spot.value));
        }
    }

    fn new_patch(&mut self, group: u64) -> u32 {
        let patch = self.unused_patches.pop().unwrap_or_else(|| {
            let (touching, blocks, tally) = Default::default();
            self.patches.push(Patch { group, rank: 0, touching, blocks, tally });
            self.patches.len() as u32 - 1
        });
        self.enrol(patch, group);
        patch
    }

    fn enrol(&mut self, number: u32, into: u64) {
        let group = self.groups.entry(into).or_insert_with(|| Group { patches: Vec::new(), tally: Tally::default() });
        let patch = &mut self.patches[number as usize];
        (patch.group, patch.rank) = (into, group.patches.len() as u32);
        group.patches.push(number);
        group.tally.add(&patch.tally, 1);
    }

    /// A group ends with its last patch.
    fn withdraw(&mut self, number: u32) {
        let Patch { group: from, rank, ref tally, .. } = self.patches[number as usize];
        let Some(group) = self.groups.get_mut(&from) else { return };
        group.tally.add(tally, -1);
        group.patches.swap_remove(rank as usize);
        if let Some(&moved) = group.patches.get(rank as usize) {
            self.patches[moved as usize].rank = rank;
        } else if group.patches.is_empty() {
            self.groups.remove(&from);
        }
    }

    /// Puts a block in a group, in place of whatever was at its position.
    pub fn set(&mut self, position: Position, group: u64, value: T) {
        if let Some(spot) = self.spots.get(&position).filter(|spot| self.patches[spot.patch as usize].group == group) {
            let Spot { patch, value: before, .. } = *spot;
            self.count(position, patch, before, -1);
            self.count(position, patch, value, 1);
            self.spots.entry(position).and_modify(|spot| spot.value = value);
            return;
        }
        self.remove(position);
        let is_near = |&(next, patch): &(Position, u32)| {
            cell(next) == cell(position) && self.patches[patch as usize].group == group
        };
        let mut joined: Vec<_> = self.patches_around(position).filter(is_near).map(|(_, patch)| patch).collect();
        joined.sort_unstable_by_key(|&patch| (self.patches[patch as usize].blocks.len(), patch));
        joined.dedup();
        let largest = joined.pop().unwrap_or_else(|| self.new_patch(group));
        self.attach(position, largest, value);
        joined.into_iter().for_each(|patch| self.move_blocks(self.patches[patch as usize].blocks.clone(), largest));
    }

    /// Its group stays one, even if it has come apart: see [`split`](Self::split).
    pub fn remove(&mut self, position: Position) -> Option<u64> {
        let patch = self.detach(position)?.patch;
        let group = self.patches[patch as usize].group;
        let within =
            |position| self.patches_around(position).filter(move |&(_, each)| each == patch).map(|(next, _)| next);
        for piece in cut_off(within(position), within, Keep::Any) {
            let new = self.new_patch(group);
            self.move_blocks(piece, new);
        }
        Some(group)
    }

    /// Takes time by the patches of `from`.
    pub fn merge(&mut self, from: u64, into: u64) {
        let patches = self.groups.remove(&from).map(|group| group.patches).unwrap_or_default();
        patches.into_iter().for_each(|patch| self.enrol(patch, into));
    }

    /// Makes new groups of the pieces that a removal at `gap` has cut off, and gives their numbers. The largest piece
    /// stays in `group`, and the others are numbered by the face of the gap that they touch.
    pub fn split(&mut self, gap: Position, group: u64, mut new_group: impl FnMut() -> u64) -> Vec<u64> {
        let is_member = |patch: &u32| self.patches[*patch as usize].group == group;
        let around = self.patches_around(gap).map(|(_, patch)| patch).filter(is_member);
        let neighbours = |patch: u32| self.patches[patch as usize].touching.values().filter(is_member);
        // How blocks fall into patches depends on the history, and the result must not.
        let size = |patch: u32| self.patches[patch as usize].blocks.len();
        let mut made = Vec::new();
        for piece in cut_off(around, neighbours, Keep::Largest(&size)) {
            let number = *made.push_mut(new_group());
            for patch in piece {
                self.withdraw(patch);
                self.enrol(patch, number);
            }
        }
        made
    }
}
