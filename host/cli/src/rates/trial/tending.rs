//! Builds one recipe's machines, keeps them supplied and emptied, and counts.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context as _, Result};
use craftbox::{
    Catalog, Good, Guide, Holder, IdentityId, IdentityKind, Ingredient, Item, Machine, Position, Quantity, Rate,
    RateStep, Runtime, SlotRole, Stack, TickEvent, World,
};

const TICKS_PER_MINUTE: f64 = 1200.0;
/// More machines of one recipe would only repeat what these do.
const MOST_MACHINES: f64 = 20.0;
/// So that a tick more or less, or one item of fuel, is well under 1%.
const LEAST_TICKS: u64 = 1200;
const LEAST_CRAFTS: f64 = 10.0;
/// Goods that last for many crafts must be counted this often.
const LEAST_LASTING: f64 = 200.0;
const MOST_CRAFTS: f64 = 300_000.0;

/// What one machine does in a minute.
pub struct Outcome {
    pub crafts: f64,
    /// How many crafts were counted in all.
    pub counted: u64,
    /// What it takes is negative.
    pub gains: HashMap<Good, f64>,
    /// Why a machine last stopped.
    pub stall: Option<String>,
}

pub struct Works {
    world: World,
    catalog: Catalog,
    worker: IdentityId,
    pub built: usize,
}

/// What one recipe's machines are to be kept full of.
struct Supplies {
    slots: Vec<(usize, Stack, Good)>,
    groups: Vec<(usize, Stack, Good)>,
    things: Vec<Quantity>,
}

/// One machine's counts, from its first delivery to its latest.
#[derive(Default)]
struct Counts {
    first: Option<(u64, u64)>,
    latest: (u64, u64),
    gains: HashMap<Good, f64>,
}

/// How many crafts in all make the rates plain of goods that last for many crafts, such as fuel.
fn crafts_to_count(step: &RateStep<'_>, runs_per_minute: f64) -> f64 {
    let per_craft = step.fuel.iter().chain(&step.takes).map(|rate| rate.per_minute / runs_per_minute);
    per_craft
        .filter(|amount| (amount - amount.round()).abs() > 1e-6)
        .map(|amount| LEAST_LASTING / amount)
        .fold(0.0, f64::max)
}

impl Works {
    pub fn new(runtime: Runtime) -> Result<Self> {
        let mut world = World::new(runtime, 0);
        let worker = world.add_identity(IdentityKind::Agent, "worker", None)?;
        Ok(Self { catalog: world.catalog().clone(), world, worker, built: 0 })
    }

    fn item(&self, good: &Good) -> Option<&Item> {
        self.catalog.item(self.catalog.item_id(good.id.as_str())?).filter(|_| &*good.kind == "item")
    }

    fn full_stack(&self, good: Good) -> Option<(Stack, Good)> {
        let item = self.item(&good)?;
        Some((Stack::new(item.item_id(), item.max_stack())?.with_data(good.data.clone()), good))
    }

    /// The good that the plan takes for an ingredient; for one that is only kept, the first that will do.
    fn pick(&self, step: &RateStep<'_>, each: &Ingredient) -> Option<Good> {
        let is_accepted =
            |rate: &&Rate| self.item(&rate.good).is_some_and(|item| each.items().contains(&item.item_id()));
        let planned = step.takes.iter().filter(is_accepted).max_by(|a, b| a.per_minute.total_cmp(&b.per_minute));
        planned.map(|rate| rate.good.clone()).or_else(|| {
            let mut good = Good::from(self.catalog.item(*each.items().first()?)?);
            good.data = each.data().clone();
            Some(good)
        })
    }

    fn supplies(&self, step: &RateStep<'_>, machine: &Machine, guide: &Guide<'_>) -> Supplies {
        let in_order = || step.recipe.ingredients().iter().map(Some).collect();
        let layout = guide.layout(step.recipe, machine).unwrap_or_else(in_order);
        let mut slots: Vec<_> = layout
            .iter()
            .enumerate()
            .filter_map(|(slot, each)| Some((slot, self.full_stack(self.pick(step, (*each)?)?)?)))
            .collect();
        if step.recipe.structure() == craftbox::Structure::Subset {
            // A second set, where there is room, lets the next craft start in the tick in which one ends.
            let spare = layout.iter().enumerate().filter(|(_, each)| each.is_none()).map(|(slot, _)| slot);
            slots.extend(spare.zip(slots.clone()).map(|(slot, (_, stack))| (slot, stack)));
        }
        let mut groups = Vec::new();
        for (number, group) in machine.slot_groups().iter().enumerate() {
            let good = match group.role() {
                SlotRole::Fuel => step.fuel.first().map(|rate| rate.good.clone()),
                SlotRole::Tool => self.catalog.items().iter().find(|item| group.accepts(item)).map(Good::from),
                _ => None,
            };
            groups.extend(good.and_then(|good| self.full_stack(good)).map(|(stack, good)| (number, stack, good)));
        }
        let measured = step.takes.iter().chain(&step.draws).filter(|rate| &*rate.good.kind != "item");
        let things = measured.map(|Rate { good, .. }| Quantity::new(good.kind.clone(), good.id.clone(), u64::MAX >> 8));
        Supplies {
            slots: slots.into_iter().map(|(slot, (stack, good))| (slot, stack, good)).collect(),
            groups,
            things: things.collect(),
        }
    }

    /// Says how many went in.
    fn insert(&mut self, stack: &Stack, to: Holder) -> Result<u32> {
        self.world.give(self.worker, stack)?;
        let moved = self.world.move_items(self.worker, Holder::Inventory, to, None, u32::MAX).unwrap_or(0);
        self.world.withdraw(self.worker, stack.item(), stack.count() - moved)?;
        Ok(moved)
    }

    fn build(&mut self, step: &RateStep<'_>, machine: &Machine) -> Result<Position> {
        // Apart, so that no machine hands anything to its neighbour.
        let (position, catalog) =
            ([3 * (self.built % 1000) as i32, 0, 3 * (self.built / 1000) as i32], self.catalog.clone());
        self.built += 1;
        self.world.build(self.worker, catalog.parse_block(machine.id().as_str())?, position, None)?;
        if !step.recipe.is_guide_only() {
            self.world.set_unlocked(self.worker, step.recipe, true)?;
            self.world.lock(self.worker, position, step.recipe)?;
        }
        for &(item, count) in &step.upgrades {
            let one = Stack::new(item.item_id(), 1).context("an upgrade is an item")?;
            let groups =
                machine.slot_groups().iter().enumerate().filter(|(_, group)| group.role() == SlotRole::Upgrade);
            let mut left = count;
            for (number, _) in groups {
                while left > 0 && self.insert(&one, Holder::Group(position, number))? > 0 {
                    left -= 1;
                }
            }
        }
        Ok(position)
    }

    /// Takes out all that a machine has made, fills it up again, and adds both to `gains`.
    fn tend(&mut self, position: Position, supplies: &Supplies, gains: &mut HashMap<Good, f64>) -> Result<()> {
        let block = self.world.block(position).context("a machine has gone")?;
        let (inputs, outputs) = (block.inputs().to_vec(), block.outputs().to_vec());
        let is_supply = |slot: usize, held: &Stack| {
            supplies.slots.iter().any(|(at, stack, _)| *at == slot && stack.item() == held.item())
        };
        let left_in_inputs =
            inputs.iter().enumerate().filter(|(slot, held)| held.as_ref().is_some_and(|held| !is_supply(*slot, held)));
        for (slot, held) in left_in_inputs.chain((inputs.len()..).zip(&outputs)) {
            let Some(held) = held else { continue };
            let taken =
                self.world.move_items(self.worker, Holder::Slot(position, slot), Holder::Inventory, None, u32::MAX)?;
            self.world.withdraw(self.worker, held.item(), taken)?;
            let mut good = Good::from(self.catalog.item(held.item()).context("a machine has made an unknown item")?);
            good.data = held.data().clone();
            *gains.entry(good).or_default() += f64::from(taken);
        }
        for (slot, stack, good) in
            supplies.slots.iter().filter(|(slot, stack, _)| inputs[*slot].as_ref() != Some(stack))
        {
            *gains.entry(good.clone()).or_default() -= f64::from(self.insert(stack, Holder::Slot(position, *slot))?);
        }
        for (group, stack, good) in &supplies.groups {
            *gains.entry(good.clone()).or_default() -= f64::from(self.insert(stack, Holder::Group(position, *group))?);
        }
        for tank in self.world.tanks(position)?.into_iter().filter(|tank| tank.role.receives()) {
            let Some(thing) = crate::show::held(&tank) else { continue };
            if !tank.role.supplies() || !supplies.things.iter().any(|supply| supply.mixes_with(&thing)) {
                *gains.entry(Good::from(&thing)).or_default() +=
                    self.world.drain(self.worker, position, Some(&tank.name), &thing)? as f64;
            }
        }
        for thing in &supplies.things {
            *gains.entry(thing.into()).or_default() -=
                self.world.fill(self.worker, position, None, thing).unwrap_or(0) as f64;
        }
        Ok(())
    }

    /// It counts at least `crafts`, unless that is very many.
    pub fn measure(
        &mut self,
        step: &RateStep<'_>,
        machine: &Machine,
        guide: &Guide<'_>,
        crafts: f64,
    ) -> Result<Outcome> {
        // An instant craft by hand counts as one tick, and many can be made at once.
        let is_instant = !machine.is_automatic() && step.recipe.ticks() == 0;
        let batch = super::chance::batch(step.recipe);
        let (runs, count) =
            (step.per_minute / batch, super::super::to_build(step).min(if is_instant { 1.0 } else { MOST_MACHINES }));
        let ticks_per_craft = TICKS_PER_MINUTE * step.machines / runs;
        let crafts = crafts.max(crafts_to_count(step, runs)).min(MOST_CRAFTS);
        // Upgrades earn whole free crafts, so one more or less must not matter.
        let each = if step.upgrades.is_empty() { LEAST_CRAFTS } else { LEAST_LASTING };
        let ticks = LEAST_TICKS.max((ticks_per_craft * (each.max(crafts / count) + 2.0)) as u64);
        let supplies = self.supplies(step, machine, guide);
        let positions = (0..count as usize).map(|_| self.build(step, machine)).collect::<Result<Vec<_>>>()?;

        let mut counts: HashMap<_, _> =
            positions.iter().map(|&position| (position, (Counts::default(), HashMap::new()))).collect();
        let (mut due, mut delivered, mut stall) = (BTreeSet::from_iter(positions.clone()), BTreeSet::new(), None);
        // Nothing says that a tank is about to run dry, so a machine that has stalled once is looked after in every tick.
        let mut needs_watching = !machine.is_automatic();
        let mut elapsed = 0;
        while elapsed < ticks {
            elapsed += 1;
            due.extend(positions.iter().filter(|_| needs_watching));
            for position in std::mem::take(&mut due) {
                let Some((counts, pending)) = counts.get_mut(&position) else { continue };
                if !machine.is_automatic() {
                    let crafts = self.world.craft(self.worker, position, if is_instant { 64 } else { 1 }).unwrap_or(0);
                    if is_instant && crafts > 0 {
                        delivered.insert(position);
                        elapsed += u64::from(crafts - 1);
                    }
                }
                self.tend(position, &supplies, pending)?;
                if delivered.remove(&position) {
                    let key = self.world.block(position).and_then(|block| block.machine_key());
                    let crafts =
                        key.and_then(|key| self.world.state().machine(&key)).map_or(0, |machine| machine.crafts());
                    let tick = if is_instant { crafts } else { self.world.state().current_tick() };
                    counts.note((tick, crafts), std::mem::take(pending));
                }
            }
            for event in self.world.tick() {
                let (TickEvent::Started(key) | TickEvent::Delivered(key) | TickEvent::Stalled(key, _)) = &event else {
                    continue;
                };
                // The machines of earlier recipes have been paused, and say so.
                let Some(position) = self.world.position_of(key).filter(|at| counts.contains_key(at)) else { continue };
                due.insert(position);
                match event {
                    TickEvent::Delivered(_) => _ = delivered.insert(position),
                    TickEvent::Stalled(_, cause) => (needs_watching, stall) = (true, Some(cause.to_string())),
                    _ => {}
                }
            }
        }
        let mut outcome = Outcome { crafts: 0.0, counted: 0, gains: HashMap::new(), stall };
        for (position, (counts, _)) in positions.iter().filter_map(|position| Some((*position, counts.get(position)?)))
        {
            self.world.set_paused(self.worker, position, true)?;
            let Some((tick, crafts)) = counts.first.filter(|first| first.0 < counts.latest.0) else {
                outcome.stall.get_or_insert_with(|| "it makes nothing of the plan's inputs".into());
                continue;
            };
            let share = TICKS_PER_MINUTE / (counts.latest.0 - tick) as f64 / count;
            outcome.counted += counts.latest.1 - crafts;
            outcome.crafts += (counts.latest.1 - crafts) as f64 * batch * share;
            counts
                .gains
                .iter()
                .for_each(|(good, gain)| *outcome.gains.entry(good.clone()).or_default() += gain * share);
        }
        Ok(outcome)
    }
}

impl Counts {
    /// `now` is the tick, and the machine's crafts so far.
    fn note(&mut self, now: (u64, u64), gains: HashMap<Good, f64>) {
        match self.first {
            // The first fill is not what a craft takes.
            None => self.first = Some(now),
            Some(_) => gains.into_iter().for_each(|(good, gain)| *self.gains.entry(good).or_default() += gain),
        }
        self.latest = now;
    }
}
