//! A block as both ends keep it, and the packets that change it.
//!
//! The packet's structs are positional. Anything new needs a new format, or a new case at the end of `Change`.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::line::{Line, SentLine};
use crate::runtime::identity::{IdentityId, Ownership};
use crate::value::{Data, Face, Format, Phrase, Position};

/// A place in the list of the texts that this connection has sent.
pub(super) type Word = u32;

/// The authority's answer to one of a client's requests.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reply {
    /// The number that the client gave to its request.
    pub tag: u32,
    /// What a mod has to tell the player, which is mostly nothing; or else why it was refused. Both are safe to print.
    pub outcome: Result<String, Phrase>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Packet {
    pub format: Format<1>,
    /// Counted from 0.
    pub number: u64,
    pub tick: u64,
    /// In the first packet alone.
    pub identity: Option<IdentityId>,
    /// These two add to the connection's lists. An ownership comes with its owner's name.
    pub words: Vec<String>,
    pub ownerships: Vec<(Ownership, Option<String>)>,
    pub blocks: Vec<(Position, Vec<Change>)>,
    pub inventory: Vec<Change>,
    pub replies: Vec<Reply>,
}

/// What anybody can see.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Outside {
    pub id: Word,
    pub facing: Face,
    /// A place in the list of ownerships.
    pub ownership: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Layout {
    pub inputs: u32,
    pub outputs: u32,
    pub groups: Vec<(Word, u32)>,
    pub tanks: Vec<TankShape>,
}

impl Layout {
    pub fn slots(&self) -> u64 {
        let groups = self.groups.iter().map(|&(_, slots)| slots);
        groups.chain([self.inputs, self.outputs]).map(u64::from).sum()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct TankShape {
    pub name: Word,
    pub kind: Word,
    pub role: Word,
    pub capacity: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Held {
    pub item: Word,
    pub count: NonZeroU32,
    pub data: Data,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct JobShape {
    pub recipe: Option<Word>,
    /// What its line has to reach.
    pub total: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Controls {
    pub choice: Option<Word>,
    pub is_locked: bool,
    pub is_paused: bool,
}

/// What only those can see who may use the block. A job's outputs are not in it, so a roll stays hidden.
#[derive(Debug, Clone, Default)]
pub(super) struct Inside {
    pub layout: Layout,
    /// The inputs, the outputs, and then each group.
    pub slots: Vec<Option<Held>>,
    /// For each tank, what is in it and how much.
    pub levels: Vec<Option<(Word, Line)>>,
    pub job: Option<(JobShape, Line)>,
    pub controls: Controls,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Record {
    /// `None` if there is no block, and for an inventory.
    pub outside: Option<Outside>,
    pub inside: Option<Box<Inside>>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Change {
    Outside(Option<Outside>),
    /// It empties the inside, or hides it.
    Layout(Option<Layout>),
    Slot(u32, Option<Held>),
    Level(u32, Option<(Word, SentLine)>),
    Job(Option<(JobShape, SentLine)>),
    Controls(Controls),
}

impl Inside {
    pub fn empty(layout: Layout) -> Self {
        let (slots, levels) = (vec![None; layout.slots() as usize], vec![None; layout.tanks.len()]);
        Self { layout, slots, levels, ..Self::default() }
    }

    fn add_changes_from(&self, old: &Self, now: u64, changes: &mut Vec<Change>) {
        for (place, (slot, _)) in (0..).zip(self.slots.iter().zip(&old.slots)).filter(|(_, (new, old))| new != old) {
            changes.push(Change::Slot(place, slot.clone()));
        }
        for (place, (level, _)) in (0..).zip(self.levels.iter().zip(&old.levels)).filter(|(_, (new, old))| new != old) {
            changes.push(Change::Level(place, level.map(|(thing, line)| (thing, line.sent(now)))));
        }
        if self.job != old.job {
            changes.push(Change::Job(self.job.map(|(shape, line)| (shape, line.sent(now)))));
        }
        if self.controls != old.controls {
            changes.push(Change::Controls(self.controls));
        }
    }
}

impl Record {
    pub fn changes_from(&self, old: &Self, now: u64) -> Vec<Change> {
        let mut changes = Vec::from_iter((self.outside != old.outside).then_some(Change::Outside(self.outside)));
        match (&self.inside, &old.inside) {
            (None, None) => {}
            (None, Some(_)) => changes.push(Change::Layout(None)),
            (Some(new), Some(old)) if new.layout == old.layout => new.add_changes_from(old, now, &mut changes),
            (Some(new), _) => {
                changes.push(Change::Layout(Some(new.layout.clone())));
                new.add_changes_from(&Inside::empty(new.layout.clone()), now, &mut changes);
            }
        }
        changes
    }

    /// `None` if the change does not fit this record.
    pub fn apply(&mut self, change: Change, now: u64) -> Option<()> {
        match change {
            Change::Outside(outside) => self.outside = outside,
            Change::Layout(layout) => self.inside = layout.map(|layout| Box::new(Inside::empty(layout))),
            Change::Slot(place, held) => *self.inside.as_mut()?.slots.get_mut(place as usize)? = held,
            Change::Level(place, level) => {
                *self.inside.as_mut()?.levels.get_mut(place as usize)? =
                    level.map(|(thing, line)| (thing, line.received(now)));
            }
            Change::Job(job) => self.inside.as_mut()?.job = job.map(|(shape, line)| (shape, line.received(now))),
            Change::Controls(controls) => self.inside.as_mut()?.controls = controls,
        }
        Some(())
    }
}
