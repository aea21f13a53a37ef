//! The authority's side of one client's view.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use super::following::Follower;
use super::line::Line;
use super::looking::{Lists, Look};
use super::record::{Change, Inside, Outside, Packet, Record, Reply};
use super::region::Region;
use crate::runtime::identity::{Action, IdentityId};
use crate::runtime::state::{Context, Scope, State};
use crate::runtime::{BlockView, Runtime, SlotSource};
use crate::value::{Format, HashMap, Hook, Phrase, Position, Stack, encode};

/// Past this, the other blocks wait for the next packet.
const PACKET_BYTES: usize = 256 << 10;

/// Keeps one client's [`View`](crate::View) up to date. A [`World`](crate::World::connect_client) has its own; this is for a game
/// that keeps the blocks itself.
///
/// The client sees every block of its region from outside. It sees the slots, the tanks and the job of those that its
/// identity may [use](Runtime::check_access).
///
/// A feed looks only at what it is [told](Self::look_at) of. After each tick, tell it of each block that the game has
/// placed, removed, changed or lent, and of each of the state's [changed machines](State::take_changed_machines).
#[derive(Debug)]
pub struct Feed {
    identity: IdentityId,
    region: Region,
    packets_sent: u64,
    lists: Lists,
    shown: HashMap<Position, Shown>,
    queue: BTreeSet<Position>,
    /// The blocks to look at again by a tick, even if nothing touches them.
    due: BTreeSet<(u64, Position)>,
    /// What decided on access when the blocks were looked at.
    access_rules: u64,
    inventory: Vec<Option<Stack>>,
    is_inventory_new: bool,
    sent_inventory: Record,
    replies: Vec<Reply>,
}

/// What the client has of one block.
#[derive(Debug, Default)]
struct Shown {
    record: Record,
    /// The answer on access, and all that it depended on.
    access: Option<(bool, Outside, u64)>,
    motion: Option<Box<Motion>>,
}

#[derive(Debug, Default)]
struct Motion {
    tanks: Vec<Option<Follower>>,
    /// With the tick at which that job started.
    job: Option<(u64, Follower)>,
    due_at: Option<u64>,
}

impl Feed {
    /// For a client that plays as `identity`. Tell it of every block in the region, and the first packets are a snapshot.
    pub fn new(identity: IdentityId, region: Region) -> Self {
        Self {
            identity,
            region,
            packets_sent: 0,
            lists: Lists::default(),
            shown: HashMap::default(),
            queue: BTreeSet::new(),
            due: BTreeSet::new(),
            access_rules: 0,
            inventory: Vec::new(),
            is_inventory_new: false,
            sent_inventory: Record::default(),
            replies: Vec::new(),
        }
    }

    /// Whom the client plays as.
    pub fn identity(&self) -> IdentityId {
        self.identity
    }

    /// What the client is shown.
    pub fn region(&self) -> Region {
        self.region
    }

    /// Moves the region. The client forgets the blocks that are now outside it; tell the feed of those that are new.
    pub fn set_region(&mut self, region: Region) {
        self.region = region;
        self.queue.extend(self.shown.keys().filter(|&&position| !region.contains(position)));
    }

    /// Says that something about the block at a position may have changed. Outside the region this does nothing.
    pub fn look_at(&mut self, position: Position) {
        if self.region.contains(position) {
            self.queue.insert(position);
        }
    }

    /// Looks at all that the client sees, and asks anew what it may see.
    ///
    /// The feed does that by itself when a faction changes, or the storage of a mod that has an `access` hook. Call this when
    /// such a hook would answer differently for any other reason, such as one of the game's functions, or a change of mods.
    pub fn review(&mut self) {
        self.shown.values_mut().for_each(|shown| shown.access = None);
        self.queue.extend(self.shown.keys());
        self.is_inventory_new = true;
    }

    /// Sets what the client's own inventory holds.
    pub fn set_inventory(&mut self, slots: &[Option<Stack>]) {
        if self.inventory != slots {
            (self.inventory, self.is_inventory_new) = (slots.into(), true);
        }
    }

    /// Sends the answer to a request with the next packet, so that it comes together with what the request has changed.
    pub fn reply(&mut self, tag: u32, outcome: Result<String, Phrase>) {
        self.replies.push(Reply { tag, outcome });
    }

    /// The next packet for the client's [`View::receive`](crate::View::receive), unless nothing has changed for it. Packets must
    /// all arrive, and in order.
    ///
    /// A packet takes no more blocks once it has 256 KiB. The rest follow in the next ones.
    pub fn update(&mut self, runtime: &mut Runtime, state: &State, world: &impl SlotSource) -> Option<Vec<u8>> {
        let (now, rules) = (state.current_tick(), runtime.access_rules(state));
        if std::mem::replace(&mut self.access_rules, rules) != rules {
            self.queue
                .extend(self.shown.iter().filter(|(_, shown)| shown.access.is_some()).map(|(position, _)| position));
        }
        while let Some(&(_, position)) = self.due.first().filter(|(tick, _)| *tick <= now) {
            self.due.pop_first();
            self.queue.insert(position);
        }
        let (mut blocks, mut bytes) = (Vec::new(), 0);
        while bytes < PACKET_BYTES
            && let Some(position) = self.queue.pop_first()
        {
            let block = world.block(position).filter(|_| self.region.contains(position));
            let changes = self.look(runtime, state, position, block.as_ref());
            if !changes.is_empty() {
                bytes += encode(&(position, &changes)).len();
                blocks.push((position, changes));
            }
        }
        let mut inventory = Vec::new();
        if std::mem::take(&mut self.is_inventory_new) {
            let inside = Some(Box::new(self.lists.slots_alone(runtime.catalog(), &self.inventory, &[])));
            let before = std::mem::replace(&mut self.sent_inventory, Record { outside: None, inside });
            inventory = self.sent_inventory.changes_from(&before, now);
        }
        let number = self.packets_sent;
        if number > 0 && blocks.is_empty() && inventory.is_empty() && self.replies.is_empty() {
            return None;
        }
        self.packets_sent += 1;
        Some(encode(&Packet {
            format: Format(1),
            number,
            tick: now,
            identity: (number == 0).then_some(self.identity),
            words: std::mem::take(&mut self.lists.new_words),
            ownerships: std::mem::take(&mut self.lists.new_ownerships),
            blocks,
            inventory,
            replies: std::mem::take(&mut self.replies),
        }))
    }

    fn look(
        &mut self,
        runtime: &mut Runtime,
        state: &State,
        position: Position,
        block: Option<&BlockView<'_>>,
    ) -> Vec<Change> {
        let (now, old) = (state.current_tick(), self.shown.remove(&position).unwrap_or_default());
        if let Some(tick) = old.motion.as_ref().and_then(|motion| motion.due_at) {
            self.due.remove(&(tick, position));
        }
        let Some(block) = block else { return Record::default().changes_from(&old.record, now) };
        let outside = self.lists.outside(state, block);
        let mut new = Shown { record: Record { outside: Some(outside), inside: None }, ..Shown::default() };
        if block.holds_anything() {
            let rules = self.access_rules.wrapping_add(runtime.access_rules_on(state, block));
            let known = old.access.filter(|(_, was, under)| (*was, *under) == (outside, rules));
            let is_open = known.map(|(is_open, ..)| is_open).unwrap_or_else(|| {
                let context = block.context(Context::new().by(self.identity), position);
                runtime.check_access(state, Action::Use, block.id, &context).is_ok()
            });
            new.access = Some((is_open, outside, rules));
            if is_open {
                let (inside, motion) = follow(self.lists.inside(runtime, state, block), &old, now);
                self.due.extend(motion.due_at.map(|tick| (tick, position)));
                (new.record.inside, new.motion) = (Some(Box::new(inside)), Some(Box::new(motion)));
            }
        }
        let changes = new.record.changes_from(&old.record, now);
        self.shown.insert(position, new);
        changes
    }
}

/// Puts the lines that the client is to have in place of the block's own.
fn follow(Look { mut inside, holds_until, job_started_at }: Look, old: &Shown, now: u64) -> (Inside, Motion) {
    let before = old.record.inside.as_ref().zip(old.motion.as_ref()).filter(|(sent, _)| sent.layout == inside.layout);
    let mut due_at = holds_until;
    let mut choose = |line: &mut Line, before: Option<(Line, Follower)>| {
        let Some((sent, mut follower)) = before else { return Follower::new(*line) };
        let chosen = follower.follow(sent, *line);
        if chosen != *line {
            (*line, due_at) = (chosen, Some(now + 1));
        }
        follower
    };
    let mut tanks = Vec::new();
    for (place, level) in inside.levels.iter_mut().enumerate() {
        let before = before.and_then(|(sent, motion)| Some((sent.levels[place]?.1, motion.tanks[place]?)));
        tanks.push(level.as_mut().map(|(_, line)| choose(line, before)));
    }
    let job = inside.job.as_mut().zip(job_started_at).map(|((_, line), started_at)| {
        let before =
            before.and_then(|(sent, motion)| Some((sent.job?.1, motion.job.filter(|job| job.0 == started_at)?.1)));
        (started_at, choose(line, before))
    });
    (inside, Motion { tanks, job, due_at })
}

impl Runtime {
    /// A number that changes when access to any block may have.
    fn access_rules(&self, state: &State) -> u64 {
        let of_guest = |&guest: &usize| {
            let running = &self.guests.running[guest];
            let revision = state.mod_state(running.info().id()).map_or(0, |own| own.revision());
            (revision, running.status() as u8, self.guests.is_behind(guest, state), self.guests.may_call(guest))
        };
        let hasher = foldhash::fast::FixedState::default();
        let guests = self.guests.subscribers(Hook::Access).iter().map(of_guest);
        guests.fold(hasher.hash_one(state.faction_changes()), |hash, guest| hasher.hash_one((hash, guest)))
    }

    /// The same for what the mods with an `access` hook keep on one block.
    fn access_rules_on(&self, state: &State, block: &BlockView<'_>) -> u64 {
        let Some(machine) = block.key.as_ref().and_then(|key| state.machine(key)) else { return 0 };
        let mods = self.guests.subscribers(Hook::Access).iter().map(|&guest| self.guests.running[guest].info().id());
        let revisions: u64 = mods.map(|mod_id| state.storage_revision(mod_id, machine, Scope::Machine)).sum();
        foldhash::fast::FixedState::default().hash_one((machine.serial, revisions))
    }
}
