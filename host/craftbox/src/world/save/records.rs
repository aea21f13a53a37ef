//! The names of a save's records, and reading them back.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::super::unloaded::Unloaded;
use super::file::{FORMAT, SaveFile, Write};
use super::v1::{Header, Slots, StoredBlock};
use super::{SaveProblem, piece};
use crate::{Face, IdentityId, Lock, PackedStack, Position, SaveId, SaveTables, State};

/// All of a save.
pub(super) struct Contents {
    pub format: u32,
    pub header: Header,
    /// What it was last opened with, unless the first release wrote it.
    pub lock: Option<Lock>,
    pub tables: SaveTables,
    pub state: State,
    pub blocks: Vec<StoredBlock>,
    /// Of the blocks that do not face north.
    pub facings: BTreeMap<Position, Face>,
    pub inventories: Vec<(IdentityId, Slots)>,
    pub unloaded: Unloaded,
}

impl StoredBlock {
    /// What the world relies on, and checksums do not promise of a file that somebody made.
    pub fn is_sound(&self, state: &State, last_number: u64) -> bool {
        let is_known = |id| state.identity(id).is_ok();
        self.grid <= last_number
            && self.machine.is_none_or(|number| number <= last_number)
            && u64::from(self.inputs) + u64::from(self.outputs) <= self.slots.len() as u64
            && is_known(self.ownership.builder())
            && self.ownership.owner().is_none_or(is_known)
    }
}

fn record(name: String, value: Option<&impl Serialize>) -> Result<Write, SaveProblem> {
    let bytes = value.map(postcard::to_stdvec).transpose().map_err(|error| SaveProblem::Io(error.to_string()))?;
    Ok((name, bytes))
}

/// What follows the header in its record, where the first release does not look. A reader skips what it does not know.
type Notes = BTreeMap<String, String>;
const LOCK: &str = "lock";

pub(super) fn header(header: &Header, lock: &Lock) -> Result<Write, SaveProblem> {
    record("world".into(), Some(&(header, Notes::from([(LOCK.into(), lock.to_string())]))))
}

fn read_header(bytes: &[u8]) -> Result<(Header, Option<Lock>), SaveProblem> {
    let (header, rest) =
        postcard::take_from_bytes(bytes).map_err(|error| SaveProblem::damaged_record("world", error))?;
    let notes = if rest.is_empty() { Notes::new() } else { decode("world", rest)? };
    // It only informs, so a lock in a newer format does not keep the world from opening.
    Ok((header, notes.get(LOCK).and_then(|text| text.parse().ok())))
}

pub(super) fn tables(tables: &SaveTables) -> Result<Write, SaveProblem> {
    record("tables".into(), Some(tables))
}

fn block_name([x, y, z]: [i32; 3]) -> String {
    format!("block/{x},{y},{z}")
}

fn facing_name([x, y, z]: Position) -> String {
    format!("facing/{x},{y},{z}")
}

fn inventory_name(id: IdentityId) -> String {
    format!("inventory/{id}")
}

pub(super) fn block(position: [i32; 3], block: Option<&StoredBlock>) -> Result<Write, SaveProblem> {
    record(block_name(position), block)
}

pub(super) fn facing(position: Position, facing: Option<Face>) -> Result<Write, SaveProblem> {
    let facing = facing.filter(|&facing| facing != Face::default());
    record(facing_name(position), facing.map(|facing| (position, facing)).as_ref())
}

pub(super) fn inventory(id: IdentityId, slots: Slots) -> Result<Write, SaveProblem> {
    record(inventory_name(id), Some(&(id, slots)))
}

pub(super) fn state(records: impl IntoIterator<Item = Write>) -> impl Iterator<Item = Write> {
    records.into_iter().map(|(name, bytes)| (format!("state/{name}"), bytes))
}

fn decode<T: DeserializeOwned>(name: &str, bytes: &[u8]) -> Result<T, SaveProblem> {
    postcard::from_bytes(bytes).map_err(|error| SaveProblem::damaged_record(name, error))
}

/// Under any name but its own a record would never be overwritten, and the next save would hold it twice.
fn decode_named<T: DeserializeOwned>(name: &str, bytes: &[u8], name_of: fn(&T) -> String) -> Result<T, SaveProblem> {
    Some(decode(name, bytes)?)
        .filter(|value| name_of(value) == name)
        .ok_or_else(|| SaveProblem::damaged_record(name, "it holds what belongs to another"))
}

impl Contents {
    pub fn read(file: &mut SaveFile) -> Result<Self, SaveProblem> {
        match file.format {
            1 => Self::from_v1(file.read()?),
            found => Err(SaveProblem::Format { found: found.into(), supported: FORMAT }),
        }
    }

    fn from_v1(records: Vec<(String, Vec<u8>)>) -> Result<Self, SaveProblem> {
        let (mut header, mut tables, mut state, mut blocks, mut inventories) =
            (None, None, Vec::new(), Vec::new(), Vec::new());
        let (mut facings, mut unloaded) = (BTreeMap::new(), Unloaded::default());
        for (name, bytes) in records {
            match name.split_once('/') {
                None if name == "world" => header = Some(read_header(&bytes)?),
                None if name == "tables" => tables = Some(decode(&name, &bytes)?),
                Some(("state", rest)) => state.push((rest.to_owned(), bytes)),
                Some(("block", _)) => {
                    blocks.push(decode_named(&name, &bytes, |b: &StoredBlock| block_name(b.position))?)
                }
                Some(("facing", _)) => {
                    let (position, facing) = decode_named(&name, &bytes, |&(position, _)| facing_name(position))?;
                    facings.insert(position, facing);
                }
                Some(("inventory", _)) => inventories.push(decode_named(&name, &bytes, |(id, _)| inventory_name(*id))?),
                Some(("unloaded", number)) => {
                    let number = number.parse().ok().filter(|&number| piece::name(number) == name);
                    let number = number.ok_or_else(|| SaveProblem::damaged_record(&name, "its name has no number"))?;
                    unloaded.insert(number, piece::read_label(number, &bytes)?.0);
                }
                _ => return Err(SaveProblem::damaged_record(&name, "this craftbox knows no such kind")),
            }
        }
        let ((header, lock), tables) =
            header.zip(tables).ok_or(SaveProblem::Damaged("it has no header or no id tables".into()))?;
        let state = State::from_records(state).map_err(|error| SaveProblem::Damaged(error.to_string()))?;
        let contents = Self { format: 1, header, lock, tables, state, blocks, facings, inventories, unloaded };
        contents.check()?;
        Ok(contents)
    }

    fn check(&self) -> Result<(), SaveProblem> {
        let (mut machines, last) = (std::collections::HashSet::new(), self.header.next_number);
        let is_known = |id| self.state.identity(id).is_ok();
        let mut is_sound = |block: &StoredBlock| {
            let has_its_machine = |number: u64| self.state.machine(&number.into()).is_some() && machines.insert(number);
            block.is_sound(&self.state, last) && block.machine.is_none_or(has_its_machine)
        };
        if let Some(block) = self.blocks.iter().find(|block| !is_sound(block)) {
            return Err(SaveProblem::Damaged(format!("the block at {:?} contradicts the rest", block.position)));
        }
        if last > 1 << 62
            || machines.len() != self.state.machines().len()
            || !self.inventories.iter().all(|(id, _)| is_known(*id))
        {
            return Err(SaveProblem::Damaged(
                "it has a machine without a block, or an inventory without an identity".into(),
            ));
        }
        Ok(())
    }

    /// The stacks in blocks and inventories.
    pub fn stacks(&self) -> impl Iterator<Item = &PackedStack<SaveId>> {
        self.blocks
            .iter()
            .map(|block| &block.slots)
            .chain(self.inventories.iter().map(|(_, slots)| slots))
            .flatten()
            .flatten()
    }
}
