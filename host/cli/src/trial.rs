//! A machine to try crafts on. It is placed, owned and used as in `play`, but its slots are filled anew for each craft.

use anyhow::{Result, ensure};
use craftbox::{
    Context, IdentityId, IdentityKind, Machine, MachineKey, MachineSlots, Ownership, Plan, Position, Runtime,
    RuntimeError, SlotSource, Stack, State, TankLevel, TickEvent, World,
};

use crate::console::{FIRST_AGENT, spot};
use crate::show;
use crate::supplies::Supply;

const ORIGIN: Position = [0; 3];
/// How far a new machine stands from a world's blocks, and so from the land that they may claim.
const DISTANCE: i32 = 1000;
/// Room for what a job delivers, which is thrown away.
const JOB_SLOTS: usize = 256;

pub struct Trial<'a> {
    machine: &'a Machine,
    state: State,
    key: MachineKey,
    context: Context,
    /// How many more ticks may be spent waiting for jobs.
    patience: u64,
}

/// What a tick sees of the machine. It has no inputs to read, so it starts nothing by itself.
struct Drain {
    outputs: Vec<Option<Stack>>,
    context: Context,
}

impl SlotSource for Drain {
    fn slots(&mut self, _: &MachineKey) -> Option<MachineSlots<'_>> {
        Some(MachineSlots::new(&mut [], &mut self.outputs, self.context.clone()))
    }
}

/// The world's state with no machine but `kept`, since the others' timers would fire with no block to tell of.
fn state_of(world: &World, kept: Option<&MachineKey>) -> Result<State, RuntimeError> {
    let mut state = world.state().clone();
    for machine in world.state().machines().into_iter().filter(|machine| Some(machine.key()) != kept) {
        state.remove_machine(machine.key())?;
    }
    Ok(state)
}

fn open_ground(world: &World) -> Position {
    let last = world.blocks().map(|block| block.position()[0]).max();
    last.map_or(ORIGIN, |x| [x.wrapping_add(DISTANCE), 0, 0])
}

impl<'a> Trial<'a> {
    /// The first block of an empty world, placed by the console's first agent, to whom every recipe is open.
    pub fn alone(runtime: &mut Runtime, mut state: State, machine: &'a Machine) -> Result<Self, RuntimeError> {
        let player = state.add_identity(IdentityKind::Player, FIRST_AGENT, None)?;
        for recipe in runtime.catalog().recipes().iter().filter(|recipe| recipe.is_closed() && machine.can_make(recipe))
        {
            state.set_unlocked(player, recipe, true)?;
        }
        Self::place(runtime, state, machine, player, ORIGIN)
    }

    /// In a copy of `world`: the machine that stands `at`, or else a new one.
    pub fn in_copy_of(
        world: &World,
        runtime: &mut Runtime,
        machine: &'a Machine,
        actor: IdentityId,
        at: Option<Position>,
    ) -> Result<Self> {
        let position = at.unwrap_or_else(|| open_ground(world));
        let Some(block) = world.block(position) else {
            return Ok(Self::place(runtime, state_of(world, None)?, machine, actor, position)?);
        };
        ensure!(
            block.id() == machine.id(),
            "the block at {} is `{}`, not `{}`",
            spot(position),
            block.id(),
            machine.id()
        );
        let key = block.machine_key().ok_or(craftbox::WorldError::NotMachine(position))?;
        let context = Context::new().by(actor).at(position).owned(block.ownership()).machine(key.clone());
        Ok(Self { machine, state: state_of(world, Some(&key))?, key, context, patience: 0 })
    }

    /// No `before-place` hook is asked: where a machine may stand says nothing about what it makes.
    fn place(
        runtime: &mut Runtime,
        mut state: State,
        machine: &'a Machine,
        actor: IdentityId,
        position: Position,
    ) -> Result<Self, RuntimeError> {
        let block = runtime.catalog().block(machine.id().as_str());
        let ownership = Ownership::new(block.ok_or_else(|| RuntimeError::MissingMachine(machine.id().clone()))?, actor);
        let key = MachineKey::from(0);
        state.add_machine(key.clone(), machine)?;
        let context = Context::new().by(actor).at(position).owned(ownership).machine(key.clone());
        runtime.notify_placed(&mut state, machine.id(), &context);
        Ok(Self { machine, state, key, context, patience: 0 })
    }

    /// Lets up to so many ticks pass in all, for [`finish_job`](Self::finish_job).
    pub fn with_patience(self, patience: u64) -> Self {
        Self { patience, ..self }
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn key(&self) -> &MachineKey {
        &self.key
    }

    pub fn tanks(&self, runtime: &Runtime) -> Result<Vec<TankLevel>, RuntimeError> {
        runtime.tanks(&self.state, &self.key)
    }

    /// Adds to what the machine holds. It is an error if anything does not fit.
    pub fn supply(&mut self, runtime: &Runtime, supplies: &[Supply]) -> Result<()> {
        supplies.iter().try_for_each(|supply| supply.put(runtime, &mut self.state, &self.key, self.machine))
    }

    /// What its slot groups hold, and the tanks that recipes take from.
    pub fn stock(&self, runtime: &Runtime) -> Result<Vec<Supply>, RuntimeError> {
        let mut stock = Vec::new();
        for level in self.tanks(runtime)?.iter().filter(|level| level.role.supplies()) {
            stock.extend(show::held(level).map(|held| Supply::Tank(Some(level.name.to_string()), held)));
        }
        for (name, slots) in runtime.slot_groups(&self.state, &self.key)? {
            let stacks = slots.iter().flatten().map(|stack| runtime.catalog().name_stack(stack));
            stock.extend(stacks.map(|stack| Supply::Group(name.to_string(), stack)));
        }
        Ok(stock)
    }

    /// Empties the tanks and the slot groups, and puts in as much of `stock` as fits.
    pub fn restock(&mut self, runtime: &Runtime, stock: &[Supply]) -> Result<(), RuntimeError> {
        for level in self.tanks(runtime)? {
            if let Some(held) = show::held(&level) {
                runtime.drain(&mut self.state, &self.key, Some(&level.name), &held)?;
            }
        }
        for group in self.machine.slot_groups() {
            runtime.set_slot_group(&mut self.state, &self.key, group.name(), &[])?;
        }
        stock.iter().for_each(|supply| _ = supply.put(runtime, &mut self.state, &self.key, self.machine));
        Ok(())
    }

    pub fn plan(&self, runtime: &mut Runtime, inputs: &[Option<Stack>]) -> Result<Option<Plan>, RuntimeError> {
        runtime.plan(&self.state, &self.key, inputs, &self.context)
    }

    pub fn lock(&mut self, recipe: &craftbox::Recipe) -> Result<(), RuntimeError> {
        self.state.lock(&self.key, recipe)
    }

    /// Crafts into empty output slots.
    pub fn commit(
        &mut self,
        runtime: &mut Runtime,
        plan: Plan,
        inputs: &mut [Option<Stack>],
    ) -> Result<(), RuntimeError> {
        runtime.commit(&mut self.state, plan, inputs, &mut vec![None; self.machine.output_slots()]).map(drop)
    }

    /// Frees the machine. Time passes until its job is done, so that timers and `after-craft` hooks run. Whenever the
    /// job runs short, the machine is given `stock` again.
    pub fn finish_job(&mut self, runtime: &mut Runtime, stock: &[Supply]) -> Result<(), RuntimeError> {
        if runtime.stats().next().is_some() {
            self.run_job(runtime, stock)?;
        }
        if self.ticks_left().is_some() { self.drop_job(runtime) } else { Ok(()) }
    }

    /// Lets the time pass that the job should take, if there is the patience for it. Gives what it delivered.
    pub fn run_job(&mut self, runtime: &mut Runtime, stock: &[Supply]) -> Result<Vec<Stack>, RuntimeError> {
        let Some(ticks) = self.ticks_left().map(|ticks| ticks.max(1)).filter(|&ticks| ticks <= self.patience) else {
            return Ok(Vec::new());
        };
        self.patience -= ticks;
        self.state.wake(&self.key);
        let mut drain = Drain { outputs: vec![None; JOB_SLOTS], context: self.context.clone() };
        for _ in 0..ticks {
            let events = runtime.tick(&mut self.state, &mut drain);
            let is_short = events.iter().any(|event| matches!(event, TickEvent::Stalled(_, RuntimeError::Stopped(_))));
            if is_short && !stock.is_empty() {
                self.restock(runtime, stock)?;
            }
        }
        Ok(drain.outputs.into_iter().flatten().collect())
    }

    /// Of its job, if it has one, and nothing holds that up.
    pub fn ticks_left(&self) -> Option<u64> {
        Some(self.state.machine(&self.key)?.job()?.done_at().saturating_sub(self.state.current_tick()))
    }

    /// A job ends early only with its machine, so a new one takes over the storage and the chosen recipe.
    fn drop_job(&mut self, runtime: &Runtime) -> Result<(), RuntimeError> {
        let Some(old) = self.state.machine(&self.key).cloned() else { return Ok(()) };
        self.state.remove_machine(&self.key)?;
        self.state.add_machine(self.key.clone(), self.machine)?;
        match old.choice().and_then(|id| runtime.catalog().recipe(id.as_str())) {
            Some(recipe) if old.is_locked() => self.state.lock(&self.key, recipe)?,
            choice => self.state.choose(&self.key, choice)?,
        }
        for (mod_id, _) in runtime.stats() {
            for (name, value) in old.storage(mod_id) {
                runtime.set_storage(&mut self.state, mod_id, Some(&self.key), name, Some(value.clone()))?;
            }
        }
        Ok(())
    }
}
