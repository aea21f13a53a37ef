//! A client's copy of what it may see.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::line::PARTS;
use super::record::{Change, Held, Inside, Packet, Record, Reply, Word};
use super::seen::{SeenBlock, SeenContents, SeenJob};
use crate::catalog::Catalog;
use crate::runtime::TankLevel;
use crate::runtime::identity::{IdentityId, Ownership};
use crate::value::{Format, Id, NamedStack, Position, Stack, TankRole, excerpt, printable};

/// What a view may take of memory, roughly. That is about a million machines.
const MAX_WEIGHT: u64 = 1 << 30;
const MAX_WORD_BYTES: usize = 1024;
const MAX_BLOCK_SLOTS: u64 = 1 << 15;
const SLOT_WEIGHT: u64 = 32;

/// Why a view has refused a packet. It is as it was before. The text is safe to print.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ViewError {
    /// The packet is damaged, cut short, in a newer format, or contradicts those before it.
    #[error("the server's update cannot be read: {0}")]
    Malformed(String),
    /// A packet has been lost, or has come twice.
    #[error("the server's update {found} has come in place of update {expected}")]
    #[non_exhaustive]
    OutOfOrder {
        /// The number that was due.
        expected: u64,
        /// The packet's.
        found: u64,
    },
    /// The packet is over [`View::MAX_PACKET_BYTES`], or the view would take over 1 GiB.
    #[error("the server has sent more than a view may hold")]
    TooLarge,
}

fn malformed(cause: impl ToString) -> ViewError {
    ViewError::Malformed(cause.to_string())
}

/// What one client may see of the authority's world. It can only be read, and runs no mod.
///
/// Give it each of the server's packets, and [`tick`](Self::tick) it at the game's rate. Jobs and tanks then move on by
/// themselves between packets.
pub struct View {
    catalog: Catalog,
    identity: Option<IdentityId>,
    packets_received: u64,
    tick: u64,
    /// Each with the id that it spells, if it is one.
    words: Vec<(Arc<str>, Option<Id>)>,
    ownerships: Vec<(Ownership, Option<String>)>,
    blocks: BTreeMap<Position, Record>,
    inventory: Record,
    replies: Vec<Reply>,
    weight: u64,
}

fn weight_of(record: &Record) -> u64 {
    let inside = record.inside.as_ref().map_or(0, |inside| {
        let data: usize = inside.slots.iter().flatten().map(|held| held.data.size()).sum();
        256 + SLOT_WEIGHT * inside.slots.len() as u64
            + 96 * (inside.levels.len() + inside.layout.groups.len()) as u64
            + data as u64
    });
    inside + if record.outside.is_some() { 64 } else { 0 }
}

impl View {
    /// The longest packet that [`receive`](Self::receive) takes. Read no more from a socket.
    pub const MAX_PACKET_BYTES: usize = 16 << 20;

    /// An empty view, whose stacks are in this catalog. An item that the catalog lacks is a stand-in.
    pub fn new(catalog: &Catalog) -> Self {
        Self {
            catalog: catalog.clone(),
            identity: None,
            packets_received: 0,
            tick: 0,
            words: Vec::new(),
            ownerships: Vec::new(),
            blocks: BTreeMap::new(),
            inventory: Record::default(),
            replies: Vec::new(),
            weight: 0,
        }
    }

    /// Whom the client plays as. That comes with the first packet.
    pub fn identity(&self) -> Option<IdentityId> {
        self.identity
    }

    /// The authority's tick, as far as the client can tell. Each packet sets it right.
    pub fn current_tick(&self) -> u64 {
        self.tick
    }

    /// Lets one tick pass.
    pub fn tick(&mut self) {
        self.tick = self.tick.saturating_add(1);
    }

    /// The block at a position, if the client sees one there.
    pub fn block(&self, position: Position) -> Option<SeenBlock> {
        self.read(self.blocks.get(&position)?)
    }

    /// Where the client sees blocks, in order.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        self.blocks.keys().copied()
    }

    /// The client's own inventory.
    pub fn inventory(&self) -> Vec<Option<Stack>> {
        self.inventory.inside.as_ref().and_then(|inside| self.stacks(&inside.slots)).unwrap_or_default()
    }

    /// The answers to the client's requests that came with the latest packet.
    pub fn replies(&self) -> &[Reply] {
        &self.replies
    }

    /// Takes in the server's next packet, whole or not at all, and says which blocks it has changed.
    /// The packet may come from anybody.
    pub fn receive(&mut self, packet: &[u8]) -> Result<Vec<Position>, ViewError> {
        if packet.len() > Self::MAX_PACKET_BYTES {
            return Err(ViewError::TooLarge);
        }
        Format::<1>::check(postcard::from_bytes(packet).map_err(malformed)?).map_err(malformed)?;
        let (packet, []) = postcard::take_from_bytes::<Packet>(packet).map_err(malformed)? else {
            return Err(malformed("bytes follow its end"));
        };
        if packet.number != self.packets_received {
            return Err(ViewError::OutOfOrder { expected: self.packets_received, found: packet.number });
        }
        let (words, ownerships) = (self.words.len(), self.ownerships.len());
        self.take_in(packet).inspect_err(|_| {
            self.words.truncate(words);
            self.ownerships.truncate(ownerships);
        })
    }

    /// Until nothing can fail, it changes only the two lists, at their ends.
    fn take_in(&mut self, packet: Packet) -> Result<Vec<Position>, ViewError> {
        let Packet { tick, identity, words, ownerships, blocks, inventory, mut replies, .. } = packet;
        let texts = words.iter().map(|word| 96 + 2 * word.len() as u64).sum::<u64>() + 400 * ownerships.len() as u64;
        let mut weight = self.weight + texts;
        if weight > MAX_WEIGHT || words.iter().any(|word| word.len() > MAX_WORD_BYTES) {
            return Err(ViewError::TooLarge);
        }
        self.words.extend(words.iter().map(|word| (printable(word).into(), word.parse().ok())));
        self.ownerships
            .extend(ownerships.into_iter().map(|(ownership, name)| (ownership, name.map(|name| excerpt(&name, 300)))));

        let mut changed = BTreeMap::new();
        for (position, changes) in blocks {
            let record = self.changed(self.blocks.get(&position), changes, tick, &mut weight)?;
            let is_readable =
                if record.outside.is_some() { self.read(&record).is_some() } else { record.inside.is_none() };
            if !is_readable || changed.insert(position, record).is_some() {
                return Err(malformed("a block is in it twice, or names something that has not been sent"));
            }
        }
        let inventory = self.changed(Some(&self.inventory), inventory, tick, &mut weight)?;
        if inventory.inside.as_ref().is_some_and(|inside| self.stacks(&inside.slots).is_none()) {
            return Err(malformed("the inventory names something that has not been sent"));
        }

        for text in replies.iter_mut().filter_map(|reply| reply.outcome.as_mut().ok()) {
            *text = text.split('\n').map(printable).collect::<Vec<_>>().join("\n");
        }
        let positions = changed.keys().copied().collect();
        for (position, record) in changed {
            match record.outside {
                Some(_) => self.blocks.insert(position, record),
                None => self.blocks.remove(&position),
            };
        }
        (self.tick, self.inventory, self.replies, self.weight) = (tick, inventory, replies, weight);
        self.identity = self.identity.or(identity);
        self.packets_received += 1;
        Ok(positions)
    }

    fn changed(
        &self,
        old: Option<&Record>,
        changes: Vec<Change>,
        tick: u64,
        weight: &mut u64,
    ) -> Result<Record, ViewError> {
        // A few bytes can ask for many slots, so this comes before any is made.
        let mut layouts = changes
            .iter()
            .filter_map(|change| if let Change::Layout(layout) = change { layout.as_ref() } else { None });
        if layouts.next().is_some_and(|layout| layout.slots() > MAX_BLOCK_SLOTS) || layouts.next().is_some() {
            return Err(ViewError::TooLarge);
        }
        let mut record = old.cloned().unwrap_or_default();
        *weight -= weight_of(&record);
        for change in changes {
            record.apply(change, tick).ok_or_else(|| malformed("it changes a slot or a tank that is not there"))?;
        }
        *weight += weight_of(&record);
        if *weight > MAX_WEIGHT { Err(ViewError::TooLarge) } else { Ok(record) }
    }

    fn text(&self, word: Word) -> Option<Arc<str>> {
        Some(self.words.get(word as usize)?.0.clone())
    }

    fn id(&self, word: Word) -> Option<Id> {
        self.words.get(word as usize)?.1.clone()
    }

    /// The outer `None` is for a word that is no id.
    fn optional_id(&self, word: Option<Word>) -> Option<Option<Id>> {
        word.map_or(Some(None), |word| self.id(word).map(Some))
    }

    fn stacks(&self, slots: &[Option<Held>]) -> Option<Vec<Option<Stack>>> {
        let stack = |Held { item, count, data }: Held| {
            Some(self.catalog.resolve_stack(&NamedStack { item: self.id(item)?, count, data }))
        };
        slots.iter().map(|slot| slot.clone().map_or(Some(None), |held| stack(held).map(Some))).collect()
    }

    /// `None` if the record names anything that has not been sent.
    fn read(&self, record: &Record) -> Option<SeenBlock> {
        let outside = record.outside?;
        let (ownership, owner_name) = self.ownerships.get(outside.ownership as usize)?.clone();
        let contents = match &record.inside {
            Some(inside) => Some(self.read_inside(inside)?),
            None => None,
        };
        Some(SeenBlock { id: self.id(outside.id)?, facing: outside.facing, ownership, owner_name, contents })
    }

    fn read_inside(&self, Inside { layout, slots, levels, job, controls }: &Inside) -> Option<SeenContents> {
        let mut stacks = self.stacks(slots)?.into_iter();
        let mut next = |count: u32| stacks.by_ref().take(count as usize).collect::<Vec<_>>();
        let (inputs, outputs) = (next(layout.inputs), next(layout.outputs));
        let groups =
            layout.groups.iter().map(|&(name, slots)| Some((self.text(name)?, next(slots)))).collect::<Option<_>>()?;
        let mut tanks = Vec::new();
        for (shape, level) in layout.tanks.iter().zip(levels) {
            let (role, amount) = (self.text(shape.role)?, level.map_or(0, |(_, line)| line.at(self.tick)));
            tanks.push(TankLevel {
                name: self.text(shape.name)?,
                kind: self.text(shape.kind)?,
                role: TankRole::NAMES.iter().find(|(name, _)| **name == *role)?.1,
                capacity: shape.capacity,
                id: self.optional_id(level.map(|(thing, _)| thing))?.filter(|_| amount > 0),
                amount,
            });
        }
        let job = match *job {
            Some((shape, line)) => {
                let (done, total) = (line.at(self.tick).min(shape.total), shape.total.max(1) as f64);
                let step = if done < shape.total { line.slope.max(0) as f64 / PARTS as f64 } else { 0.0 };
                let progress_per_tick = (step / total).min(1.0);
                Some(SeenJob {
                    recipe: self.optional_id(shape.recipe)?,
                    progress: done as f64 / total,
                    progress_per_tick,
                })
            }
            None => None,
        };
        let (choice, is_locked, is_paused) =
            (self.optional_id(controls.choice)?, controls.is_locked, controls.is_paused);
        Some(SeenContents { inputs, outputs, slot_groups: groups, tanks, job, choice, is_locked, is_paused })
    }
}

impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View").field("tick", &self.tick).field("blocks", &self.blocks.len()).finish_non_exhaustive()
    }
}
