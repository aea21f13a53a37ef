//! Turns a block of the authority's world into a record.

use super::line::{Line, PARTS};
use super::record::{Controls, Held, Inside, JobShape, Layout, Outside, TankShape, Word};
use crate::catalog::Catalog;
use crate::runtime::identity::Ownership;
use crate::runtime::state::{Job, MachineState, ONE, State, Work};
use crate::runtime::{BlockView, Runtime, TankLevel};
use crate::value::{HashMap, Id, NamedStack, Stack, encode, excerpt};

/// The texts and the ownerships that a connection has sent, each of which is a number from then on.
#[derive(Debug, Default)]
pub(super) struct Lists {
    words: HashMap<Box<str>, Word>,
    ownerships: HashMap<Vec<u8>, u32>,
    pub new_words: Vec<String>,
    pub new_ownerships: Vec<(Ownership, Option<String>)>,
}

/// A block's inside, with the lines that it would follow if nothing touched it.
pub(super) struct Look {
    pub inside: Inside,
    /// The tick from which those lines may no longer hold.
    pub holds_until: Option<u64>,
    pub job_started_at: Option<u64>,
}

impl Lists {
    fn word(&mut self, text: &str) -> Word {
        if let Some(&word) = self.words.get(text) {
            return word;
        }
        let word = self.words.len() as Word;
        self.words.insert(text.into(), word);
        self.new_words.push(text.into());
        word
    }

    pub fn outside(&mut self, state: &State, block: &BlockView<'_>) -> Outside {
        let next = self.ownerships.len() as u32;
        let ownership = *self.ownerships.entry(encode(&block.ownership)).or_insert_with(|| {
            let owner = block.ownership.owner().and_then(|owner| state.identity(owner).ok());
            self.new_ownerships.push((block.ownership, owner.map(|owner| excerpt(owner.name(), 300))));
            next
        });
        Outside { id: self.word(block.id.as_str()), facing: block.facing, ownership }
    }

    fn held(&mut self, catalog: &Catalog, slot: &Option<Stack>) -> Option<Held> {
        let NamedStack { item, count, data } = catalog.name_stack(slot.as_ref()?);
        Some(Held { item: self.word(item.as_str()), count, data })
    }

    pub fn slots_alone(&mut self, catalog: &Catalog, inputs: &[Option<Stack>], outputs: &[Option<Stack>]) -> Inside {
        let layout = Layout { inputs: inputs.len() as u32, outputs: outputs.len() as u32, ..Layout::default() };
        let slots = inputs.iter().chain(outputs).map(|slot| self.held(catalog, slot)).collect();
        Inside { layout, slots, ..Inside::default() }
    }

    pub fn inside(&mut self, runtime: &Runtime, state: &State, block: &BlockView<'_>) -> Look {
        let (catalog, now) = (runtime.catalog(), state.current_tick());
        let mut inside = self.slots_alone(catalog, block.inputs, block.outputs);
        let Some(machine) = block.key.as_ref().and_then(|key| state.machine(key)) else {
            return Look { inside, holds_until: None, job_started_at: None };
        };
        for (name, slots) in runtime.slot_groups(state, &machine.key).unwrap_or_default() {
            inside.layout.groups.push((self.word(&name), slots.len() as u32));
            inside.slots.extend(slots.iter().map(|slot| self.held(catalog, slot)));
        }
        let choice = machine.choice().map(|recipe| self.word(recipe.as_str()));
        inside.controls = Controls { choice, is_locked: machine.is_locked(), is_paused: machine.is_paused() };

        let machine = machine.as_of(now);
        let running = machine.job().filter(|job| !job.is_done() && job.next_change() > now);
        let (work, mut holds_until) = (running.and(machine.work()), running.map(Job::next_change));
        for tank in runtime.tanks(state, &machine.key).unwrap_or_default() {
            let (name, kind, role) = (self.word(&tank.name), self.word(&tank.kind), self.word(&tank.role.to_string()));
            inside.layout.tanks.push(TankShape { name, kind, role, capacity: tank.capacity });
            let (thing, line, is_exact) = tank_line(&tank, work, now);
            inside.levels.push(thing.map(|thing| (self.word(thing.as_str()), line)));
            if !is_exact {
                holds_until = Some(now + 1);
            }
        }
        inside.job = machine.job().map(|job| {
            let (total, line) = job_line(&machine, job, running.is_some(), now);
            (JobShape { recipe: job.recipe().map(|recipe| self.word(recipe.as_str())), total }, line)
        });
        Look { inside, holds_until, job_started_at: machine.job().map(Job::started_at) }
    }
}

/// The work that a job takes in all, and how much of it is done.
fn job_line(machine: &MachineState, job: &Job, is_running: bool, now: u64) -> (u64, Line) {
    let (total, done, rate) = match machine.work() {
        _ if job.is_done() => (1, 1, 0),
        Some(work) => (work.total, work.done, work.pace.rate),
        None => {
            (job.done_at().saturating_sub(job.started_at), now.min(job.done_at()).saturating_sub(job.started_at), 1)
        }
    };
    (total, Line { slope: if is_running { i128::from(rate) * PARTS } else { 0 }, ..Line::flat(done, now) })
}

/// What is or will be in a tank, its level under the running `work`, and whether that line is exact up to the job's last tick.
/// These are the sums of `Work::advance`, taken for one tick.
fn tank_line<'a>(tank: &'a TankLevel, work: Option<&'a Work>, now: u64) -> (Option<&'a Id>, Line, bool) {
    let (mut thing, mut line, mut flows) = (tank.id.as_ref(), Line::flat(tank.amount, now), 0);
    let Some(work) = work else { return (thing, line, true) };
    let product = |factors: [u64; 3]| factors.into_iter().fold(1i128, |all, each| all.saturating_mul(each.into()));
    for draw in work.draws.iter().filter(|draw| draw.tank == tank.name) {
        let by_time = product([draw.per_tick, ONE, work.pace.draw]);
        line.slope =
            line.slope.saturating_sub(by_time.saturating_add(product([draw.per_work, work.pace.rate, work.pace.draw])));
        line.start += i128::from(draw.credit);
        flows += 1;
    }
    for (_, give) in work.gives.iter().filter(|(name, _)| *name == tank.name) {
        line.slope = line.slope.saturating_add(product([give.amount, work.pace.rate, ONE]));
        line.start += product([give.amount % ONE * (work.done % ONE) % ONE, ONE, 1]);
        thing = thing.or(Some(&give.id));
        flows += 1;
    }
    // Each flow is rounded by itself, so several do not make one line.
    if flows > 1 { (thing, Line::flat(tank.amount, now), false) } else { (thing, line, true) }
}
