//! A machine to try crafts on. It is placed, owned and used as in `play`, but its slots are filled anew for each craft.

use anyhow::{Result, ensure};
use craftbox::{
    Context, IdentityId, IdentityKind, Machine, MachineKey, MachineSlots, Ownership, Plan, Position, Runtime,
    RuntimeError, SlotSource, Stack, State, World,
};

use crate::console::{FIRST_AGENT, spot};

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
    /// The first block of an empty world, placed by the console's first agent.
    pub fn alone(runtime: &mut Runtime, mut state: State, machine: &'a Machine) -> Result<Self, RuntimeError> {
        let player = state.add_identity(IdentityKind::Player, FIRST_AGENT, None)?;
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

    pub fn plan(&self, runtime: &mut Runtime, inputs: &[Option<Stack>]) -> Result<Option<Plan>, RuntimeError> {
        runtime.plan(&self.state, &self.key, inputs, &self.context)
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

    /// Frees the machine. Time passes until its job is done, so that timers and `after-craft` hooks run.
    pub fn finish_job(&mut self, runtime: &mut Runtime) -> Result<(), RuntimeError> {
        let Some(done_at) = self.job_end() else { return Ok(()) };
        let ticks = done_at.saturating_sub(self.state.current_tick()).max(1);
        let has_code = runtime.stats().next().is_some();
        if has_code && ticks <= self.patience {
            self.patience -= ticks;
            self.state.wake(&self.key);
            let mut drain = Drain { outputs: vec![None; JOB_SLOTS], context: self.context.clone() };
            for _ in 0..ticks {
                runtime.tick(&mut self.state, &mut drain);
            }
        }
        if self.job_end().is_some() { self.drop_job(runtime) } else { Ok(()) }
    }

    fn job_end(&self) -> Option<u64> {
        Some(self.state.machine(&self.key)?.job()?.done_at())
    }

    /// A job ends early only with its machine, so a new one takes over the storage and the chosen recipe.
    fn drop_job(&mut self, runtime: &Runtime) -> Result<(), RuntimeError> {
        let Some(old) = self.state.machine(&self.key).cloned() else { return Ok(()) };
        self.state.remove_machine(&self.key)?;
        self.state.add_machine(self.key.clone(), self.machine)?;
        self.state.choose(&self.key, old.choice().and_then(|id| runtime.catalog().recipe(id.as_str())))?;
        for (mod_id, _) in runtime.stats() {
            for (name, value) in old.storage(mod_id) {
                runtime.set_storage(&mut self.state, mod_id, Some(&self.key), name, Some(value.clone()))?;
            }
        }
        Ok(())
    }
}
