//! A large factory of automatic assemblers, on slots that lie in one array.

use craftbox::{
    Catalog, Context, Definitions, Loader, MachineKey, MachineSlots, Package, Runtime, SlotSource, SplitSlots, Stack,
    State, Structure, TankDef, TankRole,
};

/// The ticks that each recipe takes.
pub const TIME: u64 = 30;
pub const KINDS: usize = 50;
pub const STOCK: u32 = 10_000;
const PARTS: usize = 8;

/// Each of the recipes makes a plate of 2 ores and a coal. The `powered` assembler also draws power, and is faster.
pub fn runtime() -> Runtime {
    let mut game = Definitions::new();
    game.item("coal").max_stack(STOCK);
    game.kind("energy").measured();
    game.entry("energy", "power");
    game.machine("assembler").grid(2, 1).output_slots(1).category("making").automatic();
    let powered = game.machine("powered").grid(2, 1).output_slots(1).category("making").automatic();
    powered.speed(2.0).draws("5 power").tank("power", TankDef::new("energy", 1_000_000_000, TankRole::Input));
    for kind in 0..KINDS {
        let (ore, plate) = (format!("ore{kind}"), format!("plate{kind}"));
        game.item(&ore).max_stack(STOCK);
        game.item(&plate).max_stack(STOCK);
        let recipe = game.recipe(&plate, "making", Structure::Shapeless);
        recipe.row([format!("2 {ore}").as_str(), "coal"]).output(plate.as_str()).ticks(TIME as u32);
    }
    Loader::new(Package::empty("base", "1.0.0")).define(game).load().unwrap()
}

/// When in the first `TIME` ticks a machine starts. It is scattered, so that those of one tick are unevenly spaced in memory.
pub fn phase(machine: usize) -> u64 {
    fastrand::Rng::with_seed(machine as u64).u64(..TIME)
}

/// Two inputs and an output for each machine, from the machine `first` on.
pub struct Slots<R> {
    pub rows: R,
    first: usize,
}

pub type Row = [Option<Stack>; 3];

impl Slots<Vec<Row>> {
    pub fn filled(catalog: &Catalog, machines: usize) -> Self {
        let stack = |item: &str| catalog.parse_stack(&format!("{STOCK} {item}")).ok();
        let kinds: Vec<Row> = (0..KINDS).map(|kind| [stack(&format!("ore{kind}")), stack("coal"), None]).collect();
        Self { rows: (0..machines).map(|machine| kinds[machine % KINDS].clone()).collect(), first: 0 }
    }

    /// A power of two, so that finding a machine's part takes no division.
    fn part_size(&self) -> usize {
        (self.rows.len() / PARTS).next_power_of_two()
    }
}

impl<R: AsMut<[Row]>> SlotSource for Slots<R> {
    #[inline]
    fn slots(&mut self, key: &MachineKey) -> Option<MachineSlots<'_>> {
        let MachineKey::Number(number) = key else { return None };
        let (inputs, outputs) = self.rows.as_mut()[*number as usize - self.first].split_at_mut(2);
        Some(MachineSlots::new(inputs, outputs, Context::new()))
    }
}

impl SplitSlots for Slots<Vec<Row>> {
    fn parts(&mut self) -> Vec<impl SlotSource + Send> {
        let size = self.part_size();
        self.rows.chunks_mut(size).enumerate().map(|(part, rows)| Slots { rows, first: part * size }).collect()
    }

    #[inline]
    fn part_of(&self, key: &MachineKey) -> Option<usize> {
        let MachineKey::Number(number) = key else { return None };
        Some(*number as usize >> self.part_size().trailing_zeros())
    }
}

pub struct Factory {
    pub runtime: Runtime,
    pub state: State,
    pub slots: Slots<Vec<Row>>,
}

impl Factory {
    /// Its machines are filled, and have not been woken.
    pub fn idle(kind: &str, machines: usize) -> Self {
        let (mut runtime, mut state) = (runtime(), State::new(1));
        runtime.reconcile(&mut state).unwrap();
        let kind = runtime.catalog().parse_machine(kind).unwrap();
        (0..machines as u64).for_each(|machine| state.add_machine(machine, kind).unwrap());
        Self { slots: Slots::filled(runtime.catalog(), machines), runtime, state }
    }

    /// Sets each machine going in its phase, with `start`.
    pub fn started(mut self, start: impl Fn(&Runtime, &mut State, usize)) -> Self {
        for tick in 0..2 * TIME {
            let starting = (0..self.slots.rows.len()).filter(|&machine| tick < TIME && phase(machine) == tick);
            starting.for_each(|machine| start(&self.runtime, &mut self.state, machine));
            self.runtime.tick(&mut self.state, &mut self.slots);
        }
        self
    }

    pub fn busy(machines: usize) -> Self {
        Self::idle("assembler", machines).started(|_, state, machine| state.wake(&(machine as u64).into()))
    }
}
